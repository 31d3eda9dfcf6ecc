//! What a step leaves to be done one lane at a time.

use super::duelist::second_goes_first;
use super::state::lanes_in;
use super::step::Calls;
use super::turns::Turn;
use super::{DUELISTS, Kernel};
use crate::combat::{Points, Pools, Silent};
use crate::dice::{Roll, StrikeWords};
use crate::engine::losses::MOST_LOSS;

impl Kernel<'_> {
    /// Settles the blows, and frees the lanes whose trials end or go to the core.
    #[inline(always)]
    pub(super) fn answer(&mut self, calls: Calls) {
        let mut alarms = calls.alarms & self.busy;
        for lane in lanes_in(calls.blows & self.busy) {
            alarms |= u64::from(self.land_blow(lane)) << lane;
        }
        for lane in lanes_in(calls.pierces & !calls.blows & self.busy) {
            alarms |= u64::from(self.pierce(lane)) << lane;
        }
        if self.duelists[0].is_woundable | self.duelists[1].is_woundable {
            let hurt = lanes_in(alarms).fold(0, |hurt, lane| hurt | u64::from(self.is_wounded(lane)) << lane);
            lanes_in(hurt).for_each(|lane| self.hand_over(lane, true));
        }
        for lane in lanes_in(alarms & self.busy) {
            self.finished.enter(&self.lanes, lane);
        }
        self.busy &= !alarms;
    }

    /// Takes a lane through any ends of rounds, to its next strike or the end of its trial.
    #[inline(always)]
    pub(super) fn find_strike(&mut self, lane: usize) {
        let mut turn = Turn(self.lanes.turn.0[lane]);
        while !turn.is_strike() {
            if turn == Turn::UNEXPLORED {
                match self.turns.explore(self.lanes.exit.0[lane] as u16, &mut self.rows) {
                    Some(found) => turn = found,
                    None => return self.hand_over(lane, false),
                }
                continue;
            }
            if self.anyone_regenerates {
                self.regenerate(lane);
            }
            let round = self.lanes.round.0[lane];
            if round >= self.battle.encounter.max_rounds {
                self.busy &= !(1 << lane);
                return self.finished.enter(&self.lanes, lane);
            }
            let key = self.queue.key(self.lanes.trial_row.0[lane]);
            let exit = turn.exit(second_goes_first(&self.duelists, key, round + 1));
            self.lanes.round.0[lane] = round + 1;
            self.lanes.exit.0[lane] = exit.into();
            turn = self.turns.after(exit);
        }
        self.lanes.turn.0[lane] = turn.0;
    }

    fn regenerate(&mut self, lane: usize) {
        let key = self.queue.key(self.lanes.trial_row.0[lane]);
        let round = self.lanes.round.0[lane];
        for (fighter, profile) in self.battle.profiles.iter().enumerate() {
            if let Some(totals) = &profile.regeneration {
                let rolled = totals.total_for(key.regeneration(self.duelists[fighter].seat, round));
                let body = &mut self.lanes.body[fighter].0[lane];
                *body +=
                    profile.regained(&self.battle.rules, rolled, profile.fresh.hp_most - Points::from(*body)) as i32;
            }
        }
    }

    /// A fighter's pools, if its body had `more` points.
    #[inline(always)]
    pub(super) fn pools(&self, lane: usize, fighter: usize, more: i32) -> Pools {
        let lanes = &self.lanes;
        let duelist = &self.duelists[fighter];
        let left = |barrier: usize| Points::from(lanes.barriers[barrier][fighter].0[lane]);
        let body = duelist.body_pools(Points::from(lanes.body[fighter].0[lane]) + Points::from(more));
        Pools { field: left(0), armor: left(1), helmet: left(2), ..body }
    }

    #[inline(always)]
    pub(super) fn played(&self, lane: usize) -> Turn {
        Turn(self.lanes.played.0[lane])
    }

    #[inline(always)]
    fn words(&self, lane: usize) -> StrikeWords {
        StrikeWords { d20s: self.lanes.d20s.0[lane], damage: self.lanes.damage_word.0[lane] }
    }

    /// Has the core land a blow that the tables do not cover. Returns whether it sounds the alarm.
    #[inline(never)]
    fn land_blow(&mut self, lane: usize) -> bool {
        let words = self.words(lane);
        let blow = self.turns.strike(self.played(lane)).and_then(|strike| self.rows.blow(strike, words.strike()));
        let blow = blow.expect("only a hit is passed to the core");
        let target = self.played(lane).target();
        let protection = &self.battle.profile(DUELISTS[target]).protection;
        let mut pools = self.pools(lane, target, 0);
        let roll = |roll: Roll| blow.attack.totals.total_for(words.word_for(roll));
        let rolled = roll(Roll::Damage);
        let to_body =
            protection.take(&self.battle.rules, &mut pools, &blow, rolled, |_| roll(Roll::Pierce), &mut Silent).to_body;
        for (barrier, points) in self.lanes.barriers.iter_mut().zip([pools.field, pools.armor, pools.helmet]) {
            barrier[target].0[lane] = points as i32;
        }
        self.add_to_body(lane, to_body)
    }

    /// Makes a blow's second roll. Returns whether it sounds the alarm.
    #[inline(always)]
    fn pierce(&mut self, lane: usize) -> bool {
        let word = self.words(lane).word_for(Roll::Pierce);
        self.add_to_body(lane, self.rows.losses.in_next_run(self.lanes.index.0[lane], word).into())
    }

    #[inline(always)]
    fn add_to_body(&mut self, lane: usize, points: Points) -> bool {
        let target = self.played(lane).target();
        let to_body = &mut self.lanes.to_body.0[lane];
        let body = &mut self.lanes.body[target].0[lane];
        let more = points.min(MOST_LOSS - Points::from(*to_body)) as i32;
        *to_body += more;
        *body -= more;
        *body <= self.alarms[target]
    }

    /// Whether the target of an alarm lives, and may have a wound or an injury.
    #[inline(always)]
    fn is_wounded(&self, lane: usize) -> bool {
        let target = self.played(lane).target();
        self.duelists[target].is_woundable & !self.duelists[target].is_dead(self.lanes.body[target].0[lane])
    }
}
