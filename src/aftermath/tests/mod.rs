mod healers;
mod rests;

use super::*;
use crate::combat::tests::*;
use crate::combat::*;
use crate::dice::Script;
use crate::ids::*;
use crate::notation::Minutes;
use crate::testing::*;

/// Bo's outcome after one blow of `damage`, with the given rolls afterward.
fn tended(rules: &str, weapon: &str, bo: &str, damage: i32, rolls: &[i32]) -> (Outcome, Vec<DayEvent>) {
    let battle = range(rules, &format!("hp=9;weapon={{damage='1D100',{weapon}}}"), bo);
    let (mut fight, mut aftermath, mut events) = (begun(&battle), Aftermath::new(&battle.battle), Vec::new());
    hit(&mut fight, &[10, damage]);
    aftermath.tend(&mut fight, SideId::Second, &mut Script::new(rolls), &mut events);
    (aftermath.outcomes[BO], events)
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
            matches!(events[0], DayEvent::Treated { step: Treated::ComaRoll { chance, .. }, .. } if chance == 46 + bonus),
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
            if let DayEvent::Treated { step: Treated::Care { hp } | Treated::FirstAid { hp }, .. } = event {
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
    let step = |minute: u32, step: Treated| DayEvent::Treated { fighter: BO, minute: Minutes(minute), step };
    assert_eq!(events, [step(4, Treated::SinksIntoComa), step(8, Treated::Dies(Death::Bleeding))]);
    assert_eq!(
        tended("bleeding=true", "range=50", "hp=9000;side.care='first-aid'", 1, &[]).0.death,
        Some(Death::Bleeding)
    );
}

#[test]
fn a_downed_creature_dies_only_if_it_is_abandoned_and_does_not_regenerate() {
    let abandoned = "side.care={abandoned_if_beaten=true}";
    for (keys, death) in [
        (String::new(), None),
        (format!("regenerates='1D4';{abandoned}"), None),
        (abandoned.to_owned(), Some(Death::Abandoned)),
    ] {
        let (outcome, events) = tended("mdc_ratio=1", "", &format!("mdc=10;{keys}"), 10, &[]);
        assert_eq!((outcome.is_down, outcome.death), (true, death), "{keys}");
        assert_eq!(events, [DayEvent::CreatureLiesDown { fighter: BO, dies: death.is_some() }]);
    }
}

#[test]
fn one_who_fled_and_then_bleeds_into_a_coma_has_fled_and_is_not_down() {
    let ann = "hp=9;attacks=1;weapon={damage='1D100'};tactics={target='focus',shot='strike'}";
    let bo = "hp=5;pe=9;count=2;tactics={defend='none',flee_below=50}";
    let battle = battle("bleeding=true", "distance=5", ann, bo);
    let mut fight = begun(&battle);
    next(&mut fight, &[10, 4]);
    finish_round(&mut fight, &[]);
    for round in 2..=Fight::ROUNDS_A_MINUTE {
        fight.round = round;
        fight.end_round(&mut Script::new(&[]), &mut Silent);
    }
    let outcome = Outcome::of(&fight, BO);
    assert_eq!((fight.fighters[BO].pools.hp, outcome.has_fled, outcome.is_down), (0, true, false));
    assert_eq!(fight.headcounts[SideId::Second].down, 0);
}

#[test]
fn a_medic_rolls_each_minute_for_the_worst_hurt() {
    let battle = range("bleeding=true", "hp=9;weapon={damage='1D100'}", "hp=50;count=2;first_aid=60");
    let (mut fight, mut aftermath, mut events) = (begun(&battle), Aftermath::new(&battle.battle), Vec::new());
    hit(&mut fight, &[10, 5]);
    aftermath.tend(&mut fight, SideId::Second, &mut Script::new(&[61, 100, 60]), &mut events);
    assert!(events.contains(&DayEvent::Treated {
        fighter: BO,
        minute: Minutes(2),
        step: Treated::FirstAid { hp: 43 }
    }));
    assert_eq!(fight.experience.0, [0, 75]);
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
                attribute_check(&rules, score, ANN, &mut Script::new(&[roll / 2, roll - roll / 2])),
                expected,
                "{roll} at {score}"
            );
        }
    }
    let rolls = [(60, 60), (60, 61), (120, 99), (120, 100)]
        .map(|(skill, roll)| skill_roll(skill, ANN, crate::dice::Roll::FirstAid, &mut Script::new(&[roll])));
    assert_eq!(rolls, [true, false, true, false]);
}

/// Ann shoots one foe in each of three fights; returns the day after the given dice.
fn day(rules: &str, ann: &str, rest: &str, rolls: [&[i32]; 3], check: impl Fn(&Day<'_>)) {
    let next = |name: &str| {
        format!(
            "[[next]]\nrest='{rest}'\nmax_rounds=1\n[next.side]\nname='{name}'\nfighter={{name='Cy',hp=1,{NO_DEFENSE}}}\n"
        )
    };
    let ann = format!(
        "{ann};attacks=1;weapon={{damage='1 M.D.',range=999,payload=1,clips=0}};tactics={{shot='single',defend='none'}}"
    );
    let text =
        duel_text("", &ann, "hp=1;attacks=1;weapon={damage='3D6',range=999};tactics={shot='single',defend='none'}")
            + &next("Green")
            + &next("Gray");
    let cell = crate::engine::Cell::new(&document(&text).scenario, &stack(rules).rules);
    let mut day = Day::new(cell.playbooks.iter().map(|playbook| playbook.fight()).collect());
    day.play(&mut rolls.map(Script::new), &mut Silent);
    check(&day);
}

#[test]
fn a_second_recharge_needs_an_operator_under_steel_and_chaos() {
    let (kill, idle) = (&[20, 1, 10, 1][..], &[20, 1][..]);
    day("ultimate", "hp=9;side.charger=true", "15 min", [kill; 3], |day| {
        assert_eq!((day.ending(), day.charging.operator_time.0), (Ending::Won(SideId::First), 0))
    });
    day("steel-and-chaos", "hp=9;side.charger=true", "15 min", [kill, kill, idle], |day| {
        assert_eq!(day.ending(), Ending::Timeout)
    });
    day("steel-and-chaos", "hp=9;side.charger=true;operator=true", "15 min", [kill; 3], |day| {
        assert_eq!(day.charging.operator_time.0, 15)
    });
    day("ultimate", "hp=9;side.charger=true", "14 min", [kill, idle, idle], |day| {
        assert_eq!(day.outcome(ANN).shots, 1)
    });
}

#[test]
fn damage_carries_over_and_whole_days_of_rest_heal_it() {
    let (hurt, kill) = (&[1, 20, 10, 9, 10, 1][..], &[20, 1, 10, 1][..]);
    for (rest, hp) in [("23 hours", [11, 11]), ("3 days", [19, 20])] {
        day("ultimate", "hp=20;side.charger=true", rest, [hurt, kill, kill], |day| {
            assert_eq!([0, 2].map(|fight| day.fights[fight].fighters[ANN].pools.hp), hp)
        });
    }
}
