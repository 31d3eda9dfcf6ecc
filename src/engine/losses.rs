//! What blows take off barriers, asked of the rules core in the form that the fast paths table.

use crate::combat::{Barrier, Blow, Points, Protection};
use crate::dice::Distribution;
use crate::notation::Unit;
use crate::rules::{ArmorRating, Rules};

/// More than any pool holds, and little enough to subtract from one in 32 bits.
pub const MOST_LOSS: Points = 2_000_000_000;

/// A table of buckets goes by this many top bits of the damage word.
pub const BUCKET_BITS: u32 = 10;
/// In such a table, a bucket whose words do not all give the same total.
pub const MIXED: u32 = u32::MAX;

/// A figure that follows from the dice's total, for each bucket of words.
pub fn buckets(totals: &Distribution, figure: impl Fn(i32) -> u32) -> [u32; 1 << BUCKET_BITS] {
    const SIZE: u64 = 1 << (32 - BUCKET_BITS);
    let mut buckets = [MIXED; 1 << BUCKET_BITS];
    let mut first_word: u64 = 0;
    for &(last_word, total) in totals.last_words() {
        let whole = first_word.div_ceil(SIZE) as usize..((u64::from(last_word) + 1) / SIZE) as usize;
        if !whole.is_empty() {
            buckets[whole].fill(figure(total));
        }
        first_word = u64::from(last_word) + 1;
    }
    buckets
}

/// The points at or under which a barrier is treated differently than just above, fewest first.
/// `Protection::passage` depends on the pools only through these.
pub fn thresholds(rules: &Rules, protection: &Protection, barrier: Barrier) -> Vec<Points> {
    let most = match barrier {
        Barrier::Field => protection.field,
        Barrier::Armor => protection.armor,
        Barrier::Helmet => protection.helmet,
        Barrier::Body => 0,
    };
    let has_states = match rules.armor_rating {
        ArmorRating::ByState => protection.armor_unit == Unit::Mega,
        ArmorRating::SdcOnly => false,
    };
    let mut thresholds: Vec<Points> = vec![0];
    if has_states {
        thresholds.extend(protection.states(barrier).iter().rev().map(|state| state.above));
    }
    thresholds.dedup();
    thresholds.retain(|&points| points < most);
    thresholds
}

/// What the barrier that a blow meets first loses, if it has points enough and the dice show `rolled`.
pub fn first_loss(
    rules: &Rules,
    protection: &Protection,
    blow: &Blow<'_>,
    barrier: Barrier,
    multiplier: i32,
    rolled: i32,
) -> u32 {
    let points = blow.normal(rules, rolled) * Points::from(multiplier);
    protection.loss(rules, barrier, blow.attack.unit, points).min(MOST_LOSS) as u32
}

/// What the body loses to the second roll of a blow that pierces.
pub fn pierced_loss(rules: &Rules, protection: &Protection, blow: &Blow<'_>, rolled: i32) -> u32 {
    protection.loss(rules, Barrier::Body, Unit::Sdc, blow.piercing(rules, rolled)).min(MOST_LOSS) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::notation::Notation;

    #[test]
    fn a_bucket_is_mixed_just_if_its_words_differ() {
        for text in ["7", "1D4", "3D6", "12D6", "1D100x10+2D100"] {
            let found = Distribution::of(&Dice::parse(text).unwrap());
            for (bucket, figure) in (0u32..).zip(buckets(&found, |total| total as u32)) {
                let first_word = bucket << (32 - BUCKET_BITS);
                let [first, last] =
                    [first_word, first_word | u32::MAX >> BUCKET_BITS].map(|word| found.total_for(word));
                assert_eq!(figure, if first == last { first as u32 } else { MIXED }, "{text}, bucket {bucket}");
            }
        }
    }
}
