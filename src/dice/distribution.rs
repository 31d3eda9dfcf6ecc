//! The exact odds of a dice expression, and the mapping from a random word to its total.

use super::{D10, Dice};

const GUIDE_BITS: u32 = 8;

/// Every total that some dice can show, with its chance.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    outcomes: Vec<(i32, f64)>,
    mean: f64,
    /// For each total, the highest word that gives it.
    last_words: Vec<(u32, i32)>,
    /// For the top bits of a word, where in `last_words` to start looking.
    guide: [u16; 1 << GUIDE_BITS],
}

impl Distribution {
    pub fn of(dice: &Dice) -> Self {
        Self::reading(dice, D10::OneToTen)
    }

    pub fn reading(dice: &Dice, d10: D10) -> Self {
        let step = dice.step();
        let mut lowest = dice.constant();
        let mut chances: Vec<f64> = vec![1.0];
        for term in dice.terms() {
            let (first_face, faces) = d10.faces(term.faces);
            lowest += (term.count * first_face * term.multiplier) as i32;
            let die = die(first_face, faces, term.throws());
            for _ in 0..term.count {
                chances = with_die(&chances, &die, faces, (term.multiplier / step) as usize);
            }
        }
        let totals = (0..).map(|index: i32| lowest + index * step as i32);
        Self::from_outcomes(totals.zip(chances).filter(|&(_, chance)| chance > 0.0).collect())
    }

    fn from_outcomes(outcomes: Vec<(i32, f64)>) -> Self {
        const WORDS: f64 = (1u64 << 32) as f64;
        let mut last_words: Vec<(u32, i32)> = Vec::with_capacity(outcomes.len());
        let (mut cumulative, mut taken) = (0.0, 0);
        for &(total, chance) in &outcomes {
            cumulative += chance;
            let words = ((cumulative * WORDS).round() as u64).min(1 << 32);
            if words > taken {
                last_words.push(((words - 1) as u32, total));
                taken = words;
            }
        }
        last_words.last_mut().expect("chances add up to one").0 = u32::MAX;
        let guide = std::array::from_fn(|top| {
            let first_word = (top as u32) << (32 - GUIDE_BITS);
            last_words.partition_point(|&(last, _)| last < first_word) as u16
        });
        let mean = outcomes.iter().map(|&(total, chance)| f64::from(total) * chance).sum();
        Self { outcomes, mean, last_words, guide }
    }

    /// The total for a uniform word. It never falls as the word rises, which keeps paired trials
    /// alike, and each total's chance is right to within 2^-32.
    #[inline]
    pub fn total_for(&self, word: u32) -> i32 {
        let mut index = usize::from(self.guide[(word >> (32 - GUIDE_BITS)) as usize]);
        while word > self.last_words[index].0 {
            index += 1;
        }
        self.last_words[index].1
    }

    /// For each total that a word can give, the highest such word and then the total.
    pub fn last_words(&self) -> &[(u32, i32)] {
        &self.last_words
    }

    /// Each total with its chance, lowest first.
    pub fn outcomes(&self) -> &[(i32, f64)] {
        &self.outcomes
    }

    pub fn min(&self) -> i32 {
        self.outcomes.first().map_or(0, |&(total, _)| total)
    }

    pub fn max(&self) -> i32 {
        self.outcomes.last().map_or(0, |&(total, _)| total)
    }

    #[inline]
    pub fn mean(&self) -> f64 {
        self.mean
    }
}

/// For each total of one die, counted from its first face, its chance times the number of faces.
fn die(first_face: u32, faces: u32, throws: u32) -> Vec<(usize, f64)> {
    let highest = first_face + faces - 1;
    let mut totals: Vec<(usize, f64)> = Vec::new();
    for explosions in 0..throws {
        let final_faces = if explosions + 1 == throws { faces } else { faces - 1 };
        let weight = 1.0 / f64::from(faces).powi(explosions as i32);
        totals.extend((0..final_faces).map(|face| ((explosions * highest + face) as usize, weight)));
    }
    totals
}

fn with_die(chances: &[f64], die: &[(usize, f64)], faces: u32, stride: usize) -> Vec<f64> {
    let highest = die.last().map_or(0, |&(total, _)| total);
    let mut sums = vec![0.0; chances.len() + highest * stride];
    for &(total, weight) in die {
        for (sum, chance) in sums[total * stride..].iter_mut().zip(chances) {
            *sum += chance * weight;
        }
    }
    sums.iter_mut().for_each(|sum| {
        // A total that can be rolled keeps some chance, however many dice there are.
        *sum = if *sum > 0.0 { (*sum / f64::from(faces)).max(1e-300) } else { 0.0 };
    });
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::Notation;

    fn distribution(text: &str, d10: D10) -> Distribution {
        Distribution::reading(&Dice::parse(text).unwrap(), d10)
    }

    #[test]
    fn mixed_dice_match_brute_force() {
        let mut counts = std::collections::BTreeMap::new();
        for roll in 0..6 * 6 * 4 {
            *counts.entry((roll % 6 + 1) + (roll / 6 % 6 + 1) + (roll / 36 + 1) * 10 - 3).or_insert(0) += 1;
        }
        let found = distribution("2D6+1D4x10-3", D10::OneToTen);
        assert_eq!(found.outcomes().len(), counts.len());
        for (total, chance) in found.outcomes() {
            assert!((chance - f64::from(counts[total]) / 144.0).abs() < 1e-15);
        }
    }

    #[test]
    fn words_map_to_pinned_totals() {
        let found = distribution("3D6", D10::OneToTen);
        let words = [0, 19_884_107, 19_884_108, 0x7fff_ffff, 0x8000_0000, u32::MAX];
        assert_eq!(words.map(|word| found.total_for(word)), [3, 3, 4, 10, 11, 18]);
    }

    #[test]
    fn words_are_shared_out_without_bias() {
        let found = distribution("12D6", D10::OneToTen);
        let mut below = 0.0;
        for &(total, chance) in found.outcomes() {
            let word_at = |share: f64| (share * 2f64.powi(32)) as u32;
            if chance > 2e-8 {
                assert_eq!(found.total_for(word_at(below + 1e-8)), total);
                assert_eq!(found.total_for(word_at(below + chance - 1e-8)), total);
            }
            below += chance;
        }
    }

    #[test]
    fn an_exploding_die_is_rolled_again_up_to_five_times() {
        let found = distribution("1D6!", D10::OneToTen);
        let chance = |total| found.outcomes().iter().find(|outcome| outcome.0 == total).map_or(0.0, |found| found.1);
        for (total, exact) in [(5, 1.0 / 6.0), (6, 0.0), (7, 1.0 / 36.0), (30, 0.0), (36, 6f64.powi(-6)), (37, 0.0)] {
            assert!((chance(total) - exact).abs() < 1e-15, "{total}");
        }
        assert!((distribution("3D6!x10+1", D10::OneToTen).mean() - (1.0 + 126.0 * (1.0 - 6f64.powi(-6)))).abs() < 1e-9);
        assert!((distribution("1D10!", D10::ZeroToNine).mean() - 5.0 * (1.0 - 1e-6)).abs() < 1e-12);
    }

    #[test]
    fn only_d10s_are_read_another_way() {
        assert!((distribution("2D10+1D6", D10::ZeroToNine).mean() - 12.5).abs() < 1e-12);
        assert_eq!(distribution("1D10x10", D10::AsD8).max(), 80);
    }
}
