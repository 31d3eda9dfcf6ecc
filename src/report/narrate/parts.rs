//! Called shots at parts.

use super::{Narrator, barrier_name};
use crate::combat::{Barrier, Fighter, Points};
use crate::ids::{FighterId, PartId};
use crate::notation::Unit;
use crate::words::listed;

impl Narrator<'_> {
    /// One of the latest target's.
    pub(super) fn barrier_name(&self, barrier: Barrier) -> &str {
        let part = self.part.filter(|_| barrier == Barrier::Part);
        part.map_or(barrier_name(barrier), |part| &self.battle.profile(self.target).sheet.parts[part].name)
    }

    pub(super) fn tell_lost_part(&mut self, fighter: FighterId, part: PartId) {
        let Fighter { parts, weapons, .. } = &self.battle.profile(fighter).sheet;
        let held: Vec<&String> = weapons
            .keys()
            .filter(|&weapon| parts[part].holds.has(weapon))
            .map(|weapon| &weapons[weapon].name)
            .collect();
        if !held.is_empty() {
            self.also(format!("{} can no longer use its {}.", self.name(fighter), listed(&held, "or")));
        }
        if let Some(effect) = &parts[part].effect {
            self.also(format!("{} is {} for the rest of the day.", self.name(fighter), effect.name));
        }
    }

    /// Worded so as to suit "Wings" as well as "Gun".
    pub(super) fn tell_wear_on_part(&mut self, left: Points) {
        let part = self.barrier_name(Barrier::Part);
        self.also(match left {
            0 => format!("That destroys the {part}."),
            _ => format!("That leaves the {part} with {}.", self.figure(left, Unit::Mega)),
        });
    }
}
