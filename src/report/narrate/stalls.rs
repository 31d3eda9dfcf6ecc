//! Why a fighter, or a whole side, gets nowhere.

use super::Narrator;
use crate::combat::Stall;
use crate::ids::FighterId;

impl Narrator<'_> {
    pub(super) fn tell_waiting(&mut self, fighter: FighterId, stall: Stall) {
        let why = match stall {
            Stall::NoAttack => "has no attack to make",
            Stall::OutOfReach => "cannot reach any foe",
            Stall::NoHarm => "can harm no foe",
            Stall::NeedsTime => "has no foe yet",
        };
        self.line(format!("{} {why}, and waits.", self.name(fighter)));
    }
}
