//! Rolling with an impact: after a failed defense against a blunt blow or an explosion, an action
//! and a roll that reaches the strike total halve the damage.

use super::{Blow, Event, Fight, Observer, Strike};
use crate::dice::{Roll, Roller};

impl Fight<'_> {
    /// Returns whether the blow is halved.
    #[inline(always)]
    pub(super) fn roll_with_impact(
        &mut self,
        strike: Strike,
        blow: &Blow<'_>,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> bool {
        let fighter = strike.target;
        let may_roll = blow.attack.has_impact() && self.fighters[fighter].actions.left > 0;
        let rolls = may_roll && self.choices.rolls_with_impact(self, strike, &blow.hit);
        self.explain(fighter, observer);
        if !rolls {
            return false;
        }
        self.fighters[fighter].pay_for_defense();
        let bonus = self.battle.profile(fighter).sheet.roll_with_impact;
        let die = dice.die(fighter, Roll::Impact, 20);
        let succeeds = die >= blow.hit.die_needed(bonus);
        observer.see(Event::RollsWithImpact { fighter, total: die + bonus, succeeds });
        succeeds
    }
}
