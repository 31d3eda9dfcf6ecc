//! Fighters from spreadsheets, pasted stat blocks and the JSON of other tools.
//!
//! Each reader finds labels and values, asks `labels` what they mean, and fills in drafts. `figure` reads one value,
//! and `fighter` and `weapon` settle what the values mean together.

mod card;
mod columns;
mod damage;
mod draft;
mod fighter;
mod figure;
mod grid;
mod headings;
mod json;
mod labels;
mod locations;
mod party_file;
mod roster;
mod salvage;
mod stat_block;
#[cfg(test)]
mod tests;
mod weapon;
mod workbook;

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Value as Json, json};

pub use card::{card, implausible};
use draft::{Doubt, Draft};

use super::{Loader, SideFile, check_fighters};
use crate::input::{Error, Files, Node, Place, Problems, Record, Result, Value, decode};
use crate::limits;
use crate::words::quoted;

/// Declares a regular expression that ignores case.
macro_rules! pattern {
    ($visibility:vis $name:ident, $($part:expr),+) => {
        $visibility static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&["(?i)", $($part),+].concat()).expect("the pattern is valid")
        });
    };
}
use pattern;

/// What a reader found.
#[derive(Default)]
struct Found {
    /// At least one.
    fighters: Vec<Draft>,
    left: Vec<String>,
}

#[derive(Clone, Debug)]
struct Assumption {
    fighter: usize,
    weapon: Option<usize>,
    /// The fighter's name, and the weapon's.
    whose: String,
    doubt: Doubt,
}

/// What was made of a sheet.
#[derive(Clone, Debug)]
pub struct Import {
    /// A party file, not yet checked.
    pub party: Node,
    assumptions: Vec<Assumption>,
    /// The columns, rows, lines and powers that were not used.
    pub left: Vec<String>,
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

const SPREADSHEETS: [&str; 7] = ["csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods"];

/// Whether a file's name suggests that it lists fighters.
pub fn is_roster(path: &Path) -> bool {
    has_ending(path, &SPREADSHEETS) || has_ending(path, &["txt"])
}

/// Whether a file that is named as a party is to be imported, rather than read as TOML.
pub fn is_sheet(path: &Path) -> bool {
    is_roster(path) || has_ending(path, &["json", "md"])
}

impl Import {
    /// Reads a roster, stat blocks or JSON, whichever the bytes hold.
    pub fn read(bytes: &[u8], path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        if workbook::is_workbook(bytes) {
            return Self::settled(roster::read(&workbook::grids(bytes, &name)?, path)?, &name);
        }
        let text = decode(bytes, &name)?;
        let found = if has_ending(path, &["json"]) || json::is_json(&text) {
            json::read(&text, &name)?
        } else {
            let grids = grid::separated(&text, &name)?;
            match has_ending(path, &SPREADSHEETS) || grids.iter().any(roster::is_plainly_roster) {
                true => roster::read(&grids, path)?,
                false => stat_block::read(&text, &name)?,
            }
        };
        Self::settled(found, &name)
    }

    fn settled(Found { mut fighters, mut left }: Found, name: &str) -> Result<Self> {
        if fighters.len() > limits::FIGHTERS_A_SIDE as usize {
            let message = format!("{name} is over the limit of {} fighters", limits::FIGHTERS_A_SIDE);
            return Err(Error::usage(message, "split it"));
        }
        left.truncate(limits::LIST_ITEMS);
        let mut problems = Problems::default();
        let mut names: HashSet<String> = HashSet::new();
        let mut assumptions: Vec<Assumption> = Vec::new();
        for (index, draft) in fighters.iter_mut().enumerate() {
            let Some(unused) = problems.keep(None, fighter::settle(draft)) else { continue };
            name_apart(draft, &mut names);
            salvage::salvage(draft);
            left.extend(unused.iter().take(limits::LIST_ITEMS).map(|note| format!("{}: {note}", name_of(draft))));
            assumptions.extend(assumptions_of(index, draft).take(limits::LIST_ITEMS));
        }
        let list = Value::List(fighters.iter().map(Draft::node).collect());
        let party = Node { place: Place::named(name), value: list }.under(&["fighter"]);
        problems.finish(Some(Self { party, assumptions, left }))
    }

    /// The fighters as written and with every `from` resolved, once they pass a scenario's checks.
    pub fn checked(&self, files: &Files) -> Result<(SideFile, SideFile)> {
        let mut loader = Loader::new(files);
        let party = loader
            .party_in(&self.party, "Party")
            .inspect(|party| drop(check_fighters(&party.members(), &mut loader.problems)));
        let resolved = loader.problems.finish(party)?;
        Ok((SideFile::from_node(&self.party)?, resolved))
    }

    /// A line for each assumption.
    pub fn assumed(&self) -> Vec<String> {
        self.assumptions.iter().map(|Assumption { whose, doubt, .. }| format!("{whose}: {}", doubt.text)).collect()
    }

    /// Each assumption, with the indices of its fighter and any weapon, and the key that it is about.
    pub fn assumptions(&self) -> Json {
        let record = |Assumption { fighter, weapon, doubt, .. }: &Assumption| json!({ "fighter": fighter, "weapon": weapon, "key": doubt.key, "text": doubt.text });
        self.assumptions.iter().map(record).collect()
    }

    /// Fails with each assumption at its place, if there are any.
    pub fn refuse_assumptions(&self) -> Result<()> {
        let mut problems = Problems::default();
        for Assumption { whose, doubt, .. } in &self.assumptions {
            let message = format!("for {whose}, the import would assume {}", doubt.text);
            problems.add(&doubt.place, message, "make the sheet say one thing here, or leave out --strict");
        }
        problems.finish(Some(()))
    }

    /// Warnings for one who uses a sheet directly, and so never sees the import's own account.
    pub fn notes(&self, path: &Path) -> Vec<String> {
        let assumed = |Assumption { whose, doubt, .. }: &Assumption| format!("for {whose}, assumed {}", doubt.text);
        let notes = self.assumptions.iter().map(assumed).chain(self.left.iter().map(|note| format!("ignored {note}")));
        notes.map(|note| format!("in {}, {note}", path.display())).collect()
    }
}

fn name_of(draft: &Draft) -> &str {
    draft.text("name").or(draft.text("from")).unwrap_or("its weapon")
}

/// A side's fighters need names that differ.
fn name_apart(fighter: &mut Draft, taken: &mut HashSet<String>) {
    let Some(name) = fighter.text("name").map(str::to_owned) else { return };
    let unused = weapon::unused_name(&name, taken);
    if unused != name {
        fighter.assume("name", format!("that this is a second fighter called {}", quoted(&name)));
        fighter.set("name", unused);
    }
}

fn assumptions_of(index: usize, fighter: &Draft) -> impl Iterator<Item = Assumption> {
    let own = [(None, name_of(fighter).to_owned(), fighter)];
    let weapons = fighter.weapons.iter().enumerate();
    let weapons = weapons.map(|(at, weapon)| (Some(at), format!("{}, {}", name_of(fighter), name_of(weapon)), weapon));
    own.into_iter().chain(weapons).flat_map(move |(weapon, whose, draft)| {
        draft.doubts.iter().map(move |doubt| Assumption {
            fighter: index,
            weapon,
            whose: whose.clone(),
            doubt: doubt.clone(),
        })
    })
}
