//! Trials into integer tallies, on rayon.
//!
//! An engine plays a block of trials onto a `Sheet`, a column for each figure; the sheet is then
//! summed. Sums of integers do not depend on order, so threads and engines cannot change a result.

mod cell;
mod lanes;
mod layout;
mod metric;
mod player;
mod runner;
mod sheet;
mod tally;
#[cfg(test)]
mod tests;

pub use cell::{Cell, Trial};
pub use layout::Figure;
pub use metric::{Metric, Of};
pub use player::{Engine, Player, Usage};
pub use runner::{Job, Partial, Simulation, Watch};
pub use sheet::Sheet;
pub use tally::{BATCHES, Sums};
