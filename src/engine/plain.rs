//! The plain engine: the rules core with random dice, and nothing else.

use super::Cell;
use crate::aftermath::{Day, DayEvent};
use crate::combat::Observer;
use crate::dice::{Streams, TrialKey};
use crate::tactics::Playbook;

/// Plays any trial of any cell.
pub struct Plain<'c> {
    /// As the latest trial left it.
    pub day: Day<'c>,
    /// One set for each fight.
    pub(super) dice: Vec<Streams>,
}

impl<'c> Plain<'c> {
    pub fn new(cell: &'c Cell) -> Self {
        Self {
            day: Day::new(cell.playbooks.iter().map(Playbook::fight).collect()),
            dice: cell.battles.iter().map(|battle| Streams::new(battle.seats())).collect(),
        }
    }

    pub fn play(&mut self, seed: u64, trial: u64, observer: &mut impl Observer<DayEvent>) {
        self.start_dice(seed, trial);
        self.day.play(&mut self.dice, observer);
    }

    pub(super) fn start_dice(&mut self, seed: u64, trial: u64) {
        for dice in &mut self.dice {
            dice.start(TrialKey::new(seed, trial));
        }
    }
}
