//! Files and book notation into checked scenarios: the formats, `from`, the library, and import.

mod adjust;
mod cautions;
mod check;
mod check_fighter;
mod document;
mod fighter_file;
pub mod import;
mod loader;
mod scenario_file;
mod tags;
#[cfg(test)]
mod tests;
mod vary;

pub use adjust::Adjuster;
pub use cautions::{cautions, check_gunnery, rangeless_guns};
pub use check_fighter::check_fighters;
pub use document::{Document, Kind, hash};
pub use fighter_file::{ArmorFile, FighterFile, WeaponFile};
pub use loader::Loader;
pub use scenario_file::{ScenarioFile, SideFile};
pub use tags::KnownTags;
pub use vary::strip_name;
