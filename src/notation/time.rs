//! Lengths of time.

use std::fmt;

use super::number::{Stop, leading, whole};
use super::{Notation, plain, unclear};
use crate::limits;
use crate::words::counted;

/// A time in whole minutes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Minutes(pub u32);

impl Minutes {
    pub const HOUR: Self = Self(60);
    pub const DAY: Self = Self(24 * 60);
}

impl Notation for Minutes {
    fn parse(text: &str) -> Result<Self, String> {
        let text = plain(text);
        if matches!(text.as_str(), "0" | "at once" | "immediately" | "now") {
            return Ok(Self(0));
        }
        let mut rest = text.strip_prefix("about ").unwrap_or(&text);
        let (mut minutes, mut last_unit) = (0.0, f64::INFINITY);
        loop {
            let (value, after) = leading(rest, Stop::Doubtful)?;
            let (name, tail) = after.split_at(after.bytes().take_while(u8::is_ascii_alphabetic).count());
            let unit = match name {
                "s" | "sec" | "secs" | "second" | "seconds" => 1.0 / 60.0,
                "round" | "rounds" | "melee" | "melees" => 0.25,
                "m" | "min" | "mins" | "minute" | "minutes" => 1.0,
                "h" | "hr" | "hrs" | "hour" | "hours" => 60.0,
                "d" | "day" | "days" => 1440.0,
                "week" | "weeks" => 10_080.0,
                "" if tail.is_empty() => return Err("has no unit".to_owned()),
                _ => return Err(unclear(after)),
            };
            if unit >= last_unit {
                return Err(unclear(rest));
            }
            (minutes, last_unit) = (minutes + value * unit, unit);
            rest = tail.trim_start_matches([' ', ',', '.']).trim_start_matches("and ");
            if rest.is_empty() {
                return whole(minutes, 0, limits::MINUTES.into())
                    .map(|minutes| Self(minutes as u32))
                    .map_err(|cause| format!("{cause} when counted in minutes"));
            }
            if rest.starts_with('-') {
                return Err(unclear(rest));
            }
        }
    }

    fn wanted() -> String {
        "a time such as \"5 min\", \"2 hours\" or \"1 day\"".to_owned()
    }
}

impl fmt::Display for Minutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (days, hours, minutes) = (self.0 / Self::DAY.0, self.0 / 60 % 24, self.0 % 60);
        let parts = [
            (days > 0).then(|| counted(days, "day")),
            (hours > 0).then(|| counted(hours, "hour")),
            (minutes > 0 || self.0 == 0).then(|| format!("{minutes} min")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<String>>().join(" "))
    }
}

/// When care arrives; `None` is never.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrival(pub Option<Minutes>);

impl Notation for Arrival {
    fn parse(text: &str) -> Result<Self, String> {
        if plain(text) == "never" { Ok(Self(None)) } else { Minutes::parse(text).map(|time| Self(Some(time))) }
    }

    fn wanted() -> String {
        format!("{}, or \"never\"", Minutes::wanted())
    }
}

impl fmt::Display for Arrival {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(time) => time.fmt(f),
            None => f.write_str("never"),
        }
    }
}
