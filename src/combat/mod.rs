//! One fight, as the rulebook tells it. It takes its dice from a `Roller`, asks `Choices` for every
//! decision, and tells an `Observer` what happens. It has no I/O, threads or clock.
//!
//! To follow a fight, read in this order:
//!
//! | file | tells |
//! |---|---|
//! | `round` | a round: actions, initiative, turns, and what ends it |
//! | `turn` | one action: flee, cast, advance, reload, take aim or attack |
//! | `strike` | one strike: the d20, the answer, and the blow |
//! | `defense` | parries and dodges |
//! | `damage` | a blow's dice as points |
//! | `armor_rating` | whether a blow meets the outermost barrier, goes past it or pierces it |
//! | `protection` | the blow's way through force field and armor |
//! | `body` | what reaches the body, and going down |
//!
//! `encounter` and `fighter` are the checked input. `battle` and `attack` look it up in the rules,
//! once. `fight` and `combatant` are the state. Every other file is one mechanic.

mod armor_rating;
mod attack;
mod battle;
mod blast;
mod bleeding;
mod body;
mod cast_field;
mod checks;
mod choices;
mod combatant;
mod condition;
mod damage;
mod defense;
mod encounter;
mod event;
mod fight;
mod fighter;
mod flight;
mod hazards;
mod horror;
mod impact;
mod initiative;
mod injuries;
mod protection;
mod regeneration;
mod reinforcements;
mod round;
mod simultaneous;
mod strike;
mod surprise;
#[cfg(test)]
pub mod tests;
mod turn;

pub use armor_rating::Passage;
pub use attack::Attack;
pub use battle::{Battle, Profile};
pub use bleeding::Wounds;
pub use body::Harm;
pub use cast_field::Casting;
pub use checks::{CheckResult, SKILL_EXPERIENCE, attribute_check, skill_roll};
pub use choices::{Action, Answer, Choices, Target};
pub use combatant::{Actions, Ammo, Combatant, Status};
pub use condition::Condition;
pub use damage::{Blow, Points};
pub use defense::{Defender, Defense, DefenseKind, Defenses};
pub use encounter::{Care, Encounter, Hazard, HazardKind, Scenario, Side, Surprise};
pub use event::{Event, Observer, Silent};
pub use fight::{Ending, Fight, Headcount};
pub use fighter::{Armor, Body, CastField, Defend, Fighter, Tactics, Targeting, Weapon, When, Wound};
pub use horror::Fear;
pub use initiative::{Initiative, TurnOrder};
pub use protection::{Barrier, Pools, Protection};
pub use strike::{Hit, Strike};
