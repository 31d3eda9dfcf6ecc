//! The levels of play that a report and `--robust` try, whatever tactics a file names.

use crate::ids::Camp;
use crate::input::choice;
use crate::scenario::{Document, Play};

choice! {
    /// How the first side, or its foes, play.
    Style { Careless = "careless", Sensible = "sensible", RuthlessFoes = "ruthless-foes", }
}

impl Style {
    pub fn of(self, document: &Document) -> Document {
        match self {
            Self::Careless => document.with_play(|camp| camp == Camp::PARTY, Play::Careless),
            Self::Sensible => document.with_play(|camp| camp == Camp::PARTY, Play::Sensible),
            Self::RuthlessFoes => document.with_play(|camp| camp != Camp::PARTY, Play::Ruthless),
        }
    }

    /// Its name among the readings of `--robust`.
    pub fn reading(self) -> &'static str {
        match self {
            Self::Careless => "careless play",
            Self::Sensible => "sensible play",
            Self::RuthlessFoes => "ruthless foes",
        }
    }
}
