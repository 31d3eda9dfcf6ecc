use super::*;
use crate::notation::Feet;

const GUNS: &str = "{name='Cannon',damage='9D6 M.D.',range=150,mounted=true},{name='Pistol',damage='1D6',range=150}";

/// Bo carries the third fighter.
fn walker(top: &str, ann: &str, bo: &str, rider: &str) -> Playbook {
    let rider = format!("[[side.fighter]];name='Cy';hp=20;aboard='Bo';{rider}");
    battle("ultimate", top, ann, &format!("mdc=10;weapon={{damage='1 M.D.'}};{bo};{rider}"))
}

fn weapon_used(fight: &mut Fight<'_>, fighter: FighterId) -> usize {
    let strike = strike_in(&act(fight, fighter, &[2])).unwrap();
    fight.battle.attack(strike).weapon.index()
}

#[test]
fn a_rider_is_no_target_for_anything() {
    let ann = "hp=9;weapon={damage='3D6 M.D.',range=999,blast=99};power={effect='held',targets=9};tactics={target='weakest',shot='single',powers='never'}";
    let hazard = "hazard={damage=5,targets='Cy'}";
    let battle = walker(hazard, ann, &format!("{NO_DEFENSE};power={{on='ally',field=9,targets=9}}"), "");
    let mut fight = begun(&battle);
    assert_eq!(
        [ANN, BO].map(|caster| fight.able_to_receive(caster, crate::ids::PowerId::new(0)).collect::<Vec<_>>()),
        [[BO], [BO]]
    );
    act(&mut fight, ANN, &[10, 18]);
    assert_eq!((fight.fighters[BO].status, fight.fighters[THIRD].pools.hp, fight.ending), (Status::Down, 20, None));
    assert_eq!(strike_in(&act(&mut fight, ANN, &[2])).unwrap().target, THIRD);
}

#[test]
fn a_rider_shares_its_carriers_place_and_then_goes_on_without_mounted_weapons() {
    let battle = walker(
        "distance=200",
        RIFLE,
        &format!("spd=20;{NO_DEFENSE}"),
        &format!("weapon=[{GUNS}];tactics={{shot='single'}}"),
    );
    let mut fight = begun(&battle);
    assert_eq!(act(&mut fight, THIRD, &[]), [Event::CannotMove(THIRD)]);
    act(&mut fight, BO, &[]);
    assert_eq!((fight.distance(THIRD, ANN), weapon_used(&mut fight, THIRD)), (Feet(125), 0));
    assert!(hit(&mut fight, &[10, 18]).contains(&Event::Crew(THIRD, CrewEvent::Dismounts)));
    assert_eq!((fight.distance(THIRD, ANN), weapon_used(&mut fight, THIRD)), (Feet(125), 1));
}

#[test]
fn a_rider_with_no_weapon_left_flees() {
    let battle = walker("escape=0", RIFLE, NO_DEFENSE, "weapon={damage='3D6',range=999,mounted=true}");
    let mut fight = begun(&battle);
    hit(&mut fight, &[10, 18]);
    assert_eq!(act(&mut fight, THIRD, &[]), [Event::Flees(THIRD), Event::Ends(Ending::Won(SideId::First))]);
}

#[test]
fn riders_leave_with_their_carrier() {
    let battle = walker("escape=0", RIFLE, "mdc_left=4;tactics={flee_below=50}", "count=2");
    let mut fight = begun(&battle);
    act(&mut fight, BO, &[]);
    assert!(fight.fighters[BO..].iter().all(|state| state.has_fled) && fight.ending.is_some());
}

#[test]
fn copies_are_dealt_out_among_carriers_and_arrive_with_them() {
    let battle = walker("", RIFLE, "count=2;arrives=3", "count=3");
    let riders = battle.battle.everyone().skip(3);
    let seats = riders.map(|rider| (battle.battle.members[rider].carrier, battle.battle.profile(rider).sheet.arrives));
    assert_eq!(seats.collect::<Vec<_>>(), [BO, THIRD, BO].map(|carrier| (Some(carrier), 3)));
}

#[test]
fn the_riders_of_a_downed_flier_are_on_the_ground() {
    let battle = walker("", RIFLE, &format!("flies=true;altitude=300;{NO_DEFENSE}"), "");
    let mut fight = begun(&battle);
    assert_eq!(fight.distance(ANN, THIRD), Feet(300));
    hit(&mut fight, &[10, 18]);
    assert_eq!(fight.distance(ANN, THIRD), Feet(100));
}
