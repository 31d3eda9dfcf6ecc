//! One strike roll in every lane.
//!
//! Vectors roll the dice, work out where to read the tables, and keep the books. The reads themselves
//! are plain loads, on most processors as fast as a gather instruction.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::rows::{Entry, MIXED, Rows, Table};
use super::turns::{Turn, Turns};
use crate::combat::Layer;
use crate::dice::{StrikeWords, TrialKey};

/// Several vectors' worth, so that the processor always has independent work, and one bit each in a `u64`.
pub const LANES: usize = 64;

/// One value for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Each<T>(pub [T; LANES]);

impl<T: Copy + Default> Default for Each<T> {
    fn default() -> Self {
        Self([T::default(); LANES])
    }
}

/// Arrays of two are by fighter.
#[derive(Default)]
pub struct Lanes {
    pub streams: [[Each<u32>; 4]; 2],
    /// By layer, in the order of `rows::LAYERS`.
    pub layers: [[Each<i32>; 2]; 3],
    /// S.D.C. and Hit Points together.
    pub body: [Each<i32>; 2],
    pub shots: [Each<u32>; 2],
    pub strike_rolls: Each<u32>,
    /// The turn to play next, as in `Turn`.
    pub turn: Each<u32>,

    // The strike just played.
    pub played: Each<u32>,
    pub d20s: Each<u32>,
    pub damage_word: Each<u32>,
    pub entry: Each<i32>,
    /// What the layer loses; after the step, what the body lost.
    pub loss: Each<i32>,
    defense: Each<i32>,
    /// Where to read each table.
    index: Each<i32>,
    pub exit: Each<i32>,

    // Only the events use these.
    pub key: Each<TrialKey>,
    pub sheet_row: Each<u32>,
    pub round: Each<u32>,
}

/// The lanes that need the rules core after a step, a bit for each.
#[derive(Clone, Copy, Default)]
pub struct Calls {
    /// The blow has not been applied.
    pub blows: u64,
    /// The target's body is at or under its alarm.
    pub alarms: u64,
    /// The next turn is not a strike.
    pub pauses: u64,
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>>(simd: S, each: &Each<V::Element>, at: usize) -> V {
    V::from_slice(simd, &each.0[at..at + V::LEN])
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>>(vector: V, each: &mut Each<V::Element>, at: usize) {
    vector.store_slice(&mut each.0[at..at + V::LEN]);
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
    second.select(load::<S, S::i32s>(simd, &pair[0], at), load(simd, &pair[1], at))
}

#[inline(always)]
fn take_from_target<S: Simd>(simd: S, second: S::mask32s, pair: &mut [Each<i32>; 2], at: usize, points: S::i32s) {
    let from_first = second.select(points, S::i32s::splat(simd, 0));
    store(load::<S, S::i32s>(simd, &pair[0], at) - from_first, &mut pair[0], at);
    store(load::<S, S::i32s>(simd, &pair[1], at) - (points - from_first), &mut pair[1], at);
}

#[inline(never)]
fn read<T>(table: &Table, indices: &Each<i32>, values: &mut Each<T>, convert: impl Fn(u32) -> T) {
    for (value, &index) in values.0.iter_mut().zip(&indices.0) {
        *value = convert(table[usize::from(index as u16)]);
    }
}

impl Lanes {
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, turns: &Turns<'_>, rows: &Rows<'_>, alarms: [i32; 2]) -> Calls {
        let width = S::i32s::LEN;
        for vector in 0..LANES / width {
            self.roll(simd, vector * width, rows);
        }
        read(&rows.entries, &self.index, &mut self.entry, u32::cast_signed);
        for vector in 0..LANES / width {
            self.follow_entry(simd, vector * width);
        }
        read(&rows.losses, &self.index, &mut self.loss, u32::cast_signed);
        read(&turns.exits, &self.exit, &mut self.turn, |turn| turn);
        let mut calls = Calls::default();
        for vector in 0..LANES / width {
            self.keep_books(simd, vector * width, rows, alarms, &mut calls);
        }
        calls
    }

    /// Draws the attacker's two words, and finds the entry for its d20 and the target's stage.
    #[inline(always)]
    fn roll<S: Simd>(&mut self, simd: S, at: usize, rows: &Rows<'_>) {
        let turn: S::u32s = load(simd, &self.turn, at);
        let second = second_attacks::<S>(turn);
        let mut state = [turn; 4];
        for (word, state) in state.iter_mut().enumerate() {
            *state = second
                .select(load::<S, S::u32s>(simd, &self.streams[1][word], at), load(simd, &self.streams[0][word], at));
        }
        let (d20s, damage_word) = (next_word::<S>(&mut state), next_word::<S>(&mut state));
        for (word, state) in state.into_iter().enumerate() {
            store(second.select(load(simd, &self.streams[0][word], at), state), &mut self.streams[0][word], at);
            store(second.select(state, load(simd, &self.streams[1][word], at)), &mut self.streams[1][word], at);
        }
        store(turn, &mut self.played, at);
        store(d20s, &mut self.d20s, at);
        store(damage_word, &mut self.damage_word, at);

        const BITS: u32 = StrikeWords::D20_BITS;
        let digits = (d20s >> (32 - BITS)) * 20;
        store((((digits & ((1 << BITS) - 1)) * 20) >> BITS).cast_signed() + 1, &mut self.defense, at);
        let mut index = (((turn >> Turn::ROW_SHIFT) & Turn::ROW) + (digits >> BITS)).cast_signed();
        for ((thresholds, step), layer) in rows.stages.layers.iter().zip(&self.layers) {
            if thresholds.is_empty() {
                continue;
            }
            let left = of_target(simd, second, layer, at);
            for &[first, other] in thresholds {
                let is_above = left.simd_gt(second.select(S::i32s::splat(simd, first), S::i32s::splat(simd, other)));
                index += is_above.select(S::i32s::splat(simd, *step), S::i32s::splat(simd, 0));
            }
        }
        store(index, &mut self.index, at);
    }

    /// Counts the strike, and finds its loss and its exit.
    #[inline(always)]
    fn follow_entry<S: Simd>(&mut self, simd: S, at: usize) {
        let (turn, entry): (S::u32s, S::i32s) = (load(simd, &self.played, at), load(simd, &self.entry, at));
        let bucket = load::<S, S::u32s>(simd, &self.damage_word, at) >> (32 - Entry::BUCKET_BITS);
        store((entry & Entry::LOSSES) | bucket.cast_signed(), &mut self.index, at);
        store(turn.cast_signed() | (entry & Entry::PAID), &mut self.exit, at);

        let (second, shots) = (second_attacks::<S>(turn), entry.cast_unsigned() >> Entry::SHOTS_SHIFT);
        let by_second = second.select(shots, S::u32s::splat(simd, 0));
        store(load::<S, S::u32s>(simd, &self.shots[0], at) + (shots - by_second), &mut self.shots[0], at);
        store(load::<S, S::u32s>(simd, &self.shots[1], at) + by_second, &mut self.shots[1], at);
        store(load::<S, S::u32s>(simd, &self.strike_rolls, at) + 1, &mut self.strike_rolls, at);
    }

    #[inline(always)]
    fn keep_books<S: Simd>(&mut self, simd: S, at: usize, rows: &Rows<'_>, alarms: [i32; 2], calls: &mut Calls) {
        let zero = S::i32s::splat(simd, 0);
        let second = second_attacks::<S>(load(simd, &self.played, at));
        let entry: S::i32s = load(simd, &self.entry, at);
        let lands = load::<S, S::i32s>(simd, &self.defense, at).simd_lt((entry >> Entry::NEEDED_SHIFT) & 31);
        let loss = lands.select(load(simd, &self.loss, at), zero);
        let layer = (entry >> Entry::LAYER_SHIFT) & 3;
        let overflow = entry & (Entry::FOR_CORE | Entry::SPILLS);

        let mut left = S::i32s::splat(simd, i32::MAX);
        for (index, pair) in self.layers.iter().enumerate() {
            if !rows.stages.layers[index].0.is_empty() {
                left = layer.simd_eq(index as i32).select(of_target(simd, second, pair, at), left);
            }
        }
        let is_for_core = lands
            & (overflow.simd_eq(Entry::FOR_CORE | Entry::SPILLS)
                | overflow.simd_eq(Entry::FOR_CORE) & loss.simd_gt(left)
                | loss.simd_eq(MIXED));
        let loss = is_for_core.select(zero, loss);
        let absorbed = loss.min(left);
        for (index, pair) in self.layers.iter_mut().enumerate() {
            if !rows.stages.layers[index].0.is_empty() {
                take_from_target(simd, second, pair, at, layer.simd_eq(index as i32).select(absorbed, zero));
            }
        }
        let to_body = layer
            .simd_eq(Layer::Body as i32)
            .select(loss, overflow.simd_eq(Entry::SPILLS).select(loss - absorbed, zero));
        let body = of_target(simd, second, &self.body, at) - to_body;
        take_from_target(simd, second, &mut self.body, at, to_body);
        store(to_body, &mut self.loss, at);

        let alarm = second.select(S::i32s::splat(simd, alarms[0]), S::i32s::splat(simd, alarms[1]));
        calls.blows |= is_for_core.to_bitmask() << at;
        calls.alarms |= body.simd_le(alarm).to_bitmask() << at;
        calls.pauses |= load::<S, S::u32s>(simd, &self.turn, at).cast_signed().simd_lt(0).to_bitmask() << at;
    }
}
