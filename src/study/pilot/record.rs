//! One candidate's trials, and what they score.

use fearless_simd::Level;
use self_cell::self_cell;

use crate::engine::{Cell, Driver, Engine, Figure, Metric, Scorecard, Watch};
use crate::ids::{Camp, SideId};
use crate::input::Result;

const SEED: u64 = 0x0070_696c_6f74;

/// What a camp makes the most of.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aim {
    /// Its chance of winning.
    Victory(Camp),
    /// That, less its chance of losing anyone.
    Safety(Camp),
    /// That, plus its chance of killing someone.
    Slaughter(Camp),
}

/// How one trial went for one camp.
#[derive(Clone, Copy, PartialEq)]
struct Verdict {
    has_won: bool,
    has_lost_someone: bool,
}

self_cell!(
    /// A driver is kept between heats, since its tables cost more than a short heat.
    struct Driven {
        owner: Cell,
        #[not_covariant]
        dependent: Driver,
    }
);

pub(super) struct Record {
    driven: Driven,
    /// By camp, then by trial.
    verdicts: Vec<Vec<Verdict>>,
    /// For each trial, its strike rolls and a roll for each fighter in each round.
    work: Vec<u32>,
}

impl Record {
    pub fn new(cell: Cell) -> Self {
        Self {
            verdicts: vec![Vec::new(); cell.battles.len() + 1],
            work: Vec::new(),
            driven: Driven::new(cell, |cell| Driver::new(cell, Engine::Auto, Level::new()).without_rules_at_work()),
        }
    }

    pub fn play_up_to(&mut self, trials: u64, watch: &Watch) -> Result<()> {
        let Self { driven, verdicts, work } = self;
        if work.len() as u64 >= trials {
            return Ok(());
        }
        driven.with_dependent_mut(|cell, driver| {
            let figures: Vec<[&Figure; 2]> = (0..verdicts.len()).map(|camp| of_camp(cell, Camp::new(camp))).collect();
            let [rolls, rounds] = [Metric::StrikeRolls, Metric::Rounds].map(|metric| find(cell, None, None, metric));
            let fighters = cell.battles[0].members.len() as f64;

            let mut scorecard = Scorecard::new(cell);
            for first in (work.len() as u64..trials).step_by(cell.block()) {
                watch.check()?;
                let block = first..trials.min(first + cell.block() as u64);
                let rows = 0..(block.end - block.start) as usize;
                driver.play(SEED, block, &mut scorecard, watch)?;
                let value = |figure: &Figure, row: usize| scorecard.value(figure, row).unwrap_or(0.0);
                work.extend(rows.clone().map(|row| (value(rolls, row) + fighters * value(rounds, row)) as u32));
                for (verdicts, [win, any_dead]) in verdicts.iter_mut().zip(&figures) {
                    let verdict =
                        |row| Verdict { has_won: value(win, row) > 0.0, has_lost_someone: value(any_dead, row) > 0.0 };
                    verdicts.extend(rows.clone().map(verdict));
                }
            }
            Ok(())
        })
    }

    /// That of all its trials so far, in rolls.
    pub fn work(&self) -> u64 {
        self.work.iter().copied().map(u64::from).sum()
    }

    pub fn scores(&self, aim: Aim, trials: u64) -> impl Iterator<Item = i32> {
        let (own, mourners, per_loss) = match aim {
            Aim::Victory(camp) => (camp, camp, 0),
            Aim::Safety(camp) => (camp, camp, -1),
            Aim::Slaughter(camp) => (camp, camp.first_foe(), 1),
        };
        let both = self.verdicts[own.index()].iter().zip(&self.verdicts[mourners.index()]).take(trials as usize);
        both.map(move |(own, mourners)| i32::from(own.has_won) + per_loss * i32::from(mourners.has_lost_someone))
    }

    pub fn agrees_with(&self, other: &Self, trials: u64) -> bool {
        let first = ..trials as usize;
        self.work[first] == other.work[first]
            && self.verdicts.iter().zip(&other.verdicts).all(|(own, other)| own[first] == other[first])
    }
}

fn find(cell: &Cell, fight: Option<usize>, side: Option<SideId>, metric: Metric) -> &Figure {
    let is_it = |figure: &&Figure| figure.metric == metric && figure.fight == fight && figure.side == side;
    cell.figures().iter().find(is_it).expect("every fight and side has this metric")
}

/// The figures for a camp's `Verdict`.
fn of_camp(cell: &Cell, camp: Camp) -> [&Figure; 2] {
    // A day's foes have figures only in their own fight.
    let fight = (cell.battles.len() > 1 && camp != Camp::PARTY).then(|| camp.fight());
    [Metric::Win, Metric::AnyDead].map(|metric| find(cell, fight, Some(camp.side()), metric))
}
