//! From one round to the next: new actions and a new order.

use std::hint::select_unpredictable;

use super::Groups;
use super::books::state;
use crate::combat::{Fight, Initiative, Priority};
use crate::engine::lanes::Desk;
use crate::ids::FighterId;

/// A lane's fighters are taken so many at a time, in loops that vectorize.
pub const AT_A_TIME: usize = 16;

/// In place of a bonus to initiative, this puts one who does not stand after all who do.
const OUT: i32 = -1 << 16;

impl<'c> Groups<'c> {
    #[inline(always)]
    pub(super) fn next_round(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        let trial = &self.lanes.trials[lane];
        let arena = &self.arenas[trial.fight];
        let is_to_bleed = trial.bleeds && trial.round.is_multiple_of(Fight::ROUNDS_A_MINUTE);
        if trial.is_restless || is_to_bleed || arena.is_eventful_after(trial.round) {
            return self.round_by_core(lane, desk);
        }
        if trial.round >= arena.playbook.battle.encounter.max_rounds {
            return self.finish(lane, desk);
        }
        let standing = self.deal_and_roll(lane);
        self.line_up(lane);
        self.begin_round(lane, standing);
    }

    /// As `Fight::deal_actions` and its roll for initiative. Returns how many stand.
    #[inline(always)]
    fn deal_and_roll(&mut self, lane: usize) -> u32 {
        let trial = &mut self.lanes.trials[lane];
        trial.round += 1;
        let (key, round) = (self.lanes.keys.0[lane], trial.round);
        let seats = &self.arenas[trial.fight].seats;
        let everyone = &mut self.lanes.books[self.lanes.first_books.0[lane] as usize..][..trial.notes.len()];
        self.priorities.resize(seats.len(), [0; AT_A_TIME]);
        let mut standing = 0;
        for (chunk, (seats, priorities)) in seats.iter().zip(&mut self.priorities).enumerate() {
            let first = chunk * AT_A_TIME;
            let mut bonuses = [OUT; AT_A_TIME];
            for ((books, notes), bonus) in everyone[first..].iter_mut().zip(&trial.notes.raw[first..]).zip(&mut bonuses)
            {
                let mut dealt = books.state;
                state::LEFT.set(
                    &mut dealt,
                    state::ATTACKS.get(&books.state).saturating_sub(state::BORROWED.get(&books.state)),
                );
                state::BORROWED.set(&mut dealt, 0);
                let stands = books.stands();
                const WORD: usize = state::LEFT.word;
                books.state[WORD] = select_unpredictable(stands, dealt[WORD], books.state[WORD]);
                *bonus = select_unpredictable(stands, notes.initiative, OUT);
                standing += u32::from(stands);
            }
            for index in 0..AT_A_TIME {
                let (die, lot) = key.initiative(seats[index], round);
                priorities[index] =
                    Priority::usual(Initiative::new(die + bonuses[index], lot), FighterId::new(first + index)).0;
            }
        }
        standing
    }

    /// Each one's place in the queue is the number of those before it.
    #[inline(always)]
    fn line_up(&mut self, lane: usize) {
        let room = self.lanes.room;
        let queue = &mut self.lanes.queue[lane * room..][..room];
        let everyone = &self.priorities.as_flattened()[..self.lanes.trials[lane].notes.len()];
        for (chunk, priorities) in self.priorities.iter().enumerate() {
            let mut places = [0u64; AT_A_TIME];
            for &other in everyone {
                for (place, &own) in places.iter_mut().zip(priorities) {
                    *place += u64::from(other > own);
                }
                // Keeps the compiler from vectorizing the outer loop instead.
                std::hint::black_box(());
            }
            for (index, place) in places.into_iter().enumerate() {
                queue[place as usize & (room - 1)] = (chunk * AT_A_TIME + index) as u32;
            }
        }
    }

    /// Once the first of a lane's queue are those who stand, in their order.
    #[inline(always)]
    pub(super) fn begin_round(&mut self, lane: usize, standing: u32) {
        self.lanes.head.0[lane] = 0;
        self.lanes.tail.0[lane] = standing;
        self.between_rounds &= !(u64::from(standing > 0) << lane);
    }
}
