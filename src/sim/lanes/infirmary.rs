//! The aftermath of a block's duels, as a graph that the rules core fills in as it is walked.
//!
//! A patient's course depends on the dice only through whether each roll against the coma succeeds.
//! So it is a walk over few sickbeds, and all patients take their first roll, then their second.

use rustc_hash::FxHashMap;

use crate::combat::{Battle, Case, Course, Death, LAST_MINUTE, Needs, Next, Patient, Sickbed, Silent, Treatment, Ward};
use crate::dice::{Roll, Seat, Streams, TrialKey};

/// More would not stay in the processor's cache.
const MOST_BEDS: usize = 1 << 15;

/// Where a course stands: the index of a `Bed`, or an end.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stage(u32);

impl Stage {
    /// Plus the Hit Points with which the patient is stable.
    const STABLE: u32 = 1 << 31;
    const BLED_OUT: Self = Self(Self::STABLE - 1);
    const NEVER_WOKE: Self = Self(Self::STABLE - 2);
    /// The graph was full, so the core plays the course.
    const FOR_CORE: Self = Self(Self::STABLE - 3);
    const UNEXPLORED: Self = Self(Self::STABLE - 4);

    #[inline(always)]
    fn is_bed(self) -> bool {
        self.0 < MOST_BEDS as u32
    }
}

/// A roll against the coma, and where it leads if it fails and if it succeeds.
#[derive(Clone, Copy)]
struct Bed {
    chance: i32,
    exits: [Stage; 2],
}

struct Stay {
    row: u32,
    case: Case,
    key: TrialKey,
    seat: Seat,
    stage: Stage,
}

pub struct Infirmary<'b> {
    battle: &'b Battle,
    beds: Vec<Bed>,
    /// For each bed, what the core needs to go on from it, and whether its patient's side was beaten.
    sickbeds: Vec<(Sickbed, bool)>,
    known: FxHashMap<(Sickbed, bool), Stage>,
    admissions: FxHashMap<Patient, Stage>,
    stays: Vec<Stay>,
    /// The stays that have a roll to come.
    waiting: Vec<u32>,
    dice: Streams,
}

/// In a duel, a side is beaten when its one fighter is down.
fn is_beaten(patient: &Patient) -> bool {
    patient.hp <= 0
}

impl<'b> Infirmary<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        Self {
            battle,
            beds: Vec::new(),
            sickbeds: Vec::new(),
            known: FxHashMap::default(),
            admissions: FxHashMap::default(),
            stays: Vec::new(),
            waiting: Vec::new(),
            dice: Streams::new(battle.seats()),
        }
    }

    #[inline(always)]
    fn care(&self, fighter: usize, is_beaten: bool) -> &'b Treatment {
        &self.battle.treatments[fighter][usize::from(is_beaten)]
    }

    fn ward(&self, fighter: usize, is_beaten: bool) -> Ward<'b> {
        Ward { rules: &self.battle.rules, care: self.care(fighter, is_beaten), until: LAST_MINUTE }
    }

    #[inline(always)]
    fn days(&self, patient: &Patient, needs: &Needs, hp: i32) -> u32 {
        needs.days(&self.battle.rules, self.care(patient.fighter, is_beaten(patient)), hp)
    }

    /// Returns the days of recovery of one who is stable already. Any other stays until `discharge`.
    #[inline(always)]
    pub fn admit(&mut self, row: u32, key: TrialKey, case: Case) -> Option<u32> {
        let Case { patient, needs } = &case;
        if patient.is_stable() {
            return Some(self.days(patient, needs, patient.hp));
        }
        let stage = self.admissions.get(patient).copied().unwrap_or_else(|| self.explore_admission(*patient));
        self.stays.push(Stay { row, case, key, seat: self.battle.members[patient.fighter].seat, stage });
        None
    }

    /// Plays every stay to its end, and tells its row, its fighter and its days of recovery or its death.
    #[inline(always)]
    pub fn discharge(&mut self, mut tell: impl FnMut(usize, usize, Result<u32, Death>)) {
        self.make_rolls();
        for Stay { row, case: Case { patient, needs }, key, stage, .. } in &self.stays {
            let end = match *stage {
                Stage::BLED_OUT => Err(Death::Bleeding),
                Stage::NEVER_WOKE => Err(Death::Coma),
                Stage::FOR_CORE => {
                    let care = self.care(patient.fighter, is_beaten(patient));
                    self.dice.start(*key);
                    patient.recover(&self.battle.rules, care, *needs, &mut self.dice, &mut Silent)
                }
                Stage(stable) => Ok(self.days(patient, needs, (stable - Stage::STABLE) as i32)),
            };
            tell(*row as usize, patient.fighter, end);
        }
        self.stays.clear();
    }

    #[inline(always)]
    fn make_rolls(&mut self) {
        let (mut stays, mut waiting) = (std::mem::take(&mut self.stays), std::mem::take(&mut self.waiting));
        waiting.extend((0..stays.len() as u32).filter(|&stay| stays[stay as usize].stage.is_bed()));
        let mut turn = 0;
        while !waiting.is_empty() {
            turn += 1;
            // Those who stay are kept without a branch, which no processor could guess.
            let mut kept = 0;
            for index in 0..waiting.len() {
                let stay = &mut stays[waiting[index] as usize];
                let (from, bed) = (stay.stage, &self.beds[stay.stage.0 as usize]);
                let succeeds = stay.key.die(stay.seat, Roll::Coma, turn, 100) <= bed.chance;
                stay.stage = match bed.exits[usize::from(succeeds)] {
                    Stage::UNEXPLORED => self.explore_exit(from, succeeds),
                    stage => stage,
                };
                waiting[kept] = waiting[index];
                kept += usize::from(stay.stage.is_bed());
            }
            waiting.truncate(kept);
        }
        (self.stays, self.waiting) = (stays, waiting);
    }

    #[cold]
    fn explore_admission(&mut self, patient: Patient) -> Stage {
        if self.admissions.len() == MOST_BEDS {
            return Stage::FOR_CORE;
        }
        let (mut sickbed, is_beaten) = (Sickbed::new(patient), is_beaten(&patient));
        let next = sickbed.begin(self.ward(patient.fighter, is_beaten), &mut Silent);
        let stage = self.stage_of((sickbed, is_beaten), next);
        self.admissions.insert(patient, stage);
        stage
    }

    #[cold]
    fn explore_exit(&mut self, Stage(bed): Stage, succeeds: bool) -> Stage {
        let (mut sickbed, is_beaten) = self.sickbeds[bed as usize];
        let next = sickbed.after_roll(self.ward(sickbed.patient.fighter, is_beaten), succeeds, &mut Silent);
        let stage = self.stage_of((sickbed, is_beaten), next);
        self.beds[bed as usize].exits[usize::from(succeeds)] = stage;
        stage
    }

    fn stage_of(&mut self, sickbed: (Sickbed, bool), next: Next) -> Stage {
        match next {
            Next::Over(Course::Stable(_)) => Stage(Stage::STABLE + sickbed.0.patient.hp as u32),
            Next::Over(Course::Dead(Death::Bleeding)) => Stage::BLED_OUT,
            Next::Over(Course::Dead(Death::Coma)) => Stage::NEVER_WOKE,
            Next::Over(_) => Stage::FOR_CORE,
            Next::Roll { .. } if self.beds.len() == MOST_BEDS => {
                self.known.get(&sickbed).copied().unwrap_or(Stage::FOR_CORE)
            }
            Next::Roll { chance } => *self.known.entry(sickbed).or_insert_with(|| {
                self.beds.push(Bed { chance, exits: [Stage::UNEXPLORED; 2] });
                self.sickbeds.push(sickbed);
                Stage(self.beds.len() as u32 - 1)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::combat::Pools;
    use crate::sim::Cell;
    use crate::testing::*;

    #[test]
    fn courses_end_as_the_core_ends_them_even_when_the_graph_is_full() {
        let fighter = "hp=20;weapon={damage='1D6'}";
        let cell = Cell::new(&document(&duel_text("", fighter, fighter)).scenario, &stack("classic").rules);
        let battle = &cell.battles[0];
        let case = |row: usize| {
            let mut fresh = battle.profile(0).fresh;
            fresh.condition.pe = 9 + row as i32 % 199;
            fresh.case(0, &Pools { hp: -(row as i64 / 199 % i64::from(fresh.condition.pe)), ..Pools::default() }, 3)
        };
        let (mut infirmary, mut dice) = (Infirmary::new(battle), Streams::new(battle.seats()));
        for row in 0..20_000 {
            assert_eq!(infirmary.admit(row, TrialKey::new(1, row.into()), case(row as usize)), None);
        }
        let mut told = 0;
        infirmary.discharge(|row, _, end| {
            let Case { patient, needs } = case(row);
            dice.start(TrialKey::new(1, row as u64));
            assert_eq!(end, patient.recover(&battle.rules, &battle.treatments[0][1], needs, &mut dice, &mut Silent));
            told += 1;
        });
        assert_eq!((told, infirmary.beds.len()), (20_000, MOST_BEDS));
    }
}
