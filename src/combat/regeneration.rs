//! Regeneration, at the end of each round: a creature's M.D.C., or Hit Points but not S.D.C. Some even rise again.

use super::{Actions, Event, Fight, Observer, Points, Profile, Status};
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

    /// One that rises regenerates while it is down or dead, and stands again once it is above 0.
    #[inline]
    pub(super) fn try_to_rise(&mut self, fighter: FighterId, dice: &mut impl Roller, observer: &mut impl Observer) {
        if !self.battle.profile(fighter).sheet.body.rises || !self.fighters[fighter].is_down() {
            return;
        }
        self.regenerate(fighter, dice, observer);
        let state = &mut self.fighters[fighter];
        if state.pools.hp > 0 {
            state.status = Status::Standing;
            state.actions = Actions::default();
            state.lose_spent_actions();
            state.is_running = false;
            self.progress.upsets += 1;
            self.count_heads(self.battle.side(fighter));
            observer.see(Event::Rises(fighter));
        }
    }

    /// As the fight ends. Unless its side is beaten, nobody is left to keep one that rises from doing so.
    pub(super) fn revive_risers(&mut self) {
        for fighter in self.battle.everyone() {
            let rises = self.fighters[fighter].status == Status::Dead && self.battle.profile(fighter).sheet.body.rises;
            if rises && !self.is_beaten(self.battle.side(fighter)) {
                self.fighters[fighter].status = Status::Down;
            }
        }
    }
}
