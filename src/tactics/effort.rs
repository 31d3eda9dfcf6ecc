//! The actions that an attack needs to down a foe, with reloads and shortages of ammunition.

use typed_index_collections::TiVec;

use super::estimate::{HOPELESS, attacks_to_down};
use crate::combat::{Ammo, Attack, Battle, Profile};
use crate::ids::{AttackId, ProfileId};

#[derive(Clone, Copy)]
struct Effort {
    actions: f64,
    /// The share of this fighter's work that its ammunition would last for.
    lasts: f64,
}

pub(super) fn of_each_attack(battle: &Battle, own: ProfileId, foe: ProfileId) -> TiVec<AttackId, f64> {
    let attacker = &battle.profiles[own];
    let efforts: Vec<(&Attack, Effort)> = attacker
        .attacks
        .iter()
        .map(|attack| (attack, effort(battle, attacker, attack, &battle.profiles[foe])))
        .collect();
    let with_shortage = |&(attack, Effort { actions, lasts }): &(&Attack, Effort)| {
        if lasts == 1.0 || actions >= HOPELESS {
            return actions;
        }
        // Another weapon finishes the work; with none, running dry loses the fight.
        let others = efforts.iter().filter(|(other, effort)| other.weapon != attack.weapon && effort.lasts == 1.0);
        let with_none = actions * 4.0 / lasts.max(0.01);
        let finish = others.map(|(_, effort)| effort.actions).fold(with_none, f64::min).max(actions);
        (actions * lasts + finish * (1.0 - lasts)).min(HOPELESS / 2.0)
    };
    efforts.iter().map(with_shortage).collect()
}

fn effort(battle: &Battle, attacker: &Profile, attack: &Attack, target: &Profile) -> Effort {
    let weapon = &attacker.sheet.weapons[attack.weapon];
    let ammo = Ammo::of(weapon);
    if attack.beyond >= battle.encounter.distance || !ammo.suffices(attack.shots) {
        return Effort { actions: f64::INFINITY, lasts: 1.0 };
    }
    let allies = battle.sides[attacker.side].len() as f64;
    let foes = battle.sides[target.side].len() as f64;
    let spacing = battle.encounter.sides[target.side].spacing;
    let neighbors = attack.blast.map_or(0.0, |radius| f64::from(2 * (radius.0 / spacing.0.max(1))).min(foes - 1.0));
    let attacks =
        attacks_to_down(&battle.rules, attacker, attack, target, target.fresh.pools) / (1.0 + neighbors / 2.0);
    let actions = attacks * f64::from(attack.actions);
    let Some(payload) = weapon.payload.filter(|_| attack.shots > 0) else { return Effort { actions, lasts: 1.0 } };

    let attacks_in = |shots: u32| f64::from(shots / u32::from(attack.shots));
    let in_first_clip = attacks_in(ammo.loaded);
    let in_each_clip = attacks_in(payload);
    let clips = f64::from(ammo.clips);
    let work = attacks * (foes / allies).max(1.0);
    let reloads = ((work - (in_first_clip + 1.0) / 2.0) / in_each_clip).clamp(0.0, clips) * attacks / work;
    Effort { actions: actions + reloads, lasts: ((in_first_clip + in_each_clip * clips) / (1.2 * work)).min(1.0) }
}
