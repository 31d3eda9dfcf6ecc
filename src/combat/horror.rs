//! Horror Factor: one who fails the save goes last in that round, loses an action, and cannot defend
//! against the creature's first attack on it in that round.

use super::initiative::Precedence;
use super::{Event, Fight, Observer};
use crate::dice::{Roll, Roller};
use crate::ids::{FighterId, SideId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fear {
    /// It has not had to save in this fight.
    #[default]
    Untested,
    /// In this round it failed its save against this Horror Factor, and no foe who has it has attacked it since.
    Frozen(i32),
    Over,
}

impl Fight<'_> {
    /// Each fighter saves once a fight, against the most horrible foe that it then sees.
    pub(super) fn face_horror(&mut self, side: SideId, dice: &mut impl Roller, observer: &mut impl Observer) {
        let foes = self.headcounts[side.other()].standing.iter();
        let Some(factor) = foes.filter_map(|&foe| self.battle.profile(foe).sheet.horror_factor).max() else { return };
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
            state.fear = Fear::Frozen(factor);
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

    /// Whether horror leaves the target no defense against this attacker; it does so only once.
    #[inline]
    pub(super) fn freezes_before(&mut self, target: FighterId, attacker: FighterId) -> bool {
        let state = &mut self.fighters[target];
        let is_frozen = Some(state.fear) == self.battle.profile(attacker).sheet.horror_factor.map(Fear::Frozen);
        if is_frozen {
            state.fear = Fear::Over;
        }
        is_frozen
    }
}
