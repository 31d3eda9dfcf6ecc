//! Telling a total of all hit locations from a pool.

use super::draft::Draft;
use super::pattern;

pattern!(LEADING_NUMBER, r"^[0-9]{1,7}\b");
pattern!(PAIRED, r"\beach\b|\bx ?2\b");

/// The points of all hit locations.
#[derive(Default)]
pub struct LocationSum {
    as_listed: u32,
    /// With "Arms: 50 each" as 100.
    with_pairs: u32,
}

impl LocationSum {
    pub fn add(&mut self, value: &str) {
        let points: u32 = LEADING_NUMBER.find(value).and_then(|points| points.as_str().parse().ok()).unwrap_or(0);
        self.as_listed = self.as_listed.saturating_add(points);
        self.with_pairs = self.with_pairs.saturating_add(if PAIRED.is_match(value) { 2 * points } else { points });
    }

    /// Removes an M.D.C. that only sums the locations.
    pub fn settle(&self, fighter: &mut Draft) {
        let is_sum = |total: u32| [self.as_listed, self.with_pairs].contains(&total);
        if fighter.has("main_body") && fighter.number("mdc").is_some_and(is_sum) {
            fighter.take("mdc");
        }
    }
}
