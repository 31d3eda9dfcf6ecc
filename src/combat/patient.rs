//! One patient's course after a fight: bleeding, a coma, and recovery.

use super::sickbed::{Coma, Next, Sickbed, Ward};
use super::{Care, Event, Observer, Treated, Wound};
use crate::dice::{Roll, Roller};
use crate::notation::Minutes;
use crate::rules::{CareLevel, Rules};

/// One still in a coma or bleeding after this long counts as dead.
pub const LAST_MINUTE: Minutes = Minutes(30 * Minutes::DAY.0);
pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Wounds {
    has_minor: bool,
    major: i32,
    /// Major wounds that first aid has slowed to a point an hour.
    pub(super) slowed: i32,
}

impl Wounds {
    pub fn open(&mut self, wound: Wound) {
        self.has_minor |= wound == Wound::Minor;
        self.major += i32::from(wound == Wound::Major);
    }

    pub(super) fn after_first_aid(self) -> Self {
        Self { has_minor: false, major: 0, slowed: self.slowed + self.major }
    }

    #[inline]
    pub fn each_minute(&self) -> i32 {
        self.major + i32::from(self.has_minor)
    }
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
    pub(super) level_at: u32,
    pub(super) level: CareLevel,
    level_chance: i32,
    pub(super) has_rolls: bool,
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

    #[inline]
    pub fn is_professional(&self) -> bool {
        self.level.is_professional() && self.level_at != NEVER
    }

    /// The best chance that has arrived by a minute.
    #[inline]
    pub(super) fn chance(&self, rules: &Rules, minute: u32) -> i32 {
        // `care.chance` replaces its level's figure, so that figure must not return by another way.
        let figure = |level: CareLevel| {
            if level == self.level && minute >= self.level_at { 0 } else { rules.care_chance(level) }
        };
        let first_aid = if minute >= self.first_aid_at { figure(CareLevel::FirstAid) } else { 0 };
        figure(CareLevel::Untrained).max(first_aid).max(if minute >= self.level_at { self.level_chance } else { 0 })
    }
}

/// A living fighter of flesh and blood, after a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// What a survivor must regain.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub hp_most: u32,
    pub sdc_lost: u32,
    /// The longest that any of its injuries takes to heal.
    pub injury_days: u32,
}

impl Needs {
    /// The days of recovery for one who is stable at `hp`.
    #[inline(always)]
    pub fn days(&self, rules: &Rules, care: &Treatment, hp: i32) -> u32 {
        rules.healing(care.is_professional()).days(self.hp_most - hp as u32, self.sdc_lost).max(self.injury_days)
    }
}

impl Patient {
    /// Whether it is awake and not bleeding.
    #[inline(always)]
    pub fn is_stable(&self) -> bool {
        self.hp > 0 && self.wounds == Wounds::default()
    }

    /// Plays the patient's course up to `until`.
    pub fn convalesce(
        &mut self,
        rules: &Rules,
        care: &Treatment,
        until: Minutes,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Course {
        let (mut bed, ward) = (Sickbed::new(*self), Ward { rules, care, until });
        let mut next = bed.begin(ward, observer);
        loop {
            match next {
                Next::Roll { chance } => {
                    let roll = dice.die(self.fighter, Roll::Coma, 100);
                    bed.tell(Treated::ComaRoll { roll, chance }, observer);
                    next = bed.after_roll(ward, roll <= chance, observer);
                }
                Next::Over(course) => {
                    *self = bed.patient;
                    return course;
                }
            }
        }
    }

    /// The whole course after a last fight: the days of recovery, or the death.
    #[inline(always)]
    pub fn recover(
        mut self,
        rules: &Rules,
        care: &Treatment,
        needs: Needs,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) -> Result<u32, Death> {
        if !self.is_stable()
            && let Course::Dead(death) = self.convalesce(rules, care, LAST_MINUTE, dice, observer)
        {
            return Err(death);
        }
        let days = needs.days(rules, care, self.hp);
        observer.see(Event::Recovers { fighter: self.fighter, days });
        Ok(days)
    }
}
