//! Running and timing the binary.

use std::hint::black_box;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

/// The best of some runs, in seconds: noise only ever adds time.
pub fn seconds<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

/// `line` is split at spaces.
pub fn command(scenario: &str, line: &str) -> Command {
    let (verb, flags) = line.split_once(' ').unwrap_or((line, ""));
    let mut command = Command::new(env!("CARGO_BIN_EXE_megaduel"));
    command
        .arg(verb)
        .args([scenario].iter().filter(|name| !name.is_empty()))
        .args(flags.split_whitespace())
        .stderr(Stdio::null());
    command
}

pub fn output(scenario: &str, line: &str) -> Vec<u8> {
    let output = command(scenario, line).output().expect("megaduel starts");
    assert!(output.status.success(), "{line} failed");
    output.stdout
}

pub fn time(runs: usize, scenario: &str, line: &str) -> f64 {
    seconds(runs, || output(scenario, line))
}

pub fn json(scenario: &str, line: &str) -> Value {
    serde_json::from_slice(&output(scenario, &format!("{line} --format json"))).expect("the output is JSON")
}

/// A process's peak memory so far in MB, where the system tells.
pub fn peak_memory(process: &Child) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    kilobytes.and_then(|text| text.trim().parse::<f64>().ok()).unwrap_or(f64::NAN) / 1000.0
}

/// A command's seconds, and its peak memory in MB.
pub fn time_and_memory(mut command: Command) -> (f64, f64) {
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

pub fn row(measure: &str, figure: String) {
    println!("| {measure} | {figure} |");
}
