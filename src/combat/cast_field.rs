//! A cast force field: it takes actions to raise, lasts some rounds, and has a number of uses.

use super::{Combatant, Event, Fight, Observer, Points};
use crate::ids::{FighterId, PowerId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Casting {
    /// Actions put into a field or a power that has not yet happened.
    pub spent: u8,
    /// What they were put into; `None` is the fighter's `cast_field`.
    pub power: Option<PowerId>,
    /// Of its `cast_field`.
    pub uses_left: u8,
    /// The latest raised around it in this fight.
    pub field: Option<RaisedField>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RaisedField {
    pub mdc: i32,
    pub last_round: u32,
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
        state.casting.power = None;
        state.casting.spent += 1;
        let is_raised = state.casting.spent >= field.actions;
        if is_raised {
            state.casting.spent = 0;
            state.casting.uses_left -= 1;
            self.raise_field(fighter, field.mdc, field.rounds);
        }
        observer.see(Event::Casts { fighter, is_raised });
    }

    /// It lasts through its last round, counting this one.
    pub(super) fn raise_field(&mut self, fighter: FighterId, mdc: i32, rounds: u32) {
        let state = &mut self.fighters[fighter];
        state.pools.field = Points::from(mdc) * self.battle.rules.mdc_ratio;
        state.casting.field = Some(RaisedField { mdc, last_round: self.round + rounds - 1 });
    }

    #[inline]
    pub(super) fn let_field_fade(&mut self, fighter: FighterId, observer: &mut impl Observer) {
        let state = &mut self.fighters[fighter];
        if state.casting.field.is_some_and(|field| field.last_round == self.round) && state.pools.field > 0 {
            state.pools.field = 0;
            observer.see(Event::FieldFades(fighter));
        }
    }
}
