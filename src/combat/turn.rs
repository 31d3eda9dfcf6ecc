//! What a fighter does with an action: flee, cast, advance, reload, take aim or strike.

use super::{Attack, Event, Fight, Observer, Points, Status, Targeting};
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

impl<'b> Fight<'b> {
    #[inline(always)]
    pub fn attack(&self, strike: Strike) -> &'b Attack {
        &self.battle.profile(strike.attacker.into()).attacks[usize::from(strike.attack)]
    }

    #[inline(always)]
    pub fn distance(&self, one: usize, other: usize) -> Feet {
        Feet((self.fighters[one].footing.position.0 - self.fighters[other].footing.position.0).abs())
    }

    /// Takes actions in turn until one is a strike, or the round or the fight is over.
    #[inline(always)]
    pub fn next_strike(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) -> Option<Strike> {
        if let Some((strike, rolls)) = self.follow_up {
            let stands = |fighter: u16| self.fighters[usize::from(fighter)].status == Status::Standing;
            let goes_on = stands(strike.target) && stands(strike.attacker);
            self.follow_up = (goes_on && rolls > 1).then_some((strike, rolls - 1));
            if goes_on {
                return Some(strike);
            }
        }
        while self.actions_left > 0 {
            let fighter = self.order[self.cursor].fighter();
            self.cursor = if self.cursor + 1 == self.order.len() { 0 } else { self.cursor + 1 };
            if self.fighters[fighter].footing.actions > 0 {
                self.spend_action(fighter);
                if let Some(strike) = self.act(fighter, dice, observer) {
                    return Some(strike);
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
    fn act(&mut self, fighter: usize, dice: &mut impl Roller, observer: &mut impl Observer) -> Option<Strike> {
        let battle = self.battle;
        let member = &battle.members[fighter];
        let profile = &battle.profiles[member.profile];
        if (self.ranks[member.side].is_retreating || profile.sheet.tactics.flee_below > 0)
            && self.flees(fighter, observer)
        {
            return None;
        }
        self.fighters[fighter].footing.has_no_parry = false;
        let Some(target) = self.pick_target(fighter, 1 - member.side, profile.sheet.tactics.target, dice) else {
            observer.see(Event::Waits(fighter));
            return None;
        };
        let plan = battle.plan(member.profile, battle.members[target].profile);
        if self.fighters[fighter].marks.casts_left > 0 && self.casts(fighter, plan.is_cast_worthwhile, observer) {
            return None;
        }

        let distance = self.distance(fighter, target);
        let ammo = &mut self.ammo[member.first_ammo..];
        let Some(choice) = plan.at(distance).iter().find(|choice| ammo[choice.weapon].suffices(choice.shots)) else {
            observer.see(Event::Waits(fighter));
            return None;
        };
        let (attack, ammo) = (&profile.attacks[choice.attack], &mut ammo[choice.weapon]);
        let toward = self.fighters[target].footing.position;
        let state = &mut self.fighters[fighter];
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
        Some(strike)
    }

    #[inline(always)]
    fn pick_target(
        &mut self,
        fighter: usize,
        foes: usize,
        targeting: Targeting,
        dice: &mut impl Roller,
    ) -> Option<usize> {
        let footing = self.fighters[fighter].footing;
        if footing.spent > 0 {
            if self.fighters[usize::from(footing.target)].status == Status::Standing {
                return Some(footing.target.into());
            }
            self.fighters[fighter].footing.spent = 0;
        }
        let ranks = &mut self.ranks[foes];
        let target = match (targeting, &ranks.standing[..]) {
            (_, []) => return None,
            (_, [first]) | (Targeting::Focus, [first, ..]) => *first,
            (Targeting::Spread, standing) => {
                standing[dice.die(fighter, Roll::Target, standing.len() as u32) as usize - 1]
            }
            (Targeting::Weakest, standing) => {
                let points = |foe: &u16| self.fighters[usize::from(*foe)].pools.total();
                ranks.weakest = ranks.weakest.or_else(|| standing.iter().copied().min_by_key(points));
                ranks.weakest?
            }
        };
        Some(target.into())
    }

    #[cold]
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
