//! Following what each line of one character's stat block is about.

use std::collections::VecDeque;
use std::sync::Arc;

use super::bonuses::is_bonus;
use super::clauses::{
    Clause, Joint, Labeled, SIGNED, before_next_label, bracketed, clauses, has_digit, labeled, starts_with_figure,
    without_full_stop,
};
use super::lines::Line;
use super::weapons::OpenWeapon;
use crate::input::{Place, Source};
use crate::scenario::import::damage::DICE;
use crate::scenario::import::draft::Draft;
use crate::scenario::import::figure::says_none;
use crate::scenario::import::labels::{Label, Section, Thing, Unused, names_weapon, save_against};
use crate::scenario::import::locations::LocationSum;
use crate::scenario::import::{Found, fighter, pattern};
use crate::words::quoted;

const LONGEST_TITLE: usize = 80;
/// A longer clause is prose, and is not searched.
const LONGEST_CLAUSE: usize = 600;

pattern!(
    pub CONDITION,
    r"\b(?:when|whenever|while|if|unless|during|only|underwater|flying|in (?:flight|water|the air|the dark|darkness)|at night|from behind|enraged|berserk|once per)\b"
);
pattern!(
    IN_A_FIGHT,
    r"^(?:(?:if|when) (?:it comes to (?:a fight|blows)|attacked|cornered|forced to fight|provoked)|in (?:a fight|combat|battle))(?: |$)"
);
pattern!(SENTENCE, r"[.!?:]$|^(?:\S+ ){7}|\b(?:here|posted|wrote|my)\b");
pattern!(NAME_END, r",| \(| [-–—|] ");
pattern!(NAME_AND_LEVEL, r"^([^:0-9=,]+),[^:0-9=]*\b(?:level|lvl)\.? ?[0-9]+\.?$");
pattern!(BY_LEVEL, r"^(?:level|lvl|[0-9]+(?:st|nd|rd|th))\b");

/// A line with no label, which may name a weapon or a character.
pub struct Title {
    pub text: String,
    pub place: Place,
    /// Its line's number, unless that line has been listed as left.
    pub unlisted: Option<usize>,
}

/// A line at which another character would start, if vital figures come a second time.
#[derive(Clone, Copy)]
pub struct Opening {
    pub index: usize,
    /// Whether it is labelled as a name, or stands after a gap.
    pub is_plain: bool,
    has_figures: bool,
}

/// How much of the rest of a sentence is about something else, as after "When flying:".
#[derive(Clone, Copy, PartialEq)]
enum Aside {
    Nothing,
    UpToNextLabel,
    All,
}

pub struct Reader {
    pub fighter: Draft,
    /// The index of the line at which another character starts.
    pub next_character: Option<usize>,
    pub section: Section,
    pub title: Option<Title>,
    pub weapon: Option<OpenWeapon>,
    pub opening: Option<Opening>,
    pub locations: LocationSum,
    /// The line being read.
    pub place: Place,
    pub number: usize,
    /// The line of the section's heading.
    pub heading: usize,
    pub line_has_range: bool,
    /// Whether the section's heading gives the unit of the dice under it.
    pub lists_mega_damage: bool,
    /// How many figures and weapons the fighter had before this line.
    before_line: (usize, usize),
    index: usize,
    follows_gap: bool,
    section_has_figures: bool,
    /// What goes on after this line, if the section ends with it.
    outer_section: Option<Section>,
    aside: Aside,
    queue: VecDeque<Clause>,
    unread: Vec<String>,
    /// The titles above the first figure.
    first_titles: Vec<Title>,
    left: Vec<(usize, String)>,
}

impl Reader {
    fn new(fighter: Draft, place: Place) -> Self {
        Self {
            fighter,
            next_character: None,
            section: Section::Main,
            title: None,
            weapon: None,
            opening: None,
            locations: LocationSum::default(),
            place,
            number: 0,
            heading: 0,
            line_has_range: false,
            lists_mega_damage: false,
            before_line: (0, 0),
            index: 0,
            follows_gap: false,
            section_has_figures: false,
            outer_section: None,
            aside: Aside::Nothing,
            queue: VecDeque::new(),
            unread: Vec::new(),
            first_titles: Vec::new(),
            left: Vec::new(),
        }
    }

    /// Adds what a list under a heading says to a fighter. Gives what it did not understand.
    pub fn read_phrases(fighter: &mut Draft, section: Section, place: &Place, text: &str) -> Vec<String> {
        let mut reader = Self::new(std::mem::replace(fighter, Draft::fighter(place)), place.clone());
        reader.open_section(section);
        reader.read_line(text);
        reader.drop_title();
        *fighter = reader.fighter;
        reader.left.into_iter().map(|(_, text)| text).collect()
    }

    /// Reads to the end of the lines, or until another character shows.
    pub fn through(source: &Arc<Source>, lines: &[Line]) -> Self {
        let place = Place::new(source, lines.first().map_or(0, |line| line.offset));
        let mut reader = Self::new(Draft::fighter(&place), place);
        for (index, line) in lines.iter().enumerate() {
            reader.index = index;
            reader.number = line.number;
            reader.place = Place::new(source, line.offset);
            if line.text.is_empty() {
                reader.read_gap()
            } else {
                reader.read_line(&line.text)
            }
            reader.follows_gap = line.text.is_empty();
            if reader.next_character.is_some() {
                break;
            }
        }
        reader
    }

    pub fn finish(mut self, found: &mut Found) {
        self.drop_title();
        self.settle_name();
        self.locations.settle(&mut self.fighter);
        self.left.sort_by_key(|(number, _)| *number);
        found.left.extend(self.left.iter().map(|(number, text)| format!("line {number}: {}", quoted(text))));
        found.fighters.push(self.fighter);
    }

    /// With no label to give it, the name is the first title that is not a forum's chatter.
    fn settle_name(&mut self) {
        let mut titles = std::mem::take(&mut self.first_titles);
        titles.iter_mut().for_each(|title| self.read_number_after(title));
        let has_level =
            titles.iter().position(|title| fighter::read_level_in(&mut self.fighter, &title.place, &title.text));
        if !self.fighter.has("name") && !titles.is_empty() {
            let plain = titles.iter().position(|title| !SENTENCE.is_match(&title.text));
            let Title { text, place, .. } = titles.remove(plain.unwrap_or(0));
            let end = NAME_END.find(&text).filter(|_| has_level == plain).map_or(text.len(), |end| end.start());
            self.fighter.read("name", &place, without_full_stop(text[..end].trim_end_matches(':')));
        }
        self.left.extend(titles.into_iter().filter_map(|title| Some((title.unlisted?, title.text))));
    }

    /// "Gate guards (4)" is a count, and "Ash (4)" more likely a level.
    fn read_number_after(&mut self, title: &mut Title) {
        let Some([name, number, ""]) = bracketed(&title.text).filter(|[_, inner, _]| inner.parse::<u8>().is_ok())
        else {
            return;
        };
        let key = if name.ends_with('s') { "count" } else { "level" };
        fighter::read(&mut self.fighter, key, &title.place, number);
        self.fighter.assume("", format!("that the {number} in {} is its {key}", quoted(&title.text)));
        title.text = name.to_owned();
    }

    fn read_gap(&mut self) {
        if self.section_has_figures && self.section != Section::Weapons {
            self.section = Section::Main;
        }
    }

    /// As in "Kira, headhunter, level 4", whose level would otherwise make it a line of figures.
    fn is_name_and_level(&self, line: &str) -> bool {
        let may_open = if self.fighter.has_life() { self.follows_gap } else { self.name().is_none() };
        may_open && NAME_AND_LEVEL.captures(line).is_some_and(|found| labeled(&found[1]).is_none())
    }

    fn read_line(&mut self, line: &str) {
        if self.is_name_and_level(line) && self.read_title(line) {
            return;
        }
        self.queue = clauses(line).into();
        self.before_line = (self.fighter.keys().count(), self.fighter.weapons.len());
        self.line_has_range = line.to_lowercase().contains("range");
        let mut is_known = false;
        while let Some(Clause { joint, text }) = self.queue.pop_front() {
            if joint == Joint::Stop {
                self.aside = Aside::Nothing;
            }
            let is_read = text.len() <= LONGEST_CLAUSE && self.read_clause(text.trim(), joint);
            is_known |= is_read;
            self.unread.extend((!is_read).then_some(text));
        }
        let unread = std::mem::take(&mut self.unread);
        if !is_known && self.read_title(line) {
            return;
        }
        self.left.extend((!unread.is_empty()).then(|| (self.number, unread.join(", "))));
        self.section_has_figures |= self.heading != self.number;
        self.section = self.outer_section.take().unwrap_or(self.section);
        self.opening.iter_mut().filter(|_| is_known).for_each(|opening| opening.has_figures = true);
    }

    /// Has a part of a clause read next, as if it stood alone.
    pub fn read_next(&mut self, text: &str) {
        for clause in clauses(text).into_iter().rev() {
            self.queue.push_front(Clause { joint: Joint::Comma, ..clause });
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.fighter.text("name").or(self.first_titles.first().map(|title| title.text.as_str()))
    }

    /// Whether this line has so far given a weapon, and nothing else.
    pub fn line_is_a_weapons(&self) -> bool {
        self.fighter.keys().count() == self.before_line.0 && self.fighter.weapons.len() > self.before_line.1
    }

    pub fn is_at_line_end(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn leave(&mut self, text: &str) {
        self.unread.push(text.to_owned());
    }

    pub fn drop_title(&mut self) {
        self.left.extend(self.title.take().and_then(|title| Some((title.unlisted?, title.text))));
    }

    /// Takes words that may turn out to name a weapon.
    pub fn set_title(&mut self, text: &str, unlisted: Option<usize>) {
        self.drop_title();
        self.weapon = None;
        self.title = Some(Title { text: text.to_owned(), place: self.place.clone(), unlisted });
    }

    /// Notes that another character may start here. A subtitle does not take the place of a name.
    pub fn mark_opening(&mut self, is_labeled: bool) {
        if self.fighter.has_life() && (is_labeled || self.opening.is_none_or(|opening| opening.has_figures)) {
            let is_plain = is_labeled || self.follows_gap;
            self.opening = Some(Opening { index: self.index, is_plain, has_figures: false });
        }
    }

    /// Returns whether the line, of which nothing was understood, is a title.
    fn read_title(&mut self, line: &str) -> bool {
        let is_passed_over = matches!(self.section, Section::Notes | Section::SomeoneElse | Section::Locations);
        let is_first = self.fighter.is_empty() && self.fighter.weapons.is_empty() && self.section == Section::Main;
        let is_title = line.len() <= LONGEST_TITLE && !line.trim_end_matches(':').contains(':') && !DICE.is_match(line);
        if !is_title || is_passed_over && !is_first {
            self.weapon = None;
            return false;
        }
        let title = Title { text: line.to_owned(), place: self.place.clone(), unlisted: Some(self.number) };
        let is_subtitle = self.title.as_ref().is_some_and(|title| names_weapon(&title.text)) && !names_weapon(line);
        if is_first {
            self.first_titles.push(title);
        } else if CONDITION.is_match(line) && !names_weapon(line) {
            self.open_section(Section::Notes);
            return false;
        } else if Thing::named(line) == Some(Thing::Armor) && self.section != Section::Weapons {
            self.mark_opening(false);
            self.opening.iter_mut().for_each(|opening| opening.is_plain = false);
            self.open_section(Section::Armor);
        } else if is_subtitle && !self.follows_gap {
            return false;
        } else {
            self.mark_opening(false);
            self.set_title(line.trim_end_matches([':', '.']), Some(self.number));
        }
        true
    }

    pub fn open_section(&mut self, section: Section) {
        self.drop_title();
        self.weapon = None;
        self.outer_section = None;
        self.section = section;
        self.heading = self.number;
        self.section_has_figures = false;
        self.lists_mega_damage = false;
    }

    /// Returns whether the clause was understood.
    fn read_clause(&mut self, clause: &str, joint: Joint) -> bool {
        let is_alone = joint == Joint::Stop && self.is_at_line_end() && self.unread.is_empty() && !has_digit(clause);
        let heading = (is_alone && is_heading(clause)).then_some(Labeled { label: clause, value: "", has_colon: true });
        let Some(found) = heading.or_else(|| labeled(clause)) else {
            return self.aside == Aside::Nothing && self.read_unlabeled(clause);
        };
        if self.aside == Aside::All || self.aside == Aside::UpToNextLabel && !found.has_colon {
            return false;
        }
        self.aside = Aside::Nothing;
        if self.section == Section::Saves && self.read_save(found.label, found.value) {
            return true;
        }
        let (label, note) = meaning(found.label);
        let is_passed_over = matches!(self.section, Section::Notes | Section::SomeoneElse);
        if is_passed_over && !self.returns_to_fighter(label, &found, joint) {
            return false;
        }
        if self.section == Section::Powers
            && BY_LEVEL.is_match(found.label)
            && found.value.starts_with(char::is_alphabetic)
        {
            self.read_next(found.value);
            return true;
        }
        match label {
            Some(Label::Section(section)) => self.read_heading(section, found.value),
            Some(Label::Fighter(key)) => self.read_stat(key, note, found.value),
            Some(Label::Weapon(key)) => self.read_weapon_label(key, note, found.value),
            Some(Label::Unused(unused)) => self.read_unused(unused, clause, found.value),
            None => self.read_unknown(clause, &found),
        }
    }

    /// Whether a label ends a passage that is not about the fighter's figures.
    fn returns_to_fighter(&mut self, label: Option<Label>, found: &Labeled<'_>, joint: Joint) -> bool {
        let starts_afresh = joint == Joint::Stop && found.has_colon;
        match (self.section, label) {
            (Section::Notes, Some(Label::Fighter("first_aid"))) => return true,
            (Section::Notes, Some(Label::Section(_))) if found.has_colon => {}
            (Section::Notes, Some(Label::Fighter(key))) if starts_afresh && !is_bonus(key) => {}
            (Section::SomeoneElse, Some(Label::Section(section))) if starts_afresh && section != Section::Locations => {
                if matches!(section, Section::Weapons | Section::Armor | Section::Bonuses) && !self.follows_gap {
                    let doubt =
                        format!("that {} on line {} is about the fighter again", quoted(found.label), self.number);
                    self.fighter.assume("", doubt);
                }
            }
            _ => return false,
        }
        self.section = self.outer_section.take().unwrap_or(Section::Main);
        true
    }

    fn read_heading(&mut self, section: Section, value: &str) -> bool {
        if section == Section::Bonuses && self.read_weapon_bonus(value) {
            return true;
        }
        if !value.is_empty() && says_none(value) {
            self.open_section(Section::Main);
            return true;
        }
        // A note amid a weapon's lines does not end them.
        if section == Section::Notes && !value.is_empty() {
            self.outer_section.get_or_insert(std::mem::replace(&mut self.section, section));
        } else {
            self.open_section(section);
        }
        let ends_with_line = match section {
            Section::Saves | Section::Powers => !value.is_empty(),
            Section::SomeoneElse => has_digit(value) || !self.is_at_line_end(),
            _ => false,
        };
        self.outer_section = self.outer_section.or(ends_with_line.then_some(Section::Main));
        self.section_has_figures |= !value.is_empty();
        if section == Section::Weapons && !value.is_empty() && !DICE.is_match(before_next_label(value).0) {
            let (name, rest) = before_next_label(value);
            self.set_title(name, Some(self.number));
            self.read_next(rest);
        } else {
            self.read_next(value);
        }
        true
    }

    fn read_unused(&mut self, unused: Unused, clause: &str, value: &str) -> bool {
        let (value, rest) = before_next_label(value);
        self.read_next(rest);
        match unused {
            Unused::Class => drop(fighter::read_level_in(&mut self.fighter, &self.place, value)),
            Unused::Location => self.locations.add(value),
            Unused::Weapon if self.read_weapon_detail(value) => return true,
            Unused::Weapon if !has_digit(value) => self.aside = Aside::UpToNextLabel,
            Unused::Weapon | Unused::Fighter => {}
        }
        self.leave(clause.strip_suffix(rest).unwrap_or(clause).trim_end());
        true
    }

    fn read_unknown(&mut self, clause: &str, &Labeled { label, value, .. }: &Labeled<'_>) -> bool {
        if self.read_several_stats(label, value) || self.read_suit(label, value) || self.read_named_attack(label, value)
        {
            return true;
        }
        if self.section == Section::Locations && starts_with_figure(value) {
            self.locations.add(value);
            return false;
        }
        if self.section == Section::Powers && !SIGNED.is_match(value) && !CONDITION.is_match(label) {
            fighter::read_powers(&mut self.fighter, label);
        }
        let (own, rest) = before_next_label(value);
        let heads_figures = own.is_empty() || labeled(own).is_some() || SIGNED.is_match(own) && own.contains(' ');
        self.aside = if heads_figures { Aside::All } else { Aside::UpToNextLabel };
        if value.is_empty() {
            return false;
        }
        self.weapon = None;
        if names_weapon(label) || self.section == Section::Weapons && !has_digit(value) {
            self.set_title(label, None);
        }
        if !heads_figures {
            self.read_next(rest);
        }
        self.leave(if heads_figures { clause } else { clause.strip_suffix(rest).unwrap_or(clause).trim_end() });
        true
    }

    fn read_unlabeled(&mut self, clause: &str) -> bool {
        match self.section {
            Section::Notes | Section::SomeoneElse => return false,
            Section::Powers if !DICE.is_match(clause) && self.weapon.is_none() => {
                fighter::read_powers(&mut self.fighter, clause);
                return true;
            }
            _ => {}
        }
        let clause = &clause[IN_A_FIGHT.find(clause).map_or(0, |lead_in| lead_in.end())..];
        if clause.is_empty() {
            return true;
        }
        if CONDITION.find(clause).is_some_and(|condition| condition.start() == 0) {
            self.aside = Aside::All;
            return false;
        }
        let is_with_weapon = clause.starts_with(['+', '-']) && self.line_is_a_weapons();
        self.read_weapon_detail(clause)
            || self.read_armor_phrase(clause)
            || self.read_stat_phrase(clause)
            || self.read_attack_phrase(clause)
            || !is_with_weapon && self.read_bonus_phrase(clause)
    }
}

fn is_heading(clause: &str) -> bool {
    matches!(meaning(clause).0, Some(Label::Section(_) | Label::Fighter("attacks" | "mdc") | Label::Weapon("damage")))
}

/// What a label means, and the note in its brackets if that is not part of the meaning.
fn meaning(label: &str) -> (Option<Label>, &str) {
    if let Some(whole) =
        Label::of(label.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|_| !DICE.is_match(label))
    {
        return (Some(whole), "");
    }
    let Some([outside, note, ""]) = bracketed(label) else { return (None, "") };
    let is_save = || save_against(outside).filter(|_| note.to_lowercase().starts_with("sav")).map(Label::Fighter);
    match Label::of(&format!("{note} {outside}")).or_else(is_save) {
        Some(turned) => (Some(turned), ""),
        None => (Label::of(outside), note),
    }
}
