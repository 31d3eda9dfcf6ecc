//! Where the rules core gets its dice.

use super::Distribution;
use crate::ids::FighterId;

/// What a roll is for. Each purpose has dice of its own, so that a rule that adds a roll leaves
/// every other roll of the trial as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roll {
    /// The d20 to strike. The purposes down to `Impact` belong to the same strike.
    Strike,
    Defense,
    Damage,
    /// The second roll of a natural 20 that pierces armor.
    Pierce,
    /// These two are for the second of paired weapons.
    SecondDamage,
    SecondPierce,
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

/// A source of dice. `fighter` is the one whose dice they are.
pub trait Roller {
    /// One die, from 1 to `faces`.
    fn die(&mut self, fighter: FighterId, roll: Roll, faces: u32) -> i32;

    /// The total of some dice.
    fn total(&mut self, fighter: FighterId, roll: Roll, dice: &Distribution) -> i32;

    /// The d20 for initiative, and a lot that breaks ties.
    fn initiative(&mut self, fighter: FighterId, round: u32) -> (i32, u32);
}
