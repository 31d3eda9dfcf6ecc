use super::*;

/// What Bo's body loses to a roll of 11 from a weapon.
fn body_loss(rules: &str, weapon: &str, resists: &str) -> i64 {
    let battle = range(rules, &format!("hp=9;weapon={{{weapon}}}"), &format!("hp=5000;resists={{{resists}}}"));
    5000 - after(&battle, &[10, 11]).pools.hp
}

#[test]
fn of_a_weapons_tags_the_one_that_hurts_most_applies() {
    for (weapon, resists, loss) in [
        ("damage='3D6',tags='laser'", "laser=50", 5),
        ("damage='3D6',tags='laser'", "fire=0", 11),
        ("damage='3D6',tags='laser'", "fire=100,other='20%'", 2),
        ("damage='3D6',tags='fire,silver'", "fire=0,silver=200,other=900", 22),
        ("damage='3D6',tags='fire'", "fire=0,other=900", 0),
        ("damage='3D6',name='Old Oak'", "old-oak=300,other=0", 33),
        ("damage='3D6'", "melee=0", 0),
        ("damage='3D6 M.D.'", "md='value / mdc_ratio'", 11),
        ("damage='3D6'", "other='value - 20'", 0),
    ] {
        assert_eq!(body_loss("ultimate", weapon, resists), loss, "{weapon} against {resists}");
    }
    assert_eq!(body_loss("«params={hide=4}»", "damage='3D6'", "other='value - hide'"), 7);
}

#[test]
fn resistance_comes_before_whole_points_and_wear_and_each_barrier_has_its_own() {
    let ann = "hp=9;weapon={damage='1D100',tags='laser'}";
    let battle = range("ratio-10+armor_wear=50", ann, "hp=9;armor={mdc=10,resists={laser=50}}");
    assert_eq!(after(&battle, &[10, 59]).pools.armor, 90);

    let battle = range("classic", ann, "hp=99;resists={laser=200};armor={sdc=10,resists={laser=50}}");
    assert_eq!(after(&battle, &[10, 40]).pools.hp, 79);

    let battle = range("ratio-10", ann, "hp=9;force_field=9;resists={other=0};armor={mdc=9,resists={other=0}}");
    assert_eq!(after(&battle, &[10, 40]).pools.field, 50);
}

#[test]
fn a_piercing_roll_has_its_weapons_tags_but_counts_as_sdc() {
    let ann = "hp=9;weapon={damage='3D6 M.D.',tags='laser'}";
    for (resists, hp) in [("md=0", 69), ("sdc=0", 99), ("laser=50", 84)] {
        let battle = range("worn-armor", ann, &format!("hp=99;armor={{mdc=99}};resists={{{resists}}}"));
        assert_eq!(after(&battle, &[20, 3, 10]).pools.hp, hp, "{resists}");
    }
}

#[test]
fn natural_armor_turns_sdc_strikes_that_do_not_beat_it() {
    for (weapon, rating, die, hp) in
        [("3D6", 12, 12, 999), ("3D6", 12, 13, 994), ("3D6", 25, 20, 989), ("3D6 M.D.", 12, 12, 499)]
    {
        let battle =
            range("ultimate", &format!("hp=9;weapon={{damage='{weapon}'}}"), &format!("hp=999;natural_ar={rating}"));
        assert_eq!(after(&battle, &[die, 5]).pools.hp, hp, "{weapon} with {die}");
    }
    let bo = after(&range("ultimate", SWORD, "hp=9;natural_ar=12;armor={sdc=4}"), &[12, 18]);
    assert_eq!((bo.pools.armor, bo.pools.hp), (0, 9));
}

#[test]
fn flesh_regenerates_hit_points_but_not_sdc() {
    let battle = range("ultimate", SWORD, "hp=20;sdc=5;regenerates='2D6 Hit Points'");
    let mut fight = begun(&battle);
    hit(&mut fight, &[10, 15]);
    for (roll, hp) in [(7, 17), (12, 20)] {
        fight.end_round(&mut Script::new(&[roll]), &mut Silent);
        assert_eq!((fight.fighters[BO].pools.hp, fight.fighters[BO].pools.sdc), (hp, 0));
    }
}
