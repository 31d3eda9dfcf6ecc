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
        let hits = strikes * faces.len() as f64 / 20.0;
        let taken = strikes * faces.iter().map(|(free, _)| f64::from(20 - free)).sum::<f64>() / 400.0;

        // A dodge takes the round's last action, which a short fight never gets to.
        let rounds = 1.0 / (actions / effort + odds * f64::from(attacker.sheet.attacks) / foe_effort);
        let weight = rounds / (rounds + SHORT_FIGHT * (1.0 - 1.0 / actions));
        let merit = |price: i32| {
            let gains = faces.iter().map(|(free, paid)| paid - free).filter(|&gain| gain >= price);
            let dodges = strikes * gains.clone().count() as f64 / 20.0;
            let saved = strikes * f64::from(gains.sum::<i32>()) / 400.0;
            if dodges > MOST_DODGING * actions { 0.0 } else { (actions - weight * dodges) / (taken - saved) }
        };
        let prices = (1..=Self::NEVER_DODGES).map(|price| (price, merit(price)));
        let (dodge_price, best) = prices.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Self::NEVER_DODGES, 0.0));

        let own_attack = &defender.attacks[outgoing];
        let strikes_back = (own_attack.shot == Shot::Strike && !attack.is_ranged && distance <= Feet::MELEE_REACH)
            .then(|| {
                let faces = defense_faces(battle, defender, own_attack, attacker, distance);
                let undefended =
                    20.0 * faces.len() as f64 / faces.iter().map(|(free, _)| f64::from(20 - free)).sum::<f64>();
                // Half of the round's actions go on ordinary attacks before the hits to answer come.
                let answered = hits.min(actions * hits / (hits + actions));
                (actions + answered * (undefended - 1.0)) / (taken + answered * (1.0 - taken / hits))
            });
        Self { dodge_price, strikes_back: strikes_back.filter(|&merit| merit > 1.05 * best).map(|_| outgoing) }
    }
}

/// In a fight of about this many rounds, half of the actions paid for dodges are never missed.
const SHORT_FIGHT: f64 = 0.5;
/// No policy may spend more than this share of a fighter's actions on dodges.
const MOST_DODGING: f64 = 0.75;

/// For each natural die that hits, the faces that stop it with a free defense and with a dodge.
fn defense_faces(
    battle: &Battle,
    attacker: &Profile,
    attack: &Attack,
    defender: &Profile,
    distance: Feet,
) -> Vec<(i32, i32)> {
    let defenses = Defender { rules: &battle.rules, sheet: &defender.sheet, state: &defender.fresh, attack, distance };
    let free = defenses.free().filter(|_| defender.sheet.tactics.defend != Defend::None);
    let hits = (1..=20).filter_map(|natural| attack.hit(natural, attacker.fresh.condition.strike_bonus(attack)));
    hits.map(|hit| (hit.faces_against(free), hit.faces_against(defenses.paid()))).collect()
}
