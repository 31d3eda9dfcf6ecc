//! The tabled engine: the plain engine, with the commonest actions looked up.
//!
//! Most actions are an uninjured fighter's first choice of attack, which misses, is defended or only
//! wears down armor. Those come from a `StrikeTable`. The core plays every other action, and all that
//! lies between rounds and after the fight.

mod lookups;
mod strength;
mod strike_table;
mod turns;

use super::opt_in::WithoutFormulas;
use super::{Cell, Plain, Watch};
use crate::aftermath::Day;
use crate::combat::Silent;
use crate::input::Result;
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

    pub fn play(&mut self, seed: u64, trial: u64, watch: &Watch) -> Result<&Day<'c>> {
        self.plain.begin(seed, trial, &mut Silent);
        let Plain { day, dice } = &mut self.plain;
        loop {
            watch.check()?;
            let index = day.fought - 1;
            let fight = &mut day.fights[index];
            fight.begin_round(&mut dice[index], &mut WithoutFormulas);
            self.turns[index].take(fight, &mut dice[index], watch)?;
            fight.end_round(&mut dice[index], &mut WithoutFormulas);
            if !day.go_on(dice, &mut Silent) {
                return Ok(day);
            }
        }
    }
}
