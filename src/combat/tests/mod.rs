//! The rules, with scripted dice. Expected figures are written out here, never read from the layers.

mod aftermath;
mod damage;
mod options;
mod round;
mod shots;
mod wounds;

use super::*;
use crate::dice::Script;
use crate::testing::{document, duel_text, stack};

const RIFLE: &str = "hp=20;weapon={damage='3D6 M.D.',range=1000}";
const SWORD: &str = "hp=20;weapon={damage='3D6'}";
const NO_DEFENSE: &str = "tactics={defend='none'}";

fn battle(rules: &str, top: &str, ann: &str, bo: &str) -> Battle {
    Battle::new(&document(&duel_text(top, ann, bo)).scenario.fights[0], 0, &stack(rules).rules)
}

/// A battle in which Bo only stands there.
fn range(rules: &str, ann: &str, bo: &str) -> Battle {
    battle(rules, "distance=5", ann, &format!("{bo};{NO_DEFENSE}"))
}

/// A fight in its first round, with Ann to act first.
fn begun(battle: &Battle) -> Fight<'_> {
    let mut fight = Fight::new(battle);
    let rolls: Vec<i32> = (0..battle.members.len() as i32).map(|fighter| 20 - fighter).collect();
    fight.begin_round(&mut Script::new(&rolls), &mut Silent);
    fight
}

/// Ann's first attack on Bo, out of turn.
fn hit(fight: &mut Fight<'_>, rolls: &[i32]) -> Vec<Event> {
    let strike = Strike { attacker: 0, target: 1, attack: 0, shots: 0, can_be_defended: true };
    let mut events = Vec::new();
    fight.resolve(strike, &mut Script::new(rolls), &mut events);
    events
}

/// Bo after one attack.
fn after(battle: &Battle, rolls: &[i32]) -> Combatant {
    let mut fight = begun(battle);
    hit(&mut fight, rolls);
    fight.fighters[1]
}

/// The next strike in turn, with whatever leads up to it.
fn next(fight: &mut Fight<'_>, rolls: &[i32]) -> Vec<Event> {
    let (mut dice, mut events) = (Script::new(rolls), Vec::new());
    let strike = fight.next_strike(&mut dice, &mut events).expect("somebody strikes");
    fight.resolve(strike, &mut dice, &mut events);
    events
}

fn count(events: &[Event], is_it: fn(&Event) -> bool) -> usize {
    events.iter().filter(|event| is_it(event)).count()
}
