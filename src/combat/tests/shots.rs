use super::*;
use crate::rules::Shot;

const EVERY_SHOT: &str = "damage='1D4 M.D.',pulse='1D4 M.D.',burst='1D4 M.D.',automatic=true,payload=25,range=1000";

/// The actions, modifier and S.D.C. damage of a named shot, found by firing it; `None` if Ann must advance.
fn fired(rules: &str, distance: i32, weapon: &str, ann: &str, tactics: &str) -> Option<(usize, i32, i64)> {
    let ann = format!("hp=9;ranged_strike=30;{ann};weapon={{{EVERY_SHOT},{weapon}}};tactics={{{tactics}}}");
    let battle = battle(rules, &format!("distance={distance}"), &ann, &format!("hp=900000;attacks=9;{NO_DEFENSE}"));
    let mut fight = begun(&battle);
    let mut events = Vec::new();
    let strike = next_strike(&mut fight, &mut Script::new(&[]), &mut events);
    let strike = strike.filter(|_| count(&events, |event| matches!(event, Event::Advances { .. })) == 0)?;
    fight.strike(strike, &mut Script::new(&[2, 1]), &mut events);
    let total =
        events.iter().find_map(|event| if let Event::Strikes { total, .. } = event { Some(*total) } else { None })?;
    Some((
        1 + count(&events, |event| matches!(event, Event::Prepares { .. })),
        total - 32,
        900_000 - fight.fighters[BO].pools.hp,
    ))
}

/// Checks both edges of every column. A cell is "actions:modifier", two joined by "|", or "-".
fn check_table(rules: &str, mount: &str, edges: &[i32], rows: &[(&str, &str)]) {
    for (shots, cells) in rows {
        for (shot, (column, cell)) in
            shots.split(' ').flat_map(|shot| cells.split(' ').chain(["-"]).enumerate().map(move |cell| (shot, cell)))
        {
            let near = if column == 0 { 0 } else { edges[column - 1] + 1 };
            for (distance, cell) in [near, edges.get(column).copied().unwrap_or(near)]
                .into_iter()
                .flat_map(|at| cell.split('|').map(move |cell| (at, cell)))
            {
                let expected = cell
                    .split_once(':')
                    .map(|(actions, modifier)| (actions.parse().unwrap(), modifier.parse().unwrap()));
                let tactics = format!("shot='{shot}',actions={}", expected.map_or(9, |(actions, _)| actions));
                let found = fired(rules, distance, &format!("mount='{mount}'"), "", &tactics);
                assert_eq!(
                    found.map(|(actions, modifier, _)| (actions, modifier)),
                    expected,
                    "{rules}: {mount} {shot} at {distance}"
                );
            }
        }
    }
}

#[test]
fn the_editions_tables() {
    check_table(
        "ultimate",
        "hand",
        &[1000, 1300],
        &[("single pulse burst", "1:0 1:-5"), ("aimed", "2:2 2:-3"), ("called", "2:0|3:2 2:-5|3:-3")],
    );
    check_table(
        "classic",
        "computer",
        &[1000],
        &[
            ("single", "1:0"),
            ("aimed called", "1:3"),
            ("pulse burst short-burst long-burst", "1:1"),
            ("full-burst", "2:1"),
        ],
    );
}

#[test]
fn the_range_bands() {
    let hand = [
        ("single", "1:0 1:-6 1:-12 - -"),
        ("aimed", "1:3 1:-3|2:3 2:-9|3:3 3:-3 4:-8"),
        ("called", "1:0|2:3 1:-3|2:3 3:3 3:-3 4:-8"),
        ("pulse", "1:3 1:3 1:3 - -"),
        ("short-burst", "1:1 1:-5 1:-11 - -"),
        ("long-burst burst", "1:1 1:-5 1:-11 1:-15 -"),
        ("full-burst", "2:1 2:-5 2:-11 - -"),
    ];
    check_table("range-bands", "hand", &[250, 500, 1000, 1500, 2000], &hand);
    let computer = [
        ("single", "1:0 - -"),
        ("aimed", "1:3 2:-3 3:-8"),
        ("called", "1:0|2:3 2:-3 3:-8"),
        ("pulse", "1:3 1:-3 -"),
        ("short-burst long-burst burst", "1:1 1:-6 -"),
        ("full-burst", "2:1 2:-6 -"),
    ];
    check_table("range-bands", "computer", &[1000, 1500, 2000], &computer);
    check_table(
        "range-bands",
        "missile",
        &[1000],
        &computer.map(|(shots, cells)| (shots, cells.split(' ').next().unwrap())),
    );
}

#[test]
fn damage_and_burst_multipliers_fall_with_range() {
    let damage = |rules: &str, distance: i32, shot: &str| {
        fired(rules, distance, "mount='computer'", "", &format!("shot='{shot}'")).unwrap().2
    };
    assert_eq!(
        [1000, 1001, 1500, 1501, 2000].map(|distance| damage("range-bands", distance, "aimed")),
        [100, 50, 50, 10, 10]
    );
    let bursts = ["burst", "short-burst", "long-burst", "full-burst"];
    assert_eq!(bursts.map(|shot| damage("range-bands", 1000, shot)), [100, 200, 500, 1000]);
    assert_eq!(bursts.map(|shot| damage("range-bands", 1001, shot)), [50, 50, 200, 450]);
    assert_eq!(bursts.map(|shot| damage("range-bands+long_range_burst=step-down", 1001, shot)), [50, 50, 100, 250]);
}

#[test]
fn each_shot_uses_its_ammunition() {
    let battle = range("classic", &format!("hp=9;weapon={{{EVERY_SHOT}}}"), "hp=9");
    assert_eq!(
        battle.battle.profile(ANN).attacks.iter().map(|attack| attack.shots).collect::<Vec<_>>(),
        [1, 1, 1, 3, 1, 5, 13, 25]
    );
}

#[test]
fn a_burst_halves_a_positive_weapon_bonus_only_under_ultimate() {
    let modifier =
        |rules: &str, strike: i32| fired(rules, 50, &format!("strike={strike}"), "", "shot='burst'").unwrap().1;
    assert_eq!([modifier("ultimate", 3), modifier("ultimate", -3), modifier("classic", 3)], [1, -3, 4]);
}

#[test]
fn linked_weapons_roll_together_in_range_and_apart_beyond_it() {
    let ann = "hp=9;weapon={damage='1D4',range=100,linked=2,mount='computer'};tactics={shot='aimed'}";
    let near = battle("range-bands", "distance=100", ann, &format!("hp=50;{NO_DEFENSE}"));
    let mut fight = begun(&near);
    next(&mut fight, &[10, 8]);
    assert_eq!((fight.fighters[BO].pools.hp, fight.strike_rolls), (42, 1));

    let far = battle("range-bands", "distance=101", ann, &format!("hp=50;{NO_DEFENSE}"));
    let mut fight = begun(&far);
    next(&mut fight, &[15, 4, 1]);
    assert_eq!((fight.fighters[BO].pools.hp, fight.strike_rolls, fight.fighters[ANN].shots), (48, 2, 1));
}

#[test]
fn gunnery_at_every_level() {
    type Levels = &'static [(i32, i32)];
    type Skill =
        (&'static str, &'static [i32], Levels, &'static [i32], &'static [(i32, [i64; 3])], Levels, i32, Levels);
    let skills: [Skill; 3] = [
        (
            "rogue",
            &[4, 8, 12],
            &[],
            &[3, 7, 11, 15],
            &[(1, [2, 3, 4]), (6, [2, 4, 6]), (10, [4, 5, 8]), (14, [4, 7, 12])],
            &[(6, 19)],
            99,
            &[],
        ),
        (
            "infantry",
            &[4, 7, 10, 13],
            &[],
            &[3, 6, 9, 12, 15],
            &[(1, [2, 3, 4]), (5, [2, 4, 6]), (9, [4, 5, 8]), (14, [4, 7, 12])],
            &[(6, 18), (12, 17)],
            15,
            &[(14, 10)],
        ),
        (
            "sniper",
            &[4, 7, 10],
            &[(3, 2), (6, 2), (7, 1), (8, 2), (11, 2), (13, 1)],
            &[3, 6, 8, 11, 13],
            &[(1, [2, 3, 4]), (5, [2, 4, 6]), (9, [3, 5, 8])],
            &[],
            12,
            &[(6, 10), (12, 8)],
        ),
    ];
    for ((skill, strikes, aims, dodges, bursts, criticals, fourfold, called), level) in
        skills.into_iter().flat_map(|skill| (1..=15).map(move |level| (skill, level)))
    {
        let gunnery = format!("gunnery={{skill='{skill}',level={level}}}");
        let reached = |levels: &[i32]| levels.iter().filter(|&&gained| gained <= level).count() as i32;
        let latest = |levels: Levels, default: i32| {
            levels.iter().rfind(|(gained, _)| *gained <= level).map_or(default, |(_, value)| *value)
        };
        let shoot = |shot: &str| fired("classic+gunnery=true", 50, "", &gunnery, &format!("shot='{shot}'")).unwrap();
        assert_eq!(shoot("single").1, reached(strikes), "{gunnery}");
        assert_eq!(
            shoot("aimed").1,
            3 + reached(strikes) + aims.iter().filter(|aim| aim.0 <= level).map(|aim| aim.1).sum::<i32>(),
            "{gunnery}"
        );
        assert_eq!(
            ["short-burst", "long-burst", "full-burst"].map(|shot| shoot(shot).2 / 100),
            bursts.iter().rfind(|burst| burst.0 <= level).unwrap().1
        );

        let battle = battle(
            "classic+gunnery=true+ratio-10",
            "",
            &format!("{RIFLE};{gunnery}"),
            "hp=900;tactics={defend='always'}",
        );
        assert!(
            matches!(hit(&mut begun(&battle), &[10, 20])[1], Event::Defends { defense, .. } if defense.bonus == -2 * reached(dodges))
        );
        let critical = latest(criticals, 20);
        let taken = [critical - 1, critical, 20].map(|natural| 900 - after(&battle, &[natural, 1, 3]).pools.hp);
        let twenty = if level >= fourfold { 120 } else { 60 };
        assert_eq!(taken, [30, if critical == 20 { twenty } else { 60 }, twenty], "{gunnery}");
        let shot = battle.battle.profile(ANN).attacks.iter().find(|attack| attack.shot == Shot::Called).unwrap();
        assert_eq!(shot.called_needs, Some(latest(called, 12)));
    }
    assert_eq!(fired("classic", 50, "", "gunnery={skill='sniper',level=15}", "shot='aimed'").unwrap().1, 3);
}
