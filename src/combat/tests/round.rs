use super::*;
use crate::notation::Feet;

fn strikers(events: &[Event]) -> Vec<usize> {
    events
        .iter()
        .filter_map(
            |event| if let Event::Strikes { strike, .. } = event { Some(strike.attacker.index()) } else { None },
        )
        .collect()
}

#[test]
fn fighters_alternate_from_the_highest_initiative_until_time_runs_out() {
    let battle =
        battle("ultimate", "max_rounds=1", &format!("{RIFLE};attacks=3"), &format!("{RIFLE};attacks=1;initiative=2"));
    let mut events = Vec::new();
    battle.fight().play(&mut Script::new(&[10, 9, 1, 1, 1, 1]), &mut events);
    assert_eq!(strikers(&events), [1, 0, 0, 0]);
    assert_eq!(events.last(), Some(&Event::Ends(Ending::Timeout)));
}

#[test]
fn a_strike_must_reach_its_target_but_naturals_decide() {
    for (rules, ann, misses, hits) in [("ultimate", RIFLE, 7, 8), ("classic", RIFLE, 4, 5), ("ultimate", SWORD, 4, 5)] {
        let battle = range(rules, ann, "hp=9000");
        assert_eq!(after(&battle, &[misses]).pools.hp, 9000);
        assert!(after(&battle, &[hits, 3]).pools.hp < 9000);
    }
    assert_eq!(after(&range("ultimate", &format!("{SWORD};strike=50"), "hp=30"), &[1]).pools.hp, 30);
    assert_eq!(after(&range("ultimate", &format!("{SWORD};strike=-50"), "hp=30"), &[20, 4]).pools.hp, 22);
}

#[test]
fn a_defense_must_equal_the_strike_and_only_a_20_stops_a_20() {
    let battle = battle("ultimate", "distance=5", SWORD, "hp=30;parry=3;tactics={defend='free'}");
    assert_eq!(after(&battle, &[15, 12]).pools.hp, 30);
    assert_eq!(after(&battle, &[15, 11, 5]).pools.hp, 25);
    assert_eq!(after(&battle, &[20, 19, 5]).pools.hp, 20);
    assert_eq!(after(&battle, &[20, 20]).pools.hp, 30);
}

#[test]
fn gunfire_is_harder_to_dodge_up_close() {
    let cases = [
        ("ultimate", 10, -7),
        ("ultimate", 11, -2),
        ("ultimate", 50, -2),
        ("ultimate", 51, 3),
        ("classic", 10, 3),
        ("gunfire_dodge=flat", 200, -10),
    ];
    for (rules, distance, expected) in cases {
        let battle = battle(
            rules,
            &format!("distance={distance}"),
            RIFLE,
            "hp=20;dodge=9;gunfire_dodge=3;tactics={defend='always'}",
        );
        let events = hit(&mut begun(&battle), &[10, 20]);
        assert!(
            matches!(events[1], Event::Defends { defense: Defense { bonus, .. }, .. } if bonus == expected),
            "{rules} at {distance}"
        );
    }
}

#[test]
fn dodges_are_borrowed_from_the_next_round_up_to_its_actions() {
    let bo = "hp=20;armor={mdc=99};attacks=1;tactics={defend='always'}";
    let ultimate = battle("ultimate", "", RIFLE, bo);
    let mut fight = begun(&ultimate);
    [&[10, 20][..], &[10, 20], &[10, 3]].iter().for_each(|rolls| drop(hit(&mut fight, rolls)));
    fight.deal_actions();
    assert_eq!(fight.fighters[BO].actions.left, 0);

    let classic = battle("classic", "", RIFLE, bo);
    let mut fight = begun(&classic);
    [&[10, 20], &[10, 3]].iter().for_each(|rolls| drop(hit(&mut fight, *rolls)));
    assert_eq!(fight.fighters[BO].actions.borrowed, 0);
}

#[test]
fn a_fighter_advances_to_melee_reach_and_no_further() {
    let battle = battle("ultimate", "distance=100", &format!("{SWORD};spd=16"), "hp=20");
    let events = next(&mut begun(&battle), &[1]);
    let strides: Vec<Feet> = events
        .iter()
        .filter_map(|event| if let Event::Advances { by, .. } = event { Some(*by) } else { None })
        .collect();
    assert_eq!(strides, [Feet(60), Feet(35)]);
}

#[test]
fn clips_run_out_and_the_next_weapon_takes_over() {
    let ann = "hp=20;attacks=6;weapon=[{name='Gun',damage='3D6',range=99,payload=1,clips=1},{damage='1D4'}];tactics={weapon='Gun',shot='single'}";
    let battle = range("ultimate", ann, "hp=20");
    let mut fight = begun(&battle);
    next(&mut fight, &[1]);
    assert_eq!(count(&next(&mut fight, &[1]), |event| matches!(event, Event::Reloads { .. })), 1);
    let events = next(&mut fight, &[1]);
    assert!(events.iter().any(
        |event| matches!(event, Event::Strikes { strike, .. } if fight.battle.attack(*strike).weapon.index() == 1)
    ));
    assert_eq!(fight.fighters[ANN].shots, 2);
}

#[test]
fn aim_carries_over_a_round_but_a_dodge_loses_it() {
    let battle = battle(
        "ultimate",
        "",
        &format!("{RIFLE};attacks=1"),
        &format!("{RIFLE};attacks=1;tactics={{shot='aimed',defend='always'}}"),
    );
    let mut fight = begun(&battle);
    finish_round(&mut fight, &[1]);
    assert_eq!(fight.fighters[BO].actions.spent, 1);
    hit(&mut fight, &[10, 20]);
    assert_eq!(fight.fighters[BO].actions.spent, 0);
}

#[test]
fn a_creature_regenerates_up_to_its_maximum() {
    let battle = range("ultimate", RIFLE, "mdc=50;regenerates='1D10'");
    let mut fight = begun(&battle);
    hit(&mut fight, &[10, 12]);
    let regained = [7, 9].map(|roll| {
        fight.end_round(&mut Script::new(&[roll]), &mut Silent);
        fight.fighters[BO].pools.hp
    });
    assert_eq!(regained, [4500, 5000]);
}

#[test]
fn targets_are_spread_focused_or_the_weakest() {
    for (target, rolls, expected) in [("spread", &[3, 1][..], 3), ("focus", &[1], 1), ("weakest", &[1], 2)] {
        let battle =
            range("ultimate", &format!("{RIFLE};tactics={{target='{target}',shot='single'}}"), "hp=20;count=3");
        let mut fight = begun(&battle);
        fight.fighters[FighterId::new(2)].pools.hp = 19;
        assert!(
            matches!(next(&mut fight, rolls)[0], Event::Strikes { strike, .. } if strike.target.index() == expected),
            "{target}"
        );
    }
}

#[test]
fn the_deadliest_foe_threatens_most_for_what_it_has_left() {
    let foes = "hp=20;weapon={damage='1D6'};[[side.fighter]];name='Cy';hp=50;weapon={damage='3D6'}";
    let battle = range("ultimate", &format!("{RIFLE};tactics={{target='deadliest',shot='single'}}"), foes);
    for (first_foes_points, expected) in [(20, 2), (17, 2), (16, 1)] {
        let mut fight = begun(&battle);
        fight.fighters[FighterId::new(1)].pools.hp = first_foes_points;
        let events = next(&mut fight, &[1]);
        assert!(matches!(events[0], Event::Strikes { strike, .. } if strike.target.index() == expected));
    }
}
