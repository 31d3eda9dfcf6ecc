//! Tables inside a paste, rewritten so that each value stands beside its label.

use super::clauses::{has_digit, starts_with_figure};
use super::lines::Line;
use crate::scenario::import::labels::{Label, Section, Unused};
use crate::scenario::import::pattern;
use crate::words::folded;

pattern!(GAP, r" *\t[ \t]*| {2,}");

fn cells(text: &str) -> Vec<&str> {
    match text.contains('|') {
        true => {
            let inner = text.strip_prefix('|').unwrap_or(text);
            inner.strip_suffix('|').unwrap_or(inner).split('|').map(str::trim).collect()
        }
        false => GAP.split(text).collect(),
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

pub fn label_cells(lines: &mut [Line]) {
    let mut index = 0;
    while index < lines.len() {
        let rows = [cells, words].into_iter().find_map(|split| rows_under_headings(&lines[index..], split));
        let rows = rows.unwrap_or_else(|| vec![paired(&cells(&lines[index].text))]);
        for text in rows {
            lines[index].is_item |= text != lines[index].text;
            lines[index].text = text;
            index += 1;
        }
    }
}

/// The lines of a table that starts with a row of headings, that row included.
fn rows_under_headings<'l>(lines: &'l [Line], split: fn(&str) -> Vec<&str>) -> Option<Vec<String>> {
    let all_headings = split(&lines[0].text);
    // A merged heading leaves an empty one after it.
    let under_headings = |row: Vec<&'l str>| -> Vec<&'l str> {
        let cells = row.into_iter().zip(&all_headings).enumerate();
        cells.filter(|(index, (_, heading))| *index == 0 || !heading.is_empty()).map(|(_, (cell, _))| cell).collect()
    };
    let headings = under_headings(all_headings.clone());
    if headings.len() < 2 || has_digit(&lines[0].text) || lines[0].text.contains(':') {
        return None;
    }
    let labels: Vec<Option<Label>> = headings.iter().map(|heading| Label::of(heading)).collect();
    let rows = lines[1..].iter().map(|line| (split(&line.text), line));
    let rows = rows.take_while(|(row, line)| row.len() == all_headings.len() && has_digit(&line.text));
    let mut rows = rows.map(|(row, _)| under_headings(row)).peekable();
    let first = rows.peek()?.clone();
    let is_of_weapons = labels[1..].iter().any(|label| matches!(label, Some(Label::Weapon("damage" | "mega_damage"))));
    let is_of_locations = labels[1] == Some(Label::Fighter("mdc")) && folded(headings[0]).contains("location");
    let is_known = |label: &&Option<Label>| matches!(label, Some(Label::Fighter(_) | Label::Unused(Unused::Fighter)));
    let is_of_stats = 2 * labels.iter().filter(is_known).count() > headings.len()
        && first.iter().all(|cell| Label::of(cell).is_none());
    let is_of_armor = labels[0] == Some(Label::Section(Section::Armor)) && labels[1].is_some();

    let labeled = |row: &[&str], from: usize| {
        let pairs = headings.iter().zip(row).skip(from).filter(|(_, cell)| !cell.is_empty());
        pairs.map(|(heading, cell)| format!("{heading}: {cell}")).collect::<Vec<String>>().join(" | ")
    };
    let (heading, rows): (&str, Vec<String>) = if is_of_weapons && !starts_with_figure(first[0]) {
        ("Weapons:", rows.map(|row| format!("Weapon: {} | {}", row[0], labeled(&row, 1))).collect())
    } else if is_of_locations {
        ("Locations:", rows.map(|row| format!("{}: {}", row[0], row[1])).collect())
    } else if is_of_armor {
        ("Armor:", rows.map(|row| labeled(&row, 0)).collect())
    } else if is_of_stats {
        ("Stats:", vec![labeled(&first, 0)])
    } else {
        return None;
    };
    Some([heading.to_owned()].into_iter().chain(rows).collect())
}

/// A row in which labels and values take turns.
fn paired(cells: &[&str]) -> String {
    let mut text = String::new();
    let mut label: Option<&str> = None;
    for &cell in cells.iter().filter(|cell| !cell.is_empty()) {
        let is_value = |label: &str| {
            let is_owed = label.ends_with(':') || Label::of(label).is_some();
            !cell.contains(':') && (starts_with_figure(cell) || is_owed && Label::of(cell).is_none())
        };
        let joint = match label.take().filter(|label| is_value(label)) {
            Some(label) if label.ends_with([':', '-', '=']) => " ",
            Some(_) => ": ",
            None => {
                label = Some(cell).filter(|cell| cell.ends_with(':') || !cell.contains(':') && !has_digit(cell));
                if text.is_empty() { "" } else { " | " }
            }
        };
        text.extend([joint, cell]);
    }
    text
}
