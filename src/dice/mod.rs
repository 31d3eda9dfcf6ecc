//! Dice expressions, their exact distributions, and the random streams that roll them.

mod distribution;
mod expression;
mod lazy;
mod roller;
#[cfg(test)]
mod script;
mod streams;

pub use distribution::Distribution;
pub use expression::{D10, Dice, Term};
pub use lazy::{DiceCache, LazyDistribution};
pub use roller::{Roll, Roller};
#[cfg(test)]
pub use script::Script;
pub use streams::{FighterDice, Seat, Streams, StrikeState, StrikeWords, TrialKey};
