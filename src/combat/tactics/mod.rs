//! Tactics, named or `auto`: fixed functions of the two fighters, the distance and the rules.
//!
//! `outlook` estimates how many attacks it takes to down a target. From that, `plan` ranks what to
//! do with an action, and `guard` prices a dodge.

mod guard;
mod outlook;
mod plan;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::defense::Defender;
use super::{Attack, Battle, Defend};
use crate::notation::Feet;
pub use guard::Guard;
pub use plan::{Choice, Plan};

/// Something that changes with distance: each value holds up to its distance.
#[derive(Clone, Debug)]
pub struct ByDistance<T> {
    /// Farthest first.
    steps: Vec<(Feet, T)>,
    /// The first step again, with the distance beyond which it holds: most fights never leave it,
    /// and here it is one load nearer.
    farthest: (Feet, T),
}

impl<T: Clone + PartialEq> ByDistance<T> {
    /// Takes the value at each of the `edges` up to `farthest`, beyond which no two fighters get.
    fn new(edges: impl Iterator<Item = Feet>, farthest: Feet, value_at: impl Fn(Feet) -> T) -> Self {
        let mut edges: Vec<Feet> = edges.filter(|edge| (Feet(0)..farthest).contains(edge)).chain([farthest]).collect();
        edges.sort_unstable_by(|a, b| b.cmp(a));
        edges.dedup();
        let mut steps: Vec<(Feet, T)> = edges.into_iter().map(|edge| (edge, value_at(edge))).collect();
        steps.dedup_by(|nearer, farther| nearer.1 == farther.1);
        Self { farthest: (steps.get(1).map_or(Feet(-1), |(edge, _)| *edge), steps[0].1.clone()), steps }
    }

    #[inline(always)]
    fn at(&self, distance: Feet) -> &T {
        if distance > self.farthest.0 {
            return &self.farthest.1;
        }
        let mut steps = &self.steps[..];
        while let [_, (up_to, _), ..] = steps
            && distance <= *up_to
        {
            steps = &steps[1..];
        }
        &steps[0].1
    }

    /// Farthest first.
    pub fn steps(&self) -> &[(Feet, T)] {
        &self.steps
    }

    fn edges(&self) -> impl Iterator<Item = Feet> {
        self.steps.iter().map(|(edge, _)| *edge)
    }
}

/// What one profile has worked out about another.
#[derive(Debug, Default)]
pub struct Matchup {
    efforts: OnceLock<Vec<f64>>,
    /// By attack.
    harm: OnceLock<Vec<OnceLock<[f64; 21]>>>,
    plan: OnceLock<Plan>,
    guards: OnceLock<ByDistance<Guard>>,
}

impl Battle {
    #[inline(always)]
    fn matchup(&self, own: usize, foe: usize) -> &Matchup {
        &self.matchups[own * self.profiles.len() + foe]
    }

    /// For each of a profile's attacks, the actions that it needs to down a foe.
    fn efforts(&self, own: usize, foe: usize) -> &[f64] {
        self.matchup(own, foe).efforts.get_or_init(|| plan::efforts(self, own, foe))
    }

    fn harm_by_die(&self, own: usize, foe: usize, attack: usize) -> &[f64; 21] {
        let attacker = &self.profiles[own];
        let all = self.matchup(own, foe).harm.get_or_init(|| vec![OnceLock::new(); attacker.attacks.len()]);
        all[attack]
            .get_or_init(|| outlook::harm_by_die(&self.rules, attacker, &attacker.attacks[attack], &self.profiles[foe]))
    }

    #[inline(always)]
    pub fn plan(&self, own: usize, foe: usize) -> &Plan {
        self.matchup(own, foe).plan.get_or_init(|| Plan::new(self, own, foe))
    }

    #[inline(always)]
    pub fn guards(&self, own: usize, foe: usize) -> &ByDistance<Guard> {
        self.matchup(own, foe).guards.get_or_init(|| Guard::all(self, own, foe))
    }

    #[inline(always)]
    pub fn guard(&self, own: usize, foe: usize, distance: Feet) -> &Guard {
        self.guards(own, foe).at(distance)
    }

    /// The distances around one at which a profile's plan against another, and the other's defense, are the same.
    pub fn span(&self, own: usize, foe: usize, distance: Feet) -> RangeInclusive<Feet> {
        let has_guard = matches!(self.profiles[foe].sheet.tactics.defend, Defend::Auto | Defend::Simultaneous);
        let guard_edges = has_guard.then(|| self.guards(foe, own).edges()).into_iter().flatten();
        let close = Defender::CLOSE_GUNFIRE.map(|(edge, _)| edge);
        let edges = self.plan(own, foe).choices.edges().chain(guard_edges).chain(close);
        let (nearer, farther): (Vec<Feet>, Vec<Feet>) = edges.partition(|&edge| edge < distance);
        Feet(nearer.into_iter().max().map_or(0, |edge| edge.0 + 1))..=farther.into_iter().min().unwrap_or(distance)
    }

    /// Every attack that one profile might make against another.
    pub fn planned_attacks(&self, own: usize, foe: usize) -> impl Iterator<Item = &Attack> {
        let choices = self.plan(own, foe).choices.steps().iter().flat_map(|(_, choices)| choices);
        choices.map(move |choice| &self.profiles[own].attacks[choice.attack])
    }

    /// Whether any attack of one profile could ever down another.
    pub fn can_harm(&self, own: usize, foe: usize) -> bool {
        self.efforts(own, foe).iter().any(|&effort| effort < outlook::HOPELESS)
    }
}
