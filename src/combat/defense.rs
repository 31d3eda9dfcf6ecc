//! How a defender answers a strike that would hit.

use super::{Attack, Clash, Combatant, Defend, Fight, Fighter, Hit};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    None,
    Roll(Defense),
    /// A simultaneous attack, by its index among the defender's attacks.
    StrikeBack(usize),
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

    #[inline(always)]
    fn can_pay(&self) -> bool {
        let footing = &self.state.footing;
        footing.actions > 0 || self.rules.borrow_dodges && i32::from(footing.borrowed) < self.state.condition.attacks
    }
}

impl Fight<'_> {
    /// The target's answer. It never depends on anyone's points, which the vector kernel relies on.
    #[inline(always)]
    pub fn answer(&self, Clash { strike, attack, target: profile }: Clash<'_>, hit: &Hit) -> Answer {
        let (battle, attacker, target) = (self.battle, usize::from(strike.attacker), usize::from(strike.target));
        let sheet = &profile.sheet;
        if sheet.tactics.defend == Defend::None || !strike.can_be_defended {
            return Answer::None;
        }
        let (state, distance) = (&self.fighters[target], self.distance(attacker, target));
        let defender = Defender { rules: &battle.rules, sheet, state, attack, distance };
        let free = defender.free();
        let paid = || defender.paid().filter(|_| defender.can_pay());
        let defense = match sheet.tactics.defend {
            Defend::None | Defend::Free => free,
            Defend::Always => free.or_else(paid),
            Defend::Auto | Defend::Simultaneous => {
                let guard = battle.guard(battle.members[target].kind, battle.members[attacker].kind, distance);
                if let Some(attack) =
                    guard.strikes_back.filter(|_| !defender.attack.is_ranged && state.footing.actions > 0)
                {
                    return Answer::StrikeBack(attack);
                }
                // A dodge also throws away the actions already put into an attack or a spell.
                let price = guard.dodge_price * (1 + i32::from(state.footing.spent) + i32::from(state.marks.casting));
                paid().filter(|&paid| hit.faces_against(Some(paid)) - hit.faces_against(free) >= price).or(free)
            }
        };
        defense.map_or(Answer::None, Answer::Roll)
    }

    /// Spends an action of this round on a defense, or borrows one of the next.
    #[inline(always)]
    pub fn pay_for_defense(&mut self, fighter: usize) {
        let state = &mut self.fighters[fighter];
        (state.footing.spent, state.marks.casting) = (0, 0);
        if state.footing.actions > 0 {
            self.spend_action(fighter);
        } else {
            state.footing.borrowed += 1;
        }
    }
}
