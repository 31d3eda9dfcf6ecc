//! `auto` for one against one: each takes the habit that wins most often once the foe has answered it.

use std::borrow::Cow;

use super::arena::{Arena, Standard};
use super::record::Aim;
use super::{Adoption, Workshop, with_habits};
use crate::combat::{Scenario, Side};
use crate::ids::{BySide, Camp, SideId};
use crate::input::Result;
use crate::tactics::{Habit, Playbook};

const STANDARD: Standard = Standard { budget: 16_000, survivors: [8, 3, 1], least_gain: 0.005 };
/// How many habits in turn may challenge a duelist's best so far.
const MOST_CHALLENGES: usize = 4;

/// A habit for each side.
type Game = [Habit; 2];

fn game(side: SideId, own: Habit, foes: Habit) -> Game {
    if side == SideId::First { [own, foes] } else { [foes, own] }
}

fn adoptions(game: &Game) -> Vec<Adoption> {
    let each = SideId::BOTH.into_iter().zip(*game).filter(|(_, habit)| *habit != Habit::default());
    each.map(|(side, habit)| Adoption { camp: Camp::of(0, side), entry: None, habit }).collect()
}

/// Every promising attack with every defense, and then the other options one at a time. The plans come first.
fn candidates(playbook: &Playbook, side: SideId) -> Vec<Habit> {
    let own = playbook.battle.profile_id(playbook.battle.sides[side].first());
    let defenses: Vec<_> = [None].into_iter().chain(playbook.open_defenses(own).into_iter().map(Some)).collect();
    let attacks = [None].into_iter().chain(playbook.promising_orders(own).into_iter().map(Some));
    let attacks = attacks.map(|orders| Habit { orders, ..Habit::default() });
    let with_each_defense = |habit: Habit| defenses.iter().map(move |&defend| Habit { defend, ..habit });
    attacks.chain(playbook.open_options(own)).flat_map(with_each_defense).collect()
}

pub(super) fn choose(scenario: &Scenario, workshop: &Workshop<'_>) -> Result<Vec<Adoption>> {
    let Some(usual) = workshop.manageable(scenario) else { return Ok(Vec::new()) };
    let candidates = BySide::from_fn(|side| candidates(&usual.playbooks[0], side));
    if candidates.iter().all(|habits| habits.len() == 1) {
        return Ok(Vec::new());
    }
    let build = |game: &Game| workshop.cell(&with_habits(Cow::Borrowed(scenario), &adoptions(game)));
    let Some(arena) = Arena::new(&build, (Game::default(), usual), STANDARD, workshop.watch)? else {
        return Ok(Vec::new());
    };
    let mut pilot = Pilot { arena, candidates };
    let first = pilot.safest(SideId::First)?;
    let [one, other] = &scenario.fights[0].sides.0;
    // Noise must not give one of two equals the better habit.
    let second = if are_equals(one, other) { first } else { pilot.safest(SideId::Second)? };
    Ok(adoptions(&[first, second]))
}

fn are_equals(one: &Side, other: &Side) -> bool {
    one.sheets().eq(other.sheets()) && one.surprise == other.surprise && one.retreat_after == other.retreat_after
}

struct Pilot<'a> {
    arena: Arena<'a, Game>,
    candidates: BySide<Vec<Habit>>,
}

impl Pilot<'_> {
    /// The game that results when a side has a habit, and its foe makes the most of that.
    fn answered(&mut self, side: SideId, own: Habit) -> Result<Game> {
        let foe = side.other();
        let usual = game(side, own, Habit::default());
        let answers = self.candidates[foe].iter().map(|&answer| game(side, own, answer)).collect();
        Ok(self.arena.contender(answers, &usual, Aim::Victory(Camp::of(0, foe)))?.unwrap_or(usual))
    }

    /// A habit can beat the best so far only if it does so against every answer that has been seen.
    fn safest(&mut self, side: SideId) -> Result<Habit> {
        let (own, foe, aim) = (side.index(), side.other().index(), Aim::Victory(Camp::of(0, side)));
        let mut untried = self.candidates[side][1..].to_vec();
        if untried.is_empty() {
            return Ok(Habit::default());
        }
        let mut best = self.answered(side, Habit::default())?;
        let mut answers = vec![best[foe]];
        for _ in 0..MOST_CHALLENGES {
            let against_each = |&habit: &Habit| answers.iter().map(|&answer| game(side, habit, answer)).collect();
            let hardest = self.arena.worst_of_each(untried.iter().map(against_each).collect(), aim)?;
            let Some(challenger) = self.arena.contender(hardest, &best, aim)? else { break };
            untried.retain(|&habit| habit != challenger[own]);
            let answered = self.answered(side, challenger[own])?;
            best = self.arena.contender(vec![answered], &best, aim)?.unwrap_or(best);
            if answered == challenger {
                break;
            }
            if !answers.contains(&answered[foe]) {
                answers.push(answered[foe]);
            }
        }
        Ok(best[own])
    }
}
