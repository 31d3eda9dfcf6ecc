//! What came of playing a cell, besides its tallies.

use super::{Path, Route};
use crate::aftermath::DayEvent;
use crate::combat::{Event, Observer};
use crate::ids::RuleId;
use crate::limits;

/// Why a trial in the lanes went to the rules core, and came back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    SetUp,
    Round,
    Turn,
    Strike,
    Wound,
    Rout,
    Care,
}

impl Errand {
    pub const ALL: [Self; 7] =
        [Self::SetUp, Self::Round, Self::Turn, Self::Strike, Self::Wound, Self::Rout, Self::Care];

    /// Worded to follow "for".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::SetUp => "rolled pools or a day's rests",
            Self::Round => "what begins or ends a round",
            Self::Turn => "a turn that is no plain attack",
            Self::Strike => "a strike that no table holds",
            Self::Wound => "a wound or an injury",
            Self::Rout => "a fall or a flight with more to it, such as a rout",
            Self::Care => "an aftermath with medics, powers or regeneration",
        }
    }
}

/// Which engine played a cell's trials.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    pub route: Route,
    /// For each `Errand`, the trials that had one.
    pub errands: [u64; Errand::ALL.len()],
    pub at_work: RulesAtWork,
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.route.plain_if(other.route.path == Path::Plain, other.route.reason);
        self.route.path = self.route.path.min(other.route.path);
        for (trials, more) in self.errands.iter_mut().zip(other.errands) {
            *trials += more;
        }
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
    #[inline]
    fn see(&mut self, event: DayEvent) {
        if let DayEvent::InFight(Event::Formula { rule, .. } | Event::Triggered { rule, .. }) = event {
            self.add(rule);
        }
    }
}
