//! Parts, and partial cover.

use super::*;
use crate::ids::PartId;
use crate::rules::Shot;

const SNIPER: &str = "hp=20;weapon={damage='3D6 M.D.',range=1000}";
const WALKER: &str = "mdc=100;weapon=[{name='Cannon',damage='9 M.D.',range=999},{name='Foot',damage='1 M.D.'}]";
const GUN: &str = "part=[{name='Gun',mdc=20,holds='Cannon'},{name='Legs',mdc=30,needs=9,effect='lamed'}]";

fn against_walker(aim: &str, keys: &str) -> Playbook {
    range(
        "ultimate",
        &format!("{SNIPER};tactics={{shot='called',actions=2,aim_at={aim}}}"),
        &format!("{WALKER};{GUN};{keys}"),
    )
}

/// Ann takes aim and fires.
fn called_shot(fight: &mut Fight<'_>, rolls: &[i32]) -> Vec<Event> {
    act(fight, ANN, &[]);
    act(fight, ANN, rolls)
}

/// In M.D.C.: Bo's field, armor, body, gun and legs.
fn left(fight: &Fight<'_>) -> [Points; 5] {
    let Pools { field, armor, hp, .. } = fight.fighters[BO].pools;
    [field, armor, hp, fight.part_left(BO, PartId::new(0)), fight.part_left(BO, PartId::new(1))]
        .map(|points| points / 100)
}

#[test]
fn a_called_shot_hits_a_part_with_the_total_that_it_needs_and_otherwise_lands_as_usual() {
    for (aim, keys, rolls, expected) in [
        ("'Gun'", "", [12, 7], [0, 0, 100, 13, 30]),
        ("'Gun'", "", [11, 7], [0, 0, 93, 20, 30]),
        ("'Gun'", "armor={mdc=50,head=9}", [11, 7], [0, 43, 100, 20, 30]),
        ("'legs'", "armor={mdc=50,head=9}", [9, 7], [0, 50, 100, 20, 23]),
        ("'legs'", "", [8, 7], [0, 0, 93, 20, 30]),
        ("'Gun'", "evasion=15", [20, 7], [0, 0, 100, 6, 30]),
        ("'none'", "", [19, 7], [0, 0, 93, 20, 30]),
    ] {
        let battle = against_walker(aim, keys);
        let mut fight = begun(&battle);
        called_shot(&mut fight, &rolls);
        assert_eq!(left(&fight), expected, "{aim} {keys} {rolls:?}");
    }
}

#[test]
fn a_part_is_behind_a_force_field_and_nothing_goes_on_from_it() {
    for (field, expected) in [(50, [14, 0, 100, 20, 30]), (30, [0, 0, 100, 14, 30]), (0, [0, 0, 100, 0, 30])] {
        let ann = format!("{SNIPER};tactics={{shot='called',actions=2,aim_at='Gun'}}");
        let battle = range("last_point_stops_blow=false", &ann, &format!("{WALKER};{GUN};force_field={field}"));
        let mut fight = begun(&battle);
        called_shot(&mut fight, &[20, 18]);
        assert_eq!(left(&fight), expected, "{field}");
    }
}

#[test]
fn a_part_resists_as_the_armor_does_or_with_no_armor_as_the_body_and_has_no_rating() {
    for (keys, gun) in
        [("resists={md=50}", 15), ("resists={md=50};armor={mdc=9}", 10), ("armor={mdc=9,resists={md=20}}", 18)]
    {
        let battle = against_walker("'Gun'", keys);
        let mut fight = begun(&battle);
        called_shot(&mut fight, &[12, 10]);
        assert_eq!(left(&fight)[3], gun, "{keys}");
    }
    let ann = format!("{SNIPER};tactics={{shot='called',actions=2,aim_at='Gun'}}");
    let battle = range("worn-armor", &ann, &format!("{WALKER};{GUN};armor={{mdc=100,left=1}}"));
    let mut fight = begun(&battle);
    called_shot(&mut fight, &[20, 3]);
    assert_eq!(left(&fight), [0, 1, 100, 14, 30]);
}

#[test]
fn a_lost_part_takes_its_weapons_with_it_and_its_effect_never_wears_off() {
    let battle = against_walker("['Gun','Legs']", "spd=40");
    let mut fight = begun(&battle);
    let can_use = |fight: &Fight<'_>, shot: Shot| {
        fight.battle.profile(BO).attacks.iter().any(|attack| attack.shot == shot && fight.can_make(BO, attack))
    };
    assert!(called_shot(&mut fight, &[20, 10]).contains(&Event::LosesPart { fighter: BO, part: PartId::new(0) }));
    assert_eq!([Shot::Single, Shot::Strike].map(|shot| can_use(&fight, shot)), [false, true]);
    called_shot(&mut fight, &[20, 15]);
    (0..30).for_each(|_| next_round(&mut fight));
    assert_eq!((left(&fight), fight.fighters[BO].spd(), fight.fighters[BO].parts_lost), ([0, 0, 100, 0, 0], 10, 2));
}

#[test]
fn aim_at_calls_shots_while_its_part_lasts_and_then_leaves_the_choice_to_judgement() {
    let legs = "part={name='Legs',mdc=5}";
    let battle = range("ultimate", &format!("{SNIPER};tactics={{aim_at='Legs'}}"), &format!("{WALKER};{legs}"));
    let mut fight = begun(&battle);
    let is_called = |fight: &Fight<'_>| matches!(choice(fight, ANN), Action::Attack(_, attack) if fight.battle.profile(ANN).attacks[attack].shot == Shot::Called);
    assert!(is_called(&fight));
    fight.do_without(BO, PartId::new(0), &mut Silent);
    assert!(!is_called(&fight));
}

#[test]
fn only_a_called_shot_or_a_natural_20_gets_past_partial_cover_and_then_as_an_ordinary_hit() {
    let bo = format!("{WALKER};{GUN};cover='partial';armor={{mdc=50,head=9}}");
    for (aim, natural, armor) in [("'Gun'", 11, 50), ("'Gun'", 12, 43), ("'none'", 12, 43), ("'Gun'", 20, 36)] {
        let battle = range("ultimate", &format!("{SNIPER};tactics={{shot='called',actions=2,aim_at={aim}}}"), &bo);
        let mut fight = begun(&battle);
        called_shot(&mut fight, &[natural, 7][..if armor < 50 { 2 } else { 1 }]);
        assert_eq!((left(&fight), fight.fighters[BO].pools.helmet), ([0, armor, 100, 20, 30], 900), "{aim} {natural}");
    }
    let battle = range("ultimate", SNIPER, &bo);
    assert_eq!([&[19][..], &[20, 7]].map(|rolls| after(&battle, rolls).pools.armor), [5_000, 3_600]);
}
