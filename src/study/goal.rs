//! Goals and conditions on figures: `Patrol.any_dead<=5%`.

use crate::input::{Error, Place, Result};
use crate::notation::{Notation, Number};
use crate::stats::Interval;
use crate::words::quoted;

use super::Group;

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
        match (metric.is_probability(), self.bound) {
            (true, Number { value, .. }) if !(0.0..=1.0).contains(&value) => Err(Error::at(
                &self.place,
                format!("{metric} is a probability, so its bound cannot be {}", self.bound),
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

    /// Whether it is met, if the whole interval agrees.
    pub fn verdict(&self, interval: &Interval) -> Option<bool> {
        Some(self.is_met_by(interval.low)).filter(|&is_met| is_met == self.is_met_by(interval.high))
    }
}
