//! Trials that leave their lanes. The scalar core finishes them together at the end of the block, so
//! that it and the lanes do not push each other out of the cache.

use super::Kernel;
use super::turns::Turn;
use crate::combat::{Harm, Pools, Silent};
use crate::dice::StrikeState;
use crate::sim::Sheet;

/// A trial as it left its lane. Arrays of two are by fighter.
pub struct Departure {
    streams: [StrikeState; 2],
    pools: [Pools; 2],
    shots: [u32; 2],
    row: u32,
    round: u32,
    strike_rolls: u32,
    played: Turn,
    exit: u16,
    /// What the strike just played has yet to take off its target's body, with any wound and injury.
    blow: Option<i32>,
}

impl Kernel<'_> {
    #[inline(always)]
    pub(super) fn hand_over(&mut self, lane: usize, is_hurt: bool) {
        let (lanes, played) = (&self.lanes, self.played(lane));
        let blow = is_hurt.then_some(lanes.to_body.0[lane]);
        let pools =
            |fighter: usize| self.pools(lane, fighter, blow.filter(|_| fighter == played.target()).unwrap_or(0));
        let stream = |fighter: usize| {
            let [a, b, c, d] = &lanes.streams[usize::from(fighter == played.target())];
            StrikeState::new([a.0[lane], b.0[lane], c.0[lane], d.0[lane]])
        };
        let departure = Departure {
            streams: [stream(0), stream(1)],
            pools: [pools(0), pools(1)],
            shots: [lanes.shots[0].0[lane], lanes.shots[1].0[lane]],
            row: lanes.sheet_row.0[lane],
            round: lanes.round.0[lane],
            strike_rolls: lanes.strike_rolls(lane),
            played,
            exit: lanes.exit.0[lane] as u16,
            blow,
        };
        *(if is_hurt { &mut self.usage.handed_over_hurt } else { &mut self.usage.handed_over_full }) += 1;
        self.ledger.strike_out(departure.row, &self.duelists);
        self.departures.push(departure);
        self.busy &= !(1 << lane);
    }

    /// Plays each departure to the end of its fight, and writes its row.
    #[inline(never)]
    pub(super) fn finish_departures(&mut self, sheet: &mut Sheet) {
        let (fight, dice) = (&mut self.fight, &mut self.dice);
        for departure in &self.departures {
            fight.reset();
            for (fighter, state) in fight.fighters[..2].iter_mut().enumerate() {
                (state.pools, state.shots) = (departure.pools[fighter], departure.shots[fighter]);
            }
            dice.resume(self.queue.key(departure.row), &departure.streams);
            (fight.round, fight.strike_rolls) = (departure.round, departure.strike_rolls);
            self.turns.take_exit(departure.exit, fight);
            if let Some((blow, strike)) = departure.blow.zip(self.turns.strike(departure.played)) {
                let harm = Harm::of(fight.attack_of(strike), blow.into());
                fight.take_blow(strike.target.into(), harm, dice, &mut Silent);
                fight.settle(&mut Silent);
            }
            if fight.ending.is_none() {
                fight.finish_round(dice, &mut Silent);
                fight.play(dice, &mut Silent);
            }

            let mut outcomes = [fight.fighters[0].outcome(), fight.fighters[1].outcome()];
            if self.battle.has_medics {
                fight.tend_all(&mut outcomes, dice, &mut Silent);
            } else {
                for (fighter, outcome) in outcomes.iter_mut().enumerate() {
                    if let Some(case) = fight.case(fighter) {
                        outcome.recovery_days = self.infirmary.admit(departure.row, dice.key, case);
                    }
                }
            }
            sheet.put_whole_fight(self.scope, departure.row as usize, fight, &outcomes);
        }
        self.departures.clear();
    }
}
