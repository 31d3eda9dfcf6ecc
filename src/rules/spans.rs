//! Tables whose rows each cover a span, with no gap and no overlap.

use crate::input::{Place, Problems, Slot, record};
use crate::limits;
use crate::notation::{Bonus, Count, Span};

/// A row that covers everything above `above`, up to and including `up_to`.
pub struct Row<'p, T> {
    pub place: &'p Place,
    pub above: i32,
    pub up_to: i32,
    pub value: T,
}

impl<'p, T> Row<'p, T> {
    pub fn spanning(place: &'p Place, span: Span, value: T) -> Self {
        Self { place, above: span.first - 1, up_to: span.last, value }
    }

    /// A row with `above` and `up_to` keys, both percentages.
    pub fn between(place: &'p Place, ends: [&Slot<Share>; 2], value: T, problems: &mut Problems) -> Option<Self> {
        let (above, up_to) = (ends[0].required(place, "above", problems), ends[1].required(place, "up_to", problems));
        Some(Self { place, above: above?.0, up_to: up_to?.0, value })
    }
}

pub type Share = crate::notation::Percent<0, 1000>;

/// Values looked up by the span that holds a number.
#[derive(Clone, Debug, PartialEq)]
pub struct Spans<T> {
    rows: Vec<(i32, T)>,
    /// The row of each number up to 100, so that a d100 needs no search.
    indices: Vec<u16>,
}

impl<T> Spans<T> {
    /// Checks that the rows run from 0 to `end`, or as far as they go. A row that is `None` has
    /// been reported already.
    pub fn new(
        table: &Place,
        rows: Vec<Option<Row<'_, T>>>,
        end: Option<i32>,
        problems: &mut Problems,
    ) -> Option<Self> {
        let mut rows: Vec<Row<'_, T>> = rows.into_iter().collect::<Option<_>>()?;
        if rows.is_empty() || rows.len() > limits::TABLE_ROWS {
            problems.add(
                table,
                format!("this table has {} rows", rows.len()),
                format!("give it 1 to {}", limits::TABLE_ROWS),
            );
            return None;
        }
        rows.sort_by_key(|row| row.above);
        let mut faults: Vec<(&Place, String)> = Vec::new();
        let mut reached = 0;
        for row in &rows {
            if row.up_to <= row.above {
                faults.push((row.place, "this row covers nothing".to_owned()));
            } else if row.above > reached {
                faults.push((row.place, format!("the table has a gap: no row covers {}", between(reached, row.above))));
            } else if row.above < reached {
                let shared = between(row.above, reached.min(row.up_to));
                faults.push((row.place, format!("the table has an overlap: two rows cover {shared}")));
            }
            reached = reached.max(row.up_to);
        }
        let last = rows[rows.len() - 1].place;
        match end {
            Some(end) if reached < end => {
                faults.push((last, format!("the table has a gap: no row covers {}", between(reached, end))))
            }
            Some(end) if reached > end => faults.push((last, format!("the table runs past {end}"))),
            _ => {}
        }
        for (place, fault) in &faults {
            problems.add(place, fault, "make each row start where the one before it ends");
        }
        let rows: Vec<(i32, T)> = rows.into_iter().map(|row| (row.up_to, row.value)).collect();
        let indices = (0..=100).map(|number| search(&rows, number) as u16).collect();
        faults.is_empty().then_some(Self { rows, indices })
    }

    /// Each row's upper end and value, lowest first.
    pub fn rows(&self) -> &[(i32, T)] {
        &self.rows
    }

    /// The index of the row that holds `number`, or of the nearest.
    #[inline]
    pub fn index(&self, number: i32) -> usize {
        self.indices.get(number as usize).map_or_else(|| search(&self.rows, number), |&index| index.into())
    }

    pub fn at(&self, number: i32) -> &T {
        &self.rows[self.index(number)].1
    }
}

fn search<T>(rows: &[(i32, T)], number: i32) -> usize {
    rows.iter().position(|&(up_to, _)| number <= up_to).unwrap_or(rows.len() - 1)
}

fn between(above: i32, up_to: i32) -> String {
    Span { first: above + 1, last: up_to }.to_string()
}

record! {
    /// A row of a table of bonuses by attribute score.
    BonusRow {
        /// The scores that the row covers, such as "8-12".
        score: Span,
        /// The bonus for them.
        bonus: Bonus,
    }
}

impl Spans<i32> {
    pub fn of_bonuses(table: &Slot<Vec<BonusRow>>, problems: &mut Problems) -> Option<Self> {
        let (rows, place) = table.found()?;
        let mut read: Vec<Option<Row<'_, i32>>> = Vec::new();
        for row in rows {
            let score = row.score.required(&row.place, "score", problems);
            let bonus = row.bonus.required(&row.place, "bonus", problems);
            read.push(score.zip(bonus).map(|(&span, &Count(bonus))| Row::spanning(&row.place, span, bonus)));
        }
        Self::new(place, read, None, problems)
    }

    /// Like `at`, but the step between the last two rows goes on above the table.
    pub fn continued(&self, score: i32) -> i32 {
        match self.rows[..] {
            [.., (before, lower), (end, highest)] if score > end => {
                highest + (score - before - 1) / (end - before) * (highest - lower)
            }
            _ => *self.at(score),
        }
    }
}
