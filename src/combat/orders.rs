//! The tactics that a sheet names. The fight never reads them: whoever answers its `Choices` does.

use crate::formula::Written;
use crate::ids::{PowerId, WeaponId};
use crate::input::{Mention, choice};
use crate::notation::Feet;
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
        Best = "best",
    }
}

choice! {
    /// How a side makes the choices that its fighters do not name.
    Play { Careless = "careless", Fair = "fair", Sensible = "sensible", Ruthless = "ruthless", }
}

/// Whom a fighter is told to attack.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    By(Targeting),
    /// Names and tags. It attacks those who match the first that any foe matches.
    Named(Vec<String>),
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
    /// `None` leaves it to the side's `play`.
    pub target: Option<Target>,
    /// A percentage, of which 0 never flees; `None` is `auto`.
    pub flee_below: Option<i32>,
    pub aim_at: AimAt,
    /// It backs off while a foe is nearer; `None` is `auto`.
    pub keep_distance: Option<Feet>,
    pub roll_with_impact: When,
    pub cast: When,
    pub powers: PowerUse,
    pub when: Vec<Conditional>,
}

/// The parts that a fighter is told to shoot at.
#[derive(Clone, Debug, PartialEq)]
pub enum AimAt {
    Auto,
    NoPart,
    /// The first of these that its target has left.
    Named(Vec<Mention>),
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
    pub target: Option<Target>,
    /// `Some(None)` sets it to `auto`, as for the shot.
    pub weapon: Option<Option<WeaponId>>,
    pub shot: Option<Option<Shot>>,
    pub actions: Option<u8>,
    pub defend: Option<Defend>,
}

impl Tactics {
    /// The names and tags by which it picks targets.
    pub fn named_targets(&self) -> impl Iterator<Item = &String> {
        let targets = self.target.iter().chain(self.when.iter().filter_map(|entry| entry.target.as_ref()));
        targets.flat_map(|target| match target {
            Target::By(_) => &[][..],
            Target::Named(names) => names,
        })
    }
}
