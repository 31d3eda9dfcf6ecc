//! Dice that are foreseen, not rolled: what one expects of a formula before choosing.

use super::{Distribution, Roll, Roller, Spot, Term};
use crate::ids::FighterId;

/// Every die falls at this percentile.
#[derive(Clone, Copy, Debug)]
pub struct Foreseen(u32);

impl Foreseen {
    pub const MEDIAN: Self = Self(50);
    /// Each stands for a fifth of all luck.
    pub const FIFTHS: [Self; 5] = [Self(10), Self(30), Self(50), Self(70), Self(90)];
}

impl Roller for Foreseen {
    fn die(&mut self, _: FighterId, _: Roll, faces: u32) -> i32 {
        (faces * self.0 / 100) as i32 + 1
    }

    fn total(&mut self, _: FighterId, _: Roll, dice: &Distribution) -> i32 {
        dice.total_for(u32::MAX / 100 * self.0)
    }

    fn initiative(&mut self, fighter: FighterId, _: u32) -> (i32, u32) {
        (self.die(fighter, Roll::Circumstance, 20), 0)
    }

    /// Several dice spread less than one does, by the square root of their number.
    fn handful(&mut self, _: FighterId, _: Spot, dice: Term) -> i64 {
        let [count, faces] = [dice.count, dice.faces].map(f64::from);
        let mean = count * (faces + 1.0) / 2.0;
        let luck = (f64::from(self.0) / 100.0 - 0.5) * faces * count.sqrt();
        (mean + luck).round() as i64 * i64::from(dice.multiplier)
    }
}
