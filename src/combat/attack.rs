//! Every way in which a fighter can attack, with the rules' tables already looked up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Fighter, Points, Weapon, Wound};
use crate::dice::{D10, Dice, Distribution};
use crate::notation::{Damage, Feet, Pounds, Unit};
use crate::rules::{Band, BurstMultipliers, Cell, LongRangeBurst, Rules, Shot, Training};

/// One shot of one weapon, at one cost, within one band of distance.
#[derive(Clone, Debug)]
pub struct Attack {
    pub weapon: usize,
    pub shot: Shot,
    /// It can be made from beyond this distance...
    pub beyond: Feet,
    /// ...up to this one.
    pub up_to: Feet,
    pub actions: u8,
    /// Whether `tactics.actions` allows this cell, and whether it is the one that a named shot uses.
    pub is_affordable: bool,
    pub is_preferred: bool,
    pub shots: u16,
    /// Strike rolls: more than one when linked weapons roll apart.
    pub rolls: u8,
    pub is_ranged: bool,
    /// From the weapon and gunnery; injuries that halve bonuses halve this too.
    pub bonus: i32,
    /// From the shot, the distance and the conditions.
    pub modifier: i32,
    pub target: i32,
    pub called_target: Option<i32>,
    pub critical: i32,
    pub natural_20_multiplier: i32,
    pub dodge_penalty: i32,
    pub can_be_dodged: bool,
    pub dice: Dice,
    pub totals: Arc<Distribution>,
    pub unit: Unit,
    pub burst_multiplier: i32,
    pub damage_percent: i32,
    pub blast: Option<Feet>,
    pub is_blunt: bool,
    pub wound: Wound,
    pub weight: Pounds,
}

/// A strike that hits unless it is defended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub natural: i32,
    pub total: i32,
    pub is_critical: bool,
    /// A called shot that made its target.
    pub is_to_head: bool,
    /// Of its damage.
    pub multiplier: i32,
}

impl Attack {
    /// `bonus` is all that is added to the die.
    #[inline(always)]
    pub fn hits(&self, natural: i32, bonus: i32) -> bool {
        (natural == 20) | (natural != 1) & (natural + bonus >= self.target)
    }

    /// What a roll is if it hits.
    #[inline(always)]
    pub fn as_hit(&self, natural: i32, bonus: i32) -> Hit {
        let (total, is_critical) = (natural + bonus, natural >= self.critical);
        Hit {
            natural,
            total,
            is_critical,
            is_to_head: self.called_target.is_some_and(|needed| natural == 20 || total >= needed),
            multiplier: if natural == 20 { self.natural_20_multiplier } else { 1 + i32::from(is_critical) },
        }
    }

    pub fn hit(&self, natural: i32, bonus: i32) -> Option<Hit> {
        self.hits(natural, bonus).then(|| self.as_hit(natural, bonus))
    }

    /// Whether its target may roll with the impact.
    #[inline(always)]
    pub fn has_impact(&self) -> bool {
        self.is_blunt || self.blast.is_some()
    }

    /// The dice with the damage bonus and the burst multiplier, in the attack's own unit.
    #[inline(always)]
    pub fn rolled_damage(&self, rolled: i32, damage_bonus: i32) -> Points {
        let bonus = if !self.is_ranged && self.unit == Unit::Sdc { damage_bonus } else { 0 };
        Points::from((rolled + bonus).max(0)) * Points::from(self.burst_multiplier)
    }

    #[inline(always)]
    pub fn at_range(&self, points: Points) -> Points {
        if self.damage_percent == 100 { points } else { points * Points::from(self.damage_percent) / 100 }
    }

    pub fn reaches(&self, distance: Feet) -> bool {
        self.beyond < distance && distance <= self.up_to
    }

    /// All of a fighter's attacks under some rules, by weapon, shot and band.
    pub fn all(fighter: &Fighter, rules: &Rules, conditions: i32) -> Vec<Self> {
        let skill = fighter.gunnery.as_ref().filter(|_| rules.gunnery);
        let training = skill.and_then(|(name, level)| Some(rules.gunnery_skill(name)?.at(*level))).unwrap_or_default();
        let mut armory =
            Armory { fighter, rules, training, conditions, totals: FxHashMap::default(), attacks: Vec::new() };
        for (index, weapon) in fighter.weapons.iter().enumerate() {
            for &shot in Shot::ALL {
                match weapon.range {
                    Some(range) => armory.add_ranged(index, shot, range),
                    None => armory.add_melee(index, shot),
                }
            }
        }
        armory.attacks
    }
}

struct Armory<'a> {
    fighter: &'a Fighter,
    rules: &'a Rules,
    training: Training,
    conditions: i32,
    totals: FxHashMap<(Dice, D10), Arc<Distribution>>,
    attacks: Vec<Attack>,
}

impl Armory<'_> {
    /// What melee and ranged attacks share; the rest is as for a plain melee strike.
    fn attack(&mut self, index: usize, shot: Shot, dice: Dice, unit: Unit) -> Attack {
        let weapon = &self.fighter.weapons[index];
        let d10 = match (self.rules.d10_zero, weapon.d8_for_d10 && weapon.range.is_none()) {
            (false, _) => D10::OneToTen,
            (true, false) => D10::ZeroToNine,
            (true, true) => D10::AsD8,
        };
        let totals =
            self.totals.entry((dice.clone(), d10)).or_insert_with(|| Arc::new(Distribution::reading(&dice, d10)));
        Attack {
            weapon: index,
            shot,
            beyond: Feet(-1),
            up_to: Feet::MELEE_REACH,
            actions: 1,
            is_affordable: true,
            is_preferred: true,
            shots: 0,
            rolls: 1,
            is_ranged: false,
            bonus: weapon.strike,
            modifier: 0,
            target: self.rules.melee_target,
            called_target: None,
            critical: weapon.critical.or(self.fighter.critical).unwrap_or(20),
            natural_20_multiplier: 2,
            dodge_penalty: 0,
            can_be_dodged: true,
            totals: Arc::clone(totals),
            dice,
            unit,
            burst_multiplier: 1,
            damage_percent: 100,
            blast: weapon.blast,
            is_blunt: weapon.is_blunt,
            wound: weapon.wound,
            weight: weapon.weight,
        }
    }

    fn add_melee(&mut self, index: usize, shot: Shot) {
        let weapon = &self.fighter.weapons[index];
        let Some(Damage { dice, unit }) = &weapon.damage else { return };
        let (dice, actions) = match shot {
            Shot::Strike => (Some(dice.clone()), 1),
            Shot::Paired if weapon.is_paired => (Some(dice.clone()), 1),
            Shot::Power if !dice.terms().is_empty() => (dice.with_double_dice().ok(), 2),
            _ => return,
        };
        if let Some(dice) = dice.and_then(|dice| dice.repeated(weapon.linked).ok()) {
            let is_affordable = self.fighter.tactics.actions.is_none_or(|most| i32::from(actions) <= most);
            let attack = Attack { actions, is_affordable, ..self.attack(index, shot, dice, *unit) };
            self.attacks.push(attack);
        }
    }

    fn add_ranged(&mut self, index: usize, shot: Shot, range: Feet) {
        let (fighter, rules, training) = (self.fighter, self.rules, self.training);
        let weapon = &fighter.weapons[index];
        let Some((damage, shots)) = damage_and_shots(weapon, shot) else { return };
        let missiles = if shot == Shot::Volley { weapon.volley } else { 1 };
        let is_halved = shot == Shot::Burst && rules.shots.halves_burst_strike && weapon.strike > 0;
        let aim = if matches!(shot, Shot::Aimed | Shot::Called | Shot::Pulse) { training.aim } else { 0 };
        let mut reached = Feet(-1);
        for (percent, band) in rules.shots.bands(weapon.mount) {
            let up_to = Feet((i64::from(range.0) * i64::from(*percent) / 100) as i32);
            let beyond = std::mem::replace(&mut reached, up_to);
            let (rolls, together) = if band.splits_linked { (weapon.linked, 1) } else { (1, weapon.linked) };
            // The scenario's checks have refused dice that would be over the limit here.
            let Ok(dice) = damage.dice.repeated(together * missiles) else { continue };
            let cells = band.cells(shot);
            let within = |cell: &&Cell| fighter.tactics.actions.is_none_or(|most| cell.actions <= most);
            let preferred = cells.iter().rfind(within).or(cells.first());
            for cell in cells.iter().filter(|_| beyond < up_to) {
                let attack = Attack {
                    beyond,
                    up_to,
                    actions: cell.actions as u8,
                    is_affordable: within(&cell),
                    is_preferred: Some(cell) == preferred,
                    shots: shots as u16,
                    rolls: rolls as u8,
                    is_ranged: true,
                    bonus: if is_halved { weapon.strike / 2 } else { weapon.strike } + training.strike + aim,
                    modifier: cell.modifier + self.conditions,
                    target: rules.ranged_target,
                    called_target: (shot == Shot::Called)
                        .then(|| training.called_target.unwrap_or(rules.called_target)),
                    critical: weapon.critical.or(training.critical).unwrap_or(20).min(training.critical.unwrap_or(20)),
                    natural_20_multiplier: training.natural_20_multiplier.unwrap_or(2),
                    dodge_penalty: if damage.unit == Unit::Mega {
                        training.md_dodge_penalty
                    } else {
                        training.sdc_dodge_penalty
                    },
                    can_be_dodged: missiles < 4,
                    burst_multiplier: self.burst_multiplier(shot, band),
                    damage_percent: band.damage_percent,
                    ..self.attack(index, shot, dice.clone(), damage.unit)
                };
                self.attacks.push(attack);
            }
        }
    }

    fn burst_multiplier(&self, shot: Shot, band: &Band) -> i32 {
        let BurstMultipliers { short, long, full } =
            self.training.burst_multipliers.unwrap_or(self.rules.burst_multipliers);
        let (own, next_smaller) = match shot {
            Shot::ShortBurst => (short, 1),
            Shot::LongBurst => (long, short),
            Shot::FullBurst => (full, long),
            _ => return 1,
        };
        match (band.weakens_bursts, self.rules.long_range_burst) {
            (false, _) => own,
            (true, LongRangeBurst::MinusOne) => (own - 1).max(1),
            (true, LongRangeBurst::StepDown) => next_smaller,
        }
    }
}

/// The damage of a shot and the ammunition that it uses, if the weapon can make it.
fn damage_and_shots(weapon: &Weapon, shot: Shot) -> Option<(&Damage, u32)> {
    let share = |percent: u32| Some((weapon.payload.filter(|_| weapon.is_automatic)? * percent).div_ceil(100));
    let shots = match shot {
        Shot::Single | Shot::Aimed | Shot::Called => 1,
        Shot::Pulse => return weapon.pulse.as_ref().map(|(damage, shots)| (damage, *shots)),
        Shot::Burst => return weapon.burst.as_ref().map(|(damage, shots)| (damage, *shots)),
        Shot::ShortBurst => share(20)?,
        Shot::LongBurst => share(50)?,
        Shot::FullBurst => share(100)?,
        Shot::Volley if weapon.volley > 1 => weapon.volley,
        Shot::Volley | Shot::Strike | Shot::Power | Shot::Paired => return None,
    };
    Some((weapon.damage.as_ref()?, shots))
}
