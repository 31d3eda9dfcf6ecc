//! Obeying the weapon, the shot and the actions that a fighter's orders name.

use crate::combat::{Attack, Fight, Orders, Profile};
use crate::ids::FighterId;
use crate::rules::Shot;

/// How an attack differs from orders. One that strays less is always preferred, and the first field weighs most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Straying {
    pub from_weapon: bool,
    pub from_shot: bool,
    pub from_actions: bool,
}

impl Straying {
    /// In the order of the profile's attacks.
    pub(super) fn of_each_attack(profile: &Profile, orders: Orders) -> impl Iterator<Item = Self> {
        let is_affordable = move |attack: &Attack| orders.actions.is_none_or(|most| attack.actions <= most);
        let differ_only_in_cost =
            |a: &Attack, b: &Attack| a.weapon == b.weapon && a.shot == b.shot && a.up_to == b.up_to;
        profile.attacks.raw.chunk_by(differ_only_in_cost).flat_map(move |costs| {
            // Of two costs, a named shot takes the higher, unless that is over `actions`.
            let preferred = costs.iter().rfind(|attack| is_affordable(attack)).unwrap_or(&costs[0]);
            costs.iter().map(move |attack| {
                let is_named_shot = orders.shot == Some(attack.shot) && attack.actions == preferred.actions;
                Self {
                    from_weapon: orders.weapon.is_some_and(|weapon| weapon != attack.weapon),
                    from_shot: orders.shot.is_some() && !is_named_shot,
                    from_actions: !is_affordable(attack) && !is_named_shot,
                }
            })
        })
    }
}

/// A careless fighter's orders: the plainest attack of its first usable weapon, where it is told no other.
pub(super) fn plainest(fight: &Fight<'_>, fighter: FighterId, told: Orders) -> Orders {
    let attacks = fight.battle.profile(fighter).attacks.iter();
    let usable = attacks.filter(|attack| fight.can_make(fighter, attack));
    let named = usable.clone().find(|attack| told.weapon == Some(attack.weapon));
    let Some(first) = named.or_else(|| usable.clone().next()) else { return told };
    let shot: Shot = told.shot.unwrap_or(first.shot);
    Orders { weapon: Some(first.weapon), shot: Some(shot), ..told }
}
