use super::*;
use crate::notation::Minutes;

/// Bo's outcome after one blow of `damage`, with the given rolls afterward.
fn tended(rules: &str, weapon: &str, bo: &str, damage: i32, rolls: &[i32]) -> (Outcome, Vec<Event>) {
    let battle = range(rules, &format!("hp=9;weapon={{damage='1D100',{weapon}}}"), bo);
    let (mut fight, mut outcomes, mut events) = (begun(&battle), [Outcome::default(); 2], Vec::new());
    hit(&mut fight, &[10, damage]);
    fight.tend(1, &mut outcomes, &mut Script::new(rolls), &mut events);
    (outcomes[1], events)
}

/// Whether a fighter in a coma wakes on just these rolls.
fn wakes(rules: &str, bo: &str, rolls: &[i32]) -> bool {
    tended(rules, "", &format!("hp=10;{bo}"), 10, rolls).0.death.is_none()
}

#[test]
fn every_level_of_care_at_both_edges() {
    let levels = [
        ("untrained", 12),
        ("first-aid", 24),
        ("nurse", 32),
        ("paramedic", 32),
        ("doctor", 46),
        ("clinic", 56),
        ("hospital", 66),
        ("major-hospital", 70),
        ("magic", 70),
        ("psionic", 70),
        ("divine", 88),
    ];
    for (level, chance) in levels {
        let bo = format!("pe=1;side.care={{first_aid='never',level='{level}'}}");
        assert!(
            wakes("ultimate", &bo, &[chance, 100, chance]) && !wakes("ultimate", &bo, &[chance, chance + 1, 100]),
            "{level}"
        );
    }
    assert!(!wakes("ultimate", "pe=1;side.care={after='61 min'}", &[24, 25, 25]));
    assert!(wakes("ultimate", "pe=1;side.care={chance=99}", &[99, 99, 100]));
    assert!(!wakes("ultimate", "side.care={abandoned_if_beaten=true}", &[]));
}

#[test]
fn every_bonus_for_pe() {
    for (pe, bonus) in
        [(1, 0), (15, 0), (16, 4), (17, 5), (31, 30)].into_iter().chain((18..=30).map(|pe| (pe, 2 * (pe - 15))))
    {
        let (_, events) = tended("ultimate", "", &format!("hp=10;pe={pe}"), 10, &[1, 1, 1]);
        assert!(
            matches!(events[0], Event::Treated { step: Treated::ComaRoll { chance, .. }, .. } if chance == 46 + bonus),
            "P.E. {pe}"
        );
    }
}

#[test]
fn the_three_ways_to_count_coma_rolls() {
    assert!(wakes("ultimate", "pe=2", &[1, 99, 99, 1, 99, 1]) && !wakes("ultimate", "pe=2", &[99, 99, 1, 1, 99, 99]));
    assert!(
        wakes("coma_rolls=one-per-hour", "pe=5", &[99, 99, 1, 1, 1])
            && !wakes("coma_rolls=one-per-hour", "pe=4", &[99, 99, 1, 1])
    );
    assert!(
        wakes("coma_rolls=rolling", "pe=9", &[99, 99, 1, 1]) && !wakes("coma_rolls=rolling", "pe=4", &[1, 99, 99, 1])
    );
}

#[test]
fn recovery_takes_the_longest_of_hit_points_and_sdc() {
    let days = |bo: &str, damage: i32| tended("ultimate", "", bo, damage, &[]).0.recovery_days.unwrap();
    assert_eq!([2, 3, 4, 5, 8, 9].map(|damage| days("hp=50", damage)), [1, 2, 2, 3, 3, 4]);
    assert_eq!([8, 9].map(|damage| days("hp=50;side.care='first-aid'", damage)), [4, 5]);
    assert_eq!(
        [days("hp=9;sdc=50", 12), days("hp=9;sdc=50", 13), days("hp=9;sdc=50;side.care={after='never'}", 13)],
        [2, 3, 4]
    );
}

#[test]
fn first_aid_stops_minor_wounds_and_slows_major_ones() {
    let hp_at_care = |weapon: &str, care: &str| {
        let (_, events) = tended("bleeding=true", weapon, &format!("hp=50;side.care={{{care}}}"), 1, &[]);
        events.iter().rev().find_map(|event| {
            if let Event::Treated { step: Treated::Care { hp } | Treated::FirstAid { hp }, .. } = event {
                Some(*hp)
            } else {
                None
            }
        })
    };
    assert_eq!(hp_at_care("", "first_aid='5 min'"), Some(44));
    assert_eq!(hp_at_care("wound='none'", ""), None);
    assert_eq!(
        ["124 min", "125 min"].map(|after| hp_at_care("range=50", &format!("first_aid='5 min',after='{after}'"))),
        [Some(43), Some(42)]
    );
}

#[test]
fn an_untreated_wound_bleeds_into_a_coma_and_to_death() {
    let (outcome, events) =
        tended("bleeding=true", "", "hp=5;pe=3;side.care={first_aid='never',after='never'}", 1, &[]);
    assert_eq!(outcome.death, Some(Death::Bleeding));
    let step = |minute: u32, step: Treated| Event::Treated { fighter: 1, minute: Minutes(minute), step };
    assert_eq!(events, [step(4, Treated::SinksIntoComa), step(8, Treated::Dies(Death::Bleeding))]);
    assert_eq!(
        tended("bleeding=true", "range=50", "hp=9000;side.care='first-aid'", 1, &[]).0.death,
        Some(Death::Bleeding)
    );
}

#[test]
fn a_medic_rolls_each_minute_for_the_worst_hurt() {
    let battle = range("bleeding=true", "hp=9;weapon={damage='1D100'}", "hp=50;count=2;first_aid=60");
    let (mut fight, mut outcomes, mut events) = (begun(&battle), [Outcome::default(); 3], Vec::new());
    hit(&mut fight, &[10, 5]);
    fight.tend(1, &mut outcomes, &mut Script::new(&[61, 100, 60]), &mut events);
    assert!(events.contains(&Event::Treated { fighter: 1, minute: Minutes(2), step: Treated::FirstAid { hp: 43 } }));
    assert_eq!(fight.experience, [0, 75]);
}

#[test]
fn attribute_checks_at_both_edges_of_every_row() {
    let rules = stack("ultimate").rules;
    let rows = [(1, 4, -2), (5, 7, -1), (8, 12, 0)]
        .into_iter()
        .chain((1..=10).map(|bonus| (10 + 3 * bonus, 12 + 3 * bonus, bonus)));
    for (score, bonus) in rows.flat_map(|(first, last, bonus)| [(first, bonus), (last, bonus)]) {
        for roll in 2..=12 {
            let expected = [CheckResult::Failure, CheckResult::Complication, CheckResult::Success]
                [usize::from(roll + bonus >= 7) + usize::from(roll + bonus >= 10)];
            assert_eq!(
                attribute_check(&rules, score, 0, &mut Script::new(&[roll / 2, roll - roll / 2])),
                expected,
                "{roll} at {score}"
            );
        }
    }
    let rolls = [(60, 60), (60, 61), (120, 99), (120, 100)]
        .map(|(skill, roll)| skill_roll(skill, 0, crate::dice::Roll::FirstAid, &mut Script::new(&[roll])));
    assert_eq!(rolls, [true, false, true, false]);
}
