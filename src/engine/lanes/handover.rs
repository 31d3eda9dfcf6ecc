//! Trials that leave their lanes. The rules core finishes them together at the end of the block, so
//! that it and the lanes do not push each other out of the cache.

use super::{DUELISTS, Kernel};
use crate::aftermath::{Case, Outcome};
use crate::combat::{Harm, Pools, Silent};
use crate::dice::StrikeState;
use crate::engine::opt_in::WithoutFormulas;
use crate::engine::{Scorecard, Watch};
use crate::ids::SideId;
use crate::input::Result;

/// A trial as it left its lane. Arrays of two are by fighter.
pub struct Departure {
    streams: [StrikeState; 2],
    pools: [Pools; 2],
    shots: [u32; 2],
    row: u32,
    round: u32,
    strike_rolls: u32,
    exit: u16,
    /// What the strike just played has yet to take off its target's body, with any wound and injury.
    blow: Option<i32>,
}

impl Kernel<'_> {
    #[inline(always)]
    pub(super) fn hand_over(&mut self, lane: usize, is_hurt: bool) {
        let lanes = &self.lanes;
        let played = self.played(lane);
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
            row: lanes.trial_row.0[lane],
            round: lanes.round.0[lane],
            strike_rolls: lanes.strike_rolls(lane),
            exit: lanes.exit.0[lane] as u16,
            blow,
        };
        *(if is_hurt { &mut self.usage.handed_over_hurt } else { &mut self.usage.handed_over_full }) += 1;
        self.finished.leave_blank(departure.row, &self.duelists);
        self.departures.push(departure);
        self.busy &= !(1 << lane);
    }

    /// Plays each departure to the end of its fight, and writes its row.
    #[inline(never)]
    pub(super) fn finish_departures(&mut self, scorecard: &mut Scorecard, watch: &Watch) -> Result<()> {
        let fight = &mut self.fight;
        let dice = &mut self.dice;
        let has_medic = self.battle.profiles.iter().any(|profile| profile.sheet.first_aid.is_some());
        for departure in &self.departures {
            watch.check()?;
            fight.reset();
            for (fighter, state) in fight.fighters.iter_mut().enumerate() {
                state.pools = departure.pools[fighter];
                state.shots = departure.shots[fighter];
            }
            fight.round = departure.round;
            fight.strike_rolls = departure.strike_rolls;
            dice.resume(self.queue.key(departure.row), &departure.streams);
            if let Some(rolled) = self.turns.take_exit(departure.exit, fight) {
                if let Some(points) = departure.blow {
                    let harm = Harm::of(self.battle.attack(rolled.strike), points.into());
                    fight.hurt(rolled.strike.target, harm, dice, &mut Silent);
                    fight.end_if_decided(&mut Silent);
                }
                fight.strike_repeatedly(rolled.strike, rolled.more_rolls, dice, &mut WithoutFormulas);
            }
            fight.take_turns(dice, &mut WithoutFormulas);
            fight.end_round(dice, &mut WithoutFormulas);
            fight.play(dice, &mut WithoutFormulas);

            let aftermath = &mut self.aftermath;
            for (fighter, side) in DUELISTS.into_iter().zip(SideId::BOTH) {
                if has_medic {
                    aftermath.tend(fight, side, dice, &mut Silent);
                } else {
                    let admit = |case: Case| self.comas.admit(departure.row, dice.key, case);
                    let recovery_days = Case::of(fight, fighter).and_then(admit);
                    aftermath.outcomes[fighter] = Outcome { recovery_days, ..Outcome::of(fight, fighter) };
                }
            }
            scorecard.put_whole_fight(self.scope, departure.row as usize, fight, aftermath);
        }
        self.departures.clear();
        Ok(())
    }
}
