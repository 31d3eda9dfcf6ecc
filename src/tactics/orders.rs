//! Obeying the weapon, the shot and the actions that a fighter's orders name.

use std::cmp::Reverse;

use crate::combat::{Attack, Fight, Orders, Profile};
use crate::ids::{AttackId, FighterId};

/// How an attack differs from orders. One that differs less is always preferred, and the first field weighs most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mismatch {
    pub in_weapon: bool,
    pub in_shot: bool,
    pub in_actions: bool,
}

/// A profile's attacks, those that agree best with some orders first. Equals are put in order by what they are.
pub(super) fn by_orders(profile: &Profile, orders: Orders) -> Vec<(AttackId, Mismatch)> {
    let is_affordable = |attack: &Attack| orders.actions.is_none_or(|most| attack.actions <= most);
    let differ_only_in_cost = |a: &Attack, b: &Attack| a.weapon == b.weapon && a.shot == b.shot && a.up_to == b.up_to;
    let mismatches = profile.attacks.raw.chunk_by(differ_only_in_cost).flat_map(|costs| {
        // Of two costs, a named shot takes the higher, unless that is over `actions`.
        let preferred = costs.iter().rfind(|attack| is_affordable(attack)).unwrap_or(&costs[0]);
        costs.iter().map(move |attack| {
            let is_named_shot = orders.shot == Some(attack.shot) && attack.actions == preferred.actions;
            Mismatch {
                in_weapon: orders.weapon.is_some_and(|weapon| weapon != attack.weapon),
                in_shot: orders.shot.is_some() && !is_named_shot,
                in_actions: !is_affordable(attack) && !is_named_shot,
            }
        })
    });
    let mut attacks: Vec<(AttackId, Mismatch)> = profile.attacks.keys().zip(mismatches).collect();
    attacks.sort_by_key(|&(id, mismatch)| (mismatch, profile.attacks[id].shots, Reverse(profile.attacks[id].up_to)));
    attacks
}

/// A careless fighter's orders: the plainest attack of its first usable weapon, where it is told no other.
pub(super) fn plainest(fight: &Fight<'_>, fighter: FighterId, told: Orders) -> Orders {
    let attacks = fight.battle.profile(fighter).attacks.iter();
    let mut usable = attacks.filter(|attack| fight.can_make(fighter, attack));
    let named = told.weapon.and_then(|weapon| usable.clone().find(|attack| attack.weapon == weapon));
    let Some(first) = named.or_else(|| usable.next()) else { return told };
    Orders { weapon: Some(first.weapon), shot: told.shot.or(Some(first.shot)), ..told }
}
