//! The terms of a strike: all that is settled before its d20 is rolled, and what each face then does.

use super::defense::Defender;
use super::{Attack, Battle, Blow, Combatant, Defend, Defense, Event, Hit, Observer, Strike};
use crate::notation::Feet;

/// They never depend on anyone's points, which the vector kernel relies on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terms {
    /// All that is added to the die.
    pub bonus: i32,
    pub damage_bonus: i32,
    pub free: Option<Defense>,
    /// A dodge, whether or not there is an action to pay for it.
    pub paid: Option<Defense>,
    /// For each action that it costs, a dodge must stop the hit on this many more faces than the free defense.
    pub dodge_price: i32,
    /// The attack with which the target answers a hit, if it has an action.
    pub strikes_back: Option<u16>,
}

/// One way to meet a strike.
#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub defense: Option<Defense>,
    /// The blow lands if the defender's d20 is under this: 0 for a miss, 21 for a hit that meets no defense.
    pub needed: i32,
}

/// What one face of the attacker's d20 does.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub is_hit: bool,
    pub hit: Hit,
    pub free: Answer,
    pub paid: Answer,
    /// The most actions that the target would give up for the paid answer.
    pub worth: u8,
    pub damage_bonus: i32,
}

impl Face {
    /// The target's answer if a dodge would cost it so many actions, and whether it pays.
    #[inline(always)]
    pub fn answer(&self, dodge_cost: u8) -> (Answer, bool) {
        let is_paid = dodge_cost <= self.worth;
        (if is_paid { self.paid } else { self.free }, is_paid)
    }

    #[inline(always)]
    pub fn blow<'a>(&self, attack: &'a Attack) -> Blow<'a> {
        Blow { attack, hit: self.hit, damage_bonus: self.damage_bonus, is_halved: false }
    }

    #[inline(always)]
    pub(super) fn show(&self, strike: Strike, observer: &mut impl Observer) {
        let Hit { natural, total, .. } = self.hit;
        observer.see(Event::Strikes { strike, natural, total, hit: self.is_hit.then_some(self.hit) });
    }
}

impl Terms {
    /// The terms for a target that cannot defend.
    #[inline(always)]
    pub fn undefended(attacker: &Combatant, attack: &Attack) -> Self {
        let condition = &attacker.condition;
        Self { bonus: condition.strike_bonus(attack), damage_bonus: condition.damage_bonus, ..Self::default() }
    }

    #[inline(always)]
    pub fn new(battle: &Battle, attacker: &Combatant, attack: &Attack, target: &Combatant, distance: Feet) -> Self {
        let (terms, sheet) = (Self::undefended(attacker, attack), &battle.profiles[usize::from(target.kind)].sheet);
        if sheet.tactics.defend == Defend::None {
            return terms;
        }
        let defender = Defender { rules: &battle.rules, sheet, state: target, attack, distance };
        let free = defender.free();
        match sheet.tactics.defend {
            Defend::Always if free.is_none() => Self { paid: defender.paid(), ..terms },
            Defend::None | Defend::Free | Defend::Always => Self { free, ..terms },
            Defend::Auto | Defend::Simultaneous => {
                let guard = battle.guard(target.kind.into(), attacker.kind.into(), distance);
                let strikes_back = guard.strikes_back.filter(|_| !attack.is_ranged).map(|own| own as u16);
                let paid = defender.paid().filter(|_| guard.dodge_price <= 20);
                Self { free, paid, dodge_price: guard.dodge_price, strikes_back, ..terms }
            }
        }
    }

    #[inline(always)]
    pub fn face(&self, attack: &Attack, natural: i32) -> Face {
        let (is_hit, hit) = (attack.hits(natural, self.bonus), attack.as_hit(natural, self.bonus));
        let answer = |defense: Option<Defense>| Answer {
            defense: defense.filter(|_| is_hit),
            needed: if is_hit { 21 - hit.faces_against(defense) } else { 0 },
        };
        let (free, paid) = (answer(self.free), answer(self.paid));
        let worth = match (free.needed - paid.needed, self.dodge_price) {
            (..=0, _) => 0,
            (_, 0) => Combatant::CANNOT_PAY - 1,
            (gain, price) => gain as u8 / price as u8,
        };
        Face { is_hit, hit, free, paid, worth, damage_bonus: self.damage_bonus }
    }
}
