//! `solve`: the answer, both sides of it, and any reason for doubt.

use super::sweep::curves;
use super::{opening, phrase};
use crate::report::charts::{Chart, Line, Lines, Plot};
use crate::report::numbers::{figure, with_interval};
use crate::report::{Block, Page, Table};
use crate::study::{Confirmed, Doubt, Group, Room, Solution, Study};
use crate::words::grouped;

pub(super) fn add(page: &mut Page, study: &Study, solution: &Solution) {
    let Solution { axis, goal, answer, beyond, doubts, .. } = solution;
    let first = &study.groups[0];
    let index_in = |group: &Group| goal.figure(group).unwrap_or(0);
    let (what, metric) = (phrase(first, index_in(first)), first.figures()[index_in(first)].metric);
    page.title = format!("{}: {} for {}", first.document.name, axis.key, goal.text);

    let bound = format!("{} {}", if goal.is_ceiling { "at most" } else { "at least" }, figure(metric, goal.bound()));
    page.blocks.push(headline(solution, &format!("{what} {bound}")));
    let asks_certainty = metric.is_probability() && goal.bound() == if goal.is_ceiling { 0.0 } else { 1.0 };
    page.bullets(doubts.iter().map(|&doubt| advice(solution, doubt, asks_certainty)).collect());

    let mut table = Table::new(&[&axis.key, "Goal"], &[format!("{} (95% interval)", opening(&what))]);
    let mut sides: Vec<_> = answer.iter().chain(beyond).collect();
    sides.sort_by_key(|confirmed| confirmed.index);
    for confirmed in sides {
        let verdict = confirmed.is_met.map_or("too close to call", |is_met| if is_met { "met" } else { "missed" });
        table.add(&[&axis.values[confirmed.index], verdict], [with_interval(metric, confirmed.estimate)]);
    }
    page.table(table);
    page.note(format!(
        "These figures come from fresh trials, which the search did not use. It tried {} values under {}.",
        grouped(study.groups.len()),
        first.stacks[0].name
    ));
    page.chart(|| {
        let indices: Vec<usize> = study.groups.iter().map(|group| group.position[0]).collect();
        let line = Line {
            name: opening(&what),
            series: 0,
            is_dashed: false,
            values: study.groups.iter().map(|group| group.estimate(0, index_in(group))).collect(),
        };
        let plot = curves(
            axis,
            &indices,
            vec![what.clone()],
            vec![line],
            metric,
            format!("{}, with its 95% band", opening(&what)),
        );
        let plot = Lines { level: Some(goal.bound()), key: format!("Dashed: the goal, {bound}."), ..plot };
        Chart::new("solve", "", format!("{} by {}", opening(&what), axis.key), Plot::Lines(plot))
    });
}

/// It claims only what the fresh trials in the table show. `wanted` is the goal in words.
fn headline(solution: &Solution, wanted: &str) -> Block {
    let Solution { axis, answer, beyond, .. } = solution;
    let setting = |confirmed: &Confirmed| format!("{} = {}", axis.key, axis.values[confirmed.index]);
    let (word, sentence) = match (answer, beyond) {
        (Some(answer @ Confirmed { is_met: Some(true), .. }), beyond) => {
            let edge = beyond.map(|Confirmed { index, is_met, .. }| match is_met {
                Some(false) => format!(", and {} does not", axis.values[index]),
                Some(true) => format!(", and on fresh trials {} does too", axis.values[index]),
                None => format!("; {} is too close to call", axis.values[index]),
            });
            (setting(answer), format!("That keeps {wanted}{}.", edge.unwrap_or_default()))
        }
        (Some(answer @ Confirmed { is_met: Some(false), .. }), _) => (
            "Not confirmed".to_owned(),
            format!("{} met the goal in the search, but missed it on fresh trials.", setting(answer)),
        ),
        (None, Some(Confirmed { is_met: Some(false), .. }) | None) => {
            ("Out of reach".to_owned(), format!("No value tried for {} makes {wanted}.", axis.key))
        }
        (Some(nearest), _) | (None, Some(nearest)) => (
            "Too close to call".to_owned(),
            format!("{} may keep {wanted}, but these trials do not settle it.", setting(nearest)),
        ),
    };
    Block::Verdict(word, sentence)
}

fn advice(solution: &Solution, doubt: Doubt, asks_certainty: bool) -> String {
    let Solution { axis, answer, beyond, room, .. } = solution;
    let wider = answer.or(*beyond).zip(*room).map(|(end, room)| {
        format!("Widen the range {} {}", if room == Room::Below { "below" } else { "above" }, axis.values[end.index])
    });
    match doubt {
        Doubt::OutOfReach => format!(
            "No value met the goal in the search; the table has the one that came closest. {}, or ease the goal.",
            wider.unwrap_or("Vary something else".to_owned())
        ),
        Doubt::WholeRange => format!(
            "Every value met the goal in the search, so it found no edge.{}",
            wider.map(|wider| format!(" {wider} to look for one.")).unwrap_or_default()
        ),
        Doubt::NotMonotonic => "The response is not monotonic: the figure both rises and falls, so other values may \
                                meet or miss the goal too. Look at a sweep."
            .to_owned(),
        Doubt::TooClose if asks_certainty => {
            "No number of trials can show that something always or never happens. Leave the goal some room, such as 0.1%.".to_owned()
        }
        Doubt::TooClose => "This is too close to call: on fresh trials, dice noise could put a value on either side \
                            of the goal. More --trials may settle it."
            .to_owned(),
    }
}
