//! `auto` for groups and days: each camp takes up the habits that clearly serve it, one at a time.

use std::borrow::Cow;

use super::arena::{Arena, Standard};
use super::record::Aim;
use super::{Adoption, Workshop, with_habits};
use crate::combat::{Defend, PowerUse, Scenario, Targeting};
use crate::ids::{Camp, FighterId};
use crate::input::Result;
use crate::tactics::{Habit, Playbook};

const STANDARD: Standard = Standard { budget: 4_000, survivors: [4, 2, 1], least_gain: 0.03 };
const MOST_CANDIDATES: usize = 16;
const MOST_HABITS: usize = 2;
/// A longer day gets no pilot, since every candidate plays all of it.
const MOST_FIGHTS: usize = 6;

type Game = Vec<Adoption>;

/// A defense for the whole camp, or one listed fighter's attack or option.
fn candidates(playbook: &Playbook, camp: Camp) -> Vec<Adoption> {
    let battle = &*playbook.battle;
    let mut defenses: Vec<Defend> =
        battle.profiles_of(camp.side()).flat_map(|own| playbook.open_defenses(own)).collect();
    defenses.sort();
    defenses.dedup();
    let of_all = |defend| Adoption { camp, entry: None, habit: Habit { defend: Some(defend), ..Habit::default() } };
    let mut candidates: Vec<Adoption> = defenses.into_iter().map(of_all).collect();

    let mut first = battle.sides[camp.side()].first().index();
    for (entry, (sheet, copies)) in battle.encounter.sides[camp.side()].fighters.iter().enumerate() {
        if copies.is_empty() {
            continue;
        }
        let own = battle.profile_id(FighterId::new(first));
        first += copies.len();
        let has_choice = sheet.weapons.len() > 1 || playbook.leaves_its_place(own);
        let orders = if has_choice { playbook.plain_orders(own) } else { Vec::new() };
        let attacks = orders.into_iter().map(|orders| Habit { orders: Some(orders), ..Habit::default() });
        let habits = attacks.chain(playbook.open_options(own));
        candidates.extend(habits.map(|habit| Adoption { camp, entry: Some(entry), habit }));
    }
    candidates.truncate(MOST_CANDIDATES);
    candidates
}

/// The scenario with every other camp playing fairly. A camp's habits then do not hang on its foes' conduct, so the
/// foes can choose that conduct knowing them.
fn against_fair_play(scenario: &Scenario, camp: Camp) -> Scenario {
    let mut fair = scenario.clone();
    for other in scenario.camps().filter(|&other| other != camp) {
        for side in fair.sides_mut(other) {
            side.retreat_at = None;
            for tactics in side.fighters.iter_mut().map(|(sheet, _)| &mut sheet.tactics) {
                (tactics.target, tactics.defend, tactics.powers) = (Targeting::Spread, Defend::Auto, PowerUse::Auto);
                (tactics.flee_below, tactics.turns_to_nearer) = (0, true);
                tactics.when.retain(|entry| entry.flee.is_none());
            }
        }
    }
    fair
}

pub(super) fn choose(scenario: &Scenario, camp: Camp, workshop: &Workshop<'_>) -> Result<Vec<Adoption>> {
    let mut best = Game::new();
    if scenario.fights.len() > MOST_FIGHTS {
        return Ok(best);
    }
    let scenario = against_fair_play(scenario, camp);
    let Some(usual) = workshop.manageable(&scenario) else { return Ok(best) };
    let candidates = candidates(&usual.playbooks[camp.fight()], camp);
    if candidates.is_empty() {
        return Ok(best);
    }
    let build = |game: &Game| workshop.cell(&with_habits(Cow::Borrowed(&scenario), game));
    let Some(mut arena) = Arena::new(&build, (Game::new(), usual), STANDARD, workshop.watch)? else { return Ok(best) };
    while best.len() < MOST_HABITS {
        let untaken = candidates.iter().filter(|candidate| !best.contains(candidate));
        let games = untaken.map(|&candidate| [&best[..], &[candidate]].concat()).collect();
        let Some(better) = arena.contender(games, &best, Aim::Safety(camp))? else { break };
        best = better;
    }
    Ok(best)
}
