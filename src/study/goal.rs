//! Goals and conditions on figures: `Patrol.any_dead<=5%`.

use crate::input::{Error, Place, Result};
use crate::notation::{Notation, Number};
use crate::stats::{Estimate, Interval};
use crate::words::quoted;

use super::Group;

/// With fewer trials, a mean's interval rests on a spread that is itself a guess.
pub(super) const FEWEST_FOR_A_MEAN: u64 = 30;

/// A figure against a goal.
#[derive(Clone, Copy, Debug)]
pub struct Judged {
    pub estimate: Option<Interval>,
    /// `None` if it is too close to call.
    pub is_met: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub text: String,
    /// `[side.[fighter.]]metric`
    pub path: String,
    pub is_ceiling: bool,
    bound: Number,
    place: Place,
}

impl Goal {
    pub fn parse(text: &str, place: &Place) -> Result<Self> {
        let refuse = |fault: String| {
            Error::at(
                place,
                format!("the goal {} {fault}", quoted(text)),
                "write it as Side.metric<=5% or Side.Fighter.metric>=2",
            )
        };
        let signs = text.replace('≤', "<=").replace('≥', ">=");
        let at = signs.rfind("<=").max(signs.rfind(">=")).ok_or_else(|| refuse("has no <= or >=".to_owned()))?;
        let bound = Number::parse(&signs[at + 2..]).map_err(|cause| refuse(format!("has a bound that {cause}")))?;
        Ok(Self {
            text: text.to_owned(),
            path: signs[..at].trim().to_owned(),
            is_ceiling: signs[at..].starts_with('<'),
            bound,
            place: place.clone(),
        })
    }

    pub fn bound(&self) -> f64 {
        self.bound.value
    }

    /// The figure that it is about, in a group.
    pub fn figure(&self, group: &Group) -> Result<usize> {
        let figure = group.find_path(&self.path, &self.place)?;
        let metric = group.figures()[figure].metric;
        match (metric.is_share(), self.bound) {
            (true, Number { value, .. }) if !(0.0..=1.0).contains(&value) => Err(Error::at(
                &self.place,
                format!(
                    "{metric} is a {}, so its bound cannot be {}",
                    if metric.is_probability() { "probability" } else { "share" },
                    self.bound
                ),
                "write a percentage with its sign, such as 5%",
            )),
            (false, Number { is_percent: true, .. }) => Err(Error::at(
                &self.place,
                format!("{metric} is a mean, so its bound is not a percentage"),
                "leave out the % sign",
            )),
            _ => Ok(figure),
        }
    }

    pub fn is_met_by(&self, value: f64) -> bool {
        if self.is_ceiling { value <= self.bound() } else { value >= self.bound() }
    }

    pub fn judge(&self, reading: Estimate<'_>, z: f64) -> Judged {
        let Some(mut interval) = reading.interval(z) else { return Judged { estimate: None, is_met: None } };
        if interval.margin() == 0.0 {
            // Trials that all agree only show that at most this share of others would not.
            let unseen = z * z / (reading.sums.count as f64 + z * z);
            let margin = unseen * interval.value.max(1.0);
            interval = Interval { low: (interval.value - margin).max(0.0), ..Interval::around(interval.value, margin) };
        }
        let has_enough = reading.is_probability || reading.sums.count >= FEWEST_FOR_A_MEAN;
        let is_met = self.is_met_by(interval.low);
        let is_sure = has_enough && is_met == self.is_met_by(interval.high);
        Judged { estimate: Some(interval), is_met: is_sure.then_some(is_met) }
    }
}
