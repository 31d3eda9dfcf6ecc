//! Building a pilot's candidates: cells of one scenario and one set of rules, which differ only in tactics.

use std::sync::Arc;

use crate::combat::Scenario;
use crate::engine::{Cell, Watch};
use crate::rules::Rules;
use crate::tactics::{Forecasts, Playbook};

/// A larger scenario gets no pilot, since each candidate needs plans of its own.
const MOST_FIGHTERS: usize = 120;
const MOST_PROFILES: usize = 24;

pub(super) struct Workshop<'a> {
    pub rules: &'a Arc<Rules>,
    pub watch: &'a Watch,
    /// One for each fight.
    forecasts: Vec<Arc<Forecasts>>,
}

impl<'a> Workshop<'a> {
    pub fn new(scenario: &Scenario, rules: &'a Arc<Rules>, watch: &'a Watch) -> Self {
        Self { rules, watch, forecasts: scenario.fights.iter().map(|_| Arc::default()).collect() }
    }

    pub fn cell(&self, scenario: &Scenario) -> Cell {
        Cell::foreseen(scenario, self.rules, self.forecasts.iter().cloned())
    }

    /// The scenario's cell, if that is small enough to build dozens like it.
    pub fn manageable(&self, scenario: &Scenario) -> Option<Cell> {
        let sides = scenario.fights.iter().flat_map(|fight| fight.sides.iter());
        let fighters: usize = sides.map(|side| side.names().count()).sum();
        let is_simple =
            |playbook: &Playbook| playbook.battle.profiles.len() <= MOST_PROFILES && playbook.is_quick_to_plan();
        (fighters <= MOST_FIGHTERS).then(|| self.cell(scenario)).filter(|cell| cell.playbooks.iter().all(is_simple))
    }
}
