//! The trials that wait for a lane. Their dice are seeded a batch at a time, in loops that vectorize.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::duelist::{Duelist, second_goes_first};
use super::state::{Each, LANES, Lanes, vectors};
use super::step::layers;
use super::turns::Turn;
use crate::dice::TrialKey;
use crate::sim::tally::MOST_ROWS;

const BATCH: usize = 256;

/// With room to read a whole vector from the last trial.
type Column = [u32; BATCH + 16];

pub struct Queue {
    seed: u64,
    first_trial: u64,
    /// Rows of the sheet that have not been started.
    rows: Range<usize>,
    /// By row.
    keys: [TrialKey; MOST_ROWS],
    /// The first turn if the first fighter wins the initiative, and if the second does.
    openings: [Turn; 2],
    streams: [[Column; 4]; 2],
    turns: Column,
    sheet_rows: Column,
}

/// Deals the values from `next` on to the chosen lanes of a vector.
#[inline(always)]
fn deal<S: Simd>(simd: S, (column, next): (&Column, usize), chosen: S::mask32s, each: &mut Each<u32>, at: usize) {
    let values = S::u32s::from_slice(simd, &column[next..next + S::u32s::LEN]);
    each.store(at, values.expand_merge(chosen, each.load::<S, S::u32s>(simd, at)));
}

#[inline(always)]
fn set<S: Simd>(simd: S, value: u32, chosen: S::mask32s, each: &mut Each<u32>, at: usize) {
    each.store(at, chosen.select(S::u32s::splat(simd, value), each.load(simd, at)));
}

#[inline(always)]
fn set_points<S: Simd>(simd: S, value: i32, chosen: S::mask32s, each: &mut Each<i32>, at: usize) {
    each.store(at, chosen.select(S::i32s::splat(simd, value), each.load(simd, at)));
}

impl Queue {
    pub fn new(openings: [Turn; 2]) -> Self {
        let (keys, column) = ([TrialKey::default(); MOST_ROWS], [0; BATCH + 16]);
        let (streams, turns, sheet_rows) = ([[column; 4]; 2], column, column);
        Self { seed: 0, first_trial: 0, rows: 0..0, keys, openings, streams, turns, sheet_rows }
    }

    pub fn open(&mut self, seed: u64, trials: Range<u64>) {
        (self.seed, self.first_trial, self.rows) = (seed, trials.start, 0..(trials.end - trials.start) as usize);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Of a trial that has been started.
    #[inline(always)]
    pub fn key(&self, row: u32) -> TrialKey {
        self.keys[row as usize % MOST_ROWS]
    }

    #[inline(always)]
    fn seed_batch(&mut self, duelists: &[Duelist; 2]) {
        let (first_row, seed, [first, second]) = (self.rows.start, self.seed, self.openings);
        let (keys, first_trial) = (&mut self.keys[first_row..][..BATCH], self.first_trial + first_row as u64);
        for (index, (key, row)) in keys.iter_mut().zip(&mut self.sheet_rows).enumerate() {
            (*key, *row) = (TrialKey::new(seed, first_trial.wrapping_add(index as u64)), (first_row + index) as u32);
        }
        for ([a, b, c, d], &Duelist { seat, .. }) in self.streams.iter_mut().zip(duelists) {
            for (index, key) in keys.iter().enumerate() {
                [a[index], b[index], c[index], d[index]] = key.strike_state(seat);
            }
        }
        for (turn, key) in self.turns.iter_mut().zip(keys) {
            *turn = if second_goes_first(duelists, *key, 1) { second.0 } else { first.0 };
        }
    }

    /// Starts the next trials in some of the free lanes. Returns those lanes, and the ones among them
    /// whose first turn is no strike.
    #[inline(always)]
    pub fn start<S: Simd, const IS_LAYERED: bool>(
        &mut self,
        simd: S,
        mut free: u64,
        lanes: &mut Lanes,
        duelists: &[Duelist; 2],
    ) -> (u64, u64) {
        let mut next = self.rows.start % BATCH;
        if next == 0 {
            self.seed_batch(duelists);
        }
        for _ in self.rows.len().min(BATCH - next)..free.count_ones() as usize {
            free &= free - 1;
        }
        self.rows.start += free.count_ones() as usize;
        let mut pauses = 0;
        for at in vectors::<S>() {
            let bits = free >> at & u64::MAX >> (LANES - S::u32s::LEN);
            let (chosen, from) = (S::mask32s::from_bitmask(simd, bits), next % BATCH);
            for (fighter, duelist) in duelists.iter().enumerate() {
                for word in 0..4 {
                    deal(simd, (&self.streams[fighter][word], from), chosen, &mut lanes.streams[fighter][word], at);
                }
                for layer in layers::<IS_LAYERED>() {
                    set_points(simd, duelist.layers[layer], chosen, &mut lanes.layers[layer][fighter], at);
                }
                set_points(simd, duelist.body, chosen, &mut lanes.body[fighter], at);
                set(simd, 0, chosen, &mut lanes.shots[fighter], at);
            }
            deal(simd, (&self.turns, from), chosen, &mut lanes.turn, at);
            deal(simd, (&self.sheet_rows, from), chosen, &mut lanes.sheet_row, at);
            set(simd, 1, chosen, &mut lanes.round, at);
            set(simd, lanes.clock, chosen, &mut lanes.started, at);
            pauses |= lanes.turn.load::<S, S::u32s>(simd, at).cast_signed().simd_lt(0).to_bitmask() << at;
            next += bits.count_ones() as usize;
        }
        (free, pauses & free)
    }
}
