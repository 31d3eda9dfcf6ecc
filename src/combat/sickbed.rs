//! A patient's clock: bleeding, care and a coma, from one thing that happens to the next.
//!
//! It stops at each roll against the coma, so that the vector kernel can make a graph of it.

use super::patient::{NEVER, Wounds};
use super::{Course, Death, Event, LAST_MINUTE, Observer, Patient, Treated, Treatment};
use crate::notation::Minutes;
use crate::rules::{ComaRolls, Rules};

const HOUR: u32 = Minutes::HOUR.0;

/// How far a coma has run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coma {
    hours: i32,
    /// Since the last full hour, when a rest ended in the middle of one.
    minutes: u32,
    /// A bit for each of the latest rolls that still count, set for a success.
    rolls: u8,
}

/// What does not change over a patient's course.
#[derive(Clone, Copy)]
pub struct Ward<'a> {
    pub rules: &'a Rules,
    pub care: &'a Treatment,
    pub until: Minutes,
}

#[derive(Clone, Copy, Debug)]
pub enum Next {
    /// A d100 at or under this succeeds.
    Roll {
        chance: i32,
    },
    Over(Course),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sickbed {
    pub patient: Patient,
    minute: u32,
    /// The next full hour of the coma, and the next point lost to slowed wounds.
    roll_at: u32,
    seep_at: u32,
    /// This hour's rolls still to come, and their chance.
    rolls_left: u8,
    chance: i32,
}

impl Sickbed {
    #[inline(always)]
    pub fn new(patient: Patient) -> Self {
        let roll_at = if patient.hp <= 0 { HOUR - patient.coma.minutes } else { NEVER };
        let seep_at = if patient.wounds.slowed > 0 { HOUR } else { NEVER };
        Self { patient, minute: 0, roll_at, seep_at, rolls_left: 0, chance: 0 }
    }

    #[inline(always)]
    pub fn begin(&mut self, ward: Ward<'_>, observer: &mut impl Observer) -> Next {
        self.pass_minute(ward, observer).unwrap_or_else(|| self.go_on(ward, observer))
    }

    #[inline(always)]
    pub fn after_roll(&mut self, ward: Ward<'_>, succeeds: bool, observer: &mut impl Observer) -> Next {
        let coma = &mut self.patient.coma;
        (coma.rolls, self.rolls_left) = (coma.rolls << 1 | u8::from(succeeds), self.rolls_left - 1);
        if self.rolls_left > 0 {
            return Next::Roll { chance: self.chance };
        }
        let wakes = coma.rolls.count_ones() >= 2;
        self.end_hour(wakes, observer).unwrap_or_else(|| self.go_on(ward, observer))
    }

    #[inline(always)]
    pub(super) fn tell(&self, step: Treated, observer: &mut impl Observer) {
        observer.see(Event::Treated { fighter: self.patient.fighter, minute: Minutes(self.minute), step });
    }

    #[inline(always)]
    fn die(&self, death: Death, observer: &mut impl Observer) -> Next {
        self.tell(Treated::Dies(death), observer);
        Next::Over(Course::Dead(death))
    }

    /// Runs the clock on from a minute that is over.
    #[inline(always)]
    fn go_on(&mut self, ward: Ward<'_>, observer: &mut impl Observer) -> Next {
        loop {
            let next = if self.patient.wounds.each_minute() > 0 {
                self.minute + 1
            } else if self.seep_at != NEVER && ward.care.level_at > self.minute {
                self.roll_at.min(self.seep_at).min(ward.care.level_at)
            } else {
                self.roll_at.min(self.seep_at)
            };
            if next == NEVER {
                return Next::Over(Course::Stable(Minutes(self.minute)));
            }
            if next > LAST_MINUTE.0 && ward.until >= LAST_MINUTE {
                self.minute = LAST_MINUTE.0;
                return self.die(if self.patient.hp <= 0 { Death::Coma } else { Death::Bleeding }, observer);
            }
            if next > ward.until.0 {
                self.patient.coma.minutes = if self.roll_at == NEVER { 0 } else { ward.until.0 + HOUR - self.roll_at };
                return Next::Over(Course::Unstable);
            }
            self.minute = next;
            self.patient.hp -= self.patient.wounds.each_minute();
            if let Some(next) = self.pass_minute(ward, observer) {
                return next;
            }
        }
    }

    /// All that follows a minute's bleeding. Gives `None` unless the clock stops.
    #[inline(always)]
    fn pass_minute(&mut self, Ward { rules, care, .. }: Ward<'_>, observer: &mut impl Observer) -> Option<Next> {
        let minute = self.minute;
        if minute == self.seep_at {
            (self.patient.hp, self.seep_at) = (self.patient.hp - self.patient.wounds.slowed, minute + HOUR);
        }
        let hp = self.patient.hp;
        if hp < -self.patient.pe {
            return Some(self.die(Death::Bleeding, observer));
        }
        if hp <= 0 && self.roll_at == NEVER {
            self.tell(Treated::SinksIntoComa, observer);
            (self.patient.coma, self.roll_at) = (Coma::default(), minute + HOUR);
        }
        if minute == care.first_aid_at && self.patient.wounds.each_minute() > 0 {
            self.tell(Treated::FirstAid { hp }, observer);
            self.patient.wounds = self.patient.wounds.after_first_aid();
            self.seep_at = if self.patient.wounds.slowed > 0 { minute + HOUR } else { NEVER };
        }
        if minute == care.level_at && care.level.is_professional() && self.patient.wounds != Wounds::default() {
            self.tell(Treated::Care { hp }, observer);
            (self.patient.wounds, self.seep_at) = (Wounds::default(), NEVER);
        }
        if minute != self.roll_at {
            return None;
        }
        let coma = &mut self.patient.coma;
        coma.hours += 1;
        if !care.has_rolls {
            return self.end_hour(false, observer);
        }
        let (rolls, kept) = match rules.coma_rolls {
            ComaRolls::ThreePerHour => (3, 0),
            ComaRolls::OnePerHour => (1, if coma.hours % 3 == 1 { 0 } else { 0b11 }),
            ComaRolls::Rolling => (1, 0b11),
        };
        (coma.rolls, self.rolls_left) = (coma.rolls & kept, rolls);
        self.chance = care.chance(rules, minute) + rules.coma_bonuses.at(self.patient.pe);
        Some(Next::Roll { chance: self.chance })
    }

    #[inline(always)]
    fn end_hour(&mut self, wakes: bool, observer: &mut impl Observer) -> Option<Next> {
        if wakes {
            self.tell(Treated::Wakes, observer);
            (self.patient.hp, self.patient.coma, self.roll_at) = (1, Coma::default(), NEVER);
        } else if self.patient.coma.hours >= self.patient.pe {
            return Some(self.die(Death::Coma, observer));
        } else {
            self.roll_at += HOUR;
        }
        None
    }
}
