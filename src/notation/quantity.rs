//! Whole numbers with bounds, and the words that may follow them.

use std::fmt;

use serde_json::{Value as Json, json};

use super::number::{Stop, leading, signed, whole};
use super::{Notation, plain, unclear};
use crate::limits;
use crate::words::grouped;

fn bounded(text: &str, suffixes: &[&str], min: i32, max: i32) -> Result<i32, String> {
    let text = plain(text);
    let (value, rest) = signed(&text, Stop::Doubtful)?;
    // The books write "five (5)".
    if !(rest.is_empty() || suffixes.contains(&rest) || rest == format!("({value})")) {
        return Err(unclear(rest));
    }
    Ok(whole(value, min.into(), max.into())? as i32)
}

macro_rules! whole_number {
    ($(#[$doc:meta])* $name:ident, $suffixes:expr, $noun:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<const MIN: i32, const MAX: i32>(pub i32);

        impl<const MIN: i32, const MAX: i32> Notation for $name<MIN, MAX> {
            fn parse(text: &str) -> Result<Self, String> {
                bounded(text, $suffixes, MIN, MAX).map(Self)
            }

            fn wanted() -> String {
                // What can be negative is no share of anything, though it may have a percent sign.
                let noun = if MIN < 0 { "a whole number" } else { $noun };
                format!("{noun} from {} to {}", grouped(MIN), grouped(MAX))
            }

            fn schema_hint() -> Json {
                json!({ "type": ["integer", "string"], "minimum": MIN, "maximum": MAX })
            }
        }

        impl<const MIN: i32, const MAX: i32> fmt::Display for $name<MIN, MAX> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

whole_number!(
    /// A whole number within bounds.
    Count, &[], "a whole number"
);
whole_number!(
    /// A whole percentage within bounds; the sign may be left out.
    Percent, &["%", "percent", "per cent"], "a whole percentage"
);

/// A bonus or a penalty to a roll.
pub type Bonus = Count<{ -limits::BONUS }, { limits::BONUS }>;

/// Yes or no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag(pub bool);

impl Notation for Flag {
    fn parse(text: &str) -> Result<Self, String> {
        match plain(text).as_str() {
            "true" | "yes" | "y" | "on" | "1" => Ok(Self(true)),
            "false" | "no" | "n" | "off" | "0" => Ok(Self(false)),
            _ => Err("is neither true nor false".to_owned()),
        }
    }

    fn wanted() -> String {
        "true or false".to_owned()
    }

    fn schema_hint() -> Json {
        json!({ "type": ["boolean", "string"] })
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A number of shots or clips, or no limit on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Supply(pub Option<u32>);

impl Notation for Supply {
    fn parse(text: &str) -> Result<Self, String> {
        const NOUNS: &[&str] = &[
            "shot",
            "shots",
            "round",
            "rounds",
            "blast",
            "blasts",
            "missile",
            "missiles",
            "charges",
            "arrows",
            "grenades",
            "clip",
            "clips",
            "e-clip",
            "e-clips",
            "eclip",
            "magazine",
            "magazines",
            "spare",
            "total",
            "standard",
            "per",
            "in",
            "a",
            "an",
            "each",
        ];
        let text = plain(text);
        let endless = text.trim_start_matches("effectively ").trim_start_matches("virtually ");
        if matches!(endless, "unlimited" | "infinite" | "∞") {
            return Ok(Self(None));
        }
        let (value, rest) = if text == "none" { (0.0, "") } else { leading(&text, Stop::Doubtful)? };
        // After "total", a clause can only say how the total is divided.
        let rest = match rest.split_once([';', ',', '(']) {
            Some((head, detail))
                if head.trim().ends_with("total") && detail.contains("each") && !detail.contains(" or ") =>
            {
                head
            }
            _ => rest,
        };
        if !rest.split_whitespace().all(|word| NOUNS.contains(&word)) || rest.trim().ends_with("each") {
            return Err(unclear(rest));
        }
        Ok(Self(Some(whole(value, 0, limits::PAYLOAD.into())? as u32)))
    }

    fn wanted() -> String {
        "one count such as 20 or \"20 shots\", or \"unlimited\"".to_owned()
    }
}

impl fmt::Display for Supply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(count) => count.fmt(f),
            None => f.write_str("unlimited"),
        }
    }
}

/// A weight, kept in tenths of a pound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pounds(u32);

impl Pounds {
    /// Rounded down.
    pub fn whole(self) -> i32 {
        (self.0 / 10) as i32
    }
}

impl Notation for Pounds {
    fn parse(text: &str) -> Result<Self, String> {
        let text = plain(text);
        let in_pounds = |text: &str, stop: Stop| match leading(text, stop)? {
            (value, "" | "lb" | "lbs" | "pound" | "pounds") => Ok(value),
            (value, "kg" | "kilos" | "kilograms") => Ok(value / 0.453_592_37),
            (_, rest) => Err(unclear(rest)),
        };
        let pounds = super::distance::with_conversion(&text, in_pounds)?;
        whole(pounds.round(), 0, 100_000)?;
        Ok(Self((pounds * 10.0).round() as u32))
    }

    fn wanted() -> String {
        "a weight such as 7 or \"7 lb\"".to_owned()
    }
}

impl fmt::Display for Pounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} lb", f64::from(self.0) / 10.0)
    }
}

/// The rolls or scores that one row of a table covers, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: i32,
    pub last: i32,
}

impl Notation for Span {
    fn parse(text: &str) -> Result<Self, String> {
        let text = plain(text).replace("..", "-").replace(" to ", "-");
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        let end = |end: &str| if end.trim() == "00" { Ok(100) } else { bounded(end, &[], 1, limits::ATTRIBUTE) };
        let (first, last) = (end(first)?, end(last)?);
        if first <= last { Ok(Self { first, last }) } else { Err("runs backward".to_owned()) }
    }

    fn wanted() -> String {
        "a span such as \"15-29\", or one number".to_owned()
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { self.first.fmt(f) } else { write!(f, "{}-{}", self.first, self.last) }
    }
}
