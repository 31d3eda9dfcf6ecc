//! A quick stand-in for `estimate`: each barrier's points over the mean loss to an attack. It ignores armor ratings,
//! what overflows, and triggers.

use super::estimate::HOPELESS;
use super::prospect::Prospect;
use crate::combat::{Barrier, Facts, Hooks, Passage, Pools, Referee, Silent};
use crate::dice::{D10, Foreseen};
use crate::rules::Hook;

/// The weight of the dice's highest total, which may be the only one that makes a whole M.D. point.
const HIGHEST: f64 = 0.01;

pub fn attacks_to_down(prospect: Prospect<'_>, pools: Pools) -> f64 {
    let Prospect { attack, target, .. } = prospect;
    let scene = prospect.scene(attack.up_to, &target.fresh);
    let hits = prospect.hits(attack.up_to, &target.fresh);
    let dice = &attack.totals.dice;
    let highest = dice.highest(D10::OneToTen);
    let totals = [((dice.min() + highest) / 2, 1.0 - HIGHEST), (highest, HIGHEST)];
    let weapons = if attack.is_paired() { 2.0 } else { 1.0 };

    let attacks_through = |barrier: Barrier| {
        let (mut dice, mut nobody) = (Foreseen::MEDIAN, Silent);
        let referee = &mut Referee::of(&scene, &mut dice, &mut nobody);
        let facts = || Facts { barrier: Some(barrier), pools: Some(pools), ..Facts::default() };
        let left = pools.left(barrier);
        let mut mean_loss = 0.0;
        for (foreseen, share) in &hits {
            let blow = prospect.blow(foreseen);
            let chance = share * f64::from(20 - blow.hit.faces_against(prospect.expected_defense(foreseen))) / 400.0;
            if barrier == Barrier::Body && target.protection.turns(attack, &blow.hit) {
                continue;
            }
            let multiplier = blow.hit.multiplier;
            let held = Passage { barrier, past: None, is_to_head: false, multiplier, pierces: false, is_turned: false };
            for (total, weight) in totals {
                let points = blow.points(scene.rules, total as i32, &held, &pools, referee);
                let points = target.protection.resisted(barrier, attack.resisted_as, points);
                let loss =
                    referee.ask(Hook::Loss, target.protection.loss(scene.rules, barrier, attack.unit, points), facts);
                mean_loss += chance * weight * loss.min(left) as f64;
            }
        }
        if mean_loss > 0.0 { left as f64 / (mean_loss * weapons) } else { HOPELESS * f64::from(attack.rolls) }
    };
    let barriers =
        [Barrier::Field, Barrier::Armor, Barrier::Body].into_iter().filter(|&barrier| pools.left(barrier) > 0);
    barriers.map(attacks_through).sum::<f64>() / f64::from(attack.rolls)
}

pub fn worth_by_die(prospect: Prospect<'_>) -> [f64; 21] {
    let mut worth = [0.0; 21];
    for (foreseen, share) in prospect.hits(prospect.attack.up_to, &prospect.target.fresh) {
        worth[foreseen.hit.natural as usize] += share * f64::from(foreseen.hit.multiplier);
    }
    worth
}
