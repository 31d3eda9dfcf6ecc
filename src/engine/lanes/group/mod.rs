//! Any fight, or a day of them: one turn in every lane at each step.
//!
//! A lane keeps each fighter's `books`: its dice, actions, ammunition and pools. All else about a fighter is its
//! `form`, and the core has said what one form does to another (`plans`). A step finds whose turn it is, at whom
//! (`targets`), and its plan (`turns`); rolls the strikes in vectors; and books them (`blows`). What no plan holds goes
//! to the core and comes back (`visit`), as do the `rounds` in which more happens than initiative.

mod arena;
mod blows;
mod books;
mod form;
mod lane;
mod plans;
mod rounds;
mod targets;
mod turns;
mod visit;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Desk;
use super::duel::Resumption;
use super::lines::BODY;
use super::strikes::Strikes;
use super::vectors::{Each, LANES, lanes_in, vectors};
use crate::combat::Barrier;
use crate::dice::StrikeState;
use crate::engine::{Cell, Errand, Plain};
use crate::input::Result;
use arena::Arena;
use lane::Lane;
use plans::Plans;
use rounds::Priorities;

/// Fewer than duels have, so that a dozen fighters in each stay in the nearest cache.
const GROUP_LANES: usize = 32;

/// A trial that waits for a lane.
pub struct Entrant<'e> {
    pub row: usize,
    /// If it has begun as a duel.
    pub resumption: Option<Resumption<'e>>,
}

/// The strikes of one step, which are fewer than the lanes since not every turn has one.
struct Rolling {
    count: usize,
    lanes: [u8; LANES],
    streams: [StrikeState; LANES],
    lines: Each<u32>,
    strikes: Strikes,
}

/// Sets of lanes have a bit for each.
pub struct Groups<'c> {
    cell: &'c Cell,
    /// One for each fight.
    arenas: Vec<Arena<'c>>,
    lanes: Box<[Lane; GROUP_LANES]>,
    /// Each lane's trial as the core last saw it, once a trial in that lane has needed the core.
    cores: [Option<Box<Plain<'c>>>; GROUP_LANES],
    plans: Plans,
    priorities: Priorities,
    rolling: Rolling,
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
            lanes: Box::new(std::array::from_fn(|_| Lane::default())),
            cores: Default::default(),
            plans,
            priorities: Priorities::default(),
            rolling: Rolling {
                count: 0,
                lanes: [0; LANES],
                streams: [[0; 4]; LANES],
                lines: Each::default(),
                strikes: Strikes::default(),
            },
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
        const ALL: u64 = u64::MAX >> (LANES - GROUP_LANES);
        let mut has_entrants = true;
        while has_entrants || self.busy != 0 {
            desk.watch.check()?;
            while has_entrants && self.busy != ALL {
                match entrants.next() {
                    Some(entrant) => self.start(self.busy.trailing_ones() as usize % GROUP_LANES, entrant, desk),
                    None => has_entrants = false,
                }
            }
            self.step(simd, desk);
        }
        Ok(())
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, desk: &mut Desk<'_, 'c>) {
        self.plans.keep_up_with(desk.usage.at_work);
        for lane in self.among(self.between_rounds & !self.in_mid_attack) {
            self.next_round(lane, desk);
        }
        self.rolling.count = 0;
        let ready = self.busy & !self.between_rounds & !self.in_mid_attack;
        for lane in self.among(self.in_mid_attack) {
            self.go_on_with_attack(lane, desk);
        }
        self.in_mid_attack = 0;
        self.take_turns(ready, desk);
        self.rolling.roll(simd);
        self.rolling.strikes.look_up(simd, self.rolling.count, &self.plans.entries, desk.losses);
        self.book_blows(desk);
    }

    /// Those of some lanes that are busy.
    #[inline(always)]
    fn among(&self, lanes: u64) -> impl Iterator<Item = usize> + use<> {
        lanes_in(lanes & self.busy).map(|lane| lane % GROUP_LANES)
    }

    #[inline(always)]
    fn start(&mut self, lane: usize, Entrant { row, resumption }: Entrant<'_>, desk: &mut Desk<'_, 'c>) {
        self.busy |= 1 << lane;
        self.between_rounds |= 1 << lane;
        self.lanes[lane].open(row, desk.block.key(row));
        match resumption {
            Some(resumption) => self.resume(lane, resumption, desk),
            None if self.arenas[0].is_set_up_by_core || self.arenas.len() > 1 => self.set_up_by_core(lane, desk),
            None => self.lanes[lane].start_as(&self.arenas[0].fresh),
        }
    }

    /// For a fight that is decided or out of time.
    #[inline(always)]
    fn finish(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        let lane = &self.lanes[index];
        if lane.is_known_to_core || self.arenas[0].has_carers {
            return self.finish_by_core(index, desk);
        }
        let last =
            lane.books.iter().map(|books| (books.pools[BODY], books.pools[Barrier::Armor as usize], books.shots));
        desk.finished.enter(desk.scorecard, lane.row, [lane.round, lane.strike_rolls], last);
        self.free(index);
    }

    #[inline(always)]
    fn free(&mut self, lane: usize) {
        self.busy &= !(1 << lane);
        self.in_mid_attack &= !(1 << lane);
    }

    /// Counts a trial once for each kind of errand.
    fn note(&mut self, lane: usize, errand: Errand, desk: &mut Desk<'_, '_>) {
        let has_had = std::mem::replace(&mut self.lanes[lane].errands[errand as usize], true);
        desk.usage.errands[errand as usize] += u64::from(!has_had);
    }
}

impl Rolling {
    /// Adds a lane's strike, if it has one.
    #[inline(always)]
    fn add(&mut self, has_strike: bool, lane: usize, stream: StrikeState, line: u32) {
        let at = self.count % LANES;
        self.lanes[at] = lane as u8;
        self.streams[at] = stream;
        self.lines.0[at] = line;
        self.count += usize::from(has_strike);
    }

    /// Turns each vector's streams into one vector for each of their words, rolls, and turns them back.
    #[inline(always)]
    fn roll<S: Simd>(&mut self, simd: S) {
        let length = S::u32s::LEN;
        for at in vectors::<S>(self.count) {
            let words = self.streams[at..at + length].as_flattened_mut();
            let load = |index: usize| S::u32s::from_slice(simd, &words[index * length..][..length]);
            let (low_even, low_odd) = load(0).deinterleave(load(1));
            let (high_even, high_odd) = load(2).deinterleave(load(3));
            let (a, c) = low_even.deinterleave(high_even);
            let (b, d) = low_odd.deinterleave(high_odd);

            let mut stream = [a, b, c, d];
            self.strikes.roll::<S>(at, &mut stream, self.lines.load(simd, at));

            let [a, b, c, d] = stream;
            let (low_even, high_even) = a.interleave(c);
            let (low_odd, high_odd) = b.interleave(d);
            let (first, second) = low_even.interleave(low_odd);
            let (third, fourth) = high_even.interleave(high_odd);
            for (index, vector) in [first, second, third, fourth].into_iter().enumerate() {
                vector.store_slice(&mut words[index * length..][..length]);
            }
        }
    }
}
