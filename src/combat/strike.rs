//! One strike, from its die to its damage.

use super::defense::Defended;
use super::{Answer, Attack, Blow, Event, Fight, Harm, Observer};
use crate::dice::{Roll, Roller};
use crate::ids::{AttackId, FighterId};

/// An attack that is about to be rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Strike {
    pub attacker: FighterId,
    pub target: FighterId,
    pub attack: AttackId,
    pub can_be_defended: bool,
}

impl Strike {
    pub fn new(attacker: FighterId, target: FighterId, attack: AttackId) -> Self {
        Self { attacker, target, attack, can_be_defended: true }
    }
}

/// A strike roll that lands unless it is defended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub natural: i32,
    pub total: i32,
    pub is_critical: bool,
    /// A called shot that made its target.
    pub is_to_head: bool,
    /// Of its damage.
    pub multiplier: i32,
}

impl Attack {
    /// What the d20 comes to, if it hits. A natural 1 never does, and a natural 20 always does.
    #[inline]
    pub fn hit(&self, natural: i32, bonus: i32) -> Option<Hit> {
        let total = natural + bonus;
        let is_natural_20 = natural == 20;
        if natural == 1 || (total < self.needs && !is_natural_20) {
            return None;
        }
        let is_critical = natural >= self.critical;
        let is_to_head = self.called_needs.is_some_and(|needs| is_natural_20 || total >= needs);
        let multiplier = match natural {
            20 => self.natural_20_multiplier,
            _ if is_critical => 2,
            _ => 1,
        };
        Some(Hit { natural, total, is_critical, is_to_head, multiplier })
    }
}

impl<'b> Fight<'b> {
    /// Rolls an attack: one strike, or one for each of linked weapons that roll apart.
    pub fn attack(&mut self, strike: Strike, dice: &mut impl Roller, observer: &mut impl Observer) {
        self.strike_repeatedly(strike, self.battle.attack(strike).rolls, dice, observer);
    }

    /// Stops early if either fighter goes down.
    pub fn strike_repeatedly(
        &mut self,
        strike: Strike,
        rolls: u8,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        for _ in 0..rolls {
            if self.stands(strike.attacker) && self.stands(strike.target) {
                self.strike(strike, dice, observer);
            }
        }
    }

    pub fn strike(&mut self, strike: Strike, dice: &mut impl Roller, observer: &mut impl Observer) {
        let Some(mut blow) = self.roll_to_strike(strike, dice, observer) else { return };

        match self.answer(strike, &blow.hit) {
            Answer::TakeTheHit => self.land(strike, &blow, dice, observer),
            Answer::StrikeBack(attack) => self.strike_together(strike, &blow, attack, dice, observer),
            Answer::Defend(defense) => {
                match self.defend(strike.target, defense, &blow.hit, dice, observer) {
                    Defended::Parried if blow.has_second_weapon => blow.has_second_weapon = false,
                    Defended::Parried | Defended::Dodged => return,
                    Defended::Failed => blow.is_halved = self.roll_with_impact(strike, &blow, dice, observer),
                }
                self.land(strike, &blow, dice, observer);
            }
        }
        self.end_if_decided(observer);
    }

    /// Gives `None` for a miss.
    #[inline]
    pub(super) fn roll_to_strike(
        &mut self,
        strike: Strike,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Option<Blow<'b>> {
        let attack = self.battle.attack(strike);
        let condition = &self.fighters[strike.attacker].condition;
        let natural = dice.die(strike.attacker, Roll::Strike, 20);
        let blow = Blow::of(attack, condition, natural);
        let total = natural + condition.strike_bonus(attack);
        self.strike_rolls += 1;
        observer.see(Event::Strikes { strike, natural, total, hit: blow.map(|blow| blow.hit) });
        blow
    }

    /// Rolls a blow's damage and sends it through the target's barriers. All that reaches the body is one harm.
    #[inline]
    pub fn land(&mut self, strike: Strike, blow: &Blow<'_>, dice: &mut impl Roller, observer: &mut impl Observer) {
        let rules = &*self.battle.rules;
        let protection = &self.battle.profile(strike.target).protection;
        let pools = &mut self.fighters[strike.target].pools;
        let before = pools.total_with_helmet();
        let mut roll = |purpose: Roll| dice.total(strike.attacker, purpose, &blow.attack.totals);

        let rolled = roll(Roll::Damage);
        let mut to_body = protection.take(rules, pools, blow, rolled, || roll(Roll::Pierce), observer);
        if blow.has_second_weapon {
            let second = roll(Roll::SecondDamage);
            to_body += protection.take(rules, pools, blow, second, || roll(Roll::SecondPierce), observer);
        }
        self.hurt(strike.target, Harm::of(blow.attack, to_body), dice, observer);

        let points = before - self.fighters[strike.target].pools.total_with_helmet();
        observer.see(Event::Dealt { fighter: strike.attacker, points });
        self.spread_blast(strike, blow, rolled, dice, observer);
    }
}
