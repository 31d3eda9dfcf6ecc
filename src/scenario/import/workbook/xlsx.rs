//! Excel's present format.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};

use super::{Archive, Grid, Layout, Position, Result, Room, each_element, is_percent_format};

/// What stands for a formula that a program wrote but no spreadsheet has worked out. No reader accepts it.
const UNSTORED: &str = "(a formula with no stored value; open and save the workbook)";
/// Further sheets are not looked at, since each look unpacks a part again.
const MOST_SHEETS: usize = 50;

pub fn grids(bytes: &[u8], archive: &mut Archive<'_>) -> Result<Vec<Grid>> {
    let mut workbook: Xlsx<Cursor<&[u8]>> = Xlsx::new(Cursor::new(bytes))?;
    let parts = sheet_parts(archive)?;
    let (mut read, mut kept) = (Room::new(), Room::new());
    let mut grids: Vec<Grid> = Vec::new();
    for (sheet, part) in workbook.sheets_metadata().to_vec().iter().zip(parts).take(MOST_SHEETS) {
        let mut layout = Layout::default();
        let mut cells: Vec<(Position, Data)> = Vec::new();
        // A sheet that is a chart has no cells.
        let Ok(mut reader) = workbook.worksheet_cells_reader(&sheet.name) else { continue };
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let position = (cell.get_position().0 as usize, cell.get_position().1 as usize);
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            if format.is_some_and(|format| is_percent_format(&format.format_code)) {
                layout.percents.insert(position);
            }
            let value = Data::from(cell.get_value().clone());
            read.spend(1, if let Data::String(text) = &value { text.len() } else { 0 })?;
            cells.push((position, value));
        }
        drop(reader);
        let formulas = read_layout(archive, &part, &mut layout)?;
        for index in formulas {
            cells
                .get_mut(index)
                .filter(|(_, value)| *value == Data::Empty)
                .into_iter()
                .for_each(|(_, value)| *value = Data::String(UNSTORED.to_owned()));
        }
        layout.merge(&workbook.merge_cells_by_sheet_name(&sheet.name)?);
        grids.push(layout.grid(sheet, cells, &mut kept)?);
    }
    Ok(grids)
}

/// Where in the archive each sheet is, in the workbook's order.
fn sheet_parts(archive: &mut Archive<'_>) -> Result<Vec<String>> {
    let mut targets: HashMap<String, String> = HashMap::new();
    each_element(archive, "xl/_rels/workbook.xml.rels", |element| {
        targets.extend(element.get("Id").zip(element.get("Target")));
        Ok(())
    })?;
    let mut parts: Vec<String> = Vec::new();
    each_element(archive, "xl/workbook.xml", |element| {
        if element.is("sheet") && parts.len() < MOST_SHEETS {
            let target = element.get("id").and_then(|id| targets.get(&id)).ok_or("a sheet has no part")?;
            parts.push(format!("xl/{}", target.trim_start_matches('/').trim_start_matches("xl/")));
        }
        Ok(())
    })?;
    Ok(parts)
}

/// Notes the hidden rows and columns. Gives the indices of the cells with a formula for a number.
fn read_layout(archive: &mut Archive<'_>, part: &str, layout: &mut Layout) -> Result<Vec<usize>> {
    let (mut row, mut cells, mut is_text) = (0, 0_usize, false);
    let mut formulas: Vec<usize> = Vec::new();
    each_element(archive, part, |element| {
        let is_hidden = || element.get("hidden").is_some_and(|flag| flag == "1" || flag == "true");
        if element.is("col") && is_hidden() {
            layout
                .hide_columns(element.number("min").unwrap_or(1).saturating_sub(1), element.number("max").unwrap_or(0));
        } else if element.is("row") {
            row = element.number("r").unwrap_or(row + 1);
            if is_hidden() {
                layout.hidden_rows.insert(row.saturating_sub(1));
            }
        } else if element.is("c") {
            cells += 1;
            is_text = element.get("t").is_some_and(|kind| kind == "str");
        } else if element.is("f") && !is_text {
            formulas.extend(cells.checked_sub(1));
        }
        Ok(())
    })?;
    Ok(formulas)
}
