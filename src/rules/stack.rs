//! Layers joined by `+`, resolved by precedence into one rule set.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::{Layer, Rules, Settings};
use crate::input::{Error, Field, Files, Node, Place, Problems, Record, Result, path_from};
use crate::limits;
use crate::words::quoted;

/// A resolved stack.
#[derive(Clone, Debug)]
pub struct Stack {
    /// As typed.
    pub name: String,
    pub rules: Arc<Rules>,
    pub settings: Settings,
    /// For each setting, the layer that set it.
    pub sources: BTreeMap<&'static str, String>,
    pub warnings: Vec<String>,
}

/// A layer that the stack names, after all that it includes.
struct Entry(Vec<Layer>);

impl Entry {
    fn named(&self) -> &Layer {
        &self.0[self.0.len() - 1]
    }
}

impl Stack {
    /// Resolves stacks that lie one on top of the other, each with the place where it was written.
    pub fn resolve(name: &str, parts: &[(&str, &Place)], files: &Files) -> Result<Self> {
        let mut gatherer = Gatherer { files, entries: Vec::new(), edition: None, budget: limits::LAYERS };
        let mut problems = Problems::default();
        for &(text, place) in parts {
            for written in split(text.trim().trim_start_matches('+'), place, files) {
                problems.keep(Some(place), gatherer.add(written.trim(), place));
            }
        }
        problems.finish(Some(()))?;
        let mut entries = gatherer.entries;
        entries.insert(0, edition(gatherer.edition.as_deref().unwrap_or("ultimate")));
        entries.sort_by_key(|entry| entry.named().precedence());

        let (settings, sources) = flatten(entries.iter());
        let mut stack = Self::from_settings(name, settings, sources)?;
        for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.named().is_edition()) {
            let others = entries.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, entry)| entry);
            if Rules::new(&flatten(others).0).is_ok_and(|rules| rules == *stack.rules) {
                stack.warnings.push(format!("in {name}, the layer {} changes nothing", entry.named().name));
            }
        }
        if stack.rules.armor_wear < 50 {
            stack.warnings.push(format!("in {name}, armor_wear is under 50, the least that its author advises"));
        }
        stack.warnings.dedup();
        Ok(stack)
    }

    /// A stack typed on the command line.
    pub fn parse(text: &str, files: &Files) -> Result<Self> {
        Self::resolve(text, &[(text, &Place::named("--rules"))], files)
    }

    fn from_settings(name: &str, settings: Settings, sources: BTreeMap<&'static str, String>) -> Result<Self> {
        let rules = Arc::new(Rules::new(&settings)?);
        Ok(Self { name: name.to_owned(), rules, settings, sources, warnings: Vec::new() })
    }

    /// A stack from the settings that `Field::write` gave.
    pub fn from_json(name: &str, settings: &Json) -> Result<Self> {
        let mut complete = flatten([edition("ultimate")].iter()).0;
        complete.overlay(&Settings::from_node(&Node::from_json(settings, "settings"))?);
        Self::from_settings(name, complete, BTreeMap::new())
    }

    /// This stack, under the same name, with one more ruling on top.
    pub fn with_ruling(&self, key: &str, value: &str, place: &Place) -> Result<Self> {
        let ruling = Layer::ruling(key, value, place)?;
        let (mut settings, mut sources) = (self.settings.clone(), self.sources.clone());
        apply(&ruling, &mut settings, &mut sources);
        Self::from_settings(&self.name, settings, sources)
    }

    /// This stack with some of its settings taken from another.
    pub fn mixed_with(&self, other: &Self, keys: &[&str]) -> Result<Self> {
        let mut settings = self.settings.clone();
        keys.iter().for_each(|key| settings.take_key(key, &other.settings));
        Self::from_settings(&self.name, settings, BTreeMap::new())
    }

    /// The settings on which two stacks differ.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let (own, others) = (self.settings.write(), other.settings.write());
        Settings::KEYS.iter().map(|key| key.name).filter(|&key| own[key] != others[key]).collect()
    }
}

/// Checks a layer's tables as they would stand on top of an edition.
pub(super) fn check_tables(settings: &Settings) -> Result<()> {
    let mut complete = flatten([edition("ultimate")].iter()).0;
    complete.overlay(settings);
    Rules::new(&complete).map(drop)
}

fn edition(name: &str) -> Entry {
    Entry(["tables", name].iter().map(|name| Layer::built_in(name).expect("editions are built in").clone()).collect())
}

fn apply(layer: &Layer, settings: &mut Settings, sources: &mut BTreeMap<&'static str, String>) {
    if let Some(own) = layer.file.rules.get() {
        settings.overlay(own);
        sources.extend(own.given().into_iter().map(|key| (key, layer.name.clone())));
    }
}

fn flatten<'e>(entries: impl Iterator<Item = &'e Entry>) -> (Settings, BTreeMap<&'static str, String>) {
    let (mut settings, mut sources) = (Settings::empty(&Place::named("the rules")), BTreeMap::new());
    entries.flat_map(|entry| &entry.0).for_each(|layer| apply(layer, &mut settings, &mut sources));
    (settings, sources)
}

/// Splits at each `+` that is not part of an existing file's name or the sign of a value.
fn split<'t>(text: &'t str, place: &Place, files: &Files) -> Vec<&'t str> {
    let is_file = |part: &str| path_from(place, part.trim()).is_some_and(|path| files.is_file(&path));
    let mut parts: Vec<&str> = Vec::new();
    let mut rest = text;
    loop {
        let joints = rest.match_indices('+').map(|(at, _)| at).filter(|&at| !rest[..at].trim_end().ends_with('='));
        let ends: Vec<usize> = joints.take(8).chain([rest.len()]).collect();
        let end = ends[1..].iter().rev().copied().find(|&end| is_file(&rest[..end])).unwrap_or(ends[0]);
        parts.push(&rest[..end]);
        match rest.get(end + 1..) {
            Some(after) if parts.len() <= limits::LAYERS => rest = after,
            _ => return parts,
        }
    }
}

struct Gatherer<'f> {
    files: &'f Files,
    entries: Vec<Entry>,
    edition: Option<String>,
    budget: usize,
}

impl Gatherer<'_> {
    fn add(&mut self, written: &str, place: &Place) -> Result<()> {
        if written.is_empty() {
            return Err(Error::at(
                place,
                "the stack has an empty layer",
                "join layers with single + signs, as in classic+cowley",
            ));
        }
        let mut layers: Vec<Layer> = Vec::new();
        self.expand(written, place, &mut Vec::new(), &mut layers)?;
        if !layers.is_empty() {
            self.entries.push(Entry(layers));
        }
        Ok(())
    }

    /// Adds a layer after its includes. An edition keeps its own rank wherever it is named.
    fn expand(&mut self, written: &str, place: &Place, path: &mut Vec<String>, layers: &mut Vec<Layer>) -> Result<()> {
        if path.len() >= limits::INCLUDE_DEPTH || self.budget == 0 {
            let message = format!(
                "the stack is over the limit of {} includes deep or {} layers in all",
                limits::INCLUDE_DEPTH,
                limits::LAYERS
            );
            return Err(Error::at(place, message, "gather the settings in fewer files"));
        }
        self.budget -= 1;
        let layer = Layer::find(written, place, self.files)?;
        if layer.is_edition() {
            return match self.edition.replace(layer.identity.clone()) {
                Some(other) if other != layer.identity => {
                    Err(Error::at(place, "the stack names both editions, ultimate and classic", "keep one of them"))
                }
                _ => Ok(()),
            };
        }
        if path.contains(&layer.identity) {
            return Err(Error::at(
                place,
                format!("the layer {} includes itself", quoted(written)),
                "remove one include from the cycle",
            ));
        }
        path.push(layer.identity.clone());
        if let Some((includes, place)) = layer.file.includes.found() {
            includes.iter().try_for_each(|include| self.expand(&include.0, place, path, layers))?;
        }
        path.pop();
        layers.push(layer);
        Ok(())
    }
}
