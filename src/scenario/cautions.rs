//! What is legal but probably not meant.

use std::collections::HashSet;

use super::check_fighter::weapon_name;
use super::{Document, FighterFile, WeaponFile};
use crate::combat::{Change, Defend};
use crate::ids::{ProfileId, SideId};
use crate::input::{Problems, Result, Slot};
use crate::notation::{Supply, Unit};
use crate::rules::{Shot, Stack};
use crate::tactics::{Playbook, Thoroughness};
use crate::words::{closest, folded, listed, quoted};

/// Refuses a gunnery skill that would count but is not defined.
pub fn check_gunnery(document: &Document, stack: &Stack) -> Result<()> {
    let skills = document.file.fighters().filter_map(|fighter| fighter.gunnery.get()?.skill.found());
    let known: Vec<&str> = stack.rules.gunnery_skills.iter().map(|(name, _)| name.as_str()).collect();
    let mut problems = Problems::default();
    for (skill, place) in
        skills.filter(|(skill, _)| stack.rules.gunnery && stack.rules.gunnery_skill(&skill.0).is_none())
    {
        let guess = closest(&skill.0, &known).map_or_else(|| listed(&known, "or"), |name| format!("\"{name}\""));
        let remedy = format!(
            "use {guess}, or define it in a layer file and add that to the stack:\n[rules.gunnery_skills.{}]\n\
             levels = [{{ level = 1, burst_multipliers = [2, 3, 4] }}, {{ level = 4, strike = 1, dodge_steps = 1 }}]",
            crate::words::slug(&skill.0)
        );
        problems.add(
            place,
            format!("{} has no figures for the gunnery skill {}", stack.name, quoted(&skill.0)),
            remedy,
        );
    }
    problems.finish(Some(()))
}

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
    for side in SideId::BOTH {
        let can_harm = |own: ProfileId| battle.profiles_of(side.other()).any(|foe| playbook.can_harm(own, foe));
        if !battle.profiles_of(side).any(can_harm) {
            let is_armed = battle.profiles_of(side).any(|own| !battle.profiles[own].sheet.weapons.is_empty());
            let hint =
                if is_armed { "if a weapon does mega-damage, add \"M.D.\" to its dice" } else { "it has no weapons" };
            cautions.push(format!("{} cannot harm {}; {hint}", sides[side].name, sides[side.other()].name));
        }
    }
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
        if let Some(shot) = profile.sheet.tactics.shot.filter(|_| playbook.lacks_named_shot(id)) {
            cautions.push(format!(
                "{name} cannot make the shot \"{shot}\" with its weapon under these rules, so it chooses for itself"
            ));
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
