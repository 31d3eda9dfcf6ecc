use super::*;

const GUN: &str = "hp=20;weapon={damage='5D6',range=1000,critical=19}";

#[test]
fn a_body_loses_sdc_then_hit_points_and_dies_below_minus_pe() {
    let battle = range("ultimate", SWORD, "hp=3;sdc=4;pe=5");
    let states =
        [6, 7, 12, 13].map(|roll| after(&battle, &[10, roll])).map(|bo| (bo.pools.sdc, bo.pools.hp, bo.status));
    assert_eq!(states, [(0, 1, Status::Standing), (0, 0, Status::Down), (0, -5, Status::Down), (0, -6, Status::Dead)]);
    let creature = range("ultimate", RIFLE, "mdc=4;pe=5");
    assert_eq!(
        [3, 4, 9, 10].map(|roll| after(&creature, &[10, roll]).status),
        [Status::Standing, Status::Down, Status::Down, Status::Dead]
    );
}

#[test]
fn the_damage_bonus_is_for_sdc_melee_and_is_doubled_with_the_dice() {
    let taken = |ann: &str, rolls: &[i32]| 9000 - after(&range("ratio-10", ann, "hp=9000"), rolls).pools.hp;
    assert_eq!(taken(&format!("{SWORD};damage_bonus=4;critical=18"), &[18, 5]), 18);
    assert_eq!(taken(&format!("{SWORD};damage_bonus=-9"), &[10, 5]), 0);
    assert_eq!(taken("hp=9;damage_bonus=4;weapon={damage='3D6 M.D.'}", &[10, 5]), 50);
    assert_eq!(taken(&format!("{GUN};damage_bonus=4;critical=10"), &[10, 5]), 5);
}

#[test]
fn sdc_damage_against_mdc_is_rounded_kept_or_dropped() {
    for (reading, left) in [("whole", 380), ("fractions", 371), ("none", 400)] {
        assert_eq!(
            after(&range(&format!("ratio-10+sdc_vs_mdc={reading}"), GUN, "hp=9;armor={mdc=40}"), &[10, 29]).pools.armor,
            left
        );
    }
}

#[test]
fn the_rest_of_a_blow_goes_on_unless_the_last_point_stops_it() {
    let bo = "hp=900;force_field=2;armor={mdc=3}";
    let pools = |rules: &str| after(&range(rules, RIFLE, bo), &[10, 12]).pools;
    assert_eq!((pools("ratio-10").field, pools("ratio-10").armor), (0, 30));
    assert_eq!((pools("classic+ratio-10").armor, pools("classic+ratio-10").hp), (0, 830));
    assert_eq!(pools("classic+ratio-10+armor_wear=50").hp, 880);
}

#[test]
fn a_total_above_its_rating_skips_sdc_armor() {
    let battle = range("penetration_roll=natural", &format!("{SWORD};strike=2"), "hp=30;armor={sdc=40,ar=14}");
    assert_eq!(
        [12, 13].map(|natural| after(&battle, &[natural, 9]).pools).map(|pools| (pools.armor, pools.hp)),
        [(31, 30), (40, 21)]
    );
}

#[test]
fn each_state_of_worn_armor_has_its_rating_at_both_edges() {
    let states =
        [(1000, 20), (751, 20), (750, 18), (501, 18), (500, 15), (251, 15), (250, 12), (51, 12), (50, 8), (1, 8)];
    for (left, rating) in states {
        let battle = range(
            "worn-armor+ratio-10",
            &format!("{RIFLE};ranged_strike=2"),
            &format!("hp=900;armor={{mdc=1000,left={left}}}"),
        );
        assert_eq!(after(&battle, &[rating - 2, 3]).pools.hp, 900, "{left} holds");
        assert_eq!(after(&battle, &[rating - 1, 3]).pools.hp, if rating == 20 { 900 } else { 870 }, "{left} is beaten");
    }
    let natural = range(
        "worn-armor+ratio-10+penetration_roll=natural",
        &format!("{RIFLE};ranged_strike=9"),
        "hp=900;armor={mdc=100,left=50}",
    );
    assert_eq!([15, 16].map(|die| after(&natural, &[die, 3]).pools.hp), [900, 870]);
}

#[test]
fn a_natural_20_pierces_sound_armor_and_goes_past_damaged_armor() {
    let pools = |bo: &str, rolls: &[i32]| after(&range("worn-armor+ratio-10", RIFLE, bo), rolls).pools;
    let sound = pools("hp=900;armor={mdc=100}", &[20, 4, 7]);
    assert_eq!((sound.armor, sound.hp), (920, 879));
    let damaged = pools("hp=900;armor={mdc=100,left=75}", &[20, 4]);
    assert_eq!((damaged.armor, damaged.hp), (750, 820));
    let shielded = pools("hp=900;force_field=50;armor={mdc=100,left=1}", &[20, 4, 7]);
    assert_eq!((shielded.field, shielded.armor, shielded.hp), (420, 0, 900));
}

#[test]
fn sdc_blows_get_past_only_badly_worn_armor() {
    let cases = [(51, 20, 0), (50, 18, 0), (50, 19, 7), (6, 18, 0), (6, 20, 7), (5, 17, 0), (5, 18, 7), (5, 19, 14)];
    for (left, natural, taken) in cases {
        let battle = range("worn-armor", GUN, &format!("hp=50;armor={{mdc=100,left={left}}}"));
        assert_eq!(50 - after(&battle, &[natural, 7]).pools.hp, taken, "{natural} against {left}");
    }
}

#[test]
fn a_called_shot_that_makes_its_target_meets_the_helmet() {
    let battle = range(
        "ultimate+ratio-10",
        &format!("{RIFLE};tactics={{shot='called',actions=2}}"),
        "hp=900;armor={mdc=80,head=5}",
    );
    let struck = |natural: i32| {
        let mut fight = begun(&battle);
        next(&mut fight, &[natural, 6]);
        next(&mut fight, &[natural, 6]);
        fight.fighters[BO].pools
    };
    assert_eq!(
        [11, 12].map(struck).map(|pools| (pools.armor, pools.helmet, pools.hp)),
        [(680, 50, 900), (800, 0, 840)]
    );
}

#[test]
fn the_zero_d10_can_do_nothing_unless_d8s_replace_it() {
    assert_eq!(after(&range("zero-d10", "hp=9;weapon={damage='1D10'}", "hp=9"), &[10, 0]).pools.hp, 9);
    let d8 = range("zero-d10", "hp=9;weapon={damage='1D10',d8_for_d10=true}", "hp=9");
    assert_eq!(
        (
            d8.battle.profile(ANN).attacks[AttackId::new(0)].totals.min(),
            d8.battle.profile(ANN).attacks[AttackId::new(0)].totals.max()
        ),
        (1, 8)
    );
}
