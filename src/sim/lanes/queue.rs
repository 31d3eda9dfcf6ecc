//! The trials that wait for a lane. Their dice are seeded a batch at a time, in a loop that vectorizes.

use std::ops::Range;

use super::duelist::{Duelist, second_goes_first};
use super::step::{Each, LANES, Lanes};
use super::turns::Turn;
use crate::dice::TrialKey;

#[derive(Default)]
pub struct Queue {
    seed: u64,
    first_trial: u64,
    /// Rows of the sheet that have not been started.
    rows: Range<u32>,
    keys: Each<TrialKey>,
    streams: [[Each<u32>; 4]; 2],
    second_goes_first: Each<u32>,
}

impl Queue {
    pub fn open(&mut self, seed: u64, trials: Range<u64>) {
        (self.seed, self.first_trial, self.rows) = (seed, trials.start, 0..(trials.end - trials.start) as u32);
    }

    #[inline(always)]
    fn seed_batch(&mut self, first_row: u32, duelists: &[Duelist; 2]) {
        for index in 0..LANES {
            self.keys.0[index] = TrialKey::new(self.seed, self.first_trial + u64::from(first_row) + index as u64);
        }
        for (streams, duelist) in self.streams.iter_mut().zip(duelists) {
            for index in 0..LANES {
                let [a, b, c, d] = self.keys.0[index].strike_state(duelist.seat);
                (streams[0].0[index], streams[1].0[index], streams[2].0[index], streams[3].0[index]) = (a, b, c, d);
            }
        }
        for index in 0..LANES {
            self.second_goes_first.0[index] = second_goes_first(duelists, self.keys.0[index], 1).into();
        }
    }

    /// Puts the next trial into a lane, and returns the exit that its first round takes.
    #[inline(always)]
    pub fn start_next(&mut self, lanes: &mut Lanes, lane: usize, duelists: &[Duelist; 2]) -> Option<u16> {
        let row = self.rows.next()?;
        let index = row as usize % LANES;
        if index == 0 {
            self.seed_batch(row, duelists);
        }
        for (fighter, duelist) in duelists.iter().enumerate() {
            for word in 0..4 {
                lanes.streams[fighter][word].0[lane] = self.streams[fighter][word].0[index];
            }
            for layer in 0..3 {
                lanes.layers[layer][fighter].0[lane] = duelist.layers[layer];
            }
            (lanes.body[fighter].0[lane], lanes.shots[fighter].0[lane]) = (duelist.body, 0);
        }
        (lanes.key.0[lane], lanes.sheet_row.0[lane]) = (self.keys.0[index], row);
        (lanes.round.0[lane], lanes.strike_rolls.0[lane]) = (1, 0);
        Some(Turn::START.exit(self.second_goes_first.0[index] != 0))
    }
}
