//! The order of a duel's strikes, as a graph that the rules core fills in as it is walked.
//!
//! Who strikes next, and with what, depends on positions, actions and ammunition but never on
//! damage. So a duel has few such situations, and each leads to one of two others: a strike by
//! whether it drew a paid dodge, the end of a round by who wins the initiative.

use rustc_hash::FxHashMap;

use super::DUELISTS;
use super::duelist::foe_of;
use super::rows::Rows;
use super::table::{TABLE, Table};
use crate::combat::{Actions, Ammo, Combatant, Fight, Silent, Strike};
use crate::dice::Streams;
use crate::ids::FighterId;
use crate::notation::{Feet, Pounds};
use crate::tactics::Playbook;

/// One roll of an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StrikeRoll {
    pub strike: Strike,
    /// The ammunition that it uses, which the later rolls of linked weapons do not count again.
    shots: u16,
    /// Of the same attack, after this one.
    pub more_rolls: u8,
}

/// What decides a fighter's next turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Readiness {
    position: Feet,
    actions: Actions,
    weapon_weight: Pounds,
}

impl Readiness {
    /// A new kind of state must be decided here.
    fn of(fighter: FighterId, state: &Combatant) -> Self {
        let Combatant {
            position,
            actions,
            weapon_weight,
            // The lanes keep these themselves, and no turn depends on them.
            pools: _,
            shots: _,
            // A trial leaves its lane before these change.
            status: _,
            condition: _,
            wounds: _,
            injuries: _,
            // These never change in a duel that `opt_in` allows.
            effects: _,
            hp_most: _,
            sdc_most: _,
            armor_at_start: _,
            has_fled: _,
            has_given_up_parry: _,
            has_surprise: _,
            fear: _,
            precedence: _,
            casting: _,
            altitude: _,
            cover: _,
            orders: _,
            energy: _,
            energy_spent: _,
            actions_lost: _,
            // A duel has only one.
            last_target: _,
        } = *state;
        Self { position, actions: Actions { spent_on: foe_of(fighter), ..actions }, weapon_weight }
    }
}

/// All that the core needs to go on from just before a strike, or from between two rounds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Situation {
    roll: Option<StrikeRoll>,
    fighters: [Readiness; 2],
    /// Who acts next; with two fighters that is all that matters of the order.
    next: FighterId,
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
    fn of(fight: &Fight<'_>, roll: Option<StrikeRoll>) -> Self {
        Self {
            roll,
            fighters: DUELISTS.map(|fighter| Readiness::of(fighter, &fight.fighters[fighter])),
            next: if roll.is_some() { fight.order.upcoming() } else { DUELISTS[0] },
            ammo: fight.ammo.as_slice().into(),
        }
    }

    /// Puts a fight where one of this situation's exits starts: after the defense was or was not paid
    /// for, or after the initiative of a new round. Returns the strike just rolled, if any.
    fn leave(&self, exit: u16, fight: &mut Fight<'_>) -> Option<StrikeRoll> {
        for (state, readiness) in fight.fighters.iter_mut().zip(self.fighters) {
            state.position = readiness.position;
            state.actions = readiness.actions;
            state.weapon_weight = readiness.weapon_weight;
        }
        fight.ammo.copy_from_slice(&self.ammo);
        let branch = usize::from(exit % 2);
        let first = match self.roll {
            Some(roll) if branch == 1 => {
                fight.fighters[roll.strike.target].pay_for_defense();
                self.next
            }
            Some(_) => self.next,
            None => {
                fight.deal_actions();
                DUELISTS[branch]
            }
        };
        fight.order.set([first, foe_of(first)]);
        self.roll
    }
}

impl<'b> Turns<'b> {
    pub fn new(playbook: &'b Playbook) -> Self {
        let scout = playbook.fight();
        let mut exits = Table::default();
        exits.0[2..4].fill(Turn::UNEXPLORED.0);
        Self {
            exits,
            // The first is where lanes with no trial end up: every strike misses, and leads back there.
            situations: vec![Situation::of(&scout, None); 2],
            known: FxHashMap::default(),
            scout,
            dice: Streams::new(playbook.battle.seats()),
        }
    }

    #[inline(always)]
    pub fn strike(&self, turn: Turn) -> Option<Strike> {
        self.situations[usize::from(turn.exit(false) / 2)].roll.map(|roll| roll.strike)
    }

    #[inline(always)]
    pub fn after(&self, exit: u16) -> Turn {
        Turn(self.exits.0[usize::from(exit)])
    }

    /// See `Situation::leave`.
    pub fn take_exit(&self, exit: u16, fight: &mut Fight<'_>) -> Option<StrikeRoll> {
        self.situations[usize::from(exit / 2)].leave(exit, fight)
    }

    /// Has the scout take turns until one is a strike, or the round is over.
    fn next_roll(&mut self, last: Option<StrikeRoll>) -> Option<StrikeRoll> {
        if let Some(last) = last.filter(|last| last.more_rolls > 0) {
            return Some(StrikeRoll { shots: 0, more_rolls: last.more_rolls - 1, ..last });
        }
        loop {
            let fighter = self.scout.next_turn()?;
            if let Some(strike) = self.scout.act(fighter, &mut self.dice, &mut Silent) {
                let attack = self.scout.battle.attack(strike);
                return Some(StrikeRoll { strike, shots: attack.shots, more_rolls: attack.rolls - 1 });
            }
        }
    }

    /// Has the core find where an exit leads. Gives `None` if that is new and the tables are full.
    #[cold]
    pub fn explore(&mut self, exit: u16, rows: &mut Rows<'_>) -> Option<Turn> {
        let last = self.situations[usize::from(exit / 2)].leave(exit, &mut self.scout);
        let roll = self.next_roll(last);
        let situation = Situation::of(&self.scout, roll);
        if let Some(&turn) = self.known.get(&situation) {
            self.exits.0[usize::from(exit)] = turn.0;
            return Some(turn);
        }
        let first_exit = Some(2 * self.situations.len()).filter(|&exit| exit < TABLE)?;
        let contents = match roll {
            Some(StrikeRoll { strike, shots, .. }) => {
                let row = rows.row(&self.scout, strike, shots)?;
                (strike.attacker.index() as u32) << Turn::ATTACKER_BIT | row << Turn::ROW_SHIFT
            }
            None => Turn::PAUSE,
        };
        let turn = Turn(first_exit as u32 | contents);
        self.exits.0[first_exit..first_exit + 2].fill(Turn::UNEXPLORED.0);
        self.exits.0[usize::from(exit)] = turn.0;
        self.situations.push(situation.clone());
        self.known.insert(situation, turn);
        Some(turn)
    }
}
