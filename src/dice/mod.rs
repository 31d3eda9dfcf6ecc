//! Dice expressions, their exact distributions, and the random streams that roll them.

mod distribution;
mod expression;
mod foreseen;
mod lazy;
mod roller;
#[cfg(test)]
mod script;
mod streams;

pub use distribution::Distribution;
pub use expression::{D10, Dice, Term};
pub use foreseen::Foreseen;
pub use lazy::{DiceCache, LazyDistribution};
pub use roller::{Lot, Roll, Roller, Spot};
#[cfg(test)]
pub use script::Script;
pub use streams::{Seat, Streams, StrikeState, StrikeWords, TrialKey};
