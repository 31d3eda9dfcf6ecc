//! Random dice. A trial's rolls depend on the seed and the trial's index alone.
//!
//! Each fighter has a Xoshiro128++ stream for its strikes, and takes two words of it for every
//! strike, used or not. Rarer rolls are SplitMix64 hashes of the fighter's key, their purpose and
//! their turn, which cost nothing until needed.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

use super::{Distribution, Lot, Roll, Roller, Spot, Term};
use crate::ids::{FighterId, SideId};

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function, at position `index` of the stream that starts at `key`.
#[inline]
fn split_mix(key: u64, index: u64) -> u64 {
    let z = key.wrapping_add(index.wrapping_mul(GOLDEN));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A face from the top of a uniform word.
#[inline]
fn face(word: u32, faces: u32) -> i32 {
    ((u64::from(word) * u64::from(faces)) >> 32) as i32 + 1
}

/// Names a fighter's dice by where it is listed, so that adding a fighter leaves the others' alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seat(pub u32);

impl Seat {
    pub fn new(fight: usize, side: SideId, entry: usize, copy: usize) -> Self {
        Self((fight << 20 | side.index() << 19 | entry << 9 | copy) as u32)
    }
}

/// The 64 bits from which all of one trial's dice come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TrialKey(u64);

impl TrialKey {
    #[inline]
    pub fn new(seed: u64, trial: u64) -> Self {
        Self(split_mix(split_mix(seed, 1), trial))
    }

    #[inline]
    fn word(self, seat: Seat, purpose: u64, turn: u32) -> u64 {
        split_mix(self.0, (u64::from(seat.0) << 36) + (purpose << 32) + u64::from(turn))
    }

    /// The first state of a fighter's strike stream; never all zero, as the two hashes differ.
    #[inline]
    pub fn strike_state(self, seat: Seat) -> StrikeState {
        let (low, high) = (self.word(seat, 0, 1), self.word(seat, 0, 2));
        [low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32]
    }

    #[inline]
    pub fn initiative(self, seat: Seat, round: u32) -> (i32, u32) {
        let word = self.word(seat, 1, round);
        (face((word >> 32) as u32, 20), word as u32)
    }

    /// A fighter's `turn`th die for a purpose, counting from 1.
    #[inline]
    pub fn die(self, seat: Seat, roll: Roll, turn: u32, faces: u32) -> i32 {
        face(self.turn(seat, roll, turn), faces)
    }

    #[inline]
    fn turn(self, seat: Seat, roll: Roll, turn: u32) -> u32 {
        (self.word(seat, purpose(roll), turn) >> 32) as u32
    }

    #[inline]
    pub fn regeneration(self, seat: Seat, round: u32) -> u32 {
        (self.word(seat, 2, round) >> 32) as u32
    }

    fn lot(self, seat: Seat, lot: Lot) -> u32 {
        (self.word(seat, 13, lot as u32) >> 32) as u32
    }

    /// Where the stream of one spot in the formulas starts.
    fn formula(self, seat: Seat, spot: Spot) -> u64 {
        self.word(seat, 10, spot.0)
    }
}

/// The two words of one strike.
#[derive(Clone, Copy, Debug, Default)]
pub struct StrikeWords {
    pub d20s: u32,
    pub damage: u32,
}

impl StrikeWords {
    /// The d20s are the first two base-20 digits of this many top bits: a bias under 6e-8.
    pub const D20_BITS: u32 = 24;

    #[inline]
    fn digits(self) -> u32 {
        (self.d20s >> (32 - Self::D20_BITS)) * 20
    }

    #[inline]
    pub fn strike(self) -> i32 {
        (self.digits() >> Self::D20_BITS) as i32 + 1
    }

    #[inline]
    pub fn defense(self) -> i32 {
        (((self.digits() & ((1 << Self::D20_BITS) - 1)) * 20) >> Self::D20_BITS) as i32 + 1
    }

    /// The word for a roll that follows the strike. Those that few strikes need are hashed from the two.
    #[inline]
    pub fn word_for(self, roll: Roll) -> u32 {
        let index = match roll {
            Roll::Damage => return self.damage,
            Roll::Pierce => 2,
            Roll::SecondDamage => 3,
            Roll::SecondPierce => 4,
            _ => 1,
        };
        (split_mix(u64::from(self.d20s) << 32 | u64::from(self.damage), index) >> 32) as u32
    }
}

/// The four words of a strike stream's state.
pub type StrikeState = [u32; 4];

/// Where one fighter's dice have got to.
#[derive(Clone, Debug)]
pub struct FighterDice {
    seat: Seat,
    strikes: Xoshiro128PlusPlus,

    /// How often it has rolled for each of the purposes that take turns.
    turns: [u32; TURN_TAKERS],
}

impl FighterDice {
    #[inline]
    fn start(&mut self, key: TrialKey) {
        self.turns = [0; TURN_TAKERS];
        self.resume(key.strike_state(self.seat));
    }

    /// Takes over from the lanes, which draw strikes for themselves.
    #[inline]
    pub fn resume(&mut self, strikes: StrikeState) {
        let seed = strikes.iter().rfold(0, |bytes, &word| bytes << 32 | u128::from(word));
        self.strikes = Xoshiro128PlusPlus::from_seed(seed.to_le_bytes());
    }

    #[inline]
    fn strike(&mut self) -> StrikeWords {
        StrikeWords { d20s: self.strikes.next_u32(), damage: self.strikes.next_u32() }
    }

    #[inline]
    fn word(&mut self, key: TrialKey, roll: Roll) -> u32 {
        let turn = &mut self.turns[turn_taker(roll)];
        *turn += 1;
        key.turn(self.seat, roll, *turn)
    }
}

/// The purposes that take turns all differ by less than this.
const TURN_TAKERS: usize = 10;

#[inline]
fn turn_taker(roll: Roll) -> usize {
    purpose(roll) as usize % TURN_TAKERS
}

#[inline]
fn purpose(roll: Roll) -> u64 {
    match roll {
        Roll::Target => 3,
        Roll::InjuryChance => 4,
        Roll::InjuryRow => 5,
        Roll::InjuryDetail => 6,
        Roll::Coma => 7,
        Roll::FirstAid => 8,
        Roll::Circumstance => 9,
        Roll::Save => 11,
        Roll::Power => 12,
        _ => unreachable!("other rolls belong to a strike, a round or a formula"),
    }
}

/// The random dice of one trial.
#[derive(Clone, Debug)]
pub struct Streams {
    pub key: TrialKey,
    pub fighters: TiVec<FighterId, FighterDice>,
    /// Of the latest strike.
    words: StrikeWords,
    /// Those of the next strike, if a lane has already drawn them.
    pub drawn: Option<StrikeWords>,
    /// How often each fighter has rolled at each spot in the formulas.
    formula_turns: FxHashMap<(FighterId, Spot), u64>,
}

impl Streams {
    /// They must be started before the first roll.
    pub fn new(seats: impl Iterator<Item = Seat>) -> Self {
        let unstarted =
            |seat: Seat| FighterDice { seat, strikes: Xoshiro128PlusPlus::seed_from_u64(0), turns: [0; TURN_TAKERS] };
        Self {
            key: TrialKey::default(),
            fighters: seats.map(unstarted).collect(),
            words: StrikeWords::default(),
            drawn: None,
            formula_turns: FxHashMap::default(),
        }
    }

    pub fn start(&mut self, key: TrialKey) {
        self.key = key;
        self.formula_turns.clear();
        for fighter in &mut self.fighters {
            fighter.start(key);
        }
    }

    #[inline(always)]
    fn word(&mut self, fighter: FighterId, roll: Roll) -> u32 {
        match roll {
            Roll::Damage | Roll::Pierce | Roll::SecondDamage | Roll::SecondPierce | Roll::Impact => {
                self.words.word_for(roll)
            }
            Roll::Regeneration(round) => self.key.regeneration(self.fighters[fighter].seat, round),
            Roll::Formula(spot) => self.formula_word(fighter, spot),
            _ => self.fighters[fighter].word(self.key, roll),
        }
    }

    fn formula_word(&mut self, fighter: FighterId, spot: Spot) -> u32 {
        self.formula_words(fighter, spot)()
    }

    /// Gives a fighter's next words at one spot.
    fn formula_words(&mut self, fighter: FighterId, spot: Spot) -> impl FnMut() -> u32 {
        let stream = self.key.formula(self.fighters[fighter].seat, spot);
        let turn = self.formula_turns.entry((fighter, spot)).or_default();
        move || {
            *turn += 1;
            (split_mix(stream, *turn) >> 32) as u32
        }
    }
}

impl Roller for Streams {
    #[inline(always)]
    fn die(&mut self, fighter: FighterId, roll: Roll, faces: u32) -> i32 {
        match roll {
            Roll::Strike => {
                self.words = self.drawn.take().unwrap_or_else(|| self.fighters[fighter].strike());
                self.words.strike()
            }
            Roll::Defense => self.words.defense(),
            _ => face(self.word(fighter, roll), faces),
        }
    }

    #[inline(always)]
    fn total(&mut self, fighter: FighterId, roll: Roll, dice: &Distribution) -> i32 {
        dice.total_for(self.word(fighter, roll))
    }

    #[inline]
    fn initiative(&mut self, fighter: FighterId, round: u32) -> (i32, u32) {
        self.key.initiative(self.fighters[fighter].seat, round)
    }

    fn handful(&mut self, fighter: FighterId, spot: Spot, dice: Term) -> i64 {
        let mut next_word = self.formula_words(fighter, spot);
        dice.total_of(|| face(next_word(), dice.faces))
    }

    fn lot(&mut self, fighter: FighterId, lot: Lot) -> u32 {
        self.key.lot(self.fighters[fighter].seat, lot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_split_mix() {
        let mut reference = rand_xoshiro::SplitMix64::seed_from_u64(42);
        assert!((1..=5).all(|index| split_mix(42, index) == reference.next_u64()));
    }

    #[test]
    fn every_pair_of_d20s_is_equally_likely() {
        let mut counts = [0u32; 400];
        for bits in 0..1u32 << 24 {
            let words = StrikeWords { d20s: bits << 8, damage: 0 };
            counts[(words.strike() * 20 + words.defense() - 21) as usize] += 1;
        }
        assert!(counts.iter().all(|&count| count == 41_943 || count == 41_944));
    }

    #[test]
    fn neighboring_seeds_share_no_trials() {
        let keys = |seed| (0..1000).map(move |trial| TrialKey::new(seed, trial).0);
        let all: std::collections::HashSet<u64> = (0..4).flat_map(keys).collect();
        assert_eq!(all.len(), 4000);
    }

    #[test]
    fn a_trial_rolls_pinned_dice() {
        let mut dice = Streams::new([Seat::new(0, SideId::First, 0, 0)].into_iter());
        dice.start(TrialKey::new(1, 0));
        let rolls = [Roll::Strike, Roll::Defense, Roll::Strike, Roll::Coma, Roll::Target];
        assert_eq!(rolls.map(|roll| dice.die(FighterId::new(0), roll, 20)), [13, 17, 4, 17, 9]);
    }
}
