//! Effects, such as being stunned: taking hold, and wearing off. The rules say what each does.

use super::{Event, Fight, Observer, Status};
use crate::ids::{EffectId, FighterId};
use crate::rules::Sway;

/// An effect that a fighter is under.
#[derive(Clone, Copy, Debug)]
pub struct Dose {
    fighter: FighterId,
    effect: EffectId,
    last_round: u32,
}

impl Fight<'_> {
    /// What a fighter's effects add up to.
    #[inline]
    pub(super) fn sway(&self, fighter: FighterId) -> Sway {
        self.battle.rules.formulas.sway(self.fighters[fighter].effects)
    }

    /// It takes hold at once. A second dose keeps the later end.
    pub(super) fn give_effect(&mut self, fighter: FighterId, effect: EffectId, last_round: u32) {
        match self.doses.iter_mut().find(|dose| dose.fighter == fighter && dose.effect == effect) {
            Some(dose) => dose.last_round = dose.last_round.max(last_round),
            None => self.doses.push(Dose { fighter, effect, last_round }),
        }
        self.fighters[fighter].effects.add(effect);
        let sway = self.sway(fighter);
        let state = &mut self.fighters[fighter];
        state.actions.left = state.actions.left.min(sway.most_actions);
        if sway.is_helpless {
            state.lose_spent_actions();
        }
    }

    pub(super) fn let_effects_wear_off(&mut self, observer: &mut impl Observer) {
        if self.doses.is_empty() {
            return;
        }
        for Dose { fighter, effect, .. } in self.doses.extract_if(.., |dose| dose.last_round <= self.round) {
            self.fighters[fighter].effects.remove(effect);
            if self.fighters[fighter].status == Status::Standing {
                observer.see(Event::EffectEnds { fighter, effect });
            }
        }
    }
}
