//! `ablate`: which rule did it.

use super::comparison::NOTABLE;
use super::method::setting;
use super::{opening, phrase, sides};
use crate::engine::Metric;
use crate::ids::SideId;
use crate::report::charts::{Chart, Mark, Plot, Rows, Scale, Section};
use crate::report::numbers::{change, change_with_margin, figure};
use crate::report::{Page, Table};
use crate::rules::Difference;
use crate::stats::Interval;
use crate::study::{Ablation, Group, Study};
use crate::words::listed;

pub(super) fn add(page: &mut Page, study: &Study, ablations: &[Ablation]) {
    let groups: Vec<&Group> = study.main_groups().collect();
    let [from, to] = [0, 1].map(|cell| &groups[0].stacks[cell]);
    page.title = format!("What each rule does, from {} to {}", from.name, to.name);
    let switch = |key: &Difference| {
        let [before, after] = [from, to].map(|stack| stack.value_at(key));
        match key {
            Difference::Layer(_) if before.is_null() => format!("{key} (added)"),
            Difference::Layer(_) if after.is_null() => format!("{key} (removed)"),
            Difference::Layer(_) => format!("{key} (rewritten)"),
            Difference::Setting(_) | Difference::Param(_) | Difference::Order => {
                format!("{key} ({} → {})", setting(&before), setting(&after))
            }
        }
    };
    let switches: Vec<String> = ablations[0].settings.iter().map(switch).collect();
    page.paragraph(format!("The stacks differ in {}.", listed(&switches, "and")));

    let mut table = Table::new(&["Scenario", "Figure", "Setting"], &["Share", "Alone", "Left out"]);
    let (mut findings, mut sections): (Vec<String>, Vec<Section>) = (Vec::new(), Vec::new());
    let mut metric = Metric::AnyDead;
    for (group, ablation) in groups.iter().zip(ablations) {
        let name = &group.document.name;
        let names: Vec<String> = ablation.settings.iter().map(Difference::to_string).collect();
        let standard = sides(group)
            .map(|(side, _)| group.of_side(side, Metric::AnyDead))
            .chain([group.of_side(SideId::First, Metric::Win)]);
        let figures: Vec<usize> =
            if study.request.focus.is_some() { vec![study.focus(group)] } else { standard.collect() };
        let mut largest: Option<(f64, String, Section)> = None;
        for (index, shares) in figures.into_iter().filter_map(|index| Some((index, ablation.shares[index].as_ref()?))) {
            metric = group.figures()[index].metric;
            let whole = group.difference(1, index);
            let is_active = |&(at, _): &(usize, &str)| !ablation.idle.contains(&ablation.settings[at]);
            let active: Vec<(usize, &str)> = names.iter().map(String::as_str).enumerate().filter(is_active).collect();
            let Some(&(top, _)) =
                active.iter().max_by(|a, b| shares[a.0].share.value.abs().total_cmp(&shares[b.0].share.value.abs()))
            else {
                continue;
            };
            let size = shares[top].share.value.abs();
            if groups.len() > 1 && study.request.focus.is_none() && size < NOTABLE {
                continue;
            }
            let (what, path) = (phrase(group, index), group.path(index));
            for &(at, key) in &active {
                table.add(
                    &[name, &path, key],
                    [
                        change_with_margin(metric, Some(shares[at].share)),
                        change(metric, shares[at].alone),
                        change(metric, shares[at].left_out),
                    ],
                );
            }
            table
                .add(&[name, &path, "all together"], [change_with_margin(metric, whole), String::new(), String::new()]);
            let [before, after] = [0, 1].map(|cell| figure(metric, group.value(cell, index)));
            let named: Vec<(&str, Interval)> = active.iter().map(|&(at, key)| (key, shares[at].share)).collect();
            let finding = format!("In {name}, {what} goes from {before} to {after}{}", causes(metric, whole, &named));
            let rows = active.iter().map(|&(at, key)| (key.to_owned(), Mark::Estimate(at, shares[at].share))).collect();
            let section = Section { heading: format!("{name}: {}", opening(&what)), rows };
            if groups.len() == 1 {
                findings.push(finding);
                sections.push(section);
            } else if largest.as_ref().is_none_or(|(known, ..)| size > *known) {
                largest = Some((size, finding, section));
            }
        }
        if let Some((_, finding, section)) = largest {
            findings.push(finding);
            sections.push(section);
        } else if groups.len() > 1 {
            findings.push(format!("In {name}, no rule moves a win or a death by 1 point."));
        }
    }
    for key in &ablations[0].settings {
        let idle_in: Vec<&str> = groups
            .iter()
            .zip(ablations)
            .filter(|(_, ablation)| ablation.idle.contains(key))
            .map(|(group, _)| group.document.name.as_str())
            .collect();
        let place =
            if idle_in.len() == groups.len() { String::new() } else { format!(" in {}", listed(&idle_in, "or")) };
        // Another layer may still rest on its params or effects.
        let verdict =
            if matches!(key, Difference::Layer(_)) { "changed nothing by itself" } else { "never came into play" };
        findings.extend((!idle_in.is_empty()).then(|| format!("{key} {verdict}{place}.")));
    }
    page.bullets(findings);
    if !sections.is_empty() {
        page.chart(|| {
            let axis_title = format!(
                "Share of the change{}, with its 95% interval",
                if metric.is_probability() { " in percentage points" } else { "" }
            );
            let series = ablations
                .iter()
                .map(|ablation| &ablation.settings)
                .max_by_key(|settings| settings.len())
                .into_iter()
                .flatten()
                .map(Difference::to_string)
                .collect();
            Chart::new(
                "shares",
                "",
                format!("Each rule's share of the change from {} to {}", from.name, to.name),
                Plot::Rows(Rows { sections, series, scale: Scale::of_change(metric), axis_title }),
            )
        });
    }
    page.table(table);
    let method = match ablations.iter().any(|ablation| ablation.is_sampled) {
        true => "With more than 8 settings, the orders are sampled, and the intervals include that.",
        false => "Every order is counted exactly.",
    };
    page.note(format!(
        "A share is a rule's mean effect over the orders in which the rules could be switched on (its Shapley value); shares add up to the whole. {method} \
         \"Alone\" is its effect as the only change, and \"left out\" what is lost without it. Where those differ, rules interact."
    ));
}

/// Ends a sentence about a change: the setting that did most to cause it, and the one that did most against it.
fn causes(metric: Metric, whole: Option<Interval>, shares: &[(&str, Interval)]) -> String {
    let unit = if metric.is_probability() { " points" } else { "" };
    let strongest = |sign: f64| {
        let clear = shares.iter().filter(|(_, share)| share.excludes_zero() && sign * share.value > 0.0);
        let (key, share) = clear.max_by(|a, b| a.1.value.abs().total_cmp(&b.1.value.abs()))?;
        Some((key, format!("at {}{unit}", change(metric, share.value))))
    };
    let Some(whole) = whole.filter(Interval::excludes_zero) else {
        return match strongest(1.0).zip(strongest(-1.0)) {
            Some(((raises, up), (lowers, down))) => {
                format!(", which is within noise; {raises} raises it, {up}, and {lowers} lowers it, {down}.")
            }
            None => ", which is within noise.".to_owned(),
        };
    };
    let cause = match strongest(whole.value.signum()) {
        Some((key, size)) => format!("; {key} does most, {size}."),
        None => "; no one setting's share stands out from noise.".to_owned(),
    };
    let pushback = strongest(-whole.value.signum()).map(|(key, size)| format!(" {key} pushes back, {size}."));
    cause + &pushback.unwrap_or_default()
}
