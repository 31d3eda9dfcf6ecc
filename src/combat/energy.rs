//! P.P.E. and I.S.P., which spells and psionics cost.

use super::Combatant;
use crate::notation::Minutes;
use crate::rules::Rules;

/// What a fighter has, or what something costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Energy {
    pub ppe: i32,
    pub isp: i32,
}

impl Energy {
    pub const NONE: Self = Self { ppe: 0, isp: 0 };

    #[inline]
    pub fn covers(self, cost: Self) -> bool {
        self.ppe >= cost.ppe && self.isp >= cost.isp
    }

    /// How often it could pay a cost; `None` for one that is free.
    pub fn times(self, cost: Self) -> Option<i32> {
        self.ppe.checked_div(cost.ppe).into_iter().chain(self.isp.checked_div(cost.isp)).min()
    }

    /// After a rest, for one who has `most` when fresh.
    pub fn rested(self, most: Self, rules: &Rules, rest: Minutes) -> Self {
        let regained = |left: i32, most: i32, an_hour: i32| {
            let gain = i64::from(an_hour) * i64::from(rest.0) / i64::from(Minutes::HOUR.0);
            (i64::from(left) + gain).min(most.into()) as i32
        };
        Self {
            ppe: regained(self.ppe, most.ppe, rules.ppe_an_hour),
            isp: regained(self.isp, most.isp, rules.isp_an_hour),
        }
    }
}

impl Combatant {
    /// Only a cost that its energy covers.
    #[inline]
    pub fn pay(&mut self, cost: Energy) {
        self.energy.ppe -= cost.ppe;
        self.energy.isp -= cost.isp;
        self.energy_spent.ppe += cost.ppe;
        self.energy_spent.isp += cost.isp;
    }
}
