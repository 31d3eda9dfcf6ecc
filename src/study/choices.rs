//! What each fighter's tactics come to, in words.

use serde::Serialize;

use crate::combat::{Attack, Defend, PowerUse, Profile};
use crate::ids::ProfileId;
use crate::notation::Feet;
use crate::rules::Shot;
use crate::tactics::{DefensePlan, Playbook};
use crate::words::listed;

/// A large battle would list thousands of pairs.
const MOST_FOES: usize = 6;

/// How one fighter, and those identical to it, fight one kind of foe.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chosen {
    pub side: String,
    pub fighter: String,
    pub against: String,
    pub attack: String,
    pub defense: String,
}

/// "Laser rifle, aimed (2 actions)".
pub fn attack_name(profile: &Profile, attack: &Attack) -> String {
    let shot = if attack.shot == Shot::Strike { String::new() } else { format!(", {}", attack.shot) };
    let actions = if attack.actions > 1 { format!(" ({} actions)", attack.actions) } else { String::new() };
    format!("{}{shot}{actions}", profile.sheet.weapons[attack.weapon].name)
}

/// Joins what holds at each distance, farthest first, leaving out what does not change.
fn by_distance(steps: impl Iterator<Item = (Feet, String)>) -> String {
    let mut steps: Vec<(Feet, String)> = steps.collect();
    steps.dedup_by(|nearer, farther| nearer.1 == farther.1);
    let step = |(index, (up_to, text)): (usize, &(Feet, String))| {
        if index == 0 { text.clone() } else { format!("within {up_to}: {text}") }
    };
    steps.iter().enumerate().map(step).collect::<Vec<String>>().join("; ")
}

/// Whether a profile's first choice is ever to advance on a foe.
fn advances(playbook: &Playbook, own: ProfileId, foe: ProfileId) -> bool {
    let distance = playbook.battle.farthest;
    playbook.first_attack(own, foe, distance).is_some_and(|attack| attack.up_to < distance)
}

/// The nearest that two fighters get by their first choices.
fn nearest(playbook: &Playbook, own: ProfileId, foe: ProfileId) -> Feet {
    let mut distance = playbook.battle.farthest;
    loop {
        let attacks = [playbook.first_attack(own, foe, distance), playbook.first_attack(foe, own, distance)];
        let reaches = attacks.into_iter().flatten().map(|attack| attack.up_to);
        match reaches.filter(|&up_to| up_to < distance).max() {
            Some(nearer) => distance = nearer,
            None => return distance,
        }
    }
}

fn attack(playbook: &Playbook, own: ProfileId, foe: ProfileId, nearest: Feet) -> String {
    let profile = &playbook.battle.profiles[own];
    let mut edges: Vec<Feet> = Vec::new();
    for &(up_to, _) in playbook.attack_plan(own, foe).attacks.steps() {
        edges.push(up_to);
        edges.extend(playbook.first_attack(own, foe, up_to).map(|attack| attack.up_to.min(up_to)));
    }
    edges.retain(|&edge| edge >= nearest);
    edges.sort_by(|a, b| b.cmp(a));
    let is_sheltered = profile.sheet.cover.is_some() && profile.attacks.iter().any(|attack| attack.is_ranged);
    let is_rider = profile.sheet.aboard.is_some();
    let words = |distance: Feet| match playbook.first_attack(own, foe, distance) {
        None => "nothing".to_owned(),
        Some(attack) if attack.up_to < distance && is_rider => "waits to get in range".to_owned(),
        Some(attack) if attack.up_to < distance && is_sheltered => {
            "keeps to its cover if it can harm from there".to_owned()
        }
        Some(attack) if attack.up_to < distance => "advances".to_owned(),
        Some(attack) => attack_name(profile, attack),
    };
    let casts = profile.sheet.cast_field.is_some() && playbook.wants_to_cast(own, foe, false);
    let attacks = by_distance(edges.into_iter().map(|edge| (edge, words(edge))));
    format!("{}{}{attacks}", before_attacks(profile), if casts { "casts its force field; " } else { "" })
}

/// What is asked first, and depends on how the fight stands.
fn before_attacks(profile: &Profile) -> String {
    let sheet = &profile.sheet;
    let when = if sheet.tactics.when.is_empty() { "" } else { "follows its when; " };
    let names: Vec<&str> = sheet.powers.iter().map(|power| power.name.as_str()).collect();
    if names.is_empty() || sheet.tactics.powers == PowerUse::Never {
        return when.to_owned();
    }
    format!("{when}uses {} if that is worth more; ", listed(&names, "or"))
}

fn defense(playbook: &Playbook, own: ProfileId, foe: ProfileId, nearest: Feet) -> String {
    let words = |plan: &DefensePlan| match plan {
        DefensePlan { strikes_back: Some(_), .. } => "strikes back at melee hits".to_owned(),
        DefensePlan { dodge_price: DefensePlan::NEVER_DODGES, .. } => "free defenses only".to_owned(),
        DefensePlan { dodge_price, .. } => format!("dodges when that stops {}% more hits", 5 * dodge_price),
    };
    match playbook.battle.profiles[own].sheet.tactics.defend {
        Defend::None => "no defense".to_owned(),
        Defend::Free => "free defenses only".to_owned(),
        Defend::Always => "always defends".to_owned(),
        Defend::Simultaneous => words(&DefensePlan {
            dodge_price: DefensePlan::NEVER_DODGES,
            strikes_back: playbook.counterblow(own, foe, |_| true),
        }),
        Defend::Auto => {
            let plans = playbook.defense_plans(own, foe);
            // While the foe is still advancing there is nothing to defend against.
            let is_attacked =
                |up_to: Feet| playbook.first_attack(foe, own, up_to).is_none_or(|attack| attack.up_to >= up_to);
            let matters = |up_to: Feet| up_to >= nearest && (is_attacked(up_to) || !advances(playbook, foe, own));
            let steps = plans.steps().iter().filter(|(up_to, _)| matters(*up_to));
            by_distance(steps.map(|(up_to, plan)| (*up_to, words(plan))).chain([(nearest, words(plans.at(nearest)))]))
        }
    }
}

pub fn chosen(playbook: &Playbook) -> Vec<Chosen> {
    let battle = &*playbook.battle;
    let name = |profile: ProfileId| battle.names[battle.profiles[profile].first].clone();
    let mut chosen: Vec<Chosen> = Vec::new();
    for (own, profile) in battle.profiles.iter_enumerated() {
        let first = chosen.len();
        for foe in battle.profiles_of(profile.side.other()).take(MOST_FOES) {
            let nearest = nearest(playbook, own, foe);
            let attack = attack(playbook, own, foe, nearest);
            let defense = defense(playbook, own, foe, nearest);
            match chosen[first..].iter_mut().find(|known| known.attack == attack && known.defense == defense) {
                Some(known) => known.against = format!("{}, {}", known.against, name(foe)),
                None => chosen.push(Chosen {
                    side: battle.encounter.sides[profile.side].name.clone(),
                    fighter: name(own),
                    against: name(foe),
                    attack,
                    defense,
                }),
            }
        }
    }
    chosen
}
