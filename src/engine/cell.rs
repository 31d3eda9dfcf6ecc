//! One scenario under one set of rules, ready to play.

use std::sync::Arc;

use super::layout::{Figure, Layout};
use crate::combat::{Battle, Scenario};
use crate::rules::Rules;
use crate::tactics::{Forecasts, Playbook};

#[derive(Debug)]
pub struct Cell {
    /// One for each fight, as for the playbooks.
    pub battles: Vec<Arc<Battle>>,
    pub playbooks: Vec<Playbook>,
    pub(super) layout: Layout,
}

impl Cell {
    pub fn new(scenario: &Scenario, rules: &Arc<Rules>) -> Self {
        Self::foreseen(scenario, rules, std::iter::repeat_with(Arc::default))
    }

    /// With each fight's forecasts, which cells that differ only in tactics may share.
    pub fn foreseen(scenario: &Scenario, rules: &Arc<Rules>, forecasts: impl Iterator<Item = Arc<Forecasts>>) -> Self {
        let battles: Vec<Arc<Battle>> = scenario
            .fights
            .iter()
            .enumerate()
            .map(|(index, fight)| Arc::new(Battle::new(fight, index, rules)))
            .collect();
        let playbooks = battles.iter().zip(forecasts).map(|(battle, forecasts)| Playbook::new(battle, forecasts));
        Self { layout: Layout::new(scenario, rules), playbooks: playbooks.collect(), battles }
    }

    pub fn figures(&self) -> &[Figure] {
        &self.layout.figures
    }

    /// How many trials are played at a time: enough to fill the lanes, few enough to stay in cache.
    pub fn block(&self) -> usize {
        (128 * 1024 / self.layout.columns).clamp(32, super::tally::MOST_ROWS) / 32 * 32
    }
}
