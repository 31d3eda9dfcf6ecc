//! `[[on]]`: things that happen to a fighter after a strike, or at a round's end.

use super::compile::LayerCompiler;
use crate::formula::{Formula, Scope, Subject, Term, Type, Written};
use crate::ids::{EffectId, RuleId};
use crate::input::{Field, Mention, Problems, Slot, choice, record};
use crate::notation::Flag;

choice! {
    /// What sets a trigger off.
    TriggerEvent { Strike = "strike", Round = "round", }
}

choice! {
    /// To whom a trigger happens.
    Who { Attacker = "attacker", Target = "target", Own = "self", }
}

record! {
    /// A trigger. What it gives happens in the order of these keys.
    TriggerFile {
        /// After each strike roll is wholly resolved, or at each round's end.
        event: TriggerEvent,
        /// Worked out once, so that the other formulas can all read it as roll.
        roll: Written,
        /// When it happens; always if left out.
        r#if: Written,
        /// To whom: the attacker or the target of a strike. In a round, it is self.
        who: Who,
        /// Points that meet force field, armor and body in turn.
        blow: Written,
        /// Whether the blow is mega-damage; if left out, as the strike's weapon is, and false in a round.
        mega: Flag,
        /// Points straight to the body, past every layer and hook.
        damage: Written,
        /// Points given back to the body: Hit Points first, and none past its full figure.
        heal: Written,
        /// Actions lost from this round's, and then from the next's.
        lose_actions: Written,
        /// The name of an effect that it comes under.
        effect: Mention,
        /// How long the effect lasts; 1 if left out.
        rounds: Written,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub rule: RuleId,
    pub event: TriggerEvent,
    pub roll: Option<Formula>,
    pub condition: Option<Formula>,
    pub who: Who,
    pub blow: Option<Formula>,
    pub is_mega: Option<bool>,
    pub damage: Option<Formula>,
    pub heal: Option<Formula>,
    pub lose_actions: Option<Formula>,
    pub effect: Option<EffectId>,
    pub rounds: Option<Formula>,
}

impl TriggerEvent {
    pub fn scope(self) -> Scope {
        use Term::*;
        let (subjects, terms) = match self {
            Self::Strike => (
                vec![Subject::Attacker, Subject::Target, Subject::Weapon],
                vec![Distance, Natural, Total, Hit, Landed, Critical, Dealt, ToBody, Reroll, Round, Allies, Foes],
            ),
            Self::Round => (vec![Subject::Own], vec![Round, Allies, Foes]),
        };
        Scope { name: format!("a {self} trigger"), value: None, subjects, terms, may_roll: true }
    }
}

impl Trigger {
    pub(super) fn new(file: &TriggerFile, layer: &mut LayerCompiler<'_>, problems: &mut Problems) -> Option<Self> {
        let event = *file.event.required(&file.place, "event", problems)?;
        check_outcomes(file, problems);
        let who = who(file, event, problems);
        let effect = file.effect.get().and_then(|name| layer.effect(name, problems));

        let context = file.write().to_string();
        let mut compile = |slot: &Slot<Written>, scope: &Scope, wanted: Type| {
            let written = slot.get()?;
            layer.compile(written, scope, wanted, &format!("{} {context}", written.text), problems)
        };
        let mut scope = event.scope();
        let roll = compile(&file.roll, &scope, Type::Number);
        scope.terms.extend(file.roll.is_given().then_some(Term::Roll));
        let condition = compile(&file.r#if, &scope, Type::Truth);
        let [blow, damage, heal, lose_actions, rounds] =
            [&file.blow, &file.damage, &file.heal, &file.lose_actions, &file.rounds]
                .map(|slot| compile(slot, &scope, Type::Number));

        let rule = layer.finish_rule(format!("on {event}"), describe(file));
        Some(Self {
            rule,
            event,
            roll,
            condition,
            who: who?,
            blow,
            is_mega: file.mega.map(|flag| flag.0),
            damage,
            heal,
            lose_actions,
            effect,
            rounds,
        })
    }

    pub fn befalls_target(&self) -> bool {
        self.who == Who::Target
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> + Clone {
        [&self.roll, &self.condition, &self.blow, &self.damage, &self.heal, &self.lose_actions, &self.rounds]
            .into_iter()
            .flatten()
    }
}

fn check_outcomes(file: &TriggerFile, problems: &mut Problems) {
    let amounts = [&file.blow, &file.damage, &file.heal, &file.lose_actions];
    if !amounts.into_iter().any(Slot::is_given) && !file.effect.is_given() {
        problems.add(&file.place, "this trigger does nothing", "add damage, blow, heal, lose_actions or effect");
    }
    if let Some(place) = file.mega.place().filter(|_| !file.blow.is_given()) {
        problems.add(place, "mega does nothing without a blow", "add one, as in blow = \"1D6 M.D.\"");
    }
    if let Some(place) = file.rounds.place().filter(|_| !file.effect.is_given()) {
        problems.add(place, "rounds does nothing without an effect", "add one, as in effect = \"stunned\"");
    }
}

fn who(file: &TriggerFile, event: TriggerEvent, problems: &mut Problems) -> Option<Who> {
    let (message, remedy) = match (event, file.who.get()) {
        (TriggerEvent::Strike, Some(&who @ (Who::Attacker | Who::Target))) => return Some(who),
        (TriggerEvent::Round, None | Some(Who::Own)) => return Some(Who::Own),
        (TriggerEvent::Strike, _) => (
            "a strike trigger must say to whom it happens",
            "choose the attacker or the target, as in who = \"target\"",
        ),
        (TriggerEvent::Round, _) => ("a round has no attacker or target", "leave out who; it happens to each fighter"),
    };
    match file.who.place() {
        Some(place) => problems.add(place, message, remedy),
        None => problems.add_missing(&file.place, "who", message, remedy),
    }
    None
}

/// "if natural == 1; to the attacker; lose_actions 1".
fn describe(file: &TriggerFile) -> String {
    let part = |key: &str, slot: &Slot<Written>| slot.map(|written| format!("{key} {}", written.line()));
    let when: Vec<String> = [part("roll", &file.roll), part("if", &file.r#if)].into_iter().flatten().collect();
    let outcomes = [
        file.who.map(|who| format!("to the {who}")).filter(|_| file.who.get() != Some(&Who::Own)),
        part("blow", &file.blow),
        file.mega.map(|flag| format!("mega {flag}")),
        part("damage", &file.damage),
        part("heal", &file.heal),
        part("lose_actions", &file.lose_actions),
        file.effect.map(|effect| format!("effect {}", effect.name)),
        part("rounds", &file.rounds),
    ];
    [when, outcomes.into_iter().flatten().collect()].concat().join("; ")
}
