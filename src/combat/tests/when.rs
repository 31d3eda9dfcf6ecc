use super::*;

const TWO_GUNS: &str = "hp=20;weapon=[{name='Big',damage='9D6',range=999},{name='Small',damage='1D6',range=999}]";

fn target_of(fight: &mut Fight<'_>, rolls: &[i32]) -> FighterId {
    strike_in(&act(fight, ANN, rolls)).unwrap().target
}

#[test]
fn nearest_goes_by_distance_and_then_as_listed() {
    let battle = battle(
        "ultimate",
        "",
        &format!("{TWO_GUNS};tactics={{shot='single',target='nearest'}}"),
        &format!("{SWORD};count=3"),
    );
    let mut fight = begun(&battle);
    assert_eq!(target_of(&mut fight, &[2]), BO);
    act(&mut fight, FOURTH, &[]);
    assert_eq!(target_of(&mut fight, &[2]), FOURTH);
}

#[test]
fn stay_keeps_a_random_target_while_it_stands() {
    let ann = format!("{TWO_GUNS};tactics={{shot='single',target='stay'}}");
    let battle = range("ultimate", &ann, "hp=9;count=3");
    let mut fight = begun(&battle);
    assert_eq!(
        [&[2, 2][..], &[10, 9], &[2, 2], &[2]].map(|rolls| target_of(&mut fight, rolls)),
        [THIRD, THIRD, FOURTH, FOURTH]
    );
}

#[test]
fn for_each_choice_the_first_entry_that_sets_it_and_holds_wins() {
    let when = "[{if='foes > 2',target='focus'},{if='target is frail and distance == 100',weapon='Small'},{target='weakest'},{shot='single',weapon='Big'}]";
    let foes = "hp=99;[[side.fighter]];name='Cy';hp=9;tags='frail'";
    let battle = battle("ultimate", "", &format!("{TWO_GUNS};tactics={{shot='aimed',when={when}}}"), foes);
    let strike = strike_in(&act(&mut begun(&battle), ANN, &[2])).unwrap();
    let attack = battle.battle.attack(strike);
    assert_eq!((strike.target, attack.weapon.index(), attack.shot.name()), (THIRD, 1, "single"));
}

#[test]
fn one_who_has_begun_an_attack_asks_only_about_fleeing() {
    let when = "[{if='self.hp < 5',flee=true},{if='self.hp == 20',weapon='Small',shot='aimed'},{if='self.hp < 20',use='Ward'}]";
    let battle = battle(
        "ultimate",
        "escape=0",
        &format!("{TWO_GUNS};ppe=99;power='ward';tactics={{powers='never',when={when}}}"),
        "hp=9",
    );
    let mut fight = begun(&battle);
    act(&mut fight, ANN, &[]);
    let mut fleeing = begun(&battle);
    fleeing.fighters[ANN] = fight.fighters[ANN];
    fleeing.fighters[ANN].pools.hp = 4;
    assert_eq!(act(&mut fleeing, ANN, &[])[0], Event::Flees(ANN));

    fight.fighters[ANN].pools.hp = 10;
    let attack = battle.battle.attack(strike_in(&act(&mut fight, ANN, &[2])).unwrap());
    assert_eq!((attack.weapon.index(), attack.shot.name()), (1, "aimed"));
    assert!(matches!(act(&mut fight, ANN, &[])[0], Event::Power(..)));
}

#[test]
fn a_defense_can_depend_on_the_strike_and_an_entry_that_flees_still_dodges() {
    let when =
        "[{flee=true},{if='weapon is ranged and attacker is Ann and total < 15 and allies == 1',defend='always'}]";
    let battle = battle("ratio-10", "", RIFLE, &format!("hp=99;tactics={{defend='none',when={when}}}"));
    assert_eq!([[14, 20], [15, 3]].map(|rolls| after(&battle, &rolls).pools.hp), [99, 69]);
}

#[test]
fn a_condition_may_roll_dice_and_overrule_flee_below() {
    let ann = "hp=20;hp_left=1;tactics={flee_below=50,when={if='chance(30)',flee=false}}";
    let battle = battle("ultimate", "escape=0", ann, "hp=9");
    assert_eq!(
        [30, 31].map(|roll| act(&mut begun(&battle), ANN, &[roll])[0]),
        [Event::Waits(ANN, Stall::NoAttack), Event::Flees(ANN)]
    );
}
