//! What a fighter's figures mean together, whatever kind of sheet they came from.

use super::draft::Draft;
use super::figure::{MEGA, ORDINARY, says_none};
use super::{pattern, weapon};
use crate::builtin::Shelf;
use crate::input::{Error, Place, Result};
use crate::limits;
use crate::notation::plain;
use crate::words::{listed, quoted};

const HIGHEST_LEVEL: u32 = 15;
const LOWEST_SAVE_ROLL: u32 = 10;

pattern!(pub STYLE, r"\b(basic|expert|martial[ -]arts|assassin|commando)\b");
pattern!(LEVEL, r"\b([0-9]+)(?:st|nd|rd|th)[ -]level|\b(?:level|lvl)[.:]? ?([0-9]+)|\(([0-9]+)\)");
pattern!(BY_ENDURANCE, r"^p\.?e\b[a-z .,]*(?:\+|plus) ?([0-9]*d[0-9]+)");
pattern!(COST, r"\s*[(\[].*$|\s+[-–:]?\s*[0-9].*$");

/// Reads the value of one of the table's fighter labels.
pub fn read(fighter: &mut Draft, key: &str, place: &Place, written: &str) {
    let is_bonus = written.trim_start().starts_with('+');
    match key {
        "horror_factor" if is_bonus => fighter.read("horror_save", place, written),
        _ if key.contains("save") && written.parse::<u32>().is_ok_and(|roll| roll >= LOWEST_SAVE_ROLL) && !is_bonus => {
            fighter.assume(key, format!("that {written} for {key} is the roll to beat, and not a bonus"))
        }
        "attacks" if is_bonus => fighter.assume(key, format!("that {} is not all its attacks", quoted(written))),
        "main_body" if ORDINARY.is_match(written) && !MEGA.is_match(written) => {
            fighter.read("armor.sdc", place, written)
        }
        "level" => match written.trim().parse::<u32>() {
            Ok(level) if level > HIGHEST_LEVEL => fighter.set("hand_to_hand.level", level.to_string()),
            _ => fighter.read("hand_to_hand.level", place, written),
        },
        "hand_to_hand.style" if says_none(written) => {}
        "hand_to_hand.style" => {
            fighter.read(key, place, STYLE.find(written).map_or(written, |style| style.as_str()));
            read_level_in(fighter, place, written);
        }
        "hp" => match BY_ENDURANCE.captures(written).zip(fighter.number("pe")).filter(|_| !fighter.has(key)) {
            Some((gain, endurance)) => {
                fighter.read(key, place, &format!("{}+{endurance}", &gain[1]));
                fighter.assume(key, format!("a first level's Hit Points for {}", quoted(written)));
            }
            None => fighter.read(key, place, written),
        },
        _ => fighter.read(key, place, written),
    }
}

/// Takes the level from "5th level scout". Returns whether there is one.
pub fn read_level_in(fighter: &mut Draft, place: &Place, text: &str) -> bool {
    let level = LEVEL.captures(text).and_then(|found| found.iter().skip(1).flatten().next());
    level.inspect(|level| read(fighter, "level", place, level.as_str())).is_some()
}

/// Adds each power in a list, without its cost.
pub fn read_powers(fighter: &mut Draft, list: &str) {
    let names = list.split([',', ';', '\n']).flat_map(|item| item.split(" and "));
    let names = names.map(|name| COST.replace(name.trim().trim_end_matches('.'), "").into_owned());
    fighter.powers.extend(names.filter(|name| !says_none(name) && name.starts_with(char::is_alphabetic)));
}

/// Settles what one figure alone could not. Gives what goes unused.
pub fn settle(fighter: &mut Draft) -> Result<Vec<String>> {
    if !fighter.has_life() && !fighter.has("from") {
        return Err(lifeless(fighter));
    }
    if fighter.weapons.len() > limits::LIST_ITEMS {
        let message = format!("this fighter is over the limit of {} weapons", limits::WEAPONS);
        return Err(Error::at(&fighter.place, message, "remove some"));
    }
    if !fighter.has_any(&["name", "from"]) {
        fighter.set("name", "Fighter");
        fighter.assume("name", "the name \"Fighter\"");
    }
    settle_pools(fighter);
    let unused = [settle_armor(fighter), settle_training(fighter), settle_powers(fighter), weapon::settle_all(fighter)];
    Ok(unused.concat())
}

fn lifeless(fighter: &Draft) -> Error {
    let remedy = "give it a figure labelled Hit Points, HP, Health, M.D.C. or Main Body, such as Hit Points: 32";
    match fighter.doubts.iter().find(|doubt| ["hp", "mdc", "main_body"].contains(&doubt.key.as_str())) {
        Some(doubt) => Error::at(&doubt.place, format!("this fighter has {}", doubt.text), remedy),
        None => Error::at(&fighter.place, "this fighter has no Hit Points and no M.D.C.", remedy),
    }
}

fn settle_pools(fighter: &mut Draft) {
    if fighter.has_any(&["mdc", "main_body"]) {
        fighter.take("total_mdc");
    } else if fighter.has("total_mdc") {
        fighter.rename("total_mdc", "mdc");
        fighter.assume("mdc", "that the total M.D.C. is one pool, since no main body is given");
    }
    if fighter.number("mdc").is_some_and(|points| fighter.number("main_body") == Some(points)) {
        fighter.take("mdc");
    }
    if fighter.has("hp") && fighter.has("mdc") {
        fighter.assume("mdc", "that the M.D.C. is armor, since there are Hit Points too");
        fighter.rename("mdc", "armor.mdc");
    }
    if fighter.has("mdc") && fighter.has("main_body") {
        fighter.assume("main_body", "that the main body is its armor, since it has M.D.C. of its own");
    }
    fighter.rename("main_body", if fighter.has_any(&["hp", "mdc", "from"]) { "armor.mdc" } else { "mdc" });
    if fighter.has("mdc") && fighter.number("sdc") == Some(0) {
        fighter.take("sdc");
    }
}

fn settle_armor(fighter: &mut Draft) -> Vec<String> {
    if fighter.has("armor.mdc") {
        fighter.leave_out("armor.sdc", "there is M.D.C. armor too");
    }
    if fighter.has_any(&["armor.mdc", "armor.sdc", "armor.from", "from"]) {
        return Vec::new();
    }
    if fighter.has("armor.ar") && !fighter.has("natural_ar") {
        fighter.rename("armor.ar", "natural_ar");
        fighter.assume("natural_ar", "that the A.R. is natural, since no armor's S.D.C. is given");
    }
    let head = fighter.take("armor.head").map(|_| "the head's points, which count only for armor".to_owned());
    let suit = fighter.take("armor.name").map(|name| format!("the armor {}, which has no points", quoted(&name)));
    head.into_iter().chain(suit).collect()
}

fn settle_training(fighter: &mut Draft) -> Vec<String> {
    const WORKED_OUT: [&str; 4] = ["attacks", "strike", "parry", "dodge"];
    let [style, level] = ["hand_to_hand.style", "hand_to_hand.level"];
    if !fighter.has(style) {
        fighter.take(level);
        fighter.doubts.retain(|doubt| doubt.key != level);
        return Vec::new();
    }
    if !fighter.has(level) {
        let style = fighter.take(style).unwrap_or_default();
        return vec![format!("the hand-to-hand style {}, which needs a level", quoted(&style))];
    }
    if fighter.number(level).is_none() {
        fighter.set(level, HIGHEST_LEVEL.to_string());
        fighter.assume(level, format!("level {HIGHEST_LEVEL}, where the tables end"));
    }
    let missing: Vec<&str> = WORKED_OUT.into_iter().filter(|key| !fighter.has(key)).collect();
    // A sheet that gives some totals may mean 0 by leaving out the others.
    if !missing.is_empty() && missing.len() < WORKED_OUT.len() {
        fighter.assume(style, format!("that its training gives its {}", listed(&missing, "and")));
    }
    Vec::new()
}

/// A power is the library's of that name, if the fighter has the pool that pays for it.
fn settle_powers(fighter: &mut Draft) -> Vec<String> {
    let mut unused: Vec<String> = Vec::new();
    for written in std::mem::take(&mut fighter.powers) {
        let found = [Shelf::Powers, Shelf::Weapons].into_iter().find_map(|shelf| Some((shelf, shelf.find(&written)?)));
        let paid = found.and_then(|(shelf, (name, text))| {
            let table: toml::Table = text.parse().ok()?;
            Some((shelf, name, ["ppe", "isp"].into_iter().find(|pool| table.contains_key(*pool))?))
        });
        let has_weapon = |weapon: &Draft| weapon.text("name").is_some_and(|name| plain(name) == plain(&written));
        match paid {
            None => unused.push(format!("the power {}, which the library lacks", quoted(&written))),
            Some((.., pool)) if !fighter.has(pool) => {
                unused.push(format!("the power {}, which needs a figure for {pool}", quoted(&written)))
            }
            Some((Shelf::Powers, name, _)) if !fighter.powers.iter().any(|known| known == name) => {
                fighter.powers.push(name.to_owned())
            }
            Some((Shelf::Weapons, name, _)) if !fighter.weapons.iter().any(has_weapon) => {
                let mut spell = Draft::weapon(&fighter.place);
                spell.set("from", name);
                spell.set("name", &written);
                fighter.weapons.push(spell);
            }
            Some(_) => {}
        }
    }
    unused
}
