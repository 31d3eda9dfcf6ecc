//! The expected number of attacks that it takes to down a target.
//!
//! Every face of the d20, and a few totals that stand for the damage dice, go through the rules
//! core's own `Protection::take`. The target's pools lie on a coarse grid; a result between two grid points
//! counts partly as each, which keeps the mean.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::prospect::{Prospect, damage_formulas, each_outcome, lucks, read_the_die};
use crate::combat::{
    Barrier, Blow, DefenseKind, Facts, Hit, Passage, Points, Pools, Referee, Silent, StrikeRoll, Taken,
};
use crate::dice::{Distribution, Foreseen};

/// An estimate this high means that the attack can never down the target.
pub const HOPELESS: f64 = 1e9;
const STUCK: f64 = 1e15;

/// Grid indices for field, armor, helmet and body.
type State = [u8; 4];
const BODY: usize = 3;

/// A hit that is not stopped.
#[derive(Clone, Copy)]
struct Landing<'a> {
    blow: Blow<'a>,
    weapons: u8,
    chance: f64,
    /// Of its natural die's rolls, those that give this hit.
    share: f64,
}

/// All that decides what a landing does to some pools.
#[derive(Clone, Copy, PartialEq)]
struct Way {
    /// As the rules give it, before any formula.
    passage: Passage,
    weapons: u8,
    /// These two only if formulas could read them.
    is_critical: bool,
    hit_and_margin: Option<(Hit, i32)>,
}

/// The field, armor, helmet and body that a landing may leave, each with its chance.
type Results = Vec<([Points; 4], f64)>;

pub fn attacks_to_down(prospect: Prospect<'_>, start: Pools) -> f64 {
    let mut estimator = estimator(prospect, start);
    estimator.attacks_from(estimator.first()) / f64::from(prospect.attack.rolls)
}

/// For each natural die, how much its hit shortens the target's life, over a whole fight. Only the
/// proportions mean anything.
pub fn worth_by_die(prospect: Prospect<'_>) -> [f64; 21] {
    let mut estimator = estimator(prospect, prospect.target.fresh.pools);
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
        let mut last: Option<(Way, f64)> = None;
        for landing in estimator.hits.clone() {
            let single = Landing { weapons: 1, chance: 1.0, ..landing };
            let way = estimator.way(&estimator.pools(state), &single);
            let saved = match last {
                Some((known, saved)) if known == way => saved,
                _ => estimator.attacks_saved(state, single),
            };
            last = Some((way, saved));
            worth[landing.blow.hit.natural as usize] += arrived / leaves * saved.max(0.0) * landing.share;
        }
    }
    worth
}

fn estimator(prospect: Prospect<'_>, start: Pools) -> Estimator<'_> {
    let Prospect { battle, attack, target, .. } = prospect;
    let rules = &*battle.rules;
    let mut hits: Vec<Landing<'_>> = Vec::new();
    for (foreseen, share) in prospect.hits(attack.up_to, &target.fresh) {
        let defense = prospect.expected_defense(&foreseen);
        let defended = f64::from(foreseen.hit.faces_against(defense)) / 20.0;
        let blow = prospect.blow(&foreseen);
        let weapons = if attack.is_paired() { 2 } else { 1 };
        hits.push(Landing { blow, weapons, chance: share * (1.0 - defended) / 20.0, share });
        if attack.is_paired() && defense.is_some_and(|defense| defense.kind == DefenseKind::Parry) {
            hits.push(Landing { blow, weapons: 1, chance: share * defended / 20.0, share });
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

    let mut formulas = damage_formulas(&rules.formulas);
    Estimator {
        prospect,
        lucks: lucks(formulas.clone()),
        formulas_read_die: read_the_die(formulas.clone()),
        has_formulas: formulas.next().is_some(),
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
    prospect: Prospect<'a>,
    /// Of those that bear on damage.
    has_formulas: bool,
    formulas_read_die: bool,
    lucks: &'static [Foreseen],
    hits: Vec<Landing<'a>>,
    totals: Vec<(i32, f64)>,
    grids: [Vec<Points>; 4],
    known: FxHashMap<State, f64>,
}

impl Estimator<'_> {
    fn first(&self) -> State {
        self.grids.each_ref().map(|grid| grid.len() as u8 - 1)
    }

    fn pools(&self, state: State) -> Pools {
        let [field, armor, helmet, body] = [0, 1, 2, 3].map(|pool| self.grids[pool][usize::from(state[pool])]);
        let hp = body.min(self.prospect.target.fresh.pools.hp);
        Pools { field, armor, helmet, sdc: body - hp, hp }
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

    /// How many fewer attacks it takes after a certain landing.
    fn attacks_saved(&mut self, state: State, landing: Landing<'_>) -> f64 {
        let before = self.attacks_from(state);
        let moves = self.moves(state, &[landing]);
        moves.into_iter().map(|(next, chance)| chance * (before - self.attacks_from(next))).sum()
    }

    fn way(&self, pools: &Pools, Landing { blow, weapons, .. }: &Landing<'_>) -> Way {
        let Prospect { battle, attack, target, .. } = self.prospect;
        Way {
            passage: target.protection.passage(&battle.rules, pools, attack, &blow.hit, &mut Silent),
            weapons: *weapons,
            is_critical: self.has_formulas && blow.hit.is_critical,
            hit_and_margin: self.formulas_read_die.then_some((blow.hit, blow.margin)),
        }
    }

    fn results(&self, before: Pools, Landing { blow, weapons, .. }: &Landing<'_>) -> Results {
        let Prospect { attack, target, .. } = self.prospect;
        let scene = self.prospect.scene(attack.up_to, &target.fresh);
        let roll = StrikeRoll { natural: blow.hit.natural, total: blow.hit.total, hit: Some(blow.hit) };
        let mut results: Results = Vec::with_capacity(self.totals.len());
        for &(total, share) in &self.totals {
            let land = |dice: &mut Foreseen| {
                let nobody = &mut Silent;
                let referee = &mut Referee::of(&scene, dice, nobody);
                let mut after = before;
                let mut taken = Taken::default();
                for _ in 0..*weapons {
                    taken += target.protection.take(scene.rules, &mut after, blow, total, |_| total, referee);
                }
                after.lose(Barrier::Body, taken.to_body);
                if self.has_formulas {
                    let facts = Facts { pools: Some(after), ..roll.facts(Some(taken)) };
                    after.lose(Barrier::Body, scene.damage_from_triggers(facts, dice));
                }
                Barrier::ALL.map(|barrier| after.left(barrier).max(0))
            };
            each_outcome(self.lucks, land, |after, luck| results.push((after, share * luck)));
        }
        results
    }

    /// The other states that one of some hits leads to, with their chances.
    fn moves(&self, state: State, hits: &[Landing<'_>]) -> Vec<(State, f64)> {
        let before = self.pools(state);
        // Ways that only formulas tell apart are joined if they come to the same.
        let mut alike: Vec<(Way, Results, f64)> = Vec::new();
        let mut joined: Vec<(Way, usize)> = Vec::new();
        for landing in hits {
            let way = self.way(&before, landing);
            let index = joined.iter().find(|(known, _)| *known == way).map(|&(_, index)| index).unwrap_or_else(|| {
                let results = self.results(before, landing);
                let is_same = |(known, its_results, _): &(Way, Results, f64)| {
                    known.passage == way.passage && known.weapons == way.weapons && *its_results == results
                };
                let index = alike.iter().position(is_same).unwrap_or(alike.len());
                if index == alike.len() {
                    alike.push((way, results, 0.0));
                }
                joined.push((way, index));
                index
            });
            alike[index].2 += landing.chance;
        }
        let mut moves: Vec<(State, f64)> = Vec::new();
        for (_, results, chance) in alike {
            for (after, share) in results {
                self.spread(&after, state, 0, chance * share, &mut moves);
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
