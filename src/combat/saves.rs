//! Saving throws: a d20 and a bonus, to escape an effect.

use super::{Event, Fight, Fighter, Observer};
use crate::dice::{Roll, Roller};
use crate::ids::FighterId;
use crate::input::choice;

choice! {
    /// The bonus that a save takes.
    SaveRoll { Magic = "magic" | "spell", Psionics = "psionics" | "psionic", Poison = "poison", Dodge = "dodge", }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Save {
    pub roll: SaveRoll,
    pub needs: i32,
}

/// A fighter's bonuses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Saves {
    pub magic: i32,
    pub psionics: i32,
    pub poison: i32,
}

impl Save {
    /// The sheet's own figure, which no injury or effect changes.
    pub fn bonus(self, sheet: &Fighter) -> i32 {
        match self.roll {
            SaveRoll::Magic => sheet.saves.magic,
            SaveRoll::Psionics => sheet.saves.psionics,
            SaveRoll::Poison => sheet.saves.poison,
            SaveRoll::Dodge => sheet.dodge,
        }
    }

    pub fn chance_to_fail(self, sheet: &Fighter) -> f64 {
        f64::from((self.needs - 1 - self.bonus(sheet)).clamp(0, 20)) / 20.0
    }
}

impl Fight<'_> {
    /// Returns whether it saves. This costs no action.
    pub(super) fn roll_save(
        &self,
        fighter: FighterId,
        save: Save,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> bool {
        let die = dice.die(fighter, Roll::Save, 20);
        let total = die + save.bonus(&self.battle.profile(fighter).sheet);
        observer.see(Event::Saves { fighter, save, die, total });
        total >= save.needs
    }
}
