//! Where the rules core gets its dice.

use super::{Distribution, Streams};

/// What a roll is for. Each purpose has dice of its own, so that a rule that adds a roll leaves
/// every other roll of the trial as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roll {
    /// The d20 to strike. The next four purposes belong to the same strike.
    Strike,
    Defense,
    Damage,
    /// The second roll of a natural 20 that pierces, or the second of paired weapons.
    ExtraDamage(u8),
    /// To roll with it.
    Impact,
    /// In the given round.
    Regeneration(u32),
    Target,
    InjuryChance,
    InjuryRow,
    InjuryDetail,
    Coma,
    FirstAid,
    /// Rolled pools, surprise, Horror Factor and hazards.
    Circumstance,
}

/// A source of dice. `fighter` is the index of the one whose dice they are.
pub trait Roller {
    /// One die, from 1 to `faces`.
    fn die(&mut self, fighter: usize, roll: Roll, faces: u32) -> i32;

    /// The total of some dice.
    fn total(&mut self, fighter: usize, roll: Roll, dice: &Distribution) -> i32;

    /// The d20 for initiative, and a lot that breaks ties.
    fn initiative(&mut self, fighter: usize, round: u32) -> (i32, u32);

    /// The random streams behind these dice, if they are random.
    fn streams(&mut self) -> Option<&mut Streams> {
        None
    }
}
