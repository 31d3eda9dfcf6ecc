//! Whom each attacker goes for, as `Fight::act` and the playbook would pick it.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Groups;
use super::books::{NO_MARK, state, turn};
use super::floor::bring_targets;
use crate::combat::{Points, Targeting, Threat};
use crate::dice::{Roll, Seat};
use crate::engine::lanes::vectors::{Each, LANE_NUMBERS, WIDEST, gather, lanes_in, mask, vectors};
use crate::ids::FighterId;

/// Of a pair by side, the values of the attackers' foes.
#[inline(always)]
fn of_foes<S: Simd>(simd: S, own_turn: &[S::u32s; 4], [first, second]: [&Each<u32>; 2], at: usize) -> S::u32s {
    turn::IS_SECOND_SIDE.is_zero::<S>(own_turn).select(second.load::<S, S::u32s>(simd, at), first.load(simd, at))
}

impl Groups<'_> {
    /// Brings each target to the floor. Returns the `acting` lanes that have one; in the others, no foe stands.
    /// In a lane with a sequel, the floor already names the target.
    #[inline(always)]
    pub(super) fn pick_targets<S: Simd>(&mut self, simd: S, acting: u64, sequels: u64) -> u64 {
        let keeping = self.keep_marks(simd, acting);
        let (aimed, weighing) = self.draw_foes(simd, acting, keeping);
        for lane in lanes_in(weighing) {
            self.floor.found.0[lane] = self.weigh_foes(lane).index() as u32;
        }
        let Self { lanes, floor, .. } = self;
        for at in vectors::<S>(floor.width) {
            let own_turn = floor.own_turn.load(simd, at);
            let weakest = of_foes(simd, &own_turn, lanes.ranks.each_ref().map(|ranks| &ranks.weakest), at);
            let picked = turn::PICKS_WEAKEST.is_zero::<S>(&own_turn).select(floor.found.load(simd, at), weakest);
            let picked = mask(simd, keeping, at).select(turn::MARK.of::<S>(&own_turn), picked);
            let is_aimed = mask(simd, aimed, at);
            let word = own_turn[turn::MARK.word];
            let marked = (word & !turn::MARK.mask()) | (picked << turn::MARK.shift);
            floor.own_turn.0[turn::MARK.word].store(at, is_aimed.select(marked, word));

            let otherwise =
                mask(simd, sequels, at).select(floor.target.load(simd, at), S::u32s::splat(simd, lanes.nobody));
            let target = is_aimed.select(picked, otherwise);
            floor.target.store(at, target);
            floor.foe_place.store(at, target + lanes.first_books.load::<S, S::u32s>(simd, at));
        }
        bring_targets(floor.width, &lanes.books, &floor.foe_place, &mut floor.quads);
        aimed
    }

    /// Returns the lanes whose attacker keeps to its last target. Actions spent on one who no longer stands are lost.
    #[inline(always)]
    fn keep_marks<S: Simd>(&mut self, simd: S, acting: u64) -> u64 {
        let Self { lanes, floor, .. } = self;
        let mut willing = 0;
        for at in vectors::<S>(floor.width) {
            let own_turn = floor.own_turn.load(simd, at);
            let is_free =
                turn::STAYS.is_zero::<S>(&own_turn) & state::SPENT.is_zero::<S>(&floor.own_state.load(simd, at));
            willing |= (!is_free & !turn::MARK.of::<S>(&own_turn).simd_eq(NO_MARK)).to_bitmask() << at;
        }
        let mut keeping = 0;
        for lane in lanes_in(willing & acting) {
            let mark = floor.own_turn.0[turn::MARK.word].0[lane] >> turn::MARK.shift;
            let stands = lanes.books(lane, FighterId::new(mark as usize)).stands();
            floor.own_state.0[state::SPENT.word].0[lane] &= !(state::SPENT.mask() * u32::from(!stands));
            keeping |= u64::from(stands) << lane;
        }
        keeping
    }

    /// Finds each attacker's first foe, or one at random. Returns the lanes that have a foe, and those that must
    /// weigh them all.
    #[inline(always)]
    fn draw_foes<S: Simd>(&mut self, simd: S, acting: u64, keeping: u64) -> (u64, u64) {
        let Self { lanes, floor, .. } = self;
        let (mut aimed, mut drawing, mut weighing) = (0, 0, 0);
        for at in vectors::<S>(floor.width) {
            let mut own_turn = floor.own_turn.load(simd, at);
            let count = of_foes(simd, &own_turn, lanes.ranks.each_ref().map(|ranks| &ranks.count), at);
            let has_choice = mask(simd, acting & !keeping, at) & count.cast_signed().simd_gt(1);
            let draws = has_choice & !turn::DRAWS.is_zero::<S>(&own_turn);
            turn::TARGETS_DRAWN.add::<S>(&mut own_turn, draws, 1);
            floor.own_turn.0[turn::TARGETS_DRAWN.word].store(at, own_turn[turn::TARGETS_DRAWN.word]);
            // A die with one face finds the first.
            floor.found.store(at, draws.select(count, S::u32s::splat(simd, 1)));

            let foes = turn::IS_SECOND_SIDE.of::<S>(&own_turn) ^ 1;
            let list = (LANE_NUMBERS.load::<S, S::u32s>(simd, at) << 1) | foes;
            floor.index.store(at, list << lanes.room.trailing_zeros());
            aimed |= count.cast_signed().simd_gt(0).to_bitmask() << at;
            drawing |= draws.to_bitmask() << at;
            weighing |= (has_choice & !turn::WEIGHS_FOES.is_zero::<S>(&own_turn)).to_bitmask() << at;
        }
        let [_, seats, drawn, _] = &floor.own_turn.0;
        let runs = if drawing == 0 { 0 } else { floor.width / WIDEST };
        // There are four runs at most. Saying so spares the checks of bounds, and lets the loop vectorize.
        for first in (0..runs).map(|run| run % 4 * WIDEST) {
            for lane in first..first + WIDEST {
                let turn = drawn.0[lane] & turn::TARGETS_DRAWN.mask();
                let die = lanes.keys.0[lane].die(Seat(seats.0[lane]), Roll::Target, turn, floor.found.0[lane]);
                floor.index.0[lane] = floor.index.0[lane].wrapping_add_signed(die - 1);
            }
        }
        gather(floor.width, &lanes.exposed, &floor.index, &mut floor.found);
        (aimed & acting, weighing)
    }

    #[inline(never)]
    fn weigh_foes(&self, lane: usize) -> FighterId {
        let battle = &self.arenas[self.lanes.trials[lane].fight].playbook.battle;
        let fighter = self.floor.strike(lane).attacker;
        let books = |one: FighterId| self.lanes.books(lane, one);
        let position = |one: FighterId| state::POSITION.get(&books(one).state);
        let foes = self.lanes.exposed(lane, battle.side(fighter).other());
        let foe = if battle.profile(fighter).sheet.tactics.target == Targeting::Nearest {
            foes.min_by_key(|&foe| position(foe).abs_diff(position(fighter)))
        } else {
            Threat::deadliest(foes.map(|foe| (foe, battle.profile(foe).threat, Points::from(books(foe).total()))))
        };
        foe.expect("it has a choice of foes")
    }
}
