//! The order of a duel's strikes, as a graph that the rules core fills in as it is walked.
//!
//! Who strikes next, and with what, depends on positions, actions and ammunition but never on
//! damage. So a duel has few such situations, and each leads to one of two others: a strike by
//! whether it drew a paid dodge, the end of a round by who wins the initiative.

use rustc_hash::FxHashMap;

use super::rows::Rows;
use crate::combat::{Ammo, Battle, Fight, Footing, Order, Silent, Strike};
use crate::dice::Streams;
use crate::limits;

/// Keeps the graph within a few megabytes.
const MOST_TURNS: usize = 1 << 15;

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

/// A situation, packed as the lanes hold it.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// From the lowest bit: the index of its first exit, the attacker, and the shots used.
    pub bits: u32,
    /// Where the strike's row starts, or one of the marks below.
    pub row: i32,
}

impl Turn {
    pub const EXITS: u32 = (1 << Self::ATTACKER_BIT) - 1;
    pub const ATTACKER_BIT: u32 = 17;
    pub const SHOTS_SHIFT: u32 = 18;

    pub const ROUND_ENDS: i32 = -1;
    pub const UNEXPLORED: i32 = -2;

    /// Where a lane with no trial waits: every strike misses, and leads back here.
    pub const IDLE: Self = Self { bits: 0, row: 0 };
    pub const START: Self = Self { bits: 2, row: Self::ROUND_ENDS };
}

const _: () =
    assert!(2 * MOST_TURNS <= Turn::EXITS as usize && limits::SHOTS_AN_ATTACK < 1 << (32 - Turn::SHOTS_SHIFT));

pub struct Turns<'b> {
    /// Two for each situation.
    pub exits: Vec<Turn>,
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
        let unexplored = Turn { bits: 0, row: Turn::UNEXPLORED };
        Self {
            exits: vec![Turn::IDLE, Turn::IDLE, unexplored, unexplored],
            situations: vec![Situation::of(&scout, None); 2],
            known: FxHashMap::default(),
            scout,
            dice: Streams::new(battle.seats()),
        }
    }

    #[inline(always)]
    pub fn strike(&self, bits: u32) -> Option<Strike> {
        self.situations[(bits & Turn::EXITS) as usize / 2].strike
    }

    /// Puts a fight where one of a situation's exits starts: after the defense was or was not paid
    /// for, or after the initiative of a new round.
    pub fn take_exit(&self, exit: usize, fight: &mut Fight<'_>) {
        Self::leave(&self.situations, exit, fight);
    }

    fn leave(situations: &[Situation], exit: usize, fight: &mut Fight<'_>) {
        let situation = &situations[exit / 2];
        situation.restore(fight);
        match situation.strike {
            Some(strike) if exit % 2 == 1 => fight.pay_for_defense(strike.target.into()),
            Some(_) => {}
            None => {
                fight.deal_actions();
                put_first(fight, exit % 2);
            }
        }
    }

    /// Has the core find where an exit leads. Gives `None` if that is new and the tables are full.
    #[cold]
    pub fn explore(&mut self, exit: usize, rows: &mut Rows<'_>) -> Option<Turn> {
        Self::leave(&self.situations, exit, &mut self.scout);
        let strike = self.scout.next_strike(&mut self.dice, &mut Silent);
        let situation = Situation::of(&self.scout, strike);
        if let Some(&turn) = self.known.get(&situation) {
            self.exits[exit] = turn;
            return Some(turn);
        }
        if self.situations.len() >= MOST_TURNS {
            return None;
        }
        let mut turn = Turn { bits: self.exits.len() as u32, row: Turn::ROUND_ENDS };
        if let Some(strike) = strike {
            turn.bits |=
                u32::from(strike.attacker) << Turn::ATTACKER_BIT | u32::from(strike.shots) << Turn::SHOTS_SHIFT;
            turn.row = rows.row(&self.scout, strike)?;
        }
        self.exits.extend([Turn { bits: 0, row: Turn::UNEXPLORED }; 2]);
        self.exits[exit] = turn;
        self.situations.push(situation.clone());
        self.known.insert(situation, turn);
        Some(turn)
    }
}
