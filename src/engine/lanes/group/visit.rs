//! Going to the rules core and coming back.
//!
//! Each lane has a trial of the core's beside it, which is begun when it is first needed. A visit brings it up to date
//! with the books of those whom it concerns, has it play, and reads their books back.

use super::Groups;
use super::lane::{Lane, Strength};
use super::plans::{Meeting, Occasion};
use crate::aftermath::InFight;
use crate::combat::{Ending, Fight, Silent, Strike};
use crate::dice::Streams;
use crate::engine::lanes::Desk;
use crate::engine::lanes::duel::Resumption;
use crate::engine::lanes::sequel::Progress;
use crate::engine::{Errand, Plain};
use crate::ids::{BySide, FighterId};

/// Whose state the core has in full, and may change.
#[derive(Clone, Copy, PartialEq)]
enum Brought {
    Nobody,
    One(FighterId),
    Two(FighterId, FighterId),
    Everyone,
}

impl Brought {
    fn has(self, fighter: FighterId) -> bool {
        match self {
            Self::Nobody => false,
            Self::One(one) => fighter == one,
            Self::Two(one, other) => fighter == one || fighter == other,
            Self::Everyone => true,
        }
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

    fn bring(&mut self, lane: &Lane, fighter: FighterId) {
        self.brought = match self.brought {
            brought if brought.has(fighter) => return,
            Brought::Nobody => Brought::One(fighter),
            Brought::One(one) => Brought::Two(one, fighter),
            Brought::Two(..) | Brought::Everyone => return self.bring_everyone(lane),
        };
        let (fight, dice) = self.parts();
        lane.write(fighter, fight, dice);
    }

    fn bring_everyone(&mut self, lane: &Lane) {
        let brought = std::mem::replace(&mut self.brought, Brought::Everyone);
        let (fight, dice) = self.parts();
        for fighter in fight.battle.everyone().filter(|&fighter| !brought.has(fighter)) {
            lane.write(fighter, fight, dice);
        }
    }

    /// Those whom a strike can touch.
    fn bring_for(&mut self, lane: &Lane, strike: Strike) {
        let battle = self.parts().0.battle;
        if battle.has_crews || battle.attack(strike).blast.is_some() {
            return self.bring_everyone(lane);
        }
        self.bring(lane, strike.attacker);
        self.bring(lane, strike.target);
    }
}

impl<'c> Groups<'c> {
    fn open(&mut self, index: usize, desk: &Desk<'_, '_>) -> Visit<'c> {
        let lane = &mut self.lanes[index];
        let mut core = self.cores[index].take().unwrap_or_else(|| Box::new(Plain::new(self.cell)));
        if !std::mem::replace(&mut lane.is_known_to_core, true) {
            core.begin(desk.block.seed, desk.block.trial(lane.row), &mut Silent);
        }
        let mut visit = Visit { lane: index, core, brought: Brought::Nobody, heads: BySide::default() };
        let (fight, dice) = visit.parts();
        fight.round = lane.round;
        fight.strike_rolls = lane.strike_rolls;
        while let Some(fighter) = lane.fallen.pop() {
            lane.write(fighter, fight, dice);
            fight.fall_if_spent(fighter, &mut Silent);
        }
        visit.heads = heads(fight);
        visit
    }

    /// `turns` is 1 if the core has played a turn or a strike that the lanes had counted as theirs.
    fn close(&mut self, mut visit: Visit<'c>, turns: u32, desk: &mut Desk<'_, 'c>) {
        let index = visit.lane;
        let heads_before = visit.heads;
        let (fight, _) = visit.parts();
        let (is_over, heads_now, members) = (fight.ending.is_some(), heads(fight), fight.fighters.len());
        let has_retreated = heads_now.iter().zip(heads_before.iter()).any(|(now, before)| now.1 != before.1);
        if is_over || has_retreated {
            visit.bring_everyone(&self.lanes[index]);
        }
        desk.balance.pay_for_visit(if visit.brought == Brought::Everyone { members } else { 2 }, turns);
        if is_over && !self.go_on_with_day(&mut visit, desk) {
            self.free(index);
        } else {
            self.read_back(&mut visit, heads_now != heads_before);
        }
        self.cores[index] = Some(visit.core);
    }

    fn read_back(&mut self, visit: &mut Visit<'c>, have_heads_changed: bool) {
        let (lane, brought) = (&mut self.lanes[visit.lane], visit.brought);
        lane.fight = visit.core.day.fought - 1;
        let arena = &self.arenas[lane.fight];
        let (fight, dice) = visit.parts();
        lane.round = fight.round;
        lane.strike_rolls = fight.strike_rolls;
        let fighters: &[FighterId] = match brought {
            Brought::Nobody => &[],
            Brought::One(one) => &[one],
            Brought::Two(one, other) => &[one, other],
            Brought::Everyone => return lane.read_everyone(arena, fight, dice, &mut self.plans),
        };
        for &fighter in fighters {
            lane.read(fighter, arena, fight, dice, &mut self.plans);
            let books = &lane.books[fighter];
            let weakest = &mut lane.ranks[books.side].weakest;
            if books.stands && !fight.is_aboard(fighter) {
                *weakest = Strength::of(fighter, books).min(*weakest);
            }
        }
        if have_heads_changed {
            lane.read_ranks(arena, fight);
        }
    }

    /// Plays what follows a fight. Returns whether another has been set up.
    fn go_on_with_day(&mut self, visit: &mut Visit<'c>, desk: &mut Desk<'_, 'c>) -> bool {
        let Plain { day, dice } = &mut *visit.core;
        let row = self.lanes[visit.lane].row;
        if self.arenas.len() == 1 {
            desk.finished.enter_fight(desk.scorecard, row, day, &mut dice[0]);
            return false;
        }
        let has_next_fight = day.go_on(dice, &mut Silent);
        if has_next_fight {
            self.between_rounds |= 1 << visit.lane;
        } else {
            desk.scorecard.put_day(&self.cell.layout, row, day);
        }
        has_next_fight
    }

    #[inline(never)]
    pub(super) fn set_up_by_core(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        self.note(index, Errand::SetUp, desk);
        let visit = Visit { brought: Brought::Everyone, ..self.open(index, desk) };
        if self.arenas[0].is_eventful_after(0) {
            return self.play_round(visit, desk);
        }
        self.close(visit, 0, desk);
    }

    /// Takes over a trial that began as a duel.
    #[inline(never)]
    pub(super) fn resume(&mut self, index: usize, resumption: Resumption<'_>, desk: &mut Desk<'_, 'c>) {
        let mut visit = Visit { brought: Brought::Everyone, ..self.open(index, desk) };
        let (fight, dice) = visit.parts();
        let mut errand = Errand::Strike;
        if let Some((volley, progress)) = resumption.restore(fight, dice) {
            volley.finish(progress, fight, dice, &mut InFight(&mut desk.usage.at_work));
            if matches!(progress, Progress::Landed { to_body: 1.., .. }) {
                errand = Errand::Wound;
            }
        }
        self.note(index, errand, desk);
        self.take_order(&mut visit);
        self.close(visit, 0, desk);
    }

    #[inline(never)]
    pub(super) fn round_by_core(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        let mut visit = self.open(index, desk);
        visit.bring_everyone(&self.lanes[index]);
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
        let (index, queue) = (visit.lane, &mut self.lanes[visit.lane].queue);
        let (fight, _) = visit.parts();
        if fight.ending.is_none() {
            queue.fill(fight.fighters.len(), fight.order.fighters());
            self.between_rounds &= !(u64::from(!queue.is_empty()) << index);
        }
    }

    /// A whole turn, whose action has been counted off.
    #[inline(never)]
    pub(super) fn turn_by_core(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        self.note(index, Errand::Turn, desk);
        let mut visit = self.open(index, desk);
        let lane = &self.lanes[index];
        let fighter = lane.volley.strike.attacker;
        visit.bring(lane, fighter);
        if !visit.parts().0.leaves_unhindered(fighter) {
            visit.bring_everyone(lane);
        }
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
    pub(super) fn attack_by_core(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        let strike = self.lanes[index].volley.strike;
        let mut visit = self.open(index, desk);
        visit.bring(&self.lanes[index], strike.attacker);
        if visit.parts().0.battle.has_crews {
            visit.bring_everyone(&self.lanes[index]);
        }
        if !self.learn(&mut visit, desk, Occasion::Turn) {
            self.note(index, Errand::Turn, desk);
        }
        let observer = &mut InFight(&mut desk.usage.at_work);
        if let Some(strike) = visit.parts().0.act_against(strike.attacker, strike.target, observer) {
            visit.bring_for(&self.lanes[index], strike);
            let (fight, dice) = visit.parts();
            fight.attack(strike, dice, observer);
        }
        self.close(visit, 1, desk);
    }

    /// The rest of an attack, and the plan of its next roll if that is new.
    #[inline(never)]
    pub(super) fn sequel_by_core(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        let mut visit = self.open(index, desk);
        if !self.learn(&mut visit, desk, Occasion::Sequel) {
            self.note(index, Errand::Strike, desk);
        }
        self.finish_attack(visit, Progress::Unrolled, desk);
    }

    /// Returns whether the plan for the lane's two fighters is new.
    fn learn(&mut self, visit: &mut Visit<'c>, desk: &mut Desk<'_, 'c>, occasion: Occasion) -> bool {
        let lane = &mut self.lanes[visit.lane];
        let strike = lane.volley.strike;
        if self.plans.known.contains_key(&occasion.key(
            &lane.books[strike.attacker],
            &lane.books[strike.target],
            strike,
        )) {
            return false;
        }
        let arena = &self.arenas[lane.fight];
        for fighter in [strike.attacker, strike.target] {
            visit.bring(lane, fighter);
            // Its form may be out of date, if it has fired its last shots.
            let (fight, dice) = visit.parts();
            lane.read(fighter, arena, fight, dice, &mut self.plans);
        }
        let [own, foe] = [strike.attacker, strike.target].map(|fighter| &lane.books[fighter]);
        self.plans.learn(Meeting { playbook: arena.playbook, fight: visit.parts().0, own, foe }, strike, occasion, desk)
    }

    #[inline(never)]
    pub(super) fn strike_by_core(&mut self, index: usize, progress: Progress, errand: Errand, desk: &mut Desk<'_, 'c>) {
        self.note(index, errand, desk);
        let visit = self.open(index, desk);
        self.finish_attack(visit, progress, desk);
    }

    fn finish_attack(&mut self, mut visit: Visit<'c>, progress: Progress, desk: &mut Desk<'_, 'c>) {
        let lane = &self.lanes[visit.lane];
        visit.bring_for(lane, lane.volley.strike);
        let (fight, dice) = visit.parts();
        lane.volley.finish(progress, fight, dice, &mut InFight(&mut desk.usage.at_work));
        self.close(visit, u32::from(!matches!(progress, Progress::Landed { .. })), desk);
    }

    /// For a fight that is decided or out of time.
    #[inline(never)]
    pub(super) fn finish_by_core(&mut self, index: usize, desk: &mut Desk<'_, 'c>) {
        if self.arenas[0].has_carers {
            self.note(index, Errand::Care, desk);
        }
        let mut visit = self.open(index, desk);
        let (fight, _) = visit.parts();
        fight.end_if_decided(&mut Silent);
        fight.ending.get_or_insert(Ending::Timeout);
        self.close(visit, 0, desk);
    }
}
