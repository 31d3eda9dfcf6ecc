//! Every decision that a fight asks for. The fight makes none, and whoever answers never sees the dice to come.
//!
//! The lanes answer `target` for themselves, so a change to it belongs in `engine/lanes/group/targets.rs` too.

use super::{Defenses, Fight, Hit, Orders, Strike};
use crate::dice::Roller;
use crate::ids::{AttackId, FighterId, PowerId, SideId, WeaponId};

/// `dice` are only for the rolls that a sheet's own conditions make.
pub trait Choices: Sync {
    /// The weapon that a fighter holds as the fight begins.
    fn first_weapon(&self, fighter: FighterId) -> Option<WeaponId>;

    /// Whether a side that has just lost a member sounds the retreat.
    fn retreats(&self, fight: &Fight<'_>, side: SideId) -> bool;

    /// Whether a side sounds the retreat as a round begins.
    fn has_stayed_long_enough(&self, fight: &Fight<'_>, side: SideId) -> bool;

    /// Whether a fighter uses this action to leave.
    fn flees(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> bool;

    /// The power that a fighter begins with this action. It must have `Fight::receivers`.
    fn power(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> Option<PowerId>;

    /// Which of two or more `foes` a fighter goes for.
    fn target(&self, fight: &Fight<'_>, fighter: FighterId, foes: &[FighterId], dice: &mut dyn Roller) -> Target;

    /// How a fighter means to attack the target that it has just picked, if not as usual. It keeps to them until the
    /// attack is made or lost.
    fn orders(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId, dice: &mut dyn Roller)
    -> Option<Orders>;

    fn action(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Action;

    /// The foe that a fighter goes for instead, when its target is out of reach. It must be nearer.
    fn nearer_target(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Option<FighterId>;

    /// A pursuer's attack on one who leaves: of one action, in reach, and loaded.
    fn parting_attack(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Option<AttackId>;

    /// How the target of a strike meets a hit, given the defenses open to it.
    fn answer(
        &self,
        fight: &Fight<'_>,
        strike: Strike,
        hit: &Hit,
        defenses: &Defenses,
        dice: &mut dyn Roller,
    ) -> Answer;

    /// Whether a target whose defense failed spends an action to roll with the impact.
    fn rolls_with_impact(&self, fight: &Fight<'_>, strike: Strike, hit: &Hit) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Foe(FighterId),
    /// Any of the foes, each as likely as the next.
    AtRandom,
}

/// What a fighter puts an action into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// One that `Fight::can_make`. It advances or reloads first, if it must.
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
