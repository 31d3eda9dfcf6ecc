//! A quick stand-in for `estimate`: each barrier's points over the mean loss to an attack. It ignores armor ratings.

use super::estimate::{HOPELESS, expected_defense};
use crate::combat::{Attack, Barrier, Blow, Points, Pools, Profile};
use crate::rules::Rules;

/// The weight of the dice's highest total, which may be the only one that makes a whole M.D. point.
const HIGHEST: f64 = 0.01;

pub fn attacks_to_down(rules: &Rules, attacker: &Profile, attack: &Attack, target: &Profile, pools: Pools) -> f64 {
    let defense = expected_defense(rules, attack, target);
    let blows = || (1..=20).filter_map(|natural| Blow::of(attack, &attacker.fresh.condition, natural));
    let dice = &attack.totals.dice;
    let totals = [((dice.min() + dice.max()) / 2, 1.0 - HIGHEST), (dice.max(), HIGHEST)];
    let weapons = if attack.is_paired() { 2.0 } else { 1.0 };

    let attacks_through = |barrier: Barrier| {
        let left = pools.left(barrier);
        let mut mean_loss = 0.0;
        for blow in blows() {
            let chance = f64::from(20 - blow.hit.faces_against(defense)) / 400.0;
            for (total, weight) in totals {
                let points = blow.normal(rules, total as i32) * Points::from(blow.hit.multiplier);
                let loss = target.protection.loss(rules, barrier, attack.unit, points).min(left);
                mean_loss += chance * weight * loss as f64;
            }
        }
        if mean_loss > 0.0 { left as f64 / (mean_loss * weapons) } else { HOPELESS * f64::from(attack.rolls) }
    };
    let barriers =
        [Barrier::Field, Barrier::Armor, Barrier::Body].into_iter().filter(|&barrier| pools.left(barrier) > 0);
    barriers.map(attacks_through).sum::<f64>() / f64::from(attack.rolls)
}

pub fn worth_by_die(attacker: &Profile, attack: &Attack) -> [f64; 21] {
    let blow = |natural: usize| Blow::of(attack, &attacker.fresh.condition, natural as i32);
    std::array::from_fn(|natural| blow(natural).map_or(0.0, |blow| f64::from(blow.hit.multiplier)))
}
