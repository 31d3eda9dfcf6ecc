//! Playing a block of one cell's trials on the fastest engine that can.

use std::collections::BTreeSet;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::lanes::Kernel;
use super::tabled::Tabled;
use super::{Cell, Path, Plain, Route, Scorecard, Watch};
use crate::aftermath::DayEvent;
use crate::combat::{Event, Observer};
use crate::ids::RuleId;
use crate::input::Result;

/// What plays the trials. Every engine gives the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that can: vector lanes for duels, with the widest instructions that the processor has.
    #[default]
    Auto,
    /// The rules core alone, one trial at a time.
    Scalar,
}

/// Which engine played a cell's trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    pub route: Route,
    /// Trials that left their lane to be finished by the rules core, at a blow that can wound or injure...
    pub handed_over_hurt: u64,
    /// ...or because the kernel's tables were full.
    pub handed_over_full: u64,
    pub at_work: RulesAtWork,
}

/// The hook formulas and triggers that have changed something.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RulesAtWork(pub BTreeSet<RuleId>);

impl Observer<DayEvent> for RulesAtWork {
    #[inline]
    fn see(&mut self, event: DayEvent) {
        if let DayEvent::InFight(Event::Formula { rule, .. } | Event::Triggered { rule, .. }) = event {
            self.0.insert(rule);
        }
    }
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.route = other.route;
        self.handed_over_hurt += other.handed_over_hurt;
        self.handed_over_full += other.handed_over_full;
        self.at_work.0.extend(&other.at_work.0);
    }
}

enum Running<'c> {
    Plain(Plain<'c>),
    Tabled(Tabled<'c>),
    Lanes(Box<Kernel<'c>>),
}

pub struct Driver<'c> {
    cell: &'c Cell,
    level: Level,
    route: Route,
    running: Running<'c>,
    at_work: RulesAtWork,
}

impl<'c> Driver<'c> {
    pub fn new(cell: &'c Cell, engine: Engine, level: Level) -> Self {
        let mut route = Route::of(cell);
        route.limit(Path::Plain, engine == Engine::Scalar, "--engine scalar asks for it");
        Self::on_route(cell, route, level)
    }

    /// `route` may be slower than the cell's own, but not faster.
    pub(super) fn on_route(cell: &'c Cell, mut route: Route, level: Level) -> Self {
        let running = match route.path {
            Path::Plain => Running::Plain(Plain::new(cell)),
            Path::Tabled => Running::Tabled(Tabled::new(cell)),
            Path::Lanes => match Kernel::new(cell) {
                Some(kernel) => Running::Lanes(kernel),
                None => {
                    route.limit(Path::Tabled, true, "its armor has too many states");
                    Running::Tabled(Tabled::new(cell))
                }
            },
        };
        Self { cell, level, route, running, at_work: RulesAtWork::default() }
    }

    /// Plays at most a block of trials. Once it has been cancelled, it cannot be used again.
    pub fn play(&mut self, seed: u64, trials: Range<u64>, scorecard: &mut Scorecard, watch: &Watch) -> Result<()> {
        let layout = &self.cell.layout;
        scorecard.set_rows((trials.end - trials.start) as usize);
        match &mut self.running {
            Running::Plain(plain) => {
                for (row, trial) in trials.enumerate() {
                    plain.play(seed, trial, &mut self.at_work, watch)?;
                    scorecard.put_day(layout, row, &plain.day);
                }
            }
            Running::Tabled(tabled) => {
                for (row, trial) in trials.enumerate() {
                    scorecard.put_day(layout, row, tabled.play(seed, trial, watch)?);
                }
            }
            Running::Lanes(kernel) => dispatch!(self.level, simd => kernel.play(simd, seed, trials, scorecard, watch))?,
        }
        dispatch!(self.level, _simd => scorecard.sum_up_sides(layout));
        Ok(())
    }

    pub fn usage(&self) -> Usage {
        match &self.running {
            Running::Lanes(kernel) => kernel.usage.clone(),
            Running::Plain(_) | Running::Tabled(_) => {
                Usage { route: self.route, at_work: self.at_work.clone(), ..Usage::default() }
            }
        }
    }
}
