//! The figures of a scenario that a population draws anew.

use super::Document;
use super::keys::{Listed, Owner, Target};
use crate::combat::Fighter;
use crate::input::{Name, Place, Result};
use crate::limits;
use crate::words::possessive;

/// By key, and in words.
const POOLS: [(&str, &str); 6] = [
    ("hp", "Hit Points"),
    ("sdc", "S.D.C."),
    ("mdc", "M.D.C."),
    ("armor.mdc", "armor"),
    ("armor.sdc", "armor"),
    ("force_field", "force field"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialKind {
    Pool,
    Bonus,
    Distance,
}

#[derive(Clone, Debug)]
pub struct Dial {
    /// As `--vary` names it.
    pub key: String,
    /// "Ann's dodge (Red)".
    pub phrase: String,
    pub kind: DialKind,
    /// In the file.
    pub value: i32,
    target: Target,
}

impl Dial {
    /// The nearest value that a file could have.
    pub fn within_limits(&self, value: i64) -> i32 {
        let (least, most) = match self.kind {
            DialKind::Pool => (1, limits::POOL),
            DialKind::Bonus => (-limits::BONUS, limits::BONUS),
            DialKind::Distance => (0, limits::FEET),
        };
        value.clamp(least.into(), most.into()) as i32
    }
}

impl Document {
    pub fn dials(&self) -> Vec<Dial> {
        let distance = |owner: Owner, index: usize| {
            let fight = &self.scenario.fights[index];
            let (key, phrase) = match index {
                0 => ("distance".to_owned(), "Distance".to_owned()),
                _ => (format!("{}.distance", fight.name), format!("Distance in {}", fight.name)),
            };
            let target = Target { owner, path: "distance".to_owned() };
            Dial { key, phrase, kind: DialKind::Distance, value: fight.distance.0, target }
        };
        let later = self.file.next.items().iter().enumerate().filter(|(_, next)| next.distance.is_given());
        let mut dials = vec![distance(Owner::Scenario, 0)];
        dials.extend(later.map(|(index, _)| distance(Owner::Next(index), index + 1)));
        for camp in self.scenario.camps() {
            let side = self.scenario.side(camp);
            for (entry, _) in side.fighters.iter().enumerate().filter(|(_, (_, copies))| !copies.is_empty()) {
                dials.extend(self.dials_of(Listed { camp, entry }));
            }
        }
        dials
    }

    /// Bonuses that the fighter can have no use for are left out, so that none is taken for a cause.
    fn dials_of(&self, listed: Listed) -> Vec<Dial> {
        let (sheet, owner) = (self.sheet(listed), Owner::Fighter(listed));
        let numbers = self.numbers(owner);
        let name = self.file.fighter_of(listed).name.map(Name::to_string).unwrap_or_default();
        let side = &self.scenario.side(listed.camp).name;
        let aside = if *side == name { String::new() } else { format!(" ({side})") };
        let dial = |path: &str, noun: &str, kind: DialKind| {
            let value = numbers.iter().find(|(own, _)| own == path)?.1?;
            let target = Target { owner, path: path.to_owned() };
            let phrase = format!("{} {noun}{aside}", possessive(&name));
            Some(Dial { key: self.file.key_of(&target), phrase, kind, value, target })
        };
        let foes = self.scenario.camps().filter(|camp| camp.side() != listed.camp.side());
        let faces_melee = foes.flat_map(|camp| self.scenario.side(camp).sheets()).any(Fighter::has_melee_weapon);
        let bonuses = [
            ("initiative", "initiative", true),
            ("strike", "melee strike", sheet.has_melee_weapon()),
            ("ranged_strike", "ranged strike", sheet.weapons.iter().any(|weapon| weapon.range.is_some())),
            ("parry", "parry", faces_melee),
            ("dodge", "dodge", true),
            ("auto_dodge", "automatic dodge", sheet.auto_dodge.is_some()),
            ("gunfire_dodge", "dodge against gunfire", sheet.gunfire_dodge.is_some()),
        ];
        let bonuses = bonuses.into_iter().filter(|(.., has_use)| *has_use);
        let pools = POOLS.iter().filter_map(|(path, noun)| dial(path, noun, DialKind::Pool));
        let pools = pools.filter(|pool| pool.value > 0);
        pools.chain(bonuses.filter_map(|(path, noun, _)| dial(path, noun, DialKind::Bonus))).collect()
    }

    /// This scenario with each of its dials at a value.
    pub fn dialled(&self, dials: &[Dial], values: &[i32], place: &Place) -> Result<Self> {
        let mut file = self.file.clone();
        for (dial, &value) in dials.iter().zip(values).filter(|(dial, value)| dial.value != **value) {
            for (target, value) in self.renumbered(&dial.target, value.into()) {
                file.set(&target, &value, &dial.key, place)?;
            }
        }
        self.with_file(file)
    }
}
