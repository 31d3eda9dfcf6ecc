//! A Monte Carlo balance simulator for the Rifts tabletop game. Unofficial; Rifts is a trademark of
//! Palladium Books.
//!
//! Most work is done with the `megaduel` command. This library gives programs its main job: playing
//! scenarios under rule stacks, on the same dice.
//!
//! ```
//! use megaduel::Comparison;
//!
//! let rows = Comparison::of("bar-pistols").rules("ultimate").rules("ultimate+ratio-10").trials(10_000).run()?;
//!
//! // At 1:10, a light pistol no longer kills with every hit.
//! let deaths = rows.iter().find(|row| row.rules == "ultimate+ratio-10" && row.metric == "any_dead").unwrap();
//! assert!(deaths.diff_high.unwrap() < -0.1);
//! # Ok::<(), megaduel::Error>(())
//! ```

mod builtin;
mod cli;
mod combat;
mod comparison;
mod dice;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
mod input;
mod limits;
mod notation;
mod report;
mod rules;
mod scenario;
mod sim;
mod stats;
mod study;
#[cfg(test)]
mod testing;
mod web;
mod words;

pub use cli::main;
pub use comparison::Comparison;
pub use input::{Error, Problems};
pub use sim::Engine;
pub use stats::Row;
