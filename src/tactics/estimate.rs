//! The expected number of attacks that it takes to down a target.
//!
//! Every face of the d20, and a few totals that stand for the damage dice, go through the rules
//! core's own `Protection::take`. The target's pools lie on a coarse grid; a result between two grid points
//! counts partly as each, which keeps the mean.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::combat::{
    Attack, Barrier, Blow, Defend, Defender, Defense, DefenseKind, Hit, Passage, Points, Pools, Profile, Silent,
};
use crate::dice::Distribution;
use crate::rules::Rules;

/// An estimate this high means that the attack can never down the target.
pub const HOPELESS: f64 = 1e9;
const STUCK: f64 = 1e15;

/// Grid indices for field, armor, helmet and body.
type State = [u8; 4];
const BODY: usize = 3;

/// A hit that is not stopped.
#[derive(Clone, Copy)]
struct Landing {
    hit: Hit,
    weapons: u8,
    chance: f64,
}

pub fn attacks_to_down(rules: &Rules, attacker: &Profile, attack: &Attack, target: &Profile, start: Pools) -> f64 {
    let mut estimator = estimator(rules, attacker, attack, target, start);
    estimator.attacks_from(estimator.first()) / f64::from(attack.rolls)
}

/// For each natural die, how much its hit shortens the target's life, over a whole fight. Only the
/// proportions mean anything.
pub fn worth_by_die(rules: &Rules, attacker: &Profile, attack: &Attack, target: &Profile) -> [f64; 21] {
    let mut estimator = estimator(rules, attacker, attack, target, target.fresh.pools);
    let mut worth = [0.0; 21];
    // Pools only fall, so the greatest state left has had all its visitors.
    let mut arrivals = BTreeMap::from([(estimator.first(), 1.0)]);
    while let Some((state, arrived)) = arrivals.pop_last() {
        let moves = estimator.moves(state, &estimator.hits);
        let leaves: f64 = moves.iter().map(|(_, chance)| chance).sum();
        if leaves == 0.0 {
            continue;
        }
        for (next, chance) in moves.into_iter().filter(|(next, _)| next[BODY] > 0) {
            *arrivals.entry(next).or_default() += arrived * chance / leaves;
        }
        // Neighboring dice mostly take the same way in, and so do the same worth.
        let mut last: Option<(Passage, f64)> = None;
        for Landing { hit, .. } in estimator.hits.clone() {
            let passage = target.protection.passage(rules, &estimator.pools(state), attack, &hit);
            let saved = match last {
                Some((known, saved)) if known == passage => saved,
                _ => estimator.attacks_saved(state, hit),
            };
            last = Some((passage, saved));
            worth[hit.natural as usize] += arrived / leaves * saved.max(0.0);
        }
    }
    worth
}

/// The defense that an attacker counts on meeting.
pub fn expected_defense(rules: &Rules, attack: &Attack, target: &Profile) -> Option<Defense> {
    let defender = Defender { rules, sheet: &target.sheet, state: &target.fresh, attack, distance: attack.up_to };
    match target.sheet.tactics.defend {
        Defend::None => None,
        Defend::Always => defender.free().or(defender.paid()),
        Defend::Free | Defend::Auto | Defend::Simultaneous => defender.free(),
    }
}

fn estimator<'a>(
    rules: &'a Rules,
    attacker: &Profile,
    attack: &'a Attack,
    target: &'a Profile,
    start: Pools,
) -> Estimator<'a> {
    let defense = expected_defense(rules, attack, target);
    let bonus = attacker.fresh.condition.strike_bonus(attack);
    let is_parry = defense.is_some_and(|defense| defense.kind == DefenseKind::Parry);
    let mut hits: Vec<Landing> = Vec::new();
    for hit in (1..=20).filter_map(|natural| attack.hit(natural, bonus)) {
        let defended = f64::from(hit.faces_against(defense)) / 20.0;
        let weapons = if attack.is_paired() { 2 } else { 1 };
        hits.push(Landing { hit, weapons, chance: (1.0 - defended) / 20.0 });
        if attack.is_paired() && is_parry {
            hits.push(Landing { hit, weapons: 1, chance: defended / 20.0 });
        }
    }
    let is_called = attack.called_needs.is_some() && start.helmet > 0;
    let grid = |barrier: Barrier, points: Points, steps: Points| {
        grid(points, rules.points_in(target.protection.unit(barrier)), steps)
    };
    let is_bare = start.field + start.armor == 0;
    let grids = [
        grid(Barrier::Field, start.field, 3),
        grid(Barrier::Armor, start.armor, if is_called { 4 } else { 8 }),
        grid(Barrier::Helmet, start.helmet, 4),
        grid(Barrier::Body, start.sdc + start.hp, if is_bare { 12 } else { 3 }),
    ];

    let damage_bonus = attacker.fresh.condition.damage_bonus;
    Estimator {
        rules,
        attack,
        target,
        damage_bonus,
        hits,
        totals: sample(&attack.totals),
        grids,
        known: FxHashMap::default(),
    }
}

/// Nothing, the last point, and even steps up to all: a last point still costs a whole hit.
fn grid(points: Points, unit: Points, steps: Points) -> Vec<Points> {
    let whole = points / unit;
    let mut grid: Vec<Points> = [0, whole.min(1)]
        .into_iter()
        .chain((1..=steps).map(|step| (whole * step / steps).max(whole.min(1))))
        .map(|figure| figure * unit)
        .collect();
    grid.dedup();
    grid
}

/// A few totals that stand for all. The highest is kept as it is, since it may be the only one that
/// makes a whole M.D. point.
fn sample(totals: &Distribution) -> Vec<(i32, f64)> {
    const BINS: usize = 7;
    let Some((&highest, rest)) = totals.outcomes().split_last().filter(|(_, rest)| rest.len() > BINS) else {
        return totals.outcomes().to_vec();
    };
    let mut bins = [(0.0, 0.0); BINS];
    let mut below = 0.0;
    for &(total, chance) in rest {
        let bin = ((below + chance / 2.0) * BINS as f64) as usize;
        let (sum, weight) = &mut bins[bin.min(BINS - 1)];
        *sum += f64::from(total) * chance;
        *weight += chance;
        below += chance;
    }
    let means =
        bins.iter().filter(|(_, weight)| *weight > 0.0).map(|(sum, weight)| ((sum / weight).round() as i32, *weight));
    means.chain([highest]).collect()
}

struct Estimator<'a> {
    rules: &'a Rules,
    attack: &'a Attack,
    target: &'a Profile,
    damage_bonus: i32,
    hits: Vec<Landing>,
    totals: Vec<(i32, f64)>,
    grids: [Vec<Points>; 4],
    known: FxHashMap<State, f64>,
}

impl Estimator<'_> {
    fn first(&self) -> State {
        self.grids.each_ref().map(|grid| grid.len() as u8 - 1)
    }

    fn pools(&self, state: State) -> Pools {
        let [field, armor, helmet, hp] = [0, 1, 2, 3].map(|pool| self.grids[pool][usize::from(state[pool])]);
        Pools { field, armor, helmet, sdc: 0, hp }
    }

    fn attacks_from(&mut self, state: State) -> f64 {
        if state[BODY] == 0 {
            return 0.0;
        }
        if let Some(&known) = self.known.get(&state) {
            return known;
        }
        let mut leaves = 0.0;
        let mut then = 1.0;
        for (next, chance) in self.moves(state, &self.hits) {
            leaves += chance;
            then += chance * self.attacks_from(next);
        }
        let attacks = if leaves > 0.0 { (then / leaves).min(STUCK) } else { STUCK };
        self.known.insert(state, attacks);
        attacks
    }

    /// How many fewer attacks it takes after one weapon lands a hit.
    fn attacks_saved(&mut self, state: State, hit: Hit) -> f64 {
        let before = self.attacks_from(state);
        let moves = self.moves(state, &[Landing { hit, weapons: 1, chance: 1.0 }]);
        moves.into_iter().map(|(next, chance)| chance * (before - self.attacks_from(next))).sum()
    }

    /// The other states that one of some hits leads to, with their chances.
    fn moves(&self, state: State, hits: &[Landing]) -> Vec<(State, f64)> {
        let before = self.pools(state);
        let protection = &self.target.protection;
        let mut alike: Vec<(Passage, Landing)> = Vec::new();
        for landing in hits {
            let passage = protection.passage(self.rules, &before, self.attack, &landing.hit);
            match alike.iter_mut().find(|(way, known)| *way == passage && known.weapons == landing.weapons) {
                Some((_, known)) => known.chance += landing.chance,
                None => alike.push((passage, *landing)),
            }
        }
        let mut moves: Vec<(State, f64)> = Vec::new();
        for (_, Landing { hit, weapons, chance }) in alike {
            let damage_bonus = self.damage_bonus;
            let blow = Blow { attack: self.attack, hit, damage_bonus, has_second_weapon: false, is_halved: false };
            for &(total, share) in &self.totals {
                let mut after = before;
                for _ in 0..weapons {
                    after.hp -= protection.take(self.rules, &mut after, &blow, total, || total, &mut Silent);
                }
                self.spread(
                    &[after.field, after.armor, after.helmet, after.hp.max(0)],
                    state,
                    0,
                    chance * share,
                    &mut moves,
                );
            }
        }
        moves.retain(|&(next, chance)| next != state && chance > 0.0);
        moves
    }

    /// Shares a chance among the grid points around some pools, from `pool` on.
    fn spread(&self, points: &[Points; 4], mut state: State, pool: usize, chance: f64, moves: &mut Vec<(State, f64)>) {
        let Some(grid) = self.grids.get(pool) else {
            match moves.iter_mut().find(|known| known.0 == state) {
                Some(known) => known.1 += chance,
                None => moves.push((state, chance)),
            }
            return;
        };
        let upper = grid.partition_point(|&step| step < points[pool]);
        let mut down = 0.0;
        if grid[upper] > points[pool] {
            down = (grid[upper] - points[pool]) as f64 / (grid[upper] - grid[upper - 1]) as f64;
            state[pool] = upper as u8 - 1;
            self.spread(points, state, pool + 1, chance * down, moves);
        }
        state[pool] = upper as u8;
        self.spread(points, state, pool + 1, chance * (1.0 - down), moves);
    }
}
