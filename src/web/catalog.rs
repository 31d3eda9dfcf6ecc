//! All that the page needs to build its forms: what can be picked, and what every key means.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::builtin::Shelf;
use crate::input::{Field, Files, Node, Place, Record};
use crate::rules::{Layer, Settings};
use crate::scenario::import::is_roster;
use crate::scenario::{ArmorFile, Document, Kind, Loader, ScenarioFile, WeaponFile};

/// A folder may hold thousands of files that are nothing of ours.
const MOST_FILES: usize = 100;

pub fn catalog(files: &Files) -> Json {
    let place = Place::named("the catalog");
    let local: Vec<String> = files
        .list(Path::new(""))
        .unwrap_or_default()
        .iter()
        .filter(|path| is_roster(path) || Files::is_toml(path))
        .take(MOST_FILES)
        .map(|path| path.display().to_string())
        .collect();
    let of_kind = |kind: Kind| {
        let is_it = move |name: &&String| match Path::new(name) {
            path if is_roster(path) => kind == Kind::Fighters,
            path => {
                files.source(path).and_then(|source| Node::from_toml(&source)).is_ok_and(|node| Kind::of(&node) == kind)
            }
        };
        local.iter().filter(is_it).map(|name| ("This folder", name.as_str()))
    };
    let shelf = |group: &'static str, shelf: Shelf| shelf.names().into_iter().map(move |name| (group, name));

    // Files with faults are left out; `megaduel validate` says what is wrong with them.
    let party = |(group, name): (&str, &str)| {
        let mut loader = Loader::new(files);
        let party = loader.party(name, &place);
        loader
            .problems
            .finish(party)
            .ok()
            .map(|party| json!({ "group": group, "name": name, "fighters": party.write()["fighter"] }))
    };
    let scenario = |(group, name): (&str, &str)| {
        let document = Document::find_all(&[name], &place, files).ok()?.pop()?;
        Some(json!({ "group": group, "name": name, "title": document.name, "scenario": document.file.write() }))
    };
    let layer = |(group, name): (&str, &str)| {
        let layer =
            Layer::find(name, &place, files).ok().filter(|layer| !layer.is_edition() && layer.name != "tables")?;
        Some(json!({ "group": group, "name": name, "description": layer.file.description.map(Field::write) }))
    };
    let gear = |shelf: Shelf, write: fn(&Node) -> Option<Json>| -> Json {
        shelf.names().into_iter().filter_map(|name| write(&Node::from_toml(&shelf.source(name)?).ok()?)).collect()
    };
    json!({
        "fighters": of_kind(Kind::Fighters).chain(shelf("Library", Shelf::Fighters)).chain(shelf("Parties", Shelf::Parties)).filter_map(party).collect::<Json>(),
        "scenarios": of_kind(Kind::Scenario).chain(shelf("Encounters", Shelf::Encounters)).chain(shelf("Duels", Shelf::Duels)).filter_map(scenario).collect::<Json>(),
        "layers": shelf("Built in", Shelf::Rules).chain(of_kind(Kind::Layer)).chain(shelf("House rules", Shelf::HouseRules)).filter_map(layer).collect::<Json>(),
        "weapons": gear(Shelf::Weapons, |node| WeaponFile::from_node(node).ok().map(|weapon| weapon.write())),
        "armor": gear(Shelf::Armor, |node| ArmorFile::from_node(node).ok().map(|armor| armor.write())),
        "schemas": { "scenario": ScenarioFile::schema(), "settings": Settings::schema() },
    })
}
