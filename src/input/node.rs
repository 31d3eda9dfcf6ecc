//! The untyped tree that TOML, JSON, rosters and flags are all read into.

use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Error, Place, Problems, Result, Source};
use crate::limits;

#[derive(Clone, Debug)]
pub struct Node {
    pub place: Place,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// Numbers, booleans and dates are kept as written, so that quoting one changes nothing.
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub place: Place,
    pub node: Node,
}

impl Node {
    pub fn text(place: &Place, text: impl Into<String>) -> Self {
        Self { place: place.clone(), value: Value::Text(text.into()) }
    }

    /// This node inside tables with the given keys, outermost first.
    pub fn under(self, keys: &[&str]) -> Self {
        keys.iter().rev().fold(self, |node, key| {
            let place = node.place.clone();
            Self { place: place.clone(), value: Value::Table(vec![Entry { key: (*key).to_owned(), place, node }]) }
        })
    }

    /// A table's keys; none for anything else.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let entries: &[Entry] = if let Value::Table(entries) = &self.value { entries } else { &[] };
        entries.iter().map(|entry| entry.key.as_str())
    }

    pub fn has_table(&self, key: &str) -> bool {
        let is_table =
            |entry: &Entry| entry.key.eq_ignore_ascii_case(key) && matches!(entry.node.value, Value::Table(_));
        matches!(&self.value, Value::Table(entries) if entries.iter().any(is_table))
    }

    pub fn from_toml(source: &Arc<Source>) -> Result<Self> {
        if source.text.len() as u64 > limits::FILE_BYTES {
            return Err(Error::usage(format!("{} is over the size limit", source.name), "shorten it"));
        }
        let (table, errors) = DeTable::parse_recoverable(&source.text);
        let mut problems = Problems::default();
        let mut lines_told: Vec<usize> = Vec::new();
        for error in errors.iter().take(200) {
            let place = Place::new(source, error.span().map_or(0, |span| span.start));
            // One slip often trips the parser several times on its line.
            if !lines_told.contains(&place.line()) {
                lines_told.push(place.line());
                let (message, remedy) = syntax_fault(&place, error.message());
                problems.add(&place, message, remedy);
            }
        }
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let node = problems.keep(None, convert(source, &root, 0));
        problems.finish(node)
    }

    /// What `from_json` reads back.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Table(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.node.to_json())).collect(),
        }
    }

    /// Each value's place is named by its path, such as `side.0.fighter.1.hp`.
    pub fn from_json(json: &Json, path: &str) -> Self {
        let place = Place::named(path);
        let inner = |key: &str, json: &Json| Self::from_json(json, &format!("{path}.{key}"));
        let value = match json {
            Json::Array(items) => {
                Value::List(items.iter().enumerate().map(|(index, item)| inner(&index.to_string(), item)).collect())
            }
            Json::Object(fields) => {
                let entry = |(key, json): (&String, &Json)| {
                    let node = inner(key, json);
                    Entry { key: key.clone(), place: node.place.clone(), node }
                };
                Value::Table(fields.iter().filter(|(_, json)| !json.is_null()).map(entry).collect())
            }
            Json::String(text) => Value::Text(text.clone()),
            other => Value::Text(other.to_string()),
        };
        Self { place, value }
    }
}

fn convert(source: &Arc<Source>, spanned: &Spanned<DeValue<'_>>, depth: usize) -> Result<Node> {
    let place = Place::new(source, spanned.span().start);
    if depth > limits::NESTING {
        let message = format!("tables and lists are nested over the limit of {} deep", limits::NESTING);
        return Err(Error::at(&place, message, "flatten them"));
    }
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => Value::Text(match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(value) => value.to_string(),
            Err(_) => number.to_string(),
        }),
        DeValue::Float(number) => Value::Text(number.as_str().to_owned()),
        DeValue::Boolean(flag) => Value::Text(flag.to_string()),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| convert(source, item, depth + 1)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => {
            let mut entries: Vec<Entry> = Vec::with_capacity(table.len());
            for (key, value) in table {
                let node = convert(source, value, depth + 1)?;
                entries.push(Entry {
                    key: key.get_ref().to_string(),
                    place: Place::new(source, key.span().start),
                    node,
                });
            }
            Value::Table(entries)
        }
    };
    Ok(Node { place, value })
}

/// A message and a remedy for a line that is not TOML.
fn syntax_fault(place: &Place, cause: &str) -> (String, &'static str) {
    let (before, after) = place.around();
    let line = format!("{before}{after}");
    if let Some(quote) = line.chars().find(|c| "“”‘’„«»".contains(*c)) {
        (
            format!("curly quotes such as {quote} are not TOML"),
            "retype them as straight quotes, \", in a plain text editor",
        )
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        ("this line has a no-break or invisible space".to_owned(), "retype its spaces")
    } else if cause.contains("duplicate") {
        (
            "this key or table is given twice".to_owned(),
            "keep one; a repeated section needs double brackets, as in [[side]]",
        )
    } else if cause.contains("escape") {
        (format!("this is not TOML: {cause}"), "use / in paths, or put the text in single quotes")
    } else {
        (format!("this is not TOML: {cause}"), "write key = value, with text and dice in quotes: damage = \"3D6 M.D.\"")
    }
}
