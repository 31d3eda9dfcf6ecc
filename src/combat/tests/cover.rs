use super::*;

const SHOOTS: &str = "hp=20;weapon={damage='3D6 M.D.',range=1000};tactics={shot='single'}";

fn behind(cover: &str) -> Playbook {
    battle("ultimate", "", SHOOTS, &format!("hp=9;armor={{mdc=90}};cover={cover};tactics={{defend='always'}}"))
}

#[test]
fn every_grade_stops_totals_under_its_figure_with_no_defense_rolled() {
    for (grade, needs) in
        [("'light'", 12), ("'half'", 13), ("'heavy'", 14), ("'slit'", 16), ("9", 9), ("{needs=17}", 17)]
    {
        let battle = behind(grade);
        assert_eq!(after(&battle, &[needs - 1]).pools.armor, 9000, "{grade}");
        assert_eq!(after(&battle, &[needs, 1, 3]).pools.armor, 8700, "{grade}");
    }
    assert_eq!(after(&behind("30"), &[20, 1, 3]).pools.armor, 8400);
}

#[test]
fn cover_wears_out_and_nothing_goes_on() {
    let battle = behind("{needs=16,mdc=20}");
    let mut fight = begun(&battle);
    hit(&mut fight, &[7]);
    hit(&mut fight, &[8, 15]);
    assert_eq!(fight.fighters[BO].cover.unwrap().left, Some(500));
    hit(&mut fight, &[15, 18]);
    assert_eq!((fight.fighters[BO].cover, fight.fighters[BO].pools.armor), (None, 9000));
}

#[test]
fn cover_loses_double_to_a_critical_and_only_whole_md_to_sdc() {
    let battle = range("ratio-10", "hp=9;weapon={damage='1D100',range=99,critical=15}", "hp=9;cover={needs=18,mdc=20}");
    assert_eq!([14, 15].map(|die| after(&battle, &[die, 29]).cover.unwrap().left), [Some(180), Some(150)]);
}

#[test]
fn a_shot_into_cover_is_a_hit_that_has_not_landed() {
    let rule = "«[[on]]\nevent='strike'\nif='hit and not landed'\nwho='attacker'\ndamage=1»";
    let battle = range(rule, RIFLE, "hp=9;cover=16");
    let mut fight = begun(&battle);
    hit(&mut fight, &[10]);
    assert_eq!(fight.fighters[ANN].pools.hp, 19);
}

#[test]
fn melee_and_splashes_ignore_cover_and_evasion() {
    assert_eq!(after(&range("ultimate", SWORD, "hp=20;cover=19;evasion=9"), &[5, 3]).pools.hp, 17);
    let battle = range("ultimate", "hp=9;weapon={damage='3D6',range=99,blast=10}", "hp=20;count=2;side.cover=12");
    let mut fight = begun(&battle);
    hit(&mut fight, &[12, 10]);
    assert_eq!(fight.fighters[THIRD].pools.hp, 15);
}

#[test]
fn evasion_comes_off_ranged_strikes() {
    let battle = range("ratio-10", RIFLE, "hp=99;evasion=3");
    assert_eq!([&[10][..], &[11, 3]].map(|rolls| after(&battle, rolls).pools.hp), [99, 69]);
}

#[test]
fn cover_protects_only_once_it_is_reached() {
    let battle = behind("{needs=16,actions=2}");
    let mut fight = begun(&battle);
    assert_eq!(act(&mut fight, BO, &[]), [Event::Cover(BO, CoverEvent::Approaches { has_arrived: false })]);
    hit(&mut fight, &[10, 1, 3]);
    act(&mut fight, BO, &[]);
    hit(&mut fight, &[10]);
    assert_eq!(fight.fighters[BO].pools.armor, 8700);
}

#[test]
fn each_member_has_its_own_and_one_who_advances_leaves_it() {
    let bo = format!("{SWORD};count=2;side.cover={{needs=16,mdc=20}};[[side.fighter]];name='Cy';hp=9;cover='none'");
    let battle = battle("ultimate", "", SHOOTS, &bo);
    let mut fight = begun(&battle);
    act(&mut fight, BO, &[]);
    assert_eq!([BO, THIRD, FOURTH].map(|fighter| fight.fighters[fighter].cover.is_some()), [false, true, false]);
}

#[test]
fn auto_keeps_to_cover_unless_it_gains_more_by_leaving() {
    for (cover, gun, stays) in [("'none'", "4D6 M.D.", false), ("18", "4D6 M.D.", true), ("18", "4D6", false)] {
        let ann = format!("mdc=500;spd=99;cover={cover};weapon=[{{damage='9D6 M.D.'}},{{damage='{gun}',range=999}}]");
        let battle = battle("ultimate", "", &ann, &format!("{SHOOTS};armor={{mdc=500}}"));
        let Action::Attack(_, attack) = choice(&begun(&battle), ANN) else { panic!("Ann waits") };
        assert_eq!(battle.battle.profile(ANN).attacks[attack].is_ranged, stays, "{ann}");
    }
}

#[test]
fn one_who_is_held_or_aboard_does_not_make_for_cover() {
    let blue =
        "mdc=9;tactics={defend='none'};side.cover={needs=12,actions=1};[[side.fighter]];name='Cy';hp=9;aboard='Bo'";
    let battle = range("ultimate", "hp=9;weapon={effect='held'}", blue);
    let mut fight = begun(&battle);
    hit(&mut fight, &[10, 0]);
    assert_eq!(
        [BO, THIRD].map(|fighter| act(&mut fight, fighter, &[])[0]),
        [Event::Waits(BO, Stall::NoAttack), Event::Waits(THIRD, Stall::NoAttack)]
    );
}
