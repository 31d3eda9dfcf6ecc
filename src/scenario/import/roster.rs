//! A roster: one fighter a row, under a row of headings.

use std::collections::BTreeMap;
use std::path::Path;

use super::Import;
use super::columns::{Column, Meaning};
use super::draft::{Draft, SHARED_UNIT, party};
use super::grid::{Grid, grids};
use crate::input::{Error, Place, Problems, Result, Source};
use crate::limits;
use crate::notation::{Damage, Notation, Unit, plain};
use crate::words::{folded, quoted, shortened};

/// The index of the row that reads best as headings, and how many of them are known.
fn header(grid: &Grid) -> Option<(usize, usize)> {
    let score = |cells: &[String]| {
        let columns: Vec<Column> = cells.iter().take(100).filter_map(|cell| Column::of(cell)).collect();
        let names =
            |column: &Column| matches!(&column.meaning, Meaning::Fighter(path) if ["name", "from"].contains(&path[0]));
        (columns.len() >= 2 && columns.iter().any(names)).then_some(columns.len())
    };
    let scores = grid.rows.iter().enumerate().take(30).filter_map(|(index, (_, cells))| Some((index, score(cells)?)));
    scores.min_by_key(|&(_, known)| std::cmp::Reverse(known))
}

/// A bare "Weight" is a weapon's only among the weapon's columns; before them it is the character's.
fn columns(headings: &[String]) -> Vec<Option<Column>> {
    let mut columns: Vec<Option<Column>> = headings.iter().map(|heading| Column::of(heading)).collect();
    let is_weapons =
        |column: Option<&Option<Column>>| matches!(column, Some(Some(Column { meaning: Meaning::Weapon(..), .. })));
    for index in (0..columns.len()).filter(|&index| folded(&headings[index]).starts_with("weight")) {
        if !is_weapons(columns.get(index.wrapping_sub(1))) {
            columns[index] = None;
        }
    }
    columns
}

pub fn has_header(bytes: &[u8]) -> bool {
    grids(bytes, "").is_ok_and(|grids| grids.iter().any(|grid| header(grid).is_some()))
}

pub fn roster(bytes: &[u8], path: &Path) -> Result<Import> {
    let name = path.display().to_string();
    let grids = grids(bytes, &name)?;
    let candidates: Vec<(&Grid, (usize, usize))> =
        grids.iter().take(20).filter_map(|grid| Some((grid, header(grid)?))).collect();
    // Of a workbook, the first sheet that is a roster; of a text, the separator that reads best.
    let best = candidates
        .iter()
        .min_by_key(|(grid, (_, known))| std::cmp::Reverse(if grid.sheet.is_some() { 0 } else { *known }));
    let Some(&(grid, (at, _))) = best else {
        let remedy =
            "start with headings such as Name, HP, SDC, Armor MDC, Weapon, Damage, Range, then one fighter a row";
        return Err(Error::usage(format!("{name} has no row of headings with Name and another known column"), remedy));
    };
    let mut reader = RosterReader {
        path,
        headings: &grid.rows[at].1,
        columns: columns(&grid.rows[at].1),
        fighters: Vec::new(),
        assumed: Vec::new(),
        left: Vec::new(),
        problems: Problems::default(),
    };
    let other_sheets = grids.iter().filter(|other| other.sheet != grid.sheet && !other.rows.is_empty());
    reader.left.extend(other_sheets.filter_map(|other| Some(format!("the sheet {}", quoted(other.sheet.as_ref()?)))));
    reader.check_headings(grid.rows[at].0, &grid.rows[at + 1..]);
    for (number, cells) in &grid.rows[at + 1..] {
        reader.read_row(*number, cells);
        if reader.fighters.len() > limits::FIGHTERS_A_SIDE as usize {
            return Err(Error::usage(
                format!("{name} is over the limit of {} fighters", limits::FIGHTERS_A_SIDE),
                "split it",
            ));
        }
    }
    let place = reader.place(grid.rows[at].0, None);
    if reader.fighters.is_empty() {
        reader.problems.add(&place, "there are no fighters under these headings", "add one fighter a row");
    }
    reader.problems.finish(Some(Import {
        party: party(&place, reader.fighters),
        assumed: reader.assumed,
        left: reader.left,
    }))
}

struct RosterReader<'r> {
    path: &'r Path,
    headings: &'r [String],
    columns: Vec<Option<Column>>,
    fighters: Vec<Draft>,
    assumed: Vec<String>,
    left: Vec<String>,
    problems: Problems,
}

fn is_blank(cell: &str) -> bool {
    matches!(plain(cell).as_str(), "" | "-" | "--" | "n/a" | "na" | "null")
}

impl RosterReader<'_> {
    fn place(&self, row: u64, column: Option<usize>) -> Place {
        let column = column.map(|column| format!(", column {}", quoted(&self.headings[column]))).unwrap_or_default();
        Place::new(&Source::new(format!("{}:{row}{column}", self.path.display()), "", self.path.parent()), 0)
    }

    fn assume(&mut self, note: String) {
        if !self.assumed.contains(&note) {
            self.assumed.push(note);
        }
    }

    fn check_headings(&mut self, row: u64, rows: &[(u64, Vec<String>)]) {
        for (index, column) in self.columns.iter().enumerate() {
            let heading = &self.headings[index];
            let Some(column) = column else {
                if !heading.is_empty() {
                    self.left.push(format!("the column {}", quoted(heading)));
                } else if rows.iter().any(|(_, cells)| cells.get(index).is_some_and(|cell| !cell.is_empty())) {
                    self.left.push(format!("column {}, which has no heading", index + 1));
                }
                continue;
            };
            if let Some(earlier) = self.columns[..index]
                .iter()
                .position(|other| other.as_ref().is_some_and(|other| other.meaning == column.meaning))
            {
                let message =
                    format!("the columns {} and {} mean the same", quoted(&self.headings[earlier]), quoted(heading));
                self.problems.add(
                    &self.place(row, None),
                    message,
                    "remove one, or number a second weapon's columns: Weapon 2, Damage 2",
                );
            }
        }
    }

    fn read_row(&mut self, row: u64, cells: &[String]) {
        let filled: Vec<&String> = cells.iter().filter(|cell| !is_blank(cell)).collect();
        let Some(first) = filled.first().filter(|_| cells != self.headings) else { return };
        let is_total = matches!(folded(first).as_str(), "total" | "totals" | "sum" | "average" | "grandtotal");
        if is_total || first.starts_with("# ") || (filled.len() == 1 && !self.is_library_row(cells)) {
            if self.left.len() < limits::LIST_ITEMS {
                self.left.push(format!("row {row}, {}", quoted(&shortened(first, 40))));
            }
            return;
        }
        let named = self.headings.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
        if cells.iter().skip(named).any(|cell| !cell.is_empty()) {
            let remedy = "put quotes around a value that holds the separator, as in \"2,000 ft\", or add a heading";
            return self.problems.add(
                &self.place(row, None),
                "this row has more cells than there are headings",
                remedy,
            );
        }
        if cells.iter().any(|cell| cell.lines().count() > 1 && cell.matches([',', ';', '\t']).count() >= named) {
            return self.problems.add(
                &self.place(row, None),
                "a quote in this row is never closed, so it swallows the rows below",
                "close or remove it",
            );
        }
        let mut fighter = self.draft(row, cells);
        match self.fighters.last_mut() {
            Some(last) if fighter.is_empty() && last.weapons.len() <= limits::WEAPONS => {
                last.weapons.append(&mut fighter.weapons);
                self.assume("that a row with only a weapon belongs to the fighter above it".to_owned());
            }
            _ => self.fighters.push(fighter),
        }
    }

    /// Whether a row's one cell names something to take from the library.
    fn is_library_row(&self, cells: &[String]) -> bool {
        let columns = self.columns.iter().zip(cells).filter(|(_, cell)| !is_blank(cell));
        columns.filter_map(|(column, _)| column.as_ref()).any(|column| column.meaning != Meaning::Fighter(vec!["name"]))
    }

    fn draft(&mut self, row: u64, cells: &[String]) -> Draft {
        let mut fighter = Draft::new(&self.place(row, None));
        let mut weapons: BTreeMap<u32, Draft> = BTreeMap::new();
        let mut armor: Option<(Place, &str)> = None;
        for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| !is_blank(cell)) {
            let Some(Some(column)) = self.columns.get(index) else { continue };
            let place = self.place(row, Some(index));
            match &column.meaning {
                Meaning::Fighter(path) => fighter.set(path, &place, cell),
                Meaning::Armor => armor = Some((place, cell)),
                Meaning::Weapon(number, key) => {
                    let lacks_unit = cell.ends_with(|c: char| c.is_ascii_digit());
                    let text = column
                        .unit
                        .filter(|_| lacks_unit)
                        .map_or_else(|| cell.clone(), |unit| format!("{cell} {unit}"));
                    weapons.entry(*number).or_insert_with(|| Draft::new(&place)).set(&[key], &place, text);
                }
            }
        }
        if fighter.has(&["hp"]) && fighter.has(&["mdc"]) && !fighter.has(&["armor", "mdc"]) {
            fighter.rename(&["mdc"], &["armor", "mdc"]);
            self.assume("that the M.D.C. of a fighter with Hit Points is its armor".to_owned());
        }
        if let Some((place, cell)) = armor.filter(|(_, cell)| plain(cell) != "none") {
            self.read_armor(&mut fighter, &place, cell);
        }
        for weapon in weapons
            .values_mut()
            .filter(|weapon| !weapon.has_dice() && !weapon.has(&["from"]) && !fighter.has(&["from"]))
        {
            weapon.rename(&["name"], &["from"]);
        }
        fighter.weapons = weapons.into_values().collect();
        if fighter.weapons.iter_mut().map(Draft::share_unit).filter(|&has_shared| has_shared).count() > 0 {
            self.assume(SHARED_UNIT.to_owned());
        }
        fighter
    }

    fn read_armor(&mut self, fighter: &mut Draft, place: &Place, cell: &str) {
        let has_figure = fighter.has(&["armor", "mdc"]) || fighter.has(&["armor", "sdc"]);
        if !cell.starts_with(|c: char| c.is_ascii_digit()) {
            return fighter.set(&["armor", if has_figure { "name" } else { "from" }], place, cell);
        }
        let is_ordinary = if cell.ends_with(|c: char| c.is_ascii_digit()) {
            let has_rating = fighter.has(&["armor", "ar"]);
            self.assume(format!(
                "that armor with no unit is {}",
                if has_rating { "S.D.C. where it has a rating" } else { "M.D.C." }
            ));
            has_rating
        } else {
            Damage::parse(cell).is_ok_and(|damage| damage.unit == Unit::Sdc)
        };
        fighter.set(&["armor", if is_ordinary { "sdc" } else { "mdc" }], place, cell);
    }
}
