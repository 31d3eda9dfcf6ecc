//! After the fight: who gets first aid when, and what becomes of each fighter.

use super::checks::SKILL_EXPERIENCE;
use super::harm::Suffered;
use super::patient::Course;
use super::{Combatant, Death, Event, Fight, Needs, Observer, Outcome, Patient, Pools, Status, Treatment, skill_roll};
use crate::dice::{Roll, Roller};
use crate::notation::{Minutes, Unit};

/// A living fighter of flesh and blood, and what it must regain.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub patient: Patient,
    pub needs: Needs,
}

impl Combatant {
    /// As the fight left it, before any care.
    #[inline(always)]
    pub fn outcome(&self) -> Outcome {
        Outcome {
            is_down: self.status.is_down(),
            has_fled: self.status == Status::Fled,
            death: (self.status == Status::Dead).then_some(self.marks.died.unwrap_or(Death::InFight)),
            armor_lost: (self.armor_at_start - self.pools.armor) as u32,
            shots: self.shots,
            injuries: self.injuries,
            recovery_days: None,
        }
    }

    #[inline]
    pub fn patient(&self, fighter: usize) -> Patient {
        Patient { fighter, hp: self.pools.hp as i32, pe: self.condition.pe, wounds: self.wounds, coma: self.coma }
    }

    /// Its case, were it left with these pools.
    #[inline(always)]
    pub fn case(&self, fighter: usize, pools: &Pools, injury_days: u32) -> Case {
        Case {
            patient: Patient { hp: pools.hp as i32, ..self.patient(fighter) },
            needs: Needs { hp_most: self.hp_most as u32, sdc_lost: (self.sdc_most - pools.sdc) as u32, injury_days },
        }
    }
}

impl Fight<'_> {
    /// Plays the whole aftermath of a last fight, and writes everyone's outcome.
    #[inline(always)]
    pub fn tend_all(&mut self, outcomes: &mut [Outcome], dice: &mut impl Roller, observer: &mut impl Observer) {
        self.tend(0, outcomes, dice, observer);
        self.tend(1, outcomes, dice, observer);
    }

    /// Plays one side's aftermath to its end, and writes its fighters' outcomes.
    #[inline(always)]
    pub fn tend(
        &mut self,
        side: usize,
        outcomes: &mut [Outcome],
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let has_medic = self.relies_on_medics(side) && self.give_field_first_aid(side, None, dice, observer);
        for fighter in self.battle.sides[side].clone() {
            let outcome = &mut outcomes[fighter];
            *outcome = self.fighters[fighter].outcome();
            if let Some(Case { patient, needs }) = self.case(fighter) {
                let (rules, treatment) = (&*self.battle.rules, self.treatment(side, fighter, has_medic));
                let course = patient.recover(rules, &treatment, needs, dice, observer);
                (outcome.death, outcome.recovery_days) = (course.err(), course.ok());
            }
        }
    }

    /// Plays the first side's aftermath through a rest, and writes its fighters' outcomes.
    pub fn rest(
        &mut self,
        rest: Minutes,
        outcomes: &mut [Outcome],
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let has_medic = self.relies_on_medics(0) && self.give_field_first_aid(0, Some(rest), dice, observer);
        for fighter in self.battle.sides[0].clone() {
            outcomes[fighter] = self.fighters[fighter].outcome();
            if !self.is_patient(fighter) {
                continue;
            }
            let (treatment, state) = (self.treatment(0, fighter, has_medic), &mut self.fighters[fighter]);
            let mut patient = state.patient(fighter);
            let course = patient.convalesce(&self.battle.rules, &treatment, rest, dice, observer);
            (state.pools.hp, state.wounds, state.coma) = (patient.hp.into(), patient.wounds, patient.coma);
            state.status = if patient.hp > 0 { Status::Standing } else { Status::Down };
            match course {
                Course::Dead(death) => {
                    (state.status, state.marks.died, outcomes[fighter].death) = (Status::Dead, Some(death), Some(death))
                }
                Course::Stable(since) => {
                    self.heal(fighter, (rest.0 - since.0) / Minutes::DAY.0, treatment.is_professional())
                }
                Course::Unstable => {}
            }
        }
    }

    #[inline(always)]
    fn is_patient(&self, fighter: usize) -> bool {
        self.fighters[fighter].status != Status::Dead && self.battle.profile(fighter).protection.body_unit == Unit::Sdc
    }

    #[inline(always)]
    pub fn case(&self, fighter: usize) -> Option<Case> {
        if !self.is_patient(fighter) {
            return None;
        }
        let state = &self.fighters[fighter];
        let days = |injury: &Suffered| if injury.fighter == fighter { injury.days } else { 0 };
        Some(state.case(fighter, &state.pools, self.injuries.iter().fold(0, |most, injury| most.max(days(injury)))))
    }

    #[inline(always)]
    fn treatment(&self, side: usize, fighter: usize, has_medic: bool) -> Treatment {
        let (battle, is_beaten) = (self.battle, self.ranks[side].down == self.battle.sides[side].len());
        if !has_medic {
            return battle.treatments[side][usize::from(is_beaten)];
        }
        Treatment::new(
            &battle.rules,
            &battle.encounter.sides[side].care,
            self.fighters[fighter].marks.aided_at,
            is_beaten,
        )
    }

    #[inline(always)]
    fn relies_on_medics(&self, side: usize) -> bool {
        self.battle.has_medics && self.battle.encounter.sides[side].care.is_left_to_medics()
    }

    /// The side's medics roll each minute, and mark when each patient gets first aid. Patients are
    /// ranked by where bleeding alone has taken them. Returns whether there is a medic.
    #[cold]
    fn give_field_first_aid(
        &mut self,
        side: usize,
        rest: Option<Minutes>,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> bool {
        let (battle, members) = (self.battle, self.battle.sides[side].clone());
        let skill = |fighter: usize, state: &Combatant| {
            Some(
                battle.profile(fighter).sheet.first_aid.filter(|_| state.status == Status::Standing)?
                    + state.condition.skills,
            )
        };
        if !members.clone().any(|fighter| skill(fighter, &self.fighters[fighter]).is_some()) {
            return false;
        }
        let care = &battle.encounter.sides[side].care;
        // Care that arrives takes over, and nobody keeps trying for more than a day.
        let relieved_at = Treatment::new(&battle.rules, care, None, false).first_aid_at.saturating_sub(1);
        for minute in 1..=relieved_at.min(rest.unwrap_or(Minutes::DAY).min(Minutes::DAY).0) {
            let hp = |state: &Combatant| {
                let bled_for = state.marks.aided_at.map_or(minute, |aided| aided.0);
                state.pools.hp - i64::from(state.wounds.each_minute()) * i64::from(bled_for)
            };
            let needs_aid = |fighter: usize, state: &Combatant| {
                battle.profile(fighter).protection.body_unit == Unit::Sdc
                    && state.status != Status::Dead
                    && state.marks.aided_at.is_none()
                    && hp(state) >= -i64::from(state.condition.pe)
                    && (state.wounds.each_minute() > 0 || state.pools.hp <= 0)
            };
            let mut has_rolled = false;
            for medic in members.clone() {
                let Some(skill) = skill(medic, &self.fighters[medic]).filter(|_| hp(&self.fighters[medic]) > 0) else {
                    continue;
                };
                let waiting = members.clone().filter(|&fighter| needs_aid(fighter, &self.fighters[fighter]));
                let Some(patient) = waiting.min_by_key(|&fighter| hp(&self.fighters[fighter])) else { break };
                let succeeds = skill_roll(skill, medic, Roll::FirstAid, dice);
                observer.see(Event::FirstAidRoll { medic, patient, minute: Minutes(minute), succeeds });
                self.fighters[patient].marks.aided_at = succeeds.then_some(Minutes(minute));
                self.experience[side] += SKILL_EXPERIENCE;
                has_rolled = true;
            }
            if !has_rolled {
                break;
            }
        }
        true
    }
}
