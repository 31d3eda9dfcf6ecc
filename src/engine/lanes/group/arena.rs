//! What never changes about one fight of a cell.

use typed_index_collections::TiVec;

use super::form::Reading;
use super::lane::Lane;
use super::plans::Plans;
use crate::combat::{Barrier, Battle, Profile};
use crate::dice::Streams;
use crate::engine::lanes::Ladder;
use crate::ids::{AttackId, ProfileId};
use crate::rules::{Hook, InitiativeRolls};
use crate::tactics::Playbook;

/// A fighter has a ladder for each of its pools, though those of its body and its cover have no rungs.
const LADDERS: usize = 5;

pub struct Arena<'c> {
    /// Its place in the day.
    pub fight: usize,
    pub playbook: &'c Playbook,
    pub reading: Reading,
    /// Where each profile's ladders start in `Plans::ladders`.
    pub first_ladders: TiVec<ProfileId, usize>,
    pub kinds_of_attack: TiVec<ProfileId, Vec<AttackId>>,
    /// As a trial begins.
    pub fresh: Lane,
    pub is_set_up_by_core: bool,
    /// Whether anyone's course after the fight depends on more than its own pools.
    pub has_carers: bool,
    /// Whether the core must begin or end every round, and else the rounds that it must begin.
    is_always_eventful: bool,
    eventful_rounds: Vec<u32>,
}

impl<'c> Arena<'c> {
    pub fn new(fight: usize, playbook: &'c Playbook, plans: &mut Plans) -> Self {
        let battle = &*playbook.battle;
        let rules = &*battle.rules;
        let anyone = |test: fn(&Profile) -> bool| battle.profiles.iter().any(|profile| test(profile));
        let mut add_ladders = |profile: &Profile| {
            let ladder = |barrier: Barrier| Ladder::of(rules, &profile.protection, barrier).expect("it has opted in");
            plans.ladders.extend(Barrier::ALL.map(ladder).into_iter().chain([Ladder::NONE]));
            plans.ladders.len() - LADDERS
        };
        let mut arena = Self {
            fight,
            playbook,
            reading: Reading::of(&rules.formulas),
            first_ladders: battle.profiles.iter().map(|profile| add_ladders(profile)).collect(),
            kinds_of_attack: battle.profiles.iter().map(|profile| profile.kinds_of_attack()).collect(),
            fresh: Lane::default(),
            is_set_up_by_core: anyone(|profile| profile.rolled_body.is_some()),
            has_carers: anyone(|profile| {
                let mends_itself = profile.is_flesh() && profile.regeneration.is_some();
                mends_itself || profile.sheet.first_aid.is_some() || !profile.workings.is_empty()
            }),
            is_always_eventful: anyone(|profile| profile.regeneration.is_some())
                || !rules.formulas.triggers.is_empty()
                || !rules.formulas.of(Hook::Initiative).is_empty()
                || rules.initiative_rolls == InitiativeRolls::Once,
            eventful_rounds: eventful_rounds(battle, fight),
        };
        let mut fresh = Lane::default();
        fresh.read_everyone(&arena, &playbook.fight(), &Streams::new(battle.seats()), plans);
        arena.fresh = fresh;
        arena
    }

    /// Whether more happens between a round and the next than new actions and initiative, whatever the fighters' state.
    #[inline(always)]
    pub fn is_eventful_after(&self, round: u32) -> bool {
        self.is_always_eventful || self.eventful_rounds.iter().any(|&eventful| eventful == round + 1)
    }
}

fn eventful_rounds(battle: &Battle, fight: usize) -> Vec<u32> {
    let sides = battle.encounter.sides.iter();
    let sheets = battle.profiles.iter().map(|profile| &profile.sheet);
    let has_opening = fight > 0
        || sides.clone().any(|side| side.surprise.is_some())
        || sheets.clone().any(|sheet| sheet.horror_factor.is_some());
    let mut rounds: Vec<u32> = has_opening.then_some(1).into_iter().collect();
    rounds.extend(sheets.map(|sheet| sheet.arrives).filter(|&round| round > 1));
    rounds.extend(sides.filter_map(|side| Some(side.retreat_after? + 1)));
    rounds.extend(battle.encounter.hazards.iter().map(|hazard| hazard.round));
    rounds.sort_unstable();
    rounds.dedup();
    rounds
}
