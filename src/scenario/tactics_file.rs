//! Tactics, as files write them.

use std::fmt;

use crate::combat::{Defend, PowerUse, Targeting, When};
use crate::formula::Written;
use crate::input::{Name, record};
use crate::notation::{Count, Flag, Notation, Percent};
use crate::rules::Shot;
use crate::words::folded;

/// A named choice, or `auto`.
#[derive(Clone, Debug, PartialEq)]
pub struct OrAuto<T>(pub Option<T>);

impl<T: Notation> Notation for OrAuto<T> {
    const IS_TEXT: bool = true;

    fn parse(text: &str) -> Result<Self, String> {
        if folded(text) == "auto" { Ok(Self(None)) } else { T::parse(text).map(|choice| Self(Some(choice))) }
    }

    fn wanted() -> String {
        format!("auto, {}", T::wanted())
    }

    fn schema_hint() -> serde_json::Value {
        serde_json::json!({ "anyOf": [{ "enum": ["auto"] }, T::schema_hint()] })
    }
}

impl<T: Notation> fmt::Display for OrAuto<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(choice) => choice.fmt(f),
            None => f.write_str("auto"),
        }
    }
}

record! {
    /// How a fighter fights. Everything is `auto` if left out.
    TacticsFile {
        /// The name of the weapon to use.
        weapon: OrAuto<Name>,
        /// The shot or melee attack to make.
        shot: OrAuto<Shot>,
        /// The most actions to spend on one shot, where there is a choice.
        actions: Count<1, 20>,
        /// How to answer a strike.
        defend | "defense": Defend,
        /// Whom to attack; spread if left out.
        target: Targeting,
        /// Leave once field, armor and body together are under this percentage.
        flee_below: Percent<0, 100>,
        /// Whether to roll with a blunt blow or an explosion after a failed defense.
        roll_with_impact: When,
        /// Whether to cast a force field when none is up.
        cast: When,
        /// Whether to use powers that are plainly worth more than an attack; never leaves them to when.
        powers: PowerUse,
        /// Choices that depend on the fight. For each choice, the first entry that sets it and holds wins.
        when: Vec<ConditionalFile>,
    }
}

record! {
    /// One entry of `when`.
    ConditionalFile {
        /// When it holds, as a formula; always if left out.
        r#if: Written,
        /// Whether to leave.
        flee: Flag,
        /// The name of a power to use, if it can be.
        r#use: Name,
        /// Whom to attack.
        target: Targeting,
        /// The name of the weapon to use.
        weapon: OrAuto<Name>,
        /// The shot or melee attack to make.
        shot: OrAuto<Shot>,
        /// The most actions to spend on one shot.
        actions: Count<1, 20>,
        /// How to answer a strike.
        defend | "defense": Defend,
    }
}
