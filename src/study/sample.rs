//! Distributions and exemplary fights, from a cell's first trials played again under an observer.
//!
//! Keeping these for every trial would cost more than the fights themselves, and a chart or a
//! percentile needs far fewer.

use std::collections::BTreeMap;

use crate::combat::{Death, Event, Observer, Points};
use crate::error::Result;
use crate::sim::{Cell, Trial, Watch};

/// The fighter-trials in one sample.
const BUDGET: u64 = 100_000;

/// How often each whole number came up.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    counts: BTreeMap<u32, u64>,
    pub total: u64,
}

impl Histogram {
    fn add(&mut self, value: u32) {
        *self.counts.entry(value).or_default() += 1;
        self.total += 1;
    }

    /// The least value that at least `share` of the trials do not exceed.
    pub fn quantile(&self, share: f64) -> Option<u32> {
        let mut seen = 0;
        self.counts
            .iter()
            .find(|(_, count)| {
                seen += **count;
                seen as f64 >= share * self.total as f64
            })
            .map(|(value, _)| *value)
    }

    pub fn share(&self, values: impl std::ops::RangeBounds<u32>) -> f64 {
        self.counts.range(values).map(|(_, count)| count).sum::<u64>() as f64 / self.total.max(1) as f64
    }
}

#[derive(Clone, Debug, Default)]
pub struct FighterSample {
    /// In S.D.C. points.
    pub armor_lost: Histogram,
    pub shots: Histogram,
    pub recovery_days: Histogram,
    pub damage_dealt: Points,
}

#[derive(Clone, Debug, Default)]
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
#[derive(Clone, Debug, Default)]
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
    pub fn of(cell: &Cell, seed: u64, most_trials: u64, watch: &Watch) -> Result<Self> {
        let battle = &cell.battles[0];
        let (members, party) = (battle.members.len(), battle.sides[0].end);
        let trials = (BUDGET / cell.battles.iter().map(|battle| battle.members.len() as u64).sum::<u64>())
            .max(500)
            .min(most_trials);
        let mut sample = Self { trials, fighters: vec![FighterSample::default(); members], ..Self::default() };
        let mut watcher =
            Watcher { sample: &mut sample, party, fight: 0, round: 0, down_in_round: vec![u32::MAX; members] };
        let mut player = Trial::new(cell);
        let mut likenesses: Vec<Likeness> = Vec::new();
        for trial in 0..trials {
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
                (day.ending() == crate::combat::Ending::Won(0), fights.iter().map(|fight| fight.strike_rolls).sum());
            likenesses.push(Likeness { trial, is_won, deaths: deaths[0], down: down[0], strike_rolls });
        }
        Ok(Self { typical: typical(&likenesses).unwrap_or(0), disaster: disaster(&likenesses), ..sample })
    }
}
