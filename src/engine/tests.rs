use fearless_simd::{Level, Simd};
use proptest::prelude::*;

use super::*;
use crate::aftermath::DayEvent;
use crate::combat::{Ending, Energy, Event, Fight, Silent, Status};
use crate::ids::SideId;
use crate::input::{Files, Place};
use crate::scenario::Document;
use crate::study::Design;
use crate::testing::*;

/// Every instruction set that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level), best.as_sse2().map(Simd::level)]
            .into_iter()
            .flatten(),
    );
    levels
}

fn tallies(
    cells: &[Cell],
    trials: std::ops::Range<u64>,
    threads: usize,
    engine: Engine,
    level: Level,
) -> (Vec<Sums>, Usage) {
    let watch = Watch::default();
    let partials = Simulation { threads, engine, level, keeps_batches: true, ..Simulation::new(7, &watch) }
        .run(&[Job { cells, trials }])
        .unwrap();
    let totals = crate::stats::totals(&partials, &[(cells.len(), cells[0].figures().len())]).unwrap();
    (totals.into_iter().flatten().flatten().map(|total| total.own).collect(), partials[0].usage[0].clone())
}

fn cells(document: &Document, stacks: &[&str]) -> Vec<Cell> {
    stacks
        .iter()
        .map(|text| stack(text).rules)
        .map(|rules| Cell::new(&document.under(&rules).unwrap(), &rules))
        .collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn lanes_and_the_plain_engine_give_identical_tallies(duel in any_duel(), first in any_stack(), second in any_stack()) {
        let cells = cells(&document(&duel), &[&first, &second]);
        // Too many rejections fail the test, so the lanes cannot drop out of it unnoticed.
        prop_assume!(cells.iter().all(|cell| Route::of(cell).path == Path::Duels));
        let scalar = tallies(&cells, 11..400, 1, Engine::Scalar, Level::new()).0;
        for level in levels() {
            prop_assert_eq!(&tallies(&cells, 11..400, 1, Engine::Auto, level).0, &scalar, "{:?}", level);
        }
    }
}

/// Every figure of some trials, on one engine.
fn scores(cell: &Cell, path: Path, trials: u64) -> Vec<Option<f64>> {
    let mut scorecard = Scorecard::new(cell);
    Driver::on_route(cell, Route { path, reason: "" }, Level::new())
        .play(1, 0..trials, &mut scorecard, &Watch::default())
        .unwrap();
    let scorecard = &scorecard;
    cell.figures().iter().flat_map(|figure| (0..trials as usize).map(|row| scorecard.value(figure, row))).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_tabled_engine_plays_duels_as_the_plain_one(duel in any_duel(), rules in any_stack()) {
        let cell = &cells(&document(&duel), &[&rules])[0];
        prop_assert_eq!(scores(cell, Path::Groups, 64), scores(cell, Path::Plain, 64));
    }

    #[test]
    fn the_tabled_engine_plays_groups_and_days_as_the_plain_one(day in any_day(), rules in any_stack()) {
        let cell = &cells(&document(&day), &[&rules])[0];
        prop_assert_eq!(scores(cell, Path::Groups, 64), scores(cell, Path::Plain, 64));
    }

    #[test]
    fn whatever_engine_a_duel_with_options_gets_plays_it_as_the_plain_one(
        ann in any_fighter_with_options(),
        bo in any_fighter_with_options(),
        rules in any_stack(),
    ) {
        let cell = &cells(&document(&duel_text("distance=20;max_rounds=6", &ann, &bo)), &[&rules])[0];
        prop_assert_eq!(scores(cell, Route::of(cell).path, 64), scores(cell, Path::Plain, 64));
    }
}

#[test]
fn built_in_encounters_are_tabled_with_the_plain_engines_tallies() {
    let names = ["checkpoint", "dragon-lair", "hound-pack", "long-patrol", "road-ambush"];
    for document in Document::find_all(&names, &Place::named("test"), &Files::Nowhere).unwrap() {
        let cells = cells(&document, &["ultimate", "classic+cowley+wounds+steel-and-chaos"]);
        let (tabled, usage) = tallies(&cells, 0..1000, 2, Engine::Auto, Level::new());
        let (plain, plain_usage) = tallies(&cells, 0..1000, 1, Engine::Scalar, Level::new());
        assert_eq!((usage.route.path, plain_usage.route.path), (Path::Groups, Path::Plain), "{}", document.name);
        assert_eq!(tabled, plain, "{}", document.name);
    }
}

#[test]
fn every_built_in_duel_runs_in_lanes_with_the_same_tallies_on_any_threads() {
    for document in Document::find_all(&["duels"], &Place::named("test"), &Files::Nowhere).unwrap() {
        for rules in ["ultimate", "classic+cowley", "classic+cowley+wounds+steel-and-chaos"] {
            let cells = cells(&document, &[rules]);
            let (lanes, usage) = tallies(&cells, 0..9000, 3, Engine::Auto, Level::new());
            let strikes_back = ["monsters", "uneven-knives"].contains(&document.name.as_str())
                && usage.route.reason == "a fighter makes simultaneous attacks";
            assert!(usage.route.path == Path::Duels || strikes_back, "{} under {rules}: {usage:?}", document.name);
            assert_eq!(
                lanes,
                tallies(&cells, 0..9000, 1, Engine::Scalar, Level::new()).0,
                "{} under {rules}",
                document.name
            );
        }
    }
}

#[test]
fn trials_that_outgrow_the_kernels_tables_are_finished_by_the_core() {
    let fighter = "hp=9;attacks=9;armor={mdc=900};weapon={damage='1D6 M.D.',range=999,payload=5000};tactics={shot='single',defend='always'}";
    let cells = cells(&document(&duel_text("max_rounds=300", fighter, fighter)), &["ultimate"]);
    let (lanes, usage) = tallies(&cells, 0..600, 1, Engine::Auto, Level::new());
    assert!(usage.handed_over_full > 0);
    assert_eq!(lanes, tallies(&cells, 0..600, 1, Engine::Scalar, Level::new()).0);
}

#[test]
fn nothing_overflows_at_the_limits() {
    let fighter = "hp=1000000;sdc=1000000;force_field=1000000;armor={mdc=1000000};weapon={damage='1D100x10000 M.D.',range=999,payload=10000,automatic=true};tactics={shot='full-burst'}";
    let cells = cells(
        &document(&duel_text("", fighter, fighter)),
        &["classic+mdc_ratio=1000+worn-armor+burst_multipliers=100/100/100", "classic+mdc_ratio=1000"],
    );
    let (lanes, usage) = tallies(&cells, 0..5000, 2, Engine::Auto, Level::new());
    assert_eq!((lanes, usage.route.path), (tallies(&cells, 0..5000, 1, Engine::Scalar, Level::new()).0, Path::Duels));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_fight_ends_with_each_fighter_in_one_state_whoever_watches([red, blue] in any_sides(), rules in any_stack()) {
        let cell = &cells(&document(&duel_text("max_rounds=9", &red, &blue)), &[&rules])[0];
        let (mut silent, mut watched) = (Plain::new(cell), Plain::new(cell));
        for trial in 0..60 {
            silent.play(1, trial, &mut Silent, &Watch::default()).unwrap();
            let mut events = Vec::new();
            watched.play(1, trial, &mut events, &Watch::default()).unwrap();
            prop_assert_eq!(&silent.day.aftermaths[0].outcomes, &watched.day.aftermaths[0].outcomes);
            prop_assert!(crate::report::narrate(&cell.battles, events.into_iter().map(crate::study::Moment::Event), true).count() > 0);

            let fight = &silent.day.fights[0];
            for (state, outcome) in fight.fighters.iter().zip(&silent.day.aftermaths[0].outcomes) {
                let states = [state.status == Status::Standing, outcome.has_fled, outcome.is_down, state.status == Status::Awaited];
                prop_assert_eq!(states.iter().filter(|&&is_in| is_in).count(), 1);
                prop_assert_eq!(outcome.is_down, state.pools.hp <= 0 && !outcome.has_fled);
            }
            let stands = |side| fight.battle.sides[side].iter().any(|fighter| matches!(fight.fighters[fighter].status, Status::Standing | Status::Awaited));
            let expected = match SideId::BOTH.into_iter().filter(|&side| stands(side)).collect::<Vec<_>>()[..] {
                [] => Ending::Draw,
                [side] => Ending::Won(side),
                _ => Ending::Timeout,
            };
            prop_assert_eq!(fight.ending, Some(expected));
            prop_assert!(fight.round <= 9);
        }
    }

    #[test]
    fn swapping_the_sides_swaps_the_results([red, blue] in any_sides(), rules in any_stack()) {
        assert_mirrored([duel_text("max_rounds=6", &red, &blue), duel_text("max_rounds=6", &blue, &red)], &rules);
    }

    #[test]
    fn swapping_wider_sides_swaps_the_results(red in any_wider_side(), blue in any_wider_side(), rules in any_stack()) {
        let top = "distance=50;max_rounds=5";
        assert_mirrored([wider_text(top, &red, &blue), wider_text(top, &blue, &red)], &rules);
    }
}

/// A group's pilots roll each seat's own dice, so a close choice may fall either way; the rules and the plan may not.
fn assert_mirrored(texts: [String; 2], rules: &str) {
    let [one, other] = texts.map(|text| {
        let study = planned(Design::Run, vec![document(&text)], &[rules], 2000, 1);
        study.groups.iter().filter(|group| group.is_encounter()).for_each(|group| group.skip_pilots());
        study.play(&Simulation::new(1, &Watch::default())).unwrap()
    });
    for side in SideId::BOTH {
        for metric in [Metric::Win, Metric::AnyDead, Metric::AllDown] {
            let [own, swapped] = [(&one.groups[0], side), (&other.groups[0], side.other())]
                .map(|(group, side)| group.reading(0, group.of_side(side, metric)).interval(4.5).unwrap());
            assert!(!own.minus(&swapped).excludes_zero(), "{metric}: {own:?} and {swapped:?}");
        }
    }
}

fn assert_pools_in_range(fight: &Fight<'_>) {
    for (fighter, state) in fight.fighters.iter_enumerated() {
        let profile = fight.battle.profile(fighter);
        let raised = state.casting.field.map_or(0, |field| i64::from(field.mdc) * fight.battle.rules.mdc_ratio);
        assert!((0..=profile.protection.field.max(raised)).contains(&state.pools.field));
        assert!((0..=profile.protection.armor).contains(&state.pools.armor));
        assert!((0..=profile.protection.helmet).contains(&state.pools.helmet));
        assert!((0..=state.sdc_most).contains(&state.pools.sdc) && state.pools.hp <= state.hp_most);
        assert!(state.energy.covers(Energy::NONE) && profile.sheet.energy.covers(state.energy));
        assert!(state.status != Status::Standing || state.pools.hp > 0);
        assert!(state.cover.is_none_or(|cover| cover.left.is_none_or(|left| left > 0)));
        assert!(fight.battle.everyone().all(|other| fight.distance(fighter, other) <= fight.battle.farthest));
        for (id, power) in profile.sheet.powers.iter_enumerated() {
            assert!(power.uses.is_none_or(|uses| fight.powers_used[fight.battle.power_slot(fighter, id)] <= uses));
        }
        for (id, weapon) in profile.sheet.weapons.iter_enumerated() {
            let slot = fight.battle.ammo_slot(fighter, id);
            let spares = fight.ammo[slot].clips.saturating_add(fight.part_used_clips(slot).count() as u32);
            assert!(weapon.payload.is_none_or(|payload| fight.ammo[slot].loaded <= payload));
            assert!(weapon.clips.is_none_or(|clips| spares <= clips));
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn wider_fights_end_once_with_every_pool_in_range(day in any_wider_day(), rules in any_stack()) {
        let cell = &cells(&document(&day), &[&rules])[0];
        let mut plain = Plain::new(cell);
        for trial in 0..20 {
            let mut events = Vec::new();
            plain.begin(1, trial, &mut events);
            let mut rounds = 1;
            while plain.step(&mut events) {
                plain.day.fights_fought().iter().for_each(assert_pools_in_range);
                rounds += 1;
                prop_assert!(rounds <= 18);
            }
            plain.day.fights_fought().iter().for_each(assert_pools_in_range);
            let is_ending = |event: &&DayEvent| matches!(event, DayEvent::InFight(Event::Ends(_)));
            prop_assert_eq!(events.iter().filter(is_ending).count(), plain.day.fought);
            prop_assert!(crate::report::narrate(&cell.battles, events.into_iter().map(crate::study::Moment::Event), true).count() > 0);
        }
    }
}
