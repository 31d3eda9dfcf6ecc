//! The care that reaches one patient, and when.

use crate::combat::{Battle, Care};
use crate::ids::FighterId;
use crate::notation::Minutes;
use crate::rules::{CareLevel, Rules};

/// The minute of something that does not happen.
pub(super) const NEVER: u32 = u32::MAX;

/// Times are in minutes from the end of the fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Treatment {
    pub(super) first_aid_at: u32,
    pub(super) level_at: u32,
    pub(super) level: CareLevel,
    level_chance: i32,
    /// Whether it gets rolls against a coma.
    pub(super) has_rolls: bool,
}

impl Treatment {
    /// `first_aid` is when that comes, unless better care brings it sooner.
    #[inline]
    pub fn new(rules: &Rules, care: &Care, first_aid: Option<Minutes>, is_beaten: bool) -> Self {
        let is_abandoned = is_beaten && care.abandoned_if_beaten;
        let at = |time: Option<Minutes>| time.filter(|_| !is_abandoned).map_or(NEVER, |time| time.0);
        let level_at = at(care.after.0);
        let first_aid_with_level = if care.level >= CareLevel::FirstAid { level_at } else { NEVER };
        Self {
            first_aid_at: at(first_aid).min(first_aid_with_level),
            level_at,
            level: care.level,
            level_chance: care.chance.unwrap_or(rules.care_chance(care.level)),
            has_rolls: !is_abandoned,
        }
    }

    /// That of a fighter whose side has no medic standing.
    pub fn without_medics(battle: &Battle, fighter: FighterId, is_beaten: bool) -> Self {
        let care = &battle.encounter.sides[battle.side(fighter)].care;
        Self::new(&battle.rules, care, care.first_aid_time(), is_beaten)
    }

    #[inline]
    pub fn is_professional(&self) -> bool {
        self.level.is_professional() && self.level_at != NEVER
    }

    /// The best chance against a coma that has arrived by a minute.
    pub(super) fn chance(&self, rules: &Rules, minute: u32) -> i32 {
        let has_level = minute >= self.level_at;
        // `care.chance` replaces its level's chance, so that chance must not return by another way.
        let under = |level: CareLevel| if has_level && level == self.level { 0 } else { rules.care_chance(level) };
        let with_first_aid = if minute >= self.first_aid_at { under(CareLevel::FirstAid) } else { 0 };
        let with_level = if has_level { self.level_chance } else { 0 };
        under(CareLevel::Untrained).max(with_first_aid).max(with_level)
    }
}
