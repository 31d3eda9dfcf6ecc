//! A fighter put together key by key, which the ordinary readers then check.

use crate::input::{Entry, Node, Place, Value};
use crate::notation::{Damage, Notation, Unit};

const DICE: [&str; 3] = ["damage", "pulse", "burst"];
pub const SHARED_UNIT: &str = "that dice with no unit are M.D. where the weapon's other dice are";

/// A table under construction.
#[derive(Clone, Debug)]
pub struct Draft {
    pub place: Place,
    values: Vec<(Vec<&'static str>, Node)>,
    pub weapons: Vec<Draft>,
}

impl Draft {
    pub fn new(place: &Place) -> Self {
        Self { place: place.clone(), values: Vec::new(), weapons: Vec::new() }
    }

    pub fn text(&self, path: &[&str]) -> Option<&str> {
        match &self.values.iter().find(|(known, _)| known == path)?.1.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn has(&self, path: &[&str]) -> bool {
        self.text(path).is_some()
    }

    /// Returns whether the key was there.
    pub fn remove(&mut self, path: &[&str]) -> bool {
        let had = self.has(path);
        self.values.retain(|(known, _)| known != path);
        had
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Adds a value. A second one for the same key is kept too, for the reader to refuse.
    pub fn set(&mut self, path: &[&'static str], place: &Place, text: impl Into<String>) {
        self.values.push((path.to_vec(), Node::text(place, text)));
    }

    pub fn rename(&mut self, from: &[&str], to: &[&'static str]) {
        self.values.iter_mut().filter(|(path, _)| path == from).for_each(|(path, _)| *path = to.to_vec());
    }

    pub fn has_dice(&self) -> bool {
        DICE.iter().any(|key| self.has(&[key]))
    }

    /// Books give a weapon's unit once. Returns whether some of its dice took "M.D." from the others.
    pub fn share_unit(&mut self) -> bool {
        let is_mega = DICE
            .iter()
            .filter_map(|key| Damage::parse(self.text(&[key])?).ok())
            .any(|damage| damage.unit == Unit::Mega);
        let mut has_shared = false;
        for (_, node) in self.values.iter_mut().filter(|(path, _)| is_mega && DICE.contains(&path[0])) {
            if let Value::Text(text) = &mut node.value
                && Damage::parse(&format!("{text} M.D.")).is_ok()
                && Damage::parse(text).is_ok_and(|damage| damage.unit == Unit::Sdc)
            {
                text.push_str(" M.D.");
                has_shared = true;
            }
        }
        has_shared
    }

    fn into_node(self) -> Node {
        let mut entries: Vec<Entry> = Vec::new();
        for (path, node) in self.values {
            let (key, place) = (path[0].to_owned(), node.place.clone());
            let node = node.under(&path[1..]);
            let known = entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node.value);
            match (known, node.value) {
                (Some(Value::Table(known)), Value::Table(more)) => known.extend(more),
                (_, value) => entries.push(Entry { key, place: place.clone(), node: Node { place, value } }),
            }
        }
        if !self.weapons.is_empty() {
            let node = list(&self.place, self.weapons);
            entries.push(Entry { key: "weapon".to_owned(), place: self.place.clone(), node });
        }
        Node { place: self.place, value: Value::Table(entries) }
    }
}

fn list(place: &Place, drafts: Vec<Draft>) -> Node {
    Node { place: place.clone(), value: Value::List(drafts.into_iter().map(Draft::into_node).collect()) }
}

/// A party file that holds the fighters.
pub fn party(place: &Place, fighters: Vec<Draft>) -> Node {
    list(place, fighters).under(&["fighter"])
}
