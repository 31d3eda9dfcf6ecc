//! Signals, kills and runs that meet in one folder.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::common::*;

const LONG_WRITE: &str = "run duel.toml --trials 1M --out report --raw";

/// Everything under `report`, with each file's bytes.
fn contents(scratch: &Scratch) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    let mut folders = vec![scratch.path("report")];
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.strip_prefix(scratch.path("report")).unwrap().display().to_string();
            found.insert(name, std::fs::read(&path).unwrap_or_default());
            folders.extend(path.is_dir().then_some(path));
        }
    }
    found
}

fn with_report(line: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.expect(&format!("{line} --out report"), 0, "");
    scratch
}

/// Starts a command, and returns once it has begun to write to `report`.
fn writing(scratch: &Scratch, mut command: Command) -> Child {
    let entries = || std::fs::read_dir(scratch.path("report")).unwrap().count();
    let before = entries();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while entries() == before && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

fn send(signal: &str, child: &Child) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
}

#[test]
fn an_interrupt_while_writing_leaves_the_earlier_report_whole() {
    let scratch = with_report("run duel.toml --trials 100");
    let before = contents(&scratch);
    for (signal, flags) in [("INT", ""), ("TERM", ""), ("INT", " --shard 1/1")] {
        let mut child = writing(&scratch, scratch.command(&format!("{LONG_WRITE}{flags}")));
        send(signal, &child);
        assert_eq!(child.wait().unwrap().code(), Some(3));
        assert!(contents(&scratch) == before, "{signal}{flags}");
    }
}

#[test]
fn a_later_run_clears_what_a_killed_one_left_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.write("report/.megaduel-myself/notes.txt", "mine");
    scratch.expect("run duel.toml --trials 100 --out report", 0, "");
    let before = contents(&scratch);
    let mut child = writing(&scratch, scratch.command(LONG_WRITE));
    child.kill().and_then(|()| child.wait()).unwrap();
    let after_kill = contents(&scratch);
    assert!(after_kill.len() > before.len() && before.iter().all(|(name, bytes)| after_kill[name] == *bytes));
    scratch.expect("run duel.toml --trials 100 --out report", 0, "");
    assert!(contents(&scratch) == before);
}

#[test]
fn a_later_run_finishes_the_moves_of_one_killed_among_them() {
    let (scratch, newer) = (with_report("compare duel.toml --trials 100"), with_report("run duel.toml --trials 200"));
    let list = newer.read("report/.megaduel-files");
    let hidden = scratch.path("report/.megaduel-a1B2c3");
    scratch.write("report/.megaduel-a1B2c3/list", &list);
    let both = scratch.read("report/.megaduel-files") + list.split_once('\n').unwrap().1;
    scratch.write("report/.megaduel-files", &both);
    for (index, name) in list.lines().skip(1).map(|line| line.split_once("  ").unwrap().1).enumerate() {
        let to = if index < 3 { scratch.path("report").join(name) } else { hidden.join(index.to_string()) };
        std::fs::copy(newer.path("report").join(name), to).unwrap();
    }
    // This run fails once it has looked at the folder.
    scratch.expect("merge nothing --out report", 2, "is missing");
    assert!(contents(&scratch) == contents(&newer));
}

#[test]
fn two_runs_into_one_folder_leave_one_whole_report() {
    let second = "compare duel.toml --trials 100";
    let scratch = with_report("run duel.toml --trials 100");
    let mut first = writing(&scratch, scratch.command("run duel.toml --trials 300k --out report --raw"));
    scratch.expect(&format!("{second} --out report"), 0, "");
    assert!(first.wait().unwrap().success());
    assert!(contents(&scratch) == contents(&with_report(second)));
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let scratch = with_report("run duel.toml --trials 100");
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_megaduel")).args(LONG_WRITE.replace("1M", "300k").split(' '));
    nohup.current_dir(scratch.path(""));
    let mut child = writing(&scratch, nohup);
    send("HUP", &child);
    assert!(child.wait().unwrap().success() && scratch.path("report/trials.parquet").is_file());
}
