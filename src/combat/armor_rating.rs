//! Whether a blow meets the outermost barrier, goes past it, or pierces it.
//!
//! S.D.C. armor has the rating on its sheet. M.D.C. armor and force fields have one only under
//! `armor_rating = "by-state"`, which the `worn-armor` layer sets and neither edition does. It is read before the blow. A force field's is
//! 20, and armor's falls as it is worn down. Every number is data, in `armor_states`; as shipped:
//!
//! | share left | over 75% | over 50% | over 25% | over 5% | the rest |
//! |---|---|---|---|---|---|
//! | rating | 20 | 18 | 15 | 12 | 8 |

use super::{Attack, Barrier, Facts, Hit, Hooks, Location, Pools, Protection};
use crate::notation::Unit;
use crate::rules::{ArmorRating, Hook, PenetrationRoll, Rules};

/// Where a hit lands, and how hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    pub barrier: Barrier,
    /// The barrier that it went past, leaving it untouched.
    pub past: Option<Barrier>,
    /// A hit to a head with no helmet counts as one to the main body.
    pub location: Location,
    /// Of its normal damage.
    pub multiplier: i32,
    /// Whether a second roll hits what lies behind the barrier.
    pub pierces: bool,
    /// Whether a natural armor rating, or that of spent armor, keeps it from the body.
    pub is_turned: bool,
}

/// What a rating does to a hit.
enum Penetration {
    /// The barrier takes the blow.
    Held,
    /// The barrier takes the blow, and what lies behind takes a second roll: see `Blow::piercing`.
    Pierced,
    /// What lies behind takes the blow, with any critical's multiplier. No second rating is checked.
    Past,
    /// As `Past`, but never multiplied.
    PastForNormalDamage,
}

impl Protection {
    #[inline]
    pub fn location_of(&self, hit: &Hit) -> Location {
        if hit.location == Location::Head && self.helmet == 0 { Location::MainBody } else { hit.location }
    }

    #[inline(always)]
    pub fn passage(&self, rules: &Rules, pools: &Pools, attack: &Attack, hit: &Hit, hooks: &mut impl Hooks) -> Passage {
        let location = self.location_of(hit);
        let outermost = pools.outermost(location);
        let held = Passage {
            barrier: outermost,
            past: None,
            location,
            multiplier: hit.multiplier,
            pierces: false,
            is_turned: self.turns(rules, pools, attack, hit),
        };
        let past = Passage { barrier: pools.behind(outermost, location), past: Some(outermost), ..held };
        let by_rating = match self.penetration(rules, pools, outermost, attack, hit) {
            Penetration::Held => held,
            Penetration::Pierced => Passage { pierces: true, ..held },
            Penetration::Past => past,
            Penetration::PastForNormalDamage => Passage { multiplier: 1, ..past },
        };
        let goes_past = by_rating.past.is_some();
        let facts = || Facts { barrier: Some(outermost), pools: Some(*pools), ..hit.facts() };
        if matches!(outermost, Barrier::Body | Barrier::Part)
            || hooks.holds(Hook::Penetrates, goes_past, facts) == goes_past
        {
            by_rating
        } else if goes_past {
            held
        } else {
            past
        }
    }

    #[inline(always)]
    fn penetration(&self, rules: &Rules, pools: &Pools, barrier: Barrier, attack: &Attack, hit: &Hit) -> Penetration {
        if matches!(barrier, Barrier::Body | Barrier::Part) {
            return Penetration::Held;
        }
        if self.unit(barrier) == Unit::Sdc {
            return any_blow_against_sdc_armor(self.sdc_rating, hit);
        }
        if rules.armor_rating == ArmorRating::SdcOnly {
            return Penetration::Held;
        }
        let rating = self.rating_by_state(rules, pools, barrier);
        match attack.unit {
            Unit::Mega => md_blow_against_mdc(rules, rating, hit),
            Unit::Sdc => sdc_blow_against_mdc(rules, rating, hit),
        }
    }

    #[inline]
    fn rating_by_state(&self, rules: &Rules, pools: &Pools, barrier: Barrier) -> i32 {
        if barrier == Barrier::Field {
            return rules.armor_states.field_rating;
        }
        let left = pools.left(barrier);
        self.states(barrier).iter().find(|state| left > state.above).map_or(0, |state| state.rating)
    }
}

/// A natural 20, or a total above the rating, goes past.
#[inline]
fn any_blow_against_sdc_armor(rating: Option<i32>, hit: &Hit) -> Penetration {
    let gets_past = rating.is_some_and(|rating| hit.natural == 20 || hit.total > rating);
    if gets_past { Penetration::Past } else { Penetration::Held }
}

/// Nothing goes past `sealed_rating` (20), but a natural 20 pierces it. Against a lower rating, a
/// natural 20 goes past, and so does a roll above the rating.
#[inline]
fn md_blow_against_mdc(rules: &Rules, rating: i32, hit: &Hit) -> Penetration {
    let is_natural_20 = hit.natural == 20;
    if rating >= rules.armor_states.sealed_rating {
        return if is_natural_20 { Penetration::Pierced } else { Penetration::Held };
    }
    let roll = match rules.penetration_roll {
        PenetrationRoll::Total => hit.total,
        PenetrationRoll::Natural => hit.natural,
    };
    if is_natural_20 || roll > rating { Penetration::Past } else { Penetration::Held }
}

/// At `sdc_weak_rating` (8) or less, a critical goes past, and so does `sdc_weak_natural` (18) or more.
/// At `sdc_critical_rating` (15) or less only a critical does, for normal damage. Above that, nothing.
#[inline]
fn sdc_blow_against_mdc(rules: &Rules, rating: i32, hit: &Hit) -> Penetration {
    let table = &rules.armor_states;
    if rating <= table.sdc_weak_rating && (hit.is_critical || hit.natural >= table.sdc_weak_natural) {
        Penetration::Past
    } else if rating <= table.sdc_critical_rating && hit.is_critical {
        Penetration::PastForNormalDamage
    } else {
        Penetration::Held
    }
}
