//! What an effect is worth: the receiver's threat, times the share of that which it stops, for as long as it lasts.

use super::forecast::{Forecast, LikelyEffect};
use super::judge::View;
use super::matchup::Pairing;
use super::strength::is_armed;
use crate::combat::Pools;
use crate::ids::{FighterId, ProfileId};
use crate::rules::EffectSet;

/// One kind of fighter under some effects, and behind some cover.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stance {
    profile: ProfileId,
    effects: EffectSet,
    cover: Option<i32>,
}

/// In lives an action, summed over all the armed foes that the fight begins with.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    pub deals: f64,
    pub takes: f64,
}

impl View<'_> {
    pub fn exchange(self, fighter: FighterId, effects: EffectSet, cover: Option<i32>) -> Exchange {
        let Self { judge, fight } = self;
        let stance = Stance { profile: fight.battle.profile_id(fighter), effects, cover };
        if let Some(known) = judge.exchanges.get(&stance) {
            return *known;
        }
        let opening = |attacker, target| judge.playbook.known.matchups.opening_pairing(attacker, target);
        let mut exchange = Exchange { deals: 0.0, takes: 0.0 };
        let foes = fight.battle.sides[fight.battle.side(fighter).other()].iter();
        for foe in foes.filter(|&foe| is_armed(fight.battle, foe)) {
            let foe = fight.battle.profile_id(foe);
            exchange.deals +=
                judge.matchup(Pairing { attacker_effects: effects, ..opening(stance.profile, foe) }).best_pace();
            exchange.takes +=
                judge.matchup(Pairing { target_effects: effects, cover, ..opening(foe, stance.profile) }).best_pace();
        }
        *judge.exchanges.insert(stance, Box::new(exchange))
    }

    /// The share of its actions that some effects would leave a fighter.
    pub fn actions_kept(self, fighter: FighterId, effects: EffectSet) -> f64 {
        let attacks = self.fight.battle.profile(fighter).sheet.attacks;
        let most = self.fight.battle.rules.formulas.sway(effects).most_actions;
        f64::from(attacks.min(most.into())) / f64::from(attacks)
    }

    /// The same for its damage, of which it can do the share `in_range` without advancing.
    pub fn damage_kept(self, fighter: FighterId, effects: EffectSet, in_range: f64) -> f64 {
        let deals = |effects: EffectSet| self.exchange(fighter, effects, None).deals;
        let aim = ratio(deals(effects), deals(EffectSet::default()));
        let reach = if self.fight.battle.rules.formulas.sway(effects).is_rooted { in_range } else { 1.0 };
        self.actions_kept(fighter, effects) * aim * reach
    }

    /// The rounds from now to the end of some round, counting only the part of this one that a fighter has left.
    pub fn rounds_until(self, fighter: FighterId, last_round: u32) -> f64 {
        let state = &self.fight.fighters[fighter];
        let this_round = (f64::from(state.actions.left) / f64::from(state.condition.attacks)).min(1.0);
        f64::from(last_round) - f64::from(self.fight.round) + this_round
    }

    /// What an effect does for its receiver's side; under 0 if it does harm.
    pub fn good_of_effect(self, receiver: FighterId, LikelyEffect { effect, chance, rounds }: LikelyEffect) -> f64 {
        let fight = self.fight;
        let assessment = self.assessment();
        let dose = fight.doses_of(receiver).find(|&(own, _)| own == effect);
        let covered = dose.map_or(0.0, |(_, last_round)| self.rounds_until(receiver, last_round));
        let lasts = (self.rounds_until(receiver, fight.round) + rounds - 1.0).min(assessment.rounds_left);
        let lasting = (lasts - covered).max(0.0) / assessment.rounds_left;
        if lasting == 0.0 {
            return 0.0;
        }

        let (mut with, mut without) = (fight.fighters[receiver].effects, fight.fighters[receiver].effects);
        with.add(effect);
        without.remove(effect);
        let (might, in_range) = (assessment.fighters[receiver], assessment.strengths.fighters[receiver].in_range);
        let threat = |effects: EffectSet| {
            might.damage * self.damage_kept(receiver, effects, in_range)
                + might.support * self.actions_kept(receiver, effects)
        };
        let takes = |effects: EffectSet| self.exchange(receiver, effects, None).takes;
        let hits_spared = (1.0 - ratio(takes(with), takes(without))).max(-1.0);
        chance * lasting * (threat(with) - threat(without) + threat(without) * self.risk(receiver) * hits_spared)
    }

    /// What a blow that lands is worth besides its damage.
    #[inline]
    pub fn hindrance(self, target: FighterId, forecast: &Forecast, pools: &Pools) -> f64 {
        if !forecast.hinders {
            return 0.0;
        }
        let stage = forecast.stage(pools);
        let of_actions = if stage.actions_taken > 0.0 { stage.actions_taken * self.action_worth(target) } else { 0.0 };
        stage.effects.iter().fold(of_actions, |sum, &effect| sum - self.good_of_effect(target, effect))
    }

    /// What one of a fighter's actions is worth to its side, on the mean.
    pub fn action_worth(self, fighter: FighterId) -> f64 {
        let assessment = self.assessment();
        let attacks = self.fight.fighters[fighter].condition.attacks.min(self.fight.sway(fighter).most_actions.into());
        assessment.fighters[fighter].threat / (f64::from(attacks.max(1)) * assessment.rounds_left)
    }
}

/// 1 if there was nothing to begin with.
fn ratio(after: f64, before: f64) -> f64 {
    if before > 0.0 { after / before } else { 1.0 }
}
