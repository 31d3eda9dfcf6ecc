//! The trials, as the lanes hold them.

use typed_index_collections::TiVec;

use super::arena::Arena;
use super::books::{self, Books, Notes, state, turn};
use super::plans::Plans;
use super::rounds::AT_A_TIME;
use crate::combat::{Fear, Fight, Status};
use crate::dice::{Streams, TrialKey};
use crate::engine::Errand;
use crate::engine::lanes::sequel::Volley;
use crate::engine::lanes::vectors::{Each, LANES};
use crate::ids::{BySide, FighterId, SideId};
use crate::rules::EffectSet;

/// A list is closed up so many places at a time.
const WINDOW: usize = 8;

/// What the vectors never read of one lane's trial.
#[derive(Default)]
pub struct Trial {
    pub notes: TiVec<FighterId, Notes>,
    /// The shots in each weapon that is not in hand; see `Battle::ammo_slot`.
    pub shots_in: Vec<u32>,
    /// Whether a side has anyone on the way.
    pub awaits_more: BySide<bool>,
    /// How many more of a side may go down with no thought of retreat.
    pub spare: BySide<usize>,
    /// The next roll, in mid-attack.
    pub sequel: Volley,
    pub round: u32,
    /// Its place in the day.
    pub fight: usize,
    pub row: usize,
    /// Whether anyone has something that the end of a round may change, and the end of a minute.
    pub is_restless: bool,
    pub bleeds: bool,
    pub is_known_to_core: bool,
    /// Whether anyone has advanced since the core last looked.
    pub has_moved: bool,
    /// Those who have fallen or fled since the core last looked.
    pub gone: Vec<FighterId>,
    pub errands: [bool; Errand::ALL.len()],
}

/// Who is left of one side, in each lane.
#[derive(Default)]
pub struct Ranks {
    /// Those who can be targets.
    pub count: Each<u32>,
    /// The first of them with the fewest points, and those points. Kept only for a side that is picked off.
    pub weakest: Each<u32>,
    pub fewest_points: Each<u32>,
}

/// Each lane has `room` places in each of the long lists, whose lengths are powers of two.
pub struct Lanes {
    /// A power of two, and more than any fight has fighters by over a `WINDOW`.
    pub room: usize,
    /// For each lane, where its books start. They are packed closer, so that they do not compete for cache sets.
    pub first_books: Each<u32>,
    pub nobody: u32,
    pub books: Vec<Books>,
    /// Those who still have actions this round, in a ring from `head` to `tail`.
    pub queue: Vec<u32>,
    pub head: Each<u32>,
    pub tail: Each<u32>,
    /// For each lane and then each side, those who can be targets, as listed.
    pub exposed: Vec<u32>,
    pub ranks: BySide<Ranks>,
    pub keys: Each<TrialKey>,
    pub strike_rolls: Each<u32>,
    pub trials: [Trial; LANES],
}

impl Lanes {
    pub fn new(most_fighters: usize) -> Self {
        let room = (most_fighters + 1 + WINDOW).next_power_of_two();
        let stride = (most_fighters + 1) | 1;
        Self {
            room,
            first_books: Each(std::array::from_fn(|lane| (lane * stride) as u32)),
            nobody: most_fighters as u32,
            books: vec![Books::default(); (LANES * stride).next_power_of_two()],
            queue: vec![0; LANES * room],
            head: Each::default(),
            tail: Each::default(),
            exposed: vec![0; 2 * LANES * room],
            ranks: BySide::default(),
            keys: Each::default(),
            strike_rolls: Each::default(),
            trials: std::array::from_fn(|_| Trial::default()),
        }
    }

    /// An index into `books`.
    #[inline(always)]
    pub fn place(&self, lane: usize, fighter: FighterId) -> usize {
        self.first_books.0[lane] as usize + fighter.index()
    }

    #[inline(always)]
    pub fn books(&self, lane: usize, fighter: FighterId) -> &Books {
        &self.books[self.place(lane, fighter)]
    }

    #[inline(always)]
    pub fn books_mut(&mut self, lane: usize, fighter: FighterId) -> &mut Books {
        let place = self.place(lane, fighter);
        &mut self.books[place]
    }

    #[inline(always)]
    fn first_exposed(&self, lane: usize, side: SideId) -> usize {
        (2 * lane + side.index()) * self.room
    }

    #[inline(always)]
    pub fn exposed(&self, lane: usize, side: SideId) -> impl Iterator<Item = FighterId> {
        let listed = &self.exposed[self.first_exposed(lane, side)..][..self.ranks[side].count.0[lane] as usize];
        listed.iter().map(|&fighter| FighterId::new(fighter as usize))
    }

    #[inline(always)]
    pub fn open(&mut self, lane: usize, row: usize, key: TrialKey) {
        self.keys.0[lane] = key;
        self.strike_rolls.0[lane] = 0;
        let trial = &mut self.trials[lane];
        trial.row = row;
        trial.round = 0;
        trial.fight = 0;
        trial.is_known_to_core = false;
        trial.has_moved = false;
        trial.gone.clear();
        trial.errands = Default::default();
    }

    /// Gives a lane the books with which a fight begins, but for their dice.
    #[inline(always)]
    pub fn open_books(&mut self, lane: usize, arena: &Arena<'_>) {
        let first = self.first_books.0[lane] as usize;
        self.books[first..][..arena.fresh_books.len()].copy_from_slice(&arena.fresh_books);
        self.trials[lane].notes.raw.clone_from(&arena.fresh_notes.raw);
    }

    /// Sets a trial up without the core. `fresh` is the fight before its first round.
    #[inline(always)]
    pub fn set_up(&mut self, lane: usize, arena: &Arena<'_>, fresh: &Fight<'_>) {
        self.open_books(lane, arena);
        let key = self.keys.0[lane];
        let everyone = &mut self.books[self.first_books.0[lane] as usize..][..arena.fresh_books.len()];
        for (chunk, seats) in everyone.chunks_mut(AT_A_TIME).zip(&arena.seats) {
            let mut streams = [[0; 4]; AT_A_TIME];
            for (stream, &seat) in streams.iter_mut().zip(seats) {
                *stream = key.strike_state(seat);
            }
            for (books, stream) in chunk.iter_mut().zip(&streams) {
                books.stream = *stream;
            }
        }
        let trial = &mut self.trials[lane];
        trial.shots_in.clear();
        trial.shots_in.extend(fresh.ammo.iter().map(books::loaded));
        trial.is_restless = false;
        trial.bleeds = false;
        self.read_ranks(lane, arena, fresh);
    }

    /// Tells the core what has happened to one fighter.
    #[inline]
    pub fn write(&self, lane: usize, fighter: FighterId, fight: &mut Fight<'_>, dice: &mut Streams) {
        let (books, trial) = (self.books(lane, fighter), &self.trials[lane]);
        dice.fighters[fighter].resume(books.stream, turn::TARGETS_DRAWN.get(&books.turn));
        let (slots, sheet) = (fight.battle.ammo_slots(fighter), &fight.battle.profile(fighter).sheet);
        let shots_in = &trial.shots_in[slots.clone()];
        books.write(&trial.notes[fighter], shots_in, &mut fight.fighters[fighter], &mut fight.ammo[slots], sheet);
    }

    /// Takes over what the core has made of one fighter.
    pub fn read(&mut self, lane: usize, fighter: FighterId, core: Core<'_>, plans: &mut Plans) {
        let Core { arena, fight, dice } = core;
        let place = self.place(lane, fighter);
        let (books, trial) = (&mut self.books[place], &mut self.trials[lane]);
        let shots_in = &mut trial.shots_in[fight.battle.ammo_slots(fighter)];
        books.read(&mut trial.notes[fighter], shots_in, fighter, (arena, fight), plans);
        books.stream = dice.fighters[fighter].strike_state();
        turn::TARGETS_DRAWN.set(&mut books.turn, dice.fighters[fighter].targets_drawn());
        let state = &fight.fighters[fighter];
        let has_cast_field = state.casting.field.is_some() && state.pools.field > 0;
        trial.is_restless |=
            has_cast_field || state.effects != EffectSet::default() || matches!(state.fear, Fear::Frozen(_));
        trial.bleeds |= state.wounds.each_minute() > 0 && state.status != Status::Dead;
    }

    pub fn read_everyone(&mut self, lane: usize, core: Core<'_>, plans: &mut Plans) {
        let trial = &mut self.trials[lane];
        trial.shots_in.resize(core.fight.ammo.len(), 0);
        trial.is_restless = false;
        trial.bleeds = false;
        for fighter in core.fight.battle.everyone() {
            self.read(lane, fighter, core, plans);
        }
        self.read_ranks(lane, core.arena, core.fight);
    }

    #[inline(always)]
    pub fn read_ranks(&mut self, lane: usize, arena: &Arena<'_>, fight: &Fight<'_>) {
        for side in SideId::BOTH {
            let first = self.first_exposed(lane, side);
            for (place, fighter) in self.exposed[first..].iter_mut().zip(fight.exposed(side)) {
                *place = fighter.index() as u32;
            }
            self.ranks[side].count.0[lane] = fight.exposed(side).len() as u32;
            let (trial, heads) = (&mut self.trials[lane], &fight.headcounts[side]);
            let rout = arena.playbook.losses_that_rout(side).filter(|_| !fight.is_retreating[side]);
            trial.spare[side] = rout.unwrap_or(usize::MAX).saturating_sub(heads.down + 1);
            trial.awaits_more[side] = heads.awaited > 0;
            self.find_weakest(lane, arena, side);
        }
    }

    #[inline(always)]
    fn find_weakest(&mut self, lane: usize, arena: &Arena<'_>, side: SideId) {
        if arena.is_picked_off[side] {
            let strength =
                |fighter: FighterId| u64::from(self.books(lane, fighter).total()) << 32 | fighter.index() as u64;
            let mut least = u64::MAX;
            for fighter in self.exposed(lane, side) {
                least = least.min(strength(fighter));
            }
            self.ranks[side].weakest.0[lane] = least as u32;
            self.ranks[side].fewest_points.0[lane] = (least >> 32) as u32;
        }
    }

    /// For one who can be a target, and has lost points.
    #[inline(always)]
    pub fn note_weakening(&mut self, lane: usize, fighter: FighterId) {
        let books = self.books(lane, fighter);
        let (own, side) = ((books.total(), fighter.index() as u32), books.side());
        let Ranks { weakest, fewest_points, .. } = &mut self.ranks[side];
        (fewest_points.0[lane], weakest.0[lane]) = own.min((fewest_points.0[lane], weakest.0[lane]));
    }

    /// Takes out one who falls or flees. Returns whether that decides the fight.
    #[inline(always)]
    pub fn withdraw(&mut self, lane: usize, arena: &Arena<'_>, fighter: FighterId) -> bool {
        let books = self.books_mut(lane, fighter);
        state::STANDS.set(&mut books.state, 0);
        state::LEFT.set(&mut books.state, 0);
        let side = books.side();
        let first = self.first_exposed(lane, side);
        let count = &mut self.ranks[side].count.0[lane];
        *count -= 1;
        let is_beaten = *count == 0 && !self.trials[lane].awaits_more[side];
        for window in (first..first + *count as usize).step_by(WINDOW) {
            let Some(listed) = self.exposed[window..].first_chunk_mut::<{ WINDOW + 1 }>() else { break };
            let before = *listed;
            for place in 0..WINDOW {
                let is_earlier = (before[place] as i32) < fighter.index() as i32;
                listed[place] = std::hint::select_unpredictable(is_earlier, before[place], before[place + 1]);
            }
        }
        self.trials[lane].gone.push(fighter);
        self.find_weakest(lane, arena, side);
        is_beaten
    }
}

/// A fight as the core has it.
#[derive(Clone, Copy)]
pub struct Core<'r> {
    pub arena: &'r Arena<'r>,
    pub fight: &'r Fight<'r>,
    pub dice: &'r Streams,
}
