//! Keeping track of a side's weakest fighter without a search.

use typed_index_collections::TiSlice;

use crate::combat::Combatant;
use crate::ids::FighterId;

/// A fighter's points and then its place as listed, in one number, so that comparing two needs no branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(i64);

impl Strength {
    /// It is less than any, so that no loss makes it known.
    pub const UNKNOWN: Self = Self(-1);

    #[inline]
    pub fn of(fighter: FighterId, state: &Combatant) -> Self {
        Self(state.pools.total() << 16 | fighter.index() as i64)
    }

    pub fn least(fighters: &[FighterId], states: &TiSlice<FighterId, Combatant>) -> Self {
        fighters.iter().map(|&fighter| Self::of(fighter, &states[fighter])).fold(Self(i64::MAX), Self::min)
    }

    #[inline]
    pub fn fighter(self) -> FighterId {
        FighterId::new(self.0 as usize & 0xffff)
    }
}
