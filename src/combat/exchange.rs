//! One strike, from its roll to its damage.

use super::protection::Protection;
use super::{
    Answer, Attack, Blow, Clash, Combatant, Defend, DefenseKind, Event, Fight, Hit, Observer, Points, Status, Strike,
    When,
};
use crate::dice::{Roll, Roller};
use crate::rules::Shot;

// Even the rare branches are inlined: a call would force the strike and its hit out of registers on
// every path.
impl Fight<'_> {
    #[inline(always)]
    pub fn resolve(&mut self, clash: Clash<'_>, dice: &mut impl Roller, observer: &mut impl Observer) {
        let (Clash { strike, attack, .. }, target) = (clash, usize::from(clash.strike.target));
        let state = &mut self.fighters[usize::from(strike.attacker)];
        let (bonus, damage_bonus) = (state.condition.strike_bonus(attack), state.condition.damage_bonus);
        state.shots += u32::from(strike.shots);
        let Some(hit) = self.roll_to_strike(clash, bonus, dice, observer) else { return };

        let mut blow = Blow { attack, hit, damage_bonus, is_halved: false };
        let mut hits = 1 + u8::from(attack.shot == Shot::Paired);
        match self.answer(clash, &hit) {
            Answer::None => {}
            Answer::StrikeBack(own) => {
                std::hint::cold_path();
                return self.strike_together(clash, &blow, hits, own, dice, observer);
            }
            Answer::Roll(defense) => {
                if defense.kind == DefenseKind::Dodge {
                    self.pay_for_defense(target);
                }
                let die = dice.die(target, Roll::Defense, 20);
                let succeeds = die >= hit.die_needed(defense.bonus);
                observer.see(Event::Defends { fighter: target, defense, die, succeeds });
                if succeeds {
                    // A parry stops only one of a pair of weapons.
                    hits = if defense.kind == DefenseKind::Parry { hits - 1 } else { 0 };
                    if hits == 0 {
                        return;
                    }
                } else if attack.has_impact() {
                    std::hint::cold_path();
                    blow.is_halved = self.rolls_with_impact(strike, &hit, dice, observer);
                }
            }
        }
        if self.deliver(clash, &blow, hits, dice, observer) {
            self.settle(observer);
        }
    }

    #[inline(always)]
    fn roll_to_strike(
        &mut self,
        Clash { strike, attack, .. }: Clash<'_>,
        bonus: i32,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Option<Hit> {
        self.strike_rolls += 1;
        let natural = dice.die(strike.attacker.into(), Roll::Strike, 20);
        let hit = attack.hit(natural, bonus);
        observer.see(Event::Strikes { strike, natural, total: natural + bonus, hit });
        hit
    }

    /// Lands the hits of one strike roll as one blow. Returns whether any body was reached.
    #[inline(always)]
    fn deliver(
        &mut self,
        Clash { strike, target: profile, .. }: Clash<'_>,
        blow: &Blow<'_>,
        hits: u8,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> bool {
        let (battle, attacker, target) = (self.battle, usize::from(strike.attacker), usize::from(strike.target));
        let protection = &profile.protection;
        let pools = &mut self.fighters[target].pools;
        let before = pools.total() + pools.helmet;
        let mut first_roll = 0;
        let roll = |purpose: Roll| {
            let rolled = dice.total(attacker, purpose, &blow.attack.totals);
            first_roll = if purpose == Roll::Damage { rolled } else { first_roll };
            rolled
        };
        let mut to_body = protection.land(&battle.rules, pools, blow, roll, observer);
        if hits > 1 {
            std::hint::cold_path();
            to_body += self.land_second_weapon(strike, blow, dice, observer);
        }
        self.take_blow(target, to_body, blow.attack.wound, blow.attack.blast.is_some(), dice, observer);
        if let Some(Combatant { pools, .. }) = self.fighters.get(target) {
            observer.see(Event::Dealt { fighter: attacker, points: before - pools.total() - pools.helmet });
        }
        if blow.attack.blast.is_some() {
            std::hint::cold_path();
            self.splash(strike, Blow { is_halved: true, ..*blow }.normal(&battle.rules, first_roll), dice, observer);
            return true;
        }
        to_body > 0
    }

    #[inline(always)]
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
    #[inline(always)]
    fn splash(&mut self, strike: Strike, points: Points, dice: &mut impl Roller, observer: &mut impl Observer) {
        let (battle, attack, target) = (self.battle, self.clash(strike).attack, usize::from(strike.target));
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
                self.take_blow(fighter, to_body, attack.wound, true, dice, observer);
                observer.see(Event::Dealt {
                    fighter: strike.attacker.into(),
                    points: before - self.fighters[fighter].pools.total(),
                });
            }
        }
    }

    /// A simultaneous attack: both blows land undefended, even if the first fells the defender.
    #[inline(always)]
    fn strike_together(
        &mut self,
        clash: Clash<'_>,
        blow: &Blow<'_>,
        hits: u8,
        own: usize,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let (strike, defender) = (clash.strike, usize::from(clash.strike.target));
        observer.see(Event::StrikesBack(defender));
        self.pay_for_defense(defender);
        let condition = self.fighters[defender].condition;
        self.deliver(clash, blow, hits, dice, observer);

        let back = Strike {
            attacker: strike.target,
            target: strike.attacker,
            attack: own as u16,
            shots: 0,
            can_be_defended: false,
        };
        let back = self.clash(back);
        let attack = back.attack;
        if let Some(hit) = self.roll_to_strike(back, condition.strike_bonus(attack), dice, observer) {
            self.deliver(
                back,
                &Blow { attack, hit, damage_bonus: condition.damage_bonus, is_halved: false },
                1,
                dice,
                observer,
            );
        }
        self.settle(observer);
    }

    #[inline(always)]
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

impl Attack {
    /// Whether its target may roll with the impact.
    #[inline(always)]
    pub fn has_impact(&self) -> bool {
        self.is_blunt || self.blast.is_some()
    }
}
