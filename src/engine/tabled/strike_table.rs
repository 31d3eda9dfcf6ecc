//! One profile's first choice of attack on another, with what its dice do worked out beforehand.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::combat::{Actions, Attack, Barrier, Blow, Combatant, Fight, Points, Pools, Protection, Silent, Strike};
use crate::engine::losses::{BUCKET_BITS, buckets, first_loss, thresholds};
use crate::engine::opt_in::Extras;
use crate::engine::replies::{Reply, replies};
use crate::ids::{AttackId, FighterId, ProfileId};
use crate::notation::Feet;
use crate::rules::Rules;
use crate::tactics::Playbook;

/// Past this many, tables would take more memory than they save time.
const MOST_TABLES: usize = 1024;

/// Replies are tabled for a dodge that costs up to this many actions, counting those at stake.
const DEAREST_DODGE: usize = 4;

/// What one face of the d20 does.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// Outermost main armor with this many points is all that the blow meets.
    pub least_armor: u32,
    pub is_doubled: bool,
    /// By what a dodge would cost the target, or 0 if it cannot pay.
    pub replies: [Reply; DEAREST_DODGE + 1],
}

/// It holds between two fighters in their usual state.
pub struct StrikeTable {
    pub distances: RangeInclusive<Feet>,
    pub id: AttackId,
    pub attack: Attack,
    pub faces: [Face; 20],
    /// Whether the target pays for a dodge against any face.
    pub may_be_dodged: bool,
    /// The main armor's, by bucket, from normal damage and from double.
    pub losses: [[u32; 1 << BUCKET_BITS]; 2],
}

/// An index into `Face::replies`; `None` if the target has more at stake than is tabled.
#[inline]
pub fn dodge_cost(target: &Combatant, rules: &Rules) -> Option<usize> {
    let cost = if target.can_pay_for_dodge(rules) { 1 + usize::from(target.actions_at_stake()) } else { 0 };
    (cost <= DEAREST_DODGE).then_some(cost)
}

impl StrikeTable {
    /// Gives `None` unless the attack is one roll, one defense and one blow.
    fn new(fight: &mut Fight<'_>, strike: Strike, distances: RangeInclusive<Feet>) -> Option<Self> {
        let battle = fight.battle;
        let rules = &*battle.rules;
        let attack = battle.attack(strike);
        if Extras::of(attack) != Extras::NONE {
            return None;
        }
        let target_as_it_is = fight.fighters[strike.target];
        let by_cost: Option<Vec<[Reply; 20]>> =
            (0..=DEAREST_DODGE).map(|cost| replies_at(cost, fight, strike)).collect();
        fight.fighters[strike.target] = target_as_it_is;
        let by_cost = by_cost?;

        let protection = &battle.profile(strike.target).protection;
        let condition = &fight.fighters[strike.attacker].condition;
        let face = |index: usize| {
            let blow = Blow::of(attack, condition, index as i32 + 1).filter(|blow| blow.hit.multiplier <= 2);
            let held_above = blow.and_then(|blow| held_above(rules, protection, &blow));
            Face {
                least_armor: held_above.map_or(u32::MAX, |points| points as u32 + 1),
                is_doubled: blow.is_some_and(|blow| blow.hit.multiplier == 2),
                replies: std::array::from_fn(|cost| by_cost[cost][index]),
            }
        };
        let blow = Blow::of(attack, condition, 20)?;
        let losses = |multiplier: i32| {
            buckets(&attack.totals, |rolled| first_loss(rules, protection, &blow, Barrier::Armor, multiplier, rolled))
        };
        Some(Self {
            distances: *distances.start()..=attack.up_to.min(*distances.end()),
            id: strike.attack,
            attack: attack.clone(),
            faces: std::array::from_fn(face),
            may_be_dodged: by_cost.iter().flatten().any(|reply| reply.is_paid),
            losses: [losses(1), losses(2)],
        })
    }
}

/// Gives the target the actions that make a dodge cost so much, and asks the core.
fn replies_at(cost: usize, fight: &mut Fight<'_>, strike: Strike) -> Option<[Reply; 20]> {
    let target = &mut fight.fighters[strike.target];
    target.casting.spent = 0;
    target.actions = match cost {
        0 => Actions { left: 0, borrowed: u8::MAX, ..Actions::default() },
        _ => Actions { left: 1, spent: cost as u8 - 1, ..Actions::default() },
    };
    replies(fight, strike)
}

/// The points above which outermost main armor meets a blow, with nothing going past or through it.
fn held_above(rules: &Rules, protection: &Protection, blow: &Blow<'_>) -> Option<Points> {
    let holds_above = |floor: &Points| {
        let pools = Pools { armor: floor + 1, ..Pools::default() };
        let passage = protection.passage(rules, &pools, blow.attack, &blow.hit, &mut Silent);
        passage.barrier == Barrier::Armor && !passage.pierces && !passage.is_to_head
    };
    thresholds(rules, protection, Barrier::Armor).into_iter().rev().take_while(holds_above).last()
}

/// Some distances over which two profiles' plans hold, and their table if there is one.
struct Span {
    distances: RangeInclusive<Feet>,
    table: Option<usize>,
}

/// The tables that one battle has needed so far. They outlast a trial.
#[derive(Default)]
pub struct StrikeTables {
    pub tables: Vec<StrikeTable>,
    /// By the attacker's profile and the target's.
    spans: FxHashMap<(ProfileId, ProfileId), Vec<Span>>,
}

impl StrikeTables {
    /// The index of the table for two fighters in their usual state, where they now stand.
    pub fn find(
        &mut self,
        playbook: &Playbook,
        fight: &mut Fight<'_>,
        attacker: FighterId,
        target: FighterId,
    ) -> Option<usize> {
        let own = fight.battle.profile_id(attacker);
        let foe = fight.battle.profile_id(target);
        let distance = fight.distance(attacker, target);
        let spans = self.spans.entry((own, foe)).or_default();
        let table = match spans.iter().find(|span| span.distances.contains(&distance)) {
            Some(span) => span.table,
            None if self.tables.len() == MOST_TABLES => None,
            None => {
                let distances = playbook.span(own, foe, distance);
                let strike =
                    playbook.first_choice(own, foe, distance).map(|attack| Strike::new(attacker, target, attack));
                let table = strike.and_then(|strike| StrikeTable::new(fight, strike, distances.clone()));
                let index = table.is_some().then_some(self.tables.len());
                self.tables.extend(table);
                spans.push(Span { distances, table: index });
                index
            }
        };
        table.filter(|&table| self.tables[table].distances.contains(&distance))
    }
}
