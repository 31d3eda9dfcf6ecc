//! Backing off, rising again, and fights that stall.

use super::*;
use crate::ids::BySide;
use crate::notation::Feet;

/// 60 ft an action.
const KEEPS_AWAY: &str = "hp=20;spd=16;weapon={damage='1 M.D.',range=999};tactics={keep_distance=250}";

/// The feet by which Ann backs off with each action, until she attacks.
fn steps_back(fight: &mut Fight<'_>) -> Vec<i32> {
    let step = || {
        let Action::BackOff(_) = choice(fight, ANN) else { return None };
        act(fight, ANN, &[])
            .into_iter()
            .find_map(|event| if let Event::BacksOff { by, .. } = event { Some(by.0) } else { None })
    };
    std::iter::from_fn(step).collect()
}

#[test]
fn one_who_keeps_its_distance_falls_back_while_a_foe_is_nearer_and_there_is_room() {
    for (top, steps) in [("", &[60, 60, 60][..]), ("room=100", &[60, 40]), ("room=0", &[]), ("distance=250", &[])] {
        let battle = battle("ultimate", top, &format!("{KEEPS_AWAY};cover='half'"), SWORD);
        let mut fight = begun(&battle);
        assert_eq!(steps_back(&mut fight), steps, "{top}");
        assert_eq!(fight.fighters[ANN].cover.is_some(), steps.is_empty(), "{top}");
    }
}

#[test]
fn the_room_is_300_feet_behind_each_sides_own_line() {
    let far = KEEPS_AWAY.replace("250", "900");
    let battle = battle("ultimate", "", &far, &far);
    let mut fight = begun(&battle);
    steps_back(&mut fight);
    (0..5).for_each(|_| drop(act(&mut fight, BO, &[])));
    assert_eq!(
        [ANN, BO].map(|fighter| (fight.fighters[fighter].position.0, fight.room_left(fighter).0)),
        [(-300, 0), (400, 0)]
    );
}

#[test]
fn a_flier_climbs_up_to_the_ceiling_with_its_riders_and_under_none_falls_back() {
    for (top, place) in [("", (0, 250)), ("ceiling=90", (0, 90)), ("ceiling=0", (-180, 0))] {
        let battle = battle(
            "ultimate",
            top,
            &format!("{KEEPS_AWAY};flies=true;[[side.fighter]];name='Cy';hp=9;aboard='Ann'"),
            SWORD,
        );
        let mut fight = begun(&battle);
        steps_back(&mut fight);
        let places = [ANN, BO].map(|fighter| (fight.fighters[fighter].position.0, fight.fighters[fighter].altitude.0));
        assert_eq!(places, [place; 2], "{top}");
    }
}

#[test]
fn one_who_is_rooted_cannot_back_off() {
    let battle = battle("ultimate", "", KEEPS_AWAY, SWORD);
    let mut fight = begun(&battle);
    give(&mut fight, ANN, "held", 1);
    assert_eq!(steps_back(&mut fight), [0; 0]);
}

#[test]
fn judgement_backs_off_only_from_a_foe_that_it_can_outrange_and_outpace() {
    let gunner = "mdc=60;weapon={damage='3D6 M.D.',range=999}";
    let (claws, gun) =
        ("mdc=300;spd=20;weapon={damage='4D6 M.D.'}", "mdc=300;spd=20;weapon={damage='4D6 M.D.',range=999}");
    for (top, ann, bo, backs_off) in [
        ("", "flies=true", claws, true),
        ("", "flies=true;tactics={keep_distance=0}", claws, false),
        ("", "flies=true;side.play='careless'", claws, false),
        ("", "flies=true", gun, false),
        ("distance=5", "flies=true", &format!("{claws};flies=true"), false),
        ("distance=5", "flies=true;spd=200", &format!("{claws};flies=true"), true),
        ("ceiling=5", "flies=true", claws, false),
        ("distance=5", "spd=60", claws, true),
        ("distance=300", "spd=60", claws, false),
        ("distance=5", "spd=20", claws, false),
        ("distance=5;room=0", "spd=60", claws, false),
        ("distance=5", &format!("spd=60;[[side.fighter]];name='Cy';{gunner};spd=5"), claws, false),
    ] {
        let battle = battle("ultimate", top, &format!("{gunner};{ann}"), bo);
        assert_eq!(matches!(choice(&begun(&battle), ANN), Action::BackOff(_)), backs_off, "{top} {ann} {bo}");
    }
}

#[test]
fn an_unarmed_carrier_backs_off_for_its_riders() {
    for keys in ["flies=true", "spd=90"] {
        let crew = format!("mdc=60;{keys};[[side.fighter]];name='Cy';aboard='Ann';{RIFLE}");
        let battle = battle("ultimate", "distance=5", &crew, "mdc=300;spd=20;weapon={damage='4D6 M.D.'}");
        assert!(matches!(choice(&begun(&battle), ANN), Action::BackOff(_)), "{keys}");
    }
}

#[test]
fn a_flier_climbs_past_the_long_shots_of_foes_who_start_near() {
    let battle = battle(
        "ultimate",
        "",
        "mdc=30;flies=true;spd=900;weapon={damage='1D6 M.D.',range=4000}",
        &format!("{RIFLE};armor={{mdc=90}}"),
    );
    let mut fight = begun(&battle);
    assert_eq!(steps_back(&mut fight).iter().sum::<i32>(), 1_315);
}

#[test]
fn one_who_is_told_to_keep_farther_off_than_it_can_shoot_does_not_shuttle() {
    let battle = battle("ultimate", "distance=250", &KEEPS_AWAY.replace("range=999", "range=40"), SWORD);
    assert_eq!(choice(&begun(&battle), ANN), Action::Wait);
}

#[test]
fn a_flier_stays_up_rather_than_dive_for_a_somewhat_better_attack() {
    let dragon = "mdc=60;flies=true;altitude=20;weapon=[{name='Claws',damage='4D6 M.D.'},{name='Fire',damage='3D6 M.D.',range=60}]";
    let battle = battle("ultimate", "distance=5", dragon, "mdc=300;weapon={damage='4D6 M.D.'}");
    let mut fight = begun(&battle);
    let Action::Attack(_, attack) = choice(&fight, ANN) else { panic!("Ann makes no attack") };
    assert!(fight.battle.profile(ANN).attacks[attack].is_ranged);
    assert_eq!(act(&mut fight, BO, &[]), [Event::Waits(BO, Stall::OutOfReach)]);
    assert_eq!(fight.distance(ANN, BO), Feet(20));
}

fn pack(keys: &str) -> Playbook {
    let bo = format!("hp=10;pe=5;regenerates='2D6';{keys};{NO_DEFENSE};[[side.fighter]];name='Cy';hp=9");
    battle("ultimate", "distance=5", "hp=20;weapon={damage='1D20'}", &bo)
}

#[test]
fn one_that_rises_regenerates_while_down_or_dead_and_stands_once_it_is_above_0() {
    let battle = pack("rises=true");
    let mut fight = battle.fight();
    begin_round(&mut fight, &[20, 10, 5]);
    hit(&mut fight, &[15, 20]);
    assert_eq!(fight.fighters[BO].status, Status::Dead);
    for (regained, hp, stands) in [(10, 0, false), (3, 3, true)] {
        fight.end_round(&mut Script::new(&[regained]), &mut Silent);
        assert_eq!((fight.fighters[BO].pools.hp, fight.stands(BO)), (hp, stands));
    }
    assert_eq!((fight.exposed(SideId::Second), fight.headcounts[SideId::Second].down), (&[BO, THIRD][..], 0));
}

#[test]
fn one_that_only_regenerates_stays_down() {
    let battle = pack("rises=false");
    let mut fight = battle.fight();
    begin_round(&mut fight, &[20, 10, 5]);
    hit(&mut fight, &[15, 10]);
    fight.end_round(&mut Script::new(&[]), &mut Silent);
    assert_eq!((fight.fighters[BO].pools.hp, fight.fighters[BO].status), (0, Status::Down));
}

#[test]
fn a_side_with_nobody_standing_loses_though_one_would_rise_and_only_then_does_that_one_stay_dead() {
    for (falls, winner, status) in [(THIRD, SideId::First, Status::Dead), (ANN, SideId::Second, Status::Down)] {
        let battle = pack("rises=true");
        let mut fight = battle.fight();
        begin_round(&mut fight, &[20, 10, 5]);
        hit(&mut fight, &[15, 20]);
        fight.withdraw(falls, Status::Down);
        fight.end_if_decided(&mut Silent);
        assert_eq!((fight.ending, fight.fighters[BO].status), (Some(Ending::Won(winner)), status));
    }
}

#[test]
fn as_time_runs_out_each_side_has_its_cause() {
    let (aloft, dry) = ("hp=9;flies=true;altitude=50", "weapon={damage='1',range=99,payload=1,loaded=0,clips=0}");
    for (ann, bo, hurt, stalls) in [
        (&*format!("{aloft};{dry}"), SWORD, 0, [Stall::NoAttack, Stall::OutOfReach]),
        (SWORD, "mdc=9;weapon={damage='1'}", 1, [Stall::NoHarm, Stall::NeedsTime]),
    ] {
        let battle = battle("ultimate", "max_rounds=1", ann, bo);
        let (mut fight, mut events) = (begun(&battle), Vec::new());
        fight.fighters[ANN].pools.hp -= hurt;
        fight.end_round(&mut Script::new(&[]), &mut events);
        assert_eq!(events, [Event::Stalls(BySide(stalls)), Event::Ends(Ending::Timeout)]);
    }
}
