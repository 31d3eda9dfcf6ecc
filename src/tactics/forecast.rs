//! The costly part of a plan: what one fighter's attacks would do to another.
//!
//! Of all tactics, only the defense that the attacker expects bears on it. So a pilot's candidates share their forecasts.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::prospect::Guard;
use crate::combat::Profile;
use crate::ids::{AttackId, FighterId};

/// Each part is worked out when it is first needed.
#[derive(Debug, Default)]
pub(super) struct Forecast {
    pub efforts: OnceLock<TiVec<AttackId, f64>>,
    pub worth_by_die: OnceLock<TiVec<AttackId, OnceLock<Box<[f64; 21]>>>>,
}

/// Those of one battle, under any tactics.
#[derive(Debug, Default)]
pub struct Forecasts(Mutex<FxHashMap<(FighterId, FighterId, Guard), Arc<Forecast>>>);

impl Forecasts {
    pub(super) fn of(&self, attacker: &Profile, target: &Profile) -> Arc<Forecast> {
        let mut known = self.0.lock().expect("nothing panics with the lock held");
        Arc::clone(known.entry((attacker.first, target.first, Guard::of(target))).or_default())
    }
}
