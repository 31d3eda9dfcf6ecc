//! One Parquet row for each trial, written a row group at a time.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use polars::prelude::*;

use super::{Group, Study};
use crate::engine::{Driver, Metric, Scorecard, Simulation};
use crate::input::{Error, Result};
use crate::stats::{Row, parquet_writer};

/// The values in one row group, which bounds the memory used.
const GROUP_VALUES: usize = 2 << 20;

/// A figure's column: "Red.Ann.dead", after its fight's name in a day.
fn column_name(group: &Group, figure: usize) -> String {
    let fight = group.figures()[figure].fight.map(|fight| format!("{}: ", group.fights[fight].name));
    format!("{}{}", fight.unwrap_or_default(), group.path(figure))
}

/// Plays a study's trials again, or those of one shard, and writes every one.
pub fn write_raw(
    study: &Study,
    simulation: &Simulation<'_>,
    only: Option<Range<u64>>,
    file: &mut dyn Write,
) -> Result<()> {
    // Scenarios differ in their fighters, so each row has values only in its own scenario's columns.
    let mut columns: Vec<(String, Metric)> = Vec::new();
    let mut known: HashSet<String> = HashSet::new();
    for group in study.main_groups() {
        let own = (0..group.figures().len()).map(|figure| (column_name(group, figure), group.figures()[figure].metric));
        columns.extend(own.filter(|(name, _)| known.insert(name.clone())));
    }
    let trials_of = |group: &Group| only.clone().unwrap_or(0..group.trials);
    simulation.watch.planned.fetch_add(
        study.main_groups().map(|group| trials_of(group).count() as u64 * group.stacks.len() as u64).sum(),
        Relaxed,
    );
    let cells: Vec<Row> = study
        .main_groups()
        .flat_map(|group| {
            group.stacks.iter().map(|stack| Row {
                scenario: group.document.name.clone(),
                rules: stack.name.clone(),
                params: group.params.clone(),
                ..Row::default()
            })
        })
        .collect();
    let keys = crate::stats::data_frame(&cells, str::to_owned)?;
    let keys = &keys.columns()[..2 + cells[0].params.len()];

    let (mut file, mut writer) = (Some(file), None);
    for (key_row, (group, cell)) in
        study.main_groups().flat_map(|group| (0..group.stacks.len()).map(move |cell| (group, cell))).enumerate()
    {
        let cell = &group.cell(cell);
        let own: HashMap<String, usize> =
            (0..cell.figures().len()).map(|figure| (column_name(group, figure), figure)).collect();
        let (mut driver, mut scorecard) =
            (Driver::new(cell, simulation.engine, simulation.level).without_rules_at_work(), Scorecard::new(cell));
        let (all, height) = (trials_of(group), (GROUP_VALUES / columns.len()).next_multiple_of(cell.block()));
        for trials in all.clone().step_by(height).map(|first| first..(first + height as u64).min(all.end)) {
            let mut values: Vec<Vec<Option<f64>>> = vec![Vec::new(); cell.figures().len()];
            for block in
                trials.clone().step_by(cell.block()).map(|first| first..(first + cell.block() as u64).min(trials.end))
            {
                simulation.watch.check()?;
                driver.play(study.request.seed, block.clone(), &mut scorecard, simulation.watch)?;
                values.iter_mut().zip(cell.figures()).for_each(|(values, figure)| {
                    values.extend((0..block.clone().count()).map(|row| scorecard.value(figure, row)))
                });
            }
            let rows = trials.clone().count();
            let mut frame: Vec<Column> = keys.iter().map(|key| key.new_from_index(key_row, rows)).collect();
            frame.push(UInt64Chunked::from_vec("trial".into(), trials.collect()).into_column());
            frame.extend(columns.iter().map(|(name, metric)| {
                let values = (0..rows).map({
                    let values = own.get(name).map(|&figure| &values[figure]);
                    move |row| values?[row]
                });
                match metric {
                    _ if metric.is_probability() => BooleanChunked::from_iter_options(
                        name.into(),
                        values.map(|value| value.map(|value| value > 0.0)),
                    )
                    .into_column(),
                    _ => Float64Chunked::from_iter_options(name.into(), values).into_column(),
                }
            }));
            let frame = DataFrame::new_infer_height(frame)?;
            if let Some(file) = file.take() {
                writer = Some(
                    parquet_writer(file, &frame).with_statistics(StatisticsOptions::empty()).batched(frame.schema())?,
                );
            }
            writer
                .iter_mut()
                .try_for_each(|writer| writer.write_batch(&frame))
                .map_err(|cause| Error::Failed(format!("cannot write the trials: {cause}")))?;
            simulation.watch.played.fetch_add(rows as u64, Relaxed);
        }
    }
    writer
        .iter()
        .try_for_each(|writer| writer.finish().map(drop))
        .map_err(|cause| Error::Failed(format!("cannot write the trials: {cause}")))
}
