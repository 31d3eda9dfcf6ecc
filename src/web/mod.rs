//! The workbench: a thin front on the same studies and pages as the command line.

mod body;
mod catalog;
mod downloads;
mod entries;
mod forms;
mod refusal;
#[cfg(feature = "native")]
mod server;
mod stacks;
mod studies;

use serde_json::Value as Json;
#[cfg(feature = "native")]
pub use server::serve;

use crate::engine::Watch;
use crate::input::{Error, Files, Result, choice};
use crate::notation::Notation;
use crate::words::{choose_from, quoted};

choice! {
    /// A route that takes JSON.
    Job {
        Run = "run",
        Compare = "compare",
        Sweep = "sweep",
        Ablate = "ablate",
        Solve = "solve",
        Tune = "tune",
        Replay = "replay",
        Files = "files",
        Resolve = "resolve",
        Change = "change",
    }
}

fn answer(job: &str, body: &[u8], files: &Files, watch: &Watch) -> Result<Json> {
    let Ok(job) = Job::parse(job) else {
        let jobs: Vec<&str> = Job::ALL.iter().map(|job| job.name()).collect();
        return Err(Error::usage(format!("there is no job {}", quoted(job)), choose_from(job, &jobs)));
    };
    let asked = body::Asked::read(body, files)?;
    match job {
        Job::Resolve => Ok(forms::resolve(&asked)),
        Job::Change => forms::change(&asked),
        Job::Files => downloads::files(&asked, watch),
        Job::Replay => studies::replay(&asked, watch),
        Job::Run | Job::Compare | Job::Sweep | Job::Ablate | Job::Solve | Job::Tune => {
            studies::study(job, &asked, watch)
        }
    }
}
