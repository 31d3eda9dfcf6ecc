//! What each lane holds, as one array for each field.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::turns::Turn;
use crate::engine::lanes::strikes::Strikes;
use crate::engine::lanes::vectors::Each;

/// Arrays of two are by fighter. A lane with no trial plays on with whatever it holds, and is ignored.
#[derive(Default)]
pub struct Lanes {
    /// Not by fighter: the stream of `played`'s attacker, then its target's.
    pub streams: [[Each<u32>; 4]; 2],
    /// In the order of `Barrier`.
    pub barriers: [[Each<i32>; 2]; 3],
    /// S.D.C. and Hit Points together.
    pub body: [Each<i32>; 2],
    pub shots: [Each<u32>; 2],
    pub round: Each<u32>,
    /// The turn to play next, as in `Turn`.
    pub turn: Each<u32>,
    pub trial_row: Each<u32>,
    /// The steps played, and that count when each trial started.
    pub clock: u32,
    pub started: Each<u32>,

    // The strike just played.
    pub played: Each<u32>,
    pub strikes: Strikes,
    pub exit: Each<u32>,
    pub to_body: Each<i32>,
}

impl Lanes {
    #[inline(always)]
    pub fn strike_rolls(&self, lane: usize) -> u32 {
        self.clock.wrapping_sub(self.started.0[lane])
    }

    #[inline(always)]
    pub fn played(&self, lane: usize) -> Turn {
        Turn(self.played.0[lane])
    }

    /// A bit for each lane of a vector whose next turn is no strike.
    #[inline(always)]
    pub fn pauses<S: Simd>(&self, simd: S, at: usize) -> u64 {
        self.turn.load::<S, S::u32s>(simd, at).cast_signed().simd_lt(0).to_bitmask() << at
    }
}
