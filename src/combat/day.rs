//! A whole trial: a scenario's fights in turn, with the rests between and the care after.

use super::rest::Charging;
use super::{Battle, Ending, Event, Fight, Observer, Outcome, Status};
use crate::dice::Roller;

pub struct Day<'b> {
    pub fights: Vec<Fight<'b>>,
    /// For each fight, each fighter's outcome.
    pub outcomes: Vec<Vec<Outcome>>,
    /// How many of the fights took place.
    pub fought: usize,
    pub charging: Charging,
}

impl Fight<'_> {
    /// `index` is the fight's place in its day.
    #[inline(always)]
    fn open_and_play(&mut self, index: usize, dice: &mut impl Roller, observer: &mut impl Observer) {
        observer.see(Event::Fight(index));
        if self.battle.has_circumstances {
            self.roll_pools(if index == 0 { 0 } else { self.battle.sides[1].start }, dice, observer);
        }
        self.play(dice, observer);
    }
}

impl<'b> Day<'b> {
    pub fn new(battles: &'b [Battle]) -> Self {
        Self {
            fights: battles.iter().map(Fight::new).collect(),
            outcomes: battles.iter().map(|battle| vec![Outcome::default(); battle.members.len()]).collect(),
            fought: 0,
            charging: Charging { recharges: vec![0; battles[0].fresh_ammo.len()], ..Charging::default() },
        }
    }

    /// Plays one trial, with one set of dice for each fight.
    #[inline(always)]
    pub fn play(&mut self, dice: &mut [impl Roller], observer: &mut impl Observer) {
        let ([fight], [outcomes], [dice]) = (&mut self.fights[..], &mut self.outcomes[..], &mut *dice) else {
            return self.play_several(dice, observer);
        };
        fight.reset();
        fight.open_and_play(0, dice, observer);
        fight.tend_all(outcomes, dice, observer);
        self.fought = 1;
    }

    #[inline(never)]
    fn play_several(&mut self, dice: &mut [impl Roller], observer: &mut impl Observer) {
        self.charging.recharges.fill(0);
        self.charging.operator_time.0 = 0;
        for (index, dice) in dice.iter_mut().enumerate() {
            let rest = self.fights.get(index + 1).map(|next| next.battle.encounter.rest);
            let (earlier, [fight, ..]) = self.fights.split_at_mut(index) else { break };
            fight.reset();
            if let Some(last) = earlier.last() {
                fight.carry_over(last);
                fight.rearm(&mut self.charging, observer);
            }
            fight.open_and_play(index, dice, observer);
            self.fought = index + 1;

            let outcomes = &mut self.outcomes[index];
            let Some(rest) = rest.filter(|_| matches!(fight.ending, Some(Ending::Won(0) | Ending::Timeout))) else {
                return fight.tend_all(outcomes, dice, observer);
            };
            fight.tend(1, outcomes, dice, observer);
            observer.see(Event::Rests(rest));
            fight.rest(rest, outcomes, dice, observer);
            if fight.fighters[fight.battle.sides[0].clone()].iter().all(|state| state.status.is_down()) {
                return Self::end_in_rest(fight, outcomes, dice, observer);
            }
        }
    }

    /// Everyone has bled into a coma during the rest, so the day ends and their care runs on.
    #[cold]
    fn end_in_rest(
        fight: &mut Fight<'_>,
        outcomes: &mut [Outcome],
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        let after_fight = outcomes.to_vec();
        fight
            .fighters
            .iter_mut()
            .filter(|state| state.status != Status::Dead)
            .for_each(|state| state.marks.aided_at = None);
        fight.tend(0, outcomes, dice, observer);
        for (outcome, earlier) in outcomes.iter_mut().zip(after_fight) {
            (outcome.is_down, outcome.has_fled) = (earlier.is_down, earlier.has_fled);
        }
    }

    /// The first side wins a day by winning every fight, and loses it by losing one.
    pub fn ending(&self) -> Ending {
        let endings = || self.fights[..self.fought].iter().filter_map(|fight| fight.ending);
        match endings().next_back() {
            Some(ending @ (Ending::Won(1) | Ending::Draw)) => ending,
            _ if endings().any(|ending| ending == Ending::Timeout) => Ending::Timeout,
            _ if self.fought < self.fights.len() => Ending::Draw,
            _ => Ending::Won(0),
        }
    }

    /// A first-side fighter's outcome over the whole day; `is_down` is as of its last fight.
    pub fn outcome(&self, fighter: usize) -> Outcome {
        let mut whole = self.outcomes[self.fought - 1][fighter];
        for earlier in self.outcomes[..self.fought - 1].iter().map(|outcomes| &outcomes[fighter]) {
            whole.armor_lost += earlier.armor_lost;
            whole.shots += earlier.shots;
            whole.injuries = [0, 1].map(|severity| whole.injuries[severity] + earlier.injuries[severity]);
        }
        whole
    }
}
