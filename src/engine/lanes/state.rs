//! What each lane holds, as one array for each field.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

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

impl<T: Copy> Each<T> {
    #[inline(always)]
    pub fn load<S: Simd, V: SimdBase<S, Element = T>>(&self, simd: S, at: usize) -> V {
        V::from_slice(simd, &self.0[at..at + V::LEN])
    }

    #[inline(always)]
    pub fn store<S: Simd, V: SimdBase<S, Element = T>>(&mut self, at: usize, vector: V) {
        vector.store_slice(&mut self.0[at..at + V::LEN]);
    }
}

/// Arrays of two are by fighter. A lane with no trial plays on with whatever it holds, and is ignored.
#[derive(Default)]
pub struct Lanes {
    /// Not by fighter: the stream of `played`'s attacker, then its target's.
    pub streams: [[Each<u32>; 4]; 2],
    /// By barrier, in the order of `rows::BARRIERS`.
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
    pub d20s: Each<u32>,
    pub damage_word: Each<u32>,
    /// Counting from 0.
    pub defense: Each<i32>,
    pub entry: Each<i32>,
    pub exit: Each<i32>,
    /// What the barrier hit would lose; after the step, what the body lost.
    pub to_body: Each<i32>,
    /// Where to read the next table.
    pub index: Each<i32>,
}

impl Lanes {
    #[inline(always)]
    pub fn strike_rolls(&self, lane: usize) -> u32 {
        self.clock.wrapping_sub(self.started.0[lane])
    }

    /// A bit for each lane of a vector whose next turn is no strike.
    #[inline(always)]
    pub fn pauses<S: Simd>(&self, simd: S, at: usize) -> u64 {
        self.turn.load::<S, S::u32s>(simd, at).cast_signed().simd_lt(0).to_bitmask() << at
    }
}

/// The first lane of each vector.
#[inline(always)]
pub fn vectors<S: Simd>() -> impl Iterator<Item = usize> {
    (0..LANES / S::u32s::LEN).map(|vector| vector * S::u32s::LEN)
}

#[inline(always)]
pub fn lanes_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES)?;
        bits &= bits - 1;
        Some(lane)
    })
}
