//! When a dodge is worth its action, and when striking back beats defending.
//!
//! A fight is a race, so the best policy gives the most attacks made for each hit taken.

use super::ByDistance;
use super::outlook::HOPELESS;
use crate::combat::defense::Defender;
use crate::combat::{Attack, Battle, Defend, Profile};
use crate::notation::Feet;
use crate::rules::Shot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    /// A dodge must stop the hit on this many more faces of the d20 than the free defense would.
    pub dodge_price: i32,
    /// The attack with which to answer melee hits.
    pub strikes_back: Option<usize>,
}

impl Guard {
    pub const NEVER_DODGES: i32 = 21;

    pub(super) fn all(battle: &Battle, own: usize, foe: usize) -> ByDistance<Self> {
        let plans = [battle.plan(own, foe), battle.plan(foe, own)];
        let close = Defender::CLOSE_GUNFIRE.map(|(edge, _)| edge).into_iter().chain([Feet::MELEE_REACH]);
        let edges = plans.iter().flat_map(|plan| plan.choices.edges()).chain(close);
        ByDistance::new(edges, battle.encounter.distance, |distance| Self::new(battle, own, foe, distance))
    }

    fn new(battle: &Battle, own: usize, foe: usize, distance: Feet) -> Self {
        let (defender, attacker) = (&battle.profiles[own], &battle.profiles[foe]);
        let first = |own: usize, foe: usize| {
            let choice = battle.plan(own, foe).at(distance).first()?;
            Some((choice.attack, battle.efforts(own, foe)[choice.attack])).filter(|&(_, effort)| effort < HOPELESS)
        };
        if defender.sheet.tactics.defend == Defend::Simultaneous {
            let strikes = defender.attacks.iter().enumerate().filter(|(_, attack)| attack.shot == Shot::Strike);
            let named = strikes.clone().find(|(_, attack)| defender.sheet.tactics.weapon == Some(attack.weapon));
            let best = strikes.min_by(|a, b| battle.efforts(own, foe)[a.0].total_cmp(&battle.efforts(own, foe)[b.0]));
            return Self { dodge_price: Self::NEVER_DODGES, strikes_back: named.or(best).map(|(index, _)| index) };
        }
        let Some((incoming, foe_effort)) = first(foe, own) else {
            return Self { dodge_price: Self::NEVER_DODGES, strikes_back: None };
        };
        let Some((outgoing, effort)) = first(own, foe) else { return Self { dodge_price: 1, strikes_back: None } };

        let attack = &attacker.attacks[incoming];
        let odds = battle.sides[attacker.side].len() as f64 / battle.sides[defender.side].len() as f64;
        let strikes = odds * f64::from(attacker.sheet.attacks) * f64::from(attack.rolls) / f64::from(attack.actions);
        let actions = f64::from(defender.sheet.attacks);
        let faces = defense_faces(battle, attacker, attack, defender, distance);
        let harm = battle.harm_by_die(foe, own, incoming);
        let hits = strikes * faces.len() as f64 / 20.0;
        let harm_of = |weight: &dyn Fn(&Faces) -> i32| {
            faces.iter().map(|faces| harm[faces.natural] * f64::from(weight(faces))).sum::<f64>()
        };
        let (taken, undefended) = (harm_of(&|faces| 20 - faces.free), harm_of(&|_| 20));

        // Each side's share of the other's life in a round, less what the other regenerates.
        let (own_pace, foe_pace) = (actions / effort, odds * f64::from(attacker.sheet.attacks) / foe_effort);
        let race = |attacks: f64, harm: f64| {
            let net = |pace: f64, foe: &Profile| (pace - foe.regrowth()).max(pace / 10.0);
            net(own_pace * attacks / actions, attacker) / net(foe_pace * harm / taken, defender)
        };
        // A dodge takes the round's last action, which a short fight never gets to.
        let rounds = 1.0 / (own_pace + foe_pace);
        let weight = rounds.powi(2) / (rounds.powi(2) + (SHORT_FIGHT * (1.0 - 1.0 / actions)).powi(2));
        let merit = |price: i32| {
            let gain = |faces: &Faces| Some(faces.paid - faces.free).filter(|&gain| gain >= price);
            let dodges = strikes * faces.iter().filter_map(gain).count() as f64 / 20.0;
            let saved = harm_of(&|faces| gain(faces).unwrap_or(0));
            if dodges > MOST_DODGING * actions { 0.0 } else { race(actions - weight * dodges, taken - saved) }
        };
        let prices = (1..=Self::NEVER_DODGES).map(|price| (price, merit(price)));
        let (dodge_price, best) = prices.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Self::NEVER_DODGES, 0.0));

        let own_attack = &defender.attacks[outgoing];
        let strikes_back = (own_attack.shot == Shot::Strike && !attack.is_ranged && distance <= Feet::MELEE_REACH)
            .then(|| {
                let faces = defense_faces(battle, defender, own_attack, attacker, distance);
                let unparried =
                    20.0 * faces.len() as f64 / faces.iter().map(|faces| f64::from(20 - faces.free)).sum::<f64>();
                // Ordinary attacks use up some of the round's actions before the hits to answer come.
                let answered = actions * hits / (hits + actions);
                let sooner = 1.0 + HEAD_START * answered / actions / rounds.max(1.0);
                sooner * race(actions + answered * (unparried - 1.0), taken + (undefended - taken) * answered / hits)
            });
        Self { dodge_price, strikes_back: strikes_back.filter(|&merit| merit > 1.05 * best).map(|_| outgoing) }
    }
}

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
}

fn defense_faces(
    battle: &Battle,
    attacker: &Profile,
    attack: &Attack,
    defender: &Profile,
    distance: Feet,
) -> Vec<Faces> {
    let defenses = Defender { rules: &battle.rules, sheet: &defender.sheet, state: &defender.fresh, attack, distance };
    let free = defenses.free().filter(|_| defender.sheet.tactics.defend != Defend::None);
    let hits = (1..=20).filter_map(|natural| attack.hit(natural, attacker.fresh.condition.strike_bonus(attack)));
    hits.map(|hit| Faces {
        natural: hit.natural as usize,
        free: hit.faces_against(free),
        paid: hit.faces_against(defenses.paid()),
    })
    .collect()
}

impl Profile {
    /// The share of its points that it regenerates in a round.
    fn regrowth(&self) -> f64 {
        let most = self.sheet.body.hp.max() as f64 + self.sheet.armor.map_or(0.0, |armor| f64::from(armor.left));
        self.regeneration.as_ref().map_or(0.0, |totals| totals.mean().max(0.0) / most)
    }
}
