//! What users stored with each release must still open. Each folder of `data/released` is named after
//! the commit that wrote or read its files, and is never edited.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::*;

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// A scratch copy of each release's files.
fn releases() -> Vec<Scratch> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/released").read_dir().unwrap();
    let copied = |folder: std::io::Result<std::fs::DirEntry>| {
        let scratch = Scratch::new();
        copy(&folder.unwrap().path(), &scratch.path(""));
        scratch
    };
    let releases: Vec<Scratch> = folders.map(copied).collect();
    assert!(!releases.is_empty());
    releases
}

fn stored(release: &Scratch, name: &str) -> Value {
    serde_json::from_str(&release.read(name)).unwrap()
}

#[test]
fn scenarios_parties_layers_and_suites_are_valid() {
    for release in releases() {
        for name in
            ["ambush.toml", "duel.toml", "party.toml", "party.csv", "table.toml", "printed.toml", "balance.toml"]
        {
            release.expect(&format!("validate {name}"), 0, "valid");
        }
    }
}

#[test]
fn baselines_tell_what_a_release_moved_and_still_catch_a_change() {
    for release in releases() {
        let ran = release.run("check --format json");
        let told: Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!(told["mismatches"], json!([]));
        assert!(ran.code == 0 || (ran.code == 1 && told["release_changes"][0].is_string()), "{}", ran.err);
        let said = release.run("check").out.replace('\n', " ");
        assert_eq!(said.contains("megaduel itself, by the corrections"), ran.code == 1);

        let layer = release.read("table.toml");
        let layer = if layer.contains("[rules]") { layer } else { layer + "\n[rules]\n" };
        release.write("table.toml", &layer.replace("[rules]", "[rules]\nranged_target = 15"));
        release.expect("check", 1, "the setting ranged_target (from 5 to 15)");
        release
            .write("table.toml", &release.read("table.toml").replace("[rules]", "[rules]\ninitiative_rolls = 'once'"));
        release.expect("check", 1, "the setting initiative_rolls (from each-round to once)");
    }
}

#[test]
fn shards_merge_to_the_same_values_with_the_same_fields() {
    for release in releases() {
        let (old, new) = (stored(&release, "merged.json"), release.json("merge part-1 part-2"));
        assert!(old.as_object().unwrap().keys().all(|field| new.get(field).is_some()));
        for row in old["results"].as_array().unwrap() {
            let kept = ["scenario", "rules", "side", "fighter", "metric", "trials", "value", "diff"];
            let found = rows(&new["results"], kept.into_iter().map(|field| (field, row[field].clone())).collect());
            assert!(
                found.len() == 1 && row.as_object().unwrap().keys().all(|field| found[0].get(field).is_some()),
                "{row}"
            );
        }
    }
}

#[test]
fn every_command_keeps_its_flags() {
    for release in releases() {
        for (command, flags) in stored(&release, "flags.json").as_object().unwrap() {
            let help = release.expect(&format!("{command} --help"), 0, "");
            for flag in flags.as_array().unwrap() {
                assert!(help.contains(flag.as_str().unwrap()), "{command} {flag}");
            }
        }
    }
}

#[test]
fn a_metric_that_only_one_release_measures_is_listed_and_fails_nothing() {
    for release in releases() {
        release.expect("check --accept", 0, "ACCEPTED");
        // To the baseline `shots` is then a later release's metric, and to us `morale` is.
        release.write("baseline.json", &release.read("baseline.json").replace("\"shots\",", "\"morale\","));
        let told = release.expect("check", 0, "the metric shots is newer than the baseline");
        assert!(told.contains("the baseline's metric morale is newer than this megaduel"));
        assert_eq!(release.json("check")["mismatches"], json!([]));
    }
}
