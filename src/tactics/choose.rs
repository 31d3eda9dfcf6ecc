//! The answer to each choice that a fight asks for.

use super::{DefensePlan, Playbook};
use crate::combat::{
    Action, Answer, Choices, Combatant, Defend, Defenses, Fight, Hit, Points, Profile, Strike, Target, Targeting, When,
};
use crate::ids::{AttackId, FighterId, ProfileId, SideId, WeaponId};

impl Choices for Playbook {
    fn first_weapon(&self, fighter: FighterId) -> Option<WeaponId> {
        let battle = &*self.battle;
        let foe = battle.sides[battle.side(fighter).other()].first();
        let attack =
            self.first_attack(battle.profile_id(fighter), battle.profile_id(foe), battle.encounter.distance)?;
        Some(attack.weapon)
    }

    fn retreats(&self, fight: &Fight<'_>, side: SideId) -> bool {
        let Some(percent) = self.battle.encounter.sides[side].retreat_at else { return false };
        fight.headcounts[side].down * 100 >= percent as usize * self.battle.sides[side].len()
    }

    fn flees(&self, fight: &Fight<'_>, fighter: FighterId) -> bool {
        is_too_hurt_to_stay(self.battle.profile(fighter), &fight.fighters[fighter])
    }

    fn target(&self, fight: &Fight<'_>, fighter: FighterId) -> Target {
        let foes = fight.standing_foes(fighter);
        match self.battle.profile(fighter).sheet.tactics.target {
            Targeting::Spread => Target::AtRandom,
            Targeting::Focus => Target::Foe(foes[0]),
            Targeting::Weakest => Target::Foe(weakest(fight, foes)),
        }
    }

    fn action(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Action {
        let own = self.battle.profile_id(fighter);
        let foe = self.battle.profile_id(target);
        let state = &fight.fighters[fighter];
        if state.can_cast() && self.wants_to_cast(own, foe, state.actions.spent > 0) {
            return Action::CastField;
        }
        let has_ammo = |&attack: &AttackId| {
            let attack = &self.battle.profiles[own].attacks[attack];
            fight.ammo[self.battle.ammo_slot(fighter, attack.weapon)].suffices(attack.shots)
        };
        let best_first = self.attack_plan(own, foe).attacks.at(fight.distance(fighter, target));
        best_first.iter().copied().find(has_ammo).map_or(Action::Wait, Action::Attack)
    }

    fn answer(&self, fight: &Fight<'_>, strike: Strike, hit: &Hit, defenses: &Defenses) -> Answer {
        let only_free = Defenses { paid: None, may_strike_back: false, ..*defenses };
        let defenses = if is_to_flee(fight, strike.target) { &only_free } else { defenses };
        let defense = match self.battle.profile(strike.target).sheet.tactics.defend {
            Defend::None => None,
            Defend::Free => defenses.free,
            Defend::Always => defenses.free.or(defenses.paid),
            Defend::Auto | Defend::Simultaneous => {
                let plan = self.defense_plan(fight, strike);
                if let Some(attack) = plan.strikes_back.filter(|_| defenses.may_strike_back) {
                    return Answer::StrikeBack(attack);
                }
                let gain = hit.faces_against(defenses.paid) - hit.faces_against(defenses.free);
                let cost = 1 + i32::from(fight.fighters[strike.target].actions_at_stake());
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
pub fn is_to_flee(fight: &Fight<'_>, fighter: FighterId) -> bool {
    let battle = fight.battle;
    fight.is_retreating[battle.side(fighter)] || is_too_hurt_to_stay(battle.profile(fighter), &fight.fighters[fighter])
}

/// Whether field, main armor and body together are under the fighter's `flee_below`.
#[inline]
pub fn is_too_hurt_to_stay(profile: &Profile, state: &Combatant) -> bool {
    let most = state.total_when_whole(&profile.protection);
    state.pools.total() * 100 < most * Points::from(profile.sheet.tactics.flee_below)
}

/// Of one or more fighters, the first with the fewest points left.
fn weakest(fight: &Fight<'_>, fighters: &[FighterId]) -> FighterId {
    let points = |&fighter: &FighterId| fight.fighters[fighter].pools.total();
    fighters.iter().copied().min_by_key(points).expect("somebody is standing")
}
