//! Tallies into estimates with intervals, and the tidy table that holds them.

mod estimate;
mod frame;
mod quantiles;
mod row;
#[cfg(test)]
mod tests;

pub use estimate::{Estimate, Interval};
pub use frame::{Total, data_frame, totals};
pub use quantiles::{Z_95, student, z_for};
pub use row::Row;
