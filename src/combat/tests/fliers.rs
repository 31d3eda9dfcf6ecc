use super::*;
use crate::notation::Feet;

#[test]
fn a_flier_closes_ground_and_height_at_once_and_stops_at_reach() {
    let battle = battle("ultimate", "distance=100", &format!("{SWORD};flies=true;altitude=200;spd=20"), "hp=9");
    let mut fight = begun(&battle);
    for (position, altitude, distance) in [(0, 200, 200), (75, 125, 125), (95, 50, 50), (95, 5, 5)] {
        let ann = &fight.fighters[ANN];
        assert_eq!([ann.position, ann.altitude, fight.distance(ANN, BO)], [position, altitude, distance].map(Feet));
        if distance > 5 {
            act(&mut fight, ANN, &[]);
        }
    }
}

#[test]
fn a_walker_waits_under_a_flier_that_it_cannot_reach() {
    let battle = battle("ultimate", "", SWORD, "hp=9;flies=true;altitude=6");
    assert_eq!(act(&mut begun(&battle), ANN, &[]), [Event::Waits(ANN, Stall::OutOfReach)]);
}

#[test]
fn a_walker_goes_for_the_foes_that_it_can_reach() {
    let foes = "hp=9;flies=true;altitude=50;[[side.fighter]];name='Cy';hp=9";
    for target in ["spread", "focus", "weakest", "stay"] {
        let battle = battle("ultimate", "", &format!("{SWORD};tactics={{target='{target}'}}"), foes);
        assert!(matches!(act(&mut begun(&battle), ANN, &[])[0], Event::Advances { target: THIRD, .. }), "{target}");
    }
}

#[test]
fn a_walker_closes_the_ground_until_a_weapon_reaches() {
    let ann =
        "hp=9;spd=40;weapon=[{name='Axe',damage='9D6'},{damage='1D6',range=80}];tactics={weapon='Axe',shot='single'}";
    let battle = battle("classic", "distance=200", ann, "hp=9;flies=true;altitude=80");
    let mut fight = begun(&battle);
    act(&mut fight, ANN, &[]);
    assert_eq!((fight.fighters[ANN].altitude, fight.distance(ANN, BO)), (Feet(0), Feet(80)));
    assert!(battle.battle.attack(strike_in(&act(&mut fight, ANN, &[2])).unwrap()).is_ranged);
}

#[test]
fn height_sets_the_range_band_when_it_is_the_greater() {
    let ann = "hp=9;weapon={damage='1D6',range=100};tactics={shot='single'}";
    let battle = battle("ultimate", "distance=10", ann, "hp=9;altitude=120");
    assert!(matches!(act(&mut begun(&battle), ANN, &[12])[0], Event::Strikes { total: 7, .. }));
}
