//! Fighters from spreadsheets and pasted stat blocks.

mod columns;
mod draft;
mod grid;
mod roster;
mod stat_block;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::Value as Json;

pub use roster::roster;
pub use stat_block::stat_block;

use super::{Loader, SideFile, check_fighters};
use crate::input::{Field, Files, Node, Record, Result, decode};

/// What was made of some text.
#[derive(Clone, Debug)]
pub struct Import {
    /// A party file, not yet checked.
    pub party: Node,
    pub assumed: Vec<String>,
    /// The columns, rows and lines that were not used.
    pub left: Vec<String>,
}

pub fn is_roster(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["csv", "tsv", "tab", "txt", "xlsx", "xlsm", "xls", "ods"].iter().any(|known| ending == *known)
}

/// Each fighter on a line, with every figure that was read.
pub fn understood(party: &SideFile) -> Vec<String> {
    fn told(json: &Json) -> String {
        match json {
            Json::Object(table) => {
                let figure = |(key, value): (&String, &Json)| {
                    if value.is_object() {
                        format!("{key} ({})", told(value))
                    } else {
                        format!("{key} {}", told(value))
                    }
                };
                let figures: Vec<String> = table.iter().filter(|(key, _)| *key != "name").map(figure).collect();
                table.get("name").map(|name| format!("{}: ", told(name))).unwrap_or_default() + &figures.join(", ")
            }
            Json::Array(items) => {
                items.iter().map(|item| format!("({})", told(item))).collect::<Vec<String>>().join(" ")
            }
            Json::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
    party.fighter.items().iter().map(|fighter| told(&fighter.write())).collect()
}

impl Import {
    /// Reads a roster or a stat block, whichever the bytes hold.
    pub fn read(bytes: &[u8], path: &Path) -> Result<Self> {
        let is_sheet = is_roster(path) && !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        if is_sheet || grid::is_workbook(bytes) || roster::has_header(bytes) {
            return roster(bytes, path);
        }
        let name = path.display().to_string();
        stat_block(&decode(bytes, &name)?, &name)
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

    /// Warnings for one who uses a roster directly, and so never sees the import's own account.
    pub fn notes(&self, path: &Path) -> Vec<String> {
        let notes = self
            .assumed
            .iter()
            .map(|note| format!("assumed {note}"))
            .chain(self.left.iter().map(|note| format!("ignored {note}")));
        notes.map(|note| format!("in {}, {note}", path.display())).collect()
    }
}
