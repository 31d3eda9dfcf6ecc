//! The tidy table as CSV and Parquet, written by polars.

use polars::prelude::*;

use super::data::inert;
use crate::input::Result;
use crate::stats::{Row, data_frame};

pub fn csv(rows: &[Row]) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    CsvWriter::new(&mut bytes).finish(&mut data_frame(rows, inert)?)?;
    Ok(bytes)
}

pub fn parquet(rows: &[Row]) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    ParquetWriter::new(&mut bytes)
        .with_compression(ParquetCompression::Snappy)
        .finish(&mut data_frame(rows, str::to_owned)?)?;
    Ok(bytes)
}
