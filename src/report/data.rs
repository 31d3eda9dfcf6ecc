//! Results for programs: JSON, and plain records as CSV.

use std::io::{self, Write};

use serde::Serialize;

use crate::words::printable;

pub fn json(value: &impl Serialize) -> String {
    let mut bytes: Vec<u8> = Vec::new();
    write_json(&mut bytes, value).expect("results are plain data");
    String::from_utf8(bytes).expect("JSON is text")
}

/// Indented JSON, with every character that could steer a terminal escaped.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(out), value)?;
    writeln!(out)
}

/// It relies on `serde_json` to write whole characters.
struct Escaping<'w>(&'w mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte < 0x7f) {
            return self.0.write(bytes);
        }
        for c in String::from_utf8_lossy(bytes).chars() {
            match c >= '\u{7f}' && printable(&c.to_string()).starts_with('\\') {
                true => write!(self.0, "\\u{:04x}", u32::from(c))?,
                false => write!(self.0, "{c}")?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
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

/// Rows of text as CSV, written as they come.
pub fn write_csv<const N: usize>(
    out: &mut dyn Write,
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for row in [headings.map(str::to_owned)].into_iter().chain(rows) {
        // The caller must be able to tell a closed pipe from a failure.
        writer.write_record(row.map(|text| inert(&text))).map_err(|cause| match cause.kind() {
            csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), cause),
            _ => cause.into(),
        })?;
    }
    writer.flush()
}
