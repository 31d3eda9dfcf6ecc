//! Playing a block of one cell's trials on the fastest engine that can.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::lanes::{Block, Kernel};
use super::{Cell, Path, Plain, Route, RulesAtWork, Scorecard, Usage, Watch};
use crate::input::Result;

/// What plays the trials. Every engine gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that can: vector lanes, with the widest instructions that the processor has.
    #[default]
    Auto,
    /// The rules core alone, one trial at a time.
    Scalar,
}

enum Running<'c> {
    Plain(Plain<'c>),
    Lanes(Box<Kernel<'c>>),
}

pub struct Driver<'c> {
    cell: &'c Cell,
    level: Level,
    running: Running<'c>,
    pub usage: Usage,
}

impl<'c> Driver<'c> {
    pub fn new(cell: &'c Cell, engine: Engine, level: Level) -> Self {
        let mut route = Route::of(cell);
        route.plain_if(engine == Engine::Scalar, "--engine scalar asks for it");
        Self::on_route(cell, route, level)
    }

    /// `route` may be slower than the cell's own, but not faster.
    pub(super) fn on_route(cell: &'c Cell, route: Route, level: Level) -> Self {
        let running = match route.path {
            Path::Plain => Running::Plain(Plain::new(cell)),
            Path::Groups | Path::Duels => Running::Lanes(Kernel::new(cell, route.path)),
        };
        Self { cell, level, running, usage: Usage { route, ..Usage::default() } }
    }

    /// For a caller who will not ask which rules were at work, so that the lanes need not find out.
    pub fn without_rules_at_work(mut self) -> Self {
        self.usage.at_work = RulesAtWork::ALL;
        self
    }

    /// Plays at most a block of trials. Once it has been cancelled, it cannot be used again.
    pub fn play(&mut self, seed: u64, trials: Range<u64>, scorecard: &mut Scorecard, watch: &Watch) -> Result<()> {
        if matches!(&self.running, Running::Lanes(kernel) if kernel.is_slower_than_plain()) {
            self.usage.route.plain_if(true, "most of its turns need the rules core");
            self.running = Running::Plain(Plain::new(self.cell));
        }
        let layout = &self.cell.layout;
        scorecard.set_rows((trials.end - trials.start) as usize);
        match &mut self.running {
            Running::Plain(plain) => {
                for (row, trial) in trials.enumerate() {
                    plain.play(seed, trial, &mut self.usage.at_work, watch)?;
                    scorecard.put_day(layout, row, &plain.day);
                }
            }
            Running::Lanes(kernel) => {
                kernel.play(
                    self.level,
                    Block { seed, first_trial: trials.start },
                    scorecard,
                    &mut self.usage,
                    watch,
                )?;
            }
        }
        dispatch!(self.level, _simd => scorecard.sum_up_sides(layout));
        Ok(())
    }
}
