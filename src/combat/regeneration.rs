//! Regeneration, at the end of each round: a creature's M.D.C., or Hit Points but not S.D.C.

use super::{Event, Fight, Observer, Points, Profile};
use crate::dice::{Roll, Roller};
use crate::ids::FighterId;
use crate::rules::Rules;

impl Profile {
    /// The points regained from a roll, with `missing` points to regain.
    #[inline]
    pub fn regained(&self, rules: &Rules, rolled: i32, missing: Points) -> Points {
        (Points::from(rolled.max(0)) * rules.points_in(self.protection.body_unit)).min(missing)
    }
}

impl Fight<'_> {
    #[inline]
    pub(super) fn regenerate(&mut self, fighter: FighterId, dice: &mut impl Roller, observer: &mut impl Observer) {
        let profile = self.battle.profile(fighter);
        let Some(totals) = &profile.regeneration else { return };
        let rolled = dice.total(fighter, Roll::Regeneration(self.round), totals);
        let state = &mut self.fighters[fighter];
        let points = profile.regained(&self.battle.rules, rolled, state.hp_most - state.pools.hp);
        state.pools.hp += points;
        observer.see(Event::Regenerates { fighter, points, left: state.pools.hp });
    }
}
