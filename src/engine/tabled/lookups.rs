//! The tight loop: turn after turn from tables, until one needs the core.

use std::hint::select_unpredictable;

use typed_index_collections::{TiSlice, TiVec};

use super::strength::Strength;
use super::strike_table::{StrikeTable, dodge_cost};
use crate::combat::{
    Ammo, Battle, Casting, Combatant, Fear, Headcount, Points, Status, Strike, Targeting, Threat, TurnOrder,
};
use crate::dice::{FighterDice, Roll, StrikeWords, TrialKey};
use crate::engine::losses::BUCKET_BITS;
use crate::ids::{BySide, FighterId, SideId};
use crate::notation::Feet;
use crate::tactics::is_too_hurt_to_stay;

/// What never changes about a fighter, gathered so that a turn need not look up its profile.
#[derive(Clone, Copy)]
pub struct Constants {
    foes: SideId,
    targeting: Targeting,
    may_flee: bool,
    threat: Threat,
    /// Added up, an attacker's `as_attacker` and a target's `as_target` are an index into `Lookups::latest`.
    as_attacker: u32,
    as_target: u32,
}

impl Constants {
    pub fn of_everyone(battle: &Battle) -> TiVec<FighterId, Self> {
        let of = |fighter: FighterId| {
            let tactics = &battle.profile(fighter).sheet.tactics;
            Self {
                foes: battle.side(fighter).other(),
                targeting: tactics.target,
                may_flee: tactics.flee_below > 0,
                threat: battle.profile(fighter).threat,
                as_attacker: (fighter.index() * battle.profiles.len()) as u32,
                as_target: battle.profile_id(fighter).index() as u32,
            }
        };
        battle.everyone().map(of).collect()
    }

    #[inline(always)]
    pub fn against(&self, target: &Self) -> usize {
        (self.as_attacker + target.as_target) as usize
    }
}

/// The table that a fighter last used against a profile. The default holds at no distance.
#[derive(Clone, Copy, Default)]
pub struct Latest {
    pub nearest: Feet,
    /// For how many feet it holds.
    pub depth: u32,
    pub table: u32,
    pub ammo_slot: u32,
}

impl Latest {
    #[inline(always)]
    pub fn holds_at(&self, distance: Feet) -> bool {
        ((distance.0 - self.nearest.0) as u32) < self.depth
    }
}

/// Why the loop stopped. Any turn named is already counted off.
pub enum Halt {
    RoundOver,
    Turn(FighterId),
    /// This fighter has picked this target.
    Against(FighterId, FighterId),
    /// The strike has been rolled and not stopped, and does more than wear down armor.
    Lands(Strike, StrikeWords),
}

/// What the loop only reads.
pub struct Lookups<'a> {
    pub battle: &'a Battle,
    pub constants: &'a TiSlice<FighterId, Constants>,
    pub tables: &'a [StrikeTable],
    pub latest: &'a [Latest],
    pub headcounts: &'a BySide<Headcount>,
    pub is_retreating: BySide<bool>,
    pub key: TrialKey,
}

/// Whether tables may hold between two fighters.
#[inline(always)]
pub fn can_be_tabled(attacker: &Combatant, target: &Combatant) -> bool {
    is_usual(attacker) && is_usual(target) && !attacker.can_cast()
}

/// A new kind of state must be decided here.
#[inline(always)]
fn is_usual(state: &Combatant) -> bool {
    let Combatant {
        condition,
        has_given_up_parry,
        has_surprise,
        fear,
        casting: Casting { spent: _, power: _, uses_left: _, field: _ },
        // A lookup reads these, or keeps them up to date.
        position: _,
        actions: _,
        pools: _,
        weapon_weight: _,
        shots: _,
        // Only the plain engine plays what sets these.
        effects: _,
        actions_lost: _,
        altitude: _,
        cover: _,
        orders: _,
        energy: _,
        energy_spent: _,
        // The core picks every target for one who reads it.
        last_target: _,
        // These bear on no strike.
        status: _,
        has_fled: _,
        hp_most: _,
        sdc_most: _,
        wounds: _,
        precedence: _,
        armor_at_start: _,
        injuries: _,
    } = state;
    !(condition.is_injured | has_given_up_parry | has_surprise | matches!(fear, Fear::Frozen(_)))
}

impl Lookups<'_> {
    /// The parts of the fight come as arguments of their own, which tells the compiler that none overlaps another.
    #[inline(never)]
    pub fn take_turns(
        &self,
        order: &mut TurnOrder,
        fighters: &mut TiSlice<FighterId, Combatant>,
        ammo: &mut [Ammo],
        dice: &mut TiSlice<FighterId, FighterDice>,
        weakest: &mut BySide<Strength>,
        strike_rolls: &mut u32,
    ) -> Halt {
        while let Some(fighter) = order.next(|fighter| fighters[fighter].actions.left > 0) {
            fighters[fighter].begin_turn();
            let own = &self.constants[fighter];
            let Some(target) = self.target(fighter, fighters, &mut dice[fighter], &mut weakest[own.foes]) else {
                return Halt::Turn(fighter);
            };

            let latest = &self.latest[own.against(&self.constants[target])];
            let distance = fighters[fighter].ground_distance_to(&fighters[target]);
            if !latest.holds_at(distance) || !can_be_tabled(&fighters[fighter], &fighters[target]) {
                return Halt::Against(fighter, target);
            }
            let table = &self.tables[latest.table as usize];
            let ammo = &mut ammo[latest.ammo_slot as usize];
            let may_pay = table.may_be_dodged && !self.is_to_flee(target, &fighters[target]);
            let cost = if may_pay { dodge_cost(&fighters[target], &self.battle.rules) } else { Some(0) };
            let Some(cost) = cost.filter(|_| ammo.is_loaded(table.attack.shots)) else {
                return Halt::Against(fighter, target);
            };
            fighters[fighter].weapon_weight = table.attack.weight;
            if !fighters[fighter].spend_action_on(&table.attack, target, ammo) {
                continue;
            }

            *strike_rolls += 1;
            let words = dice[fighter].strike();
            let foe = &mut fighters[target];
            if !wear_down_armor(table, words, cost, foe) {
                return Halt::Lands(Strike::new(fighter, target, table.id), words);
            }
            weakest[own.foes] = weakest[own.foes].min(Strength::of(target, foe));
        }
        Halt::RoundOver
    }

    #[inline(always)]
    fn is_to_flee(&self, fighter: FighterId, state: &Combatant) -> bool {
        let own = &self.constants[fighter];
        self.is_retreating[own.foes.other()] || own.may_flee && is_too_hurt_to_stay(self.battle.profile(fighter), state)
    }

    /// `None`, with no die rolled, if the core must decide.
    #[inline(always)]
    fn target(
        &self,
        fighter: FighterId,
        fighters: &TiSlice<FighterId, Combatant>,
        dice: &mut FighterDice,
        weakest_foe: &mut Strength,
    ) -> Option<FighterId> {
        let own = &self.constants[fighter];
        let state = &fighters[fighter];
        if self.is_to_flee(fighter, state) {
            return None;
        }
        if state.actions.spent > 0 {
            return Some(state.actions.spent_on).filter(|&target| fighters[target].status == Status::Standing);
        }
        let foes = self.headcounts[own.foes].standing.as_slice();
        if foes.len() < 2 && own.targeting != Targeting::Stay {
            return foes.first().copied();
        }
        Some(match own.targeting {
            Targeting::Spread => foes[dice.die(self.key, Roll::Target, foes.len() as u32) as usize - 1],
            Targeting::Focus => foes[0],
            Targeting::Nearest | Targeting::Stay => return None,
            Targeting::Deadliest => {
                Threat::deadliest(foes.iter().map(|&foe| (foe, self.constants[foe].threat, fighters[foe].pools)))?
            }
            Targeting::Weakest => {
                if *weakest_foe == Strength::UNKNOWN {
                    *weakest_foe = Strength::least(foes, fighters);
                }
                weakest_foe.fighter()
            }
        })
    }
}

/// Plays a strike's defense, and its damage if that only wears down armor. Returns whether that was all.
#[inline(always)]
fn wear_down_armor(table: &StrikeTable, words: StrikeWords, dodge_cost: usize, target: &mut Combatant) -> bool {
    let face = &table.faces[words.strike() as usize - 1];
    let reply = face.replies[dodge_cost];
    if reply.is_paid {
        target.pay_for_defense();
    }
    let lands = words.defense() <= i32::from(reply.landing_faces);
    let loss = table.losses[usize::from(face.is_doubled)][(words.damage >> (32 - BUCKET_BITS)) as usize];
    // One branch for all that can go wrong. A mixed bucket reads as more than any armor has.
    let least_armor = select_unpredictable(lands, loss.max(face.least_armor), 0);
    let outermost_armor = select_unpredictable(target.pools.field == 0, target.pools.armor, 0);
    if outermost_armor < least_armor.into() {
        return false;
    }
    target.pools.armor -= Points::from(loss.min(least_armor));
    true
}
