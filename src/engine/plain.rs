//! The plain engine: the rules core with random dice, and nothing else.

use super::{Cell, Watch};
use crate::aftermath::{Day, DayEvent};
use crate::combat::{Observer, WithoutFormulas};
use crate::dice::{Streams, TrialKey};
use crate::input::Result;
use crate::tactics::Playbook;

/// Plays any trial of any cell.
pub struct Plain<'c> {
    /// As the latest trial left it.
    pub day: Day<'c>,
    /// One set for each fight.
    pub(super) dice: Vec<Streams>,
    has_formulas: bool,
}

impl<'c> Plain<'c> {
    pub fn new(cell: &'c Cell) -> Self {
        Self {
            day: Day::new(cell.playbooks.iter().map(Playbook::fight).collect()),
            dice: cell.battles.iter().map(|battle| Streams::new(battle.seats())).collect(),
            has_formulas: cell.battles[0].rules.formulas.act_in_fights(),
        }
    }

    /// One trial can take seconds, so it looks at the `watch` every round.
    pub fn play(&mut self, seed: u64, trial: u64, observer: &mut impl Observer<DayEvent>, watch: &Watch) -> Result<()> {
        self.begin(seed, trial, observer);
        if self.has_formulas {
            self.finish(observer, watch)
        } else {
            self.finish(&mut WithoutFormulas(observer), watch)
        }
    }

    fn finish(&mut self, observer: &mut impl Observer<DayEvent>, watch: &Watch) -> Result<()> {
        while self.step(observer) {
            watch.check()?;
        }
        Ok(())
    }

    pub fn begin(&mut self, seed: u64, trial: u64, observer: &mut impl Observer<DayEvent>) {
        for dice in &mut self.dice {
            dice.start(TrialKey::new(seed, trial));
        }
        self.day.begin(&mut self.dice, observer);
    }

    /// Plays a round. Returns whether the trial has more.
    pub fn step(&mut self, observer: &mut impl Observer<DayEvent>) -> bool {
        self.day.step(&mut self.dice, observer)
    }
}
