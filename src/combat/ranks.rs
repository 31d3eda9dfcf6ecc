//! Who is left of one side, and which of them a foe goes for.

use std::ops::Range;

use super::{Combatant, Status, Targeting};

#[derive(Clone, Debug, Default)]
pub struct Ranks {
    /// As listed.
    pub standing: Vec<u16>,
    pub awaited: usize,
    pub down: usize,
    /// The standing fighter with the fewest points, while that is known.
    pub weakest: Option<u16>,
    pub is_retreating: bool,
}

impl Ranks {
    /// Counts the side afresh from its members' statuses.
    #[inline(always)]
    pub fn muster(&mut self, members: Range<usize>, fighters: &[Combatant]) {
        self.standing.clear();
        (self.awaited, self.down, self.weakest, self.is_retreating) = (0, 0, None, false);
        for fighter in members {
            match fighters[fighter].status {
                Status::Standing => self.standing.push(fighter as u16),
                status => {
                    self.awaited += usize::from(status == Status::Awaited);
                    self.down += usize::from(status.is_down());
                }
            }
        }
    }

    #[inline(always)]
    pub fn holds_out(&self) -> bool {
        !self.standing.is_empty() || self.awaited > 0
    }

    /// Gives `None` if nobody stands, or if the weakest is wanted and not known.
    #[inline(always)]
    pub fn target(&self, targeting: Targeting, roll: impl FnOnce(u32) -> i32) -> Option<usize> {
        let target = match (&self.standing[..], targeting) {
            ([first], _) | ([first, ..], Targeting::Focus) => *first,
            ([], _) => return None,
            (standing, Targeting::Spread) => standing[roll(standing.len() as u32) as usize - 1],
            (_, Targeting::Weakest) => self.weakest?,
        };
        Some(target.into())
    }

    pub fn find_weakest(&mut self, fighters: &[Combatant]) {
        let points = |fighter: &u16| fighters[usize::from(*fighter)].pools.total();
        self.weakest = self.weakest.or_else(|| self.standing.iter().copied().min_by_key(points));
    }

    /// After a member has lost points, the weakest is either who it was or that member.
    #[inline(always)]
    pub fn note_loss(&mut self, fighter: usize, fighters: &[Combatant]) {
        if let Some(weakest) = self.weakest.filter(|_| fighters[fighter].status == Status::Standing) {
            let rank = |fighter: &u16| (fighters[usize::from(*fighter)].pools.total(), *fighter);
            self.weakest = Some(std::cmp::min_by_key(weakest, fighter as u16, rank));
        }
    }
}
