//! What a fighter does with an action: flee, cast, advance, reload, take aim or strike.

use super::tactics::Choice;
use super::{Ammo, Attack, Combatant, Event, Fight, Footing, Observer, Order, Points, Profile, Status, Targeting};
use crate::dice::{Roll, Roller};
use crate::notation::Feet;
use crate::rules::Shot;

/// An attack that is about to be rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strike {
    pub attacker: u16,
    pub target: u16,
    /// An index into the attacker's attacks.
    pub attack: u16,
    /// The ammunition used, which the later rolls of linked weapons do not count again.
    pub shots: u16,
    pub can_be_defended: bool,
}

impl Strike {
    #[inline(always)]
    pub fn new(attacker: usize, target: usize, attack: usize, shots: u16) -> Self {
        Self { attacker: attacker as u16, target: target as u16, attack: attack as u16, shots, can_be_defended: true }
    }
}

/// Moves the cursor past the next fighter with an action left. There must be one.
#[inline(always)]
pub(super) fn next_to_act(order: &[Order], cursor: &mut usize, fighters: &[Combatant]) -> usize {
    loop {
        let fighter = order[*cursor].fighter();
        *cursor = if *cursor + 1 == order.len() { 0 } else { *cursor + 1 };
        if fighters[fighter].footing.actions > 0 {
            return fighter;
        }
    }
}

impl Footing {
    #[inline(always)]
    pub fn distance_to(&self, other: &Self) -> Feet {
        Feet((self.position.0 - other.position.0).abs())
    }

    /// Uses up an action on the fighter's own turn.
    #[inline(always)]
    pub(super) fn take_turn(&mut self) {
        (self.actions, self.has_no_parry) = (self.actions - 1, false);
    }
}

impl Combatant {
    /// Puts an action into an attack that is in reach and loaded. Returns whether it is rolled now.
    #[inline(always)]
    pub(super) fn work_on(&mut self, attack: &Attack, target: usize, ammo: &mut Ammo) -> bool {
        let spent = self.footing.spent + 1;
        self.footing.weight = attack.weight;
        if spent < attack.actions {
            (self.footing.spent, self.footing.target) = (spent, target as u16);
            return false;
        }
        ammo.fire(attack.shots);
        (self.footing.spent, self.shots) = (0, self.shots + u32::from(attack.shots));
        true
    }

    #[inline(always)]
    pub(super) fn is_too_hurt_to_stay(&self, profile: &Profile) -> bool {
        let most = profile.protection.field + profile.protection.armor + self.hp_most + self.sdc_most;
        self.pools.total() * 100 < most * Points::from(profile.sheet.tactics.flee_below)
    }
}

impl<'b> Fight<'b> {
    #[inline(always)]
    pub fn attack_of(&self, strike: Strike) -> &'b Attack {
        &self.battle.profile(strike.attacker.into()).attacks[usize::from(strike.attack)]
    }

    #[inline(always)]
    pub fn distance(&self, one: usize, other: usize) -> Feet {
        self.fighters[one].footing.distance_to(&self.fighters[other].footing)
    }

    /// Takes actions in turn until one is a strike, or the round or the fight is over.
    #[inline(always)]
    pub fn next_strike(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) -> Option<Strike> {
        if let Some(strike) = self.next_follow_up() {
            return Some(strike);
        }
        while self.actions_left > 0 {
            let fighter = next_to_act(&self.order, &mut self.cursor, &self.fighters);
            self.fighters[fighter].footing.take_turn();
            self.actions_left -= 1;
            if let Some(strike) = self.act(fighter, dice, observer) {
                return Some(strike);
            }
        }
        None
    }

    /// The next roll of linked weapons that roll apart.
    #[inline(always)]
    pub(super) fn next_follow_up(&mut self) -> Option<Strike> {
        let (strike, rolls) = self.follow_up?;
        let stands = |fighter: u16| self.fighters[usize::from(fighter)].status == Status::Standing;
        let goes_on = stands(strike.target) && stands(strike.attacker);
        self.follow_up = (goes_on && rolls > 1).then_some((strike, rolls - 1));
        goes_on.then_some(strike)
    }

    #[inline(always)]
    pub(super) fn spend_action(&mut self, fighter: usize) {
        self.fighters[fighter].footing.actions -= 1;
        self.actions_left -= 1;
    }

    #[inline(always)]
    pub(super) fn act(
        &mut self,
        fighter: usize,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Option<Strike> {
        if self.battle.has_flight && self.flees(fighter, observer) {
            return None;
        }
        let Some(target) = self.pick_target(fighter, dice) else {
            observer.see(Event::Waits(fighter));
            return None;
        };
        self.act_against(fighter, target, observer)
    }

    #[inline(always)]
    pub(super) fn act_against(
        &mut self,
        fighter: usize,
        target: usize,
        observer: &mut impl Observer,
    ) -> Option<Strike> {
        let (battle, member) = (self.battle, &self.battle.members[fighter]);
        let plan = battle.plan(member.kind, self.fighters[target].kind.into());
        if self.fighters[fighter].marks.casts_left > 0 && self.casts(fighter, plan.is_cast_worthwhile, observer) {
            return None;
        }
        let (distance, toward) = (self.distance(fighter, target), self.fighters[target].footing.position);
        let has_ammo = |choice: &&Choice| self.ammo[member.first_ammo + choice.weapon].suffices(choice.shots);
        let Some(choice) = plan.at(distance).iter().find(has_ammo) else {
            observer.see(Event::Waits(fighter));
            return None;
        };
        let attack = &member.profile.attacks[choice.attack];
        let (state, ammo) = (&mut self.fighters[fighter], &mut self.ammo[member.first_ammo + choice.weapon]);
        if distance > attack.up_to {
            let by = state.condition.stride().min(distance.0 - Feet::MELEE_REACH.0).max(0);
            state.footing.position.0 += by * (toward.0 - state.footing.position.0).signum();
            (state.footing.weight, state.footing.spent) = (attack.weight, 0);
            observer.see(Event::Advances { fighter, target, by: Feet(by), distance: Feet(distance.0 - by) });
            return None;
        }
        if !ammo.is_loaded(attack.shots) {
            ammo.reload(&member.profile.sheet.weapons[attack.weapon]);
            (state.footing.weight, state.footing.spent) = (attack.weight, 0);
            observer.see(Event::Reloads { fighter, weapon: attack.weapon });
            return None;
        }
        let mut strike = Strike::new(fighter, target, choice.attack, attack.shots);
        if !state.work_on(attack, target, ammo) {
            observer.see(Event::Prepares { strike, spent: state.footing.spent });
            return None;
        }
        state.footing.has_no_parry = attack.shot == Shot::Paired;
        if battle.has_circumstances {
            strike.can_be_defended = !self.catches_off_guard(fighter, target);
        }
        if attack.rolls > 1 {
            self.follow_up = Some((Strike { shots: 0, ..strike }, attack.rolls - 1));
        }
        Some(strike)
    }

    #[inline(always)]
    fn pick_target(&mut self, fighter: usize, dice: &mut impl Roller) -> Option<usize> {
        let Combatant { footing, targeting, is_on_first_side, .. } = self.fighters[fighter];
        if footing.spent > 0 {
            let target = usize::from(footing.target);
            if self.fighters[target].status == Status::Standing {
                return Some(target);
            }
            self.fighters[fighter].footing.spent = 0;
        }
        let foes = &mut self.ranks[usize::from(is_on_first_side)];
        if targeting == Targeting::Weakest {
            foes.find_weakest(&self.fighters);
        }
        foes.target(targeting, |faces| dice.die(fighter, Roll::Target, faces))
    }

    fn flees(&mut self, fighter: usize, observer: &mut impl Observer) -> bool {
        let profile = self.battle.profile(fighter);
        let leaves = self.fighters[fighter].is_too_hurt_to_stay(profile) || self.ranks[profile.side].is_retreating;
        if leaves {
            observer.see(Event::Flees(fighter));
            self.withdraw(fighter, Status::Fled);
            self.settle(observer);
        }
        leaves
    }

    /// Puts the action into a force field, if one is wanted.
    #[cold]
    fn casts(&mut self, fighter: usize, is_worthwhile: bool, observer: &mut impl Observer) -> bool {
        let (profile, state) = (self.battle.profile(fighter), &mut self.fighters[fighter]);
        let is_wanted = state.marks.casting > 0 || profile.wants_to_cast(is_worthwhile && state.footing.spent == 0);
        let Some(field) = profile.sheet.cast_field.filter(|_| is_wanted && state.pools.field == 0) else {
            return false;
        };
        state.footing.spent = 0;
        state.marks.casting += 1;
        let is_raised = state.marks.casting >= field.actions;
        if is_raised {
            state.pools.field = Points::from(field.mdc) * self.battle.rules.mdc_ratio;
            (state.marks.casting, state.marks.field_until) = (0, self.round + field.rounds - 1);
            state.marks.casts_left -= 1;
            self.ranks[profile.side].weakest = None;
        }
        observer.see(Event::Casts { fighter, is_raised });
        true
    }
}
