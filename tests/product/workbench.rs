use serde_json::{Value, json};

use crate::common::*;
use crate::server::Server;

#[test]
fn figures_and_errors_are_the_command_lines() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch.path(""));
    let (status, answer) = server.ask(
        "POST /api/compare",
        None,
        r#"{ "scenario": "duel.toml", "rules": ["ultimate", "ratio-10"], "trials": 3000 }"#,
    );
    assert_eq!(
        (status, &answer["data"]),
        (200, &scratch.json(answer["command"].as_str().unwrap().strip_prefix("megaduel ").unwrap()))
    );
    let (status, answer) = server.ask("POST /api/run", None, r#"{ "scenario": "duel.toml", "rules": "cowly" }"#);
    assert_eq!(
        (status, answer["error"].as_str().unwrap()),
        (400, scratch.run("run duel.toml --rules cowly").err.trim_end())
    );
    scratch.expect(&format!("serve --port {}", server.port), 2, "choose another with --port");
}

#[test]
fn other_sites_and_oversized_requests_are_refused() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch.path(""));
    let cases = [
        ("Host: localhost:PORT\r\nOrigin: http://localhost:PORT", 200),
        ("Host: evil.example:PORT", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://evil.example", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: null", 403),
    ];
    for (headers, status) in cases {
        assert_eq!(server.ask("GET /api/status", Some(headers), "").0, status, "{headers}");
    }
    assert_eq!(server.ask("POST /api/run", None, &" ".repeat((2 << 20) + 1)).0, 413);
    assert_eq!(server.ask("POST /api/run", None, r#"{ "scenario": "mirror", "trials": 1e9 }"#).0, 400);
    assert_eq!(server.ask("POST /api/run", None, "[").0, 400);
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let scratch = Scratch::new();
    scratch.write("secret.toml", "hp = 77");
    scratch.write("outer.toml", "rules.mdc_ratio = 7");
    scratch.write("served/inner.toml", "includes = '../outer.toml'");
    scratch.write("served/own.toml", "hp = 9");
    #[cfg(unix)]
    std::os::unix::fs::symlink(scratch.path("secret.toml"), scratch.path("served/link.toml")).unwrap();
    let server = Server::start(&scratch.path("served"));
    let status = |from: &str, rules: &str| {
        let sides = json!([{ "name": "Red", "fighter": { "from": from } }, { "name": "Blue", "fighter": "thug" }]);
        server.ask("POST /api/files", None, &json!({ "scenario": { "side": sides }, "rules": rules }).to_string()).0
    };
    assert_eq!(status("own.toml", "ultimate"), 200);
    assert_eq!(
        ["../secret.toml", scratch.path("secret.toml").to_str().unwrap(), "link.toml"]
            .map(|from| status(from, "ultimate")),
        [400; 3]
    );
    assert_eq!(["../outer.toml", "inner.toml"].map(|rules| status("own.toml", rules)), [400; 2]);
    assert_eq!(server.ask("POST /api/run", None, r#"{ "scenario": "../duel.toml" }"#).0, 400);
}

#[test]
fn work_stops_when_its_client_goes_away() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch.path(""));
    let comes_to = |jobs: u32| {
        (0..2000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            server.ask("GET /api/status", None, "").1["jobs"] == jobs
        })
    };
    // Nobody can be hurt, so left alone this would run for hours.
    let side = |name: &str| json!({ "name": name, "fighter": { "from": "thug", "count": 2, "armor": "light-armor" } });
    let client = server.send(
        "POST /api/run",
        None,
        &json!({ "scenario": { "side": [side("Red"), side("Blue")] }, "trials": 40_000_000 }).to_string(),
    );
    assert!(comes_to(1));
    drop(client);
    assert!(comes_to(0));
}

fn post(server: &Server, route: &str, body: Value) -> (u16, Value) {
    server.ask(&format!("POST /api/{route}"), None, &body.to_string())
}

#[test]
fn a_requests_own_layers_and_stacks_play_as_files_and_flags_do() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch.path(""));
    let layer = json!({ "includes": ["classic"], "params": { "pad": 1 }, "formulas": { "loss": "value - pad M.D." } });
    let body = json!({
        "scenarios": ["mirror", "patrol"],
        "layers": [{ "file": "pad.toml", "layer": layer }],
        "stacks": [{}, { "edition": "ultimate", "layers": ["pad.toml"], "settings": { "pad": "+2" } }],
        "population": 10,
        "trials": 300,
    });
    let (status, answer) = post(&server, "compare", body.clone());
    assert_eq!(status, 200, "{answer}");
    let (_, files) = post(&server, "files", json!({ "scenario": "mirror", "layers": body["layers"] }));
    scratch.write("pad.toml", files["layers"][0]["text"].as_str().unwrap());
    let printed = scratch.json(answer["command"].as_str().unwrap().strip_prefix("megaduel ").unwrap());
    assert_eq!(answer["data"], printed);
    assert_eq!(printed["stacks"][1]["rules"], "classic+pad.toml+pad=+2");
}

#[test]
fn faults_have_their_fields_and_advice_without_syntax() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch.path(""));
    let guns = json!([
        {},
        { "damage": "1D6", "range": 90, "paired": true, "automatic": true, "pulse_shots": 2, "burst_shots": 2, "loaded": 3 },
    ]);
    let powers = json!([{ "name": "A", "heal": {}, "rounds": 2, "ppe": 5 }, { "name": "B", "field": 5, "targets": 2 }]);
    let fighters = json!([
        { "name": "Ann", "armor": { "head": 3 }, "weapon": guns, "power": powers, "cast_field": {} },
        { "name": "Ann", "hp": 3, "mdc": 3 },
    ]);
    let layer = json!({
        "formulas": { "hits": "target is 'é' or natrual > 4", "damage": "value + zzz" },
        "on": [{ "event": "strike", "mega": true, "rounds": 2 }],
        "adjust": [{ "set": { "attacks": 2 } }],
    });
    let (status, answer) = post(
        &server,
        "resolve",
        json!({
            "scenario": { "side": [{ "name": "Red", "fighter": fighters }, { "name": "Blue" }] },
            "layers": [{ "file": "own.toml", "layer": layer }],
            "stacks": [{ "layers": ["own.toml"] }, { "layers": ["cowley"], "settings": { "armor_wear": "8+2" } }],
        }),
    );
    assert_eq!(status, 200);
    let parts = [&answer["scenario"], &answer["stacks"][0], &answer["stacks"][1]];
    let problems: Vec<&Value> = parts.iter().flat_map(|part| part["problems"].as_array().unwrap()).collect();
    assert!(problems.len() > 15, "{answer}");
    for problem in &problems {
        assert!(!problem["advice"].as_str().unwrap().contains(['=', '[', '`']), "{problem}");
    }
    let at = |field: &str| *problems.iter().find(|problem| problem["field"] == field).expect(field);
    assert_eq!(at("scenario.side.0.fighter.0.hp")["place"], "scenario.side.0.fighter.0");
    assert_eq!(at("layers.0.layer.formulas.hits")["span"], json!([17, 24]));
    assert!(at("request.stacks.1.settings.armor_wear")["message"].as_str().unwrap().contains("8+2"));
    assert_eq!(answer["stacks"][1]["beneath"]["sources"]["mdc_ratio"], "ratio-10");
}

#[test]
fn only_the_pages_own_files_are_served() {
    let scratch = Scratch::new();
    let server = Server::start(&scratch.path(""));
    for (path, status) in [("/views/frame.js", 200), ("/duel.toml", 404), ("/../server.rs", 404), ("/views", 404)] {
        assert_eq!(server.ask(&format!("GET {path}"), None, "").0, status, "{path}");
    }
}
