//! What each face of the d20 does, asked of the rules core beforehand.

use rustc_hash::FxHashMap;

use crate::combat::{
    Answer, Attack, Battle, Blow, DefenseKind, Fight, Layer, Passage, Points, Pools, Protection, Strike,
};
use crate::notation::Unit;

const MOST_STAGES: usize = 128;
/// Keeps each table within a few megabytes.
const MOST_ENTRIES: usize = 1 << 20;
/// More than any pool holds, and little enough to subtract from one in 32 bits.
pub const MOST_LOSS: Points = 2_000_000_000;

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
    /// Five bits: the blow lands if the defender's d20 is under this.
    pub const NEEDED_SHIFT: u32 = 5;
    /// The rest is where the blow's losses start: a table over this many top bits of the damage word.
    pub const BUCKET_BITS: u32 = 10;
    pub const LOSSES: i32 = -1 << Self::BUCKET_BITS;
}

/// In a table of losses, a bucket whose words do not all give the same total; the core lands those.
pub const MIXED: i32 = -1;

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
    pub entries: Vec<i32>,
    pub losses: Vec<i32>,
    known_rows: FxHashMap<(u16, u16, [u8; 20]), i32>,
    known_losses: FxHashMap<(u16, u16, Layer, i32), i32>,
}

impl<'b> Rows<'b> {
    /// The first row and the first losses are all zero: a miss.
    pub fn new(battle: &'b Battle, stages: Stages) -> Self {
        let (entries, losses) = (vec![0; 20 * stages.count], vec![0; 1 << Entry::BUCKET_BITS]);
        Self { battle, stages, entries, losses, known_rows: FxHashMap::default(), known_losses: FxHashMap::default() }
    }

    /// The blow that a natural die makes of a strike by an uninjured fighter.
    #[inline(always)]
    pub fn blow(&self, strike: Strike, natural: i32) -> Option<Blow<'b>> {
        let attacker = self.battle.profile(strike.attacker.into());
        let (attack, condition): (&Attack, _) =
            (&attacker.attacks[usize::from(strike.attack)], &attacker.fresh.condition);
        let hit = attack.hit(natural, condition.strike_bonus(attack))?;
        Some(Blow { attack, hit, damage_bonus: condition.damage_bonus, is_halved: false })
    }

    /// Where the row starts for a strike that a fight is about to resolve; `None` if tables are full.
    pub fn row(&mut self, fight: &Fight<'_>, strike: Strike) -> Option<i32> {
        let defenses: [u8; 20] = std::array::from_fn(|face| {
            let Some(Blow { hit, .. }) = self.blow(strike, face as i32 + 1) else { return 0 };
            match fight.answer(strike, &hit) {
                Answer::Roll(defense) => {
                    (hit.die_needed(defense.bonus) as u8) << 1 | u8::from(defense.kind == DefenseKind::Dodge)
                }
                Answer::None => 21 << 1,
                Answer::StrikeBack(_) => unreachable!("duels with simultaneous attacks get no kernel"),
            }
        });
        let key = (strike.attacker, strike.attack, defenses);
        if let Some(&row) = self.known_rows.get(&key) {
            return Some(row);
        }
        if self.entries.len().max(self.losses.len()) > MOST_ENTRIES {
            return None;
        }
        let row = self.entries.len() as i32;
        for stage in 0..self.stages.count {
            let pools = self.stages.example(strike.target.into(), stage);
            for (natural, defense) in (1..).zip(defenses.map(i32::from)) {
                let landing = self.blow(strike, natural).map_or(0, |blow| self.landing(strike, blow, &pools));
                self.entries.push(landing | (defense >> 1) << Entry::NEEDED_SHIFT | defense & Entry::PAID);
            }
        }
        self.known_rows.insert(key, row);
        Some(row)
    }

    /// The part of an entry that says where a blow lands and what it takes.
    fn landing(&mut self, strike: Strike, blow: Blow<'b>, pools: &Pools) -> i32 {
        let (rules, target) = (&*self.battle.rules, &self.battle.profile(strike.target.into()).protection);
        let passage = target.passage(rules, pools, blow.attack, &blow.hit);
        if passage.pierces {
            return Entry::FOR_CORE | Entry::SPILLS;
        }
        let is_body_next = Protection::behind(pools, passage.layer, passage.is_to_head) == Layer::Body;
        let overflow = match () {
            () if target.stops_blow(rules, passage.layer) => 0,
            () if is_body_next && (blow.attack.unit == Unit::Mega || target.body_unit == Unit::Sdc) => Entry::SPILLS,
            () => Entry::FOR_CORE,
        };
        let key = (strike.attacker, strike.attack, passage.layer, passage.multiplier);
        let losses = self.known_losses.get(&key).copied().unwrap_or_else(|| self.add_losses(&blow, passage, target));
        self.known_losses.insert(key, losses);
        losses | (passage.layer as i32) << Entry::LAYER_SHIFT | overflow
    }

    fn add_losses(&mut self, blow: &Blow<'_>, passage: Passage, target: &Protection) -> i32 {
        let (start, rules, totals) = (self.losses.len() as i32, &*self.battle.rules, &blow.attack.totals);
        let loss = |total: i32| {
            let points = blow.normal(rules, total) * Points::from(passage.multiplier);
            target.loss(rules, passage.layer, blow.attack.unit, points).min(MOST_LOSS) as i32
        };
        self.losses.extend((0..1u32 << Entry::BUCKET_BITS).map(|bucket| {
            let first_word = bucket << (32 - Entry::BUCKET_BITS);
            let total = totals.total_for(first_word);
            if totals.total_for(first_word | u32::MAX >> Entry::BUCKET_BITS) == total { loss(total) } else { MIXED }
        }));
        start
    }
}
