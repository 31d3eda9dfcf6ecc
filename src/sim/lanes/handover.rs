//! A trial that leaves its lane, for the scalar core to finish.

use super::Kernel;
use super::ledger::Finished;
use crate::combat::{Ending, Harm, Silent};

impl Kernel<'_> {
    /// The core goes on from the lane's exit. If `is_hurt`, it first takes the last blow off the
    /// target's body, with its wounds and injuries.
    #[inline(never)]
    pub(super) fn hand_over(&mut self, lane: usize, is_hurt: bool) {
        let (played, blow) = (self.played(lane), if is_hurt { self.lanes.to_body.0[lane] } else { 0 });
        let (target, row) = (played.target(), self.lanes.sheet_row.0[lane]);
        self.fight.reset();
        for fighter in 0..2 {
            let pools = self.pools(lane, fighter, if fighter == target { blow } else { 0 });
            let state = &mut self.fight.fighters[fighter];
            (state.pools, state.shots) = (pools, self.lanes.shots[fighter].0[lane]);
        }
        let (lanes, fight, dice) = (&self.lanes, &mut self.fight, &mut self.dice);
        let stream = |fighter: usize| {
            let [a, b, c, d] = &lanes.streams[usize::from(fighter == target)];
            [a.0[lane], b.0[lane], c.0[lane], d.0[lane]]
        };
        dice.resume(self.queue.key(row), [stream(0), stream(1)]);
        (fight.round, fight.strike_rolls) = (lanes.round.0[lane], lanes.strike_rolls(lane));
        self.turns.take_exit(lanes.exit.0[lane] as u16, fight);
        if let Some(strike) = self.turns.strike(played).filter(|_| is_hurt) {
            fight.take_blow(target, Harm::of(fight.attack_of(strike), blow.into()), dice, &mut Silent);
            fight.settle(&mut Silent);
        }
        if fight.ending.is_none() {
            *(if is_hurt { &mut self.usage.handed_over_hurt } else { &mut self.usage.handed_over_full }) += 1;
            fight.finish_round(dice, &mut Silent);
            fight.play(dice, &mut Silent);
        }

        let mut outcomes = [fight.fighters[0].outcome(), fight.fighters[1].outcome()];
        if self.battle.has_medics {
            fight.tend_all(&mut outcomes, dice, &mut Silent);
        } else {
            for (fighter, outcome) in outcomes.iter_mut().enumerate() {
                if let Some(case) = fight.case(fighter) {
                    outcome.recovery_days = self.infirmary.admit(row, dice.key, case);
                }
            }
        }
        let (ending, rounds, strike_rolls) = (fight.ending.unwrap_or(Ending::Timeout), fight.round, fight.strike_rolls);
        self.ledger
            .enter_finished(Finished { row: row as usize, ending, rounds, strike_rolls, outcomes }, &self.duelists);
        self.busy &= !(1 << lane);
    }
}
