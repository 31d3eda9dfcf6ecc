//! Bonuses as sentences give them: "+3 to strike, parry and dodge".

use super::clauses::{SIGNED, before_next_label, known_start, starts_with_figure};
use super::reader::{CONDITION, Reader};
use crate::scenario::import::fighter;
use crate::scenario::import::labels::{Label, Section, save_against};

pub fn is_bonus(key: &str) -> bool {
    const BONUSES: [&str; 9] = [
        "initiative",
        "strike",
        "ranged_strike",
        "parry",
        "dodge",
        "auto_dodge",
        "roll_with_impact",
        "damage_bonus",
        "horror_save",
    ];
    BONUSES.contains(&key) || key.starts_with("saves.")
}

fn is_save(key: &str) -> bool {
    key.contains("save")
}

/// The key that a bonus to this goes to. `are_saves` is for a list that began with one.
fn bonus_key(name: &str, are_saves: bool) -> Option<&'static str> {
    let name = name.trim().trim_start_matches("to ").trim_start_matches("on ").trim_start_matches("for ");
    match Label::of(name) {
        _ if are_saves && save_against(name).is_some() => save_against(name),
        Some(Label::Fighter("horror_factor")) => Some("horror_save"),
        Some(Label::Weapon("damage")) => Some("damage_bonus"),
        Some(Label::Fighter(key)) if is_bonus(key) => Some(key),
        _ if name.starts_with("roll with") => Some("roll_with_impact"),
        _ => None,
    }
}

/// "Parry with swords" is a bonus for some cases only.
fn is_limited(name: &str) -> bool {
    let name = name.trim().trim_start_matches("to ");
    known_start(name).is_some_and(|(start, rest)| bonus_key(start, false).is_some() && !rest.is_empty())
}

impl Reader {
    /// A threat and its bonus, under a heading of saves.
    pub fn read_save(&mut self, threat: &str, value: &str) -> bool {
        // A Horror Factor of one's own has no sign.
        let is_own = |key: &str| key == "horror_save" && !value.starts_with(['+', '-']);
        let Some(key) = save_against(threat).filter(|key| starts_with_figure(value) && !is_own(key)) else {
            return false;
        };
        let (value, rest) = before_next_label(value);
        self.read_next(rest);
        fighter::read(&mut self.fighter, key, &self.place, value.trim_end_matches('.'));
        true
    }

    pub fn read_bonus_phrase(&mut self, clause: &str) -> bool {
        let gist = self.gist(clause).trim_end_matches('.');
        let Some(figure) = SIGNED.captures(gist).and_then(|found| found.get(1)) else { return false };
        let (before, after) = (gist[..figure.start()].trim(), gist[figure.end()..].trim());
        // "+2 strike +3 parry" runs on.
        let (after, rest) = after.split_at(after.find(" +").filter(|_| before.is_empty()).unwrap_or(after.len()));
        if !before.is_empty() && !after.is_empty() || after.starts_with('%') || CONDITION.is_match(gist) {
            return false;
        }
        let list = [before, after].concat().to_lowercase();
        let mut are_saves = self.section == Section::Saves;
        let (mut keys, mut others): (Vec<&str>, Vec<&str>) = Default::default();
        for name in list.split([',', '&']).flat_map(|part| part.split(" and ")).filter(|name| !name.trim().is_empty()) {
            let names: Vec<&str> =
                if bonus_key(name, are_saves).is_some() { vec![name] } else { name.split('/').collect() };
            for name in names {
                match bonus_key(name, are_saves) {
                    Some(key) => keys.push(key),
                    None if is_limited(name) => return false,
                    None => others.push(name.trim()),
                }
                are_saves |= keys.last().is_some_and(|key| is_save(key)) || name.contains("save");
            }
        }
        if keys.is_empty() {
            return false;
        }
        self.read_next(rest);
        for key in keys {
            fighter::read(&mut self.fighter, key, &self.place, figure.as_str());
        }
        others.iter().for_each(|name| self.leave(&format!("{} {name}", figure.as_str())));
        true
    }
}
