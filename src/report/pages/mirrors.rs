//! Figures of the gate that tell one change twice, such as one side's wins and the other's.

use crate::engine::Metric;
use crate::study::gate::FigureCheck;

/// The figures that people look for first, and so stand for their mirror images.
const LEADING: [Metric; 2] = [Metric::Win, Metric::AnyDead];

/// A figure, and those that merely mirror it.
pub struct Mirrored<'c> {
    pub figure: &'c FigureCheck,
    pub images: Vec<&'c FigureCheck>,
}

/// Less for a figure that people look for sooner.
pub fn standing(check: &FigureCheck) -> usize {
    LEADING.iter().position(|&own| own == check.metric).unwrap_or(LEADING.len())
}

/// Whether two figures were the same, or added up to 1, both before and after, as far as their noise shows.
fn mirrors(one: &FigureCheck, other: &FigureCheck) -> bool {
    let is_chance = |check: &FigureCheck| check.metric.is_probability() || check.metric == Metric::Deaths;
    let are_chances = is_chance(one) && is_chance(other);
    let ends = [(one.movement.old, other.movement.old), (one.movement.new, other.movement.new)];
    let both = |image: fn(f64) -> f64| {
        ends.iter().all(|(own, others)| {
            own.zip(*others).is_some_and(|(own, others)| (own.value - image(others.value)).abs() <= own.margin())
        })
    };
    (are_chances || one.metric == other.metric) && both(|value| value) || are_chances && both(|value| 1.0 - value)
}

/// One cell's figures with their mirror images folded in. Each keeps the place of the first of its kind.
pub fn without_mirrors<'c>(figures: &[&'c FigureCheck]) -> Vec<Mirrored<'c>> {
    let mut kinds: Vec<Vec<&FigureCheck>> = Vec::new();
    for figure in figures {
        match kinds.iter_mut().find(|kind| kind[0].verdict == figure.verdict && mirrors(kind[0], figure)) {
            Some(kind) => kind.push(figure),
            None => kinds.push(vec![figure]),
        }
    }
    let led = |mut kind: Vec<&'c FigureCheck>| {
        kind.sort_by_key(|check| (standing(check), check.index));
        Mirrored { figure: kind.remove(0), images: kind }
    };
    kinds.into_iter().map(led).collect()
}
