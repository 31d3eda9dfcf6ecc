//! Why a fighter chose as it did, for `replay --why`.

use super::Narrator;
use crate::combat::{Action, Choice, Reason, Weighed};
use crate::ids::FighterId;
use crate::study::attack_name;

/// As a percentage of a side's fighting power, to two figures or so.
fn worth(share: f64) -> String {
    match 100.0 * share {
        ..0.0005 => "nothing".to_owned(),
        percent @ ..0.1 => format!("{percent:.3}%"),
        percent @ ..1.0 => format!("{percent:.2}%"),
        percent => format!("{percent:.1}%"),
    }
}

impl Narrator<'_> {
    pub(super) fn tell_reason(&mut self, fighter: FighterId, reason: Reason) {
        let name = self.name(fighter);
        let why = match reason {
            Reason::Told => format!("{name} does as its tactics say."),
            Reason::Searched => format!("{name} keeps to the plan that was found best for this duel."),
            Reason::BadlyHurt => {
                format!("{name} has lost half of what it had, and one ordinary hit could bring it down.")
            }
            Reason::OfNoUse => format!("{name} is under threat, and can do nothing for its side."),
            Reason::Judged { best, runner_up } => {
                let words = |weighed: Weighed| self.choice_words(fighter, weighed.choice);
                // Two that read alike are one shot from two distances.
                let reads_alike = runner_up.map(words) == Some(words(best));
                let told = |weighed: Weighed| match weighed.choice {
                    Choice::Act(Action::Attack(_, attack)) if reads_alike => {
                        let range = self.battle.profile(fighter).attacks[attack].up_to;
                        (format!("{} within {range}", words(weighed)), worth(weighed.worth))
                    }
                    _ => (words(weighed), worth(weighed.worth)),
                };
                let next = runner_up.map(told).map(|(words, worth)| format!("next best is {words}, at {worth}"));
                let (words, worth) = told(best);
                format!(
                    "to {name}, {words} is worth {worth}; {}.",
                    next.unwrap_or("nothing else comes close".to_owned())
                )
            }
        };
        match reason {
            // A defense is chosen in the middle of a strike's line.
            Reason::Judged { best, .. } if !matches!(best.choice, Choice::Act(_) | Choice::Approach(..)) => {
                self.also(format!("(Why: {why})"));
            }
            _ => self.line(format!("Why: {why}")),
        }
    }

    fn choice_words(&self, fighter: FighterId, choice: Choice) -> String {
        let profile = self.battle.profile(fighter);
        match choice {
            Choice::Act(Action::Attack(target, attack)) => {
                format!("attacking {} with {}", self.name(target), attack_name(profile, &profile.attacks[attack]))
            }
            Choice::Act(Action::Power(power)) => format!("using {}", profile.sheet.powers[power].name),
            Choice::Act(Action::Advance(toward)) => format!("advancing on {}", self.name(toward)),
            Choice::Act(Action::BackOff(_)) => "backing off".to_owned(),
            Choice::Act(Action::Wait) => "waiting".to_owned(),
            Choice::Approach(receiver, power) => {
                format!("nearing {} to use {}", self.name(receiver), profile.sheet.powers[power].name)
            }
            Choice::Dodge => "dodging".to_owned(),
            Choice::StrikeBack => "striking back".to_owned(),
            Choice::RollWithImpact => "rolling with the impact".to_owned(),
            Choice::KeepTheAction => "keeping the action".to_owned(),
        }
    }
}
