//! The normal and t quantiles behind every interval.
//!
//! `special` takes its logarithms from `libm` and not from the system, so every platform gives the same last digit.

use std::cell::RefCell;
use std::f64::consts::SQRT_2;

use rustc_hash::FxHashMap;
use special::{Beta, Error};

/// The normal quantile of a two-sided 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// With more degrees of freedom, the beta function's inverse loses digits.
const MOST_FREEDOM: f64 = 10_000.0;
const MOST_KNOWN: usize = 20_000;

/// The normal quantile of a two-sided interval that misses with chance `alpha`.
pub fn z_for(alpha: f64) -> f64 {
    SQRT_2 * (1.0 - alpha).inv_error()
}

/// Student's t with the same tail as the normal quantile `z`.
pub fn student(z: f64, freedom: f64) -> f64 {
    if freedom > MOST_FREEDOM {
        // Out here t exceeds z in inverse proportion to the freedom, to eight digits.
        return z + (student(z, MOST_FREEDOM) - z) * MOST_FREEDOM / freedom;
    }
    // Each is slow, and a study asks for the same few again and again.
    thread_local!(static KNOWN: RefCell<FxHashMap<[u64; 2], f64>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if known.len() >= MOST_KNOWN {
            known.clear();
        }
        *known.entry([z, freedom].map(f64::to_bits)).or_insert_with(|| by_the_beta_function(z, freedom.max(1.0)))
    })
}

fn by_the_beta_function(z: f64, freedom: f64) -> f64 {
    let both_tails = (z / SQRT_2).compl_error();
    let share = both_tails.inv_inc_beta(freedom / 2.0, 0.5, (freedom / 2.0).ln_beta(0.5));
    (freedom * (1.0 - share) / share).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn z_matches_its_tables() {
        for (alpha, expected) in [(0.05, Z_95), (1e-3, 3.290_527), (1e-9, 6.109_410)] {
            assert!((z_for(alpha) - expected).abs() < 1e-6, "{alpha}: {}", z_for(alpha));
        }
    }

    #[test]
    fn t_matches_its_tables_for_any_number_of_trials() {
        let table = [(1.0, 12.706_205), (3.0, 3.182_446), (30.0, 2.042_272), (1e5, 1.959_988), (1e10, 1.959_964)];
        for (freedom, expected) in table {
            assert!((student(Z_95, freedom) - expected).abs() < 1e-6, "{freedom}");
        }
    }

    #[test]
    fn t_falls_toward_z_at_every_confidence_that_the_gate_can_ask_for() {
        for z in [0.05, 1e-3, 1e-5, 1e-7, 1e-9].map(z_for) {
            let quantiles: Vec<f64> = (1..=10_100).map(|freedom| student(z, freedom.into())).collect();
            assert!(quantiles.windows(2).all(|pair| pair[0] > pair[1] && pair[1] > z), "{z}");
        }
    }
}
