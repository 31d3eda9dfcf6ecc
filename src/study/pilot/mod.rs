//! Choosing tactics by playing them.
//!
//! A pilot plays candidates on a seed of its own, and counts its work in rolls, so that what it settles on depends on
//! the scenario and the rules alone. `conduct` settles a side's `play`; `duel` or `groups` then settles its `auto`.

mod arena;
mod conduct;
mod duel;
mod groups;
mod record;
#[cfg(test)]
mod tests;
mod workshop;

use std::borrow::Cow;
use std::sync::Arc;

use crate::combat::Scenario;
use crate::engine::{Cell, Watch};
use crate::ids::Camp;
use crate::input::Result;
use crate::rules::Rules;
use crate::scenario::{Conduct, Document, Play};
use crate::tactics::Habit;
use workshop::Workshop;

/// Goes up whenever a release changes what `auto` chooses, so that the gate can say why a figure moved.
pub const AUTO_VERSION: u32 = 1;

/// A habit, and who takes it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Adoption {
    camp: Camp,
    /// One of the camp's listed fighters, or all.
    entry: Option<usize>,
    habit: Habit,
}

/// What the pilots chose for one scenario under one set of rules.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settled {
    /// For each camp that is sensible or ruthless.
    pub conducts: Vec<(Camp, Conduct)>,
    habits: Vec<Adoption>,
}

impl Settled {
    /// The document has been checked under the rules. Plays on the rayon pool that it is called in.
    pub fn of(document: &Document, rules: &Arc<Rules>, watch: &Watch) -> Result<Self> {
        let is_duel = document.scenario.is_duel();
        let choosers = || document.plays().filter(|(_, play)| matches!(play, Play::Sensible | Play::Ruthless));
        let chooser = |camp: Camp| choosers().find(|(own, _)| *own == camp);
        // Those with a conduct to choose come last, and the party last of all, so that it knows its foes.
        let mut camps: Vec<Camp> = document.scenario.camps().collect();
        camps.sort_by_key(|&camp| (chooser(camp).is_some(), camp == Camp::PARTY));

        let workshop = Workshop::new(&document.scenario, rules, watch);
        let mut settled = Self::default();
        for camp in camps {
            if let Some(chooser) = chooser(camp) {
                let conduct = conduct::choose(document, chooser, &settled, &workshop)?;
                settled.conducts.push((camp, conduct));
            }
            if !is_duel {
                let habits = groups::choose(&conducted(document, &settled.conducts, rules), camp, &workshop)?;
                settled.habits.extend(habits);
            }
        }
        if is_duel {
            settled.habits = duel::choose(&conducted(document, &settled.conducts, rules), &workshop)?;
        }
        Ok(settled)
    }

    /// The document may differ from the one that was piloted in figures, but not in who and what it lists.
    pub fn cell(&self, document: &Document, rules: &Arc<Rules>) -> Cell {
        Cell::new(&self.scenario(document, rules), rules)
    }

    fn scenario<'d>(&self, document: &'d Document, rules: &Rules) -> Cow<'d, Scenario> {
        with_habits(conducted(document, &self.conducts, rules), &self.habits)
    }

    pub fn has_habits(&self) -> bool {
        !self.habits.is_empty()
    }
}

fn conducted<'d>(document: &'d Document, conducts: &[(Camp, Conduct)], rules: &Rules) -> Cow<'d, Scenario> {
    const CHECKED: &str = "adjustments were checked when the group was made";
    if document.plays().next().is_none() {
        return document.under(rules).expect(CHECKED);
    }
    Cow::Owned(document.with_conducts(conducts).under(rules).expect(CHECKED).into_owned())
}

fn with_habits<'s>(mut scenario: Cow<'s, Scenario>, habits: &[Adoption]) -> Cow<'s, Scenario> {
    for &Adoption { camp, entry, habit } in habits {
        for side in scenario.to_mut().sides_mut(camp) {
            let entries = side.fighters.iter_mut().enumerate();
            for (_, (sheet, _)) in entries.filter(|(index, _)| entry.is_none_or(|entry| entry == *index)) {
                habit.adopt(sheet);
            }
        }
    }
    scenario
}
