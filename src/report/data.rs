//! Results for programs: JSON, and plain records as CSV.

use serde::Serialize;

use crate::words::printable;

/// Indented JSON, with every character that could steer a terminal escaped.
pub fn json(value: &impl Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("results are plain data") + "\n";
    if text.bytes().all(|byte| byte < 0x7f) {
        return text;
    }
    let steers = |c: char| c >= '\u{7f}' && printable(&c.to_string()).starts_with('\\');
    text.chars().fold(String::with_capacity(text.len()), |mut safe, c| {
        if steers(c) {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)))
        } else {
            safe.push(c)
        }
        safe
    })
}

/// Text that a spreadsheet will not take for a formula.
pub(super) fn inert(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err() {
        format!("'{text}")
    } else {
        text
    }
}

/// A list of flat records as CSV, a column for each field.
pub fn records_csv<T: Serialize>(records: &[T]) -> Vec<u8> {
    let records: Vec<serde_json::Value> = records.iter().map(|record| serde_json::json!(record)).collect();
    let fields = || records.iter().filter_map(|record| record.as_object());
    let cell = |value: &serde_json::Value| {
        value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, inert)
    };
    let headings: Vec<String> = fields().next().into_iter().flat_map(|record| record.keys().cloned()).collect();
    let rows = fields().map(|record| record.values().map(cell).collect::<Vec<String>>());
    let mut writer = csv::Writer::from_writer(Vec::new());
    [headings].into_iter().chain(rows).for_each(|row| writer.write_record(row).expect("memory takes any write"));
    writer.into_inner().expect("memory takes any write")
}
