//! Shots, P.P.E. and I.S.P.: what is scarce goes where it is worth most, and in a day some is kept.

use typed_index_collections::TiSlice;

use super::attacks::Candidate;
use super::judge::View;
use crate::combat::{Ammo, Attack, Energy, Fight};
use crate::ids::{AttackId, FighterId, SideId, WeaponId};

/// The scarcest attack must be worth this share more than one that never runs dry.
const SCARCITY: f64 = 0.25;
/// With fights to come, the last of a supply must be worth this many times more, unless its owner is in danger.
const THRIFT: f64 = 3.0;

/// How often a fighter could still make an attack; `None` is no limit.
#[inline]
pub(super) fn attacks_left(fight: &Fight<'_>, fighter: FighterId, attack: &Attack) -> Option<u32> {
    let by_energy = fight.fighters[fighter].energy.times(attack.cost).map(|times| times as u32);
    let slot = fight.battle.ammo_slot(fighter, attack.weapon);
    let Ammo { loaded, clips } = fight.ammo[slot];
    if attack.shots == 0 || loaded == Ammo::UNLIMITED || clips == Ammo::UNLIMITED {
        return by_energy;
    }
    let attacks_in = |shots: u32| shots / u32::from(attack.shots);
    let payload = fight.battle.profile(fighter).sheet.weapons[attack.weapon].payload.unwrap_or(0);
    let in_part_used: u32 = fight.part_used_clips(slot).map(|(_, shots)| attacks_in(shots)).sum();
    let by_shots = attacks_in(payload).saturating_mul(clips).saturating_add(attacks_in(loaded) + in_part_used);
    Some(by_energy.map_or(by_shots, |times| times.min(by_shots)))
}

/// The share of some actions for which an attack would last.
#[inline]
pub(super) fn share_lasting(fight: &Fight<'_>, fighter: FighterId, attack: &Attack, actions: f64) -> f64 {
    let left = attacks_left(fight, fighter, attack);
    left.map_or(1.0, |left| (f64::from(left) * f64::from(attack.actions) / actions).min(1.0))
}

/// An attack that will run dry is worth only what it adds, while it lasts, to another weapon's that will not.
pub(super) fn mind_scarcity(attacks: &TiSlice<AttackId, Attack>, candidates: &mut [Candidate]) {
    for index in 0..candidates.len() {
        let Candidate { id, worth, lasts, .. } = candidates[index];
        if lasts < 1.0 {
            let is_fallback = |other: &&Candidate| other.lasts == 1.0 && attacks[other.id].weapon != attacks[id].weapon;
            let fallback = candidates.iter().filter(is_fallback).map(|other| other.worth).fold(0.0, f64::max);
            // It is made first, and harm that is done early spares the most.
            let early = lasts * (2.0 - lasts);
            let gain = worth - fallback * (1.0 + SCARCITY * (1.0 - lasts));
            candidates[index].worth = if gain > 0.0 { fallback + early * gain } else { fallback + gain }.max(0.0);
        }
    }
}

impl View<'_> {
    /// The actions of reloading that fall to each use of an attack, over the rest of the fight.
    #[inline]
    pub fn reloading(self, fighter: FighterId, attack: &Attack, actions_to_come: f64) -> f64 {
        let weapon = &self.fight.battle.profile(fighter).sheet.weapons[attack.weapon];
        let Some(payload) = weapon.payload.filter(|_| attack.shots > 0) else { return 0.0 };
        let ammo = self.fight.ammo[self.fight.battle.ammo_slot(fighter, attack.weapon)];
        if f64::from(ammo.loaded) >= (actions_to_come + 1.0) * f64::from(attack.shots) {
            return 0.0;
        }
        let [loaded, a_clip] = [ammo.loaded, payload].map(|shots| f64::from(shots / u32::from(attack.shots)));
        let uses = (actions_to_come / f64::from(attack.actions)).max(1.0);
        let reloads = ((uses - loaded) / a_clip.max(1.0)).max(if loaded == 0.0 { 1.0 } else { 0.0 });
        reloads.min(f64::from(ammo.clips)) / uses
    }

    /// How many times more something must be worth, for using up energy or a weapon's shots that later fights will want.
    #[inline]
    pub fn thrift(self, fighter: FighterId, cost: Energy, weapon: Option<WeaponId>) -> f64 {
        let Self { judge, fight } = self;
        let to_come = judge.playbook.known.fights_to_come as f64;
        if to_come == 0.0 || fight.battle.side(fighter) != SideId::First {
            return 1.0;
        }
        let sheet = &fight.battle.profile(fighter).sheet;
        let uses = |energy: Energy| energy.times(cost).map(f64::from);
        let of_energy = uses(fight.fighters[fighter].energy).zip(uses(sheet.energy));
        let of_shots = weapon.and_then(|weapon| {
            let own = &sheet.weapons[weapon];
            let (payload, clips) = own.payload.zip(own.clips)?;
            let ammo = fight.ammo[fight.battle.ammo_slot(fighter, weapon)];
            let shots = |loaded: u32, clips: u32| f64::from(loaded) + f64::from(clips) * f64::from(payload);
            Some((shots(ammo.loaded, ammo.clips), shots(payload, clips)))
        });
        let spent = of_energy.into_iter().chain(of_shots).map(|(left, all)| 1.0 - left / all).fold(0.0, f64::max);
        1.0 + THRIFT * spent * to_come / (to_come + 1.0) * (1.0 - self.risk(fighter))
    }
}
