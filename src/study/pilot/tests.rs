use super::*;
use crate::combat::{Defend, Targeting};
use crate::engine::{Metric, Simulation};
use crate::ids::ProfileId;
use crate::study::{Design, Group, Study};
use crate::testing::*;

const GUN: &str = "hp=20;sdc=20;attacks=4;weapon={name='Gun',damage='4D6',range=500}";

fn settled(text: &str, threads: usize) -> Settled {
    let watch = Watch::default();
    let simulation = Simulation { threads, ..Simulation::new(1, &watch) };
    simulation.on_threads(|| Settled::of(&document(text), &stack("ultimate").rules, &watch)).unwrap().unwrap()
}

fn run(text: &str) -> Study {
    played(Design::Run, vec![document(text)], &["ultimate"], 4000, 1)
}

fn score(group: &Group) -> f64 {
    group.party(Metric::Win) - group.party(Metric::AnyDead)
}

fn parried_knife_fight(tactics: &str) -> String {
    let knife = "hp=24;sdc=30;attacks=4;weapon={name='Knife',damage='2D6'}";
    duel_text("distance=5", &format!("{knife};{tactics}"), &format!("{knife};parry=9;tactics={{defend='free'}}"))
}

#[test]
fn a_duelist_whose_blows_are_parried_strikes_back() {
    let wins = |tactics: &str| run(&parried_knife_fight(tactics)).groups[0].party(Metric::Win);
    for defend in Defend::ALL {
        assert!(wins("") > wins(&format!("tactics={{defend='{defend}'}}")) - 0.03, "{defend}");
    }
}

#[test]
fn a_limit_on_actions_that_no_shot_reaches_changes_nothing() {
    let rifle = |dice| format!("hp=21;weapon={{damage='{dice} M.D.',range=2000}}");
    let wins = |tactics: &str| {
        let outgunned = format!("{};ranged_strike=4;armor={{mdc=85,head=35}};{tactics}", rifle("3D6"));
        let foe = format!("{};ranged_strike=6;armor={{mdc=107,head=35}}", rifle("4D6"));
        run(&duel_text("distance=20", &outgunned, &foe)).groups[0].party(Metric::Win)
    };
    assert_eq!(wins("tactics={actions=20}"), wins(""));
}

#[test]
fn shared_forecasts_give_the_plans_that_fresh_ones_do() {
    let (rules, watch) = (stack("ultimate").rules, Watch::default());
    let fighter = |defend| format!("{GUN};auto_dodge=6;dodge=9;tactics={{defend='{defend}'}}");
    let scenario = |defend| document(&duel_text("", GUN, &fighter(defend))).scenario;
    let workshop = Workshop::new(&scenario(Defend::Auto), &rules, &watch);
    let plan = |cell: Cell| format!("{:?}", cell.playbooks[0].attack_plan(ProfileId::new(0), ProfileId::new(1)));
    let shared = Defend::ALL.iter().map(|&defend| plan(workshop.cell(&scenario(defend)))).collect::<Vec<_>>();
    let fresh = Defend::ALL.iter().map(|&defend| plan(Cell::new(&scenario(defend), &rules))).collect::<Vec<_>>();
    assert_eq!(shared, fresh);
    assert!(fresh.iter().any(|plan| *plan != fresh[0]));
}

#[test]
fn a_rule_that_never_comes_into_play_changes_no_habit() {
    let idle = "ultimate+«[formulas]\ndamage = 'if round > 9000 then 2 * value else value'»";
    let (duel, watch) = (document(&parried_knife_fight("")), Watch::default());
    let [without, with] = ["ultimate", idle].map(|rules| Settled::of(&duel, &stack(rules).rules, &watch).unwrap());
    assert!(without.has_habits());
    assert_eq!(without, with);
}

#[test]
fn what_a_sheet_names_is_left_alone() {
    let fixed = format!("{GUN};count=2;tactics={{weapon='Gun',shot='single',defend='none'}}");
    assert_eq!(settled(&duel_text("", &fixed, &fixed), 1), Settled::default());
}

#[test]
fn choices_are_the_same_on_any_threads() {
    let text = duel_text("", &format!("{GUN};count=3;side.play='sensible'"), &format!("{GUN};count=2"));
    let alone = settled(&text, 1);
    assert_ne!(alone.conducts[0].1.target, Targeting::Spread);
    assert_eq!(alone, settled(&text, 3));
}

#[test]
fn a_pasted_conduct_gives_the_same_figures_and_beats_fair_play() {
    let fight = |keys: &str| run(&duel_text("", &format!("{GUN};count=3;{keys}"), &format!("{GUN};count=3")));
    let sensible = fight("side.play='sensible'");
    let (camp, conduct) = sensible.groups[0].settled(0).conducts[0];
    let lines = sensible.groups[0].document.spell_out(camp, conduct).toml;
    let pasted = fight(&lines.lines().map(|line| format!("side.{line};")).collect::<String>());
    assert_eq!(sensible.groups[0].totals, pasted.groups[0].totals);
    assert!(score(&sensible.groups[0]) > score(&fight("").groups[0]) + 0.05);
}

#[test]
fn a_sensible_side_runs_from_a_hopeless_fight_unless_told_when_to_leave() {
    let giant = "mdc=500;attacks=6;weapon={damage='1D6 M.D.',range=500}";
    let conduct = |keys: &str| {
        settled(&duel_text("", &format!("{GUN};count=2;initiative=30;side.play='sensible';{keys}"), giant), 1).conducts
            [0]
        .1
    };
    assert!(conduct("").runs);
    assert!(!conduct("tactics={flee_below=0}").runs);
}

#[test]
fn a_careless_side_makes_plain_attacks_but_keeps_what_is_named() {
    let arms = "hp=20;weapon=[{name='Pistol',damage='1D6',range=500},{name='Axe',damage='9D6'}];side.play='careless'";
    let tactics = |keys: &str| {
        let careless = document(&duel_text("", &format!("{arms};{keys}"), GUN)).with_conducts(&[]);
        let tactics = &careless.scenario.side(Camp::PARTY).fighters[0].0.tactics;
        (tactics.orders.weapon.unwrap().index(), tactics.orders.shot.unwrap().name(), tactics.defend, tactics.target)
    };
    assert_eq!(tactics(""), (0, "single", Defend::Free, Targeting::Stay));
    assert_eq!(tactics("side.tactics={weapon='Axe',defend='always'}"), (1, "strike", Defend::Always, Targeting::Stay));
}

#[test]
fn a_melee_fighter_strikes_the_foe_at_hand_rather_than_shuttle() {
    let text = "distance=300\nmax_rounds=6\n[[side]]\nname='Red'\n[[side.fighter]]\nname='Ann'\nmdc=9000\nspd=1\nattacks=4\n\
                weapon={name='Axe',damage='1 M.D.'}\nTACTICS\n[[side]]\nname='Blue'\n\
                [[side.fighter]]\nname='Near'\nmdc=9000\nspd=200\nattacks=1\nweapon={damage='1 M.D.'}\n\
                [[side.fighter]]\nname='Far'\nmdc=9000\nspd=0\nattacks=1\nweapon={damage='1 M.D.'}";
    let rolls = |tactics: &str| {
        let study = run(&text.replace("TACTICS", tactics));
        study.groups[0].value(0, study.groups[0].of_fight(Metric::StrikeRolls))
    };
    assert!(rolls("tactics={defend='free'}") > 1.3 * rolls("tactics={defend='free',weapon='Axe'}"));
}

#[test]
fn what_is_reported_includes_what_the_side_names() {
    let named = format!("{GUN};side.play='sensible';side.tactics={{flee_below=60}};side.retreat_at=50");
    let spelled = document(&duel_text("", &named, GUN)).spell_out(Camp::PARTY, Conduct::FAIR);
    assert_eq!(spelled.conduct, Conduct { flee_below: 60, retreat_at: Some(50), ..Conduct::FAIR });
    assert!(spelled.toml.contains("60") && spelled.toml.contains("retreat_at = 50"), "{}", spelled.toml);
}
