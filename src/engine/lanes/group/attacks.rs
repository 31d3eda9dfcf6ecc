//! Following each lane's plan: an action spent, and if it is the attack's last, the shots and the dice.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Groups;
use super::books::{state, turn};
use super::plans::{PlanKey, key, plan};
use crate::engine::lanes::sequel::Volley;
use crate::engine::lanes::vectors::{gather, is_in, lanes_in, mask, vectors};

#[derive(Clone, Copy, Default)]
pub struct Attacks {
    pub striking: u64,
    pub advancing: u64,
    pub short_of_shots: u64,
    /// Those in which the core must go on from the target that was picked.
    pub unplanned: u64,
    /// Those of them whose plan it has not yet been asked for.
    pub unknown: u64,
}

impl Groups<'_> {
    #[inline(always)]
    pub(super) fn follow_plans<S: Simd>(&mut self, simd: S, aimed: u64, sequels: u64) -> Attacks {
        self.find_keys(simd);
        let mut attacks = Attacks::default();
        for lane in lanes_in(self.find_plans(simd) & aimed | sequels) {
            let has_plan = self.search_for_plan(lane, is_in(sequels, lane));
            attacks.unplanned |= u64::from(has_plan != Some(true)) << lane;
            attacks.unknown |= u64::from(has_plan.is_none()) << lane;
        }
        let (planned, sequels) = (aimed & !attacks.unplanned, sequels & !attacks.unplanned);
        let floor = &mut self.floor;
        for at in vectors::<S>(floor.width) {
            let mut own_state = floor.own_state.load(simd, at);
            let mut own_turn = floor.own_turn.load(simd, at);
            let words = floor.key_and_plan.load(simd, at);
            let loaded = own_turn[turn::LOADED.word];
            let is_short = loaded.cast_signed().simd_lt(plan::LEAST_LOADED.of::<S>(&words).cast_signed());
            let is_planned = mask(simd, planned, at);
            let is_advance = plan::ACTIONS.is_zero::<S>(&words);
            attacks.short_of_shots |= (is_planned & is_short).to_bitmask() << at;
            attacks.advancing |= (is_planned & !is_short & is_advance).to_bitmask() << at;

            let spends = is_planned & !is_short & !is_advance;
            state::SPENT.add::<S>(&mut own_state, spends, 1);
            let actions = plan::ACTIONS.of::<S>(&words).cast_signed();
            let fires = spends & state::SPENT.of::<S>(&own_state).cast_signed().simd_ge(actions);
            state::SPENT.clear::<S>(&mut own_state, fires);
            turn::HAS_SURPRISE.clear::<S>(&mut own_turn, fires);
            own_turn[turn::LOADED.word] = fires.select(loaded - plan::SHOTS.of::<S>(&words), loaded);
            floor.quads.own_state.set_words::<S>(at, own_state);
            floor.quads.own_turn.set_words::<S>(at, own_turn);

            let strikes = fires | mask(simd, sequels, at);
            let before = floor.quads.stream.words(simd, at);
            let mut stream = before;
            floor.strikes.roll::<S>(
                at,
                &mut stream,
                strikes.select(plan::LINE.of::<S>(&words), S::u32s::splat(simd, 0)),
            );
            for (word, before) in stream.iter_mut().zip(before) {
                *word = strikes.select(*word, before);
            }
            floor.quads.stream.set_words::<S>(at, stream);
            attacks.striking |= strikes.to_bitmask() << at;
        }
        attacks
    }

    /// The words of each lane's `PlanKey`.
    #[inline(always)]
    fn find_keys<S: Simd>(&mut self, simd: S) {
        let Self { floor, plans, .. } = self;
        let one = S::u32s::splat(simd, 1);
        for at in vectors::<S>(floor.width) {
            let own_state = floor.own_state.load(simd, at);
            let own_turn = floor.own_turn.load(simd, at);
            let foe_state = floor.quads.foe_state.words(simd, at);
            floor.foe_state.store::<S>(at, foe_state);
            let guard = state::GUARD.of::<S>(&foe_state);
            floor.index.store(at, guard);

            let [own, foe] = [state::POSITION.of::<S>(&own_state), state::POSITION.of::<S>(&foe_state)];
            let may_borrow = state::BORROWED
                .of::<S>(&foe_state)
                .cast_signed()
                .simd_lt(state::ATTACKS.of::<S>(&foe_state).cast_signed());
            let mut words = [one; 4];
            words[key::OFFENSE.word] = turn::OFFENSE.of::<S>(&own_turn)
                | (guard << key::GUARD.shift)
                | (foe_state[state::ARMOR.word].min(one) << key::ARMOR_RUNG.shift);
            words[key::GROUND.word] = (own.max(foe) - own.min(foe))
                | (foe_state[state::SPENT.word] & key::AS_IN_STATE.mask())
                | (turn::HAS_SURPRISE.of::<S>(&own_turn) << key::IS_UNDEFENDED.shift);
            key::HAS_ACTION.add::<S>(&mut words, !state::LEFT.is_zero::<S>(&foe_state), 1);
            key::MAY_BORROW.add::<S>(&mut words, may_borrow, 1);
            floor.key_and_plan.0[0].store(at, words[0]);
            floor.key_and_plan.0[1].store(at, words[1]);
        }
        for rungs in plans.upper_rungs() {
            gather(floor.width, rungs, &floor.index, &mut floor.found_quads);
            for at in vectors::<S>(floor.width) {
                let armor: S::u32s = floor.foe_state.0[state::ARMOR.word].load(simd, at);
                let mut words = [floor.key_and_plan.0[key::ARMOR_RUNG.word].load(simd, at); 4];
                for rung in floor.found_quads.words(simd, at) {
                    key::ARMOR_RUNG.add::<S>(&mut words, armor.cast_signed().simd_gt(rung.cast_signed()), 1);
                }
                floor.key_and_plan.0[key::ARMOR_RUNG.word].store(at, words[key::ARMOR_RUNG.word]);
            }
        }
    }

    /// Returns the lanes whose plans are not at hand, or are for another weapon.
    #[inline(always)]
    fn find_plans<S: Simd>(&mut self, simd: S) -> u64 {
        let Self { floor, plans, .. } = self;
        for at in vectors::<S>(floor.width) {
            let [low, high, ..] = floor.key_and_plan.load(simd, at);
            floor.index.store(at, (low * PlanKey::STIRS[0] + high * PlanKey::STIRS[1]) >> plans.slot_shift());
        }
        gather(floor.width, &plans.at_hand, &floor.index, &mut floor.found_quads);
        let mut missing = 0;
        for at in vectors::<S>(floor.width) {
            let [low, high, ..] = floor.key_and_plan.load(simd, at);
            let found = floor.found_quads.words(simd, at);
            let weapon = turn::WEAPON.of::<S>(&floor.own_turn.load(simd, at));
            let fits = found[0].simd_eq(low) & found[1].simd_eq(high) & plan::WEAPON.of::<S>(&found).simd_eq(weapon);
            floor.key_and_plan.0[2].store(at, found[2]);
            floor.key_and_plan.0[3].store(at, found[3]);
            missing |= (!fits).to_bitmask() << at;
        }
        missing
    }

    /// Returns whether there is a plan, if that is known. The attacker takes up its weapon.
    #[inline(never)]
    fn search_for_plan(&mut self, lane: usize, is_sequel: bool) -> Option<bool> {
        let trial = &mut self.lanes.trials[lane];
        let key = PlanKey::in_quad(self.floor.key_and_plan.quad(lane));
        let key = if is_sequel { key.for_sequel(trial.sequel.strike) } else { key };
        let Some(quad) = self.plans.find(key)? else { return Some(false) };
        self.floor.key_and_plan.set_quad(lane, quad);
        let mut own_turn = self.floor.own_turn.quad(lane);
        if is_sequel {
            trial.sequel.counterblow = self.plans.volley(quad, trial.sequel.strike).counterblow;
        } else if plan::WEAPON.get(&quad) != turn::WEAPON.get(&own_turn) {
            let fighter = self.floor.strike(lane).attacker;
            let shots_in = &mut trial.shots_in[self.arenas[trial.fight].playbook.battle.ammo_slots(fighter)];
            trial.notes[fighter].take_up(plan::WEAPON.get(&quad), &mut own_turn, shots_in);
            self.floor.own_turn.set_quad(lane, own_turn);
        }
        Some(true)
    }

    /// The roll that a lane has just made.
    #[inline]
    pub(super) fn volley(&self, lane: usize, sequels: u64) -> Volley {
        if is_in(sequels, lane) {
            return self.lanes.trials[lane].sequel;
        }
        self.plans.volley(self.floor.key_and_plan.quad(lane), self.floor.strike(lane))
    }
}
