//! What a fighter does with one action: flee, take cover, use a power, advance, reload, take aim or attack.

use super::{Action, Ammo, Attack, Combatant, Event, Fight, Observer, Strike, Target};
use crate::dice::{Roll, Roller};
use crate::ids::{AttackId, FighterId, PowerId};

impl Fight<'_> {
    /// Returns the strike, if this action completes an attack.
    #[inline]
    pub fn act(&mut self, fighter: FighterId, dice: &mut impl Roller, observer: &mut impl Observer) -> Option<Strike> {
        if self.is_leaving(fighter, dice) {
            self.flee(fighter, dice, observer);
            return None;
        }
        if self.make_for_cover(fighter, observer) {
            return None;
        }
        if let Some(target) = self.unfinished_target(fighter) {
            return self.act_against(fighter, target, observer);
        }
        if let Some(power) = self.pick_power(fighter, dice) {
            self.work_on(fighter, power, dice, observer);
            return None;
        }
        let Some(target) = self.pick_target(fighter, dice) else {
            observer.see(Event::Waits(fighter));
            return None;
        };
        self.fighters[fighter].last_target = Some(target);
        self.fighters[fighter].orders = self.choices.orders(self, fighter, target, dice);
        self.act_against(fighter, target, observer)
    }

    /// The one that it has already spent actions on, or else any that it begins now.
    #[inline]
    fn pick_power(&self, fighter: FighterId, dice: &mut impl Roller) -> Option<PowerId> {
        let casting = &self.fighters[fighter].casting;
        if casting.spent > 0 {
            return casting.power;
        }
        if self.battle.profile(fighter).workings.is_empty() { None } else { self.choices.power(self, fighter, dice) }
    }

    /// Whom the fighter has already spent actions on. They are lost if that target no longer stands.
    #[inline]
    fn unfinished_target(&mut self, fighter: FighterId) -> Option<FighterId> {
        let actions = self.fighters[fighter].actions;
        if actions.spent > 0 && self.stands(actions.spent_on) {
            return Some(actions.spent_on);
        }
        self.fighters[fighter].actions.spent = 0;
        None
    }

    /// `None` if no foe stands, as before reinforcements arrive.
    #[inline]
    fn pick_target(&self, fighter: FighterId, dice: &mut impl Roller) -> Option<FighterId> {
        match &*self.targets(fighter) {
            [] => None,
            [only] => Some(*only),
            foes => Some(match self.choices.target(self, fighter, foes, dice) {
                Target::Foe(foe) => foe,
                Target::AtRandom => foes[dice.die(fighter, Roll::Target, foes.len() as u32) as usize - 1],
            }),
        }
    }

    #[inline]
    pub fn act_against(
        &mut self,
        fighter: FighterId,
        target: FighterId,
        observer: &mut impl Observer,
    ) -> Option<Strike> {
        let is_casting = self.fighters[fighter].casting.spent > 0;
        let action = if is_casting { Action::CastField } else { self.choices.action(self, fighter, target) };
        match action {
            Action::Attack(attack) => return self.prepare(fighter, target, attack, observer),
            Action::CastField => self.cast_field(fighter, observer),
            Action::Wait => observer.see(Event::Waits(fighter)),
        }
        None
    }

    /// Does the next thing that an attack needs. Returns the strike once it needs nothing more.
    #[inline]
    fn prepare(
        &mut self,
        attacker: FighterId,
        target: FighterId,
        attack: AttackId,
        observer: &mut impl Observer,
    ) -> Option<Strike> {
        let strike = Strike::new(attacker, target, attack);
        let attack = self.battle.attack(strike);
        let slot = self.battle.ammo_slot(attacker, attack.weapon);
        self.fighters[attacker].weapon_weight = attack.weight;

        if self.distance(attacker, target) > attack.up_to {
            return self.close_in(attacker, target, observer);
        }
        if !self.ammo[slot].is_loaded(attack.shots) {
            self.reload(attacker, attack.weapon);
            self.fighters[attacker].actions.spent = 0;
            observer.see(Event::Reloads { fighter: attacker, weapon: attack.weapon });
            return None;
        }
        let state = &mut self.fighters[attacker];
        if !state.spend_action_on(attack, target, &mut self.ammo[slot]) {
            observer.see(Event::Prepares { strike, spent: state.actions.spent });
            return None;
        }
        state.pay(attack.cost);
        state.has_given_up_parry = attack.is_paired();

        let is_surprise = self.use_surprise(attacker);
        let is_frozen = self.freezes_before(target, attacker);
        Some(Strike { can_be_defended: !is_surprise && !is_frozen, ..strike })
    }

    /// Advances on a target that is out of reach, or turns to a nearer one.
    #[inline(never)]
    fn close_in(&mut self, fighter: FighterId, target: FighterId, observer: &mut impl Observer) -> Option<Strike> {
        let Some(nearer) = self.choices.nearer_target(self, fighter, target) else {
            self.advance(fighter, target, observer);
            return None;
        };
        self.fighters[fighter].actions.spent = 0;
        self.fighters[fighter].last_target = Some(nearer);
        self.act_against(fighter, nearer, observer)
    }
}

impl Combatant {
    #[inline]
    pub fn begin_turn(&mut self) {
        self.actions.left -= 1;
        self.has_given_up_parry = false;
    }

    /// Puts an action into an attack that is in reach and loaded. Returns whether it is the last, which fires.
    #[inline]
    pub fn spend_action_on(&mut self, attack: &Attack, target: FighterId, ammo: &mut Ammo) -> bool {
        self.actions.spent += 1;
        self.actions.spent_on = target;
        if self.actions.spent < attack.actions {
            return false;
        }
        self.actions.spent = 0;
        self.fire(attack, ammo);
        true
    }
}
