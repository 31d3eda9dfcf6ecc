//! When `auto` uses a power.
//!
//! All is counted in lives. An attack is worth the share of a foe's life that it takes. A power is worth the shares
//! that it saves allies and costs foes, over as much of the fight as is likely to be left.

use super::Playbook;
use crate::combat::{Affliction, Fight, Points, Working};
use crate::dice::LazyDistribution;
use crate::ids::{BySide, FighterId, PowerId, SideId};
use crate::rules::Sway;

/// A power must be worth this many times the attacks that its actions could have been.
const PLAINLY: f64 = 1.5;
/// No power is worth its cost for less of a life than this.
const LEAST_WORTH: f64 = 0.01;
/// Its own attack is judged against this many of the foes.
const FOES_WEIGHED: usize = 6;
/// The faces of the d20 on which a typical strike hits.
const HITTING_FACES: f64 = 14.0;
/// Of the hits on a fighter, about this share more lands for each point off its parry and dodge...
const PER_POINT_OF_DEFENSE: f64 = 0.015;
/// ...and this share more if it has no defense.
const WITH_NO_DEFENSE: f64 = 0.2;
/// The share of the fight to come for which any one fighter is still up.
const STAYING: f64 = 0.75;

/// The power that is worth most for its actions, if that is plainly more than attacking.
pub(super) fn best(playbook: &Playbook, fight: &Fight<'_>, caster: FighterId) -> Option<PowerId> {
    let powers = fight.battle.profile(caster).workings.keys().map(|power| (power, fight.receivers(caster, power)));
    let mut usable = powers.filter(|(_, receivers)| !receivers.is_empty()).peekable();
    usable.peek()?;
    let tide = Tide::of(playbook, fight, caster);
    let worth_an_action = |(power, receivers): (PowerId, Vec<FighterId>)| {
        let (sheet, working) = fight.power(caster, power);
        let worth: f64 = receivers.into_iter().map(|receiver| tide.worth(working, receiver)).sum();
        (power, worth / f64::from(sheet.actions))
    };
    let (power, worth) = usable.map(worth_an_action).min_by(|a, b| b.1.total_cmp(&a.1))?;
    (worth > (PLAINLY * tide.attack).max(LEAST_WORTH)).then_some(power)
}

/// How the fight is going, as one caster sees it.
struct Tide<'t> {
    playbook: &'t Playbook,
    fight: &'t Fight<'t>,
    side: SideId,
    /// What one action of the caster's own attack is worth.
    attack: f64,
    /// The lives that each side takes in a round.
    pace: BySide<f64>,
    rounds_left: f64,
}

impl<'t> Tide<'t> {
    fn of(playbook: &'t Playbook, fight: &'t Fight<'t>, caster: FighterId) -> Self {
        let pace = BySide::from_fn(|side| {
            let standing = fight.headcounts[side].standing.iter();
            standing.map(|&fighter| pace(playbook, fight, fighter, fight.sway(fighter))).sum::<f64>()
        });
        let lasts = |side: SideId| {
            let lives: f64 = fight.headcounts[side].standing.iter().map(|&fighter| share_left(fight, fighter)).sum();
            if pace[side.other()] > 0.0 { lives / pace[side.other()] } else { f64::INFINITY }
        };
        let until_timeout = f64::from(fight.battle.encounter.max_rounds + 1 - fight.round);
        Self {
            playbook,
            fight,
            side: fight.battle.side(caster),
            attack: attack_worth(playbook, fight, caster),
            pace,
            rounds_left: SideId::BOTH.map(lasts).into_iter().fold(until_timeout, f64::min),
        }
    }

    /// To the caster's side.
    fn worth(&self, working: &Working, receiver: FighterId) -> f64 {
        let good = match working {
            Working::Effect(affliction) => self.good_of_effect(affliction, receiver),
            Working::Field { mdc, rounds } => {
                let points = Points::from(*mdc) * self.fight.battle.rules.mdc_ratio;
                let at_stake = self.incoming(receiver) * exposure(self.fight.sway(receiver)) * self.lasting(rounds);
                let saved = (points as f64 / whole(self.fight, receiver)).min(at_stake);
                // The less that it has left, the likelier that this is what keeps it up.
                (saved / share_left(self.fight, receiver).min(1.0)).min(1.0)
            }
            Working::Heal { hp, sdc } => self.good_of_healing(hp, sdc, receiver),
        };
        if self.fight.battle.side(receiver) == self.side { good } else { -good }
    }

    /// To the one who comes under it.
    fn good_of_effect(&self, affliction: &Affliction, receiver: FighterId) -> f64 {
        let Self { playbook, fight, .. } = *self;
        let mut effects = fight.fighters[receiver].effects;
        effects.add(affliction.effect);
        let balance = |sway: Sway| pace(playbook, fight, receiver, sway) - self.incoming(receiver) * exposure(sway);
        let a_round = balance(fight.battle.rules.formulas.sway(effects)) - balance(fight.sway(receiver));
        let failing_faces =
            affliction.save.map_or(20, |save| save.needs - 1 - save.bonus(&fight.battle.profile(receiver).sheet));
        a_round * self.lasting(&affliction.rounds) * f64::from(failing_faces.clamp(0, 20)) / 20.0
    }

    /// A healer always tends one who is down to half of its Hit Points.
    fn good_of_healing(&self, hp: &LazyDistribution, sdc: &LazyDistribution, patient: FighterId) -> f64 {
        let state = &self.fight.fighters[patient];
        let hp = hp.mean().min((state.hp_most - state.pools.hp) as f64);
        let sdc = sdc.mean().min((state.sdc_most - state.pools.sdc) as f64);
        let is_badly_hurt = 2 * state.pools.hp <= state.hp_most;
        if is_badly_hurt && hp > 0.0 { f64::INFINITY } else { (hp + sdc) / whole(self.fight, patient) }
    }

    /// The share of a fighter's life that its foes take in a round.
    fn incoming(&self, fighter: FighterId) -> f64 {
        let side = self.fight.battle.side(fighter);
        self.pace[side.other()] / self.fight.exposed(side).len() as f64
    }

    /// The rounds for which something will matter. About half of this one is gone.
    fn lasting(&self, rounds: &LazyDistribution) -> f64 {
        (rounds.mean() - 0.5).min(STAYING * self.rounds_left).max(0.0)
    }
}

fn whole(fight: &Fight<'_>, fighter: FighterId) -> f64 {
    fight.fighters[fighter].total_when_whole(&fight.battle.profile(fighter).protection) as f64
}

fn share_left(fight: &Fight<'_>, fighter: FighterId) -> f64 {
    fight.fighters[fighter].pools.total() as f64 / whole(fight, fighter)
}

/// The share of a foe's life that an action takes, with the best attack that the fighter can still make.
fn attack_worth(playbook: &Playbook, fight: &Fight<'_>, fighter: FighterId) -> f64 {
    let battle = fight.battle;
    let against = |&foe: &FighterId| {
        let efforts = playbook.efforts(battle.profile_id(fighter), battle.profile_id(foe));
        let attacks = battle.profile(fighter).attacks.iter().zip(efforts);
        let usable = attacks.filter(|(attack, _)| fight.can_make_on(fighter, attack, foe));
        usable.map(|(_, effort)| 1.0 / effort).fold(0.0, f64::max)
    };
    let targets = fight.targets(fighter);
    let weighed = &targets[..targets.len().min(FOES_WEIGHED)];
    weighed.iter().map(against).sum::<f64>() / weighed.len().max(1) as f64
}

/// The lives that a fighter takes in a round, under some effects.
fn pace(playbook: &Playbook, fight: &Fight<'_>, fighter: FighterId, sway: Sway) -> f64 {
    let battle = fight.battle;
    let is_out_of_reach = || {
        let reach = battle.profile(fighter).attacks.iter().map(|attack| attack.up_to).max();
        fight.exposed(battle.side(fighter).other()).iter().all(|&foe| Some(fight.distance(fighter, foe)) > reach)
    };
    if sway.is_rooted && is_out_of_reach() {
        return 0.0;
    }
    let actions = fight.fighters[fighter].condition.attacks.min(sway.most_actions.into());
    playbook.bite(battle.profile_id(fighter)) * f64::from(actions) * hits_with(sway.strike)
}

/// How many times as much harm comes to a fighter under some effects.
fn exposure(sway: Sway) -> f64 {
    let lost = -f64::from(sway.parry + sway.dodge) / 2.0 * PER_POINT_OF_DEFENSE;
    let undefended = if sway.is_helpless { WITH_NO_DEFENSE } else { lost.clamp(-WITH_NO_DEFENSE, WITH_NO_DEFENSE) };
    hits_with(sway.to_be_hit) * (1.0 + undefended)
}

/// How many times as often a typical strike hits, with a bonus.
fn hits_with(bonus: i32) -> f64 {
    (HITTING_FACES + f64::from(bonus)).clamp(1.0, 19.0) / HITTING_FACES
}
