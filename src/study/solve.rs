//! Finding the value that just meets a goal.
//!
//! A scan of the whole range shows whether the response is monotonic; bisection then finds the
//! edge. Since that picks values by their luck too, fresh trials confirm both sides of it.

use super::goal::{FEWEST_FOR_A_MEAN, Judged};
use super::plan::{check_size, play_groups, varied_group};
use super::{Axis, Goal, Group, Request, Study};
use crate::engine::Simulation;
use crate::input::{Error, Place, Result};
use crate::stats::{Interval, Z_95};

const SCANNED: usize = 12;

/// Why an answer needs care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// No value tried meets the goal.
    OutOfReach,
    /// Every value does, so the edge lies outside the range.
    WholeRange,
    NotMonotonic,
    TooClose,
}

/// One value's figure on fresh trials.
#[derive(Clone, Copy, Debug)]
pub struct Confirmed {
    /// An index into the axis's values.
    pub index: usize,
    pub estimate: Option<Interval>,
    /// `None` if it is too close to call.
    pub is_met: Option<bool>,
}

/// On which side of one of its ends a range could be widened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    Below,
    Above,
}

pub struct Solution {
    pub axis: Axis,
    pub goal: Goal,
    pub answer: Option<Confirmed>,
    /// The neighbor that misses the goal; with no answer, the value that comes closest.
    pub beyond: Option<Confirmed>,
    pub doubts: Vec<Doubt>,
    /// If the range holds no edge: past the value nearest to one, provided that the key can go there.
    pub room: Option<Room>,
}

fn room_past(request: &Request, axis: &Axis, index: usize) -> Option<Room> {
    let numbers = axis.numbers()?;
    let end = numbers[index];
    let (room, next) = match () {
        () if numbers.iter().all(|&number| number >= end) => (Room::Below, end - 1.0),
        () if numbers.iter().all(|&number| number <= end) => (Room::Above, end + 1.0),
        () => return None,
    };
    let wider = Axis::parse(&format!("{}={next}", axis.key)).ok()?;
    varied_group(request, 0, &[wider], &[0]).ok().map(|_| room)
}

fn group_at(request: &Request, axis: &Axis, goal: &Goal, index: usize) -> Result<Group> {
    let group = varied_group(request, 0, std::slice::from_ref(axis), &[index])?;
    goal.figure(&group).map(|_| group)
}

fn parse_goal(goal: &str) -> Result<Goal> {
    Goal::parse(goal, &Place::named("--goal"))
}

pub(super) fn first_groups(request: &Request, axis: &Axis, goal: &str) -> Result<Vec<Group>> {
    if request.scenarios.len() != 1 || request.uses[0].len() != 1 || axis.values.len() < 2 {
        return Err(Error::usage(
            "solve takes one scenario, one stack and at least two values",
            "use sweep for more, or run for one",
        ));
    }
    if axis.numbers().is_some_and(|numbers| !numbers.is_sorted() && !numbers.iter().rev().is_sorted()) {
        return Err(Error::usage(
            "solve needs its values in order",
            "list them from least to greatest, or give a range such as 1..12",
        ));
    }
    check_size(request, 2 * SCANNED)?;
    let (goal, last) = (parse_goal(goal)?, axis.values.len() - 1);
    let steps = last.min(SCANNED - 1);
    (0..=steps).map(|step| group_at(request, axis, &goal, step * last / steps)).collect()
}

pub(super) fn search(study: &mut Study, axis: &Axis, goal: &str, simulation: &Simulation<'_>) -> Result<Solution> {
    let (goal, request, groups) = (parse_goal(goal)?, &study.request, &mut study.groups);
    let estimate = |group: &Group| goal.figure(group).ok().and_then(|figure| group.estimate(0, figure));
    let meets = |group: &Group| estimate(group).is_some_and(|estimate| goal.is_met_by(estimate.value));
    let edge = loop {
        play_groups(groups, request.effort, simulation)?;
        // Going from the end that meets the goal, the first edge leaves no failing value behind it.
        let mut edges = (1..groups.len()).filter(|&upper| meets(&groups[upper - 1]) != meets(&groups[upper]));
        let edge = if meets(&groups[0]) { edges.next() } else { edges.next_back() };
        match edge.map(|upper| (upper, groups[upper - 1].position[0], groups[upper].position[0])) {
            Some((upper, low, high)) if high - low > 1 => {
                groups.insert(upper, group_at(request, axis, &goal, (low + high) / 2)?)
            }
            _ => break edge,
        }
    };

    // Of the groups that are as near the bound, the last: "how many can they take?" wants the most.
    let distance =
        |group: &&Group| estimate(group).map_or(f64::INFINITY, |estimate| (estimate.value - goal.bound()).abs());
    let ends = [&groups[groups.len() - 1], &groups[0]];
    let (answer, beyond, mut doubts) = match edge {
        Some(upper) if meets(&groups[upper]) => (Some(&groups[upper]), Some(&groups[upper - 1]), Vec::new()),
        Some(upper) => (Some(&groups[upper - 1]), Some(&groups[upper]), Vec::new()),
        None if meets(&groups[0]) => {
            (ends.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))), None, vec![Doubt::WholeRange])
        }
        None => (None, groups.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))), vec![Doubt::OutOfReach]),
    };
    let estimates: Vec<Interval> = groups.iter().filter_map(estimate).collect();
    let ever = |moves: fn(&Interval, &Interval) -> bool| {
        (0..estimates.len()).any(|at| estimates[at + 1..].iter().any(|later| moves(&estimates[at], later)))
    };
    let is_told_apart = groups.iter().all(|group| group.trials >= FEWEST_FOR_A_MEAN);
    if is_told_apart
        && ever(|earlier, later| later.low > earlier.high)
        && ever(|earlier, later| later.high < earlier.low)
    {
        doubts.push(Doubt::NotMonotonic);
    }

    let first_fresh = groups.iter().map(|group| group.trials).max().unwrap_or(0);
    let confirm = |group: Option<&Group>| -> Result<Option<Confirmed>> {
        let Some(group) = group else { return Ok(None) };
        let mut fresh = group_at(request, axis, &goal, group.position[0])?;
        Group::play(&mut [(&mut fresh, first_fresh..first_fresh + group.trials)], simulation)?;
        let Judged { estimate, is_met } = goal.judge(fresh.reading(0, goal.figure(&fresh)?), Z_95);
        Ok(Some(Confirmed { index: group.position[0], estimate, is_met }))
    };
    let (answer, beyond) = (confirm(answer)?, confirm(beyond)?);
    let is_unsure = |confirmed: Option<Confirmed>, is_met: bool| {
        confirmed.is_some_and(|confirmed| confirmed.estimate.is_some() && confirmed.is_met != Some(is_met))
    };
    if is_unsure(answer, true) || is_unsure(beyond, false) {
        doubts.push(Doubt::TooClose);
    }
    // A figure that the key does not move comes no nearer to the goal in a wider range.
    let is_moved = ever(|earlier, later| later.low > earlier.high || later.high < earlier.low);
    let room = answer
        .xor(beyond)
        .filter(|_| is_moved || answer.is_some())
        .and_then(|nearest| room_past(request, axis, nearest.index));
    Ok(Solution { axis: axis.clone(), goal, answer, beyond, doubts, room })
}
