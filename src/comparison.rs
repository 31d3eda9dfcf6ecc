//! The library's way in.

use crate::engine::{Engine, Simulation, Watch};
use crate::input::{Error, Files, Place};
use crate::limits;
use crate::scenario::Document;
use crate::stats::Row;
use crate::study::{Design, Effort, Request, Study};

/// Some scenarios, to be played under some rule stacks on the same dice.
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    scenarios: Vec<String>,
    stacks: Vec<String>,
    trials: u64,
    seed: u64,
    threads: Option<usize>,
    engine: Engine,
}

impl Comparison {
    /// Starts with a scenario file, a folder of them, or a built-in name.
    pub fn of(scenario: impl Into<String>) -> Self {
        Self {
            scenarios: vec![scenario.into()],
            stacks: Vec::new(),
            trials: 1_000_000,
            seed: 1,
            threads: None,
            engine: Engine::Auto,
        }
    }

    /// Adds another file, folder or built-in name.
    pub fn and(mut self, scenario: impl Into<String>) -> Self {
        self.scenarios.push(scenario.into());
        self
    }

    /// Adds a stack, such as `classic+cowley`. The first is the reference; with none, each scenario uses its own.
    pub fn rules(mut self, stack: impl Into<String>) -> Self {
        self.stacks.push(stack.into());
        self
    }

    /// Sets the trials for each scenario and stack; a million by default.
    pub fn trials(self, trials: u64) -> Self {
        Self { trials, ..self }
    }

    /// Sets the seed; 1 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the threads, which change no result; one for each processor by default.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Sets the engine, which changes no result.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Plays the trials, and returns the same rows as the command's `results`.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if a scenario or a stack is missing or faulty, or a limit is passed.
    pub fn run(&self) -> Result<Vec<Row>, Error> {
        if !(1..=limits::TRIALS).contains(&self.trials) {
            return Err(Error::usage(
                format!("{} trials is out of range", self.trials),
                format!("use 1 to {}", limits::TRIALS),
            ));
        }
        let (place, watch) = (Place::named("the comparison"), Watch::default());
        let scenarios = Document::find_all(&self.scenarios, &place, &Files::Anywhere)?;
        let request =
            Request::new(Design::Compare { is_robust: false }, scenarios, &self.stacks, &place, &Files::Anywhere)?;
        let defaults = Simulation::new(self.seed, &watch);
        let simulation =
            Simulation { threads: self.threads.unwrap_or(defaults.threads), engine: self.engine, ..defaults };
        Ok(Study::plan(Request { effort: Effort::Trials(self.trials), seed: self.seed, ..request }, &watch)?
            .play(&simulation)?
            .rows())
    }
}
