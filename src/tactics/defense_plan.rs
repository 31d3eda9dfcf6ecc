//! When a dodge is worth its action, and when striking back beats defending.
//!
//! A fight is a race, so the best policy gives the most attacks made for each hit taken.

use super::Playbook;
use super::by_distance::ByDistance;
use super::estimate::HOPELESS;
use super::prospect::{ForeseenHit, Prospect};
use crate::combat::{Attack, Battle, Defend, Defender, Profile};
use crate::ids::{AttackId, ProfileId};
use crate::notation::Feet;
use crate::rules::Shot;

/// How one profile meets another's hits, at some distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DefensePlan {
    /// For each action that it costs, a dodge must stop the hit on this many more faces of the d20
    /// than the free defense would.
    pub dodge_price: i32,
    /// The attack with which to answer melee hits.
    pub strikes_back: Option<AttackId>,
}

impl DefensePlan {
    pub const NEVER_DODGES: i32 = 21;

    /// The same price for rolling with an impact, which saves half of what a dodge would.
    pub fn impact_price(&self) -> i32 {
        2 * self.dodge_price
    }

    pub(super) fn at_each_distance(playbook: &Playbook, own: ProfileId, foe: ProfileId) -> ByDistance<Self> {
        let plans = [playbook.attack_plan(own, foe), playbook.attack_plan(foe, own)];
        let close = Defender::CLOSE_GUNFIRE.map(|(edge, _)| edge).into_iter().chain([Feet::MELEE_REACH]);
        let formulas = playbook.battle.rules.formulas.hook_formulas();
        // A formula may change at a distance that it names, or just past it.
        let named =
            formulas.flat_map(|step| &step.formula.reads.distances).filter_map(|&feet| i32::try_from(feet).ok());
        let named = named.take(MOST_NAMED_DISTANCES).flat_map(|feet| [Feet(feet), Feet(feet.saturating_sub(1))]);
        let edges = plans.iter().flat_map(|plan| plan.attacks.edges()).chain(close).chain(named);
        ByDistance::new(edges, playbook.battle.farthest, |distance| Self::new(playbook, own, foe, distance))
    }

    fn new(playbook: &Playbook, own: ProfileId, foe: ProfileId, distance: Feet) -> Self {
        let battle = &*playbook.battle;
        let defender = &battle.profiles[own];
        let attacker = &battle.profiles[foe];
        let harmful_attack = |own: ProfileId, foe: ProfileId| {
            let attack = playbook.first_choice(own, foe, distance)?;
            let effort = playbook.efforts(own, foe)[attack];
            (effort < HOPELESS).then_some((attack, effort))
        };
        let Some((incoming, foe_effort)) = harmful_attack(foe, own) else {
            return Self { dodge_price: Self::NEVER_DODGES, strikes_back: None };
        };
        let Some((outgoing, effort)) = harmful_attack(own, foe) else {
            return Self { dodge_price: 1, strikes_back: None };
        };

        let attack = &attacker.attacks[incoming];
        let odds = battle.sides[attacker.side].len() as f64 / battle.sides[defender.side].len() as f64;
        let strikes = odds * f64::from(attacker.sheet.attacks) * f64::from(attack.rolls) / f64::from(attack.actions);
        let actions = f64::from(defender.sheet.attacks);
        let faces = defense_faces(battle, attacker, attack, defender, distance);
        let harm = playbook.worth_by_die(foe, own, incoming);
        let harm_of = |weight: &dyn Fn(&Faces) -> i32| {
            faces.iter().map(|faces| harm[faces.natural] * f64::from(weight(faces)) * faces.share).sum::<f64>()
        };
        let taken = harm_of(&|faces| 20 - faces.free);

        // Each side's share of the other's life in a round, less what the other regenerates.
        let own_pace = actions / effort;
        let foe_pace = odds * f64::from(attacker.sheet.attacks) / foe_effort;
        let race = |attacks: f64, harm: f64| {
            let net = |pace: f64, foe: &Profile| (pace - regrowth(foe)).max(pace / 10.0);
            net(own_pace * attacks / actions, attacker) / net(foe_pace * harm / taken, defender)
        };
        // A dodge takes the round's last action, which a short fight never gets to.
        let rounds = 1.0 / (own_pace + foe_pace);
        let weight = rounds.powi(2) / (rounds.powi(2) + (SHORT_FIGHT * (1.0 - 1.0 / actions)).powi(2));
        let merit = |price: i32| {
            let gain = |faces: &Faces| Some(faces.paid - faces.free).filter(|&gain| gain >= price);
            let dodges = strikes * hits_among(faces.iter().filter(|faces| gain(faces).is_some())) / 20.0;
            let saved = harm_of(&|faces| gain(faces).unwrap_or(0));
            if dodges > MOST_DODGING * actions { 0.0 } else { race(actions - weight * dodges, taken - saved) }
        };
        let prices = (1..=Self::NEVER_DODGES).map(|price| (price, merit(price)));
        let (dodge_price, best) = prices.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Self::NEVER_DODGES, 0.0));

        let own_attack = &defender.attacks[outgoing];
        if own_attack.shot != Shot::Strike || own_attack.actions > 1 || attack.is_ranged || distance > Feet::MELEE_REACH
        {
            return Self { dodge_price, strikes_back: None };
        }
        let own_faces = defense_faces(battle, defender, own_attack, attacker, distance);
        let landing = own_faces.iter().map(|faces| f64::from(20 - faces.free) * faces.share).sum::<f64>();
        let unparried = 20.0 * hits_among(own_faces.iter()) / landing;
        // Ordinary attacks use up some of the round's actions before the hits to answer come.
        let hits = strikes * hits_among(faces.iter()) / 20.0;
        let answered = actions * hits / (hits + actions);
        let sooner = 1.0 + HEAD_START * answered / actions / rounds.max(1.0);
        let harm = taken + (harm_of(&|_| 20) - taken) * answered / hits;
        let merit = sooner * race(actions + answered * (unparried - 1.0), harm);
        Self { dodge_price, strikes_back: (merit > 1.05 * best).then_some(outgoing) }
    }
}

const MOST_NAMED_DISTANCES: usize = 16;
/// In a fight of about this many rounds, half of the actions paid for dodges are never missed.
const SHORT_FIGHT: f64 = 0.5;
/// Striking back lands a blow about this many rounds sooner than waiting for one's turn.
const HEAD_START: f64 = 0.3;
/// No policy may spend more than this share of a fighter's actions on dodges.
const MOST_DODGING: f64 = 0.75;

/// A natural die that hits, and the faces of the d20 that stop it with a free defense and with a dodge.
struct Faces {
    natural: usize,
    free: i32,
    paid: i32,
    /// Of that die's rolls; under 1 only where formulas roll dice.
    share: f64,
}

fn hits_among<'f>(faces: impl Iterator<Item = &'f Faces>) -> f64 {
    faces.map(|faces| faces.share).sum()
}

fn defense_faces(
    battle: &Battle,
    attacker: &Profile,
    attack: &Attack,
    defender: &Profile,
    distance: Feet,
) -> Vec<Faces> {
    let faces = |(ForeseenHit { hit, free, paid }, share): (ForeseenHit, f64)| Faces {
        natural: hit.natural as usize,
        free: hit.faces_against(free.filter(|_| defender.sheet.tactics.defend != Defend::None)),
        paid: hit.faces_against(paid),
        share,
    };
    let prospect = Prospect { battle, attacker, attack, target: defender };
    prospect.hits(distance, &defender.fresh).into_iter().map(faces).collect()
}

/// The share of its points that a fighter regenerates in a round.
fn regrowth(profile: &Profile) -> f64 {
    let body = &profile.sheet.body;
    if profile.is_flesh() {
        let most = profile.fresh.total_when_whole(&profile.protection) as f64;
        return profile.regeneration.as_ref().map_or(0.0, |totals| totals.mean().max(0.0) / most);
    }
    let most = f64::from(body.hp_change.of(body.hp.max() as i32))
        + profile.sheet.armor.map_or(0.0, |armor| f64::from(armor.left));
    profile.regeneration.as_ref().map_or(0.0, |totals| totals.mean().max(0.0) / most)
}
