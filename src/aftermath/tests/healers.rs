use super::*;

const MEND: &str = "power={heal={hp='1D6',sdc='3D6'},ppe=10};tactics={powers='never'}";

/// Blue's outcomes and pools after Ann's one blow on Bo, and the rolls afterward.
fn tended_side(blue: &str, damage: i32, rolls: &[i32]) -> Vec<(Outcome, Pools)> {
    let battle =
        battle("ultimate", "distance=5", "hp=9;weapon={damage='1D100'}", &format!("hp=10;{NO_DEFENSE};{blue}"));
    let (mut fight, mut aftermath) = (begun(&battle), Aftermath::new(&battle.battle));
    hit(&mut fight, &[10, damage]);
    aftermath.tend(&mut fight, SideId::Second, &mut Script::new(rolls), &mut Silent);
    battle.battle.sides[SideId::Second]
        .iter()
        .map(|ally| (aftermath.outcomes[ally], fight.fighters[ally].pools))
        .collect()
}

#[test]
fn a_healer_spends_what_it_has_on_comas_first_and_then_the_worst_hurt() {
    let side =
        tended_side(&format!("[[side.fighter]];name='Doc';hp=90;hp_left=50;ppe=35;{MEND}"), 14, &[4, 3, 2, 3, 6, 3]);
    assert_eq!([side[0].1.hp, side[1].1.hp], [2, 56]);
    let (bo, doc) = (side[0].0, side[1].0);
    assert_eq!((bo.is_down, bo.death, bo.recovery_days, doc.energy_spent.ppe), (true, None, Some(3), 30));
}

#[test]
fn a_healer_stops_when_all_are_whole_and_cannot_raise_the_dead() {
    let doc = format!("[[side.fighter]];name='Doc';hp=9;ppe=90;{MEND}");
    assert_eq!(tended_side(&doc, 3, &[3, 3])[1].0.energy_spent.ppe, 10);
    assert_eq!(tended_side(&doc, 21, &[])[0].0.death, Some(Death::InFight));
}

#[test]
fn a_healer_in_a_coma_heals_nobody() {
    assert_eq!(tended("ultimate", "", "hp=10;ppe=90;power='mend'", 10, &[1, 1, 1]).0.energy_spent.ppe, 0);
}

#[test]
fn free_healing_ends() {
    let side = tended_side("[[side.fighter]];name='Doc';hp=900;hp_left=1;power={heal=1}", 1, &[]);
    assert_eq!(side[1].1.hp, 101);
}

#[test]
fn one_who_regenerates_hit_points_recovers_with_no_rolls_unless_it_is_dead() {
    let vampire = "hp=10;sdc=5;regenerates=1;side.care={abandoned_if_beaten=true}";
    let outcomes = [25, 26].map(|damage| tended("bleeding=true", "", vampire, damage, &[]).0);
    assert_eq!(outcomes.map(|bo| (bo.death, bo.recovery_days)), [(None, Some(0)), (Some(Death::InFight), None)]);
}
