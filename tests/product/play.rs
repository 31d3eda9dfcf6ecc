//! The range of play, what would help, several goals, and replays that can be read.

use std::process::Command;

use serde_json::{Value, json};

use crate::common::*;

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
    assert!(risk("sensible") < 0.15 && risk("careless") > 0.4 && risk("ruthless-foes") > 0.9 && risk("runs") < 0.01);

    let removed: Vec<f64> =
        whole["help"].as_array().unwrap().iter().map(|row| row["risk_removed"].as_f64().unwrap()).collect();
    assert!(removed[0] > 0.01 && removed.iter().rev().is_sorted());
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

fn against_raiders(foes: &str) -> String {
    format!(
        "distance = 200\n[[side]]\nname = 'Party'\nplay = 'sensible'\nfighter = {{ from = 'trooper', count = 4 }}\n\
         [[side]]\nname = 'Raiders'\nfighter = [{foes}]\n"
    )
}

#[test]
fn a_sensible_side_finds_the_boss_wherever_he_is_listed() {
    let scratch = Scratch::new();
    let (raiders, boss) = ("{ from = 'raider', count = 4 }", "{ from = 'raider-boss' }");
    let [first, last] = [format!("{boss}, {raiders}"), format!("{raiders}, {boss}")].map(|foes| {
        scratch.write("fight.toml", &against_raiders(&foes));
        let results = scratch.json("run fight.toml --brief --trials 4000");
        let chance =
            |metric| number(rows(&results["results"], json!({ "side": "Party", "metric": metric }))[0], "value");
        chance("win") - chance("any_dead")
    });
    assert!(first > 0.3 && (first - last).abs() < 0.06, "{first} and {last}");
}

#[test]
fn a_fight_is_rated_as_fought_and_a_remedy_gives_what_its_row_says() {
    let scratch = Scratch::new();
    scratch.write("fight.toml", &against_raiders("{ from = 'raider', count = 5 }, { from = 'siege-pilot' }"));
    scratch.expect("run fight.toml --trials 1000", 0, "DEADLY");
    let best = &scratch.json("run fight.toml --trials 1000")["help"][0];
    assert_eq!(best["change"], "No Siege pilot");

    scratch.write("fight.toml", &against_raiders("{ from = 'raider', count = 5 }"));
    let changed = scratch.json(&format!("run fight.toml --brief --trials {}", best["trials"]));
    let risk = rows(&changed["results"], json!({ "side": "Party", "metric": "any_dead" }))[0];
    assert!((number(best, "any_dead_low")..=number(best, "any_dead_high")).contains(&number(risk, "value")));
}

#[test]
fn a_report_tells_what_the_party_did_and_a_replay_why() {
    let report = said(&["run", "road-ambush", "--trials", "2000"]);
    for told in ["when it plays sensibly and its foes fairly", "The most at risk: Scout", "Veteran attacks Raider boss"]
    {
        assert!(report.contains(told), "{told} in {report}");
    }
    let [plain, why] =
        [&[][..], &["--why"]].map(|more| said(&[&["replay", "road-ambush", "--trial", "0"], more].concat()));
    assert!(!plain.contains("next best is") && why.contains("next best is"));
}

#[test]
fn every_encounter_that_ships_has_a_sensible_party() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    let encounters = folder.join("encounters").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for file in encounters.chain(["encounter", "scenario"].map(|name| folder.join(format!("starters/{name}.toml")))) {
        let scenario: toml::Table = std::fs::read_to_string(&file).unwrap().parse().unwrap();
        assert_eq!(scenario["side"][0]["play"].as_str(), Some("sensible"), "{file:?}");
    }
}
