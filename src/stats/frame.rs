//! The polars side: summing the tallies of threads and shards, quantiles over a population, and the table as a frame.

use polars::prelude::*;
use serde_json::Value as Json;

use super::band::LEVELS;
use super::totals::{Key, tally_rows};
use super::{Band, Draw, Row, Total};
use crate::engine::{Partial, Sums};
use crate::input::{Error, Result};

impl From<PolarsError> for Error {
    fn from(cause: PolarsError) -> Self {
        Self::Failed(format!("cannot build the results table: {cause}"))
    }
}

const KEYS: [&str; 3] = ["job", "cell", "figure"];
/// Sums of squares need more than 64 bits, so each is split in two, with room for carries.
const LIMB: u32 = 48;
const SUMS: [&str; 9] = ["count", "x", "xx_high", "xx_low", "pairs", "paired_x", "paired_y", "xy_high", "xy_low"];
/// The first sums, which are all that is needed of the reference.
const UNPAIRED: usize = 4;

fn limbs(sums: &Sums) -> [u64; 9] {
    let (high, low) = (|sum: u128| (sum >> LIMB) as u64, |sum: u128| (sum & ((1 << LIMB) - 1)) as u64);
    [
        sums.count,
        sums.x,
        high(sums.xx),
        low(sums.xx),
        sums.pairs,
        sums.paired_x,
        sums.paired_y,
        high(sums.xy),
        low(sums.xy),
    ]
}

fn from_limbs([count, x, xx_high, xx_low, pairs, paired_x, paired_y, xy_high, xy_low]: [u64; 9]) -> Sums {
    let joined = |high: u64, low: u64| (u128::from(high) << LIMB) + u128::from(low);
    Sums {
        count,
        x,
        xx: joined(xx_high, xx_low),
        pairs,
        paired_x,
        paired_y,
        xy: joined(xy_high, xy_low),
        batches: Vec::new(),
    }
}

fn tally_frame(partials: &[Partial]) -> PolarsResult<DataFrame> {
    let mut columns: [Vec<u64>; 12] = Default::default();
    for (key, sums) in tally_rows(partials) {
        let values = [key.job, key.cell, key.figure].map(|key| key as u64).into_iter().chain(limbs(sums));
        columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
    }
    let column = |(name, values): (&&str, Vec<u64>)| UInt64Chunked::from_vec((*name).into(), values).into_column();
    DataFrame::new_infer_height(KEYS.iter().chain(&SUMS).zip(columns).map(column).collect())
}

/// For each row on the left, its one match on the right.
///
/// `DataFrame::left_join` would build every kind of join into this crate, which takes most of a minute.
fn left_join(left: &DataFrame, right: &DataFrame, on: [&str; 2]) -> PolarsResult<DataFrame> {
    let (_, matches) = private_left_join_multiple_keys(left.select(on)?.columns(), right.select(on)?.columns(), false)?;
    right.take(&IdxCa::from_vec("match".into(), matches.iter().map(|row| row.idx()).collect()))
}

/// Each key's sums, beside those of its reference.
pub(super) fn joined_sums(partials: &[Partial]) -> Result<Vec<(Key, Total)>> {
    // The lazy API that replaces this call would add most of a minute to the build.
    #[allow(deprecated)]
    let summed = tally_frame(partials)?.group_by(KEYS)?.select(SUMS).sum()?;
    let references = summed.filter(&summed.column("cell")?.u64()?.equal(0))?;
    let joined = left_join(&summed, &references, ["job", "figure"])?;

    let values = |frame: &DataFrame, name: &str| -> PolarsResult<Vec<u64>> {
        Ok(frame.column(name)?.u64()?.rechunk().cont_slice()?.to_vec())
    };
    let sums_in = |frame: &DataFrame, sums: &[&str]| -> PolarsResult<Vec<Vec<u64>>> {
        sums.iter().map(|sum| values(frame, &format!("{sum}_sum"))).collect()
    };
    let keys: Vec<Vec<u64>> = KEYS.iter().map(|key| values(&summed, key)).collect::<PolarsResult<_>>()?;
    let (own, reference) = (sums_in(&summed, &SUMS)?, sums_in(&joined, &SUMS[..UNPAIRED])?);

    let total = |row: usize| {
        let sums = |columns: &[Vec<u64>]| {
            from_limbs(std::array::from_fn(|index| columns.get(index).map_or(0, |column| column[row])))
        };
        let [job, cell, figure] = [0, 1, 2].map(|key| keys[key][row] as usize);
        (Key { job, cell, figure }, Total { own: sums(&own), reference: sums(&reference) })
    };
    Ok((0..joined.height()).map(total).collect())
}

/// Each effect that has draws, with its band.
// As above, the lazy API is not worth its build.
#[allow(deprecated)]
pub fn bands(draws: &[Draw]) -> Result<Vec<(usize, Band)>> {
    if draws.is_empty() {
        return Ok(Vec::new());
    }
    let whole = |name: &str, get: fn(&Draw) -> u64| Column::new(name.into(), Vec::from_iter(draws.iter().map(get)));
    let frame = DataFrame::new_infer_height(vec![
        whole("effect", |draw| draw.effect as u64),
        whole("variants", |_| 1),
        whole("same_sign", |draw| draw.has_same_sign.into()),
        Column::new("value".into(), Vec::from_iter(draws.iter().map(|draw| draw.value))),
    ])?;
    let by_effect = frame.group_by_stable(["effect"])?;
    let counts = by_effect.clone().select(["variants", "same_sign"]).sum()?;
    let values = by_effect.select(["value"]);
    let quantile = |&level: &f64| -> PolarsResult<Vec<f64>> {
        Ok(values.quantile(level, QuantileMethod::Linear)?.columns()[1].f64()?.into_no_null_iter().collect())
    };
    let quantiles: Vec<Vec<f64>> = LEVELS.iter().map(quantile).collect::<PolarsResult<_>>()?;
    let count = |column: &Column| -> PolarsResult<Vec<u64>> { Ok(column.u64()?.into_no_null_iter().collect()) };
    let counts: Vec<Vec<u64>> = counts.columns().iter().map(count).collect::<PolarsResult<_>>()?;
    let band = |row: usize| {
        let [effect, variants, same_sign] = [0, 1, 2].map(|column| counts[column][row]);
        (effect as usize, Band::new(variants, [0, 1, 2].map(|level| quantiles[level][row]), same_sign))
    };
    Ok((0..counts[0].len()).map(band).collect())
}

/// The tidy table, with a column for each varied key. `text` is applied to all that users wrote.
pub fn data_frame(rows: &[Row], text: impl Fn(&str) -> String) -> Result<DataFrame> {
    let texts = |name: &str, get: &dyn Fn(&Row) -> Option<String>| {
        Column::new(
            text(name).into(),
            rows.iter().map(|row| get(row).map(|value| text(&value))).collect::<Vec<Option<String>>>(),
        )
    };
    let numbers = |name: &str, get: &dyn Fn(&Row) -> Option<f64>| {
        Column::new(text(name).into(), rows.iter().map(get).collect::<Vec<Option<f64>>>())
    };
    let mut columns =
        vec![texts("scenario", &|row| Some(row.scenario.clone())), texts("rules", &|row| Some(row.rules.clone()))];
    for key in rows.first().into_iter().flat_map(|row| row.params.keys()) {
        columns.push(if rows.iter().all(|row| row.params[key].is_i64()) {
            Column::new(text(key).into(), rows.iter().map(|row| row.params[key].as_i64()).collect::<Vec<Option<i64>>>())
        } else {
            texts(key, &|row| {
                Some(if let Json::String(value) = &row.params[key] {
                    value.clone()
                } else {
                    row.params[key].to_string()
                })
            })
        });
    }
    columns.extend([
        texts("side", &|row| row.side.clone()),
        texts("fighter", &|row| row.fighter.clone()),
        texts("metric", &|row| Some(row.metric.to_owned())),
        Column::new("trials".into(), rows.iter().map(|row| row.trials).collect::<Vec<u64>>()),
        numbers("value", &|row| row.value),
        numbers("low", &|row| row.low),
        numbers("high", &|row| row.high),
        numbers("diff", &|row| row.diff),
        numbers("diff_low", &|row| row.diff_low),
        numbers("diff_high", &|row| row.diff_high),
    ]);
    Ok(DataFrame::new_infer_height(columns)?)
}
