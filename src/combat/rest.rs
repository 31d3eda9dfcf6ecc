//! A rest between fights: healing, recharging e-clips, and what is carried into the next fight.

use super::combatant::Marks;
use super::{Ammo, Combatant, Condition, Event, Fight, Observer, Points, Status};
use crate::notation::Minutes;
use crate::rules::EclipRecharge;

const CHARGE: Minutes = Minutes(15);
const ROUNDS_A_MINUTE: f64 = 4.0;

/// The first side's work on its e-clips over a day.
#[derive(Clone, Debug, Default)]
pub struct Charging {
    /// For each weapon, the recharges so far.
    pub recharges: Vec<u32>,
    pub operator_time: Minutes,
}

impl Fight<'_> {
    /// Whole days of healing for one who is awake and not bleeding.
    pub(super) fn heal(&mut self, fighter: usize, days: u32, is_professional: bool) {
        if days == 0 {
            return;
        }
        let (rules, state) = (&*self.battle.rules, &mut self.fighters[fighter]);
        let (hp, sdc) = rules.healing(is_professional).regained(days);
        state.pools.hp = (state.pools.hp + Points::from(hp)).min(state.hp_most);
        state.pools.sdc = (state.pools.sdc + Points::from(sdc)).min(state.sdc_most);
        state.condition = Condition::unhurt(&self.battle.profile(fighter).sheet);
        self.injuries.retain_mut(|injury| {
            if injury.fighter != fighter {
                return true;
            }
            injury.days = injury.days.saturating_sub(days);
            if injury.days > 0 {
                state.condition.suffer(
                    rules,
                    &rules.injury_table(injury.severity).rows()[injury.row].1,
                    &injury.rolled,
                );
            }
            injury.days > 0
        });
    }

    /// Takes over the first side as it stands after the last fight and its rest.
    pub(super) fn carry_over(&mut self, last: &Fight<'_>) {
        let (battle, party) = (self.battle, self.battle.sides[0].clone());
        for fighter in party.clone() {
            let (profile, was) = (battle.profile(fighter), &last.fighters[fighter]);
            let mut state = Combatant {
                kind: profile.fresh.kind,
                footing: profile.fresh.footing,
                status: if was.status.is_down() { was.status } else { Status::Standing },
                armor_at_start: was.pools.armor,
                marks: Marks { casts_left: was.marks.casts_left, died: was.marks.died, ..Marks::default() },
                shots: 0,
                injuries: [0; 2],
                ..*was
            };
            if was.marks.field_until > 0 {
                state.pools.field = 0;
            }
            if let Some(totals) = profile.regeneration.as_ref().filter(|_| state.status == Status::Standing) {
                let mean = totals.mean() * ROUNDS_A_MINUTE * f64::from(battle.encounter.rest.0);
                state.pools.hp += profile.regained(&battle.rules, mean as i32, state.hp_most - state.pools.hp);
            }
            self.fighters[fighter] = state;
        }
        let weapons = battle.members[party.end].first_ammo;
        self.ammo[..weapons].copy_from_slice(&last.ammo[..weapons]);
        self.injuries.extend(last.injuries.iter().filter(|injury| party.contains(&injury.fighter)));
        self.muster();
    }

    /// Recharges the first side's e-clips in the rest before this fight, and loads its weapons.
    ///
    /// Weapons take turns at the chargers. A weapon's clips are used in rotation, so its first
    /// recharges, as many as it has clips, are each some clip's first.
    pub(super) fn rearm(&mut self, charging: &mut Charging, observer: &mut impl Observer) {
        let battle = self.battle;
        let standing = || self.ranks[0].standing.iter().map(|&fighter| usize::from(fighter));
        let weapons = || {
            standing().flat_map(|fighter| {
                let weapons = battle.profile(fighter).sheet.weapons.iter().enumerate();
                weapons.map(move |(index, weapon)| (fighter, index, weapon, battle.members[fighter].first_ammo + index))
            })
        };
        let periods = battle.encounter.rest.0 / CHARGE.0;
        let mut charges = periods * battle.encounter.sides[0].chargers;
        let mut watches =
            periods * standing().filter(|&fighter| battle.profile(fighter).sheet.is_operator).count() as u32;
        loop {
            let charges_before = charges;
            for (fighter, index, weapon, slot) in weapons().filter(|(_, _, weapon, _)| weapon.is_eclip) {
                let (Some(payload), Some(clips), ammo) = (weapon.payload, weapon.clips, &mut self.ammo[slot]) else {
                    continue;
                };
                let is_attended =
                    battle.rules.eclip_recharge == EclipRecharge::Attended && charging.recharges[slot] > clips;
                if charges == 0 || (is_attended && watches == 0) || (ammo.clips == clips && ammo.loaded == payload) {
                    continue;
                }
                if ammo.clips < clips {
                    ammo.clips += 1
                } else {
                    ammo.loaded = payload
                }
                (charges, watches) = (charges - 1, watches - u32::from(is_attended));
                charging.recharges[slot] += 1;
                charging.operator_time.0 += CHARGE.0 * u32::from(is_attended);
                observer.see(Event::Recharges { fighter, weapon: index, is_attended });
            }
            if charges == charges_before {
                break;
            }
        }
        for (_, _, weapon, slot) in weapons() {
            let ammo = &mut self.ammo[slot];
            // Nobody throws away a part-used clip that cannot be replaced.
            if ammo.clips == Ammo::UNLIMITED || (ammo.loaded == 0 && ammo.clips > 0) {
                ammo.reload(weapon);
            }
        }
    }
}
