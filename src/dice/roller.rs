//! Where the rules core gets its dice.

use super::{Distribution, Term};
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
    /// Against an effect.
    Save,
    /// How long an effect or a field lasts, and how much is healed.
    Power,
    Formula(Spot),
}

/// Names one place in one formula at which dice are rolled, by what is written there. So it is the same in every stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot(pub u32);

/// What a lot puts fighters in order for. The lowest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lot {
    /// Their places in their side's line.
    Place,
    /// A choice between equals, or between things that are worth about the same.
    Tie,
}

/// A source of dice. `fighter` is the one whose dice they are.
pub trait Roller {
    /// One die, from 1 to `faces`.
    fn die(&mut self, fighter: FighterId, roll: Roll, faces: u32) -> i32;

    /// The total of some dice.
    fn total(&mut self, fighter: FighterId, roll: Roll, dice: &Distribution) -> i32;

    /// The d20 for initiative, and a lot that breaks ties.
    fn initiative(&mut self, fighter: FighterId, round: u32) -> (i32, u32);

    /// A fighter's lot for this fight. Dice that are not random leave all as listed.
    fn lot(&mut self, _: FighterId, _: Lot) -> u32 {
        0
    }

    /// The total of dice whose number may not be known before the fight, rolled one by one.
    fn handful(&mut self, fighter: FighterId, spot: Spot, dice: Term) -> i64 {
        dice.total_of(|| self.die(fighter, Roll::Formula(spot), dice.faces))
    }

    /// Whether a d100 comes to `percent` or less.
    fn chance(&mut self, fighter: FighterId, roll: Roll, percent: i64) -> bool {
        i64::from(self.die(fighter, roll, 100)) <= percent
    }
}
