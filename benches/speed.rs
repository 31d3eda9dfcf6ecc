//! Every speed figure in the docs, measured side by side on whole commands. Prints a Markdown table.

#[path = "common/limits.rs"]
mod limits;
#[path = "common/plain.rs"]
mod plain;
#[path = "../tests/product/server.rs"]
mod server;

use std::collections::BTreeSet;
use std::hint::black_box;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const YARDSTICK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/yardstick.toml");
const SKIRMISH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/skirmish.toml");
const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/conformance");
const WOUNDS: &str = "classic+cowley+wounds+steel-and-chaos";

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

/// The instruction sets of the lanes that are worth timing, as `-v` names them.
fn instructions() -> Vec<String> {
    let told = command(YARDSTICK, "run --trials 1 -v").stderr(Stdio::piped()).output().expect("megaduel starts").stderr;
    let told = String::from_utf8_lossy(&told);
    let name = told.split_once(" lanes;").and_then(|(before, _)| before.rsplit(' ').next());
    let widest = name.expect("the yardstick runs in lanes");
    [widest].into_iter().chain((widest == "AVX-512").then_some("AVX2")).map(str::to_owned).collect()
}

/// The hard-wired loop's nanoseconds a strike roll, just now.
fn loop_per_roll() -> f64 {
    const TRIALS: u64 = 2_000_000;
    let mut rolls = 0.0;
    seconds(1, || rolls = plain::play(TRIALS).1) * 1e9 / (TRIALS as f64 * rolls)
}

/// The same for a whole `run --brief` on one thread.
fn per_roll(scenario: &str, trials: u64, flags: &str) -> f64 {
    let mut results = Value::Null;
    let time = seconds(1, || results = json(scenario, &format!("run --brief --threads 1 --trials {trials} {flags}")));
    let mut rows = results["results"].as_array().into_iter().flatten();
    let rolls = rows.find(|row| row["metric"] == "strike_rolls").and_then(|row| row["value"].as_f64());
    time * 1e9 / (trials as f64 * rolls.expect("every run counts its strike rolls"))
}

/// A shared machine's speed drifts, so two kinds of work take turns. Gives the first's median, and that of their ratio.
fn side_by_side(turns: usize, work: impl Fn() -> f64, other: impl Fn() -> f64) -> (f64, f64) {
    let figures: Vec<[f64; 2]> = (0..turns).map(|_| [work(), other()]).collect();
    (median(figures.iter().map(|[own, _]| *own)), median(figures.iter().map(|[own, other]| own / other)))
}

fn yardstick() {
    row("The hard-wired loop", format!("{:.1} ns a strike roll", median((0..5).map(|_| loop_per_roll()))));
    let speed = |trials: u64, flags: &str| {
        let (time, ratio) = side_by_side(7, || per_roll(YARDSTICK, trials, flags), loop_per_roll);
        format!("{time:.1} ns a strike roll, {:.2} times the hard-wired loop's speed", 1.0 / ratio)
    };
    for name in instructions() {
        row(&format!("The yardstick in {name} lanes"), speed(20_000_000, &format!("--instructions {name}")));
    }
    row("The yardstick with `--engine scalar`", speed(500_000, "--engine scalar"));

    let soaked = format!(
        "--rules {}+soak",
        json(YARDSTICK, "run --brief --trials 1")["results"][0]["rules"].as_str().unwrap_or("")
    );
    let (_, ratio) =
        side_by_side(5, || per_roll(YARDSTICK, 10_000_000, &soaked), || per_roll(YARDSTICK, 10_000_000, ""));
    row("The yardstick with `soak` against without", format!("{ratio:.2} times the time a strike roll"));

    let on_threads = |threads: u32| time(1, YARDSTICK, &format!("run --brief --trials 30M --threads {threads}"));
    row(
        "Two threads against one",
        format!("{:.2} times as fast", side_by_side(5, || on_threads(1), || on_threads(2)).1),
    );
    let [more, many] =
        ["10M", "100M"].map(|trials| time_and_memory(command(YARDSTICK, &format!("run --trials {trials}"))));
    row(
        "100 million trials against 10 million",
        format!("{:.1} times the time; peak memory {:.0} MB against {:.0} MB", many.0 / more.0, many.1, more.1),
    );
}

fn raw(folder: &Path) {
    let run = |flags: &str| time(1, YARDSTICK, &format!("run --brief --threads 1 --trials 3M {flags}"));
    let (_, ratio) = side_by_side(3, || run(&format!("--raw --out {}", folder.join("raw").display())), || run(""));
    row("`--raw --out` on 3 million trials of the yardstick, against neither", format!("{ratio:.1} times the time"));
}

fn duels() {
    let run = |rules: &str, flags: &str| time(1, "duels", &format!("run --brief --threads 1 --rules {rules} {flags}"));
    let (time, ratio) = side_by_side(3, || run(WOUNDS, ""), || run("ultimate", ""));
    row(
        &format!("The built-in duels, a million trials each, under `{WOUNDS}`"),
        format!("{time:.1} s, {ratio:.1} times as long as under `ultimate`"),
    );
}

/// The cases for formulas, the wider mechanics and `when`.
fn cases() {
    let expected = std::fs::read_to_string(format!("{CASES}/expected.csv")).expect("the cases are there");
    let runs: BTreeSet<(&str, &str)> =
        expected.lines().filter_map(|line| line.split(',').next().zip(line.split(',').nth(1))).collect();
    let is_wanted =
        |(case, _): &(&str, &str)| ["formulas/", "wider/", "when/"].iter().any(|group| case.starts_with(group));
    let ratio = |(case, rules): (&str, &str)| {
        let flags = format!("--rules {}", rules.replace("layers/", &format!("{CASES}/layers/")));
        side_by_side(3, || per_roll(&format!("{CASES}/{case}.toml"), 100_000, &flags), loop_per_roll).1
    };
    let mut ratios: Vec<(f64, &str)> = runs.into_iter().filter(is_wanted).map(|run| (ratio(run), run.0)).collect();
    ratios.sort_by(|a, b| b.0.total_cmp(&a.0));
    let slowest: Vec<String> = ratios.iter().take(3).map(|(ratio, case)| format!("`{case}` {ratio:.1}")).collect();
    row(
        &format!("The {} reference cases for formulas, wider mechanics and `when`", ratios.len()),
        format!(
            "A median of {:.1} times the hard-wired loop's time; {} are over 12, the slowest {}",
            median(ratios.iter().map(|(ratio, _)| *ratio)),
            ratios.iter().filter(|(ratio, _)| *ratio > 12.0).count(),
            slowest.join(", "),
        ),
    );
}

/// Troopers against raiders.
fn skirmish(troopers: u32, raiders: u32) -> Value {
    let side = |name: &str, count: u32| json!({ "name": name, "fighter": [{ "from": name, "count": count }] });
    json!({ "side": [side("trooper", troopers), side("raider", raiders)] })
}

fn skirmish_file(folder: &Path, troopers: u32, raiders: u32) -> String {
    let path = folder.join(format!("{troopers}-{raiders}.toml"));
    let text = toml::to_string(&skirmish(troopers, raiders)).expect("it is a table");
    std::fs::write(&path, text).expect("the folder is writable");
    path.display().to_string()
}

fn groups(folder: &Path) {
    let hundreds = skirmish_file(folder, 100, 100);
    for (name, scenario, trials) in [
        ("The skirmish, 4 against 8", SKIRMISH, 1_000_000),
        ("`road-ambush`", "road-ambush", 500_000),
        ("100 against 100", &hundreds, 20_000),
    ] {
        let (time, ratio) = side_by_side(5, || per_roll(scenario, trials, ""), loop_per_roll);
        row(name, format!("{time:.0} ns a strike roll, {ratio:.2} times the hard-wired loop's time"));
    }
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
    let file = skirmish_file(folder, 4, 8);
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

type Measure = fn(&Path);

fn main() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    println!("| Measure | Figure |\n|---|---|");
    let parts: [(&str, Measure); 8] = [
        ("yardstick", |_| yardstick()),
        ("raw", raw),
        ("groups", groups),
        ("duels", |_| duels()),
        ("cases", |_| cases()),
        ("commands", commands),
        ("workbench", workbench),
        ("limits", limits::measure),
    ];
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (_, measure) in parts.into_iter().filter(|(part, _)| named.is_empty() || named.iter().any(|name| name == part))
    {
        measure(folder.path());
    }
}
