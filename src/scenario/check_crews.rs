//! Checking that each rider has a carrier.

use super::SideFile;
use crate::combat::{Encounter, Side};
use crate::ids::SideId;
use crate::input::{Name, Problems};
use crate::words::{choose_from, quoted};

/// Refuses a rider aboard nobody, itself, a foe or another rider. `file` is that of the `side`.
pub(super) fn check_riders(fight: &Encounter, side: SideId, file: &SideFile, problems: &mut Problems) {
    let allies = &fight.sides[side];
    let is_rider: Vec<bool> = allies.sheets().map(|sheet| sheet.aboard.is_some()).collect();
    let mut listed = 0..0;
    for (entry, (_, names)) in file.fighter.items().iter().zip(&allies.fighters) {
        listed = listed.end..listed.end + names.len();
        let Some((Name(carrier), place)) = entry.aboard.found().filter(|_| !names.is_empty()) else { continue };
        let rider = Side::entry_name(names);
        let called = allies.called(carrier);
        let fault = if called.iter().any(|ally| listed.contains(ally)) {
            format!("{rider} cannot ride in itself")
        } else if called.iter().any(|&ally| is_rider[ally]) {
            format!("{rider} cannot ride in {carrier}, which is a rider too")
        } else if !called.is_empty() {
            continue;
        } else if fight.sides[side.other()].called(carrier).is_empty() {
            format!("{rider} is aboard {}, but its side has nobody of that name", quoted(carrier))
        } else {
            format!("{rider} cannot ride in {carrier}, which is a foe")
        };
        let others = allies.fighters.iter().filter(|(sheet, names)| sheet.aboard.is_none() && !names.is_empty());
        let choices: Vec<&str> = others.map(|(_, names)| Side::entry_name(names)).collect();
        let remedy = if choices.is_empty() {
            "add its carrier to this side, or remove aboard".to_owned()
        } else {
            choose_from(carrier, &choices)
        };
        problems.add(place, fault, remedy);
    }
}
