//! Attribute checks and skill rolls, from the Steel and Chaos campaign.

use crate::dice::{Roll, Roller};
use crate::ids::FighterId;
use crate::rules::Rules;

/// What each relevant skill roll earns.
pub const SKILL_EXPERIENCE: u32 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckResult {
    Failure,
    Complication,
    Success,
}

pub fn attribute_check(rules: &Rules, score: i32, fighter: FighterId, dice: &mut impl Roller) -> CheckResult {
    let roll = dice.die(fighter, Roll::Circumstance, 6) + dice.die(fighter, Roll::Circumstance, 6);
    match roll + rules.check_bonuses.continued(score) {
        ..7 => CheckResult::Failure,
        7..10 => CheckResult::Complication,
        10.. => CheckResult::Success,
    }
}

pub fn skill_roll(skill: i32, fighter: FighterId, purpose: Roll, dice: &mut impl Roller) -> bool {
    let roll = dice.die(fighter, purpose, 100);
    roll <= skill && roll < 100
}
