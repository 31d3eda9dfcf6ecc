//! `resists`: how much of a weapon's damage counts, by its tags. A body, armor and an effect can each have it.

use serde_json::{Value as Json, json};

use crate::formula::{Formula, Scope, Type, Written};
use crate::input::{Field, Mention, Named, Node, Problems, Slot, Value};
use crate::notation::{Notation, Percent};
use crate::words::{folded, quoted};

/// What counts of the points that arrive.
#[derive(Clone, Debug, PartialEq)]
pub enum Share<F = Written> {
    Percent(i32),
    /// Of `value`, the points that arrive.
    Formula(F),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Resists<F = Written> {
    pub by_tag: Vec<(Mention, Share<F>)>,
    /// For a weapon with none of those tags.
    pub other: Option<Share<F>>,
}

impl<F> Resists<F> {
    pub fn is_empty(&self) -> bool {
        self.by_tag.is_empty() && self.other.is_none()
    }
}

impl Resists {
    pub const NONE: Self = Self { by_tag: Vec::new(), other: None };

    pub fn of(slot: &Slot<Named<Share>>) -> Self {
        let mut resists = Self::NONE;
        for (tag, place, share) in slot.get().into_iter().flat_map(|named| &named.0) {
            if folded(tag) == "other" {
                resists.other = Some(share.clone());
            } else {
                resists.by_tag.push((Mention { name: tag.clone(), place: place.clone() }, share.clone()));
            }
        }
        resists
    }

    /// It leaves out any formula that `compile` refuses.
    pub fn compiled(&self, mut compile: impl FnMut(&Written, &Scope) -> Option<Formula>) -> Resists<Formula> {
        let scope = Scope { value: Some(Type::Number), ..Scope::bare("a resistance") };
        let mut compiled = |share: &Share| match share {
            Share::Percent(percent) => Some(Share::Percent(*percent)),
            Share::Formula(written) => compile(written, &scope).map(Share::Formula),
        };
        let by_tag = self.by_tag.iter().filter_map(|(tag, share)| Some((tag.clone(), compiled(share)?))).collect();
        Resists { by_tag, other: self.other.as_ref().and_then(compiled) }
    }
}

type SharePercent = Percent<0, 100_000>;

impl Field for Share {
    fn read(node: &Node, key: &str, problems: &mut Problems) -> Option<Self> {
        let Value::Text(text) = &node.value else {
            return SharePercent::read(node, key, problems).map(|percent| Self::Percent(percent.0));
        };
        // A formula that did not read `value` could be taken for a percentage.
        if text.to_lowercase().contains("value") {
            return Written::read(node, key, problems).map(Self::Formula);
        }
        let remedy =
            "write the whole percentage that counts, such as 50 for half and 0 for none, or a formula of value";
        let percent = SharePercent::parse(text)
            .map_err(|cause| problems.add(&node.place, format!("{key} {} {cause}", quoted(text)), remedy));
        percent.ok().map(|percent| Self::Percent(percent.0))
    }

    fn write(&self) -> Json {
        match self {
            Self::Percent(percent) => json!(percent),
            Self::Formula(written) => written.write(),
        }
    }

    fn schema() -> Json {
        json!({ "type": ["integer", "string"] })
    }
}
