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
mod encounter;
mod event;
mod exchange;
mod fight;
mod harm;
mod patient;
mod protection;
mod rest;
mod sheet;
mod tactics;
#[cfg(test)]
mod tests;
mod turn;

pub use attack::{Attack, Hit};
pub use battle::{Battle, Profile};
pub use checks::{CheckResult, attribute_check, skill_roll};
pub use combatant::{Ammo, Combatant, Footing, Status};
pub use condition::Condition;
pub use day::Day;
pub use defense::{Answer, Defense, DefenseKind};
pub use encounter::{Care, Encounter, Hazard, HazardKind, Scenario, Side, Surprise};
pub use event::{Event, Observer, Silent, Treated};
pub use fight::{Ending, Fight, Order};
pub use patient::{Death, Outcome, Patient, Treatment};
pub use protection::{Blow, Layer, Passage, Points, Pools, Protection};
pub use sheet::{Armor, Body, CastField, Defend, Fighter, Tactics, Targeting, Weapon, When, Wound};
pub use tactics::Guard;
pub use turn::{Clash, Strike};
