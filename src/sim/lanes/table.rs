//! Tables that the lanes look up.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::state::Each;
use crate::dice::{BUCKET_BITS, Distribution, MIXED};

/// A table has just the entries that 16 bits can index, so that reading one needs no bounds check.
pub const TABLE: usize = 1 << 16;

pub struct Table(pub Box<[u32; TABLE]>);

impl Default for Table {
    fn default() -> Self {
        Self(vec![0; TABLE].into_boxed_slice().try_into().expect("the length is right"))
    }
}

impl Table {
    /// Reads an entry for each lane of a vector, by plain loads: on most processors a gather is no faster.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, indices: &Each<i32>, at: usize) -> S::u32s {
        let (indices, table) = (&indices.0[at..at + S::u32s::LEN], &*self.0);
        S::u32s::from_fn(
            simd,
            #[inline(always)]
            |lane| table[usize::from(indices[lane] as u16)],
        )
    }
}

/// What blows take, in runs of buckets of the damage word. The first run is all zero: a miss.
pub struct Losses {
    pub buckets: Table,
    /// For each run, every total's highest word and its loss.
    exact: Vec<Vec<(u32, u32)>>,
}

impl Default for Losses {
    fn default() -> Self {
        Self { buckets: Table::default(), exact: vec![Vec::new()] }
    }
}

impl Losses {
    pub const RUN: usize = 1 << BUCKET_BITS;

    /// Adds a run after the last. Returns where it starts, or `None` if the table is full.
    pub fn add(&mut self, totals: &Distribution, loss: impl Fn(i32) -> u32) -> Option<usize> {
        let start = self.exact.len() * Self::RUN;
        self.buckets.0.get_mut(start..start + Self::RUN)?.copy_from_slice(&totals.buckets(&loss));
        self.exact.push(totals.last_words().iter().map(|&(last_word, total)| (last_word, loss(total))).collect());
        Some(start)
    }

    /// The loss for a word, in the run that `index` lies in.
    #[inline(always)]
    pub fn of(&self, index: usize, word: u32) -> u32 {
        let run = index % TABLE / Self::RUN;
        match self.buckets.0[run * Self::RUN + (word >> (32 - BUCKET_BITS)) as usize] {
            MIXED => self.exact[run][self.exact[run].partition_point(|&(last_word, _)| last_word < word)].1,
            loss => loss,
        }
    }
}
