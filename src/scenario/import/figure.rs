//! Making what can be made of one value on a sheet.

use super::pattern;
use crate::dice::{Dice, Distribution};
use crate::input::{Field, Node, Place, Problems};
use crate::notation::{Damage, Notation, Number, PoolDice, Unit, plain};
use crate::scenario::{FighterFile, WeaponFile};

/// A value is looked for in this many bytes at the start of its text.
const LONGEST_VALUE: usize = 60;
/// Keys that hold one number, but for which books give dice.
const AVERAGED: [&str; 13] = [
    "ps",
    "pp",
    "pe",
    "spd",
    "ppe",
    "isp",
    "attacks",
    "horror_factor",
    "force_field",
    "count",
    "armor.mdc",
    "armor.sdc",
    "armor.head",
];
pub const DAMAGES: [&str; 3] = ["damage", "pulse", "burst"];

pattern!(
    HEDGE,
    r"^(?:(?:equal|equivalent) to|an?|of|is|about|roughly|approximately|typically|usually|average|on|natural|unmodified|supernatural|robotic|robot|augmented|bionic|p\.?s\.?|level|lvl\.?)[ :]+"
);
pattern!(PER_LEVEL, r"(?:\+|plus) ?[0-9]*d?[0-9]+[a-z. ]{0,12}?(?:per|each|/) ?(?:additional )?(?:level|lvl)");
pattern!(
    OTHER_MEASURE,
    r"^ ?(?:%|x ?[a-z]|(?:mph|kph|km|m|ft|feet|foot|miles?|lbs?|kg|tons?|times|minutes?|hours?|days?|years?|percent|credits)\b)"
);
pattern!(SLOW_HEALING, r"\b(?:minutes?|hours?|days?|weeks?|other|[2-9] (?:melee|round)s?)\b");
pattern!(IN_MILES_AN_HOUR, r"^ ?\([^()]*(?:mph|km|kph)[^()]*\)\.?$");
pattern!(EACH_ROUND, r"^ (?:attacks |actions )?per (?:melee|round|melee round)$");
pattern!(LOWEST_CRITICAL, r"^(1[0-9])(?: ?(?:-|to|or|,) ?(?:(?:1[0-9],? )*(?:or )?20|higher|better|more)|\+)$");
pattern!(ORDINAL, r"^([0-9]+)(?:st|nd|rd|th)\b");
pattern!(pub MEGA, r"(?:^|[0-9 (])(?:m\.? ?d\b|m\.?d\.?c\b|mega)");
pattern!(pub ORDINARY, r"(?:^|[0-9 (])s\.?d\.?c\b");

/// Whose keys are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Fighter,
    Weapon,
}

#[derive(Debug, PartialEq)]
pub enum Reading {
    /// The sheet says that there is none.
    Nothing,
    Clear(String),
    /// The first of alternatives, or what stands before a note.
    First(String),
    Mean(String),
    /// A percentage that was saved as a share of one.
    Share(String),
    /// With what the key's own reader says of it.
    Unclear(String),
}

/// The value as a party file has it, or else what is wrong with it.
pub fn checked(owner: Owner, key: &str, text: &str) -> Result<String, String> {
    let key = match key {
        "main_body" | "total_mdc" => "mdc",
        key => key,
    };
    let path: Vec<&str> = key.split('.').collect();
    let node = Node::text(&Place::named(""), text).under(&path);
    let mut problems = Problems::default();
    let written = match owner {
        Owner::Fighter => FighterFile::read(&node, key, &mut problems).map(|file| file.write()),
        Owner::Weapon => WeaponFile::read(&node, key, &mut problems).map(|file| file.write()),
    };
    if let Some(problem) = problems.list().first() {
        return Err(problem.message.clone());
    }
    let written = written.unwrap_or_default();
    Ok(path.iter().fold(&written, |table, key| &table[key]).to_string())
}

pub fn is_blank(text: &str) -> bool {
    matches!(plain(text).as_str(), "" | "-" | "--" | "---" | "+" | "?" | "n/a" | "na" | "null")
}

pub fn says_none(text: &str) -> bool {
    let text = plain(text);
    let has_no_figure = !text.contains(|c: char| c.is_ascii_digit());
    let first_word = text.split(|c: char| !c.is_alphabetic()).next().unwrap_or("");
    is_blank(&text)
        || has_no_figure && (["none", "nil", "no", "not"].contains(&first_word) || text.starts_with("does not"))
}

pub fn read(owner: Owner, key: &str, written: &str) -> Reading {
    let fits = |text: &str| checked(owner, key, text).is_ok();
    let is_pool = ["hp", "mdc", "main_body", "total_mdc", "armor.mdc", "armor.sdc", "armor.ar"].contains(&key);
    // Forms put 0 in a box that does not apply.
    if is_blank(written) || written == "0" && (is_pool || !fits(written)) {
        return Reading::Nothing;
    }
    let Err(cause) = checked(owner, key, written) else { return Reading::Clear(written.to_owned()) };
    if says_none(written) {
        return Reading::Nothing;
    }
    let mut text = plain(&written[..written.floor_char_boundary(4 * LONGEST_VALUE)]);
    while let Some(hedge) = HEDGE.find(&text) {
        text.drain(..hedge.end());
    }
    if let Some(reading) = in_other_words(key, &text).filter(|reading| reading.text().is_some_and(fits)) {
        return reading;
    }
    if key == "regenerates" && SLOW_HEALING.is_match(&text) {
        return Reading::Unclear(cause);
    }
    for (value, rest) in beginnings(key, &text) {
        if fits(value) {
            let is_whole = rest.is_empty()
                || key == "spd" && IN_MILES_AN_HOUR.is_match(rest)
                || key == "attacks" && EACH_ROUND.is_match(rest);
            return if is_whole {
                Reading::Clear(value.to_owned())
            } else {
                Reading::First(with_unit(key, value, rest))
            };
        }
        if let Some(mean) = mean(value).filter(|mean| AVERAGED.contains(&key) && fits(mean)) {
            return Reading::Mean(mean);
        }
    }
    Reading::Unclear(cause)
}

impl Reading {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Clear(text) | Self::First(text) | Self::Mean(text) | Self::Share(text) => Some(text),
            Self::Nothing | Self::Unclear(_) => None,
        }
    }
}

/// The ways of writing that only some keys have.
fn in_other_words(key: &str, text: &str) -> Option<Reading> {
    match key {
        "critical" => Some(Reading::Clear(LOWEST_CRITICAL.captures(text)?[1].to_owned())),
        "hand_to_hand.level" => Some(Reading::Clear(ORDINAL.captures(text)?[1].to_owned())),
        "force_field" | "armor.head" => {
            let points = PoolDice::<true>::parse(text).ok()?.0.as_fixed()?;
            Some(Reading::Clear(points.to_string()))
        }
        "first_aid" | "tactics.flee_below" => {
            let share = Number::parse(text).ok().filter(|share| !share.is_percent && share.value < 1.0)?;
            Some(Reading::Share(format!("{}%", (100.0 * share.value).round())))
        }
        _ => None,
    }
}

/// The text cut in two wherever a value could end, the longest value first.
fn beginnings<'t>(key: &str, text: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let most = PER_LEVEL.find(text).map_or(LONGEST_VALUE, |gain| gain.start().min(LONGEST_VALUE));
    let is_distance = matches!(key, "range" | "blast");
    let is_count = matches!(key, "attacks" | "payload");
    let cuts = text.char_indices().filter(move |&(_, c)| " (/,;[+".contains(c) || is_count && c == '-');
    let cuts = cuts.map(|(at, _)| at).chain([text.len()]).filter(move |&at| at <= most);
    cuts.rev().map(|at| text.split_at(at)).filter(move |(value, rest)| {
        let digits = rest.chars().skip(1).take_while(char::is_ascii_digit).count();
        let splits_thousands = rest.starts_with([' ', ',']) && digits == 3;
        let loses_unit = OTHER_MEASURE.is_match(rest) || is_distance && rest.contains(char::is_alphabetic);
        !value.ends_with(|c: char| c.is_ascii_digit()) || !(splits_thousands || loses_unit)
    })
}

/// In "2D6 or 4D6 M.D." the unit is both rolls'.
fn with_unit(key: &str, value: &str, rest: &str) -> String {
    let unit_at = |unit: &regex::Regex| unit.find(rest).map_or(usize::MAX, |found| found.start());
    let is_aside = rest.trim_start().starts_with('(') && rest.contains(|c: char| c.is_ascii_digit());
    let is_mega = DAMAGES.contains(&key) && !is_aside && unit_at(&MEGA) < unit_at(&ORDINARY);
    as_mega(value).filter(|_| is_mega).unwrap_or_else(|| value.to_owned())
}

/// Dice that name no unit, as mega-damage.
pub fn as_mega(dice: &str) -> Option<String> {
    let mega = format!("{dice} M.D.");
    (Damage::parse(dice).ok()?.unit == Unit::Sdc && Damage::parse(&mega).is_ok()).then_some(mega)
}

fn mean(text: &str) -> Option<String> {
    let dice = Dice::parse(text).or_else(|_| PoolDice::<true>::parse(text).map(|pool| pool.0)).ok()?;
    // The mean of a sum of whole dice is a whole number or a half, and a half goes up.
    dice.as_fixed().is_none().then(|| (Distribution::of(&dice).mean() + 0.01).round().to_string())
}
