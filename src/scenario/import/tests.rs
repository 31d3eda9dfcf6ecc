use serde_json::{Value, json};

use super::*;

const ROSTER: &str = "Name,HP,SDC,Dodge,Armor MDC,Weapon,Damage,Range,Weight\nZoë,24,30,2,80,Rifle,3D6 M.D.,2000 ft,7.5\nBo,20,,-1,,Knife,1D6,,\n";

fn read(bytes: impl AsRef<[u8]>, name: &str) -> std::result::Result<(Value, Import), String> {
    let import = Import::read(bytes.as_ref(), Path::new(name)).map_err(|error| error.to_string())?;
    Ok((import.checked(&Files::Nowhere).map_err(|error| error.to_string())?.0.write()["fighter"].clone(), import))
}

fn fighters(bytes: impl AsRef<[u8]>, name: &str) -> Value {
    read(bytes, name).unwrap_or_else(|error| panic!("{error}")).0
}

#[test]
fn a_roster_gives_one_fighter_a_row() {
    let rifle = json!({ "name": "Rifle", "damage": "3D6 M.D.", "range": "2,000 ft", "weight": "7.5 lb" });
    let expected = json!([
        { "name": "Zoë", "hp": 24, "sdc": 30, "dodge": 2, "armor": { "mdc": 80 }, "weapon": [rifle] },
        { "name": "Bo", "hp": 20, "dodge": -1, "weapon": [{ "name": "Knife", "damage": "1D6" }] },
    ]);
    assert_eq!(fighters(ROSTER, "party.csv"), expected);
    assert_eq!(fighters(include_bytes!("../../../tests/data/roster.xlsx"), "party.xlsx"), expected);
}

#[test]
fn a_roster_reads_the_same_however_it_is_saved() {
    let reversed: String = ROSTER
        .replace("Weight", "Weapon weight")
        .lines()
        .map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n")
        .collect();
    let texts = [
        ROSTER.replace(',', "\t"),
        ROSTER.replace(',', ";").replace("7.5", "7,5"),
        ROSTER.replace('\n', "\r\n"),
        ROSTER.replace('\n', "\r"),
        format!("\u{feff}sep=,\nOur party,,,\n\n{ROSTER}"),
        ROSTER.replace('\n', "\n,,,\n\n") + "Total,44,30\n",
        ROSTER.replace("Name,HP,SDC,Dodge,Armor MDC", "NAME, Hit Points ,S.D.C.,dodge bonus,Armour (M.D.C.)"),
        ROSTER.replace("2000 ft", "\"2,000 ft\"").replace(",2,", ",'+2,").replace("24", "24.0").replace(",,", ",n/a,"),
        ROSTER.replace("Range", "Range (m)").replace("2000 ft", "609.6"),
        reversed,
    ];
    let encoded = [
        encoding_rs::WINDOWS_1252.encode(ROSTER).0.into_owned(),
        format!("\u{feff}{ROSTER}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for variant in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(
            fighters(&variant, "party.csv"),
            fighters(ROSTER, "party.csv"),
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn a_roster_says_what_it_ignored_and_refuses_what_is_unclear() {
    assert_eq!(read(ROSTER.replace("Dodge", "Player"), "party.csv").unwrap().1.left, ["the column \"Player\""]);
    for (from, to, expected) in [
        ("2000 ft", "2,000 ft", "party.csv:2: this row has more cells"),
        ("2000 ft", "1.200 m", "party.csv:2, column \"Range\": range \"1.200 m\" could mean thousands or decimals"),
        ("SDC,", "Hit points,", "mean the same"),
        ("Bo,20", "\nBo,", "party.csv:4: this fighter has no Hit Points"),
        ("Name", "Who", "no row of headings"),
        ("Rifle", "\"Rifle", "never closed"),
    ] {
        let error = read(ROSTER.replacen(from, to, 1), "party.csv").unwrap_err();
        assert!(error.contains(expected), "{expected} in {error}");
    }
}

#[test]
fn a_stat_block_is_read_with_its_bonuses_locations_and_weapons() {
    let block = "Sergeant Vale\nAlignment: Scrupulous\nAttributes: I.Q. 11, P.S. 18, P.P. 16, P.E. 14, Spd 22 (15 mph).\nHit Points: 32, S.D.C.: 45\n\
        Attacks per Melee: Five\nBonuses: +2 to strike, +3 to parry and dodge, +1 on initiative, +2 to pull punch.\n\
        M.D.C. by Location:\nHead/Helmet — 50\nArms — 35 each\nMain Body — 80\nWeapons:\n\
        Pulse Rifle\nMega-Damage: 2D6 M.D. per single shot or 6D6 M.D. per triple pulse\nEffective Range: 1,600 feet (488 m)\nPayload: 30 shots\n\
        Ion pistol: 2D6 M.D., range 400 ft, 12 shots, +1 to strike\nVibro-knife (1D6 M.D.)\n";
    let (found, import) = read(block, "vale.txt").unwrap();
    let weapons = json!([
        { "name": "Pulse Rifle", "damage": "2D6 M.D.", "range": "1,600 ft", "payload": 30, "pulse": "6D6 M.D." },
        { "name": "Ion pistol", "damage": "2D6 M.D.", "range": "400 ft", "payload": 12, "strike": 1 },
        { "name": "Vibro-knife", "damage": "1D6 M.D." },
    ]);
    let expected = json!([{
        "name": "Sergeant Vale", "hp": 32, "sdc": 45, "attacks": 5, "initiative": 1, "strike": 2, "parry": 3, "dodge": 3,
        "pe": 14, "pp": 16, "ps": 18, "spd": 22, "armor": { "mdc": 80, "head": 50 }, "weapon": weapons,
    }]);
    assert_eq!(found, expected);
    assert_eq!(
        import.left,
        [
            "line 2: \"Alignment: Scrupulous\"",
            "line 3: \"Attributes: I.Q. 11\"",
            "line 6: \"+2 to pull punch.\"",
            "line 9: \"Arms — 35 each\""
        ]
    );
}

#[test]
fn a_stat_block_never_invents_or_half_reads() {
    let creature = fighters("M.D.C.: 3D4x10. Horror Factor: 11\nP.P.E.: 2D6\nBite: 2D6 M.D.", "-");
    assert_eq!(
        creature,
        json!([{ "name": "Fighter", "mdc": "3D4x10", "horror_factor": 11, "weapon": [{ "name": "Bite", "damage": "2D6 M.D." }] }])
    );
    assert_eq!(
        fighters("HP: 9 SDC: 8\nBonuses: +3 to strike, parry, and dodge; +2 to strike with rifles", "-")[0],
        json!({ "name": "Fighter", "hp": 9, "sdc": 8, "strike": 3, "parry": 3, "dodge": 3 })
    );
    for (block, expected) in [
        ("S.D.C.: 45", "no Hit Points"),
        ("Hit Points: 20 plus 1D6 per level", "depends on a level"),
        ("HP: 20\nHP: 30", "second time"),
        ("HP: 20\nRifle\nRange: 2000 ft", "no damage"),
        ("HP: 20\nDamage: 206x10 M.D.", "misread"),
    ] {
        let error = read(block, "-").unwrap_err();
        assert!(error.contains(expected), "{expected} in {error}");
    }
}

#[test]
fn what_belongs_to_a_weapon_or_to_something_else_stays_there() {
    let rifle = json!([{ "name": "Rifle", "damage": "2D6 M.D.", "range": "900 ft", "strike": 1, "pulse": "6D6 M.D." }]);
    let cases = [
        (
            "Rifle\nMega-Damage: 2D6 single shot, 6D6 per triple pulse\nRange: 900 ft\nBonus: +1 to strike",
            "weapon",
            rifle,
        ),
        ("Pistol: 4D6, range 140 ft", "weapon", json!([{ "name": "Pistol", "damage": "4D6", "range": "140 ft" }])),
        ("When flying: +4 to dodge, +2 to parry", "parry", Value::Null),
        ("Pet dog: Spd 50, P.E. 20", "pe", Value::Null),
        ("Armor: A.R. 14, S.D.C. 60", "armor", json!({ "sdc": 60, "ar": 14 })),
    ];
    for (lines, key, expected) in cases {
        assert_eq!(fighters(format!("HP: 20\n{lines}"), "-")[0][key], expected, "{lines}");
    }
    assert!(read("HP: 20\nArmor: 80 M.D.C. (currently 35)", "-").unwrap_err().contains("not one figure"));
    let roster =
        "Name,Weight,HP,Armor,MDC,Weapon,Damage (M.D.),Pulse,Range,Clips\nA,180,20,Plate,80,Gun,2D6,6D6,600,none";
    let gun = json!({ "name": "Gun", "damage": "2D6 M.D.", "range": "600 ft", "clips": 0, "pulse": "6D6 M.D." });
    assert_eq!(
        fighters(roster, "a.csv"),
        json!([{ "name": "A", "hp": 20, "armor": { "name": "Plate", "mdc": 80 }, "weapon": [gun] }])
    );
}
