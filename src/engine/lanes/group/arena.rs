//! What never changes about one fight of a cell.

use typed_index_collections::TiVec;

use super::books::{Books, Notes};
use super::form::Reading;
use super::plans::Plans;
use super::rounds::AT_A_TIME;
use crate::combat::{Barrier, Battle, Choices, Profile, Targeting};
use crate::dice::Seat;
use crate::engine::lanes::Ladder;
use crate::ids::{AttackId, BySide, FighterId, ProfileId, SideId};
use crate::limits::WEAPONS;
use crate::rules::{Hook, InitiativeRolls};
use crate::tactics::Playbook;

pub struct Arena<'c> {
    /// Its place in the day.
    pub fight: usize,
    pub playbook: &'c Playbook,
    pub reading: Reading,
    pub armor_ladders: TiVec<ProfileId, Ladder>,
    pub helmet_ladders: TiVec<ProfileId, Ladder>,
    pub kinds_of_attack: TiVec<ProfileId, Vec<AttackId>>,
    /// Everyone's, and some more to fill the last chunk.
    pub seats: Vec<[Seat; AT_A_TIME]>,
    /// Whether any of a side's foes goes for its weakest.
    pub is_picked_off: BySide<bool>,
    /// As a trial begins, but for their dice.
    pub fresh_books: Vec<Books>,
    pub fresh_notes: TiVec<FighterId, Notes>,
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
        let ladders = |barrier: Barrier| {
            let ladder = |profile: &Profile| Ladder::of(rules, &profile.protection, barrier).expect("it has opted in");
            battle.profiles.iter().map(|profile| ladder(profile)).collect()
        };
        let mut seats = vec![[Seat::default(); AT_A_TIME]; battle.members.len().div_ceil(AT_A_TIME)];
        seats.as_flattened_mut().iter_mut().zip(battle.seats()).for_each(|(place, seat)| *place = seat);
        let is_picked_off = |side: SideId| {
            battle.profiles_of(side.other()).any(|foe| battle.profiles[foe].sheet.tactics.target == Targeting::Weakest)
        };
        let mut arena = Self {
            fight,
            playbook,
            reading: Reading::of(&rules.formulas),
            armor_ladders: ladders(Barrier::Armor),
            helmet_ladders: ladders(Barrier::Helmet),
            kinds_of_attack: battle.profiles.iter().map(|profile| profile.kinds_of_attack()).collect(),
            seats,
            is_picked_off: BySide::from_fn(is_picked_off),
            fresh_books: Vec::new(),
            fresh_notes: TiVec::new(),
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
        let fight = playbook.fight();
        for fighter in battle.everyone() {
            let mut books = Books::blank(battle, fighter, playbook.first_weapon(fighter));
            let mut notes = Notes::default();
            books.read(
                &mut notes,
                &mut [0; WEAPONS][..battle.ammo_slots(fighter).len()],
                fighter,
                (&arena, &fight),
                plans,
            );
            arena.fresh_books.push(books);
            arena.fresh_notes.push(notes);
        }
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
