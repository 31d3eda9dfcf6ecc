//! What the lanes pass to the rules core, one lane at a time.

use super::Kernel;
use super::ledger::Finished;
use super::rows::MOST_LOSS;
use super::step::{Calls, LANES};
use super::turns::Turn;
use crate::combat::{Ending, Outcome, Points, Pools, Silent};
use crate::dice::{Roll, StrikeWords};

#[inline(always)]
pub(super) fn lanes_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES)?;
        bits &= bits - 1;
        Some(lane)
    })
}

impl Kernel<'_> {
    #[inline(always)]
    pub(super) fn answer(&mut self, mut calls: Calls) {
        let was_busy = self.busy;
        for lane in lanes_in(calls.blows) {
            calls.alarms |= u64::from(self.land_blow(lane)) << lane;
        }
        for lane in lanes_in(calls.alarms & was_busy) {
            self.sound_alarm(lane);
        }
        for lane in lanes_in(calls.pauses & self.busy) {
            self.find_strike(lane, self.lanes.exit.0[lane] as u16);
        }
        self.refill(was_busy & !self.busy);
    }

    /// Starts the next trials in some free lanes.
    #[inline(always)]
    pub(super) fn refill(&mut self, free: u64) {
        for lane in lanes_in(free) {
            self.lanes.turn.0[lane] = Turn::IDLE.0;
            while let Some(exit) = self.queue.start_next(&mut self.lanes, lane, &self.duelists) {
                self.busy |= 1 << lane;
                if self.turns.after(exit).is_strike() {
                    self.lanes.turn.0[lane] = self.turns.after(exit).0;
                    break;
                }
                // A trial in which nobody ever strikes is over at once.
                self.find_strike(lane, exit);
                if self.busy >> lane & 1 == 1 {
                    break;
                }
            }
        }
    }

    /// Follows an exit, through any ends of rounds, to the next strike or the end of the trial.
    #[inline(always)]
    fn find_strike(&mut self, lane: usize, mut exit: u16) {
        loop {
            let mut turn = self.turns.after(exit);
            if turn == Turn::UNEXPLORED {
                match self.turns.explore(exit, &mut self.rows) {
                    Some(found) => turn = found,
                    None => return self.hand_over(lane, exit, false),
                }
            }
            if turn.is_strike() {
                self.lanes.turn.0[lane] = turn.0;
                return;
            }
            if self.battle.has_upkeep {
                self.regenerate(lane);
            }
            if self.lanes.round.0[lane] >= self.battle.encounter.max_rounds {
                return self.retire(lane);
            }
            self.lanes.round.0[lane] += 1;
            exit = turn.exit(super::duelist::second_goes_first(
                &self.duelists,
                self.lanes.key.0[lane],
                self.lanes.round.0[lane],
            ));
        }
    }

    fn regenerate(&mut self, lane: usize) {
        for (fighter, profile) in self.battle.profiles.iter().enumerate() {
            if let Some(totals) = &profile.regeneration {
                let rolled = totals.total_for(
                    self.lanes.key.0[lane].regeneration(self.duelists[fighter].seat, self.lanes.round.0[lane]),
                );
                let body = &mut self.lanes.body[fighter].0[lane];
                *body +=
                    profile.regained(&self.battle.rules, rolled, profile.fresh.hp_most - Points::from(*body)) as i32;
            }
        }
    }

    /// A fighter's pools, if its body had `more` points.
    #[inline(always)]
    fn pools(&self, lane: usize, fighter: usize, more: i32) -> Pools {
        let [field, armor, helmet] = self.lanes.layers.each_ref().map(|layer| Points::from(layer[fighter].0[lane]));
        Pools {
            field,
            armor,
            helmet,
            ..self.duelists[fighter].body_pools(Points::from(self.lanes.body[fighter].0[lane]) + Points::from(more))
        }
    }

    #[inline(always)]
    fn played(&self, lane: usize) -> Turn {
        Turn(self.lanes.played.0[lane])
    }

    /// Has the core land a blow that the tables do not cover. Returns whether it sounds the alarm.
    #[inline(never)]
    fn land_blow(&mut self, lane: usize) -> bool {
        let words = StrikeWords { d20s: self.lanes.d20s.0[lane], damage: self.lanes.damage_word.0[lane] };
        let blow = self.turns.strike(self.played(lane)).and_then(|strike| self.rows.blow(strike, words.strike()));
        let (blow, target) = (blow.expect("only a hit is passed to the core"), self.played(lane).target());
        let mut pools = self.pools(lane, target, 0);
        let roll = |roll: Roll| blow.attack.totals.total_for(words.word_for(roll));
        let to_body =
            self.battle.profiles[target].protection.land(&self.battle.rules, &mut pools, &blow, roll, &mut Silent);
        for (layer, points) in self.lanes.layers.iter_mut().zip([pools.field, pools.armor, pools.helmet]) {
            layer[target].0[lane] = points as i32;
        }
        let to_body = to_body.min(MOST_LOSS) as i32;
        self.lanes.loss.0[lane] = to_body;
        self.lanes.body[target].0[lane] -= to_body;
        self.lanes.body[target].0[lane] <= self.alarms[target]
    }

    /// The target is down, or has taken a blow that may wound or injure it.
    #[inline(always)]
    fn sound_alarm(&mut self, lane: usize) {
        let target = self.played(lane).target();
        let duelist = &self.duelists[target];
        if duelist.is_woundable && !duelist.is_dead(self.lanes.body[target].0[lane]) {
            self.hand_over(lane, self.lanes.exit.0[lane] as u16, true);
        } else {
            self.retire(lane);
        }
    }

    #[inline(always)]
    fn retire(&mut self, lane: usize) {
        self.ledger.enter(&self.lanes, lane);
        self.busy &= !(1 << lane);
    }

    /// Lets the scalar core finish a trial from an exit. If `is_hurt`, the core first takes the last
    /// blow off the target's body, with its wounds and injuries.
    #[inline(never)]
    fn hand_over(&mut self, lane: usize, exit: u16, is_hurt: bool) {
        let (target, blow) = (self.played(lane).target(), if is_hurt { self.lanes.loss.0[lane] } else { 0 });
        let pools = [0, 1].map(|fighter| self.pools(lane, fighter, if fighter == target { blow } else { 0 }));
        let (lanes, (fight, dice)) = (&self.lanes, &mut self.core);
        fight.reset();
        dice.start(lanes.key.0[lane]);
        for (fighter, state) in fight.fighters.iter_mut().enumerate() {
            (state.pools, state.shots) = (pools[fighter], lanes.shots[fighter].0[lane]);
            dice.resume_strikes(fighter, lanes.streams[fighter].each_ref().map(|stream| stream.0[lane]));
        }
        (fight.round, fight.strike_rolls) = (lanes.round.0[lane], lanes.strike_rolls.0[lane]);
        self.turns.take_exit(exit, fight);
        if let Some(strike) = self.turns.strike(Turn(lanes.played.0[lane])).filter(|_| is_hurt) {
            let attack = fight.attack_of(strike);
            fight.take_blow(target, crate::combat::Harm::of(attack, blow.into()), dice, &mut Silent);
            fight.settle(&mut Silent);
        }
        // A blow that ends the fight leaves only the aftermath, which is the core's in any case.
        let goes_on = u64::from(fight.ending.is_none());
        *(if is_hurt { &mut self.usage.handed_over_hurt } else { &mut self.usage.handed_over_full }) += goes_on;
        fight.finish_round(dice, &mut Silent);
        fight.play(dice, &mut Silent);

        let mut outcomes = [Outcome::default(); 2];
        fight.tend_all(&mut outcomes, dice, &mut Silent);
        let (row, ending) = (lanes.sheet_row.0[lane] as usize, fight.ending.unwrap_or(Ending::Timeout));
        self.ledger.enter_finished(
            Finished { row, ending, rounds: fight.round, strike_rolls: fight.strike_rolls, outcomes },
            &self.duelists,
        );
        self.busy &= !(1 << lane);
    }
}
