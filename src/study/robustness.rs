//! Repeating a comparison under each other reading of the rules.

use std::collections::BTreeSet;

use super::plan::check_size;
use super::{Group, Request, Role, Study};
use crate::combat::Defend;
use crate::input::{Field, Place, Result};
use crate::rules::{ComaRolls, LongRangeBurst, PenetrationRoll, SdcVsMdc, Stack};
use crate::stats::Interval;

/// Every value of each setting that rests on a ruling of ours.
fn rulings() -> Vec<(&'static str, &'static str)> {
    let mut rulings: Vec<(&str, &str)> = Vec::new();
    rulings.extend(PenetrationRoll::ALL.iter().map(|value| ("penetration_roll", value.name())));
    rulings.extend(SdcVsMdc::ALL.iter().map(|value| ("sdc_vs_mdc", value.name())));
    rulings.extend(["true", "false"].map(|value| ("last_point_stops_blow", value)));
    rulings.extend(LongRangeBurst::ALL.iter().map(|value| ("long_range_burst", value.name())));
    rulings.extend(ComaRolls::ALL.iter().map(|value| ("coma_rolls", value.name())));
    rulings
}

pub(super) fn with_readings(request: &Request, mut groups: Vec<Group>) -> Result<Vec<Group>> {
    check_size(request, groups.iter().map(|group| group.stacks.len()).sum::<usize>() * (rulings().len() + 3))?;
    let place = Place::named("--robust");
    for (scenario, document) in request.scenarios.iter().enumerate() {
        let stacks = request.stacks_of(scenario);
        for (key, value) in rulings() {
            let reread: Vec<Stack> =
                stacks.iter().map(|stack| stack.with_ruling(key, value, &place)).collect::<Result<_>>()?;
            if reread.iter().zip(&stacks).any(|(reread, stack)| reread.settings.write() != stack.settings.write()) {
                let setting = |cell: usize| stacks[cell].settings.write()[key].clone();
                let moot = (1..stacks.len()).filter(|&cell| setting(cell) != setting(0)).collect();
                let role = Role::Reading { name: format!("{key}={value}"), moot };
                groups.push(Group::new(scenario, document.clone(), reread, role)?);
            }
        }
        for (name, defend) in [("passive defense", Defend::Free), ("eager defense", Defend::Always)] {
            let changed = document.with_tactics(|_| true, &[("defend", defend.name())])?;
            let role = Role::Reading { name: name.to_owned(), moot: Vec::new() };
            groups.push(Group::new(scenario, changed, stacks.clone(), role)?);
        }
    }
    Ok(groups)
}

/// One difference under our own rulings and under every other reading.
pub struct Spread<'s> {
    pub own: Interval,
    pub readings: Vec<(&'s str, Interval)>,
}

impl Spread<'_> {
    fn all(&self) -> impl Iterator<Item = (&str, Interval)> {
        [("our rulings", self.own)].into_iter().chain(self.readings.iter().copied())
    }

    /// The readings with the least and the greatest difference.
    pub fn extremes(&self) -> [(&str, Interval); 2] {
        let pick = |sign: f64| {
            self.all().min_by(|a, b| (sign * a.1.value).total_cmp(&(sign * b.1.value))).unwrap_or(("", self.own))
        };
        [pick(1.0), pick(-1.0)]
    }

    /// Whether every reading's interval lies on the same side of zero.
    pub fn sign_holds(&self) -> bool {
        self.all().all(|(_, difference)| difference.low > 0.0)
            || self.all().all(|(_, difference)| difference.high < 0.0)
    }
}

impl Study {
    /// The readings that are left out for a cell, since they would switch off what it tests.
    pub fn moot_readings(&self, cell: usize) -> BTreeSet<&str> {
        let moot = self.groups.iter().filter_map(|group| match &group.role {
            Role::Reading { name, moot } if moot.contains(&cell) => Some(name.as_str()),
            _ => None,
        });
        moot.collect()
    }

    pub fn spread(&self, group: &Group, cell: usize, figure: usize) -> Option<Spread<'_>> {
        let readings =
            self.groups.iter().filter(|other| other.scenario == group.scenario).filter_map(|other| match &other.role {
                Role::Reading { name, moot } if !moot.contains(&cell) => {
                    Some((name.as_str(), other.difference(cell, figure)?))
                }
                _ => None,
            });
        Some(Spread { own: group.difference(cell, figure)?, readings: readings.collect() })
            .filter(|spread| !spread.readings.is_empty())
    }
}
