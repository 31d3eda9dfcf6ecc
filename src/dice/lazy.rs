//! Distributions that are worked out only if they are used, and only once.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{D10, Dice, Distribution};

#[derive(Debug)]
pub struct LazyDistribution {
    pub dice: Dice,
    d10: D10,
    distribution: OnceLock<Distribution>,
}

impl LazyDistribution {
    /// With every die on its highest face, and no explosion.
    pub fn highest(&self) -> i32 {
        self.dice.highest(self.d10) as i32
    }
}

impl Deref for LazyDistribution {
    type Target = Distribution;

    #[inline]
    fn deref(&self) -> &Distribution {
        self.distribution.get_or_init(|| Distribution::reading(&self.dice, self.d10))
    }
}

/// Gives equal dice one distribution between them.
#[derive(Default)]
pub struct DiceCache(FxHashMap<(Dice, D10), Arc<LazyDistribution>>);

impl DiceCache {
    pub fn distribution(&mut self, dice: Dice, d10: D10) -> Arc<LazyDistribution> {
        let lazy =
            |(dice, _): &(Dice, D10)| LazyDistribution { dice: dice.clone(), d10, distribution: OnceLock::new() };
        Arc::clone(self.0.entry((dice, d10)).or_insert_with_key(|key| Arc::new(lazy(key))))
    }
}
