//! What it costs to get in range: the actions, and any cover that is left behind.

use super::attacks::{TRIFLE, Terms};
use super::judge::View;
use super::ranking::Ranking;
use crate::combat::{Action, Choice, Combatant};
use crate::ids::FighterId;
use crate::notation::Feet;

/// What is left of an action's worth when it is too far off to be had in this fight, or can be had by waiting.
const FAINT: f64 = 0.01;

/// One fighter's way to a foe or an ally.
pub(super) struct Approach<'v> {
    view: View<'v>,
    fighter: FighterId,
    goal: FighterId,
    distance: Feet,
    stride: i32,
    /// Those that the fighter can expect before it falls or the fight ends.
    pub actions_to_come: f64,
}

impl<'v> Approach<'v> {
    #[inline]
    pub fn new(view: View<'v>, fighter: FighterId, goal: FighterId, stride: i32) -> Self {
        let (distance, actions_to_come) = (view.fight.distance(fighter, goal), view.actions_to_come(fighter));
        Self { view, fighter, goal, distance, stride, actions_to_come }
    }

    pub fn strides_to(&self, range: Feet) -> f64 {
        strides(self.distance, range, self.stride)
    }

    /// The share of an action's worth that is left after advancing to within some range.
    #[inline]
    pub fn share_left(&self, range: Feet) -> f64 {
        if self.distance <= range { 1.0 } else { self.share_left_after(self.strides_to(range)) }
    }

    fn share_left_after(&self, strides: f64) -> f64 {
        let actions = self.actions_to_come;
        let faint = FAINT * actions / (actions + strides);
        if strides >= actions || self.goal_must_come() {
            return faint;
        }
        ((1.0 - strides / actions) * self.safety_kept()).max(faint)
    }

    /// Whether it is a foe that cannot attack from where it is, and so will close the distance itself.
    fn goal_must_come(&self) -> bool {
        let Self { view, fighter, goal, .. } = *self;
        let is_foe = view.fight.battle.side(goal) != view.fight.battle.side(fighter);
        let can_come = view.stride(goal) > 0 && view.fight.sway(goal).most_actions > 0;
        is_foe && can_come && (Feet(1)..self.distance).contains(&view.fight.reach(goal))
    }

    /// One who leaves its cover lasts only this share as long.
    fn safety_kept(&self) -> f64 {
        let state: &Combatant = &self.view.fight.fighters[self.fighter];
        let Some(cover) = state.cover else { return 1.0 };
        let [covered, in_the_open] =
            [Some(cover.needs), None].map(|cover| self.view.exchange(self.fighter, state.effects, cover).takes);
        if in_the_open > 0.0 { covered / in_the_open } else { 1.0 }
    }
}

/// One who cannot move is taken to creep, since its foe may yet come to it.
pub(super) fn strides(distance: Feet, range: Feet, stride: i32) -> f64 {
    f64::from((distance.0 - range.0).max(0).cast_unsigned().div_ceil(stride.max(1).cast_unsigned()))
}

impl View<'_> {
    /// The feet that a fighter can advance with this action.
    #[inline]
    pub fn stride(self, fighter: FighterId) -> i32 {
        if self.fight.can_advance(fighter) { self.fight.fighters[fighter].stride(&self.fight.battle.rules) } else { 0 }
    }

    #[inline]
    pub fn actions_to_come(self, fighter: FighterId) -> f64 {
        let rounds = match self.plan(fighter).is_fixed {
            true => self.judge.playbook.opening_rounds(),
            false => self.assessment().fighters[fighter].rounds_to_live,
        };
        rounds * f64::from(self.fight.fighters[fighter].condition.attacks)
    }

    /// A carrier advances for its riders' attacks as for its own, unless its own shot is named.
    pub fn offer_advance_for_riders(self, carrier: FighterId, target: FighterId, ranking: &mut Ranking) {
        let fight = self.fight;
        if fight.battle.riders(carrier).next().is_none()
            || self.plan(carrier).orders.shot.is_some()
            || self.stride(carrier) == 0
        {
            return;
        }
        let attacks = |fighter: FighterId| f64::from(fight.fighters[fighter].condition.attacks);
        let gain = |rider: FighterId| {
            let ranked = |stride: i32| self.attacks_on(rider, target, Terms { stride, ..self.usual_terms(rider) });
            let worth_in_range = |ranking: Ranking| if self.advances(rider, &ranking) { 0.0 } else { ranking.worth() };
            let if_carried = ranked(self.stride(carrier));
            let more =
                if self.advances(rider, &if_carried) { if_carried.worth() - worth_in_range(ranked(0)) } else { 0.0 };
            more * attacks(rider) / attacks(carrier)
        };
        let gains: f64 = fight.battle.riders(carrier).filter(|&rider| fight.stands(rider)).map(gain).sum();
        if gains > TRIFLE && !self.advances(carrier, ranking) {
            ranking.offer(Choice::Act(Action::Advance(target)), gains);
        }
    }

    /// Whether the best of a ranking begins with an advance.
    pub fn advances(self, fighter: FighterId, ranking: &Ranking) -> bool {
        match ranking.action() {
            Action::Attack(target, attack) => {
                self.fight.distance(fighter, target) > self.fight.battle.profile(fighter).attacks[attack].up_to
            }
            Action::Advance(_) => true,
            Action::Power(_) | Action::Wait => false,
        }
    }
}
