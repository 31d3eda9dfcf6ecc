//! The tabled engine: the plain engine, with the commonest actions looked up.
//!
//! Most actions are an uninjured fighter's first choice of attack, which misses, is defended or only
//! wears down armor. Those come from a `StrikeTable`. The core plays every other action, and all that
//! lies between rounds and after the fight.

mod lookups;
mod strength;
mod strike_table;
mod turns;

use super::{Cell, Plain};
use crate::aftermath::Day;
use crate::combat::Silent;
use turns::Turns;

pub struct Tabled<'c> {
    plain: Plain<'c>,
    /// One for each fight.
    turns: Vec<Turns<'c>>,
}

impl<'c> Tabled<'c> {
    pub fn new(cell: &'c Cell) -> Self {
        Self { plain: Plain::new(cell), turns: cell.playbooks.iter().map(Turns::new).collect() }
    }

    pub fn play(&mut self, seed: u64, trial: u64) -> &Day<'c> {
        self.plain.start_dice(seed, trial);
        self.plain.day.play_with(&mut self.plain.dice, &mut Silent, |index, fight, dice, _| {
            while fight.ending.is_none() {
                fight.begin_round(dice, &mut Silent);
                self.turns[index].take(fight, dice);
                fight.end_round(dice, &mut Silent);
            }
        });
        &self.plain.day
    }
}
