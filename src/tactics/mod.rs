//! The choices that a fight asks for: as a sheet names them, or `auto`.
//!
//! `choose` answers each one, asking the sheet's `when` first. For `auto` it follows plans, which are fixed functions
//! of two profiles, the distance and the rules. A `prospect` is one attack as it is foreseen, under any formulas.
//! `estimate` says how many it takes to down a target, `effort` how many actions, and `costs` adds the advance. From
//! those, `attack_plan` ranks what to do with an action, `defense_plan` prices a dodge, and `powers` weighs a spell. A
//! `Playbook` keeps the plans. For a very large battle, `thoroughness` has them made roughly.
//!
//! The plans are a first guess. A study's pilot plays each `Habit` against them, and keeps one that clearly gains.

mod attack_plan;
mod by_distance;
mod choose;
mod costs;
mod defense_plan;
mod effort;
mod estimate;
mod forecast;
mod habit;
mod named;
mod playbook;
mod powers;
mod prospect;
mod rough;
mod thoroughness;
pub mod when;

pub use choose::{is_to_flee, least_to_stay};
pub use defense_plan::DefensePlan;
pub use forecast::Forecasts;
pub use habit::Habit;
pub use playbook::Playbook;
pub use thoroughness::Thoroughness;
