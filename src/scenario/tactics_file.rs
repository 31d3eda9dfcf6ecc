//! Tactics, as files write them.

use std::fmt;

use serde_json::{Value as Json, json};

use super::parts::AimText;
use super::tags::{TagList, is_slip};
use crate::combat::{Defend, PowerUse, Target, Targeting, When};
use crate::formula::Written;
use crate::input::{Field, Name, Node, Problems, Value, record};
use crate::notation::{Count, Feet, Flag, Notation, Percent};
use crate::rules::Shot;
use crate::words::folded;

/// A named choice, or `auto`.
#[derive(Clone, Debug, PartialEq)]
pub struct OrAuto<T>(pub Option<T>);

impl<T: Notation> Notation for OrAuto<T> {
    const IS_TEXT: bool = T::IS_TEXT;

    fn parse(text: &str) -> Result<Self, String> {
        if folded(text) == "auto" { Ok(Self(None)) } else { T::parse(text).map(|choice| Self(Some(choice))) }
    }

    fn wanted() -> String {
        format!("auto, {}", T::wanted())
    }

    fn schema_hint() -> Json {
        json!({ "anyOf": [{ "enum": ["auto"] }, T::schema_hint()] })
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

/// A way to pick targets, a name or a tag, or a list of names and tags.
#[derive(Clone, Debug)]
pub struct TargetText(pub Target);

impl Field for TargetText {
    fn read(node: &Node, key: &str, problems: &mut Problems) -> Option<Self> {
        if let Value::Text(text) = &node.value {
            // A near miss of one of our longer words is a slip, but "beast" and "stag" are names.
            let is_ours =
                |by: &Targeting| folded(text) == by.name() || (by.name().len() > 4 && is_slip(text, by.name()));
            if Targeting::ALL.iter().any(is_ours) || folded(text) == "auto" {
                return Targeting::read(node, key, problems).map(|by| Self(Target::By(by)));
            }
        }
        let names = TagList::read(node, key, problems)?.names();
        Some(Self(Target::Named(names)))
    }

    fn write(&self) -> Json {
        match &self.0 {
            Target::By(by) => by.write(),
            Target::Named(names) => json!(names),
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [Targeting::schema(), TagList::schema()] })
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
        /// Whom to attack: a way to pick, or names and tags, the most wanted first. The side's play decides if left out.
        target: TargetText,
        /// Leave once field, armor and body together are under this percentage, or with auto when badly hurt. The side's play decides if left out.
        flee_below: OrAuto<Percent<0, 100>>,
        /// The parts to make called shots at while its target has them, the most wanted first; none never shoots at a part.
        aim_at: AimText,
        /// Back off while a foe is nearer than this; 0 never does.
        keep_distance: OrAuto<Feet>,
        /// Whether to roll with a blunt blow or an explosion after a failed defense.
        roll_with_impact: When,
        /// Whether to cast a force field when none is up.
        cast: When,
        /// Whether to use powers when they are worth more than an attack; never leaves them to when.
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
        target: TargetText,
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
