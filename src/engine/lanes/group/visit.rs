//! Going to the rules core and coming back.
//!
//! Each lane has a trial of the core's beside it, which is begun when it is first needed. A visit brings it up to date
//! with the books of those whom it concerns, has it play, and reads their books back.

use super::Groups;
use super::books::state;
use super::state::{Core, Lanes};
use crate::combat::{Fight, Silent, Status, Strike};
use crate::dice::Streams;
use crate::engine::Plain;
use crate::engine::lanes::Desk;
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

pub struct Visit<'c> {
    pub lane: usize,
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
    pub fn parts(&mut self) -> (&mut Fight<'c>, &mut Streams) {
        let index = self.core.day.fought - 1;
        (&mut self.core.day.fights[index], &mut self.core.dice[index])
    }

    pub fn bring(&mut self, lanes: &Lanes, fighter: FighterId) {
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

    pub fn bring_everyone(&mut self, lanes: &Lanes) {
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

    /// One fighter, and any crew whose fate it shares.
    pub fn bring_with_crew(&mut self, lanes: &Lanes, fighter: FighterId) {
        if self.parts().0.battle.has_crews { self.bring_everyone(lanes) } else { self.bring(lanes, fighter) }
    }

    /// Those whom a strike can touch.
    pub fn bring_for(&mut self, lanes: &Lanes, strike: Strike) {
        let battle = self.parts().0.battle;
        if battle.has_crews || battle.attack(strike).blast.is_some() {
            return self.bring_everyone(lanes);
        }
        self.bring(lanes, strike.attacker);
        self.bring(lanes, strike.target);
    }
}

impl<'c> Groups<'c> {
    pub(super) fn open(&mut self, lane: usize, desk: &Desk<'_, '_>) -> Visit<'c> {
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
    pub(super) fn open_afresh(&mut self, lane: usize, desk: &Desk<'_, '_>) -> Visit<'c> {
        Visit { brought: Brought::Afresh, ..self.open(lane, desk) }
    }

    /// `turns` is 1 if the core has played a turn or a strike that the lanes had counted as theirs.
    pub(super) fn close(&mut self, mut visit: Visit<'c>, turns: u32, desk: &mut Desk<'_, 'c>) {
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
}
