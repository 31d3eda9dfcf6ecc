//! Choosing tactics by playing them.
//!
//! A pilot plays candidates on a seed of its own, and counts its work in rolls, so that what it settles on depends on
//! the scenario and the rules alone. `conduct` settles a side's `play`.

mod arena;
mod conduct;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::engine::{Cell, Watch};
use crate::ids::Camp;
use crate::input::Result;
use crate::rules::Rules;
use crate::scenario::{Conduct, Document, Play};

/// What the pilots chose for one scenario under one set of rules.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settled {
    /// For each camp that is sensible or ruthless.
    pub conducts: Vec<(Camp, Conduct)>,
}

impl Settled {
    /// The document has been checked under the rules. Plays on the rayon pool that it is called in.
    pub fn of(document: &Document, rules: &Arc<Rules>, watch: &Watch) -> Result<Self> {
        let is_chosen = |(_, play): &(Camp, Play)| matches!(play, Play::Sensible | Play::Ruthless);
        let mut choosers: Vec<(Camp, Play)> = document.plays().filter(is_chosen).collect();
        // The party chooses last, so that it knows its foes.
        choosers.sort_by_key(|(camp, _)| *camp == Camp::PARTY);

        let mut settled = Self::default();
        for (camp, play) in choosers {
            let conduct = conduct::choose(document, (camp, play), &settled, rules, watch)?;
            settled.conducts.push((camp, conduct));
        }
        Ok(settled)
    }

    /// The document may differ from the one that was piloted in figures, but not in who and what it lists.
    pub fn cell(&self, document: &Document, rules: &Arc<Rules>) -> Cell {
        let conducted = document.plays().next().map(|_| document.with_conducts(&self.conducts));
        let played = conducted.as_ref().unwrap_or(document);
        Cell::new(&played.under(rules).expect("adjustments were checked when the group was made"), rules)
    }
}
