//! The vector kernel: many duels side by side, one strike roll each at every step.
//!
//! It holds no rules. The rules core works out, once for each situation that comes up,
//!
//! - whose strike is next, however much aiming, reloading and advancing lies between (`turns`);
//! - what each face of the d20 does against each state of the target's armor (`rows`);
//! - where each roll against a coma leads (`comas`).
//!
//! The lanes (`step`) roll dice, look these up and keep the books. A new round or an unusual blow is
//! settled lane by lane (`events`), and a trial with a wound or an injury goes to the core (`handover`).

mod comas;
mod duelist;
mod events;
mod finished;
mod handover;
mod queue;
mod rows;
mod state;
mod step;
mod table;
mod turns;

use std::ops::Range;

use fearless_simd::Simd;

use super::layout::Scope;
use super::{Cell, Scorecard, Usage, Watch};
use crate::aftermath::Aftermath;
use crate::combat::{Battle, Fight};
use crate::dice::Streams;
use crate::ids::FighterId;
use crate::input::Result;
use comas::Comas;
use duelist::Duelist;
use finished::Finished;
use handover::Departure;
use queue::Queue;
use rows::{Rows, Stages};
use state::{Lanes, lanes_in};
use turns::{Turn, Turns};

/// The lanes keep every pair of figures in this order.
const DUELISTS: [FighterId; 2] = [FighterId::new(0), FighterId::new(1)];

pub struct Kernel<'c> {
    battle: &'c Battle,
    scope: &'c Scope,
    lanes: Lanes,
    turns: Turns<'c>,
    rows: Rows<'c>,
    duelists: [Duelist; 2],
    alarms: [i32; 2],
    anyone_regenerates: bool,
    departures: Vec<Departure>,
    /// These finish the departures.
    fight: Fight<'c>,
    aftermath: Aftermath,
    dice: Streams,
    comas: Comas<'c>,
    queue: Queue,
    finished: Box<Finished>,
    /// A bit for each lane with a trial in it.
    busy: u64,
    pub usage: Usage,
}

impl<'c> Kernel<'c> {
    /// For a duel that `opt_in` allows. Gives `None` if its armor has more states than the tables hold.
    pub fn new(cell: &'c Cell) -> Option<Box<Self>> {
        let playbook = &cell.playbooks[0];
        let battle = &*playbook.battle;
        let duelists = DUELISTS.map(|fighter| Duelist::new(playbook, fighter));
        let mut turns = Turns::new(playbook);
        let mut rows = Rows::new(battle, Stages::new(playbook)?);
        let mut opening = |is_second: bool| turns.explore(Turn::START.exit(is_second), &mut rows);
        let queue = Queue::new([opening(false)?, opening(true)?]);
        Some(Box::new(Self {
            battle,
            scope: &cell.layout.scopes[0],
            lanes: Lanes::default(),
            turns,
            rows,
            alarms: duelists.each_ref().map(|duelist| duelist.alarm),
            duelists,
            anyone_regenerates: battle.profiles.iter().any(|profile| profile.regeneration.is_some()),
            departures: Vec::new(),
            fight: playbook.fight(),
            aftermath: Aftermath::new(battle),
            dice: Streams::new(battle.seats()),
            comas: Comas::new(battle),
            queue,
            finished: Finished::new(),
            busy: 0,
            usage: Usage::default(),
        }))
    }

    #[inline(always)]
    pub fn play<S: Simd>(
        &mut self,
        simd: S,
        seed: u64,
        trials: Range<u64>,
        scorecard: &mut Scorecard,
        watch: &Watch,
    ) -> Result<()> {
        self.queue.open(seed, trials);
        if self.rows.stages.has_all_barriers() {
            self.fight_all::<S, true>(simd, watch)?;
        } else {
            self.fight_all::<S, false>(simd, watch)?;
        }
        self.write_up(scorecard, watch)
    }

    #[inline(always)]
    fn fight_all<S: Simd, const ALL_BARRIERS: bool>(&mut self, simd: S, watch: &Watch) -> Result<()> {
        let mut pauses = 0;
        while self.busy != 0 || !self.queue.is_empty() {
            watch.check()?;
            if self.busy != u64::MAX && !self.queue.is_empty() {
                let (started, paused) =
                    self.queue.start::<S, ALL_BARRIERS>(simd, !self.busy, &mut self.lanes, &self.duelists);
                self.busy |= started;
                pauses |= paused;
            }
            for lane in lanes_in(pauses) {
                self.find_strike(lane);
            }
            let calls = self.lanes.step::<S, ALL_BARRIERS>(simd, &self.turns, &self.rows, self.alarms);
            self.answer(calls);
            pauses = calls.pauses & self.busy;
        }
        Ok(())
    }
}
