//! A fighter's own figures in a stat block.

use super::bonuses::is_bonus;
use super::clauses::{
    before_next_label, bracketed, has_digit, known_start, labeled, starts_with_figure, without_full_stop,
};
use super::reader::{CONDITION, Reader};
use crate::scenario::import::damage::DICE;
use crate::scenario::import::draft::Draft;
use crate::scenario::import::figure::is_blank;
use crate::scenario::import::labels::{Label, Section, Thing, Unused, is_filler, names_weapon};
use crate::scenario::import::{fighter, pattern};
use crate::words::{folded, quoted};

pattern!(FIGURE_FIRST, r"^([0-9][0-9,dx+]*|[a-z]+)(?: \([0-9]+\))? (.+)$");
pattern!(KIND_OF_ATTACKS, r"^(?:(?:hand[ -]to[ -]hand|melee|physical|total|combat) )+(?:attack|action)");
pattern!(CRITICAL, r"^(?:critical|crit)s?(?: strikes?| hits?)? (on .*)$");
pattern!(TRAINING, r"\b(?:hand[ -]to[ -]hand|hth|h2h)\b");
pattern!(ANOTHER_AMOUNT, r"^(?:\(|or\b|plus\b)");

const OF_A_BODY: [&str; 6] = ["sdc", "spd", "ps", "pp", "pe", "attacks"];

impl Reader {
    /// `note` stood in brackets in the label.
    pub fn read_stat(&mut self, key: &'static str, note: &str, value: &str) -> bool {
        let is_location = matches!(Label::of(note), Some(Label::Unused(Unused::Location)));
        if is_location || !note.is_empty() && (is_bonus(key) || CONDITION.is_match(note)) {
            return false;
        }
        if let Some(section) = list_headed(key, value).filter(|_| self.section != Section::Armor) {
            self.open_section(section);
            self.read_next(value);
            return true;
        }
        let (value, rest) = before_next_label(value);
        self.read_next(rest);
        if key == "name" {
            self.read_name(value);
        } else if !(key == "strike" && self.read_weapon_strike(value)
            || self.read_weapon_cost(key, value)
            || self.read_armor_stat(key, note, value))
        {
            self.read_own_stat(key, value);
        }
        if !note.is_empty() && !is_blank(value) {
            self.fighter.assume(key, format!("that the {key} marked {} is the one to use", quoted(note)));
        }
        true
    }

    fn read_name(&mut self, name: &str) {
        self.mark_opening(true);
        match self.section {
            Section::Weapons => self.set_title(name, Some(self.number)),
            Section::Armor => {}
            _ => self.fighter.read("name", &self.place, without_full_stop(name)),
        }
    }

    fn read_own_stat(&mut self, key: &'static str, value: &str) {
        if Draft::LIFE.contains(&key) && has_digit(value) {
            self.look_for_another_character(key);
        }
        self.doubt_owner(key);
        let stays = match self.section {
            Section::Locations => ["main_body", "armor.head", "total_mdc", "force_field"].contains(&key),
            Section::Notes => true,
            _ => false,
        };
        if !stays {
            self.open_section(Section::Main);
        }
        if self.section == Section::Locations && key != "total_mdc" {
            self.locations.add(value);
        }
        // "27 (punch 3D6 M.D.)" and "Expert (5 attacks)".
        let value = match bracketed(value) {
            Some([own, inner, ""]) if is_attack(inner) || key == "hand_to_hand.style" && inner.contains("attack") => {
                self.read_next(inner);
                own
            }
            _ => value,
        };
        if key == "hand_to_hand.style" && starts_with_figure(value) {
            return self.read_next(value);
        }
        fighter::read(&mut self.fighter, key, &self.place, value.trim_end_matches(['.', ' ']));
    }

    /// A title after a gap, with a body's figures under it but no Hit Points, may be a pet's or a vehicle's.
    fn doubt_owner(&mut self, key: &str) {
        let is_set_apart = self.opening.is_some_and(|opening| opening.is_plain) && self.next_character.is_none();
        if let Some(title) = self.title.as_ref().filter(|_| is_set_apart && OF_A_BODY.contains(&key)) {
            self.fighter.assume("", format!("that the figures under {} are the fighter's own", quoted(&title.text)));
        }
    }

    fn look_for_another_character(&mut self, key: &str) {
        let Some(opening) = self.opening else { return };
        let is_repeated = self.fighter.has(key) || key == "main_body" && !self.fighter.has("hp") && opening.is_plain;
        // A main body under Hit Points is more often armor.
        let is_other_kind = match key {
            "hp" => true,
            "mdc" => self.fighter.has_any(&["hp", "main_body"]),
            _ => false,
        };
        if is_repeated || is_other_kind && opening.is_plain {
            self.next_character = Some(opening.index);
        }
    }

    /// "HP/SDC: 22/35" and "Parry/Dodge: +3".
    pub fn read_several_stats(&mut self, labels: &str, value: &str) -> bool {
        let key = |label: &str| if let Some(Label::Fighter(key)) = Label::of(label) { Some(key) } else { None };
        let labels = labels.split(['/', '&']).flat_map(|label| label.split(" and "));
        let Some(keys) = labels.map(key).collect::<Option<Vec<&str>>>() else { return false };
        let (value, rest) = before_next_label(value);
        let values: Vec<&str> = value.split('/').map(str::trim).collect();
        let is_shared = values.len() == 1 && keys.iter().all(|key| is_bonus(key));
        if keys.len() != values.len() && !is_shared {
            return false;
        }
        self.read_next(rest);
        for (key, value) in keys.into_iter().zip(values.into_iter().cycle()) {
            self.read_own_stat(key, value);
        }
        true
    }

    /// The clause from its first word that says something, past "it has a" and the fighter's name.
    pub fn gist<'t>(&self, clause: &'t str) -> &'t str {
        let name = self.name().unwrap_or_default();
        let is_in_name = |word: &str| name.split(' ').any(|part| folded(part) == folded(word.trim_end_matches("'s")));
        let mut rest = clause;
        while let Some((_, after)) =
            rest.split_once(' ').filter(|(word, _)| !has_digit(word) && (is_filler(word) || is_in_name(word)))
        {
            rest = after.trim_start();
        }
        rest
    }

    /// "It has a Horror Factor of 12", "32 Hit Points" and "six attacks per melee".
    pub fn read_stat_phrase(&mut self, clause: &str) -> bool {
        let gist = self.gist(clause).trim_end_matches('.');
        if CONDITION.is_match(gist) {
            return false;
        }
        if gist.len() < clause.trim_end_matches('.').len() && labeled(gist).is_some() {
            self.read_next(gist);
            return true;
        }
        if let Some(found) = CRITICAL.captures(gist) {
            self.read_own_stat("critical", &found[1]);
            return true;
        }
        if TRAINING.is_match(gist) && fighter::STYLE.is_match(gist) {
            self.read_own_stat("hand_to_hand.style", gist);
            return true;
        }
        let Some((key, figure, rest)) = figure_first(gist) else { return false };
        if ANOTHER_AMOUNT.is_match(rest) {
            return self.read_stat(key, "", &format!("{figure} {rest}"));
        }
        let is_whole = rest.is_empty() || starts_with_figure(rest);
        if is_whole {
            self.read_next(rest);
            self.read_stat(key, "", figure);
        }
        is_whole
    }
}

/// A key, the figure before its label, and what follows.
fn figure_first(text: &str) -> Option<(&'static str, &str, &str)> {
    let (_, [figure, words]) = FIGURE_FIRST.captures(text).filter(|_| starts_with_figure(text))?.extract();
    let words = &words[KIND_OF_ATTACKS.find(words).map_or(0, |kind| kind.end() - "attack".len())..];
    let (label, rest) = known_start(words)?;
    match Label::of(label)? {
        // "2D6 S.D.C." is more often a blow than a pool.
        Label::Fighter("sdc") if DICE.is_match(figure) => None,
        Label::Fighter(key) if !is_bonus(key) && key != "name" => Some((key, figure, rest)),
        _ => None,
    }
}

fn is_attack(text: &str) -> bool {
    DICE.is_match(text) && names_weapon(text)
}

/// The section that a label opens if a list stands in place of its figure.
fn list_headed(key: &str, value: &str) -> Option<Section> {
    let is_location = |label: &str| {
        matches!(Label::of(label), Some(Label::Fighter("main_body" | "armor.head") | Label::Unused(Unused::Location)))
    };
    let names_location = labeled(value).is_some_and(|found| is_location(found.label))
        || value.split_once(' ').is_some_and(|(_, label)| is_location(label));
    match key {
        "mdc" if value.is_empty() || names_location => Some(Section::Locations),
        "mdc" if !starts_with_figure(value) && Thing::named(value) == Some(Thing::Armor) => Some(Section::Armor),
        "attacks" if value.is_empty() || !starts_with_figure(value) && DICE.is_match(value) => Some(Section::Weapons),
        _ => None,
    }
}
