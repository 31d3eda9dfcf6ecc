//! Armor and hit locations in a stat block.

use super::clauses::{bracketed, has_digit, known_start, labeled, starts_with_figure};
use super::reader::Reader;
use crate::scenario::import::damage::DICE;
use crate::scenario::import::labels::{Label, Section, Thing};
use crate::scenario::import::pattern;
use crate::words::quoted;

pattern!(NOT_WORN, r"\b(?:spares?|extra|repairs?|kits?|patch|patches|restores?|stowed|stored|not worn|for sale)\b");
pattern!(POOL, r"\b[0-9][0-9,]*(?:d[0-9x+]+)? ?(?:points (?:of )?)?([ms])\.?d\.?c\b\.?");

pub fn gives_pool(text: &str) -> bool {
    POOL.is_match(text)
}

fn names_armor(text: &str) -> bool {
    Thing::named(text) == Some(Thing::Armor)
}

impl Reader {
    fn armor_has_pool(&self) -> bool {
        self.fighter.has_any(&["armor.mdc", "armor.sdc"])
    }

    /// Takes a figure that is the armor's by its heading or by a note. Returns whether it is.
    pub fn read_armor_stat(&mut self, key: &str, note: &str, value: &str) -> bool {
        let marked = bracketed(value).filter(|[_, inner, _]| names_armor(inner) && !has_digit(inner));
        let is_marked = marked.is_some() || names_armor(note);
        let is_on_heading = self.heading == self.number;
        let is_under_heading = self.section == Section::Armor && (is_on_heading || !self.armor_has_pool());
        let key = match key {
            "armor.ar" | "armor.head" if self.section == Section::Armor => key,
            // A rating is an armor's, so the pool beside it is too.
            "armor.ar" if !self.is_at_line_end() && self.fighter.has("sdc") => {
                self.open_section(Section::Armor);
                key
            }
            "sdc" if is_marked || is_under_heading => "armor.sdc",
            "main_body" if is_under_heading && self.fighter.has_life() && value.contains("S.D.C") => "armor.sdc",
            "mdc" | "main_body" if is_marked || is_under_heading => "armor.mdc",
            _ => return false,
        };
        let is_open = key == "armor.sdc" && !is_on_heading && !is_marked && !self.fighter.has_any(&["sdc", "armor.ar"]);
        self.fighter.read(key, &self.place, marked.map_or(value, |[figure, ..]| figure).trim_end_matches('.'));
        if is_open {
            self.fighter.assume(key, "that the S.D.C. under the armor is the armor's");
        }
        true
    }

    /// "Quilted coat: A.R. 9, S.D.C. 26".
    pub fn read_suit(&mut self, name: &str, value: &str) -> bool {
        let has_figures = POOL.is_match(value) || labeled(value).is_some_and(|found| Label::of(found.label).is_some());
        let is_first_under_heading = self.section == Section::Armor && !self.armor_has_pool();
        let is_suit = has_figures
            && (names_armor(name) || is_first_under_heading)
            && !NOT_WORN.is_match(name)
            && self.section != Section::Locations;
        if is_suit {
            self.open_section(Section::Armor);
            self.read_next(value);
        }
        is_suit
    }

    /// "Wears a scout suit (50 M.D.C., helmet 35)".
    pub fn read_armor_phrase(&mut self, clause: &str) -> bool {
        let name = clause.split('(').next().unwrap_or_default();
        let is_named = names_armor(name) && !NOT_WORN.is_match(name);
        let is_headed = self.section == Section::Armor && (self.heading == self.number || !self.armor_has_pool());
        if !(is_named || is_headed) || !has_digit(clause) || !is_headed && DICE.is_match(clause) {
            return is_headed && self.heading == self.number;
        }
        if let Some([name, figures, rest]) =
            bracketed(clause).filter(|[name, inner, _]| has_digit(inner) && !POOL.is_match(name))
        {
            let has_figures = POOL.is_match(figures) || labeled(figures).is_some() || is_headed;
            if has_figures && !starts_with_figure(name) {
                self.open_section(Section::Armor);
                self.read_next(&format!("{figures}; {rest}"));
                return true;
            }
        }
        let mut words = clause.match_indices(' ').map(|(at, _)| &clause[at + 1..]);
        let from_label = words.find(|rest| {
            known_start(rest).is_some_and(|(label, value)| {
                matches!(Label::of(label), Some(Label::Fighter(_))) && starts_with_figure(value)
            })
        });
        let pool = POOL.captures(clause).map(|found| (found.get_match(), found[1].eq_ignore_ascii_case("m")));
        let pool = pool.filter(|(pool, _)| from_label.is_none_or(|rest| pool.start() < clause.len() - rest.len()));
        match (pool, from_label) {
            (Some((pool, is_mega)), _) => {
                // In "22/35 M.D.C." both figures are the pool's.
                let start = clause[..pool.start()].trim_end_matches(|c: char| c == '/' || c.is_ascii_digit()).len();
                self.read_pool(is_mega, &clause[start..pool.end()], clause[pool.end()..].trim())
            }
            (None, Some(rest)) => {
                self.open_section(Section::Armor);
                self.read_next(rest);
            }
            (None, None) if is_headed && clause.trim_end_matches('.').parse::<u32>().is_ok() => {
                let key = if self.fighter.has("armor.ar") { "armor.sdc" } else { "armor.mdc" };
                self.fighter.read(key, &self.place, clause.trim_end_matches('.'));
                self.fighter.assume(key, format!("that the armor's {} is {key}", quoted(clause)));
            }
            (None, None) => return false,
        }
        true
    }

    fn read_pool(&mut self, is_mega: bool, pool: &str, rest: &str) {
        self.open_section(Section::Armor);
        let key = match Label::of(rest) {
            Some(Label::Fighter("armor.head")) => "armor.head",
            Some(Label::Unused(_)) => return self.leave(&format!("{pool} {rest}")),
            _ if is_mega => "armor.mdc",
            _ => "armor.sdc",
        };
        let pool = pool.replace("points of ", "").replace("points ", "");
        let inner = bracketed(rest).map_or(rest, |[_, inner, _]| inner);
        if labeled(inner).is_some() {
            self.read_next(inner);
        } else if has_digit(rest) {
            return self.fighter.read(key, &self.place, &format!("{pool} {rest}"));
        }
        self.fighter.read(key, &self.place, &pool);
    }
}
