//! The order of a duel's strikes, as a graph that the rules core fills in as it is walked.
//!
//! Who strikes next, and with what, depends on positions, actions and ammunition but never on
//! damage. So a duel has few such situations, and each leads to one of two others: a strike by
//! whether it drew a paid dodge, the end of a round by who wins the initiative.

use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::table::{TABLE, Table};
use crate::combat::{Ammo, Battle, Fight, Footing, Order, Silent, Strike};
use crate::dice::Streams;

/// All that the core needs to go on from just before a strike, or from between two rounds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Situation {
    strike: Option<Strike>,
    follow_up: Option<(Strike, u8)>,
    footings: [Footing; 2],
    /// Who acts next; with two fighters that is all that matters of the order.
    next: u8,
    ammo: Box<[Ammo]>,
}

/// A situation as the lanes hold it. From the lowest bit: the index of its first exit, the attacker,
/// where its row starts, and whether it is no strike at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(pub u32);

impl Turn {
    pub const ATTACKER_BIT: u32 = 16;
    /// Rows start at multiples of four, so the two lowest bits are not kept.
    pub const ROW_SHIFT: u32 = 15;
    pub const ROW: u32 = 0xfffc;
    const PAUSE: u32 = 1 << 31;

    pub const START: Self = Self(Self::PAUSE | 2);
    pub const UNEXPLORED: Self = Self(Self::PAUSE);

    #[inline(always)]
    pub fn is_strike(self) -> bool {
        self.0 & Self::PAUSE == 0
    }

    #[inline(always)]
    pub fn exit(self, is_second: bool) -> u16 {
        self.0 as u16 | u16::from(is_second)
    }

    #[inline(always)]
    pub fn target(self) -> usize {
        1 - (self.0 >> Self::ATTACKER_BIT & 1) as usize
    }
}

pub struct Turns<'b> {
    /// Two for each situation.
    pub exits: Table,
    situations: Vec<Situation>,
    known: FxHashMap<Situation, Turn>,
    scout: Fight<'b>,
    /// Never rolled: with one foe there is no target to pick.
    dice: Streams,
}

impl Situation {
    fn of(fight: &Fight<'_>, strike: Option<Strike>) -> Self {
        Self {
            strike,
            follow_up: fight.follow_up,
            footings: [0, 1].map(|fighter| Footing { target: 1 - fighter as u16, ..fight.fighters[fighter].footing }),
            next: strike.map_or(0, |_| fight.order[fight.cursor].fighter() as u8),
            ammo: fight.ammo.as_slice().into(),
        }
    }

    fn restore(&self, fight: &mut Fight<'_>) {
        fight.fighters.iter_mut().zip(self.footings).for_each(|(state, footing)| state.footing = footing);
        fight.ammo.copy_from_slice(&self.ammo);
        fight.actions_left = self.footings.iter().map(|footing| u32::from(footing.actions)).sum();
        fight.follow_up = self.follow_up;
        put_first(fight, self.next.into());
    }
}

fn put_first(fight: &mut Fight<'_>, first: usize) {
    fight.order.clear();
    fight.order.extend([first, 1 - first].map(|fighter| Order::new(fighter, 0, 0, 0)));
    fight.cursor = 0;
}

impl<'b> Turns<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let scout = Fight::new(battle);
        let mut exits = Table::default();
        exits.0[2..4].fill(Turn::UNEXPLORED.0);
        Self {
            exits,
            // The first is where lanes with no trial end up: every strike misses, and leads back there.
            situations: vec![Situation::of(&scout, None); 2],
            known: FxHashMap::default(),
            scout,
            dice: Streams::new(battle.seats()),
        }
    }

    #[inline(always)]
    pub fn strike(&self, turn: Turn) -> Option<Strike> {
        self.situations[usize::from(turn.exit(false) / 2)].strike
    }

    #[inline(always)]
    pub fn after(&self, exit: u16) -> Turn {
        Turn(self.exits.0[usize::from(exit)])
    }

    /// Puts a fight where one of a situation's exits starts: after the defense was or was not paid
    /// for, or after the initiative of a new round.
    pub fn take_exit(&self, exit: u16, fight: &mut Fight<'_>) {
        Self::leave(&self.situations, exit, fight);
    }

    fn leave(situations: &[Situation], exit: u16, fight: &mut Fight<'_>) {
        let situation = &situations[usize::from(exit / 2)];
        situation.restore(fight);
        match situation.strike {
            Some(strike) if exit % 2 == 1 => fight.pay_for_defense(strike.target.into()),
            Some(_) => {}
            None => {
                fight.deal_actions();
                put_first(fight, (exit % 2).into());
            }
        }
    }

    /// Has the core find where an exit leads. Gives `None` if that is new and the tables are full.
    #[cold]
    pub fn explore(&mut self, exit: u16, rows: &mut Rows<'_>) -> Option<Turn> {
        Self::leave(&self.situations, exit, &mut self.scout);
        let strike = self.scout.next_strike(&mut self.dice, &mut Silent);
        let situation = Situation::of(&self.scout, strike);
        if let Some(&turn) = self.known.get(&situation) {
            self.exits.0[usize::from(exit)] = turn.0;
            return Some(turn);
        }
        let first_exit = Some(2 * self.situations.len()).filter(|&exit| exit < TABLE)?;
        let turn = Turn(
            first_exit as u32
                | match strike {
                    Some(strike) => {
                        u32::from(strike.attacker) << Turn::ATTACKER_BIT
                            | rows.row(&self.scout, strike)? << Turn::ROW_SHIFT
                    }
                    None => Turn::PAUSE,
                },
        );
        self.exits.0[first_exit..first_exit + 2].fill(Turn::UNEXPLORED.0);
        self.exits.0[usize::from(exit)] = turn.0;
        self.situations.push(situation.clone());
        self.known.insert(situation, turn);
        Some(turn)
    }
}
