//! Tables that the lanes look up.

use super::state::{Each, LANES};
use crate::dice::Distribution;
use crate::engine::losses::{BUCKET_BITS, MIXED, buckets};

/// A table has just the entries that 16 bits can index, so that reading one needs no bounds check.
pub const TABLE: usize = 1 << 16;

pub struct Table(pub Box<[u32; TABLE]>);

impl Default for Table {
    fn default() -> Self {
        Self(vec![0; TABLE].into_boxed_slice().try_into().expect("the length is right"))
    }
}

impl Table {
    /// Reads an entry for each lane, by plain loads: on Zen 3 a gather is no faster.
    #[inline(never)]
    pub fn read<T>(&self, indices: &Each<i32>, values: &mut Each<T>, finish: impl Fn(usize, u32) -> T) {
        let table = &*self.0;
        for first in (0..LANES / 16).map(|group| 16 * group) {
            for lane in first..first + 16 {
                values.0[lane] = finish(lane, table[usize::from(indices.0[lane] as u16)]);
            }
        }
    }
}

/// What blows take, in runs of buckets of the damage word. The first run is all zero: a miss.
pub struct Losses {
    /// A bucket whose words differ holds the complement of an index into `steps`.
    buckets: Table,
    runs: usize,
    /// For each run in turn, every total's highest word and its loss.
    steps: Vec<(u32, u32)>,
}

impl Default for Losses {
    fn default() -> Self {
        Self { buckets: Table::default(), runs: 1, steps: Vec::new() }
    }
}

impl Losses {
    const RUN: usize = 1 << BUCKET_BITS;

    /// Adds a run after the last. Returns where it starts, or `None` if the table is full.
    pub fn add(&mut self, totals: &Distribution, loss: impl Fn(i32) -> u32) -> Option<usize> {
        let (start, steps) = (self.runs * Self::RUN, totals.last_words());
        let run = self.buckets.0.get_mut(start..start + Self::RUN)?;
        run.copy_from_slice(&buckets(totals, &loss));
        for (bucket, slot) in (0u32..).zip(run).filter(|(_, slot)| **slot == MIXED) {
            let first_step = steps.partition_point(|&(last_word, _)| last_word < bucket << (32 - BUCKET_BITS));
            *slot = !((self.steps.len() + first_step) as u32);
        }
        self.steps.extend(steps.iter().map(|&(last_word, total)| (last_word, loss(total))));
        self.runs += 1;
        Some(start)
    }

    #[inline(always)]
    fn exactly(&self, bucket: u32, word: impl Fn() -> u32) -> u32 {
        if bucket.cast_signed() >= 0 {
            return bucket;
        }
        std::hint::cold_path();
        let mut step = !bucket as usize;
        // Mostly one of two totals, picked without a branch.
        step += usize::from(word() > self.steps[step].0);
        while word() > self.steps[step].0 {
            step += 1;
        }
        self.steps[step].1
    }

    /// Each lane's loss, from its bucket's index and its word.
    #[inline(always)]
    pub fn read(&self, indices: &Each<i32>, words: &Each<u32>, losses: &mut Each<i32>) {
        self.buckets.read(indices, losses, |lane, bucket| self.exactly(bucket, || words.0[lane]) as i32);
    }

    /// The loss for a word, in the run after the one that `index` lies in.
    #[inline(always)]
    pub fn in_next_run(&self, index: i32, word: u32) -> u32 {
        let index = (index as usize / Self::RUN + 1) * Self::RUN + (word >> (32 - BUCKET_BITS)) as usize;
        self.exactly(self.buckets.0[index % TABLE], || word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::notation::Notation;

    #[test]
    fn the_words_on_both_sides_of_every_step_get_their_own_loss() {
        let mut losses = Losses::default();
        for text in ["3D6", "12D6", "1D100x10+2D100"] {
            let totals = Distribution::of(&Dice::parse(text).unwrap());
            let start = losses.add(&totals, |total| 2 * total as u32).unwrap();
            for word in totals.last_words().iter().flat_map(|&(last, _)| [last, last.wrapping_add(1)]) {
                assert_eq!(losses.in_next_run(start as i32 - 1, word), 2 * totals.total_for(word) as u32, "{text}");
            }
        }
    }
}
