//! One character, pasted as the books print it.
//!
//! Each line is cut into clauses. A clause is understood whole or listed as left; a known label with
//! an unclear value is an error.

use std::sync::LazyLock;

use regex::Regex;

use super::Import;
use super::draft::{Draft, SHARED_UNIT, party};
use crate::input::{Error, Place, Result, Source};
use crate::notation::{Damage, Feet, Notation, Supply, Unit, plain};
use crate::words::{folded, quoted};

const MOST_BYTES: usize = 30_000;

macro_rules! pattern {
    ($name:ident, $pattern:expr) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(concat!("(?i)", $pattern)).expect("the pattern is valid"));
    };
}

pattern!(BULLET, r"^(?:[-–•*#>\s]+|\d{1,2}[.)]\s+)");
// Labels that start a clause even with no comma before them: "HP: 32 SDC: 45", "P.S. 14 P.E. 12".
pattern!(
    RUN_ON,
    r"([\d.)])\s+((?:hit points|h\.?p\.?|s\.?d\.?c\.?|m\.?d\.?c\.?|attacks[a-z ]*|range|payload|damage)\s*:|(?:i\.?q|m\.?[ea]|p\.p\.e|ppe|p\.?[spbe]|spd|a\.r)\.?:?\s*\d)"
);
pattern!(
    BARE_LABEL,
    r"^(hit points|h\.?p\.?|s\.?d\.?c\.?|m\.?d\.?c\.?|p\.?[spe]\.?|spd\.?|speed|a\.?r\.?|attacks(?: per melee)?|horror factor|range|payload|damage)\s+(?:of\s+)?(\d.*)$"
);
pattern!(DASHED, r"^(.+?)\s*(?:\s-|[–—=]|\.{3,})\s*(\d.*)$");
pattern!(BRACKETED, r"^([^():]+?)\s*\((\d*\s?d\d.*)\)\.?$");
pattern!(NAME_AND_DICE, r"^(.*?[a-z])\s+(\d+\s?d\d.*)$");
pattern!(WEAPON_BONUS, r"^bonus(?:es)?:\s*([+-]\s?\d+) to strike\.?$");
pattern!(UNIT, r"[\d ](?:m\.?d|s\.?d\.?c|mega|damage)");
pattern!(DICE, r"^\d*\s?d\s?\d");
pattern!(BONUS_FIRST, r"^([+-]\s?\d+)\s*(?:to |on |for )?(.*)$");
pattern!(BONUS_LAST, r"^(.*?):?\s*([+-]\s?\d+)$");
pattern!(
    CRITICAL,
    r"^critical(?: strike)?:? (?:on )?(?:an? )?(?:natural |unmodified )?(\d+)(?:\s?-\s?20| or (?:20|higher|better))?$"
);
pattern!(POOL, r"^(?:(.*?)\s*[(:-]?\s*)??(\d[\d,]*)\s*([ms])\.?d\.?c\.?\)?\.?$");
pattern!(
    RAPID,
    r"^(.*?)\s+(?:(?:per|for an?|on an?|with an?) (?:[a-z]+[ -]){0,2}?)?(pulse|burst)(?: burst| blast)?\.?$"
);

pub fn stat_block(text: &str, name: &str) -> Result<Import> {
    if text.len() > MOST_BYTES {
        return Err(Error::usage(
            format!("{name} is over the limit of {MOST_BYTES} bytes for a stat block"),
            "paste one character at a time",
        ));
    }
    let source = Source::new(name, text, None);
    let start = Place::new(&source, 0);
    let mut reader = BlockReader {
        fighter: Draft::new(&start),
        place: start.clone(),
        section: Section::None,
        run: Run::None,
        line_has_range: false,
        title: None,
        assumed: Vec::new(),
        left: Vec::new(),
    };
    let mut offset = 0;
    for line in text.split('\n') {
        reader.place = Place::new(&source, offset);
        reader.read_line(line)?;
        offset += line.len() + 1;
    }
    reader.finish()?;
    Ok(Import { party: party(&start, vec![reader.fighter]), assumed: reader.assumed, left: reader.left })
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    None,
    Locations,
    Weapons,
}

/// What a clause with no label of its own continues.
#[derive(Clone, PartialEq)]
enum Run {
    None,
    /// With the last figure, which "+3 to strike, parry and dodge" carries on.
    Bonuses(Option<String>),
    Weapon,
    Armor,
}

struct BlockReader {
    fighter: Draft,
    place: Place,
    section: Section,
    run: Run,
    line_has_range: bool,
    /// A line with no label, which names a weapon if one's figures follow.
    title: Option<(String, Place)>,
    assumed: Vec<String>,
    left: Vec<String>,
}

/// Cuts at commas, semicolons and full stops, but not inside brackets, numbers or "M.D."
fn clauses(line: &str) -> Vec<String> {
    let line = RUN_ON.replace_all(line, "$1; $2");
    let line = RUN_ON.replace_all(&line, "$1; $2");
    let (mut clauses, mut depth, mut start): (Vec<String>, i32, usize) = (Vec::new(), 0, 0);
    for (at, c) in line.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        let after = &line[at + c.len_utf8()..];
        let word = line[start..at].rsplit(' ').next().unwrap_or("");
        let ends = match c {
            ';' | '|' | '\t' => true,
            ',' => !(word.ends_with(|c: char| c.is_ascii_digit()) && after.starts_with(|c: char| c.is_ascii_digit())),
            '.' => {
                let is_abbreviation =
                    word.contains('.') || word.len() == 1 && !word.ends_with(|c: char| c.is_ascii_digit());
                let is_short_word =
                    matches!(folded(word).as_str(), "spd" | "vs" | "max" | "sgt" | "lt" | "dr" | "capt" | "mr" | "st");
                after.starts_with(' ')
                    && !after.trim_start().starts_with(|c: char| c == '(' || c.is_lowercase())
                    && !is_abbreviation
                    && !is_short_word
            }
            _ => false,
        };
        if ends && depth <= 0 {
            clauses.push(line[start..at].trim().to_owned());
            start = at + 1;
        }
    }
    clauses.push(line[start..].trim().to_owned());
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

fn bonus_key(written: &str) -> Option<&'static str> {
    Some(match folded(written).trim_start_matches("to") {
        "strike" => "strike",
        "parry" => "parry",
        "dodge" => "dodge",
        "initiative" | "init" => "initiative",
        "autododge" | "automaticdodge" => "auto_dodge",
        "damage" | "sdcdamage" | "damagebonus" => "damage_bonus",
        "rangedstrike" | "strikewithguns" | "strikewithrangedweapons" => "ranged_strike",
        "savevshorrorfactor" | "savevshf" | "saveagainsthorrorfactor" => "horror_save",
        roll if roll == "roll" || roll.starts_with("rollwith") => "roll_with_impact",
        _ => return None,
    })
}

impl BlockReader {
    fn leave(&mut self, text: &str, place: &Place) {
        self.left.push(format!("line {}: {}", place.line(), quoted(text)));
    }

    fn drop_title(&mut self) {
        if let Some((title, place)) = self.title.take() {
            self.leave(&title, &place);
        }
    }

    fn set(&mut self, path: &[&'static str], value: &str) -> Result<bool> {
        if self.fighter.has(path) {
            return Err(Error::at(
                &self.place,
                format!("{} is given a second time", path.join(".")),
                "keep one, and paste one character at a time",
            ));
        }
        self.fighter.set(path, &self.place, value.trim().trim_end_matches('.'));
        Ok(true)
    }

    fn read_line(&mut self, line: &str) -> Result<()> {
        let line = line.replace("**", "").replace('\u{a0}', " ");
        let is_penalty =
            line.trim_start().strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let line = if is_penalty { line.trim().into() } else { BULLET.replace(line.trim(), "") };
        let follows_weapon = self.run == Run::Weapon;
        if !matches!(self.run, Run::Bonuses(_)) || line.is_empty() {
            self.run = Run::None;
        }
        let clauses = clauses(&line);
        let mut unread: Vec<&str> = Vec::new();
        if let Some(found) = WEAPON_BONUS.captures(&line).filter(|_| follows_weapon) {
            self.assumed.push(format!("that the bonus on line {} is the weapon's", self.place.line()));
            return self.set_weapon("strike", &found[1]).map(drop);
        }
        self.line_has_range = plain(&line).contains("range");
        // "When flying: +4 to dodge, +2 to parry": what follows an unknown label is about something else.
        let mut is_aside = false;
        for clause in &clauses {
            let label = clause.split_once(':').map(|(label, _)| folded(label));
            let is_read = !(is_aside && label.is_none()) && self.read_clause(clause)?;
            if let Some(label) = label {
                is_aside = !is_read
                    && !["attributes", "bonuses", "combatbonuses", "combat", "armor", "bodyarmor"]
                        .contains(&label.as_str());
            }
            unread.extend((!is_read).then_some(clause.as_str()));
        }
        let is_title = !unread.is_empty()
            && unread.len() == clauses.len()
            && !line.trim_end_matches(':').contains(':')
            && line.len() <= 60;
        if is_title && self.fighter.is_empty() && self.fighter.weapons.is_empty() && self.section == Section::None {
            self.assumed.push(format!("that the first line, {}, is the name", quoted(&line)));
            self.fighter.set(&["title"], &self.place, line.trim_end_matches(':'));
        } else if is_title {
            self.drop_title();
            self.title = Some((line.trim_end_matches([':', '.']).to_owned(), self.place.clone()));
        } else if !unread.is_empty() {
            self.leave(&unread.join(", "), &self.place.clone());
        }
        Ok(())
    }

    /// Returns whether the clause was understood.
    fn read_clause(&mut self, clause: &str) -> Result<bool> {
        let captured = |pattern: &Regex| {
            pattern
                .captures(clause)
                .map(|found| (found.get(1).map_or("", |m| m.as_str()), found.get(2).map_or("", |m| m.as_str())))
        };
        let labeled = clause.split_once(':').filter(|(label, _)| !label.contains('(') || label.contains(')'));
        if let Some((label, value)) =
            labeled.or_else(|| captured(&BARE_LABEL)).or_else(|| captured(&BRACKETED)).or_else(|| captured(&DASHED))
        {
            return self.read_labeled(label.trim(), value.trim());
        }
        if matches!(folded(clause).as_str(), "mdcbylocation" | "weapons" | "weaponsystems" | "bonuses") {
            return self.read_labeled(clause, "");
        }
        let is_understood = match self.run {
            Run::Weapon => self.read_weapon_detail(clause)?,
            Run::Armor => return self.read_armor(clause),
            Run::Bonuses(_) | Run::None => self.read_bonus(clause)?,
        };
        if is_understood {
            return Ok(true);
        }
        match captured(&NAME_AND_DICE).filter(|_| self.section == Section::Weapons) {
            Some((name, dice)) => self.read_labeled(name, dice),
            None => Ok(false),
        }
    }

    fn read_labeled(&mut self, label: &str, value: &str) -> Result<bool> {
        let name = folded(label);
        // "Spd 22 (15 mph)": the bracket only converts the score.
        let score = value.split('(').next().unwrap_or(value);
        let run = std::mem::replace(&mut self.run, Run::None);
        match name.as_str() {
            "name" | "charactername" | "realname" if self.section != Section::Weapons => self.set(&["name"], value),
            "hitpoints" | "hp" => self.set(&["hp"], value),
            "sdc" | "mdc" if run == Run::Armor => self.read_armor(&format!("{value} {name}")),
            "sdc" | "physicalsdc" => self.set(&["sdc"], value),
            "mdc" => self.set(&["mdc"], value),
            "pe" => self.set(&["pe"], score),
            "pp" => self.set(&["pp"], score),
            "ps" => self.set(&["ps"], score),
            "spd" | "speed" if score.trim().trim_end_matches('.').parse::<u32>().is_ok() => self.set(&["spd"], score),
            "attacks" | "attackspermelee" | "attacksperround" | "attackspermeleeround" | "numberofattacks" => {
                self.set(&["attacks"], value)
            }
            "horrorfactor" | "hf" => self.set(&["horror_factor"], value),
            "forcefield" => self.set(&["force_field"], &POOL.replace(value, "$2")),
            "regenerates" | "regeneration" | "bioregeneration" => self.set(&["regenerates"], value),
            "ar" | "armorrating" => {
                self.run = Run::Armor;
                self.set(&["armor", "ar"], value)
            }
            "armor" | "bodyarmor" => self.read_armor(value),
            "mdcbylocation" => {
                self.section = Section::Locations;
                Ok(value.is_empty() || self.read_clause(value)?)
            }
            "mainbody" => self.set(&["main_body"], &POOL.replace(value, "$2")),
            "head" | "helmet" | "headhelmet" if self.section == Section::Locations || run == Run::Armor => {
                self.run = run;
                self.set(&["armor", "head"], &POOL.replace(value, "$2"))
            }
            "attributes" => self.read_clause(value),
            "bonuses" | "combatbonuses" | "bonus" | "combat" => {
                self.run = Run::Bonuses(None);
                Ok(value.is_empty() || self.read_clause(value)?)
            }
            "weapons" | "weapon" | "weaponsystems" | "name" => {
                self.drop_title();
                self.section = Section::Weapons;
                if !value.is_empty() && !self.read_clause(value)? {
                    self.title = Some((value.to_owned(), self.place.clone()));
                    self.run = Run::Weapon;
                }
                Ok(true)
            }
            "damage" | "megadamage" if !value.starts_with(['+', '-']) => self.read_damage(value, name == "megadamage"),
            "range" | "effectiverange" | "maximumeffectiverange" | "maximumrange" => self.set_weapon("range", value),
            "payload" | "ammo" | "shots" => self.set_weapon("payload", value),
            "blastradius" => self.set_weapon("blast", value),
            _ if run == Run::Weapon && name == "strike" => self.set_weapon("strike", value),
            _ if bonus_key(label).is_some() && !DICE.is_match(value) => {
                self.set(&[bonus_key(label).unwrap_or_default()], value)
            }
            _ if DICE.is_match(value)
                && (self.section == Section::Weapons || self.line_has_range || UNIT.is_match(value)) =>
            {
                self.drop_title();
                self.title = Some((label.to_owned(), self.place.clone()));
                // The figures may all be inside one pair of brackets.
                let details = clauses(value);
                self.read_damage(&details[0], false)?;
                for detail in &details[1..] {
                    if !self.read_clause(detail)? {
                        self.leave(detail, &self.place.clone());
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn read_bonus(&mut self, clause: &str) -> Result<bool> {
        let text = plain(clause);
        let text = text.trim_start_matches("and ");
        if let Some(found) = CRITICAL.captures(text) {
            return self.set(&["critical"], &found[1]);
        }
        if let Some((one, other)) = text.split_once(" and +") {
            return Ok(self.read_bonus(one)? & self.read_bonus(&format!("+{other}"))?);
        }
        let (figure, names) = match (BONUS_FIRST.captures(text), BONUS_LAST.captures(text), &self.run) {
            (Some(found), ..) => (found[1].to_owned(), found[2].to_owned()),
            (_, Some(found), _) => (found[2].to_owned(), found[1].to_owned()),
            (.., Run::Bonuses(Some(figure))) => (figure.clone(), text.to_owned()),
            _ => return Ok(false),
        };
        let names = if names.starts_with("roll with") { names } else { names.replace(" and ", "/").replace('&', "/") };
        let keys: Option<Vec<&str>> = if names.starts_with("roll with") {
            Some(vec!["roll_with_impact"])
        } else {
            names.split('/').map(bonus_key).collect()
        };
        self.run = Run::Bonuses(keys.is_some().then(|| figure.clone()));
        keys.iter().flatten().try_for_each(|key| self.set(&[key], &figure).map(drop))?;
        Ok(keys.is_some())
    }

    fn read_armor(&mut self, text: &str) -> Result<bool> {
        self.run = Run::Armor;
        if let Some(found) = BARE_LABEL.captures(text) {
            return self.read_labeled(&found[1], &found[2]);
        }
        if let Some(found) = POOL.captures(text) {
            let name = found.get(1).map_or("", |name| name.as_str());
            let unit = if found[3].eq_ignore_ascii_case("m") { "mdc" } else { "sdc" };
            return self.set(
                &["armor", if matches!(folded(name).as_str(), "helmet" | "head") { "head" } else { unit }],
                &found[2],
            );
        }
        match text.split_once('(').filter(|_| !text.starts_with(|c: char| c.is_ascii_digit())) {
            Some((_, inside)) => clauses(inside.trim_end_matches([')', '.']))
                .iter()
                .try_fold(true, |all, clause| Ok(self.read_clause(clause)? && all)),
            None if text.starts_with(|c: char| c.is_ascii_digit()) => Err(Error::at(
                &self.place,
                format!("the armor {} is not one figure with its unit", quoted(text)),
                "write 80 M.D.C. or 60 S.D.C.",
            )),
            None => Ok(text.is_empty() || plain(text) == "none"),
        }
    }

    /// Sets a key of the weapon being read, starting a new one after a title or on a repeated key.
    fn set_weapon(&mut self, key: &'static str, value: &str) -> Result<bool> {
        if self.title.is_some() || self.fighter.weapons.last().is_none_or(|weapon| weapon.has(&[key])) {
            let mut weapon = Draft::new(&self.place);
            if let Some((title, place)) = self.title.take() {
                weapon.set(&["name"], &place, title);
            }
            self.fighter.weapons.push(weapon);
        }
        self.run = Run::Weapon;
        self.fighter.weapons.last_mut().into_iter().for_each(|weapon| weapon.set(&[key], &self.place, value));
        Ok(true)
    }

    /// "3D6 M.D. per shot or 1D6x10 M.D. per triple pulse" is two attacks of one weapon.
    fn read_damage(&mut self, value: &str, is_mega: bool) -> Result<bool> {
        let parts: Vec<&str> = value.split(" or ").collect();
        let is_two_attacks = parts.len() == 2 && parts.iter().filter(|part| RAPID.is_match(part)).count() == 1;
        for part in if is_two_attacks { parts } else { vec![value] } {
            let rapid = RAPID.captures(part).filter(|found| !found[1].contains(" or "));
            let key = rapid
                .as_ref()
                .map_or("damage", |found| if found[2].eq_ignore_ascii_case("pulse") { "pulse" } else { "burst" });
            let dice = rapid.as_ref().and_then(|found| found.get(1)).map_or(part, |dice| dice.as_str());
            let lacks_unit = is_mega && Damage::parse(dice).is_ok_and(|damage| damage.unit == Unit::Sdc);
            self.set_weapon(key, &if lacks_unit { format!("{dice} M.D.") } else { dice.to_owned() })?;
        }
        Ok(true)
    }

    /// A bare "2,000 ft", "20 shots" or "+1 to strike" after a weapon's dice.
    fn read_weapon_detail(&mut self, clause: &str) -> Result<bool> {
        let has_unit = !clause.ends_with(|c: char| c.is_ascii_digit());
        let text = plain(clause);
        if has_unit && Feet::parse(text.trim_end_matches(" range")).is_ok() {
            self.set_weapon("range", text.trim_end_matches(" range"))
        } else if has_unit && Supply::parse(clause).is_ok() {
            self.set_weapon(if text.contains("clips") && !text.contains("shot") { "clips" } else { "payload" }, clause)
        } else if DICE.is_match(text.trim_start_matches("or ")) && (self.title.is_some() || RAPID.is_match(&text)) {
            self.read_damage(text.trim_start_matches("or "), false)
        } else {
            match BONUS_FIRST.captures(&text).filter(|found| &found[2] == "strike") {
                Some(found) => self.set_weapon("strike", &found[1]),
                None => Ok(false),
            }
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.drop_title();
        let fighter = &mut self.fighter;
        if let Some(weapon) = fighter.weapons.iter().find(|weapon| !weapon.has_dice()) {
            return Err(Error::at(
                &weapon.place,
                "this reads as a weapon, but it has no damage",
                "add a line such as Damage: 3D6 M.D., or remove this one",
            ));
        }
        if fighter.weapons.iter_mut().map(Draft::share_unit).filter(|&has_shared| has_shared).count() > 0 {
            self.assumed.push(SHARED_UNIT.to_owned());
        }
        let is_flesh = fighter.has(&["hp"]);
        if !is_flesh && !fighter.has(&["mdc"]) && !fighter.has(&["main_body"]) {
            return Err(Error::at(
                &fighter.place,
                "this stat block gives no Hit Points and no M.D.C.",
                "add a line such as Hit Points: 32",
            ));
        }
        if is_flesh && fighter.has(&["mdc"]) {
            fighter.rename(&["mdc"], &["armor", "mdc"]);
            self.assumed.push("that the M.D.C. is armor, since there are Hit Points too".to_owned());
        }
        if fighter.has(&["main_body"]) {
            let is_armor = is_flesh || fighter.has(&["mdc"]);
            fighter.rename(&["main_body"], if is_armor { &["armor", "mdc"] } else { &["mdc"] });
            self.assumed.push(format!(
                "that the main body is {}",
                if is_armor { "its armor" } else { "its own M.D.C., since there are no Hit Points" }
            ));
        }
        if !fighter.has(&["armor", "mdc"]) && !fighter.has(&["armor", "sdc"]) && fighter.remove(&["armor", "head"]) {
            self.left.push("the head's points, which count only for armor".to_owned());
        }
        if !fighter.has(&["name"]) && !fighter.has(&["title"]) {
            fighter.set(&["name"], &fighter.place.clone(), "Fighter");
            self.assumed.push("the name \"Fighter\"".to_owned());
        } else if fighter.has(&["name"]) && fighter.remove(&["title"]) {
            self.assumed.retain(|note| !note.contains("first line"));
            self.left.insert(0, "the first line".to_owned());
        }
        fighter.rename(&["title"], &["name"]);
        let defaults = [("attacks", "4 attacks a round"), ("pe", "P.E. 10")];
        self.assumed.extend(
            defaults
                .iter()
                .filter(|(key, _)| !fighter.has(&[key]))
                .map(|(_, default)| format!("{default}, the default")),
        );
        for (index, weapon) in fighter.weapons.iter().enumerate().filter(|(_, weapon)| !weapon.has(&["range"])) {
            let name = weapon.text(&["name"]).map_or_else(|| format!("weapon {}", index + 1), quoted);
            self.assumed.push(format!("that {name} is a melee weapon, since it has no range"));
        }
        if fighter.weapons.is_empty() {
            self.assumed.push("that it has no weapons".to_owned());
        }
        Ok(())
    }
}
