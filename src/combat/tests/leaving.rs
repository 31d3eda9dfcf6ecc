use super::*;
use crate::notation::Feet;

/// Spd 12 and 4 attacks make 45 ft an action.
const RUNS: &str = "hp=20;hp_left=9;spd=12;tactics={flee_below=50,defend='always'}";

fn runs(by: i32, to_go: i32) -> Event {
    Event::Runs { fighter: ANN, by: Feet(by), to_go: Feet(to_go) }
}

/// The ground that Ann gains with her first action.
fn gain(top: &str, ann: &str, bo: &str) -> i32 {
    begun(&battle("ultimate", top, ann, bo)).ground_to_gain(ANN).0
}

#[test]
fn after_its_last_round_a_side_leaves_and_pays_for_no_dodge() {
    let bo = "hp=900;side.retreat_after=2;tactics={defend='always'};[[side.fighter]];name='Cy';hp=9;arrives=4";
    let battle = battle("ratio-10", "escape=0", RIFLE, bo);
    let mut fight = battle.fight();
    begin_round(&mut fight, &[20, 1]);
    next_round(&mut fight);
    hit(&mut fight, &[10, 20]);
    assert_eq!(act(&mut fight, BO, &[]), [Event::Waits(BO, Stall::NoAttack)]);
    next_round(&mut fight);
    hit(&mut fight, &[10, 3]);
    assert_eq!(act(&mut fight, BO, &[]), [Event::Flees(BO), Event::Ends(Ending::Won(SideId::First))]);
    assert!(fight.fighters[THIRD].has_fled && !fight.is_beaten(SideId::Second));
}

#[test]
fn a_runner_loses_its_cover_and_is_a_target_until_it_has_run_far_enough() {
    let battle = battle("ultimate", "", &format!("{RUNS};cover='half'"), RIFLE);
    let mut fight = begun(&battle);
    assert_eq!(act(&mut fight, ANN, &[]), [runs(45, 55), Event::Cover(ANN, CoverEvent::Leaves)]);
    assert_eq!(act(&mut fight, ANN, &[]), [runs(45, 10)]);
    assert_eq!((fight.distance(ANN, BO), fight.exposed(SideId::First)), (Feet(190), &[ANN][..]));
    assert_eq!(act(&mut fight, ANN, &[]), [Event::Flees(ANN), Event::Ends(Ending::Won(SideId::Second))]);
}

#[test]
fn one_who_turns_to_fight_keeps_the_ground_that_it_gained() {
    let battle = battle("ultimate", "", RUNS, RIFLE);
    let mut fight = begun(&battle);
    act(&mut fight, ANN, &[]);
    fight.fighters[ANN].pools.hp = 20;
    assert_eq!(act(&mut fight, ANN, &[]), [Event::Waits(ANN, Stall::NoAttack)]);
    fight.fighters[ANN].pools.hp = 9;
    assert_eq!(act(&mut fight, ANN, &[]), [runs(45, 10)]);
}

#[test]
fn the_fastest_foe_who_is_free_to_chase_takes_its_speed_off_a_runners() {
    let chasers = |other: &str| format!("hp=9;spd=4;side.pursues=true;[[side.fighter]];name='Cy';hp=9;{other}");
    assert_eq!(gain("", RUNS, "hp=9;spd=440"), 45);
    assert_eq!(gain("", RUNS, &chasers("spd=8")), 15);
    assert_eq!(gain("", RUNS, &chasers("spd=440")), 0);
    assert_eq!(gain("", RUNS, &chasers("spd=440;aboard='Bo'")), 30);
    assert_eq!(gain("", RUNS, &chasers("spd=440;hp_left=1;tactics={flee_below=50}")), 30);
    for effect in ["held", "helpless"] {
        let battle = battle("ultimate", "", RUNS, &chasers("spd=440"));
        let mut fight = begun(&battle);
        give(&mut fight, THIRD, effect, 1);
        assert_eq!(fight.ground_to_gain(ANN), Feet(30), "{effect}");
    }
}

#[test]
fn nobody_is_chased_while_an_ally_holds_its_ground() {
    for (ally, feet) in [("", 45), ("aboard='Ann'", 0), ("hp_left=1;tactics={flee_below=50}", 0)] {
        let party = format!("{RUNS};[[side.fighter]];name='Cy';hp=9;{ally}");
        assert_eq!(gain("", &party, "hp=9;spd=440;side.pursues=true"), feet, "{ally}");
    }
}

#[test]
fn one_who_cannot_outrun_a_pursuer_fights_on_even_with_no_distance_to_run() {
    let battle = battle(
        "ultimate",
        "escape=0",
        &format!("{RUNS};weapon={{damage='1',range=999}}"),
        "hp=9;spd=12;side.pursues=true",
    );
    let events = act(&mut begun(&battle), ANN, &[2]);
    assert_eq!((events[0], strike_in(&events).unwrap().attacker), (Event::CannotOutrun(ANN), ANN));
}

/// Bo's status as the first round ends, once Bo has been made helpless for some rounds.
fn after_a_net(rounds: u32, ally: &str) -> (Status, Option<Ending>) {
    let battle = battle("ultimate", "", RIFLE, &format!("{RIFLE};{ally}"));
    let mut fight = battle.fight();
    let standing = fight.headcounts.iter().map(|heads| heads.standing.len()).sum();
    begin_round(&mut fight, &vec![10; standing]);
    give(&mut fight, BO, "helpless", rounds);
    fight.end_round(&mut Script::new(&[]), &mut Silent);
    (fight.fighters[BO].status, fight.ending)
}

#[test]
fn a_side_that_stays_helpless_for_two_more_rounds_is_captured() {
    let (captured, free) = ((Status::Captured, Some(Ending::Won(SideId::First))), (Status::Standing, None));
    let cy = |keys: &str| format!("[[side.fighter]];name='Cy';hp=9;{keys}");
    assert_eq!([after_a_net(3, ""), after_a_net(2, "")], [captured, free]);
    assert_eq!(after_a_net(3, &cy("")), captured);
    assert_eq!([after_a_net(3, &cy("weapon={damage='1'}")), after_a_net(3, &cy("arrives=5"))], [free; 2]);
}
