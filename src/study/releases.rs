//! What releases have corrected, so that a baseline or a shard from an earlier one can be told why its figures differ.

use super::Group;
use crate::combat::{Defend, Fighter, Formation, Scenario, Side};

/// A correction that can move figures.
pub struct ReleaseChange {
    /// The first `REVISION` that has it.
    revision: u32,
    /// A whole sentence.
    pub words: &'static str,
    bears_on: fn(&Scenario) -> bool,
}

/// Baselines and shards store it. It goes up with each release that adds to `CHANGES`.
pub const REVISION: u32 = 2;

const CHANGES: [ReleaseChange; 4] = [
    ReleaseChange {
        revision: 2,
        words: "Fighters in a group now judge each action as it comes, and a fight is rated as fought, so figures that \
                rest on auto tactics or on a side's play have moved.",
        bears_on: |scenario| !scenario.is_duel(),
    },
    ReleaseChange {
        revision: 2,
        words: "The search for a duelist's tactics now tries every weapon, shot, distance and defense on its sheet, so \
                figures that rest on auto tactics or on a side's play have moved.",
        bears_on: |scenario| scenario.is_duel() && sides(scenario).flat_map(Side::sheets).any(has_a_choice),
    },
    ReleaseChange {
        revision: 2,
        words: "A side now lines up by lot, which changes whom a blast catches; formation = \"listed\" plays the old way.",
        bears_on: |scenario| {
            let has_blast = |sheet: &Fighter| sheet.weapons.iter().any(|weapon| weapon.blast.is_some());
            let draws_lots = |side: &Side| side.formation == Formation::ByLot && side.names().count() > 1;
            sides(scenario).any(draws_lots) && sides(scenario).flat_map(Side::sheets).any(has_blast)
        },
    },
    ReleaseChange {
        revision: 2,
        words: "A power on foes now goes to those whom the caster's target names, or else to those on whom it is worth \
                most, and no longer to the first listed.",
        bears_on: |scenario| {
            !scenario.is_duel() && sides(scenario).flat_map(Side::sheets).any(|sheet| !sheet.powers.is_empty())
        },
    },
];

fn sides(scenario: &Scenario) -> impl Iterator<Item = &Side> {
    scenario.fights.iter().flat_map(|fight| fight.sides.iter())
}

/// Whether its tactics leave anything open, if only for when its weapon runs dry.
fn has_a_choice(sheet: &Fighter) -> bool {
    let tactics = &sheet.tactics;
    let is_open = tactics.orders.shot.is_none() || tactics.defend == Defend::Auto || tactics.flee_below.is_none();
    is_open
        || sheet.weapons.len() > 1
        || sheet.weapons.iter().any(|weapon| weapon.clips.is_some())
        || !sheet.powers.is_empty()
}

impl Group {
    /// Those since some revision that could move its figures.
    pub fn release_changes(&self, since: u32) -> impl Iterator<Item = &'static ReleaseChange> {
        CHANGES.iter().filter(move |change| change.revision > since && (change.bears_on)(&self.document.scenario))
    }
}
