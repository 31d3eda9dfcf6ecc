//! What a lane keeps of one fighter, and passing that to and from the rules core.

use super::arena::Arena;
use super::field::Field;
use super::form::{self, Stamp};
use super::plans::Plans;
use crate::combat::{
    Actions, Actor, Ammo, Barrier, Battle, Combatant, Fight, Fighter, Points, Shelter, Status, Targeting,
};
use crate::engine::lanes::Ladder;
use crate::engine::lanes::vectors::Quad;
use crate::ids::{FighterId, SideId, WeaponId};
use crate::limits;
use crate::tactics::least_to_stay;

/// What matters at either end of a strike.
pub mod state {
    use super::Field;

    pub const LEFT: Field = Field::first(0, 6);
    pub const BORROWED: Field = LEFT.then(6);
    pub const ATTACKS: Field = BORROWED.then(6);
    pub const STANDS: Field = ATTACKS.then(2);
    pub const SPENT: Field = STANDS.then(5);
    pub const HAS_FIELD: Field = SPENT.then(1);
    pub const HELMET_RUNG: Field = HAS_FIELD.then(3);
    pub const POSITION: Field = Field::first(1, 20);
    pub const GUARD: Field = POSITION.then(12);
    pub const ARMOR: Field = Field::word(2);
    /// S.D.C. and Hit Points together.
    pub const BODY: Field = Field::word(3);
}

/// What matters only on its own turn.
pub mod turn {
    use super::Field;

    pub const OFFENSE: Field = Field::first(0, 16);
    /// The one in hand, if any.
    pub const WEAPON: Field = OFFENSE.then(5);
    pub const HAS_SURPRISE: Field = WEAPON.then(1);
    pub const NEEDS_CORE: Field = HAS_SURPRISE.then(1);
    pub const IS_SECOND_SIDE: Field = NEEDS_CORE.then(1);
    /// These four say how it picks a target; with none of them, it takes the first.
    pub const DRAWS: Field = IS_SECOND_SIDE.then(1);
    pub const STAYS: Field = DRAWS.then(1);
    pub const PICKS_WEAKEST: Field = STAYS.then(1);
    pub const WEIGHS_FOES: Field = PICKS_WEAKEST.then(1);
    pub const SEAT: Field = Field::word(1);
    pub const TARGETS_DRAWN: Field = Field::first(2, 16);
    /// The foe that it last picked, if any.
    pub const MARK: Field = TARGETS_DRAWN.then(16);
    /// The shots in the weapon in hand.
    pub const LOADED: Field = Field::word(3);
}

/// What matters only when it is hit.
pub mod bounds {
    use super::Field;

    /// The body points at or under which a blow downs or wounds it.
    pub const ALARM: Field = Field::word(0);
    /// Those at or under which it falls, and nothing more comes of that.
    pub const FALLS_AT: Field = Field::word(1);
    /// Of all its points; 0 if it is to flee already.
    pub const LEAST_TO_STAY: Field = Field::word(2);
    pub const FIELD: Field = Field::word(3);
}

const _: () = assert!(limits::ATTACKS as u32 <= state::LEFT.most() && limits::FEET as u32 <= state::POSITION.most());
const _: () = assert!((limits::ATTACKS * limits::ROUNDS) as u32 <= turn::TARGETS_DRAWN.most());
const _: () = assert!(limits::WEAPONS < NO_WEAPON as usize);

const NO_WEAPON: u32 = turn::WEAPON.most();
pub const NO_MARK: u32 = turn::MARK.most();
/// More shots than a fight can use, for a weapon that has no payload.
const ENDLESS: u32 = i32::MAX as u32;

/// What the vectors read and write, in one line of the cache.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Books {
    pub stream: Quad,
    pub state: Quad,
    pub turn: Quad,
    pub bounds: Quad,
}

/// What is needed only now and then.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Notes {
    pub helmet: i32,
    pub cover: i32,
    /// Less what is left in the weapon in hand, this is the shots that it has fired.
    shots_when_empty: u32,
    pub initiative: i32,
    pub stride: i32,
    /// Whether its next action simply takes it off the field.
    pub is_leaving: bool,
    /// As of its form.
    stamp: Option<Stamp>,
}

/// A body that is far past dead counts as less far.
fn body_of(state: &Combatant) -> i32 {
    state.pools.left(Barrier::Body).max(Points::from(i32::MIN / 2)) as i32
}

pub fn loaded(ammo: &Ammo) -> u32 {
    ammo.loaded.min(ENDLESS)
}

impl Books {
    /// With only what never changes, and a guess at the weapon in hand.
    pub fn blank(battle: &Battle, fighter: FighterId, weapon: Option<WeaponId>) -> Self {
        let mut books = Self::default();
        let own = &mut books.turn;
        let ways: &[Field] = match battle.profile(fighter).sheet.tactics.target {
            Targeting::Focus => &[],
            Targeting::Spread => &[turn::DRAWS],
            Targeting::Stay => &[turn::DRAWS, turn::STAYS],
            Targeting::Weakest => &[turn::PICKS_WEAKEST],
            Targeting::Nearest | Targeting::Deadliest => &[turn::WEIGHS_FOES],
        };
        ways.iter().for_each(|way| way.set(own, 1));
        turn::IS_SECOND_SIDE.set(own, battle.side(fighter) as u32);
        turn::SEAT.set(own, battle.members[fighter].seat.0);
        turn::WEAPON.set(own, weapon.map_or(NO_WEAPON, |weapon| weapon.index() as u32));
        books
    }

    /// Takes over what the core has made of a fighter, but for its dice. `shots_in` is for each of its weapons.
    #[inline(always)]
    pub fn read(
        &mut self,
        notes: &mut Notes,
        shots_in: &mut [u32],
        fighter: FighterId,
        at: (&Arena<'_>, &Fight<'_>),
        plans: &mut Plans,
    ) {
        let (arena, fight) = at;
        let (profile, core) = (fight.battle.profile(fighter), &fight.fighters[fighter]);
        let Actions { left, borrowed, spent, spent_on } = core.actions;
        let stands = core.status == Status::Standing;
        if notes.helmet != core.pools.helmet as i32 {
            self.set_helmet(notes, core.pools.helmet as i32, &arena.helmet_ladders[fight.battle.profile_id(fighter)]);
        }
        self.state[state::LEFT.word] = state::LEFT.holding(left)
            | state::BORROWED.holding(borrowed)
            | state::ATTACKS.holding(core.condition.attacks as u32)
            | state::STANDS.holding(stands)
            | state::SPENT.holding(spent)
            | state::HAS_FIELD.holding(core.pools.field > 0)
            | self.state[state::HELMET_RUNG.word] & state::HELMET_RUNG.mask();
        state::POSITION.set(&mut self.state, core.position.0 as u32);
        state::ARMOR.set(&mut self.state, core.pools.armor as u32);
        self.set_body(body_of(core));
        let mark = if spent > 0 { Some(spent_on) } else { core.last_target };
        turn::MARK.set(&mut self.turn, mark.map_or(NO_MARK, |mark| mark.index() as u32));
        turn::HAS_SURPRISE.set(&mut self.turn, core.has_surprise.into());
        bounds::FIELD.set(&mut self.bounds, core.pools.field as u32);
        bounds::ALARM.set(&mut self.bounds, fight.battle.unharmed_above(fighter, &core.pools) as u32);
        let least_to_stay = least_to_stay(profile, core);
        let is_too_hurt = core.pools.total() < least_to_stay;
        bounds::LEAST_TO_STAY.set(&mut self.bounds, if is_too_hurt { 0 } else { least_to_stay as u32 });
        notes.cover = core.cover.and_then(|cover| cover.left).unwrap_or(0);

        let ammo = &fight.ammo[fight.battle.ammo_slots(fighter)];
        let stamp = Stamp::of(
            arena,
            fight,
            Actor { id: fighter, profile, state: core },
            is_too_hurt || fight.is_retreating[profile.side],
            ammo,
        );
        if stands && (stamp.is_none() || stamp != notes.stamp) {
            notes.stamp = stamp;
            self.read_form(notes, arena, fight, fighter, plans);
        }
        debug_assert!(!stands || self.is_in_form(notes, arena, fight, fighter, plans), "a stamp has missed a change");
        for (shots, ammo) in shots_in.iter_mut().zip(ammo) {
            *shots = loaded(ammo);
        }
        let in_hand = shots_in.get(turn::WEAPON.get(&self.turn) as usize).copied().unwrap_or(0);
        turn::LOADED.set(&mut self.turn, in_hand);
        notes.shots_when_empty = core.shots.wrapping_add(in_hand);
    }

    /// All that follows from what a `Stamp` covers.
    #[inline(never)]
    fn read_form(
        &mut self,
        notes: &mut Notes,
        arena: &Arena<'_>,
        fight: &Fight<'_>,
        fighter: FighterId,
        plans: &mut Plans,
    ) {
        let battle = fight.battle;
        let (profile, core) = (battle.profile(fighter), &fight.fighters[fighter]);
        let (offense, guard) = form::of(arena, fight, fighter);
        let offense_id = plans.offense_id(offense, turn::OFFENSE.get(&self.turn));
        let guard_id =
            plans.guard_id(guard, state::GUARD.get(&self.state), &arena.armor_ladders[battle.profile_id(fighter)]);
        turn::OFFENSE.set(&mut self.turn, offense_id);
        state::GUARD.set(&mut self.state, guard_id);
        turn::NEEDS_CORE.set(&mut self.turn, form::needs_core(fight, fighter, &guard).into());
        notes.is_leaving = form::is_leaving(fight, fighter, &guard);
        notes.initiative = core.condition.initiative();
        notes.stride = core.condition.stride();

        let falls_at = match () {
            () if battle.has_crews => Points::from(i32::MIN),
            () if battle.is_woundable(fighter) => profile.least_alive(&battle.rules, core.condition.pe) - 1,
            () => 0,
        };
        bounds::FALLS_AT.set(&mut self.bounds, falls_at as u32);
        // The core knows only the weight of the weapon in hand, so any of that weight will do.
        let will_do = |weapon: &WeaponId| profile.sheet.weapons[*weapon].weight == core.weapon_weight;
        let weapon = self.weapon().filter(will_do).or_else(|| profile.sheet.weapons.keys().find(will_do));
        turn::WEAPON.set(&mut self.turn, weapon.map_or(NO_WEAPON, |weapon| weapon.index() as u32));
    }

    /// Whether reading its form again would change nothing.
    fn is_in_form(
        &self,
        notes: &Notes,
        arena: &Arena<'_>,
        fight: &Fight<'_>,
        fighter: FighterId,
        plans: &mut Plans,
    ) -> bool {
        let (mut books, mut read) = (*self, *notes);
        books.read_form(&mut read, arena, fight, fighter, plans);
        books == *self && read == *notes
    }

    pub fn set_helmet(&mut self, notes: &mut Notes, points: i32, ladder: &Ladder) {
        notes.helmet = points;
        state::HELMET_RUNG.set(&mut self.state, ladder.rung(points));
    }

    /// Tells the core what has happened to a fighter, but for its dice. `shots_in` is for its weapons not in hand.
    #[inline(always)]
    pub fn write(&self, notes: &Notes, shots_in: &[u32], core: &mut Combatant, ammo: &mut [Ammo], sheet: &Fighter) {
        core.pools.lose(Barrier::Body, Points::from(body_of(core)) - Points::from(self.body()));
        core.pools.field = bounds::FIELD.get(&self.bounds).into();
        core.pools.armor = self.armor().into();
        core.pools.helmet = notes.helmet.into();
        if let Some(Shelter { left: Some(left), .. }) = &mut core.cover {
            *left = notes.cover;
        }
        let count = |field: Field| field.get(&self.state) as u8;
        let mark = turn::MARK.get(&self.turn);
        let spent_on = FighterId::new(mark as usize);
        core.actions = Actions {
            left: count(state::LEFT),
            borrowed: count(state::BORROWED),
            spent: count(state::SPENT),
            spent_on,
        };
        core.last_target = (mark != NO_MARK).then_some(spent_on);
        core.shots = self.shots(notes);
        core.has_surprise = turn::HAS_SURPRISE.get(&self.turn) == 1;
        let in_hand = turn::WEAPON.get(&self.turn) as usize;
        for (weapon, (ammo, &shots)) in ammo.iter_mut().zip(shots_in).enumerate() {
            let shots = if weapon == in_hand { turn::LOADED.get(&self.turn) } else { shots };
            ammo.loaded = if ammo.loaded == Ammo::UNLIMITED { Ammo::UNLIMITED } else { shots };
        }
        if let Some(weapon) = sheet.weapons.raw.get(in_hand) {
            core.weapon_weight = weapon.weight;
        }
    }

    #[inline(always)]
    fn weapon(&self) -> Option<WeaponId> {
        Some(turn::WEAPON.get(&self.turn))
            .filter(|&weapon| weapon != NO_WEAPON)
            .map(|weapon| WeaponId::new(weapon as usize))
    }

    #[inline(always)]
    pub fn stands(&self) -> bool {
        state::STANDS.get(&self.state) == 1
    }

    #[inline(always)]
    pub fn side(&self) -> SideId {
        SideId::BOTH[turn::IS_SECOND_SIDE.get(&self.turn) as usize]
    }

    #[inline(always)]
    pub fn armor(&self) -> i32 {
        state::ARMOR.get(&self.state).cast_signed()
    }

    #[inline(always)]
    pub fn body(&self) -> i32 {
        state::BODY.get(&self.state).cast_signed()
    }

    #[inline(always)]
    pub fn set_body(&mut self, points: i32) {
        state::BODY.set(&mut self.state, points.cast_unsigned());
    }

    #[inline(always)]
    pub fn shots(&self, notes: &Notes) -> u32 {
        notes.shots_when_empty.wrapping_sub(turn::LOADED.get(&self.turn))
    }

    /// As `Pools::total`, for one who stands.
    #[inline(always)]
    pub fn total(&self) -> u32 {
        (bounds::FIELD.get(&self.bounds) + state::ARMOR.get(&self.state)).wrapping_add_signed(self.body())
    }
}

impl Notes {
    /// Changes the shots in hand, with none fired.
    pub fn load(&mut self, own_turn: &mut Quad, shots: u32) {
        self.shots_when_empty = self.shots_when_empty.wrapping_sub(turn::LOADED.get(own_turn)).wrapping_add(shots);
        turn::LOADED.set(own_turn, shots);
    }

    /// Puts one weapon away and takes up another. `shots_in` has the shots in each of the fighter's own.
    pub fn take_up(&mut self, weapon: u32, own_turn: &mut Quad, shots_in: &mut [u32]) {
        if let Some(shots) = shots_in.get_mut(turn::WEAPON.get(own_turn) as usize) {
            *shots = turn::LOADED.get(own_turn);
        }
        turn::WEAPON.set(own_turn, weapon);
        self.load(own_turn, shots_in[weapon as usize]);
        // The next weight that the core reports may be the old weapon's.
        self.stamp = None;
    }
}
