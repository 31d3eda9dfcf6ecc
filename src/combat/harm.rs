//! What reaches the body: lost points, wounds, injuries, bleeding, and going down.

use super::{Attack, Event, Fight, Observer, Points, Status, Wound};
use crate::dice::{Roll, Roller};
use crate::notation::Unit;
use crate::rules::Severity;

/// An injury that a fighter carries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suffered {
    pub fighter: usize,
    pub severity: Severity,
    pub row: usize,
    /// The losses that were rolled, kept so that the condition can be rebuilt when others heal.
    pub rolled: [i32; 5],
    /// Until it heals.
    pub days: u32,
}

/// What reaches a body in one blow.
#[derive(Clone, Copy, Debug)]
pub struct Harm {
    pub points: Points,
    pub wound: Wound,
    /// For a fall or an explosion.
    pub always_injures: bool,
}

impl Harm {
    #[inline(always)]
    pub fn of(attack: &Attack, points: Points) -> Self {
        Self { points, wound: attack.wound, always_injures: attack.blast.is_some() }
    }
}

impl Fight<'_> {
    #[inline(always)]
    pub fn take_blow(&mut self, fighter: usize, harm: Harm, dice: &mut impl Roller, observer: &mut impl Observer) {
        if harm.points > 0 {
            self.hurt(fighter, harm, dice, observer);
        }
        self.ranks[usize::from(!self.fighters[fighter].is_on_first_side)].note_loss(fighter, &self.fighters);
    }

    #[inline(never)]
    fn hurt(&mut self, fighter: usize, harm: Harm, dice: &mut impl Roller, observer: &mut impl Observer) {
        let Harm { points, wound, always_injures } = harm;
        let (rules, state) = (&*self.battle.rules, &mut self.fighters[fighter]);
        let lost_before = state.hp_most - state.pools.hp;
        state.pools.hurt(points);
        observer.see(Event::Hurt { fighter, points, pools: state.pools });

        let profile = self.battle.profile(fighter);
        let is_alive = profile.status(rules, state.pools.hp, state.condition.pe) != Status::Dead;
        if (rules.injuries || rules.bleeding) && is_alive && profile.protection.body_unit == Unit::Sdc {
            let (most, lost) = (state.hp_most, state.hp_most - state.pools.hp);
            if lost > lost_before {
                self.open_wound(fighter, wound, observer);
            }
            if rules.injuries {
                if always_injures || (lost - lost_before) * 100 >= rules.minor_injury_threshold * most {
                    self.injure(fighter, Severity::Minor, dice, observer);
                }
                let multiples = |lost: Points| lost * 100 / (rules.major_injury_threshold * most);
                for _ in multiples(lost_before)..multiples(lost) {
                    let chance = rules.major_injury_chance;
                    if chance == 100 || dice.die(fighter, Roll::InjuryChance, 100) <= chance {
                        self.injure(fighter, Severity::Major, dice, observer);
                    }
                }
            }
        }
        self.check_status(fighter, observer);
    }

    fn open_wound(&mut self, fighter: usize, wound: Wound, observer: &mut impl Observer) {
        if self.battle.rules.bleeding && wound != Wound::None {
            self.fighters[fighter].wounds.open(wound);
            observer.see(Event::Wounded { fighter, wound });
        }
    }

    fn injure(&mut self, fighter: usize, severity: Severity, dice: &mut impl Roller, observer: &mut impl Observer) {
        let rules = &*self.battle.rules;
        let table = rules.injury_table(severity);
        let row = table.index(dice.die(fighter, Roll::InjuryRow, 100));
        let injury = &table.rows()[row].1;
        let days = dice.total(fighter, Roll::InjuryDetail, &injury.days).max(0) as u32;
        let mut rolled = [0; 5];
        for (rolled, change) in rolled.iter_mut().zip(&injury.changes) {
            if let Some(totals) = &change.rolled {
                *rolled = dice.total(fighter, Roll::InjuryDetail, totals);
            }
        }
        let state = &mut self.fighters[fighter];
        state.condition.suffer(rules, injury, &rolled);
        state.injuries[severity as usize] += 1;
        self.injuries.push(Suffered { fighter, severity, row, rolled, days });
        observer.see(Event::Injured { fighter, severity, row, days });
        if injury.bleeds {
            self.open_wound(fighter, Wound::Major, observer);
        }
    }

    #[inline]
    fn check_status(&mut self, fighter: usize, observer: &mut impl Observer) {
        let state = &self.fighters[fighter];
        let status = self.battle.profile(fighter).status(&self.battle.rules, state.pools.hp, state.condition.pe);
        if status.is_down() && status != state.status {
            observer.see(Event::Falls { fighter, is_dead: status == Status::Dead });
            self.withdraw(fighter, status);
        }
    }

    /// A minute of bleeding for everyone alive.
    pub(super) fn bleed(&mut self, observer: &mut impl Observer) {
        for fighter in 0..self.fighters.len() {
            let state = &mut self.fighters[fighter];
            let points = Points::from(state.wounds.each_minute());
            if points > 0 && state.status != Status::Dead {
                state.pools.hp -= points;
                observer.see(Event::Bleeds { fighter, points, left: state.pools.hp });
                self.ranks[self.battle.members[fighter].side].weakest = None;
                self.check_status(fighter, observer);
            }
        }
        self.settle(observer);
    }
}
