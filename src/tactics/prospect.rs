//! One attack of one profile on another, as it is foreseen before the fight, formulas included.

use crate::combat::{
    Actor, Attack, Battle, Blow, Combatant, Defend, Defender, Defense, Hit, Profile, Referee, Scene, Silent,
};
use crate::dice::Foreseen;
use crate::formula::{Formula, Term};
use crate::ids::BySide;
use crate::notation::Feet;
use crate::rules::{Formulas, Hook};

#[derive(Clone, Copy)]
pub struct Prospect<'a> {
    pub battle: &'a Battle,
    pub attacker: &'a Profile,
    pub attack: &'a Attack,
    pub target: &'a Profile,
}

/// A natural die that hits, with the defenses open against it.
#[derive(Clone, Copy, PartialEq)]
pub struct ForeseenHit {
    pub hit: Hit,
    pub free: Option<Defense>,
    pub paid: Option<Defense>,
}

/// The defenses that an attacker counts on meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    None,
    Free,
    FreeOrPaid,
}

impl Guard {
    pub fn of(target: &Profile) -> Self {
        match target.sheet.tactics.defend {
            Defend::None => Self::None,
            Defend::Free | Defend::Auto | Defend::Simultaneous => Self::Free,
            Defend::Always => Self::FreeOrPaid,
        }
    }
}

impl<'a> Prospect<'a> {
    /// In the first round, with the attacker fresh and as far off as it can be.
    pub fn scene(&self, distance: Feet, target: &'a Combatant) -> Scene<'a> {
        let attacker = Actor { id: self.attacker.first, profile: self.attacker, state: &self.attacker.fresh };
        Scene {
            rules: &self.battle.rules,
            round: 1,
            standing: BySide::from_fn(|side| self.battle.sides[side].len()),
            distance: distance.min(self.attack.up_to).min(self.battle.farthest),
            attacker: Some((attacker, self.attack)),
            target: Actor { id: self.target.first, profile: self.target, state: target },
        }
    }

    /// Each hit on a target in some state, lowest die first, with the share of that die's rolls that give it.
    pub fn hits(&self, distance: Feet, state: &'a Combatant) -> Vec<(ForeseenHit, f64)> {
        let rules = &*self.battle.rules;
        let scene = self.scene(distance, state);
        let defender = Defender { rules, sheet: &self.target.sheet, state, attack: self.attack, distance };
        let lucks = lucks(rules.formulas.hook_formulas().map(|step| &step.formula));
        // One with no attack that reaches will leave its cover.
        let cover = state.cover.filter(|_| self.target.attacks.iter().any(|attack| attack.up_to >= scene.distance));
        let mut hits: Vec<(ForeseenHit, f64)> = Vec::with_capacity(20);
        for natural in 1..=20 {
            let with_luck = |dice: &mut Foreseen| {
                let nobody = &mut Silent;
                let referee = &mut Referee::of(&scene, dice, nobody);
                let hit = self.attack.roll(rules, &self.attacker.fresh, scene.target, natural, referee).hit?;
                if cover.is_some_and(|cover| cover.stops(self.attack, &hit)) {
                    return None;
                }
                Some(ForeseenHit { hit, free: defender.free(&hit, referee), paid: defender.paid(&hit, referee) })
            };
            each_outcome(lucks, with_luck, |hit, share| hits.extend(hit.map(|hit| (hit, share))));
        }
        hits
    }

    /// The defense that an attacker counts on meeting.
    pub fn expected_defense(&self, hit: &ForeseenHit) -> Option<Defense> {
        match Guard::of(self.target) {
            Guard::None => None,
            Guard::Free => hit.free,
            Guard::FreeOrPaid => hit.free.or(hit.paid),
        }
    }

    /// The blow of a hit that the expected defense fails to stop.
    pub fn blow(&self, foreseen: &ForeseenHit) -> Blow<'a> {
        let blow = Blow::new(self.attack, &self.attacker.fresh.condition, foreseen.hit);
        match self.expected_defense(foreseen) {
            Some(defense) => Blow { margin: (21 - foreseen.hit.faces_against(Some(defense))) / 2, ..blow },
            None => blow,
        }
    }
}

/// The formulas that bear on what a blow takes from its target.
pub fn damage_formulas(formulas: &Formulas) -> impl Iterator<Item = &Formula> + Clone {
    let hooks =
        [Hook::Penetrates, Hook::Damage, Hook::Loss, Hook::Overflow].into_iter().flat_map(|hook| formulas.of(hook));
    let triggers = formulas.triggers.iter().filter(|trigger| trigger.damages_target());
    hooks.map(|step| &step.formula).chain(triggers.flat_map(|trigger| trigger.formulas()))
}

/// Whether some formulas can tell apart two hits that the rules treat alike.
pub fn read_the_die<'f>(formulas: impl Iterator<Item = &'f Formula>) -> bool {
    let mut terms = formulas.flat_map(|formula| &formula.reads.terms);
    terms.any(|term| matches!(term, Term::Natural | Term::Total | Term::Margin))
}

/// The dice with which to try some formulas.
pub fn lucks<'f>(mut formulas: impl Iterator<Item = &'f Formula>) -> &'static [Foreseen] {
    if formulas.any(|formula| formula.reads.rolls > 0) { &Foreseen::FIFTHS } else { &[Foreseen::MEDIAN] }
}

/// Tries something with each luck, and `takes` each run of equal outcomes with its share. So dice that change
/// nothing leave a plan exactly as it was.
pub fn each_outcome<T: PartialEq>(
    lucks: &[Foreseen],
    attempt: impl Fn(&mut Foreseen) -> T,
    mut take: impl FnMut(T, f64),
) {
    let mut outcomes = lucks.iter().map(|&luck| attempt(&mut { luck })).peekable();
    while let Some(outcome) = outcomes.next() {
        let repeats = std::iter::from_fn(|| outcomes.next_if_eq(&outcome)).count();
        take(outcome, (1 + repeats) as f64 / lucks.len() as f64);
    }
}
