//! Surprise: a side that has it goes first in round 1, and each member's first attack cannot be
//! defended. With a complication, it only goes first.

use super::initiative::Precedence;
use super::{CheckResult, Event, Fight, Observer, SKILL_EXPERIENCE, Surprise, attribute_check, skill_roll};
use crate::dice::{Roll, Roller};
use crate::ids::{FighterId, SideId};

impl Fight<'_> {
    pub(super) fn try_surprise(&mut self, side: SideId, dice: &mut impl Roller, observer: &mut impl Observer) {
        let Some(surprise) = self.battle.encounter.sides[side].surprise else { return };
        let leader = self.battle.sides[side].first();
        let result = match surprise {
            Surprise::Certain => CheckResult::Success,
            Surprise::Attribute(score) => attribute_check(&self.battle.rules, score, leader, dice),
            Surprise::Skill(skill) => {
                self.experience[side] += SKILL_EXPERIENCE;
                let succeeds = skill_roll(skill, leader, Roll::Circumstance, dice);
                if succeeds { CheckResult::Success } else { CheckResult::Failure }
            }
        };
        observer.see(Event::Surprise { side, result });
        if result == CheckResult::Failure {
            return;
        }
        for &fighter in &self.headcounts[side].standing {
            let state = &mut self.fighters[fighter];
            state.precedence = Precedence::First;
            state.has_surprise = result == CheckResult::Success;
        }
    }

    /// Whether this is the attacker's surprise attack; it has only one.
    #[inline]
    pub(super) fn use_surprise(&mut self, attacker: FighterId) -> bool {
        std::mem::take(&mut self.fighters[attacker].has_surprise)
    }
}
