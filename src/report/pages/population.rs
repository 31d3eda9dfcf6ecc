//! Whether a comparison's findings hold for fighters like these.

use super::{figure_name, opening, phrase};
use crate::engine::Metric;
use crate::report::charts::{Chart, Mark, Plot, Rows, Scale, Section};
use crate::report::numbers::{NONE, change};
use crate::report::{Page, Table};
use crate::stats::{Band, Interval};
use crate::study::{Dependence, Effect, Firmness, Group, NOTABLE, Population, Study};
use crate::words::{counted, grouped};

/// A smaller change in a fight's rounds, as a share, is not worth a row.
pub(super) const NOTABLE_LENGTH: f64 = 0.05;

/// In the order of `Firmness`.
const VERDICTS: [&str; 3] = ["holds", "fragile size", "fragile sign"];

struct Finding<'s> {
    group: &'s Group,
    figure: usize,
    metric: Metric,
    /// For the file.
    own: f64,
    effect: &'s Effect,
}

/// "-38.1 to -14.2".
pub(super) fn range(metric: Metric, band: &Band) -> String {
    format!("{} to {}", change(metric, band.p10), change(metric, band.p90))
}

/// Each side's deaths, who wins, and the length of the fight.
pub(super) fn main_figures(group: &Group) -> impl Iterator<Item = usize> {
    group.deaths_and_wins().chain([group.of_fight(Metric::Rounds)])
}

/// The deaths, wins and lengths that change notably in the file, or within the population's range.
fn findings<'s>(study: &'s Study, group: &'s Group, cell: usize) -> impl Iterator<Item = Finding<'s>> {
    main_figures(group).filter_map(move |figure| {
        let (metric, effect) = (group.figures()[figure].metric, study.effect(group, cell, figure)?);
        let own = group.difference(cell, figure)?.value;
        let least = if metric.is_probability() { NOTABLE } else { NOTABLE_LENGTH * group.value(0, figure) };
        let is_notable = [own, effect.band.p10, effect.band.p90].iter().any(|value| value.abs() >= least);
        is_notable.then_some(Finding { group, figure, metric, own, effect })
    })
}

pub(super) fn add(page: &mut Page, study: &Study, groups: &[&Group]) {
    let Some(population) = study.request.population else { return };
    page.heading("Does it hold for fighters like these?");
    for (cell, stack) in groups[0].stacks.iter().enumerate().skip(1) {
        let findings: Vec<Finding<'_>> = groups.iter().flat_map(|group| findings(study, group, cell)).collect();
        if findings.is_empty() {
            page.paragraph(format!("In most variants, {} changes no win or death by 1 point.", stack.name));
            continue;
        }
        let count = |firmness: Firmness| findings.iter().filter(|own| own.effect.firmness() == firmness).count();
        page.paragraph(format!(
            "{} makes {} to deaths, wins and the length of a fight: {} firm, {} fragile only in size, and {} fragile in sign.",
            stack.name,
            counted(findings.len(), "notable change"),
            count(Firmness::Holds),
            count(Firmness::FragileSize),
            count(Firmness::FragileSign),
        ));
        if findings.iter().any(|finding| finding.metric.is_probability()) {
            page.chart(|| chart(&findings, &stack.name));
        }
        page.table(table(page, &findings));
    }
    page.note(method(page, &population));
}

fn method(page: &Page, population: &Population) -> String {
    let own = if page.is_live() { "the written scenario's" } else { "the file's" };
    format!(
        "Each scenario has {}, of {} trials each: pools within ±{}%, bonuses within ±{}, and distance \
         within a factor of {}. The range runs from the 10th percentile to the 90th. A change is fragile in size if \
         that is wider than half its median, and in sign if it has {own} in under 90% of variants. A ? marks a \
         dependence that could be chance.",
        counted(population.variants, "variant"),
        grouped(population.trials()),
        population.pools,
        population.bonuses,
        f64::from(100 + population.distance) / 100.0,
    )
}

fn table(page: &Page, findings: &[Finding<'_>]) -> Table {
    let own = if page.is_live() { "As written" } else { "File" };
    let mut table =
        Table::new(&["Scenario", "Figure", "Finding", "Depends most on"], &[own, "Median", "Range", "Same sign"]);
    for &Finding { group, figure, metric, own, effect } in findings {
        let verdict = VERDICTS[effect.firmness() as usize];
        let marked = |own: &Dependence| {
            let name = if page.is_live() { &own.phrase } else { &own.key };
            format!("{name}{}", if own.is_clear { "" } else { "?" })
        };
        let depends_on = effect.depends_on.as_ref().map_or(NONE.to_owned(), marked);
        let band = &effect.band;
        table.add(
            &[&group.document.name, &figure_name(page, group, figure), verdict, &depends_on],
            [
                change(metric, own),
                change(metric, band.median),
                range(metric, band),
                format!("{:.0}%", 100.0 * band.same_sign),
            ],
        );
    }
    table
}

fn chart(findings: &[Finding<'_>], stack: &str) -> Chart {
    let row = |Finding { group, figure, effect, .. }: &Finding<'_>| {
        let Band { p10, median, p90, .. } = effect.band;
        let series = match effect.firmness() {
            Firmness::FragileSize => 0,
            Firmness::FragileSign => 1,
            Firmness::Holds => 2,
        };
        let mark = Mark::Estimate(series, Interval { value: median, low: p10, high: p90 });
        (opening(&phrase(group, *figure)), mark)
    };
    let section = |own: &[Finding<'_>]| Section {
        heading: own[0].group.document.name.clone(),
        rows: own.iter().filter(|finding| finding.metric.is_probability()).map(row).collect(),
    };
    let plot = Rows {
        sections: findings.chunk_by(|a, b| a.group.scenario == b.group.scenario).map(section).collect(),
        series: ["Fragile in size", "Fragile in sign", "Holds"].map(str::to_owned).to_vec(),
        scale: Scale::Points,
        axis_title: "Change in percentage points: the median variant, and the 10th to 90th percentile".to_owned(),
    };
    Chart::new("population", stack, format!("What {stack} does to fighters like these"), Plot::Rows(plot))
}
