use std::process::Stdio;

use serde_json::json;

use crate::common::*;

#[test]
fn a_report_holds_one_table_in_every_format_and_raw_trials_add_up_to_it() {
    let scratch = Scratch::new();
    scratch.expect("compare duel.toml --trials 5000 --out report --raw", 0, "report.html");
    let results: serde_json::Value = serde_json::from_str(&scratch.read("report/results.json")).unwrap();
    let values: Vec<Option<f64>> =
        rows(&results["results"], json!({})).iter().map(|row| row["value"].as_f64()).collect();
    assert_eq!(
        scratch.parquet("report/results.parquet").column("value").unwrap().f64().unwrap().iter().collect::<Vec<_>>(),
        values
    );
    assert_eq!(
        scratch
            .read("report/results.csv")
            .lines()
            .skip(1)
            .map(|line| line.split(',').nth(6).unwrap().parse().ok())
            .collect::<Vec<_>>(),
        values
    );

    let raw = scratch.parquet("report/trials.parquet");
    let wins =
        raw.column("Red.win").unwrap().bool().unwrap().iter().take(5000).filter(|win| *win == Some(true)).count();
    assert_eq!(
        (raw.height(), wins as f64 / 5000.0),
        (10_000, number(rows(&results["results"], json!({ "metric": "win" }))[0], "value"))
    );
    assert!(scratch.read("report/report.html").contains("megaduel compare duel.toml --trials 5000 --out report"));
    assert!(["outcomes-duel", "differences-win", "survival-duel", "length-duel"].iter().all(|chart| {
        ["svg", "png"].iter().all(|kind| scratch.path(&format!("report/charts/{chart}.{kind}")).is_file())
    }));
}

#[test]
fn only_our_own_files_are_replaced() {
    let scratch = Scratch::new();
    scratch.write("report/notes.txt", "mine");
    scratch.expect("compare duel.toml --trials 100 --out report", 0, "");
    scratch.expect("run duel.toml --trials 100 --out report", 0, "");
    assert!(!scratch.path("report/charts/differences-win.svg").exists() && scratch.read("report/notes.txt") == "mine");
    scratch.write("report/report.md", "my edits");
    scratch.expect("run duel.toml --trials 1e10 --out report", 2, "report.md");
    assert_eq!(scratch.read("report/report.md"), "my edits");
}

#[test]
fn names_that_a_png_cannot_show_get_a_warning() {
    let scratch = Scratch::new();
    for (name, is_garbled) in [("赤軍", true), ("あか", true), ("אדום", true), ("أحمر", true), ("Красные é", false)]
    {
        scratch.write("duel.toml", &DUEL.replace("Red", name));
        let told = scratch.run("run duel.toml --trials 10 --out report").err;
        assert_eq!(told.contains("PNG") && told.contains(".svg"), is_garbled, "{name}: {told}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let scratch = Scratch::new();
    for line in ["compare --trials 100 --format json", "--help", "--version", "replay duel.toml", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = scratch.command(line).stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
}
