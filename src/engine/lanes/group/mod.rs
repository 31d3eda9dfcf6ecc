//! Any fight, or a day of them: one turn in every lane at each step.
//!
//! A lane keeps each fighter's `books`: its dice, actions, ammunition and pools. All else about a fighter is its
//! `form`, and the core has said what one form does to another (`plans`). A step brings each lane's attacker to the
//! `floor` (`turns`), and then its target (`targets`); follows their plan (`attacks`); books the strike (`blows`); and
//! puts both back. A few other turns are simple enough to keep (`moves`), as are most `rounds`. The rest are `errands`
//! for the core, each a `visit` from which the trial comes back to its lane.

mod arena;
mod attacks;
mod blows;
mod books;
mod errands;
mod field;
mod floor;
mod form;
mod moves;
mod plans;
mod rounds;
mod state;
mod targets;
mod turns;
mod visit;

use fearless_simd::Simd;

use super::Desk;
use super::duel::Resumption;
use super::vectors::{LANES, WIDEST, is_in, lanes_in};
use crate::combat::Fight;
use crate::engine::{Cell, Errand, Plain};
use crate::input::Result;
use arena::Arena;
use floor::Floor;
use plans::Plans;
use state::Lanes;

/// A trial that waits for a lane.
pub struct Entrant<'e> {
    pub row: usize,
    /// If it has begun as a duel.
    pub resumption: Option<Resumption<'e>>,
}

/// Sets of lanes have a bit for each.
pub struct Groups<'c> {
    cell: &'c Cell,
    /// One for each fight.
    arenas: Vec<Arena<'c>>,
    /// The first fight, before its first round.
    fresh: Fight<'c>,
    lanes: Lanes,
    floor: Floor,
    /// Each lane's trial as the core last saw it, once a trial in that lane has needed the core.
    cores: [Option<Box<Plain<'c>>>; LANES],
    plans: Plans,
    priorities: Vec<[i64; rounds::AT_A_TIME]>,
    busy: u64,
    /// Those in which nobody has a turn left.
    between_rounds: u64,
    /// Those whose attack has another roll to come.
    in_mid_attack: u64,
}

impl<'c> Groups<'c> {
    pub fn new(cell: &'c Cell) -> Box<Self> {
        let mut plans = Plans::default();
        let arenas = cell.playbooks.iter().enumerate().map(|(fight, playbook)| Arena::new(fight, playbook, &mut plans));
        Box::new(Self {
            cell,
            arenas: arenas.collect(),
            fresh: cell.playbooks[0].fight(),
            lanes: Lanes::new(cell.battles.iter().map(|battle| battle.members.len()).max().unwrap_or(0)),
            floor: Floor::default(),
            cores: std::array::from_fn(|_| None),
            plans,
            priorities: Vec::new(),
            busy: 0,
            between_rounds: 0,
            in_mid_attack: 0,
        })
    }

    #[inline(always)]
    pub fn play<S: Simd>(
        &mut self,
        simd: S,
        entrants: &mut dyn Iterator<Item = Entrant<'_>>,
        desk: &mut Desk<'_, 'c>,
    ) -> Result<()> {
        let mut has_entrants = true;
        while has_entrants || self.busy != 0 {
            desk.watch.check()?;
            while has_entrants && self.busy != u64::MAX {
                match entrants.next() {
                    Some(entrant) => self.start(self.busy.trailing_ones() as usize % LANES, entrant, desk),
                    None => has_entrants = false,
                }
            }
            for lane in lanes_in(self.between_rounds & !self.in_mid_attack & self.busy) {
                self.next_round(lane, desk);
            }
            self.step(simd, desk);
        }
        Ok(())
    }

    /// Each pass takes all lanes, so that its reads of a table need not wait for one another.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, desk: &mut Desk<'_, 'c>) {
        self.plans.keep_up_with(desk.usage.at_work);
        self.floor.width = (LANES - self.busy.leading_zeros() as usize).next_multiple_of(WIDEST);
        let sequels = std::mem::take(&mut self.in_mid_attack);
        let turns = self.begin_turns(simd, self.busy & !self.between_rounds & !sequels, sequels);
        desk.balance.spare_turns((turns.acting | sequels).count_ones());
        let aimed = self.pick_targets(simd, turns.acting & !turns.for_core, sequels);
        let attacks = self.follow_plans(simd, aimed, sequels);
        self.floor.strikes.look_up(simd, self.floor.width, &self.plans.entries, desk.losses);
        let blows = self.book_blows(simd, attacks.striking);
        self.floor.put_back(&mut self.lanes);

        self.follow_up_blows(blows, sequels, desk);
        for lane in lanes_in(attacks.advancing) {
            self.advance(lane, desk);
        }
        for lane in lanes_in(attacks.short_of_shots) {
            self.reload(lane, desk);
        }
        for lane in lanes_in(turns.for_core) {
            self.leave_or_ask_core(lane, desk);
        }
        for lane in lanes_in(attacks.unplanned & !sequels) {
            self.attack_by_core(lane, is_in(attacks.unknown, lane), desk);
        }
        for lane in lanes_in(attacks.unplanned & sequels) {
            self.sequel_by_core(lane, is_in(attacks.unknown, lane), desk);
        }
    }

    #[inline(always)]
    fn start(&mut self, lane: usize, Entrant { row, resumption }: Entrant<'_>, desk: &mut Desk<'_, 'c>) {
        self.busy |= 1 << lane;
        self.between_rounds |= 1 << lane;
        self.lanes.open(lane, row, desk.block.key(row));
        match resumption {
            Some(resumption) => self.resume(lane, resumption, desk),
            None if self.arenas[0].is_set_up_by_core || self.arenas.len() > 1 => self.set_up_by_core(lane, desk),
            None => self.lanes.set_up(lane, &self.arenas[0], &self.fresh),
        }
    }

    /// For a fight that is decided or out of time.
    #[inline(never)]
    fn finish(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        let trial = &self.lanes.trials[lane];
        if trial.is_known_to_core || self.arenas[0].has_carers {
            return self.finish_by_core(lane, desk);
        }
        let everyone = self.lanes.books[self.lanes.first_books.0[lane] as usize..].iter().zip(&trial.notes);
        let last = everyone
            .zip(&self.arenas[0].fresh_books)
            .map(|((books, notes), fresh)| (books.body(), fresh.armor().abs_diff(books.armor()), books.shots(notes)));
        desk.finished.enter(trial.row, [trial.round, self.lanes.strike_rolls.0[lane]], last);
        self.busy &= !(1 << lane);
    }

    /// Counts a trial once for each kind of errand.
    fn note(&mut self, lane: usize, errand: Errand, desk: &mut Desk<'_, '_>) {
        let has_had = std::mem::replace(&mut self.lanes.trials[lane].errands[errand as usize], true);
        desk.usage.errands[errand as usize] += u64::from(!has_had);
    }
}
