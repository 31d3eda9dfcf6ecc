//! One fighter's state during a fight.

use super::patient::Wounds;
use super::sickbed::Coma;
use super::{Condition, Death, Points, Pools, Targeting, Weapon};
use crate::notation::{Feet, Minutes, Pounds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Standing,
    /// A reinforcement that has not yet arrived.
    Awaited,
    Fled,
    /// In a coma, or an M.D.C. creature that is beaten but alive.
    Down,
    Dead,
}

impl Status {
    #[inline]
    pub fn is_down(self) -> bool {
        matches!(self, Self::Down | Self::Dead)
    }
}

/// Where a fighter stands, and what it is in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Footing {
    pub position: Feet,
    /// Of the weapon in hand.
    pub weight: Pounds,
    /// Whom the spent actions are for.
    pub target: u16,
    pub actions: u8,
    /// Next round's actions, already used to dodge.
    pub borrowed: u8,
    /// Actions put into an attack that is not yet rolled.
    pub spent: u8,
    /// After striking with paired weapons.
    pub has_no_parry: bool,
}

/// One weapon's ammunition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ammo {
    pub loaded: u32,
    pub clips: u32,
}

impl Ammo {
    pub const UNLIMITED: u32 = u32::MAX;

    pub fn of(weapon: &Weapon) -> Self {
        Self { loaded: weapon.loaded.unwrap_or(Self::UNLIMITED), clips: weapon.clips.unwrap_or(Self::UNLIMITED) }
    }

    #[inline(always)]
    pub fn is_loaded(&self, shots: u16) -> bool {
        self.loaded >= u32::from(shots)
    }

    /// Whether it has the shots, if need be after reloading.
    #[inline(always)]
    pub fn suffices(&self, shots: u16) -> bool {
        self.is_loaded(shots) || self.clips > 0
    }

    #[inline(always)]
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

/// The state of the options that few fights use.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// Its first attack cannot be defended.
    pub is_unseen: bool,
    pub has_faced_horror: bool,
    /// The profile whose next attack it cannot defend.
    pub horrified_by: Option<u16>,
    /// Above 0 it goes first this round, below 0 last.
    pub haste: i8,
    /// Actions put into a force field that is not yet raised.
    pub casting: u8,
    pub casts_left: u8,
    /// The last round of a cast force field.
    pub field_until: u32,
    /// When a medic's roll gave it first aid.
    pub aided_at: Option<Minutes>,
    /// How it died, if that was in a rest.
    pub died: Option<Death>,
}

#[derive(Clone, Copy, Debug)]
pub struct Combatant {
    // These three never change. They are here so that an action need not look up the profile.
    pub kind: u16,
    pub is_on_first_side: bool,
    pub targeting: Targeting,

    pub footing: Footing,
    pub status: Status,
    pub pools: Pools,
    pub hp_most: Points,
    pub sdc_most: Points,
    /// The main armor that it began this fight with.
    pub armor_at_start: Points,
    pub condition: Condition,
    pub wounds: Wounds,
    pub coma: Coma,
    pub marks: Marks,
    pub shots: u32,
    /// Minor and major injuries in this fight.
    pub injuries: [u32; 2],
}
