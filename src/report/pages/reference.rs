//! Listings: layers, a stack's settings, and the library.

use serde_json::{Value as Json, json};

use super::method::setting;
use crate::builtin::Shelf;
use crate::input::{Field, Record};
use crate::report::{Depth, Page, Table};
use crate::rules::{Layer, Settings, Stack};

pub fn layers() -> (Page, Vec<Json>) {
    let mut layers: Vec<&Layer> = Shelf::Rules.names().into_iter().filter_map(Layer::built_in).collect();
    layers.sort_by_key(|layer| (layer.name == "tables", layer.rank()));
    let (mut table, mut records) = (Table::of_words(&["Layer", "Rank", "What it is"]), Vec::new());
    for layer in layers {
        let description = layer.file.description.map(|text| text.0.clone()).unwrap_or_default();
        table.add(&[&layer.name, layer.rank().name(), &description], []);
        let includes = layer.file.includes.map(Field::write).unwrap_or(json!([]));
        records.push(json!({ "name": layer.name, "rank": layer.rank().name(), "description": description, "includes": includes, "sets": layer.keys() }));
    }
    let mut page = Page::new("Built-in rule layers", Depth::Brief);
    page.table(table);
    page.paragraph("Join layers, files and settings with + to make a stack. To see what a stack comes to, or to start a layer of your own:");
    page.lines(vec![
        "megaduel rules classic+cowley+armor_wear=50".to_owned(),
        "megaduel rules range-bands --print > our-bands.toml".to_owned(),
    ]);
    (page, records)
}

pub fn stack(stack: &Stack) -> (Page, Vec<Json>) {
    let (mut table, mut records) = (Table::of_words(&["Setting", "Value", "Set by", "Meaning"]), Vec::new());
    let settings = stack.settings.write();
    for key in Settings::KEYS {
        let source = stack.sources.get(key.name).map_or("", String::as_str);
        table.add(&[key.name, &setting(&settings[key.name]), source, key.help.trim()], []);
        records.push(json!({ "setting": key.name, "value": settings[key.name], "layer": source }));
    }
    let mut page = Page::new(&stack.name, Depth::Brief);
    page.table(table);
    page.note("--print writes these settings, with their tables in full, as a layer file.");
    (page, records)
}

pub const SHELVES: [(&str, Shelf); 6] = [
    ("fighters", Shelf::Fighters),
    ("parties", Shelf::Parties),
    ("weapons", Shelf::Weapons),
    ("armor", Shelf::Armor),
    ("duels", Shelf::Duels),
    ("encounters", Shelf::Encounters),
];

/// The library, or one of its shelves.
pub fn library(only: Option<&str>) -> (Page, Vec<Json>) {
    let (mut page, mut records) = (Page::new("", Depth::Brief), Vec::new());
    for (kind, shelf) in SHELVES.into_iter().filter(|(kind, _)| only.is_none_or(|only| only == *kind)) {
        let mut table = Table::of_words(&[kind, ""]);
        for name in shelf.names() {
            table.add(&[name, &shelf.description(name)], []);
            records.push(json!({ "kind": kind, "name": name, "description": shelf.description(name) }));
        }
        page.table(table);
    }
    page.note("Use a name with from = \"...\", or as a scenario in a command. `megaduel library NAME` prints an entry as a file to start from.");
    (page, records)
}
