//! What one form does to another with a turn, asked of the rules core when it first comes up.

use rustc_hash::FxHashMap;

use super::books::{Books, state, turn};
use super::field::Field;
use super::form::{Bearing, Forms, Guard, Offense};
use crate::combat::{Action, Attack, Choices, Energy, Fear, Fight, Strike};
use crate::engine::RulesAtWork;
use crate::engine::lanes::lines::{self, FACES, Line};
use crate::engine::lanes::sequel::Volley;
use crate::engine::lanes::vectors::{Quad, Table};
use crate::engine::lanes::{Desk, Ladder};
use crate::ids::AttackId;
use crate::notation::Feet;
use crate::tactics::Playbook;

/// Past these, tables would take more memory than they save time.
const MOST_PLANS: usize = 1 << 16;
const MOST_LINES: usize = 1 << 15;
/// So many places at hand for each plan keep most from sharing one.
const SLOTS_A_PLAN: usize = 8;
const FEWEST_SLOTS: usize = 1 << 9;
/// No key is this, since no two fighters are so far apart.
const EMPTY_SLOT: Quad = [u32::MAX; 4];

/// All that a plan depends on, in the first two words of a quad.
pub mod key {
    use super::{Field, state};

    pub const OFFENSE: Field = Field::first(0, 16);
    pub const GUARD: Field = OFFENSE.then(12);
    pub const ARMOR_RUNG: Field = GUARD.then(4);
    /// The distance along it.
    pub const GROUND: Field = Field::first(1, 20);
    /// The target's actions spent, its force field and its helmet's rung.
    pub const AS_IN_STATE: Field = GROUND.then(9);
    pub const HAS_ACTION: Field = AS_IN_STATE.then(1);
    pub const MAY_BORROW: Field = HAS_ACTION.then(1);
    pub const IS_UNDEFENDED: Field = MAY_BORROW.then(1);

    const _: () =
        assert!(AS_IN_STATE.mask() == state::SPENT.mask() | state::HAS_FIELD.mask() | state::HELMET_RUNG.mask());
}

/// An attack that costs only actions and ammunition, or an advance to make one, in the last two words of a quad.
pub mod plan {
    use super::Field;

    pub const LINE: Field = Field::first(2, 20);
    /// None for an advance.
    pub const ACTIONS: Field = LINE.then(5);
    pub const WEAPON: Field = ACTIONS.then(5);
    pub const HAS_MORE_ROLLS: Field = WEAPON.then(1);
    pub const HAS_COUNTERBLOW: Field = HAS_MORE_ROLLS.then(1);
    pub const SHOTS: Field = Field::first(3, 16);
    /// With fewer shots in the weapon, the core must play the turn.
    pub const LEAST_LOADED: Field = SHOTS.then(16);
}

const _: () = assert!((MOST_LINES + 1) * FACES <= plan::LINE.most() as usize);
const _: () = assert!(2 * crate::limits::SHOTS_AN_ATTACK as u32 <= plan::LEAST_LOADED.most());

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlanKey {
    words: [u32; 2],
    /// For a later roll of an attack, or a counterblow. On a turn, the attack is still to be chosen.
    sequel: Option<AttackId>,
}

impl PlanKey {
    /// Odd numbers, by which its words are multiplied to find its slot.
    pub const STIRS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca6b];

    pub fn in_quad([low, high, ..]: Quad) -> Self {
        Self { words: [low, high], sequel: None }
    }

    fn quad(self) -> Quad {
        [self.words[0], self.words[1], 0, 0]
    }

    fn with(self, field: Field, value: u32) -> Self {
        let mut quad = self.quad();
        field.set(&mut quad, value);
        Self { sequel: self.sequel, ..Self::in_quad(quad) }
    }

    pub fn for_sequel(self, strike: Strike) -> Self {
        Self { sequel: Some(strike.attack), ..self.with(key::IS_UNDEFENDED, (!strike.can_be_defended).into()) }
    }

    /// The same, with the two fighters' forms as they are now.
    pub fn for_forms(self, own: &Books, foe: &Books) -> Self {
        self.with(key::OFFENSE, turn::OFFENSE.get(&own.turn)).with(key::GUARD, state::GUARD.get(&foe.state))
    }

    fn strike(self, fighters: Strike, attack: AttackId) -> Strike {
        Strike { attack, can_be_defended: key::IS_UNDEFENDED.get(&self.quad()) == 0, ..fighters }
    }
}

/// What the vectors do not need of a line.
#[derive(Clone, Copy, Default)]
struct Details {
    attack: AttackId,
    more_rolls: u8,
    counterblow: Option<AttackId>,
}

/// All that a line depends on. Many plans share one.
#[derive(PartialEq, Eq, Hash)]
struct LineKey {
    attacker: Bearing,
    attack: AttackId,
    strike_bonus: i32,
    damage_bonus: i32,
    /// With no offense and no distance.
    target: [u32; 2],
    band: Feet,
}

pub struct Plans {
    offenses: Forms<Offense>,
    guards: Forms<Guard>,
    /// For each guard, its armor's `Ladder::upper_rungs`; only as many quads as any guard needs.
    upper_rungs: Vec<Vec<Quad>>,
    /// `None` leaves the turn to the core.
    known: FxHashMap<PlanKey, Option<Quad>>,
    /// The latest to be used, each in the slot for its key.
    pub at_hand: Vec<Quad>,
    /// The first line is all misses.
    pub entries: Table,
    /// Where each starts.
    lines: FxHashMap<LineKey, u32>,
    /// One for each line.
    details: Vec<Details>,
    /// As it was when the lines were begun.
    at_work: RulesAtWork,
}

impl Default for Plans {
    fn default() -> Self {
        Self {
            offenses: Forms::up_to(turn::OFFENSE.most()),
            guards: Forms::up_to(state::GUARD.most()),
            upper_rungs: Vec::new(),
            known: FxHashMap::default(),
            at_hand: vec![EMPTY_SLOT; FEWEST_SLOTS],
            entries: Table::with_zeros(FACES),
            lines: FxHashMap::default(),
            details: vec![Details::default()],
            at_work: RulesAtWork::default(),
        }
    }
}

/// A fight whose two fighters at a strike are as their books have them.
#[derive(Clone, Copy)]
pub struct Meeting<'m> {
    pub playbook: &'m Playbook,
    pub fight: &'m Fight<'m>,
    /// It names the fighters.
    pub strike: Strike,
    pub key: PlanKey,
}

impl Plans {
    /// `likeliest` is tried first.
    #[inline]
    pub fn offense_id(&mut self, offense: Offense, likeliest: u32) -> u32 {
        self.offenses.id(offense, likeliest).0
    }

    #[inline]
    pub fn guard_id(&mut self, guard: Guard, likeliest: u32, armor: &Ladder) -> u32 {
        let (id, is_new) = self.guards.id(guard, likeliest);
        if is_new {
            self.add_rungs(id as usize, armor);
        }
        id
    }

    fn add_rungs(&mut self, guard: usize, armor: &Ladder) {
        let [none, _] = Ladder::NONE.upper_rungs();
        let quads = armor.upper_rungs().into_iter().filter(|&quad| quad != none).count();
        self.upper_rungs.resize(quads.max(self.upper_rungs.len()), Vec::new());
        for (column, quad) in self.upper_rungs.iter_mut().zip(armor.upper_rungs()) {
            column.resize((guard + 1).next_power_of_two(), none);
            column[guard] = quad;
        }
    }

    #[inline(always)]
    pub fn upper_rungs(&self) -> &[Vec<Quad>] {
        &self.upper_rungs
    }

    /// How far a stirred key is shifted to give its slot.
    #[inline(always)]
    pub fn slot_shift(&self) -> u32 {
        u32::BITS - self.at_hand.len().trailing_zeros()
    }

    /// Between steps. Lines leave to the core any formula that had not been seen at work, so they go when one is.
    #[inline(always)]
    pub fn keep_up_with(&mut self, at_work: RulesAtWork) {
        if self.at_work != at_work {
            self.at_work = at_work;
            self.lines.clear();
            self.details.truncate(1);
            self.entries = Table::with_zeros(FACES);
        } else if self.known.len() < MOST_PLANS {
            return;
        }
        self.known.clear();
        self.at_hand.fill(EMPTY_SLOT);
    }

    /// `None` if the plan is unknown. One that the lanes can follow is then kept at hand.
    #[inline]
    pub fn find(&mut self, key: PlanKey) -> Option<Option<Quad>> {
        let plan = *self.known.get(&key)?;
        if let Some(quad) = plan.filter(|_| key.sequel.is_none()) {
            let stirred =
                (0..2).map(|word| key.words[word].wrapping_mul(PlanKey::STIRS[word])).fold(0, u32::wrapping_add);
            let slot = stirred >> self.slot_shift();
            self.at_hand[slot as usize] = quad;
        }
        Some(plan)
    }

    /// The first roll of a plan. `fighters` names them.
    #[inline]
    pub fn volley(&self, quad: Quad, fighters: Strike) -> Volley {
        let Details { attack, more_rolls, counterblow } = self.details[plan::LINE.get(&quad) as usize / FACES];
        Volley { strike: PlanKey::in_quad(quad).strike(fighters, attack), more_rolls, counterblow }
    }

    /// Returns whether the plan is one that the lanes can follow.
    pub fn learn(&mut self, meeting: Meeting<'_>, desk: &mut Desk<'_, '_>) -> bool {
        if self.offenses.is_full() || self.guards.is_full() {
            return false;
        }
        let attack = meeting.key.sequel.or_else(|| plain_attack(meeting));
        let plan = attack.and_then(|attack| self.plan(meeting, attack, desk));
        self.known.insert(meeting.key, plan);
        if self.known.len() * SLOTS_A_PLAN > self.at_hand.len() && self.at_hand.len() < MOST_PLANS {
            self.at_hand = vec![EMPTY_SLOT; 2 * self.at_hand.len()];
        }
        plan.is_some()
    }

    /// `None` if the table of lines is full.
    fn plan(&mut self, meeting: Meeting<'_>, id: AttackId, desk: &mut Desk<'_, '_>) -> Option<Quad> {
        let strike = meeting.key.strike(meeting.strike, id);
        let attack = meeting.fight.battle.attack(strike);
        let is_in_reach = is_in_reach(meeting.fight, strike);
        let line = if is_in_reach { self.line(Meeting { strike, ..meeting }, desk)? } else { 0 };
        let mut quad = meeting.key.quad();
        for (field, value) in [
            (plan::LINE, line),
            (plan::ACTIONS, if is_in_reach { attack.actions.into() } else { 0 }),
            (plan::WEAPON, attack.weapon.index() as u32),
            (plan::HAS_MORE_ROLLS, (attack.rolls > 1).into()),
            (plan::HAS_COUNTERBLOW, self.details[line as usize / FACES].counterblow.is_some().into()),
            (plan::SHOTS, attack.shots.into()),
            (plan::LEAST_LOADED, least_loaded(meeting.fight, strike, attack)),
        ] {
            field.set(&mut quad, value);
        }
        Some(quad)
    }

    fn line(&mut self, meeting: Meeting<'_>, desk: &mut Desk<'_, '_>) -> Option<u32> {
        let Meeting { playbook, fight, strike, key } = meeting;
        let attack = fight.battle.attack(strike);
        let condition = &fight.fighters[strike.attacker].condition;
        let key = LineKey {
            attacker: self.offenses.get(key::OFFENSE.get(&key.quad())).bearing,
            attack: strike.attack,
            strike_bonus: condition.strike_bonus(attack),
            damage_bonus: if attack.takes_damage_bonus() { condition.damage_bonus } else { 0 },
            target: key.with(key::OFFENSE, 0).with(key::GROUND, 0).words,
            band: lines::band(playbook, fight, strike),
        };
        match self.lines.get(&key) {
            Some(&known) => Some(known),
            None if self.lines.len() == MOST_LINES => None,
            None => {
                let Line { entries, counterblow } = Line::of(playbook, fight, strike, desk.losses, self.at_work);
                self.details.push(Details { attack: strike.attack, more_rolls: attack.rolls - 1, counterblow });
                Some(*self.lines.entry(key).or_insert(self.entries.push(&entries) as u32))
            }
        }
    }
}

/// The attack that `Fight::act_against` would work on, if that only spends an action and ammunition, or moves
/// its maker.
fn plain_attack(Meeting { playbook, fight, strike, .. }: Meeting<'_>) -> Option<AttackId> {
    let Action::Attack(id) = playbook.action(fight, strike.attacker, strike.target) else { return None };
    let attack = &fight.battle.profile(strike.attacker).attacks[id];
    let state = &fight.fighters[strike.attacker];
    let is_on_open_ground = || state.cover.is_none() && !fight.battle.has_heights() && !fight.battle.has_crews;
    let can_go = || is_on_open_ground() && fight.can_advance(strike.attacker);
    let is_plain = is_in_reach(fight, Strike { attack: id, ..strike }) || can_go();

    let changes_guard = attack.is_paired() || state.condition.minds_weight() && attack.weight != state.weapon_weight;
    let is_feared = matches!(fight.fighters[strike.target].fear, Fear::Frozen(_));
    (is_plain && !changes_guard && !is_feared && attack.cost == Energy::NONE).then_some(id)
}

fn is_in_reach(fight: &Fight<'_>, strike: Strike) -> bool {
    fight.distance(strike.attacker, strike.target) <= fight.battle.attack(strike).up_to
}

/// Whether a fighter leaves its cover, and which foes overhead it can reach, depend on all its attacks. So the core must
/// see any of them run out.
fn least_loaded(fight: &Fight<'_>, strike: Strike, attack: &Attack) -> u32 {
    let profile = fight.battle.profile(strike.attacker);
    let may_run_out = profile.sheet.weapons[attack.weapon].clips.is_some();
    let minds_others = may_run_out && (fight.fighters[strike.attacker].cover.is_some() || fight.battle.has_heights());
    let others = profile.attacks.iter().filter(|other| minds_others && other.weapon == attack.weapon);
    u32::from(attack.shots) + others.map(|other| u32::from(other.shots)).max().unwrap_or(0)
}
