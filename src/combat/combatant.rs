//! One fighter's state during a fight.

use super::initiative::Precedence;
use super::{Body, Casting, Condition, Fear, Fighter, Points, Pools, Protection, RolledChange, Weapon, Wounds};
use crate::ids::FighterId;
use crate::notation::{Feet, Pounds};
use crate::rules::{EffectSet, Rules};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Actions {
    /// In this round.
    pub left: u8,
    /// Next round's, already used to dodge.
    pub borrowed: u8,
    /// Put into an attack that is not yet rolled.
    pub spent: u8,
    /// That attack's target.
    pub spent_on: FighterId,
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

#[derive(Clone, Copy, Debug)]
pub struct Combatant {
    pub status: Status,
    /// It stays so even if it then bleeds into a coma, which changes its status.
    pub has_fled: bool,
    /// On the line between the two sides' starting points.
    pub position: Feet,
    pub actions: Actions,
    pub pools: Pools,
    pub hp_most: Points,
    pub sdc_most: Points,
    pub condition: Condition,
    pub effects: EffectSet,
    pub wounds: Wounds,
    /// Of the weapon in hand, which can make an injury hurt.
    pub weapon_weight: Pounds,
    /// From striking with paired weapons until its next action.
    pub has_given_up_parry: bool,
    /// Until its first attack.
    pub has_surprise: bool,
    pub fear: Fear,
    pub precedence: Precedence,
    pub casting: Casting,

    // For the results, which count each fight by itself.
    pub armor_at_start: Points,
    pub shots: u32,
    /// By `Severity`.
    pub injuries: [u32; 2],
}

impl Combatant {
    /// A fighter about to begin, but for its body: see `set_body`.
    pub fn new(sheet: &Fighter, protection: &Protection, rules: &Rules, position: Feet) -> Self {
        let armor = sheet.armor.map_or(0, |armor| Points::from(armor.left) * rules.points_in(armor.unit));
        Self {
            status: if sheet.arrives > 1 { Status::Awaited } else { Status::Standing },
            has_fled: false,
            position,
            actions: Actions::default(),
            pools: Pools { field: protection.field, armor, helmet: protection.helmet, sdc: 0, hp: 0 },
            hp_most: 0,
            sdc_most: 0,
            condition: Condition::unhurt(sheet),
            effects: EffectSet::default(),
            wounds: Wounds::default(),
            weapon_weight: Pounds::default(),
            has_given_up_parry: false,
            has_surprise: false,
            fear: Fear::default(),
            precedence: Precedence::default(),
            casting: Casting { uses_left: sheet.cast_field.map_or(0, |field| field.uses), ..Casting::default() },
            armor_at_start: armor,
            shots: 0,
            injuries: [0; 2],
        }
    }

    #[inline]
    pub fn distance_to(&self, other: &Self) -> Feet {
        Feet((self.position.0 - other.position.0).abs())
    }

    /// Whether it lies on the field, in a coma or dead. One who fled does not.
    #[inline]
    pub fn is_down(&self) -> bool {
        self.status.is_down() && !self.has_fled
    }

    /// Of its own field, its main armor and its body.
    #[inline]
    pub fn total_when_whole(&self, protection: &Protection) -> Points {
        protection.field + protection.armor + self.hp_most + self.sdc_most
    }

    /// Gives it these Hit Points and this S.D.C. when whole, as adjustments change them, less what its sheet says that it has lost.
    pub fn set_body(&mut self, rules: &Rules, body: &Body, hp: i32, sdc: i32) {
        let pool = |rolled: i32, left: Option<i32>, change: &RolledChange| {
            let most = Points::from(change.of(rolled));
            let left = left
                .filter(|&left| left < rolled)
                .map_or(most, |left| Points::from(left) * most / Points::from(rolled));
            [most, left].map(|points| points * rules.points_in(body.unit))
        };
        [self.hp_most, self.pools.hp] = pool(hp, body.hp_left, &body.hp_change);
        [self.sdc_most, self.pools.sdc] = pool(sdc, body.sdc_left, &body.sdc_change);
        self.pools.hp = self.pools.hp.max(rules.points_in(body.unit));
    }
}
