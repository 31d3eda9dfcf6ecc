use super::*;
use crate::sim::{Metric, Sums};
use crate::study::Design;
use crate::testing::{document, duel_text, played};

fn flags(count: u64, x: u64) -> Sums {
    Sums { count, x, xx: x.into(), ..Sums::default() }
}

fn probability(sums: &Sums) -> Estimate<'_> {
    Estimate { sums, scale: 1, is_probability: true }
}

#[test]
fn wilson_matches_its_formula_and_never_collapses() {
    let found = probability(&flags(263, 81)).interval(Z_95).unwrap();
    assert!((found.low - 0.2553).abs() < 5e-5 && (found.high - 0.3662).abs() < 5e-5);
    let never = probability(&flags(1000, 0)).interval(Z_95).unwrap();
    assert!(never.low == 0.0 && (never.high - 0.003_827).abs() < 1e-6);
    assert_eq!(probability(&flags(0, 0)).interval(Z_95), None);
}

#[test]
fn with_no_discordant_pairs_a_difference_is_zero_but_not_certain() {
    let own = Sums { pairs: 1000, paired_x: 400, paired_y: 400, xy: 400, ..flags(1000, 400) };
    let found = probability(&own).difference(&probability(&flags(1000, 400)), Z_95).unwrap();
    assert!(found.value == 0.0 && found.low == -found.high && (found.high - 0.003_827).abs() < 1e-6);
}

#[test]
fn intervals_cover_known_answers_about_95_times_in_100() {
    // Ann has one shot, which kills if it hits: on 13 faces of 20, or on 11 against a target of 10.
    let duel = document(&duel_text(
        "max_rounds=1",
        "hp=9;attacks=1;weapon={damage='1 M.D.',range=999};tactics={shot='single'}",
        "hp=9;tactics={defend='none'}",
    ));
    let armored = document(&duel_text(
        "max_rounds=1",
        "hp=9;attacks=1;weapon={damage='1D6 M.D.',range=999};tactics={shot='single'}",
        "hp=9;armor={mdc=99};tactics={defend='none'}",
    ));
    let mut covered = [0; 4];
    for seed in 0..400 {
        let study = played(
            Design::Compare { is_robust: false },
            vec![duel.clone(), armored.clone()],
            &["ultimate", "ranged_target=10+ratio-10"],
            500,
            seed,
        );
        let [(kill, win), (wear, lost)] = [
            (&study.groups[0], study.groups[0].of_side(0, Metric::Win)),
            (&study.groups[1], study.groups[1].of_fighter(1, Metric::ArmorLost)),
        ];
        let cases = [
            (kill.estimate(0, win), 0.65),
            (kill.difference(1, win), -0.1),
            (wear.estimate(0, lost), 0.7 * 3.5),
            (wear.difference(1, lost), -0.1 * 3.5),
        ];
        for (covered, (interval, truth)) in covered.iter_mut().zip(cases) {
            *covered += u32::from((interval.unwrap().low..=interval.unwrap().high).contains(&truth));
        }
    }
    assert!(covered.iter().all(|covered| (367..=392).contains(covered)), "{covered:?}");
}
