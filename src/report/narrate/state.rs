//! How everyone stands as a round begins.

use super::Narrator;
use crate::combat::{Pools, Status};
use crate::ids::{FighterId, SideId};
use crate::notation::Unit;
use crate::rules::EffectSet;
use crate::study::Standing;
use crate::words::grouped;

/// A larger side gets only a head count.
const MOST_LISTED: usize = 12;

impl Narrator<'_> {
    pub(super) fn tell_state(&mut self, everyone: &Standing) {
        let sides = SideId::BOTH.map(|side| {
            let members = self.battle.sides[side];
            if members.len() > MOST_LISTED {
                let standing = members.iter().filter(|&fighter| everyone[fighter].0 == Status::Standing).count();
                return format!("{}: {standing} of {} standing", self.side_name(side), members.len());
            }
            let each = members
                .iter()
                .map(|fighter| format!("{} {}", self.name(fighter), self.state(fighter, everyone[fighter])));
            each.collect::<Vec<String>>().join(", ")
        });
        self.line(format!("State: {}", sides.join(" | ")));
    }

    fn state(&self, fighter: FighterId, (status, pools, effects): (Status, Pools, EffectSet)) -> String {
        match status {
            Status::Standing => {}
            Status::Down => return "down".to_owned(),
            Status::Dead => return "dead".to_owned(),
            Status::Fled => return "fled".to_owned(),
            Status::Captured => return "captured".to_owned(),
            Status::Awaited => return "to come".to_owned(),
        }
        let protection = &self.battle.profile(fighter).protection;
        let barriers = [("field", pools.field, Unit::Mega), ("armor", pools.armor, protection.armor_unit)];
        let intact = barriers.into_iter().filter(|(_, points, _)| *points > 0);
        let mut parts: Vec<String> =
            intact.map(|(name, points, unit)| format!("{name} {}", self.figure(points, unit))).collect();
        parts.push(match protection.body_unit {
            Unit::Mega => format!("M.D.C. {}", self.figure(pools.hp, Unit::Mega)),
            Unit::Sdc => format!("body {}+{}", grouped(pools.sdc), grouped(pools.hp)),
        });
        parts.extend(self.battle.rules.formulas.effects_in(effects).map(|effect| effect.name.clone()));
        format!("({})", parts.join(", "))
    }
}
