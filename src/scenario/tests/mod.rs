mod training;
mod wider;

use proptest::prelude::*;

use super::*;
use crate::builtin::Shelf;
use crate::ids::SideId;
use crate::input::{Field, Files, Place, decode, to_toml};
use crate::testing::{any_sides, document, duel_text, seeded, stack, try_document};

fn clean() -> String {
    duel_text(
        "distance = \"2,000 ft\"",
        "hp = 24;pe = 12;armor = { mdc = 80 };tactics = { shot = \"long-burst\", defend = \"always\" }",
        "from = \"raider\"",
    )
}

#[test]
fn everything_built_in_loads() {
    assert_eq!(Document::find_all(&["duels", "encounters"], &Place::named("test"), &Files::Nowhere).unwrap().len(), 27);
    for (key, shelf) in [
        ("from", Shelf::Fighters),
        ("hp=9;ppe=9;isp=9;weapon", Shelf::Weapons),
        ("hp=9;ppe=9;isp=9;power", Shelf::Powers),
        ("hp=9;armor", Shelf::Armor),
    ] {
        shelf.names().iter().for_each(|name| drop(document(&duel_text("", &format!("{key}='{name}'"), "hp=9"))));
    }
}

#[test]
fn a_file_reads_the_same_however_it_is_saved_or_spelled() {
    let text = clean();
    let utf16 = |bytes: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{text}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let saved = [
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        utf16(u16::to_le_bytes, "\u{feff}"),
        utf16(u16::to_be_bytes, "\u{feff}"),
    ];
    let spellings = [
        ("hp = 24", "hit_points = \"24\""),
        ("hp = 24", "HP = 24.0"),
        ("pe =", "\"P.E.\" ="),
        ("armor", "Armour"),
        ("defend", "defence"),
        ("side.fighter", "side.fighters"),
        ("long-burst", "Long Burst"),
        ("2,000 ft", "2000'"),
        ("[[side]]", "\n# comment\n[[side]]"),
    ];
    for variant in saved.into_iter().chain(spellings.map(|(from, to)| text.replace(from, to).into_bytes())) {
        assert_eq!(document(&decode(&variant, "test").unwrap()).hash(&[]), document(&text).hash(&[]));
    }
    assert_ne!(document(&text.replace("24", "25")).hash(&[]), document(&text).hash(&[]));
}

#[test]
fn all_of_a_files_faults_come_at_once_with_lines_and_remedies() {
    let text = duel_text(
        "distanse = 5",
        "hp = 'lots';weapon = { damage = '2d6 + poison' }",
        "hp = 9;hp_left = 10;attacks = [4]",
    );
    let error = try_document(&text).unwrap_err().to_string();
    for expected in [
        "test.toml:1:1: unknown key \"distanse\"",
        "did you mean \"distance\"",
        "test.toml:7:6: hp \"lots\"",
        "unknown term \"poison\"",
        "more than the full 9",
        "attacks is a list",
    ] {
        assert!(error.contains(expected), "{expected} in {error}");
    }
    assert_eq!(error.matches("help:").count(), 5, "{error}");
}

#[test]
fn each_kind_of_fault_names_its_cause() {
    let cases = [
        ("hp = “24”", "curly quotes"),
        ("hp = 9;hit_points = 9", "two spellings of hp"),
        ("from = 'raidr'", "did you mean \"raider\""),
        ("from = 'missing.toml'", "no such file"),
        ("sdc = 9", "no Hit Points"),
        ("hp = 9;mdc = 9", "creature has no hp"),
        ("hp = 9;armor = 80", "say which unit"),
        ("hp = 9;count = 201", "over the limit of 200"),
        ("hp = 9;count = 0", "no fighters"),
        ("hp = 9;tactics = { weapon = 'Axe' }", "no weapon called \"Axe\""),
        ("hp = 9;weapon = { pulse = '1D6' }", "no range"),
        ("hp = 9;[[side.fighter]];name = 'Ann';hp = 9", "two fighters"),
        ("hp = 9;[[hazard]];damage = 5;targets = 'Zed'", "names nobody"),
        (&format!("hp = {}{}", "[".repeat(5000), "]".repeat(5000)), "not TOML"),
    ];
    for (ann, expected) in cases {
        let error = try_document(&duel_text("", ann, "hp = 9")).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected} in {error}");
    }
}

#[test]
fn from_follows_files_and_refuses_a_cycle() {
    let folder = tempfile::tempdir().unwrap();
    let files = Files::Within(folder.path().canonicalize().unwrap());
    let load = |keys: &str| {
        Document::from_source(
            &crate::input::Source::new("test.toml", duel_text("", keys, "hp=9"), Some("".as_ref())),
            &files,
        )
    };
    std::fs::write(folder.path().join("party.toml"), "fighter=[{name='Cy',from='trooper',hp=5},{name='Di',hp=6}]")
        .unwrap();
    std::fs::write(folder.path().join("loop.toml"), "from='loop.toml'").unwrap();
    let loaded = load("from='party.toml#Cy';armor={left=3};weapon={name='Laser rifle',clips=1}").unwrap();
    let ann = &loaded.scenario.fights[0].sides[SideId::First].fighters[0].0;
    assert_eq!(
        (
            ann.body.hp.max(),
            ann.armor.map(|armor| (armor.points, armor.left)),
            ann.weapons.len(),
            ann.weapons.raw[0].clips
        ),
        (5, Some((65, 3)), 2, Some(1))
    );
    assert!(load("from='loop.toml'").unwrap_err().to_string().contains("comes from itself"));
}

#[test]
fn a_key_varies_what_it_names_or_lists_the_choices() {
    let (base, place) = (document(&clean()), Place::named("--vary"));
    assert_eq!(
        base.varied(&[("red.ann.armor.mdc", "70")], &place).unwrap().hash(&[]),
        document(&clean().replace("80", "70")).hash(&[])
    );
    assert_eq!(
        base.varied(&[("Blue.Bo.Light laser pistol.damage", "4D6")], &place).unwrap().scenario.fights[0].sides
            [SideId::Second]
            .fighters[0]
            .0
            .weapons
            .raw[0]
            .damage
            .as_ref()
            .unwrap()
            .dice
            .max(),
        24
    );
    assert!(base.varied(&[("Red.Anne.count", "2")], &place).unwrap_err().to_string().contains("did you mean \"Ann\""));
}

#[test]
fn an_undefined_gunnery_skill_shows_how_to_define_it() {
    let document = document(&duel_text("", "hp=9;gunnery={skill='special-forces',level=3}", "hp=9"));
    assert!(document.under(&stack("classic").rules).is_ok());
    assert!(
        document
            .under(&stack("cowley").rules)
            .unwrap_err()
            .to_string()
            .contains("[rules.gunnery_skills.special-forces]")
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn printed_fighters_read_back_the_same([red, blue] in any_sides(), name in "[a-z\"'\\\\\u{1}\u{7f}é= ]{0,6}x") {
        let mut file = document(&duel_text("", &red, &blue)).file.write();
        file["side"][0]["fighter"][0]["name"] = name.trim().into();
        let again = document(&to_toml(&file));
        prop_assert_eq!(again.file.write(), file);
        prop_assert_eq!(&again.scenario.fights[0].sides[SideId::Second].fighters, &document(&duel_text("", &red, &blue)).scenario.fights[0].sides[SideId::Second].fighters);
    }
}

/// Ann's checked sheet.
fn sheet(ann: &str) -> crate::combat::Fighter {
    document(&duel_text("", ann, "hp=9")).scenario.fights[0].sides[SideId::First].fighters[0].0.clone()
}
