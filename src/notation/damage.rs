//! Dice, and the damage and pools that are written with them.

use std::fmt;

use super::number::{Stop, leading, whole};
use super::{Notation, plain, unclear};
use crate::dice::{Dice, Term};
use crate::limits;
use crate::words::quoted;

/// Ordinary or mega-damage points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Sdc,
    Mega,
}

impl Unit {
    /// As it is written after a pool's figure.
    pub fn capacity(self) -> &'static str {
        match self {
            Self::Sdc => "S.D.C.",
            Self::Mega => "M.D.C.",
        }
    }
}

/// The whole number that the text starts with, if it starts with a digit.
fn integer(text: &str) -> Result<Option<(u32, &str)>, String> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let (value, rest) = leading(text, Stop::Doubtful)?;
    Ok(Some((whole(value, 0, limits::DICE_TOTAL)? as u32, rest)))
}

fn multiplier(text: &str) -> Result<(Option<u32>, &str), String> {
    let Some(after) = text.strip_prefix('x') else { return Ok((None, text)) };
    match integer(after.trim_start())? {
        Some((0, _)) => Err("multiplies by 0".to_owned()),
        Some((factor, rest)) => Ok((Some(factor), rest)),
        None => Err(format!("is unfinished at {}", quoted(text))),
    }
}

/// The 4 of "4x1d6", or else 1, and the rest. As in dice rollers, it multiplies one roll.
fn leading_multiplier(text: &str) -> Result<(u32, &str), String> {
    let Some((factor, after)) = integer(text)? else { return Ok((1, text)) };
    let dice = after.strip_prefix('x').map(str::trim_start).filter(|dice| {
        let faces = dice.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('d');
        faces.is_some_and(|faces| faces.starts_with(|c: char| c.is_ascii_digit() || c == '%'))
    });
    match dice {
        Some(_) if factor == 0 => Err("multiplies by 0".to_owned()),
        Some(dice) => Ok((factor, dice)),
        None => Ok((1, text)),
    }
}

/// The dice that `plain` text starts with, and the rest.
fn leading_dice(text: &str) -> Result<(Dice, &str), String> {
    let (mut terms, mut constant): (Vec<Term>, i64) = (Vec::new(), 0);
    let bracketed = text.starts_with('(');
    let (mut rest, mut sign) = (text[usize::from(bracketed)..].trim_start(), 1);
    for position in 0.. {
        let term_text = rest;
        let (times, after) = leading_multiplier(rest)?;
        let count = integer(after)?;
        rest = count.map_or(after, |(_, after)| after);
        let faces = match rest.strip_prefix('d').map(str::trim_start) {
            Some(after) => {
                after.strip_prefix('%').map_or_else(|| integer(after), |after| Ok(Some((100, after.trim_start()))))?
            }
            None => None,
        };
        rest = faces.map_or(rest, |(_, after)| after);
        let exploding = rest.strip_prefix('!').filter(|_| faces.is_some());
        let (factor, after) = multiplier(exploding.map_or(rest, str::trim_start))?;
        rest = after;
        match (count.map(|(count, _)| count), faces.map(|(faces, _)| faces)) {
            (None, None) if position == 0 => return Err("does not start with dice".to_owned()),
            (None, None) if term_text.is_empty() => return Err("is unfinished".to_owned()),
            (None, None) => return Err(format!("has an unknown term {}", quoted(term_text))),
            (Some(0), Some(_)) => return Err("has no dice".to_owned()),
            (_, Some(0)) => return Err("has a die with no faces".to_owned()),
            (_, Some(_)) if sign < 0 => return Err(format!("is a span or subtracts dice at {}", quoted(term_text))),
            (count, Some(faces)) => {
                let multiplier = factor.unwrap_or(1).saturating_mul(times);
                terms.push(Term { count: count.unwrap_or(1), faces, multiplier, explodes: exploding.is_some() })
            }
            (Some(_), None) if factor.is_some() => {
                return Err(format!("multiplies a plain number at {}; is a D misread as a digit?", quoted(term_text)));
            }
            (Some(_), None) if sign < 0 && terms.is_empty() => return Err("is a span, not one value".to_owned()),
            (Some(number), None) => constant += sign * i64::from(number),
        }
        let Some(after) = rest.strip_prefix(['+', '-']) else { break };
        (sign, rest) = (if rest.starts_with('-') { -1 } else { 1 }, after.trim_start());
        // Dice rollers write a penalty as "+ -1".
        if let Some(after) = rest.strip_prefix('-').filter(|_| !terms.is_empty()) {
            (sign, rest) = (-sign, after.trim_start());
        }
    }
    let mut dice = Dice::new(terms, constant)?;
    if bracketed {
        let (factor, after) = multiplier(rest.strip_prefix(')').ok_or_else(|| unclear(rest))?.trim_start())?;
        let factor = factor.unwrap_or(1);
        let terms =
            dice.terms().iter().map(|term| Term { multiplier: term.multiplier.saturating_mul(factor), ..*term });
        (dice, rest) = (Dice::new(terms.collect(), constant * i64::from(factor))?, after);
    }
    Ok((dice, rest))
}

/// The unit that the words after some dice name, if any. `per` lists what may follow "per".
fn unit_in(rest: &str, per: &[&str]) -> Result<Option<Unit>, String> {
    let joined = rest
        .replace("m. d", "md")
        .replace("s. d", "sd")
        .replace("d. c", "dc")
        .replace("mega-", "mega ")
        .replace("per single", "per")
        .replace("single ", "per ");
    let spaced = joined.replace('.', "").replace(['(', ')'], " ");
    let mut words = spaced.split_whitespace().peekable();
    let mut unit: Option<Unit> = None;
    while let Some(word) = words.next() {
        let named = match word {
            "md" | "mdc" | "mega" | "megadamage" => Unit::Mega,
            "sd" | "sdc" => Unit::Sdc,
            "damage" | "dmg" | "point" | "points" | "pts" | "of" | "each" => continue,
            "per" | "a" if words.peek().is_some_and(|next| per.contains(next)) => {
                while words.next_if(|next| per.contains(next)).is_some() {}
                continue;
            }
            _ => return Err(unclear(rest)),
        };
        if unit.replace(named).is_some_and(|earlier| earlier != named) {
            return Err("names both M.D. and S.D.C.".to_owned());
        }
    }
    Ok(unit)
}

fn dice_and_unit(text: &str, per: &[&str]) -> Result<(Dice, Option<Unit>), String> {
    let text = plain(text);
    if text.starts_with('-') {
        return Err("is negative".to_owned());
    }
    let (dice, rest) = leading_dice(&text)?;
    Ok((dice, unit_in(rest, per)?))
}

impl Notation for Dice {
    fn parse(text: &str) -> Result<Self, String> {
        match leading_dice(&plain(text))? {
            (dice, "") => Ok(dice),
            (_, rest) => Err(unclear(rest)),
        }
    }

    fn wanted() -> String {
        "dice such as \"3D4\", or a number".to_owned()
    }
}

/// The dice of an attack, with their unit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Damage {
    pub dice: Dice,
    pub unit: Unit,
}

impl Notation for Damage {
    fn parse(text: &str) -> Result<Self, String> {
        let per = ["blast", "shot", "hit", "burst", "pulse", "strike", "missile", "attack", "bolt", "arrow", "grenade"];
        let (dice, unit) = dice_and_unit(text, &per)?;
        Ok(Self { dice, unit: unit.unwrap_or(Unit::Sdc) })
    }

    fn wanted() -> String {
        "one roll such as \"3D6\" (S.D.C.), \"2D6+3 M.D.\" or \"1D4x10 M.D.\"".to_owned()
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.dice, if self.unit == Unit::Mega { " M.D." } else { "" })
    }
}

/// Points that are fixed, or rolled for each trial. A unit may follow if it is the field's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoolDice<const MEGA: bool>(pub Dice);

impl<const MEGA: bool> Notation for PoolDice<MEGA> {
    fn parse(text: &str) -> Result<Self, String> {
        let own = if MEGA { Unit::Mega } else { Unit::Sdc };
        match dice_and_unit(text, &[])? {
            (_, Some(unit)) if unit != own => Err(format!("is in {}, which this field is not", unit.capacity())),
            (dice, _) if dice.min() < 0 => Err("can come to less than 0".to_owned()),
            (dice, _) => Ok(Self(dice)),
        }
    }

    fn wanted() -> String {
        "a number such as 30, or dice such as \"3D6+10\"".to_owned()
    }
}

impl<const MEGA: bool> fmt::Display for PoolDice<MEGA> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a fighter regains each round: M.D.C. for a creature, and otherwise Hit Points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Regeneration {
    pub dice: Dice,
    /// That of the body, if the text names one.
    pub unit: Option<Unit>,
}

impl Notation for Regeneration {
    fn parse(text: &str) -> Result<Self, String> {
        let text = plain(text).replace("melee round", "round");
        let bare =
            ["hit points", "hit point", "h.p", "hp"].iter().fold(text.clone(), |text, name| text.replace(name, ""));
        match dice_and_unit(&bare, &["round", "melee"])? {
            (_, Some(Unit::Sdc)) => Err("is in S.D.C., but only M.D.C. and Hit Points regenerate".to_owned()),
            (_, Some(Unit::Mega)) if bare != text => Err("names both M.D.C. and Hit Points".to_owned()),
            (dice, unit) => Ok(Self { dice, unit: unit.or((bare != text).then_some(Unit::Sdc)) }),
        }
    }

    fn wanted() -> String {
        "dice of M.D.C. or Hit Points a round, such as \"1D10\"".to_owned()
    }
}

impl fmt::Display for Regeneration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.dice.fmt(f)
    }
}

/// How long something lasts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rounds(pub Dice);

impl Notation for Rounds {
    fn parse(text: &str) -> Result<Self, String> {
        let dice = match leading_dice(&plain(text))? {
            (dice, "" | "round" | "rounds" | "melee" | "melees" | "melee round" | "melee rounds") => dice,
            (_, rest) => return Err(unclear(rest)),
        };
        match dice.max() {
            ..1 => Err("is less than one round".to_owned()),
            most if most > limits::ROUNDS.into() => Err(format!("is over the limit of {} rounds", limits::ROUNDS)),
            _ => Ok(Self(dice)),
        }
    }

    fn wanted() -> String {
        "a number of rounds, or dice such as \"1D4\"; a minute is 4 rounds".to_owned()
    }
}

impl fmt::Display for Rounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
