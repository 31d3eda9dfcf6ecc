//! Leaving the fight: one fighter who flees, or a whole side that retreats.

use super::{Event, Fight, Observer, Status};
use crate::dice::Roller;
use crate::ids::{FighterId, SideId};

impl Fight<'_> {
    /// Whether the fighter uses this action to flee.
    #[inline]
    pub(super) fn is_leaving(&self, fighter: FighterId, dice: &mut impl Roller) -> bool {
        let must = self.is_retreating[self.battle.side(fighter)] || self.is_stranded(fighter);
        (must || self.choices.flees(self, fighter, dice)) && !self.sway(fighter).is_rooted
    }

    /// Fleeing always works, unless a pursuer's attack stops it.
    #[inline(never)]
    pub(super) fn flee(&mut self, fighter: FighterId, dice: &mut impl Roller, observer: &mut impl Observer) {
        self.pursue(fighter, dice, observer);
        let sway = self.sway(fighter);
        if self.ending.is_some() || !self.stands(fighter) || sway.is_rooted || sway.is_helpless {
            return;
        }
        observer.see(Event::Flees(fighter));
        self.withdraw(fighter, Status::Fled);
        self.carry_riders_off(fighter, observer);
        self.end_if_decided(observer);
    }

    /// For a side that has just lost a member.
    pub(super) fn consider_retreat(&mut self, side: SideId) {
        let is_reached =
            |percent: i32| 100 * self.headcounts[side].down >= percent as usize * self.battle.sides[side].len();
        if !self.is_retreating[side] && self.battle.encounter.sides[side].retreat_at.is_some_and(is_reached) {
            self.retreat(side);
        }
    }

    /// As a round begins.
    pub(super) fn retreat_if_time(&mut self, observer: &mut impl Observer) {
        for side in SideId::BOTH {
            if !self.is_retreating[side]
                && self.battle.encounter.sides[side].retreat_after.is_some_and(|last| self.round > last)
            {
                observer.see(Event::Retreats(side));
                self.retreat(side);
            }
        }
    }

    /// Each member flees with its own next action, and reinforcements never come.
    fn retreat(&mut self, side: SideId) {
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
