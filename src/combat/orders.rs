//! The tactics that a sheet names. The fight never reads them: whoever answers its `Choices` does.

use crate::formula::Written;
use crate::ids::{PowerId, WeaponId};
use crate::input::choice;
use crate::rules::Shot;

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
    Targeting {
        Spread = "spread",
        Focus = "focus",
        Weakest = "weakest",
        Nearest = "nearest",
        Stay = "stay",
        Deadliest = "deadliest",
    }
}

choice! {
    /// When a fighter uses an option.
    When { Auto = "auto", Always = "always" | "true", Never = "never" | "false", }
}

choice! {
    /// Whether a fighter uses its powers unbidden.
    PowerUse { Auto = "auto", Never = "never" | "false", }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tactics {
    pub orders: Orders,
    pub defend: Defend,
    pub target: Targeting,
    /// Whether it goes for a nearer foe rather than advance on the one that it picked.
    pub turns_to_nearer: bool,
    /// A percentage; 0 never flees.
    pub flee_below: i32,
    pub roll_with_impact: When,
    pub cast: When,
    pub powers: PowerUse,
    pub when: Vec<Conditional>,
}

/// How to attack. `None` leaves a choice to `auto`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orders {
    pub weapon: Option<WeaponId>,
    pub shot: Option<Shot>,
    /// The most actions to spend on one shot, where there is a choice.
    pub actions: Option<u8>,
}

/// One entry of `tactics.when`. `None` is a choice that it does not set.
#[derive(Clone, Debug, PartialEq)]
pub struct Conditional {
    /// `None` always holds.
    pub condition: Option<Written>,
    pub flee: Option<bool>,
    pub power: Option<PowerId>,
    pub target: Option<Targeting>,
    /// `Some(None)` sets it to `auto`, as for the shot.
    pub weapon: Option<Option<WeaponId>>,
    pub shot: Option<Option<Shot>>,
    pub actions: Option<u8>,
    pub defend: Option<Defend>,
}

impl Conditional {
    /// Whether it sets anything but a defense.
    pub fn bears_on_turns(&self) -> bool {
        let Self { condition: _, flee, power, target, weapon, shot, actions, defend: _ } = self;
        flee.is_some() || power.is_some() || target.is_some() || weapon.is_some() || shot.is_some() || actions.is_some()
    }
}
