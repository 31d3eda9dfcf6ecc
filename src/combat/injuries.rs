//! Injuries, from the `wounds` house rules.

use super::{Event, Fight, Harm, Observer, Points, Wound};
use crate::dice::{Roll, Roller};
use crate::ids::FighterId;
use crate::rules::Severity;

/// An injury that a fighter carries.
#[derive(Clone, Copy, Debug)]
pub struct Suffered {
    pub fighter: FighterId,
    pub severity: Severity,
    pub row: usize,
    /// The losses that were rolled, kept so that the condition can be rebuilt when others heal.
    pub rolled: [i32; 5],
    /// Until it heals.
    pub days: u32,
}

impl Fight<'_> {
    /// The injuries from a blow that has just taken `hp_lost`, and left the fighter alive.
    pub(super) fn roll_injuries(
        &mut self,
        fighter: FighterId,
        harm: Harm,
        hp_lost: Points,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let rules = &*self.battle.rules;
        if !rules.injuries {
            return;
        }
        let most = self.fighters[fighter].hp_most;
        if harm.always_injures || hp_lost * 100 >= rules.minor_injury_threshold * most {
            self.injure(fighter, Severity::Minor, dice, observer);
        }

        let lost_in_all = most - self.fighters[fighter].pools.hp;
        let thresholds_reached = |lost: Points| lost * 100 / (rules.major_injury_threshold * most);
        for _ in thresholds_reached(lost_in_all - hp_lost)..thresholds_reached(lost_in_all) {
            let chance = rules.major_injury_chance;
            if chance == 100 || dice.die(fighter, Roll::InjuryChance, 100) <= chance {
                self.injure(fighter, Severity::Major, dice, observer);
            }
        }
    }

    fn injure(&mut self, fighter: FighterId, severity: Severity, dice: &mut impl Roller, observer: &mut impl Observer) {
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
}
