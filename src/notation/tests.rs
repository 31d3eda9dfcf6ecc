use proptest::prelude::*;

use super::*;
use crate::dice::{Dice, Distribution, Term};
use crate::testing::seeded;

fn reading(kind: &str, written: &str) -> Result<String, String> {
    Ok(match kind {
        "damage" => {
            let Damage { dice, unit } = Damage::parse(written)?;
            let mean = (Distribution::of(&dice).mean() * 1e6).round() / 1e6;
            let unit = if unit == Unit::Mega { "md" } else { "sdc" };
            format!("min={} max={} mean={mean} unit={unit}", dice.min(), dice.max())
        }
        "range" => Range::parse(written)?.0.map_or("melee".into(), |feet| format!("feet={}", feet.0)),
        _ => Supply::parse(written)?.0.map_or("unlimited".into(), |shots| format!("shots={shots}")),
    })
}

#[test]
fn every_row_of_the_notation_table_reads_as_it_should() {
    for row in include_str!("../../tests/data/notation.tsv").lines().skip(1) {
        let [kind, written, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let found = reading(kind, written);
        if expected.starts_with("refuse") {
            assert!(found.is_err(), "{written} read as {found:?}");
        } else {
            assert_eq!(found.as_deref(), Ok(expected), "{written}");
        }
    }
}

fn printed<T: Notation>(text: &str) -> String {
    T::parse(text).map_or_else(|cause| cause, |value| value.to_string())
}

#[test]
fn other_spellings_are_read() {
    assert_eq!(printed::<Damage>("(2D6+3) x 10 mega-damage"), "2D6x10+30 M.D.");
    assert_eq!(printed::<Damage>("1D4×1,000 M. D. per single shot"), "1D4x1000 M.D.");
    assert_eq!(
        ["1d6 + -1", "1d6 - -1", "4*1d6", "2 x d8+1"].map(printed::<Damage>),
        ["1D6-1", "1D6+1", "1D6x4", "1D8x2+1"]
    );
    assert_eq!(["3d6!", "1D4! x 10 M.D."].map(printed::<Damage>), ["3D6!", "1D4!x10 M.D."]);
    assert_eq!(printed::<Damage>("1D1!"), "has a die of one face that explodes");
    assert_eq!(printed::<Damage>("4 points of damage"), "4");
    assert_eq!(printed::<Feet>("1½ miles"), "7,920 ft");
    assert_eq!(printed::<Feet>("half a mile"), "2,640 ft");
    assert_eq!(printed::<Feet>("2 000 ft. (610 m)"), "2,000 ft");
    assert_eq!(printed::<Feet>("4000 feet (1.219 m)"), "4,000 ft");
    assert_eq!(printed::<Minutes>("1,5 hrs"), "1 hour 30 min");
    assert_eq!(printed::<Minutes>("1 hour and 5 minutes"), "1 hour 5 min");
    assert_eq!(printed::<Minutes>("Half an hour"), "30 min");
    assert_eq!(printed::<Bonus>("− 3"), "-3");
    assert_eq!(printed::<Bonus>("Five (5)"), "5");
    assert_eq!(printed::<Percent<0, 100>>("45 %"), "45");
    assert_eq!(printed::<Pounds>("7 lbs (3.2 kg)"), "7 lb");
    assert_eq!(printed::<Supply>("20 shots per e-clip"), "20");
    assert_eq!(["1e6", "1M", "1,000,000", "1_000_000", "1000k"].map(printed::<Trials>), ["1000000"; 5]);
}

#[test]
fn a_refusal_names_the_unclear_part() {
    assert_eq!(printed::<Damage>("2d6 + poison"), "has an unknown term \"poison\"");
    assert_eq!(printed::<Damage>("2-12"), "is a span, not one value");
    assert_eq!(printed::<Damage>("2D6 M.D. per round"), "is unclear at \"m.d. per round\"");
    assert_eq!(printed::<Damage>("2D6 M.D. S.D.C."), "names both M.D. and S.D.C.");
    assert_eq!(printed::<Feet>("200 ft (610 m)"), "gives two figures that disagree at \"610 m\"");
    assert_eq!(printed::<Feet>("150 fect"), "has an unknown unit \"fect\"");
    assert_eq!(printed::<Minutes>("5"), "has no unit");
    assert_eq!(printed::<Minutes>("90 seconds"), "is not a whole number when counted in minutes");
    assert_eq!(printed::<Supply>("6 shots each"), "is unclear at \"shots each\"");
    assert_eq!(printed::<Supply>("20/30"), "gives two alternatives at \"/30\"");
    assert_eq!(printed::<PoolDice<false>>("30 M.D.C."), "is in M.D.C., which this field is not");
    assert_eq!(printed::<Fraction>("0.5"), "could be a share or a percentage");
}

fn round_trips<T: Notation + PartialEq + std::fmt::Debug>(value: T) {
    assert_eq!(T::parse(&value.to_string()), Ok(value));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn what_is_printed_parses_back(
        terms in prop::collection::vec((1..9u32, 1..21u32, prop::sample::select(vec![1u32, 2, 10])), 1..4),
        constant in -50..5000i64,
        mega in any::<bool>(),
        size in 5..100_000u32,
    ) {
        let terms = terms.into_iter().map(|(count, faces, multiplier)| Term { count, faces, multiplier, explodes: faces % 4 == 0 });
        let dice = Dice::new(terms.collect(), constant).unwrap();
        round_trips(Damage { dice, unit: if mega { Unit::Mega } else { Unit::Sdc } });
        round_trips(Range(mega.then_some(Feet(size as i32))));
        round_trips(Arrival(mega.then_some(Minutes(size))));
        round_trips(Supply(mega.then_some(size)));
        round_trips(Pounds::parse(&format!("{}.5", size)).unwrap());
    }

    #[test]
    fn no_text_panics_a_reader(text in "[0-9dDx+,./ ()½é'%e-]{0,12}( ?(ft|M.D.|min|total; each))?") {
        let readings = [printed::<Damage>(&text), printed::<Range>(&text), printed::<Arrival>(&text), printed::<Supply>(&text)];
        prop_assert!(readings.iter().all(|reading| !reading.is_empty()));
    }
}
