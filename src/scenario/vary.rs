//! Setting one field of a scenario by its key: `distance`, `Raiders.Raider.count`.

use super::powers::PowerFile;
use super::scenario_file::NextFile;
use super::{Document, FighterFile, ScenarioFile, SideFile, WeaponFile};
use crate::input::{Error, Field, Key, Name, Node, Place, Problems, Record, Result, Slot, find_key};
use crate::limits;
use crate::rules::Settings;
use crate::words::{choose_from, quoted};

/// What follows `name.` at the start of a path, in any letter case. Names may hold dots themselves.
pub fn strip_name<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let name = name.to_lowercase();
    path.match_indices('.').find(|(at, _)| path[..*at].trim().to_lowercase() == name).map(|(at, _)| &path[at + 1..])
}

/// The item that a path starts with, and the rest of the path. The longest name wins.
fn pick<'i, 'p, T: 'i>(
    items: impl Iterator<Item = &'i mut T>,
    name: impl Fn(&T) -> &Slot<Name>,
    path: &'p str,
) -> Option<(&'i mut T, &'p str)> {
    let named = items.filter_map(|item| strip_name(path, &name(item).get()?.0).map(|rest| (item, rest)));
    named.min_by_key(|(_, rest)| rest.len())
}

fn names<'n>(slots: impl Iterator<Item = &'n Slot<Name>>) -> Vec<String> {
    slots.filter_map(|name| name.map(Name::to_string)).collect()
}

/// Keys that give a scenario its shape or its names, which a study must keep.
const FIXED: [&str; 11] =
    ["format", "name", "description", "from", "rules", "side", "fighter", "weapon", "power", "hazard", "next"];

struct Setter<'s> {
    key: &'s str,
    value: &'s str,
    place: &'s Place,
}

impl Setter<'_> {
    /// A record that holds only the value, at `path`. `others` are what else the path could have named.
    fn patch<T: Record>(&self, path: &str, others: Vec<String>) -> Result<T> {
        let keys: Vec<&str> = path.split('.').take(limits::NESTING).collect();
        let is_free = |key: &&Key| !FIXED.contains(&key.name);
        if find_key(T::KEYS, keys[0]).filter(is_free).is_none() {
            let choices: Vec<String> =
                others.into_iter().chain(T::KEYS.iter().filter(is_free).map(|key| key.name.to_owned())).collect();
            return Err(Error::at(
                self.place,
                format!("{} names nothing that can vary at {}", quoted(self.key), quoted(keys[0])),
                choose_from(keys[0], &choices),
            ));
        }
        let mut problems = Problems::default();
        let patch = T::read(&Node::text(self.place, self.value).under(&keys), self.key, &mut problems);
        problems.finish(patch)
    }

    fn in_scenario(&self, file: &mut ScenarioFile) -> Result<()> {
        let side_names = file.camps().map(|(_, side)| &side.name);
        let mut others = names(side_names.chain(file.next.items().iter().map(|next| &next.name)));
        if let Some((side, path)) = pick(file.camps_mut().map(|(_, side)| side), |side| &side.name, self.key) {
            return self.in_side(side, path);
        }
        if let Some((next, path)) = pick(file.next.items_mut().iter_mut(), |next| &next.name, self.key) {
            return self.patch::<NextFile>(path, Vec::new()).map(|patch| next.overlay(&patch));
        }
        if !self.key.contains('.') {
            others = Settings::KEYS.iter().map(|key| key.name.to_owned()).collect();
        }
        let place = file.place.clone();
        file.overlay(&ScenarioFile { place, ..self.patch(self.key, others)? });
        Ok(())
    }

    fn in_side(&self, side: &mut SideFile, path: &str) -> Result<()> {
        let others = names(side.fighter.items().iter().map(|fighter| &fighter.name));
        let Some((fighter, path)) = pick(side.fighter.items_mut().iter_mut(), |fighter| &fighter.name, path) else {
            return self.patch::<SideFile>(path, others).map(|patch| side.overlay(&patch));
        };
        let powers = fighter.power.items().iter().map(|power| &power.name);
        let others = names(fighter.weapon.items().iter().map(|weapon| &weapon.name).chain(powers));
        let within_weapons = strip_name(path, "weapon");
        if let Some((weapon, path)) =
            pick(fighter.weapon.items_mut().iter_mut(), |weapon| &weapon.name, within_weapons.unwrap_or(path))
        {
            return self.patch::<WeaponFile>(path, Vec::new()).map(|patch| weapon.overlay(&patch));
        }
        if let (Some(path), [only]) = (within_weapons, fighter.weapon.items_mut()) {
            return self.patch::<WeaponFile>(path, others).map(|patch| only.overlay(&patch));
        }
        let within_powers = strip_name(path, "power").unwrap_or(path);
        if let Some((power, path)) = pick(fighter.power.items_mut().iter_mut(), |power| &power.name, within_powers) {
            return self.patch::<PowerFile>(path, Vec::new()).map(|patch| power.overlay(&patch));
        }
        let patch: FighterFile = self.patch(path, others)?;
        if patch.armor.get().is_some_and(|armor| armor.from.is_given()) {
            return Err(Error::at(
                self.place,
                format!("{} is a table", quoted(self.key)),
                format!("vary one figure, such as {}.mdc", self.key),
            ));
        }
        fighter.change(&patch);
        Ok(())
    }
}

impl Document {
    /// This scenario with some fields set.
    pub fn varied(&self, values: &[(&str, &str)], place: &Place) -> Result<Self> {
        let mut file = self.file.clone();
        values.iter().try_for_each(|&(key, value)| Setter { key, value, place }.in_scenario(&mut file))?;
        self.with_file(file).map_err(|faults| {
            let values: Vec<String> = values.iter().map(|(key, value)| format!("{key}={value}")).collect();
            let mut problems = Problems::default();
            problems.add(
                place,
                format!("with {}, the scenario has the faults below", values.join(" and ")),
                "leave that value out",
            );
            problems.keep::<()>(None, Err(faults));
            Error::Input(problems)
        })
    }

    /// This scenario with some tactics set for every fighter on the sides whose names `applies` to.
    pub fn with_tactics(&self, applies: impl Fn(&str) -> bool, tactics: &[(&str, &str)]) -> Result<Self> {
        let (mut file, place) = (self.file.clone(), &self.file.place);
        let patch =
            |&(key, value): &(&str, &str)| FighterFile::from_node(&Node::text(place, value).under(&["tactics", key]));
        let patches: Vec<FighterFile> = tactics.iter().map(patch).collect::<Result<_>>()?;
        for side in
            file.camps_mut().map(|(_, side)| side).filter(|side| side.name.get().is_some_and(|name| applies(&name.0)))
        {
            side.fighter
                .items_mut()
                .iter_mut()
                .for_each(|fighter| patches.iter().for_each(|patch| fighter.change(patch)));
        }
        self.with_file(file)
    }
}
