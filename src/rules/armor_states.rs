//! The states of damaged M.D.C. armor, and what gets past each.

use super::spans::{Row, Share, Spans};
use crate::input::{Name, Problems, record};
use crate::notation::Count;

record! {
    /// One state of M.D.C. armor.
    ArmorStateFile {
        /// What the state is called, for readers of the file.
        name: Name,
        /// The armor has more than this percentage of its points left.
        above: Share,
        /// The armor has at most this percentage left.
        up_to: Share,
        /// The armor rating in this state.
        rating: Count<0, 100>,
    }
}

record! {
    /// The tables behind `armor_rating = "by-state"`.
    ArmorStatesFile {
        /// The states, which together cover 0 to 100 percent.
        states: Vec<ArmorStateFile>,
        /// The rating of a force field while it lasts.
        field_rating: Count<0, 100>,
        /// No M.D. blow goes past this rating or a higher one; a natural 20 pierces it instead.
        sealed_rating: Count<0, 100>,
        /// A pierce rolls the damage again, times this, as S.D.C. damage to what lies behind.
        pierce_multiplier: Count<0, 100>,
        /// At this rating or less, an S.D.C. critical goes past, for normal damage.
        sdc_critical_rating: Count<0, 100>,
        /// At this rating or less, an S.D.C. critical goes past doubled.
        sdc_weak_rating: Count<0, 100>,
        /// At that rating, this natural die or more takes any S.D.C. blow past.
        sdc_weak_natural: Count<1, 21>,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArmorStates {
    /// Ratings, by the percentage of its points that the armor has left.
    states: Spans<i32>,
    pub field_rating: i32,
    pub sealed_rating: i32,
    pub pierce_multiplier: i32,
    pub sdc_critical_rating: i32,
    pub sdc_weak_rating: i32,
    pub sdc_weak_natural: i32,
}

impl ArmorStates {
    pub(super) fn new(file: &ArmorStatesFile, problems: &mut Problems) -> Option<Self> {
        let (states, place) = file.states.found()?;
        let mut rows: Vec<Option<Row<'_, i32>>> = Vec::new();
        for state in states {
            let rating = state.rating.required(&state.place, "rating", problems);
            rows.push(
                rating.and_then(|rating| Row::between(&state.place, [&state.above, &state.up_to], rating.0, problems)),
            );
        }
        Some(Self {
            states: Spans::new(place, rows, Some(100), problems)?,
            field_rating: file.field_rating.get()?.0,
            sealed_rating: file.sealed_rating.get()?.0,
            pierce_multiplier: file.pierce_multiplier.get()?.0,
            sdc_critical_rating: file.sdc_critical_rating.get()?.0,
            sdc_weak_rating: file.sdc_weak_rating.get()?.0,
            sdc_weak_natural: file.sdc_weak_natural.get()?.0,
        })
    }

    /// The states of armor that has `most` points when whole, best first.
    pub fn for_points(&self, most: i64) -> Vec<ArmorState> {
        let mut states: Vec<ArmorState> = Vec::new();
        let mut above = 0;
        for &(up_to, rating) in self.states.rows() {
            states.push(ArmorState { above, rating });
            above = i64::from(up_to) * most / 100;
        }
        states.reverse();
        states
    }
}

/// The rating of one suit of armor while it has more than some points left.
#[derive(Clone, Copy, Debug)]
pub struct ArmorState {
    pub above: i64,
    pub rating: i32,
}
