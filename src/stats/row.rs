//! One row of the tidy results table.

use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::Interval;

/// One figure of one scenario under one stack.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The scenario's name.
    pub scenario: String,
    /// The stack, as it was typed.
    pub rules: String,
    /// The values that a study varied.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(crate) params: Map<String, Json>,
    /// The side that the figure is about, unless it is about the whole fight.
    pub side: Option<String>,
    /// The fighter that it is about, if it is about one.
    pub fighter: Option<String>,
    /// What is measured, such as `win` or `dead`.
    pub metric: &'static str,
    /// The trials that the figure rests on.
    pub trials: u64,
    /// A probability or a mean; `None` if no trial has the figure.
    pub value: Option<f64>,
    /// The lower end of its 95% interval.
    pub low: Option<f64>,
    /// The upper end of its 95% interval.
    pub high: Option<f64>,
    /// This stack less the reference, from paired trials; `None` on the reference's rows.
    pub diff: Option<f64>,
    /// The lower end of the difference's 95% interval.
    pub diff_low: Option<f64>,
    /// The upper end of the difference's 95% interval.
    pub diff_high: Option<f64>,
}

impl Row {
    pub(crate) fn with_estimates(self, value: Option<Interval>, diff: Option<Interval>) -> Self {
        let parts =
            |interval: Option<Interval>| (interval.map(|i| i.value), interval.map(|i| i.low), interval.map(|i| i.high));
        let ((value, low, high), (diff, diff_low, diff_high)) = (parts(value), parts(diff));
        Self { value, low, high, diff, diff_low, diff_high, ..self }
    }
}
