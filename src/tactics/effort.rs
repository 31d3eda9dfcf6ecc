//! The actions that an attack needs to down a foe, with reloads and shortages of ammunition.

use typed_index_collections::TiVec;

use super::Playbook;
use super::estimate::HOPELESS;
use super::prospect::Prospect;
use crate::combat::{Ammo, Attack, Profile};
use crate::ids::{AttackId, ProfileId, WeaponId};

#[derive(Clone, Copy)]
struct Effort {
    actions: f64,
    /// The share of this fighter's work that its ammunition and its energy would last for.
    lasts: f64,
}

pub(super) fn of_each_attack(playbook: &Playbook, own: ProfileId, foe: ProfileId) -> TiVec<AttackId, f64> {
    let battle = &playbook.battle;
    let attacker = &battle.profiles[own];
    let efforts: Vec<(&Attack, Effort)> = attacker
        .attacks
        .iter()
        .map(|attack| (attack, effort(playbook, attacker, attack, &battle.profiles[foe])))
        .collect();
    // For each weapon, its least effort among the attacks that never run dry.
    let mut lasting: TiVec<WeaponId, f64> = attacker.sheet.weapons.iter().map(|_| f64::INFINITY).collect();
    for (attack, effort) in efforts.iter().filter(|(_, effort)| effort.lasts == 1.0) {
        lasting[attack.weapon] = lasting[attack.weapon].min(effort.actions);
    }
    let with_shortage = |&(attack, Effort { actions, lasts }): &(&Attack, Effort)| {
        if lasts == 1.0 || actions >= HOPELESS {
            return actions;
        }
        // Another weapon finishes the work; with none, running dry loses the fight.
        let others = lasting.iter_enumerated().filter(|&(weapon, _)| weapon != attack.weapon);
        let with_none = actions * 4.0 / lasts.max(0.01);
        let finish = others.map(|(_, &actions)| actions).fold(with_none, f64::min).max(actions);
        (actions * lasts + finish * (1.0 - lasts)).min(HOPELESS / 2.0)
    };
    efforts.iter().map(with_shortage).collect()
}

fn effort(playbook: &Playbook, attacker: &Profile, attack: &Attack, target: &Profile) -> Effort {
    let battle = &playbook.battle;
    let weapon = &attacker.sheet.weapons[attack.weapon];
    let ammo = Ammo::of(weapon);
    if attack.beyond >= battle.farthest || !ammo.suffices(attack.shots) || !attacker.sheet.energy.covers(attack.cost) {
        return Effort { actions: f64::INFINITY, lasts: 1.0 };
    }
    let allies = battle.sides[attacker.side].len() as f64;
    let foes = battle.sides[target.side].len() as f64;
    let spacing = battle.encounter.sides[target.side].spacing;
    let neighbors = attack.blast.map_or(0.0, |radius| f64::from(2 * (radius.0 / spacing.0.max(1))).min(foes - 1.0));
    let attacks =
        playbook.thoroughness.attacks_to_down(Prospect { battle, attacker, attack, target }, target.fresh.pools)
            / (1.0 + neighbors / 2.0);
    let actions = attacks * f64::from(attack.actions);
    let work = attacks * (foes / allies).max(1.0);
    let share_of_work = |affordable: f64| (affordable / (1.2 * work)).min(1.0);
    let by_energy = attacker.sheet.energy.times(attack.cost).map_or(1.0, |times| share_of_work(times.into()));
    let Some(payload) = weapon.payload.filter(|_| attack.shots > 0) else {
        return Effort { actions, lasts: by_energy };
    };

    let attacks_in = |shots: u32| f64::from(shots / u32::from(attack.shots));
    let in_first_clip = attacks_in(ammo.loaded);
    let in_each_clip = attacks_in(payload);
    let clips = f64::from(ammo.clips);
    let reloads = ((work - (in_first_clip + 1.0) / 2.0) / in_each_clip).clamp(0.0, clips) * attacks / work;
    Effort { actions: actions + reloads, lasts: share_of_work(in_first_clip + in_each_clip * clips).min(by_energy) }
}
