//! The choices that a fight asks for: as a sheet names them, or `auto`.
//!
//! `choose` answers each one. For `auto` it follows plans, which are fixed functions of two profiles,
//! the distance and the rules. A `prospect` is one attack as it is foreseen, under any formulas. `estimate`
//! says how many it takes to down a target, and `effort` how many actions. From those, `attack_plan` ranks what to do with an action, and `defense_plan`
//! prices a dodge. A `Playbook` keeps them all. For a very large battle, `thoroughness` has them made roughly.

mod attack_plan;
mod by_distance;
mod choose;
mod defense_plan;
mod effort;
mod estimate;
mod named;
mod playbook;
mod prospect;
mod rough;
mod thoroughness;

pub use choose::{is_to_flee, is_too_hurt_to_stay};
pub use defense_plan::DefensePlan;
pub use playbook::Playbook;
pub use thoroughness::Thoroughness;
