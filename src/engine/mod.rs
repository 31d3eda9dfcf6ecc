//! Trials into integer tallies, on rayon.
//!
//! `plain` is the rules core and nothing else. `tabled` and `lanes` are fast paths: they hold no rules,
//! play only what `opt_in` lets them, and must give the plain engine's results to the bit.
//!
//! An engine plays a block of trials onto a `Scorecard`, a column for each figure, which is then
//! summed. Sums of integers do not depend on order, so threads cannot change a result.

mod cell;
mod driver;
mod lanes;
mod layout;
mod losses;
mod metric;
mod opt_in;
mod plain;
mod replies;
mod runner;
mod scorecard;
mod tabled;
mod tally;
#[cfg(test)]
mod tests;

pub use cell::Cell;
pub use driver::{Driver, Engine, Usage};
pub use layout::{Figure, Layout};
pub use metric::{Metric, Of};
pub use opt_in::{Path, Route};
pub use plain::Plain;
pub use runner::{Job, Partial, Simulation, Watch};
pub use scorecard::Scorecard;
pub use tally::{BATCHES, Sums};
