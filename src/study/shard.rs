//! Splitting a study over machines. A shard holds its request whole, so that merging needs no other file.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Design, Effort, Group, Request, Study};
use crate::input::{Error, Field, Files, Node, Record, Result};
use crate::notation::{Count, Notation};
use crate::rules::{Settings, Stack};
use crate::scenario::{Document, hash};
use crate::sim::{BATCHES, Metric, Partial, Simulation, Sums};
use crate::words::grouped;

const FORMAT: u32 = 1;
const MOST_BYTES: u64 = 1 << 30;

/// `K/N`: the Kth of N parts, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub index: u32,
    pub of: u32,
}

impl Notation for Part {
    fn parse(text: &str) -> std::result::Result<Self, String> {
        let (index, of) = text.split_once('/').ok_or("has no /")?;
        let (index, of) = (Count::<1, 10_000>::parse(index)?.0 as u32, Count::<1, 10_000>::parse(of)?.0 as u32);
        if index <= of { Ok(Self { index, of }) } else { Err("is past the last part".to_owned()) }
    }

    fn wanted() -> String {
        "K/N for the Kth of N parts, from 1/N to N/N".to_owned()
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

/// All that decides the tallies.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Inputs {
    version: String,
    metrics: Vec<String>,
    design: Design,
    seed: u64,
    trials: u64,
    scenarios: Vec<(String, Json)>,
    stacks: Vec<(String, Json)>,
    uses: Vec<Vec<usize>>,
}

/// What only reports show.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Labels {
    command: Vec<String>,
    focus: Option<String>,
    arguments: Vec<String>,
    sources: Vec<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    format: u32,
    pub part: Part,
    pub trials: Range<u64>,
    inputs_hash: String,
    /// Over the whole shard with this field empty.
    checksum: String,
    inputs: Inputs,
    labels: Labels,
    /// By group, cell and figure.
    tallies: Vec<Vec<Vec<Sums>>>,
}

impl Shard {
    pub const FILE: &str = "shard.json";

    pub fn play(study: &mut Study, part: Part, simulation: &Simulation<'_>) -> Result<Self> {
        let request = study.request.clone();
        let (Effort::Trials(total), false) = (request.effort, matches!(request.design, Design::Solve { .. })) else {
            return Err(Error::usage(
                "only a study of a fixed size can be split",
                "leave out --shard with solve or --precision",
            ));
        };
        let edge = |index: u32| total * u64::from(index) / u64::from(part.of);
        let (trials, simulation) = (edge(part.index - 1)..edge(part.index), study.simulation(simulation));
        if total < part.of.into() {
            return Err(Error::usage(
                format!("{total} trials cannot be split into {} parts", part.of),
                "use fewer parts",
            ));
        }
        Group::play(
            &mut study.groups.iter_mut().map(|group| (group, trials.clone())).collect::<Vec<_>>(),
            &simulation,
        )?;
        let inputs = Inputs {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            metrics: Metric::ALL.iter().map(Metric::to_string).collect(),
            design: request.design,
            seed: request.seed,
            trials: total,
            scenarios: request
                .scenarios
                .iter()
                .map(|document| (document.name.clone(), document.file.write()))
                .collect(),
            stacks: request.stacks.iter().map(|stack| (stack.name.clone(), stack.settings.write())).collect(),
            uses: request.uses,
        };
        let labels = Labels {
            command: request.command,
            focus: request.focus,
            arguments: request.scenarios.into_iter().map(|document| document.argument).collect(),
            sources: request
                .stacks
                .into_iter()
                .map(|stack| stack.sources.into_iter().map(|(key, layer)| (key.to_owned(), layer)).collect())
                .collect(),
        };
        let sums = |group: &Group| {
            group.totals.iter().map(|figures| figures.iter().map(|total| total.own.clone()).collect()).collect()
        };
        let tallies = study.groups.iter().map(sums).collect();
        let mut shard = Self {
            format: FORMAT,
            part,
            trials,
            inputs_hash: hash(json!(inputs).to_string()),
            checksum: String::new(),
            inputs,
            labels,
            tallies,
        };
        shard.checksum = hash(shard.to_json());
        Ok(shard)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a shard is plain data")
    }

    /// Reads a shard's folder, or its file.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(Self::FILE) } else { path.to_owned() };
        let refuse = |fault: String| {
            Error::usage(format!("{} {fault}", path.display()), "make it again with --shard K/N --out DIR")
        };
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES) {
            return Err(refuse("is missing, or is not a shard".to_owned()));
        }
        let bytes = std::fs::read(&path).map_err(|cause| refuse(format!("cannot be read: {cause}")))?;
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |cause: serde_json::Error| refuse(format!("is damaged: {cause}"));
        let Version { format } = serde_json::from_slice(&bytes).map_err(damaged)?;
        if format > FORMAT {
            return Err(Error::usage(
                format!("{} has format {format}, newer than this megaduel knows", path.display()),
                "upgrade megaduel",
            ));
        }
        let mut shard: Self = serde_json::from_slice(&bytes).map_err(damaged)?;
        if std::mem::take(&mut shard.checksum) != hash(shard.to_json()) {
            return Err(refuse("is damaged: its checksum does not match".to_owned()));
        }
        Ok(shard)
    }

    fn request(&self) -> Result<Request> {
        let Inputs { scenarios, stacks, uses, .. } = &self.inputs;
        let document = |((name, file), argument): (&(String, Json), &String)| {
            Document::from_node(&Node::from_json(file, "a shard's scenario"), name, argument, &Files::Nowhere)
                .map(|document| Document { name: name.clone(), ..document })
        };
        let stack = |((name, settings), sources): (&(String, Json), &BTreeMap<String, String>)| {
            let sources =
                Settings::KEYS.iter().filter_map(|key| Some((key.name, sources.get(key.name)?.clone()))).collect();
            Stack::from_json(name, settings).map(|stack| Stack { sources, ..stack })
        };
        let request = Request {
            design: self.inputs.design.clone(),
            scenarios: scenarios.iter().zip(&self.labels.arguments).map(document).collect::<Result<_>>()?,
            stacks: stacks.iter().zip(&self.labels.sources).map(stack).collect::<Result<_>>()?,
            uses: uses.clone(),
            effort: Effort::Trials(self.inputs.trials),
            seed: self.inputs.seed,
            command: self.labels.command.clone(),
            focus: self.labels.focus.clone(),
        };
        let is_usable = |uses: &Vec<usize>| !uses.is_empty() && uses.iter().all(|&index| index < request.stacks.len());
        let is_whole = !uses.is_empty() && uses.len() == request.scenarios.len() && uses.iter().all(is_usable);
        if is_whole { Ok(request) } else { Err(Error::usage("the shards' request is damaged", "make them again")) }
    }

    /// The study that some shards add up to. Each comes with the name to call it by.
    pub fn merge(mut shards: Vec<(String, Self)>) -> Result<Study> {
        shards.sort_by_key(|(_, shard)| (shard.trials.start, shard.trials.end));
        let (first_name, first) =
            shards.first().ok_or_else(|| Error::usage("there are no shards to merge", "name their folders"))?;
        let gap = |from: u64, to: u64| {
            let message = format!("no shard holds trials {} to {}", grouped(from), grouped(to - 1));
            Error::usage(
                message,
                format!(
                    "add part {}/{}",
                    (from * u64::from(first.part.of)).div_ceil(first.inputs.trials) + 1,
                    first.part.of
                ),
            )
        };
        if let Some((name, other)) = shards.iter().find(|(_, shard)| shard.inputs_hash != first.inputs_hash) {
            let [own, others] = [first, other].map(|shard| json!(shard.inputs));
            let keys: Vec<&String> = own
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(key, value)| others[key] != **value)
                .map(|(key, _)| key)
                .collect();
            let message = format!(
                "{first_name} and {name} come from different inputs: they differ in {}",
                crate::words::listed(&keys, "and")
            );
            return Err(Error::usage(message, "make every shard with the same command, files and version"));
        }
        let mut reached = (first_name, 0);
        for (name, shard) in &shards {
            if shard.trials.start < reached.1 {
                return Err(Error::usage(
                    format!("{} and {name} overlap: both hold trial {}", reached.0, grouped(shard.trials.start)),
                    "leave one out",
                ));
            } else if shard.trials.start > reached.1 {
                return Err(gap(reached.1, shard.trials.start));
            }
            reached = (name, shard.trials.end);
        }
        if reached.1 < first.inputs.trials {
            return Err(gap(reached.1, first.inputs.trials));
        }

        let (mut study, trials) = (Study::plan(first.request()?)?, first.inputs.trials);
        let batches = if matches!(study.request.design, Design::Ablate) { BATCHES } else { 0 };
        let fits = |(sums, group): (&Vec<Vec<Sums>>, &Group)| {
            sums.len() == group.cells.len()
                && sums.iter().all(|sums| {
                    sums.len() == group.figures().len() && sums.iter().all(|sums| sums.batches.len() == batches)
                })
        };
        let mut partials: Vec<Partial> = Vec::new();
        for (name, shard) in shards {
            if shard.tallies.len() != study.groups.len() || !shard.tallies.iter().zip(&study.groups).all(fits) {
                return Err(Error::usage(
                    format!("{name} is damaged: its tallies do not fit its request"),
                    "make it again",
                ));
            }
            partials.extend(shard.tallies.into_iter().enumerate().map(|(job, sums)| Partial {
                job,
                sums,
                usage: Vec::new(),
            }));
        }
        Group::absorb(&mut study.groups.iter_mut().map(|group| (group, 0..trials)).collect::<Vec<_>>(), partials)?;
        Ok(study.conclude())
    }
}
