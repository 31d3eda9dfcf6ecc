//! One encounter under one set of rules, with all that can be worked out before the first trial.

use std::ops::Range;
use std::sync::Arc;

use super::combatant::Marks;
use super::protection::Protection;
use super::tactics::Matchup;
use super::{Ammo, Attack, Combatant, Condition, Encounter, Fighter, Footing, Points, Pools, Side, Status, Treatment};
use crate::dice::{D10, Distribution, Seat};
use crate::notation::Feet;
use crate::rules::Rules;

/// What identical fighters on one side share.
#[derive(Clone, Debug)]
pub struct Profile {
    pub sheet: Fighter,
    pub side: usize,
    pub protection: Protection,
    pub attacks: Vec<Attack>,
    /// Hit Points and S.D.C., if either is rolled for each trial.
    pub rolled_pools: Option<[Distribution; 2]>,
    pub regeneration: Option<Distribution>,
    /// As it enters the fight; rolled pools stand at their means.
    pub fresh: Combatant,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub profile: Arc<Profile>,
    /// The profile's place among the battle's.
    pub kind: usize,
    pub side: usize,
    pub seat: Seat,
    /// Where its weapons' ammunition starts in the fight's list.
    pub first_ammo: usize,
}

#[derive(Debug)]
pub struct Battle {
    pub rules: Arc<Rules>,
    pub encounter: Encounter,
    pub profiles: Vec<Arc<Profile>>,
    /// The first side's fighters, then the second's.
    pub members: Vec<Member>,
    pub names: Vec<String>,
    pub sides: [Range<usize>; 2],
    pub fresh_ammo: Vec<Ammo>,
    pub hazard_totals: Vec<Distribution>,
    /// Whether surprise, Horror Factors, hazards, reinforcements or rolled pools come into it.
    pub has_circumstances: bool,
    /// Whether anyone regenerates or casts a force field.
    pub has_upkeep: bool,
    pub has_medics: bool,
    /// For each side with no medic standing, its care if it is not beaten and if it is.
    pub treatments: [[Treatment; 2]; 2],
    /// Whether anyone may flee or retreat.
    pub has_flight: bool,
    /// One against one, with no circumstances, flight or spells.
    pub is_plain_duel: bool,
    /// For each pair of profiles, worked out when first needed.
    pub(super) matchups: Vec<Matchup>,
}

impl Profile {
    fn new(sheet: &Fighter, kind: usize, side: usize, encounter: &Encounter, rules: &Rules) -> Self {
        let protection = Protection::new(sheet, rules);
        let body = &sheet.body;
        let pools = [&body.hp, &body.sdc].map(Distribution::of);
        let armor = sheet.armor.map_or(0, |armor| Points::from(armor.left) * rules.points_in(armor.unit));
        let fresh = Combatant {
            kind: kind as u16,
            is_on_first_side: side == 0,
            targeting: sheet.tactics.target,
            footing: Footing { position: if side == 0 { Feet(0) } else { encounter.distance }, ..Footing::default() },
            status: if sheet.arrives > 1 { Status::Awaited } else { Status::Standing },
            pools: Pools { field: protection.field, armor, helmet: protection.helmet, sdc: 0, hp: 0 },
            hp_most: 0,
            sdc_most: 0,
            armor_at_start: armor,
            condition: Condition::unhurt(sheet),
            wounds: Default::default(),
            coma: Default::default(),
            marks: Marks { casts_left: sheet.cast_field.map_or(0, |field| field.uses), ..Marks::default() },
            shots: 0,
            injuries: [0; 2],
        };
        let means = [0, 1].map(|pool| pools[pool].mean().round() as i32);
        let mut profile = Self {
            sheet: sheet.clone(),
            side,
            protection,
            attacks: Attack::all(sheet, rules, encounter.conditions),
            rolled_pools: (body.hp.as_fixed().is_none() || body.sdc.as_fixed().is_none()).then_some(pools),
            regeneration: body.regenerates.as_ref().map(Distribution::of),
            fresh,
        };
        profile.fresh = profile.with_body(rules, means);
        profile
    }

    /// The fresh fighter with the given Hit Points and S.D.C.
    pub(super) fn with_body(&self, rules: &Rules, [hp, sdc]: [i32; 2]) -> Combatant {
        let body = &self.sheet.body;
        let points = |figure: i32| Points::from(figure) * rules.points_in(body.unit);
        let left = |most: i32, left: Option<i32>| points(left.map_or(most, |left| left.min(most)));
        let pools = Pools { hp: left(hp, body.hp_left), sdc: left(sdc, body.sdc_left), ..self.fresh.pools };
        Combatant { pools, hp_most: points(hp), sdc_most: points(sdc), ..self.fresh }
    }

    /// The points that a creature regains from a roll, with `missing` points to regain.
    #[inline]
    pub fn regained(&self, rules: &Rules, rolled: i32, missing: Points) -> Points {
        (Points::from(rolled.max(0)) * rules.mdc_ratio).min(missing)
    }

    /// Standing, down or dead, for these Hit Points and this P.E.
    #[inline]
    pub fn status(&self, rules: &Rules, hp: Points, pe: i32) -> Status {
        match hp {
            1.. => Status::Standing,
            _ if hp >= self.least_alive(rules, pe) => Status::Down,
            _ => Status::Dead,
        }
    }

    /// The fewest Hit Points at which it is alive, with this P.E.
    #[inline]
    pub fn least_alive(&self, rules: &Rules, pe: i32) -> Points {
        -Points::from(pe) * rules.points_in(self.protection.body_unit)
    }
}

impl Battle {
    /// `fight` is the encounter's place in its day, which gives it dice of its own.
    pub fn new(encounter: &Encounter, fight: usize, rules: &Arc<Rules>) -> Self {
        let mut profiles: Vec<Arc<Profile>> = Vec::new();
        let mut members: Vec<Member> = Vec::new();
        let mut fresh_ammo: Vec<Ammo> = Vec::new();
        for (side, listed) in encounter.sides.iter().enumerate() {
            for (entry, (sheet, names)) in
                listed.fighters.iter().enumerate().filter(|(_, (_, names))| !names.is_empty())
            {
                let known = profiles.iter().position(|profile| profile.side == side && profile.sheet == *sheet);
                let profile = known.unwrap_or_else(|| {
                    profiles.push(Arc::new(Profile::new(sheet, profiles.len(), side, encounter, rules)));
                    profiles.len() - 1
                });
                for copy in 0..names.len() {
                    members.push(Member {
                        profile: Arc::clone(&profiles[profile]),
                        kind: profile,
                        side,
                        seat: Seat::new(fight, side, entry, copy),
                        first_ammo: fresh_ammo.len(),
                    });
                    fresh_ammo.extend(sheet.weapons.iter().map(Ammo::of));
                }
            }
        }
        let first_side = encounter.sides[0].names().count();
        let is_unusual = |profile: &Arc<Profile>| {
            profile.rolled_pools.is_some() || profile.sheet.horror_factor.is_some() || profile.sheet.arrives > 1
        };
        let d10 = if rules.d10_zero { D10::ZeroToNine } else { D10::OneToTen };
        let mut battle = Self {
            rules: Arc::clone(rules),
            encounter: encounter.clone(),
            names: encounter.sides.iter().flat_map(|side| side.names().cloned()).collect(),
            sides: [0..first_side, first_side..members.len()],
            has_circumstances: !encounter.hazards.is_empty()
                || encounter.sides.iter().any(|side| side.surprise.is_some())
                || profiles.iter().any(is_unusual),
            has_upkeep: profiles
                .iter()
                .any(|profile| profile.regeneration.is_some() || profile.sheet.cast_field.is_some()),
            has_flight: encounter.sides.iter().any(|side| side.retreat_at.is_some())
                || profiles.iter().any(|profile| profile.sheet.tactics.flee_below > 0),
            is_plain_duel: false,
            treatments: encounter.sides.each_ref().map(|Side { care, .. }| {
                [false, true].map(|is_beaten| Treatment::new(rules, care, care.first_aid_time(), is_beaten))
            }),
            has_medics: profiles.iter().any(|profile| profile.sheet.first_aid.is_some()),
            matchups: (0..profiles.len().pow(2)).map(|_| Matchup::default()).collect(),
            hazard_totals: encounter
                .hazards
                .iter()
                .map(|hazard| Distribution::reading(&hazard.damage.dice, d10))
                .collect(),
            profiles,
            members,
            fresh_ammo,
        };
        battle.is_plain_duel = battle.members.len() == 2
            && !(battle.has_circumstances || battle.has_flight)
            && battle.profiles.iter().all(|profile| profile.sheet.cast_field.is_none());
        battle.draw_weapons();
        battle
    }

    /// Gives each fighter the weapon that it means to use first; only pain cares which.
    fn draw_weapons(&mut self) {
        for own in (0..self.profiles.len()).filter(|_| self.rules.pain_penalty > 0) {
            let foe = self.members[self.sides[1 - self.profiles[own].side].start].kind;
            let first = self.plan(own, foe).at(self.encounter.distance).first().copied();
            let weight = first.map(|choice| self.profiles[own].attacks[choice.attack].weight);
            Arc::make_mut(&mut self.profiles[own]).fresh.footing.weight = weight.unwrap_or_default();
        }
        self.members.iter_mut().for_each(|member| member.profile = Arc::clone(&self.profiles[member.kind]));
    }

    #[inline(always)]
    pub fn profile(&self, fighter: usize) -> &Profile {
        &self.members[fighter].profile
    }

    /// The first fighter with a profile.
    pub fn first_of(&self, profile: usize) -> Option<usize> {
        self.members.iter().position(|member| member.kind == profile)
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> {
        self.members.iter().map(|member| member.seat)
    }
}
