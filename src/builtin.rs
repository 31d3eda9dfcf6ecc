//! The layers, fighters and scenarios that ship inside the binary.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use crate::input::Source;
use crate::words::folded;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// A folder of built-in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Rules,
    /// Single rules from players' tables, most of them formulas.
    HouseRules,
    Fighters,
    Weapons,
    Armor,
    Powers,
    Parties,
    Duels,
    Encounters,
    Starters,
}

impl Shelf {
    pub const LAYERS: [Self; 2] = [Self::Rules, Self::HouseRules];

    /// The shelves of scenarios, with the names that stand for all on them.
    pub const SCENARIOS: [(&str, Self); 2] = [("duels", Self::Duels), ("encounters", Self::Encounters)];

    pub fn of_scenarios(written: &str) -> Option<Self> {
        Self::SCENARIOS.iter().find(|(name, _)| *name == written).map(|(_, shelf)| *shelf)
    }

    fn files(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let folder = match self {
            Self::Rules => "rules",
            Self::HouseRules => "house-rules",
            Self::Fighters => "library/fighters",
            Self::Weapons => "library/weapons",
            Self::Armor => "library/armor",
            Self::Powers => "library/powers",
            Self::Parties => "library/parties",
            Self::Duels => "duels",
            Self::Encounters => "encounters",
            Self::Starters => "starters",
        };
        let files = FILES.get_dir(folder).into_iter().flat_map(Dir::files);
        files.filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents_utf8()?)))
    }

    pub fn names(self) -> Vec<&'static str> {
        let mut names: Vec<&str> = self.files().map(|(name, _)| name).collect();
        names.sort_unstable();
        names
    }

    /// The proper name and the text of the entry that `written` spells.
    pub fn find(self, written: &str) -> Option<(&'static str, &'static str)> {
        // "raider.toml" and "./raider" mean a file, even when there is none.
        let written = (!written.contains(['/', '\\', '.'])).then(|| folded(written))?;
        let is_meant = |name: &str| {
            folded(name) == written || self.common_names(name).iter().any(|common| folded(common) == written)
        };
        self.files().find(|(name, _)| is_meant(name))
    }

    /// Those by which players know a spell or a psionic power.
    pub fn common_names(self, name: &str) -> &'static [String] {
        static NAMES: LazyLock<BTreeMap<String, Vec<String>>> = LazyLock::new(|| {
            toml::from_str(include_str!("../scenarios/library/common-names.toml")).expect("it lists names")
        });
        NAMES.get(name).filter(|_| matches!(self, Self::Powers | Self::Weapons)).map_or(&[], Vec::as_slice)
    }

    /// Those of its entries, and then their common names.
    pub fn all_names(self) -> Vec<&'static str> {
        let names = self.names();
        let common = names.iter().flat_map(|name| self.common_names(name)).map(String::as_str);
        names.iter().copied().chain(common).collect()
    }

    /// Whether some entry has this text in quotes.
    pub fn has_text(self, text: &str) -> bool {
        let quoted = format!("\"{text}\"");
        self.files().any(|(_, entry)| entry.contains(&quoted))
    }

    /// An entry's one line about itself.
    pub fn description(self, name: &str) -> String {
        let table = self.find(name).and_then(|(_, text)| text.parse::<toml::Table>().ok());
        table.and_then(|table| Some(table.get("description")?.as_str()?.to_owned())).unwrap_or_default()
    }

    pub fn source(self, written: &str) -> Option<Arc<Source>> {
        self.find(written).map(|(name, text)| Source::new(name, text, None))
    }
}
