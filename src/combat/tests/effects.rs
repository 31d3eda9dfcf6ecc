use super::*;
use crate::notation::Feet;

#[test]
fn the_round_in_which_an_effect_or_a_field_lands_counts_only_with_half_the_actions_left() {
    let battle = battle("ultimate", "", RIFLE, "hp=9;attacks=5");
    for (actions_left, last_round) in [(5, 2), (3, 2), (2, 3), (0, 3)] {
        let mut fight = begun(&battle);
        fight.fighters[BO].actions.left = actions_left;
        fight.raise_field(BO, 10, 2);
        give(&mut fight, BO, "stunned", 2);
        assert_eq!(fight.doses_of(BO).next().unwrap().1, last_round);
        assert_eq!(fight.fighters[BO].raised_field.unwrap().last_round, last_round);
    }
}

#[test]
fn attacks_change_from_the_next_round_and_speed_at_once() {
    for (effect, attacks, later, spd) in [("sluggish", 4, 3, 10), ("sluggish", 1, 1, 10), ("hastened", 4, 6, 40)] {
        let battle = battle("ultimate", "", RIFLE, &format!("hp=9;spd=20;attacks={attacks}"));
        let mut fight = begun(&battle);
        give(&mut fight, BO, effect, 2);
        assert_eq!((fight.fighters[BO].actions.left, fight.fighters[BO].spd()), (attacks, spd));
        next_round(&mut fight);
        assert_eq!(fight.fighters[BO].actions.left, later);
        next_round(&mut fight);
        assert_eq!((fight.fighters[BO].actions.left, fight.fighters[BO].spd()), (attacks, 20));
    }
}

#[test]
fn of_an_effects_resistance_and_ones_own_the_one_that_hurts_least_applies() {
    let rules = "mdc_ratio=1+«[effects.warded]\nresists={laser='value / 2'}»";
    for (tag, bo, lost) in [
        ("laser", "mdc=90", 6),
        ("laser", "hp=9;armor={mdc=90}", 6),
        ("laser", "mdc=90;resists={laser=25}", 3),
        ("laser", "mdc=90;resists={laser=200}", 6),
        ("silver", "mdc=90;resists={silver=200}", 24),
        ("laser", "mdc=90;force_field=50", 12),
    ] {
        let battle = range(rules, &format!("hp=9;weapon={{damage='12 M.D.',tags=['{tag}']}}"), bo);
        let mut fight = begun(&battle);
        give(&mut fight, BO, "warded", 1);
        hit(&mut fight, &[10, 12]);
        assert_eq!(fight.fighters[BO].at_start.total() - fight.fighters[BO].pools.total(), lost, "{tag}, {bo}");
    }
}

#[test]
fn one_who_is_grounded_comes_down_unhurt_with_its_riders_until_the_effect_ends() {
    let flier = "mdc=90;flies=true;altitude=300;[[side.fighter]];name='Cy';hp=9;aboard='Bo'";
    let battle = battle("«[effects.downed]\ngrounded=true»", "", RIFLE, flier);
    let mut fight = begun(&battle);
    give(&mut fight, BO, "downed", 1);
    assert_eq!([BO, THIRD].map(|fighter| fight.fighters[fighter].altitude), [Feet(0); 2]);
    assert_eq!((fight.can_fly(BO), fight.fighters[BO].pools), (false, fight.fighters[BO].at_start));
    next_round(&mut fight);
    assert!(fight.can_fly(BO));
}
