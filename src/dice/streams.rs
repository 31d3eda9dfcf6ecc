//! Random dice. A trial's rolls depend on the seed and the trial's index alone.
//!
//! Each fighter has a Xoshiro128++ stream for its strikes, and takes two words of it for every
//! strike, used or not. Rarer rolls are SplitMix64 hashes of the fighter's key, their purpose and
//! their turn, which cost nothing until needed.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Distribution, Roll, Roller};

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function, at position `index` of the stream that starts at `key`.
#[inline(always)]
fn split_mix(key: u64, index: u64) -> u64 {
    let z = key.wrapping_add(index.wrapping_mul(GOLDEN));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A face from the top of a uniform word.
#[inline(always)]
fn face(word: u32, faces: u32) -> i32 {
    ((u64::from(word) * u64::from(faces)) >> 32) as i32 + 1
}

/// Names a fighter's dice by where it is listed, so that adding a fighter leaves the others' alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat(u64);

impl Seat {
    pub fn new(fight: usize, side: usize, entry: usize, copy: usize) -> Self {
        // Below these bits are a roll's purpose and turn.
        Self(((fight << 20 | side << 19 | entry << 9 | copy) as u64) << 36)
    }
}

/// The 64 bits from which all of one trial's dice come.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrialKey(u64);

impl TrialKey {
    #[inline(always)]
    pub fn new(seed: u64, trial: u64) -> Self {
        Self(split_mix(split_mix(seed, 1), trial))
    }

    #[inline(always)]
    fn word(self, seat: Seat, purpose: u64, turn: u32) -> u64 {
        split_mix(self.0, seat.0 | purpose << 32 | u64::from(turn))
    }

    /// The first state of a fighter's strike stream; never all zero, as the two hashes differ.
    #[inline(always)]
    pub fn strike_state(self, seat: Seat) -> [u32; 4] {
        let (low, high) = (self.word(seat, 0, 1), self.word(seat, 0, 2));
        [low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32]
    }

    #[inline(always)]
    pub fn initiative(self, seat: Seat, round: u32) -> (i32, u32) {
        let word = self.word(seat, 1, round);
        (face((word >> 32) as u32, 20), word as u32)
    }

    #[inline]
    pub fn regeneration(self, seat: Seat, round: u32) -> u32 {
        (self.word(seat, 2, round) >> 32) as u32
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

    #[inline(always)]
    fn digits(self) -> u32 {
        (self.d20s >> (32 - Self::D20_BITS)) * 20
    }

    #[inline(always)]
    pub fn strike(self) -> i32 {
        (self.digits() >> Self::D20_BITS) as i32 + 1
    }

    #[inline(always)]
    pub fn defense(self) -> i32 {
        (((self.digits() & ((1 << Self::D20_BITS) - 1)) * 20) >> Self::D20_BITS) as i32 + 1
    }

    /// The word for a roll that follows the strike. Those that few strikes need are hashed from the two.
    #[inline(always)]
    pub fn word_for(self, roll: Roll) -> u32 {
        let index = match roll {
            Roll::Damage => return self.damage,
            Roll::ExtraDamage(index) => u64::from(index) + 2,
            _ => 1,
        };
        (split_mix(u64::from(self.d20s) << 32 | u64::from(self.damage), index) >> 32) as u32
    }
}

#[derive(Clone, Debug)]
struct FighterStreams {
    seat: Seat,
    /// Seeded at the first strike, since many fighters never make one.
    strikes: Option<Xoshiro128PlusPlus>,
    turns: [u32; 7],
}

/// The random dice of one trial.
#[derive(Clone, Debug)]
pub struct Streams {
    key: TrialKey,
    fighters: Vec<FighterStreams>,
    words: StrikeWords,
}

impl Streams {
    pub fn new(seats: impl Iterator<Item = Seat>) -> Self {
        let fighters = seats.map(|seat| FighterStreams { seat, strikes: None, turns: [0; 7] }).collect();
        Self { key: TrialKey::default(), fighters, words: StrikeWords::default() }
    }

    #[inline]
    pub fn start(&mut self, key: TrialKey) {
        self.key = key;
        for fighter in &mut self.fighters {
            fighter.strikes = None;
            fighter.turns = [0; 7];
        }
    }

    /// Takes over a strike stream where the vector kernel has got to.
    pub fn resume_strikes(&mut self, fighter: usize, state: [u32; 4]) {
        self.fighters[fighter].strikes = Some(xoshiro(state));
    }

    #[inline(always)]
    fn word(&mut self, fighter: usize, roll: Roll) -> u32 {
        let stream = match roll {
            Roll::Strike | Roll::Defense => unreachable!("the d20s of a strike share a word"),
            Roll::Damage | Roll::ExtraDamage(_) | Roll::Impact => return self.words.word_for(roll),
            Roll::Regeneration(round) => return self.key.regeneration(self.fighters[fighter].seat, round),
            Roll::Target => 0,
            Roll::InjuryChance => 1,
            Roll::InjuryRow => 2,
            Roll::InjuryDetail => 3,
            Roll::Coma => 4,
            Roll::FirstAid => 5,
            Roll::Circumstance => 6,
        };
        let fighter = &mut self.fighters[fighter];
        fighter.turns[stream] += 1;
        (self.key.word(fighter.seat, stream as u64 + 3, fighter.turns[stream]) >> 32) as u32
    }
}

#[inline]
fn xoshiro(state: [u32; 4]) -> Xoshiro128PlusPlus {
    Xoshiro128PlusPlus::from_seed(state.iter().rfold(0, |seed, &word| seed << 32 | u128::from(word)).to_le_bytes())
}

impl Roller for Streams {
    #[inline(always)]
    fn die(&mut self, fighter: usize, roll: Roll, faces: u32) -> i32 {
        match roll {
            Roll::Strike => {
                let FighterStreams { seat, strikes, .. } = &mut self.fighters[fighter];
                let stream = strikes.get_or_insert_with(|| xoshiro(self.key.strike_state(*seat)));
                self.words = StrikeWords { d20s: stream.next_u32(), damage: stream.next_u32() };
                self.words.strike()
            }
            Roll::Defense => self.words.defense(),
            _ => face(self.word(fighter, roll), faces),
        }
    }

    #[inline(always)]
    fn total(&mut self, fighter: usize, roll: Roll, dice: &Distribution) -> i32 {
        dice.total_for(self.word(fighter, roll))
    }

    #[inline]
    fn initiative(&mut self, fighter: usize, round: u32) -> (i32, u32) {
        self.key.initiative(self.fighters[fighter].seat, round)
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
        let mut dice = Streams::new([Seat::new(0, 0, 0, 0)].into_iter());
        dice.start(TrialKey::new(1, 0));
        let rolls = [Roll::Strike, Roll::Defense, Roll::Strike, Roll::Coma, Roll::Target];
        assert_eq!(rolls.map(|roll| dice.die(0, roll, 20)), [13, 17, 4, 17, 9]);
    }
}
