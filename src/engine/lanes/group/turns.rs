//! One turn in each lane, up to its strike roll.
//!
//! Each pass takes all the lanes with no branch on their dice, and notes those that need the core.

use std::hint::select_unpredictable;

use super::plans::Occasion;
use super::{GROUP_LANES, Groups};
use crate::combat::Strike;
use crate::engine::lanes::Desk;
use crate::engine::lanes::sequel::Volley;

impl<'c> Groups<'c> {
    #[inline(always)]
    pub(super) fn take_turns(&mut self, ready: u64, desk: &mut Desk<'_, 'c>) {
        let (acting, for_core) = self.begin_turns(ready);
        desk.balance.spare_turns(acting.count_ones());
        let aimed = self.pick_targets(acting & !for_core);
        let unplanned = self.follow_plans(aimed);
        for lane in self.among(for_core) {
            self.turn_by_core(lane, desk);
        }
        for lane in self.among(unplanned) {
            self.attack_by_core(lane, desk);
        }
    }

    /// Counts off the next action. Returns the lanes whose fighter still had one, and of those, the ones for the core.
    #[inline(always)]
    fn begin_turns(&mut self, ready: u64) -> (u64, u64) {
        let (mut acting, mut for_core, mut emptied) = (0, 0, 0);
        for index in self.among(ready) {
            let lane = &mut self.lanes[index];
            let fighter = lane.queue.pop();
            let own = &mut lane.books[fighter];
            let acts = own.left > 0;
            own.left -= u8::from(acts);
            lane.queue.push_if(own.left > 0, fighter);
            lane.volley.strike.attacker = fighter;
            acting |= u64::from(acts) << index;
            for_core |= u64::from(own.needs_core) << index;
            emptied |= u64::from(lane.queue.is_empty()) << index;
        }
        self.between_rounds |= emptied;
        (acting, acting & for_core)
    }

    /// Returns the lanes whose fighter has a target. The others wait.
    #[inline(always)]
    fn pick_targets(&mut self, mut acting: u64) -> u64 {
        for index in self.among(acting) {
            let lane = &mut self.lanes[index];
            let (fighter, fight) = (lane.volley.strike.attacker, lane.fight);
            match lane.pick_target(fighter, || &self.arenas[fight].playbook.battle) {
                Some(target) => lane.volley.strike.target = target,
                None => acting &= !(1 << index),
            }
        }
        acting
    }

    /// Spends each action as its plan says, and adds the strikes that are due. Returns the lanes that have no plan.
    #[inline(always)]
    fn follow_plans(&mut self, aimed: u64) -> u64 {
        let mut unplanned = 0;
        for index in self.among(aimed) {
            let lane = &mut self.lanes[index];
            let Strike { attacker, target, .. } = lane.volley.strike;
            let plan = self.plans.known.get(&Occasion::Turn.key(
                &lane.books[attacker],
                &lane.books[target],
                lane.volley.strike,
            ));
            let own = &mut lane.books[attacker];
            own.mark = target;
            let loaded =
                plan.and_then(|plan| lane.loaded.get_mut(usize::from(own.first_ammo) + usize::from(plan.weapon)));
            let Some((plan, loaded)) = plan.zip(loaded).filter(|(plan, loaded)| **loaded >= plan.least_loaded) else {
                unplanned |= 1 << index;
                continue;
            };
            let strike = Strike { attacker, target, attack: plan.attack, can_be_defended: !own.has_surprise };
            lane.volley = Volley { strike, more_rolls: plan.more_rolls, counterblow: plan.counterblow };

            let fires = own.spent + 1 >= plan.actions;
            let shots = select_unpredictable(fires, plan.shots, 0);
            own.spent = select_unpredictable(fires, 0, own.spent + 1);
            own.has_surprise &= !fires;
            own.in_hand = Some(plan.attack);
            own.shots += u32::from(shots);
            *loaded -= i32::from(shots);
            self.rolling.add(fires, index, own.stream, plan.line);
        }
        unplanned
    }

    /// Adds a later roll of linked weapons, or a counterblow.
    #[inline(always)]
    pub(super) fn go_on_with_attack(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        let lane = &mut self.lanes[index % GROUP_LANES];
        let strike = lane.volley.strike;
        let own = &lane.books[strike.attacker];
        desk.balance.spare_turns(1);
        match self.plans.known.get(&Occasion::Sequel.key(own, &lane.books[strike.target], strike)) {
            Some(plan) if !plan.is_for_core() => {
                lane.volley.counterblow = plan.counterblow;
                self.rolling.add(true, index, own.stream, plan.line);
            }
            _ => self.sequel_by_core(index, desk),
        }
    }
}
