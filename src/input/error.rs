//! What can go wrong, and how it is told.

use std::fmt;
use std::path::Path;

use super::Place;
use crate::words::printable;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is at fault.
    #[error("{0}")]
    Input(Problems),
    /// The input was fine, but something else failed, such as a write.
    #[error("error: {}", printable(.0))]
    Failed(String),
    /// The job was stopped before it finished.
    #[error("stopped")]
    Cancelled,
}

impl Error {
    /// A fault in input that has no line to point at.
    pub(crate) fn usage(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let mut problems = Problems::default();
        problems.push(Problem { place: None, message: message.into(), remedy: remedy.into(), missing: None });
        Self::Input(problems)
    }

    pub(crate) fn at(place: &Place, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let mut problems = Problems::default();
        problems.add(place, message, remedy);
        Self::Input(problems)
    }

    pub(crate) fn writing(path: &Path, cause: impl fmt::Display) -> Self {
        Self::Failed(format!("cannot write {}: {cause}", path.display()))
    }
}

/// One fault in the input, with its remedy.
#[derive(Clone, Debug)]
pub struct Problem {
    pub place: Option<Place>,
    pub message: String,
    /// What only a file or a command line has use for goes at the end of a line, after ", as in ".
    pub remedy: String,
    /// The key that the table at `place` lacks, if that is the fault.
    pub missing: Option<String>,
}

impl Problem {
    /// For one who fills in a form, and writes neither files nor flags.
    pub fn remedy_in_words(&self) -> String {
        let is_syntax = |example: &str| ["=", "[", "--", "`"].iter().any(|sign| example.contains(sign));
        let in_words = |line: &str| {
            let parts = line.rsplit_once(", as in ").filter(|(_, example)| is_syntax(example));
            parts.map_or(line, |(words, _)| words).to_owned()
        };
        self.remedy.lines().map(in_words).collect::<Vec<String>>().join("\n")
    }
}

/// Every fault found in some input. Its `Display` gives the file, line and remedy of each.
#[derive(Clone, Debug, Default)]
pub struct Problems {
    found: Vec<Problem>,
    unlisted: usize,
}

impl Problems {
    const LISTED: usize = 50;

    pub(crate) fn add(&mut self, place: &Place, message: impl Into<String>, remedy: impl Into<String>) {
        self.push(Problem {
            place: Some(place.clone()),
            message: message.into(),
            remedy: remedy.into(),
            missing: None,
        });
    }

    /// The table at `owner` lacks a key.
    pub(crate) fn add_missing(
        &mut self,
        owner: &Place,
        key: &str,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        let (place, missing) = (Some(owner.clone()), Some(key.to_owned()));
        self.push(Problem { place, message: message.into(), remedy: remedy.into(), missing });
    }

    fn push(&mut self, problem: Problem) {
        // An entry that many fighters copy would repeat its faults.
        if self.found.iter().any(|known| known.message == problem.message && known.place == problem.place) {
            return;
        }
        if self.is_full() {
            self.unlisted += 1;
        } else {
            self.found.push(problem);
        }
    }

    /// Keeps the faults of a failed step, so that the next step can add its own.
    /// Those without a place of their own are pinned to `place`.
    pub(crate) fn keep<T>(&mut self, place: Option<&Place>, step: Result<T>) -> Option<T> {
        match step {
            Ok(value) => return Some(value),
            Err(Error::Input(problems)) => {
                self.unlisted += problems.unlisted;
                for problem in problems.found {
                    self.push(Problem { place: problem.place.or(place.cloned()), ..problem });
                }
            }
            Err(other) => return self.keep(place, Err(Error::usage(other.to_string(), "try again"))),
        }
        None
    }

    pub(crate) fn is_full(&self) -> bool {
        self.found.len() >= Self::LISTED
    }

    pub(crate) fn list(&self) -> &[Problem] {
        &self.found
    }

    /// The value, if no fault was found on the way to it.
    pub(crate) fn finish<T>(mut self, value: Option<T>) -> Result<T> {
        match value {
            Some(value) if self.found.is_empty() => Ok(value),
            _ => {
                self.found.sort_by_cached_key(|problem| problem.place.as_ref().map(Place::order));
                Err(Error::Input(self))
            }
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = printable(&self.message);
        match &self.place {
            Some(place) => writeln!(f, "error: {}: {message}", printable(&place.to_string()))?,
            None => writeln!(f, "error: {message}")?,
        }
        if let Some((line, carets)) = self.place.as_ref().and_then(Place::excerpt) {
            writeln!(f, "  | {line}\n  | {carets}")?;
        }
        let remedy: Vec<String> = self.remedy.lines().map(printable).collect();
        write!(f, "  help: {}", remedy.join("\n        "))
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed: Vec<String> = self.found.iter().map(Problem::to_string).collect();
        f.write_str(&listed.join("\n\n"))?;
        if self.unlisted > 0 {
            write!(f, "\n\n... and {} more", self.unlisted)?;
        }
        Ok(())
    }
}
