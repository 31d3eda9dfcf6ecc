//! What each face of the d20 does, asked of the rules core beforehand.

use rustc_hash::FxHashMap;

use super::DUELISTS;
use super::duelist::foe_of;
use super::table::{Losses, TABLE, Table};
use crate::combat::{Barrier, Battle, Blow, Fight, Passage, Points, Pools, Protection, Silent, Strike};
use crate::engine::losses::{BUCKET_BITS, first_loss, pierced_loss, thresholds};
use crate::engine::replies::{Reply, replies};
use crate::ids::{AttackId, FighterId};
use crate::notation::Unit;
use crate::tactics::Playbook;

const MOST_STAGES: usize = 128;

/// The barriers that a lane keeps apart from the body, in the order of `Barrier`.
pub const BARRIERS: [Barrier; 3] = [Barrier::Field, Barrier::Armor, Barrier::Helmet];

/// One face of the d20 against one stage of the target's protection, in the bits of an `i32`.
pub struct Entry;

impl Entry {
    /// The target pays an action for its defense.
    pub const PAID: i32 = 1;
    /// Damage beyond the barrier's last point goes on to the body as it is.
    pub const SPILLS: i32 = 1 << 1;
    /// Damage beyond the barrier's last point needs the core; with `SPILLS`, the whole blow does.
    pub const FOR_CORE: i32 = 1 << 2;
    pub const BARRIER_SHIFT: u32 = 3;
    /// Five bits: the blow lands on this many of the lowest faces of the defender's d20.
    pub const FAILURES_SHIFT: u32 = 5;
    /// Where the blow's run of losses starts.
    pub const LOSSES: i32 = (1 << 16) - (1 << BUCKET_BITS);
    pub const SHOTS_SHIFT: u32 = 16;
    pub const MOST_SHOTS: i32 = (1 << 15) - 1;
    /// A second roll hits the body, with the run of losses after the blow's own.
    pub const PIERCES: i32 = 1 << 31;
}

const _: () = assert!(crate::limits::SHOTS_AN_ATTACK <= Entry::MOST_SHOTS);

/// The states of a target's barriers that the rules treat differently, numbered as mixed-radix digits.
pub struct Stages {
    /// For each barrier, its thresholds for both fighters, and the step in a row for each one passed.
    pub barriers: [(Vec<[i32; 2]>, i32); 3],
    count: usize,
}

impl Stages {
    pub fn new(playbook: &Playbook) -> Option<Self> {
        let battle = &playbook.battle;
        let mut count = 1;
        let barriers = BARRIERS.map(|barrier| {
            let [first, second] = DUELISTS.map(|fighter| {
                let mut attacks =
                    playbook.planned_attacks(battle.profile_id(foe_of(fighter)), battle.profile_id(fighter));
                let is_aimed_at = barrier != Barrier::Helmet || attacks.any(|attack| attack.called_needs.is_some());
                let protection = &battle.profile(fighter).protection;
                if is_aimed_at { thresholds(&battle.rules, protection, barrier) } else { Vec::new() }
            });
            let both =
                |index: usize| [&first, &second].map(|own| own.get(index).map_or(i32::MAX, |&points| points as i32));
            let thresholds: Vec<[i32; 2]> = (0..first.len().max(second.len())).map(both).collect();
            let step = 20 * count as i32;
            count *= thresholds.len() + 1;
            (thresholds, step)
        });
        (count <= MOST_STAGES).then_some(Self { barriers, count })
    }

    /// Whether any barrier but the main armor comes into it.
    pub fn has_all_barriers(&self) -> bool {
        [Barrier::Field, Barrier::Helmet].iter().any(|&barrier| !self.barriers[barrier as usize].0.is_empty())
    }

    /// Some pools that are at a stage.
    fn example(&self, target: FighterId, stage: usize) -> Pools {
        let [field, armor, helmet] = self.barriers.each_ref().map(|(thresholds, step)| {
            let passed = stage / (*step as usize / 20) % (thresholds.len() + 1);
            passed.checked_sub(1).map_or(0, |last| Points::from(thresholds[last][target.index()]) + 1)
        });
        Pools { field, armor, helmet, sdc: 0, hp: 1 }
    }
}

pub struct Rows<'b> {
    battle: &'b Battle,
    pub stages: Stages,
    /// A row has an entry for each stage and face.
    pub entries: Table,
    pub losses: Losses,
    known_rows: FxHashMap<(Strike, u16, [Reply; 20]), u32>,
    known_losses: FxHashMap<(FighterId, AttackId, Barrier, i32, bool), usize>,
}

impl<'b> Rows<'b> {
    /// The first row is all zero: a miss.
    pub fn new(battle: &'b Battle, stages: Stages) -> Self {
        Self {
            battle,
            stages,
            entries: Table::default(),
            losses: Losses::default(),
            known_rows: FxHashMap::default(),
            known_losses: FxHashMap::default(),
        }
    }

    /// The blow that a natural die makes of a strike by an uninjured fighter.
    #[inline(always)]
    pub fn blow(&self, strike: Strike, natural: i32) -> Option<Blow<'b>> {
        Blow::of(self.battle.attack(strike), &self.battle.profile(strike.attacker).fresh.condition, natural)
    }

    /// Where the row starts for a strike that a fight is about to roll, using `shots`; `None` if tables are full.
    pub fn row(&mut self, fight: &Fight<'_>, strike: Strike, shots: u16) -> Option<u32> {
        let replies = replies(fight, strike).expect("simultaneous attacks stay out of the lanes");
        if let Some(&row) = self.known_rows.get(&(strike, shots, replies)) {
            return Some(row);
        }
        let length = 20 * self.stages.count;
        let row = Some((self.known_rows.len() + 1) * length).filter(|row| row + length <= TABLE)?;
        for stage in 0..self.stages.count {
            let pools = self.stages.example(strike.target, stage);
            for (face, reply) in replies.into_iter().enumerate() {
                let mut entry = i32::from(shots) << Entry::SHOTS_SHIFT;
                if let Some(blow) = self.blow(strike, face as i32 + 1) {
                    entry |= self.landing(strike, blow, &pools)?;
                    entry |= i32::from(reply.landing_faces) << Entry::FAILURES_SHIFT;
                    entry |= if reply.is_paid { Entry::PAID } else { 0 };
                }
                self.entries.0[row + 20 * stage + face] = entry as u32;
            }
        }
        self.known_rows.insert((strike, shots, replies), row as u32);
        Some(row as u32)
    }

    /// The part of an entry that says where a blow lands and what it takes.
    fn landing(&mut self, strike: Strike, blow: Blow<'b>, pools: &Pools) -> Option<i32> {
        let rules = &*self.battle.rules;
        let target = &self.battle.profile(strike.target).protection;
        let passage = target.passage(rules, pools, blow.attack, &blow.hit, &mut Silent);
        let is_body_next = pools.behind(passage.barrier, passage.is_to_head) == Barrier::Body;
        if passage.pierces && !is_body_next {
            return Some(Entry::FOR_CORE | Entry::SPILLS);
        }
        let overflow = match () {
            () if passage.barrier == Barrier::Body => Entry::SPILLS,
            () if target.stops_blow(rules, passage.barrier) => 0,
            () if is_body_next && (blow.attack.unit == Unit::Mega || target.body_unit == Unit::Sdc) => Entry::SPILLS,
            () => Entry::FOR_CORE,
        };
        let key = (strike.attacker, strike.attack, passage.barrier, passage.multiplier, passage.pierces);
        let losses = self.known_losses.get(&key).copied().or_else(|| self.add_losses(&blow, passage, target))?;
        self.known_losses.insert(key, losses);
        let pierces = if passage.pierces { Entry::PIERCES } else { 0 };
        Some(losses as i32 | (passage.barrier as i32) << Entry::BARRIER_SHIFT | overflow | pierces)
    }

    fn add_losses(&mut self, blow: &Blow<'_>, passage: Passage, target: &Protection) -> Option<usize> {
        let rules = &*self.battle.rules;
        let totals = &blow.attack.totals;
        let first = |rolled: i32| first_loss(rules, target, blow, passage.barrier, passage.multiplier, rolled);
        let start = self.losses.add(totals, first)?;
        if passage.pierces {
            self.losses.add(totals, |rolled| pierced_loss(rules, target, blow, rolled))?;
        }
        Some(start)
    }
}
