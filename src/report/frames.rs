//! Tables as CSV and Parquet, written by polars.

use polars::prelude::*;
use serde_json::Value as Json;

use super::data::inert;
use crate::input::Result;
use crate::stats::{Row, data_frame, parquet_writer, records_frame};

fn as_csv(mut frame: DataFrame) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    CsvWriter::new(&mut bytes).finish(&mut frame)?;
    Ok(bytes)
}

fn as_parquet(mut frame: DataFrame) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    parquet_writer(&mut bytes, &frame).finish(&mut frame)?;
    Ok(bytes)
}

pub fn csv(rows: &[Row]) -> Result<Vec<u8>> {
    as_csv(data_frame(rows, inert)?)
}

pub fn parquet(rows: &[Row]) -> Result<Vec<u8>> {
    as_parquet(data_frame(rows, str::to_owned)?)
}

/// Any other table, as CSV and as Parquet.
pub fn csv_and_parquet(records: &[Json]) -> Result<[Vec<u8>; 2]> {
    Ok([as_csv(records_frame(records, inert)?)?, as_parquet(records_frame(records, str::to_owned)?)?])
}
