//! The vector kernel: many duels side by side, one strike roll each at every step.
//!
//! It holds no rules. The rules core works out, once for each situation that comes up,
//!
//! - whose strike is next, however much aiming, reloading and advancing lies between (`turns`);
//! - what each face of the d20 does against each state of the target's armor (`rows`);
//! - where each roll against a coma leads (`infirmary`).
//!
//! The lanes (`step`) roll dice, look these up and keep the books. A new round or an unusual blow is
//! settled lane by lane (`events`), and a trial with a wound or an injury goes to the core (`handover`).

mod duelist;
mod events;
mod handover;
mod infirmary;
mod ledger;
mod queue;
mod rows;
mod state;
mod step;
mod table;
mod turns;

use std::ops::Range;

use fearless_simd::Simd;

use super::layout::Scope;
use super::{Cell, Sheet, Usage};
use crate::combat::{Battle, Defend, Fight, When};
use crate::dice::Streams;
use crate::rules::Shot;
use duelist::Duelist;
use handover::Departure;
use infirmary::Infirmary;
use ledger::Ledger;
use queue::Queue;
use rows::{Rows, Stages};
use state::{Lanes, lanes_in};
use turns::{Turn, Turns};

pub struct Kernel<'c> {
    battle: &'c Battle,
    scope: &'c Scope,
    lanes: Lanes,
    turns: Turns<'c>,
    rows: Rows<'c>,
    duelists: [Duelist; 2],
    alarms: [i32; 2],
    departures: Vec<Departure>,
    /// These finish the departures.
    fight: Fight<'c>,
    dice: Streams,
    infirmary: Infirmary<'c>,
    queue: Queue,
    ledger: Box<Ledger>,
    /// A bit for each lane with a trial in it.
    busy: u64,
    pub usage: Usage,
}

/// Why a cell is not one for the lanes.
fn obstacle(cell: &Cell) -> Option<&'static str> {
    let [battle] = &cell.battles[..] else { return Some("it is a day of fights") };
    if battle.members.len() != 2 {
        return Some("it is not one against one");
    }
    if battle.has_circumstances {
        return Some("it has surprise, horror, a hazard, a late arrival or rolled points");
    }
    (0..2).find_map(|own| {
        let (sheet, foe) = (&battle.profiles[own].sheet, 1 - own);
        let may_roll = match sheet.tactics.roll_with_impact {
            When::Auto => {
                sheet.tactics.defend == Defend::Auto
                    && battle.guards(own, foe).steps().iter().any(|(_, guard)| guard.dodge_price <= 10)
            }
            when => when == When::Always,
        };
        let chooses_defense = matches!(sheet.tactics.defend, Defend::Auto | Defend::Simultaneous);
        if sheet.tactics.flee_below > 0 || sheet.cast_field.is_some() {
            Some("a fighter may flee or cast a force field")
        } else if battle.planned_attacks(own, foe).any(|attack| attack.shot == Shot::Paired) {
            Some("a fighter uses paired weapons")
        } else if may_roll && battle.planned_attacks(foe, own).any(|attack| attack.has_impact()) {
            Some("a fighter may roll with an impact")
        } else if chooses_defense
            && battle.guards(own, foe).steps().iter().any(|(_, guard)| guard.strikes_back.is_some())
        {
            Some("a fighter makes simultaneous attacks")
        } else {
            None
        }
    })
}

impl<'c> Kernel<'c> {
    pub fn new(cell: &'c Cell) -> Result<Box<Self>, &'static str> {
        obstacle(cell).map_or(Ok(()), Err)?;
        let battle = &cell.battles[0];
        let duelists = [0, 1].map(|fighter| Duelist::new(battle, fighter));
        const TOO_LARGE: &str = "its armor has too many states";
        let (mut turns, mut rows) = (Turns::new(battle), Rows::new(battle, Stages::new(battle).ok_or(TOO_LARGE)?));
        let mut opening = |is_second: bool| turns.explore(Turn::START.exit(is_second), &mut rows).ok_or(TOO_LARGE);
        let queue = Queue::new([opening(false)?, opening(true)?]);
        Ok(Box::new(Self {
            battle,
            scope: &cell.layout.scopes[0],
            lanes: Lanes::default(),
            turns,
            rows,
            alarms: duelists.each_ref().map(|duelist| duelist.alarm),
            duelists,
            departures: Vec::new(),
            fight: Fight::new(battle),
            dice: Streams::new(battle.seats()),
            infirmary: Infirmary::new(battle),
            queue,
            ledger: Ledger::new(),
            busy: 0,
            usage: Usage::default(),
        }))
    }

    #[inline(always)]
    pub fn play<S: Simd>(&mut self, simd: S, seed: u64, trials: Range<u64>, sheet: &mut Sheet) {
        self.queue.open(seed, trials);
        if self.rows.stages.is_layered() {
            self.fight_all::<S, true>(simd)
        } else {
            self.fight_all::<S, false>(simd)
        }
        self.write_up(sheet);
    }

    #[inline(always)]
    fn fight_all<S: Simd, const IS_LAYERED: bool>(&mut self, simd: S) {
        let mut pauses = 0;
        while self.busy != 0 || !self.queue.is_empty() {
            if self.busy != u64::MAX && !self.queue.is_empty() {
                let (started, paused) =
                    self.queue.start::<S, IS_LAYERED>(simd, !self.busy, &mut self.lanes, &self.duelists);
                (self.busy, pauses) = (self.busy | started, pauses | paused);
            }
            for lane in lanes_in(pauses) {
                self.find_strike(lane);
            }
            let calls = self.lanes.step::<S, IS_LAYERED>(simd, &self.turns, &self.rows, self.alarms);
            self.answer(calls);
            pauses = calls.pauses & self.busy;
        }
    }
}
