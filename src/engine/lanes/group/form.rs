//! All that a plan depends on of its two fighters, besides what their books hold.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::arena::Arena;
use crate::combat::{
    Actor, Ammo, Attack, Casting, Combatant, Condition, Conditional, Energy, Fear, Fight, Points, PowerUse, Targeting,
};
use crate::formula::{TagSet, Term};
use crate::ids::{FighterId, ProfileId};
use crate::notation::{Feet, Pounds};
use crate::rules::{EffectSet, Formulas};
use crate::tactics::is_to_flee;

/// Whether formulas read what differs between fighters of one profile.
#[derive(Clone, Copy)]
pub struct Reading {
    scores: bool,
    armored: bool,
}

impl Reading {
    pub fn of(formulas: &Formulas) -> Self {
        let reads_stats = formulas.hook_formulas().any(|step| !step.formula.reads.stats.is_empty());
        Self {
            scores: reads_stats || formulas.hooks_read(Term::LayerMax),
            armored: formulas.armored != TagSet::default(),
        }
    }
}

/// What only formulas read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Scores {
    attributes: [i32; 5],
    most: [Points; 2],
    raised_field: Option<i32>,
}

/// What bears on a strike at either end of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bearing {
    fight: u8,
    profile: ProfileId,
    effects: EffectSet,
    altitude: Feet,
    is_aboard: bool,
    is_armored: bool,
    scores: Option<Scores>,
}

/// A fighter as an attacker.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Offense {
    condition: Condition,
    pub bearing: Bearing,
    /// A bit for each kind of attack that it cannot make.
    lacks: u64,
    has_cover: bool,
    /// Of its weapon, if changing that would change its guard.
    weight: Option<Pounds>,
}

/// A fighter as a target.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Guard {
    bonuses: [i32; 4],
    bearing: Bearing,
    /// As for its offense, but only those with which it might strike back.
    lacks: u64,
    spell_at_stake: u8,
    /// The total that gets past it, and whether it wears.
    cover: Option<(i32, bool)>,
    is_to_flee: bool,
    is_stranded: bool,
    has_given_up_parry: bool,
    is_frozen: bool,
    may_cast: bool,
}

/// Much cheaper to take than a form, and as long as it stays the same, so does the form.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    effects: EffectSet,
    energy: Energy,
    altitude: Feet,
    weapon_weight: Pounds,
    injuries: u32,
    flags: u32,
    lacks: u64,
}

impl Stamp {
    /// `None` for a fighter whose form depends on more: its powers, a crew, or formulas that read it.
    #[inline(always)]
    pub fn of(arena: &Arena<'_>, fight: &Fight<'_>, actor: Actor<'_>, is_to_flee: bool, ammo: &[Ammo]) -> Option<Self> {
        let Actor { id: fighter, profile, state } = actor;

        let is_read = arena.reading.scores && (profile.rolled_body.is_some() || state.casting.field.is_some());
        if is_read || !profile.workings.is_empty() || arena.playbook.battle.has_crews {
            return None;
        }
        let flags = [
            state.condition.is_injured,
            state.has_given_up_parry,
            matches!(state.fear, Fear::Frozen(_)),
            state.casting.uses_left > 0,
            state.can_cast(),
            state.cover.is_some(),
            state.cover.is_some_and(|cover| cover.actions_away > 0),
            arena.reading.armored && state.pools.armor > 0,
            is_to_flee,
        ];
        Some(Self {
            effects: state.effects,
            energy: state.energy,
            altitude: state.altitude,
            weapon_weight: state.weapon_weight,
            injuries: state.injuries[0] + state.injuries[1],
            lacks: if ammo.iter().any(|ammo| ammo.clips == 0) { lacks(arena, fight, fighter)[0] } else { 0 },
            flags: flags.into_iter().fold(u32::from(state.casting.spent), |flags, flag| flags << 1 | u32::from(flag)),
        })
    }
}

/// Numbers the forms as they come up.
pub struct Forms<F> {
    forms: Vec<F>,
    ids: FxHashMap<F, u32>,
    /// That of any form which came too late for a number of its own.
    unlisted: u32,
}

impl<F: Copy + Eq + Hash> Forms<F> {
    pub fn up_to(unlisted: u32) -> Self {
        Self { forms: Vec::new(), ids: FxHashMap::default(), unlisted }
    }

    /// With whether the form is new. `likeliest` is tried first.
    #[inline]
    pub fn id(&mut self, form: F, likeliest: u32) -> (u32, bool) {
        if self.forms.get(likeliest as usize) == Some(&form) {
            return (likeliest, false);
        }
        match self.ids.get(&form) {
            Some(&id) => (id, false),
            None if self.is_full() => (self.unlisted, false),
            None => {
                self.forms.push(form);
                (*self.ids.entry(form).or_insert(self.forms.len() as u32 - 1), true)
            }
        }
    }

    pub fn get(&self, id: u32) -> &F {
        &self.forms[id as usize]
    }

    pub fn is_full(&self) -> bool {
        self.forms.len() == self.unlisted as usize
    }
}

/// A new kind of state must be decided here, and one that goes into a form must go into `Stamp` too.
/// The lanes never change a form: what would change one goes to the core.
pub fn of(arena: &Arena<'_>, fight: &Fight<'_>, fighter: FighterId) -> (Offense, Guard) {
    let state = &fight.fighters[fighter];
    let Combatant {
        altitude,
        cover,
        hp_most,
        sdc_most,
        condition,
        effects,
        weapon_weight,
        has_given_up_parry,
        fear,
        casting: Casting { spent: spell_at_stake, uses_left, field, power: _ },
        // Its books hold these.
        status: _,
        position: _,
        actions: _,
        last_target: _,
        pools,
        has_surprise: _,
        shots: _,
        // These bear on a turn only through the attacks that it lacks, or for those whose turns the core plays.
        energy: _,
        orders: _,
        // These bear on no turn.
        has_fled: _,
        wounds: _,
        precedence: _,
        armor_at_start: _,
        energy_spent: _,
        actions_lost: _,
        injuries: _,
    } = *state;
    let scores = || Scores {
        attributes: [condition.attacks, condition.pe, condition.pp, condition.ps, condition.spd],
        most: [hp_most, sdc_most],
        raised_field: field.map(|field| field.mdc),
    };
    let bearing = Bearing {
        fight: arena.fight as u8,
        profile: fight.battle.profile_id(fighter),
        effects,
        altitude,
        is_aboard: fight.is_aboard(fighter),
        is_armored: arena.reading.armored && pools.armor > 0,
        scores: arena.reading.scores.then(scores),
    };
    let [lacks, lacks_in_melee] = lacks(arena, fight, fighter);
    let guard = Guard {
        bearing,
        bonuses: state.defense_bonuses(&fight.battle.profile(fighter).sheet),
        lacks: lacks_in_melee,
        spell_at_stake,
        cover: cover.filter(|cover| cover.actions_away == 0).map(|cover| (cover.needs, cover.left.is_some())),
        is_to_flee: is_to_flee(fight, fighter),
        is_stranded: fight.is_stranded(fighter),
        has_given_up_parry,
        is_frozen: matches!(fear, Fear::Frozen(_)),
        may_cast: uses_left > 0,
    };
    let offense = Offense {
        bearing,
        condition: condition.as_attacker(),
        lacks,
        has_cover: cover.is_some(),
        weight: condition.minds_weight().then_some(weapon_weight),
    };
    (offense, guard)
}

/// The kinds of attack that a fighter cannot make, and those of them that are melee.
fn lacks(arena: &Arena<'_>, fight: &Fight<'_>, fighter: FighterId) -> [u64; 2] {
    let attacks = &fight.battle.profile(fighter).attacks;
    let kinds = arena.kinds_of_attack[fight.battle.profile_id(fighter)].iter().map(|&attack| &attacks[attack]);
    let add = |[all, melee]: [u64; 2], attack: &Attack| {
        let is_lacking = !fight.can_make(fighter, attack);
        [all << 1 | u64::from(is_lacking), melee << 1 | u64::from(is_lacking && !attack.is_ranged)]
    };
    kinds.fold([0; 2], add)
}

/// Whether a fighter's turn may be anything but an attack on one of the foes who stand.
pub fn needs_core(fight: &Fight<'_>, fighter: FighterId, guard: &Guard) -> bool {
    let is_off_to_cover = fight.fighters[fighter].cover.is_some() && guard.cover.is_none();
    let is_busy = guard.spell_at_stake > 0 || guard.has_given_up_parry || is_off_to_cover;
    is_busy || guard.is_to_flee || guard.is_stranded || has_more_choices(fight, fighter)
}

/// Whether its next action takes it off the field, and that touches nobody else.
pub fn is_leaving(fight: &Fight<'_>, fighter: FighterId, guard: &Guard) -> bool {
    let battle = fight.battle;
    let is_hindered = || {
        let is_pursued = battle.encounter.sides[battle.side(fighter).other()].pursues;
        is_pursued || battle.has_crews || fight.sway(fighter).is_rooted
    };
    guard.is_to_flee && battle.profile(fighter).sheet.tactics.when.is_empty() && !is_hindered()
}

/// Whether it may cast, use a power or follow a `when`, or height bears on its choice of target.
fn has_more_choices(fight: &Fight<'_>, fighter: FighterId) -> bool {
    let battle = fight.battle;
    let profile = battle.profile(fighter);
    let tactics = &profile.sheet.tactics;
    let has_power = || profile.workings.keys().any(|power| fight.can_pay_for(fighter, power));
    let minds_height = || tactics.target == Targeting::Nearest || fight.reach(fighter) < battle.highest;
    fight.fighters[fighter].can_cast()
        || tactics.when.iter().any(Conditional::bears_on_turns)
        || (tactics.powers == PowerUse::Auto && has_power())
        || (battle.has_heights() && minds_height())
}
