//! Small numbers packed into the words of a quad, for one lane or for a vector of them.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::engine::lanes::vectors::Quad;

/// Some bits of a quad.
#[derive(Clone, Copy)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    bits: u32,
}

impl Field {
    pub const fn word(word: usize) -> Self {
        Self { word, shift: 0, bits: u32::BITS }
    }

    pub const fn first(word: usize, bits: u32) -> Self {
        Self { word, shift: 0, bits }
    }

    /// The bits that follow.
    pub const fn then(self, bits: u32) -> Self {
        assert!(self.shift + self.bits + bits <= u32::BITS);
        Self { shift: self.shift + self.bits, bits, ..self }
    }

    pub const fn most(self) -> u32 {
        u32::MAX >> (u32::BITS - self.bits)
    }

    /// Its bits, in their word.
    pub const fn mask(self) -> u32 {
        self.most() << self.shift
    }

    /// A value in its place, to be combined with the rest of its word.
    #[inline(always)]
    pub fn holding(self, value: impl Into<u32>) -> u32 {
        value.into() << self.shift
    }

    #[inline(always)]
    pub fn get(self, quad: &Quad) -> u32 {
        quad[self.word] >> self.shift & self.most()
    }

    #[inline(always)]
    pub fn set(self, quad: &mut Quad, value: u32) {
        quad[self.word] = quad[self.word] & !self.mask() | value << self.shift;
    }

    #[inline(always)]
    pub fn of<S: Simd>(self, words: &[S::u32s; 4]) -> S::u32s {
        (words[self.word] >> self.shift) & self.most()
    }

    #[inline(always)]
    pub fn is_zero<S: Simd>(self, words: &[S::u32s; 4]) -> S::mask32s {
        (words[self.word] & self.mask()).simd_eq(0)
    }

    /// Adds to it in some lanes; the sum must fit.
    #[inline(always)]
    pub fn add<S: Simd>(self, words: &mut [S::u32s; 4], lanes: S::mask32s, amount: i32) {
        let word = words[self.word];
        words[self.word] = lanes.select(word + (amount << self.shift).cast_unsigned(), word);
    }

    #[inline(always)]
    pub fn clear<S: Simd>(self, words: &mut [S::u32s; 4], lanes: S::mask32s) {
        let word = words[self.word];
        words[self.word] = lanes.select(word & !self.mask(), word);
    }
}
