//! Leaving the fight: one fighter who flees, or a whole side that retreats.

use super::{Event, Fight, Observer, Status};
use crate::ids::{FighterId, SideId};

impl Fight<'_> {
    /// Whether the fighter's next action is to flee.
    #[inline]
    pub fn is_leaving(&self, fighter: FighterId) -> bool {
        let wants_to = self.is_retreating[self.battle.side(fighter)] || self.choices.flees(self, fighter);
        wants_to && !self.sway(fighter).is_rooted
    }

    /// Fleeing always works.
    pub(super) fn flee(&mut self, fighter: FighterId, observer: &mut impl Observer) {
        observer.see(Event::Flees(fighter));
        self.withdraw(fighter, Status::Fled);
        self.end_if_decided(observer);
    }

    /// In a retreat, each member flees with its own next action, and reinforcements never come.
    pub(super) fn consider_retreat(&mut self, side: SideId) {
        if self.is_retreating[side] || !self.choices.retreats(self, side) {
            return;
        }
        self.is_retreating[side] = true;
        for fighter in self.battle.sides[side].iter() {
            let state = &mut self.fighters[fighter];
            if state.status == Status::Awaited {
                state.status = Status::Fled;
                state.has_fled = true;
            }
        }
        self.count_heads(side);
    }
}
