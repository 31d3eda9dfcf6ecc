//! A fight from start to end: its rounds, and who is still in it.

use super::harm::Suffered;
use super::ranks::Ranks;
use super::routine::Routines;
use super::{Ammo, Battle, Combatant, Event, Observer, Status, Strike};
use crate::dice::{Roll, Roller};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Won(usize),
    /// Both sides have nobody standing.
    Draw,
    Timeout,
}

/// A place in the order of a round; the greater goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Order(u64);

impl Order {
    #[inline(always)]
    pub fn new(fighter: usize, haste: i8, total: i32, lot: u32) -> Self {
        let rank = (i64::from(haste + 2) << 20) + (1 << 19) + i64::from(total);
        Self((rank as u64) << 41 | u64::from(lot) << 9 | fighter as u64)
    }

    #[inline(always)]
    pub fn fighter(self) -> usize {
        (self.0 & 511) as usize
    }

    /// Greatest first. A few are sorted by exchanges that do not branch, as the dice make every guess a coin toss.
    fn sort(order: &mut [Self]) {
        if order.len() > 16 {
            return order.sort_unstable_by(|a, b| b.cmp(a));
        }
        for end in 1..order.len() {
            let mut carried = order[end];
            for place in &mut order[..end] {
                (*place, carried) = (carried.max(*place), carried.min(*place));
            }
            order[end] = carried;
        }
    }
}

/// Visits items with their indices. A duel's two get no loop, which would cost more than the visits.
#[inline(always)]
pub(super) fn each<T>(items: &mut [T], mut visit: impl FnMut(usize, &mut T)) {
    match items {
        [first, second] => {
            visit(0, first);
            visit(1, second);
        }
        items => items.iter_mut().enumerate().for_each(|(index, item)| visit(index, item)),
    }
}

#[derive(Clone, Debug)]
pub struct Fight<'b> {
    pub battle: &'b Battle,
    pub fighters: Vec<Combatant>,
    pub ammo: Vec<Ammo>,
    pub round: u32,
    pub order: Vec<Order>,
    /// Whose turn is next, as an index into `order`.
    pub cursor: usize,
    /// The sum of everyone's actions.
    pub actions_left: u32,
    /// A strike of linked weapons, and how many more rolls it gets.
    pub follow_up: Option<(Strike, u8)>,
    pub strike_rolls: u32,
    pub ending: Option<Ending>,
    /// What each side has earned from skill rolls.
    pub experience: [u32; 2],
    pub(super) ranks: [Ranks; 2],
    pub(super) injuries: Vec<Suffered>,
    pub(super) routines: Routines,
}

impl<'b> Fight<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let mut fight = Self {
            battle,
            fighters: (0..battle.members.len()).map(|fighter| battle.profile(fighter).fresh).collect(),
            ammo: battle.fresh_ammo.clone(),
            round: 0,
            order: Vec::with_capacity(battle.members.len()),
            cursor: 0,
            actions_left: 0,
            follow_up: None,
            strike_rolls: 0,
            ending: None,
            experience: [0; 2],
            ranks: Default::default(),
            injuries: Vec::new(),
            routines: Routines::default(),
        };
        fight.muster();
        fight
    }

    /// Puts everything back as it was before the first round.
    #[inline(always)]
    pub fn reset(&mut self) {
        let battle = self.battle;
        each(&mut self.fighters, |fighter, state| *state = battle.profile(fighter).fresh);
        each(&mut self.ammo, |weapon, ammo| *ammo = battle.fresh_ammo[weapon]);
        self.injuries.clear();
        (self.round, self.strike_rolls, self.actions_left, self.experience) = (0, 0, 0, [0; 2]);
        (self.follow_up, self.ending) = (None, None);
        self.muster();
    }

    #[inline(always)]
    pub(super) fn muster(&mut self) {
        self.ranks[0].muster(self.battle.sides[0].clone(), &self.fighters);
        self.ranks[1].muster(self.battle.sides[1].clone(), &self.fighters);
    }

    /// Plays from where the fight stands between two rounds to its end.
    pub fn play(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        while self.ending.is_none() {
            self.begin_round(dice, observer);
            self.finish_round(dice, observer);
        }
    }

    #[inline(always)]
    pub fn begin_round(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        self.round += 1;
        observer.see(Event::Round(self.round));
        self.deal_actions();
        if self.battle.has_circumstances {
            self.meet_circumstances(dice, observer);
        }
        let round = self.round;
        let mut roll = |fighter: usize, state: &mut Combatant| {
            let (die, lot) = dice.initiative(fighter, round);
            let total = die + state.condition.initiative();
            observer.see(Event::Initiative { fighter, die, total });
            Order::new(fighter, std::mem::take(&mut state.marks.haste), total, lot)
        };
        self.order.clear();
        if let ([first, second], true) = (&mut self.fighters[..], self.battle.is_plain_duel) {
            let (first, second) = (roll(0, first), roll(1, second));
            self.order.extend([first.max(second), first.min(second)]);
        } else if self.ending.is_none() {
            let standing = self.fighters.iter_mut().enumerate().filter(|(_, state)| state.status == Status::Standing);
            self.order.extend(standing.map(|(fighter, state)| roll(fighter, state)));
            Order::sort(&mut self.order);
        }
    }

    #[inline(always)]
    pub fn deal_actions(&mut self) {
        let mut actions_left = 0;
        each(&mut self.fighters, |_, state| {
            if state.status == Status::Standing {
                let borrowed = std::mem::take(&mut state.footing.borrowed);
                state.footing.actions = (state.condition.attacks as u8).saturating_sub(borrowed);
                actions_left += u32::from(state.footing.actions);
            }
        });
        (self.cursor, self.actions_left) = (0, actions_left);
    }

    /// Plays the rest of this round.
    #[inline(always)]
    pub fn finish_round<O: Observer>(&mut self, dice: &mut impl Roller, observer: &mut O) {
        match dice.streams().filter(|_| O::IS_SILENT) {
            Some(streams) => self.drill(streams),
            None => self.take_turns(dice, observer),
        }
        self.end_round(dice, observer);
    }

    #[inline(never)]
    pub(super) fn take_turns(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        while let Some(strike) = self.next_strike(dice, observer) {
            self.resolve(strike, dice, observer);
        }
    }

    /// Whether wounds bleed at the end of a round: once a minute.
    #[inline]
    pub fn bleeds_after(round: u32) -> bool {
        round.is_multiple_of(4)
    }

    #[inline(always)]
    pub fn end_round(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        if self.ending.is_some() {
            return;
        }
        if self.battle.has_upkeep {
            self.upkeep(dice, observer);
        }
        if self.battle.rules.bleeding && Self::bleeds_after(self.round) {
            self.bleed(observer);
        }
        if self.ending.is_none() && self.round >= self.battle.encounter.max_rounds {
            self.end(Ending::Timeout, observer);
        }
    }

    /// Regeneration, and cast force fields that run out.
    #[inline(never)]
    fn upkeep(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        for (fighter, state) in
            self.fighters.iter_mut().enumerate().filter(|(_, state)| state.status == Status::Standing)
        {
            let profile = self.battle.profile(fighter);
            if let Some(totals) = &profile.regeneration {
                let rolled = dice.total(fighter, Roll::Regeneration(self.round), totals);
                let points = profile.regained(&self.battle.rules, rolled, state.hp_most - state.pools.hp);
                state.pools.hp += points;
                observer.see(Event::Regenerates { fighter, points, left: state.pools.hp });
            }
            if state.marks.field_until == self.round && std::mem::take(&mut state.pools.field) > 0 {
                observer.see(Event::FieldFades(fighter));
            }
        }
        self.ranks.iter_mut().for_each(|ranks| ranks.weakest = None);
    }

    /// Takes a fighter out of the fight, or from a coma to death.
    pub(super) fn withdraw(&mut self, fighter: usize, status: Status) {
        let side = self.battle.members[fighter].side;
        let (state, ranks) = (&mut self.fighters[fighter], &mut self.ranks[side]);
        let before = std::mem::replace(&mut state.status, status);
        self.actions_left -= u32::from(std::mem::take(&mut state.footing.actions));
        ranks.standing.retain(|&other| usize::from(other) != fighter);
        ranks.awaited -= usize::from(before == Status::Awaited);
        ranks.down += usize::from(status.is_down() && !before.is_down());
        ranks.weakest = None;

        let members = self.battle.sides[side].clone();
        let retreat_at = self.battle.encounter.sides[side].retreat_at;
        if !ranks.is_retreating
            && retreat_at.is_some_and(|percent| ranks.down * 100 >= percent as usize * members.len())
        {
            (ranks.is_retreating, ranks.awaited) = (true, 0);
            let awaited = self.fighters[members].iter_mut().filter(|state| state.status == Status::Awaited);
            awaited.for_each(|state| state.status = Status::Fled);
        }
    }

    /// Ends the fight if a side has nobody standing or on the way.
    #[inline]
    pub fn settle(&mut self, observer: &mut impl Observer) {
        match [self.ranks[0].holds_out(), self.ranks[1].holds_out()] {
            [true, true] => {}
            [false, false] => self.end(Ending::Draw, observer),
            [first_stands, _] => self.end(Ending::Won(usize::from(!first_stands)), observer),
        }
    }

    fn end(&mut self, ending: Ending, observer: &mut impl Observer) {
        (self.ending, self.actions_left, self.follow_up) = (Some(ending), 0, None);
        observer.see(Event::Ends(ending));
    }
}
