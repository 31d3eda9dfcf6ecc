//! The twin of `frame`, for builds without polars. A test holds it to polars' rows.

use std::collections::BTreeMap;

use super::Total;
use super::totals::{Key, tally_rows};
use crate::engine::{Partial, Sums};
use crate::input::Result;

/// Each key's sums, beside those of its reference.
pub(super) fn joined_sums(partials: &[Partial]) -> Result<Vec<(Key, Total)>> {
    let mut summed: BTreeMap<Key, Sums> = BTreeMap::new();
    for (key, part) in tally_rows(partials) {
        let all = summed.entry(key).or_default();
        all.count += part.count;
        all.x += part.x;
        all.xx += part.xx;
        all.pairs += part.pairs;
        all.paired_x += part.paired_x;
        all.paired_y += part.paired_y;
        all.xy += part.xy;
    }
    let joined = |(&key, own): (&Key, &Sums)| {
        let Sums { count, x, xx, .. } = summed[&Key { cell: 0, ..key }];
        (key, Total { own: own.clone(), reference: Sums { count, x, xx, ..Sums::default() } })
    };
    Ok(summed.iter().map(joined).collect())
}
