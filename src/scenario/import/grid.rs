//! The cells of a CSV, TSV or xlsx file.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use crate::input::{Error, Result, decode};
use crate::limits;

/// One way to read a file as a table.
pub struct Grid {
    /// The sheet's name, in a workbook.
    pub sheet: Option<String>,
    /// Each row that is not empty, with its number.
    pub rows: Vec<(u64, Vec<String>)>,
}

const COLUMNS: usize = 1_000;
const UNPACKED_BYTES: u64 = 8 * limits::FILE_BYTES;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// A workbook's sheets, or a text split by each likely separator.
pub fn grids(bytes: &[u8], name: &str) -> Result<Vec<Grid>> {
    if is_workbook(bytes) {
        let refuse = |cause: String| {
            Error::usage(
                format!("cannot read {name} as an xlsx workbook: {cause}"),
                "save the roster's sheet as xlsx or CSV",
            )
        };
        return sheets(bytes).map_err(refuse);
    }
    let text = decode(bytes, name)?;
    if text.lines().count() > limits::WORKBOOK_CELLS / 10 {
        return Err(Error::usage(
            format!("{name} is over the limit of {} rows", limits::WORKBOOK_CELLS / 10),
            "keep only the fighters",
        ));
    }
    Ok(b",;\t|"
        .iter()
        .filter(|separator| text.as_bytes().contains(separator))
        .map(|&separator| separated(&text, separator))
        .collect())
}

/// A cell without the marks that spreadsheets use to keep text from being read as a formula.
fn cleaned(cell: &str) -> String {
    let cell = cell.trim();
    let cell = cell.strip_prefix("=\"").and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell);
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || "+-=@".contains(c)))
        .unwrap_or(cell)
        .to_owned()
}

fn separated(text: &str, separator: u8) -> Grid {
    // After "a, " a quote would no longer open a cell.
    let mark = char::from(separator);
    let text = text.replace(&format!("{mark} \""), &format!("{mark}\""));
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows = reader.into_records().map_while(|record| record.ok()).map(|record| {
        // The position is from before any blank lines that the reader skipped.
        let (line, start) = record.position().map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let blank = text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        (line + blank as u64, record.iter().take(COLUMNS).map(cleaned).collect::<Vec<String>>())
    });
    Grid { sheet: None, rows: rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())).collect() }
}

fn sheets(bytes: &[u8]) -> std::result::Result<Vec<Grid>, String> {
    // A small archive can unpack to gigabytes, so it is measured before anything is kept.
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|cause| cause.to_string())?;
    let mut room = UNPACKED_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|cause| cause.to_string())?;
        room -= io::copy(&mut entry.take(room), &mut io::sink()).map_err(|cause| cause.to_string())?;
        if room == 0 {
            return Err(format!("it unpacks to over the limit of {} MiB", UNPACKED_BYTES >> 20));
        }
    }
    let mut workbook: Xlsx<Cursor<&[u8]>> = Xlsx::new(Cursor::new(bytes)).map_err(|cause| cause.to_string())?;
    let (mut cells_seen, mut bytes_kept) = (0, 0);
    let mut grids: Vec<Grid> = Vec::new();
    for sheet in workbook.sheet_names() {
        // A sheet that is a chart has no cells.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&sheet) else { continue };
        let mut rows: BTreeMap<u64, Vec<String>> = BTreeMap::new();
        while let Some(cell) = cells.next_cell().map_err(|cause| cause.to_string())? {
            let ((row, column), text) = (cell.get_position(), cell_text(cell.get_value()));
            (cells_seen, bytes_kept) = (cells_seen + 1, bytes_kept + text.len() as u64);
            if !text.is_empty() && (column as usize) < COLUMNS {
                let row = rows.entry(u64::from(row) + 1).or_default();
                cells_seen += (column as usize).saturating_sub(row.len());
                row.resize(row.len().max(column as usize + 1), String::new());
                row[column as usize] = text;
            }
            if cells_seen > limits::WORKBOOK_CELLS || bytes_kept > UNPACKED_BYTES {
                return Err(format!("it is over the limit of {} cells", limits::WORKBOOK_CELLS));
            }
        }
        grids.push(Grid { sheet: Some(sheet), rows: rows.into_iter().collect() });
    }
    Ok(grids)
}

fn cell_text(cell: &DataRef<'_>) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::String(text) => cleaned(text),
        DataRef::SharedString(text) => cleaned(text),
        DataRef::Error(error) => error.to_string(),
        // Spreadsheets turn "1/2" and "1-4" into dates; no reader accepts this text.
        _ => "(a date; format the cell as text)".to_owned(),
    }
}
