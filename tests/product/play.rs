//! The range of play, what would help, several goals, and replays that can be read.

use std::process::Command;

use serde_json::Value;

use crate::common::Scratch;

fn said(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_megaduel")).args(arguments).output().unwrap();
    let text = String::from_utf8(if output.status.success() { output.stdout } else { output.stderr }).unwrap();
    text.split_whitespace().collect::<Vec<&str>>().join(" ")
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_str(&said(&[arguments, &["--format", "json"]].concat())).unwrap()
}

#[test]
fn an_encounter_gets_its_range_of_play_unless_brief() {
    let whole = json(&["run", "road-ambush", "--trials", "2000"]);
    let risk = |play: &str| {
        let mut rows = whole["play"].as_array().unwrap().iter();
        rows.find(|row| row["play"] == play && row["metric"] == "any_dead").unwrap()["value"].as_f64().unwrap()
    };
    assert!(risk("sensible") < 0.15 && risk("careless") > 0.4 && risk("ruthless-foes") > 0.9);

    let removed: Vec<f64> =
        whole["help"].as_array().unwrap().iter().map(|row| row["risk_removed"].as_f64().unwrap()).collect();
    assert!(removed[0] > 0.1 && removed.iter().rev().is_sorted());
    assert!(whole["killers"][0]["foe"].as_str().unwrap().starts_with("Raider"));

    let brief = json(&["run", "road-ambush", "--trials", "2000", "--brief"]);
    assert_eq!(brief["results"], whole["results"]);
    assert!(["play", "help", "killers"].iter().all(|field| brief.get(field).is_none()));
}

#[test]
fn solve_meets_several_goals_and_warns_of_running_away() {
    let armor = ["solve", "mirror", "--vary", "Red.Trooper.armor.mdc=10..400", "--trials", "2000"];
    let both = json(&[&armor[..], &["--goal", "Red.win>=60%", "--goal", "Red.win<=70%"]].concat());
    assert!((0.55..0.75).contains(&both["solution"]["meets"]["value"].as_f64().unwrap()));

    let flight = ["solve", "mirror", "--vary", "Red.Trooper.tactics.flee_below=0,100", "--trials", "2000"];
    assert!(said(&[&flight[..], &["--goal", "Red.any_dead<=5%"]].concat()).contains("met by running away"));
}

#[test]
fn a_replay_opens_with_its_story_and_folds_misses() {
    let told = said(&["replay", "road-ambush", "--trial", "0"]);
    assert!(told.find("Victory for").unwrap() < told.find("State:").unwrap());
    assert!(told.contains("Misses:") && !told.contains("a miss"));
    assert!(said(&["replay", "road-ambush", "--trial", "0", "--misses"]).contains("a miss"));
}

#[test]
fn a_disaster_is_sought_under_each_stack() {
    let scratch = Scratch::new();
    let sides = "[[side]]\nname = 'Red'\nfighter = { from = 'raider' }\n\
                 [[side]]\nname = 'Blue'\nfighter = { from = 'machine-gunner' }";
    scratch.write("lead.toml", sides);
    let file = scratch.path("lead.toml").display().to_string();
    let search = ["replay", &file, "--where", "disaster", "--trials", "500", "--rules", "ultimate"];
    assert!(said(&search).contains("there is no disaster"));
    assert!(said(&[&search[..], &["--rules", "ultimate+ratio-10"]].concat()).contains("What differs"));
}
