//! How well a side plays: `play`, and the tactics that it fills in.

use serde_json::{Value as Json, json};

use super::check_weapon::weapon_name;
use super::tactics_file::TacticsFile;
use super::{Document, ScenarioFile, SideFile};
use crate::combat::{Defend, Fighter, PowerUse, Side, Targeting, Weapon};
use crate::ids::Camp;
use crate::input::{Field, Node, Record, Slot, choice, inline_toml};
use crate::rules::Shot;

choice! {
    /// How a side makes the choices that its fighters do not name.
    Play { Careless = "careless", Fair = "fair", Sensible = "sensible", Ruthless = "ruthless", }
}

/// What a sensible or a ruthless side chooses for all its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conduct {
    pub target: Targeting,
    pub defend: Defend,
    pub powers: PowerUse,
    /// Percentages, as in a file.
    pub flee_below: i32,
    pub retreat_at: Option<i32>,
    /// Whether all leave with their first action.
    pub runs: bool,
    /// Whether it is a rule of thumb, for a fight in which no pilot could try things.
    pub is_untried: bool,
}

/// What a side with a `play` comes to do.
pub struct SpelledOut {
    pub conduct: Conduct,
    /// Whether its file has tactics that `conduct` cannot tell of.
    pub has_exceptions: bool,
    /// Lines that can take the place of the side's `play`, `tactics` and `retreat_at`.
    pub toml: String,
}

impl Conduct {
    pub const FAIR: Self = Self {
        target: Targeting::Spread,
        defend: Defend::Auto,
        powers: PowerUse::Auto,
        flee_below: 0,
        retreat_at: None,
        runs: false,
        is_untried: false,
    };

    /// As keys of a side.
    fn keys(self) -> Json {
        let Self { target, defend, powers, flee_below, retreat_at, runs, is_untried: _ } = self;
        let mut tactics = json!({ "target": target.name(), "flee_below": flee_below, "defend": defend.name() });
        if powers != PowerUse::Auto {
            tactics["powers"] = powers.name().into();
        }
        if runs {
            tactics["when"] = json!([{ "flee": true }]);
        }
        let mut keys = json!({ "tactics": tactics });
        if let Some(percent) = retreat_at {
            keys["retreat_at"] = percent.into();
        }
        keys
    }
}

impl SideFile {
    /// Takes those of some keys that it does not name itself.
    fn fill_in(&mut self, keys: &Json) {
        let mut filled = Self::from_node(&Node::from_json(keys, "play")).expect("these are keys of a side");
        filled.overlay(self);
        *self = filled;
    }

    fn be_careless(&mut self, side: &Side) {
        self.fill_in(&json!({ "tactics": { "target": "stay", "defend": "free", "powers": "never", "cast": "never" } }));
        let members = self.members();
        for ((own, member), (sheet, _)) in self.fighter.items_mut().iter_mut().zip(members).zip(&side.fighters) {
            let Some((index, shot)) = plainest_attack(sheet) else { continue };
            let plain = json!({ "weapon": weapon_name(&member.weapon.items()[index], index), "shot": shot.name() });
            let mut tactics = TacticsFile::from_node(&Node::from_json(&plain, "play")).expect("these are tactics");
            member.tactics.get().into_iter().for_each(|named| tactics.overlay(named));
            own.tactics = Slot::new(tactics, &own.place);
        }
    }

    /// Drops all that it says of how to fight.
    fn play_only(&mut self, play: Play) {
        (self.tactics, self.retreat_at, self.retreat_after) = Default::default();
        self.fighter.items_mut().iter_mut().for_each(|fighter| fighter.tactics = Slot::default());
        self.play = Slot::new(play, &self.place);
    }
}

/// The weapon that a sheet names, or else its first usable one, with that weapon's plainest shot.
fn plainest_attack(sheet: &Fighter) -> Option<(usize, Shot)> {
    let is_usable = |weapon: &Weapon| sheet.energy.covers(weapon.cost);
    let weapon = sheet.tactics.orders.weapon.or_else(|| sheet.weapons.position(is_usable))?;
    let shot = match &sheet.weapons[weapon] {
        Weapon { range: None, .. } => Shot::Strike,
        Weapon { damage: Some(_), .. } => Shot::Single,
        Weapon { pulse: Some(_), .. } => Shot::Pulse,
        Weapon { .. } => Shot::Burst,
    };
    Some((weapon.index(), shot))
}

impl ScenarioFile {
    /// In the order of their camps.
    pub fn camps(&self) -> impl Iterator<Item = (Camp, &SideFile)> {
        let later = self.next.items().iter().flat_map(|next| next.side.items());
        (0..).map(Camp::new).zip(self.side.items().iter().chain(later))
    }

    pub fn camps_mut(&mut self) -> impl Iterator<Item = (Camp, &mut SideFile)> {
        let later = self.next.items_mut().iter_mut().flat_map(|next| next.side.items_mut());
        (0..).map(Camp::new).zip(self.side.items_mut().iter_mut().chain(later))
    }
}

impl Document {
    /// The camps whose `play` is not fair.
    pub fn plays(&self) -> impl Iterator<Item = (Camp, Play)> {
        let plays = self.file.camps().filter_map(|(camp, side)| Some((camp, *side.play.get()?)));
        plays.filter(|(_, play)| *play != Play::Fair)
    }

    /// Whether a camp's file leaves it to `play` when all should leave.
    pub fn may_choose_to_leave(&self, camp: Camp) -> bool {
        let side = self.file.side_of(camp);
        let names_flight = |tactics: &TacticsFile| {
            tactics.flee_below.is_given() || tactics.when.items().iter().any(|entry| entry.flee.is_given())
        };
        let anyone_does = side.members().iter().filter_map(|member| member.tactics.get()).any(names_flight);
        !(anyone_does || side.retreat_at.is_given() || side.retreat_after.is_given())
    }

    /// A camp's conduct together with the tactics that the side itself names.
    pub fn spell_out(&self, camp: Camp, conduct: Conduct) -> SpelledOut {
        let mut side = self.file.side_of(camp).clone();
        let has_exceptions = side.retreat_after.is_given()
            || side.tactics.get().is_some_and(|tactics| tactics.when.is_given())
            || side.fighter.items().iter().any(|fighter| fighter.tactics.is_given());
        side.fill_in(&conduct.keys());
        let tactics = side.tactics.get().expect("a conduct has tactics");
        let conduct = Conduct {
            target: tactics.target.get().copied().unwrap_or(conduct.target),
            defend: tactics.defend.get().copied().unwrap_or(conduct.defend),
            powers: tactics.powers.get().copied().unwrap_or(conduct.powers),
            flee_below: tactics.flee_below.map(|percent| percent.0).unwrap_or(conduct.flee_below),
            retreat_at: side.retreat_at.map(|percent| percent.0),
            runs: conduct.runs && tactics.when.items().iter().any(|entry| entry.flee.is_given()),
            ..conduct
        };
        let toml = inline_toml(&json!({ "tactics": tactics.write(), "retreat_at": conduct.retreat_at }));
        SpelledOut { conduct, has_exceptions, toml }
    }

    /// This scenario with some camps at a level of play, whatever tactics they name.
    pub fn with_play(&self, applies: impl Fn(Camp) -> bool, play: Play) -> Self {
        let mut file = self.file.clone();
        file.camps_mut().filter(|(camp, _)| applies(*camp)).for_each(|(_, side)| side.play_only(play));
        self.with_file(file).expect("a scenario needs no tactics")
    }

    /// This scenario with each `play` written out as tactics.
    pub fn with_conducts(&self, conducts: &[(Camp, Conduct)]) -> Self {
        let mut file = self.file.clone();
        for (camp, side) in file.camps_mut() {
            if std::mem::take(&mut side.play).get() == Some(&Play::Careless) {
                side.be_careless(self.scenario.side(camp));
            }
            conducts.iter().filter(|(own, _)| *own == camp).for_each(|(_, conduct)| side.fill_in(&conduct.keys()));
        }
        self.with_file(file).expect("play names only weapons that fighters have")
    }
}
