//! Choices in set situations, and what may never change the odds.

mod choices;
mod invariants;
