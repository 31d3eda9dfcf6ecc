//! Hooks: the places at which a house rule's formula may replace a value of the rules.

use super::scene::Moment;
use super::{Event, Facts, Observer, Scene, Silent};
use crate::dice::{Foreseen, Roller};
use crate::formula::Formula;
use crate::rules::Hook;

/// Whom the rules ask at each hook. The `facts` are gathered only if a formula is there to read them.
pub trait Hooks: Observer {
    /// What the formulas make of the `value` that the rules give.
    fn ask(&mut self, hook: Hook, value: i64, facts: impl FnOnce() -> Facts) -> i64;

    /// What they would make of it with middling dice. Nothing is rolled or told.
    fn foresee(&self, hook: Hook, value: i64, facts: impl FnOnce() -> Facts) -> i64;

    #[inline]
    fn bonus(&mut self, hook: Hook, value: i32, facts: impl FnOnce() -> Facts) -> i32 {
        self.ask(hook, value.into(), facts) as i32
    }

    #[inline]
    fn holds(&mut self, hook: Hook, value: bool, facts: impl FnOnce() -> Facts) -> bool {
        self.ask(hook, value.into(), facts) != 0
    }
}

/// For rules that have no formulas.
impl Hooks for Silent {
    #[inline]
    fn ask(&mut self, _: Hook, value: i64, _: impl FnOnce() -> Facts) -> i64 {
        value
    }

    #[inline]
    fn foresee(&self, _: Hook, value: i64, _: impl FnOnce() -> Facts) -> i64 {
        value
    }
}

/// Works out the formulas in force, for one scene.
pub struct Referee<'a, D, O> {
    pub scene: Scene<'a>,
    pub dice: &'a mut D,
    pub observer: &'a mut O,
}

impl<D, O: Observer> Observer for Referee<'_, D, O> {
    #[inline]
    fn see(&mut self, event: Event) {
        self.observer.see(event);
    }
}

impl<D: Roller, O: Observer> Hooks for Referee<'_, D, O> {
    #[inline]
    fn ask(&mut self, hook: Hook, value: i64, facts: impl FnOnce() -> Facts) -> i64 {
        if self.scene.rules.formulas.of(hook).is_empty() {
            return value;
        }
        self.scene.run_chain(hook, Facts { value, ..facts() }, self.dice, self.observer)
    }

    #[inline]
    fn foresee(&self, hook: Hook, value: i64, facts: impl FnOnce() -> Facts) -> i64 {
        if self.scene.rules.formulas.of(hook).is_empty() {
            return value;
        }
        self.scene.run_chain(hook, Facts { value, ..facts() }, &mut { Foreseen::MEDIAN }, &mut Silent)
    }
}

impl Scene<'_> {
    /// Each formula takes the value of the one before, weakest layer first.
    fn run_chain(&self, hook: Hook, mut facts: Facts, dice: &mut dyn Roller, observer: &mut dyn Observer) -> i64 {
        for step in self.rules.formulas.of(hook) {
            let value = hook.bounded(self.evaluate(&step.formula, &facts, dice));
            if value != facts.value {
                observer.see(Event::Formula {
                    rule: step.rule,
                    hook,
                    barrier: facts.barrier,
                    from: facts.value,
                    to: value,
                });
            }
            facts.value = value;
        }
        facts.value
    }

    pub(super) fn evaluate(&self, formula: &Formula, facts: &Facts, dice: &mut dyn Roller) -> i64 {
        formula.evaluate(&mut Moment { scene: self, facts, dice })
    }
}
