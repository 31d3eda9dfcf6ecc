//! A sheet as an adjustment's formulas read it: before any fight, with rolled pools at their means.

use super::fields::mean;
use crate::combat::{Actions, Combatant, Fighter, Protection, Weapon};
use crate::formula::{Formula, Situation, Stat, Subject, TagSet, Tags, Term};
use crate::input::Problems;
use crate::notation::{Feet, Unit};
use crate::rules::Rules;

#[derive(Clone)]
pub struct Reading {
    protection: Protection,
    state: Combatant,
    tags: TagSet,
    weapon: Option<Weapon>,
    weapon_tags: TagSet,
    value: i32,
}

impl Reading {
    pub fn of(sheet: &Fighter, name: &str, rules: &Rules, tags: &Tags) -> Self {
        let protection = Protection::new(sheet, rules, &Tags::default(), &mut Problems::default());
        let mut state = Combatant::new(sheet, &protection, rules, Feet(0));
        state.set_body(rules, &sheet.body, mean(&sheet.body.hp), mean(&sheet.body.sdc));
        state.actions = Actions { left: sheet.attacks as u8, ..Actions::default() };
        let armored = (state.pools.armor > 0).then_some("armored");
        let tags = tags.among(sheet.all_tags().chain([name]).chain(armored));
        Self { protection, state, tags, weapon: None, weapon_tags: TagSet::default(), value: 0 }
    }

    pub fn hold(&mut self, weapon: &Weapon, tags: &Tags) {
        let unit = weapon.all_damage().next().map_or(Unit::Sdc, |damage| damage.unit);
        self.weapon = Some(weapon.clone());
        self.weapon_tags = tags.among(weapon.all_tags(unit));
    }

    pub fn evaluate(&mut self, formula: &Formula, value: i32) -> i64 {
        self.value = value;
        formula.evaluate(self)
    }
}

impl Situation for Reading {
    /// An adjustment's scope has only `value` and a weapon's figures.
    fn term(&self, term: Term) -> i64 {
        self.weapon.as_ref().filter(|_| term != Term::Value).map_or(self.value.into(), |weapon| weapon.figure(term))
    }

    fn stat(&self, _: Subject, stat: Stat) -> i64 {
        self.state.stat(&self.protection, &self.state.pools, stat)
    }

    fn tags(&self, subject: Subject) -> TagSet {
        if subject == Subject::Weapon { self.weapon_tags } else { self.tags }
    }
}
