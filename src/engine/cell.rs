//! One scenario under one set of rules, ready to play.

use std::sync::Arc;

use super::layout::{Figure, Layout};
use crate::combat::{Battle, Scenario};
use crate::rules::{Formulas, Rules};
use crate::tactics::{Plan, Playbook};

#[derive(Debug)]
pub struct Cell {
    /// One for each fight, as for the playbooks.
    pub battles: Vec<Arc<Battle>>,
    pub playbooks: Vec<Playbook>,
    pub(super) layout: Arc<Layout>,
}

impl Cell {
    pub fn new(scenario: &Scenario, rules: &Arc<Rules>) -> Self {
        let battle = |(index, fight)| Arc::new(Battle::new(fight, index, rules));
        let battles: Vec<Arc<Battle>> = scenario.fights.iter().enumerate().map(battle).collect();
        let playbook = |(battle, fights_to_come)| Playbook::new(battle, fights_to_come);
        let playbooks = battles.iter().zip((0..battles.len()).rev()).map(playbook).collect();
        let cell = Self { layout: Arc::new(Layout::new(scenario, rules)), playbooks, battles };
        if scenario.is_duel() { cell.with_plans(cell.playbooks[0].first_plans()) } else { cell }
    }

    /// A duel, with a plan for each side.
    pub fn with_plans(&self, plans: [Plan; 2]) -> Self {
        let playbooks = vec![self.playbooks[0].with_plans(plans)];
        Self { battles: self.battles.clone(), playbooks, layout: Arc::clone(&self.layout) }
    }

    /// How many ordinary strike rolls one of its own counts as, in a budget. It is 1 unless its formulas are huge.
    pub fn cost_of_a_roll(&self) -> u64 {
        1 + self.playbooks.iter().map(Playbook::formula_steps).max().unwrap_or(0) / Formulas::HUGE_STEPS
    }

    pub fn figures(&self) -> &[Figure] {
        &self.layout.figures
    }

    /// How many trials are played at a time: enough to fill the lanes, few enough to stay in cache.
    pub fn block(&self) -> usize {
        (128 * 1024 / self.layout.columns).clamp(32, super::tally::MOST_ROWS) / 32 * 32
    }
}
