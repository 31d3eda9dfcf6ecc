//! One fighter's constants, in the form that the lanes use.

use crate::combat::{Battle, Order, Points, Pools};
use crate::dice::{Seat, TrialKey};
use crate::notation::Unit;

#[derive(Clone, Copy)]
pub struct Duelist {
    pub seat: Seat,
    pub initiative: i32,
    /// At the start, in the order of `rows::LAYERS`.
    pub layers: [i32; 3],
    pub body: i32,
    /// Body points beyond these are S.D.C.
    most_hp: Points,
    /// The fewest body points at which it is alive.
    least_alive: i32,
    pub is_woundable: bool,
    /// The body points at or under which a blow needs the core.
    pub alarm: i32,
    /// `None` for an M.D.C. creature.
    pub recovery_if_untouched: Option<u32>,
}

impl Duelist {
    pub fn new(battle: &Battle, fighter: usize) -> Self {
        let (rules, profile) = (&*battle.rules, battle.profile(fighter));
        let (fresh, pools) = (&profile.fresh, profile.fresh.pools);
        let is_flesh = profile.protection.body_unit == Unit::Sdc;
        let is_woundable = is_flesh && (rules.injuries || rules.bleeding);
        // An explosion injures even if it takes only S.D.C.
        let faces_blasts = battle.planned_attacks(1 - fighter, fighter).any(|attack| attack.blast.is_some());
        let needs = fresh.case(fighter, &pools, 0).needs;
        Self {
            seat: battle.members[fighter].seat,
            initiative: fresh.condition.initiative(),
            layers: [pools.field, pools.armor, pools.helmet].map(|points| points as i32),
            body: (pools.sdc + pools.hp) as i32,
            most_hp: if is_flesh { pools.hp } else { fresh.hp_most },
            least_alive: profile.least_alive(rules, fresh.condition.pe) as i32,
            is_woundable,
            alarm: if is_woundable { pools.hp - 1 + if faces_blasts { pools.sdc } else { 0 } } else { 0 } as i32,
            recovery_if_untouched: is_flesh.then(|| needs.days(rules, &battle.treatments[fighter][0], pools.hp as i32)),
        }
    }

    #[inline(always)]
    pub fn is_dead(&self, body: i32) -> bool {
        body < self.least_alive
    }

    /// A body's points as S.D.C. and Hit Points.
    #[inline(always)]
    pub fn body_pools(&self, body: Points) -> Pools {
        let hp = body.min(self.most_hp);
        Pools { sdc: body - hp, hp, ..Pools::default() }
    }
}

#[inline(always)]
pub fn second_goes_first(duelists: &[Duelist; 2], key: TrialKey, round: u32) -> bool {
    let order = |fighter: usize| {
        let (die, lot) = key.initiative(duelists[fighter].seat, round);
        Order::new(fighter, 0, die + duelists[fighter].initiative, lot)
    };
    order(1) > order(0)
}
