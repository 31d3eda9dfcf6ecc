//! Every decision that a fight asks for. The fight makes none, and whoever answers never sees the dice to come.

use super::{Defenses, Event, Fight, Hit, Observer, Strike};
use crate::dice::Roller;
use crate::ids::{AttackId, FighterId, PartId, PowerId, WeaponId};
use crate::notation::Feet;

/// `dice` are only for picking at random, and for the rolls that a sheet's own conditions make.
pub trait Choices: Send {
    /// The weapon that a fighter holds as the fight begins.
    fn first_weapon(&self, fighter: FighterId) -> Option<WeaponId>;

    /// Whether a fighter is under its `flee_below`.
    fn has_had_enough(&self, fight: &Fight<'_>, fighter: FighterId) -> bool;

    /// Whether a fighter would use this action to run.
    fn flees(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> bool;

    /// What a fighter does with an action, when it has nothing under way.
    fn action(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> Action;

    /// How a fighter goes on against its target, when the attack that it began no longer suits the distance.
    fn action_against(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Action;

    /// The part that a called shot goes for, of those that its target has left; `None` is the head.
    fn aim(&self, fight: &Fight<'_>, strike: Strike) -> Option<PartId>;

    /// Puts those who are able to receive a power in the order in which they do, and drops any who should not.
    fn pick_receivers(
        &self,
        fight: &Fight<'_>,
        caster: FighterId,
        power: PowerId,
        able: &mut Vec<FighterId>,
        dice: &mut dyn Roller,
    );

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

    /// Why the latest choice was made, if there was anything to choose. Each reason is given once.
    fn take_reason(&self, fight: &Fight<'_>, fighter: FighterId) -> Option<Reason>;
}

/// What a fighter puts an action into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// One that `Fight::can_make`. It advances or reloads first, if it must.
    Attack(FighterId, AttackId),
    /// One that somebody is able to receive.
    Power(PowerId),
    /// Toward a foe or an ally.
    Advance(FighterId),
    /// By at most so much, with some `Fight::room_left`.
    BackOff(Feet),
    Wait,
}

/// How a hit is met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    TakeTheHit,
    /// These two take the `Defenses` offered, or else the hit.
    DefendForFree,
    PayForDodge,
    /// A simultaneous attack, if that was offered.
    StrikeBack(AttackId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    /// Its tactics name it.
    Told,
    /// It is the tactic that the search kept for a duel.
    Searched,
    /// Nothing else was worth as much.
    Judged {
        best: Weighed,
        runner_up: Option<Weighed>,
    },
    /// These two are for leaving.
    BadlyHurt,
    OfNoUse,
}

/// One thing that a fighter could do, and the share of a side's fighting power that each of its actions takes or keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weighed {
    pub choice: Choice,
    pub worth: f64,
}

impl Weighed {
    pub const NOTHING: Self = Self { choice: Choice::Act(Action::Wait), worth: 0.0 };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Act(Action),
    /// Advancing, to get within range for a power.
    Approach(FighterId, PowerId),
    Dodge,
    StrikeBack,
    RollWithImpact,
    /// Paying for no defense.
    KeepTheAction,
}

impl Fight<'_> {
    /// Tells an observer who asks why a fighter chose as it just did.
    #[inline]
    pub(super) fn explain(&self, fighter: FighterId, observer: &mut impl Observer) {
        if observer.asks_why()
            && let Some(reason) = self.choices.take_reason(self, fighter)
        {
            observer.see(Event::Chooses(fighter, reason));
        }
    }
}
