//! Tallies into estimates with intervals, and the tidy table that holds them.

mod estimate;
#[cfg(feature = "native")]
mod frame;
#[cfg(feature = "native")]
mod parquet;
mod quantiles;
mod row;
#[cfg(test)]
mod tests;
mod totals;
#[cfg(any(test, not(feature = "native")))]
mod twin;

pub use estimate::{Estimate, Interval};
#[cfg(feature = "native")]
pub use frame::data_frame;
#[cfg(feature = "native")]
pub use parquet::parquet_writer;
pub use quantiles::{Z_95, student, z_for};
pub use row::Row;
pub use totals::{Total, totals};
