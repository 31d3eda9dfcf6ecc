//! A sum of dice, such as 1D4x10+5.

use std::fmt;

use crate::limits;

/// `count` dice of `faces`, times `multiplier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub count: u32,
    pub faces: u32,
    pub multiplier: u32,
    /// Whether a die that shows its highest face is rolled again and added, up to `limits::EXPLOSIONS` times.
    pub explodes: bool,
}

impl Term {
    /// The most times that one of its dice is rolled.
    pub fn throws(&self) -> u32 {
        if self.explodes { 1 + limits::EXPLOSIONS } else { 1 }
    }

    /// Their total, when each throw shows what `throw` gives.
    #[inline]
    pub fn total_of(&self, mut throw: impl FnMut() -> i32) -> i64 {
        let mut total = 0;
        for _ in 0..self.count {
            for _ in 0..self.throws() {
                let face = throw();
                total += i64::from(face);
                if !self.explodes || face as u32 != self.faces {
                    break;
                }
            }
        }
        total * i64::from(self.multiplier)
    }
}

/// Dice and a constant. A plain number is dice with no terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dice {
    terms: Vec<Term>,
    constant: i32,
}

/// How a ten-sided die is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum D10 {
    OneToTen,
    ZeroToNine,
    AsD8,
}

impl D10 {
    /// The lowest face and the number of faces of a die, read this way.
    pub(super) fn faces(self, faces: u32) -> (u32, u32) {
        match (faces, self) {
            (10, Self::ZeroToNine) => (0, 10),
            (10, Self::AsD8) => (1, 8),
            _ => (1, faces),
        }
    }
}

impl Dice {
    /// Fails with the limit that the dice are over.
    pub fn new(terms: Vec<Term>, constant: i64) -> Result<Self, String> {
        if terms.iter().map(|term| u64::from(term.count)).sum::<u64>() > limits::DICE.into() {
            return Err(format!("is over the limit of {} dice", limits::DICE));
        }
        if terms.iter().any(|term| term.faces > limits::FACES) {
            return Err(format!("is over the limit of {} faces a die", limits::FACES));
        }
        if terms.iter().any(|term| term.explodes && term.faces == 1) {
            return Err("has a die of one face that explodes".to_owned());
        }
        let mut dice = Self { terms, constant: 0 };
        if dice.max() + constant.max(0) > limits::DICE_TOTAL || constant < -limits::DICE_TOTAL {
            return Err(format!("is over the limit of {} for one roll", limits::DICE_TOTAL));
        }
        if (dice.max() - dice.min()) / i64::from(dice.step()) > limits::DICE_OUTCOMES {
            return Err(format!("is over the limit of {} different totals", limits::DICE_OUTCOMES));
        }
        dice.constant = constant as i32;
        Ok(dice)
    }

    pub fn fixed(constant: i32) -> Self {
        Self { terms: Vec::new(), constant }
    }

    /// The sum of `rolls` rolls of these dice.
    pub fn repeated(&self, rolls: u32) -> Result<Self, String> {
        let terms = self.terms.iter().map(|term| Term { count: term.count.saturating_mul(rolls), ..*term });
        Self::new(terms.collect(), i64::from(self.constant) * i64::from(rolls))
    }

    /// Twice the dice, with the constant added once.
    pub fn with_double_dice(&self) -> Result<Self, String> {
        Self::new(self.repeated(2)?.terms, self.constant.into())
    }

    /// The same dice, each of which explodes if it can.
    pub fn exploding(&self) -> Result<Self, String> {
        let terms = self.terms.iter().map(|term| Term { explodes: term.faces > 1, ..*term });
        Self::new(terms.collect(), self.constant.into())
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn constant(&self) -> i32 {
        self.constant
    }

    pub fn as_fixed(&self) -> Option<i32> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn min(&self) -> i64 {
        self.total(|_| 1)
    }

    pub fn max(&self) -> i64 {
        self.total(|term| term.faces * term.throws())
    }

    /// With every die on its highest face, and no explosion.
    pub fn highest(&self, d10: D10) -> i64 {
        self.total(|term| {
            let (lowest, faces) = d10.faces(term.faces);
            lowest + faces - 1
        })
    }

    fn total(&self, face: impl Fn(&Term) -> u32) -> i64 {
        let term = |term: &Term| i64::from(term.count) * i64::from(face(term)) * i64::from(term.multiplier);
        self.terms.iter().map(term).sum::<i64>() + i64::from(self.constant)
    }

    /// The distance between neighboring totals: the multipliers' greatest common divisor.
    pub(super) fn step(&self) -> u32 {
        fn gcd(a: u32, b: u32) -> u32 {
            if b == 0 { a } else { gcd(b, a % b) }
        }
        self.terms.iter().map(|term| term.multiplier).fold(0, gcd).max(1)
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, term) in self.terms.iter().enumerate() {
            write!(f, "{}{}D{}", if index > 0 { "+" } else { "" }, term.count, term.faces)?;
            if term.explodes {
                f.write_str("!")?;
            }
            if term.multiplier != 1 {
                write!(f, "x{}", term.multiplier)?;
            }
        }
        match (self.terms.is_empty(), self.constant) {
            (true, constant) => write!(f, "{constant}"),
            (false, 0) => Ok(()),
            (false, constant) => write!(f, "{constant:+}"),
        }
    }
}
