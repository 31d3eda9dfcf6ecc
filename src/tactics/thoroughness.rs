//! How hard `auto` thinks, so that no battle takes long to plan.

use typed_index_collections::TiVec;

use super::prospect::{Prospect, damage_formulas, lucks, read_the_die};
use super::{estimate, rough};
use crate::combat::{Attack, Battle, Pools, Profile};
use crate::ids::{ProfileId, SideId};
use crate::notation::Unit;
use crate::rules::Formulas;

/// In plain estimates, each of which takes some microseconds.
const MOST_WORK: u64 = 250_000;
const QUICK_WORK: u64 = 8_000;
/// In rough planning, a side's profiles are sorted into about this many classes of foe.
const CLASSES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// Every attack against every foe, by `estimate`.
    Full,
    /// Against a few typical foes, by `rough`, with no thought for the strides of an advance.
    Rough,
}

impl Thoroughness {
    pub fn of(battle: &Battle) -> Self {
        if Self::work(battle) * burden(&battle.rules.formulas) <= MOST_WORK { Self::Full } else { Self::Rough }
    }

    /// Formulas do not count here, or one that never comes into play could cost a side its pilot.
    pub(super) fn is_quick(battle: &Battle) -> bool {
        Self::work(battle) <= QUICK_WORK && Self::of(battle) == Self::Full
    }

    /// That of planning in full with no formulas, or some figure past `MOST_WORK`.
    fn work(battle: &Battle) -> u64 {
        let work_of = |side: SideId| -> u64 {
            let foes: Vec<&Profile> = battle.profiles_of(side.other()).map(|foe| &*battle.profiles[foe]).collect();
            // Each barrier multiplies the states that an estimate walks through.
            let work_against = |attack: &Attack, foe: &Profile| {
                let with_field = if foe.protection.field > 0 { 3 } else { 1 };
                let with_helmet = if attack.called_needs.is_some() && foe.protection.helmet > 0 { 3 } else { 1 };
                with_field * with_helmet
            };
            let mut work = 0;
            for attack in battle.profiles_of(side).flat_map(|own| &battle.profiles[own].attacks) {
                work +=
                    foes.iter().map(|foe| work_against(attack, foe)).sum::<u64>() + attack.totals.dice.work() / 100_000;
                if work > MOST_WORK {
                    break;
                }
            }
            work
        };
        SideId::BOTH.map(work_of).iter().sum()
    }

    /// For each profile, the one that its foes plan against in its place.
    pub(super) fn stand_ins(self, battle: &Battle) -> TiVec<ProfileId, ProfileId> {
        let mut stand_ins: TiVec<ProfileId, ProfileId> = battle.profiles.keys().collect();
        if self == Self::Full {
            return stand_ins;
        }
        // Which attacks can harm a foe at all depends on the units of its barriers, and on what its body resists.
        let kind = |&id: &ProfileId| {
            let Profile { sheet, protection, fresh, .. } = &*battle.profiles[id];
            let has_mdc_armor = fresh.pools.armor > 0 && protection.armor_unit == Unit::Mega;
            (protection.body_unit == Unit::Mega, has_mdc_armor || fresh.pools.field > 0, sheet.resists.is_empty())
        };
        for side in SideId::BOTH {
            let mut profiles: Vec<ProfileId> = battle.profiles_of(side).collect();
            profiles.sort_by_key(|id| (kind(id), battle.profiles[*id].fresh.pools.total()));
            let size = profiles.len().div_ceil(CLASSES);
            for class in profiles.chunk_by(|a, b| kind(a) == kind(b)).flat_map(|alike| alike.chunks(size)) {
                for &member in class {
                    stand_ins[member] = class[class.len() / 2];
                }
            }
        }
        stand_ins
    }

    /// The expected number of attacks that it takes to down a target with these pools.
    pub(super) fn attacks_to_down(self, prospect: Prospect<'_>, pools: Pools) -> f64 {
        match self {
            Self::Full => estimate::attacks_to_down(prospect, pools),
            Self::Rough => rough::attacks_to_down(prospect, pools),
        }
    }

    /// For each natural die, in proportion, how much its hit shortens the target's life.
    pub(super) fn worth_by_die(self, prospect: Prospect<'_>) -> [f64; 21] {
        match self {
            Self::Full => estimate::worth_by_die(prospect),
            Self::Rough => rough::worth_by_die(prospect),
        }
    }
}

/// How many plain estimates one takes under some formulas. A few short ones count for nothing, so that they
/// never make a battle's tactics rough.
fn burden(formulas: &Formulas) -> u64 {
    let dice_told_apart = if read_the_die(damage_formulas(formulas)) { 8 } else { 1 };
    let length: usize = formulas.rules.iter().map(|rule| rule.text.len()).sum();
    (dice_told_apart * lucks(damage_formulas(formulas)).len() * (1 + length / 500) / 4).max(1) as u64
}
