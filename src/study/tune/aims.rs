//! Goals over several scenarios.

use crate::input::{Error, Place, Result};
use crate::study::{Goal, Group};
use crate::words::{choose_from, quoted};

const MOST_GOALS: usize = 16;

/// One goal in one scenario.
#[derive(Clone, Debug)]
pub struct Aim {
    /// An index into the goals as typed.
    pub of: usize,
    pub scenario: usize,
    pub goal: Goal,
}

impl Aim {
    /// By how much a value misses: in whole chances for a probability, and else as a share of the bound.
    pub(super) fn shortfall(&self, value: Option<f64>) -> f64 {
        match value {
            Some(value) if self.goal.is_met_by(value) => 0.0,
            Some(value) => (value - self.goal.bound()).abs() / self.goal.bound().abs().max(1.0),
            None => 1.0,
        }
    }
}

/// `groups` has each scenario as its file stands.
pub(super) fn aims(goals: &[String], groups: &[Group]) -> Result<Vec<Aim>> {
    if !(1..=MOST_GOALS).contains(&goals.len()) {
        return Err(Error::usage(format!("tune takes from 1 to {MOST_GOALS} goals"), "give --goal for each"));
    }
    let each = goals.iter().enumerate().map(|(of, text)| aims_of(of, text, groups));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

fn aims_of(of: usize, text: &str, groups: &[Group]) -> Result<Vec<Aim>> {
    let place = Place::named("--goal");
    let named = |(colon, _): (usize, &str)| {
        let name = text[..colon].trim().to_lowercase();
        Some((groups.iter().find(|group| group.document.name.to_lowercase() == name)?, &text[colon + 1..]))
    };
    let named = text.rmatch_indices(':').find_map(named);
    let goal = Goal::parse(named.map_or(text, |(_, rest)| rest).trim(), &place)?;
    let has_figure = |group: &&Group| group.find_path(&goal.path, &place).is_ok();
    let held: Vec<&Group> = named.map_or_else(|| groups.iter().filter(has_figure).collect(), |(group, _)| vec![group]);
    if let (true, Some((name, _))) = (held.is_empty(), text.rsplit_once(':')) {
        let names: Vec<&str> = groups.iter().map(|group| group.document.name.as_str()).collect();
        let message = format!("the goal {} starts with none of these scenarios", quoted(text));
        return Err(Error::at(&place, message, choose_from(name.trim(), &names)));
    }
    if held.is_empty() {
        goal.figure(nearest_to(&goal, groups))?;
    }
    held.iter()
        .map(|group| goal.figure(group).map(|_| Aim { of, scenario: group.scenario, goal: goal.clone() }))
        .collect()
}

/// The scenario whose error will name what a mistyped goal meant.
fn nearest_to<'g>(goal: &Goal, groups: &'g [Group]) -> &'g Group {
    let paths = |group: &Group| Vec::from_iter((0..group.figures().len()).map(|figure| group.path(figure)));
    let all: Vec<String> = groups.iter().flat_map(paths).collect();
    let meant = crate::words::closest(&goal.path, &all);
    groups.iter().find(|group| paths(group).iter().any(|path| Some(path.as_str()) == meant)).unwrap_or(&groups[0])
}
