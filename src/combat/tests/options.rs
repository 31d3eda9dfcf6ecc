use super::*;

const DODGES: &str = "hp=900;tactics={defend='always'}";

#[test]
fn surprise_goes_first_and_its_first_attack_cannot_be_defended() {
    for (check, strike_rolls) in [([6, 4], &[10, 3][..]), ([6, 3], &[10, 20])] {
        let battle =
            battle("ratio-10", "", &format!("{RIFLE};side.surprise='attribute 10';tactics={{shot='single'}}"), DODGES);
        let mut fight = battle.fight();
        begin_round(&mut fight, &[check[0], check[1], 1, 20]);
        assert_eq!(fight.order.upcoming().index(), 0);
        next(&mut fight, strike_rolls);
        assert_eq!(count(&next(&mut fight, &[10, 20]), |event| matches!(event, Event::Defends { .. })), 1);
    }
}

#[test]
fn a_failed_horror_save_costs_the_lead_an_action_and_a_defense() {
    let battle = battle(
        "ratio-10",
        "",
        &format!("{RIFLE};horror_factor=12;tactics={{shot='single'}}"),
        &format!("{DODGES};horror_save=2"),
    );
    for (save, first, actions, rolls) in [(9, 0, 3, [10, 3]), (10, 1, 4, [10, 20])] {
        let mut fight = battle.fight();
        begin_round(&mut fight, &[save, 1, 20]);
        assert_eq!((fight.order.upcoming().index(), fight.fighters[BO].actions.left), (first, actions));
        next(&mut fight, &rolls);
    }
}

#[test]
fn a_blast_deals_half_to_those_within_its_radius_and_always_injures() {
    let battle = range("injuries=true", "hp=9;weapon={damage='3D6',range=99,blast=20}", "hp=50;sdc=50;count=4");
    let mut fight = begun(&battle);
    hit(&mut fight, &[10, 13, 1, 1, 1, 1, 1, 1]);
    assert_eq!(
        fight.fighters[BO..].iter().map(|bo| (bo.pools.sdc, bo.injuries[0])).collect::<Vec<_>>(),
        [(37, 1), (44, 1), (44, 1), (50, 0)]
    );
}

#[test]
fn a_hazard_strikes_before_initiative() {
    let text = duel_text("", RIFLE, "hp=5") + "[[hazard]]\ndamage='2D6'\nkind='fall'\ntargets='Blue.Bo'";
    let battle = playbook("ultimate", &text);
    let mut fight = battle.fight();
    fight.play(&mut Script::new(&[5]), &mut Silent);
    assert_eq!((fight.ending, fight.strike_rolls), (Some(Ending::Won(SideId::First)), 0));
}

#[test]
fn a_volley_of_four_cannot_be_dodged() {
    for (volley, rolls, left) in [(3, &[10, 20][..], 900), (4, &[10, 16], 884)] {
        let battle = battle(
            "ultimate",
            "",
            &format!("hp=9;weapon={{damage='1D4',range=999,volley={volley}}};tactics={{shot='volley'}}"),
            DODGES,
        );
        let mut fight = begun(&battle);
        next(&mut fight, rolls);
        assert_eq!((fight.fighters[BO].pools.hp, fight.fighters[ANN].shots), (left, volley));
    }
}

#[test]
fn rolling_with_an_impact_halves_it_for_an_action() {
    let battle = battle(
        "ultimate",
        "distance=5",
        "hp=9;weapon={damage='3D6',blunt=true}",
        "hp=30;roll_with_impact=2;tactics={defend='free',roll_with_impact='always'}",
    );
    assert_eq!(
        [10, 9].map(|roll| after(&battle, &[12, 1, roll, 11])).map(|bo| (bo.pools.hp, bo.actions.left)),
        [(25, 3), (19, 3)]
    );
}

#[test]
fn a_power_attack_takes_two_actions_for_double_dice() {
    let battle = range("ultimate", "hp=9;weapon={damage='1D6+1'};tactics={shot='power'}", "hp=30");
    let mut fight = begun(&battle);
    next(&mut fight, &[10, 13]);
    assert_eq!((fight.fighters[BO].pools.hp, fight.fighters[ANN].actions.left), (17, 2));
}

#[test]
fn a_parry_stops_one_of_paired_weapons_whose_wielder_gives_up_its_own() {
    let battle = battle(
        "ultimate",
        "distance=5",
        "hp=30;weapon={damage='1D6',paired=true};tactics={shot='paired',defend='free'}",
        &format!("{SWORD};tactics={{shot='strike',defend='free'}}"),
    );
    let mut fight = begun(&battle);
    next(&mut fight, &[10, 20, 4]);
    next(&mut fight, &[10, 5]);
    next(&mut fight, &[10, 1, 2, 3]);
    assert_eq!([ANN, BO].map(|fighter| fight.fighters[fighter].pools.hp), [25, 11]);
}

#[test]
fn a_simultaneous_attack_lands_even_as_its_maker_falls() {
    let battle = battle(
        "ultimate",
        "distance=5",
        "hp=5;weapon={damage='3D6'}",
        "hp=5;weapon={damage='3D6'};tactics={defend='simultaneous'}",
    );
    let mut fight = begun(&battle);
    hit(&mut fight, &[10, 9, 10, 9]);
    assert_eq!(fight.ending, Some(Ending::Draw));
}

#[test]
fn a_cast_field_takes_its_actions_and_fades_after_its_rounds() {
    let battle = range(
        "ultimate",
        &format!("{RIFLE};cast_field={{mdc=7,actions=2,rounds=2}};tactics={{cast='always',shot='single'}}"),
        "hp=9",
    );
    let mut fight = begun(&battle);
    next(&mut fight, &[1]);
    assert_eq!((fight.fighters[ANN].pools.field, fight.fighters[ANN].actions.left), (700, 1));
    let left = [1, 2].map(|round| {
        fight.round = round;
        fight.end_round(&mut Script::new(&[]), &mut Silent);
        fight.fighters[ANN].pools.field
    });
    assert_eq!((left, fight.uses_left(ANN, crate::ids::PowerId::new(0))), ([700, 0], Some(0)));
}

#[test]
fn the_hurt_flee_and_a_side_retreats() {
    for (bo, damage, statuses) in [
        ("hp=10;tactics={defend='none',flee_below=50}", 6, vec![Status::Fled]),
        ("hp=10;count=2;side.retreat_at=50;tactics={defend='none'}", 10, vec![Status::Down, Status::Fled]),
    ] {
        let battle = battle("ultimate", "distance=5", &format!("{SWORD};tactics={{target='focus'}}"), bo);
        let mut fight = begun(&battle);
        next(&mut fight, &[10, damage]);
        finish_round(&mut fight, &[]);
        assert_eq!(
            (fight.fighters[BO..].iter().map(|bo| bo.status).collect::<Vec<_>>(), fight.ending),
            (statuses, Some(Ending::Won(SideId::First)))
        );
    }
}

#[test]
fn reinforcements_keep_their_side_in_the_fight() {
    let battle = range("ultimate", &format!("{RIFLE};attacks=1;tactics={{shot='single'}}"), "hp=9;arrives=2");
    let mut fight = battle.fight();
    fight.play(&mut Script::new(&[5, 20, 1, 10, 3]), &mut Silent);
    assert_eq!((fight.round, fight.ending), (2, Some(Ending::Won(SideId::First))));
}

#[test]
fn horror_ends_with_its_round() {
    let horror = format!("{RIFLE};horror_factor=12;tactics={{shot='single'}}");
    let battle = battle("ratio-10", "", &horror, DODGES);
    let mut fight = battle.fight();
    begin_round(&mut fight, &[1, 1, 20]);
    fight.end_round(&mut Script::new(&[]), &mut Silent);
    begin_round(&mut fight, &[20, 1]);
    assert_eq!(count(&next(&mut fight, &[10, 20]), |event| matches!(event, Event::Defends { .. })), 1);
}

#[test]
fn one_who_is_to_flee_pays_for_no_defense() {
    let club = "hp=9;weapon={damage='3D6',blunt=true}";
    for tactics in ["defend='always'", "defend='simultaneous'", "defend='free',roll_with_impact='always'"] {
        let bo = format!("{SWORD};hp_left=15;trained=false;tactics={{flee_below=90,{tactics}}}");
        let bo = after(&battle("ultimate", "distance=5", club, &bo), &[10, 4]);
        assert_eq!((bo.pools.hp, bo.actions.left), (11, 4), "{tactics}");
    }
}

#[test]
fn a_retreating_side_pays_for_no_dodge() {
    let battle = battle("ratio-10", "", RIFLE, DODGES);
    let mut fight = begun(&battle);
    fight.is_retreating[SideId::Second] = true;
    hit(&mut fight, &[10, 3]);
    assert_eq!(fight.fighters[BO].actions.left, 4);
}

#[test]
fn an_automatic_dodge_wins_a_tie_with_a_parry_only_against_paired_weapons() {
    let bo = format!("{SWORD};parry=2;auto_dodge=2;tactics={{defend='free'}}");
    for (shot, kind) in [("paired", DefenseKind::AutoDodge), ("strike", DefenseKind::Parry)] {
        let ann = format!("hp=9;weapon={{damage='1D6',paired=true}};tactics={{shot='{shot}'}}");
        let battle = battle("ultimate", "distance=5", &ann, &bo);
        let mut fight = begun(&battle);
        let used = next(&mut fight, &[10, 20]).into_iter().find_map(|event| match event {
            Event::Defends { defense, .. } => Some(defense.kind),
            _ => None,
        });
        assert_eq!((used, fight.fighters[BO].pools.hp), (Some(kind), 20));
    }
}
