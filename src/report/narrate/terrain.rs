//! Where fighters are: behind cover, overhead, or aboard a carrier.

use super::Narrator;
use crate::combat::{CoverEvent, CoverNeeds, CrewEvent};
use crate::ids::FighterId;
use crate::notation::{Feet, Unit};

impl Narrator<'_> {
    /// As a fight begins, for those who are not just standing in the open.
    pub(super) fn tell_positions(&mut self) {
        let battle = self.battle;
        for fighter in battle.everyone() {
            let fresh = &battle.profile(fighter).fresh;
            let height = (fresh.altitude > Feet(0)).then(|| format!("{} up", fresh.altitude));
            let cover = fresh.cover.filter(|cover| cover.actions_away == 0).map(|_| "behind cover".to_owned());
            let places: Vec<String> = match battle.members[fighter].carrier {
                Some(carrier) => vec![format!("aboard {}", self.name(carrier))],
                None => height.into_iter().chain(cover).collect(),
            };
            if !places.is_empty() {
                self.line(format!("{} is {}.", self.name(fighter), places.join(", ")));
            }
        }
    }

    pub(super) fn tell_cover(&mut self, fighter: FighterId, event: CoverEvent) {
        let name = self.name(fighter);
        match event {
            CoverEvent::Approaches { has_arrived: false } => self.line(format!("{name} makes for cover.")),
            CoverEvent::Approaches { has_arrived: true } => self.line(format!("{name} gets behind cover.")),
            CoverEvent::Stops { needs: CoverNeeds::Total(needs) } => {
                self.also(format!("It needed {needs}, and hits the cover."))
            }
            CoverEvent::Stops { needs: CoverNeeds::CalledShot } => {
                self.also("Only a called shot that makes its mark gets past, so it hits the cover.".to_owned())
            }
            CoverEvent::Wears { rolled, left } => {
                let state = if left == 0 {
                    "is destroyed".to_owned()
                } else {
                    format!("has {} left", self.figure(left, Unit::Mega))
                };
                self.also(format!(
                    "{} rolls {rolled}. The cover {state}.",
                    self.battle.attack(self.strike).totals.dice
                ));
            }
            CoverEvent::Leaves => self.also("It has left its cover.".to_owned()),
        }
    }

    pub(super) fn tell_crew(&mut self, rider: FighterId, event: CrewEvent) {
        let what = match event {
            CrewEvent::Dismounts => "climbs out, and is on foot",
            CrewEvent::IsCarriedOff => "is carried off with it",
        };
        self.line(format!("{} {what}.", self.name(rider)));
    }
}
