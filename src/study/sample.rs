//! Distributions and exemplary fights, from a cell's first trials played again under an observer.
//!
//! Keeping these for every trial would cost more than the fights themselves, and a chart or a
//! percentile needs far fewer.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::combat::{Death, Ending, Event, Observer, Points};
use crate::input::Result;
use crate::sim::{Cell, Trial, Watch};

/// The fighter-trials in one sample.
const BUDGET: u64 = 100_000;

/// How often each whole number came up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram {
    counts: FxHashMap<u32, u64>,
    pub total: u64,
}

impl Histogram {
    fn add(&mut self, value: u32) {
        *self.counts.entry(value).or_default() += 1;
        self.total += 1;
    }

    fn merge(&mut self, other: Self) {
        other.counts.into_iter().for_each(|(value, count)| *self.counts.entry(value).or_default() += count);
        self.total += other.total;
    }

    /// The least value that at least `share` of the trials do not exceed.
    pub fn quantile(&self, share: f64) -> Option<u32> {
        let (mut values, mut seen): (Vec<u32>, u64) = (self.counts.keys().copied().collect(), 0);
        values.sort_unstable();
        values.into_iter().find(|value| {
            seen += self.counts[value];
            seen as f64 >= share * self.total as f64
        })
    }

    pub fn share(&self, values: impl std::ops::RangeBounds<u32>) -> f64 {
        let counts = self.counts.iter().filter(|(value, _)| values.contains(value)).map(|(_, count)| count);
        counts.sum::<u64>() as f64 / self.total.max(1) as f64
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FighterSample {
    /// In S.D.C. points.
    pub armor_lost: Histogram,
    pub shots: Histogram,
    pub recovery_days: Histogram,
    pub damage_dealt: Points,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SideSample {
    pub deaths: Histogram,
    /// In the order of `Death`.
    pub causes: [u64; 3],
    /// For each fighter and trial, the round of the first fight in which it went down, or `u32::MAX`.
    pub down_in_round: Histogram,
    pub recovery_days: Histogram,
    /// By severity and row.
    pub injuries: BTreeMap<(usize, usize), u64>,
}

/// The first side's figures cover a whole day; the second side's, the first fight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub trials: u64,
    pub rounds: Histogram,
    pub sides: [SideSample; 2],
    pub fighters: Vec<FighterSample>,
    pub typical: u64,
    /// The first side's worst trial, if anyone on it went down.
    pub disaster: Option<u64>,
}

struct Watcher<'s> {
    sample: &'s mut Sample,
    party: usize,
    fight: usize,
    round: u32,
    down_in_round: Vec<u32>,
}

impl Observer for Watcher<'_> {
    #[inline(always)]
    fn see(&mut self, event: Event) {
        let counts = |fighter: usize| self.fight == 0 || fighter < self.party;
        match event {
            Event::Fight(fight) => self.fight = fight,
            Event::Round(round) => self.round = round,
            Event::Dealt { fighter, points } if counts(fighter) => self.sample.fighters[fighter].damage_dealt += points,
            Event::Falls { fighter, .. } if self.fight == 0 => {
                self.down_in_round[fighter] = self.down_in_round[fighter].min(self.round)
            }
            Event::Injured { fighter, severity, row, .. } if counts(fighter) => {
                *self.sample.sides[usize::from(fighter >= self.party)]
                    .injuries
                    .entry((severity as usize, row))
                    .or_default() += 1;
            }
            _ => {}
        }
    }
}

/// What makes trials alike when picking a typical one.
#[derive(Clone, Copy)]
pub(super) struct Likeness {
    pub trial: u64,
    pub is_won: bool,
    pub deaths: u32,
    pub down: u32,
    pub strike_rolls: u32,
}

/// Of the trials with the commonest outcome for the first side, the one of median length.
pub(super) fn typical(trials: &[Likeness]) -> Option<u64> {
    let mut outcomes: BTreeMap<(bool, u32), Vec<(u32, u64)>> = BTreeMap::new();
    trials
        .iter()
        .for_each(|like| outcomes.entry((like.is_won, like.deaths)).or_default().push((like.strike_rolls, like.trial)));
    let mut commonest = outcomes.into_values().max_by_key(Vec::len)?;
    commonest.sort_unstable();
    let median = commonest[commonest.len() / 2].0;
    commonest.iter().find(|(length, _)| *length == median).map(|(_, trial)| *trial)
}

/// The first trial with the most deaths on the first side, then the most down.
pub(super) fn disaster(trials: &[Likeness]) -> Option<u64> {
    trials
        .iter()
        .filter(|like| like.deaths + like.down > 0)
        .min_by_key(|like| std::cmp::Reverse((like.deaths, like.down)))
        .map(|like| like.trial)
}

impl Sample {
    /// Plays on the threads of the rayon pool that it is called in.
    pub fn of(cell: &Cell, seed: u64, most_trials: u64, watch: &Watch) -> Result<Self> {
        let fighters: u64 = cell.battles.iter().map(|battle| battle.members.len() as u64).sum();
        let (trials, parts) = ((BUDGET / fighters).max(500).min(most_trials), rayon::current_num_threads() as u64);
        let play = |part: u64| Self::part(cell, seed, trials * part / parts..trials * (part + 1) / parts, watch);
        let (mut whole, mut likenesses) = (Self::empty(cell), Vec::new());
        for (sample, more) in (0..parts).into_par_iter().map(play).collect::<Result<Vec<_>>>()? {
            whole.merge(sample);
            likenesses.extend(more);
        }
        Ok(Self { trials, typical: typical(&likenesses).unwrap_or(0), disaster: disaster(&likenesses), ..whole })
    }

    fn empty(cell: &Cell) -> Self {
        Self { fighters: vec![FighterSample::default(); cell.battles[0].members.len()], ..Self::default() }
    }

    fn merge(&mut self, other: Self) {
        self.rounds.merge(other.rounds);
        for (own, other) in self.sides.iter_mut().zip(other.sides) {
            own.deaths.merge(other.deaths);
            own.down_in_round.merge(other.down_in_round);
            own.recovery_days.merge(other.recovery_days);
            own.causes.iter_mut().zip(other.causes).for_each(|(own, other)| *own += other);
            other.injuries.into_iter().for_each(|(injury, count)| *own.injuries.entry(injury).or_default() += count);
        }
        for (own, other) in self.fighters.iter_mut().zip(other.fighters) {
            own.armor_lost.merge(other.armor_lost);
            own.shots.merge(other.shots);
            own.recovery_days.merge(other.recovery_days);
            own.damage_dealt += other.damage_dealt;
        }
    }

    fn part(cell: &Cell, seed: u64, trials: Range<u64>, watch: &Watch) -> Result<(Self, Vec<Likeness>)> {
        let (members, party) = (cell.battles[0].members.len(), cell.battles[0].sides[0].end);
        let mut sample = Self::empty(cell);
        let mut watcher =
            Watcher { sample: &mut sample, party, fight: 0, round: 0, down_in_round: vec![u32::MAX; members] };
        let mut player = Trial::new(cell);
        let mut likenesses: Vec<Likeness> = Vec::new();
        for trial in trials {
            watch.check()?;
            player.play(seed, trial, &mut watcher);
            let (day, sample) = (&player.day, &mut *watcher.sample);
            let (mut deaths, mut down) = ([0; 2], [0; 2]);
            for fighter in 0..members {
                let (side, outcome) =
                    if fighter < party { (0, day.outcome(fighter)) } else { (1, day.outcomes[0][fighter]) };
                let (own, allies) = (&mut sample.fighters[fighter], &mut sample.sides[side]);
                own.armor_lost.add(outcome.armor_lost);
                own.shots.add(outcome.shots);
                allies.down_in_round.add(std::mem::replace(&mut watcher.down_in_round[fighter], u32::MAX));
                if let Some(days) = outcome.recovery_days {
                    own.recovery_days.add(days);
                    allies.recovery_days.add(days);
                }
                outcome.death.iter().for_each(|&death: &Death| allies.causes[death as usize] += 1);
                (deaths[side], down[side]) =
                    (deaths[side] + u32::from(outcome.death.is_some()), down[side] + u32::from(outcome.is_down));
            }
            sample.sides.iter_mut().zip(deaths).for_each(|(side, deaths)| side.deaths.add(deaths));
            let fights = &day.fights[..day.fought];
            sample.rounds.add(fights.iter().map(|fight| fight.round).sum());
            let (is_won, strike_rolls) =
                (day.ending() == Ending::Won(0), fights.iter().map(|fight| fight.strike_rolls).sum());
            likenesses.push(Likeness { trial, is_won, deaths: deaths[0], down: down[0], strike_rolls });
        }
        Ok((sample, likenesses))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Simulation;
    use crate::testing::*;

    #[test]
    fn a_sample_is_the_same_on_any_threads() {
        let fighter = "hp=20;sdc=9;count=2;armor={sdc=9,ar=12};weapon={damage='3D6',range=99}";
        let cell = Cell::new(&document(&duel_text("", fighter, fighter)).scenario, &stack("classic+wounds").rules);
        let watch = Watch::default();
        let [one, three] = [1, 3].map(|threads| {
            let simulation = Simulation { threads, ..Simulation::new(1, &watch) };
            simulation.on_threads(|| Sample::of(&cell, 1, 700, &watch)).unwrap().unwrap()
        });
        assert_eq!((one.rounds.total, one.sides[0].injuries.is_empty()), (700, false));
        assert_eq!(one, three);
    }
}
