//! Pursuit: a last attack on one who leaves.

use std::cmp::Reverse;

use super::{Event, Fight, Observer, Strike};
use crate::dice::Roller;
use crate::ids::FighterId;

impl Fight<'_> {
    /// If its foes pursue, the fastest who has an attack of one action ready makes it, for nothing but ammunition.
    pub(super) fn pursue(&mut self, fighter: FighterId, dice: &mut impl Roller, observer: &mut impl Observer) {
        let foes = self.battle.side(fighter).other();
        if !self.battle.encounter.sides[foes].pursues || self.is_aboard(fighter) {
            return;
        }
        let able = self.headcounts[foes].standing.iter().filter(|&&foe| self.sway(foe).most_actions > 0);
        let strikes =
            able.filter_map(|&foe| Some(Strike::new(foe, fighter, self.choices.parting_attack(self, foe, fighter)?)));
        let by_speed =
            |Strike { attacker, .. }: &Strike| (Reverse(self.fighters[*attacker].condition.spd), self.lots[*attacker]);
        let Some(strike) = strikes.min_by_key(by_speed) else { return };
        observer.see(Event::Pursues(strike));
        let attack = self.battle.attack(strike);
        let state = &mut self.fighters[strike.attacker];
        state.fire(attack, &mut self.ammo[self.battle.ammo_slot(strike.attacker, attack.weapon)]);
        state.pay(attack.cost);
        self.attack(strike, dice, observer);
    }
}
