//! Whom a fighter attacks, as `Fight::act` and the playbook would pick it.

use std::hint::select_unpredictable;

use super::lane::Lane;
use crate::combat::{Battle, Points, Targeting, Threat};
use crate::dice::Roll;
use crate::ids::FighterId;

impl Lane {
    /// `None` if no foe stands.
    #[inline(always)]
    pub fn pick_target<'b>(&mut self, fighter: FighterId, battle: impl FnOnce() -> &'b Battle) -> Option<FighterId> {
        let mark = self.books[fighter].mark;
        let mark_stands = (mark != fighter) & self.books[mark].stands;
        let own = &mut self.books[fighter];
        let foes = &self.ranks[own.side.other()];
        let (is_random, stays, is_weighed) = match own.targeting {
            Targeting::Spread => (true, false, false),
            Targeting::Stay => (true, true, false),
            Targeting::Focus | Targeting::Weakest => (false, false, false),
            Targeting::Nearest | Targeting::Deadliest => (false, false, true),
        };
        own.spent = select_unpredictable(mark_stands, own.spent, 0);
        let keeps_mark = mark_stands & (stays | (own.spent > 0));

        // Every way is worked out and one is kept, since no processor could guess whose turn it is.
        let count = foes.exposed.len() as u32;
        own.targets_drawn += u32::from(is_random & !keeps_mark & (count > 1));
        let drawn = self.key.die(own.seat, Roll::Target, own.targets_drawn, count) as usize - 1;
        let listed = *foes.exposed.get(select_unpredictable(is_random, drawn, 0))?;
        let picked = select_unpredictable(own.targeting == Targeting::Weakest, foes.weakest.fighter(), listed);
        if is_weighed & !keeps_mark {
            return self.weigh_foes(fighter, battle());
        }
        Some(select_unpredictable(keeps_mark, mark, picked))
    }

    #[inline(never)]
    fn weigh_foes(&self, fighter: FighterId, battle: &Battle) -> Option<FighterId> {
        let own = &self.books[fighter];
        let foes = self.ranks[own.side.other()].exposed.iter().copied();
        if own.targeting == Targeting::Nearest {
            return foes.min_by_key(|&foe| own.position.abs_diff(self.books[foe].position));
        }
        Threat::deadliest(foes.map(|foe| (foe, battle.profile(foe).threat, Points::from(self.books[foe].total()))))
    }
}
