//! A cast force field: it takes actions to raise, lasts some rounds, and has a number of uses.

use super::{Combatant, Event, Fight, Observer, Points};
use crate::ids::FighterId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Casting {
    /// Actions put into a field that is not yet raised.
    pub spent: u8,
    pub uses_left: u8,
    /// Of the latest field raised in this fight.
    pub last_round: Option<u32>,
}

impl Combatant {
    #[inline]
    pub fn can_cast(&self) -> bool {
        self.casting.uses_left > 0 && self.pools.field == 0
    }
}

impl Fight<'_> {
    /// Puts an action into the field, and gives up any aim.
    pub(super) fn cast_field(&mut self, fighter: FighterId, observer: &mut impl Observer) {
        let field = self.battle.profile(fighter).sheet.cast_field.expect("only a fighter with a field has uses of it");
        let state = &mut self.fighters[fighter];
        state.actions.spent = 0;
        state.casting.spent += 1;
        let is_raised = state.casting.spent >= field.actions;
        if is_raised {
            state.pools.field = Points::from(field.mdc) * self.battle.rules.mdc_ratio;
            state.casting.spent = 0;
            state.casting.uses_left -= 1;
            state.casting.last_round = Some(self.round + field.rounds - 1);
        }
        observer.see(Event::Casts { fighter, is_raised });
    }

    pub(super) fn let_field_fade(&mut self, fighter: FighterId, observer: &mut impl Observer) {
        let state = &mut self.fighters[fighter];
        if state.casting.last_round == Some(self.round) && state.pools.field > 0 {
            state.pools.field = 0;
            observer.see(Event::FieldFades(fighter));
        }
    }
}
