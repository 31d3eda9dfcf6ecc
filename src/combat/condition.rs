//! A fighter's current figures: those on its sheet, less its injuries.

use super::{Attack, Fighter};
use crate::notation::Pounds;
use crate::rules::{Injury, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub is_injured: bool,
    pub spd: i32,
    pub pp: i32,
    pub ps: i32,
    pub pe: i32,
    pub attacks: i32,
    pub damage_bonus: i32,
    /// Added to every dodge, as `skills` is to every skill.
    pub dodges: i32,
    pub skills: i32,
    initiative: i32,
    strike: i32,
    ranged_strike: i32,
    parry: i32,
    halvings: u32,
    pain: i32,
    pain_over: Option<Pounds>,
}

fn prowess_bonus(score: i32) -> i32 {
    if score < 16 { 0 } else { (score.min(30) - 14) / 2 }
}

fn strength_bonus(score: i32) -> i32 {
    (score - 15).max(0)
}

impl Condition {
    pub fn unhurt(fighter: &Fighter) -> Self {
        Self {
            is_injured: false,
            spd: fighter.spd,
            pp: fighter.pp,
            ps: fighter.ps,
            pe: fighter.pe,
            attacks: fighter.attacks,
            damage_bonus: fighter.damage_bonus,
            dodges: 0,
            skills: 0,
            initiative: fighter.initiative,
            strike: fighter.strike,
            ranged_strike: fighter.ranged_strike,
            parry: fighter.parry,
            halvings: 0,
            pain: 0,
            pain_over: None,
        }
    }

    /// `rolled` holds the losses that were rolled, in the order of the injury's changes.
    pub fn suffer(&mut self, rules: &Rules, injury: &Injury, rolled: &[i32; 5]) {
        let (prowess, strength) = (prowess_bonus(self.pp), strength_bonus(self.ps));
        let scores = [&mut self.spd, &mut self.pp, &mut self.ps, &mut self.pe, &mut self.attacks];
        for ((score, change), rolled) in scores.into_iter().zip(&injury.changes).zip(rolled) {
            *score = (*score * change.percent / 100 - change.loss - rolled).max(1).min(*score);
        }
        // The sheet's bonuses include the attributes', so only the difference is lost.
        let prowess = prowess_bonus(self.pp) - prowess;
        self.damage_bonus += strength_bonus(self.ps) - strength;
        self.initiative += injury.initiative;
        self.strike += injury.strike + prowess;
        self.ranged_strike += injury.strike;
        self.parry += injury.parry + prowess;
        self.dodges += injury.dodge + prowess;
        self.skills += injury.skills;
        self.halvings = (self.halvings + u32::from(injury.halves_bonuses)).min(31);
        (self.is_injured, self.pain) = (true, rules.pain_penalty);
        self.pain_over = match (self.pain_over, injury.pain_over) {
            (Some(old), Some(new)) => Some(old.min(new)),
            (old, new) => old.or(new),
        };
    }

    #[inline(always)]
    fn halved(&self, bonus: i32) -> i32 {
        // The shift never helps a penalty, so the lesser of the two halves only what is positive.
        bonus.min(bonus >> self.halvings)
    }

    /// A strike, parry or dodge bonus after pain and halving, for one who holds a weapon of `weight`.
    #[inline(always)]
    pub fn impaired(&self, bonus: i32, weight: Pounds) -> i32 {
        if self.pain == 0 && self.halvings == 0 {
            return bonus;
        }
        let is_doubled = self.pain_over.is_some_and(|limit| weight > limit);
        self.halved(bonus - (self.pain << u32::from(is_doubled)))
    }

    #[inline(always)]
    pub fn initiative(&self) -> i32 {
        self.halved(self.initiative)
    }

    /// All that is added to the die to strike.
    #[inline(always)]
    pub fn strike_bonus(&self, attack: &Attack) -> i32 {
        let own = if attack.is_ranged { self.ranged_strike } else { self.strike };
        self.impaired(own + attack.bonus, attack.weight) + attack.modifier
    }

    #[inline(always)]
    pub fn parry_bonus(&self, weight: Pounds) -> i32 {
        self.impaired(self.parry, weight)
    }

    /// The feet covered in one action.
    #[inline]
    pub fn stride(&self) -> i32 {
        self.spd * 15 / self.attacks
    }
}
