//! A simultaneous attack: in place of a defense, an action to strike back. Neither blow can be defended.

use super::{Blow, Defender, Event, Fight, Observer, Strike};
use crate::dice::Roller;
use crate::ids::AttackId;

impl Defender<'_> {
    /// Only in melee, and only with an action of this round.
    pub(super) fn may_strike_back(&self) -> bool {
        !self.attack.is_ranged && self.state.actions.left > 0
    }
}

impl Fight<'_> {
    /// The counterblow is rolled even if the first blow fells its maker, but with any injuries from that blow.
    pub(super) fn strike_together(
        &mut self,
        strike: Strike,
        blow: &Blow<'_>,
        attack: AttackId,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        observer.see(Event::StrikesBack(strike.target));
        self.fighters[strike.target].pay_for_defense();
        self.land(strike, blow, dice, observer);

        let back = Strike { attacker: strike.target, target: strike.attacker, attack, can_be_defended: false };
        if let Some(counterblow) = self.roll_to_strike(back, dice, observer) {
            self.land(back, &counterblow, dice, observer);
        }
    }
}
