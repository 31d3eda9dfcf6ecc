//! Whether the lanes are worth their visits to the rules core.

/// Rough nanoseconds, of which only the proportions matter: what a turn in the lanes saves, what a visit costs beyond
/// the core's own work, and what each fighter adds to that.
const A_TURN: i64 = 150;
const A_VISIT: i64 = 100;
const A_FIGHTER: i64 = 30;

/// What the lanes may lose while their tables fill.
const CREDIT: i64 = 2_000_000;

/// The time that the lanes have saved against the plain engine.
#[derive(Default)]
pub struct Balance(i64);

impl Balance {
    #[inline(always)]
    pub fn spare_turns(&mut self, turns: u32) {
        self.0 += A_TURN * i64::from(turns);
    }

    /// `turns` had been counted as spared.
    #[inline]
    pub fn pay_for_visit(&mut self, fighters: usize, turns: u32) {
        self.0 -= A_VISIT + A_FIGHTER * fighters as i64 + A_TURN * i64::from(turns);
    }

    pub fn is_overdrawn(&self) -> bool {
        self.0 < -CREDIT
    }
}
