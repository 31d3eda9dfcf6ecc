//! Finding one trial by what happened in it, and playing it again under an observer.

use super::Group;
use super::sample::{Likeness, disaster, typical};
use crate::aftermath::DayEvent;
use crate::engine::{Driver, Metric, Plain, Scorecard, Simulation};
use crate::ids::SideId;
use crate::input::{Error, Place, Result};
use crate::notation::{Notation, Number};
use crate::words::{grouped, listed, quoted};

/// Picking among more matches than this would change nothing that matters.
const MOST_MATCHES: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pick {
    First,
    Typical,
    Shortest,
    Longest,
    Disaster,
}

/// A figure, and which orderings against a bound satisfy it.
struct Criterion {
    figure: usize,
    accepts: &'static [std::cmp::Ordering],
    bound: f64,
}

/// What `--where` asks for.
pub struct Search {
    written: Vec<String>,
    criteria: Vec<Criterion>,
    pick: Pick,
}

impl Search {
    pub fn parse(written: &[String], group: &Group) -> Result<Self> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        const SIGNS: [(&str, &[std::cmp::Ordering]); 7] = [
            ("<=", &[Less, Equal]),
            (">=", &[Greater, Equal]),
            ("!=", &[Less, Greater]),
            ("==", &[Equal]),
            ("=", &[Equal]),
            ("<", &[Less]),
            (">", &[Greater]),
        ];
        let place = Place::named("--where");
        let mut search = Self {
            written: written.to_vec(),
            criteria: Vec::new(),
            pick: if written.is_empty() { Pick::Typical } else { Pick::First },
        };
        for text in written.iter().map(|text| text.trim()) {
            let picks = [
                ("typical", Pick::Typical),
                ("shortest", Pick::Shortest),
                ("longest", Pick::Longest),
                ("disaster", Pick::Disaster),
            ];
            if let Some((_, pick)) = picks.iter().find(|(name, _)| text.eq_ignore_ascii_case(name)) {
                search.pick = *pick;
                continue;
            }
            // A sign counts only after the last dot that a metric follows, since names may hold anything.
            let tail = text
                .rmatch_indices('.')
                .map(|(at, _)| at)
                .find(|&at| text[at + 1..].starts_with(char::is_alphabetic))
                .unwrap_or(0);
            let (path, accepts, bound) = match SIGNS
                .iter()
                .find_map(|(sign, accepts)| Some((tail + text[tail..].find(sign)?, sign.len(), *accepts)))
            {
                Some((at, length, accepts)) => {
                    let refuse = |cause: String| {
                        Error::at(
                            &place,
                            format!("{} has a bound that {cause}", quoted(text)),
                            "write a condition such as rounds>=5",
                        )
                    };
                    (&text[..at], accepts, Number::parse(&text[at + length..]).map_err(refuse)?.value)
                }
                None => text
                    .strip_prefix("not ")
                    .or(text.strip_prefix('!'))
                    .map_or((text, &[Greater][..], 0.0), |path| (path, &[Equal], 0.0)),
            };
            search.criteria.push(Criterion { figure: group.find_path(path, &place)?, accepts, bound });
        }
        Ok(search)
    }

    /// The trial that it asks for among the first `trials`, under the group's first stack.
    pub fn find(&self, group: &Group, simulation: &Simulation<'_>, trials: u64) -> Result<u64> {
        let cell = &group.cells[0];
        let (mut driver, mut scorecard) =
            (Driver::new(cell, simulation.engine, simulation.level), Scorecard::new(cell));
        let [win, deaths, strike_rolls] = [
            group.of_side(SideId::First, Metric::Win),
            group.of_side(SideId::First, Metric::Deaths),
            group.of_fight(Metric::StrikeRolls),
        ];
        let down: Vec<usize> = cell.battles[0].sides[SideId::First]
            .iter()
            .map(|fighter| group.of_fighter(fighter, Metric::Down))
            .collect();
        let mut matches: Vec<Likeness> = Vec::new();
        for first in (0..trials).step_by(cell.block()) {
            simulation.watch.check()?;
            let block = first..(first + cell.block() as u64).min(trials);
            driver.play(simulation.seed, block.clone(), &mut scorecard);
            for (row, trial) in block.enumerate() {
                let value = |figure: usize| scorecard.value(&cell.figures()[figure], row);
                if self.criteria.iter().all(|criterion| {
                    value(criterion.figure)
                        .is_some_and(|value| criterion.accepts.contains(&value.total_cmp(&criterion.bound)))
                }) {
                    let count = |figure: usize| value(figure).unwrap_or(0.0) as u32;
                    matches.push(Likeness {
                        trial,
                        is_won: count(win) > 0,
                        deaths: count(deaths),
                        down: down.iter().copied().map(count).sum(),
                        strike_rolls: count(strike_rolls),
                    });
                }
            }
            if matches.len() >= if self.pick == Pick::First { 1 } else { MOST_MATCHES } {
                break;
            }
        }
        let found = match self.pick {
            Pick::First => matches.first().map(|like| like.trial),
            Pick::Typical => typical(&matches),
            Pick::Disaster => disaster(&matches),
            Pick::Shortest => matches.iter().min_by_key(|like| like.strike_rolls).map(|like| like.trial),
            Pick::Longest => {
                matches.iter().min_by_key(|like| std::cmp::Reverse(like.strike_rolls)).map(|like| like.trial)
            }
        };
        let none = || format!("none of the first {} trials matches {}", grouped(trials), listed(&self.written, "and"));
        found.ok_or_else(|| Error::usage(none(), "ask for something likelier, or search further with --trials"))
    }
}

/// One trial under each of a group's stacks.
pub struct Replay<'g> {
    pub group: &'g Group,
    pub seed: u64,
    pub trial: u64,
    pub events: Vec<Vec<DayEvent>>,
}

impl<'g> Replay<'g> {
    pub fn new(group: &'g Group, seed: u64, trial: u64) -> Self {
        let events = group.cells.iter().map(|cell| {
            let mut events: Vec<DayEvent> = Vec::new();
            Plain::new(cell).play(seed, trial, &mut events);
            events
        });
        Self { group, seed, trial, events: events.collect() }
    }
}
