//! Reference answers from a separate, plain implementation of the rules, and some exact ones.

use std::collections::BTreeMap;

use megaduel::{Comparison, Row};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/conformance");

fn play(case: &str, rules: &str, trials: u64) -> Vec<Row> {
    Comparison::of(format!("{CASES}/{case}.toml"))
        .rules(rules.replace("layers/", &format!("{CASES}/layers/")))
        .trials(trials)
        .run()
        .unwrap()
}

#[test]
fn every_figure_is_within_five_standard_errors_of_its_reference() {
    let mut runs: BTreeMap<(String, String), Vec<Row>> = BTreeMap::new();
    let records = csv::Reader::from_path(format!("{CASES}/expected.csv")).unwrap().into_records().map(Result::unwrap);
    for record in records {
        let rows = runs
            .entry((record[0].to_owned(), record[1].to_owned()))
            .or_insert_with(|| play(&record[0], &record[1], 60_000));
        let is_it = |row: &&Row| {
            (row.side.as_deref().unwrap_or(""), row.fighter.as_deref().unwrap_or(""), row.metric)
                == (&record[2], &record[3], &record[4])
        };
        let row = rows.iter().find(is_it).unwrap();
        let [expected, error]: [f64; 2] = [5, 6].map(|column| record[column].parse().unwrap());
        let allowed = 5.0 * error.hypot((row.high.unwrap() - row.low.unwrap()) / 3.92) + 1e-4 * expected.max(1.0);
        assert!((row.value.unwrap() - expected).abs() <= allowed, "{record:?}: {:?}", row.value);
    }
    assert_eq!(runs.len(), 100);
}

#[test]
fn exact_answers_lie_within_noise() {
    for (case, exact) in [("core/alternating", 0.604_509_744), ("core/mirror", 0.5)] {
        let win = play(case, "ultimate", 1_000_000).into_iter().find(|row| row.metric == "win").unwrap();
        assert!((win.value.unwrap() - exact).abs() < win.high.unwrap() - win.low.unwrap(), "{win:?}");
    }
}
