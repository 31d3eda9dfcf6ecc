//! Ratings that turn ordinary blows which are not well placed: a tough hide's, and that of spent M.D.C. armor.

use super::{Attack, Hit, Location, Pools, Protection};
use crate::notation::Unit;
use crate::rules::Rules;

impl Protection {
    /// Whether a strike brings nothing to the body: it is S.D.C., not above a rating, and no natural 20.
    #[inline]
    pub fn turns(&self, rules: &Rules, pools: &Pools, attack: &Attack, hit: &Hit) -> bool {
        if attack.unit == Unit::Mega || hit.natural == 20 {
            return false;
        }
        let meets_armor = self.armor > 0 && pools.field == 0 && self.location_of(hit) == Location::MainBody;
        let is_spent = meets_armor && self.armor_unit == Unit::Mega && pools.armor == 0;
        let spent_rating = Some(rules.spent_armor_rating).filter(|&rating| is_spent && rating > 0);
        self.natural_rating.max(spent_rating).is_some_and(|rating| hit.total <= rating)
    }
}
