//! What each fighter's tactics come to, in words.

use serde::Serialize;

use crate::combat::{Attack, Battle, Defend, Guard, Profile};
use crate::notation::Feet;
use crate::rules::Shot;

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
fn advances(battle: &Battle, own: usize, foe: usize) -> bool {
    let first = battle.plan(own, foe).at(battle.encounter.distance).first();
    first.is_some_and(|choice| battle.profiles[own].attacks[choice.attack].up_to < battle.encounter.distance)
}

/// The nearest that two fighters get by their first choices.
fn nearest(battle: &Battle, own: usize, foe: usize) -> Feet {
    let mut distance = battle.encounter.distance;
    let goal = |own: usize, foe: usize, distance: Feet| {
        battle.plan(own, foe).at(distance).first().map(|choice| battle.profiles[own].attacks[choice.attack].up_to)
    };
    while let Some(nearer) = [goal(own, foe, distance), goal(foe, own, distance)]
        .into_iter()
        .flatten()
        .filter(|&up_to| up_to < distance)
        .max()
    {
        distance = nearer;
    }
    distance
}

fn attack(battle: &Battle, own: usize, foe: usize, nearest: Feet) -> String {
    let (profile, plan) = (&battle.profiles[own], battle.plan(own, foe));
    let edges = plan.choices.steps().iter().flat_map(|(up_to, choices)| {
        [Some(*up_to), choices.first().map(|choice| profile.attacks[choice.attack].up_to.min(*up_to))]
    });
    let mut edges: Vec<Feet> = edges.flatten().filter(|&edge| edge >= nearest).collect();
    edges.sort_by(|a, b| b.cmp(a));
    let steps = edges.into_iter().map(|edge| {
        let attack = plan.at(edge).first().map(|choice| &profile.attacks[choice.attack]);
        (
            edge,
            attack.map_or("nothing".to_owned(), |attack| {
                if attack.up_to < edge { "advances".to_owned() } else { attack_name(profile, attack) }
            }),
        )
    });
    let casts = profile.sheet.cast_field.is_some() && profile.wants_to_cast(plan.is_cast_worthwhile);
    format!("{}{}", if casts { "casts its force field; " } else { "" }, by_distance(steps))
}

fn defense(battle: &Battle, own: usize, foe: usize, nearest: Feet) -> String {
    let words = |guard: &Guard| match guard {
        Guard { strikes_back: Some(_), .. } => "strikes back at melee hits".to_owned(),
        Guard { dodge_price: Guard::NEVER_DODGES, .. } => "free defenses only".to_owned(),
        Guard { dodge_price, .. } => format!("dodges when that stops {}% more hits", 5 * dodge_price),
    };
    match battle.profiles[own].sheet.tactics.defend {
        Defend::None => "no defense".to_owned(),
        Defend::Free => "free defenses only".to_owned(),
        Defend::Always => "always defends".to_owned(),
        Defend::Auto | Defend::Simultaneous => {
            let steps = battle.guards(own, foe).steps().iter().filter(|(up_to, _)| *up_to >= nearest);
            // While the foe is still advancing there is nothing to defend against.
            let is_attacked = |up_to: Feet| {
                battle
                    .plan(foe, own)
                    .at(up_to)
                    .first()
                    .is_none_or(|choice| battle.profiles[foe].attacks[choice.attack].up_to >= up_to)
            };
            let last = battle.guard(own, foe, nearest);
            let steps = steps.filter(|(up_to, _)| is_attacked(*up_to) || !advances(battle, foe, own));
            by_distance(steps.map(|(up_to, guard)| (*up_to, words(guard))).chain([(nearest, words(last))]))
        }
    }
}

pub fn chosen(battle: &Battle) -> Vec<Chosen> {
    let name =
        |profile: usize| battle.first_of(profile).map(|fighter| battle.names[fighter].clone()).unwrap_or_default();
    let mut chosen: Vec<Chosen> = Vec::new();
    for (own, profile) in battle.profiles.iter().enumerate() {
        let first = chosen.len();
        for foe in (0..battle.profiles.len()).filter(|&foe| battle.profiles[foe].side != profile.side).take(MOST_FOES) {
            let nearest = nearest(battle, own, foe);
            let (attack, defense) = (attack(battle, own, foe, nearest), defense(battle, own, foe, nearest));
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
