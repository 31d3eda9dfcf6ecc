//! Tending a side after a fight, and what becomes of each member.

use typed_index_collections::TiVec;

use super::clock::Coma;
use super::healers::use_healing_powers;
use super::outcome::mends_itself;
use super::{Case, DayEvent, Death, Outcome, Treatment};
use crate::combat::{Battle, Fight, Observer, Status};
use crate::dice::Roller;
use crate::ids::{FighterId, SideId};
use crate::notation::Minutes;

/// What follows one fight.
pub struct Aftermath {
    pub outcomes: TiVec<FighterId, Outcome>,
    pub(super) histories: TiVec<FighterId, History>,
    /// When a medic's roll gave each fighter first aid.
    pub(super) aided_at: TiVec<FighterId, Option<Minutes>>,
}

/// What the day's rests have left a fighter with, beyond its state in the fight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct History {
    pub coma: Coma,
    pub death: Option<Death>,
}

/// Who gives a side first aid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstAid {
    /// Whoever the scenario's `care` says.
    Arrives,
    ByMedics,
}

impl Aftermath {
    pub fn new(battle: &Battle) -> Self {
        Self {
            outcomes: battle.everyone().map(|_| Outcome::default()).collect(),
            histories: battle.everyone().map(|_| History::default()).collect(),
            aided_at: battle.everyone().map(|_| None).collect(),
        }
    }

    /// Follows a side's members to their recovery or their death.
    pub fn tend(
        &mut self,
        fight: &mut Fight<'_>,
        side: SideId,
        dice: &mut impl Roller,
        observer: &mut impl Observer<DayEvent>,
    ) {
        let rules = &*fight.battle.rules;
        self.tend_with(fight, side, dice, observer, |case, treatment, dice, observer| {
            Some(case.recover(rules, &treatment, dice, observer))
        });
    }

    /// The same, but `follow` gives each patient's days of recovery or its death, unless it leaves that for later.
    #[inline]
    pub fn tend_with<D: Roller, O: Observer<DayEvent>>(
        &mut self,
        fight: &mut Fight<'_>,
        side: SideId,
        dice: &mut D,
        observer: &mut O,
        mut follow: impl FnMut(Case, Treatment, &mut D, &mut O) -> Option<Result<u32, Death>>,
    ) {
        use_healing_powers(fight, side, dice, observer);
        let first_aid = self.give_first_aid(fight, side, Minutes::DAY, dice, observer);
        for fighter in fight.battle.sides[side].iter() {
            let mut outcome = self.outcome_before_care(fight, fighter);
            if mends_itself(fight, fighter) {
                outcome.recovery_days = Some(0);
                observer.see(DayEvent::MendsItself(fighter));
            } else if let Some(case) = self.case(fight, fighter) {
                let treatment = self.treatment(fight, fighter, first_aid);
                match follow(case, treatment, dice, observer) {
                    Some(Ok(days)) => outcome.recovery_days = Some(days),
                    Some(Err(death)) => outcome.death = Some(death),
                    None => {}
                }
            } else if fight.fighters[fighter].status == Status::Down {
                observer.see(DayEvent::CreatureLiesDown { fighter, dies: outcome.death.is_some() });
            }
            self.outcomes[fighter] = outcome;
        }
    }

    pub(super) fn outcome_before_care(&self, fight: &Fight<'_>, fighter: FighterId) -> Outcome {
        let outcome = Outcome::of(fight, fighter);
        Outcome { death: self.histories[fighter].death.or(outcome.death), ..outcome }
    }

    pub(super) fn case(&self, fight: &Fight<'_>, fighter: FighterId) -> Option<Case> {
        let mut case = Case::of(fight, fighter)?;
        case.patient.coma = self.histories[fighter].coma;
        Some(case)
    }

    pub(super) fn treatment(&self, fight: &Fight<'_>, fighter: FighterId, first_aid: FirstAid) -> Treatment {
        let battle = fight.battle;
        let side = battle.side(fighter);
        let care = &battle.encounter.sides[side].care;
        let first_aid_at = match first_aid {
            FirstAid::Arrives => care.first_aid_time(),
            FirstAid::ByMedics => self.aided_at[fighter],
        };
        Treatment::new(&battle.rules, care, first_aid_at, fight.is_beaten(side))
    }
}
