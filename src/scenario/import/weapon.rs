//! What a weapon's figures mean together, whatever kind of sheet they came from.

use std::collections::HashSet;

use super::draft::Draft;
use super::figure::{DAMAGES, MEGA, ORDINARY, as_mega, is_blank};
use super::labels::{names_weapon, tags_in};
use super::{damage, pattern};
use crate::input::Place;
use crate::notation::{Count, Flag, Notation, plain};
use crate::words::{folded, quoted};

pattern!(pub BURSTS, r"([0-9][0-9,]*) (?:[a-z]+ )?bursts\b");
pattern!(
    pub BURST_SIZE,
    r"bursts? (?:is|of|uses|fires|takes|has|expends|consumes|=) ([0-9]+|[a-z]+) (?:rounds|shots|bullets)|\b([0-9]+|[a-z]+)[ -](?:round|shot|rd)s? (?:per |a |to a |in a )?burst|burst \(([0-9]+) (?:rounds|shots)\)|\b([0-9]+) (?:per|a) burst"
);
pattern!(IN_A_CLIP, r"[ -](round|shot) (?:clip|e-clip|magazine|drum|belt)$");
pattern!(POWER_BLOW, r"^power (?:punch|kick|bite|claw|strike|slash)");

/// Reads the value of one of the table's weapon labels.
pub fn read(weapon: &mut Draft, key: &str, place: &Place, written: &str) {
    match key {
        _ if is_blank(written) => {}
        "mega_damage" => match Flag::parse(written) {
            Ok(_) => weapon.set("unit", written),
            Err(_) => {
                damage::read(weapon, "damage", place, written);
                weapon.set("unit", "M.D.");
            }
        },
        "damage" => damage::read(weapon, key, place, written),
        "unit" | "range_unit" => weapon.set(key, written),
        "rate_of_fire" => {
            if !read_burst_size(weapon, place, written) && written.to_lowercase().contains("burst") {
                weapon.set("fires_bursts", "");
            }
        }
        "payload" => {
            read_burst_size(weapon, place, written);
            let bursts = BURSTS.captures(written);
            if let Some(bursts) = &bursts {
                weapon.set("bursts", bursts[1].replace(',', ""));
            }
            let rounds = bursts.map_or(written, |bursts| &written[..bursts.get_match().start()]);
            let bursts_only = rounds.len() < written.len() && !rounds.contains(char::is_numeric);
            if written.contains("round") {
                weapon.set("counts_rounds", "");
            }
            if bursts_only {
                return;
            }
            let rounds = rounds.trim_end_matches([' ', '(', ',', '/']).trim_end_matches(" or");
            weapon.read(key, place, &IN_A_CLIP.replace(rounds, " ${1}s"));
        }
        _ => weapon.read(key, place, written),
    }
}

/// Takes the 40 from "a 40 round burst". Returns whether there is one.
pub fn read_burst_size(weapon: &mut Draft, place: &Place, text: &str) -> bool {
    let size = BURST_SIZE.captures(text).and_then(|found| found.iter().skip(1).flatten().next());
    let size = size.map(|size| size.as_str()).filter(|size| Count::<1, { i32::MAX }>::parse(size).is_ok());
    size.inspect(|size| weapon.read("burst_shots", place, size)).is_some()
}

/// Settles each of a fighter's weapons. Gives what goes unused.
pub fn settle_all(fighter: &mut Draft) -> Vec<String> {
    let mut unused: Vec<String> = Vec::new();
    let mut names: HashSet<String> = HashSet::new();
    for mut weapon in std::mem::take(&mut fighter.weapons) {
        settle_units(&mut weapon);
        settle_bursts(&mut weapon);
        settle_cost(&mut weapon, fighter);
        let name = weapon.text("name").unwrap_or_default().to_owned();
        let is_inherited = weapon.has("from") || fighter.has("from");
        if !weapon.has_dice() && !is_inherited {
            let cause = weapon.doubts.iter().find(|doubt| DAMAGES.contains(&doubt.key.as_str()));
            let what = if name.is_empty() { "a weapon".to_owned() } else { quoted(&name) };
            match cause.map(|doubt| doubt.text.as_str()).or(names_weapon(&name).then_some("no damage")) {
                Some(cause) => fighter.assume("weapon", format!("that {what} can be left out, as it has {cause}")),
                None => unused.push(format!("the figures at {}, which have no damage with them", weapon.place)),
            }
            continue;
        }
        if POWER_BLOW.is_match(&name) && !weapon.has("actions") {
            weapon.set("actions", "2");
            weapon.assume("actions", "that a power blow takes two actions");
        }
        let tags = tags_in(&name);
        if !tags.is_empty() && !weapon.has("tags") && !is_inherited {
            weapon.set("tags", tags.join(","));
        }
        if !name.is_empty() {
            weapon.set("name", unused_name(&name, &mut names));
        }
        fighter.weapons.push(weapon);
    }
    unused
}

/// For one that is listed among spells or psionics.
pub fn mark_as_power(weapon: &mut Draft) {
    weapon.set("is_power", "");
}

/// A bare `cost` comes from the pool that the fighter has.
fn settle_cost(weapon: &mut Draft, fighter: &Draft) {
    weapon.rename("cost", if fighter.has("isp") && !fighter.has("ppe") { "isp" } else { "ppe" });
    if weapon.take("is_power").is_some() && !weapon.has_any(&["ppe", "isp"]) {
        weapon.assume("ppe", "that it costs nothing, since no P.P.E. or I.S.P. is given for it");
    }
}

/// The name, with a number after it if it is taken.
pub fn unused_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut unused = name.to_owned();
    for copy in 2.. {
        if taken.insert(unused.to_lowercase()) {
            break;
        }
        unused = format!("{name} {copy}");
    }
    unused
}

/// The unit of length that a word is.
pub fn length_unit(word: &str) -> Option<&'static str> {
    Some(match folded(word).as_str() {
        "ft" | "feet" => "ft",
        "m" | "meters" | "metres" => "m",
        "km" => "km",
        "yd" | "yards" => "yd",
        "mi" | "miles" => "miles",
        _ => return None,
    })
}

/// Gives a unit that stands apart to the figures that have none.
fn settle_units(weapon: &mut Draft) {
    let [unit, range_unit] = ["unit", "range_unit"].map(|key| weapon.take(key).unwrap_or_default());
    let length = length_unit(&range_unit).or(length_unit(&unit));
    if let Some((range, length)) = weapon.text("range").filter(|range| range.ends_with(char::is_numeric)).zip(length) {
        weapon.set("range", format!("{range} {length}"));
    }
    let is_told = MEGA.is_match(&unit) || Flag::parse(&unit) == Ok(Flag(true)) || plain(&unit) == "x";
    // Books give a weapon's unit once.
    let is_shown = DAMAGES.iter().filter_map(|key| weapon.text(key)).any(|dice| MEGA.is_match(dice));
    for key in DAMAGES.into_iter().filter(|_| is_told || is_shown) {
        let Some(mega) = weapon.text(key).filter(|dice| !ORDINARY.is_match(dice)).and_then(as_mega) else { continue };
        weapon.set(key, mega);
        if !is_told {
            weapon.assume(key, format!("that its {key} is M.D., as its other dice are"));
        }
    }
}

/// A payload counts rounds, so a gun that fires bursts needs their size.
fn settle_bursts(weapon: &mut Draft) {
    let bursts = weapon.take("bursts").and_then(|bursts| bursts.parse::<u32>().ok()).filter(|&bursts| bursts > 0);
    let counts_rounds = weapon.take("counts_rounds").is_some();
    let fires_bursts = weapon.take("fires_bursts").is_some();
    let rounds = weapon.number("payload");
    if let Some((rounds, bursts)) = rounds.zip(bursts).filter(|_| !weapon.has("burst_shots")) {
        weapon.set("burst_shots", (rounds / bursts).max(1).to_string());
    }
    let is_rail_gun = tags_in(weapon.text("name").unwrap_or_default()).contains(&"rail-gun");
    if weapon.has("burst_shots") && !weapon.has("burst") {
        if weapon.has("damage") && (is_rail_gun || fires_bursts || bursts.is_some()) {
            weapon.rename("damage", "burst");
            weapon.assume("burst", "that its damage is that of a burst");
        } else {
            weapon.leave_out("burst_shots", "no damage is given for a burst");
        }
    }
    let size = weapon.number("burst_shots");
    match (rounds, bursts) {
        (None, Some(bursts)) => weapon.set("payload", bursts.saturating_mul(size.unwrap_or(1)).to_string()),
        (Some(rounds), None) if counts_rounds && size.is_none() && weapon.has("burst") => {
            weapon.assume("payload", format!("that a burst uses 1 of its {rounds} rounds; set burst_shots"))
        }
        (Some(rounds), None) if counts_rounds && size.is_none() && (is_rail_gun || fires_bursts) => {
            let doubt = format!("that an attack uses 1 of its {rounds} rounds; for a burst, set burst and burst_shots");
            weapon.assume("payload", doubt)
        }
        _ => {}
    }
    if let Some(only) = ["burst", "pulse"].into_iter().find(|key| weapon.has(key))
        && !weapon.has_any(&["range", "damage", "from"])
    {
        weapon.rename(only, "damage");
        weapon.assume("damage", format!("that its {only} is a blow, since it has no range"));
        weapon.take("burst_shots");
    }
}
