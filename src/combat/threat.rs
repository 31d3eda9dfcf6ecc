//! How much harm a fighter looks able to do, for those who attack the deadliest foe.

use super::{Fighter, Points};
use crate::dice::D10;
use crate::notation::Damage;
use crate::rules::Rules;

/// In proportion to its attacks a round times the middle roll of its best dice.
#[derive(Clone, Copy, Debug)]
pub struct Threat(Points);

impl Threat {
    pub(super) fn of(sheet: &Fighter, rules: &Rules) -> Self {
        let points =
            |Damage { dice, unit }: &Damage| (dice.min() + dice.highest(D10::OneToTen)) * rules.points_in(*unit);
        let all_dice = sheet.weapons.iter().flat_map(|weapon| {
            let in_bursts = [&weapon.pulse, &weapon.burst].into_iter().flatten().map(|(damage, _)| damage);
            weapon.damage.iter().chain(in_bursts)
        });
        Self(all_dice.map(points).max().unwrap_or(0).max(0) * Points::from(sheet.attacks))
    }

    /// Of some foes, the one that threatens most for the points that it has left; of equals, the first.
    #[inline]
    pub fn deadliest<T>(foes: impl Iterator<Item = (T, Self, Points)>) -> Option<T> {
        let weighed = |threat: Self, against: Points| i128::from(threat.0) * i128::from(against);
        let deadlier = |known: (T, Self, Points), foe: (T, Self, Points)| {
            if weighed(foe.1, known.2) > weighed(known.1, foe.2) { foe } else { known }
        };
        foes.reduce(deadlier).map(|(foe, ..)| foe)
    }
}
