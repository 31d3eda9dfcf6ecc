//! A natural armor rating: a hide that turns ordinary blows which are not well placed.

use super::{Attack, Hit, Protection};
use crate::notation::Unit;

impl Protection {
    /// Whether a strike brings nothing to the body: it is S.D.C., not above the rating, and no natural 20.
    #[inline]
    pub fn turns(&self, attack: &Attack, hit: &Hit) -> bool {
        self.natural_rating.is_some_and(|rating| attack.unit == Unit::Sdc && hit.total <= rating && hit.natural != 20)
    }
}
