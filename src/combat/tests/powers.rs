use super::*;

/// Ann uses her one power whenever she can.
fn caster(power: &str) -> String {
    format!(
        "hp=20;ppe=20;isp=9;power={{name='It',{power}}};tactics={{powers='never',defend='always',when={{use='It'}}}}"
    )
}

fn is_under(fight: &Fight<'_>, fighter: FighterId, effect: &str) -> bool {
    fight.fighters[fighter].effects.has(fight.battle.rules.formulas.find_effect(effect).unwrap())
}

#[test]
fn a_weapons_effect_follows_a_blow_that_lands_unless_the_target_saves() {
    let rod = "hp=9;weapon={damage='1D6',effect='stunned',rounds='1D4',save={roll='poison',needs=14}}";
    let battle = range("ultimate", rod, "hp=9;armor={mdc=9};saves={poison=2,magic=9}");
    let mut fight = begun(&battle);
    hit(&mut fight, &[2]);
    hit(&mut fight, &[10, 6, 12]);
    assert!(!is_under(&fight, BO, "stunned"));
    hit(&mut fight, &[10, 6, 11, 2]);
    for (actions, lost) in [(1, 3), (1, 6), (4, 6)] {
        assert_eq!((fight.fighters[BO].actions.left, fight.fighters[BO].actions_lost), (actions, lost));
        next_round(&mut fight);
    }
    assert_eq!(after(&range("ultimate", rod, "hp=6"), &[10, 6]).status, Status::Down);
}

#[test]
fn a_weapons_effect_comes_before_triggers() {
    let rule = "«[[on]]\nevent='strike'\nif='target is held'\nwho='target'\ndamage=4»";
    assert_eq!(after(&range(rule, "hp=9;weapon={effect='held'}", "hp=9"), &[10, 0]).pools.hp, 5);
}

#[test]
fn a_spell_is_paid_for_on_its_last_action_until_the_pool_runs_dry() {
    let ann = "hp=9;ppe=15;weapon=[{name='Bolt',damage='9D6',range=99,ppe=7,actions=2},{damage='1',range=99}];tactics={weapon='Bolt',shot='single'}";
    let battle = range("ultimate", ann, "hp=999");
    let mut fight = begun(&battle);
    for (rolls, ppe) in [(&[][..], 15), (&[2], 8), (&[], 8), (&[2], 1), (&[2], 1)] {
        act(&mut fight, ANN, rolls);
        assert_eq!((fight.fighters[ANN].energy.ppe, fight.fighters[ANN].energy_spent.ppe), (ppe, 15 - ppe));
    }
}

#[test]
fn a_slow_weapon_makes_no_power_attack() {
    let battle = range("ultimate", "hp=9;weapon={damage='3D6',actions=3}", "hp=9");
    let attacks = battle.battle.profile(ANN).attacks.iter().map(|attack| (attack.shot.name(), attack.actions));
    assert_eq!(attacks.collect::<Vec<_>>(), [("strike", 3)]);
}

#[test]
fn an_effect_goes_to_the_first_who_are_not_under_it_and_one_who_saves_counts() {
    let net = caster("effect='helpless',rounds='1D4',targets=2,ppe=7,save={roll='dodge',needs=16}");
    let battle = battle("ultimate", "", &net, "hp=9;count=3;dodge=3");
    let mut fight = begun(&battle);
    let netted = |fight: &Fight<'_>| [BO, THIRD, FOURTH].map(|foe| is_under(fight, foe, "helpless"));
    act(&mut fight, ANN, &[13, 12, 1]);
    assert_eq!((netted(&fight), fight.fighters[BO].actions.left), ([false, true, false], 4));
    act(&mut fight, ANN, &[1, 2, 1, 1]);
    assert_eq!((netted(&fight), fight.fighters[ANN].energy.ppe), ([true; 3], 6));
    next_round(&mut fight);
    assert_eq!(netted(&fight), [true, false, false]);
}

#[test]
fn a_power_needs_its_cost_a_use_and_somebody_in_range() {
    for (limit, uses) in [("ppe=7", 2), ("isp=9", 1), ("uses=3", 3), ("range=99", 0), ("range=100", 4)] {
        let battle = battle("ultimate", "", &caster(&format!("effect='held',{limit}")), "hp=9;count=4");
        let mut fight = begun(&battle);
        for _ in 0..uses {
            assert!(matches!(act(&mut fight, ANN, &[])[0], Event::Power(_, PowerEvent::Uses { .. })), "{limit}");
        }
        assert_eq!(choice(&fight, ANN), Action::Wait, "{limit}");
    }
}

#[test]
fn a_slow_power_is_lost_to_a_paid_dodge_and_costs_nothing_if_nobody_is_left_for_it() {
    let slow = caster("effect='held',ppe=7,actions=2");
    let battle = battle(
        "ultimate",
        "",
        &format!("{slow};count=2"),
        &format!("{RIFLE};tactics={{shot='single',target='focus'}}"),
    );
    let mut fight = begun(&battle);
    act(&mut fight, ANN, &[]);
    act(&mut fight, THIRD, &[10, 20]);
    assert!(matches!(act(&mut fight, ANN, &[])[0], Event::Power(_, PowerEvent::Prepares { spent: 1, .. })));
    act(&mut fight, BO, &[]);
    act(&mut fight, ANN, &[]);
    assert!(matches!(act(&mut fight, BO, &[])[0], Event::Power(_, PowerEvent::Fizzles(_))));
    assert_eq!([ANN, BO].map(|caster| fight.fighters[caster].energy.ppe), [13, 20]);
}

#[test]
fn a_field_goes_to_the_frailest_who_have_none_and_then_fades() {
    let allies = "[[side.fighter]];name='Al';hp=15;[[side.fighter]];name='Di';hp=1;force_field=1";
    let battle = battle("ratio-10", "", &format!("{};{allies}", caster("on='ally',field=30,rounds=2")), "hp=9");
    let mut fight = begun(&battle);
    let fields = |fight: &Fight<'_>| [ANN, BO, THIRD].map(|ally| fight.fighters[ally].pools.field);
    act(&mut fight, ANN, &[]);
    assert_eq!(fields(&fight), [0, 300, 10]);
    next_round(&mut fight);
    act(&mut fight, ANN, &[]);
    next_round(&mut fight);
    assert_eq!(fields(&fight), [300, 0, 10]);
}

#[test]
fn healing_goes_to_the_one_missing_most_hit_points_up_to_the_maximum() {
    let allies = "[[side.fighter]];name='Al';hp=9;hp_left=5;sdc=9;sdc_left=0;[[side.fighter]];name='Di';hp=50;hp_left=44;sdc=90;sdc_left=1;[[side.fighter]];name='Ox';mdc=99;mdc_left=1";
    let battle = battle("ultimate", "", &format!("{};{allies}", caster("heal={hp='1D6',sdc='3D6'}")), "hp=9");
    let mut fight = begun(&battle);
    for rolls in [[5, 3], [6, 18], [1, 4]] {
        act(&mut fight, ANN, &rolls);
    }
    let bodies = [BO, THIRD].map(|ally| [fight.fighters[ally].pools.hp, fight.fighters[ally].pools.sdc]);
    assert_eq!(bodies, [[9, 9], [50, 8]]);
    assert_eq!(act(&mut fight, ANN, &[]), [Event::Waits(ANN, Stall::NoAttack)]);
}

#[test]
fn auto_uses_a_power_only_when_it_is_worth_more_than_an_attack() {
    let armed = "hp=20;armor={mdc=60};ppe=50;weapon={damage='3D6 M.D.',range=999}";
    for (ann, uses) in [
        ("power={effect='helpless',rounds=9,targets=3}", true),
        ("power={effect='helpless',rounds=9,targets=3};tactics={powers='never'}", false),
        ("power={effect='helpless',rounds=9,targets=3,save={roll='magic',needs=1}}", false),
        ("power={effect='unseen',rounds=9,on='self'}", true),
        ("power={effect='unseen',rounds=9,on='foe'}", false),
        ("power={effect='held',rounds=9}", false),
        ("power={field=60}", true),
        ("power={field=3,rounds=1,actions=4}", false),
        ("power={heal='6D6'};hp_left=2", false),
    ] {
        let battle =
            battle("ultimate", "", &format!("{armed};side.play='sensible';{ann}"), &format!("{armed};count=3"));
        assert_eq!(matches!(choice(&begun(&battle), ANN), Action::Power(_)), uses, "{ann}");
    }
}

#[test]
fn auto_heals_when_that_buys_more_than_an_attack() {
    let armed = "hp=60;weapon={damage='2D6',range=999}";
    for (left, heals) in [(59, false), (10, true)] {
        let battle = battle("ultimate", "", &format!("{armed};hp_left={left};power={{heal='6D6'}}"), armed);
        assert_eq!(matches!(choice(&begun(&battle), ANN), Action::Power(_)), heals, "{left}");
    }
}

#[test]
fn one_who_is_held_uses_what_reaches() {
    let beast = "mdc=99;spd=99;weapon=[{damage='9D6 M.D.'},{damage='1D4 M.D.',range=200}];tactics={actions=1}";
    let battle = battle("ultimate", "", &format!("{};armor={{mdc=500}}", caster("effect='held',rounds=9")), beast);
    assert!(matches!(act(&mut begun(&battle), BO, &[])[0], Event::Advances { .. }));
    let mut fight = begun(&battle);
    act(&mut fight, ANN, &[]);
    assert!(strike_in(&act(&mut fight, BO, &[2])).is_some());
}

#[test]
fn auto_keeps_its_powers_until_a_foe_has_come() {
    let battle = battle("ultimate", "", &format!("{RIFLE};power={{field=50,rounds=1}}"), &format!("{RIFLE};arrives=3"));
    let mut fight = battle.fight();
    begin_round(&mut fight, &[9]);
    assert_eq!(act(&mut fight, ANN, &[]), [Event::Waits(ANN, Stall::NeedsTime)]);
}
