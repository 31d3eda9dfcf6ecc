//! Input at the limits, with memory capped at 2 GB. A case that outgrows the cap fails.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::commands::{peak_memory, row, seconds, time_and_memory};
use super::server::Server;

const CAP_KILOBYTES: u32 = 2_000_000;

fn capped() -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v {CAP_KILOBYTES} && exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_megaduel")]);
    command.stderr(Stdio::null());
    command
}

/// 50 against 50 creatures that wear each other down for 1,000 rounds.
fn endless_fight() -> Value {
    let titan =
        json!({ "name": "Titan", "count": 50, "mdc": 1_000_000, "attacks": 40, "weapon": { "damage": "1D4 M.D." } });
    let side = |name: &str| json!({ "name": name, "fighter": titan });
    json!({ "distance": 5, "max_rounds": 1000, "side": [side("Red"), side("Blue")] })
}

/// 200 a side, no two of them alike.
fn armies(weapons: u32) -> Value {
    let weapon = |fighter: u32, index: u32| {
        let damage = format!("{}D6+{} M.D.", 1 + index % 5, (fighter + index) % 17);
        json!({ "name": format!("Gun {index}"), "damage": damage, "range": 300 + 50 * index + fighter, "payload": 10 + index })
    };
    let fighter = |index: u32| {
        let weapons: Value = (0..weapons).map(|weapon_index| weapon(index, weapon_index)).collect();
        let armor = json!({ "mdc": 30 + index, "head": 20 });
        json!({ "name": format!("Soldier {index}"), "hp": 20 + index % 30, "dodge": index % 7, "armor": armor, "weapon": weapons })
    };
    let side = |name: &str| json!({ "name": name, "fighter": (0..200).map(fighter).collect::<Value>() });
    json!({ "side": [side("Red"), side("Blue")] })
}

fn command_line(folder: &Path, measure: &str, scenario: &Value, line: &str) {
    let file = folder.join("limits.toml");
    std::fs::write(&file, toml::to_string(scenario).expect("it is a table")).expect("the folder is writable");
    let mut command = capped();
    command.args(line.split(' ')).arg(file);
    let (time, memory) = time_and_memory(command);
    row(measure, format!("{time:.1} s, {memory:.0} MB"));
}

fn workbench(folder: &Path) {
    let server = Server::start_with(capped(), folder);
    let replay = json!({ "scenario": endless_fight() }).to_string();
    let time = seconds(1, || assert_eq!(server.ask("POST /api/replay", None, &replay).0, 200));
    row("That replay in the workbench", format!("{time:.1} s, {:.0} MB", peak_memory(&server.child)));

    let run = json!({ "scenario": armies(20), "rules": "classic+cowley", "trials": 100_000 }).to_string();
    let jobs = || server.ask("GET /api/status", None, "").1["jobs"].clone();
    let clients: Vec<_> = (0..8).map(|_| server.send("POST /api/run", None, &run)).collect();
    std::thread::sleep(Duration::from_secs(2));
    assert_eq!(jobs(), 8);
    drop(clients);
    let time = seconds(1, || {
        while jobs() != 0 {
            std::thread::sleep(Duration::from_millis(10));
        }
    });
    let figure = format!("{time:.1} s, {:.0} MB", peak_memory(&server.child));
    row("Stopping eight abandoned workbench runs of the 200 with 20 weapons", figure);
}

pub fn measure(folder: &Path) {
    let sweep = "sweep --vary distance=1..200 --trials 10";
    command_line(folder, "A sweep of 200 distances, 200 different fighters a side, 10 trials", &armies(1), sweep);
    for rules in ["ultimate", "classic+cowley"] {
        let measure = format!("200 different fighters a side with 20 weapons each, 10 trials, `{rules}`");
        command_line(folder, &measure, &armies(20), &format!("run --trials 10 --rules {rules}"));
    }
    command_line(folder, "`replay` of 50 against 50, 40 attacks, 1,000 rounds", &endless_fight(), "replay");
    workbench(folder);
}
