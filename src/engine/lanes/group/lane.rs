//! One trial, as a lane holds it.

use typed_index_collections::TiVec;

use super::arena::Arena;
use super::books::Books;
use super::plans::Plans;
use crate::combat::{Ammo, Fear, Fight, Status};
use crate::dice::{Streams, TrialKey};
use crate::engine::Errand;
use crate::engine::lanes::sequel::Volley;
use crate::ids::{BySide, FighterId, SideId};
use crate::rules::EffectSet;

/// More shots than a fight can use, for a weapon that has no payload.
const ENDLESS: i32 = i32::MAX - 1;

/// A fighter's points and then its place as listed, in one number, so that comparing two needs no branch.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(u64);

impl Strength {
    #[inline(always)]
    pub fn of(fighter: FighterId, books: &Books) -> Self {
        Self(u64::from(books.total()) << 16 | fighter.index() as u64)
    }

    #[inline(always)]
    pub fn fighter(self) -> FighterId {
        FighterId::new(usize::from(self.0 as u16))
    }
}

/// Who is left of one side.
#[derive(Default)]
pub struct Ranks {
    /// Those who can be targets, as listed.
    pub exposed: Vec<FighterId>,
    pub weakest: Strength,
    pub awaits_more: bool,
    /// How many more may go down with no thought of retreat.
    pub spare: usize,
}

/// Those who still have actions this round, in a ring whose size is a power of two.
#[derive(Default)]
pub struct Queue {
    pub ring: Vec<FighterId>,
    pub head: usize,
    pub tail: usize,
}

#[derive(Default)]
pub struct Lane {
    pub books: TiVec<FighterId, Books>,
    /// The shots in each weapon; see `Battle::ammo_slot`.
    pub loaded: Vec<i32>,
    pub queue: Queue,
    pub ranks: BySide<Ranks>,
    pub key: TrialKey,
    /// The turn or the roll in hand.
    pub volley: Volley,
    pub strike_rolls: u32,
    pub round: u32,
    /// Its place in the day.
    pub fight: usize,
    pub row: usize,
    /// Whether anyone has something that the end of a round may change, and the end of a minute.
    pub is_restless: bool,
    pub bleeds: bool,
    pub is_known_to_core: bool,
    /// Those who have fallen since the core last looked.
    pub fallen: Vec<FighterId>,
    pub errands: [bool; Errand::ALL.len()],
}

impl Lane {
    #[inline(always)]
    pub fn open(&mut self, row: usize, key: TrialKey) {
        self.row = row;
        self.key = key;
        self.strike_rolls = 0;
        self.round = 0;
        self.fight = 0;
        self.is_known_to_core = false;
        self.fallen.clear();
        self.errands = Default::default();
    }

    #[inline(always)]
    pub fn start_as(&mut self, fresh: &Self) {
        self.books.raw.clone_from(&fresh.books.raw);
        for books in &mut self.books {
            books.stream = self.key.strike_state(books.seat);
        }
        self.loaded.clone_from(&fresh.loaded);
        self.queue.make_room(fresh.books.len());
        for (own, fresh) in self.ranks.0.iter_mut().zip(fresh.ranks.iter()) {
            let mut exposed = std::mem::take(&mut own.exposed);
            exposed.clone_from(&fresh.exposed);
            *own = Ranks { exposed, ..*fresh };
        }
        self.is_restless = fresh.is_restless;
        self.bleeds = fresh.bleeds;
    }

    /// Tells the core what has happened to one fighter.
    #[inline]
    pub fn write(&self, fighter: FighterId, fight: &mut Fight<'_>, dice: &mut Streams) {
        self.books[fighter].write(fight, dice, fighter);
        let slots = fight.battle.ammo_slots(fighter);
        for (ammo, &loaded) in fight.ammo[slots.clone()].iter_mut().zip(&self.loaded[slots]) {
            ammo.loaded = if ammo.loaded == Ammo::UNLIMITED { Ammo::UNLIMITED } else { loaded as u32 };
        }
    }

    /// Takes over what the core has made of one fighter.
    #[inline]
    pub fn read(
        &mut self,
        fighter: FighterId,
        arena: &Arena<'_>,
        fight: &Fight<'_>,
        dice: &Streams,
        plans: &mut Plans,
    ) {
        self.books[fighter] = Books::read(arena, fight, dice, fighter, plans);
        self.read_besides_books(fighter, fight);
    }

    pub fn read_everyone(&mut self, arena: &Arena<'_>, fight: &Fight<'_>, dice: &Streams, plans: &mut Plans) {
        let everyone = fight.battle.everyone();
        self.books.clear();
        self.books.extend(everyone.clone().map(|fighter| Books::read(arena, fight, dice, fighter, plans)));
        self.loaded.resize(fight.ammo.len(), 0);
        self.queue.make_room(everyone.len());
        self.is_restless = false;
        self.bleeds = false;
        everyone.for_each(|fighter| self.read_besides_books(fighter, fight));
        self.read_ranks(arena, fight);
    }

    #[inline]
    fn read_besides_books(&mut self, fighter: FighterId, fight: &Fight<'_>) {
        let slots = fight.battle.ammo_slots(fighter);
        for (loaded, ammo) in self.loaded[slots.clone()].iter_mut().zip(&fight.ammo[slots]) {
            *loaded = ammo.loaded.min(ENDLESS as u32) as i32;
        }
        let state = &fight.fighters[fighter];
        let has_cast_field = state.casting.field.is_some() && state.pools.field > 0;
        self.is_restless |=
            has_cast_field || state.effects != EffectSet::default() || matches!(state.fear, Fear::Frozen(_));
        self.bleeds |= state.wounds.each_minute() > 0 && state.status != Status::Dead;
    }

    pub fn read_ranks(&mut self, arena: &Arena<'_>, fight: &Fight<'_>) {
        for side in SideId::BOTH {
            let heads = &fight.headcounts[side];
            let ranks = &mut self.ranks[side];
            ranks.exposed.clear();
            ranks.exposed.extend(fight.exposed(side).iter().copied());
            ranks.awaits_more = heads.awaited > 0;
            let rout = arena.playbook.losses_that_rout(side).filter(|_| !fight.is_retreating[side]);
            ranks.spare = rout.unwrap_or(usize::MAX).saturating_sub(heads.down + 1);
            self.find_weakest(side);
        }
    }

    #[inline(always)]
    pub fn find_weakest(&mut self, side: SideId) {
        let strengths = self.ranks[side].exposed.iter().map(|&fighter| Strength::of(fighter, &self.books[fighter]));
        self.ranks[side].weakest = strengths.fold(Strength(u64::MAX), Strength::min);
    }
}

impl Queue {
    #[inline(always)]
    fn make_room(&mut self, members: usize) {
        self.ring.resize((members + 1).next_power_of_two(), FighterId::default());
    }

    /// Starts a round with fighters in their order.
    pub fn fill(&mut self, members: usize, fighters: impl Iterator<Item = FighterId>) {
        self.make_room(members);
        self.head = 0;
        self.tail = self.ring.iter_mut().zip(fighters).map(|(place, fighter)| *place = fighter).count();
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.head == self.tail
    }

    #[inline(always)]
    pub fn pop(&mut self) -> FighterId {
        let fighter = self.ring[self.head & (self.ring.len() - 1)];
        self.head += 1;
        fighter
    }

    /// Without a branch, which no processor could guess.
    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, fighter: FighterId) {
        let place = self.tail & (self.ring.len() - 1);
        self.ring[place] = fighter;
        self.tail += usize::from(is_wanted);
    }
}
