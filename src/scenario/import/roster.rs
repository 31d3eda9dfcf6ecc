//! A roster: one fighter a row under a row of headings, or the same turned on its side.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::columns::{Column, Meaning, unit};
use super::damage::DICE;
use super::draft::Draft;
use super::figure::{is_blank, says_none};
use super::grid::Grid;
use super::headings::Headings;
use super::labels::{Label, Section};
use super::{Found, fighter, pattern, stat_block, weapon};
use crate::input::{Error, Place, Problems, Result, Source};
use crate::limits;
use crate::notation::{Damage, Notation, Unit};
use crate::words::{folded, quoted, shortened};

const MOST_SHEETS: usize = 20;

pattern!(FOOTER, r"\b(?:updated|edited|revised|version|date|author|source|session|campaign)\b|:$");

/// Whether a paste is a roster, and not a stat block with a table in it.
pub fn is_plainly_roster(grid: &Grid) -> bool {
    let has_no_figure_above =
        |row: usize| !grid.rows.range(..row).flat_map(|(_, cells)| cells).any(|cell| cell.contains(": "));
    Headings::of(grid).is_some_and(|headings| headings.has_pool() && has_no_figure_above(headings.row))
}

/// The grid with its fighters in rows, and its headings.
fn upright(grid: &Grid) -> Option<(Grid, Headings)> {
    let both = [Some(grid.clone()), grid.turned()].into_iter().flatten();
    let headed = both.filter_map(|grid| Headings::of(&grid).map(|headings| (grid, headings)));
    headed.min_by_key(|(_, headings)| std::cmp::Reverse(headings.known))
}

pub fn read(grids: &[Grid], path: &Path) -> Result<Found> {
    let name = path.display().to_string();
    let candidates = grids.iter().filter(|grid| !grid.is_hidden).take(MOST_SHEETS).filter_map(upright);
    // Of a workbook, the first sheet that is a roster; of a text, the separator that reads best.
    let rank = |(grid, headings): &(Grid, Headings)| match grid.sheet {
        Some(_) => usize::from(headings.has_pool()),
        None => headings.known,
    };
    let best = candidates.min_by_key(|candidate| std::cmp::Reverse(rank(candidate)));
    let is_roster = best.as_ref().is_some_and(|(grid, headings)| !grid.is_turned && headings.has_pool());
    if let Some(form) = grids.iter().find(|grid| !is_roster && !grid.is_hidden && grid.is_form()) {
        let mut found = stat_block::read(&form.as_text(), &name)?;
        found.left.extend(passed_over(grids, form));
        return Ok(found);
    }
    let Some((mut grid, headings)) = best else {
        let hidden = if grids.iter().any(|grid| grid.is_hidden) { " on a sheet that is not hidden" } else { "" };
        let remedy =
            "start with headings such as Name, HP, SDC, Armor MDC, Weapon, Damage, Range, then one fighter a row";
        return Err(Error::usage(
            format!("{name} has no row of headings with Name and another known column{hidden}"),
            remedy,
        ));
    };
    grid.fill_merges();
    let rows: Vec<(usize, &[String])> =
        grid.rows.range(headings.row + 1..).map(|(&row, cells)| (row, &cells[..])).collect();
    let cells: Vec<&[String]> = rows.iter().map(|&(_, cells)| cells).collect();
    let mut reader = Reader {
        path,
        grid: &grid,
        columns: headings.columns(&cells),
        headings: &headings,
        found: Found { fighters: Vec::new(), left: passed_over(grids, &grid) },
        problems: Problems::default(),
    };
    reader.check_headings(&cells);
    // The fighters' limit is checked with the other readers'.
    for (row, cells) in rows {
        if reader.found.fighters.len() <= limits::FIGHTERS_A_SIDE as usize {
            reader.read_row(row, cells);
        }
    }
    if reader.found.fighters.is_empty() {
        let place = reader.place(headings.row, None);
        reader.problems.add(&place, "there are no fighters under these headings", "add one fighter a row");
    }
    reader.problems.finish(Some(reader.found))
}

fn passed_over(grids: &[Grid], chosen: &Grid) -> Vec<String> {
    let others = grids.iter().filter(|other| other.sheet != chosen.sheet && !other.rows.is_empty());
    let sheets = others.filter_map(|other| {
        Some(format!("the {}sheet {}", if other.is_hidden { "hidden " } else { "" }, quoted(other.sheet.as_ref()?)))
    });
    let rows = chosen.hidden_rows.iter().map(|row| ("row", row));
    let columns = chosen.hidden_columns.iter().filter(|_| chosen.is_turned).map(|column| ("column", column));
    sheets.chain(rows.chain(columns).map(|(noun, index)| format!("{noun} {}, which is hidden", index + 1))).collect()
}

struct Reader<'r> {
    path: &'r Path,
    grid: &'r Grid,
    headings: &'r Headings,
    columns: Vec<Option<Column>>,
    found: Found,
    problems: Problems,
}

impl Reader<'_> {
    /// What the file's author calls our rows and our columns.
    fn nouns(&self) -> (&'static str, &'static str) {
        if self.grid.is_turned { ("column", "row") } else { ("row", "column") }
    }

    fn place(&self, row: usize, column: Option<usize>) -> Place {
        let (path, row) = (self.path.display(), row + 1);
        let name = match (column, self.grid.is_turned) {
            (None, false) => format!("{path}:{row}"),
            (None, true) => format!("{path}, column {row}"),
            (Some(column), false) => format!("{path}:{row}, column {}", quoted(&self.headings.texts[column])),
            (Some(column), true) => format!("{path}:{}, column {row}", column + 1),
        };
        Place::new(&Source::new(name, "", self.path.parent()), 0)
    }

    fn leave(&mut self, note: String) {
        if self.found.left.len() < limits::LIST_ITEMS {
            self.found.left.push(note);
        }
    }

    fn check_headings(&mut self, rows: &[&[String]]) {
        let (texts, noun) = (&self.headings.texts, self.nouns().1);
        let mut firsts: HashMap<Meaning, usize> = HashMap::new();
        // A party file's own word for a thing beats a looser one.
        let mut order: Vec<usize> = (0..texts.len()).collect();
        order.sort_by_key(|&index| !self.columns[index].as_ref().is_some_and(|column| column.is_key));
        for index in order {
            let Some(Column { meaning, is_key, .. }) = self.columns[index].clone() else { continue };
            let is_list = matches!(meaning, Meaning::Phrases(_));
            let first = *firsts.entry(meaning).or_insert(index);
            if first != index && is_key {
                let message =
                    format!("the {noun}s {} and {} mean the same", quoted(&texts[first]), quoted(&texts[index]));
                let remedy = "remove one, or number a second weapon's: Weapon 2, Damage 2";
                self.problems.add(&self.place(self.headings.row, None), message, remedy);
            } else if first != index && !is_list {
                self.columns[index] = None;
            }
        }
        for (index, text) in texts.iter().enumerate() {
            if self.columns[index].is_some() {
            } else if !text.is_empty() {
                self.leave(format!("the {noun} {}", quoted(text)));
            } else if rows.iter().any(|cells| cells.get(index).is_some_and(|cell| !cell.is_empty())) {
                self.leave(format!("{noun} {}, which has no heading", index + 1));
            }
        }
    }

    fn read_row(&mut self, row: usize, cells: &[String]) {
        let filled: Vec<&String> = cells.iter().filter(|cell| !is_blank(cell)).collect();
        let repeats_headings = self.grid.rows.get(&self.headings.row).is_some_and(|headings| headings == cells);
        let Some(first) = filled.first().filter(|_| !repeats_headings) else { return };
        let last_word = first.rsplit(' ').next().map(folded).unwrap_or_default();
        let is_total = matches!(last_word.as_str(), "total" | "totals" | "sum" | "average");
        if is_total || self.is_remark(first, cells) || first.starts_with("# ") || !self.has_figure(cells) {
            return self.leave(format!("{} {}, {}", self.nouns().0, row + 1, quoted(&shortened(first, 40))));
        }
        if let Some((fault, remedy)) = self.fault(cells) {
            return self.problems.add(&self.place(row, None), fault, remedy);
        }
        let mut fighter = self.draft(row, cells);
        match self.found.fighters.last_mut() {
            // Its other cells are empty, merged with those above, or repeat them.
            Some(last) if !fighter.weapons.is_empty() && last.covers(&fighter) && !has_same_weapon(last, &fighter) => {
                if fighter.has_life() && self.grid.merges.is_empty() {
                    last.assume(
                        "weapon",
                        format!("that {} gives it another weapon, and is no second fighter", fighter.place),
                    );
                }
                last.weapons.append(&mut fighter.weapons);
            }
            _ => self.found.fighters.push(fighter),
        }
    }

    /// "Notes" with anything beside it, or a footer such as "Last updated: March" under the fighters.
    fn is_remark(&self, first: &str, cells: &[String]) -> bool {
        let is_footer = !self.found.fighters.is_empty()
            && FOOTER.is_match(first)
            && cells.iter().filter(|cell| !is_blank(cell)).count() <= 2;
        is_footer || Label::of(first) == Some(Label::Section(Section::Notes))
    }

    /// A row with no more than a name is a title, unless it has several cells that mean nothing to us.
    fn has_figure(&self, cells: &[String]) -> bool {
        let columns = self.columns.iter().zip(cells).filter(|(_, cell)| !is_blank(cell));
        let mut known = columns.filter_map(|(column, _)| column.as_ref());
        known.any(|column| !column.is_one_of(&["name"])) || cells.iter().filter(|cell| !is_blank(cell)).count() > 1
    }

    fn fault(&self, cells: &[String]) -> Option<(&'static str, &'static str)> {
        let named = self.headings.texts.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1);
        if self.grid.sheet.is_some() || self.grid.is_turned {
            None
        } else if cells.iter().skip(named).any(|cell| !cell.is_empty()) {
            let remedy = "put quotes around a value that holds the separator, as in \"2,000 ft\", or add a heading";
            Some(("this row has more cells than there are headings", remedy))
        } else if cells.iter().any(|cell| cell.lines().count() > 1 && cell.matches([',', ';', '\t']).count() >= named) {
            Some(("a quote in this row is never closed, so it swallows the rows below", "close or remove it"))
        } else {
            None
        }
    }

    /// A cell with the unit that its heading or the next cell gives, if it has none.
    fn with_unit(&self, cells: &[String], index: usize, column: &Column) -> String {
        let is_unit = |next: &Option<Column>| next.as_ref().is_some_and(|next| next.meaning == Meaning::UnitOf(index));
        let beside = cells.get(index + 1).filter(|_| self.columns.get(index + 1).is_some_and(is_unit));
        let unit = beside.and_then(|cell| unit(&folded(cell))).or(column.unit);
        let unit = unit.filter(|_| cells[index].ends_with(|c: char| c.is_ascii_digit()));
        unit.map_or_else(|| cells[index].clone(), |unit| format!("{} {unit}", cells[index]))
    }

    fn draft(&mut self, row: usize, cells: &[String]) -> Draft {
        let mut fighter = Draft::fighter(&self.place(row, None));
        let mut weapons: BTreeMap<u32, Draft> = BTreeMap::new();
        let mut armor: Option<(Place, String)> = None;
        let mut phrases: Vec<(Section, Place, String)> = Vec::new();
        for index in (0..cells.len()).filter(|&index| !is_blank(&cells[index])) {
            let Some(Some(column)) = self.columns.get(index) else { continue };
            let (place, text) = (self.place(row, Some(index)), self.with_unit(cells, index, column));
            match &column.meaning {
                Meaning::Fighter(key) => fighter::read(&mut fighter, key, &place, &text),
                Meaning::Armor => armor = Some((place, text)),
                Meaning::Weapon(number, key) => {
                    weapon::read(weapons.entry(*number).or_insert_with(|| Draft::weapon(&place)), key, &place, &text)
                }
                Meaning::Phrases(section) => phrases.push((*section, place, text)),
                Meaning::UnitOf(_) => {}
            }
        }
        if let Some((place, text)) = armor.filter(|(_, text)| !says_none(text)) {
            match text.starts_with(char::is_alphabetic) && stat_block::gives_pool(&text) {
                true => phrases.push((Section::Armor, place, text)),
                false => read_armor(&mut fighter, &place, &text),
            }
        }
        for mut weapon in weapons.into_values() {
            let is_named_only =
                !weapon.has_dice() && weapon.doubts.is_empty() && !weapon.has("from") && !fighter.has("from");
            match weapon.text("name").filter(|_| is_named_only) {
                Some(text) if says_none(text) => continue,
                Some(text) if DICE.is_match(text) => {
                    phrases.push((Section::Weapons, weapon.place.clone(), text.to_owned()));
                    continue;
                }
                Some(_) => weapon.rename("name", "from"),
                None if weapon.keys().all(|key| key.ends_with("unit")) && weapon.doubts.is_empty() => continue,
                None => {}
            }
            fighter.weapons.push(weapon);
        }
        for (section, place, text) in phrases {
            for unread in stat_block::read_phrases(&mut fighter, section, &place, &text) {
                self.leave(format!("{place}: {}", quoted(&unread)));
            }
        }
        fighter
    }
}

/// Two rows that are the same throughout are two fighters.
fn has_same_weapon(one: &Draft, other: &Draft) -> bool {
    !other.is_empty() && one.weapons.first().zip(other.weapons.first()).is_some_and(|(one, other)| one.covers(other))
}

fn read_armor(fighter: &mut Draft, place: &Place, cell: &str) {
    if !cell.starts_with(|c: char| c.is_ascii_digit()) {
        let has_pool =
            fighter.has_any(&["armor.mdc", "armor.sdc", "main_body"]) || fighter.has("hp") && fighter.has("mdc");
        return fighter.read(if has_pool { "armor.name" } else { "armor.from" }, place, cell);
    }
    let lacks_unit = cell.ends_with(|c: char| c.is_ascii_digit());
    let is_ordinary = match lacks_unit {
        true => fighter.has("armor.ar"),
        false => Damage::parse(cell)
            .map_or_else(|_| super::figure::ORDINARY.is_match(cell), |points| points.unit == Unit::Sdc),
    };
    let key = if is_ordinary { "armor.sdc" } else { "armor.mdc" };
    fighter.read(key, place, cell);
    if lacks_unit && fighter.has(key) {
        let unit = if is_ordinary { "S.D.C., since it has a rating" } else { "M.D.C." };
        fighter.assume(key, format!("that armor with no unit is {unit}"));
    }
}
