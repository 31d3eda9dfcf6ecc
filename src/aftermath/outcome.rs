//! How one fighter came out of a fight and the care after it.

use crate::combat::{Combatant, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    InFight,
    Bleeding,
    Coma,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub is_down: bool,
    pub has_fled: bool,
    pub death: Option<Death>,
    /// In S.D.C. points.
    pub armor_lost: u32,
    pub shots: u32,
    /// By `Severity`.
    pub injuries: [u32; 2],
    /// `None` for the dead, for M.D.C. creatures, and before a day's last fight.
    pub recovery_days: Option<u32>,
}

impl Outcome {
    /// As the fight left a fighter, before any care.
    #[inline]
    pub fn of(state: &Combatant) -> Self {
        Self {
            is_down: state.status.is_down(),
            has_fled: state.status == Status::Fled,
            death: (state.status == Status::Dead).then_some(Death::InFight),
            armor_lost: (state.armor_at_start - state.pools.armor) as u32,
            shots: state.shots,
            injuries: state.injuries,
            recovery_days: None,
        }
    }
}
