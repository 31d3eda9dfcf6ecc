//! Resistances: how much of a weapon's damage counts against a body or its armor, by the weapon's tags.

use super::{Encounter, Points};
use crate::formula::{Compiler, Formula, Scope, Situation, Stat, Subject, TagSet, Tags, Term, Type, Written};
use crate::input::{Mention, Problems};
use crate::limits;
use crate::rules::{Hook, Rules};

/// What counts of the points that arrive.
#[derive(Clone, Debug, PartialEq)]
pub enum Share<F = Written> {
    Percent(i32),
    /// Of `value`, the points that arrive.
    Formula(F),
}

/// A body's or an armor's resistances, as its sheet gives them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resists {
    pub by_tag: Vec<(Mention, Share)>,
    /// For a weapon with none of those tags.
    pub other: Option<Share>,
}

impl Resists {
    pub fn is_empty(&self) -> bool {
        self.by_tag.is_empty() && self.other.is_none()
    }
}

impl Encounter {
    /// Every tag that somebody resists.
    pub fn resisted_tags(&self, problems: &mut Problems) -> Tags {
        let mut tags = Tags::default();
        let sheets = self.sides.iter().flat_map(|side| &side.fighters).map(|(sheet, _)| sheet);
        for (tag, _) in sheets.flat_map(|sheet| sheet.resists.by_tag.iter().chain(&sheet.armor_resists.by_tag)) {
            if tags.add(&tag.name).is_none() {
                let message = format!("this fight's resistances are over the limit of {} tags", limits::TAGS_READ);
                problems.add(&tag.place, message, "give weapons that are resisted alike one tag");
                break;
            }
        }
        tags
    }
}

/// The same, under some rules.
#[derive(Clone, Debug)]
pub struct Resistance {
    by_tag: Vec<(TagSet, Share<Formula>)>,
    other: Share<Formula>,
}

impl Resistance {
    /// `None` if it resists nothing. `tags` are the fight's `resisted_tags`.
    pub fn new(resists: &Resists, rules: &Rules, tags: &Tags, problems: &mut Problems) -> Option<Self> {
        if resists.is_empty() {
            return None;
        }
        let mut compiler = Compiler::new(rules.formulas.numbers.clone(), Tags::default());
        let scope = Scope { value: Some(Type::Number), ..Scope::bare("a resistance") };
        let mut compiled = |share: &Share| match share {
            Share::Percent(percent) => Some(Share::Percent(*percent)),
            Share::Formula(written) => {
                compiler.compile(written, &scope, Type::Number, "", problems).map(Share::Formula)
            }
        };
        let by_tag = resists.by_tag.iter().filter_map(|(tag, share)| Some((tags.among([&tag.name]), compiled(share)?)));
        Some(Self {
            by_tag: by_tag.collect(),
            other: resists.other.as_ref().and_then(compiled).unwrap_or(Share::Percent(100)),
        })
    }

    /// What counts of the points from a weapon with some tags. Of several tags, the one that hurts most applies.
    #[inline(never)]
    pub fn counted(&self, tags: TagSet, points: Points) -> Points {
        let resisted = self.by_tag.iter().filter(|(tag, _)| tag.meets(tags));
        resisted.map(|(_, share)| share.of(points)).max().unwrap_or_else(|| self.other.of(points))
    }
}

impl Share<Formula> {
    fn of(&self, points: Points) -> Points {
        Hook::Loss.bounded(match self {
            Self::Percent(percent) => points.saturating_mul((*percent).into()) / 100,
            Self::Formula(formula) => formula.evaluate(&mut Arriving(points)),
        })
    }
}

/// A resistance's formula reads only `value`.
struct Arriving(Points);

impl Situation for Arriving {
    fn term(&self, _: Term) -> i64 {
        self.0
    }

    fn stat(&self, _: Subject, _: Stat) -> i64 {
        0
    }

    fn tags(&self, _: Subject) -> TagSet {
        TagSet::default()
    }
}
