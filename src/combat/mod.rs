//! The rules core. It takes its dice from a `Roller` and tells an `Observer` what happens; it has
//! no I/O, threads or clock, and allocates nothing once a trial is under way.

mod aftermath;
mod attack;
mod battle;
mod checks;
mod circumstances;
mod combatant;
mod condition;
mod day;
mod defense;
mod drill;
mod encounter;
mod event;
mod exchange;
mod fight;
mod harm;
mod patient;
mod protection;
mod ranks;
mod rest;
mod routine;
mod sheet;
mod sickbed;
mod tactics;
mod terms;
#[cfg(test)]
mod tests;
mod turn;

pub use aftermath::Case;
pub use attack::{Attack, Hit};
pub use battle::{Battle, Profile};
pub use checks::{CheckResult, attribute_check, skill_roll};
pub use combatant::{Ammo, Combatant, Footing, Status};
pub use condition::Condition;
pub use day::Day;
pub use defense::{Defense, DefenseKind};
pub use encounter::{Care, Encounter, Hazard, HazardKind, Scenario, Side, Surprise};
pub use event::{Event, Observer, Silent, Treated};
pub use fight::{Ending, Fight, Order};
pub use harm::Harm;
pub use patient::{Course, Death, LAST_MINUTE, Needs, Outcome, Patient, Treatment};
pub use protection::{Blow, Layer, MOST_LOSS, Passage, Points, Pools, Protection};
pub use sheet::{Armor, Body, CastField, Defend, Fighter, Tactics, Targeting, Weapon, When, Wound};
pub use sickbed::{Next, Sickbed, Ward};
pub use tactics::Guard;
pub use terms::{Answer, Face, Terms};
pub use turn::Strike;
