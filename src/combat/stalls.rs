//! Why a fighter, or a whole side, gets nowhere.

use super::{Attack, Fight};
use crate::ids::{FighterId, SideId};

/// A side has the last of these that is true of any of its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stall {
    /// It has no weapon, or nothing left to fire.
    NoAttack,
    OutOfReach,
    /// Its attacks do nothing, or nothing that lasts.
    NoHarm,
    /// Nothing is in its way but time, or its foes have yet to come.
    NeedsTime,
}

impl Fight<'_> {
    /// For a fighter who has nothing to do.
    #[inline(never)]
    pub(super) fn stall_of(&self, fighter: FighterId) -> Stall {
        let foes = self.exposed(self.battle.side(fighter).other());
        let mut attacks =
            self.battle.profile(fighter).attacks.iter().filter(|attack| self.can_make(fighter, attack)).peekable();
        let can_move = self.can_advance(fighter) && self.fighters[fighter].stride() > 0;
        let nearest =
            |&foe: &FighterId| if can_move { self.least_distance(fighter, foe) } else { self.distance(fighter, foe) };
        match foes.iter().map(nearest).min() {
            None => Stall::NeedsTime,
            _ if attacks.peek().is_none() => Stall::NoAttack,
            Some(nearest) if attacks.all(|attack: &Attack| attack.up_to < nearest) => Stall::OutOfReach,
            Some(_) => Stall::NoHarm,
        }
    }

    /// As time runs out.
    pub(super) fn stall_of_side(&self, side: SideId) -> Stall {
        let stalls = self.headcounts[side].standing.iter().map(|&fighter| self.stall_of(fighter));
        let is_worn = |foe: FighterId| {
            let state = &self.fighters[foe];
            let regenerates = self.battle.profile(foe).regeneration.is_some();
            // One who regenerates is always a blow or two short of whole.
            let has_lost = if regenerates {
                2 * state.pools.total() < state.at_start.total()
            } else {
                state.pools != state.at_start
            };
            has_lost || state.is_down()
        };
        match stalls.max() {
            Some(Stall::NoHarm) if self.battle.sides[side.other()].iter().any(is_worn) => Stall::NeedsTime,
            stall => stall.unwrap_or(Stall::NeedsTime),
        }
    }
}
