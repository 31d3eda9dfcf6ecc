//! What can follow a strike roll before the next turn, and having the core play it.

use crate::combat::{Fight, Harm, Observer, Strike};
use crate::dice::{Streams, StrikeWords};
use crate::ids::AttackId;

/// One roll of an attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Volley {
    pub strike: Strike,
    /// Of linked weapons, after this one.
    pub more_rolls: u8,
    /// What its target strikes back with, if it pays an action.
    pub counterblow: Option<AttackId>,
}

/// How far the lanes had got with a roll when they gave it to the core.
#[derive(Clone, Copy)]
pub enum Progress {
    /// Its dice are drawn, and nothing has come of them.
    Drawn(StrikeWords),
    /// Any action is paid, and the barriers have taken their share. This much is still to come off the body.
    Landed { is_paid: bool, to_body: i32 },
}

impl Volley {
    /// The next roll, if nobody has gone down. A counterblow comes even so.
    #[inline(always)]
    pub fn sequel(self, is_paid: bool) -> Option<Self> {
        let Strike { attacker, target, .. } = self.strike;
        if let Some(attack) = self.counterblow.filter(|_| is_paid) {
            let strike = Strike { attacker: target, target: attacker, attack, can_be_defended: false };
            return Some(Self { strike, more_rolls: 0, counterblow: None });
        }
        Some(Self { more_rolls: self.more_rolls.checked_sub(1)?, ..self })
    }

    pub fn hurt(self, to_body: i32, fight: &mut Fight<'_>, dice: &mut Streams, observer: &mut impl Observer) {
        fight.hurt(self.strike.target, Harm::of(fight.battle.attack(self.strike), to_body.into()), dice, observer);
    }

    /// Plays the rest of the attack.
    pub fn finish(self, progress: Progress, fight: &mut Fight<'_>, dice: &mut Streams, observer: &mut impl Observer) {
        match progress {
            Progress::Drawn(words) => {
                dice.drawn = Some(words);
                fight.strike(self.strike, dice, observer);
            }
            Progress::Landed { is_paid, to_body } => {
                self.hurt(to_body, fight, dice, observer);
                match self.sequel(is_paid).filter(|_| is_paid && self.counterblow.is_some()) {
                    Some(counterblow) => fight.strike(counterblow.strike, dice, observer),
                    None => fight.end_if_decided(observer),
                }
            }
        }
        fight.strike_repeatedly(self.strike, self.more_rolls, dice, observer);
    }
}
