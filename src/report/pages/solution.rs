//! `solve`: the answer, both sides of it, and any reason for doubt.

use super::sweep::curves;
use super::{opening, phrase};
use crate::report::charts::{Chart, Line, Lines, Plot};
use crate::report::numbers::{figure, with_interval};
use crate::report::{Block, Page, Table};
use crate::study::{Doubt, Group, Solution, Study};
use crate::words::grouped;

pub(super) fn add(page: &mut Page, study: &Study, solution: &Solution) {
    let Solution { axis, goal, answer, beyond, doubts } = solution;
    let first = &study.groups[0];
    let index_in = |group: &Group| goal.figure(group).unwrap_or(0);
    let (what, metric) = (phrase(first, index_in(first)), first.figures()[index_in(first)].metric);
    page.title = format!("{}: {} for {}", first.document.name, axis.key, goal.text);

    let bound = format!("{} {}", if goal.is_ceiling { "at most" } else { "at least" }, figure(metric, goal.bound()));
    page.blocks.push(match (answer, beyond) {
        (None, _) => {
            Block::Verdict("Out of reach".to_owned(), format!("No value tried for {} makes {what} {bound}.", axis.key))
        }
        (Some(answer), beyond) => {
            let edge = beyond.map(|beyond| format!(", and {} does not", axis.values[beyond.index])).unwrap_or_default();
            Block::Verdict(
                format!("{} = {}", axis.key, axis.values[answer.index]),
                format!("That keeps {what} {bound}{edge}."),
            )
        }
    });
    let doubt = |doubt: &Doubt| match doubt {
        Doubt::OutOfReach => {
            "The goal is out of reach in this range. The table has the value that comes closest; widen the range or ease the goal."
        }
        Doubt::WholeRange => {
            "Every value tried meets the goal, so the edge lies outside the range. Widen the range to find it."
        }
        Doubt::NotMonotonic => {
            "The response is not monotonic: the figure both rises and falls, so other values may meet or miss the goal too. Look at a sweep."
        }
        Doubt::TooClose => {
            "This is too close to call: on fresh trials, dice noise could put a value on either side of the goal. More --trials may settle it."
        }
    };
    page.bullets(doubts.iter().map(|found| doubt(found).to_owned()).collect());

    let mut table = Table::new(&[&axis.key, "Goal"], &[format!("{} (95% interval)", opening(&what))]);
    let mut sides: Vec<_> = answer.iter().chain(beyond).collect();
    sides.sort_by_key(|confirmed| confirmed.index);
    for confirmed in sides {
        let verdict = confirmed
            .estimate
            .and_then(|estimate| goal.verdict(&estimate))
            .map_or("too close to call", |is_met| if is_met { "met" } else { "missed" });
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
