//! How a defender answers a strike that would hit.

use std::hint::select_unpredictable;

use super::{Attack, Combatant, Fight, Fighter, Footing, Hit};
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

impl Hit {
    /// The lowest die that beats this hit with the given bonus. A natural 20 always does.
    #[inline(always)]
    pub fn die_needed(&self, bonus: i32) -> i32 {
        if self.natural == 20 { 20 } else { (self.total - bonus).clamp(1, 20) }
    }

    /// How many faces of the d20 beat this hit.
    #[inline(always)]
    pub fn faces_against(&self, defense: Option<Defense>) -> i32 {
        defense.map_or(0, |defense| 21 - self.die_needed(defense.bonus))
    }
}

/// One defender facing one attack.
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

    #[inline(always)]
    fn dodge(&self, kind: DefenseKind, sheet_bonus: i32) -> Option<Defense> {
        let condition = &self.state.condition;
        let own =
            condition.impaired(sheet_bonus + condition.dodges, self.state.footing.weight) - self.attack.dodge_penalty;
        let bonus = match (self.attack.is_ranged, self.rules.gunfire_dodge) {
            (false, _) | (true, GunfireDodge::Normal) => own,
            (true, GunfireDodge::Flat) => -10,
            (true, GunfireDodge::ByDistance) => {
                own + Self::CLOSE_GUNFIRE
                    .iter()
                    .find(|(up_to, _)| self.distance <= *up_to)
                    .map_or(0, |(_, penalty)| *penalty)
            }
        };
        self.attack.can_be_dodged.then_some(Defense { kind, bonus })
    }

    /// The better of the defenses that cost nothing.
    #[inline(always)]
    pub fn free(&self) -> Option<Defense> {
        let may_parry = !self.attack.is_ranged && self.sheet.is_trained && !self.state.footing.has_no_parry;
        let parry = may_parry.then(|| Defense {
            kind: DefenseKind::Parry,
            bonus: self.state.condition.parry_bonus(self.state.footing.weight),
        });
        match (parry, self.sheet.auto_dodge.and_then(|bonus| self.dodge(DefenseKind::AutoDodge, bonus))) {
            (Some(parry), Some(dodge)) => Some(if dodge.bonus > parry.bonus { dodge } else { parry }),
            (parry, dodge) => parry.or(dodge),
        }
    }

    /// A dodge, whether or not there is an action to pay for it.
    #[inline(always)]
    pub fn paid(&self) -> Option<Defense> {
        let gunfire = self.sheet.gunfire_dodge.filter(|_| self.attack.is_ranged);
        self.dodge(DefenseKind::Dodge, gunfire.unwrap_or(self.sheet.dodge))
    }
}

impl Combatant {
    /// A cost above the worth of any dodge.
    pub const CANNOT_PAY: u8 = u8::MAX;

    /// The actions that a dodge would cost: its own, and those already put into an attack or a spell.
    #[inline(always)]
    pub fn dodge_cost(&self, rules: &Rules) -> u8 {
        let Footing { actions, borrowed, spent, .. } = self.footing;
        let can_pay = (actions > 0) | rules.borrow_dodges & (i32::from(borrowed) < self.condition.attacks);
        select_unpredictable(can_pay, 1 + spent + self.marks.casting, Self::CANNOT_PAY)
    }

    /// If `is_paid`, spends an action of this round on a defense, or borrows one of the next. Returns
    /// whether it was this round's. It does not branch, since no processor could guess which way.
    #[inline(always)]
    pub(super) fn pay_for_defense(&mut self, is_paid: bool) -> bool {
        let (footing, kept) = (&mut self.footing, u8::from(is_paid).wrapping_sub(1));
        let is_this_rounds = is_paid & (footing.actions > 0);
        footing.actions -= u8::from(is_this_rounds);
        footing.borrowed += u8::from(is_paid ^ is_this_rounds);
        (footing.spent, self.marks.casting) = (footing.spent & kept, self.marks.casting & kept);
        is_this_rounds
    }
}

impl Fight<'_> {
    #[inline(always)]
    pub fn pay_for_defense(&mut self, fighter: usize) {
        self.actions_left -= u32::from(self.fighters[fighter].pay_for_defense(true));
    }
}
