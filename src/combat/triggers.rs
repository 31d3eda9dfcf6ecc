//! Triggers: what house rules make happen to a fighter after a strike, or at a round's end.

use super::{Barrier, Combatant, Event, Facts, Fight, Harm, Observer, Points, Scene, Strike, Wound};
use crate::dice::Roller;
use crate::formula::{Formula, Term};
use crate::ids::{EffectId, FighterId};
use crate::limits;
use crate::notation::Unit;
use crate::rules::{Trigger, TriggerEvent, Who};

/// One thing that a trigger does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    Blow(Points, Unit),
    Damage(Points),
    Heals(Points),
    LosesActions(u8),
    Effect { effect: EffectId, rounds: u32 },
}

#[derive(Clone, Copy)]
enum Occasion {
    Strike(Strike),
    RoundEnds(FighterId),
}

impl Fight<'_> {
    #[inline(always)]
    pub(super) fn trigger_after_strike(
        &mut self,
        strike: Strike,
        facts: impl FnOnce() -> Facts,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        if observer.expects_formulas() && !self.battle.rules.formulas.triggers.is_empty() {
            self.set_off(Occasion::Strike(strike), facts(), dice, observer);
        }
    }

    pub(super) fn trigger_at_rounds_end(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        if !observer.expects_formulas() || self.battle.rules.formulas.triggers.is_empty() {
            return;
        }
        for fighter in self.battle.everyone() {
            self.set_off(Occasion::RoundEnds(fighter), Facts::default(), dice, observer);
        }
        self.end_if_decided(observer);
    }

    #[inline(never)]
    fn set_off(&mut self, occasion: Occasion, facts: Facts, dice: &mut impl Roller, observer: &mut impl Observer) {
        for trigger in &self.battle.rules.formulas.triggers {
            let fighter = match (occasion, trigger.event, trigger.who) {
                (Occasion::Strike(strike), TriggerEvent::Strike, Who::Attacker) => strike.attacker,
                (Occasion::Strike(strike), TriggerEvent::Strike, _) => strike.target,
                (Occasion::RoundEnds(fighter), TriggerEvent::Round, _) => fighter,
                _ => continue,
            };
            if !self.stands(fighter) {
                continue;
            }
            let Some(facts) = self.scene_of(occasion).sets_off(trigger, facts, dice) else { continue };
            for step in Step::ALL {
                let consequence =
                    self.stands(fighter).then(|| self.scene_of(occasion).consequence(trigger, step, &facts, dice));
                if let Some(consequence) = consequence.flatten() {
                    observer.see(Event::Triggered { rule: trigger.rule, fighter, consequence });
                    self.suffer(fighter, consequence, occasion, dice, observer);
                }
            }
        }
    }

    #[inline]
    fn scene_of(&self, occasion: Occasion) -> Scene<'_> {
        match occasion {
            Occasion::Strike(strike) => self.scene(strike),
            Occasion::RoundEnds(fighter) => self.scene_alone(fighter),
        }
    }

    fn suffer(
        &mut self,
        fighter: FighterId,
        consequence: Consequence,
        occasion: Occasion,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let before = self.fighters[fighter].pools.total();
        let to_body = match consequence {
            Consequence::Damage(points) => points,
            Consequence::Blow(points, unit) => {
                let (to_body, pools) = self.scene_alone(fighter).take_unaimed(points, unit, dice, observer);
                self.fighters[fighter].pools = pools;
                to_body
            }
            Consequence::Heals(points) => return self.fighters[fighter].heal(points),
            Consequence::LosesActions(actions) => return self.fighters[fighter].lose_actions(actions),
            Consequence::Effect { effect, rounds } => return self.give_effect(fighter, effect, rounds, observer),
        };
        self.hurt(fighter, Harm { points: to_body, wound: Wound::None, always_injures: false }, dice, observer);
        if let Occasion::Strike(strike) = occasion
            && strike.target == fighter
        {
            observer
                .see(Event::Dealt { fighter: strike.attacker, points: before - self.fighters[fighter].pools.total() });
        }
    }
}

/// The things that a trigger can do, in the order in which it does them.
#[derive(Clone, Copy)]
enum Step {
    Blow,
    Damage,
    Heal,
    LoseActions,
    Effect,
}

impl Step {
    const ALL: [Self; 5] = [Self::Blow, Self::Damage, Self::Heal, Self::LoseActions, Self::Effect];
}

impl Scene<'_> {
    /// The facts with the trigger's own roll, if its condition holds. A roll that nothing will read is not made.
    fn sets_off(&self, trigger: &Trigger, facts: Facts, dice: &mut impl Roller) -> Option<Facts> {
        let with_roll = |facts: Facts, dice: &mut dyn Roller| {
            let roll = trigger.roll.as_ref().map_or(0, |roll| self.evaluate(roll, &facts, dice));
            Facts { roll, ..facts }
        };
        let Some(condition) = &trigger.condition else { return Some(with_roll(facts, dice)) };
        if condition.reads.terms.contains(&Term::Roll) {
            Some(with_roll(facts, dice)).filter(|facts| self.evaluate(condition, facts, dice) != 0)
        } else {
            (self.evaluate(condition, &facts, dice) != 0).then(|| with_roll(facts, dice))
        }
    }

    /// `None` if the trigger has no such step, or it comes to nothing.
    fn consequence(&self, trigger: &Trigger, step: Step, facts: &Facts, dice: &mut impl Roller) -> Option<Consequence> {
        let mut amount = |formula: &Option<Formula>, most: i64| {
            Some(self.evaluate(formula.as_ref()?, facts, dice).min(most)).filter(|&amount| amount > 0)
        };
        Some(match step {
            Step::Blow => {
                let is_weapon_mega = self.attacker.is_some_and(|(_, attack)| attack.unit == Unit::Mega);
                let unit = if trigger.is_mega.unwrap_or(is_weapon_mega) { Unit::Mega } else { Unit::Sdc };
                Consequence::Blow(amount(&trigger.blow, limits::FORMULA_POINTS)?, unit)
            }
            Step::Damage => Consequence::Damage(amount(&trigger.damage, limits::FORMULA_POINTS)?),
            Step::Heal => {
                let attacker = self.attacker.filter(|_| trigger.who == Who::Attacker);
                let state = attacker.map_or(self.target.state, |(attacker, _)| attacker.state);
                let missing = state.hp_most + state.sdc_most - state.pools.left(Barrier::Body);
                Consequence::Heals(amount(&trigger.heal, missing)?)
            }
            Step::LoseActions => {
                Consequence::LosesActions(amount(&trigger.lose_actions, (2 * limits::ATTACKS).into())? as u8)
            }
            Step::Effect => {
                let effect = trigger.effect?;
                let rounds = if trigger.rounds.is_some() { amount(&trigger.rounds, limits::ROUNDS.into())? } else { 1 };
                Consequence::Effect { effect, rounds: rounds as u32 }
            }
        })
    }

    /// Gives `note` all that a strike's triggers would do to its target, for those who look ahead.
    pub fn foresee_triggers(&self, facts: Facts, dice: &mut impl Roller, mut note: impl FnMut(Consequence)) {
        for trigger in self.rules.formulas.triggers.iter().filter(|trigger| trigger.befalls_target()) {
            let Some(facts) = self.sets_off(trigger, facts, dice) else { continue };
            Step::ALL.into_iter().filter_map(|step| self.consequence(trigger, step, &facts, dice)).for_each(&mut note);
        }
    }
}

impl Combatant {
    /// Hit Points first. `points` are no more than it is missing.
    fn heal(&mut self, points: Points) {
        let to_hp = points.min(self.hp_most - self.pools.hp);
        self.pools.hp += to_hp;
        self.pools.sdc += points - to_hp;
    }

    /// From this round's; the rest count as borrowed, up to all of the next's.
    fn lose_actions(&mut self, lost: u8) {
        let from_this_round = lost.min(self.actions.left);
        self.actions.left -= from_this_round;
        let borrowed = (self.actions.borrowed + lost - from_this_round).min(self.attacks() as u8);
        self.actions.borrowed = self.actions.borrowed.max(borrowed);
        self.lose_spent_actions();
    }
}
