//! All that tactics know of a battle before it begins.

use std::sync::{Arc, OnceLock};

use typed_index_collections::TiVec;

use super::judge::{Judge, View};
use super::matchup::Matchups;
use super::orders::{Mismatch, by_orders};
use super::ranking::Ranking;
use super::targets::Aims;
use super::when::Conditions;
use crate::combat::{Action, Battle, Defend, Fight, Fighter, Orders, Play, PowerUse, Profile, Status, Tactics, When};
use crate::ids::{AttackId, FighterId, PowerId, ProfileId, SideId};
use crate::notation::Feet;

/// How a fighter fights: what its sheet names, and in a duel what the search has settled. The rest is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Plan {
    pub orders: Orders,
    /// It advances to this distance, and then only if nothing reaches.
    pub stands_at: Option<Feet>,
    /// It backs off while a foe is nearer; `None` leaves that to judgement.
    pub keep_distance: Option<Feet>,
    pub defend: Defend,
    /// In place of judging `auto`, it dodges if that stops a hit on this many more faces of the d20 for each action.
    pub dodge_faces: Option<i32>,
    pub roll_with_impact: When,
    pub powers: PowerUse,
    pub cast: When,
    /// Whether it weighs its attacks as if nobody had been hurt. The lanes can play only such a plan.
    pub is_fixed: bool,
}

impl Plan {
    pub(super) fn told(profile: &Profile) -> Self {
        let Tactics { orders, keep_distance, defend, roll_with_impact, powers, cast, .. } = profile.sheet.tactics;
        Self {
            orders,
            stands_at: None,
            keep_distance,
            defend,
            dodge_faces: None,
            roll_with_impact,
            powers,
            cast,
            is_fixed: false,
        }
    }

    /// The tactic `cast` overrules `powers` for a `cast_field`.
    pub fn leaves_to_judgement(&self, sheet: &Fighter, power: PowerId) -> bool {
        if sheet.cast_field == Some(power) { self.cast == When::Auto } else { self.powers == PowerUse::Auto }
    }
}

#[derive(Debug)]
pub struct Playbook {
    pub battle: Arc<Battle>,
    pub plans: TiVec<ProfileId, Plan>,
    /// As `by_orders` gives them for its plan.
    pub(super) attacks: TiVec<ProfileId, Vec<(AttackId, Mismatch)>>,
    pub(super) known: Arc<Known>,
}

/// What no plan changes.
#[derive(Debug)]
pub(super) struct Known {
    pub matchups: Matchups,
    pub conditions: Option<Conditions>,
    pub aims: TiVec<ProfileId, Aims>,
    /// Those of the day that the first side still has before it.
    pub fights_to_come: usize,
    opening_rounds: OnceLock<f64>,
}

impl Playbook {
    /// The most steps of formulas that may go with one strike.
    pub fn formula_steps(&self) -> u64 {
        self.battle.rules.formulas.steps() + self.known.conditions.as_ref().map_or(0, Conditions::steps)
    }

    pub fn new(battle: &Arc<Battle>, fights_to_come: usize) -> Self {
        let known = Known {
            matchups: Matchups::new(battle),
            conditions: Conditions::of(battle),
            aims: battle.profiles.iter().map(|profile| Aims::of(battle, profile)).collect(),
            fights_to_come,
            opening_rounds: OnceLock::new(),
        };
        Self::planned(battle, Arc::new(known), battle.profiles.iter().map(|profile| Plan::told(profile)).collect())
    }

    /// With a plan for each profile. It shares this one's forecasts.
    pub fn with_plans(&self, plans: impl IntoIterator<Item = Plan>) -> Self {
        Self::planned(&self.battle, Arc::clone(&self.known), plans.into_iter().collect())
    }

    fn planned(battle: &Arc<Battle>, known: Arc<Known>, plans: TiVec<ProfileId, Plan>) -> Self {
        let both = battle.profiles.iter().zip(&plans);
        let attacks = both.map(|(profile, plan)| by_orders(profile, plan.orders)).collect();
        Self { battle: Arc::clone(battle), plans, attacks, known }
    }

    /// The battle's fight, with its choices made by this playbook.
    pub fn fight(&self) -> Fight<'_> {
        Fight::new(&self.battle, Box::new(Judge::new(self)))
    }

    #[inline]
    pub fn plan(&self, fighter: FighterId) -> &Plan {
        &self.plans[self.battle.profile_id(fighter)]
    }

    #[inline]
    pub(super) fn play(&self, side: SideId) -> Play {
        self.battle.encounter.sides[side].play
    }

    /// The fight before its first action, with everyone there.
    fn opening(&self) -> Fight<'_> {
        let mut fight = self.fight();
        fight.round = 1;
        fight.fighters.iter_mut().for_each(|state| state.status = Status::Standing);
        SideId::BOTH.into_iter().for_each(|side| fight.count_heads(side));
        fight.deal_actions();
        fight
    }

    /// How long the fight looks likely to be as it begins.
    pub(super) fn opening_rounds(&self) -> f64 {
        let assess = || View { judge: &Judge::new(self), fight: &self.opening() }.assessment().rounds_left;
        *self.known.opening_rounds.get_or_init(assess)
    }

    /// What fighters would do about their foes before anyone is hurt, powers aside.
    pub fn openings(&self) -> Openings<'_> {
        Openings { judge: Judge::new(self), fight: self.opening() }
    }

    /// Whether any attack of one profile could ever bring another down.
    pub fn can_bring_down(&self, own: ProfileId, foe: ProfileId) -> bool {
        !self.known.matchups.opening(own, foe).strongest.is_empty()
    }

    /// Whether a profile's tactics name a shot that its weapon or the rules lack at every distance.
    pub fn lacks_named_shot(&self, own: ProfileId) -> bool {
        let profile = &self.battle.profiles[own];
        let orders = profile.sheet.tactics.orders;
        let is_another = |(_, mismatch): &(AttackId, Mismatch)| mismatch.in_weapon || mismatch.in_shot;
        orders.shot.is_some() && by_orders(profile, orders).iter().all(is_another)
    }
}

pub struct Openings<'p> {
    judge: Judge<'p>,
    fight: Fight<'p>,
}

impl Openings<'_> {
    /// Those that plans name.
    pub fn places_to_stand(&self) -> impl Iterator<Item = Feet> {
        self.judge.playbook.plans.iter().filter_map(|plan| plan.stands_at)
    }

    /// That of one fighter against another, with the ground between them shortened to `distance`.
    pub fn action(&mut self, fighter: FighterId, target: FighterId, distance: Feet) -> Action {
        // Take stock before anyone is moved.
        View { judge: &self.judge, fight: &self.fight }.assessment();
        let [own, foe] = [fighter, target].map(|each| self.fight.fighters[each]);
        let within = |from: Feet, to: Feet| Feet(from.0.clamp(to.0 - distance.0, to.0 + distance.0));
        let state = &mut self.fight.fighters[fighter];
        (state.position, state.altitude) = (within(own.position, foe.position), within(own.altitude, foe.altitude));
        let view = View { judge: &self.judge, fight: &self.fight };
        let mut moves = Ranking::default();
        view.offer_moves(fighter, target, &view.usual_terms(fighter), &mut moves);
        self.fight.fighters[fighter] = own;
        moves.action()
    }

    /// The attack that one fighter first makes on another, or advances to make.
    pub fn attack(&self, fighter: FighterId, target: FighterId) -> Option<AttackId> {
        let view = View { judge: &self.judge, fight: &self.fight };
        view.attacks_on(fighter, target, &view.usual_terms(fighter)).attack()
    }
}
