//! The tidy table as CSV and Parquet, written by polars.

use polars::prelude::*;

use super::data::inert;
use crate::input::Result;
use crate::stats::{Row, data_frame, parquet_writer};

pub fn csv(rows: &[Row]) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    CsvWriter::new(&mut bytes).finish(&mut data_frame(rows, inert)?)?;
    Ok(bytes)
}

pub fn parquet(rows: &[Row]) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    let mut frame = data_frame(rows, str::to_owned)?;
    parquet_writer(&mut bytes, &frame).finish(&mut frame)?;
    Ok(bytes)
}
