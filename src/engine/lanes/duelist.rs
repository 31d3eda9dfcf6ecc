//! One fighter's constants, in the form that the lanes use.

use crate::aftermath::{Case, Treatment, dies_if_beaten};
use crate::combat::{Battle, Initiative, Points, Pools};
use crate::dice::{Seat, TrialKey};
use crate::ids::FighterId;
use crate::tactics::Playbook;

#[derive(Clone, Copy)]
pub struct Duelist {
    pub seat: Seat,
    pub initiative: i32,
    /// At the start, in the order of `rows::BARRIERS`.
    pub barriers: [i32; 3],
    pub body: i32,
    /// Body points beyond these are S.D.C.
    most_hp: Points,
    /// The fewest body points at which it is alive.
    least_alive: i32,
    pub is_woundable: bool,
    pub dies_if_beaten: bool,
    /// The body points at or under which a blow needs the core.
    pub alarm: i32,
    /// `None` for an M.D.C. creature.
    pub recovery_if_untouched: Option<u32>,
}

impl Duelist {
    pub fn new(playbook: &Playbook, fighter: FighterId) -> Self {
        let battle = &*playbook.battle;
        let rules = &*battle.rules;
        let profile = battle.profile(fighter);
        let fresh = &profile.fresh;
        let pools = fresh.pools;
        let is_woundable = profile.is_flesh() && (rules.injuries || rules.bleeding);
        // An explosion injures even if it takes only S.D.C.
        let mut attacks_on_it =
            playbook.planned_attacks(battle.profile_id(foe_of(fighter)), battle.profile_id(fighter));
        let faces_blasts = attacks_on_it.any(|attack| attack.blast.is_some());
        let unharmed_down_to = if faces_blasts { pools.hp + pools.sdc } else { pools.hp };
        let needs = Case::new(fighter, fresh, &pools, 0).needs;
        let recovery = || needs.days(rules, &treatment(battle, fighter, false), pools.hp as i32);
        Self {
            seat: battle.members[fighter].seat,
            initiative: fresh.condition.initiative(),
            barriers: [pools.field, pools.armor, pools.helmet].map(|points| points as i32),
            body: (pools.sdc + pools.hp) as i32,
            most_hp: if profile.is_flesh() { pools.hp } else { fresh.hp_most },
            least_alive: profile.least_alive(rules, fresh.condition.pe) as i32,
            is_woundable,
            dies_if_beaten: dies_if_beaten(battle, fighter),
            alarm: if is_woundable { unharmed_down_to as i32 - 1 } else { 0 },
            recovery_if_untouched: profile.is_flesh().then(recovery),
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
    let initiative = |duelist: &Duelist| {
        let (die, lot) = key.initiative(duelist.seat, round);
        Initiative::new(die + duelist.initiative, lot)
    };
    initiative(&duelists[1]) >= initiative(&duelists[0])
}

pub fn foe_of(fighter: FighterId) -> FighterId {
    FighterId::new(1 - fighter.index())
}

/// The care of a duelist who is no medic to itself.
pub fn treatment(battle: &Battle, fighter: FighterId, is_beaten: bool) -> Treatment {
    let care = &battle.encounter.sides[battle.side(fighter)].care;
    Treatment::new(&battle.rules, care, care.first_aid_time(), is_beaten)
}
