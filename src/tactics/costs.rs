//! What each attack on one foe costs from some distance, and so which comes first.

use std::cmp::Ordering;

use typed_index_collections::TiVec;

use super::by_distance::ByDistance;
use super::named::Straying;
use crate::combat::{Attack, Orders, Profile};
use crate::ids::AttackId;
use crate::notation::Feet;

#[derive(Clone, Debug)]
pub(super) struct Costs {
    /// The actions that each attack needs to down the foe.
    pub efforts: TiVec<AttackId, f64>,
    pub stride: i32,
    /// The share of this fighter's life that each of the foe's actions takes.
    pub threat: ByDistance<f64>,
    /// The least reach of the foe's attacks at which it is a threat.
    pub nearest_threat: Option<Feet>,
}

/// Where a fighter is as it picks an attack, and what it has been told.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub orders: Orders,
    pub distance: Feet,
    pub would_advance: bool,
}

pub(super) struct Candidate {
    pub id: AttackId,
    /// These outweigh any cost.
    demerits: (Straying, bool),
    cost: f64,
}

impl Candidate {
    /// The better is the lesser.
    pub fn rank(&self, other: &Self) -> Ordering {
        self.demerits.cmp(&other.demerits).then(self.cost.total_cmp(&other.cost))
    }
}

impl Costs {
    /// The attacks that can be made from where a fighter is, or from nearer.
    pub fn candidates(&self, profile: &Profile, stance: Stance) -> impl Iterator<Item = Candidate> {
        let Stance { orders, distance, would_advance } = stance;
        let attacks = profile.attacks.iter_enumerated().zip(Straying::of_each_attack(profile, orders));
        attacks.filter(move |((_, attack), _)| attack.beyond < distance).map(move |((id, attack), straying)| {
            // A named shot is taken from where the fighter stands, if it can be.
            let is_named_shot = orders.shot.is_some() && !straying.from_shot;
            let is_needless_advance = (is_named_shot || !would_advance) && !attack.reaches(distance);
            Candidate { id, demerits: (straying, is_needless_advance), cost: self.of(id, attack, distance) }
        })
    }

    /// The harm taken while downing the foe with an attack, after advancing into its reach.
    fn of(&self, id: AttackId, attack: &Attack, distance: Feet) -> f64 {
        let effort = self.efforts[id];
        if attack.reaches(distance) {
            return effort;
        }
        if self.stride == 0 {
            return f64::MAX;
        }
        let strides = f64::from((distance.0 - attack.up_to.0 + self.stride - 1) / self.stride);
        let here = *self.threat.at(distance);
        if here > 0.0 {
            // Closing in helps the foe too.
            strides + effort * self.threat.at(attack.up_to).max(here) / here
        } else if self.nearest_threat.is_some_and(|reach| reach < distance) {
            // The foe must come to us, and every shot until then is free.
            3.0 * (strides + effort)
        } else {
            strides + effort
        }
    }
}
