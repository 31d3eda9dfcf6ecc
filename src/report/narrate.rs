//! A trial's events, told roll by roll.

use crate::combat::{Battle, CheckResult, Death, DefenseKind, Ending, Event, Layer, Points, Strike, Treated, Wound};
use crate::notation::{Minutes, Unit};
use crate::study::attack_name;
use crate::words::{counted, grouped};

/// One line for each action, with all that follows from it.
pub fn narrate(battles: &[Battle], events: &[Event]) -> Vec<String> {
    let mut narrator =
        Narrator { battles, battle: &battles[0], lines: Vec::new(), strike: None, target: 0, initiative: Vec::new() };
    events.iter().for_each(|event| narrator.tell(*event));
    narrator.lines
}

struct Narrator<'b> {
    battles: &'b [Battle],
    battle: &'b Battle,
    lines: Vec<String>,
    strike: Option<Strike>,
    /// Whose layers the next damage meets.
    target: usize,
    initiative: Vec<String>,
}

impl<'b> Narrator<'b> {
    fn name(&self, fighter: usize) -> String {
        let (battle, name) = (self.battle, &self.battle.names[fighter]);
        let side = battle.members[fighter].side;
        let has_namesake = battle.names[battle.sides[1 - side].clone()].contains(name);
        if has_namesake { format!("{name} ({})", battle.encounter.sides[side].name) } else { name.clone() }
    }

    /// Points in a unit, with a fraction only where there is one.
    fn figure(&self, points: Points, unit: Unit) -> String {
        let each = self.battle.rules.points_in(unit);
        if points % each == 0 {
            grouped(points / each)
        } else {
            ((points as f64 / each as f64 * 1000.0).round() / 1000.0).to_string()
        }
    }

    fn damage(&self, points: Points, unit: Unit) -> String {
        format!("{} {}", self.figure(points, unit), if unit == Unit::Mega { "M.D." } else { "S.D.C." })
    }

    fn heading(&mut self, text: String) {
        self.lines.push(text);
    }

    fn line(&mut self, text: String) {
        self.lines.push(format!("  {text}"));
    }

    /// Adds a sentence to the current line.
    fn also(&mut self, text: String) {
        self.lines.last_mut().into_iter().for_each(|line| *line = format!("{line} {text}"));
    }

    fn attack(&self, strike: Strike) -> (&'b crate::combat::Attack, String) {
        let profile = self.battle.profile(strike.attacker.into());
        let attack = &profile.attacks[usize::from(strike.attack)];
        (attack, attack_name(profile, attack))
    }

    fn tell(&mut self, event: Event) {
        if !self.initiative.is_empty() && !matches!(event, Event::Initiative { .. }) {
            let rolls = std::mem::take(&mut self.initiative).join(", ");
            self.line(format!("Initiative: {rolls}."));
        }
        match event {
            Event::Fight(fight) => {
                self.battle = &self.battles[fight];
                let encounter = &self.battle.encounter;
                let title = if self.battles.len() > 1 { format!("{}: ", encounter.name) } else { String::new() };
                self.heading(format!(
                    "{title}{} and {} start {} apart.",
                    encounter.sides[0].name, encounter.sides[1].name, encounter.distance
                ));
            }
            Event::Round(round) => self.heading(format!("Round {round}")),
            Event::Initiative { fighter, die, total } => {
                self.initiative.push(format!("{} ({})", self.name(fighter), sum(die, total)))
            }
            Event::Ends(ending) => {
                self.heading(match ending {
                    Ending::Won(side) => format!("Victory for {}.", self.battle.encounter.sides[side].name),
                    Ending::Draw => "Nobody is left standing: a draw.".to_owned(),
                    Ending::Timeout => "Time runs out: a draw.".to_owned(),
                });
                self.heading("Afterward".to_owned());
            }
            Event::Rests(rest) => {
                self.heading(format!("A rest of {rest} for {}.", self.battle.encounter.sides[0].name))
            }
            _ => {
                self.tell_action(event);
                self.tell_harm(event);
                self.tell_aftermath(event);
            }
        }
    }

    fn tell_action(&mut self, event: Event) {
        let result = |succeeds: bool| if succeeds { "succeeds" } else { "fails" };
        match event {
            Event::Rolled { fighter, pools } => {
                let body = self.body(fighter, pools.sdc, pools.hp);
                self.line(format!("{} rolls up {body}.", self.name(fighter)));
            }
            Event::Surprise { side, result } => {
                let gain = match result {
                    CheckResult::Success => "they have it",
                    CheckResult::Complication => "they go first, but are seen coming",
                    CheckResult::Failure => "they fail",
                };
                self.line(format!("Surprise for {}: {gain}.", self.battle.encounter.sides[side].name));
            }
            Event::Arrives(fighter) => self.line(format!("{} arrives.", self.name(fighter))),
            Event::Horror { fighter, total, factor } => {
                self.line(format!(
                    "{} rolls {total} against Horror Factor {factor}, and {}.",
                    self.name(fighter),
                    if total < factor { "freezes" } else { "holds" }
                ));
            }
            Event::Advances { fighter, target, by, distance } => {
                self.line(format!("{} advances {by}, to {distance} from {}.", self.name(fighter), self.name(target)))
            }
            Event::Reloads { fighter, weapon } => self.line(format!(
                "{} reloads the {}.",
                self.name(fighter),
                self.battle.profile(fighter).sheet.weapons[weapon].name
            )),
            Event::Prepares { strike, spent } => {
                let (attack, _) = self.attack(strike);
                let verb = if attack.is_ranged { "takes aim at" } else { "winds up against" };
                self.line(format!(
                    "{} {verb} {} ({spent} of {}).",
                    self.name(strike.attacker.into()),
                    self.name(strike.target.into()),
                    attack.actions
                ));
            }
            Event::Casts { fighter, is_raised } => self.line(format!(
                "{} {} a force field.",
                self.name(fighter),
                if is_raised { "raises" } else { "is casting" }
            )),
            Event::FieldFades(fighter) => self.line(format!("{}'s force field fades.", self.name(fighter))),
            Event::Waits(fighter) => self.line(format!("{} has nothing to do.", self.name(fighter))),
            Event::Flees(fighter) => self.line(format!("{} flees.", self.name(fighter))),
            Event::Strikes { strike, natural, total, hit } => {
                (self.strike, self.target) = (Some(strike), strike.target.into());
                let lands = hit.map_or("a miss", |hit| if hit.is_critical { "a critical hit" } else { "a hit" });
                let guard = if hit.is_some() && !strike.can_be_defended { ", with no defense allowed" } else { "" };
                let (attacker, weapon) = (self.name(strike.attacker.into()), self.attack(strike).1);
                self.line(format!(
                    "{attacker} attacks {} with {weapon}: {}, {lands}{guard}.",
                    self.name(self.target),
                    sum(natural, total)
                ));
            }
            Event::Defends { fighter, defense, die, succeeds } => {
                let verb = match defense.kind {
                    DefenseKind::Parry => "parries",
                    DefenseKind::AutoDodge => "dodges for free",
                    DefenseKind::Dodge => "spends an action to dodge",
                };
                self.also(format!(
                    "{} {verb}: {}, which {}.",
                    self.name(fighter),
                    sum(die, die + defense.bonus),
                    result(succeeds)
                ));
            }
            Event::StrikesBack(fighter) => {
                self.also(format!("{} strikes back instead of defending.", self.name(fighter)))
            }
            Event::RollsWithImpact { fighter, total, succeeds } => {
                self.also(format!("{} rolls with the impact: {total}, which {}.", self.name(fighter), result(succeeds)))
            }
            _ => {}
        }
    }

    fn body(&self, fighter: usize, sdc: Points, hp: Points) -> String {
        match self.battle.profile(fighter).protection.body_unit {
            Unit::Mega => format!("{} M.D.C.", self.figure(hp, Unit::Mega)),
            Unit::Sdc => format!("{} S.D.C. and {} Hit Points", grouped(sdc), grouped(hp)),
        }
    }

    fn tell_harm(&mut self, event: Event) {
        let protection = &self.battle.profile(self.target.min(self.battle.members.len() - 1)).protection;
        let layer_name = |layer: Layer| ["force field", "armor", "helmet", "body"][layer as usize];
        let attack = self
            .strike
            .filter(|_| matches!(event, Event::Damage { .. } | Event::Blast { .. }))
            .map(|strike| self.attack(strike).0);
        match (event, attack) {
            (Event::Hazard { hazard, fighter, rolled }, _) => {
                let hazard = &self.battle.encounter.hazards[hazard];
                let damage = self
                    .damage(Points::from(rolled) * self.battle.rules.points_in(hazard.damage.unit), hazard.damage.unit);
                self.target = fighter;
                self.line(format!("{} strikes {} for {damage}", hazard.name, self.name(fighter)));
            }
            (Event::Damage { rolled, points, passage }, Some(attack)) => {
                let past = passage.past.map(|layer| format!(" past the {}.", layer_name(layer))).unwrap_or_default();
                let head = if passage.is_to_head { " at the head" } else { "" };
                self.also(format!("{} rolls {rolled}{head}: {}{past}", attack.dice, self.damage(points, attack.unit)));
            }
            (Event::Blast { fighter, points }, Some(attack)) => {
                self.target = fighter;
                self.line(format!("The blast catches {} for {}", self.name(fighter), self.damage(points, attack.unit)));
            }
            (Event::Pierces { rolled, points }, _) => {
                self.also(format!("It pierces, rolling {rolled} for {}", self.damage(points, Unit::Sdc)))
            }
            (Event::Absorbs { layer, loss, left }, _) => self.also(match (loss, left) {
                (0, _) => format!("The {} is unmarked.", layer_name(layer)),
                (_, 0) => format!("The {} is destroyed.", layer_name(layer)),
                _ => format!("The {} has {} left.", layer_name(layer), self.figure(left, protection.unit(layer))),
            }),
            (Event::Hurt { fighter, points, pools }, _) => {
                let taken = self.figure(points, self.battle.profile(fighter).protection.body_unit);
                self.also(format!(
                    "{} takes {taken}, leaving {}.",
                    self.name(fighter),
                    self.body(fighter, pools.sdc, pools.hp).trim_end_matches('.')
                ));
            }
            (Event::Wounded { wound, .. }, _) => {
                self.also(format!("A {} wound bleeds.", if wound == Wound::Major { "major" } else { "minor" }))
            }
            (Event::Injured { severity, row, days, .. }, _) => {
                let injury = &self.battle.rules.injury_table(severity).rows()[row].1;
                self.line(format!(
                    "  A {} injury, for {}: {} ({}).",
                    severity.name(),
                    counted(days, "day"),
                    injury.name,
                    injury.effects
                ));
            }
            (Event::Falls { fighter, is_dead }, _) => {
                let is_flesh = self.battle.profile(fighter).protection.body_unit == Unit::Sdc;
                self.line(format!(
                    "{} {}.",
                    self.name(fighter),
                    if is_dead {
                        "is dead"
                    } else if is_flesh {
                        "falls into a coma"
                    } else {
                        "is down"
                    }
                ));
            }
            (Event::Regenerates { fighter, points, left }, _) if points > 0 => {
                self.line(format!(
                    "{} regenerates {}, to {} M.D.C.",
                    self.name(fighter),
                    self.figure(points, Unit::Mega),
                    self.figure(left, Unit::Mega)
                ));
            }
            (Event::Bleeds { fighter, points, left }, _) => {
                self.line(format!("{} bleeds {points}, to {left} Hit Points.", self.name(fighter)))
            }
            _ => {}
        }
    }

    fn tell_aftermath(&mut self, event: Event) {
        let after = |minute: Minutes| if minute.0 == 0 { "At once".to_owned() } else { format!("After {minute}") };
        match event {
            Event::FirstAidRoll { medic, patient, minute, succeeds } => {
                self.line(format!(
                    "{}, {}'s first aid on {} {}.",
                    after(minute),
                    self.name(medic),
                    self.name(patient),
                    if succeeds { "succeeds" } else { "fails" }
                ));
            }
            Event::Treated { fighter, minute, step } => {
                let step = match step {
                    Treated::FirstAid { hp } => format!("gets first aid, at {hp} Hit Points"),
                    Treated::Care { hp } => format!("gets care that stops the bleeding, at {hp} Hit Points"),
                    Treated::SinksIntoComa => "bleeds into a coma".to_owned(),
                    Treated::ComaRoll { roll, chance } => format!(
                        "rolls {roll} against the coma, needing {chance} or less: {}",
                        if roll <= chance { "a success" } else { "a failure" }
                    ),
                    Treated::Wakes => "wakes, at 1 Hit Point".to_owned(),
                    Treated::Dies(Death::Bleeding) => "bleeds to death".to_owned(),
                    Treated::Dies(_) => "dies in the coma".to_owned(),
                };
                self.line(format!("{}, {} {step}.", after(minute), self.name(fighter)));
            }
            Event::Recovers { fighter, days: 0 } => self.line(format!("{} is unhurt.", self.name(fighter))),
            Event::Recovers { fighter, days } => {
                self.line(format!("{} recovers in {}.", self.name(fighter), counted(days, "day")))
            }
            Event::Recharges { fighter, weapon, is_attended } => {
                let weapon = &self.battle.profile(fighter).sheet.weapons[weapon].name;
                self.line(format!(
                    "An e-clip for {}'s {weapon} is recharged{}.",
                    self.name(fighter),
                    if is_attended { ", with an operator attending" } else { "" }
                ));
            }
            _ => {}
        }
    }
}

/// "14+3=17", or just the die.
fn sum(die: i32, total: i32) -> String {
    if die == total { die.to_string() } else { format!("{die}{:+}={total}", total - die) }
}
