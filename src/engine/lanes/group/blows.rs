//! Booking a step's strikes: the actions paid, the points lost, and who falls.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Groups;
use super::books::{Books, bounds, state, turn};
use super::plans::plan;
use crate::combat::Barrier;
use crate::engine::Errand;
use crate::engine::lanes::Desk;
use crate::engine::lanes::lines::{COVER, Entry, has};
use crate::engine::lanes::sequel::{Progress, Volley};
use crate::engine::lanes::vectors::{lanes_in, mask, vectors};
use crate::ids::SideId;

const FIELD: usize = Barrier::Field as usize;

/// The lanes that need more than the vectors did.
#[derive(Clone, Copy, Default)]
pub struct Blows {
    /// Nothing has come of the strike yet.
    for_core: u64,
    /// It hit a force field, a helmet or cover, which is still to lose its points.
    on_rarer_pools: u64,
    /// The blow has a second roll to come, or the attack has.
    going_on: u64,
    /// The target's points have passed one of its bounds.
    alarming: u64,
}

impl<'c> Groups<'c> {
    #[inline(always)]
    pub(super) fn book_blows<S: Simd>(&mut self, simd: S, striking: u64) -> Blows {
        let mut blows = Blows { on_rarer_pools: self.find_room(simd), ..Blows::default() };
        let Self { lanes, floor, .. } = self;
        let zero = S::i32s::splat(simd, 0);
        for at in vectors::<S>(floor.width) {
            let mut foe = floor.foe_state.load(simd, at);
            let entry: S::u32s = floor.strikes.entry.load(simd, at);
            let loss = floor.strikes.loss.load::<S, S::u32s>(simd, at).cast_signed();
            let room: S::i32s = floor.room.load(simd, at);
            let is_for_core = has::<S>(entry, Entry::BREAKS_FOR_CORE) & loss.simd_ge(room);
            let is_booked = mask(simd, striking, at) & !is_for_core;
            let rolls: S::u32s = lanes.strike_rolls.load(simd, at);
            lanes.strike_rolls.store(at, is_booked.select(rolls + 1, rolls));

            let pays = is_booked & has::<S>(entry, Entry::PAID);
            let must_borrow = state::LEFT.is_zero::<S>(&foe);
            state::BORROWED.add::<S>(&mut foe, pays & must_borrow, 1);
            state::LEFT.add::<S>(&mut foe, pays & !must_borrow, -1);
            state::SPENT.clear::<S>(&mut foe, pays);

            let absorbed = is_booked.select(loss.min(room), zero);
            let to_body = has::<S>(entry, Entry::SPILLS).select(loss - absorbed, zero);
            let is_on_armor = (entry >> Entry::POOL_SHIFT).simd_eq(Barrier::Armor as u32);
            foe[state::ARMOR.word] -= is_on_armor.select(absorbed, zero).cast_unsigned();
            foe[state::BODY.word] -= to_body.cast_unsigned();
            floor.quads.foe_state.set_words::<S>(at, foe);
            floor.room.store(at, absorbed);
            floor.to_body.store(at, to_body);

            let bounds = floor.quads.foe_bounds.words(simd, at);
            let total = bounds[bounds::FIELD.word] + foe[state::ARMOR.word] + foe[state::BODY.word];
            let target: S::u32s = floor.target.load(simd, at);
            let is_second = turn::IS_SECOND_SIDE.is_zero::<S>(&floor.own_turn.load(simd, at));
            for (side, is_hit) in [(SideId::First, !is_second), (SideId::Second, is_second)] {
                let ranks = &mut lanes.ranks[side];
                let weakest: S::u32s = ranks.weakest.load(simd, at);
                let fewest: S::u32s = ranks.fewest_points.load(simd, at);
                let is_weaker =
                    is_booked & is_hit & (total.simd_lt(fewest) | total.simd_eq(fewest) & target.simd_lt(weakest));
                ranks.weakest.store(at, is_weaker.select(target, weakest));
                ranks.fewest_points.store(at, is_weaker.select(total, fewest));
            }

            let words = floor.key_and_plan.load(simd, at);
            let has_sequel =
                !plan::HAS_MORE_ROLLS.is_zero::<S>(&words) | pays & !plan::HAS_COUNTERBLOW.is_zero::<S>(&words);
            let is_harmed = foe[state::BODY.word].cast_signed().simd_le(bounds[bounds::ALARM.word].cast_signed());
            let is_alarming = is_harmed | total.simd_lt(bounds[bounds::LEAST_TO_STAY.word]);
            blows.for_core |= is_for_core.to_bitmask() << at;
            blows.going_on |= (is_booked & (has_sequel | has::<S>(entry, Entry::PIERCES))).to_bitmask() << at;
            blows.alarming |= (is_booked & is_alarming).to_bitmask() << at;
        }
        blows
    }

    /// Finds what the pool that is hit has left; the body counts as empty. Returns the lanes with a rarer pool.
    #[inline(always)]
    fn find_room<S: Simd>(&mut self, simd: S) -> u64 {
        let floor = &mut self.floor;
        let mut on_rarer_pools = 0;
        for at in vectors::<S>(floor.width) {
            let entry: S::u32s = floor.strikes.entry.load(simd, at);
            let pool = entry >> Entry::POOL_SHIFT;
            let is_on_armor = pool.simd_eq(Barrier::Armor as u32);
            let armor: S::u32s = floor.foe_state.0[state::ARMOR.word].load(simd, at);
            floor.room.store(at, is_on_armor.select(armor.cast_signed(), S::i32s::splat(simd, 0)));
            let is_usual = is_on_armor | pool.simd_eq(Barrier::Body as u32) | (entry & !Entry::IN_ANY_CASE).simd_eq(0);
            on_rarer_pools |= (!is_usual).to_bitmask() << at;
        }
        for lane in lanes_in(on_rarer_pools) {
            let target = floor.strike(lane).target;
            let notes = &self.lanes.trials[lane].notes[target];
            floor.room.0[lane] = match Entry(floor.strikes.entry.0[lane]).pool() {
                FIELD => bounds::FIELD.get(&self.lanes.books(lane, target).bounds) as i32,
                COVER => notes.cover,
                _ => notes.helmet,
            };
        }
        on_rarer_pools
    }

    /// Once the books are back in their lanes.
    #[inline(always)]
    pub(super) fn follow_up_blows(&mut self, blows: Blows, sequels: u64, desk: &mut Desk<'_, 'c>) {
        for lane in lanes_in(blows.for_core) {
            let progress = Progress::Drawn(self.floor.strikes.words(lane));
            self.strike_by_core(lane, self.volley(lane, sequels), progress, desk);
        }
        let on_rarer_pools = blows.on_rarer_pools & !blows.for_core;
        for lane in lanes_in(on_rarer_pools) {
            self.wear_rarer_pool(lane);
        }
        for lane in lanes_in(blows.alarming | blows.going_on | on_rarer_pools) {
            self.follow_up(lane, sequels, desk);
        }
    }

    #[inline(never)]
    fn wear_rarer_pool(&mut self, lane: usize) {
        let target = self.floor.strike(lane).target;
        let place = self.lanes.place(lane, target);
        let (books, trial) = (&mut self.lanes.books[place], &mut self.lanes.trials[lane]);
        let notes = &mut trial.notes[target];
        let lost = self.floor.room.0[lane];
        match Entry(self.floor.strikes.entry.0[lane]).pool() {
            FIELD => {
                let left = bounds::FIELD.get(&books.bounds) - lost as u32;
                bounds::FIELD.set(&mut books.bounds, left);
                state::HAS_FIELD.set(&mut books.state, (left > 0).into());
                self.lanes.note_weakening(lane, target);
            }
            COVER => notes.cover -= lost,
            _ => {
                let arena = &self.arenas[trial.fight];
                let ladder = &arena.helmet_ladders[arena.playbook.battle.profile_id(target)];
                books.set_helmet(notes, notes.helmet - lost, ladder);
            }
        }
    }

    /// Sees to a second roll, a wound or a fall, and to the attack's next roll.
    #[inline(never)]
    fn follow_up(&mut self, lane: usize, sequels: u64, desk: &mut Desk<'_, 'c>) {
        let target = self.floor.strike(lane).target;
        let entry = Entry(self.floor.strikes.entry.0[lane]);
        let mut to_body = self.floor.to_body.0[lane];
        if entry.has(Entry::PIERCES) {
            let pierced = self.floor.strikes.pierced(lane, desk.losses);
            let books = self.lanes.books_mut(lane, target);
            books.set_body(books.body() - pierced);
            to_body += pierced;
            self.lanes.note_weakening(lane, target);
        }

        let words = self.floor.key_and_plan.quad(lane);
        let is_paid = entry.has(Entry::PAID);
        let is_struck_back = is_paid && plan::HAS_COUNTERBLOW.get(&words) == 1;
        let books = self.lanes.books(lane, target);
        if !is_past_bounds(books) {
            if is_struck_back || plan::HAS_MORE_ROLLS.get(&words) == 1 {
                self.go_on_with_attack(lane, self.volley(lane, sequels), is_paid);
            }
            return;
        }
        let (side, simply_falls) = (books.side(), books.body() <= bounds::FALLS_AT.get(&books.bounds).cast_signed());
        let trial = &mut self.lanes.trials[lane];
        let arena = &self.arenas[trial.fight];
        if simply_falls && trial.spare[side] > 0 && !is_struck_back {
            trial.spare[side] -= 1;
            if self.lanes.withdraw(lane, arena, target) {
                self.finish(lane, desk);
            }
            return;
        }
        let may_wound = arena.playbook.battle.is_woundable(target) && !simply_falls && to_body > 0;
        let books = self.lanes.books_mut(lane, target);
        books.set_body(books.body() + to_body);
        let errand = if may_wound { Errand::Wound } else { Errand::Rout };
        self.note(lane, errand, desk);
        self.hurt_by_core(lane, self.volley(lane, sequels), is_paid, to_body, desk);
    }

    pub(super) fn go_on_with_attack(&mut self, lane: usize, volley: Volley, is_paid: bool) {
        let Some(sequel) = volley.sequel(is_paid) else { return };
        self.lanes.trials[lane].sequel = sequel;
        self.floor.attacker.0[lane] = sequel.strike.attacker.index() as u32;
        self.floor.target.0[lane] = sequel.strike.target.index() as u32;
        self.in_mid_attack |= 1 << lane;
    }
}

#[inline(always)]
fn is_past_bounds(books: &Books) -> bool {
    books.body() <= bounds::ALARM.get(&books.bounds).cast_signed()
        || books.total() < bounds::LEAST_TO_STAY.get(&books.bounds)
}
