//! What the lanes pass to the rules core, one lane at a time.

use super::Kernel;
use super::rows::{Entry, MOST_LOSS};
use super::step::{Calls, LANES};
use super::turns::Turn;
use crate::combat::{Death, Ending, Order, Outcome, Patient, Points, Pools, Silent, Status};
use crate::dice::{Roll, StrikeWords, TrialKey};
use crate::notation::Unit;
use crate::sim::Sheet;

#[inline(always)]
fn lanes_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES)?;
        bits &= bits - 1;
        Some(lane)
    })
}

impl Kernel<'_> {
    #[inline(always)]
    pub(super) fn answer(&mut self, mut calls: Calls, sheet: &mut Sheet) {
        let was_busy = self.busy;
        for lane in lanes_in(calls.blows) {
            calls.alarms |= u64::from(self.land_blow(lane)) << lane;
        }
        for lane in lanes_in(calls.alarms & was_busy) {
            self.sound_alarm(lane, sheet);
        }
        for lane in lanes_in(calls.pauses & self.busy) {
            let exit = self.exit_taken(lane);
            self.find_strike(lane, exit, sheet);
        }
        self.refill(was_busy & !self.busy, sheet);
    }

    /// Starts the next trials in some free lanes.
    #[inline(always)]
    pub(super) fn refill(&mut self, free: u64, sheet: &mut Sheet) {
        for lane in lanes_in(free) {
            // A trial in which nobody ever strikes is over at once.
            while self.busy >> lane & 1 == 0 {
                let Some(trial) = self.waiting.next() else {
                    self.set_turn(lane, Turn::IDLE);
                    break;
                };
                self.start(lane, trial);
                let exit = self.begin_round(lane, Turn::START);
                self.set_turn(lane, self.turns.exits[exit]);
                if self.lanes.row.0[lane] < 0 {
                    self.find_strike(lane, exit, sheet);
                }
            }
        }
    }

    #[inline(always)]
    fn start(&mut self, lane: usize, trial: u64) {
        let (lanes, key) = (&mut self.lanes, TrialKey::new(self.seed, trial));
        for (fighter, duelist) in self.duelists.iter().enumerate() {
            for (stream, word) in lanes.streams[fighter].iter_mut().zip(key.strike_state(duelist.seat)) {
                stream.0[lane] = word;
            }
            for (layer, points) in lanes.layers.iter_mut().zip(duelist.layers) {
                layer[fighter].0[lane] = points;
            }
            (lanes.body[fighter].0[lane], lanes.shots[fighter].0[lane]) = (duelist.body, 0);
        }
        (lanes.key.0[lane], lanes.sheet_row.0[lane]) = (key, (trial - self.first_trial) as u32);
        (lanes.round.0[lane], lanes.strike_rolls.0[lane]) = (0, 0);
        self.busy |= 1 << lane;
    }

    #[inline(always)]
    fn set_turn(&mut self, lane: usize, turn: Turn) {
        (self.lanes.turn.0[lane], self.lanes.row.0[lane]) = (turn.bits, turn.row);
    }

    /// The exit of the strike just played.
    #[inline(always)]
    fn exit_taken(&self, lane: usize) -> usize {
        (self.lanes.played.0[lane] & Turn::EXITS) as usize + (self.lanes.entry.0[lane] & Entry::PAID) as usize
    }

    /// Rolls initiative, and returns the exit that the new round takes.
    #[inline(always)]
    fn begin_round(&mut self, lane: usize, turn: Turn) -> usize {
        self.lanes.round.0[lane] += 1;
        let order = |fighter: usize| {
            let duelist = &self.duelists[fighter];
            let (die, lot) = self.lanes.key.0[lane].initiative(duelist.seat, self.lanes.round.0[lane]);
            Order::new(fighter, 0, die + duelist.initiative, lot)
        };
        (turn.bits & Turn::EXITS) as usize + usize::from(order(1) > order(0))
    }

    /// Follows an exit, through any ends of rounds, to the next strike or the end of the trial.
    #[inline(always)]
    fn find_strike(&mut self, lane: usize, mut exit: usize, sheet: &mut Sheet) {
        loop {
            let mut turn = self.turns.exits[exit];
            if turn.row == Turn::UNEXPLORED {
                match self.turns.explore(exit, &mut self.rows) {
                    Some(found) => turn = found,
                    None => return self.hand_over(lane, exit, false, sheet),
                }
            }
            if turn.row != Turn::ROUND_ENDS {
                return self.set_turn(lane, turn);
            }
            if self.battle.has_upkeep {
                self.regenerate(lane);
            }
            if self.lanes.round.0[lane] >= self.battle.encounter.max_rounds {
                return self.retire(lane, Ending::Timeout, sheet);
            }
            exit = self.begin_round(lane, turn);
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
        let body = Points::from(self.lanes.body[fighter].0[lane]) + Points::from(more);
        let hp = body.min(self.duelists[fighter].most_hp);
        Pools { field, armor, helmet, sdc: body - hp, hp }
    }

    #[inline(always)]
    fn target(&self, lane: usize) -> usize {
        1 - (self.lanes.played.0[lane] >> Turn::ATTACKER_BIT & 1) as usize
    }

    /// Has the core land a blow that the tables do not cover. Returns whether it sounds the alarm.
    #[inline(never)]
    fn land_blow(&mut self, lane: usize) -> bool {
        let words = StrikeWords { d20s: self.lanes.d20s.0[lane], damage: self.lanes.damage_word.0[lane] };
        let blow =
            self.turns.strike(self.lanes.played.0[lane]).and_then(|strike| self.rows.blow(strike, words.strike()));
        let (blow, target) = (blow.expect("only a hit is passed to the core"), self.target(lane));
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
    fn sound_alarm(&mut self, lane: usize, sheet: &mut Sheet) {
        let target = self.target(lane);
        let duelist = &self.duelists[target];
        if duelist.is_woundable && duelist.status(self.lanes.body[target].0[lane]) != Status::Dead {
            self.hand_over(lane, self.exit_taken(lane), true, sheet);
        } else {
            self.retire(lane, Ending::Won(1 - target), sheet);
        }
    }

    /// Records a trial in which nobody who lives was wounded or injured.
    #[inline(always)]
    fn retire(&mut self, lane: usize, ending: Ending, sheet: &mut Sheet) {
        let row = self.lanes.sheet_row.0[lane] as usize;
        sheet.put_fight(self.scope, row, ending, self.lanes.round.0[lane], self.lanes.strike_rolls.0[lane]);
        // The loser first, so that the same branches are taken from one trial to the next.
        let loser = usize::from(ending == Ending::Won(0));
        self.record(lane, loser, sheet);
        self.record(lane, 1 - loser, sheet);
        self.busy &= !(1 << lane);
    }

    #[inline(always)]
    fn record(&mut self, lane: usize, fighter: usize, sheet: &mut Sheet) {
        let (duelist, body) = (&self.duelists[fighter], self.lanes.body[fighter].0[lane]);
        let status = duelist.status(body);
        let mut outcome = Outcome {
            is_down: status.is_down(),
            death: (status == Status::Dead).then_some(Death::InFight),
            armor_lost: (duelist.layers[1] - self.lanes.layers[1][fighter].0[lane]) as u32,
            shots: self.lanes.shots[fighter].0[lane],
            ..Outcome::default()
        };
        if body == duelist.body {
            outcome.recovery_days = duelist.recovery_if_untouched;
        } else if status != Status::Dead && self.battle.profiles[fighter].protection.body_unit == Unit::Sdc {
            let course = self.recover(lane, fighter);
            (outcome.death, outcome.recovery_days) = (course.err(), course.ok());
        }
        sheet.put_fighter(self.scope, self.lanes.sheet_row.0[lane] as usize, fighter, &outcome);
    }

    #[inline(never)]
    fn recover(&mut self, lane: usize, fighter: usize) -> Result<u32, Death> {
        let (fresh, pools) = (&self.battle.profiles[fighter].fresh, self.pools(lane, fighter, 0));
        let (dice, care) = (&mut self.core.1, &self.duelists[fighter].treatments[usize::from(pools.hp <= 0)]);
        dice.start(self.lanes.key.0[lane]);
        let patient = Patient { hp: pools.hp as i32, ..fresh.patient(fighter) };
        patient.recover(
            &self.battle.rules,
            care,
            [fresh.hp_most as u32, (fresh.sdc_most - pools.sdc) as u32, 0],
            dice,
            &mut Silent,
        )
    }

    /// Lets the scalar core finish a trial from an exit. If `is_hurt`, the core first takes the last
    /// blow off the target's body, with its wounds and injuries.
    #[inline(never)]
    fn hand_over(&mut self, lane: usize, exit: usize, is_hurt: bool, sheet: &mut Sheet) {
        let (target, blow) = (self.target(lane), if is_hurt { self.lanes.loss.0[lane] } else { 0 });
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
        if let Some(strike) = self.turns.strike(lanes.played.0[lane]).filter(|_| is_hurt) {
            let attack = fight.attack(strike);
            fight.take_blow(target, blow.into(), attack.wound, attack.blast.is_some(), dice, &mut Silent);
            fight.settle(&mut Silent);
        }
        // A blow that ends the fight leaves only the aftermath, which is the core's in any case.
        let goes_on = u64::from(fight.ending.is_none());
        *(if is_hurt { &mut self.usage.handed_over_hurt } else { &mut self.usage.handed_over_full }) += goes_on;
        fight.finish_round(dice, &mut Silent);
        fight.play(dice, &mut Silent);

        let (row, mut outcomes) = (lanes.sheet_row.0[lane] as usize, [Outcome::default(); 2]);
        sheet.put_fight(self.scope, row, fight.ending.unwrap_or(Ending::Timeout), fight.round, fight.strike_rolls);
        for fighter in 0..2 {
            fight.tend(fighter, None, &mut outcomes, dice, &mut Silent);
            sheet.put_fighter(self.scope, row, fighter, &outcomes[fighter]);
        }
        self.busy &= !(1 << lane);
    }
}
