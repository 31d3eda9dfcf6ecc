//! One scenario under one set of rules, ready to play.

use std::sync::Arc;

use super::layout::{Figure, Layout};
use crate::combat::{Battle, Day, Observer, Scenario};
use crate::dice::{Streams, TrialKey};
use crate::rules::Rules;

#[derive(Debug)]
pub struct Cell {
    pub battles: Vec<Battle>,
    pub(super) layout: Layout,
}

impl Cell {
    pub fn new(scenario: &Scenario, rules: &Arc<Rules>) -> Self {
        let battles: Vec<Battle> =
            scenario.fights.iter().enumerate().map(|(index, fight)| Battle::new(fight, index, rules)).collect();
        Self { layout: Layout::new(&battles), battles }
    }

    pub fn figures(&self) -> &[Figure] {
        &self.layout.figures
    }

    /// How many trials are played at a time: enough to fill the lanes, few enough to stay in cache.
    pub fn block(&self) -> usize {
        (128 * 1024 / self.layout.columns).clamp(32, super::tally::MOST_ROWS) / 32 * 32
    }
}

/// The scalar core with its dice, able to play any trial of a cell.
pub struct Trial<'c> {
    pub day: Day<'c>,
    dice: Vec<Streams>,
}

impl<'c> Trial<'c> {
    pub fn new(cell: &'c Cell) -> Self {
        Self {
            day: Day::new(&cell.battles),
            dice: cell.battles.iter().map(|battle| Streams::new(battle.seats())).collect(),
        }
    }

    #[inline]
    pub fn play(&mut self, seed: u64, trial: u64, observer: &mut impl Observer) {
        let key = TrialKey::new(seed, trial);
        for dice in &mut self.dice {
            dice.start(key);
            dice.foresee(TrialKey::new(seed, trial.wrapping_add(1)));
        }
        self.day.play(&mut self.dice, observer);
    }
}
