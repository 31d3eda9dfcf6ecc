//! The answer to each choice that a fight asks for.

use super::costs::{Candidate, Stance};
use super::estimate::HOPELESS;
use super::when::Moment;
use super::{DefensePlan, Playbook, powers};
use crate::combat::{
    Action, Answer, Attack, Choices, Combatant, Conditional, Defend, Defenses, Fight, Hit, Orders, Points, PowerUse,
    Profile, Strike, Target, Targeting, Threat, When,
};
use crate::dice::Roller;
use crate::ids::{AttackId, FighterId, PowerId, ProfileId, SideId, WeaponId};

impl Choices for Playbook {
    fn first_weapon(&self, fighter: FighterId) -> Option<WeaponId> {
        let battle = &*self.battle;
        let foe = battle.sides[battle.side(fighter).other()].first();
        let attack = self.first_attack(battle.profile_id(fighter), battle.profile_id(foe), battle.farthest)?;
        Some(attack.weapon)
    }

    fn retreats(&self, fight: &Fight<'_>, side: SideId) -> bool {
        self.losses_that_rout(side).is_some_and(|down| fight.headcounts[side].down >= down)
    }

    fn has_stayed_long_enough(&self, fight: &Fight<'_>, side: SideId) -> bool {
        self.battle.encounter.sides[side].retreat_after.is_some_and(|last| fight.round > last)
    }

    fn flees(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> bool {
        let told = self.told(fight, fighter, Moment::ActionBegins, dice, |entry| entry.flee);
        told.unwrap_or_else(|| is_too_hurt_to_stay(self.battle.profile(fighter), &fight.fighters[fighter]))
    }

    fn power(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> Option<PowerId> {
        let usable = |entry: &Conditional| entry.power.filter(|&power| !fight.receivers(fighter, power).is_empty());
        self.told(fight, fighter, Moment::ActionBegins, dice, usable).or_else(|| {
            match self.battle.profile(fighter).sheet.tactics.powers {
                PowerUse::Auto => powers::best(self, fight, fighter),
                PowerUse::Never => None,
            }
        })
    }

    fn target(&self, fight: &Fight<'_>, fighter: FighterId, foes: &[FighterId], dice: &mut dyn Roller) -> Target {
        let told = self.told(fight, fighter, Moment::ActionBegins, dice, |entry| entry.target);
        let listed = foes.iter().copied();
        let foe = match told.unwrap_or(self.battle.profile(fighter).sheet.tactics.target) {
            Targeting::Spread => None,
            Targeting::Focus => foes.first().copied(),
            Targeting::Weakest => listed.min_by_key(|&foe| fight.fighters[foe].pools.total()),
            Targeting::Deadliest => {
                let points = |foe: FighterId| fight.fighters[foe].pools.total();
                Threat::deadliest(listed.map(|foe| (foe, self.battle.profile(foe).threat, points(foe))))
            }
            Targeting::Nearest => listed.min_by_key(|&foe| fight.distance(fighter, foe)),
            Targeting::Stay => fight.fighters[fighter].last_target.filter(|last| foes.contains(last)),
        };
        foe.map_or(Target::AtRandom, Target::Foe)
    }

    fn orders(
        &self,
        fight: &Fight<'_>,
        fighter: FighterId,
        target: FighterId,
        dice: &mut dyn Roller,
    ) -> Option<Orders> {
        let conditions = self.conditions.as_ref()?;
        let moment = Moment::HasPicked(target);
        let usual = self.battle.profile(fighter).sheet.tactics.orders;
        let orders = Orders {
            weapon: conditions.first(fight, fighter, moment, dice, |entry| entry.weapon).unwrap_or(usual.weapon),
            shot: conditions.first(fight, fighter, moment, dice, |entry| entry.shot).unwrap_or(usual.shot),
            actions: conditions.first(fight, fighter, moment, dice, |entry| entry.actions).or(usual.actions),
        };
        (orders != usual).then_some(orders)
    }

    fn action(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Action {
        let own = self.battle.profile_id(fighter);
        let foe = self.battle.profile_id(target);
        let state = &fight.fighters[fighter];
        if state.can_cast() && !fight.is_aboard(fighter) && self.wants_to_cast(own, foe, state.actions.spent > 0) {
            return Action::CastField;
        }
        let is_as_planned =
            state.orders.is_none() && !self.may_lose_attacks[own] && self.would_advance(fight, fighter, target);
        let attack = if is_as_planned {
            let best_first = self.attack_plan(own, foe).attacks.at(fight.distance(fighter, target));
            let attacks = &self.battle.profiles[own].attacks;
            best_first.iter().find(|&&attack| fight.can_make(fighter, &attacks[attack])).copied()
        } else {
            self.best_attack(fight, fighter, target, |attack| fight.can_make_on(fighter, attack, target))
        };
        attack.map_or(Action::Wait, Action::Attack)
    }

    fn nearer_target(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Option<FighterId> {
        if !self.battle.profile(fighter).sheet.tactics.turns_to_nearer {
            return None;
        }
        let distance = |foe: FighterId| fight.distance(fighter, foe);
        let can_harm = |foe: FighterId| self.can_harm(self.battle.profile_id(fighter), self.battle.profile_id(foe));
        let foes = fight.targets(fighter);
        let nearer = foes.iter().copied().filter(|&foe| distance(foe) < distance(target) && can_harm(foe));
        nearer.min_by_key(|&foe| distance(foe))
    }

    fn parting_attack(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Option<AttackId> {
        self.best_attack(fight, fighter, target, |attack| {
            let is_loaded = fight.ammo[self.battle.ammo_slot(fighter, attack.weapon)].is_loaded(attack.shots);
            let is_in_reach = attack.reaches(fight.distance(fighter, target));
            attack.actions == 1 && is_in_reach && is_loaded && fight.can_make(fighter, attack)
        })
    }

    fn answer(
        &self,
        fight: &Fight<'_>,
        strike: Strike,
        hit: &Hit,
        defenses: &Defenses,
        dice: &mut dyn Roller,
    ) -> Answer {
        let fighter = strike.target;
        let only_free = Defenses { paid: None, may_strike_back: false, ..*defenses };
        let defenses = if is_to_flee(fight, fighter) { &only_free } else { defenses };
        let can_strike_back = |attack: &Attack| defenses.may_strike_back && fight.can_make(fighter, attack);
        let told = self.told(fight, fighter, Moment::WouldBeHit(strike, *hit), dice, |entry| entry.defend);
        let defense = match told.unwrap_or(self.battle.profile(fighter).sheet.tactics.defend) {
            Defend::None => None,
            Defend::Free => defenses.free,
            Defend::Always => defenses.free.or(defenses.paid),
            Defend::Simultaneous => {
                let [own, foe] = [fighter, strike.attacker].map(|fighter| self.battle.profile_id(fighter));
                if let Some(attack) = self.counterblow(own, foe, can_strike_back) {
                    return Answer::StrikeBack(attack);
                }
                defenses.free
            }
            Defend::Auto if fight.is_stranded(fighter) => defenses.free,
            Defend::Auto => {
                let plan = self.defense_plan(fight, strike);
                let attacks = &self.battle.profile(fighter).attacks;
                if let Some(attack) = plan.strikes_back.filter(|&attack| can_strike_back(&attacks[attack])) {
                    return Answer::StrikeBack(attack);
                }
                let gain = hit.faces_against(defenses.paid) - hit.faces_against(defenses.free);
                let cost = 1 + i32::from(fight.fighters[fighter].actions_at_stake());
                if gain >= plan.dodge_price * cost { defenses.paid } else { defenses.free }
            }
        };
        defense.map_or(Answer::TakeTheHit, Answer::Defend)
    }

    fn rolls_with_impact(&self, fight: &Fight<'_>, strike: Strike, hit: &Hit) -> bool {
        let sheet = &self.battle.profile(strike.target).sheet;
        match sheet.tactics.roll_with_impact {
            _ if is_to_flee(fight, strike.target) => false,
            When::Always => true,
            When::Auto if sheet.tactics.defend == Defend::Auto => {
                let faces = 21 - hit.die_needed(sheet.roll_with_impact);
                let cost = 1 + i32::from(fight.fighters[strike.target].actions.spent);
                faces >= self.defense_plan(fight, strike).impact_price() * cost
            }
            When::Auto | When::Never => false,
        }
    }
}

impl Playbook {
    /// How many of a side must be down for it to retreat, if it ever does.
    #[inline]
    pub fn losses_that_rout(&self, side: SideId) -> Option<usize> {
        let percent = self.battle.encounter.sides[side].retreat_at?;
        Some((percent as usize * self.battle.sides[side].len()).div_ceil(100))
    }

    /// False if the target of a strike rolls with no impact of it, whatever the dice and its actions.
    pub fn may_roll_with_impact(&self, fight: &Fight<'_>, strike: Strike) -> bool {
        let tactics = &self.battle.profile(strike.target).sheet.tactics;
        match tactics.roll_with_impact {
            When::Always => true,
            When::Auto => tactics.defend == Defend::Auto && self.defense_plan(fight, strike).impact_price() <= 20,
            When::Never => false,
        }
    }

    /// What a fighter's `when` says of one choice at some moment.
    #[inline]
    fn told<T>(
        &self,
        fight: &Fight<'_>,
        fighter: FighterId,
        moment: Moment,
        dice: &mut dyn Roller,
        choice: impl Fn(&Conditional) -> Option<T>,
    ) -> Option<T> {
        self.conditions.as_ref()?.first(fight, fighter, moment, dice, choice)
    }

    /// Not if it cannot, or if it has cover and an attack that can harm from there.
    #[inline]
    fn would_advance(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> bool {
        fight.can_advance(fighter)
            && !(fight.fighters[fighter].cover.is_some() && self.can_harm_from_here(fight, fighter, target))
    }

    #[cold]
    fn can_harm_from_here(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> bool {
        let efforts = self.efforts(self.battle.profile_id(fighter), self.battle.profile_id(target));
        let distance = fight.distance(fighter, target);
        let mut attacks = self.battle.profile(fighter).attacks.iter().zip(efforts);
        attacks
            .any(|(attack, &effort)| effort < HOPELESS && attack.reaches(distance) && fight.can_make(fighter, attack))
    }

    /// Weighs every `usable` attack afresh, under the orders that the fighter now has.
    #[inline(never)]
    fn best_attack(
        &self,
        fight: &Fight<'_>,
        fighter: FighterId,
        target: FighterId,
        usable: impl Fn(&Attack) -> bool,
    ) -> Option<AttackId> {
        let profile = self.battle.profile(fighter);
        let stance = Stance {
            orders: fight.fighters[fighter].orders.unwrap_or(profile.sheet.tactics.orders),
            distance: fight.distance(fighter, target),
            would_advance: self.would_advance(fight, fighter, target),
        };
        let plan = self.attack_plan(self.battle.profile_id(fighter), self.battle.profile_id(target));
        let candidates =
            plan.costs.candidates(profile, stance).filter(|candidate| usable(&profile.attacks[candidate.id]));
        candidates.min_by(Candidate::rank).map(|best| best.id)
    }

    /// The target's plan against a strike.
    fn defense_plan(&self, fight: &Fight<'_>, strike: Strike) -> &DefensePlan {
        let plans = self.defense_plans(self.battle.profile_id(strike.target), self.battle.profile_id(strike.attacker));
        plans.at(fight.distance(strike.attacker, strike.target))
    }

    /// `auto` never gives up an aim for it.
    pub fn wants_to_cast(&self, own: ProfileId, foe: ProfileId, is_aiming: bool) -> bool {
        match self.battle.profiles[own].sheet.tactics.cast {
            When::Always => true,
            When::Auto => !is_aiming && self.attack_plan(own, foe).is_cast_worthwhile,
            When::Never => false,
        }
    }
}

/// Such a fighter pays for no defense, since it needs its next action to get away.
#[inline]
pub fn is_to_flee(fight: &Fight<'_>, fighter: FighterId) -> bool {
    let battle = fight.battle;
    fight.is_retreating[battle.side(fighter)] || is_too_hurt_to_stay(battle.profile(fighter), &fight.fighters[fighter])
}

#[inline]
fn is_too_hurt_to_stay(profile: &Profile, state: &Combatant) -> bool {
    state.pools.total() < least_to_stay(profile, state)
}

/// The fighter's `flee_below`, as points of field, main armor and body together.
#[inline]
pub fn least_to_stay(profile: &Profile, state: &Combatant) -> Points {
    let percent = Points::from(profile.sheet.tactics.flee_below);
    if percent == 0 { 0 } else { (state.total_when_whole(&profile.protection) * percent + 99) / 100 }
}
