//! Repeating a comparison under each other reading of the rules.

use std::collections::BTreeSet;

use super::plan::check_size;
use super::{Group, Request, Role, Study, Style};
use crate::combat::Defend;
use crate::input::{Field, Place, Result};
use crate::rules::{ComaRolls, Layer, LongRangeBurst, PenetrationRoll, SdcVsMdc, Stack};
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

/// Layers for base rules that may be wrong, each with the setting or field that it changes.
const DOUBTS: [(&str, &str); 2] = [("lower-bursts", "burst_multipliers"), ("prowess-dodge", "gunfire_dodge")];

pub(super) fn with_readings(request: &Request, mut groups: Vec<Group>) -> Result<Vec<Group>> {
    check_size(
        request,
        groups.iter().map(|group| group.stacks.len()).sum::<usize>()
            * (rulings().len() + DOUBTS.len() + Style::FIGHTING.len() + 3),
    )?;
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
    // The rest come last, in the order of their releases, since older shards lack them.
    for (scenario, document) in request.scenarios.iter().enumerate() {
        for (name, key) in DOUBTS {
            if let Some((stacks, moot)) = doubting(&request.stacks_of(scenario), name, key)? {
                groups.push(Group::new(
                    scenario,
                    document.clone(),
                    stacks,
                    Role::Reading { name: name.to_owned(), moot },
                )?);
            }
        }
    }
    for (scenario, document) in request.scenarios.iter().enumerate() {
        for style in Style::FIGHTING {
            let role = Role::Reading { name: style.reading().to_owned(), moot: Vec::new() };
            groups.push(Group::new(scenario, style.of(document), request.stacks_of(scenario), role)?);
        }
    }
    Ok(groups)
}

/// The stacks with a layer of `DOUBTS` on top, and the cells of which that says nothing; `None` if all have it.
fn doubting(stacks: &[Stack], name: &str, key: &str) -> Result<Option<(Vec<Stack>, Vec<usize>)>> {
    let layer = Layer::built_in(name).expect("the layer is built in");
    let with_layer = |stack: &Stack| {
        let has_it = stack.formula_layers.iter().any(|own| own.name() == name);
        if has_it { Ok(stack.clone()) } else { stack.with_layer(layer) }
    };
    let reread: Vec<Stack> = stacks.iter().map(with_layer).collect::<Result<_>>()?;
    let own_reading = |stack: &Stack| {
        let adjustments = stack.rules.formulas.adjustments.iter().map(|adjustment| adjustment.set.write()[key].take());
        let setting = layer.keys().contains(&key).then(|| stack.settings.write()[key].take());
        setting.into_iter().chain(adjustments.filter(|value| !value.is_null())).collect::<Vec<_>>()
    };
    let moot = (1..stacks.len()).filter(|&cell| own_reading(&stacks[cell]) != own_reading(&stacks[0])).collect();
    Ok(reread.iter().zip(stacks).any(|(reread, stack)| reread.rules != stack.rules).then_some((reread, moot)))
}

impl Group {
    /// Whether it is a reading that shards made before `play` lack.
    pub(super) fn tries_a_style(&self) -> bool {
        matches!(&self.role, Role::Reading { name, .. } if Style::FIGHTING.iter().any(|style| style.reading() == name))
    }

    /// Whether it is a reading that shards made before the layers of `DOUBTS` lack.
    pub(super) fn doubts_base_rule(&self) -> bool {
        matches!(&self.role, Role::Reading { name, .. } if DOUBTS.iter().any(|(layer, _)| layer == name))
    }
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
