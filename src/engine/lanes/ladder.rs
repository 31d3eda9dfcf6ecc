//! The states of a barrier that the rules tell apart.

use super::vectors::Quad;
use crate::combat::{Barrier, Points, Protection};
use crate::notation::Unit;
use crate::rules::{ArmorRating, Rules};

/// The points at or under which a barrier is treated differently than just above, fewest first.
/// `Protection::passage` depends on the pools only through these.
#[derive(Clone, Copy)]
pub struct Ladder([i32; Self::MOST_RUNGS]);

impl Ladder {
    const MOST_RUNGS: usize = 7;
    pub const NONE: Self = Self([i32::MAX; _]);

    /// `None` if it has too many states.
    pub fn of(rules: &Rules, protection: &Protection, barrier: Barrier) -> Option<Self> {
        let most = match barrier {
            // One may be cast at any time.
            Barrier::Field => Points::MAX,
            Barrier::Armor => protection.armor,
            Barrier::Helmet => protection.helmet,
            Barrier::Body => 0,
        };
        let has_states = match rules.armor_rating {
            ArmorRating::ByState => protection.armor_unit == Unit::Mega,
            ArmorRating::SdcOnly => false,
        };
        let mut rungs: Vec<Points> = vec![0];
        if has_states {
            rungs.extend(protection.states(barrier).iter().rev().map(|state| state.above));
        }
        rungs.dedup();
        rungs.retain(|&points| points < most);

        let mut ladder = Self::NONE;
        for (index, points) in rungs.into_iter().enumerate() {
            *ladder.0.get_mut(index)? = points as i32;
        }
        Some(ladder)
    }

    pub fn rungs(&self) -> &[i32] {
        &self.0[..self.rung(i32::MAX) as usize]
    }

    /// How many of its rungs some points are above.
    pub fn rung(&self, points: i32) -> u32 {
        self.0.iter().filter(|&&rung| points > rung).count() as u32
    }

    /// Its rungs but the first, which is at no points; the rest are out of reach.
    pub fn upper_rungs(&self) -> [Quad; 2] {
        let rung = |index: usize| self.0.get(index).copied().unwrap_or(i32::MAX) as u32;
        [[1, 2, 3, 4].map(rung), [5, 6, 7, 8].map(rung)]
    }
}
