//! The states of a barrier that the rules tell apart.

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
            Barrier::Field => protection.field,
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
        &self.0[..self.0.partition_point(|&rung| rung < i32::MAX)]
    }
}
