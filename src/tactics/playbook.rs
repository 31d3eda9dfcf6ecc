//! All that tactics have worked out about one battle, each part when it is first needed.

use std::sync::{Arc, OnceLock};

use typed_index_collections::{TiSlice, TiVec};

use super::attack_plan::AttackPlan;
use super::by_distance::ByDistance;
use super::forecast::{Forecast, Forecasts};
use super::named::Straying;
use super::prospect::Prospect;
use super::when::Conditions;
use super::{DefensePlan, Thoroughness, effort, estimate};
use crate::combat::{Attack, Battle, Defend, Defender, Energy, Fight, Profile};
use crate::ids::{AttackId, ProfileId};
use crate::notation::Feet;
use crate::rules::Shot;

#[derive(Debug)]
pub struct Playbook {
    pub battle: Arc<Battle>,
    pub(super) straying: TiVec<ProfileId, TiVec<AttackId, Straying>>,
    pub thoroughness: Thoroughness,
    pub(super) conditions: Option<Conditions>,
    /// Whether something besides ammunition can take one of a profile's attacks away.
    pub(super) may_lose_attacks: TiVec<ProfileId, bool>,
    bites: TiVec<ProfileId, OnceLock<f64>>,
    stand_ins: TiVec<ProfileId, ProfileId>,
    forecasts: Arc<Forecasts>,
    /// For each pair of profiles.
    matchups: Vec<OnceLock<Box<Matchup>>>,
}

/// What one profile has worked out about another.
#[derive(Debug)]
struct Matchup {
    forecast: Arc<Forecast>,
    attack_plan: OnceLock<AttackPlan>,
    defense_plans: OnceLock<ByDistance<DefensePlan>>,
}

impl Playbook {
    /// Any `forecasts` so far are of this battle, or of one that differs only in tactics.
    pub fn new(battle: &Arc<Battle>, forecasts: Arc<Forecasts>) -> Self {
        let thoroughness = Thoroughness::of(battle);
        let straying = |profile: &Profile| Straying::of_each_attack(profile, profile.sheet.tactics.orders).collect();
        let may_lose_attacks = |profile: &Profile| {
            battle.has_heights()
                || profile.attacks.iter().any(|attack| attack.is_mounted || attack.cost != Energy::NONE)
        };
        Self {
            battle: Arc::clone(battle),
            thoroughness,
            stand_ins: thoroughness.stand_ins(battle),
            straying: battle.profiles.iter().map(|profile| straying(profile)).collect(),
            conditions: Conditions::of(battle),
            may_lose_attacks: battle.profiles.iter().map(|profile| may_lose_attacks(profile)).collect(),
            bites: battle.profiles.iter().map(|_| OnceLock::new()).collect(),
            forecasts,
            matchups: (0..battle.profiles.len().pow(2)).map(|_| OnceLock::new()).collect(),
        }
    }

    /// The battle's fight, with this playbook making its choices.
    pub fn fight(&self) -> Fight<'_> {
        Fight::new(&self.battle, self)
    }

    /// What is known of a foe, and the profile that stands in for it there.
    #[inline]
    fn matchup(&self, own: ProfileId, foe: ProfileId) -> (&Matchup, ProfileId) {
        let foe = self.stand_ins[foe];
        let profiles = &self.battle.profiles;
        let new = || {
            let forecast = self.forecasts.of(&profiles[own], &profiles[foe]);
            Box::new(Matchup { forecast, attack_plan: OnceLock::new(), defense_plans: OnceLock::new() })
        };
        (self.matchups[own.index() * profiles.len() + foe.index()].get_or_init(new), foe)
    }

    /// For each of a profile's attacks, the actions that it needs to down a foe.
    pub(super) fn efforts(&self, own: ProfileId, foe: ProfileId) -> &TiSlice<AttackId, f64> {
        let (matchup, foe) = self.matchup(own, foe);
        matchup.forecast.efforts.get_or_init(|| effort::of_each_attack(self, own, foe))
    }

    /// The share of a life that each of a profile's actions takes, over all its foes.
    pub(super) fn bite(&self, own: ProfileId) -> f64 {
        *self.bites[own].get_or_init(|| {
            let foes = self.battle.sides[self.battle.profiles[own].side.other()];
            let against = |foe| {
                self.efforts(own, self.battle.profile_id(foe)).iter().map(|effort| 1.0 / effort).fold(0.0, f64::max)
            };
            foes.iter().map(against).sum::<f64>() / foes.len() as f64
        })
    }

    pub(super) fn worth_by_die(&self, own: ProfileId, foe: ProfileId, attack: AttackId) -> &[f64; 21] {
        let (matchup, foe) = self.matchup(own, foe);
        let attacker = &self.battle.profiles[own];
        let target = &self.battle.profiles[foe];
        let all = matchup.forecast.worth_by_die.get_or_init(|| vec![OnceLock::new(); attacker.attacks.len()].into());
        let prospect = Prospect { battle: &self.battle, attacker, attack: &attacker.attacks[attack], target };
        all[attack].get_or_init(|| self.thoroughness.worth_by_die(prospect).into())
    }

    #[inline]
    pub fn attack_plan(&self, own: ProfileId, foe: ProfileId) -> &AttackPlan {
        let (matchup, foe) = self.matchup(own, foe);
        matchup.attack_plan.get_or_init(|| AttackPlan::new(self, own, foe))
    }

    #[inline]
    pub fn defense_plans(&self, own: ProfileId, foe: ProfileId) -> &ByDistance<DefensePlan> {
        let (matchup, foe) = self.matchup(own, foe);
        matchup.defense_plans.get_or_init(|| DefensePlan::at_each_distance(self, own, foe))
    }

    /// The attack that one profile makes on another, or advances to make, while it has the ammunition.
    pub fn first_choice(&self, own: ProfileId, foe: ProfileId, distance: Feet) -> Option<AttackId> {
        self.attack_plan(own, foe).attacks.at(distance).first().copied()
    }

    pub fn first_attack(&self, own: ProfileId, foe: ProfileId, distance: Feet) -> Option<&Attack> {
        self.first_choice(own, foe, distance).map(|attack| &self.battle.profiles[own].attacks[attack])
    }

    /// For the tactic `simultaneous`: of the `usable` strikes of one action, that with the named weapon, or else the best.
    pub fn counterblow(&self, own: ProfileId, foe: ProfileId, usable: impl Fn(&Attack) -> bool) -> Option<AttackId> {
        let Profile { attacks, sheet, .. } = &*self.battle.profiles[own];
        let is_quick_strike = |attack: &Attack| attack.shot == Shot::Strike && attack.actions == 1 && usable(attack);
        let strikes = || attacks.keys().filter(|&attack| is_quick_strike(&attacks[attack]));
        let named = strikes().find(|&attack| sheet.tactics.orders.weapon == Some(attacks[attack].weapon));
        let efforts = self.efforts(own, foe);
        named.or_else(|| strikes().min_by(|&a, &b| efforts[a].total_cmp(&efforts[b])))
    }

    /// Whether a profile ever pays for a defense by a plan, rather than always or never.
    fn plans_defense(&self, own: ProfileId) -> bool {
        match self.battle.profiles[own].sheet.tactics.defend {
            Defend::Auto => true,
            Defend::Simultaneous | Defend::None | Defend::Free | Defend::Always => false,
        }
    }

    /// The farthest distance at which, formulas aside, a profile defends against another as it does at this one.
    pub fn defends_alike_up_to(&self, own: ProfileId, foe: ProfileId, distance: Feet) -> Feet {
        let planned = self.plans_defense(own).then(|| self.defense_plans(own, foe).edges()).into_iter().flatten();
        let edges = planned.chain(Defender::CLOSE_GUNFIRE.map(|(edge, _)| edge));
        edges.filter(|&edge| edge >= distance).min().unwrap_or(self.battle.farthest)
    }

    /// Every attack that one profile might make against another.
    pub fn planned_attacks(&self, own: ProfileId, foe: ProfileId) -> impl Iterator<Item = &Attack> {
        let attacks = self.attack_plan(own, foe).attacks.steps().iter().flat_map(|(_, attacks)| attacks);
        attacks.map(move |&attack| &self.battle.profiles[own].attacks[attack])
    }

    /// Whether a profile begins by advancing on some foe, though it has an attack that reaches.
    pub fn leaves_its_place(&self, own: ProfileId) -> bool {
        let (profile, distance) = (&self.battle.profiles[own], self.battle.farthest);
        let advances = |foe| self.first_attack(own, foe, distance).is_some_and(|attack| !attack.reaches(distance));
        profile.attacks.iter().any(|attack| attack.reaches(distance))
            && self.battle.profiles_of(profile.side.other()).any(advances)
    }

    /// Whether its plans could be made dozens of times over in a moment.
    pub fn is_quick_to_plan(&self) -> bool {
        Thoroughness::is_quick(&self.battle)
    }

    /// Whether any attack of one profile could ever down another.
    pub fn can_harm(&self, own: ProfileId, foe: ProfileId) -> bool {
        self.efforts(own, foe).iter().any(|&effort| effort < estimate::HOPELESS)
    }

    /// Whether a profile's tactics name a shot that its weapon or the rules lack at every distance.
    pub fn lacks_named_shot(&self, own: ProfileId) -> bool {
        let names_shot = self.battle.profiles[own].sheet.tactics.orders.shot.is_some();
        names_shot && self.straying[own].iter().all(|straying| straying.from_weapon || straying.from_shot)
    }
}
