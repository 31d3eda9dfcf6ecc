//! What came of playing a cell, besides its tallies.

use super::Route;
use crate::aftermath::DayEvent;
use crate::combat::{Event, Observer};
use crate::ids::RuleId;
use crate::limits;

/// Which engine played a cell's trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    pub route: Route,
    /// The trials that began in the lanes and ended on the rules core.
    pub handed_over: u64,
    pub at_work: RulesAtWork,
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.route = self.route.max(other.route);
        self.handed_over += other.handed_over;
        other.at_work.iter().for_each(|rule| self.at_work.add(rule));
    }
}

const MOST_RULES: usize = limits::HOOK_FORMULAS + limits::TRIGGERS + limits::ADJUSTMENTS;

/// The hook formulas, triggers and adjustments that have changed something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RulesAtWork([u64; MOST_RULES.div_ceil(64)]);

impl RulesAtWork {
    pub const ALL: Self = Self([u64::MAX; _]);

    /// `None` for an index that no stack has.
    pub fn rule(index: usize) -> Option<RuleId> {
        (index < MOST_RULES).then(|| RuleId::new(index))
    }

    #[inline]
    pub fn add(&mut self, rule: RuleId) {
        self.0[rule.index() / 64] |= 1 << (rule.index() % 64);
    }

    pub fn has(&self, rule: RuleId) -> bool {
        self.0[rule.index() / 64] >> (rule.index() % 64) & 1 == 1
    }

    pub fn iter(&self) -> impl Iterator<Item = RuleId> {
        (0..MOST_RULES).map(RuleId::new).filter(|&rule| self.has(rule))
    }
}

impl Observer<DayEvent> for RulesAtWork {
    #[inline(always)]
    fn see(&mut self, event: DayEvent) {
        if let DayEvent::InFight(Event::Formula { rule, .. } | Event::Triggered { rule, .. }) = event {
            self.add(rule);
        }
    }
}
