//! What each face of the d20 does, asked of the rules core beforehand.

use rustc_hash::FxHashMap;

use super::table::{Losses, TABLE, Table};
use crate::combat::{Battle, Blow, Fight, Layer, Passage, Points, Pools, Protection, Strike, Terms};
use crate::dice::BUCKET_BITS;
use crate::notation::Unit;

const MOST_STAGES: usize = 128;

/// The layers that a lane keeps apart from the body, in the order of `Layer`.
pub const LAYERS: [Layer; 3] = [Layer::Field, Layer::Armor, Layer::Helmet];

/// One face of the d20 against one stage of the target's protection, in the bits of an `i32`.
pub struct Entry;

impl Entry {
    /// The target pays an action for its defense.
    pub const PAID: i32 = 1;
    /// Damage beyond the layer's last point goes on to the body as it is.
    pub const SPILLS: i32 = 1 << 1;
    /// Damage beyond the layer's last point needs the core; with `SPILLS`, the whole blow does.
    pub const FOR_CORE: i32 = 1 << 2;
    pub const LAYER_SHIFT: u32 = 3;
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

/// The states of a target's layers that the rules treat differently, numbered as mixed-radix digits.
pub struct Stages {
    /// For each layer, its thresholds for both fighters, and the step in a row for each one passed.
    pub layers: [(Vec<[i32; 2]>, i32); 3],
    count: usize,
}

impl Stages {
    pub fn new(battle: &Battle) -> Option<Self> {
        let mut count = 1;
        let layers = LAYERS.map(|layer| {
            let [first, second] = [0, 1].map(|fighter| {
                let is_aimed_at = layer != Layer::Helmet
                    || battle.planned_attacks(1 - fighter, fighter).any(|attack| attack.called_target.is_some());
                if is_aimed_at {
                    battle.profile(fighter).protection.thresholds(&battle.rules, layer)
                } else {
                    Vec::new()
                }
            });
            let both =
                |index: usize| [&first, &second].map(|own| own.get(index).map_or(i32::MAX, |&points| points as i32));
            let thresholds: Vec<[i32; 2]> = (0..first.len().max(second.len())).map(both).collect();
            let step = 20 * count as i32;
            count *= thresholds.len() + 1;
            (thresholds, step)
        });
        (count <= MOST_STAGES).then_some(Self { layers, count })
    }

    /// Whether any layer but the main armor comes into it.
    pub fn is_layered(&self) -> bool {
        [Layer::Field, Layer::Helmet].iter().any(|&layer| !self.layers[layer as usize].0.is_empty())
    }

    /// Some pools that are at a stage.
    fn example(&self, target: usize, stage: usize) -> Pools {
        let [field, armor, helmet] = self.layers.each_ref().map(|(thresholds, step)| {
            let passed = stage / (*step as usize / 20) % (thresholds.len() + 1);
            passed.checked_sub(1).map_or(0, |last| Points::from(thresholds[last][target]) + 1)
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
    known_rows: FxHashMap<(Strike, [u8; 20]), u32>,
    known_losses: FxHashMap<(u16, u16, Layer, i32, bool), usize>,
}

impl<'b> Rows<'b> {
    /// The first row is all zero: a miss.
    pub fn new(battle: &'b Battle, stages: Stages) -> Self {
        let (entries, losses) = (Table::default(), Losses::default());
        Self { battle, stages, entries, losses, known_rows: FxHashMap::default(), known_losses: FxHashMap::default() }
    }

    /// The blow that a natural die makes of a strike by an uninjured fighter.
    #[inline(always)]
    pub fn blow(&self, strike: Strike, natural: i32) -> Option<Blow<'b>> {
        let attacker = self.battle.profile(strike.attacker.into());
        let attack = &attacker.attacks[usize::from(strike.attack)];
        let face = Terms::undefended(&attacker.fresh, attack).face(attack, natural);
        face.is_hit.then(|| face.blow(attack))
    }

    /// Where the row starts for a strike that a fight is about to resolve; `None` if tables are full.
    pub fn row(&mut self, fight: &Fight<'_>, strike: Strike) -> Option<u32> {
        let (attack, terms) = (fight.attack_of(strike), fight.terms(strike));
        let dodge_cost = fight.fighters[usize::from(strike.target)].dodge_cost(&self.battle.rules);
        let defenses: [u8; 20] = std::array::from_fn(|face| {
            let (answer, is_paid) = terms.face(attack, face as i32 + 1).answer(dodge_cost);
            (answer.needed as u8) << 1 | u8::from(is_paid)
        });
        if let Some(&row) = self.known_rows.get(&(strike, defenses)) {
            return Some(row);
        }
        let length = 20 * self.stages.count;
        let row = Some((self.known_rows.len() + 1) * length).filter(|row| row + length <= TABLE)?;
        for stage in 0..self.stages.count {
            let pools = self.stages.example(strike.target.into(), stage);
            for (face, defense) in defenses.map(i32::from).into_iter().enumerate() {
                let landing =
                    self.blow(strike, face as i32 + 1).map_or(Some(0), |blow| self.landing(strike, blow, &pools))?;
                let entry = landing | ((defense >> 1) - 1).max(0) << Entry::FAILURES_SHIFT | defense & Entry::PAID;
                self.entries.0[row + 20 * stage + face] = entry as u32 | u32::from(strike.shots) << Entry::SHOTS_SHIFT;
            }
        }
        self.known_rows.insert((strike, defenses), row as u32);
        Some(row as u32)
    }

    /// The part of an entry that says where a blow lands and what it takes.
    fn landing(&mut self, strike: Strike, blow: Blow<'b>, pools: &Pools) -> Option<i32> {
        let (rules, target) = (&*self.battle.rules, &self.battle.profile(strike.target.into()).protection);
        let passage = target.passage(rules, pools, blow.attack, &blow.hit);
        let is_body_next = Protection::behind(pools, passage.layer, passage.is_to_head) == Layer::Body;
        if passage.pierces && !is_body_next {
            return Some(Entry::FOR_CORE | Entry::SPILLS);
        }
        let overflow = match () {
            () if passage.layer == Layer::Body => Entry::SPILLS,
            () if target.stops_blow(rules, passage.layer) => 0,
            () if is_body_next && (blow.attack.unit == Unit::Mega || target.body_unit == Unit::Sdc) => Entry::SPILLS,
            () => Entry::FOR_CORE,
        };
        let key = (strike.attacker, strike.attack, passage.layer, passage.multiplier, passage.pierces);
        let losses = self.known_losses.get(&key).copied().or_else(|| self.add_losses(&blow, passage, target))?;
        self.known_losses.insert(key, losses);
        let pierces = if passage.pierces { Entry::PIERCES } else { 0 };
        Some(losses as i32 | (passage.layer as i32) << Entry::LAYER_SHIFT | overflow | pierces)
    }

    fn add_losses(&mut self, blow: &Blow<'_>, passage: Passage, target: &Protection) -> Option<usize> {
        let (rules, totals) = (&*self.battle.rules, &blow.attack.totals);
        let start = self
            .losses
            .add(totals, |rolled| target.first_loss(rules, blow, (passage.layer, passage.multiplier), rolled))?;
        if passage.pierces {
            self.losses.add(totals, |rolled| target.pierced_loss(rules, blow, rolled))?;
        }
        Some(start)
    }
}
