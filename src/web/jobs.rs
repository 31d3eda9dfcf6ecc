//! The JSON routes' jobs.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::engine::{Simulation, Watch};
use crate::input::{Error, Field, Files, Node, Place, Problems, Result, Text, record, to_toml};
use crate::notation::{Count, Flag, Trials};
use crate::report::pages::replay::Accounts;
use crate::report::{Depth, html, pages};
use crate::scenario::Document;
use crate::scenario::import::{Import, card, implausible};
use crate::scenario::rangeless_guns;
use crate::study::{Axis, Design, Effort, Group, Replay, Request, Search, Study};
use crate::words::{choose_from, command_line, grouped, quoted, slug};

const JOBS: [&str; 7] = ["run", "compare", "sweep", "ablate", "solve", "replay", "files"];
/// Trials times fighters, over all cells: some tens of seconds at worst.
const MOST_WORK: u64 = 200_000_000;
const MOST_CELLS: usize = 600;

record! {
    /// A request's body, apart from its scenario.
    Body {
        /// The stacks.
        rules: Vec<Text>,
        /// Trials for each cell; 100,000 if left out.
        trials: Trials,
        /// The seed; 1 if left out.
        seed: Count<0, { i32::MAX }>,
        /// For sweep and solve, as `--vary`.
        vary: Vec<Text>,
        /// For solve, as `--goal`.
        goal: Vec<Text>,
        /// For replay, as `--where`.
        conditions | "where": Vec<Text>,
        /// For replay, as `--trial`.
        trial: Count<0, { i32::MAX }>,
        /// Whether `html` is the whole report.
        report: Flag,
    }
}

fn texts(texts: &[Text]) -> Vec<String> {
    texts.iter().map(Text::to_string).collect()
}

fn read(body: &[u8], files: &Files) -> Result<(Document, Body)> {
    let unreadable = |cause: String| {
        Error::usage(
            format!("the request is not a JSON object: {cause}"),
            "send { \"scenario\": ..., \"rules\": [...] }",
        )
    };
    let mut json: serde_json::Map<String, Json> =
        serde_json::from_slice(body).map_err(|cause| unreadable(cause.to_string()))?;
    let document = match json.shift_remove("scenario") {
        None => Err(Error::usage("the request has no scenario", "add one: a name, or a scenario file's keys as JSON")),
        Some(Json::String(name)) => Document::find_all(&[name], &Place::named("scenario"), files).and_then(|found| {
            <[Document; 1]>::try_from(found)
                .map(|[only]| only)
                .map_err(|_| Error::usage("that names several scenarios", "name one"))
        }),
        Some(file) => Document::from_node(&Node::from_json(&file, "scenario"), "Encounter", "", files)
            .map(|document| Document { argument: format!("{}.toml", slug(&document.name)), ..document }),
    };
    let mut problems = Problems::default();
    let document = problems.keep(None, document);
    let body = Body::read(&Node::from_json(&Json::Object(json), "request"), "the request", &mut problems);
    problems.finish(document.zip(body))
}

pub fn answer(job: &str, body: &[u8], files: &Files, watch: &Watch) -> Result<Json> {
    if !JOBS.contains(&job) {
        return Err(Error::usage(format!("there is no job {}", quoted(job)), choose_from(job, &JOBS)));
    }
    let (document, body) = read(body, files)?;
    let (stacks, vary, conditions) =
        (texts(body.rules.items()), texts(body.vary.items()), texts(body.conditions.items()));
    let (trials, seed) =
        (body.trials.map(|trials| trials.0).unwrap_or(100_000), body.seed.map(|seed| seed.0 as u64).unwrap_or(1));
    let (axes, goals): (Vec<Axis>, _) =
        (vary.iter().map(|text| Axis::parse(text)).collect::<Result<_>>()?, texts(body.goal.items()));
    let design = match (job, &axes[..], goals.first()) {
        ("run", [], None) if stacks.len() <= 1 => Design::Run,
        ("replay" | "files", [], None) => Design::Run,
        ("compare", [], None) if stacks.len() >= 2 => Design::Compare { is_robust: false },
        ("ablate", [], None) => Design::Ablate,
        ("sweep", [_, ..], None) => Design::Sweep { axes },
        ("solve", [axis], Some(_)) => Design::Solve { axis: axis.clone(), goals: goals.clone() },
        _ => {
            return Err(Error::usage(
                format!("these keys do not fit {job}"),
                "run takes one stack and compare several; sweep needs vary, and solve vary and goal",
            ));
        }
    };
    let mut command = vec![job.to_owned(), document.argument.clone()];
    for (flag, values) in [("--rules", &stacks[..]), ("--vary", &vary), ("--goal", &goals)] {
        command.extend(values.iter().flat_map(|value| [flag.to_owned(), value.clone()]));
    }
    command.extend((seed != 1).then(|| ["--seed".to_owned(), seed.to_string()]).into_iter().flatten());
    let request = Request::new(design, vec![document], &stacks, &Place::named("--rules"), files)?;
    let with = |flag: &str, value: u64| [command.clone(), vec![flag.to_owned(), value.to_string()]].concat();
    let study = plan(
        Request { effort: Effort::Trials(trials), seed, command: with("--trials", trials), ..request },
        trials,
        watch,
    )?;
    let simulation = Simulation::new(seed, watch);

    match job {
        "files" => Ok(files_of(&study)),
        "replay" => {
            let group = &study.groups[0];
            let trial = body.trial.get().map_or_else(
                || Search::parse(&conditions, group)?.find(group, &simulation, trials),
                |trial| Ok(trial.0 as u64),
            )?;
            let replay = Replay::new(group, seed, trial);
            let accounts = Accounts::excerpt(&replay);
            let command = command_line(&with("--trial", trial));
            Ok(json!({ "html": html::fragment(&accounts.page()), "command": command, "data": accounts.json() }))
        }
        _ => {
            let mut study = study.play(&simulation)?;
            let depth = if matches!(body.report.get(), Some(Flag(true))) { Depth::Full } else { Depth::Charted };
            // The live answer must keep up with typing.
            if depth == Depth::Full {
                study.look_further(&simulation)?;
            }
            if pages::shows_samples(&study, depth) {
                study.take_samples(&simulation)?;
            }
            let page = pages::study(&study, depth);
            let html = if depth == Depth::Full { html::render(&page) } else { html::fragment(&page) };
            Ok(
                json!({ "html": html, "command": command_line(&study.request.command), "warnings": study.warnings, "data": study.json() }),
            )
        }
    }
}

/// Plans a study, unless it is more than a page should ask for.
fn plan(request: Request, trials: u64, watch: &Watch) -> Result<Study> {
    let too_much = |what: String| {
        Error::usage(format!("this is over the workbench's limit of {what}"), "ask for less, or use the command line")
    };
    if let Design::Sweep { axes } = &request.design
        && axes.iter().fold(request.stacks.len(), |cells, axis| cells.saturating_mul(axis.values.len())) > MOST_CELLS
    {
        return Err(too_much(format!("{MOST_CELLS} cells")));
    }
    let study = Study::plan(request, watch)?;
    let of_group =
        |group: &Group| group.stacks.len() * group.fights.iter().map(|fight| fight.names.len()).sum::<usize>();
    let fighters: usize = study.groups.iter().map(of_group).sum();
    if fighters as u64 * trials > MOST_WORK {
        Err(too_much(format!("{} trials times fighters", grouped(MOST_WORK))))
    } else {
        Ok(study)
    }
}

/// The scenario and each stack as files that stand alone.
fn files_of(study: &Study) -> Json {
    let group = &study.groups[0];
    let mut scenario = group.document.file.write();
    scenario["name"] = group.document.name.as_str().into();
    let stack = |stack: &crate::rules::Stack| {
        let settings = stack.settings.write();
        let is_own = |key: &String| {
            stack
                .sources
                .get(key.as_str())
                .is_some_and(|layer| !["ultimate", "classic", "tables"].contains(&layer.as_str()))
        };
        let own: Json = settings
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| is_own(key))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        let edition = if stack.sources.values().any(|layer| layer == "classic") { "classic" } else { "ultimate" };
        json!({ "rules": stack.name, "settings": settings, "sources": stack.sources, "layer": stack.as_layer_file(json!({ "description": stack.name, "includes": [edition], "rules": own })) })
    };
    json!({ "file": group.document.argument, "scenario": to_toml(&scenario), "stacks": group.stacks.iter().map(stack).collect::<Json>() })
}

pub fn import(name: &str, body: &[u8], files: &Files) -> Result<Json> {
    // Only the name's ending matters, and it must not move where a roster's `from` starts.
    let import = Import::read(body, Path::new(Path::new(name).file_name().unwrap_or_default()))?;
    let (_, resolved) = import.checked(files)?;
    let fighters = resolved.fighter.items();
    let understood = fighters.iter().map(card).map(|(name, lines)| format!("{name}: {}", lines.join("; ")));
    let warnings = rangeless_guns(fighters).into_iter().chain(fighters.iter().flat_map(implausible));
    Ok(json!({
        "fighters": resolved.write()["fighter"],
        "understood": understood.collect::<Json>(),
        "assumed": import.assumed(),
        "ignored": import.left,
        "warnings": warnings.collect::<Json>(),
    }))
}
