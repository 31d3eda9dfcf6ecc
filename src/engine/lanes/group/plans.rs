//! What one form does to another with a turn, asked of the rules core when it first comes up.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::books::Books;
use super::form::{Bearing, Guard, Offense};
use crate::combat::{Action, Attack, Choices, Energy, Fear, Fight, Strike};
use crate::engine::RulesAtWork;
use crate::engine::lanes::lines::{self, FACES, Line};
use crate::engine::lanes::vectors::Table;
use crate::engine::lanes::{Desk, Ladder};
use crate::ids::AttackId;
use crate::notation::Feet;
use crate::tactics::Playbook;

/// Past these, tables would take more memory than they save time.
const MOST_PLANS: usize = 1 << 17;
const MOST_LINES: usize = 1 << 15;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct FormId(u16);

impl FormId {
    /// Of any form that came too late for a number of its own.
    const UNLISTED: Self = Self(u16::MAX);

    pub fn bytes(self) -> [u8; 2] {
        self.0.to_le_bytes()
    }
}

/// Numbers the forms as they come up.
pub struct Forms<F> {
    forms: Vec<F>,
    ids: FxHashMap<F, FormId>,
}

impl<F> Default for Forms<F> {
    fn default() -> Self {
        Self { forms: Vec::new(), ids: FxHashMap::default() }
    }
}

impl<F: Copy + Eq + Hash> Forms<F> {
    #[inline]
    pub fn id(&mut self, form: F) -> FormId {
        if let Some(&id) = self.ids.get(&form) {
            return id;
        }
        let id = FormId(self.forms.len() as u16);
        if id != FormId::UNLISTED {
            self.forms.push(form);
            self.ids.insert(form, id);
        }
        id
    }

    fn is_full(&self) -> bool {
        self.forms.len() == usize::from(FormId::UNLISTED.0)
    }
}

/// All that a plan depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlanKey {
    target: u64,
    rest: u64,
}

/// What a plan is for.
#[derive(Clone, Copy)]
pub enum Occasion {
    /// Its attack is still to be chosen.
    Turn,
    /// A later roll of an attack, or a counterblow.
    Sequel,
}

impl Occasion {
    #[inline(always)]
    pub fn key(self, own: &Books, foe: &Books, strike: Strike) -> PlanKey {
        match self {
            Self::Turn => PlanKey::new(own, foe, own.has_surprise, 0),
            Self::Sequel => PlanKey::new(own, foe, !strike.can_be_defended, strike.attack.index() + 1),
        }
    }
}

impl PlanKey {
    #[inline(always)]
    fn new(own: &Books, foe: &Books, is_undefended: bool, attack: usize) -> Self {
        const _: () = assert!(crate::limits::FEET < 1 << 22);
        let ground = u64::from(own.position.abs_diff(foe.position));
        let rest = u64::from(own.offense.0)
            | u64::from(foe.readiness()) << 16
            | u64::from(is_undefended) << 24
            | (attack as u64) << 25
            | ground << 42;
        Self { target: foe.aspect.word(), rest }
    }
}

/// An attack that is in reach and costs only actions and ammunition.
#[derive(Clone, Copy)]
pub struct Plan {
    pub line: u32,
    /// With fewer shots in the weapon, the core must play the turn.
    pub least_loaded: i32,
    pub shots: u16,
    pub attack: AttackId,
    pub counterblow: Option<AttackId>,
    pub weapon: u8,
    pub actions: u8,
    pub more_rolls: u8,
}

impl Plan {
    /// No weapon holds enough for it.
    pub const FOR_CORE: Self = Self {
        line: 0,
        least_loaded: i32::MAX,
        shots: 0,
        attack: AttackId::new(0),
        counterblow: None,
        weapon: 0,
        actions: 0,
        more_rolls: 0,
    };

    #[inline(always)]
    pub fn is_for_core(&self) -> bool {
        self.least_loaded == Self::FOR_CORE.least_loaded
    }
}

/// All that a line depends on. Many plans share one.
#[derive(PartialEq, Eq, Hash)]
struct LineKey {
    attacker: Bearing,
    attack: AttackId,
    can_be_defended: bool,
    strike_bonus: i32,
    damage_bonus: i32,
    target: u64,
    readiness: u8,
    band: Feet,
}

pub struct Plans {
    pub offenses: Forms<Offense>,
    pub guards: Forms<Guard>,
    pub ladders: Vec<Ladder>,
    pub known: FxHashMap<PlanKey, Plan>,
    /// The first line is all misses.
    pub entries: Table,
    /// Where each starts, and any counterblow.
    lines: FxHashMap<LineKey, (u32, Option<AttackId>)>,
    /// As it was when the lines were begun.
    at_work: RulesAtWork,
}

impl Default for Plans {
    fn default() -> Self {
        Self {
            offenses: Forms::default(),
            guards: Forms::default(),
            ladders: Vec::new(),
            known: FxHashMap::default(),
            entries: Table::with_zeros(FACES),
            lines: FxHashMap::default(),
            at_work: RulesAtWork::default(),
        }
    }
}

/// Two fighters whose books and whose state in the core agree.
#[derive(Clone, Copy)]
pub struct Meeting<'m> {
    pub playbook: &'m Playbook,
    pub fight: &'m Fight<'m>,
    pub own: &'m Books,
    pub foe: &'m Books,
}

impl Plans {
    /// Forgets the lines once another formula has been seen at work, since they left it to the core.
    #[inline(always)]
    pub fn keep_up_with(&mut self, at_work: RulesAtWork) {
        if self.at_work != at_work {
            self.at_work = at_work;
            self.known.clear();
            self.lines.clear();
            self.entries = Table::with_zeros(FACES);
        }
    }

    /// Returns whether the plan is new, and one that the lanes can follow.
    pub fn learn(&mut self, meeting: Meeting<'_>, strike: Strike, occasion: Occasion, desk: &mut Desk<'_, '_>) -> bool {
        if self.offenses.is_full() || self.guards.is_full() {
            return false;
        }
        if self.known.len() == MOST_PLANS {
            self.known.clear();
        }
        let plan = match occasion {
            Occasion::Turn => self.turn(meeting, strike, desk),
            Occasion::Sequel => self.roll(meeting, strike, desk),
        };
        self.known.insert(occasion.key(meeting.own, meeting.foe, strike), plan.unwrap_or(Plan::FOR_CORE));
        plan.is_some()
    }

    /// As `Fight::act_against`; `None` unless that only spends an action and ammunition. `strike` names the fighters.
    fn turn(&mut self, meeting: Meeting<'_>, strike: Strike, desk: &mut Desk<'_, '_>) -> Option<Plan> {
        let Meeting { playbook, fight, own, .. } = meeting;
        let Action::Attack(attack) = playbook.action(fight, strike.attacker, strike.target) else { return None };
        let strike = Strike { attack, can_be_defended: !own.has_surprise, ..strike };
        let attack = fight.battle.attack(strike);
        let state = &fight.fighters[strike.attacker];
        let is_in_reach = fight.distance(strike.attacker, strike.target) <= attack.up_to;
        let changes_guard = state.condition.minds_weight() && attack.weight != state.weapon_weight;
        let is_feared = matches!(fight.fighters[strike.target].fear, Fear::Frozen(_));
        if !is_in_reach || changes_guard || is_feared || attack.is_paired() || attack.cost != Energy::NONE {
            return None;
        }
        Some(Plan {
            least_loaded: least_loaded(fight, strike, attack),
            shots: attack.shots,
            weapon: attack.weapon.index() as u8,
            actions: attack.actions,
            more_rolls: attack.rolls - 1,
            ..self.roll(meeting, strike, desk)?
        })
    }

    /// A plan that is one roll and no more; `None` if the table is full.
    fn roll(&mut self, meeting: Meeting<'_>, strike: Strike, desk: &mut Desk<'_, '_>) -> Option<Plan> {
        let Meeting { playbook, fight, own, foe } = meeting;
        let attack = fight.battle.attack(strike);
        let condition = &fight.fighters[strike.attacker].condition;
        let key = LineKey {
            attacker: self.offenses.forms[usize::from(own.offense.0)].bearing,
            attack: strike.attack,
            can_be_defended: strike.can_be_defended,
            strike_bonus: condition.strike_bonus(attack),
            damage_bonus: if attack.takes_damage_bonus() { condition.damage_bonus } else { 0 },
            target: foe.aspect.word(),
            readiness: foe.readiness(),
            band: lines::band(playbook, fight, strike),
        };
        let (line, counterblow) = match self.lines.get(&key) {
            Some(&known) => known,
            None if self.lines.len() == MOST_LINES => return None,
            None => {
                let Line { entries, counterblow } = Line::of(playbook, fight, strike, desk.losses, self.at_work);
                *self.lines.entry(key).or_insert((self.entries.push(&entries) as u32, counterblow))
            }
        };
        Some(Plan { line, least_loaded: 0, attack: strike.attack, counterblow, ..Plan::FOR_CORE })
    }
}

/// Whether one who has cover leaves it depends on all its attacks, so the core must see any of them run out.
fn least_loaded(fight: &Fight<'_>, strike: Strike, attack: &Attack) -> i32 {
    let profile = fight.battle.profile(strike.attacker);
    let minds_others =
        fight.fighters[strike.attacker].cover.is_some() && profile.sheet.weapons[attack.weapon].clips.is_some();
    let others = profile.attacks.iter().filter(|other| minds_others && other.weapon == attack.weapon);
    i32::from(attack.shots) + others.map(|other| i32::from(other.shots)).max().unwrap_or(0)
}
