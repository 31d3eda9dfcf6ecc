//! Records as TOML in the style of hand-written files: small tables inline, lists of tables as sections.

use serde_json::{Map, Value as Json};
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

/// A table that would make a longer line than this gets a section.
const WIDEST_INLINE: usize = 110;

pub fn to_toml(document: &Json) -> String {
    toml_document(document).to_string()
}

pub fn toml_document(document: &Json) -> DocumentMut {
    document.as_object().map(section).unwrap_or_default().into()
}

/// A line for each key, so that it can be pasted into any table.
pub fn inline_toml(table: &Json) -> String {
    let keys = table.as_object().into_iter().flatten().filter_map(|(key, value)| Some((key, inline(value)?)));
    DocumentMut::from(keys.collect::<Table>()).to_string()
}

fn section(table: &Map<String, Json>) -> Table {
    table.iter().filter_map(|(key, value)| Some((key, item(value)?))).collect()
}

fn item(value: &Json) -> Option<Item> {
    match value {
        Json::Object(table) if needs_section(value) => Some(Item::Table(section(table))),
        Json::Array(tables) if needs_section(value) => {
            Some(Item::ArrayOfTables(tables.iter().filter_map(Json::as_object).map(section).collect()))
        }
        _ => inline(value).map(Item::Value),
    }
}

fn needs_section(value: &Json) -> bool {
    match value {
        Json::Array(items) => !items.is_empty() && items.iter().all(Json::is_object),
        Json::Object(table) => {
            let is_wide = |line: Value| line.to_string().len() > WIDEST_INLINE;
            table.values().any(needs_section) || inline(value).is_some_and(is_wide)
        }
        _ => false,
    }
}

/// TOML has no null, so one is left out.
fn inline(value: &Json) -> Option<Value> {
    match value {
        Json::Null => None,
        Json::Bool(flag) => Some((*flag).into()),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from)),
        Json::String(text) => Some(text.into()),
        Json::Array(items) => Some(items.iter().filter_map(inline).collect()),
        Json::Object(table) => {
            let pairs = table.iter().filter_map(|(key, value)| Some((key, inline(value)?)));
            Some(pairs.collect::<InlineTable>().into())
        }
    }
}
