//! A round that nobody watches. Most of its actions are a routine attack that misses, is defended or
//! only wears down armor; those are looked up in one tight loop. Any other is played in full.

use std::hint::select_unpredictable;

use super::ranks::Ranks;
use super::routine::Habit;
use super::turn::next_to_act;
use super::{Ammo, Battle, Combatant, Fight, Order, Points, Silent, Status, Strike, Terms};
use crate::dice::{BUCKET_BITS, FighterDice, Roll, Streams, StrikeWords, TrialKey};

/// Where the loop leaves off.
enum Halt {
    RoundOver,
    /// This fighter's turn has come.
    Turn(usize),
    /// The fighter has picked this target too.
    Against(usize, usize),
    /// The strike has been rolled, and lands.
    Lands(Strike, StrikeWords),
}

/// A fight's counts, copied so that the loop can keep them in registers.
#[derive(Clone, Copy)]
struct Counts {
    cursor: usize,
    actions_left: u32,
    strike_rolls: u32,
}

impl Fight<'_> {
    /// Plays the rest of the round's actions.
    #[inline(always)]
    pub(super) fn drill(&mut self, dice: &mut Streams) {
        let battle = self.battle;
        self.routines.make_room(battle);
        loop {
            // An injury in a duel leaves nothing routine.
            if self.follow_up.is_some() || battle.is_plain_duel && !self.injuries.is_empty() {
                match self.fighters.len() {
                    2 => return self.take_turns(dice, &mut Silent),
                    _ => self.follow_through(dice),
                }
            }
            if self.actions_left == 0 {
                return;
            }
            let mut counts =
                Counts { cursor: self.cursor, actions_left: self.actions_left, strike_rolls: self.strike_rolls };
            let run = if battle.is_plain_duel { run::<true> } else { run::<false> };
            let halt = run(
                (battle, dice.key, &self.order, &self.routines.habits),
                &mut counts,
                &mut self.fighters,
                &mut self.ammo,
                &mut self.ranks,
                &mut dice.fighters,
            );
            Counts { cursor: self.cursor, actions_left: self.actions_left, strike_rolls: self.strike_rolls } = counts;
            match halt {
                Halt::RoundOver => return,
                Halt::Turn(fighter) => self.play_action(fighter, None, dice),
                Halt::Against(fighter, target) => self.play_action(fighter, Some(target), dice),
                Halt::Lands(strike, words) => {
                    let (attack, attacker) = (self.attack_of(strike), &self.fighters[usize::from(strike.attacker)]);
                    let blow = Terms::undefended(attacker, attack).face(attack, words.strike()).blow(attack);
                    dice.words = words;
                    if self.deliver(strike, &blow, 1, dice, &mut Silent) {
                        self.settle(&mut Silent);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn play_action(&mut self, fighter: usize, target: Option<usize>, dice: &mut Streams) {
        let strike = match target {
            Some(target) => self.act_against(fighter, target, &mut Silent),
            None => self.act(fighter, dice, &mut Silent),
        };
        let Some(strike) = strike else { return };
        let (state, foe) = (&self.fighters[fighter], &self.fighters[usize::from(strike.target)]);
        if !(state.condition.is_injured || foe.condition.is_injured) {
            self.routines.learn(self.battle, fighter, foe.kind.into(), state.footing.distance_to(&foe.footing));
        }
        self.resolve(strike, dice, &mut Silent);
    }

    #[cold]
    fn follow_through(&mut self, dice: &mut Streams) {
        while let Some(strike) = self.next_follow_up() {
            self.resolve(strike, dice, &mut Silent);
        }
    }
}

/// The parts of the fight come as arguments of their own, which tells the compiler that none overlaps another.
#[inline(never)]
fn run<const IS_DUEL: bool>(
    (battle, key, order, habits): (&Battle, TrialKey, &[Order], &[Option<Habit>]),
    counts: &mut Counts,
    fighters: &mut [Combatant],
    ammo: &mut [Ammo],
    ranks: &mut [Ranks; 2],
    dice: &mut [FighterDice],
) -> Halt {
    let (members, kinds) = if IS_DUEL { (2, 2) } else { (fighters.len(), battle.profiles.len()) };
    let (fighters, dice, habits) = (&mut fighters[..members], &mut dice[..members], &habits[..members * kinds]);
    let (rules, is_eventful) =
        (&*battle.rules, !IS_DUEL && (battle.has_flight | battle.has_circumstances | battle.has_upkeep));
    let Counts { mut cursor, mut actions_left, mut strike_rolls } = *counts;
    let habit = |fighters: &[Combatant], fighter: usize, target: usize| {
        let (state, foe) = (&fighters[fighter], &fighters[target]);
        let is_unusual = foe.footing.has_no_parry
            || !IS_DUEL && (state.condition.is_injured | foe.condition.is_injured)
            || is_eventful && (state.marks.casts_left > 0 || state.marks.is_unseen || foe.marks.horrified_by.is_some());
        let habit = habits[fighter * kinds + if IS_DUEL { target } else { foe.kind.into() }].as_ref()?;
        let holds = !is_unusual && habit.routine.holds_at(state.footing.distance_to(&foe.footing));
        holds.then_some((&*habit.routine, habit.ammo))
    };
    // Nothing in the loop can stop a habit from holding.
    let duel_habits = if IS_DUEL { [habit(fighters, 0, 1), habit(fighters, 1, 0)] } else { [None; 2] };
    // In a duel, the cursor is kept as the fighter that it points at.
    let first = order[0].fighter() & 1;
    cursor ^= if IS_DUEL { first } else { 0 };
    let halt = loop {
        if actions_left == 0 {
            break Halt::RoundOver;
        }
        let fighter = if IS_DUEL {
            let fighter = (cursor ^ usize::from(fighters[cursor & 1].footing.actions == 0)) & 1;
            cursor = fighter ^ 1;
            fighter
        } else {
            next_to_act(order, &mut cursor, fighters)
        };
        fighters[fighter].footing.take_turn();
        actions_left -= 1;

        let state = &fighters[fighter];
        let foes = usize::from(state.is_on_first_side);
        let target = if IS_DUEL {
            Some(fighter ^ 1)
        } else if is_eventful && (state.is_too_hurt_to_stay(battle.profile(fighter)) || ranks[foes ^ 1].is_retreating) {
            None
        } else if state.footing.spent > 0 {
            Some(usize::from(state.footing.target)).filter(|&target| fighters[target].status == Status::Standing)
        } else {
            ranks[foes].target(state.targeting, |faces| dice[fighter].die(key, Roll::Target, faces))
        };
        let Some(target) = target else { break Halt::Turn(fighter) };

        let habit = if IS_DUEL { duel_habits[fighter] } else { habit(fighters, fighter, target) };
        let Some((routine, weapon)) = habit.filter(|(routine, weapon)| ammo[*weapon].is_loaded(routine.attack.shots))
        else {
            break Halt::Against(fighter, target);
        };
        if !fighters[fighter].work_on(&routine.attack, target, &mut ammo[weapon]) {
            continue;
        }

        strike_rolls += 1;
        let (words, foe) = (dice[fighter].strike(), &mut fighters[target]);
        let face = &routine.faces[words.strike() as usize - 1];
        let mut is_paid = false;
        if routine.may_be_dodged {
            is_paid = foe.dodge_cost(rules) <= face.worth;
            actions_left -= u32::from(foe.pay_for_defense(is_paid));
        }
        let lands = words.defense() < i32::from(face.needed[usize::from(is_paid)]);
        let loss = routine.losses[usize::from(face.is_multiplied)][(words.damage >> (32 - BUCKET_BITS)) as usize];
        // One branch for all that can go wrong. A mixed bucket reads as more than any armor has.
        let least_armor = select_unpredictable(lands, loss.max(face.least_armor), 0);
        if select_unpredictable(foe.pools.field == 0, foe.pools.armor, 0) < least_armor.into() {
            break Halt::Lands(Strike::new(fighter, target, routine.index, routine.attack.shots), words);
        }
        foe.pools.armor -= Points::from(loss.min(least_armor));
        if !IS_DUEL {
            ranks[foes].note_loss(target, fighters);
        }
    };
    *counts = Counts { cursor: cursor ^ if IS_DUEL { first } else { 0 }, actions_left, strike_rolls };
    halt
}
