//! What can come before a round's actions: rolled pools, surprise, reinforcements, horror and hazards.

use super::checks::SKILL_EXPERIENCE;
use super::harm::Harm;
use super::protection::Protection;
use super::{CheckResult, Event, Fight, HazardKind, Observer, Points, Status, Surprise, attribute_check, skill_roll};
use crate::dice::{Roll, Roller};

impl Fight<'_> {
    /// Rolls the Hit Points and S.D.C. that are dice, for the fighters from `first` on.
    pub fn roll_pools(&mut self, first: usize, dice: &mut impl Roller, observer: &mut impl Observer) {
        for fighter in first..self.fighters.len() {
            let profile = self.battle.profile(fighter);
            if let Some(pools) = &profile.rolled_pools {
                let body = pools.each_ref().map(|totals| dice.total(fighter, Roll::Circumstance, totals));
                self.fighters[fighter] = profile.with_body(&self.battle.rules, body);
                observer.see(Event::Rolled { fighter, pools: self.fighters[fighter].pools });
            }
        }
    }

    /// Runs once a round's actions are dealt, before initiative.
    #[cold]
    pub(super) fn meet_circumstances(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        let has_newcomers = self.ranks.iter().any(|ranks| ranks.awaited > 0) && self.welcome_reinforcements(observer);
        for side in 0..2 {
            if self.round == 1 {
                self.try_surprise(side, dice, observer);
            }
            if self.round == 1 || has_newcomers {
                self.face_horror(side, dice, observer);
            }
        }
        self.meet_hazards(dice, observer);
    }

    fn welcome_reinforcements(&mut self, observer: &mut impl Observer) -> bool {
        let mut has_newcomers = false;
        for (fighter, state) in self.fighters.iter_mut().enumerate() {
            let profile = self.battle.profile(fighter);
            if state.status == Status::Awaited && profile.sheet.arrives == self.round {
                (state.status, state.footing.actions, has_newcomers) =
                    (Status::Standing, state.condition.attacks as u8, true);
                self.actions_left += u32::from(state.footing.actions);
                let ranks = &mut self.ranks[profile.side];
                ranks
                    .standing
                    .insert(ranks.standing.partition_point(|&other| usize::from(other) < fighter), fighter as u16);
                (ranks.awaited, ranks.weakest) = (ranks.awaited - 1, None);
                observer.see(Event::Arrives(fighter));
            }
        }
        has_newcomers
    }

    fn try_surprise(&mut self, side: usize, dice: &mut impl Roller, observer: &mut impl Observer) {
        let leader = self.battle.sides[side].start;
        let result = match self.battle.encounter.sides[side].surprise {
            None => return,
            Some(Surprise::Certain) => CheckResult::Success,
            Some(Surprise::Attribute(score)) => attribute_check(&self.battle.rules, score, leader, dice),
            Some(Surprise::Skill(skill)) => {
                self.experience[side] += SKILL_EXPERIENCE;
                if skill_roll(skill, leader, Roll::Circumstance, dice) {
                    CheckResult::Success
                } else {
                    CheckResult::Failure
                }
            }
        };
        observer.see(Event::Surprise { side, result });
        for &fighter in &self.ranks[side].standing {
            let marks = &mut self.fighters[usize::from(fighter)].marks;
            (marks.haste, marks.is_unseen) = (i8::from(result != CheckResult::Failure), result == CheckResult::Success);
        }
    }

    /// Each fighter saves once a fight, against the most horrible foe that it then sees.
    fn face_horror(&mut self, side: usize, dice: &mut impl Roller, observer: &mut impl Observer) {
        let battle = self.battle;
        let foes = self.ranks[1 - side].standing.iter().rev().map(|&foe| battle.members[usize::from(foe)].kind);
        let horrors = foes.filter_map(|foe| Some((battle.profiles[foe].sheet.horror_factor?, foe)));
        let Some((factor, creature)) = horrors.max_by_key(|&(factor, _)| factor) else { return };
        for fighter in battle.sides[side].clone() {
            let state = &mut self.fighters[fighter];
            if state.status != Status::Standing || std::mem::replace(&mut state.marks.has_faced_horror, true) {
                continue;
            }
            let total = dice.die(fighter, Roll::Circumstance, 20) + battle.profile(fighter).sheet.horror_save;
            observer.see(Event::Horror { fighter, total, factor });
            if total < factor {
                (state.marks.haste, state.marks.horrified_by) = (-1, Some(creature as u16));
                if state.footing.actions > 0 {
                    self.spend_action(fighter);
                }
            }
        }
    }

    /// Whether surprise or horror leaves the target no defense; each does so only once.
    pub(super) fn catches_off_guard(&mut self, attacker: usize, target: usize) -> bool {
        let creature = self.battle.members[attacker].kind as u16;
        let is_horrified = self.fighters[target].marks.horrified_by.take_if(|horror| *horror == creature).is_some();
        std::mem::take(&mut self.fighters[attacker].marks.is_unseen) || is_horrified
    }

    fn meet_hazards(&mut self, dice: &mut impl Roller, observer: &mut impl Observer) {
        let (battle, round) = (self.battle, self.round);
        for (index, hazard) in battle.encounter.hazards.iter().enumerate().filter(|(_, hazard)| hazard.round == round) {
            for &fighter in &hazard.targets {
                if self.fighters[fighter].status != Status::Standing {
                    continue;
                }
                let rolled = dice.total(fighter, Roll::Circumstance, &battle.hazard_totals[index]).max(0);
                observer.see(Event::Hazard { hazard: index, fighter, rolled });
                let damage = (Points::from(rolled) * battle.rules.points_in(hazard.damage.unit), hazard.damage.unit);
                let pools = &mut self.fighters[fighter].pools;
                let outermost = (Protection::outermost(pools, false), false);
                let to_body =
                    battle.profile(fighter).protection.absorb(&battle.rules, pools, outermost, damage, observer);
                let harm =
                    Harm { points: to_body, wound: hazard.wound, always_injures: hazard.kind != HazardKind::Other };
                self.take_blow(fighter, harm, dice, observer);
            }
        }
        self.settle(observer);
    }
}
