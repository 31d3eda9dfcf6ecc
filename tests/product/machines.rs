//! Machines, monsters and room to move.

use serde_json::{Value, json};

use crate::common::*;

fn value(report: &Value, fields: Value) -> f64 {
    number(rows(&report["results"], fields)[0], "value")
}

fn against_walker(top: &str, squad: &str, gun: u32) -> String {
    format!(
        r#"{top}
        [[side]]
        name = "Squad"
        {squad}
        [[side]]
        name = "Foes"
        [[side.fighter]]
        name = "Walker"
        mdc = 400
        attacks = 5
        tactics = {{ defend = "none" }}
        weapon = {{ name = "Cannon", damage = "1D6x10 M.D.", range = 4000 }}
        part = {{ name = "Gun", mdc = {gun}, holds = "Cannon" }}
        "#
    )
}

#[test]
fn exact_odds_of_a_called_shot_at_a_part_agree_with_a_run() {
    let scratch = Scratch::new();
    let sniper = r#"fighter = { name = "Ann", mdc = 9000, attacks = 2, weapon = "laser-rifle", tactics = { aim_at = "Gun", shot = "called", actions = 2, defend = "none" } }"#;
    scratch.write("shot.toml", &against_walker("max_rounds = 1", sniper, 12));
    let odds = scratch.json("odds attack shot.toml");
    let exact = number(rows(&odds["attacks"], json!({ "part": "Gun", "actions": 2 }))[0], "destroys_part");
    // A 3D6 of 12 or more, or of 6 or more doubled, on the ten faces that make 12.
    assert!((exact - (9.0 * 81.0 + 206.0) / 216.0 / 20.0).abs() < 1e-9, "{exact}");
    let run = scratch.json("run shot.toml --trials 20k");
    assert!((value(&run, json!({ "fighter": "Walker", "metric": "parts_lost" })) - exact).abs() < 0.01);
}

#[test]
fn a_sensible_squad_shoots_a_walkers_gun_off_and_does_as_well_as_when_told() {
    let scratch = Scratch::new();
    let [judged, told, told_not] = ["auto", "Gun", "none"].map(|aim| {
        let squad = format!("play = 'sensible'\ntactics.aim_at = '{aim}'\nfighter = {{ from = 'trooper', count = 4 }}");
        scratch.write("walker.toml", &against_walker("", &squad, 80));
        value(&scratch.json("run walker.toml --brief --trials 1k"), json!({ "side": "Squad", "metric": "win" }))
    });
    assert!(judged > told - 0.02 && judged > told_not + 0.2, "{judged}, {told}, {told_not}");
}

const KITE: &str = r#"
[[side]]
name = "Air"
play = "sensible"
fighter = { from = "suit-pilot", flies = true, spd = 440 }
[[side]]
name = "Beast"
fighter = { name = "Ogre", mdc = 900, spd = 20, attacks = 5, strike = 5, weapon = { name = "Claws", damage = "1D4x10 M.D." } }
"#;

#[test]
fn a_flier_beats_a_beast_with_claws_only_where_it_has_room() {
    let scratch = Scratch::new();
    let [open, indoors] = ["", "ceiling = 0\nroom = 0"].map(|top| {
        scratch.write("kite.toml", &format!("{top}{KITE}"));
        value(&scratch.json("run kite.toml --trials 500"), json!({ "side": "Air", "metric": "win" }))
    });
    assert!(open > 0.9 && indoors < 0.1, "{open}, {indoors}");
}

#[test]
fn a_fight_that_stalls_says_why() {
    let scratch = Scratch::new();
    let dry = KITE
        .replace("play = \"sensible\"", "")
        .replace("spd = 440", "spd = 440, weapon = { name = \"Rail gun\", clips = 0 }");
    scratch.write("dry.toml", &dry);
    let why = "nobody in Air has an attack left to make, and Beast cannot reach Air";
    assert!(scratch.run("run dry.toml --trials 100").err.replace('\n', " ").contains(why));
    assert!(scratch.run("replay dry.toml --trial 0").out.contains(why));
}
