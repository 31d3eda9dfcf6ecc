//! One strike roll in every lane: roll the dice, look up what they do, and keep the books.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::rows::{Entry, Rows};
use super::state::{Each, Lanes, vectors};
use super::turns::{Turn, Turns};
use crate::combat::Barrier;
use crate::dice::StrikeWords;
use crate::engine::losses::BUCKET_BITS;

/// The lanes that need more than the step did, a bit for each.
#[derive(Clone, Copy, Default)]
pub struct Calls {
    /// The blow has not been applied.
    pub blows: u64,
    /// The blow has a second roll to come.
    pub pierces: u64,
    /// The target's body is at or under its alarm.
    pub alarms: u64,
    /// The next turn is not a strike.
    pub pauses: u64,
}

/// Most duels have no force field and no shots at the helmet, and get a kernel without them.
#[inline(always)]
pub const fn barriers<const ALL_BARRIERS: bool>() -> Range<usize> {
    if ALL_BARRIERS { 0..Barrier::Body as usize } else { Barrier::Armor as usize..Barrier::Armor as usize + 1 }
}

#[inline(always)]
fn rotated<S: Simd>(words: S::u32s, bits: u32) -> S::u32s {
    (words << bits) | (words >> (32 - bits))
}

/// Xoshiro128++, as `rand_xoshiro` has it, in every lane.
#[inline(always)]
fn next_word<S: Simd>(state: &mut [S::u32s; 4]) -> S::u32s {
    let [a, b, c, d] = *state;
    *state = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 9), rotated::<S>(d ^ b, 11)];
    rotated::<S>(a + d, 7) + a
}

/// Where the second fighter is the attacker.
#[inline(always)]
fn second_attacks<S: Simd>(turn: S::u32s) -> S::mask32s {
    (turn << (31 - Turn::ATTACKER_BIT)).cast_signed().simd_lt(0)
}

/// Of a pair by fighter, the target's values.
#[inline(always)]
fn of_target<S: Simd>(simd: S, second: S::mask32s, pair: &[Each<i32>; 2], at: usize) -> S::i32s {
    second.select(pair[0].load::<S, S::i32s>(simd, at), pair[1].load(simd, at))
}

#[inline(always)]
fn set_target<S: Simd>(simd: S, second: S::mask32s, pair: &mut [Each<i32>; 2], at: usize, points: S::i32s) {
    pair[0].store(at, second.select(points, pair[0].load(simd, at)));
    pair[1].store(at, second.select(pair[1].load(simd, at), points));
}

#[inline(always)]
fn by_target<S: Simd>(simd: S, second: S::mask32s, [first, other]: [i32; 2]) -> S::i32s {
    second.select(S::i32s::splat(simd, first), S::i32s::splat(simd, other))
}

impl Lanes {
    /// Each pass takes all lanes, so that its reads of a table need not wait for one another.
    #[inline(always)]
    pub fn step<S: Simd, const ALL_BARRIERS: bool>(
        &mut self,
        simd: S,
        turns: &Turns<'_>,
        rows: &Rows<'_>,
        alarms: [i32; 2],
    ) -> Calls {
        self.clock = self.clock.wrapping_add(1);
        for at in vectors::<S>() {
            self.roll::<S, ALL_BARRIERS>(simd, at, rows);
        }
        rows.entries.read(&self.index, &mut self.entry, |_, entry| entry.cast_signed());
        for at in vectors::<S>() {
            self.follow_entry(simd, at);
        }
        rows.losses.read(&self.index, &self.damage_word, &mut self.to_body);
        turns.exits.read(&self.exit, &mut self.turn, |_, turn| turn);
        let mut calls = Calls::default();
        for at in vectors::<S>() {
            self.keep_books::<S, ALL_BARRIERS>(simd, at, alarms, &mut calls);
        }
        calls
    }

    /// Draws the attacker's two words, and finds the entry for its d20 and the target's stage.
    #[inline(always)]
    fn roll<S: Simd, const ALL_BARRIERS: bool>(&mut self, simd: S, at: usize, rows: &Rows<'_>) {
        let turn: S::u32s = self.turn.load(simd, at);
        let second = second_attacks::<S>(turn);
        let changes = second_attacks::<S>(turn ^ self.played.load::<S, S::u32s>(simd, at));
        let mut state = [turn; 4];
        for (word, state) in state.iter_mut().enumerate() {
            let (latest, other): (S::u32s, S::u32s) =
                (self.streams[0][word].load(simd, at), self.streams[1][word].load(simd, at));
            *state = changes.select(other, latest);
            self.streams[1][word].store(at, changes.select(latest, other));
        }
        let (d20s, damage_word) = (next_word::<S>(&mut state), next_word::<S>(&mut state));
        for (word, state) in state.into_iter().enumerate() {
            self.streams[0][word].store(at, state);
        }
        self.played.store(at, turn);
        self.d20s.store(at, d20s);
        self.damage_word.store(at, damage_word);

        const BITS: u32 = StrikeWords::D20_BITS;
        let digits = (d20s >> (32 - BITS)) * 20;
        self.defense.store(at, (((digits & ((1 << BITS) - 1)) * 20) >> BITS).cast_signed());
        let mut index = (((turn >> Turn::ROW_SHIFT) & Turn::ROW) + (digits >> BITS)).cast_signed();
        for barrier in barriers::<ALL_BARRIERS>() {
            let (thresholds, step) = &rows.stages.barriers[barrier];
            let (left, step) = (of_target(simd, second, &self.barriers[barrier], at), S::i32s::splat(simd, *step));
            for &pair in thresholds {
                index += left.simd_gt(by_target(simd, second, pair)).select(step, S::i32s::splat(simd, 0));
            }
        }
        self.index.store(at, index);
    }

    /// Counts the shots, and finds the strike's exit and, if it lands, its loss.
    #[inline(always)]
    fn follow_entry<S: Simd>(&mut self, simd: S, at: usize) {
        let (turn, entry): (S::u32s, S::i32s) = (self.played.load(simd, at), self.entry.load(simd, at));
        self.exit.store(at, turn.cast_signed() | (entry & Entry::PAID));

        let shots = ((entry >> Entry::SHOTS_SHIFT) & Entry::MOST_SHOTS).cast_unsigned();
        let by_second = second_attacks::<S>(turn).select(shots, S::u32s::splat(simd, 0));
        self.shots[0].store(at, self.shots[0].load::<S, S::u32s>(simd, at) + (shots - by_second));
        self.shots[1].store(at, self.shots[1].load::<S, S::u32s>(simd, at) + by_second);

        let lands = self.defense.load::<S, S::i32s>(simd, at).simd_lt((entry >> Entry::FAILURES_SHIFT) & 31);
        let bucket = self.damage_word.load::<S, S::u32s>(simd, at) >> (32 - BUCKET_BITS);
        let nothing = S::i32s::splat(simd, 0);
        self.index.store(at, lands.select((entry & Entry::LOSSES) | bucket.cast_signed(), nothing));
        self.entry.store(at, lands.select(entry, nothing));
    }

    #[inline(always)]
    fn keep_books<S: Simd, const ALL_BARRIERS: bool>(
        &mut self,
        simd: S,
        at: usize,
        alarms: [i32; 2],
        calls: &mut Calls,
    ) {
        let (loss, zero): (S::i32s, _) = (self.to_body.load(simd, at), S::i32s::splat(simd, 0));
        let (second, entry): (_, S::i32s) =
            (second_attacks::<S>(self.played.load(simd, at)), self.entry.load(simd, at));
        let hit_barrier = entry & 3 << Entry::BARRIER_SHIFT;

        let mut room = zero;
        for barrier in barriers::<ALL_BARRIERS>() {
            let left = of_target(simd, second, &self.barriers[barrier], at);
            room = hit_barrier.simd_eq((barrier as i32) << Entry::BARRIER_SHIFT).select(left, room);
        }
        let rest = loss - loss.min(room);
        let is_for_core = (entry & Entry::FOR_CORE).simd_gt(0) & (rest | (entry & Entry::SPILLS)).simd_gt(0);
        let absorbed = is_for_core.select(zero, loss - rest);
        for barrier in barriers::<ALL_BARRIERS>() {
            let is_hit = hit_barrier.simd_eq((barrier as i32) << Entry::BARRIER_SHIFT);
            let left = of_target(simd, second, &self.barriers[barrier], at)
                - if ALL_BARRIERS { is_hit.select(absorbed, zero) } else { absorbed };
            set_target(simd, second, &mut self.barriers[barrier], at, left);
        }
        let to_body = (entry & (Entry::FOR_CORE | Entry::SPILLS)).simd_eq(Entry::SPILLS).select(rest, zero);
        let body = of_target(simd, second, &self.body, at) - to_body;
        set_target(simd, second, &mut self.body, at, body);
        self.to_body.store(at, to_body);

        calls.blows |= is_for_core.to_bitmask() << at;
        calls.pauses |= self.pauses(simd, at);
        calls.pierces |= entry.simd_lt(0).to_bitmask() << at;
        calls.alarms |= body.simd_le(by_target(simd, second, alarms)).to_bitmask() << at;
    }
}
