//! Levels of medical care, and rates of healing.

use crate::input::{choice, record};
use crate::notation::{Count, Percent};

choice! {
    /// Who treats the wounded.
    CareLevel {
        Untrained = "untrained" | "none",
        FirstAid = "first-aid",
        Nurse = "nurse" | "paramedic",
        Doctor = "doctor",
        Clinic = "clinic",
        Hospital = "hospital",
        MajorHospital = "major-hospital",
        Magic = "magic",
        Psionic = "psionic",
        Divine = "divine",
    }
}

impl CareLevel {
    pub fn is_professional(self) -> bool {
        self >= Self::Nurse
    }
}

record! {
    /// The chance of a roll against a coma under each level of care.
    CareChancesFile {
        /// Until any care arrives.
        untrained: Percent<0, 100>,
        /// With first aid.
        first_aid: Percent<0, 100>,
        /// With a nurse or paramedic.
        nurse | "paramedic": Percent<0, 100>,
        /// With a doctor in the field.
        doctor: Percent<0, 100>,
        /// In a clinic.
        clinic: Percent<0, 100>,
        /// In a hospital.
        hospital: Percent<0, 100>,
        /// In a major hospital.
        major_hospital: Percent<0, 100>,
        /// With magic healing.
        magic: Percent<0, 100>,
        /// With psionic healing.
        psionic: Percent<0, 100>,
        /// With a god's help.
        divine: Percent<0, 100>,
    }
}

impl CareChancesFile {
    /// In the order of `CareLevel::ALL`.
    pub(super) fn chances(&self) -> Option<Vec<i32>> {
        let levels = [
            &self.untrained,
            &self.first_aid,
            &self.nurse,
            &self.doctor,
            &self.clinic,
            &self.hospital,
            &self.major_hospital,
            &self.magic,
            &self.psionic,
            &self.divine,
        ];
        levels.iter().map(|level| level.map(|chance| chance.0)).collect()
    }
}

record! {
    /// Points regained each day under one kind of care.
    HealingRateFile {
        /// Hit Points a day.
        hp: Count<1, 1000>,
        /// S.D.C. a day.
        sdc: Count<1, 1000>,
        /// How many days pass before Hit Points return at the full rate.
        early_days: Count<0, 1000>,
        /// Hit Points on each of those days.
        early_hp: Count<1, 1000>,
    }
}

record! {
    /// Rates of healing.
    HealingFile {
        /// Without professional care.
        basic: HealingRateFile,
        /// If professional care ever arrives.
        professional: HealingRateFile,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Healing {
    hp: u32,
    sdc: u32,
    early_days: u32,
    early_hp: u32,
}

impl Healing {
    pub(super) fn new(file: &HealingRateFile) -> Option<Self> {
        Some(Self {
            hp: file.hp.get()?.0 as u32,
            sdc: file.sdc.get()?.0 as u32,
            early_days: file.early_days.get()?.0 as u32,
            early_hp: file.early_hp.get()?.0 as u32,
        })
    }

    /// The whole days that it takes to regain both.
    #[inline]
    pub fn days(&self, hp: u32, sdc: u32) -> u32 {
        // Most survivors lost nothing, and are spared the divisions.
        if hp | sdc == 0 {
            return 0;
        }
        let early = hp.min(self.early_days * self.early_hp);
        (early.div_ceil(self.early_hp) + (hp - early).div_ceil(self.hp)).max(sdc.div_ceil(self.sdc))
    }

    /// The Hit Points and S.D.C. regained in so many days.
    pub fn regained(&self, days: u32) -> (u32, u32) {
        let early = days.min(self.early_days);
        (early * self.early_hp + (days - early) * self.hp, days * self.sdc)
    }
}
