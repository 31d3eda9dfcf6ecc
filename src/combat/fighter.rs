//! A checked fighter, as on its character sheet, before any rules are applied to it.

use typed_index_collections::TiVec;

use crate::dice::Dice;
use crate::ids::WeaponId;
use crate::input::choice;
use crate::notation::{Damage, Feet, Pounds, Unit};
use crate::rules::{Mount, Shot};

choice! {
    /// How a fighter answers a strike.
    Defend {
        Auto = "auto",
        None = "none" | "never",
        Free = "free",
        Always = "always",
        Simultaneous = "simultaneous",
    }
}

choice! {
    /// Whom a fighter attacks.
    Targeting { Spread = "spread", Focus = "focus", Weakest = "weakest", }
}

choice! {
    /// When a fighter uses an option.
    When { Auto = "auto", Always = "always" | "true", Never = "never" | "false", }
}

choice! {
    /// The wound that a weapon opens.
    Wound { None = "none", Minor = "minor", Major = "major", }
}

/// The tactics that a sheet names. The fight never reads them: whoever answers its `Choices` does.
#[derive(Clone, Debug, PartialEq)]
pub struct Tactics {
    /// `None` is `auto`, as for the shot.
    pub weapon: Option<WeaponId>,
    pub shot: Option<Shot>,
    /// The most actions to spend on one shot, where there is a choice.
    pub actions: Option<i32>,
    pub defend: Defend,
    pub target: Targeting,
    /// A percentage; 0 never flees.
    pub flee_below: i32,
    pub roll_with_impact: When,
    pub cast: When,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weapon {
    pub name: String,
    pub damage: Option<Damage>,
    /// With the shots that it uses, as for the burst.
    pub pulse: Option<(Damage, u32)>,
    pub burst: Option<(Damage, u32)>,
    /// `None` is melee.
    pub range: Option<Feet>,
    /// `None` is unlimited, as for the loaded shots and the spare clips.
    pub payload: Option<u32>,
    pub loaded: Option<u32>,
    pub clips: Option<u32>,
    pub is_eclip: bool,
    pub strike: i32,
    pub is_automatic: bool,
    pub mount: Mount,
    pub linked: u32,
    pub critical: Option<i32>,
    pub wound: Wound,
    pub weight: Pounds,
    pub d8_for_d10: bool,
    pub blast: Option<Feet>,
    pub volley: u32,
    pub is_blunt: bool,
    pub is_paired: bool,
}

/// Points are in the armor's own unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Armor {
    pub unit: Unit,
    pub points: i32,
    pub left: i32,
    pub rating: Option<i32>,
    pub head: i32,
}

/// An M.D.C. creature keeps its one pool in `hp`, in M.D.C.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub unit: Unit,
    pub hp: Dice,
    pub sdc: Dice,
    pub hp_left: Option<i32>,
    pub sdc_left: Option<i32>,
    pub regenerates: Option<Dice>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastField {
    pub mdc: i32,
    pub actions: u8,
    pub rounds: u32,
    pub uses: u8,
}

/// Everything about a fighter but its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Fighter {
    pub attacks: i32,
    pub initiative: i32,
    pub strike: i32,
    pub ranged_strike: i32,
    pub parry: i32,
    pub dodge: i32,
    pub auto_dodge: Option<i32>,
    pub gunfire_dodge: Option<i32>,
    pub roll_with_impact: i32,
    pub is_trained: bool,
    pub critical: Option<i32>,
    pub damage_bonus: i32,
    pub pe: i32,
    pub pp: i32,
    pub ps: i32,
    pub spd: i32,
    pub body: Body,
    pub force_field: i32,
    pub cast_field: Option<CastField>,
    pub armor: Option<Armor>,
    pub first_aid: Option<i32>,
    pub is_operator: bool,
    /// The skill's name and the fighter's level.
    pub gunnery: Option<(String, i32)>,
    pub horror_factor: Option<i32>,
    pub horror_save: i32,
    /// The round in which it joins the fight.
    pub arrives: u32,
    pub weapons: TiVec<WeaponId, Weapon>,
    pub tactics: Tactics,
}
