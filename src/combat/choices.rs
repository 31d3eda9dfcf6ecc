//! Every decision that a fight asks for. The fight makes none, and whoever answers never sees the dice to come.
//!
//! The tabled engine answers `flees` and `target` for itself, so a change to either belongs in `engine/tabled` too.

use super::{Defenses, Fight, Hit, Strike};
use crate::ids::{AttackId, FighterId, SideId, WeaponId};

pub trait Choices {
    /// The weapon that a fighter holds as the fight begins.
    fn first_weapon(&self, fighter: FighterId) -> Option<WeaponId>;

    /// Whether a side that has just lost a member sounds the retreat.
    fn retreats(&self, fight: &Fight<'_>, side: SideId) -> bool;

    /// Whether a fighter uses this action to leave.
    fn flees(&self, fight: &Fight<'_>, fighter: FighterId) -> bool;

    /// Whom a fighter goes for. At least one foe is standing.
    fn target(&self, fight: &Fight<'_>, fighter: FighterId) -> Target;

    fn action(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Action;

    /// How the target of a strike meets a hit, given the defenses open to it.
    fn answer(&self, fight: &Fight<'_>, strike: Strike, hit: &Hit, defenses: &Defenses) -> Answer;

    /// Whether a target whose defense failed spends an action to roll with the impact.
    fn rolls_with_impact(&self, fight: &Fight<'_>, strike: Strike, hit: &Hit) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Foe(FighterId),
    /// Any standing foe, each as likely as the next.
    AtRandom,
}

/// What a fighter puts an action into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// One that it has the ammunition for. It advances or reloads first, if it must.
    Attack(AttackId),
    /// Only if `Combatant::can_cast`.
    CastField,
    Wait,
}

/// How a hit is met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    TakeTheHit,
    /// One of the `Defenses` offered.
    Defend(super::Defense),
    /// A simultaneous attack, if that was offered.
    StrikeBack(AttackId),
}
