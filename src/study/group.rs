//! One scenario under some stacks, played on the same trials.

use std::ops::Range;

use serde_json::{Map, Value as Json};

use crate::combat::Battle;
use crate::engine::{Cell, Figure, Job, Metric, Partial, Simulation, Usage};
use crate::ids::{FighterId, SideId};
use crate::input::{Error, Place, Result};
use crate::notation::Notation;
use crate::rules::Stack;
use crate::scenario::{Document, check_gunnery};
use crate::stats::{Estimate, Interval, Total, Z_95, totals};
use crate::words::{choose_from, closest, listed_briefly, quoted};

/// Why a group is in its study.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its figures are the study's results.
    Main,
    /// The comparison again, under another reading of the rules.
    Reading(String),
    /// The reference with some of the other stack's settings, a bit for each.
    Subset(u64),
}

pub struct Group {
    /// An index into the request's scenarios.
    pub scenario: usize,
    pub document: Document,
    pub role: Role,
    pub params: Map<String, Json>,
    /// For each varied key, the index of its value.
    pub position: Vec<usize>,
    pub stacks: Vec<Stack>,
    pub cells: Vec<Cell>,
    pub trials: u64,
    /// By cell, then by figure.
    pub totals: Vec<Vec<Total>>,
    pub usage: Vec<Usage>,
    /// Everything tallied so far, kept so that more trials can be added.
    tallies: Vec<Partial>,
}

impl Group {
    pub fn new(scenario: usize, document: Document, stacks: Vec<Stack>, role: Role) -> Result<Self> {
        stacks.iter().try_for_each(|stack| check_gunnery(&document, stack))?;
        let cells: Vec<Cell> = stacks.iter().map(|stack| Cell::new(&document.scenario, &stack.rules)).collect();
        let usage = vec![Usage::default(); cells.len()];
        Ok(Self {
            scenario,
            document,
            role,
            params: Map::new(),
            position: Vec::new(),
            stacks,
            cells,
            trials: 0,
            totals: Vec::new(),
            usage,
            tallies: Vec::new(),
        })
    }

    /// Plays more trials of some groups, and brings their totals up to date.
    pub fn play(groups: &mut [(&mut Self, Range<u64>)], simulation: &Simulation<'_>) -> Result<()> {
        let jobs: Vec<Job<'_>> =
            groups.iter().map(|(group, trials)| Job { cells: &group.cells, trials: trials.clone() }).collect();
        let partials = simulation.run(&jobs)?;
        Self::absorb(groups, partials)
    }

    /// Adds tallies whose `job` is an index into `groups`.
    pub fn absorb(groups: &mut [(&mut Self, Range<u64>)], mut partials: Vec<Partial>) -> Result<()> {
        for partial in &partials {
            groups[partial.job].0.usage.iter_mut().zip(&partial.usage).for_each(|(all, part)| all.add(part));
        }
        for (job, (group, _)) in groups.iter_mut().enumerate() {
            partials.extend(group.tallies.drain(..).map(|earlier| Partial { job, ..earlier }));
        }
        let shape: Vec<(usize, usize)> =
            groups.iter().map(|(group, _)| (group.cells.len(), group.figures().len())).collect();
        for ((group, trials), totals) in groups.iter_mut().zip(totals(&partials, &shape)?) {
            let sums = totals.iter().map(|figures| figures.iter().map(|total| total.own.clone()).collect()).collect();
            group.tallies = vec![Partial { job: 0, sums, usage: Vec::new() }];
            (group.trials, group.totals) = (group.trials + (trials.end - trials.start), totals);
        }
        Ok(())
    }

    pub fn figures(&self) -> &[Figure] {
        self.cells[0].figures()
    }

    /// The first or only fight, under the reference.
    pub fn battle(&self) -> &Battle {
        &self.cells[0].battles[0]
    }

    /// A figure's scenario, side and fighter, as results name them.
    pub fn names(&self, figure: &Figure) -> (String, Option<&str>, Option<&str>) {
        let battle = &self.cells[0].battles[figure.fight.unwrap_or(0)];
        let scenario = figure.fight.map_or_else(
            || self.document.name.clone(),
            |_| format!("{}: {}", self.document.name, battle.encounter.name),
        );
        (
            scenario,
            figure.side.map(|side| battle.encounter.sides[side].name.as_str()),
            figure.fighter.map(|fighter| battle.names[fighter].as_str()),
        )
    }

    /// Whom a figure is about, as a goal writes it before the metric.
    fn owner(&self, figure: &Figure) -> String {
        let (_, side, fighter) = self.names(figure);
        side.into_iter().chain(fighter).map(|name| format!("{name}.")).collect()
    }

    pub fn path(&self, figure: usize) -> String {
        let figure = &self.figures()[figure];
        format!("{}{}", self.owner(figure), figure.metric)
    }

    /// The figure that `[side.[fighter.]]metric` names. In a day it is the whole day's, if there is one.
    pub fn find_path(&self, path: &str, place: &Place) -> Result<usize> {
        let (owner, written) = path.trim().split_at(path.trim().rfind('.').map_or(0, |dot| dot + 1));
        let Ok(metric) = Metric::parse(written) else {
            let names: Vec<&str> = Metric::ALL.iter().map(|metric| metric.name()).collect();
            return Err(Error::at(place, format!("{} ends in no metric", quoted(path)), choose_from(written, &names)));
        };
        let candidates = || self.figures().iter().enumerate().filter(|(_, figure)| figure.metric == metric);
        let found = candidates().find(|(_, figure)| self.owner(figure).to_lowercase() == owner.to_lowercase());
        found.map(|(index, _)| index).ok_or_else(|| {
            let mut choices: Vec<String> = Vec::new();
            for choice in candidates().map(|(index, _)| self.path(index)) {
                if !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
            let remedy = match closest(path, &choices) {
                _ if choices.is_empty() => "only a day of fights has this metric".to_owned(),
                Some(choice) if choices.len() > 12 => format!("did you mean {choice}?"),
                _ => format!("use {}", listed_briefly(&choices, 12, "or")),
            };
            Error::at(place, format!("{} names nobody in {}", quoted(path), self.document.name), remedy)
        })
    }

    /// The index of a figure. A day's foes have figures only in their own fight.
    pub fn find(
        &self,
        fight: Option<usize>,
        side: Option<SideId>,
        fighter: Option<FighterId>,
        metric: Metric,
    ) -> Option<usize> {
        let matches = |figure: &Figure| {
            figure.metric == metric && figure.fighter == fighter && (fighter.is_some() || figure.side == side)
        };
        self.figures().iter().position(|figure| matches(figure) && fight.is_none_or(|_| figure.fight == fight))
    }

    pub fn of_side(&self, side: SideId, metric: Metric) -> usize {
        self.find(None, Some(side), None, metric).expect("every side has this metric")
    }

    pub fn of_fighter(&self, fighter: FighterId, metric: Metric) -> usize {
        self.find(None, None, Some(fighter), metric).expect("every fighter has this metric")
    }

    pub fn of_fight(&self, metric: Metric) -> usize {
        self.find(None, None, None, metric).expect("every fight has this metric")
    }

    pub fn reading(&self, cell: usize, figure: usize) -> Estimate<'_> {
        let Figure { scale, metric, .. } = self.cells[cell].figures()[figure];
        Estimate { sums: &self.totals[cell][figure].own, scale, is_probability: metric.is_probability() }
    }

    pub fn estimate(&self, cell: usize, figure: usize) -> Option<Interval> {
        self.reading(cell, figure).interval(Z_95)
    }

    /// A figure's value, or 0 if no trial has it.
    pub fn value(&self, cell: usize, figure: usize) -> f64 {
        self.reading(cell, figure).mean().unwrap_or(0.0)
    }

    /// A cell's figure less the reference's; `None` for the reference itself.
    pub fn difference(&self, cell: usize, figure: usize) -> Option<Interval> {
        let reference = Estimate { sums: &self.totals[cell][figure].reference, ..self.reading(0, figure) };
        let difference = (cell > 0).then(|| self.reading(cell, figure).difference(&reference, Z_95))??;
        // Under the very same rules no trial could ever differ.
        Some(if self.stacks[cell].rules == self.stacks[0].rules { Interval::ZERO } else { difference })
    }

    /// The widest interval among the whole scenario's probabilities and their differences.
    pub fn widest_interval(&self) -> f64 {
        let figures = self
            .figures()
            .iter()
            .enumerate()
            .filter(|(_, figure)| figure.metric.is_probability() && figure.fight.is_none());
        let intervals = figures.flat_map(|(figure, _)| {
            (0..self.cells.len()).flat_map(move |cell| [self.estimate(cell, figure), self.difference(cell, figure)])
        });
        intervals.flatten().map(|interval| interval.high - interval.low).fold(0.0, f64::max)
    }
}
