//! The sheets in `tests/data/sheets`. Their `expected.json` lists only what is beyond dispute, and is model-labelled.

use super::*;

/// A weapon as `expected.json` has it. Its payload counts attacks, so bursts for a gun that fires only those.
fn summary(weapon: &Value) -> Value {
    let feet =
        weapon["range"].as_str().and_then(|range| range.replace(',', "").trim_end_matches(" ft").parse::<u64>().ok());
    let shots = weapon["burst_shots"].as_u64().filter(|_| weapon["damage"].is_null()).unwrap_or(1);
    let payload = weapon["payload"].as_u64().map(|payload| payload / shots);
    json!({ "damage": weapon.get("damage").unwrap_or(&weapon["burst"]), "range_ft": feet, "payload": payload })
}

fn is_right(fighter: &Value, key: &str, expected: &Value) -> bool {
    let found = |key: &str| key.strip_prefix("armor_").map_or(&fighter[key], |key| &fighter["armor"][key]);
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    match key {
        "absent" => items(expected).iter().all(|key| found(key.as_str().unwrap()).is_null()),
        "weapons" => {
            let weapons: Vec<Value> =
                items(&fighter["weapon"]).iter().filter(|weapon| weapon["actions"].is_null()).map(summary).collect();
            let agrees = |(found, wanted): (&Value, Value)| {
                wanted.as_object().unwrap().iter().all(|(key, value)| found[key] == *value)
            };
            weapons.len() == items(expected).len() && weapons.iter().zip(items(expected)).all(agrees)
        }
        "attacks" if found(key).is_null() => expected == 4,
        _ => found(key) == expected || found(key).is_null() && expected == 0,
    }
}

#[test]
fn every_sample_sheet_is_read_right() {
    let cases: serde_json::Map<String, Value> = serde_json::from_slice(&data("sheets/expected.json")).unwrap();
    assert!(cases.len() >= 30);
    for (name, expected) in cases {
        let found = fighters(data(&format!("sheets/{name}")), &name);
        let (found, expected) = (found.as_array().unwrap(), expected.as_array().unwrap());
        assert_eq!(found.len(), expected.len(), "{name}");
        for (fighter, expected) in found.iter().zip(expected) {
            for (key, expected) in expected.as_object().unwrap() {
                assert!(is_right(fighter, key, expected), "{name}: {key} is not {expected} in {fighter}");
            }
        }
    }
}
