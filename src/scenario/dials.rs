//! The figures of a scenario that a population draws anew.

use super::Document;
use super::keys::{Listed, Owner, Target};
use crate::input::{Place, Result};
use crate::limits;

/// Each with the field that holds what is left of it at the start.
const POOLS: [(&str, Option<&str>); 6] = [
    ("hp", Some("hp_left")),
    ("sdc", Some("sdc_left")),
    ("mdc", Some("mdc_left")),
    ("armor.mdc", Some("armor.left")),
    ("armor.sdc", Some("armor.left")),
    ("force_field", None),
];
const BONUSES: [&str; 5] = ["initiative", "strike", "ranged_strike", "parry", "dodge"];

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
    pub kind: DialKind,
    /// In the file.
    pub value: i32,
    target: Target,
    /// For a pool that starts damaged, the field and what is left.
    left: Option<(Target, i32)>,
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
        let distance = |owner: Owner, fight: usize| Dial {
            key: if fight == 0 { "distance".into() } else { format!("{}.distance", self.scenario.fights[fight].name) },
            kind: DialKind::Distance,
            value: self.scenario.fights[fight].distance.0,
            target: Target { owner, path: "distance".to_owned() },
            left: None,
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

    fn dials_of(&self, listed: Listed) -> Vec<Dial> {
        let (sheet, owner) = (self.sheet(listed), Owner::Fighter(listed));
        let numbers = self.numbers(owner);
        let field = |path: &str| {
            let value = numbers.iter().find(|(own, _)| own == path)?.1?;
            Some((Target { owner, path: path.to_owned() }, value))
        };
        let dial = |path: &str, kind: DialKind| {
            field(path).map(|(target, value)| Dial { key: self.file.key_of(&target), kind, value, target, left: None })
        };
        let pool = |&(path, left): &(&str, Option<&str>)| {
            let whole = dial(path, DialKind::Pool).filter(|pool| pool.value > 0)?;
            let is_written = |left: &&str| self.file.fighter_of(listed).gives_left(left);
            Some(Dial { left: left.filter(is_written).and_then(field), ..whole })
        };
        let dodges = [sheet.auto_dodge.map(|_| "auto_dodge"), sheet.gunfire_dodge.map(|_| "gunfire_dodge")];
        let bonuses = BONUSES.into_iter().chain(dodges.into_iter().flatten());
        POOLS.iter().filter_map(pool).chain(bonuses.filter_map(|path| dial(path, DialKind::Bonus))).collect()
    }

    /// This scenario with each of its dials at a value. A damaged pool keeps the share that is left of it.
    pub fn dialled(&self, dials: &[Dial], values: &[i32], place: &Place) -> Result<Self> {
        let mut file = self.file.clone();
        for (dial, &value) in dials.iter().zip(values).filter(|(dial, value)| dial.value != **value) {
            file.set(&dial.target, &self.written_number(&dial.target, value.into()), &dial.key, place)?;
            if let Some((target, left)) = &dial.left {
                let scaled = i64::from(*left) * i64::from(value) / i64::from(dial.value);
                file.set(target, &scaled.max((*left).min(1).into()).to_string(), &dial.key, place)?;
            }
        }
        self.with_file(file)
    }
}

impl super::FighterFile {
    fn gives_left(&self, path: &str) -> bool {
        match path {
            "hp_left" => self.hp_left.is_given(),
            "sdc_left" => self.sdc_left.is_given(),
            "mdc_left" => self.mdc_left.is_given(),
            _ => self.armor.get().is_some_and(|armor| armor.left.is_given()),
        }
    }
}
