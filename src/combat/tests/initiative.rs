use super::*;

const ONCE: &str = "initiative_rolls=once";
/// Unarmed, so that its one action a round takes no dice.
const IDLER: &str = "hp=9;attacks=1";

/// Who acts, turn by turn, over a whole fight.
fn turns(fight: &mut Fight<'_>, rolls: &[i32]) -> Vec<usize> {
    let mut events = Vec::new();
    fight.play(&mut Script::new(rolls), &mut events);
    events
        .iter()
        .filter_map(|event| if let Event::Waits(fighter, _) = event { Some(fighter.index()) } else { None })
        .collect()
}

#[test]
fn it_is_rolled_each_round_or_the_first_rolls_stand() {
    let each_round = battle("ultimate", "max_rounds=3", IDLER, IDLER);
    assert_eq!(turns(&mut each_round.fight(), &[5, 9, 9, 5, 5, 9]), [1, 0, 0, 1, 1, 0]);
    let once = battle(ONCE, "max_rounds=3", IDLER, IDLER);
    assert_eq!(turns(&mut once.fight(), &[5, 9]), [1, 0, 1, 0, 1, 0]);
}

#[test]
fn a_kept_roll_does_not_outlast_its_fight() {
    let battle = battle(ONCE, "max_rounds=2", IDLER, IDLER);
    let mut fight = battle.fight();
    turns(&mut fight, &[5, 9]);
    fight.reset();
    assert_eq!(turns(&mut fight, &[9, 5]), [0, 1, 0, 1]);
}

#[test]
fn a_late_arrival_rolls_when_it_comes_and_keeps_that() {
    let battle = battle(ONCE, "max_rounds=3", IDLER, &format!("{IDLER};arrives=2"));
    assert_eq!(turns(&mut battle.fight(), &[10, 11]), [0, 1, 0, 1, 0]);
}

#[test]
fn surprise_and_horror_change_one_round_only() {
    let surprise = battle(ONCE, "max_rounds=2", &format!("{IDLER};side.surprise=true"), IDLER);
    assert_eq!(turns(&mut surprise.fight(), &[1, 20]), [0, 1, 1, 0]);
    let horror = battle(ONCE, "max_rounds=2", &format!("{IDLER};horror_factor=12"), "hp=9;attacks=2");
    assert_eq!(turns(&mut horror.fight(), &[11, 1, 20]), [0, 1, 1, 0, 1]);
}

#[test]
fn a_kept_roll_ignores_later_injuries() {
    let battle = battle(&format!("{ONCE}+injuries=true"), "distance=5", SWORD, "hp=20;tactics={defend='none'}");
    let mut fight = battle.fight();
    begin_round(&mut fight, &[9, 10]);
    // Bruises, and then badly battered, for -2 to initiative.
    hit(&mut fight, &[10, 10, 1, 1, 1, 7]);
    begin_round(&mut fight, &[]);
    assert_eq!((fight.fighters[BO].condition.initiative(), fight.order.upcoming()), (-2, BO));
}
