//! Scripted dice, for tests.

use std::collections::VecDeque;

use super::{Distribution, Roll, Roller};
use crate::ids::FighterId;

/// Gives the listed rolls in order. It fails on an impossible roll, a missing one, or one left over.
pub struct Script(VecDeque<i32>);

impl Script {
    pub fn new(rolls: &[i32]) -> Self {
        Self(rolls.iter().copied().collect())
    }

    fn next(&mut self, purpose: impl std::fmt::Debug) -> i32 {
        self.0.pop_front().unwrap_or_else(|| panic!("the script has no roll left for {purpose:?}"))
    }
}

impl Roller for Script {
    fn die(&mut self, _: FighterId, roll: Roll, faces: u32) -> i32 {
        let face = self.next(roll);
        assert!((1..=faces as i32).contains(&face), "a d{faces} for {roll:?} cannot show {face}");
        face
    }

    fn total(&mut self, _: FighterId, roll: Roll, dice: &Distribution) -> i32 {
        let total = self.next(roll);
        assert!(dice.outcomes().iter().any(|outcome| outcome.0 == total), "{roll:?} cannot total {total}");
        total
    }

    fn initiative(&mut self, _: FighterId, _: u32) -> (i32, u32) {
        (self.next("initiative"), 0)
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.0.is_empty(), "rolls left over: {:?}", self.0);
    }
}
