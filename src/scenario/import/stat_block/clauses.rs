//! Cutting a line into clauses, and a clause into its label and its value.

use crate::scenario::import::labels::{Label, Section, Unused, names_weapon};
use crate::scenario::import::pattern;
use crate::words::folded;

const LONGEST_LABEL: usize = 70;
const ABBREVIATIONS: [&str; 14] =
    ["spd", "vs", "max", "no", "init", "lvl", "dmg", "nat", "sgt", "lt", "dr", "capt", "mr", "st"];

pattern!(pub SIGNED, r"(?:^|[ :(])([+−–-] ?[0-9]+)\b");
pattern!(
    FIGURE_START,
    r"^(?:[+−–-] ?[0-9]|[0-9]|d[0-9]|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)"
);
pattern!(LINKING, r"^(?: *(?:\.{2,}[ .]*|[-–—] |[—=]| (?:of|is|are) ))? *");
pattern!(DASHED, r"^([^()]+?(?:\([^()]*\))?) *(?: [-–] |[—=]|\.{3,}) *(.+)$");
pattern!(BRACKETED, r"^([^()]*)\((.*)\)([^()]*)$");
pattern!(VERB_START, r"^(?:inflicts?|does|do|deals?|causes?)\b");

/// What stands before a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    Comma,
    /// The start of a line, a sentence or a column.
    Stop,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub joint: Joint,
    pub text: String,
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub fn starts_with_figure(text: &str) -> bool {
    FIGURE_START.is_match(&text[..text.floor_char_boundary(10)])
}

/// Cuts at commas, semicolons, full stops and "and", but not inside brackets, numbers or "M.D."
pub fn clauses(line: &str) -> Vec<Clause> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut add = |joint: Joint, mark: &str, text: &str| match clauses.last_mut() {
        _ if text.trim().is_empty() => {}
        Some(last) if belongs_to(&last.text, mark, text.trim()) => last.text.extend([mark, text]),
        _ => clauses.push(Clause { joint, text: text.trim_start().to_owned() }),
    };
    let (mut joint, mut mark) = (Joint::Stop, "");
    let (mut depth, mut start) = (0_u32, 0);
    for (at, c) in line.char_indices() {
        depth = (depth + u32::from(c == '(')).saturating_sub(u32::from(c == ')'));
        if let Some((next_joint, next_mark)) =
            (depth == 0 && at >= start).then(|| cut(&line[start..at], &line[at..])).flatten()
        {
            add(joint, mark, &line[start..at]);
            (joint, mark) = (next_joint, next_mark);
            start = at + mark.len();
        }
    }
    add(joint, mark, &line[start..]);
    clauses
}

/// The mark that starts `after`, if it ends a clause.
fn cut(before: &str, after: &str) -> Option<(Joint, &'static str)> {
    let mark = [";", "|", "•", "·", ",", ". ", " and ", " / "].into_iter().find(|mark| after.starts_with(mark))?;
    let next = &after[mark.len()..];
    let word = before.rsplit(' ').next().unwrap_or_default();
    let is_cut = match mark {
        "," => !(word.ends_with(char::is_numeric) && next.starts_with(char::is_numeric)),
        " / " => !starts_with_figure(next) && known_start(next).is_some() && has_digit(before),
        ". " => {
            let is_initial = word.contains('.') || word.len() == 1 && !has_digit(word);
            let is_unit = ["md", "mdc", "sdc"].contains(&folded(word).as_str())
                && before[..before.len() - word.len()].trim_end().ends_with(char::is_numeric);
            let starts_sentence = next.starts_with(char::is_uppercase);
            let may_start_one = !next.trim_start().starts_with(|c: char| c == '(' || c.is_lowercase());
            is_unit && starts_sentence
                || may_start_one && !is_initial && !ABBREVIATIONS.contains(&folded(word).as_str())
        }
        _ => true,
    };
    is_cut.then_some((if [",", ";", " and "].contains(&mark) { Joint::Comma } else { Joint::Stop }, mark))
}

/// "+3 to strike, parry and dodge" is one clause, and so is "a burst is 30 rounds and does 1D4x10".
fn belongs_to(last: &str, mark: &str, text: &str) -> bool {
    let tail = &last[last.floor_char_boundary(last.len().saturating_sub(2 * LONGEST_LABEL))..];
    let is_bare = !has_digit(text) && !text.contains(':');
    match mark {
        " and " => is_bare || !has_digit(tail) && !SIGNED.is_match(text) || VERB_START.is_match(text),
        "," if text.starts_with("which ") || folded(tail).ends_with("withpunch") && !has_digit(tail) => true,
        "," => is_bare && SIGNED.is_match(tail) && !tail.trim_end().ends_with(char::is_numeric),
        _ => false,
    }
}

/// The longest label in the table that the text starts with, and what follows it.
pub fn known_start(text: &str) -> Option<(&str, &str)> {
    let head = &text[..text.floor_char_boundary(LONGEST_LABEL)];
    let head = head.split([':', ',', '+', '(']).next().unwrap_or_default();
    let ends = head.char_indices().filter(|(_, c)| c.is_alphabetic()).map(|(at, c)| at + c.len_utf8());
    let mut ends = ends.rev().filter(|&end| !text[end..].starts_with(char::is_alphabetic));
    let end = ends.find(|&end| Label::of(&text[..end]).is_some())?;
    let (label, rest) = text.split_at(end);
    let rest = rest.strip_prefix('.').filter(|rest| !rest.starts_with('.')).unwrap_or(rest);
    Some((label, &rest[LINKING.find(rest).map_or(0, |link| link.end())..]))
}

/// A label that the table has, with no colon, and its figure.
fn bare_label(text: &str) -> Option<(&str, &str)> {
    let (label, value) = known_start(text)?;
    let in_brackets = bracketed(value).filter(|[before, _, after]| before.is_empty() && matches!(*after, "" | "."));
    let value = Some(in_brackets.map_or(value, |[_, inner, _]| inner)).filter(|value| starts_with_figure(value))?;
    let is_numbered_heading = value.trim_start_matches(char::is_numeric).starts_with(':');
    let takes_figure = match Label::of(label)? {
        Label::Section(section) => matches!(section, Section::Armor | Section::Bonuses | Section::Saves),
        Label::Weapon(key) => !key.ends_with("unit"),
        Label::Unused(Unused::Weapon) => !names_weapon(value),
        Label::Fighter(_) | Label::Unused(_) => true,
    };
    (takes_figure && !is_numbered_heading).then_some((label, value))
}

/// A clause's label and its value.
pub struct Labeled<'t> {
    pub label: &'t str,
    pub value: &'t str,
    pub has_colon: bool,
}

pub fn labeled(clause: &str) -> Option<Labeled<'_>> {
    if let Some((label, value)) = bare_label(clause) {
        return Some(Labeled { label, value, has_colon: false });
    }
    let is_label = |label: &str| label.len() <= LONGEST_LABEL && label.rfind('(') <= label.rfind(')');
    let dashed = || {
        let (_, [label, value]) = DASHED.captures(clause)?.extract();
        let has_figure = starts_with_figure(value) || bare_label(value).is_some();
        (has_figure || Label::of(label).is_some()).then_some((label, value))
    };
    let by_colon = clause.split_once(':').filter(|(label, _)| is_label(label));
    // In "Rifle - Damage: 3D6" the dash comes first.
    let by_dash = dashed().filter(|(label, _)| is_label(label) && !label.contains(':'));
    let before_label = clause.split_once(" - ").filter(|(label, rest)| {
        is_label(label) && !label.contains(':') && known_start(rest).is_some_and(|(_, rest)| rest.starts_with(':'))
    });
    let (label, value) = before_label.or(by_dash).or(by_colon)?;
    Some(Labeled { label: label.trim(), value: value.trim(), has_colon: true })
}

/// Cuts where another label runs on with no comma, as in "32 SDC: 45" and "14 P.E. 12".
pub fn before_next_label(value: &str) -> (&str, &str) {
    let mut depth = 0_u32;
    for (at, c) in value.char_indices() {
        depth = (depth + u32::from(c == '(')).saturating_sub(u32::from(c == ')'));
        let (before, after) = value.split_at(at);
        if depth > 0 || !(at == 0 || before.ends_with(' ')) || !c.is_alphabetic() {
            continue;
        }
        let before = before.trim_end_matches([' ', '-', '–', '—', '/']);
        let has_colon = known_start(after).is_some_and(|(_, rest)| rest.starts_with(':'));
        let ends_figure = before.ends_with(|c: char| c.is_ascii_digit() || ").".contains(c));
        // The feet in "1,600 feet (488 m)" are not a robot's.
        let is_unit = |label: &str| Label::of(label) == Some(Label::Unused(Unused::Location));
        if has_colon || ends_figure && bare_label(after).is_some_and(|(label, _)| !is_unit(label)) {
            return (before, after);
        }
    }
    (value, "")
}

/// What stands before, inside and after a text's brackets.
pub fn bracketed(text: &str) -> Option<[&str; 3]> {
    BRACKETED.captures(text).map(|found| found.extract().1.map(str::trim))
}

/// A name, less the stop that ends its line. "Jr." and "R.U.R." keep theirs.
pub fn without_full_stop(name: &str) -> &str {
    let ends_in_word = |rest: &&str| rest.rsplit([' ', '.']).next().is_some_and(|word| word.chars().count() > 2);
    name.strip_suffix('.').filter(ends_in_word).unwrap_or(name)
}
