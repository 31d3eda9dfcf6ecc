//! Something that changes with distance.

use crate::notation::Feet;

/// Each value holds up to its distance.
#[derive(Clone, Debug)]
pub struct ByDistance<T> {
    /// Farthest first.
    steps: Vec<(Feet, T)>,
}

impl<T: PartialEq> ByDistance<T> {
    /// Takes the value at each of the `edges` up to `farthest`, beyond which no two fighters get.
    pub(super) fn new(edges: impl Iterator<Item = Feet>, farthest: Feet, value_at: impl Fn(Feet) -> T) -> Self {
        let mut edges: Vec<Feet> = edges.filter(|edge| (Feet(0)..farthest).contains(edge)).chain([farthest]).collect();
        edges.sort_unstable_by(|a, b| b.cmp(a));
        edges.dedup();
        let mut steps: Vec<(Feet, T)> = edges.into_iter().map(|edge| (edge, value_at(edge))).collect();
        steps.dedup_by(|nearer, farther| nearer.1 == farther.1);
        Self { steps }
    }

    #[inline]
    pub fn at(&self, distance: Feet) -> &T {
        let step = self.steps[1..].iter().take_while(|(up_to, _)| distance <= *up_to).count();
        &self.steps[step].1
    }

    /// Farthest first.
    pub fn steps(&self) -> &[(Feet, T)] {
        &self.steps
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = Feet> {
        self.steps.iter().map(|(edge, _)| *edge)
    }
}
