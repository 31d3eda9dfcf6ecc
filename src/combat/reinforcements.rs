//! Fighters who join the fight in a later round.

use super::{Event, Fight, Observer, Status};

impl Fight<'_> {
    /// Returns whether anyone arrived.
    pub(super) fn bring_reinforcements(&mut self, observer: &mut impl Observer) -> bool {
        if self.headcounts.iter().all(|heads| heads.awaited == 0) {
            return false;
        }
        let mut has_newcomers = false;
        for fighter in self.battle.everyone() {
            let state = &mut self.fighters[fighter];
            if state.status == Status::Awaited && self.battle.profile(fighter).sheet.arrives == self.round {
                state.status = Status::Standing;
                self.count_heads(self.battle.side(fighter));
                observer.see(Event::Arrives(fighter));
                has_newcomers = true;
            }
        }
        has_newcomers
    }
}
