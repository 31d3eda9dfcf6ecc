//! Characters pasted as books and forums print them.
//!
//! `lines` undoes the layout, `clauses` finds labels and values, and a `Reader` gives each to the thing that it is
//! about. What is not understood is listed as left.

mod armor;
mod bonuses;
mod clauses;
mod lines;
mod reader;
mod stats;
mod tables;
mod weapons;

pub use armor::gives_pool;
use reader::Reader;

use super::Found;
use super::draft::Draft;
use super::labels::Section;
use crate::input::{Error, Place, Result, Source};

const MOST_BYTES: usize = 30_000;

pub fn read(text: &str, name: &str) -> Result<Found> {
    if text.len() > MOST_BYTES {
        let message = format!("{name} is over the limit of {MOST_BYTES} bytes for stat blocks");
        return Err(Error::usage(message, "paste fewer characters at a time"));
    }
    let source = Source::new(name, text, None);
    let lines = lines::lines(text);
    let mut found = Found::default();
    let mut rest = &lines[..];
    loop {
        let mut reader = Reader::through(&source, rest);
        // That another character has begun shows only some lines into it.
        let end = reader.next_character.unwrap_or(rest.len());
        if end < rest.len() {
            reader = Reader::through(&source, &rest[..end]);
        }
        reader.finish(&mut found);
        rest = &rest[end..];
        if rest.is_empty() {
            return Ok(found);
        }
    }
}

/// Reads a roster's cell or a JSON string as if it stood under a heading. Gives what it did not understand.
pub fn read_phrases(fighter: &mut Draft, section: Section, place: &Place, text: &str) -> Vec<String> {
    if text.len() > MOST_BYTES {
        return vec![text.to_owned()];
    }
    Reader::read_phrases(fighter, section, place, &text.replace('\n', "; "))
}
