//! How each attack agrees with the weapon, shot and actions that a sheet names.

use typed_index_collections::TiVec;

use crate::combat::{Attack, Profile};
use crate::ids::AttackId;

/// An attack that strays less is always preferred, and the first field weighs most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Straying {
    pub from_weapon: bool,
    pub from_shot: bool,
    pub from_actions: bool,
}

impl Straying {
    pub(super) fn of_each_attack(profile: &Profile) -> TiVec<AttackId, Self> {
        let tactics = &profile.sheet.tactics;
        let is_affordable = |attack: &Attack| tactics.actions.is_none_or(|most| i32::from(attack.actions) <= most);
        let differ_only_in_cost =
            |a: &Attack, b: &Attack| a.weapon == b.weapon && a.shot == b.shot && a.up_to == b.up_to;
        let mut all: TiVec<AttackId, Self> = TiVec::new();
        for costs in profile.attacks.raw.chunk_by(differ_only_in_cost) {
            // Of two costs, a named shot takes the higher, unless that is over `actions`.
            let preferred = costs.iter().rfind(|attack| is_affordable(attack)).unwrap_or(&costs[0]);
            for attack in costs {
                let is_named_shot = tactics.shot == Some(attack.shot) && attack.actions == preferred.actions;
                all.push(Self {
                    from_weapon: tactics.weapon.is_some_and(|weapon| weapon != attack.weapon),
                    from_shot: tactics.shot.is_some() && !is_named_shot,
                    from_actions: !is_affordable(attack) && !is_named_shot,
                });
            }
        }
        all
    }
}
