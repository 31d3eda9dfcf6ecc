//! How time and memory grow with threads, trials, fighters and clients.

use std::path::Path;

use serde_json::{Value, json};

use super::commands::{command, json, row, seconds, time, time_and_memory};
use super::{SQUAD, YARDSTICK, server};

/// Troopers against raiders.
fn skirmish(troopers: u32, raiders: u32) -> Value {
    let side = |name: &str, count: u32| json!({ "name": name, "fighter": [{ "from": name, "count": count }] });
    json!({ "side": [side("trooper", troopers), side("raider", raiders)] })
}

pub fn skirmish_file(folder: &Path, troopers: u32, raiders: u32) -> String {
    let path = folder.join(format!("{troopers}-{raiders}.toml"));
    let text = toml::to_string(&skirmish(troopers, raiders)).expect("it is a table");
    std::fs::write(&path, text).expect("the folder is writable");
    path.display().to_string()
}

fn threads_and_trials() {
    for (name, scenario, trials) in [("the yardstick", YARDSTICK, 30_000_000), ("the squad", SQUAD, 30_000)] {
        let on = |threads: u32| time(3, scenario, &format!("run --brief --trials {trials} --threads {threads}"));
        row(&format!("Two threads against one, on {name}"), format!("{:.2} times as fast", on(1) / on(2)));
        let [few, many] =
            [trials, 10 * trials].map(|trials| time_and_memory(command(scenario, &format!("run --trials {trials}"))));
        let figure = format!("{:.1} times the time; {:.0} MB against {:.0} MB", many.0 / few.0, many.1, few.1);
        row(&format!("Ten times the trials of {name}"), figure);
    }
}

fn raw(folder: &Path) {
    let run = |flags: &str| time(3, YARDSTICK, &format!("run --brief --threads 1 --trials 3M {flags}"));
    let ratio = run(&format!("--raw --out {}", folder.join("raw").display())) / run("");
    row("`--raw --out` on 3 million trials of the yardstick, against neither", format!("{ratio:.1} times the time"));
}

fn population() {
    let [none, many] =
        [0, 200].map(|variants| time_and_memory(command("", &format!("compare --population {variants}"))));
    row(
        "`compare --population 200` against `--population 0`",
        format!("{:.1} times the time; peak memory {:.0} MB against {:.0} MB", many.0 / none.0, many.1, none.1),
    );
}

fn clients(folder: &Path) {
    let server = server::Server::start(folder);
    let ask = |trials: u32, seed: u32| {
        server.ask(
            "POST /api/run",
            None,
            &json!({ "scenario": skirmish(4, 8), "trials": trials, "seed": seed }).to_string(),
        )
    };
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

pub fn measure(folder: &Path) {
    threads_and_trials();
    raw(folder);
    population();
    clients(folder);
}
