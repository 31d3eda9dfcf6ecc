//! Each kind of result, put into words, tables and charts.

mod ablation;
mod comparison;
mod details;
pub mod gate;
mod lethality;
mod matrix;
mod method;
pub mod odds;
pub mod reference;
pub mod replay;
mod robustness;
mod solution;
mod sweep;

use rayon::prelude::*;

use super::{Depth, Page};
use crate::input::Result;
use crate::sim::Simulation;
use crate::study::{Design, Findings, Group, Sample, Study};

/// Scenarios past this many get no section of their own.
const MOST_DETAILED: usize = 30;

pub fn study(study: &Study, depth: Depth, simulation: &Simulation<'_>) -> Result<Page> {
    let mut page = Page::new("", depth);
    match (&study.request.design, &study.findings) {
        (_, Findings::Ablation(ablations)) => ablation::add(&mut page, study, ablations),
        (_, Findings::Solution(solution)) => solution::add(&mut page, study, solution),
        (Design::Matrix { fighters, band }, Findings::Standings(standings)) => {
            matrix::add(&mut page, study, fighters, *band, standings)
        }
        (Design::Sweep { axes }, _) => sweep::add(&mut page, study, axes),
        (Design::Compare { .. }, _) => {
            comparison::add(&mut page, study, &samples(study, depth == Depth::Full, simulation)?)
        }
        _ => lethality::add(
            &mut page,
            study,
            &samples(study, depth > Depth::Brief || study.groups.len() <= 3, simulation)?,
        ),
    }
    method::add(&mut page, study);
    Ok(page)
}

/// For the first few main groups, a sample of each cell.
fn samples(study: &Study, is_wanted: bool, simulation: &Simulation<'_>) -> Result<Vec<Vec<Sample>>> {
    let groups: Vec<&Group> = study.main_groups().take(if is_wanted { MOST_DETAILED } else { 0 }).collect();
    let of = |group: &&Group| {
        group
            .cells
            .par_iter()
            .map(|cell| Sample::of(cell, study.request.seed, group.trials, simulation.watch))
            .collect()
    };
    simulation.on_threads(|| groups.par_iter().map(of).collect())?
}

/// A figure in words: "Patrol's chance of any death".
fn phrase(group: &Group, figure: usize) -> String {
    let figure = &group.figures()[figure];
    let (_, side, fighter) = group.names(figure);
    let owner = fighter.or(side).map_or("the".to_owned(), possessive);
    format!("{owner} {} {}", if figure.metric.is_probability() { "chance of" } else { "mean" }, figure.metric.phrase())
}

fn possessive(name: &str) -> String {
    format!("{name}'{}", if name.ends_with('s') && !name.ends_with("ss") { "" } else { "s" })
}

/// A phrase at the start of a sentence. Names keep their own case.
fn opening(phrase: &str) -> String {
    phrase.strip_prefix("the ").map_or(phrase.to_owned(), |rest| format!("The {rest}"))
}

/// The sides that have figures for a whole scenario: both, or a day's first.
fn sides(group: &Group) -> impl Iterator<Item = (usize, &str)> + Clone {
    let count = if group.cells[0].battles.len() > 1 { 1 } else { 2 };
    group.battle().encounter.sides.iter().take(count).map(|side| side.name.as_str()).enumerate()
}
