//! Spells and psionics, what they cost, and saves against them.

use super::{Narrator, result, sum};
use crate::combat::{Energy, Healed, PowerEvent, Save, SaveRoll};
use crate::ids::{FighterId, PowerId};
use crate::limits;
use crate::words::{counted, grouped, listed};

/// "7 P.P.E.", or both pools: those that `pools` has any of.
fn energy_words(energy: Energy, pools: Energy) -> String {
    let both = [(energy.ppe, pools.ppe, "P.P.E."), (energy.isp, pools.isp, "I.S.P.")];
    let used = both.into_iter().filter(|&(_, pool, _)| pool > 0);
    listed(&used.map(|(points, _, name)| format!("{} {name}", grouped(points))).collect::<Vec<String>>(), "and")
}

/// To follow the name of a weapon or a power.
pub(super) fn for_cost(cost: Energy) -> String {
    if cost == Energy::NONE { String::new() } else { format!(", for {}", energy_words(cost, cost)) }
}

impl Narrator<'_> {
    /// With no final stop of its own, since a sentence ends on it.
    pub(super) fn power_with_cost(&self, fighter: FighterId, power: PowerId) -> String {
        let power = &self.battle.profile(fighter).sheet.powers[power];
        format!("{}{}", power.name, for_cost(power.cost).trim_end_matches('.'))
    }

    pub(super) fn tell_power(&mut self, fighter: FighterId, event: PowerEvent) {
        let name = self.name(fighter);
        let powers = &self.battle.profile(fighter).sheet.powers;
        match event {
            PowerEvent::Prepares { power, spent } => {
                self.line(format!("{name} works on {} ({spent} of {}).", powers[power].name, powers[power].actions));
            }
            PowerEvent::Uses { power, left } => {
                self.line(format!("{name} uses {}.", self.power_with_cost(fighter, power)));
                if powers[power].cost != Energy::NONE {
                    self.also(format!("({} left)", energy_words(left, powers[power].cost)));
                }
            }
            PowerEvent::Fizzles(power) => {
                self.line(format!("{name} has nobody left to use {} on.", powers[power].name))
            }
            PowerEvent::Shielded { mdc, rounds } => {
                let time =
                    if rounds == limits::ROUNDS as u32 { "the fight".to_owned() } else { counted(rounds, "round") };
                self.also(format!("{name} has a force field of {} M.D.C. for {time}.", grouped(mdc)));
            }
            PowerEvent::Healed(healed) => self.tell_healing(fighter, healed),
        }
    }

    pub(super) fn tell_healing(&mut self, patient: FighterId, Healed { hp, sdc, pools }: Healed) {
        let wakes = if pools.hp > 0 && pools.hp - hp <= 0 { ", and wakes" } else { "" };
        let gained = format!("{sdc} S.D.C. and {}", counted(hp, "Hit Point"));
        self.also(format!("{} regains {gained}, to {}{wakes}.", self.name(patient), self.body(patient, &pools)));
    }

    pub(super) fn tell_save(&mut self, fighter: FighterId, save: Save, [die, total]: [i32; 2]) {
        let what =
            if save.roll == SaveRoll::Dodge { "dodge".to_owned() } else { format!("save against {}", save.roll) };
        let outcome = result(total >= save.needs);
        self.also(format!(
            "{} needs {} to {what}: {}, which {outcome}.",
            self.name(fighter),
            save.needs,
            sum(die, total)
        ));
    }

    pub(super) fn tell_energy(&mut self, fighter: FighterId, energy: Energy) {
        let pools = self.battle.profile(fighter).sheet.energy;
        self.line(format!("{} is back to {}", self.name(fighter), energy_words(energy, pools)));
    }
}
