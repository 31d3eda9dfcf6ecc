//! Racing candidates on the same dice: a few trials for all, and more for those that might still win.

use std::collections::HashMap;
use std::hash::Hash;

use rayon::prelude::*;

use super::record::{Aim, Record};
use crate::engine::{Cell, Watch};
use crate::input::Result;

/// The trials of a race's first heat, if they are short enough. Each later heat has four times as many.
const MOST_FIRST_TRIALS: u64 = 200;
/// With fewer, a race would tell nothing.
const FEWEST_FIRST_TRIALS: u64 = 12;
/// A game whose trials take more work than this gets no race.
const LONGEST_TRIAL: u64 = 1_600;
/// A candidate must gain this many standard errors, so that noise seldom flips a choice.
const CLEAR_ERRORS: f64 = 1.5;
/// One that is this many standard errors short of a clear gain drops out.
const LOST_ERRORS: f64 = 2.0;
/// A race's last runner needs no more heats if it is this many past one.
const SURE_ERRORS: f64 = 3.0;
/// Candidates that agree in this many trials are taken for the same.
const SAME_AFTER: u64 = 100;

/// How finely a pilot tells candidates apart.
#[derive(Clone, Copy)]
pub(super) struct Standard {
    /// The work of one candidate's first heat.
    pub budget: u64,
    /// How many go on from each heat but the last.
    pub survivors: [usize; 3],
    /// The least gain that is worth a change.
    pub least_gain: f64,
}

/// One candidate's mean score less another's, on the same trials.
#[derive(Clone, Copy)]
struct Gain {
    mean: f64,
    error: f64,
}

impl Gain {
    fn is_clear(self, least: f64) -> bool {
        self.mean > least.max(CLEAR_ERRORS * self.error)
    }

    /// After the first heat, it must also be ahead.
    fn may_prove_clear(self, least: f64, heat: usize) -> bool {
        self.mean + LOST_ERRORS * self.error > least && (heat == 0 || self.mean > 0.0)
    }
}

/// Where games are played. A game is one way to fill in everyone's tactics.
pub(super) struct Arena<'a, Game> {
    build: &'a (dyn Fn(&Game) -> Cell + Sync),
    watch: &'a Watch,
    standard: Standard,
    first_trials: u64,
    records: HashMap<Game, Record>,
}

impl<'a, Game: Clone + Eq + Hash + Send + Sync> Arena<'a, Game> {
    /// Starts from the usual game and its cell. Gives `None` if its trials are too long.
    pub fn new(
        build: &'a (dyn Fn(&Game) -> Cell + Sync),
        (usual, cell): (Game, Cell),
        standard: Standard,
        watch: &'a Watch,
    ) -> Result<Option<Self>> {
        let mut record = Record::new(cell);
        // One trial can take seconds, so the first is played alone. It may be unusually long.
        for (trials, leeway) in [(1, 6), (2 * FEWEST_FIRST_TRIALS, 1)] {
            record.play_up_to(trials, watch)?;
            if record.work() > leeway * LONGEST_TRIAL * trials {
                return Ok(None);
            }
        }
        let affordable = standard.budget * 2 * FEWEST_FIRST_TRIALS / record.work().max(1);
        let first_trials = affordable.clamp(FEWEST_FIRST_TRIALS, MOST_FIRST_TRIALS);
        Ok(Some(Self { build, watch, standard, first_trials, records: HashMap::from([(usual, record)]) }))
    }

    fn play<'g>(&mut self, games: impl Iterator<Item = &'g Game>, trials: u64) -> Result<()>
    where
        Game: 'g,
    {
        let mut due: Vec<(Game, Option<Record>)> = Vec::new();
        for game in games {
            if due.iter().all(|(known, _)| known != game) {
                due.push((game.clone(), self.records.remove(game)));
            }
        }
        let (build, watch) = (self.build, self.watch);
        let play = |(game, record): (Game, Option<Record>)| {
            let mut record = record.unwrap_or_else(|| Record::new(build(&game)));
            record.play_up_to(trials, watch).map(|()| (game, record))
        };
        self.records.extend(due.into_par_iter().map(play).collect::<Result<Vec<(Game, Record)>>>()?);
        Ok(())
    }

    fn gain(&self, game: &Game, bar: &Game, aim: Aim, trials: u64) -> Gain {
        let [own, bar] = [game, bar].map(|game| self.records[game].scores(aim, trials));
        let (sum, squares) = own.zip(bar).map(|(own, bar)| own - bar).fold((0, 0), |(s, q), d| (s + d, q + d * d));
        let (mean, count) = (f64::from(sum) / trials as f64, trials as f64);
        // One trial more that differs, since trials that all agree do not show that all would.
        let variance = f64::from(squares + 1) / count - mean * mean;
        Gain { mean, error: (variance / count).sqrt() }
    }

    /// The best of some games, if it clearly scores more than the `bar`. Of equals, the earlier.
    pub fn contender(&mut self, mut games: Vec<Game>, bar: &Game, aim: Aim) -> Result<Option<Game>> {
        games.retain(|game| game != bar);
        let mut trials = self.first_trials;
        let Standard { survivors, least_gain, .. } = self.standard;
        for (heat, most) in survivors.into_iter().chain([1]).enumerate() {
            if games.is_empty() {
                break;
            }
            self.play(games.iter().chain([bar]), trials)?;
            let mut ranked: Vec<(Gain, Game)> = Vec::new();
            for game in games {
                let is_like = |other: &Game| self.records[&game].agrees_with(&self.records[other], trials);
                let is_copy = trials >= SAME_AFTER && ranked.iter().map(|(_, other)| other).chain([bar]).any(is_like);
                let gain = self.gain(&game, bar, aim, trials);
                let is_last_heat = heat == survivors.len();
                let goes_on =
                    if is_last_heat { gain.is_clear(least_gain) } else { gain.may_prove_clear(least_gain, heat) };
                if goes_on && !is_copy {
                    ranked.push((gain, game));
                }
            }
            ranked.sort_by(|a, b| b.0.mean.total_cmp(&a.0.mean));
            ranked.truncate(most);
            // More trials would only confirm it.
            if let [(gain, only)] = &ranked[..]
                && heat > 0
                && gain.mean > least_gain + SURE_ERRORS * gain.error
            {
                return Ok(Some(only.clone()));
            }
            games = ranked.into_iter().map(|(_, game)| game).collect();
            trials *= 4;
        }
        Ok(games.pop())
    }

    /// For each list of games, the one that scores least in a first heat.
    pub fn worst_of_each(&mut self, lists: Vec<Vec<Game>>, aim: Aim) -> Result<Vec<Game>> {
        self.play(lists.iter().flatten(), self.first_trials)?;
        let score = |game: &Game| self.records[game].scores(aim, self.first_trials).sum::<i32>();
        Ok(lists.into_iter().filter_map(|games| games.into_iter().min_by_key(score)).collect())
    }
}
