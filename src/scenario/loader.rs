//! Following `from`: to the library, to other files, and to rosters.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::import::{self, is_roster};
use super::{ArmorFile, FighterFile, ScenarioFile, SideFile, WeaponFile};
use crate::builtin::Shelf;
use crate::input::{Error, Field, Files, Name, Node, Place, Problems, Record, Result, Slot, Text, path_from};
use crate::limits;
use crate::words::{choose_from, folded, quoted};

/// Replaces every `from` with what it names, gathering all faults on the way.
pub struct Loader<'f> {
    files: &'f Files,
    pub problems: Problems,
    /// What rosters left out or assumed.
    pub notes: Vec<String>,
    /// What is being loaded now, outermost first.
    open: Vec<String>,
    /// Each file is read and resolved once, however often it is named.
    parties: HashMap<String, Option<Rc<SideFile>>>,
    weapons: HashMap<String, Option<WeaponFile>>,
    armor: HashMap<String, Option<ArmorFile>>,
}

/// Something that `from` names.
struct Found<'a> {
    identity: String,
    stem: String,
    /// If it is in the library.
    shelf: Option<Shelf>,
    read: Box<dyn FnOnce() -> Result<(Node, Vec<String>)> + 'a>,
}

impl<'f> Loader<'f> {
    pub fn new(files: &'f Files) -> Self {
        Self {
            files,
            problems: Problems::default(),
            notes: Vec::new(),
            open: Vec::new(),
            parties: HashMap::new(),
            weapons: HashMap::new(),
            armor: HashMap::new(),
        }
    }

    fn find(&mut self, written: &str, place: &Place, shelves: &[Shelf], noun: &str) -> Option<Found<'f>> {
        if let Some((shelf, source)) = shelves.iter().find_map(|shelf| Some((shelf, shelf.source(written)?))) {
            let (identity, stem) = (format!("{shelf:?} {}", source.name), source.name.clone());
            return Some(Found {
                identity,
                stem,
                shelf: Some(*shelf),
                read: Box::new(move || Ok((Node::from_toml(&source)?, Vec::new()))),
            });
        }
        let files = self.files;
        if let Some(path) = path_from(place, written).filter(|path| files.is_file(path)) {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let identity = files.identity(&path);
            let read = move || match is_roster(&path) {
                true => import::roster(&files.bytes(&path)?, &path)
                    .map(|import| (import.party.clone(), import.notes(&path))),
                false => Ok((Node::from_toml(&files.source(&path)?)?, Vec::new())),
            };
            return Some(Found { identity, stem, shelf: None, read: Box::new(read) });
        }
        let names: Vec<&str> = shelves.iter().flat_map(|shelf| shelf.names()).collect();
        let remedy = if written.starts_with(|c: char| c.is_ascii_digit()) && shelves == [Shelf::Armor] {
            "say which unit: armor = { mdc = 80 } or armor = { sdc = 60, ar = 14 }".to_owned()
        } else if Path::new(written).extension().is_some() {
            "check the path, which starts from the folder of the file that names it".to_owned()
        } else {
            choose_from(written, &names)
        };
        self.problems.add(
            place,
            format!("there is no {noun} {} in the library, and no such file", quoted(written)),
            remedy,
        );
        None
    }

    /// Reads what was found and resolves it, unless that would go round in a circle.
    fn load<T>(
        &mut self,
        found: Found<'_>,
        place: &Place,
        resolve: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<T> {
        let outcome = if self.open.contains(&found.identity) {
            Err(Error::usage(format!("{} comes from itself", quoted(&found.stem)), "remove one from in the cycle"))
        } else if self.open.len() >= limits::INCLUDE_DEPTH {
            Err(Error::usage(
                format!("from is over the limit of {} files deep", limits::INCLUDE_DEPTH),
                "shorten the chain",
            ))
        } else {
            (found.read)()
        };
        let (node, notes) = self.problems.keep(Some(place), outcome)?;
        self.notes.extend(notes);
        self.open.push(found.identity);
        let resolved = resolve(self, &node);
        self.open.pop();
        resolved
    }

    /// The party that a name or a path gives. A file of one fighter is a party of one, with no name.
    pub fn party(&mut self, written: &str, place: &Place) -> Option<Rc<SideFile>> {
        let found = self.find(written, place, &[Shelf::Fighters, Shelf::Parties], "fighter or party")?;
        let (identity, stem) = (found.identity.clone(), found.stem.clone());
        if let Some(known) = self.parties.get(&identity) {
            return known.clone();
        }
        let is_library_fighter = found.shelf == Some(Shelf::Fighters);
        let mut party = self.load(found, place, |loader, node| loader.party_in(node, &stem));
        for fighter in party.iter_mut().flat_map(|party| party.fighter.items_mut()).filter(|_| is_library_fighter) {
            fighter.library_name = Slot::new(Name(stem.clone()), &fighter.place);
        }
        let party = party.map(Rc::new);
        self.parties.insert(identity, party.clone());
        party
    }

    /// The party in a document, where `stem` names what has no name.
    pub fn party_in(&mut self, node: &Node, stem: &str) -> Option<SideFile> {
        let name = Slot::new(Name(stem.to_owned()), &node.place);
        if node.keys().any(|key| matches!(folded(key).as_str(), "side" | "sides")) {
            self.problems.add(
                &node.place,
                "this is a scenario, where fighters are wanted",
                "name a file with [[fighter]] sections",
            );
            return None;
        }
        if node.keys().any(|key| matches!(folded(key).as_str(), "fighter" | "fighters" | "roster" | "party")) {
            let side = SideFile::read(node, "a party file", &mut self.problems)?;
            let mut party = self.side(&side)?;
            party.name = if party.name.is_given() { party.name } else { name };
            return Some(party);
        }
        let mut fighter = FighterFile::read(node, "a fighter file", &mut self.problems)?;
        if !fighter.name.is_given() && !fighter.from.is_given() {
            fighter.name = name;
        }
        Some(SideFile { fighter: Slot::new(self.fighters(&fighter)?, &node.place), ..SideFile::empty(&node.place) })
    }

    /// Resolves a scenario's sides in place. Returns whether all could be.
    pub fn scenario(&mut self, scenario: &mut ScenarioFile) -> bool {
        let later = scenario.next.items_mut().iter_mut().flat_map(|next| next.side.items_mut());
        let sides = scenario.side.items_mut().iter_mut().chain(later).take(2 * limits::FIGHTS_A_DAY);
        sides.map(|side| self.side(side).map(|resolved| *side = resolved)).filter(Option::is_none).count() == 0
    }

    fn side(&mut self, own: &SideFile) -> Option<SideFile> {
        let mut side = match own.from.found() {
            Some((from, place)) => SideFile::clone(&*self.party(&from.0, place)?),
            None => SideFile::empty(&own.place),
        };
        let mut fighters: Vec<FighterFile> = side.fighter.items().to_vec();
        let inherited = fighters.len();
        let mut is_whole = true;
        for entry in own.fighter.items() {
            let namesake = fighters[..inherited].iter().position(|fighter| same_name(&fighter.name, &entry.name));
            let resolved = match namesake.filter(|_| !entry.from.is_given()) {
                Some(index) => self.changed(fighters[index].clone(), entry).map(|fighter| fighters[index] = fighter),
                None => self.fighters(entry).map(|more| fighters.extend(more)),
            };
            is_whole &= resolved.is_some();
            if fighters.len() > limits::FIGHTERS_A_SIDE as usize {
                let message = format!("this side is over the limit of {} fighters", limits::FIGHTERS_A_SIDE);
                self.problems.add(&entry.place, message, "remove some");
                return None;
            }
        }
        side.overlay(own);
        side.from = Slot::default();
        // A list that could not be read has been reported; it is not empty as well.
        is_whole &= own.fighter.get().is_some() || !own.fighter.is_given();
        side.fighter = Slot::new(fighters, own.fighter.place().unwrap_or(&own.place));
        is_whole.then_some(side)
    }

    /// The fighters that one entry stands for: several, if it comes from a party. "file#Name" picks one.
    pub fn fighters(&mut self, own: &FighterFile) -> Option<Vec<FighterFile>> {
        let Some((Text(from), place)) = own.from.found() else {
            return Some(vec![self.changed(FighterFile::empty(&own.place), own)?]);
        };
        let is_file = path_from(place, from).is_some_and(|path| self.files.is_file(&path));
        let (written, member) =
            from.split_once('#').filter(|_| !is_file).map_or((from.as_str(), None), |(file, name)| (file, Some(name)));
        let party = self.party(written, place)?;
        let mut bases: Vec<&FighterFile> = party.fighter.items().iter().collect();
        if let Some(member) = member {
            let names: Vec<String> = bases.iter().filter_map(|base| base.name.map(Name::to_string)).collect();
            bases.retain(|base| base.name.get().is_some_and(|name| folded(&name.0) == folded(member)));
            if bases.is_empty() {
                self.problems.add(
                    place,
                    format!("{written} has nobody called {}", quoted(member)),
                    choose_from(member, &names),
                );
                return None;
            }
        }
        if bases.len() > 1 && own.name.is_given() {
            let remedy = format!("pick one with from = \"{written}#Name\", or leave out name to take them all");
            self.problems.add(
                place,
                format!("{written} holds {} fighters, but this entry names one", bases.len()),
                remedy,
            );
            return None;
        }
        bases.into_iter().map(|base| self.changed(base.clone(), own)).collect()
    }

    /// A fighter with an entry's own keys laid over it.
    pub(super) fn changed(&mut self, mut base: FighterFile, own: &FighterFile) -> Option<FighterFile> {
        let mut own = own.clone();
        let armor = own.armor.get_mut().map(|armor| {
            if armor.from.is_given() {
                base.armor = Slot::default();
            }
            self.suit(armor).map(|resolved| *armor = resolved)
        });
        let weapons: Vec<Option<WeaponFile>> = own.weapon.items().iter().map(|weapon| self.weapon(weapon)).collect();
        let weapons: Vec<WeaponFile> = weapons.into_iter().collect::<Option<_>>().filter(|_| armor != Some(None))?;
        own.weapon.items_mut().clone_from_slice(&weapons);
        base.change(&own);
        (base.from, base.format) = Default::default();
        Some(base)
    }

    fn weapon(&mut self, own: &WeaponFile) -> Option<WeaponFile> {
        let Some((from, place)) = own.from.found() else { return Some(own.clone()) };
        let found = self.find(&from.0, place, &[Shelf::Weapons], "weapon")?;
        let identity = found.identity.clone();
        if !self.weapons.contains_key(&identity) {
            let library_name = found.shelf.map(|_| Name(found.stem.clone()));
            let mut base = self.load(found, place, |loader, node| {
                loader.read(node, "a weapon file").and_then(|file| loader.weapon(&file))
            });
            if let Some((base, name)) = base.as_mut().zip(library_name) {
                base.library_name = Slot::new(name, &base.place);
            }
            self.weapons.insert(identity.clone(), base);
        }
        let mut weapon = self.weapons[&identity].clone()?;
        weapon.overlay(own);
        (weapon.from, weapon.description) = Default::default();
        Some(weapon)
    }

    fn suit(&mut self, own: &ArmorFile) -> Option<ArmorFile> {
        let Some((from, place)) = own.from.found() else { return Some(own.clone()) };
        let found = self.find(&from.0, place, &[Shelf::Armor], "armor")?;
        let identity = found.identity.clone();
        if !self.armor.contains_key(&identity) {
            let base = self.load(found, place, |loader, node| {
                loader.read(node, "an armor file").and_then(|file| loader.suit(&file))
            });
            self.armor.insert(identity.clone(), base);
        }
        let mut armor = self.armor[&identity].clone()?;
        armor.overlay(own);
        (armor.from, armor.description) = Default::default();
        Some(armor)
    }

    fn read<T: Record>(&mut self, node: &Node, noun: &str) -> Option<T> {
        T::read(node, noun, &mut self.problems)
    }
}

fn same_name(one: &Slot<Name>, other: &Slot<Name>) -> bool {
    one.get().zip(other.get()).is_some_and(|(one, other)| one.0.to_lowercase() == other.0.to_lowercase())
}

impl FighterFile {
    /// Like `overlay`, but drops what the later keys contradict, and can adjust a weapon by its name.
    pub(super) fn change(&mut self, later: &Self) {
        if later.mdc.is_given() {
            (self.hp, self.sdc, self.hp_left, self.sdc_left) = Default::default();
        }
        if later.hp.is_given() {
            (self.mdc, self.mdc_left, self.regenerates) = Default::default();
        }
        if let Some((armor, other)) = self.armor.get().zip(later.armor.get())
            && (armor.mdc.is_given() && other.sdc.is_given() || armor.sdc.is_given() && other.mdc.is_given())
        {
            self.armor = Slot::default();
        }
        let inherited: Vec<WeaponFile> = self.weapon.items().to_vec();
        let adjusts = |own: &WeaponFile| {
            let has_dice = own.damage.is_given() || own.pulse.is_given() || own.burst.is_given();
            inherited.iter().position(|weapon| !has_dice && same_name(&weapon.name, &own.name))
        };
        let only_adjusts =
            !later.weapon.items().is_empty() && later.weapon.items().iter().all(|own| adjusts(own).is_some());
        if let Some(tactics) = self.tactics.get_mut().filter(|_| later.weapon.is_given() && !only_adjusts) {
            (tactics.weapon, tactics.shot) = Default::default();
        }
        self.overlay(later);
        let mut kept = inherited.clone();
        for own in self.weapon.items_mut().iter_mut().filter(|_| later.weapon.is_given()) {
            if let Some(index) = adjusts(own) {
                kept[index].overlay(own);
                *own = kept[index].clone();
            }
        }
        if only_adjusts {
            self.weapon = Slot::new(kept, &later.place);
        }
    }
}
