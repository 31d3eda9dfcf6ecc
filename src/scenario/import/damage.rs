//! A weapon's dice, with the words around them that say how it fires.

use super::draft::Draft;
use super::{pattern, weapon};
use crate::input::Place;

pattern!(pub DICE, r"\b(?:[0-9]+ ?d ?|d)[0-9]+");
pattern!(MODE, r"\b(?:(pulse)|(burst)|(single|per (?:shot|blast)|one (?:round|shot) (?:does|inflicts|deals)))");
pattern!(
    MODE_WORDS,
    r" *\(?\b(?:(?:per|for|on|with|in|as) )?(?:an? )?(?:(?:full|short|triple|rapid|[a-z0-9]+[ -](?:round|shot|rd)s?) )*(?:pulse(?: burst| blast)?|burst(?: of [a-z0-9]+ (?:rounds|shots))?|single (?:shot|blast|round))\b\)?"
);
pattern!(
    ACTIONS,
    r" *\(?(?:but |and |it )*(?:(?:counts? as|uses|takes|costs|requires)(?: up)? ([0-9]|two|three|four) (?:melee )?(?:attacks|actions)|^([0-9]|two|three) actions)\)?"
);
pattern!(
    BLAST,
    r" +(?:to|in) (?:an? |everything in an? )?([0-9][0-9,]*)[ -](?:ft|foot|feet)\.? (?:blast )?(?:radius|area)"
);
pattern!(
    REACH,
    r" +(?:[-–@] ?|at |(?:out |up )?to |with an? range of |at an? range of |at up to )?([0-9][0-9,]* ?(?:ft|feet|m|meters|yards)\b\.?(?: \([^()]*\))?)(?: range| away)?"
);
pattern!(PLAIN_WORDS, r"\b(?:points of |damage$|dmg$|each$)");

/// The key that words such as "per triple pulse" give dice to.
pub fn key_of(words: &str) -> Option<&'static str> {
    let found = MODE.captures(words)?;
    ["pulse", "burst", "damage"].into_iter().zip(found.iter().skip(1)).find_map(|(key, word)| word.map(|_| key))
}

/// The 2 of "counts as two attacks", as written.
pub fn actions_in(words: &str) -> Option<&str> {
    ACTIONS.captures(words)?.iter().skip(1).flatten().next().map(|actions| actions.as_str())
}

/// Reads dice that go to `key` unless they say otherwise. "3D6 per shot or 6D6 per pulse" is two attacks of one weapon.
pub fn read(weapon: &mut Draft, key: &str, place: &Place, written: &str) {
    let parts: Vec<&str> = written.split(" or ").flat_map(|part| part.split(['/', ',', ';'])).collect();
    let are_attacks = parts.iter().all(|part| DICE.is_match(part)) && parts.iter().any(|part| key_of(part).is_some());
    for part in if are_attacks { parts } else { vec![written] } {
        let Some(dice) = DICE.find(part) else { return weapon.read(key, place, part) };
        weapon::read_burst_size(weapon, place, part);
        actions_in(part).into_iter().for_each(|actions| weapon.read("actions", place, actions));
        // A sign or a figure before the dice is part of the roll.
        let is_sum = part[..dice.start()].trim_end().ends_with(['+', '*', 'x', '×']);
        let mut roll = ACTIONS.replace(if is_sum { part } else { &part[dice.start()..] }, "").into_owned();
        for (key, words) in [("blast", &BLAST), ("range", &REACH)] {
            if let Some(found) = words.captures(&roll) {
                weapon.read(key, place, &found[1]);
                roll = words.replace(&roll, "").into_owned();
            }
        }
        let roll = MODE_WORDS.replace(&roll, "");
        weapon.read(
            key_of(part).unwrap_or(key),
            place,
            &PLAIN_WORDS.replace_all(roll.trim().trim_end_matches('.'), ""),
        );
    }
}
