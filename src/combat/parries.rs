//! A fighter can parry only so many attackers in a round, though each as often as it strikes.

use super::{Fight, Strike};

impl Fight<'_> {
    /// Whether the target has already tried to parry `most_parried` attackers in this round, and not this one.
    #[inline]
    pub(super) fn is_mobbed(&self, strike: Strike) -> bool {
        let parried = &self.parried[strike.target];
        parried.len() >= self.battle.rules.most_parried && !parried.contains(&strike.attacker)
    }

    /// Whether or not the parry succeeds.
    pub(super) fn note_parry(&mut self, strike: Strike) {
        let parried = &mut self.parried[strike.target];
        if !parried.contains(&strike.attacker) {
            parried.push(strike.attacker);
        }
    }

    pub(super) fn forget_parries(&mut self) {
        self.parried.iter_mut().for_each(Vec::clear);
    }
}
