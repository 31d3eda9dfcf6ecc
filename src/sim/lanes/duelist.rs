//! One fighter's constants, in the form that the lanes use.

use crate::combat::{Battle, Points, Silent, Status, Treatment};
use crate::dice::{Seat, Streams};
use crate::notation::Unit;

pub struct Duelist {
    pub seat: Seat,
    pub initiative: i32,
    /// At the start, in the order of `rows::LAYERS`.
    pub layers: [i32; 3],
    pub body: i32,
    /// Body points beyond these are S.D.C.
    pub most_hp: Points,
    /// P.E. in the body's points.
    endurance: Points,
    pub is_woundable: bool,
    /// The body points at or under which a blow needs the core.
    pub alarm: i32,
    /// Its care if it stands, and if it is down.
    pub treatments: [Treatment; 2],
    pub recovery_if_untouched: Option<u32>,
}

impl Duelist {
    pub fn new(battle: &Battle, fighter: usize) -> Self {
        let (rules, profile, care) = (&*battle.rules, battle.profile(fighter), &battle.encounter.sides[fighter].care);
        let (fresh, pools) = (&profile.fresh, profile.fresh.pools);
        let is_flesh = profile.protection.body_unit == Unit::Sdc;
        let is_woundable = is_flesh && (rules.injuries || rules.bleeding);
        // An explosion injures even if it takes only S.D.C.
        let faces_blasts = battle.planned_attacks(1 - fighter, fighter).any(|attack| attack.blast.is_some());
        let treatments = [false, true].map(|is_down| Treatment::new(rules, care, care.first_aid_time(), is_down));
        let needs = [fresh.hp_most as u32, (fresh.sdc_most - pools.sdc) as u32, 0];
        let recovery = || {
            fresh.patient(fighter).recover(rules, &treatments[0], needs, &mut Streams::new(battle.seats()), &mut Silent)
        };
        Self {
            seat: battle.members[fighter].seat,
            initiative: fresh.condition.initiative(),
            layers: [pools.field, pools.armor, pools.helmet].map(|points| points as i32),
            body: (pools.sdc + pools.hp) as i32,
            most_hp: if is_flesh { pools.hp } else { fresh.hp_most },
            endurance: Points::from(fresh.condition.pe) * rules.points_in(profile.protection.body_unit),
            is_woundable,
            alarm: if is_woundable { pools.hp - 1 + if faces_blasts { pools.sdc } else { 0 } } else { 0 } as i32,
            treatments,
            recovery_if_untouched: is_flesh.then(recovery).and_then(Result::ok),
        }
    }

    #[inline(always)]
    pub fn status(&self, body: i32) -> Status {
        Status::by_points(body.into(), self.endurance)
    }
}
