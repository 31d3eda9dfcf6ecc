//! Summing a scorecard's columns.

use serde::{Deserialize, Serialize};

use super::scorecard::ABSENT;
use super::{Figure, Metric, Scorecard};

/// The most rows of a scorecard.
pub const MOST_ROWS: usize = 1 << 12;
/// Products of values under this fit 32 bits over a whole scorecard, and of `MEDIUM` ones 64.
const SMALL: u32 = 1 << 10;
const MEDIUM: u32 = 1 << 26;

/// Trials are dealt into this many batches by their index, where intervals come from batch means.
pub const BATCHES: usize = 32;

/// All that the statistics need to know about one figure, where x is its value in a trial and y the
/// reference's in the same trial.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    /// The trials that have the figure.
    pub count: u64,
    pub x: u64,
    pub xx: u128,
    /// The trials in which both have it; the sums below run over those.
    pub pairs: u64,
    pub paired_x: u64,
    pub paired_y: u64,
    pub xy: u128,
    /// The count and the sum in each batch, if batches are kept.
    pub batches: Vec<[u64; 2]>,
}

/// A figure's column, and how to take the figure out of it.
#[derive(Clone, Copy)]
struct Values<'s> {
    stored: &'s [u32],
    shift: u32,
    mask: u32,
}

impl<'s> Values<'s> {
    #[inline(always)]
    fn of(scorecard: &'s Scorecard, figure: &Figure) -> Self {
        let (shift, mask) = figure.metric.bit().map_or((0, u32::MAX), |bit| (bit, 1));
        Self { stored: scorecard.column(figure.column), shift, mask }
    }

    #[inline(always)]
    fn value(&self, stored: u32) -> u32 {
        if stored == ABSENT { 0 } else { stored >> self.shift & self.mask }
    }

    /// A bound on the values, under twice the greatest.
    #[inline(always)]
    fn bound(&self) -> u32 {
        self.stored.iter().fold(0, |bound, &stored| bound | self.value(stored))
    }
}

/// Σ 1, x, y and xy over the rows that have both, in integers just wide enough, so that the loop
/// takes as many rows at a time as it can.
macro_rules! moments {
    ($integer:ty, $x:expr, $y:expr) => {{
        let (mut count, mut sum_x, mut sum_y, mut product): (u32, $integer, $integer, $integer) = (0, 0, 0, 0);
        for (&x, &y) in $x.stored.iter().zip($y.stored) {
            let has_both = (x != ABSENT) & (y != ABSENT);
            let keep = if has_both { $x.mask } else { 0 };
            let (x, y) = (<$integer>::from(x >> $x.shift & keep), <$integer>::from(y >> $x.shift & keep));
            (count, sum_x, sum_y) = (count.wrapping_add(has_both.into()), sum_x.wrapping_add(x), sum_y.wrapping_add(y));
            product = product.wrapping_add(x.wrapping_mul(y));
        }
        (u64::from(count), sum_x as u64, sum_y as u64, u128::from(product))
    }};
}

#[inline(always)]
fn moments(x: Values<'_>, y: Values<'_>, bound: u32) -> (u64, u64, u64, u128) {
    match bound {
        ..SMALL => moments!(u32, x, y),
        SMALL..MEDIUM => moments!(u64, x, y),
        _ => moments!(u128, x, y),
    }
}

impl Sums {
    #[inline(always)]
    pub(super) fn add(&mut self, figure: &Figure, scorecard: &Scorecard, reference: Option<&Scorecard>) {
        let own = Values::of(scorecard, figure);
        let other = reference.map(|reference| Values::of(reference, figure));
        let is_always_there = figure.fight.is_none() && figure.metric != Metric::RecoveryDays;
        if is_always_there && figure.metric.is_probability() {
            return self.add_flags(own, other);
        }
        let bound = own.bound();
        let (count, x, _, xx) =
            if is_always_there && bound == 0 { (own.stored.len() as u64, 0, 0, 0) } else { moments(own, own, bound) };
        (self.count, self.x, self.xx) = (self.count + count, self.x + x, self.xx + xx);
        if let Some(other) = other {
            let bound = bound | other.bound();
            let (pairs, x, y, xy) =
                if is_always_there && bound == 0 { (count, 0, 0, 0) } else { moments(own, other, bound) };
            (self.pairs, self.paired_x, self.paired_y, self.xy) =
                (self.pairs + pairs, self.paired_x + x, self.paired_y + y, self.xy + xy);
        }
    }

    #[inline(always)]
    fn add_flags(&mut self, own: Values<'_>, other: Option<Values<'_>>) {
        let (bit, count) = (1 << own.shift, own.stored.len() as u64);
        let set_in_both = |x: &[u32], y: &[u32]| {
            u64::from(x.iter().zip(y).fold(0u32, |sum, (x, y)| sum.wrapping_add(x & y & bit)) >> own.shift)
        };
        let x = set_in_both(own.stored, own.stored);
        (self.count, self.x, self.xx) = (self.count + count, self.x + x, self.xx + u128::from(x));
        if let Some(other) = other {
            (self.pairs, self.paired_x) = (self.pairs + count, self.paired_x + x);
            self.paired_y += set_in_both(other.stored, other.stored);
            self.xy += u128::from(set_in_both(own.stored, other.stored));
        }
    }

    #[inline(always)]
    pub(super) fn add_batches(&mut self, figure: &Figure, scorecard: &Scorecard, first_trial: u64) {
        let own = Values::of(scorecard, figure);
        let (mut counts, mut sums) = ([0u32; BATCHES], [0u64; BATCHES]);
        for rows in own.stored.chunks(BATCHES) {
            for ((count, sum), &stored) in counts.iter_mut().zip(&mut sums).zip(rows) {
                (*count, *sum) = (*count + u32::from(stored != ABSENT), *sum + u64::from(own.value(stored)));
            }
        }
        self.batches.resize(BATCHES, [0; 2]);
        for (offset, (count, sum)) in counts.into_iter().zip(sums).enumerate() {
            let batch = &mut self.batches[((first_trial + offset as u64) % BATCHES as u64) as usize];
            *batch = [batch[0] + u64::from(count), batch[1] + sum];
        }
    }
}
