//! How each attack agrees with the weapon, shot and actions that a fighter's orders name.

use crate::combat::{Attack, Orders, Profile};

/// An attack that strays less is always preferred, and the first field weighs most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Straying {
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
