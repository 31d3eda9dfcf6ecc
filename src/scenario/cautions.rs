//! What is legal but probably not meant, once a scenario meets its rules.

use super::Document;
use crate::combat::{Battle, Defend};
use crate::input::{Problems, Result};
use crate::notation::Unit;
use crate::rules::{Shot, Stack};
use crate::words::{closest, listed, quoted};

/// Refuses a gunnery skill that would count but is not defined.
pub fn check_gunnery(document: &Document, stack: &Stack) -> Result<()> {
    let file = &document.file;
    let sides = file.side.items().iter().chain(file.next.items().iter().flat_map(|next| next.side.items()));
    let skills = sides.flat_map(|side| side.fighter.items()).filter_map(|fighter| fighter.gunnery.get()?.skill.found());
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

/// Warnings about one fight, worded to follow its name.
pub fn cautions(battle: &Battle) -> Vec<String> {
    let mut cautions: Vec<String> = Vec::new();
    let profiles =
        |side: usize| (0..battle.profiles.len()).filter(move |&profile| battle.profiles[profile].side == side);
    for (side, own) in battle.encounter.sides.iter().enumerate() {
        if !profiles(side).any(|own| profiles(1 - side).any(|foe| battle.can_harm(own, foe))) {
            let is_armed = profiles(side).any(|own| !battle.profiles[own].sheet.weapons.is_empty());
            let hint =
                if is_armed { "if a weapon does mega-damage, add \"M.D.\" to its dice" } else { "it has no weapons" };
            cautions.push(format!("{} cannot harm {}; {hint}", own.name, battle.encounter.sides[1 - side].name));
        }
    }
    for (index, profile) in battle.profiles.iter().enumerate() {
        let Some(name) = battle.first_of(index).map(|fighter| &battle.names[fighter]) else { continue };
        if let Some(shot) = profile.sheet.tactics.shot.filter(|_| profile.lacks_named_shot()) {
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
