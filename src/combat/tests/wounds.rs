use super::*;
use crate::rules::Severity;

const CLUB: &str = "hp=20;weapon={damage='1D100'}";
const SHEET: &str = "hp=100;spd=20;pp=20;ps=20;pe=20;attacks=6;initiative=4;strike=8;parry=8;damage_bonus=5;weapon={damage='1D4',weight=2}";

/// Spd, P.P., P.S., P.E., attacks, initiative, strike, parry, dodges, damage bonus, skills, bleeding.
fn figures(battle: &Playbook, bo: &Combatant) -> [i32; 12] {
    let (c, attack) = (&bo.condition, &battle.battle.profile(BO).attacks[AttackId::new(0)]);
    [
        c.spd,
        c.pp,
        c.ps,
        c.pe,
        c.attacks,
        c.initiative(),
        c.strike_bonus(attack),
        c.parry_bonus(attack.weight),
        c.dodge_bonus(0, Default::default()),
        c.damage_bonus,
        c.skills,
        bo.wounds.each_minute(),
    ]
}

#[test]
fn every_minor_injury_at_both_edges() {
    let rows: [(i32, i32, &[i32], [i32; 12]); 7] = [
        (1, 14, &[4], [18, 20, 20, 20, 6, 4, 8, 8, -1, 5, 0, 1]),
        (15, 29, &[4, 3], [17, 19, 19, 20, 6, 4, 7, 7, -1, 4, 0, 1]),
        (30, 44, &[12], [20, 17, 20, 20, 6, 4, 6, 4, -2, 5, 0, 1]),
        (45, 59, &[12], [10, 20, 20, 20, 6, 4, 8, 8, -2, 5, 0, 1]),
        (60, 74, &[4], [20, 19, 18, 20, 6, 4, 7, 7, -1, 3, -10, 1]),
        (75, 89, &[4], [19, 20, 20, 20, 6, 4, 8, 8, 0, 5, -5, 1]),
        (90, 100, &[12], [10, 20, 20, 19, 5, 4, 8, 8, 0, 5, 0, 1]),
    ];
    let battle = range("wounds", CLUB, SHEET);
    for (roll, details, expected) in rows
        .into_iter()
        .flat_map(|(first, last, details, expected)| [(first, details, expected), (last, details, expected)])
    {
        assert_eq!(figures(&battle, &after(&battle, &[&[10, 10, roll], details].concat())), expected, "roll {roll}");
    }
}

#[test]
fn every_major_injury_at_both_edges() {
    let rows: [(i32, [i32; 12]); 10] = [
        (42, [10, 20, 20, 20, 6, 2, 6, 6, -3, 5, 0, 1]),
        (42, [20, 17, 18, 20, 5, 4, 4, 4, -2, 3, 0, 1]),
        (42, [10, 20, 20, 20, 6, 4, 8, 8, -2, 5, 0, 1]),
        (42, [20, 12, 12, 20, 6, 4, 0, 0, -3, 0, 0, 2]),
        (42, [4, 20, 20, 20, 6, 4, 8, 8, -4, 5, 0, 2]),
        (42, [10, 20, 20, 18, 5, 4, 8, 8, 0, 5, 0, 2]),
        (84, [4, 20, 20, 16, 3, 4, 8, 8, 0, 5, 0, 2]),
        (42, [4, 20, 20, 16, 3, 4, 8, 8, 0, 5, 0, 2]),
        (42, [12, 15, 15, 10, 3, 2, 2, 2, -3, 0, 0, 1]),
        (42, [10, 20, 20, 20, 3, 2, 4, 4, 0, 5, -30, 1]),
    ];
    let battle = range("wounds+minor_injury_threshold=100", CLUB, SHEET);
    for (row, (days, expected)) in (0..).zip(rows) {
        for roll in [10 * row + 1, 10 * row + 10] {
            assert_eq!(figures(&battle, &after(&battle, &[10, 50, roll, days])), expected, "roll {roll}");
        }
    }
}

#[test]
fn thresholds_count_hit_points_and_each_multiple_once() {
    let battle = range("wounds+major_injury_chance=40", CLUB, "hp=100;sdc=5;pe=30");
    let mut fight = begun(&battle);
    let mut injuries = |rolls: &[i32]| -> Vec<Severity> {
        hit(&mut fight, rolls)
            .iter()
            .filter_map(|event| if let Event::Injured { severity, .. } = event { Some(*severity) } else { None })
            .collect()
    };
    assert_eq!(injuries(&[10, 14]), []);
    assert_eq!(injuries(&[10, 40, 1, 1]), [Severity::Minor]);
    assert_eq!(injuries(&[10, 51, 1, 1, 41, 40, 1, 7]), [Severity::Minor, Severity::Major]);
}

#[test]
fn an_injury_can_move_the_line_of_death_past_its_victim() {
    let battle = range("wounds+minor_injury_threshold=100+major_injury_threshold=100", CLUB, "hp=20;hp_left=5;pe=10");
    assert_eq!([61, 1].map(|row| after(&battle, &[10, 12, row, 14]).status), [Status::Dead, Status::Down]);
    assert_eq!(after(&battle, &[10, 16]).injuries, [0, 0]);
}

#[test]
fn pain_counts_once_and_doubles_over_a_weight_limit() {
    let battle = range("wounds+pain_penalty=2+minor_injury_threshold=100", CLUB, SHEET);
    let strike = |row: i32| figures(&battle, &after(&battle, &[10, 50, row, 7]))[6];
    assert_eq!([strike(21), strike(51), strike(31)], [6, 6, -4]);
}

#[test]
fn endless_injuries_take_initiative_only_so_far() {
    let playbook = range("wounds", CLUB, SHEET);
    let rules = &playbook.battle.rules;
    let badly_battered = rules.injury_table(Severity::Major).at(1);
    let mut condition = after(&playbook, &[10, 1]).condition;
    (0..40_000).for_each(|_| condition.suffer(rules, badly_battered, &[0; 5]));
    assert_eq!(condition.initiative(), -10_000);
}

#[test]
fn wounds_bleed_after_every_fourth_round() {
    let battle = range("bleeding=true", "hp=9;weapon={damage='1D4',range=50}", "hp=6");
    let mut fight = begun(&battle);
    hit(&mut fight, &[10, 2]);
    hit(&mut fight, &[10, 2]);
    let left = [3, 4].map(|round| {
        fight.round = round;
        fight.end_round(&mut Script::new(&[]), &mut Silent);
        (fight.fighters[BO].pools.hp, fight.ending)
    });
    assert_eq!(left, [(2, None), (0, Some(Ending::Won(SideId::First)))]);
}

#[test]
fn a_counterblow_suffers_from_the_injury_that_the_first_blow_made() {
    let bo = format!("{SHEET};tactics={{defend='simultaneous',shot='strike'}}");
    let battle = battle("wounds", "distance=5", CLUB, &bo);
    let mut fight = begun(&battle);
    let totals = hit(&mut fight, &[10, 10, 30, 12, 1]).into_iter().filter_map(|event| match event {
        Event::Strikes { strike, total, .. } if strike.attacker == BO => Some(total),
        _ => None,
    });
    assert_eq!(totals.collect::<Vec<_>>(), [1 + 6]);
}
