//! A fighter as written into a checked one, with defaults filled in.

use super::fighter_file::{ArmorFile, FighterFile, TacticsFile, WeaponFile};
use super::tags::with_library_name;
use crate::combat::{Armor, Body, CastField, Defend, Fighter, RolledChange, Tactics, Targeting, Weapon, When, Wound};
use crate::dice::Dice;
use crate::ids::WeaponId;
use crate::input::{Name, Place, Problems, Record, Slot};
use crate::limits;
use crate::notation::{Count, Damage, Flag, Supply, Unit};
use crate::rules::Mount;
use crate::words::{choose_from, quoted};

pub(super) fn number<const MIN: i32, const MAX: i32>(slot: &Slot<Count<MIN, MAX>>) -> Option<i32> {
    slot.map(|count| count.0)
}

pub(super) fn is_set(slot: &Slot<Flag>) -> bool {
    slot.get() == Some(&Flag(true))
}

/// Checks a side's entries, and gives each a name for each of its copies.
pub fn check_fighters(files: &[FighterFile], problems: &mut Problems) -> Option<Vec<(Fighter, Vec<String>)>> {
    let mut taken: std::collections::HashSet<String> = Default::default();
    let mut fighters: Vec<Option<(Fighter, Vec<String>)>> = Vec::new();
    for file in files {
        let count = number(&file.count).unwrap_or(1);
        let names = file.name.required(&file.place, "name", problems).map(|Name(name)| match count {
            1 => vec![name.clone()],
            _ => (1..=count).map(|copy| format!("{name} {copy}")).collect(),
        });
        if let Some(repeated) = names.iter().flatten().find(|&name| !taken.insert(name.clone())) {
            let message = format!("two fighters on this side are called {}", quoted(repeated));
            problems.add(&file.place, message, "rename one, or use one entry with count = 2");
        }
        if taken.len() > limits::FIGHTERS_A_SIDE as usize {
            let message = format!("this side is over the limit of {} fighters", limits::FIGHTERS_A_SIDE);
            problems.add(file.count.place().unwrap_or(&file.place), message, "lower a count");
            return None;
        }
        fighters.push(fighter(file, problems).zip(names));
    }
    fighters.into_iter().collect()
}

pub(super) fn fighter(file: &FighterFile, problems: &mut Problems) -> Option<Fighter> {
    let body = body(file, problems);
    let armor = file.armor.get().map(|file| armor(file, problems));
    let weapons = weapons(file, problems);
    let tactics = tactics(file, problems);
    let cast_field = file.cast_field.get().map(|field| {
        let (mdc, rounds) = (
            field.mdc.required(&field.place, "mdc", problems),
            field.rounds.required(&field.place, "rounds", problems),
        );
        let [actions, uses] = [number(&field.actions), number(&field.uses)].map(|figure| figure.unwrap_or(1) as u8);
        Some(CastField { mdc: mdc?.0, rounds: rounds?.0 as u32, actions, uses })
    });
    let gunnery = file.gunnery.get().map(|gunnery| {
        let skill = gunnery.skill.required(&gunnery.place, "skill", problems);
        Some((skill?.0.clone(), gunnery.level.required(&gunnery.place, "level", problems)?.0))
    });
    let bonus = |slot| number(slot).unwrap_or(0);
    Some(Fighter {
        tags: with_library_name(&file.tags, &file.library_name),
        attacks: number(&file.attacks).unwrap_or(4),
        initiative: bonus(&file.initiative),
        strike: bonus(&file.strike),
        ranged_strike: bonus(&file.ranged_strike),
        parry: bonus(&file.parry),
        dodge: bonus(&file.dodge),
        auto_dodge: number(&file.auto_dodge),
        gunfire_dodge: number(&file.gunfire_dodge),
        roll_with_impact: bonus(&file.roll_with_impact),
        is_trained: file.trained.get() != Some(&Flag(false)),
        critical: number(&file.critical),
        damage_bonus: bonus(&file.damage_bonus),
        pe: number(&file.pe).unwrap_or(10),
        pp: number(&file.pp).unwrap_or(10),
        ps: number(&file.ps).unwrap_or(10),
        spd: number(&file.spd).unwrap_or(10),
        body: body?,
        force_field: number(&file.force_field).unwrap_or(0),
        cast_field: cast_field.flatten(),
        armor: armor.flatten(),
        first_aid: file.first_aid.map(|skill| skill.0),
        is_operator: is_set(&file.operator),
        gunnery: gunnery.flatten(),
        horror_factor: number(&file.horror_factor),
        horror_save: bonus(&file.horror_save),
        arrives: number(&file.arrives).unwrap_or(1) as u32,
        weapons: weapons?.into(),
        tactics,
    })
}

/// Reports a starting figure that is over its maximum.
fn within(left: Option<(i64, &Place)>, most: i64, key: &str, problems: &mut Problems) {
    if let Some((left, place)) = left.filter(|&(left, _)| left > most) {
        problems.add(
            place,
            format!("{key} is {left}, more than the full {most}"),
            format!("lower it to {most} or less"),
        );
    }
}

fn found<const MIN: i32, const MAX: i32>(slot: &Slot<Count<MIN, MAX>>) -> Option<(i64, &Place)> {
    slot.found().map(|(count, place)| (count.0.into(), place))
}

fn body(file: &FighterFile, problems: &mut Problems) -> Option<Body> {
    let is_creature = file.mdc.is_given();
    let strays: &[(&str, Option<&Place>)] = match is_creature {
        true => &[
            ("hp", file.hp.place()),
            ("sdc", file.sdc.place()),
            ("hp_left", file.hp_left.place()),
            ("sdc_left", file.sdc_left.place()),
        ],
        false => &[("regenerates", file.regenerates.place()), ("mdc_left", file.mdc_left.place())],
    };
    for (key, place) in strays.iter().filter_map(|(key, place)| Some((key, (*place)?))) {
        match is_creature {
            true => problems.add(
                place,
                format!("an M.D.C. creature has no {key}"),
                "remove it, or if the M.D.C. is armor write armor = { mdc = ... }",
            ),
            false => problems.add(
                place,
                format!("{key} is only for M.D.C. creatures"),
                "remove it, or give mdc in place of hp",
            ),
        }
    }
    if !is_creature && !file.hp.is_given() {
        problems.add(&file.place, "this fighter has no Hit Points", "add hp = 20, or mdc = 100 for an M.D.C. creature");
    }
    let (unit, hp, place, left, key) = match is_creature {
        true => (Unit::Mega, file.mdc.get()?.0.clone(), file.mdc.place()?, &file.mdc_left, "mdc_left"),
        false => (Unit::Sdc, file.hp.get()?.0.clone(), file.hp.place()?, &file.hp_left, "hp_left"),
    };
    if hp.min() < 1 {
        problems.add(place, format!("a fighter with {hp} points could start the fight down"), "give it at least 1");
    }
    let sdc = file.sdc.map(|sdc| sdc.0.clone()).unwrap_or_else(|| Dice::fixed(0));
    within(found(left), hp.max(), key, problems);
    within(found(&file.sdc_left), sdc.max(), "sdc_left", problems);
    Some(Body {
        unit,
        hp,
        sdc,
        hp_left: number(left),
        sdc_left: number(&file.sdc_left),
        hp_change: RolledChange::default(),
        sdc_change: RolledChange::default(),
        regenerates: file.regenerates.map(|dice| dice.0.clone()),
    })
}

fn armor(file: &ArmorFile, problems: &mut Problems) -> Option<Armor> {
    if file.given().is_empty() {
        return None;
    }
    let (unit, points) = match (file.mdc.is_given(), file.sdc.is_given()) {
        (true, false) => (Unit::Mega, &file.mdc.get()?.0),
        (false, true) => (Unit::Sdc, &file.sdc.get()?.0),
        _ => {
            problems.add(
                &file.place,
                "armor needs either mdc or sdc",
                "write armor = { mdc = 80 } or armor = { sdc = 60, ar = 14 }",
            );
            return None;
        }
    };
    let Some(points) = points.as_fixed() else {
        problems.add(&file.place, "armor cannot be rolled", "give its points as a number");
        return None;
    };
    if let Some(place) = file.ar.place().filter(|_| unit == Unit::Mega) {
        problems.add(
            place,
            "M.D.C. armor has no fixed rating",
            "remove ar; the layer worn-armor rates it by its damage",
        );
    }
    within(found(&file.left), points.into(), "left", problems);
    Some(Armor {
        unit,
        points,
        left: number(&file.left).unwrap_or(points),
        rating: number(&file.ar),
        head: number(&file.head).unwrap_or(0),
    })
}

pub(super) fn weapon_name(file: &WeaponFile, index: usize) -> String {
    file.name.map(Name::to_string).unwrap_or_else(|| format!("Weapon {}", index + 1))
}

fn weapons(file: &FighterFile, problems: &mut Problems) -> Option<Vec<Weapon>> {
    let files = file.weapon.items();
    if files.len() > limits::WEAPONS {
        problems.add(
            &file.place,
            format!("this fighter is over the limit of {} weapons", limits::WEAPONS),
            "remove some",
        );
        return None;
    }
    let mut weapons: Vec<Option<Weapon>> = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let name = weapon_name(file, index);
        if (0..index).any(|earlier| weapon_name(&files[earlier], earlier).to_lowercase() == name.to_lowercase()) {
            problems.add(
                &file.place,
                format!("two of this fighter's weapons are called {}", quoted(&name)),
                "rename one",
            );
        }
        weapons.push(weapon(file, name, problems));
    }
    weapons.into_iter().collect()
}

fn weapon(file: &WeaponFile, name: String, problems: &mut Problems) -> Option<Weapon> {
    let supply = |slot: &Slot<Supply>| slot.get().and_then(|supply| supply.0);
    let range = file.range.get().and_then(|range| range.0);
    let payload = supply(&file.payload);
    let [damage, pulse, burst] = [&file.damage, &file.pulse, &file.burst].map(|slot| damage(file, slot, problems));
    let weapon = Weapon {
        name,
        tags: with_library_name(&file.tags, &file.library_name),
        damage,
        pulse: pulse.map(|damage| (damage, number(&file.pulse_shots).unwrap_or(3) as u32)),
        burst: burst.map(|damage| (damage, number(&file.burst_shots).unwrap_or(1) as u32)),
        range,
        payload,
        loaded: supply(&file.loaded).or(payload),
        clips: supply(&file.clips),
        is_eclip: file.rechargeable.map(|flag| flag.0).unwrap_or_else(|| {
            let is_mega = file.damage.get().or(file.pulse.get()).is_some_and(|damage| damage.unit == Unit::Mega);
            is_mega && !file.blast.is_given() && !file.volley.is_given() && file.mount.get() != Some(&Mount::Missile)
        }),
        strike: number(&file.strike).unwrap_or(0),
        is_automatic: is_set(&file.automatic),
        mount: file.mount.get().copied().unwrap_or(Mount::Hand),
        linked: number(&file.linked).unwrap_or(1) as u32,
        critical: number(&file.critical),
        wound: file.wound.get().copied().unwrap_or(if range.is_some() { Wound::Major } else { Wound::Minor }),
        weight: file.weight.get().copied().unwrap_or_default(),
        d8_for_d10: is_set(&file.d8_for_d10),
        blast: file.blast.get().copied(),
        volley: number(&file.volley).unwrap_or(1) as u32,
        is_blunt: is_set(&file.blunt),
        is_paired: is_set(&file.paired),
    };
    check_weapon(file, &weapon, problems);
    Some(match range {
        Some(_) => weapon,
        // `rangeless_guns` warns of these.
        None => Weapon { pulse: None, burst: None, payload: None, loaded: None, clips: None, ..weapon },
    })
}

fn damage(weapon: &WeaponFile, slot: &Slot<Damage>, problems: &mut Problems) -> Option<Damage> {
    let (damage, place) = slot.found()?;
    if !is_set(&weapon.exploding) {
        return Some(damage.clone());
    }
    let dice = damage
        .dice
        .exploding()
        .map_err(|cause| problems.add(place, format!("exploding, this damage {cause}"), "use fewer dice"));
    Some(Damage { dice: dice.ok()?, unit: damage.unit })
}

/// Refuses keys that contradict each other, or that would do nothing.
fn check_weapon(file: &WeaponFile, weapon: &Weapon, problems: &mut Problems) {
    let mut refuse = |place: Option<&Place>, is_faulty: bool, message: &str, remedy: &str| {
        if let Some(place) = place.filter(|_| is_faulty) {
            problems.add(place, message, remedy);
        }
    };
    let has_dice = file.damage.is_given() || file.pulse.is_given() || file.burst.is_given();
    refuse(
        Some(&file.place),
        !has_dice,
        "this weapon has no damage",
        "add damage = \"3D6 M.D.\", or from = a library weapon",
    );

    // A key that could not be read has been reported; what follows from it is not a second fault.
    let is_melee = weapon.range.is_none() && file.range.get().is_some() == file.range.is_given();
    let is_unlimited = weapon.payload.is_none() && file.payload.get().is_some() == file.payload.is_given();
    let gun_keys = [
        ("pulse", file.pulse.place().filter(|_| !file.damage.is_given())),
        ("burst", file.burst.place().filter(|_| !file.damage.is_given())),
        ("automatic", file.automatic.place().filter(|_| weapon.is_automatic)),
        ("volley", file.volley.place().filter(|_| weapon.volley > 1)),
    ];
    for (key, place) in gun_keys {
        refuse(
            place,
            is_melee,
            &format!("a weapon with no range is for melee, so it has no {key}"),
            "add its range, or remove this key",
        );
    }
    refuse(
        file.paired.place(),
        weapon.is_paired && weapon.range.is_some(),
        "only melee weapons are paired",
        "use linked = 2 for guns",
    );
    refuse(
        file.pulse_shots.place(),
        !file.pulse.is_given(),
        "pulse_shots does nothing without pulse",
        "add pulse = its dice",
    );
    refuse(
        file.burst_shots.place(),
        !file.burst.is_given(),
        "burst_shots does nothing without burst",
        "add burst = its dice",
    );
    refuse(
        file.automatic.place(),
        weapon.is_automatic && is_unlimited && !is_melee,
        "an automatic weapon needs a payload",
        "add payload = the shots in its clip",
    );
    refuse(
        file.loaded.place(),
        is_unlimited && weapon.loaded.is_some(),
        "loaded does nothing without a payload",
        "add payload = the shots in its clip",
    );

    if let Some(payload) = weapon.payload {
        let needs = [weapon.pulse.as_ref(), weapon.burst.as_ref()]
            .into_iter()
            .flatten()
            .map(|(_, shots)| *shots)
            .fold(weapon.volley, u32::max);
        refuse(
            file.payload.place(),
            payload < needs,
            &format!("a payload of {payload} is too small for an attack of {needs}"),
            "raise it",
        );
        refuse(file.loaded.place(), weapon.loaded > Some(payload), "loaded is more than the payload", "lower it");
        let message = format!("an automatic weapon's payload is over the limit of {}", limits::SHOTS_AN_ATTACK);
        refuse(
            file.payload.place(),
            weapon.is_automatic && payload > limits::SHOTS_AN_ATTACK as u32,
            &message,
            "lower it",
        );
    }
    let [pulse, burst] = [&weapon.pulse, &weapon.burst].map(|shot| shot.as_ref().map(|(damage, _)| damage));
    let all = [(&file.damage, weapon.damage.as_ref(), weapon.volley), (&file.pulse, pulse, 1), (&file.burst, burst, 1)];
    for (slot, damage, missiles) in all {
        if let Some(Err(cause)) = damage.map(|damage| damage.dice.repeated(weapon.linked * missiles)) {
            refuse(slot.place(), true, &format!("with linked and volley, this damage {cause}"), "use fewer dice");
        }
    }
}

fn tactics(fighter: &FighterFile, problems: &mut Problems) -> Tactics {
    let none = TacticsFile::empty(&fighter.place);
    let file = fighter.tactics.get().unwrap_or(&none);
    let names: Vec<String> =
        fighter.weapon.items().iter().enumerate().map(|(index, weapon)| weapon_name(weapon, index)).collect();
    let weapon = file.weapon.found().and_then(|(named, place)| {
        let Name(named) = named.0.as_ref()?;
        let index = names.iter().position(|name| name.to_lowercase() == named.to_lowercase());
        if index.is_none() {
            problems.add(
                place,
                format!("this fighter has no weapon called {}", quoted(named)),
                choose_from(named, &names),
            );
        }
        index.map(WeaponId::new)
    });
    Tactics {
        weapon,
        shot: file.shot.get().and_then(|shot| shot.0),
        actions: number(&file.actions),
        defend: file.defend.get().copied().unwrap_or(Defend::Auto),
        target: file.target.get().copied().unwrap_or(Targeting::Spread),
        flee_below: file.flee_below.map(|percent| percent.0).unwrap_or(0),
        roll_with_impact: file.roll_with_impact.get().copied().unwrap_or(When::Auto),
        cast: file.cast.get().copied().unwrap_or(When::Auto),
    }
}
