//! What a fighter does with an action: flee, cast, advance, reload, take aim or strike.

use super::{Attack, Event, Fight, Observer, Points, Profile, Status, Targeting};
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

/// A strike with what it refers to, looked up once.
#[derive(Clone, Copy)]
pub struct Clash<'b> {
    pub strike: Strike,
    pub attack: &'b Attack,
    pub target: &'b Profile,
}

impl<'b> Fight<'b> {
    pub fn clash(&self, strike: Strike) -> Clash<'b> {
        let [attacker, target] = [strike.attacker, strike.target].map(|fighter| self.battle.profile(fighter.into()));
        Clash { strike, attack: &attacker.attacks[usize::from(strike.attack)], target }
    }

    #[inline(always)]
    pub fn distance(&self, one: usize, other: usize) -> Feet {
        Feet((self.fighters[one].footing.position.0 - self.fighters[other].footing.position.0).abs())
    }

    /// Takes actions in turn until one is a strike, or the round or the fight is over.
    #[inline(always)]
    pub fn next_strike(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) -> Option<Clash<'b>> {
        if let Some((strike, rolls)) = self.follow_up {
            let stands = |fighter: u16| self.fighters[usize::from(fighter)].status == Status::Standing;
            let goes_on = stands(strike.target) && stands(strike.attacker);
            self.follow_up = (goes_on && rolls > 1).then_some((strike, rolls - 1));
            if goes_on {
                return Some(self.clash(strike));
            }
        }
        while self.actions_left > 0 {
            let fighter = self.order[self.cursor].fighter();
            self.cursor = if self.cursor + 1 == self.order.len() { 0 } else { self.cursor + 1 };
            let footing = &mut self.fighters[fighter].footing;
            if footing.actions > 0 {
                (footing.actions, footing.has_no_parry) = (footing.actions - 1, false);
                self.actions_left -= 1;
                if let Some(clash) = self.act(fighter, dice, observer) {
                    return Some(clash);
                }
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn spend_action(&mut self, fighter: usize) {
        self.fighters[fighter].footing.actions -= 1;
        self.actions_left -= 1;
    }

    #[inline(always)]
    fn act(&mut self, fighter: usize, dice: &mut impl Roller, observer: &mut impl Observer) -> Option<Clash<'b>> {
        let battle = self.battle;
        let member = &battle.members[fighter];
        let profile = &*member.profile;
        if battle.has_flight && self.flees(fighter, observer) {
            return None;
        }
        let Some(target) = self.pick_target(fighter, (member.side & 1) ^ 1, profile.sheet.tactics.target, dice) else {
            observer.see(Event::Waits(fighter));
            return None;
        };
        let foe = &battle.members[target];
        let plan = battle.plan(member.kind, foe.kind);
        if battle.has_upkeep
            && self.fighters[fighter].marks.casts_left > 0
            && self.casts(fighter, plan.is_cast_worthwhile, observer)
        {
            return None;
        }

        let toward = self.fighters[target].footing.position;
        let state = &mut self.fighters[fighter];
        let distance = Feet((toward.0 - state.footing.position.0).abs());
        let mut choices = plan.at(distance).iter();
        let (choice, ammo) = loop {
            let Some(choice) = choices.next() else {
                observer.see(Event::Waits(fighter));
                return None;
            };
            let ammo = &mut self.ammo[member.first_ammo + choice.weapon];
            if ammo.suffices(choice.shots) {
                break (choice, ammo);
            }
        };
        let attack = &profile.attacks[choice.attack];
        state.footing.weight = attack.weight;
        let spent = std::mem::take(&mut state.footing.spent) + 1;
        if distance > attack.up_to {
            let by = state.condition.stride().min(distance.0 - Feet::MELEE_REACH.0).max(0);
            state.footing.position.0 += by * (toward.0 - state.footing.position.0).signum();
            observer.see(Event::Advances { fighter, target, by: Feet(by), distance: Feet(distance.0 - by) });
            return None;
        }
        if ammo.loaded < u32::from(attack.shots) {
            ammo.reload(&profile.sheet.weapons[attack.weapon]);
            observer.see(Event::Reloads { fighter, weapon: attack.weapon });
            return None;
        }
        let mut strike = Strike {
            attacker: fighter as u16,
            target: target as u16,
            attack: choice.attack as u16,
            shots: attack.shots,
            can_be_defended: true,
        };
        if spent < attack.actions {
            (state.footing.spent, state.footing.target) = (spent, strike.target);
            observer.see(Event::Prepares { strike, spent });
            return None;
        }
        ammo.fire(attack.shots);
        state.footing.has_no_parry = attack.shot == Shot::Paired;
        if battle.has_circumstances {
            strike.can_be_defended = !self.catches_off_guard(fighter, target);
        }
        if attack.rolls > 1 {
            self.follow_up = Some((Strike { shots: 0, ..strike }, attack.rolls - 1));
        }
        Some(Clash { strike, attack, target: &foe.profile })
    }

    #[inline(always)]
    fn pick_target(
        &mut self,
        fighter: usize,
        foes: usize,
        targeting: Targeting,
        dice: &mut impl Roller,
    ) -> Option<usize> {
        let footing = &self.fighters[fighter].footing;
        if footing.spent > 0 {
            let target = usize::from(footing.target);
            if self.fighters[target].status == Status::Standing {
                return Some(target);
            }
            self.fighters[fighter].footing.spent = 0;
        }
        let ranks = &mut self.ranks[foes];
        let target = match (&ranks.standing[..], targeting) {
            ([first], _) | ([first, ..], Targeting::Focus) => *first,
            ([], _) => return None,
            (standing, Targeting::Spread) => {
                standing[dice.die(fighter, Roll::Target, standing.len() as u32) as usize - 1]
            }
            (standing, Targeting::Weakest) => {
                let points = |foe: &u16| self.fighters[usize::from(*foe)].pools.total();
                ranks.weakest = ranks.weakest.or_else(|| standing.iter().copied().min_by_key(points));
                ranks.weakest?
            }
        };
        Some(target.into())
    }

    #[inline]
    fn flees(&mut self, fighter: usize, observer: &mut impl Observer) -> bool {
        let (profile, state) = (self.battle.profile(fighter), &self.fighters[fighter]);
        let most = profile.protection.field + profile.protection.armor + state.hp_most + state.sdc_most;
        let is_too_hurt = state.pools.total() * 100 < most * Points::from(profile.sheet.tactics.flee_below);
        let leaves = is_too_hurt || self.ranks[profile.side].is_retreating;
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
