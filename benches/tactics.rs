//! How well `auto` plays on random duels, and what choosing tactics costs. Prints a Markdown table.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

const DUELS: usize = 200;
const STACKS: [&str; 5] =
    ["ultimate", "ultimate+ratio-10", "classic", "classic+cowley", "classic+cowley+wounds+steel-and-chaos"];
/// These play fast, so the search's share is larger than for casters.
const TWENTY: &str = "brute cyborg drifter gunhand hound hunter knight machine-gunner mage mechanic medic militiaman \
                      raider raider-boss rocketeer scout sentry-turret siege-pilot sniper stim-fighter";

fn megaduel(arguments: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_megaduel"));
    let output = command.args(arguments).args(["--format", "json"]).stderr(Stdio::null()).output().expect("it starts");
    assert!(output.status.success(), "{arguments:?} failed");
    serde_json::from_slice(&output.stdout).expect("the output is JSON")
}

fn library(shelf: &str) -> Vec<String> {
    let entries = megaduel(&["library", shelf])["entries"].take();
    entries.as_array().into_iter().flatten().filter_map(|entry| entry["name"].as_str().map(str::to_owned)).collect()
}

struct Draw {
    dice: Xoshiro128PlusPlus,
    weapons: Vec<String>,
}

impl Draw {
    fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.dice.next_u32() % (most - least + 1)
    }

    fn weapon(&mut self) -> String {
        let index = self.between(1, self.weapons.len() as u32) - 1;
        self.weapons[index as usize].clone()
    }

    fn side(&mut self, name: &str) -> Value {
        let mut weapons = vec![self.weapon(), self.weapon()];
        weapons.dedup();
        let mut fighter = json!({
            "name": name,
            "attacks": self.between(2, 7),
            "initiative": self.between(0, 4),
            "strike": self.between(0, 6),
            "ranged_strike": self.between(0, 4),
            "parry": self.between(0, 8),
            "dodge": self.between(0, 8),
            "spd": self.between(8, 40),
            "ppe": 80,
            "isp": 60,
            "weapon": weapons,
        });
        let body = match self.between(1, 4) {
            1 => json!({ "mdc": self.between(40, 200) }),
            2 => json!({ "hp": self.between(15, 40), "sdc": self.between(10, 60) }),
            _ => {
                json!({ "hp": self.between(15, 40), "sdc": 30, "armor": { "mdc": self.between(20, 120), "head": 35 } })
            }
        };
        let option = match self.between(1, 8) {
            1 => json!({ "auto_dodge": self.between(0, 5) }),
            2 => json!({ "regenerates": "1D6" }),
            3 => json!({ "cover": "half" }),
            4 => json!({ "power": ["snare", "ward"] }),
            5 => json!({ "roll_with_impact": 5 }),
            _ => json!({}),
        };
        for (key, value) in [body, option].iter().filter_map(Value::as_object).flatten() {
            fighter[key] = value.clone();
        }
        json!({ "name": name, "fighter": [fighter] })
    }

    fn duel(&mut self) -> Value {
        let distance = [5, 5, 20, 60, 200, 600][self.between(0, 5) as usize];
        json!({ "distance": distance, "side": [self.side("Red"), self.side("Blue")] })
    }
}

/// In points: by how much the best fixed choice of either side beats `auto`.
fn gap(file: &Path, stack: &str) -> f64 {
    let audit = |trials: &str| {
        let found = megaduel(&["tactics", &file.display().to_string(), "--rules", stack, "--trials", trials]);
        let win = |audit: &Value, key: &str| audit[key].as_f64().expect("an audit has its chances");
        let audits = found["sides"].as_array().expect("there are audits").iter();
        audits.map(|audit| 100.0 * (win(audit, "best_fixed_win") - win(audit, "auto_win"))).fold(0.0, f64::max)
    };
    // The best of many noisy figures is too high, so a gap that matters is measured again.
    let rough = audit("5000");
    if rough > 1.0 { audit("50000") } else { rough }
}

fn random_duels() {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let mut draw = Draw { dice: Xoshiro128PlusPlus::seed_from_u64(1), weapons: library("weapons") };
    let mut gaps: Vec<f64> = Vec::new();
    for (index, stack) in STACKS.into_iter().cycle().take(DUELS).enumerate() {
        let (file, text) = (folder.path().join("duel.toml"), toml::to_string(&draw.duel()).expect("it is a table"));
        std::fs::write(&file, &text).expect("the folder is writable");
        gaps.push(gap(&file, stack));
        if gaps[index] > 3.0 {
            eprintln!("# Duel {index} under {stack}: {:.1} points\n{text}", gaps[index]);
        }
    }
    let within = |points: f64| gaps.iter().filter(|&&gap| gap <= points).count();
    let worst = gaps.iter().copied().fold(0.0, f64::max);
    println!(
        "| {DUELS} random duels | {} within 1 point, {} within 3; at worst {worst:.1} |",
        within(1.0),
        within(3.0)
    );
}

/// The best of two runs.
fn seconds(arguments: &[&str]) -> f64 {
    let once = || {
        let start = Instant::now();
        megaduel(arguments);
        start.elapsed().as_secs_f64()
    };
    once().min(once())
}

fn costs() {
    let matrix: Vec<&str> = ["matrix"].into_iter().chain(TWENTY.split(' ')).collect();
    for (name, command, trials) in
        [("`compare`", &["compare", "--population", "0"][..], "1M"), ("a matrix of 20 fighters", &matrix, "100k")]
    {
        // With one trial, nearly all the time goes to the search.
        let [search, whole] = ["1", trials].map(|trials| seconds(&[command, &["--trials", trials]].concat()));
        let share = 100.0 * search / (whole - search);
        println!("| What choosing tactics adds to {name}, at {trials} trials | {share:.0}%, or {search:.1} s |");
    }
    let [whole, brief] = [&["run", "road-ambush"][..], &["run", "road-ambush", "--brief"]].map(seconds);
    println!("| `run road-ambush` against the same with `--brief` | {:.1} times as long |", whole / brief);
}

fn main() {
    println!("| Measure | Figure |\n|---|---|");
    costs();
    if !std::env::args().any(|argument| argument == "costs") {
        random_duels();
    }
}
