//! Numbers: 2,000 and 1,5 and 1/2 and "five".

use std::fmt;

use super::{Notation, plain, unclear};
use crate::limits;
use crate::words::{grouped, quoted};

const WORDS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];

/// Whether "1.200" might be twelve hundred.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stop {
    Doubtful,
    Decimal,
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The unsigned number that `plain` text starts with, and the rest.
pub(super) fn leading(text: &str, stop: Stop) -> Result<(f64, &str), String> {
    let text = text.trim_start();
    for (phrase, value) in [("half a ", 0.5), ("half an ", 0.5), ("a ", 1.0), ("an ", 1.0)] {
        if let Some(rest) = text.strip_prefix(phrase) {
            return Ok((value, rest));
        }
    }
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    if let Some(value) = WORDS.iter().position(|known| *known == word) {
        return Ok((value as f64, rest.trim_start()));
    }
    if text.starts_with('-') {
        return Err("is negative".to_owned());
    }
    let (value, rest) = in_digits(text, stop)?;
    // "1/2" and "1 1/2"; but "4/8" is more likely two alternatives.
    let part = |text: &str| {
        let parts = [("1/2", 0.5), ("1/4", 0.25), ("3/4", 0.75), ("1/3", 1.0 / 3.0), ("2/3", 2.0 / 3.0)];
        parts.into_iter().find(|(written, _)| text.strip_prefix(written).is_some_and(|rest| digits(rest) == 0))
    };
    Ok(match (part(text), part(rest)) {
        (Some((written, share)), _) => (share, text[written.len()..].trim_start()),
        (_, Some((written, share))) => (value + share, rest[written.len()..].trim_start()),
        _ => (value, rest),
    })
}

fn in_digits(text: &str, stop: Stop) -> Result<(f64, &str), String> {
    let mut end = digits(text);
    let mut written = text[..end].to_owned();
    let may_group = (1..=3).contains(&end) && !text.starts_with('0');
    let group_at = |at: usize, mark: char| text[at..].strip_prefix(mark).is_some_and(|rest| digits(rest) == 3);
    let mark = [',', ' ', '_', '\'', '.'].into_iter().find(|&mark| may_group && group_at(end, mark));
    // One stop could be either; a second, or a decimal comma after it, settles that it groups.
    let lone_stop = mark == Some('.') && text[end + 4..].strip_prefix(['.', ',']).is_none_or(|rest| digits(rest) == 0);
    if lone_stop && stop == Stop::Doubtful {
        return Err(format!("could mean thousands or decimals at {}", quoted(&text[..end + 4])));
    }
    while mark.is_some_and(|mark| !lone_stop && group_at(end, mark)) {
        written.push_str(&text[end + 1..end + 4]);
        end += 4;
    }
    if let Some(decimals) = text[end..].strip_prefix(['.', ',']).map(digits).filter(|&count| count > 0) {
        written.push('.');
        written.push_str(&text[end + 1..end + 1 + decimals]);
        end += 1 + decimals;
    }
    if let Some(power) = text[end..].strip_prefix('e').filter(|_| end > 0) {
        let sign = usize::from(power.starts_with(['+', '-']));
        if digits(&power[sign..]) > 0 {
            let length = 1 + sign + digits(&power[sign..]);
            written.push_str(&text[end..end + length]);
            end += length;
        }
    }
    let value: f64 = written.parse().map_err(|_| unclear(text))?;
    if value.is_finite() { Ok((value, text[end..].trim_start())) } else { Err("is too large".to_owned()) }
}

/// Like `leading`, after an optional sign.
pub(super) fn signed(text: &str, stop: Stop) -> Result<(f64, &str), String> {
    match text.strip_prefix('-') {
        Some(rest) => leading(rest, stop).map(|(value, rest)| (-value, rest)),
        None => leading(text.strip_prefix('+').unwrap_or(text), stop),
    }
}

/// The value as an integer within the bounds.
pub(super) fn whole(value: f64, min: i64, max: i64) -> Result<i64, String> {
    if value < min as f64 {
        Err(format!("is under {}", grouped(min)))
    } else if value > max as f64 {
        Err(format!("is over the limit of {}", grouped(max)))
    } else if (value - value.round()).abs() > 1e-6 {
        Err("is not a whole number".to_owned())
    } else {
        Ok(value.round() as i64)
    }
}

/// Any number, with or without a percent sign: "5%" is 0.05.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub is_percent: bool,
}

impl Notation for Number {
    fn parse(text: &str) -> Result<Self, String> {
        let text = plain(text);
        match signed(&text, Stop::Decimal)? {
            (value, "") => Ok(Self { value, is_percent: false }),
            (value, "%" | "percent" | "per cent" | "points") => Ok(Self { value: value / 100.0, is_percent: true }),
            (_, rest) => Err(unclear(rest)),
        }
    }

    fn wanted() -> String {
        "a number such as 2.5, or a percentage such as 5%".to_owned()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_percent { write!(f, "{}%", (self.value * 1e11).round() / 1e9) } else { write!(f, "{}", self.value) }
    }
}

/// A share of one, written as a percentage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction(pub f64);

impl Notation for Fraction {
    fn parse(text: &str) -> Result<Self, String> {
        match Number::parse(text)? {
            Number { value, .. } if value < 0.0 => Err("is negative".to_owned()),
            Number { value, is_percent: false } if value != 0.0 => Err("could be a share or a percentage".to_owned()),
            Number { value, .. } if value > 1.0 => Err("is over 100%".to_owned()),
            Number { value, .. } => Ok(Self(value)),
        }
    }

    fn wanted() -> String {
        "a percentage with its sign, such as \"0.5%\"".to_owned()
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Number { value: self.0, is_percent: true }.fmt(f)
    }
}

/// A number of trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trials(pub u64);

impl Notation for Trials {
    fn parse(text: &str) -> Result<Self, String> {
        let text = plain(text);
        let (value, rest) = leading(&text, Stop::Doubtful)?;
        let scale = match rest {
            "" => 1.0,
            "k" | "thousand" => 1e3,
            "m" | "million" => 1e6,
            "b" | "g" | "billion" => 1e9,
            _ => return Err(unclear(rest)),
        };
        Ok(Self(whole(value * scale, 1, limits::TRIALS as i64)? as u64))
    }

    fn wanted() -> String {
        "a number of trials such as 200000, 1e6 or 1M".to_owned()
    }
}

impl fmt::Display for Trials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
