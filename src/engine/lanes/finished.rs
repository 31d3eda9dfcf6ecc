//! Finished trials. A lane only notes its last figures here; they become a scorecard in one pass at the
//! end of the block, off the lanes' path.

use super::duelist::Duelist;
use super::state::{LANES, Lanes, lanes_in};
use super::{DUELISTS, Kernel};
use crate::aftermath::{Case, Death, Outcome};
use crate::combat::Ending;
use crate::engine::scorecard::{ABSENT, fight_values};
use crate::engine::tally::MOST_ROWS;
use crate::engine::{Scorecard, Watch};
use crate::ids::SideId;
use crate::input::Result;

/// Padded, so that the columns do not compete for one cache set.
type Column<T> = [T; MOST_ROWS + 16];

pub struct Finished {
    rounds: Column<u32>,
    strike_rolls: Column<u32>,
    body: [Column<i32>; 2],
    armor: [Column<i32>; 2],
    shots: [Column<u32>; 2],
}

impl Finished {
    pub fn new() -> Box<Self> {
        const ROWS: usize = MOST_ROWS + 16;
        let counts = [0; ROWS];
        let points = [[0; ROWS]; 2];
        Box::new(Self { rounds: counts, strike_rolls: counts, body: points, armor: points, shots: [counts; 2] })
    }

    /// Notes a trial in which nobody who lives was wounded or injured.
    #[inline(always)]
    pub fn enter(&mut self, lanes: &Lanes, lane: usize) {
        let row = lanes.trial_row.0[lane] as usize % MOST_ROWS;
        self.rounds[row] = lanes.round.0[lane];
        self.strike_rolls[row] = lanes.strike_rolls(lane);
        for fighter in 0..2 {
            self.body[fighter][row] = lanes.body[fighter].0[lane];
            self.armor[fighter][row] = lanes.barriers[1][fighter].0[lane];
            self.shots[fighter][row] = lanes.shots[fighter].0[lane];
        }
    }

    /// Keeps the row of a trial that the core will write from passing for a patient's.
    #[inline(always)]
    pub fn leave_blank(&mut self, row: u32, duelists: &[Duelist; 2]) {
        (0..2).for_each(|fighter| self.body[fighter][row as usize % MOST_ROWS] = duelists[fighter].body);
    }
}

impl Duelist {
    /// A bit for each of the first bodies that is hurt and alive.
    #[inline(always)]
    fn patients(&self, bodies: &[i32]) -> u64 {
        let is_patient = |body: i32| u64::from((body != self.body) & !self.is_dead(body));
        bodies[..bodies.len().min(LANES)]
            .iter()
            .enumerate()
            .fold(0, |bits, (index, &body)| bits | is_patient(body) << index)
    }

    /// The outcome for some last figures, but for what care does.
    #[inline(always)]
    fn outcome(&self, body: i32, armor: i32, shots: u32) -> Outcome {
        let is_down = body <= 0;
        let abandoned = (is_down & self.dies_if_beaten).then_some(Death::Abandoned);
        Outcome {
            is_down,
            went_down: is_down,
            death: if self.is_dead(body) { Some(Death::InFight) } else { abandoned },
            armor_lost: self.barriers[1].wrapping_sub(armor) as u32,
            shots,
            recovery_days: Some(if body == self.body { self.recovery_if_untouched.unwrap_or(ABSENT) } else { ABSENT }),
            ..Outcome::default()
        }
    }
}

impl Kernel<'_> {
    #[inline(always)]
    pub(super) fn write_up(&mut self, scorecard: &mut Scorecard, watch: &Watch) -> Result<()> {
        let finished = &*self.finished;
        let [timeout, first_wins, second_wins] =
            [Ending::Timeout, Ending::Won(SideId::First), Ending::Won(SideId::Second)]
                .map(|ending| fight_values(ending, 0, 0)[0]);
        scorecard.fill_fights(self.scope, move |row| {
            let unless_first_is_down = if finished.body[1][row] <= 0 { first_wins } else { timeout };
            let ending = if finished.body[0][row] <= 0 { second_wins } else { unless_first_is_down };
            [ending, finished.rounds[row], finished.strike_rolls[row]]
        });
        // By value, so that the loops below know that nothing changes it.
        for (fighter, duelist) in DUELISTS.into_iter().zip(self.duelists) {
            let bodies = &finished.body[fighter.index()];
            let armor = &finished.armor[fighter.index()];
            let shots = &finished.shots[fighter.index()];
            scorecard
                .fill_fighter(self.scope, fighter, move |row| duelist.outcome(bodies[row], armor[row], shots[row]));

            let fresh = &self.battle.profile(fighter).fresh;
            let rows = if duelist.recovery_if_untouched.is_some() { scorecard.rows() } else { 0 };
            for first_row in (0..rows).step_by(LANES) {
                for row in lanes_in(duelist.patients(&bodies[first_row..rows])).map(|index| first_row + index) {
                    let case = Case::new(fighter, fresh, &duelist.body_pools(bodies[row].into()), 0);
                    let days = self.comas.admit(row as u32, self.queue.key(row as u32), case);
                    scorecard.put_recovery(self.scope, row, fighter, days);
                }
            }
        }
        self.finish_departures(scorecard, watch)?;
        self.comas.discharge(|row, fighter, end| match end {
            Ok(days) => scorecard.put_recovery(self.scope, row, fighter, Some(days)),
            Err(_) => scorecard.put_death_in_care(self.scope, row, fighter),
        });
        Ok(())
    }
}
