//! What the lanes ask the rules core to play, each in one visit.

use super::Groups;
use super::plans::{Meeting, PlanKey};
use super::state::Core;
use super::visit::Visit;
use crate::aftermath::InFight;
use crate::combat::{Ending, Silent, Strike};
use crate::engine::Errand;
use crate::engine::lanes::Desk;
use crate::engine::lanes::duel::Resumption;
use crate::engine::lanes::sequel::{Progress, Volley};
use crate::ids::FighterId;

impl<'c> Groups<'c> {
    #[inline(never)]
    pub(super) fn set_up_by_core(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        self.note(lane, Errand::SetUp, desk);
        let visit = self.open_afresh(lane, desk);
        if self.arenas[0].is_eventful_after(0) {
            return self.play_round(visit, desk);
        }
        self.close(visit, 0, desk);
    }

    /// Takes over a trial that began as a duel.
    #[inline(never)]
    pub(super) fn resume(&mut self, lane: usize, resumption: Resumption<'_>, desk: &mut Desk<'_, 'c>) {
        let mut visit = self.open_afresh(lane, desk);
        let (fight, dice) = visit.parts();
        let mut errand = Errand::Strike;
        if let Some((volley, progress)) = resumption.restore(fight, dice) {
            volley.finish(progress, fight, dice, &mut InFight(&mut desk.usage.at_work));
            if matches!(progress, Progress::Landed { to_body: 1.., .. }) {
                errand = Errand::Wound;
            }
        }
        self.note(lane, errand, desk);
        self.take_order(&mut visit);
        self.close(visit, 0, desk);
    }

    #[inline(never)]
    pub(super) fn round_by_core(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        let mut visit = self.open(lane, desk);
        visit.bring_everyone(&self.lanes);
        self.play_round(visit, desk);
    }

    /// Ends a round, if one has begun, and begins the next.
    fn play_round(&mut self, mut visit: Visit<'c>, desk: &mut Desk<'_, 'c>) {
        self.note(visit.lane, Errand::Round, desk);
        let (fight, dice) = visit.parts();
        let observer = &mut InFight(&mut desk.usage.at_work);
        if fight.round > 0 {
            fight.end_round(dice, observer);
        }
        if fight.ending.is_none() {
            fight.begin_round(dice, observer);
            fight.order.sort();
        }
        self.take_order(&mut visit);
        self.close(visit, 0, desk);
    }

    fn take_order(&mut self, visit: &mut Visit<'c>) {
        let lane = visit.lane;
        let (fight, _) = visit.parts();
        if fight.ending.is_none() {
            let queue = self.lanes.queue[lane * self.lanes.room..].iter_mut();
            let standing = queue.zip(fight.order.fighters()).map(|(place, one)| *place = one.index() as u32).count();
            self.begin_round(lane, standing as u32);
        }
    }

    /// A whole turn, whose action has been counted off.
    pub(super) fn turn_by_core(&mut self, lane: usize, fighter: FighterId, desk: &mut Desk<'_, 'c>) {
        self.note(lane, Errand::Turn, desk);
        let mut visit = self.open(lane, desk);
        visit.bring_everyone(&self.lanes);
        let (fight, dice) = visit.parts();
        let observer = &mut InFight(&mut desk.usage.at_work);
        fight.fighters[fighter].actions.left += 1;
        fight.fighters[fighter].begin_turn();
        if let Some(strike) = fight.act(fighter, dice, observer) {
            fight.attack(strike, dice, observer);
        }
        self.close(visit, 1, desk);
    }

    /// The rest of a turn whose target is picked, and its plan if that is new.
    #[inline(never)]
    pub(super) fn attack_by_core(&mut self, lane: usize, is_unknown: bool, desk: &mut Desk<'_, 'c>) {
        let Strike { attacker, target, .. } = self.floor.strike(lane);
        let mut visit = self.open(lane, desk);
        visit.bring_with_crew(&self.lanes, attacker);
        if !is_unknown || !self.learn(&mut visit, PlanKey::in_quad(self.floor.key_and_plan.quad(lane)), desk) {
            self.note(lane, Errand::Turn, desk);
        }
        let observer = &mut InFight(&mut desk.usage.at_work);
        if let Some(strike) = visit.parts().0.act_against(attacker, target, observer) {
            visit.bring_for(&self.lanes, strike);
            let (fight, dice) = visit.parts();
            fight.attack(strike, dice, observer);
        }
        self.close(visit, 1, desk);
    }

    /// The rest of an attack, and the plan of its next roll if that is new.
    #[inline(never)]
    pub(super) fn sequel_by_core(&mut self, lane: usize, is_unknown: bool, desk: &mut Desk<'_, 'c>) {
        let volley = self.lanes.trials[lane].sequel;
        let key = PlanKey::in_quad(self.floor.key_and_plan.quad(lane)).for_sequel(volley.strike);
        let mut visit = self.open(lane, desk);
        if !is_unknown || !self.learn(&mut visit, key, desk) {
            self.note(lane, Errand::Strike, desk);
        }
        self.finish_attack(visit, volley, Progress::Unrolled, desk);
    }

    /// Asks for the plan of the two on the floor. Returns whether it is one that the lanes can follow.
    fn learn(&mut self, visit: &mut Visit<'c>, key: PlanKey, desk: &mut Desk<'_, 'c>) -> bool {
        let (lane, strike) = (visit.lane, self.floor.strike(visit.lane));
        let arena = &self.arenas[self.lanes.trials[lane].fight];
        for fighter in [strike.attacker, strike.target] {
            visit.bring(&self.lanes, fighter);
            // Its form is out of date if it has fired its last shots.
            let (fight, dice) = visit.parts();
            self.lanes.read(lane, fighter, Core { arena, fight, dice }, &mut self.plans);
        }
        let key = key.for_forms(self.lanes.books(lane, strike.attacker), self.lanes.books(lane, strike.target));
        self.plans.learn(Meeting { playbook: arena.playbook, fight: visit.parts().0, strike, key }, desk)
    }

    #[inline(never)]
    pub(super) fn strike_by_core(&mut self, lane: usize, volley: Volley, progress: Progress, desk: &mut Desk<'_, 'c>) {
        self.note(lane, Errand::Strike, desk);
        let visit = self.open(lane, desk);
        self.finish_attack(visit, volley, progress, desk);
    }

    /// What a blow has still to do to a body. The attack's next roll stays with the lanes, unless its target falls.
    #[inline(never)]
    pub(super) fn hurt_by_core(
        &mut self,
        lane: usize,
        volley: Volley,
        is_paid: bool,
        to_body: i32,
        desk: &mut Desk<'_, 'c>,
    ) {
        let target = volley.strike.target;
        let mut visit = self.open(lane, desk);
        visit.bring_with_crew(&self.lanes, target);
        let (fight, dice) = visit.parts();
        volley.hurt(to_body, fight, dice, &mut InFight(&mut desk.usage.at_work));
        if fight.stands(target) {
            self.close(visit, 0, desk);
            return self.go_on_with_attack(lane, volley, is_paid);
        }
        if volley.sequel(is_paid).is_some() {
            visit.bring_for(&self.lanes, volley.strike);
        }
        let (fight, dice) = visit.parts();
        volley.finish(Progress::Landed { is_paid, to_body: 0 }, fight, dice, &mut InFight(&mut desk.usage.at_work));
        self.close(visit, 0, desk);
    }

    fn finish_attack(&mut self, mut visit: Visit<'c>, volley: Volley, progress: Progress, desk: &mut Desk<'_, 'c>) {
        visit.bring_for(&self.lanes, volley.strike);
        let (fight, dice) = visit.parts();
        volley.finish(progress, fight, dice, &mut InFight(&mut desk.usage.at_work));
        self.close(visit, 1, desk);
    }

    /// For a fight that is decided or out of time.
    pub(super) fn finish_by_core(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        if self.arenas[0].has_carers {
            self.note(lane, Errand::Care, desk);
        }
        let mut visit = self.open(lane, desk);
        let (fight, _) = visit.parts();
        fight.end_if_decided(&mut Silent);
        fight.ending.get_or_insert(Ending::Timeout);
        self.close(visit, 0, desk);
    }
}
