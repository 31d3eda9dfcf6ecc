//! What an attack needs besides actions: shots, energy, and a weapon that the fighter still has.

use super::{Attack, Combatant, Fight, Weapon};
use crate::ids::{AttackId, FighterId, WeaponId};

/// One weapon's ammunition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ammo {
    pub loaded: u32,
    /// Spare ones that are full.
    pub clips: u32,
}

impl Ammo {
    pub const UNLIMITED: u32 = u32::MAX;

    pub fn of(weapon: &Weapon) -> Self {
        Self { loaded: weapon.loaded.unwrap_or(Self::UNLIMITED), clips: weapon.clips.unwrap_or(Self::UNLIMITED) }
    }

    #[inline]
    pub fn is_loaded(&self, shots: u16) -> bool {
        self.loaded >= u32::from(shots)
    }

    /// Whether it has the shots, if need be after reloading.
    #[inline]
    pub fn suffices(&self, shots: u16) -> bool {
        self.is_loaded(shots) || self.clips > 0
    }

    #[inline]
    pub fn fire(&mut self, shots: u16) {
        if self.loaded != Self::UNLIMITED {
            self.loaded -= u32::from(shots);
        }
    }

    pub fn reload(&mut self, weapon: &Weapon) {
        self.loaded = weapon.payload.unwrap_or(Self::UNLIMITED);
        if self.clips != Self::UNLIMITED {
            self.clips -= 1;
        }
    }
}

/// A spare clip that was taken out in a rest with shots still in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartUsed {
    /// See `Battle::ammo_slot`.
    pub slot: usize,
    pub shots: u32,
}

impl Combatant {
    #[inline]
    pub fn fire(&mut self, attack: &Attack, ammo: &mut Ammo) {
        self.shots += u32::from(attack.shots);
        ammo.fire(attack.shots);
    }
}

impl Fight<'_> {
    /// Whether a fighter has all that an attack uses up, if need be after reloading.
    #[inline]
    pub fn can_make(&self, fighter: FighterId, attack: &Attack) -> bool {
        let slot = self.battle.ammo_slot(fighter, attack.weapon);
        let has_shots = self.ammo[slot].suffices(attack.shots) || self.has_part_used(slot, attack.shots);
        let is_left_behind = attack.is_mounted && self.is_on_foot(fighter);
        has_shots && self.fighters[fighter].energy.covers(attack.cost) && !is_left_behind
    }

    /// Whether it can make an attack without reloading.
    #[inline]
    pub fn is_ready(&self, fighter: FighterId, attack: AttackId) -> bool {
        let attack = &self.battle.profile(fighter).attacks[attack];
        self.ammo[self.battle.ammo_slot(fighter, attack.weapon)].is_loaded(attack.shots)
            && self.can_make(fighter, attack)
    }

    #[cold]
    fn has_part_used(&self, slot: usize, shots: u16) -> bool {
        self.part_used_clips(slot).any(|(_, left)| left >= shots.into())
    }

    /// Each with its index in `part_used`, and its shots.
    pub fn part_used_clips(&self, slot: usize) -> impl Iterator<Item = (usize, u32)> {
        self.part_used
            .iter()
            .enumerate()
            .filter(move |(_, clip)| clip.slot == slot)
            .map(|(index, clip)| (index, clip.shots))
    }

    /// Loads a weapon's fullest spare clip. The rest of the old one is lost.
    pub fn reload(&mut self, fighter: FighterId, weapon: WeaponId) {
        let slot = self.battle.ammo_slot(fighter, weapon);
        if self.ammo[slot].clips > 0 {
            self.ammo[slot].reload(&self.battle.profile(fighter).sheet.weapons[weapon]);
        } else if let Some((index, shots)) = self.part_used_clips(slot).max_by_key(|&(_, shots)| shots) {
            self.part_used.swap_remove(index);
            self.ammo[slot].loaded = shots;
        }
    }
}
