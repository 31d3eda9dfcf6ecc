//! Playing a block of one cell's trials with the best engine that can.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::lanes::Kernel;
use super::{Cell, Sheet, Trial};
use crate::combat::Silent;

/// What plays the trials. Every engine gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Vector lanes for duels, with the widest instructions that the processor has.
    #[default]
    Auto,
    /// The rules core alone, one trial at a time.
    Scalar,
}

/// Which engine played a cell's trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// Why the lanes did not, if they did not.
    pub scalar_because: Option<&'static str>,
    /// Trials that left their lane to be finished by the scalar core, at a blow that can wound or injure...
    pub handed_over_hurt: u64,
    /// ...or because the kernel's tables were full.
    pub handed_over_full: u64,
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.scalar_because = other.scalar_because;
        self.handed_over_hurt += other.handed_over_hurt;
        self.handed_over_full += other.handed_over_full;
    }
}

pub struct Player<'c> {
    cell: &'c Cell,
    level: Level,
    kernel: Result<Box<Kernel<'c>>, &'static str>,
    trial: Trial<'c>,
}

impl<'c> Player<'c> {
    pub fn new(cell: &'c Cell, engine: Engine, level: Level) -> Self {
        let kernel = match engine {
            Engine::Auto => Kernel::new(cell),
            Engine::Scalar => Err("--engine scalar asks for it"),
        };
        Self { cell, level, kernel, trial: Trial::new(cell) }
    }

    /// Plays at most a block of trials.
    pub fn play(&mut self, seed: u64, trials: Range<u64>, sheet: &mut Sheet) {
        sheet.set_rows((trials.end - trials.start) as usize);
        match &mut self.kernel {
            Ok(kernel) => dispatch!(self.level, simd => kernel.play(simd, seed, trials, sheet)),
            Err(_) => {
                for (row, trial) in trials.enumerate() {
                    self.trial.play(seed, trial, &mut Silent);
                    sheet.put_day(&self.cell.layout, row, &self.trial.day);
                }
            }
        }
        dispatch!(self.level, _simd => sheet.sum_up_sides(&self.cell.layout));
    }

    pub fn usage(&self) -> Usage {
        match &self.kernel {
            Ok(kernel) => kernel.usage.clone(),
            Err(reason) => Usage { scalar_because: Some(reason), ..Usage::default() },
        }
    }
}
