use super::*;

/// Attacks, initiative, strike, parry, dodge, damage, roll with impact and critical.
fn figures(keys: &str) -> [i32; 8] {
    let own = sheet(keys);
    [
        own.attacks,
        own.initiative,
        own.strike,
        own.parry,
        own.dodge,
        own.damage_bonus,
        own.roll_with_impact,
        own.critical.unwrap_or(20),
    ]
}

#[test]
fn every_style_at_three_levels() {
    for (style, by_level) in [
        ("none", [[1, 0, 0, 0, 0, 0, 0, 20], [2, 0, 0, 0, 1, 0, 0, 20], [3, 0, 0, 0, 1, 0, 0, 20]]),
        ("basic", [[4, 0, 0, 0, 0, 0, 2, 20], [5, 0, 1, 2, 2, 2, 2, 19], [7, 0, 2, 3, 3, 4, 4, 19]]),
        ("expert", [[4, 0, 0, 0, 0, 0, 2, 20], [5, 0, 2, 3, 3, 0, 2, 18], [7, 0, 2, 5, 5, 3, 2, 18]]),
        ("Martial Arts", [[4, 0, 0, 0, 0, 0, 3, 20], [5, 1, 2, 3, 3, 0, 3, 18], [7, 2, 2, 5, 5, 4, 3, 18]]),
        ("assassin", [[3, 0, 2, 0, 0, 0, 0, 20], [6, 2, 2, 3, 3, 4, 2, 20], [8, 4, 6, 3, 3, 6, 2, 19]]),
        ("commando", [[4, 0, 0, 0, 0, 0, 0, 20], [5, 4, 2, 3, 3, 2, 3, 20], [7, 6, 3, 4, 4, 4, 4, 17]]),
    ] {
        let at = |level: i32| figures(&format!("hp=9;hand_to_hand={{style='{style}',level={level}}}"));
        assert_eq!([1, 7, 15].map(at), by_level, "{style}");
    }
    assert!(!sheet("hp=9;hand_to_hand={style='none',level=5}").is_trained);
    assert_eq!(sheet("hp=9;pp=30;hand_to_hand={style='assassin',level=11}").ranged_strike, 2);
    let commando = sheet("hp=9;pp=18;hand_to_hand={style='commando',level=7}");
    assert_eq!((commando.auto_dodge, commando.horror_save), (Some(5), 3));
}

#[test]
fn attributes_count_only_with_a_style() {
    assert_eq!(figures("hp=9;pp=20;ps=24;hand_to_hand={style='expert',level=5}"), [5, 0, 5, 6, 6, 9, 2, 20]);
    assert_eq!(figures("hp=9;pp=20;ps=24"), [4, 0, 0, 0, 0, 0, 0, 20]);
}

#[test]
fn the_tables_beat_what_is_inherited_and_lose_to_what_is_beside_them() {
    let knight = "from='knight';hand_to_hand={style='basic',level=1}";
    assert_eq!(figures(knight), [4, 0, 2, 2, 2, 3, 2, 20]);
    assert_eq!(figures(&format!("{knight};attacks=9;dodge=0")), [9, 0, 2, 2, 0, 3, 2, 20]);

    let skill = "proficiency={skill='energy-rifle',level=9}";
    let strike = |ann: String| sheet(&ann).weapons.raw[0].strike;
    assert_eq!(strike(format!("hp=9;weapon={{from='laser-rifle',{skill}}}")), 4);
    assert_eq!(strike(format!("hp=9;weapon={{from='laser-rifle',strike=0,{skill}}}")), 0);
    assert_eq!(strike(format!("from='trooper';weapon={{name='Laser rifle',{skill}}}")), 4);
}

#[test]
fn a_sweep_of_the_level_leaves_a_figure_beside_it_alone() {
    let base = document(&duel_text("", "hp=9;attacks=2;hand_to_hand={style='expert',level=1}", "hp=9"));
    let varied = base.varied(&[("Red.Ann.hand_to_hand.level", "12")], &Place::named("--vary")).unwrap();
    let ann = &varied.scenario.fights[0].sides[SideId::First].fighters[0].0;
    assert_eq!((ann.attacks, ann.parry), (2, 5));
}

#[test]
fn every_proficiency_at_two_levels() {
    for (skill, strikes, parries) in [
        ("energy-pistol", [3, 8], [0, 0]),
        ("energy-rifle", [2, 7], [0, 0]),
        ("heavy-md", [2, 5], [0, 0]),
        ("handguns", [2, 7], [0, 0]),
        ("rifles", [3, 7], [0, 0]),
        ("submachine-gun", [2, 6], [0, 0]),
        ("shotgun", [2, 5], [0, 0]),
        ("heavy-military", [2, 5], [0, 0]),
        ("sword", [2, 6], [2, 5]),
        ("knife", [2, 5], [2, 5]),
        ("blunt", [2, 5], [2, 5]),
        ("spear", [2, 5], [2, 5]),
        ("pole-arm", [2, 5], [2, 5]),
        ("axe", [2, 5], [2, 5]),
    ] {
        let sheets = [5, 15]
            .map(|level| sheet(&format!("hp=9;weapon={{damage=1,proficiency={{skill='{skill}',level={level}}}}}")));
        assert_eq!(sheets.each_ref().map(|own| own.weapons.raw[0].strike), strikes, "{skill}");
        assert_eq!(sheets.map(|own| own.parry), parries, "{skill}");
    }
}
