use serde_json::{Value, json};

use crate::common::*;

fn values(rows: &[&Value]) -> Vec<Value> {
    rows.iter().map(|row| json!([row["metric"], row["value"], row["low"], row["high"]])).collect()
}

#[test]
fn results_are_the_same_bytes_on_any_threads_and_engine() {
    let scratch = Scratch::new();
    let results = |flags: &str| {
        scratch.expect(&format!("compare duel.toml long-patrol --trials 5000 --format json {flags}"), 0, "diff_low")
    };
    assert_eq!(results("--threads 1"), results("--threads 5 --engine scalar"));
    assert_ne!(results("--threads 1"), results("--seed 2"));
}

#[test]
fn verbose_says_which_engine_ran_and_what_went_to_the_core() {
    let scratch = Scratch::new();
    scratch.expect("run patrol --instructions abacus", 2, "this processor has ");
    for (line, told) in [
        ("patrol", " lanes; no trials needed the rules core"),
        ("knife-fight --rules wounds", " lanes; 100.0% of trials ended on the rules core"),
        ("patrol --engine scalar", "the plain engine, because --engine scalar"),
        ("long-patrol", "the plain engine, because it is not a duel"),
        ("patrol --rules fumbles", "the plain engine, because its rules have a trigger"),
    ] {
        scratch.expect(&format!("run {line} --trials 200 -v"), 0, told);
    }
}

#[test]
fn a_rule_that_never_comes_into_play_changes_exactly_nothing() {
    let compared = Scratch::new()
        .json("compare machines --rules ultimate --rules ultimate --rules ratio-10+zero-d10+wounds --trials 5000");
    let differences: Vec<&Value> =
        compared["results"].as_array().unwrap().iter().map(|row| &row["diff"]).filter(|diff| !diff.is_null()).collect();
    assert!(differences.len() > 60 && differences.iter().all(|diff| **diff == 0.0));
}

#[test]
fn each_sweep_cell_equals_the_run_with_its_value() {
    let scratch = Scratch::new();
    let sweep = scratch.json("sweep duel.toml --vary mdc_ratio=5,20 --vary Red.Ann.armor.mdc=30..50:20 --trials 3000");
    scratch.write("thick.toml", &DUEL.replacen("mdc = 30", "mdc = 50", 1));
    let run = scratch.json("run thick.toml --rules mdc_ratio=5 --trials 3000");
    assert_eq!(
        values(&rows(&sweep["results"], json!({ "params": { "mdc_ratio": 5, "Red.Ann.armor.mdc": 50 } }))),
        values(&rows(&run["results"], json!({})))
    );
}

#[test]
fn shares_add_up_to_the_difference_and_an_idle_rule_gets_none() {
    let scratch = Scratch::new();
    for (to, is_sampled) in [("classic+cowley+zero-d10", false), ("cowley+wounds+steel-and-chaos", true)] {
        let stacks = format!("duel.toml --rules classic --rules {to} --trials 1000");
        let (ablated, compared) =
            (scratch.json(&format!("ablate {stacks}")), scratch.json(&format!("compare {stacks}")));
        assert_eq!(ablated["ablation"][0]["sampled"], is_sampled);
        for row in rows(&compared["results"], json!({ "rules": to })) {
            let shares = rows(
                &ablated["shares"],
                json!({ "side": row["side"], "fighter": row["fighter"], "metric": row["metric"] }),
            );
            assert!(
                (shares.iter().map(|share| number(share, "value")).sum::<f64>() - number(row, "diff")).abs() < 1e-9,
                "{row}"
            );
        }
        assert!(
            rows(&ablated["shares"], json!({ "setting": "d10_zero" }))
                .iter()
                .all(|share| share["value"] == 0.0 && share["high"] == 0.0)
        );
        assert!(ablated["ablation"][0]["idle"].as_array().unwrap().contains(&json!("d10_zero")));
    }
}

#[test]
fn a_finding_is_tried_under_other_readings() {
    let compared = Scratch::new().json("compare lead-against-armor --robust --trials 2000");
    let win = rows(&compared["robustness"], json!({ "side": "Gunner", "metric": "win" }))[0];
    assert!(
        number(win, "diff") > 0.3 && win["readings"]["sdc_vs_mdc=none"] == 0.0 && win["sign_holds"] == false,
        "{win}"
    );
}

#[test]
fn a_matrix_ranks_and_flags() {
    let matrix = Scratch::new().json("matrix villager cyborg trooper --trials 500");
    assert_eq!([0, 1, 2].map(|rank| matrix["ranking"][rank]["fighter"].clone()), ["Cyborg", "Trooper", "Villager"]);
    assert_eq!(rows(&matrix["lopsided"], json!({ "favorite": "Cyborg" })).len(), 2);
}

#[test]
fn solve_finds_the_edge_or_says_why_not() {
    let scratch = Scratch::new();
    let solve = |flags: &str| scratch.json(&format!("solve {flags} --trials 4000"))["solution"].clone();
    let found = solve("duel.toml --vary Red.Ann.armor.mdc=1..300:5 --goal Red.win>=90%");
    assert_eq!(number(&found["misses"], "at"), number(&found, "value") - 5.0);
    assert!(number(&found["meets"], "high") > 0.9 && number(&found["misses"], "low") < 0.9, "{found}");
    let never = solve("duel.toml --vary Red.Ann.armor.mdc=1..5 --goal Red.win>=90%");
    assert_eq!((&never["value"], &never["doubts"]), (&Value::Null, &json!(["out_of_reach"])));
    let has = |flags: &str, doubt: &str| {
        assert!(solve(flags)["doubts"].as_array().unwrap().contains(&json!(doubt)), "{flags}")
    };
    has("duel.toml --vary Red.Ann.attacks=1..20 --goal Red.Ann.shots>=1", "whole_range");
    has("duel.toml --vary Red.Ann.ranged_strike=-30..20:5 --goal Red.Ann.shots>=3", "not_monotonic");
    has("mirror --vary distance=100,200 --goal Red.win>=50%", "too_close");
}

#[test]
fn precision_stops_at_a_fixed_look_or_reports_its_cap() {
    let scratch = Scratch::new();
    let precise = scratch.json("run duel.toml --precision 1%");
    assert_eq!(precise["results"], scratch.json("run duel.toml --trials 40000")["results"]);
    scratch.expect("run duel.toml --precision 0.1% --max-trials 15000", 0, "at the cap of 15,000 trials");
}

#[test]
fn merged_shards_equal_the_whole_and_bad_sets_are_refused() {
    let scratch = Scratch::new();
    for study in [
        "sweep duel.toml --vary distance=50,900",
        "matrix thug hound",
        "ablate duel.toml --rules classic --rules cowley+classic",
        "compare duel.toml --robust",
    ] {
        (1..=3).for_each(|part| {
            drop(scratch.expect(&format!("{study} --trials 1001 --shard {part}/3 --out {part}"), 0, "Wrote shard"))
        });
        assert_eq!(
            scratch.expect("merge 3 1 2 --format json", 0, ""),
            scratch.expect(&format!("{study} --trials 1001 --format json"), 0, "")
        );
    }
    scratch.expect("merge 1 3", 2, "add part 2/3");
    scratch.expect("merge 1 2 2 3", 2, "overlap");
    scratch.expect("compare duel.toml --robust --trials 1001 --seed 2 --shard 2/3 --out other", 0, "");
    scratch.expect("merge 1 other 3", 2, "differ in seed");
    scratch.write("2/shard.json", &scratch.read("2/shard.json").replacen("\"count\":334", "\"count\":335", 1));
    scratch.expect("merge 1 2 3", 2, "damaged");
}

#[test]
fn a_resistance_can_be_swept_through_formulas_of_its_own() {
    let scratch = Scratch::new();
    let sweep = scratch.json("sweep duel.toml --vary Red.Ann.armor.resists.md=value-2*mdc_ratio,value/2 --trials 500");
    scratch.write("halved.toml", &DUEL.replacen("mdc = 30", "mdc = 30, resists = { md = 'value/2' }", 1));
    assert_eq!(
        values(&rows(&sweep["results"], json!({ "params": { "Red.Ann.armor.resists.md": "value/2" } }))),
        values(&rows(&scratch.json("run halved.toml --trials 500")["results"], json!({})))
    );
}
