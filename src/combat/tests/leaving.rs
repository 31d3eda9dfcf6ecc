use super::*;

const RUNS: &str = "hp=20;hp_left=9;tactics={flee_below=50,defend='always'}";

#[test]
fn after_its_last_round_a_side_leaves_and_pays_for_no_dodge() {
    let bo = "hp=900;side.retreat_after=2;tactics={defend='always'};[[side.fighter]];name='Cy';hp=9;arrives=4";
    let battle = battle("ratio-10", "", RIFLE, bo);
    let mut fight = battle.fight();
    begin_round(&mut fight, &[20, 1]);
    next_round(&mut fight);
    hit(&mut fight, &[10, 20]);
    assert_eq!(act(&mut fight, BO, &[]), [Event::Waits(BO)]);
    next_round(&mut fight);
    hit(&mut fight, &[10, 3]);
    assert_eq!(act(&mut fight, BO, &[]), [Event::Flees(BO), Event::Ends(Ending::Won(SideId::First))]);
    assert!(fight.fighters[THIRD].has_fled && !fight.is_beaten(SideId::Second));
}

#[test]
fn the_fastest_pursuer_with_a_quick_attack_in_range_strikes_for_nothing_but_ammunition() {
    let gun = "weapon={damage='1D6',range=200,payload=5}";
    let others = [
        format!("spd=20;{gun};tactics={{shot='aimed'}}"),
        format!("spd=20;{gun}"),
        "spd=90;weapon={damage='9D6'}".to_owned(),
        "spd=90;weapon={damage='9D6',range=200,actions=2}".to_owned(),
        "spd=90;weapon={damage='9D6',range=200,payload=5,loaded=0}".to_owned(),
    ];
    let others =
        others.iter().enumerate().map(|(index, keys)| format!(";[[side.fighter]];name='P{index}';hp=9;{keys}"));
    let battle = battle("ultimate", "", RUNS, &format!("hp=9;side.pursues=true;{gun}{}", others.collect::<String>()));
    let mut fight = begun(&battle);
    let events = act(&mut fight, ANN, &[10, 4]);
    assert_eq!(strike_in(&events).unwrap().attacker, THIRD);
    assert_eq!((fight.fighters[THIRD].actions.left, fight.fighters[THIRD].shots), (4, 1));
    assert_eq!((fight.fighters[ANN].status, fight.fighters[ANN].pools.hp), (Status::Fled, 5));
}

#[test]
fn one_whom_a_pursuer_downs_or_holds_has_not_fled() {
    for (weapon, damage, status, ends) in [("", 9, Status::Down, 1), (",effect='held'", 3, Status::Standing, 0)] {
        let battle =
            battle("ultimate", "", RUNS, &format!("hp=9;side.pursues=true;weapon={{damage='3D6',range=200{weapon}}}"));
        let mut fight = begun(&battle);
        let events = act(&mut fight, ANN, &[10, damage]);
        assert_eq!((fight.fighters[ANN].status, fight.fighters[ANN].has_fled), (status, false));
        assert_eq!(count(&events, |event| matches!(event, Event::Ends(_))), ends);
    }
}

#[test]
fn without_pursuit_fleeing_always_works() {
    assert_eq!(act(&mut begun(&battle("ultimate", "", RUNS, RIFLE)), ANN, &[])[0], Event::Flees(ANN));
}
