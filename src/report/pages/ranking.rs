//! `compare` with many stacks: each in one line, ranked by what it does to deaths and to the length of a fight.

use super::comparison::NOTABLE;
use super::sides;
use crate::engine::Metric;
use crate::ids::SideId;
use crate::report::charts::{Chart, Mark, Plot, Rows, Scale, Section};
use crate::report::numbers::{NONE, points};
use crate::report::{Page, Table};
use crate::stats::Interval;
use crate::study::{Group, Study};
use crate::words::counted;

/// More stacks than this are ranked, and not told one by one.
const MOST_TOLD: usize = 8;

pub(super) fn applies(study: &Study) -> bool {
    study.groups[0].stacks.len() > MOST_TOLD
}

/// What one stack does over all the scenarios.
struct Summary<'g> {
    stack: &'g str,
    /// In a side's chance of any death.
    deaths: Interval,
    /// In rounds, as a share.
    length: Interval,
    /// The mean size of the change in the first side's chance of winning.
    swing: f64,
    /// The scenario and side whose chance of a death changes most, with that change.
    largest: Option<(String, f64)>,
}

impl<'g> Summary<'g> {
    fn of(groups: &[&'g Group], cell: usize) -> Self {
        let by_side = |group: &&'g Group| -> Vec<(String, Interval)> {
            let change = |(side, name)| {
                let difference = group.difference(cell, group.of_side(side, Metric::AnyDead))?;
                Some((format!("{}: {name}", group.document.name), difference))
            };
            sides(group).filter_map(change).collect()
        };
        let deaths: Vec<Vec<(String, Interval)>> = groups.iter().map(by_side).collect();
        let log_ratio = |group: &&Group| {
            let rounds = group.of_fight(Metric::Rounds);
            // Every fight has a first round, so an interval that reaches below that is cut off there.
            let before = group.value(0, rounds).max(1.0);
            Some(mapped(group.difference(cell, rounds)?, |change| ((before + change).max(1.0) / before).ln()))
        };
        let notable =
            deaths.iter().flatten().filter(|(_, change)| change.value.abs() >= NOTABLE && change.excludes_zero());
        let largest = notable.max_by(|a, b| a.1.value.abs().total_cmp(&b.1.value.abs()));
        let swing =
            |group: &&Group| Some(group.difference(cell, group.of_side(SideId::First, Metric::Win))?.value.abs());
        Self {
            swing: groups.iter().filter_map(swing).sum::<f64>() / groups.len() as f64,
            stack: &groups[0].stacks[cell].name,
            deaths: mean(deaths.iter().map(|sides| mean(sides.iter().map(|(_, change)| *change)))),
            length: mapped(mean(groups.iter().filter_map(log_ratio)), f64::exp_m1),
            largest: largest.map(|(name, change)| (name.clone(), change.value)),
        }
    }
}

fn mapped(interval: Interval, rising: impl Fn(f64) -> f64) -> Interval {
    Interval { value: rising(interval.value), low: rising(interval.low), high: rising(interval.high) }
}

/// Scenarios share their dice, so their errors are taken to add up in full.
fn mean(intervals: impl Iterator<Item = Interval>) -> Interval {
    let intervals: Vec<Interval> = intervals.collect();
    let mean = |end: fn(&Interval) -> f64| intervals.iter().map(end).sum::<f64>() / intervals.len().max(1) as f64;
    Interval { value: mean(|own| own.value), low: mean(|own| own.low), high: mean(|own| own.high) }
}

pub(super) fn add(page: &mut Page, groups: &[&Group]) {
    let stacks = &groups[0].stacks;
    let mut summaries: Vec<Summary<'_>> = (1..stacks.len()).map(|cell| Summary::of(groups, cell)).collect();
    let scenarios = counted(groups.len(), "scenario");
    page.title = format!("{} against {}", counted(summaries.len(), "stack"), stacks[0].name);
    page.paragraph(format!(
        "Deaths are the change in a side's chance of losing anyone, in percentage points, as a mean over the sides of \
         {scenarios}. Length is the change in a fight's rounds, as a geometric mean. Swing is how many points \
         the chance of winning moves either way, as a mean."
    ));

    summaries.sort_by(|a, b| b.length.value.total_cmp(&a.length.value));
    let by_length: Vec<(String, Mark)> = summaries.iter().map(|own| row(own.stack, own.length)).collect();
    summaries.sort_by(|a, b| b.deaths.value.total_cmp(&a.deaths.value));
    let by_deaths: Vec<(String, Mark)> = summaries.iter().map(|own| row(own.stack, own.deaths)).collect();

    let mut table = Table::new(&["Rules", "Deaths change most in"], &["By", "Deaths", "Length", "Swing"]);
    for Summary { stack, deaths, length, swing, largest } in &summaries {
        let (place, by) = largest.as_ref().map_or((NONE, NONE.to_owned()), |(name, change)| (name, points(*change)));
        let swing = points(*swing).trim_start_matches('+').to_owned();
        table.add(&[stack, place], [by, points(deaths.value), format!("{}%", points(length.value)), swing]);
    }
    page.chart(|| {
        chart("deaths", format!("Change in the chance of a death, over {scenarios}"), "percentage points", by_deaths)
    });
    page.chart(|| chart("length", format!("Change in the length of a fight, over {scenarios}"), "percent", by_length));
    page.table(table);
}

fn row(stack: &str, change: Interval) -> (String, Mark) {
    (stack.to_owned(), Mark::Estimate(usize::from(change.value > 0.0), change))
}

fn chart(name: &str, title: String, unit: &str, rows: Vec<(String, Mark)>) -> Chart {
    let plot = Rows {
        sections: vec![Section { heading: String::new(), rows }],
        series: ["Less", "More"].map(str::to_owned).to_vec(),
        scale: Scale::Points,
        axis_title: format!("Change in {unit}, with the mean of the 95% intervals"),
    };
    Chart::new("ranking", name, title, Plot::Rows(plot))
}
