//! The books of each lane's attacker and target, laid out in vectors for one step.

use fearless_simd::Simd;

use super::books::Books;
use super::state::Lanes;
use crate::combat::Strike;
use crate::engine::lanes::strikes::Strikes;
use crate::engine::lanes::vectors::{Each, Quad, for_each_index};
use crate::ids::{AttackId, FighterId};

/// A quad for each lane, as one array for each of its words.
#[derive(Default)]
pub struct Words(pub [Each<u32>; 4]);

impl Words {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> [S::u32s; 4] {
        let [a, b, c, d] = &self.0;
        [a.load(simd, at), b.load(simd, at), c.load(simd, at), d.load(simd, at)]
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, words: [S::u32s; 4]) {
        for (each, word) in self.0.iter_mut().zip(words) {
            each.store(at, word);
        }
    }

    #[inline(always)]
    pub fn quad(&self, lane: usize) -> Quad {
        let [a, b, c, d] = &self.0;
        [a.0[lane], b.0[lane], c.0[lane], d.0[lane]]
    }

    #[inline(always)]
    pub fn set_quad(&mut self, lane: usize, quad: Quad) {
        for (each, word) in self.0.iter_mut().zip(quad) {
            each.0[lane] = word;
        }
    }
}

/// The quads as they come from the books and go back.
#[derive(Default)]
pub struct Quads {
    pub stream: Each<Quad>,
    pub own_state: Each<Quad>,
    pub own_turn: Each<Quad>,
    pub foe_state: Each<Quad>,
    pub foe_bounds: Each<Quad>,
}

/// A lane with no turn to play has nobody at both ends, whose books are all zero.
#[derive(Default)]
pub struct Floor {
    /// The lanes in use, in whole vectors.
    pub width: usize,
    pub attacker: Each<u32>,
    pub target: Each<u32>,
    /// Indices into `Lanes::books`.
    pub own_place: Each<u32>,
    pub foe_place: Each<u32>,
    pub quads: Quads,
    pub own_state: Words,
    pub own_turn: Words,
    pub foe_state: Words,
    /// The words of each `PlanKey`, and those of the `plan` that it leads to.
    pub key_and_plan: Words,
    pub strikes: Strikes,
    /// What the pool that is hit had left, and after the blow, what it lost.
    pub room: Each<i32>,
    pub to_body: Each<i32>,

    // These pass from one pass to the next.
    pub index: Each<u32>,
    pub found: Each<u32>,
    pub found_quads: Each<Quad>,
}

impl Floor {
    /// With no attack named.
    #[inline(always)]
    pub fn strike(&self, lane: usize) -> Strike {
        let [attacker, target] = [self.attacker.0[lane], self.target.0[lane]].map(|one| FighterId::new(one as usize));
        Strike::new(attacker, target, AttackId::default())
    }

    #[inline(always)]
    pub fn put_back(&self, lanes: &mut Lanes) {
        put_back(self.width, &mut lanes.books, &self.own_place, &self.foe_place, &self.quads);
    }
}

#[inline(never)]
pub fn bring_attackers(width: usize, books: &[Books], places: &Each<u32>, quads: &mut Quads) {
    for_each_index(width, books.len(), places, |lane, place| {
        quads.stream.0[lane] = books[place].stream;
        quads.own_state.0[lane] = books[place].state;
        quads.own_turn.0[lane] = books[place].turn;
    });
}

#[inline(never)]
pub fn bring_targets(width: usize, books: &[Books], places: &Each<u32>, quads: &mut Quads) {
    for_each_index(width, books.len(), places, |lane, place| {
        quads.foe_state.0[lane] = books[place].state;
        quads.foe_bounds.0[lane] = books[place].bounds;
    });
}

#[inline(never)]
fn put_back(width: usize, books: &mut [Books], own_places: &Each<u32>, foe_places: &Each<u32>, quads: &Quads) {
    for_each_index(width, books.len(), own_places, |lane, place| {
        books[place].stream = quads.stream.0[lane];
        books[place].state = quads.own_state.0[lane];
        books[place].turn = quads.own_turn.0[lane];
    });
    for_each_index(width, books.len(), foe_places, |lane, place| books[place].state = quads.foe_state.0[lane]);
}
