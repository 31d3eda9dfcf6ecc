//! How an effect spreads over a population.

#[cfg(feature = "native")]
pub use super::frame::bands;
#[cfg(not(feature = "native"))]
pub use super::twin::bands;

/// The quantiles of a band.
pub(super) const LEVELS: [f64; 3] = [0.1, 0.5, 0.9];

/// One variant's value of one effect.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub effect: usize,
    pub value: f64,
    pub has_same_sign: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub variants: u64,
    pub p10: f64,
    pub median: f64,
    pub p90: f64,
    /// A share of the variants.
    pub same_sign: f64,
}

impl Band {
    pub(super) fn new(variants: u64, [p10, median, p90]: [f64; 3], with_same_sign: u64) -> Self {
        Self { variants, p10, median, p90, same_sign: with_same_sign as f64 / variants as f64 }
    }
}

/// Pearson's; 0 if either number never changes.
pub fn correlation(pairs: &[(f64, f64)]) -> f64 {
    let Some(&(first_x, first_y)) = pairs.first() else { return 0.0 };
    // Measured from the first pair, a number that never changes is exactly 0.
    let sum = |term: fn(f64, f64) -> f64| pairs.iter().map(|(x, y)| term(x - first_x, y - first_y)).sum::<f64>();
    let (count, x, y) = (pairs.len() as f64, sum(|x, _| x), sum(|_, y| y));
    let spreads = (sum(|x, _| x * x) - x * x / count) * (sum(|_, y| y * y) - y * y / count);
    if spreads > 0.0 { (sum(|x, y| x * y) - x * y / count) / spreads.sqrt() } else { 0.0 }
}
