//! Whose turn it is in each lane, as `Fight::next_turn` finds it.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Groups;
use super::books::{state, turn};
use super::floor::bring_attackers;
use crate::engine::lanes::vectors::{LANE_NUMBERS, gather, mask, scatter, vectors};

#[derive(Clone, Copy, Default)]
pub struct Turns {
    /// The lanes whose next fighter still had an action.
    pub acting: u64,
    /// Those of them in which it may do more than attack.
    pub for_core: u64,
}

impl Groups<'_> {
    /// Brings each attacker to the floor, and counts off the action of those whose lanes are `ready`.
    /// In a lane with a sequel, the floor already names the attacker.
    #[inline(always)]
    pub(super) fn begin_turns<S: Simd>(&mut self, simd: S, ready: u64, sequels: u64) -> Turns {
        let Self { lanes, floor, .. } = self;
        let room = lanes.room as u32;
        let in_queue = |at: usize, place: S::u32s| {
            (LANE_NUMBERS.load::<S, S::u32s>(simd, at) << room.trailing_zeros()) | (place & (room - 1))
        };
        for at in vectors::<S>(floor.width) {
            floor.index.store(at, in_queue(at, lanes.head.load(simd, at)));
        }
        gather(floor.width, &lanes.queue, &floor.index, &mut floor.found);
        for at in vectors::<S>(floor.width) {
            let otherwise =
                mask(simd, sequels, at).select(floor.attacker.load(simd, at), S::u32s::splat(simd, lanes.nobody));
            let attacker: S::u32s = mask(simd, ready, at).select(floor.found.load(simd, at), otherwise);
            floor.attacker.store(at, attacker);
            floor.own_place.store(at, attacker + lanes.first_books.load::<S, S::u32s>(simd, at));
        }
        bring_attackers(floor.width, &lanes.books, &floor.own_place, &mut floor.quads);

        let mut turns = Turns::default();
        for at in vectors::<S>(floor.width) {
            let mut own_state = floor.quads.own_state.words(simd, at);
            let own_turn = floor.quads.own_turn.words(simd, at);
            let is_ready = mask(simd, ready, at);
            let acts = is_ready & !state::LEFT.is_zero::<S>(&own_state);
            state::LEFT.add::<S>(&mut own_state, acts, -1);
            floor.own_state.store::<S>(at, own_state);
            floor.own_turn.store::<S>(at, own_turn);

            let head: S::u32s = lanes.head.load(simd, at);
            let tail: S::u32s = lanes.tail.load(simd, at);
            floor.index.store(at, in_queue(at, tail));
            let head = is_ready.select(head + 1, head);
            let tail = (acts & !state::LEFT.is_zero::<S>(&own_state)).select(tail + 1, tail);
            lanes.head.store(at, head);
            lanes.tail.store(at, tail);

            self.between_rounds |= head.simd_eq(tail).to_bitmask() << at;
            turns.acting |= acts.to_bitmask() << at;
            turns.for_core |= (acts & !turn::NEEDS_CORE.is_zero::<S>(&own_turn)).to_bitmask() << at;
        }
        // Every attacker goes to the place after the last, which counts only if the tail has moved on.
        scatter(floor.width, &mut lanes.queue, &floor.index, &floor.attacker);
        turns
    }
}
