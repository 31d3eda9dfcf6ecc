//! The tags that some formulas or resistances test, each as one bit.

use std::ops::BitOr;

use super::Subject;
use crate::limits;
use crate::words::folded;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TagSet(u128);

const _: () = assert!(limits::TAGS_READ <= u128::BITS as usize);

impl TagSet {
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for TagSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// One test of a tag in a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub subject: Subject,
    pub written: String,
}

/// Tags match in any case and with any punctuation, so `rail-gun` is `'Rail gun'`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<String>);

impl Tags {
    /// The tag's bit; `None` if it would be one too many.
    pub fn add(&mut self, tag: &str) -> Option<TagSet> {
        if !self.0.contains(&folded(tag)) {
            if self.0.len() == limits::TAGS_READ {
                return None;
            }
            self.0.push(folded(tag));
        }
        Some(self.among([tag]))
    }

    /// Those of some tags that a formula tests.
    pub fn among<T: AsRef<str>>(&self, tags: impl IntoIterator<Item = T>) -> TagSet {
        if self.0.is_empty() {
            return TagSet::default();
        }
        let bit = |tag: T| {
            let tag = folded(tag.as_ref());
            self.0.iter().position(|known| *known == tag)
        };
        TagSet(tags.into_iter().filter_map(bit).fold(0, |set, bit| set | 1 << bit))
    }
}
