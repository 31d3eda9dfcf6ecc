//! The vector kernel: many trials side by side, one strike roll each at every step.
//!
//! It holds no rules. The rules core works out what each face of the d20 does in each situation that comes up
//! (`lines`, `losses`), and where each roll against a coma leads (`comas`). The lanes roll the dice and look those
//! up (`strikes`), and keep the books.
//!
//! `group` finds whose strike is next in any fight, and sends what no table holds to the core and back. A duel has
//! so few situations that `duel` keeps them all as one graph, and hands to `group` the trials that leave it.

mod balance;
mod comas;
mod duel;
mod finished;
mod group;
mod ladder;
mod lines;
mod losses;
mod sequel;
mod strikes;
mod vectors;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Cell, Path, RulesAtWork, Scorecard, Usage, Watch};
use crate::dice::TrialKey;
use crate::input::Result;
use balance::Balance;
use duel::Duels;
use finished::Finished;
use group::{Entrant, Groups};
pub use ladder::Ladder;
use losses::Losses;

/// The trials that are being played, one for each row of the scorecard.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub seed: u64,
    pub first_trial: u64,
}

impl Block {
    #[inline(always)]
    fn trial(self, row: usize) -> u64 {
        self.first_trial.wrapping_add(row as u64)
    }

    #[inline(always)]
    fn key(self, row: usize) -> TrialKey {
        TrialKey::new(self.seed, self.trial(row))
    }
}

/// What all lanes share while they play a block.
struct Desk<'d, 'c> {
    block: Block,
    losses: &'d mut Losses,
    finished: &'d mut Finished<'c>,
    scorecard: &'d mut Scorecard,
    usage: &'d mut Usage,
    balance: &'d mut Balance,
    watch: &'d Watch,
}

pub struct Kernel<'c> {
    orders: Orders<'c>,
    losses: Losses,
    finished: Finished<'c>,
    balance: Balance,
}

/// The two ways to find whose strike is next.
struct Orders<'c> {
    cell: &'c Cell,
    is_duel: bool,
    /// With the rules that were known to be at work when its tables were begun.
    duels: Option<(Box<Duels<'c>>, RulesAtWork)>,
    /// Most duels never need it.
    groups: Option<Box<Groups<'c>>>,
}

impl<'c> Kernel<'c> {
    pub fn new(cell: &'c Cell, path: Path) -> Box<Self> {
        Box::new(Self {
            orders: Orders { cell, is_duel: path == Path::Duels, duels: None, groups: None },
            losses: Losses::default(),
            finished: Finished::new(cell),
            balance: Balance::default(),
        })
    }

    pub fn is_slower_than_plain(&self) -> bool {
        self.balance.is_overdrawn()
    }

    pub fn play(
        &mut self,
        level: Level,
        block: Block,
        scorecard: &mut Scorecard,
        usage: &mut Usage,
        watch: &Watch,
    ) -> Result<()> {
        let Self { orders, losses, finished, balance } = self;
        let rows = scorecard.rows();
        finished.open(scorecard);
        // The first few duels show most of the formulas at work, and the rest get tables that know it.
        let is_learning = orders.duels.is_none() && orders.cell.battles[0].rules.formulas.act_in_fights();
        let few = if orders.is_duel && is_learning { rows.min(duel::BATCH) } else { 0 };
        let desk = &mut Desk { block, losses, finished, scorecard, usage, balance, watch };
        for rows in [0..few, few..rows].into_iter().filter(|rows| !rows.is_empty()) {
            orders.play(level, rows, desk)?;
        }
        dispatch!(level, simd => finished.write_up(simd, block, scorecard));
        Ok(())
    }
}

impl<'c> Orders<'c> {
    fn play(&mut self, level: Level, rows: Range<usize>, desk: &mut Desk<'_, 'c>) -> Result<()> {
        let at_work = desk.usage.at_work;
        if self.is_duel && self.duels.as_ref().is_none_or(|(_, known)| *known != at_work) {
            self.duels = Duels::new(&self.cell.playbooks[0], desk).map(|duels| (duels, at_work));
            self.is_duel = self.duels.is_some();
        }
        let entrants: &mut dyn Iterator<Item = Entrant<'_>> = match &mut self.duels {
            Some((duels, _)) => {
                dispatch!(level, simd => duels.play(simd, rows, desk))?;
                &mut duels.departures()
            }
            None => &mut rows.map(|row| Entrant { row, resumption: None }),
        };
        if entrants.size_hint().0 == 0 {
            return Ok(());
        }
        let groups = self.groups.get_or_insert_with(|| Groups::new(self.cell));
        dispatch!(level, simd => groups.play(simd, entrants, desk))
    }
}
