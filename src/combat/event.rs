//! What the rules core tells an observer. Fighters are indices into the battle's members.

use super::{CheckResult, Death, Defense, Ending, Hit, Layer, Passage, Points, Pools, Strike, Wound};
use crate::notation::{Feet, Minutes};
use crate::rules::Severity;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The fight of a day that later events belong to.
    Fight(usize),
    Rolled {
        fighter: usize,
        pools: Pools,
    },
    Surprise {
        side: usize,
        result: CheckResult,
    },
    Round(u32),
    Arrives(usize),
    Horror {
        fighter: usize,
        total: i32,
        factor: i32,
    },
    Hazard {
        hazard: usize,
        fighter: usize,
        rolled: i32,
    },
    Initiative {
        fighter: usize,
        die: i32,
        total: i32,
    },
    Advances {
        fighter: usize,
        target: usize,
        by: Feet,
        distance: Feet,
    },
    Reloads {
        fighter: usize,
        weapon: usize,
    },
    Prepares {
        strike: Strike,
        spent: u8,
    },
    Casts {
        fighter: usize,
        is_raised: bool,
    },
    Waits(usize),
    Flees(usize),
    Strikes {
        strike: Strike,
        natural: i32,
        total: i32,
        hit: Option<Hit>,
    },
    Defends {
        fighter: usize,
        defense: Defense,
        die: i32,
        succeeds: bool,
    },
    StrikesBack(usize),
    RollsWithImpact {
        fighter: usize,
        total: i32,
        succeeds: bool,
    },
    Damage {
        rolled: i32,
        points: Points,
        passage: Passage,
    },
    Pierces {
        rolled: i32,
        points: Points,
    },
    Blast {
        fighter: usize,
        points: Points,
    },
    Absorbs {
        layer: Layer,
        loss: Points,
        left: Points,
    },
    Hurt {
        fighter: usize,
        points: Points,
        pools: Pools,
    },
    /// The points that one fighter's attack took from a foe, overkill aside.
    Dealt {
        fighter: usize,
        points: Points,
    },
    Wounded {
        fighter: usize,
        wound: Wound,
    },
    Injured {
        fighter: usize,
        severity: Severity,
        row: usize,
        days: u32,
    },
    Falls {
        fighter: usize,
        is_dead: bool,
    },
    Regenerates {
        fighter: usize,
        points: Points,
        left: Points,
    },
    Bleeds {
        fighter: usize,
        points: Points,
        left: Points,
    },
    FieldFades(usize),
    Ends(Ending),
    FirstAidRoll {
        medic: usize,
        patient: usize,
        minute: Minutes,
        succeeds: bool,
    },
    Treated {
        fighter: usize,
        minute: Minutes,
        step: Treated,
    },
    Recovers {
        fighter: usize,
        days: u32,
    },
    Rests(Minutes),
    Recharges {
        fighter: usize,
        weapon: usize,
        is_attended: bool,
    },
}

/// A step in one patient's course after a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treated {
    FirstAid { hp: i32 },
    Care { hp: i32 },
    SinksIntoComa,
    ComaRoll { roll: i32, chance: i32 },
    Wakes,
    Dies(Death),
}

pub trait Observer {
    /// Whether the core may leave events out.
    const IS_SILENT: bool = false;

    fn see(&mut self, event: Event);
}

/// Sees nothing, and so costs nothing.
pub struct Silent;

impl Observer for Silent {
    const IS_SILENT: bool = true;

    #[inline(always)]
    fn see(&mut self, _: Event) {}
}

impl Observer for Vec<Event> {
    fn see(&mut self, event: Event) {
        self.push(event);
    }
}
