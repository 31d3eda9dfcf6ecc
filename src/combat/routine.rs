//! A fighter's first choice of attack on a foe, with what its dice do worked out beforehand.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Attack, Battle, Layer, Terms};
use crate::dice::BUCKET_BITS;
use crate::notation::Feet;
use crate::rules::Shot;

/// Past this many, routines would take more memory than they save time.
const MOST_ROUTINES: usize = 1024;

/// A `Face`, in few bytes.
#[derive(Clone, Copy, Debug)]
pub struct RoutineFace {
    /// Outermost main armor with this many points is all that the blow meets.
    pub least_armor: u32,
    /// For the free answer and the paid one.
    pub needed: [u8; 2],
    pub worth: u8,
    pub is_multiplied: bool,
}

/// It holds between two uninjured fighters.
#[derive(Debug)]
pub struct Routine {
    /// The nearest distance at which it holds, and for how many feet.
    span: (Feet, u32),
    /// Its place among the attacker's attacks.
    pub index: usize,
    pub attack: Attack,
    pub faces: [RoutineFace; 20],
    /// Whether any face is worth a paid dodge.
    pub may_be_dodged: bool,
    /// The main armor's, from normal damage and from double.
    pub losses: [[u32; 1 << BUCKET_BITS]; 2],
}

impl Routine {
    /// Gives `None` unless the attack is one roll, one defense and one blow.
    fn new(battle: &Battle, own: usize, foe: usize, distance: Feet, span: &RangeInclusive<Feet>) -> Option<Self> {
        let (rules, attacker, target) = (&*battle.rules, &battle.profiles[own], &battle.profiles[foe]);
        let index = battle.plan(own, foe).at(distance).first()?.attack;
        let attack = &attacker.attacks[index];
        let terms = Terms::new(battle, &attacker.fresh, attack, &target.fresh, distance);
        if attack.rolls > 1 || attack.shot == Shot::Paired || attack.has_impact() || terms.strikes_back.is_some() {
            return None;
        }
        let face = |index: usize| {
            let face = terms.face(attack, index as i32 + 1);
            let held_above =
                target.protection.held_above(rules, attack, &face.hit).filter(|_| face.hit.multiplier <= 2);
            RoutineFace {
                least_armor: held_above.map_or(u32::MAX, |points| points as u32 + 1),
                needed: [face.free.needed as u8, face.paid.needed as u8],
                worth: face.worth,
                is_multiplied: face.hit.multiplier == 2,
            }
        };
        let faces: [RoutineFace; 20] = std::array::from_fn(face);
        let blow = terms.face(attack, 20).blow(attack);
        Some(Self {
            span: (*span.start(), (attack.up_to.min(*span.end()).0 + 1 - span.start().0).max(0) as u32),
            index,
            attack: attack.clone(),
            faces,
            may_be_dodged: faces.iter().any(|face| face.worth > 0),
            losses: [1, 2].map(|multiplier| {
                attack
                    .totals
                    .buckets(|rolled| target.protection.first_loss(rules, &blow, (Layer::Armor, multiplier), rolled))
            }),
        })
    }

    #[inline(always)]
    pub fn holds_at(&self, distance: Feet) -> bool {
        ((distance.0 - self.span.0.0) as u32) < self.span.1
    }
}

/// The routine that a fighter last had for a profile, which is nearly always the one that it needs next.
#[derive(Clone, Debug)]
pub struct Habit {
    pub routine: Arc<Routine>,
    /// Where the weapon's ammunition is in the fight's list.
    pub ammo: usize,
}

/// Some distances, and their routine if there is one.
type Span = (RangeInclusive<Feet>, Option<Arc<Routine>>);

/// Each is checked before use, so they outlast a trial.
#[derive(Clone, Debug, Default)]
pub struct Routines {
    /// By fighter, then by the foe's profile.
    pub habits: Vec<Option<Habit>>,
    /// By the two profiles, each span that has come up.
    known: FxHashMap<[usize; 2], Vec<Span>>,
    count: usize,
}

impl Routines {
    #[inline(always)]
    pub fn make_room(&mut self, battle: &Battle) {
        if self.habits.is_empty() {
            self.habits = vec![None; battle.members.len() * battle.profiles.len()];
        }
    }

    /// Gives a fighter the habit for a foe's profile at a distance, if there is one.
    pub fn learn(&mut self, battle: &Battle, fighter: usize, foe: usize, distance: Feet) {
        let (member, slot) = (&battle.members[fighter], fighter * battle.profiles.len() + foe);
        if self.habits[slot].as_ref().is_some_and(|habit| habit.routine.holds_at(distance)) {
            return;
        }
        let spans = self.known.entry([member.kind, foe]).or_default();
        let routine = match spans.iter().find(|(span, _)| span.contains(&distance)) {
            Some((_, routine)) => routine,
            None if self.count == MOST_ROUTINES => return,
            None => {
                let span = battle.span(member.kind, foe, distance);
                self.count += 1;
                let routine = Routine::new(battle, member.kind, foe, distance, &span).map(Arc::new);
                &spans.push_mut((span, routine)).1
            }
        };
        if let Some(routine) = routine.as_ref().filter(|routine| routine.holds_at(distance)) {
            let habit = Habit { routine: Arc::clone(routine), ammo: member.first_ammo + routine.attack.weapon };
            self.habits[slot] = Some(habit);
        }
    }
}
