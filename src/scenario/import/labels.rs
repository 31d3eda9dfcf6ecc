//! Looking labels up in `labels.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::folded;

/// What the figures under a heading are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Main,
    Bonuses,
    Saves,
    Locations,
    Armor,
    Weapons,
    Powers,
    /// Skills and prose, whose figures hold only in some cases.
    Notes,
    SomeoneElse,
}

/// What a label that no fight needs is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unused {
    Fighter,
    Class,
    Weapon,
    Location,
}

/// What a word shows a name to be the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    NaturalWeapon,
    Weapon,
    Armor,
}

/// A key inside a table is written with a dot: "armor.mdc".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Fighter(&'static str),
    Weapon(&'static str),
    Section(Section),
    Unused(Unused),
}

type Spellings<Meaning> = HashMap<Meaning, Vec<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    filler: Vec<String>,
    fighter: Spellings<String>,
    saves: Spellings<String>,
    weapon: Spellings<String>,
    section: Spellings<Section>,
    unused: Spellings<Unused>,
    words: Spellings<Thing>,
    tags: HashMap<String, Vec<String>>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("labels.toml")).expect("the table of labels is valid"));
static LABELS: LazyLock<HashMap<String, Label>> = LazyLock::new(|| labels().collect());
static SAVES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| spelled(&TABLE.saves, String::as_str).collect());
static WORDS: LazyLock<HashMap<String, Thing>> = LazyLock::new(|| spelled(&TABLE.words, |thing| *thing).collect());
static TAGS: LazyLock<HashMap<String, &[String]>> =
    LazyLock::new(|| TABLE.tags.iter().map(|(phrase, tags)| (folded(phrase), &tags[..])).collect());

fn spelled<K, Meaning>(
    table: &'static Spellings<K>,
    meaning: fn(&'static K) -> Meaning,
) -> impl Iterator<Item = (String, Meaning)> {
    table.iter().flat_map(move |(key, spellings)| spellings.iter().map(move |text| (folded(text), meaning(key))))
}

/// Every folded spelling, with its meaning.
pub fn labels() -> impl Iterator<Item = (String, Label)> {
    spelled(&TABLE.fighter, |key| Label::Fighter(key))
        .chain(spelled(&TABLE.weapon, |key| Label::Weapon(key)))
        .chain(spelled(&TABLE.section, |section| Label::Section(*section)))
        .chain(spelled(&TABLE.unused, |unused| Label::Unused(*unused)))
}

/// The text without the first of these beginnings that it has.
fn after<'t>(text: &'t str, beginnings: &[&str]) -> Option<&'t str> {
    beginnings.iter().find_map(|beginning| text.strip_prefix(beginning))
}

fn before<'t>(text: &'t str, endings: &[&str]) -> Option<&'t str> {
    endings.iter().find_map(|ending| text.strip_suffix(ending))
}

impl Label {
    pub fn of(written: &str) -> Option<Self> {
        let whole = folded(written);
        if let Some(&label) = LABELS.get(&whole) {
            return Some(label);
        }
        let bare = after(&whole, &["bonusto", "bonuson", "to", "on"]).unwrap_or(&whole);
        let of_amount = after(&whole, &["total", "maximum", "max", "base"]);
        let of_bonus = before(&whole, &["bonus", "modifier", "mod", "score", "total", "maximum", "max"]);
        let key = |core: &str| match LABELS.get(core) {
            Some(&Self::Fighter(key)) => Some(key),
            _ => named_save(core),
        };
        [Some(bare), of_amount, of_bonus].into_iter().flatten().find_map(key).map(Self::Fighter)
    }
}

/// The key of "save vs magic", "vs magic" or "magic save", once folded.
fn named_save(label: &str) -> Option<&'static str> {
    let after_save = after(label, &["savingthrows", "savingthrow", "saves", "save"]);
    let threat = after(after_save.unwrap_or(label), &["vs", "versus", "against"]);
    SAVES.get(threat.or(after_save).or_else(|| before(label, &["save"]))?).copied()
}

/// The key of a save against a threat, such as "Poison".
pub fn save_against(threat: &str) -> Option<&'static str> {
    let threat = folded(threat);
    SAVES.get(&threat).copied().or_else(|| named_save(&threat))
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = String> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(folded)
}

impl Thing {
    /// The last telling word counts: an "armor piercing rifle" is a weapon.
    pub fn named(name: &str) -> Option<Self> {
        let forms = |word: &str| {
            [Some(word), word.strip_suffix('s'), word.strip_suffix("es")].into_iter().find_map(|form| WORDS.get(form?))
        };
        words(name).rev().find_map(|word| forms(&word).copied())
    }
}

pub fn is_filler(word: &str) -> bool {
    TABLE.filler.iter().any(|filler| filler.eq_ignore_ascii_case(word))
}

pub fn names_weapon(name: &str) -> bool {
    matches!(Thing::named(name), Some(Thing::Weapon | Thing::NaturalWeapon))
}

pub fn tags_in(name: &str) -> Vec<&'static str> {
    let words: Vec<String> = words(name).collect();
    let mut tags: Vec<&str> = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let pair = words.get(index + 1).map(|next| format!("{word}{next}"));
        let found = pair.iter().chain([word]).find_map(|phrase| TAGS.get(phrase.trim_end_matches('s')));
        for tag in found.copied().into_iter().flatten() {
            if !tags.contains(&tag.as_str()) {
                tags.push(tag);
            }
        }
    }
    tags
}
