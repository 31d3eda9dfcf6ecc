use crate::combat::tests::*;
use crate::combat::{Action, Event, Fight, Reason};

use crate::ids::{FighterId, PowerId};
use crate::tactics::Playbook;
use crate::testing::duel_text;

const TROOPER: &str = "hp=20;attacks=4;armor={mdc=60};weapon={name='Rifle',damage='3D6 M.D.',range=1000}";
const SENSIBLE: &str = "side.play='sensible'";

/// Ann against Bo, Cy and so on.
fn against(top: &str, ann: &str, foes: &[&str]) -> Playbook {
    let others = ["Cy", "Di"].iter().zip(&foes[1..]).map(|(name, keys)| format!(";[[ally]];name='{name}';{keys}"));
    let text = duel_text(top, ann, &format!("{}{}", foes[0], others.collect::<String>()));
    playbook("ultimate", &text.replace("[[ally]]", "[[side.fighter]]"))
}

fn target(playbook: &Playbook) -> FighterId {
    let Action::Attack(target, _) = choice(&begun(playbook), ANN) else { panic!("Ann makes no attack") };
    target
}

fn weapon<'f>(fight: &'f Fight<'_>) -> &'f str {
    let Action::Attack(_, attack) = choice(fight, ANN) else { panic!("Ann makes no attack") };
    let profile = fight.battle.profile(ANN);
    &profile.sheet.weapons[profile.attacks[attack].weapon].name
}

#[test]
fn the_sensible_attack_the_most_threat_for_the_fewest_hits_wherever_it_is_listed() {
    let ann = format!("{TROOPER};{SENSIBLE}");
    for best in [TROOPER.replace("3D6", "9D6"), TROOPER.replace("mdc=60", "mdc=10")] {
        assert_eq!(target(&against("", &ann, &[&best, TROOPER])), BO);
        assert_eq!(target(&against("", &ann, &[TROOPER, &best])), THIRD);
    }
}

#[test]
fn nobody_attacks_a_foe_who_is_immune_while_another_is_not() {
    let immune = format!(
        "{};resists={{md=0}}",
        TROOPER.replace("3D6", "9D6").replace("hp=20;", "").replace("armor={mdc=60}", "mdc=5")
    );
    for play in ["fair", "sensible", "ruthless"] {
        assert_eq!(
            target(&against("", &format!("{TROOPER};side.play='{play}'"), &[&immune, TROOPER])),
            THIRD,
            "{play}"
        );
    }
}

#[test]
fn a_named_target_comes_before_a_better_one() {
    let (deadly, walker) = (TROOPER.replace("3D6", "9D6"), format!("{TROOPER};tags=['walker']"));
    for (names, expected) in [("['walker']", THIRD), ("['Di','walker']", FOURTH), ("'best'", BO)] {
        let ann = format!("{TROOPER};tactics={{target={names}}}");
        assert_eq!(target(&against("", &ann, &[&deadly, &walker, TROOPER])), expected, "{names}");
    }
}

#[test]
fn a_weapon_is_picked_for_what_gets_through() {
    let ann = "hp=20;weapon=[{name='Laser',damage='6D6 M.D.',range=999},{name='Stake',damage='1D6 M.D.',range=999,tags=['wood']}]";
    for (resists, expected) in [("{}", "Laser"), ("{wood=100,other=0}", "Stake")] {
        let playbook = against("", ann, &[&format!("mdc=80;resists={resists};weapon={{damage='1D6',range=999}}")]);
        assert_eq!(weapon(&begun(&playbook)), expected);
    }
}

#[test]
fn one_who_can_harm_nobody_holds_its_fire_whatever_its_lot() {
    let playbook = against("", &format!("{TROOPER};side.play='ruthless'"), &["mdc=80;resists={md=0}"]);
    let mut fight = begun(&playbook);
    for lot in (0..20).map(|step| step * 200_000_001) {
        fight.lots[ANN] = lot;
        assert_eq!(choice(&fight, ANN), Action::Wait);
    }
}

#[test]
fn no_lot_makes_a_fighter_like_a_shot_that_is_worse_for_the_same_cost() {
    let playbook = battle("classic", "", TROOPER, TROOPER);
    for lot in (0..20).map(|step| step * 200_000_001) {
        let mut fight = begun(&playbook);
        fight.lots[ANN] = lot;
        let Action::Attack(_, attack) = choice(&fight, ANN) else { panic!("Ann makes no attack") };
        assert_eq!(fight.battle.profile(ANN).attacks[attack].shot.name(), "aimed");
    }
}

#[test]
fn a_net_is_not_thrown_at_one_who_is_already_held() {
    let net = "{name='Net',damage='1',effect='helpless',rounds=9,range=999},{name='Rifle'";
    let ann = format!("{}];tactics={{actions=1}}", TROOPER.replace("{name='Rifle'", &format!("[{net}")));
    let playbook = against("", &ann, &[&format!("{};{NO_DEFENSE}", TROOPER.replace("mdc=60", "mdc=300"))]);
    let mut fight = begun(&playbook);
    assert_eq!(weapon(&fight), "Net");
    act(&mut fight, ANN, &[15, 1]);
    assert_eq!(weapon(&fight), "Rifle");
}

#[test]
fn a_caster_advances_for_the_range_of_a_spell() {
    let ann = "hp=20;armor={mdc=60};spd=20;power={effect='helpless',rounds=9,range=60}";
    let first = |distance: &str| choice(&begun(&against(distance, ann, &[TROOPER])), ANN);
    assert_eq!([first("distance=60"), first("distance=65")], [Action::Power(PowerId::new(0)), Action::Advance(BO)]);
}

#[test]
fn a_careless_fighter_makes_plain_attacks_but_keeps_what_is_named() {
    let ann = "hp=20;weapon=[{name='Pistol',damage='1D6',range=500},{name='Axe',damage='9D6'}];side.play='careless'";
    for (keys, expected) in [("", "Pistol"), ("side.tactics={weapon='Axe'}", "Axe")] {
        assert_eq!(weapon(&begun(&against("distance=5", &format!("{ann};{keys}"), &[SWORD]))), expected);
    }
}

#[test]
fn the_sensible_leave_once_one_more_hit_could_kill_and_never_before_the_fight() {
    let foe = TROOPER.replace("mdc=60", "mdc=900");
    for (keys, armor_left, reason) in [
        (SENSIBLE, 60, None),
        (SENSIBLE, 25, None),
        (SENSIBLE, 0, Some(Reason::BadlyHurt)),
        ("side.play='sensible';tactics={flee_below=0}", 0, None),
        ("side.play='fair'", 0, None),
    ] {
        let playbook = against("", &format!("{TROOPER};{keys}"), &[&foe, &foe]);
        let mut fight = begun(&playbook);
        fight.fighters[ANN].pools.armor = armor_left * 100;
        assert_eq!(reason_to_leave(&mut fight, ANN), reason, "{keys}, {armor_left}");
    }
}

#[test]
fn the_sensible_leave_once_a_helmet_or_a_suit_is_gone_whichever_was_the_weaker() {
    for (armor, helmet) in [(0, 40), (200, 0)] {
        let ann = format!("{};{SENSIBLE}", TROOPER.replace("mdc=60", "mdc=200,head=40"));
        let playbook = against("", &ann, &[&TROOPER.replace("mdc=60", "mdc=900"), TROOPER]);
        let mut fight = begun(&playbook);
        let pools = &mut fight.fighters[ANN].pools;
        (pools.armor, pools.helmet) = (armor * 100, helmet * 100);
        assert_eq!(reason_to_leave(&mut fight, ANN), Some(Reason::BadlyHurt), "{armor}, {helmet}");
    }
}

#[test]
fn a_runner_is_passed_over_for_a_foe_who_still_fights() {
    let runner = format!("{};tactics={{when=[{{flee=true}}]}}", TROOPER.replace("3D6", "9D6"));
    for play in ["fair", "sensible"] {
        let playbook = against("", &format!("{TROOPER};side.play='{play}'"), &[&runner, TROOPER]);
        let mut fight = begun(&playbook);
        act(&mut fight, BO, &[]);
        assert!(matches!(choice(&fight, ANN), Action::Attack(THIRD, _)), "{play}");
    }
}

#[test]
fn one_who_is_badly_hurt_goes_on_dodging_if_it_cannot_outrun_the_pursuit() {
    for (spd, dodges) in [(5, false), (440, true)] {
        let ann = format!("mdc=900;spd={spd};side.pursues=true;weapon={{damage='6 M.D.',range=999}}");
        let playbook = against("", &ann, &[&format!("{TROOPER};{SENSIBLE};gunfire_dodge=19")]);
        let mut fight = begun(&playbook);
        fight.fighters[BO].pools.armor = 0;
        let events = hit(&mut fight, &[14, if dodges { 20 } else { 6 }]);
        assert_eq!(events.iter().any(|event| matches!(event, Event::Defends { .. })), dodges, "{spd}");
    }
}

#[test]
fn one_who_is_badly_hurt_runs_from_pursuers_only_if_that_is_quicker_than_fighting() {
    for (spd, reason) in [(13, None), (44, Some(Reason::BadlyHurt))] {
        let ann = "mdc=60;spd=12;side.pursues=true;weapon={damage='6 M.D.',range=999}";
        let playbook = against("", ann, &[&format!("{TROOPER};{SENSIBLE};spd={spd}")]);
        let mut fight = begun(&playbook);
        fight.fighters[BO].pools.armor = 0;
        assert_eq!(reason_to_leave(&mut fight, BO), reason, "{spd}");
    }
}

#[test]
fn a_pursuer_holds_a_runner_with_a_power() {
    for (pursues, casts) in [(true, true), (false, false)] {
        let ann = format!("hp=9;spd=5;side.pursues={pursues};power={{effect='held',range=999}}");
        let playbook = against("", &ann, &[&format!("{TROOPER};spd=12;tactics={{when=[{{flee=true}}]}}")]);
        let mut fight = begun(&playbook);
        act(&mut fight, BO, &[]);
        assert_eq!(matches!(choice(&fight, ANN), Action::Power(_)), casts, "{pursues}");
    }
}

#[test]
fn a_side_shoots_at_a_gun_if_that_spares_it_more_than_bringing_the_walker_down() {
    for (gun, ally, shoots_gun) in [(60, "", true), (280, "", false), (60, "burst='2D6x10 M.D.'", false)] {
        let walker = format!(
            "mdc=300;weapon={{name='Cannon',damage='6D6 M.D.',range=999}};part={{name='Gun',mdc={gun},holds='Cannon'}}"
        );
        let ally = if ally.is_empty() {
            String::new()
        } else {
            format!(";[[side.fighter]];name='Al';hp=9;weapon={{{ally},range=999}}")
        };
        let playbook = battle("ultimate", "", &format!("{TROOPER};{SENSIBLE}{ally}"), &walker);
        let fight = begun(&playbook);
        let Action::Attack(_, attack) = choice(&fight, ANN) else { panic!("Ann makes no attack") };
        assert_eq!(fight.battle.profile(ANN).attacks[attack].called_needs.is_some(), shoots_gun, "{gun} {ally}");
    }
}

#[test]
fn a_caster_makes_itself_proof_only_against_what_its_foes_fire() {
    for (tag, casts) in [("laser", true), ("projectile", false)] {
        let foe = format!("mdc=200;weapon={{damage='3D6 M.D.',range=999,tags=['{tag}']}}");
        let playbook = against("", &format!("{TROOPER};ppe=20;power='energy-proof'"), &[&foe]);
        assert_eq!(matches!(choice(&begun(&playbook), ANN), Action::Power(_)), casts, "{tag}");
    }
}

#[test]
fn a_dodge_is_paid_for_by_one_who_is_in_danger_and_likely_to_make_it() {
    for (keys, dodges) in [
        ("gunfire_dodge=19;armor={mdc=5}", true),
        ("gunfire_dodge=0;armor={mdc=5}", false),
        ("gunfire_dodge=19;armor={mdc=900}", false),
    ] {
        let bo = format!("hp=20;attacks=4;{keys};weapon={{damage='1D6 M.D.',range=999}}");
        let playbook = against("distance=5", "mdc=60;weapon={damage='6 M.D.',range=999}", &[&bo]);
        let rolls: &[i32] = if dodges { &[14, 20] } else { &[14, 6] };
        let events = hit(&mut begun(&playbook), rolls);
        assert_eq!(events.iter().any(|event| matches!(event, Event::Defends { .. })), dodges, "{keys}");
    }
}
