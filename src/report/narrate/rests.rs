//! What the party does for its gear in a rest.

use super::Narrator;
use crate::combat::Points;
use crate::ids::{FighterId, WeaponId};
use crate::notation::Unit;
use crate::words::counted;

impl Narrator<'_> {
    pub(super) fn tell_recharge(&mut self, fighter: FighterId, weapon: WeaponId, is_attended: bool) {
        let weapon = self.weapon_name(fighter, weapon);
        let operator = if is_attended { ", with an operator attending" } else { "" };
        self.line(format!("An e-clip for {}'s {weapon} is recharged{operator}.", self.name(fighter)));
    }

    pub(super) fn tell_loading(&mut self, fighter: FighterId, weapon: WeaponId, shots: u32) {
        let weapon = self.weapon_name(fighter, weapon);
        self.line(format!("{} loads the {weapon} with {}.", self.name(fighter), counted(shots, "shot")));
    }

    /// `points` are those mended, and then those that it has.
    pub(super) fn tell_repair(&mut self, fighter: FighterId, what: &str, points: [Points; 2]) {
        let [mended, left] = points.map(|points| self.figure(points, Unit::Mega));
        self.line(format!("Repairs add {mended} to {}'s {what}, making {left} M.D.C.", self.name(fighter)));
    }
}
