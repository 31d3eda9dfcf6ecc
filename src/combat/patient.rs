//! One patient's course after a fight: bleeding, a coma, and recovery.

use super::{Care, Event, Observer, Treated, Wound};
use crate::dice::{Roll, Roller};
use crate::notation::Minutes;
use crate::rules::{CareLevel, ComaRolls, Rules};

/// One still in a coma or bleeding after this long counts as dead.
pub const LAST_MINUTE: Minutes = Minutes(30 * Minutes::DAY.0);
const HOUR: u32 = Minutes::HOUR.0;
const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wounds {
    has_minor: bool,
    major: i32,
    /// Major wounds that first aid has slowed to a point an hour.
    slowed: i32,
}

impl Wounds {
    pub fn open(&mut self, wound: Wound) {
        self.has_minor |= wound == Wound::Minor;
        self.major += i32::from(wound == Wound::Major);
    }

    #[inline]
    pub fn each_minute(&self) -> i32 {
        self.major + i32::from(self.has_minor)
    }
}

/// How far a coma has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coma {
    hours: i32,
    /// Since the last full hour, when a rest ended in the middle of one.
    minutes: u32,
    /// A bit for each of the latest rolls that still count, set for a success.
    rolls: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Death {
    InFight,
    Bleeding,
    Coma,
}

/// How one fighter came out of a fight and the care after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub is_down: bool,
    pub has_fled: bool,
    pub death: Option<Death>,
    /// In S.D.C. points.
    pub armor_lost: u32,
    pub shots: u32,
    pub injuries: [u32; 2],
    /// `None` for the dead, for M.D.C. creatures, and before a day's last fight.
    pub recovery_days: Option<u32>,
}

/// The care that one patient gets, with times in minutes from the end of the fight.
#[derive(Clone, Copy, Debug)]
pub struct Treatment {
    pub(super) first_aid_at: u32,
    level_at: u32,
    level: CareLevel,
    level_chance: i32,
    has_rolls: bool,
}

impl Treatment {
    pub fn new(rules: &Rules, care: &Care, first_aid: Option<Minutes>, is_beaten: bool) -> Self {
        let is_abandoned = is_beaten && care.abandoned_if_beaten;
        let at = |time: Option<Minutes>| time.filter(|_| !is_abandoned).map_or(NEVER, |time| time.0);
        let level_at = at(care.after.0);
        Self {
            first_aid_at: at(first_aid).min(if care.level >= CareLevel::FirstAid { level_at } else { NEVER }),
            level_at,
            level: care.level,
            level_chance: care.chance.unwrap_or(rules.care_chance(care.level)),
            has_rolls: !is_abandoned,
        }
    }

    pub fn is_professional(&self) -> bool {
        self.level.is_professional() && self.level_at != NEVER
    }

    /// The best chance that has arrived by a minute.
    #[inline]
    fn chance(&self, rules: &Rules, minute: u32) -> i32 {
        // `care.chance` replaces its level's figure, so that figure must not return by another way.
        let figure = |level: CareLevel| {
            if level == self.level && minute >= self.level_at { 0 } else { rules.care_chance(level) }
        };
        let first_aid = if minute >= self.first_aid_at { figure(CareLevel::FirstAid) } else { 0 };
        figure(CareLevel::Untrained).max(first_aid).max(if minute >= self.level_at { self.level_chance } else { 0 })
    }
}

/// A living fighter of flesh and blood, after a fight.
#[derive(Clone, Copy, Debug)]
pub struct Patient {
    pub fighter: usize,
    pub hp: i32,
    pub pe: i32,
    pub wounds: Wounds,
    pub coma: Coma,
}

/// Where a patient's course stands when the time is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Course {
    /// Awake and not bleeding since this minute.
    Stable(Minutes),
    Unstable,
    Dead(Death),
}

impl Patient {
    /// Runs the clock from one thing that happens to the next, up to `until`.
    #[inline]
    pub fn convalesce(
        &mut self,
        rules: &Rules,
        care: &Treatment,
        until: Minutes,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Course {
        let fighter = self.fighter;
        let mut minute = 0;
        let mut roll_at = if self.hp <= 0 { HOUR - self.coma.minutes } else { NEVER };
        let mut seep_at = if self.wounds.slowed > 0 { HOUR } else { NEVER };
        loop {
            let mut tell = |step: Treated| observer.see(Event::Treated { fighter, minute: Minutes(minute), step });
            if minute > 0 {
                self.hp -= self.wounds.each_minute();
            }
            if minute == seep_at {
                (self.hp, seep_at) = (self.hp - self.wounds.slowed, minute + HOUR);
            }
            if self.hp < -self.pe {
                tell(Treated::Dies(Death::Bleeding));
                return Course::Dead(Death::Bleeding);
            }
            if self.hp <= 0 && roll_at == NEVER {
                tell(Treated::SinksIntoComa);
                (self.coma, roll_at) = (Coma::default(), minute + HOUR);
            }
            if minute == care.first_aid_at && self.wounds.each_minute() > 0 {
                tell(Treated::FirstAid { hp: self.hp });
                self.wounds = Wounds { has_minor: false, major: 0, slowed: self.wounds.slowed + self.wounds.major };
                seep_at = if self.wounds.slowed > 0 { minute + HOUR } else { NEVER };
            }
            if minute == care.level_at && care.level.is_professional() && self.wounds != Wounds::default() {
                tell(Treated::Care { hp: self.hp });
                (self.wounds, seep_at) = (Wounds::default(), NEVER);
            }
            if minute == roll_at {
                self.coma.hours += 1;
                let chance = care.chance(rules, minute) + rules.coma_bonuses.at(self.pe);
                if care.has_rolls && self.rolls_against_coma(rules.coma_rolls, chance, dice, &mut tell) {
                    tell(Treated::Wakes);
                    (self.hp, self.coma, roll_at) = (1, Coma::default(), NEVER);
                } else if self.coma.hours >= self.pe {
                    tell(Treated::Dies(Death::Coma));
                    return Course::Dead(Death::Coma);
                } else {
                    roll_at += HOUR;
                }
            }

            let next = if self.wounds.each_minute() > 0 {
                minute + 1
            } else if seep_at != NEVER && care.level_at > minute {
                roll_at.min(seep_at).min(care.level_at)
            } else {
                roll_at.min(seep_at)
            };
            if next == NEVER {
                return Course::Stable(Minutes(minute));
            }
            if next > LAST_MINUTE.0 && until >= LAST_MINUTE {
                let death = if self.hp <= 0 { Death::Coma } else { Death::Bleeding };
                observer.see(Event::Treated { fighter, minute: LAST_MINUTE, step: Treated::Dies(death) });
                return Course::Dead(death);
            }
            if next > until.0 {
                self.coma.minutes = if roll_at == NEVER { 0 } else { until.0 + HOUR - roll_at };
                return Course::Unstable;
            }
            minute = next;
        }
    }

    /// An hour's rolls. Returns whether they wake the patient.
    #[inline]
    fn rolls_against_coma(
        &mut self,
        counting: ComaRolls,
        chance: i32,
        dice: &mut impl Roller,
        tell: &mut impl FnMut(Treated),
    ) -> bool {
        let (rolls, kept) = match counting {
            ComaRolls::ThreePerHour => (3, 0),
            ComaRolls::OnePerHour => (1, if self.coma.hours % 3 == 1 { 0 } else { 0b11 }),
            ComaRolls::Rolling => (1, 0b11),
        };
        self.coma.rolls &= kept;
        for _ in 0..rolls {
            let roll = dice.die(self.fighter, Roll::Coma, 100);
            tell(Treated::ComaRoll { roll, chance });
            self.coma.rolls = self.coma.rolls << 1 | u8::from(roll <= chance);
        }
        self.coma.rolls.count_ones() >= 2
    }

    /// The whole course after a last fight: the days of recovery, or the death.
    /// `injury_days` is the longest that any of its injuries takes to heal.
    #[inline]
    pub fn recover(
        mut self,
        rules: &Rules,
        care: &Treatment,
        [hp_most, sdc_lost, injury_days]: [u32; 3],
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Result<u32, Death> {
        if (self.hp <= 0 || self.wounds != Wounds::default())
            && let Course::Dead(death) = self.convalesce(rules, care, LAST_MINUTE, dice, observer)
        {
            return Err(death);
        }
        let days = rules.healing(care.is_professional()).days(hp_most - self.hp as u32, sdc_lost).max(injury_days);
        observer.see(Event::Recovers { fighter: self.fighter, days });
        Ok(days)
    }
}
