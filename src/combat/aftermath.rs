//! After the fight: who gets first aid when, and what becomes of each fighter.

use super::checks::SKILL_EXPERIENCE;
use super::patient::Course;
use super::{Combatant, Death, Event, Fight, Observer, Outcome, Patient, Status, Treatment, skill_roll};
use crate::dice::{Roll, Roller};
use crate::notation::{Minutes, Unit};

impl Combatant {
    #[inline]
    pub fn patient(&self, fighter: usize) -> Patient {
        Patient { fighter, hp: self.pools.hp as i32, pe: self.condition.pe, wounds: self.wounds, coma: self.coma }
    }
}

impl Fight<'_> {
    /// Plays one side's aftermath, to its end or through a rest, and writes its fighters' outcomes.
    pub fn tend(
        &mut self,
        side: usize,
        rest: Option<Minutes>,
        outcomes: &mut [Outcome],
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let (battle, rules) = (self.battle, &*self.battle.rules);
        let (members, care) = (battle.sides[side].clone(), &battle.encounter.sides[side].care);
        let is_beaten = self.ranks[side].down == members.len();
        let has_medic =
            battle.has_medics && care.is_left_to_medics() && self.give_field_first_aid(side, rest, dice, observer);
        for fighter in members {
            let state = &self.fighters[fighter];
            let outcome = &mut outcomes[fighter];
            *outcome = Outcome {
                is_down: state.status.is_down(),
                has_fled: state.status == Status::Fled,
                death: (state.status == Status::Dead).then_some(state.marks.died.unwrap_or(Death::InFight)),
                armor_lost: (state.armor_at_start - state.pools.armor) as u32,
                shots: state.shots,
                injuries: state.injuries,
                recovery_days: None,
            };
            if state.status == Status::Dead || battle.profile(fighter).protection.body_unit == Unit::Mega {
                continue;
            }
            let first_aid = if has_medic { state.marks.aided_at } else { care.first_aid_time() };
            let (treatment, mut patient) = (Treatment::new(rules, care, first_aid, is_beaten), state.patient(fighter));
            let Some(rest) = rest else {
                let injuries = self.injuries.iter().filter(|injury| injury.fighter == fighter);
                let injury_days = injuries.map(|injury| injury.days).max().unwrap_or(0);
                let needs = [state.hp_most as u32, (state.sdc_most - state.pools.sdc) as u32, injury_days];
                let course = patient.recover(rules, &treatment, needs, dice, observer);
                (outcome.death, outcome.recovery_days) = (course.err(), course.ok());
                continue;
            };
            let course = patient.convalesce(rules, &treatment, rest, dice, observer);
            let state = &mut self.fighters[fighter];
            (state.pools.hp, state.wounds, state.coma) = (patient.hp.into(), patient.wounds, patient.coma);
            state.status = if patient.hp > 0 { Status::Standing } else { Status::Down };
            match course {
                Course::Dead(death) => {
                    (state.status, state.marks.died, outcome.death) = (Status::Dead, Some(death), Some(death))
                }
                Course::Stable(since) => {
                    self.heal(fighter, (rest.0 - since.0) / Minutes::DAY.0, treatment.is_professional())
                }
                Course::Unstable => {}
            }
        }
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
