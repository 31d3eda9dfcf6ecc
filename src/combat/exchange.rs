//! One strike, from its roll to its damage.

use super::harm::Harm;
use super::protection::Protection;
use super::{
    Answer, Blow, Combatant, Defend, DefenseKind, Event, Face, Fight, Hit, Observer, Points, Status, Strike, Terms,
    When,
};
use crate::dice::{Roll, Roller};
use crate::rules::Shot;

impl Fight<'_> {
    #[inline(always)]
    pub fn terms(&self, strike: Strike) -> Terms {
        let (attacker, target) = (usize::from(strike.attacker), usize::from(strike.target));
        let (state, attack) = (&self.fighters[attacker], self.attack_of(strike));
        if !strike.can_be_defended {
            return Terms::undefended(state, attack);
        }
        Terms::new(self.battle, state, attack, &self.fighters[target], self.distance(attacker, target))
    }

    /// Plays any strike, working out its terms.
    #[inline(always)]
    pub fn resolve(&mut self, strike: Strike, dice: &mut impl Roller, observer: &mut impl Observer) {
        let (attack, terms) = (self.attack_of(strike), self.terms(strike));
        let face = &terms.face(attack, self.roll_to_strike(strike, dice));
        face.show(strike, observer);
        if !face.is_hit {
            return;
        }
        let (mut blow, mut hits) = (face.blow(attack), 1 + u8::from(attack.shot == Shot::Paired));
        if let Some(own) = terms.strikes_back.filter(|_| self.fighters[usize::from(strike.target)].footing.actions > 0)
        {
            return self.strike_together(strike, &blow, hits, own, dice, observer);
        }
        match self.defend(strike, face, dice, observer) {
            // A parry stops only one of a pair of weapons.
            (Some(DefenseKind::Parry), false) if hits > 1 => hits -= 1,
            (_, false) => return,
            (Some(_), true) if attack.has_impact() => {
                blow.is_halved = self.rolls_with_impact(strike, &face.hit, dice, observer)
            }
            (_, true) => {}
        }
        if self.deliver(strike, &blow, hits, dice, observer) {
            self.settle(observer);
        }
    }

    #[inline(always)]
    fn roll_to_strike(&mut self, strike: Strike, dice: &mut impl Roller) -> i32 {
        self.strike_rolls += 1;
        dice.die(strike.attacker.into(), Roll::Strike, 20)
    }

    /// Returns the defense that the target rolled, if any, and whether the blow lands.
    #[inline(always)]
    fn defend(
        &mut self,
        strike: Strike,
        face: &Face,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> (Option<DefenseKind>, bool) {
        let fighter = usize::from(strike.target);
        let (answer, is_paid) = face.answer(self.fighters[fighter].dodge_cost(&self.battle.rules));
        if is_paid {
            self.pay_for_defense(fighter);
        }
        let Answer { defense: Some(defense), needed } = answer else {
            return (None, true);
        };
        let die = dice.die(fighter, Roll::Defense, 20);
        observer.see(Event::Defends { fighter, defense, die, succeeds: die >= needed });
        (Some(defense.kind), die < needed)
    }

    /// Lands the hits of one strike roll as one blow. Returns whether any body was reached.
    #[inline(always)]
    pub(super) fn deliver(
        &mut self,
        strike: Strike,
        blow: &Blow<'_>,
        hits: u8,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> bool {
        let (battle, attacker, target) = (self.battle, usize::from(strike.attacker), usize::from(strike.target));
        let pools = &mut self.fighters[target].pools;
        let before = pools.total() + pools.helmet;
        let mut first_roll = 0;
        let roll = |purpose: Roll| {
            let rolled = dice.total(attacker, purpose, &blow.attack.totals);
            first_roll = if purpose == Roll::Damage { rolled } else { first_roll };
            rolled
        };
        let mut to_body = battle.profile(target).protection.land(&battle.rules, pools, blow, roll, observer);
        if hits > 1 {
            to_body += self.land_second_weapon(strike, blow, dice, observer);
        }
        self.take_blow(target, Harm::of(blow.attack, to_body), dice, observer);
        if let Some(Combatant { pools, .. }) = self.fighters.get(target) {
            observer.see(Event::Dealt { fighter: attacker, points: before - pools.total() - pools.helmet });
        }
        if blow.attack.blast.is_some() {
            self.splash(strike, Blow { is_halved: true, ..*blow }.normal(&battle.rules, first_roll), dice, observer);
            return true;
        }
        to_body > 0
    }

    fn land_second_weapon(
        &mut self,
        strike: Strike,
        blow: &Blow<'_>,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Points {
        let target = usize::from(strike.target);
        let roll = |purpose: Roll| {
            dice.total(
                strike.attacker.into(),
                Roll::ExtraDamage(if purpose == Roll::Damage { 1 } else { 2 }),
                &blow.attack.totals,
            )
        };
        self.battle.profile(target).protection.land(
            &self.battle.rules,
            &mut self.fighters[target].pools,
            blow,
            roll,
            observer,
        )
    }

    /// Deals the rest of a blast to the target's standing allies within its radius.
    fn splash(&mut self, strike: Strike, points: Points, dice: &mut impl Roller, observer: &mut impl Observer) {
        let (battle, attack, target) = (self.battle, self.attack_of(strike), usize::from(strike.target));
        let side = battle.members[target].side;
        let radius = attack.blast.map_or(0, |radius| i64::from(radius.0));
        let spacing = i64::from(battle.encounter.sides[side].spacing.0);
        let places = if spacing == 0 { usize::MAX } else { (radius / spacing) as usize };
        let members = &battle.sides[side];
        for fighter in
            target.saturating_sub(places).max(members.start)..=target.saturating_add(places).min(members.end - 1)
        {
            let (along, across) =
                (i64::from(self.distance(fighter, target).0), fighter.abs_diff(target) as i64 * spacing);
            if fighter != target
                && self.fighters[fighter].status == Status::Standing
                && along.pow(2) + across.pow(2) <= radius.pow(2)
            {
                observer.see(Event::Blast { fighter, points });
                let pools = &mut self.fighters[fighter].pools;
                let (before, outermost) = (pools.total(), (Protection::outermost(pools, false), false));
                let to_body = battle.profile(fighter).protection.absorb(
                    &battle.rules,
                    pools,
                    outermost,
                    (points, attack.unit),
                    observer,
                );
                self.take_blow(fighter, Harm::of(attack, to_body), dice, observer);
                observer.see(Event::Dealt {
                    fighter: strike.attacker.into(),
                    points: before - self.fighters[fighter].pools.total(),
                });
            }
        }
    }

    /// A simultaneous attack: both blows land undefended, even if the first fells the defender.
    fn strike_together(
        &mut self,
        strike: Strike,
        blow: &Blow<'_>,
        hits: u8,
        own: u16,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let defender = usize::from(strike.target);
        observer.see(Event::StrikesBack(defender));
        self.pay_for_defense(defender);
        let back =
            Strike { attacker: strike.target, target: strike.attacker, attack: own, shots: 0, can_be_defended: false };
        let (attack, terms) = (self.attack_of(back), self.terms(back));
        self.deliver(strike, blow, hits, dice, observer);

        let face = terms.face(attack, self.roll_to_strike(back, dice));
        face.show(back, observer);
        if face.is_hit {
            self.deliver(back, &face.blow(attack), 1, dice, observer);
        }
        self.settle(observer);
    }

    fn rolls_with_impact(
        &mut self,
        strike: Strike,
        hit: &Hit,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> bool {
        let (battle, attacker, target) = (self.battle, usize::from(strike.attacker), usize::from(strike.target));
        let sheet = &battle.profile(target).sheet;
        let needed = hit.die_needed(sheet.roll_with_impact);
        let is_wanted = match sheet.tactics.roll_with_impact {
            When::Auto if sheet.tactics.defend == Defend::Auto => {
                let guard = battle.guard(
                    battle.members[target].kind,
                    battle.members[attacker].kind,
                    self.distance(attacker, target),
                );
                // It saves half of what a dodge would, for the same price.
                21 - needed >= 2 * guard.dodge_price * (1 + i32::from(self.fighters[target].footing.spent))
            }
            when => when == When::Always,
        };
        if !is_wanted || self.fighters[target].footing.actions == 0 {
            return false;
        }
        self.pay_for_defense(target);
        let die = dice.die(target, Roll::Impact, 20);
        observer.see(Event::RollsWithImpact {
            fighter: target,
            total: die + sheet.roll_with_impact,
            succeeds: die >= needed,
        });
        die >= needed
    }
}
