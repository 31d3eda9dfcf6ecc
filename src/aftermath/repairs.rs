//! Mending the party's M.D.C. armor, in a rest.

use std::cmp::Reverse;

use super::DayEvent;
use crate::combat::{Barrier, Fight, Observer, Points, Status};
use crate::ids::{FighterId, SideId};
use crate::notation::{Minutes, Unit};

/// Shares out the work of the rest before a fight: the most damaged main armor first, and helmets last.
pub(super) fn repair_armor(fight: &mut Fight<'_>, observer: &mut impl Observer<DayEvent>) {
    let battle = fight.battle;
    let repairs = Points::from(battle.encounter.sides[SideId::First].repairs);
    let mut work =
        repairs * Points::from(battle.encounter.rest.0) / Points::from(Minutes::HOUR.0) * battle.rules.mdc_ratio;
    for barrier in [Barrier::Armor, Barrier::Helmet] {
        if work == 0 {
            return;
        }
        let damage = |fighter: FighterId| {
            let protection = &battle.profile(fighter).protection;
            let state = &fight.fighters[fighter];
            let whole = if barrier == Barrier::Armor { protection.armor } else { protection.helmet };
            let is_worth_it = protection.armor_unit == Unit::Mega && state.status != Status::Dead;
            is_worth_it.then(|| (fighter, whole - state.pools.left(barrier)))
        };
        let mut damaged: Vec<(FighterId, Points)> = battle.sides[SideId::First].iter().filter_map(damage).collect();
        damaged.sort_by_key(|&(_, missing)| Reverse(missing));
        for (fighter, missing) in damaged {
            let points = missing.min(work);
            if points == 0 {
                break;
            }
            work -= points;
            let state = &mut fight.fighters[fighter];
            state.pools.lose(barrier, -points);
            state.at_start = state.pools;
            observer.see(DayEvent::Repairs { fighter, barrier, points, left: state.pools.left(barrier) });
        }
    }
}
