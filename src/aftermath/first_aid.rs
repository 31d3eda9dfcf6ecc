//! Field first aid: each standing medic rolls once a minute, for the patient with the fewest Hit Points.

use super::care::FirstAid;
use super::outcome::mends_itself;
use super::{Aftermath, DayEvent, Treatment};
use crate::combat::{Fight, Observer, Points, SKILL_EXPERIENCE, Status, skill_roll};
use crate::dice::{Roll, Roller};
use crate::ids::{FighterId, SideId};
use crate::notation::Minutes;

/// A standing fighter's chance, after its injuries.
fn skill(fight: &Fight<'_>, fighter: FighterId) -> Option<i32> {
    let skill = fight.battle.profile(fighter).sheet.first_aid.filter(|_| fight.stands(fighter))?;
    Some(skill + fight.fighters[fighter].condition.skills)
}

impl Aftermath {
    /// Notes when each patient gets first aid from a medic, if the side relies on them. They give up at `until`.
    pub(super) fn give_first_aid(
        &mut self,
        fight: &mut Fight<'_>,
        side: SideId,
        until: Minutes,
        dice: &mut impl Roller,
        observer: &mut impl Observer<DayEvent>,
    ) -> FirstAid {
        let battle = fight.battle;
        let members = battle.sides[side];
        let care = &battle.encounter.sides[side].care;
        if !care.is_left_to_medics() || members.iter().all(|fighter| skill(fight, fighter).is_none()) {
            return FirstAid::Arrives;
        }
        for fighter in members.iter() {
            self.aided_at[fighter] = None;
        }
        let relieved_at = Treatment::new(&battle.rules, care, None, false).first_aid_at;
        for minute in (1..=until.0).take_while(|&minute| minute < relieved_at).map(Minutes) {
            let mut has_rolled = false;
            for medic in members.iter() {
                let is_awake = self.hp_at(minute, fight, medic) > 0;
                let Some(skill) = skill(fight, medic).filter(|_| is_awake) else { continue };
                let waiting = members.iter().filter(|&fighter| self.needs_aid(minute, fight, fighter));
                let Some(patient) = waiting.min_by_key(|&fighter| self.hp_at(minute, fight, fighter)) else { break };

                let succeeds = skill_roll(skill, medic, Roll::FirstAid, dice);
                observer.see(DayEvent::FirstAidRoll { medic, patient, minute, succeeds });
                self.aided_at[patient] = succeeds.then_some(minute);
                fight.experience[side] += SKILL_EXPERIENCE;
                has_rolled = true;
            }
            if !has_rolled {
                break;
            }
        }
        FirstAid::ByMedics
    }

    /// Where bleeding alone has taken a fighter by some minute.
    fn hp_at(&self, minute: Minutes, fight: &Fight<'_>, fighter: FighterId) -> Points {
        let state = &fight.fighters[fighter];
        let bled_for = self.aided_at[fighter].unwrap_or(minute);
        state.pools.hp - Points::from(state.wounds.each_minute()) * Points::from(bled_for.0)
    }

    fn needs_aid(&self, minute: Minutes, fight: &Fight<'_>, fighter: FighterId) -> bool {
        let state = &fight.fighters[fighter];
        let has_bled_out = self.hp_at(minute, fight, fighter) < -Points::from(state.condition.pe);
        let is_alive = state.status != Status::Dead && !has_bled_out;
        let is_in_danger = state.wounds.each_minute() > 0 || state.pools.hp <= 0;
        let can_be_aided = fight.battle.profile(fighter).is_flesh() && !mends_itself(fight, fighter);
        can_be_aided && is_alive && is_in_danger && self.aided_at[fighter].is_none()
    }
}
