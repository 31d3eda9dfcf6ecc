//! The expected number of attacks that it takes to down a target.
//!
//! Every face of the d20, and a few totals that stand for the damage dice, go through the rules
//! core's own `land`. The target's pools lie on a coarse grid; a result between two grid points
//! counts partly as each, which keeps the mean.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::combat::defense::Defender;
use crate::combat::{Attack, Blow, Defend, DefenseKind, Hit, Layer, Passage, Points, Pools, Profile, Silent};
use crate::dice::Distribution;
use crate::rules::{Rules, Shot};

/// An estimate this high means that the attack can never down the target.
pub const HOPELESS: f64 = 1e9;
const STUCK: f64 = 1e15;

/// Grid indices for field, armor, helmet and body.
type State = [u8; 4];

pub fn attacks_to_down(rules: &Rules, attacker: &Profile, attack: &Attack, target: &Profile, start: Pools) -> f64 {
    let mut outlook = outlook(rules, attacker, attack, target, start);
    outlook.attacks_from(outlook.first()) / f64::from(attack.rolls)
}

/// For each natural die, how much its hit shortens the target's life, over a whole fight. Only the
/// proportions mean anything.
pub fn harm_by_die(rules: &Rules, attacker: &Profile, attack: &Attack, target: &Profile) -> [f64; 21] {
    let mut outlook = outlook(rules, attacker, attack, target, target.fresh.pools);
    let mut harm = [0.0; 21];
    // Pools only fall, so the greatest state left has had all its visitors.
    let mut arrivals = BTreeMap::from([(outlook.first(), 1.0)]);
    while let Some((state, arrived)) = arrivals.pop_last() {
        let (before, moves) = (outlook.attacks_from(state), outlook.moves(state, &outlook.hits));
        let leaves: f64 = moves.iter().map(|(_, chance)| chance).sum();
        for (next, chance) in moves.into_iter().filter(|(next, _)| next[3] > 0) {
            *arrivals.entry(next).or_default() += arrived * chance / leaves;
        }
        let mut last: Option<(Passage, f64)> = None;
        for (hit, ..) in outlook.hits.clone().into_iter().filter(|_| leaves > 0.0) {
            let passage = target.protection.passage(rules, &outlook.pools(state), attack, &hit);
            let loss = last.filter(|(known, _)| *known == passage).map_or_else(
                || {
                    outlook
                        .moves(state, &[(hit, 1, 1.0)])
                        .into_iter()
                        .map(|(next, chance)| chance * (before - outlook.attacks_from(next)))
                        .sum()
                },
                |(_, loss)| loss,
            );
            last = Some((passage, loss));
            harm[hit.natural as usize] += arrived / leaves * loss.max(0.0);
        }
    }
    harm
}

fn outlook<'a>(
    rules: &'a Rules,
    attacker: &Profile,
    attack: &'a Attack,
    target: &'a Profile,
    start: Pools,
) -> Outlook<'a> {
    let defender = Defender { rules, sheet: &target.sheet, state: &target.fresh, attack, distance: attack.up_to };
    let defense = match target.sheet.tactics.defend {
        Defend::None => None,
        Defend::Always => defender.free().or(defender.paid()),
        _ => defender.free(),
    };
    let bonus = attacker.fresh.condition.strike_bonus(attack);
    let mut hits: Vec<(Hit, u8, f64)> = Vec::new();
    for hit in (1..=20).filter_map(|natural| attack.hit(natural, bonus)) {
        let defended = f64::from(hit.faces_against(defense)) / 20.0;
        let is_paired = attack.shot == Shot::Paired;
        hits.push((hit, 1 + u8::from(is_paired), (1.0 - defended) / 20.0));
        if is_paired && defense.is_some_and(|defense| defense.kind == DefenseKind::Parry) {
            hits.push((hit, 1, defended / 20.0));
        }
    }
    let is_called = attack.called_target.is_some() && start.helmet > 0;
    let grid = |layer: Layer, points: Points, steps: Points| {
        grid(points, rules.points_in(target.protection.unit(layer)), steps)
    };
    let is_bare = start.field + start.armor == 0;
    let grids = [
        grid(Layer::Field, start.field, 3),
        grid(Layer::Armor, start.armor, if is_called { 4 } else { 8 }),
        grid(Layer::Helmet, start.helmet, 4),
        grid(Layer::Body, start.sdc + start.hp, if is_bare { 12 } else { 3 }),
    ];

    let damage_bonus = attacker.fresh.condition.damage_bonus;
    Outlook {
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
        let (sum, weight) = &mut bins[(((below + chance / 2.0) * BINS as f64) as usize).min(BINS - 1)];
        (*sum, *weight, below) = (*sum + f64::from(total) * chance, *weight + chance, below + chance);
    }
    let means =
        bins.iter().filter(|(_, weight)| *weight > 0.0).map(|(sum, weight)| ((sum / weight).round() as i32, *weight));
    means.chain([highest]).collect()
}

struct Outlook<'a> {
    rules: &'a Rules,
    attack: &'a Attack,
    target: &'a Profile,
    damage_bonus: i32,
    /// Each hit, with how many weapons land and its chance.
    hits: Vec<(Hit, u8, f64)>,
    totals: Vec<(i32, f64)>,
    grids: [Vec<Points>; 4],
    known: FxHashMap<State, f64>,
}

impl Outlook<'_> {
    fn first(&self) -> State {
        self.grids.each_ref().map(|grid| grid.len() as u8 - 1)
    }

    fn pools(&self, state: State) -> Pools {
        let [field, armor, helmet, hp] = [0, 1, 2, 3].map(|pool| self.grids[pool][usize::from(state[pool])]);
        Pools { field, armor, helmet, sdc: 0, hp }
    }

    fn attacks_from(&mut self, state: State) -> f64 {
        if state[3] == 0 {
            return 0.0;
        }
        if let Some(&known) = self.known.get(&state) {
            return known;
        }
        let (mut leaves, mut then) = (0.0, 1.0);
        for (next, chance) in self.moves(state, &self.hits) {
            leaves += chance;
            then += chance * self.attacks_from(next);
        }
        let attacks = if leaves > 0.0 { (then / leaves).min(STUCK) } else { STUCK };
        self.known.insert(state, attacks);
        attacks
    }

    /// The other states that one of some hits leads to, with their chances.
    fn moves(&self, state: State, hits: &[(Hit, u8, f64)]) -> Vec<(State, f64)> {
        let (before, protection) = (self.pools(state), &self.target.protection);
        let mut alike: Vec<((Passage, u8), Hit, f64)> = Vec::new();
        for &(hit, weapons, chance) in hits {
            let kind = (protection.passage(self.rules, &before, self.attack, &hit), weapons);
            match alike.iter_mut().find(|known| known.0 == kind) {
                Some(known) => known.2 += chance,
                None => alike.push((kind, hit, chance)),
            }
        }
        let mut moves: Vec<(State, f64)> = Vec::new();
        for ((_, weapons), hit, chance) in alike {
            let blow = Blow { attack: self.attack, hit, damage_bonus: self.damage_bonus, is_halved: false };
            for &(total, share) in &self.totals {
                let mut after = before;
                for _ in 0..weapons {
                    after.hp -= protection.land(self.rules, &mut after, &blow, |_| total, &mut Silent);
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
