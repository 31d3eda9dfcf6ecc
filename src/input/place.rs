//! Where a value was written.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::words::printable;

/// A text that values are read from.
#[derive(Debug)]
pub struct Source {
    /// As messages show it: a path, a built-in name or a flag.
    pub name: String,
    /// Empty if there are no lines to point at.
    pub text: String,
    /// What paths in the text are relative to; `None` for built-in texts, which name no files.
    pub folder: Option<PathBuf>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>, folder: Option<&Path>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), folder: folder.map(Path::to_owned) })
    }
}

/// A position in a source.
#[derive(Clone, Debug)]
pub struct Place {
    source: Arc<Source>,
    offset: usize,
    /// The bytes to underline; 0 just points.
    length: usize,
}

impl Place {
    pub fn new(source: &Arc<Source>, offset: usize) -> Self {
        Self { source: Arc::clone(source), offset: source.text.floor_char_boundary(offset), length: 0 }
    }

    /// A place with a name but no lines, such as a flag or a cell of a sheet.
    pub fn named(name: impl Into<String>) -> Self {
        Self::new(&Source::new(name, "", Some(Path::new(""))), 0)
    }

    /// The place of a span of `text`, the value that was written here.
    pub fn within(&self, text: &str, span: Range<usize>) -> Self {
        if self.source.text.is_empty() {
            let source = Source::new(&self.source.name, text, None);
            return Self { length: span.len(), ..Self::new(&source, span.start) };
        }
        // Quotes, escapes and joined lines only add to what the file holds, so the text's characters are there in order.
        let mut written = self.source.text[self.offset..].char_indices().map(|(at, c)| (self.offset + at, c));
        let visible = text.char_indices().filter(|(_, c)| !c.is_whitespace());
        let found = visible.map_while(|(at, c)| Some((at, written.find(|&(_, own)| own == c)?.0, c.len_utf8())));
        let mut place = self.clone();
        for (at, offset, width) in found.take_while(|&(at, ..)| at < span.end) {
            if at < span.start {
                place.offset = offset + width;
                continue;
            }
            if place.length == 0 {
                place.offset = offset;
            }
            place.length = offset + width - place.offset;
        }
        place
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// What it underlines in its source's text, in UTF-16 units, as a browser counts.
    pub fn span(&self) -> Option<Range<usize>> {
        let text = &self.source.text;
        let units = |bytes: usize| text[..text.floor_char_boundary(bytes)].encode_utf16().count();
        (!text.is_empty()).then(|| units(self.offset)..units(self.offset + self.length))
    }

    pub fn order(&self) -> (String, usize) {
        (if self.source.text.is_empty() { String::new() } else { self.source.name.clone() }, self.offset)
    }

    pub fn line(&self) -> usize {
        self.source.text[..self.offset].matches('\n').count() + 1
    }

    /// The line's text before and after the place.
    pub fn around(&self) -> (&str, &str) {
        let (before, after) = self.source.text.split_at(self.offset);
        (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""))
    }

    /// The part of the line near the place, safe to print, and a line to go under it that points at the place.
    pub fn excerpt(&self) -> Option<(String, String)> {
        let (before, after) = self.around();
        let shown = |text: &str| printable(&text.replace('\t', " "));
        let before = shown(&before[before.floor_char_boundary(before.len().saturating_sub(70))..]);
        let underlined = shown(&after[..after.floor_char_boundary(self.length.min(70))]);
        let carets = " ".repeat(before.width()) + &"^".repeat(underlined.width().max(1));
        let after = shown(after[..after.floor_char_boundary(70)].trim_end());
        (!before.is_empty() || !after.is_empty()).then(|| (format!("{before}{after}"), carets))
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.offset == other.offset && self.source.name == other.source.name
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.source.text.is_empty() {
            return f.write_str(&self.source.name);
        }
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.around().0.chars().count() + 1)
    }
}
