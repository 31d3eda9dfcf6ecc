//! The tables of minor and major injuries.

use std::fmt;

use super::spans::{Row, Spans};
use crate::dice::{Dice, Distribution};
use crate::input::{Name, Problems, Slot, Text, record};
use crate::notation::{Bonus, Count, Flag, Notation, Number, Pounds, Span, plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Minor,
    Major,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Minor => "minor",
            Self::Major => "major",
        }
    }
}

/// What an injury does to an attribute, as written: "-2", "-1D4" or "x0.5".
#[derive(Clone, Debug, PartialEq)]
pub enum ChangeText {
    Less(Dice),
    Percent(i32),
}

impl Notation for ChangeText {
    fn parse(text: &str) -> Result<Self, String> {
        let text = plain(text);
        if let Some(factor) = text.strip_prefix('x') {
            let percent = Number::parse(factor)?.value * 100.0;
            let is_usable = (0.0..=100.0).contains(&percent) && (percent - percent.round()).abs() < 1e-6;
            return if is_usable {
                Ok(Self::Percent(percent.round() as i32))
            } else {
                Err("is not a whole percentage up to x1".to_owned())
            };
        }
        match text.strip_prefix('-').map(Dice::parse).transpose()? {
            Some(dice)
                if dice.min() >= 0 && dice.constant() >= 0 && (dice.terms().is_empty() || dice.constant() == 0) =>
            {
                Ok(Self::Less(dice))
            }
            _ => Err("is not a plain loss".to_owned()),
        }
    }

    fn wanted() -> String {
        "a loss such as -2 or \"-1D4\", or a factor such as \"x0.5\"".to_owned()
    }
}

impl fmt::Display for ChangeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Less(dice) => write!(f, "-{dice}"),
            Self::Percent(percent) => write!(f, "x{}", f64::from(*percent) / 100.0),
        }
    }
}

record! {
    /// One row of an injury table.
    InjuryFile {
        /// The d100 rolls that give it, such as "15-29".
        roll: Span,
        /// What reports call it.
        name: Name,
        /// The days that it takes to heal, such as "3D4" or "1D6x7".
        days: Dice,
        /// Its effect on Spd.
        spd: ChangeText,
        /// Its effect on P.P.
        pp: ChangeText,
        /// Its effect on P.S.
        ps: ChangeText,
        /// Its effect on P.E.
        pe: ChangeText,
        /// Its effect on attacks a round.
        attacks: ChangeText,
        /// Added to initiative.
        initiative: Bonus,
        /// Added to melee and ranged strikes.
        strike: Bonus,
        /// Added to parries.
        parry: Bonus,
        /// Added to every dodge.
        dodge: Bonus,
        /// Added to skills, in percentage points.
        skills: Bonus,
        /// Whether it halves positive combat bonuses.
        halves_bonuses: Flag,
        /// A weapon heavier than this doubles the pain penalty.
        pain_over: Pounds,
        /// Whether it opens a major wound.
        bleeds: Flag,
        /// An effect that is reported but changes no roll.
        note: Text,
    }
}

/// What an injury does to an attribute: it keeps a percentage, less a fixed loss and a rolled one.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub percent: i32,
    pub loss: i32,
    pub rolled: Option<Box<Distribution>>,
}

impl Change {
    fn new(text: Option<&ChangeText>) -> Self {
        let none = Self { percent: 100, loss: 0, rolled: None };
        match text {
            None => none,
            Some(&ChangeText::Percent(percent)) => Self { percent, ..none },
            Some(ChangeText::Less(dice)) => match dice.as_fixed() {
                Some(loss) => Self { loss, ..none },
                None => Self { rolled: Some(Box::new(Distribution::of(dice))), ..none },
            },
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Injury {
    pub name: String,
    pub days: Distribution,
    /// To Spd, P.P., P.S., P.E. and attacks, in that order.
    pub changes: [Change; 5],
    pub initiative: i32,
    pub strike: i32,
    pub parry: i32,
    pub dodge: i32,
    pub skills: i32,
    pub halves_bonuses: bool,
    pub pain_over: Option<Pounds>,
    pub bleeds: bool,
    /// All its effects in words.
    pub effects: String,
}

impl Injury {
    pub(super) fn table(table: &Slot<Vec<InjuryFile>>, problems: &mut Problems) -> Option<Spans<Self>> {
        let (files, place) = table.found()?;
        let mut rows: Vec<Option<Row<'_, Self>>> = Vec::new();
        for file in files {
            let roll = file.roll.required(&file.place, "roll", problems);
            rows.push(
                roll.zip(Self::new(file, problems)).map(|(&roll, injury)| Row::spanning(&file.place, roll, injury)),
            );
        }
        Spans::new(place, rows, Some(100), problems)
    }

    fn new(file: &InjuryFile, problems: &mut Problems) -> Option<Self> {
        let name = file.name.required(&file.place, "name", problems);
        let days = file.days.required(&file.place, "days", problems);
        let changes = [
            ("Spd", &file.spd),
            ("P.P.", &file.pp),
            ("P.S.", &file.ps),
            ("P.E.", &file.pe),
            ("attacks", &file.attacks),
        ];
        let bonuses = [
            ("initiative", &file.initiative),
            ("strike", &file.strike),
            ("parry", &file.parry),
            ("dodge", &file.dodge),
            ("skills", &file.skills),
        ];
        let [initiative, strike, parry, dodge, skills] =
            bonuses.map(|(_, bonus)| bonus.map(|&Count(bonus)| bonus).unwrap_or(0));
        let halves_bonuses = file.halves_bonuses.get() == Some(&Flag(true));

        let mut effects: Vec<String> =
            changes.iter().filter_map(|(name, change)| change.map(|change| format!("{name} {change}"))).collect();
        effects.extend(bonuses.iter().filter_map(|(name, bonus)| bonus.map(|bonus| format!("{name} {:+}", bonus.0))));
        effects.extend(halves_bonuses.then(|| "bonuses halved".to_owned()));
        effects.extend(file.pain_over.map(|weight| format!("pain over {weight}")));
        effects.extend(file.note.map(Text::to_string));

        Some(Self {
            name: name?.to_string(),
            days: Distribution::of(days?),
            changes: changes.map(|(_, change)| Change::new(change.get())),
            initiative,
            strike,
            parry,
            dodge,
            skills,
            halves_bonuses,
            pain_over: file.pain_over.get().copied(),
            bleeds: file.bleeds.get() == Some(&Flag(true)),
            effects: effects.join(", "),
        })
    }
}
