//! What is legal but probably not meant.

use std::collections::HashSet;

use super::check_weapon::weapon_name;
use super::{FighterFile, WeaponFile};
use crate::combat::{Change, Defend, Profile};
use crate::ids::{ProfileId, SideId};
use crate::input::Slot;
use crate::notation::{Feet, Supply, Unit};
use crate::rules::Shot;
use crate::tactics::{Playbook, Thoroughness};
use crate::words::{folded, listed, quoted};

/// Warnings about weapons that look like guns, but have no range and so are for melee.
pub fn rangeless_guns<'f>(fighters: impl IntoIterator<Item = &'f FighterFile>) -> Vec<String> {
    let mut warnings: Vec<String> = Vec::new();
    let mut told: HashSet<String> = HashSet::new();
    for (index, weapon) in fighters.into_iter().flat_map(|fighter| fighter.weapon.items().iter().enumerate()) {
        let name = weapon_name(weapon, index);
        let Some(advice) = advice_on_range(weapon, &name) else { continue };
        let warning = format!("{}: {} has no range, so it is a melee weapon{advice}", weapon.place, quoted(&name));
        if told.insert(warning.clone()) {
            warnings.push(warning);
        }
    }
    warnings
}

fn advice_on_range(weapon: &WeaponFile, name: &str) -> Option<String> {
    const GUNS: [&str; 12] = [
        "gun", "shotgun", "handgun", "railgun", "minigun", "rifle", "pistol", "revolver", "carbine", "blaster",
        "cannon", "launcher",
    ];
    if weapon.range.get().is_some_and(|range| range.0.is_some()) {
        return None;
    }
    let is_limited = |supply: &Slot<Supply>| supply.get().is_some_and(|supply| supply.0.is_some());
    let keys = [
        ("payload", is_limited(&weapon.payload)),
        ("clips", is_limited(&weapon.clips)),
        ("pulse", weapon.pulse.is_given()),
        ("burst", weapon.burst.is_given()),
    ];
    let unused: Vec<&str> = keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key)).collect();
    if !unused.is_empty() {
        return Some(format!(" and never uses its {}; add its range if it shoots", listed(&unused, "or")));
    }
    let names_gun = |word: &str| GUNS.contains(&folded(word).trim_end_matches('s'));
    let is_named_as_gun = name.split(|c: char| !c.is_alphanumeric()).any(names_gun);
    (is_named_as_gun && !weapon.range.is_given()).then(|| "; add its range, or range = \"melee\"".to_owned())
}

/// Warnings about one fight, worded to follow its name.
pub fn cautions(playbook: &Playbook) -> Vec<String> {
    let battle = &*playbook.battle;
    let sides = &battle.encounter.sides;
    let mut cautions: Vec<String> = Vec::new();
    if playbook.thoroughness == Thoroughness::Rough {
        cautions.push("there are so many different fighters and weapons that auto tactics are rough".to_owned());
    }
    cautions.extend(SideId::BOTH.into_iter().flat_map(|side| powerless(playbook, side)));
    for change in sides.iter().flat_map(|side| &side.changes) {
        let Change { owner, field, to, .. } = change;
        let layer = &battle.rules.formulas.rules[change.rule].layer;
        let caution = |result: i64| {
            format!("{layer} would make {owner}'s {field} {result}, which is out of range, so it is {to}")
        };
        cautions.extend(change.out_of_range.map(caution));
        if change.seems_in_sdc {
            cautions.push(format!(
                "{layer} makes {owner}'s {field} {to}; that field is in its own unit, but M.D. and pools in a formula are S.D.C. points"
            ));
        }
    }
    for (id, profile) in battle.profiles.iter_enumerated() {
        let name = &battle.names[profile.first];
        if let Some(shot) = profile.sheet.tactics.orders.shot.filter(|_| playbook.lacks_named_shot(id)) {
            cautions.push(format!(
                "{name} cannot make the shot \"{shot}\" with its weapon under these rules, so it chooses for itself"
            ));
        }
        let of_weapons = profile.sheet.weapons.iter().map(|weapon| (&weapon.name, weapon.cost));
        for (what, cost) in of_weapons.chain(profile.sheet.powers.iter().map(|power| (&power.name, power.cost))) {
            if !profile.sheet.energy.covers(cost) {
                let pool = if cost.ppe > profile.sheet.energy.ppe { "P.P.E." } else { "I.S.P." };
                cautions.push(format!("{name} has too little {pool} ever to use {what}"));
            }
        }
        for weapon in &profile.sheet.weapons {
            let units: Vec<Unit> = weapon
                .damage
                .iter()
                .chain([&weapon.pulse, &weapon.burst].into_iter().flatten().map(|(damage, _)| damage))
                .map(|damage| damage.unit)
                .collect();
            if units.contains(&Unit::Mega) && units.contains(&Unit::Sdc) {
                cautions.push(format!("{name}'s {} mixes M.D. and S.D.C. dice; is an \"M.D.\" missing?", weapon.name));
            }
        }
        if profile.sheet.tactics.defend == Defend::Simultaneous
            && profile.attacks.iter().all(|attack| attack.shot != Shot::Strike)
        {
            cautions
                .push(format!("{name} has no melee weapon for a simultaneous attack, so it uses only free defenses"));
        }
    }
    cautions
}

/// Warnings about a side, or else those of its fighters, that cannot harm or reach any foe.
fn powerless(playbook: &Playbook, side: SideId) -> Vec<String> {
    let battle = &*playbook.battle;
    let sides = &battle.encounter.sides;
    let foes = || battle.profiles_of(side.other());
    let can_harm = |own: ProfileId| foes().any(|foe| playbook.can_harm(own, foe));
    let is_armed = |own: ProfileId| !battle.profiles[own].sheet.weapons.is_empty();
    let resists = |foe: ProfileId| {
        let sheet = &battle.profiles[foe].sheet;
        !sheet.resists.is_empty() || !sheet.armor_resists.is_empty()
    };
    let is_resisted = foes().any(resists);
    let hint = |is_armed: bool| match is_armed {
        false => "it has no weapons",
        true if is_resisted => "check its weapons' tags against what the foes resist",
        true => "if a weapon does mega-damage, add \"M.D.\" to its dice",
    };
    if !is_resisted && !battle.profiles_of(side).any(can_harm) {
        let hint = hint(battle.profiles_of(side).any(is_armed));
        return vec![format!("{} cannot harm {}; {hint}", sides[side].name, sides[side.other()].name)];
    }
    let caution = |own: ProfileId| {
        let profile = &battle.profiles[own];
        let name = &battle.names[profile.first];
        // A healer or a truck is there for something else.
        let has_other_work = !profile.sheet.powers.is_empty() || battle.riders(profile.first).next().is_some();
        if !is_armed(own) && has_other_work {
            None
        } else if !can_harm(own) {
            Some(format!("{name} cannot harm any foe; {}", hint(is_armed(own))))
        } else if foes().any(|foe| can_reach(playbook, own, foe)) {
            None
        } else {
            Some(format!("{name} cannot reach any foe; give it a weapon of longer range, or a way to get nearer"))
        }
    };
    battle.profiles_of(side).filter_map(caution).collect()
}

/// Whether two profiles come within the first one's reach, by its moves or the foe's.
fn can_reach(playbook: &Playbook, own: ProfileId, foe: ProfileId) -> bool {
    let battle = &*playbook.battle;
    let reach = battle.profiles[own].attacks.iter().map(|attack| attack.up_to).max().unwrap_or_default();
    let mover = |id: ProfileId| -> &Profile {
        let first = battle.profiles[id].first;
        battle.profile(battle.members[first].carrier.unwrap_or(first))
    };
    let [own_mover, foe_mover] = [own, foe].map(mover);
    let height = own_mover.fresh.height_between(&foe_mover.fresh);
    let start = own_mover.fresh.distance_to(&foe_mover.fresh);
    let nearest = |mover: &Profile| match mover.fresh.condition.stride() {
        0 => start,
        _ if mover.sheet.flies => Feet(0),
        _ => height,
    };
    let foe_comes_to =
        playbook.first_attack(foe, own, start).map_or(start, |attack| attack.up_to.max(nearest(foe_mover)));
    nearest(own_mover).min(foe_comes_to) <= reach
}
