//! Parquet files that other tools can filter.

use std::io::Write;

use polars::prelude::*;
use polars_parquet::write::schema_to_metadata_key;

/// A writer for frames with the columns of this one.
///
/// Left to itself, polars tells readers that text is a `string_view`, which pyarrow cannot filter on.
pub fn parquet_writer<W: Write>(file: W, frame: &DataFrame) -> ParquetWriter<W> {
    let field = |(name, kind): (&PlSmallStr, &DataType)| match kind {
        DataType::String => ArrowField::new(name.clone(), ArrowDataType::Utf8, true),
        _ => kind.to_arrow_field(name.clone(), CompatLevel::oldest()),
    };
    let plain = schema_to_metadata_key(&frame.schema().iter().map(field).collect());
    ParquetWriter::new(file)
        .with_compression(ParquetCompression::Snappy)
        .with_key_value_metadata(Some(KeyValueMetadata::Static(vec![plain])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_are_told_of_plain_strings() {
        let mut frame = df!("metric" => ["win"], "value" => [0.5]).unwrap();
        let mut bytes = Vec::new();
        parquet_writer(&mut bytes, &frame).finish(&mut frame).unwrap();
        let metadata = polars_parquet::read::read_metadata(&mut std::io::Cursor::new(bytes)).unwrap();
        let plain = [("metric", ArrowDataType::Utf8), ("value", ArrowDataType::Float64)];
        let plain = plain.into_iter().map(|(name, kind)| ArrowField::new(name.into(), kind, true)).collect();
        assert_eq!(metadata.key_value_metadata(), &Some(vec![schema_to_metadata_key(&plain)]));
    }
}
