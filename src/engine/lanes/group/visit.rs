//! Going to the rules core and coming back.
//!
//! Each lane has a trial of the core's beside it, which is begun when it is first needed. A visit brings it up to date
//! with the books of those whom it concerns, has it play, and reads their books back.

use super::Groups;
use super::books::state;
use super::plans::{Meeting, PlanKey};
use super::state::{Core, Lanes};
use crate::aftermath::InFight;
use crate::combat::{Ending, Fight, Silent, Status, Strike};
use crate::dice::Streams;
use crate::engine::lanes::Desk;
use crate::engine::lanes::duel::Resumption;
use crate::engine::lanes::sequel::{Progress, Volley};
use crate::engine::{Errand, Plain};
use crate::ids::{BySide, FighterId};
use crate::notation::Feet;

/// Whose state the core has in full, and may change.
#[derive(Clone, Copy, PartialEq)]
enum Brought {
    Nobody,
    One(FighterId),
    Two(FighterId, FighterId),
    Everyone,
    /// Everyone, in a fight for which the lane has no books yet.
    Afresh,
}

impl Brought {
    fn has(self, fighter: FighterId) -> bool {
        match self {
            Self::Nobody => false,
            Self::One(one) => fighter == one,
            Self::Two(one, other) => fighter == one || fighter == other,
            Self::Everyone | Self::Afresh => true,
        }
    }

    fn is_everyone(self) -> bool {
        matches!(self, Self::Everyone | Self::Afresh)
    }
}

struct Visit<'c> {
    lane: usize,
    core: Box<Plain<'c>>,
    brought: Brought,
    /// As it began, each side's number standing and whether it was in retreat.
    heads: BySide<(usize, bool)>,
}

fn heads(fight: &Fight<'_>) -> BySide<(usize, bool)> {
    BySide::from_fn(|side| (fight.headcounts[side].standing.len(), fight.is_retreating[side]))
}

impl<'c> Visit<'c> {
    #[inline]
    fn parts(&mut self) -> (&mut Fight<'c>, &mut Streams) {
        let index = self.core.day.fought - 1;
        (&mut self.core.day.fights[index], &mut self.core.dice[index])
    }

    fn bring(&mut self, lanes: &Lanes, fighter: FighterId) {
        self.brought = match self.brought {
            brought if brought.has(fighter) => return,
            Brought::Nobody => Brought::One(fighter),
            Brought::One(one) => Brought::Two(one, fighter),
            _ => return self.bring_everyone(lanes),
        };
        let lane = self.lane;
        let (fight, dice) = self.parts();
        lanes.write(lane, fighter, fight, dice);
    }

    fn bring_everyone(&mut self, lanes: &Lanes) {
        if self.brought.is_everyone() {
            return;
        }
        let brought = std::mem::replace(&mut self.brought, Brought::Everyone);
        let lane = self.lane;
        let (fight, dice) = self.parts();
        for fighter in fight.battle.everyone().filter(|&fighter| !brought.has(fighter)) {
            lanes.write(lane, fighter, fight, dice);
        }
    }

    /// Those whom a strike can touch.
    fn bring_for(&mut self, lanes: &Lanes, strike: Strike) {
        let battle = self.parts().0.battle;
        if battle.has_crews || battle.attack(strike).blast.is_some() {
            return self.bring_everyone(lanes);
        }
        self.bring(lanes, strike.attacker);
        self.bring(lanes, strike.target);
    }
}

impl<'c> Groups<'c> {
    fn open(&mut self, lane: usize, desk: &Desk<'_, '_>) -> Visit<'c> {
        let trial = &mut self.lanes.trials[lane];
        let mut core = self.cores[lane].take().unwrap_or_else(|| Box::new(Plain::new(self.cell)));
        if !std::mem::replace(&mut trial.is_known_to_core, true) {
            core.begin(desk.block.seed, desk.block.trial(trial.row), &mut Silent);
        }
        let mut visit = Visit { lane, core, brought: Brought::Nobody, heads: BySide::default() };
        let (fight, dice) = visit.parts();
        fight.round = trial.round;
        fight.strike_rolls = self.lanes.strike_rolls.0[lane];
        if std::mem::take(&mut trial.has_moved) {
            for (fighter, core) in fight.fighters.iter_mut_enumerated() {
                core.position = Feet(state::POSITION.get(&self.lanes.books(lane, fighter).state) as i32);
            }
        }
        while let Some(fighter) = self.lanes.trials[lane].gone.pop() {
            self.lanes.write(lane, fighter, fight, dice);
            if self.lanes.books(lane, fighter).body() > 0 {
                fight.withdraw(fighter, Status::Fled);
            } else {
                fight.fall_if_spent(fighter, &mut Silent);
            }
        }
        visit.heads = heads(fight);
        visit
    }

    /// For a trial whose lane holds nothing yet.
    fn open_afresh(&mut self, lane: usize, desk: &Desk<'_, '_>) -> Visit<'c> {
        Visit { brought: Brought::Afresh, ..self.open(lane, desk) }
    }

    /// `turns` is 1 if the core has played a turn or a strike that the lanes had counted as theirs.
    fn close(&mut self, mut visit: Visit<'c>, turns: u32, desk: &mut Desk<'_, 'c>) {
        let (lane, heads_before) = (visit.lane, visit.heads);
        let (fight, _) = visit.parts();
        let (is_over, heads_now, members) = (fight.ending.is_some(), heads(fight), fight.fighters.len());
        let has_retreated = heads_now.iter().zip(heads_before.iter()).any(|(now, before)| now.1 != before.1);
        if is_over || has_retreated {
            visit.bring_everyone(&self.lanes);
        }
        desk.balance.pay_for_visit(if visit.brought.is_everyone() { members } else { 2 }, turns);
        if is_over && !self.go_on_with_day(&mut visit, desk) {
            self.busy &= !(1 << lane);
        } else {
            self.read_back(&mut visit, heads_now != heads_before);
        }
        self.cores[lane] = Some(visit.core);
    }

    fn read_back(&mut self, visit: &mut Visit<'c>, have_heads_changed: bool) {
        let (lane, brought) = (visit.lane, visit.brought);
        let arena = &self.arenas[visit.core.day.fought - 1];
        let (fight, dice) = visit.parts();
        let core = Core { arena, fight, dice };
        self.lanes.trials[lane].fight = arena.fight;
        self.lanes.trials[lane].round = fight.round;
        self.lanes.strike_rolls.0[lane] = fight.strike_rolls;
        if brought == Brought::Afresh {
            self.lanes.open_books(lane, arena);
        }
        let fighters: &[FighterId] = match brought {
            Brought::Nobody => &[],
            Brought::One(one) => &[one],
            Brought::Two(one, other) => &[one, other],
            Brought::Everyone | Brought::Afresh => return self.lanes.read_everyone(lane, core, &mut self.plans),
        };
        for &fighter in fighters {
            self.lanes.read(lane, fighter, core, &mut self.plans);
            if fight.stands(fighter) && !fight.is_aboard(fighter) {
                self.lanes.note_weakening(lane, fighter);
            }
        }
        if have_heads_changed {
            self.lanes.read_ranks(lane, arena, fight);
        }
    }

    /// Plays what follows a fight. Returns whether another has been set up.
    fn go_on_with_day(&mut self, visit: &mut Visit<'c>, desk: &mut Desk<'_, 'c>) -> bool {
        let Plain { day, dice } = &mut *visit.core;
        let row = self.lanes.trials[visit.lane].row;
        if self.arenas.len() == 1 {
            desk.finished.enter_fight(desk.scorecard, row, day, &mut dice[0]);
            return false;
        }
        let has_next_fight = day.go_on(dice, &mut Silent);
        if has_next_fight {
            self.between_rounds |= 1 << visit.lane;
            visit.brought = Brought::Afresh;
        } else {
            desk.scorecard.put_day(&self.cell.layout, row, day);
        }
        has_next_fight
    }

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
        visit.bring(&self.lanes, attacker);
        if visit.parts().0.battle.has_crews {
            visit.bring_everyone(&self.lanes);
        }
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
        visit.bring(&self.lanes, target);
        if visit.parts().0.battle.has_crews {
            visit.bring_everyone(&self.lanes);
        }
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
