//! Distances and weapon ranges.

use std::fmt;

use super::number::{Stop, leading, whole};
use super::{Notation, plain, unclear};
use crate::limits;
use crate::words::{grouped, quoted};

/// A distance in whole feet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feet(pub i32);

impl Feet {
    pub const MELEE_REACH: Self = Self(5);
}

/// Reads "2,000 ft (610 m)": a measure, and perhaps the same again in other units, which must agree.
pub(super) fn with_conversion(text: &str, read: impl Fn(&str, Stop) -> Result<f64, String>) -> Result<f64, String> {
    let Some((before, rest)) = text.split_once('(') else {
        return read(text, Stop::Doubtful);
    };
    let (aside, after) = rest.split_once(')').ok_or_else(|| unclear(rest))?;
    let value = read(format!("{}{after}", before.trim_end_matches(['.', ' '])).trim(), Stop::Doubtful)?;
    let other = read(aside.trim().trim_end_matches('.'), Stop::Decimal).map_err(|_| unclear(aside))?;
    let agrees = |other: f64| (other - value).abs() <= 0.1 * value + 1.0;
    // The first figure settles whether a stop in the second groups thousands.
    if agrees(other) || (aside.contains('.') && agrees(other * 1000.0)) {
        Ok(value)
    } else {
        Err(format!("gives two figures that disagree at {}", quoted(aside)))
    }
}

fn in_feet(text: &str, stop: Stop) -> Result<f64, String> {
    let mut text = text;
    for hedge in ["up to ", "about ", "approximately ", "approx. ", "roughly ", "maximum ", "max. ", "max ", "~"] {
        text = text.strip_prefix(hedge).unwrap_or(text);
    }
    let (value, mut unit) = leading(text, stop)?;
    for hedge in ["away", "average", "maximum", "max", "radius"] {
        unit = unit.strip_suffix(hedge).unwrap_or(unit).trim_end_matches([' ', '.']);
    }
    const METER: f64 = 1.0 / 0.3048;
    let feet = match unit {
        "" | "ft" | "foot" | "feet" | "'" => 1.0,
        "yd" | "yds" | "yard" | "yards" => 3.0,
        "mi" | "mile" | "miles" => 5280.0,
        "m" | "meter" | "meters" | "metre" | "metres" => METER,
        "km" | "kilometer" | "kilometers" | "kilometre" | "kilometres" => 1000.0 * METER,
        _ if unit.chars().all(char::is_alphabetic) => return Err(format!("has an unknown unit {}", quoted(unit))),
        _ => return Err(unclear(unit)),
    };
    Ok(value * feet)
}

impl Notation for Feet {
    fn parse(text: &str) -> Result<Self, String> {
        let feet = with_conversion(&plain(text), in_feet)?;
        Ok(Self(whole(feet.round(), 0, limits::FEET.into())? as i32))
    }

    fn wanted() -> String {
        "one distance such as \"2,000 ft\", \"610 m\" or \"1 mile\"".to_owned()
    }
}

impl fmt::Display for Feet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ft", grouped(self.0))
    }
}

/// How far a weapon reaches; `None` is melee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range(pub Option<Feet>);

impl Notation for Range {
    fn parse(text: &str) -> Result<Self, String> {
        let words = plain(text).replace('-', " ");
        if matches!(words.as_str(), "melee" | "mêlée" | "hand to hand" | "hth" | "touch" | "close combat") {
            return Ok(Self(None));
        }
        match Feet::parse(text)? {
            feet if feet < Feet::MELEE_REACH => Err("is shorter than melee reach, 5 ft".to_owned()),
            feet => Ok(Self(Some(feet))),
        }
    }

    fn wanted() -> String {
        format!("{}, or \"melee\"", Feet::wanted())
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(feet) => feet.fmt(f),
            None => f.write_str("melee"),
        }
    }
}

/// How far a power reaches. A touch is melee reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach(pub Feet);

impl Notation for Reach {
    fn parse(text: &str) -> Result<Self, String> {
        if plain(text) == "touch" { Ok(Self(Feet::MELEE_REACH)) } else { Feet::parse(text).map(Self) }
    }

    fn wanted() -> String {
        format!("{}, or \"touch\"", Feet::wanted())
    }
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
