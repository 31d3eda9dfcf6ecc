//! Parries and dodges: which are open to a fighter, what they cost, and what they must roll.

use super::{Answer, Attack, Combatant, Event, Fight, Fighter, Hit, Observer, Strike};
use crate::dice::{Roll, Roller};
use crate::ids::FighterId;
use crate::notation::Feet;
use crate::rules::{GunfireDodge, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefenseKind {
    Parry,
    AutoDodge,
    /// The only kind that costs an action.
    Dodge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Defense {
    pub kind: DefenseKind,
    pub bonus: i32,
}

/// What is open to the target of a hit.
#[derive(Clone, Copy, Debug)]
pub struct Defenses {
    pub free: Option<Defense>,
    /// A dodge, if there is an action to pay for it.
    pub paid: Option<Defense>,
    pub may_strike_back: bool,
}

/// How a defense roll came out.
pub(super) enum Defended {
    Parried,
    Dodged,
    Failed,
}

impl Fight<'_> {
    /// Asks the target how it meets a hit.
    #[inline]
    pub fn answer(&self, strike: Strike, hit: &Hit) -> Answer {
        if !strike.can_be_defended {
            return Answer::TakeTheHit;
        }
        let defender = Defender {
            rules: &self.battle.rules,
            sheet: &self.battle.profile(strike.target).sheet,
            state: &self.fighters[strike.target],
            attack: self.battle.attack(strike),
            distance: self.distance(strike.attacker, strike.target),
        };
        let defenses = Defenses {
            free: defender.free(),
            paid: defender.paid().filter(|_| defender.state.can_pay_for_dodge(defender.rules)),
            may_strike_back: defender.may_strike_back(),
        };
        self.choices.answer(self, strike, hit, &defenses)
    }

    pub(super) fn defend(
        &mut self,
        fighter: FighterId,
        defense: Defense,
        hit: &Hit,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Defended {
        if defense.kind == DefenseKind::Dodge {
            self.fighters[fighter].pay_for_defense();
        }
        let die = dice.die(fighter, Roll::Defense, 20);
        let succeeds = die >= hit.die_needed(defense.bonus);
        observer.see(Event::Defends { fighter, defense, die, succeeds });
        match defense.kind {
            _ if !succeeds => Defended::Failed,
            DefenseKind::Parry => Defended::Parried,
            DefenseKind::AutoDodge | DefenseKind::Dodge => Defended::Dodged,
        }
    }
}

impl Hit {
    /// The lowest die with which a defense equals this hit. A natural 20 always defends, and nothing
    /// else defends against one.
    #[inline]
    pub fn die_needed(&self, bonus: i32) -> i32 {
        if self.natural == 20 { 20 } else { (self.total - bonus).clamp(1, 20) }
    }

    /// How many faces of the d20 stop this hit.
    #[inline]
    pub fn faces_against(&self, defense: Option<Defense>) -> i32 {
        defense.map_or(0, |defense| 21 - self.die_needed(defense.bonus))
    }
}

/// One fighter facing one attack.
pub struct Defender<'a> {
    pub rules: &'a Rules,
    pub sheet: &'a Fighter,
    pub state: &'a Combatant,
    pub attack: &'a Attack,
    pub distance: Feet,
}

impl Defender<'_> {
    /// The distances up to which gunfire is harder to dodge, and by how much.
    pub const CLOSE_GUNFIRE: [(Feet, i32); 2] = [(Feet(10), -10), (Feet(50), -5)];

    /// The better of a parry and an automatic dodge; if they are equal, the parry, unless only
    /// the dodge would stop both of paired weapons.
    #[inline]
    pub fn free(&self) -> Option<Defense> {
        let auto_dodge = self.sheet.auto_dodge.and_then(|bonus| self.dodge(DefenseKind::AutoDodge, bonus));
        let Some(parry) = self.parry() else { return auto_dodge };
        let is_better =
            |dodge: &Defense| dodge.bonus > parry.bonus || (dodge.bonus == parry.bonus && self.attack.is_paired());
        Some(auto_dodge.filter(is_better).unwrap_or(parry))
    }

    /// A dodge, whether or not there is an action to pay for it.
    #[inline]
    pub fn paid(&self) -> Option<Defense> {
        let against_gunfire = self.sheet.gunfire_dodge.filter(|_| self.attack.is_ranged);
        self.dodge(DefenseKind::Dodge, against_gunfire.unwrap_or(self.sheet.dodge))
    }

    #[inline]
    fn parry(&self) -> Option<Defense> {
        if self.attack.is_ranged || !self.sheet.is_trained || self.state.has_given_up_parry {
            return None;
        }
        Some(Defense { kind: DefenseKind::Parry, bonus: self.state.condition.parry_bonus(self.state.weapon_weight) })
    }

    #[inline]
    fn dodge(&self, kind: DefenseKind, sheet_bonus: i32) -> Option<Defense> {
        if !self.attack.can_be_dodged {
            return None;
        }
        let own = self.state.condition.dodge_bonus(sheet_bonus, self.state.weapon_weight) - self.attack.dodge_penalty;
        let bonus = match self.rules.gunfire_dodge {
            _ if !self.attack.is_ranged => own,
            GunfireDodge::Normal => own,
            GunfireDodge::Flat => -10,
            GunfireDodge::ByDistance => own + self.close_gunfire_penalty(),
        };
        Some(Defense { kind, bonus })
    }

    fn close_gunfire_penalty(&self) -> i32 {
        let band = Self::CLOSE_GUNFIRE.into_iter().find(|&(up_to, _)| self.distance <= up_to);
        band.map_or(0, |(_, penalty)| penalty)
    }
}

impl Combatant {
    /// With an action of this round, or else one of the next.
    #[inline]
    pub fn can_pay_for_dodge(&self, rules: &Rules) -> bool {
        let may_borrow = rules.borrow_dodges && i32::from(self.actions.borrowed) < self.condition.attacks;
        self.actions.left > 0 || may_borrow
    }

    /// Those already put into an attack or a spell, which a paid defense would waste.
    #[inline]
    pub fn actions_at_stake(&self) -> u8 {
        self.actions.spent + self.casting.spent
    }

    #[inline]
    pub fn pay_for_defense(&mut self) {
        if self.actions.left > 0 {
            self.actions.left -= 1;
        } else {
            self.actions.borrowed += 1;
        }
        self.actions.spent = 0;
        self.casting.spent = 0;
    }
}
