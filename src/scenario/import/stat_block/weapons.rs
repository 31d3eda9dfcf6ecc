//! Weapons in a stat block: under a title, on one line, or in prose.

use super::clauses::{SIGNED, before_next_label, bracketed, labeled, starts_with_figure};
use super::reader::{CONDITION, Reader};
use crate::notation::{Damage, Feet, Notation, Supply, plain};
use crate::scenario::import::damage::DICE;
use crate::scenario::import::draft::Draft;
use crate::scenario::import::figure::{MEGA, is_blank};
use crate::scenario::import::labels::{Section, Thing, is_filler, names_weapon};
use crate::scenario::import::{damage, fighter, pattern, weapon};

/// A longer name has taken in a part of a sentence.
const MOST_NAME_WORDS: usize = 6;

pattern!(DAMAGE_UNIT, r"[0-9] ?(?:points of )?(?:m\.? ?d\b(?:[^.]|$|\.(?:[^c]|$))|s\.?d\.?c|mega|damage|dmg)");
pattern!(FIXED_DAMAGE, r"^[0-9]+ (?:m\.?d|s\.?d\.?c)\.?$");
pattern!(
    NO_ATTACK,
    r"\b(?:heals?|healing|regenerat[a-z]*|restores?|recovers?|repairs?|regains?|takes?|suffers?|loses?|adds?|extra|additional|vulnerable)\b"
);
pattern!(
    OTHER_ROLL,
    r"^[0-9dx+* ]+(?:%|(?:minutes?|hours?|days?|melees?|rounds?|credits|feet|ft|years?|lbs?|pounds|per level|p\.?p\.?e|i\.?s\.?p)\b)"
);
pattern!(
    DEALS,
    r"(?:[ ,:=–—-]+|\b(?:that|which|each|does|do|doing|deals?|dealing|inflicts?|inflicting|causes?|for|is|at|can|damage|dmg|of))+$"
);
pattern!(
    NAME_AFTER,
    r"^(.*?(?:[0-9.]|md|sdc|damage)) (?:(?:with|on|from|per|for|by) )?(?:(?:an?|its|his|her|their|the) )?([a-z][a-z -]+)$"
);
pattern!(STRIKE_BONUS, r"^([+-] ?[0-9]+) (?:to )?(?:strike|hit)(?: on an aimed shot| when aimed)?\.?$");
pattern!(
    RANGE_WORDS,
    r"^(?:(?:with|has|and|an?|effective|maximum|range|of|is|out|up|to|at|reaches|reaching) )+| range$"
);
pattern!(
    PAYLOAD_WORDS,
    r"^(?:(?:and|it|holds|with|has|an?) )+|(?: (?:per|in an?) [a-z-]*)? ?(?:clip|magazine|drum|belt|payload)$"
);

/// The last weapon, while figures may still be about it.
#[derive(Clone, Copy)]
pub struct OpenWeapon {
    /// The last line that was about it.
    line: usize,
    /// Whether it has a title, and its figures under that.
    is_block: bool,
}

impl Reader {
    fn start_weapon(&mut self, name: &str) {
        let mut weapon = Draft::weapon(&self.place);
        let name = name.trim_matches([' ', ':', '-', '.']);
        if !name.is_empty() {
            weapon.read("name", &self.place, name);
        }
        if self.section == Section::Powers {
            weapon::mark_as_power(&mut weapon);
        }
        self.fighter.weapons.push(weapon);
        self.weapon = Some(OpenWeapon { line: self.number, is_block: false });
    }

    /// Starts a weapon whose name may have figures in brackets.
    fn start_named_weapon(&mut self, name: &str) {
        match bracketed(name).filter(|[_, note, _]| starts_with_figure(note) || damage::actions_in(note).is_some()) {
            Some([name, cost, _]) if self.section == Section::Powers && cost.parse::<u16>().is_ok() => {
                self.start_weapon(name);
                self.fighter.weapons.last_mut().into_iter().for_each(|weapon| weapon.set("cost", cost));
            }
            Some([name, note, _]) => {
                self.start_weapon(name);
                self.read_next(note);
            }
            None => self.start_weapon(name),
        }
    }

    /// The weapon that a figure is about: the one that a title names, or the open one unless that has the figure.
    fn weapon_for(&mut self, key: &str) -> &mut Draft {
        let has_figure = self.fighter.weapons.last().is_some_and(|weapon| weapon.has(key));
        if let Some(title) = self.title.take() {
            self.start_named_weapon(&title.text);
            self.opening = None;
            self.weapon = Some(OpenWeapon { line: self.number, is_block: true });
        } else if self.weapon.is_none_or(|open| has_figure && open.line != self.number) {
            self.start_weapon("");
        }
        self.weapon.iter_mut().for_each(|open| open.line = self.number);
        self.fighter.weapons.last_mut().expect("a weapon has been started")
    }

    fn is_in_weapon_line(&self) -> bool {
        let has_title = self.title.as_ref().is_some_and(|title| title.unlisted == Some(self.number));
        has_title || self.weapon.is_some_and(|open| open.line == self.number)
    }

    fn read_dice(&mut self, key: &str, text: &str, is_mega: bool) {
        let place = self.place.clone();
        let weapon = self.weapon_for(damage::key_of(text).unwrap_or(key));
        damage::read(weapon, key, &place, text);
        if is_mega {
            weapon.set("unit", "M.D.");
        }
    }

    pub fn read_weapon_label(&mut self, key: &'static str, note: &str, value: &str) -> bool {
        let is_damage = matches!(key, "damage" | "mega_damage");
        if is_damage && self.title.is_none() && (value.is_empty() || lists_attacks(value)) {
            self.open_section(Section::Weapons);
            self.lists_mega_damage = key == "mega_damage";
            self.read_next(value);
            return true;
        }
        let (value, rest) = before_next_label(value);
        self.read_next(rest);
        let place = self.place.clone();
        if key == "damage" && value.starts_with(['+', '-']) && !DICE.is_match(value) {
            fighter::read(&mut self.fighter, "damage_bonus", &place, value.trim_end_matches('.'));
        } else if is_damage && !is_blank(value) {
            self.read_dice(
                damage::key_of(note).unwrap_or("damage"),
                value,
                key == "mega_damage" || MEGA.is_match(note),
            );
        } else if matches!(key, "burst" | "pulse") && DICE.is_match(value) {
            self.read_dice(key, &format!("{value} {note}"), false);
        } else if key == "burst" {
            weapon::read(self.weapon_for("burst_shots"), "burst_shots", &place, value);
        } else if !is_blank(value) {
            if key == "rate_of_fire" && !weapon::BURST_SIZE.is_match(value) {
                self.leave(&format!("Rate of fire: {value}"));
            }
            let weapon = self.weapon_for(key);
            weapon::read(weapon, key, &place, value);
            weapon::length_unit(note).into_iter().for_each(|unit| weapon.set("range_unit", unit));
        }
        true
    }

    /// "Strike: +1" amid a weapon's figures. Returns whether it is the weapon's.
    pub fn read_weapon_strike(&mut self, value: &str) -> bool {
        let is_under_weapon = self.weapon.is_some_and(|open| open.is_block && open.line + 1 == self.number);
        let is_its_own = self.is_in_weapon_line() || is_under_weapon && self.fighter.has("strike");
        if is_its_own {
            let place = self.place.clone();
            weapon::read(self.weapon_for("strike"), "strike", &place, value);
        } else if is_under_weapon {
            self.fighter.assume("strike", "that the bonus to strike under a weapon is the fighter's");
        }
        is_its_own
    }

    /// P.P.E. or I.S.P. on a weapon's own line. Returns whether it is the weapon's.
    pub fn read_weapon_cost(&mut self, key: &str, value: &str) -> bool {
        let is_under_power = self.section == Section::Powers && self.weapon.is_some_and(|open| open.is_block);
        let is_its_own = ["ppe", "isp"].contains(&key) && (self.line_is_a_weapons() || is_under_power);
        if is_its_own {
            let place = self.place.clone();
            weapon::read(self.weapon_for(key), key, &place, value.trim_end_matches('.'));
        }
        is_its_own
    }

    /// "Bonus: +1 to strike" right under a weapon.
    pub fn read_weapon_bonus(&mut self, value: &str) -> bool {
        let Some(open) = self.weapon.filter(|open| open.line + 1 >= self.number && self.is_at_line_end()) else {
            return false;
        };
        let name = self.fighter.weapons.last().and_then(|weapon| weapon.text("name")).unwrap_or_default();
        let Some(found) = STRIKE_BONUS.captures(value).filter(|_| Thing::named(name) != Some(Thing::NaturalWeapon))
        else {
            return false;
        };
        let (place, is_plain) = (self.place.clone(), open.line == self.number || self.fighter.has("strike"));
        let weapon = self.weapon_for("strike");
        weapon.read("strike", &place, &found[1]);
        if !is_plain {
            weapon.assume("strike", "that the bonus under this weapon is its own");
        }
        true
    }

    /// A bare "2,000 ft", "20 shots", "+1 to strike" or "6D6 per pulse" after a weapon's dice.
    pub fn read_weapon_detail(&mut self, clause: &str) -> bool {
        let is_in_line = self.is_in_weapon_line();
        let is_next_line = self.weapon.is_some_and(|open| open.line + 1 == self.number) || self.title.is_some();
        if !is_in_line && !is_next_line {
            return false;
        }
        let (text, place) = (plain(clause), self.place.clone());
        let has_unit = !text.ends_with(|c: char| c.is_ascii_digit());
        let range = RANGE_WORDS.replace_all(&text, "");
        let payload =
            PAYLOAD_WORDS.replace_all(&text, "").replacen("-shot", " shot", 1).replacen("-round", " round", 1);
        let dice = clause.trim_start_matches("or ");
        if DICE.is_match(dice) {
            let is_bare = DICE.find(dice).is_some_and(|found| found.start() == 0) && name_after(dice).is_none();
            let is_own = is_bare || damage::key_of(dice).is_some() && !names_weapon(dice);
            if is_own && !OTHER_ROLL.is_match(dice) {
                self.read_dice("damage", dice, false);
                return true;
            }
            return false;
        }
        if text == "melee" && is_in_line {
            return true;
        }
        if has_unit && Feet::parse(&range).is_ok() {
            weapon::read(self.weapon_for("range"), "range", &place, &range);
        } else if has_unit && text.contains("clips") && !text.contains("shot") && Supply::parse(clause).is_ok() {
            weapon::read(self.weapon_for("clips"), "clips", &place, clause);
        } else if has_unit
            && payload.contains(' ')
            && (Supply::parse(&payload).is_ok() || weapon::BURSTS.is_match(&payload) && payload.ends_with("bursts"))
        {
            weapon::read(self.weapon_for("payload"), "payload", &place, &payload);
        } else if let Some(found) = STRIKE_BONUS.captures(clause).filter(|_| is_in_line) {
            weapon::read(self.weapon_for("strike"), "strike", &place, &found[1]);
        } else if let Some(actions) = damage::actions_in(clause).filter(|_| is_in_line || !clause.contains("per")) {
            weapon::read(self.weapon_for("actions"), "actions", &place, actions);
        } else if weapon::BURST_SIZE.is_match(clause) {
            return weapon::read_burst_size(self.weapon_for("burst_shots"), &place, clause);
        } else {
            return false;
        }
        true
    }

    /// Whether dice under this name are an attack's. `text` starts with them.
    fn is_attack(&self, name: &str, text: &str) -> bool {
        let has_unit = DAMAGE_UNIT.is_match(text);
        let is_shown = match self.section {
            Section::Weapons => true,
            Section::Locations => has_unit,
            _ => has_unit || names_weapon(name) || self.line_has_range,
        };
        is_shown && !NO_ATTACK.is_match(name) && !CONDITION.is_match(name) && !OTHER_ROLL.is_match(text)
    }

    /// "Rifle: 3D6 M.D." and "Rifle: Damage 3D6".
    pub fn read_named_attack(&mut self, name: &str, value: &str) -> bool {
        let Some(dice) = DICE.find(value).or(FIXED_DAMAGE.find(value).filter(|_| names_weapon(name))) else {
            let is_weapon = names_weapon(name) || self.section == Section::Weapons;
            let has_figures = is_weapon && labeled(value).is_some_and(|found| !found.has_colon || value.contains(':'));
            if has_figures && value.to_lowercase().starts_with("range") {
                self.drop_title();
                self.start_named_weapon(name);
                self.read_next(value);
                return true;
            }
            return false;
        };
        let (before, from_dice) = value.split_at(dice.start());
        if damage::key_of(name).is_some() && !names_weapon(name) && (self.weapon.is_some() || self.title.is_some()) {
            self.read_dice("damage", &format!("{name} {value}"), false);
            return true;
        }
        let is_prose = !DEALS.replace(before, "").is_empty() && labeled(value).is_none() && !names_weapon(name);
        if !self.is_attack(name, from_dice) || NO_ATTACK.is_match(before) || before.ends_with('+') || is_prose {
            return false;
        }
        self.drop_title();
        self.start_named_weapon(name);
        if labeled(value).is_some() {
            self.read_next(value);
        } else {
            self.read_own_dice(value);
        }
        true
    }

    fn read_own_dice(&mut self, text: &str) {
        let (text, rest) = before_next_label(text);
        self.read_next(rest);
        let is_mega = self.lists_mega_damage && self.section == Section::Weapons;
        match bracketed(text).filter(|[dice, ..]| Damage::parse(dice).is_ok() && Damage::parse(text).is_err()) {
            Some([dice, details, ""]) if !DICE.is_match(details) && damage::key_of(details).is_none() => {
                self.read_dice("damage", dice, is_mega);
                self.read_next(details);
            }
            _ => self.read_dice("damage", text, is_mega),
        }
    }

    /// "Rifle (3D6 M.D., 1,500 ft)", "its bite does 2D6" and "2D6 with a bite".
    pub fn read_attack_phrase(&mut self, clause: &str) -> bool {
        let Some(dice) = DICE.find(clause) else { return false };
        let (before, from_dice) = clause.split_at(dice.start());
        if NO_ATTACK.is_match(before) || CONDITION.is_match(before) || before.ends_with('+') {
            return false;
        }
        let in_brackets = bracketed(clause).filter(|[name, inner, _]| DICE.is_match(inner) && !DICE.is_match(name));
        let (name, figures) = match (in_brackets, self.gist_of_name(before)) {
            (Some([name, inner, _]), _) => (self.gist_of_name(name), inner),
            (None, "") => name_after(from_dice).unwrap_or(("", from_dice)),
            (None, name) => (name, from_dice),
        };
        let words = name.split(' ').count();
        if name.is_empty() || words > MOST_NAME_WORDS || !self.is_attack(name, from_dice) {
            return false;
        }
        self.drop_title();
        self.start_named_weapon(name);
        let is_in_sentence = !clause.starts_with(name) && self.section != Section::Weapons;
        if is_in_sentence && !names_weapon(name) {
            self.weapon_for("").assume("name", "that this is one of its weapons");
        }
        match in_brackets {
            Some([_, inner, rest]) => self.read_next(&format!("{inner}; {}", rest.trim_start_matches(['.', ':', '-']))),
            None => self.read_own_dice(figures),
        }
        true
    }

    /// The weapon's name in "she carries a rusty pike that does".
    fn gist_of_name<'t>(&self, words: &'t str) -> &'t str {
        let words = words[..DEALS.find(words).map_or(words.len(), |verb| verb.start())].trim();
        let is_lead_in = |word: &str| {
            is_filler(word) && word != "and" && (word.starts_with(char::is_lowercase) || words.starts_with(word))
        };
        let mut start = 0;
        let mut at = 0;
        for word in words.split_inclusive(' ') {
            at += word.len();
            let is_inside_name = names_weapon(&words[start..at]) && !names_weapon(&words[at..]);
            if (is_lead_in(word.trim()) || start + word.len() == at && word == "and ") && !is_inside_name {
                start = at;
            }
        }
        &words[start..]
    }
}

/// The weapon and its dice in "2D6 M.D. with its claws".
fn name_after(text: &str) -> Option<(&str, &str)> {
    let (_, [dice, name]) = NAME_AFTER.captures(text.trim_end_matches('.'))?.extract();
    let is_mode = damage::key_of(name).is_some() || Damage::parse(text).is_ok();
    (names_weapon(name) && !is_mode && !SIGNED.is_match(name)).then_some((name, dice))
}

/// "Punch 3D6" or "3D6 on a punch", where one weapon's dice could have stood.
fn lists_attacks(value: &str) -> bool {
    let Some(dice) = DICE.find(value) else { return false };
    let before = &value[..dice.start()];
    names_weapon(before) && damage::key_of(before).is_none()
        || name_after(value).is_some_and(|(name, _)| Thing::named(name) == Some(Thing::NaturalWeapon))
}
