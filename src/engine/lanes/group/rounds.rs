//! From one round to the next: new actions and a new order.

use super::Groups;
use super::lane::Lane;
use crate::combat::{Fight, Initiative, Priority};
use crate::engine::lanes::Desk;
use crate::ids::FighterId;

/// Priorities are compared so many at a time, in loops that vectorize.
const AT_A_TIME: usize = 16;

/// Kept between rounds, so that none allocates.
#[derive(Default)]
pub struct Priorities(Vec<[Priority; AT_A_TIME]>);

impl<'c> Groups<'c> {
    #[inline(always)]
    pub(super) fn next_round(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        let lane = &mut self.lanes[index];
        let arena = &self.arenas[lane.fight];
        let is_out_of_time = lane.round >= arena.playbook.battle.encounter.max_rounds;
        let is_to_bleed = lane.bleeds && lane.round.is_multiple_of(Fight::ROUNDS_A_MINUTE);
        if lane.is_restless || is_to_bleed || arena.is_eventful_after(lane.round) {
            return self.round_by_core(index, desk);
        }
        if is_out_of_time {
            return self.finish(index, desk);
        }
        lane.begin_round(&mut self.priorities);
        self.between_rounds &= !(u64::from(!lane.queue.is_empty()) << index);
    }
}

impl Lane {
    /// As `Fight::deal_actions` and its roll for initiative.
    #[inline(always)]
    fn begin_round(&mut self, Priorities(chunks): &mut Priorities) {
        self.round += 1;
        chunks.resize(self.books.len().div_ceil(AT_A_TIME), [Priority::NONE; AT_A_TIME]);
        if let Some(last) = chunks.last_mut() {
            *last = [Priority::NONE; AT_A_TIME];
        }
        let mut standing = 0;
        for (index, (books, priority)) in self.books.iter_mut().zip(chunks.as_flattened_mut()).enumerate() {
            let (die, lot) = self.key.initiative(books.seat, self.round);
            let rolled = Priority::usual(Initiative::new(die + books.initiative, lot), FighterId::new(index));
            *priority = std::hint::select_unpredictable(books.stands, rolled, Priority::NONE);
            books.left = books.attacks.saturating_sub(books.borrowed) * u8::from(books.stands);
            books.borrowed *= u8::from(!books.stands);
            standing += usize::from(books.stands);
        }
        // Each one's place is the number of those before it. All who do not stand share the place after the last.
        for (index, &own) in chunks.as_flattened()[..self.books.len()].iter().enumerate() {
            let before = |chunk: &[Priority; AT_A_TIME]| chunk.iter().filter(|&&other| other > own).count();
            self.queue.ring[chunks.iter().map(before).sum::<usize>()] = FighterId::new(index);
        }
        self.queue.head = 0;
        self.queue.tail = standing;
    }
}
