//! Horror Factor: one who fails the save goes last in that round, loses an action, and cannot defend
//! against the creature's first attack on it in that round.

use super::initiative::Precedence;
use super::{Event, Fight, Observer};
use crate::dice::{Roll, Roller};
use crate::ids::{FighterId, ProfileId, SideId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fear {
    /// It has not had to save in this fight.
    #[default]
    Untested,
    /// In this round it failed its save against these creatures, and none of them has attacked it since.
    Frozen(ProfileId),
    Over,
}

impl Fight<'_> {
    /// Each fighter saves once a fight, against the most horrible foe that it then sees.
    pub(super) fn face_horror(&mut self, side: SideId, dice: &mut impl Roller, observer: &mut impl Observer) {
        let Some((creature, factor)) = self.most_horrible(side.other()) else { return };
        for &fighter in &self.headcounts[side].standing {
            let state = &mut self.fighters[fighter];
            if state.fear != Fear::Untested {
                continue;
            }
            let total = dice.die(fighter, Roll::Circumstance, 20) + self.battle.profile(fighter).sheet.horror_save;
            observer.see(Event::Horror { fighter, total, factor });
            if total >= factor {
                state.fear = Fear::Over;
                continue;
            }
            state.fear = Fear::Frozen(creature);
            state.precedence = Precedence::Last;
            state.actions.left = state.actions.left.saturating_sub(1);
        }
    }

    /// Horror lasts only the round in which the save was failed.
    #[inline]
    pub(super) fn shake_off_horror(&mut self, fighter: FighterId) {
        let state = &mut self.fighters[fighter];
        if let Fear::Frozen(_) = state.fear {
            state.fear = Fear::Over;
        }
    }

    /// Of equals, the first listed.
    fn most_horrible(&self, side: SideId) -> Option<(ProfileId, i32)> {
        let horror = |&fighter: &FighterId| {
            let factor = self.battle.profile(fighter).sheet.horror_factor?;
            Some((self.battle.profile_id(fighter), factor))
        };
        self.headcounts[side].standing.iter().filter_map(horror).rev().max_by_key(|&(_, factor)| factor)
    }

    /// Whether horror leaves the target no defense against this attacker; it does so only once.
    #[inline]
    pub(super) fn freezes_before(&mut self, target: FighterId, attacker: FighterId) -> bool {
        let state = &mut self.fighters[target];
        let is_frozen = state.fear == Fear::Frozen(self.battle.profile_id(attacker));
        if is_frozen {
            state.fear = Fear::Over;
        }
        is_frozen
    }
}
