//! A fighter or a weapon put together key by key, with what was assumed on the way.

use super::figure::{self, DAMAGES, Owner, Reading};
use crate::input::{Entry, Node, Place, Value};
use crate::words::quoted;

/// Something that a sheet left open.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// The key that it is about, which may have been left out.
    pub key: String,
    pub place: Place,
    /// What was assumed, worded to follow "assumed".
    pub text: String,
}

#[derive(Clone, Debug)]
struct Figure {
    key: String,
    place: Place,
    text: String,
}

#[derive(Clone, Debug)]
pub struct Draft {
    pub place: Place,
    owner: Owner,
    figures: Vec<Figure>,
    pub doubts: Vec<Doubt>,
    pub weapons: Vec<Draft>,
    /// Their names, as written.
    pub powers: Vec<String>,
}

impl Draft {
    /// The keys that give a fighter its life.
    pub const LIFE: [&str; 4] = ["hp", "mdc", "main_body", "total_mdc"];

    pub fn fighter(place: &Place) -> Self {
        let (figures, doubts, weapons, powers) = Default::default();
        Self { place: place.clone(), owner: Owner::Fighter, figures, doubts, weapons, powers }
    }

    pub fn weapon(place: &Place) -> Self {
        Self { owner: Owner::Weapon, ..Self::fighter(place) }
    }

    fn figure(&self, key: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.key == key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.figure(key).map(|figure| figure.text.as_str())
    }

    pub fn has(&self, key: &str) -> bool {
        self.figure(key).is_some()
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.has(key))
    }

    pub fn has_dice(&self) -> bool {
        self.has_any(&DAMAGES)
    }

    /// Whether it has Hit Points or M.D.C.
    pub fn has_life(&self) -> bool {
        self.has_any(&Self::LIFE)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.figures.iter().map(|figure| figure.key.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.figures.is_empty()
    }

    /// The value, if it is a plain whole number, perhaps with words after it.
    pub fn number(&self, key: &str) -> Option<u32> {
        figure::checked(self.owner, key, self.text(key)?).ok()?.parse().ok()
    }

    /// Gives a key a value that needs no reading, in place of any that it has.
    pub fn set(&mut self, key: &str, text: impl Into<String>) {
        let place = self.figure(key).map_or(&self.place, |figure| &figure.place).clone();
        self.take(key);
        self.figures.push(Figure { key: key.to_owned(), place, text: text.into() });
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        let index = self.figures.iter().position(|figure| figure.key == key)?;
        Some(self.figures.remove(index).text)
    }

    /// Moves a value and its doubts to another key, unless that has one.
    pub fn rename(&mut self, from: &str, to: &str) {
        if self.has(to) {
            return self.leave_out(from, &format!("there is already a figure for {to}"));
        }
        let keys = self.figures.iter_mut().map(|figure| &mut figure.key);
        let keys = keys.chain(self.doubts.iter_mut().map(|doubt| &mut doubt.key));
        keys.filter(|key| *key == from).for_each(|key| to.clone_into(key));
    }

    pub fn assume(&mut self, key: &str, text: impl Into<String>) {
        let place = self.figure(key).map_or(&self.place, |figure| &figure.place).clone();
        self.doubts.push(Doubt { key: key.to_owned(), place, text: text.into() });
    }

    /// Removes a value, if there is one, and says why.
    pub fn leave_out(&mut self, key: &str, cause: &str) {
        if let Some(text) = self.text(key) {
            self.assume(key, format!("that {key} {} can be left out: {cause}", quoted(text)));
            self.take(key);
        }
    }

    /// Takes what is clear of a value as a sheet has it, and flags the rest. Of two for one key, the first stands.
    pub fn read(&mut self, key: &str, place: &Place, written: &str) {
        let reading = figure::read(self.owner, key, written.trim());
        let shown = |text: &str| figure::checked(self.owner, key, text).unwrap_or_default();
        let written = quoted(written.trim());
        let doubt = match (&reading, self.text(key)) {
            (Reading::Nothing, _) | (Reading::Clear(_), None) => None,
            (_, Some(first)) if reading.text().is_some_and(|text| shown(text) == shown(first)) => None,
            (_, Some(first)) => Some(format!("{key} {}, the first given, and not {written}", shown(first))),
            (Reading::First(text), _) => Some(format!("{key} {}, the first figure in {written}", shown(text))),
            (Reading::Mean(text), _) => Some(format!("{key} {text}, the mean of {written}")),
            (Reading::Share(text), _) => Some(format!("{key} {text} for {written}")),
            (Reading::Unclear(cause), _) => Some(format!("no {key}: {cause}")),
        };
        self.doubts.extend(doubt.map(|text| Doubt { key: key.to_owned(), place: place.clone(), text }));
        if let Some(text) = reading.text().filter(|_| !self.has(key)) {
            self.figures.push(Figure { key: key.to_owned(), place: place.clone(), text: text.to_owned() });
        }
    }

    /// Whether the other has no figure that this one lacks.
    pub fn covers(&self, other: &Self) -> bool {
        other.figures.iter().all(|figure| self.text(&figure.key) == Some(&figure.text))
    }

    /// A copy in which each place is named after its value: "/hp", or "2/range" for the third weapon's.
    pub fn marked(&self, prefix: &str) -> Self {
        let mark = |key: &str| Place::named(format!("{prefix}/{key}"));
        let figures = self.figures.iter().map(|figure| Figure { place: mark(&figure.key), ..figure.clone() });
        let weapons = self.weapons.iter().enumerate().map(|(index, weapon)| weapon.marked(&index.to_string()));
        Self {
            place: mark(""),
            owner: self.owner,
            figures: figures.collect(),
            doubts: Vec::new(),
            weapons: weapons.collect(),
            powers: self.powers.clone(),
        }
    }

    pub fn node(&self) -> Node {
        let mut entries: Vec<Entry> = Vec::new();
        for Figure { key, place, text } in &self.figures {
            let path: Vec<&str> = key.split('.').collect();
            let known = entries.iter_mut().find(|entry| entry.key == path[0]).map(|entry| &mut entry.node.value);
            match (known, Node::text(place, text).under(&path[1..]).value) {
                (Some(Value::Table(known)), Value::Table(more)) => known.extend(more),
                (_, value) => entries.push(entry(path[0], place, value)),
            }
        }
        let weapons: Vec<Node> = self.weapons.iter().map(Self::node).collect();
        let powers: Vec<Node> = self.powers.iter().map(|name| Node::text(&self.place, name)).collect();
        for (key, items) in [("weapon", weapons), ("power", powers)] {
            entries.extend((!items.is_empty()).then(|| entry(key, &self.place, Value::List(items))));
        }
        Node { place: self.place.clone(), value: Value::Table(entries) }
    }
}

fn entry(key: &str, place: &Place, value: Value) -> Entry {
    Entry { key: key.to_owned(), place: place.clone(), node: Node { place: place.clone(), value } }
}
