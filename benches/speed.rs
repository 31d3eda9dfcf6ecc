//! Every speed figure in the docs, measured side by side on whole commands. Prints a Markdown table.

#[path = "common/limits.rs"]
mod limits;
#[path = "common/plain.rs"]
mod plain;
#[path = "../tests/product/server.rs"]
mod server;

use std::hint::black_box;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

const YARDSTICK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/yardstick.toml");

/// The best of some runs, in seconds: noise only ever adds time.
fn seconds<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut figures: Vec<f64> = figures.collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// `line` is split at spaces.
fn command(scenario: &str, line: &str) -> Command {
    let (verb, flags) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = Command::new(env!("CARGO_BIN_EXE_megaduel"));
    command
        .arg(verb)
        .args([scenario].iter().filter(|name| !name.is_empty()))
        .args(flags.split_whitespace())
        .stderr(Stdio::null());
    command
}

fn output(scenario: &str, line: &str) -> Vec<u8> {
    let output = command(scenario, line).output().expect("megaduel starts");
    assert!(output.status.success(), "{line} failed");
    output.stdout
}

fn time(runs: usize, scenario: &str, line: &str) -> f64 {
    seconds(runs, || output(scenario, line))
}

fn json(scenario: &str, line: &str) -> Value {
    serde_json::from_slice(&output(scenario, &format!("{line} --format json"))).expect("the output is JSON")
}

/// A process's peak memory so far in MB, where the system tells.
fn peak_memory(process: &Child) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    kilobytes.and_then(|text| text.trim().parse::<f64>().ok()).unwrap_or(f64::NAN) / 1000.0
}

/// A command's seconds, and its peak memory in MB.
fn time_and_memory(mut command: Command) -> (f64, f64) {
    let start = Instant::now();
    let mut peak = f64::NAN;
    let mut child = command.stdout(Stdio::null()).spawn().expect("megaduel starts");
    while child.try_wait().expect("megaduel runs").is_none() {
        peak = peak.max(peak_memory(&child));
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().is_ok_and(|status| status.success()), "{command:?} failed");
    (start.elapsed().as_secs_f64(), peak)
}

fn row(measure: &str, figure: String) {
    println!("| {measure} | {figure} |");
}

/// The instruction set of the lanes, as `-v` names it.
fn instructions() -> String {
    let told = command(YARDSTICK, "run --trials 1 -v").stderr(Stdio::piped()).output().expect("megaduel starts").stderr;
    let told = String::from_utf8_lossy(&told);
    let name = told.split_once(" lanes;").and_then(|(before, _)| before.rsplit(' ').next());
    name.expect("the yardstick runs in lanes").to_owned()
}

fn yardstick() {
    let strike_rolls = plain::play(1_000_000).1;
    // A shared machine's speed drifts, so the four take turns, and ratios are taken within a turn.
    let turn = |_| {
        let run = |trials: f64, flags: &str| time(1, YARDSTICK, &format!("run --trials {trials} {flags}")) / trials;
        [
            seconds(1, || plain::play(5_000_000)) / 5e6,
            run(3e7, "--threads 1"),
            run(3e7, "--threads 2"),
            run(5e6, "--threads 1 --engine scalar"),
        ]
    };
    let turns: Vec<[f64; 4]> = (0..7).map(turn).collect();
    let median = |figure: &dyn Fn(&[f64; 4]) -> f64| median(turns.iter().map(figure));
    let per_roll = |column: usize| median(&|turn| turn[column]) * 1e9 / strike_rolls;
    let each = |column: usize| {
        format!(
            "{:.1} ns a strike roll, {:.2} times the hard-wired loop's speed",
            per_roll(column),
            median(&|turn| turn[0] / turn[column])
        )
    };
    row("The hard-wired loop", format!("{:.1} ns a strike roll", per_roll(0)));
    let mut stream = Xoshiro128PlusPlus::seed_from_u64(1);
    let draws = seconds(3, || (0..100_000_000).fold(0, |all, _| all ^ stream.next_u32())) / 1e8;
    row("A strike roll's two random draws alone, not in lanes", format!("{:.1} ns", 2.0 * draws * 1e9));
    row(&format!("The yardstick in {} lanes, one thread", instructions()), each(1));
    row("The yardstick with `--engine scalar`", each(3));
    row("Two threads against one", format!("{:.2} times as fast", median(&|turn| turn[1] / turn[2])));
    let [more, many] = ["10M", "100M"].map(|trials| {
        let runs = (0..3).map(|_| time_and_memory(command(YARDSTICK, &format!("run --trials {trials}"))));
        runs.fold((f64::INFINITY, f64::NAN), |(least, peak), (time, memory)| (least.min(time), peak.max(memory)))
    });
    row(
        "100 million trials against 10 million",
        format!("{:.1} times the time; peak memory {:.0} MB against {:.0} MB", many.0 / more.0, many.1, more.1),
    );
}

fn duels() {
    let names = json("", "library duels")["entries"].clone();
    for rules in ["ultimate", "classic+cowley", "classic+cowley+wounds+steel-and-chaos"] {
        let gain = |name: &str| {
            let run = |trials: &str, engine: &str| {
                let (line, mut results) =
                    (format!("run --rules {rules} --trials {trials} --threads 1 --engine {engine}"), Value::Null);
                (seconds(1, || results = json(name, &line)["results"].take()), results)
            };
            let mut best = [f64::INFINITY; 3];
            for _ in 0..3 {
                let [start_up, scalar, lanes] = [run("1", "scalar"), run("1M", "scalar"), run("1M", "auto")];
                assert!(lanes.1.is_array() && scalar.1 == lanes.1, "the engines differ on {name}");
                best = [best[0].min(start_up.0), best[1].min(scalar.0), best[2].min(lanes.0)];
            }
            (best[1] - best[0]) / (best[2] - best[0])
        };
        let gains: Vec<f64> =
            names.as_array().into_iter().flatten().filter_map(|entry| entry["name"].as_str()).map(gain).collect();
        let mean = (gains.iter().map(|gain| gain.ln()).sum::<f64>() / gains.len() as f64).exp();
        row(
            &format!("Lanes against scalar on the built-in duels, `{rules}`"),
            format!("{mean:.1} times (least {:.1})", gains.iter().copied().fold(f64::INFINITY, f64::min)),
        );
    }
}

/// Troopers against raiders.
fn skirmish(troopers: u32, raiders: u32) -> Value {
    let side = |name: &str, count: u32| json!({ "name": name, "fighter": [{ "from": name, "count": count }] });
    json!({ "side": [side("trooper", troopers), side("raider", raiders)] })
}

fn groups(folder: &Path) {
    let file = |troopers: u32, raiders: u32| {
        let path = folder.join(format!("{troopers}-{raiders}.toml"));
        std::fs::write(&path, toml::to_string(&skirmish(troopers, raiders)).expect("it is a table"))
            .expect("the folder is writable");
        path.display().to_string()
    };
    let per_roll = |file: &str, trials: u32| {
        let (line, mut results) = (format!("run --brief --trials {trials} --threads 1"), Value::Null);
        let time = seconds(2, || results = json(file, &line));
        let rolls = results["results"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|row| row["metric"] == "strike_rolls")
            .and_then(|row| row["value"].as_f64());
        time * 1e9 / f64::from(trials) / rolls.unwrap_or(f64::NAN)
    };
    let plain = || seconds(2, || plain::play(3_000_000)) * 1e9 / 3e6 / plain::play(100_000).1;
    let turns: Vec<[f64; 2]> = (0..5).map(|_| [per_roll(&file(4, 8), 100_000), plain()]).collect();
    let (small, ratio) = (median(turns.iter().map(|turn| turn[0])), median(turns.iter().map(|turn| turn[0] / turn[1])));
    row("4 against 8", format!("{small:.0} ns a strike roll, {ratio:.1} times the hard-wired loop's"));
    row("A million trials of 4 against 8", format!("{:.1} s", time(1, &file(4, 8), "run --brief --trials 1M")));
    row(
        "100 against 100, against 10 against 10",
        format!(
            "{:.2} times the time a strike roll",
            per_roll(&file(100, 100), 10_000) / per_roll(&file(10, 10), 100_000)
        ),
    );
}

fn commands(folder: &Path) {
    let report = |scenario: &str, line: &str| {
        command(scenario, line)
            .arg("--out")
            .arg(folder.join("report"))
            .output()
            .expect("megaduel starts")
            .status
            .success()
    };
    let with_report = seconds(3, || assert!(report("patrol", "run --trials 10k")));
    row(
        "`run` of one duel at 10,000 trials",
        format!("{:.0} ms; {:.0} ms with `--out`", 1e3 * time(5, "patrol", "run --trials 10k"), 1e3 * with_report),
    );
    row(
        "`compare --out`: the built-in duels, two stacks, a million trials each, and 50 variants",
        format!("{:.1} s", seconds(1, || assert!(report("", "compare")))),
    );
    let [none, many] =
        [0, 200].map(|variants| time_and_memory(command("", &format!("compare --population {variants}"))));
    row(
        "`compare --population 200` against `--population 0`",
        format!("{:.1} times the time; peak memory {:.0} MB against {:.0} MB", many.0 / none.0, many.1, none.1),
    );
    let library = json("", "library fighters")["entries"].clone();
    let twenty: Vec<&str> =
        library.as_array().into_iter().flatten().filter_map(|entry| entry["name"].as_str()).take(20).collect();
    let (time, memory) = time_and_memory(command(
        "",
        &format!("matrix {} --rules ultimate --rules ultimate+ratio-10 --trials 100k", twenty.join(" ")),
    ));
    row("A matrix of 20 fighters, two stacks, 100,000 trials", format!("{time:.1} s, {memory:.0} MB"));
}

fn workbench(folder: &Path) {
    let server = server::Server::start(folder);
    let ask = |trials: u32, seed: u32| {
        server.ask(
            "POST /api/run",
            None,
            &json!({ "scenario": skirmish(4, 8), "trials": trials, "seed": seed }).to_string(),
        )
    };
    row(
        "The workbench's first estimate for 4 against 8",
        format!("{:.0} ms", 1e3 * seconds(1, || assert_eq!(ask(2000, 1).0, 200))),
    );
    let mut answers: Vec<Value> = Vec::new();
    let together = seconds(1, || {
        std::thread::scope(|scope| {
            let clients: Vec<_> = (0..20).map(|seed| scope.spawn(move || ask(10_000, seed).1)).collect();
            answers = clients.into_iter().map(|client| client.join().expect("a client finishes")).collect();
        });
    });
    let file = folder.join("4-8.toml").display().to_string();
    for (seed, answer) in answers.iter().enumerate() {
        let values = |data: &Value| {
            data["results"].as_array().map(|rows| rows.iter().map(|row| row["value"].clone()).collect::<Vec<Value>>())
        };
        assert_eq!(
            values(&answer["data"]),
            values(&json(&file, &format!("run --brief --trials 10k --seed {seed}"))),
            "client {seed} got another answer"
        );
    }
    row("20 clients at once, 10,000 trials each, all answers checked", format!("{together:.1} s"));
}

fn main() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    println!("| Measure | Figure |\n|---|---|");
    if !std::env::args().any(|argument| argument == "limits") {
        yardstick();
        duels();
        groups(folder.path());
        commands(folder.path());
        workbench(folder.path());
    }
    limits::measure(folder.path());
}
