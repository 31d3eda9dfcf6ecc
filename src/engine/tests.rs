use fearless_simd::Level;
use proptest::prelude::*;

use super::*;
use crate::aftermath::DayEvent;
use crate::combat::{Ending, Energy, Event, Fight, Silent, Status};
use crate::ids::SideId;
use crate::input::{Files, Place};
use crate::scenario::Document;
use crate::study::Design;
use crate::testing::*;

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

/// Every figure of two blocks of trials on one path, and the rules that they show at work.
fn scores(cell: &Cell, path: Path, level: Level) -> (Vec<Option<f64>>, RulesAtWork) {
    let mut driver = Driver::on_route(cell, Route { path, reason: "" }, level);
    let mut scorecard = Scorecard::new(cell);
    let mut values = Vec::new();
    let rows = cell.block().min(150);
    for first in [11, 500] {
        driver.play(1, first..first + rows as u64, &mut scorecard, &Watch::default()).unwrap();
        let scorecard = &scorecard;
        values.extend(cell.figures().iter().flat_map(|figure| (0..rows).map(|row| scorecard.value(figure, row))));
    }
    (values, driver.usage.at_work)
}

/// On the cell's own path with every instruction set, and on any slower one. Returns its own.
fn assert_as_plain(text: &str, rules: &str) -> Path {
    let cell = &cells(&document(text), &[rules])[0];
    let own = Route::of(cell).path;
    let plain = scores(cell, Path::Plain, Level::new());
    let on_own = Simulation::levels().into_iter().map(|level| (own, level));
    for (path, level) in on_own.chain([(own.min(Path::Groups), Level::new())]).filter(|&(path, _)| path != Path::Plain)
    {
        let (values, at_work) = scores(cell, path, level);
        let differing = values.iter().zip(&plain.0).position(|(own, plain)| own != plain);
        assert_eq!((differing, at_work), (None, plain.1), "{path:?} on {level:?}");
    }
    own
}

// Too many rejections fail a test, so the lanes cannot drop out of one unnoticed.
proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_lanes_play_duels_as_the_plain_engine(duel in any_duel(), rules in any_stack()) {
        prop_assume!(assert_as_plain(&duel, &rules) == Path::Duels);
    }

    #[test]
    fn the_lanes_play_duels_with_options_as_the_plain_engine(
        ann in any_fighter_with_options(),
        bo in any_fighter_with_options(),
        distance in prop::sample::select(&[5, 20][..]),
        rules in any_stack(),
    ) {
        prop_assert_ne!(assert_as_plain(&duel_text(&format!("distance={distance};max_rounds=6"), &ann, &bo), &rules), Path::Plain);
    }

    #[test]
    fn the_lanes_play_duels_under_formulas_as_the_plain_engine(duel in any_duel(), rules in any_stack_with_formulas()) {
        prop_assume!(assert_as_plain(&duel, &rules) != Path::Plain);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_lanes_play_groups_and_days_as_the_plain_engine(day in any_day(), rules in any_stack()) {
        prop_assert_ne!(assert_as_plain(&day, &rules), Path::Plain);
    }

    #[test]
    fn the_lanes_play_groups_under_formulas_as_the_plain_engine(day in any_day(), rules in any_stack_with_formulas()) {
        prop_assume!(assert_as_plain(&day, &rules) != Path::Plain);
    }

    #[test]
    fn the_lanes_play_wider_fights_as_the_plain_engine(
        day in any_wider_day(),
        rules in prop_oneof![any_stack(), any_stack_with_formulas()],
    ) {
        prop_assume!(assert_as_plain(&day, &rules) != Path::Plain);
    }

    #[test]
    fn the_lanes_play_terrain_without_powers_as_the_plain_engine(fight in any_fight_on_terrain(), rules in any_stack()) {
        prop_assert_ne!(assert_as_plain(&fight, &rules), Path::Plain);
    }
}

#[test]
fn a_paid_defense_spoils_a_spell_in_the_lanes_too() {
    let casters = ["from='psychic';ppe=60;power=['torment']", "from='mage';cast_field={actions=2}"];
    for (caster, defend) in casters.into_iter().flat_map(|caster| [(caster, "always"), (caster, "simultaneous")]) {
        let caster = format!("{caster};tactics={{defend='{defend}',cast='always'}}");
        for (distance, foe) in [("distance=20", "from='trooper'"), ("distance=5", "from='knight'")] {
            assert_eq!(assert_as_plain(&duel_text(distance, foe, &caster), "ultimate"), Path::Groups);
        }
    }
}

#[test]
fn endless_injuries_leave_the_order_of_a_round_whole() {
    let fighter = "hp=1500;attacks=40;weapon={damage='1',blast=5};tactics={defend='none'}";
    let rules = "«[rules]\ninjuries=true\nminor_injuries=[{roll='1-100',name='dazed',days='1',initiative=-100}]»";
    assert_eq!(assert_as_plain(&duel_text("distance=5", fighter, fighter), rules), Path::Duels);
}

#[test]
fn the_lanes_play_more_fighters_than_a_vector_holds() {
    let side = |count: u32, target: &str| {
        format!("from='raider';count={count};side.retreat_at=70;tactics={{target='{target}'}}")
    };
    for (counts, targets) in
        [([8, 8], ["weakest", "stay"]), ([16, 1], ["focus", "spread"]), ([23, 40], ["deadliest", "weakest"])]
    {
        let text = duel_text("distance=100", &side(counts[0], targets[0]), &side(counts[1], targets[1]));
        assert_eq!(assert_as_plain(&text, "classic+cowley+wounds"), Path::Groups);
    }
}

#[test]
fn every_built_in_scenario_opts_in_and_has_the_plain_engines_tallies_on_any_threads() {
    for (kind, path, trials) in [("duels", Path::Duels, 9000), ("encounters", Path::Groups, 600)] {
        for document in Document::find_all(&[kind], &Place::named("test"), &Files::Nowhere).unwrap() {
            let cells = cells(&document, &["ultimate", "classic+cowley", "classic+cowley+wounds+steel-and-chaos"]);
            assert!(cells.iter().all(|cell| Route::of(cell).path == path), "{}", document.name);
            let lanes = tallies(&cells, 0..trials, 3, Engine::Auto, Level::new()).0;
            assert!(lanes == tallies(&cells, 0..trials, 1, Engine::Scalar, Level::new()).0, "{}", document.name);
        }
    }
}

/// How the lanes got on with some trials of a duel between equals, once they are found to be right.
fn usage_of(top: &str, fighter: &str, rules: &str, trials: u64) -> Usage {
    let cells = cells(&document(&duel_text(top, fighter, fighter)), &[rules]);
    let (lanes, usage) = tallies(&cells, 0..trials, 1, Engine::Auto, Level::new());
    assert!(lanes == tallies(&cells, 0..trials, 1, Engine::Scalar, Level::new()).0);
    usage
}

#[test]
fn duels_that_outgrow_their_graph_go_on_without_it() {
    let fighter = "hp=9;attacks=9;armor={mdc=900};weapon={damage='1D6 M.D.',range=999,payload=5000};tactics={shot='single',defend='always'}";
    assert!(usage_of("max_rounds=300", fighter, "ultimate", 600).errands[Errand::Strike as usize] > 0);
}

#[test]
fn tabled_formulas_need_the_core_only_until_they_are_seen_at_work() {
    for rules in ["soak", "three-scales", "fixed-rating", "highest-criticals"] {
        let usage = usage_of("distance=100", "from='trooper';tags=['large']", &format!("ultimate+{rules}"), 20_000);
        assert_eq!((usage.route.path, usage.at_work.iter().count()), (Path::Duels, 1), "{rules}");
        assert!(usage.errands.iter().all(|&trials| trials <= 256), "{rules}: {usage:?}");
    }
}

#[test]
fn a_fight_that_keeps_going_to_the_core_stays_there() {
    let fighter = "hp=40;weapon={damage='1D6',paired=true};tactics={shot='paired'}";
    let route = usage_of("distance=5", fighter, "ultimate", 10_000).route;
    assert_eq!((route.path, route.reason), (Path::Plain, "most of its turns need the rules core"));
}

#[test]
fn nothing_overflows_at_the_limits() {
    let fighter = "hp=1000000;sdc=1000000;force_field=1000000;armor={mdc=1000000};weapon={damage='1D100x10000 M.D.',range=999,payload=10000,automatic=true};tactics={shot='full-burst'}";
    let cells = cells(
        &document(&duel_text("", fighter, fighter)),
        &["classic+mdc_ratio=1000+worn-armor+burst_multipliers=100/100/100", "classic+mdc_ratio=1000"],
    );
    for cell in &cells {
        let plain = scores(cell, Path::Plain, Level::new());
        assert!([Path::Groups, Path::Duels].into_iter().all(|path| scores(cell, path, Level::new()) == plain));
    }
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
