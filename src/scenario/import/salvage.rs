//! Leaving out the values that contradict others, so that they do not refuse a whole character.

use super::draft::Draft;
use crate::input::{Files, Problem};
use crate::scenario::{Loader, check_fighters};
use crate::words::quoted;

/// Leaving one value out can show the fault of another.
const MOST_PASSES: usize = 8;
/// No fighter can do without these, so their faults stay errors.
const NEEDED: [&str; 5] = ["", "name", "from", "hp", "mdc"];

pub fn salvage(fighter: &mut Draft) {
    // Only the real check, which may open files, can judge what comes from one.
    let names_file = |draft: &Draft| {
        ["from", "armor.from"].iter().filter_map(|key| draft.text(key)).any(|from| from.contains(".toml"))
    };
    if names_file(fighter) || fighter.weapons.iter().any(names_file) {
        return;
    }
    for _ in 0..MOST_PASSES {
        let mut loader = Loader::new(&Files::Nowhere);
        if let Some(party) = loader.party_in(&fighter.marked("").node(), "Party") {
            check_fighters(&party.members(), &mut loader.problems);
        }
        let mut has_changed = false;
        for problem in loader.problems.list() {
            has_changed |= leave_out_cause(fighter, problem);
        }
        fighter.weapons.retain(|weapon| !weapon.is_empty());
        if !has_changed {
            return;
        }
    }
}

/// Returns whether the cause could be left out. A weapon that must go is emptied, so that the others keep their marks.
fn leave_out_cause(fighter: &mut Draft, Problem { place, message, .. }: &Problem) -> bool {
    let Some((owner, key)) = place.as_ref().and_then(|place| place.source().name.split_once('/')) else { return false };
    match owner.parse::<usize>().ok().and_then(|index| fighter.weapons.get_mut(index)) {
        Some(weapon) if NEEDED.contains(&key) => {
            let name = quoted(weapon.text("name").or(weapon.text("from")).unwrap_or("a weapon"));
            *weapon = Draft::weapon(&weapon.place);
            fighter.assume("weapon", format!("that {name} can be left out: {message}"));
        }
        Some(weapon) => weapon.leave_out(key, message),
        None if NEEDED.contains(&key) || !owner.is_empty() => return false,
        None => fighter.leave_out(key, message),
    }
    true
}
