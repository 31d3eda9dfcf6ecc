//! Force fields that a power raises, and their fading.

use super::{Event, Fight, Observer, Points};
use crate::ids::FighterId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RaisedField {
    pub mdc: i32,
    pub last_round: u32,
}

impl Fight<'_> {
    pub(super) fn raise_field(&mut self, fighter: FighterId, mdc: i32, rounds: u32) {
        let last_round = self.last_round(fighter, rounds);
        let state = &mut self.fighters[fighter];
        state.pools.field = Points::from(mdc) * self.battle.rules.mdc_ratio;
        state.raised_field = Some(RaisedField { mdc, last_round });
    }

    #[inline]
    pub(super) fn let_field_fade(&mut self, fighter: FighterId, observer: &mut impl Observer) {
        let state = &mut self.fighters[fighter];
        if state.raised_field.is_some_and(|field| field.last_round == self.round) && state.pools.field > 0 {
            state.pools.field = 0;
            observer.see(Event::FieldFades(fighter));
        }
    }
}
