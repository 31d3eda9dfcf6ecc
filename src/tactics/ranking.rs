//! The best of the things that a fighter could do, and the next best.

use crate::combat::{Action, Choice, Reason, Weighed};
use crate::ids::AttackId;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ranking {
    pub best: Option<Weighed>,
    runner_up: Option<Weighed>,
}

impl Ranking {
    /// Of equals, the one offered first stays ahead.
    #[inline(always)]
    pub fn offer(&mut self, choice: Choice, worth: f64) {
        let offered = Some(Weighed { choice, worth });
        let Some(best) = &self.best else { return self.best = offered };
        if worth > best.worth {
            self.runner_up = std::mem::replace(&mut self.best, offered);
        } else if self.runner_up.is_none_or(|runner_up| worth > runner_up.worth) {
            self.runner_up = offered;
        }
    }

    /// Takes something as the runner-up, if it is better than this one's. The best stays, whatever it is worth.
    pub fn pass_over(&mut self, other: Weighed) {
        if other.worth > self.runner_up.map_or(0.0, |runner_up| runner_up.worth) {
            self.runner_up = Some(other);
        }
    }

    #[inline]
    pub fn times(self, factor: f64) -> Self {
        let scaled = |weighed: Weighed| Weighed { worth: weighed.worth * factor, ..weighed };
        Self { best: self.best.map(scaled), runner_up: self.runner_up.map(scaled) }
    }

    pub fn worth(&self) -> f64 {
        self.best.map_or(0.0, |best| best.worth)
    }

    #[inline(always)]
    pub fn action(&self) -> Action {
        match self.best.map(|best| best.choice) {
            Some(Choice::Act(action)) => action,
            Some(Choice::Approach(receiver, _)) => Action::Advance(receiver),
            _ => Action::Wait,
        }
    }

    pub fn attack(&self) -> Option<AttackId> {
        if let Action::Attack(_, attack) = self.action() { Some(attack) } else { None }
    }

    #[inline(always)]
    pub fn reason(&self) -> Option<Reason> {
        self.best.map(|best| Reason::Judged { best, runner_up: self.runner_up })
    }
}
