//! The aftermath of a block's duels, as a graph that the rules core fills in as it is walked.
//!
//! A patient's course depends on the dice only through whether each roll against the coma succeeds.
//! So it is a walk over few states of its clock, and all patients take their first roll, then their second.

use rustc_hash::FxHashMap;

use super::DUELISTS;
use super::duelist::treatment;
use crate::aftermath::{Case, Clock, Convalescence, Course, Death, LAST_MINUTE, Needs, Next, Patient, Treatment};
use crate::combat::{Battle, Silent};
use crate::dice::{Roll, Seat, Streams, TrialKey};
use crate::ids::FighterId;

/// More would not one in the processor's cache.
const MOST_ROLLS: usize = 1 << 15;

/// Where a course stands: the index of a `ComaRoll`, or an end.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Node(u32);

impl Node {
    /// Plus the Hit Points with which the patient is stable.
    const STABLE: u32 = 1 << 31;
    const BLED_OUT: Self = Self(Self::STABLE - 1);
    const NEVER_WOKE: Self = Self(Self::STABLE - 2);
    /// The graph was full, so the core plays the course.
    const FOR_CORE: Self = Self(Self::STABLE - 3);
    const UNEXPLORED: Self = Self(Self::STABLE - 4);

    #[inline(always)]
    fn is_roll(self) -> bool {
        self.0 < MOST_ROLLS as u32
    }
}

/// A roll against the coma, and where it leads if it fails and if it succeeds.
#[derive(Clone, Copy)]
struct ComaRoll {
    chance: i32,
    exits: [Node; 2],
}

struct Admitted {
    row: u32,
    case: Case,
    key: TrialKey,
    seat: Seat,
    node: Node,
}

pub struct Comas<'b> {
    battle: &'b Battle,
    /// By fighter, if its side is not beaten and if it is.
    treatments: [[Treatment; 2]; 2],
    rolls: Vec<ComaRoll>,
    /// For each roll, what the core needs to go on from it, and whether its patient's side was beaten.
    clocks: Vec<(Clock, bool)>,
    known: FxHashMap<(Clock, bool), Node>,
    admissions: FxHashMap<Patient, Node>,
    admitted: Vec<Admitted>,
    /// Those of the admitted who have a roll to come.
    waiting: Vec<u32>,
    dice: Streams,
}

/// In a duel, a side is beaten when its one fighter is down.
fn is_beaten(patient: &Patient) -> bool {
    patient.hp <= 0
}

impl<'b> Comas<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        Self {
            battle,
            treatments: DUELISTS.map(|fighter| [false, true].map(|is_beaten| treatment(battle, fighter, is_beaten))),
            rolls: Vec::new(),
            clocks: Vec::new(),
            known: FxHashMap::default(),
            admissions: FxHashMap::default(),
            admitted: Vec::new(),
            waiting: Vec::new(),
            dice: Streams::new(battle.seats()),
        }
    }

    #[inline(always)]
    fn care(&self, fighter: FighterId, is_beaten: bool) -> &Treatment {
        &self.treatments[fighter.index()][usize::from(is_beaten)]
    }

    fn convalescence(&self, fighter: FighterId, is_beaten: bool) -> Convalescence<'_> {
        Convalescence { rules: &self.battle.rules, treatment: self.care(fighter, is_beaten), until: LAST_MINUTE }
    }

    #[inline(always)]
    fn days(&self, patient: &Patient, needs: &Needs, hp: i32) -> u32 {
        needs.days(&self.battle.rules, self.care(patient.fighter, is_beaten(patient)), hp)
    }

    /// Returns the days of recovery of one who is stable already. Any other waits for `discharge`.
    #[inline(always)]
    pub fn admit(&mut self, row: u32, key: TrialKey, case: Case) -> Option<u32> {
        let Case { patient, needs } = &case;
        if patient.is_stable() {
            return Some(self.days(patient, needs, patient.hp));
        }
        let node = self.admissions.get(patient).copied().unwrap_or_else(|| self.explore_admission(*patient));
        self.admitted.push(Admitted { row, case, key, seat: self.battle.members[patient.fighter].seat, node });
        None
    }

    /// Plays every course to its end, and tells its row, its fighter and its days of recovery or its death.
    #[inline(always)]
    pub fn discharge(&mut self, mut tell: impl FnMut(usize, FighterId, Result<u32, Death>)) {
        self.make_rolls();
        for Admitted { row, case, key, node, .. } in &self.admitted {
            let Case { patient, needs } = case;
            let end = match *node {
                Node::BLED_OUT => Err(Death::Bleeding),
                Node::NEVER_WOKE => Err(Death::Coma),
                Node::FOR_CORE => {
                    let treatment = *self.care(patient.fighter, is_beaten(patient));
                    self.dice.start(*key);
                    case.recover(&self.battle.rules, &treatment, &mut self.dice, &mut Silent)
                }
                Node(stable) => Ok(self.days(patient, needs, (stable - Node::STABLE) as i32)),
            };
            tell(*row as usize, patient.fighter, end);
        }
        self.admitted.clear();
    }

    #[inline(always)]
    fn make_rolls(&mut self) {
        let mut admitted = std::mem::take(&mut self.admitted);
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.extend((0..admitted.len() as u32).filter(|&one| admitted[one as usize].node.is_roll()));
        let mut turn = 0;
        while !waiting.is_empty() {
            turn += 1;
            // Those who remain are kept without a branch, which no processor could guess.
            let mut kept = 0;
            for index in 0..waiting.len() {
                let one = &mut admitted[waiting[index] as usize];
                let from = one.node;
                let roll = &self.rolls[from.0 as usize];
                let succeeds = one.key.die(one.seat, Roll::Coma, turn, 100) <= roll.chance;
                one.node = match roll.exits[usize::from(succeeds)] {
                    Node::UNEXPLORED => self.explore_exit(from, succeeds),
                    node => node,
                };
                waiting[kept] = waiting[index];
                kept += usize::from(one.node.is_roll());
            }
            waiting.truncate(kept);
        }
        self.admitted = admitted;
        self.waiting = waiting;
    }

    #[cold]
    fn explore_admission(&mut self, patient: Patient) -> Node {
        if self.admissions.len() == MOST_ROLLS {
            return Node::FOR_CORE;
        }
        let mut clock = Clock::new(patient);
        let is_beaten = is_beaten(&patient);
        let next = clock.begin(self.convalescence(patient.fighter, is_beaten), &mut Silent);
        let node = self.node_of((clock, is_beaten), next);
        self.admissions.insert(patient, node);
        node
    }

    #[cold]
    fn explore_exit(&mut self, Node(roll): Node, succeeds: bool) -> Node {
        let (mut clock, is_beaten) = self.clocks[roll as usize];
        let next = clock.after_roll(self.convalescence(clock.patient.fighter, is_beaten), succeeds, &mut Silent);
        let node = self.node_of((clock, is_beaten), next);
        self.rolls[roll as usize].exits[usize::from(succeeds)] = node;
        node
    }

    fn node_of(&mut self, clock: (Clock, bool), next: Next) -> Node {
        match next {
            Next::Over(Course::Stable(_)) => Node(Node::STABLE + clock.0.patient.hp as u32),
            Next::Over(Course::Dead(Death::Bleeding)) => Node::BLED_OUT,
            Next::Over(Course::Dead(Death::Coma)) => Node::NEVER_WOKE,
            Next::Over(_) => Node::FOR_CORE,
            Next::Roll { .. } if self.rolls.len() == MOST_ROLLS => {
                self.known.get(&clock).copied().unwrap_or(Node::FOR_CORE)
            }
            Next::Roll { chance } => *self.known.entry(clock).or_insert_with(|| {
                self.rolls.push(ComaRoll { chance, exits: [Node::UNEXPLORED; 2] });
                self.clocks.push(clock);
                Node(self.rolls.len() as u32 - 1)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::combat::Pools;
    use crate::engine::Cell;
    use crate::testing::*;

    #[test]
    fn courses_end_as_the_core_ends_them_even_when_the_graph_is_full() {
        let fighter = "hp=20;weapon={damage='1D6'}";
        let cell = Cell::new(&document(&duel_text("", fighter, fighter)).scenario, &stack("classic").rules);
        let battle = &cell.battles[0];
        let case = |row: usize| {
            let mut fresh = battle.profile(DUELISTS[0]).fresh;
            fresh.condition.pe = 9 + row as i32 % 199;
            Case::new(
                DUELISTS[0],
                &fresh,
                &Pools { hp: -(row as i64 / 199 % i64::from(fresh.condition.pe)), ..Pools::default() },
                3,
            )
        };
        let (mut comas, mut dice) = (Comas::new(battle), Streams::new(battle.seats()));
        for row in 0..20_000 {
            assert_eq!(comas.admit(row, TrialKey::new(1, row.into()), case(row as usize)), None);
        }
        let mut told = 0;
        comas.discharge(|row, _, end| {
            dice.start(TrialKey::new(1, row as u64));
            assert_eq!(
                end,
                case(row).recover(&battle.rules, &treatment(battle, DUELISTS[0], true), &mut dice, &mut Silent)
            );
            told += 1;
        });
        assert_eq!((told, comas.rolls.len()), (20_000, MOST_ROLLS));
    }
}
