//! Records as TOML in the style of hand-written files: small tables inline, lists of tables as sections.

use std::fmt::Write;

use serde_json::{Map, Value as Json};

pub fn to_toml(document: &Json) -> String {
    let mut text = String::new();
    if let Json::Object(table) = document {
        section(&mut text, "", table);
    }
    text.trim_start().to_owned()
}

fn section(text: &mut String, path: &str, table: &Map<String, Json>) {
    let (sections, lines): (Vec<_>, Vec<_>) = table.iter().partition(|(_, value)| needs_section(value));
    for (name, value) in lines {
        let _ = writeln!(text, "{} = {}", key(name), inline(value));
    }
    for (name, value) in sections {
        let path = if path.is_empty() { key(name) } else { format!("{path}.{}", key(name)) };
        if let Json::Object(table) = value {
            let _ = writeln!(text, "\n[{path}]");
            section(text, &path, table);
        }
        for table in value.as_array().into_iter().flatten().filter_map(Json::as_object) {
            let _ = writeln!(text, "\n[[{path}]]");
            section(text, &path, table);
        }
    }
}

fn needs_section(value: &Json) -> bool {
    match value {
        Json::Array(items) => !items.is_empty() && items.iter().all(Json::is_object),
        Json::Object(table) => table.values().any(needs_section) || inline(value).len() > 110,
        _ => false,
    }
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare { name.to_owned() } else { string(name) }
}

fn string(text: &str) -> String {
    // JSON's escapes are TOML's too, but JSON leaves some control characters bare.
    let escaped = |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    Json::from(text).to_string().chars().map(escaped).collect()
}

fn inline(value: &Json) -> String {
    match value {
        Json::String(text) => string(text),
        Json::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<String>>().join(", ")),
        Json::Object(table) if !table.is_empty() => {
            let pairs: Vec<String> =
                table.iter().map(|(name, value)| format!("{} = {}", key(name), inline(value))).collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}
