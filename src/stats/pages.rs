//! Parquet pages for millions of small whole numbers.
//!
//! polars is not built for speed here, and would take many times as long to encode trials as it takes to play
//! them. So only the pages are laid out here; polars compresses them and writes the file around them.

use std::io::Write;

use polars::io::parquet::write::BatchedWriter;
use polars::prelude::*;
use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::encoding::uleb128;
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1, DictPage};
use polars_parquet::write::{CompressedPage, CompressionOptions, Descriptor, Encoding, Page, compress};

use super::parquet_writer;

/// One column of one row group.
pub enum Cells<'c> {
    /// The same in every row.
    Constant(AnyValue<'c>),
    Counting {
        from: u64,
    },
    /// One bit of each number. Here and below, `absent` stands for null.
    Flags {
        stored: &'c [u32],
        absent: u32,
        bit: u32,
    },
    /// Each number over `scale`, as a float.
    Amounts {
        stored: &'c [u32],
        absent: u32,
        scale: u32,
    },
}

/// Past this, a dictionary of every number up to the greatest would be longer than it is worth.
const MOST_LISTED: u32 = u16::MAX as u32;

/// Begins a run of Parquet's hybrid encoding: so many repeats of one value, or so many groups of eight packed ones.
fn begin_run(bytes: &mut Vec<u8>, length: usize, is_packed: bool) {
    let mut header = [0; 10];
    let used = uleb128::encode((length as u64) << 1 | u64::from(is_packed), &mut header);
    bytes.extend_from_slice(&header[..used]);
}

fn pack_bits(bytes: &mut Vec<u8>, numbers: &[u32], is_set: impl Fn(u32) -> bool) {
    let byte = |eight: &[u32]| eight.iter().rfold(0, |byte, &number| byte << 1 | u8::from(is_set(number)));
    bytes.extend(numbers.chunks(8).map(byte));
}

/// A page's first bytes, which say which rows have a value, from a run that says so.
fn levels(run: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    run(&mut bytes);
    let length = bytes.len() as u32 - 4;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    bytes
}

fn same_levels(rows: usize, has_values: bool) -> Vec<u8> {
    levels(|bytes| {
        begin_run(bytes, rows, false);
        bytes.push(has_values.into());
    })
}

/// The levels of some numbers, and those that are there.
fn present(stored: &[u32], absent: u32) -> (Vec<u8>, Vec<u32>) {
    if !stored.contains(&absent) {
        return (same_levels(stored.len(), true), stored.to_vec());
    }
    let bytes = levels(|bytes| {
        begin_run(bytes, stored.len().div_ceil(8), true);
        pack_bits(bytes, stored, |number| number != absent);
    });
    (bytes, stored.iter().copied().filter(|&number| number != absent).collect())
}

/// Indices into a dictionary, in no more whole bytes than the greatest needs.
fn add_indices(bytes: &mut Vec<u8>, mut indices: Vec<u32>, greatest: u32) {
    let is_narrow = greatest <= u8::MAX.into();
    bytes.push(if is_narrow { 8 } else { 16 });
    if greatest == 0 {
        begin_run(bytes, indices.len(), false);
        return bytes.push(0);
    }
    indices.resize(indices.len().next_multiple_of(8), 0);
    begin_run(bytes, indices.len() / 8, true);
    if is_narrow {
        bytes.extend(indices.iter().map(|&index| index as u8));
    } else {
        bytes.extend(indices.iter().flat_map(|&index| (index as u16).to_le_bytes()));
    }
}

impl Cells<'_> {
    /// Any dictionary, with its length, and the page of data.
    fn encode(&self, rows: usize) -> (Option<(Vec<u8>, usize)>, Vec<u8>) {
        let one_value = |plain: Vec<u8>| {
            let mut bytes = same_levels(rows, true);
            add_indices(&mut bytes, vec![0; rows], 0);
            (Some((plain, 1)), bytes)
        };
        match *self {
            Self::Constant(AnyValue::String(text)) => {
                one_value([&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat())
            }
            Self::Constant(AnyValue::Int64(number)) => one_value(number.to_le_bytes().into()),
            Self::Constant(AnyValue::Float64(number)) => one_value(number.to_le_bytes().into()),
            Self::Constant(AnyValue::Boolean(flag)) => {
                Cells::Flags { stored: &vec![flag.into(); rows], absent: 2, bit: 0 }.encode(rows)
            }
            Self::Constant(ref other) => {
                assert!(other.is_null(), "results have no column of {other:?}");
                (None, same_levels(rows, false))
            }
            Self::Counting { from } => {
                let mut bytes = same_levels(rows, true);
                bytes.extend((from..from + rows as u64).flat_map(u64::to_le_bytes));
                (None, bytes)
            }
            Self::Flags { stored, absent, bit } => {
                let (mut bytes, numbers) = present(stored, absent);
                pack_bits(&mut bytes, &numbers, |number| number >> bit & 1 == 1);
                (None, bytes)
            }
            Self::Amounts { stored, absent, scale } => {
                let (mut bytes, numbers) = present(stored, absent);
                let plain = |number: u32| (f64::from(number) / f64::from(scale)).to_le_bytes();
                let greatest =
                    numbers.iter().copied().max().filter(|&most| most <= MOST_LISTED.min(numbers.len() as u32));
                let Some(greatest) = greatest else {
                    bytes.extend(numbers.into_iter().flat_map(plain));
                    return (None, bytes);
                };
                add_indices(&mut bytes, numbers, greatest);
                (Some(((0..=greatest).flat_map(plain).collect(), greatest as usize + 1)), bytes)
            }
        }
    }

    /// For a column of a `page_writer`.
    pub fn pages(&self, rows: usize, column: &Descriptor) -> PolarsResult<Vec<CompressedPage>> {
        let (dictionary, bytes) = self.encode(rows);
        let encoding = if dictionary.is_some() { Encoding::RleDictionary } else { Encoding::Plain };
        let header = DataPageHeader::V1(DataPageHeaderV1 {
            num_values: rows as i32,
            encoding: encoding.into(),
            definition_level_encoding: Encoding::Rle.into(),
            repetition_level_encoding: Encoding::Rle.into(),
            statistics: None,
        });
        let dictionary =
            dictionary.map(|(plain, length)| Page::Dict(DictPage::new(CowBuffer::Owned(plain), length, false)));
        let data = Page::Data(DataPage::new(header, CowBuffer::Owned(bytes), column.clone(), rows));
        let compressed = |page: Page| Ok(compress(page, Vec::new(), CompressionOptions::Snappy)?);
        dictionary.into_iter().chain([data]).map(compressed).collect()
    }
}

/// A writer for row groups of such pages, with the columns of `headings`.
pub fn page_writer<W: Write>(file: W, headings: &DataFrame) -> PolarsResult<BatchedWriter<W>> {
    parquet_writer(file, headings).with_statistics(StatisticsOptions::empty()).batched(headings.schema())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ABSENT: u32 = u32::MAX;

    fn read_back(cells: Cells<'_>, kind: DataType, rows: usize) -> Column {
        let empty = DataFrame::new_infer_height(vec![Column::new_empty("x".into(), &kind)]).unwrap();
        let mut bytes = Vec::new();
        let mut writer = page_writer(&mut bytes, &empty).unwrap();
        let column = writer.parquet_schema().columns()[0].descriptor.clone();
        writer.write_row_group(rows as u64, &[cells.pages(rows, &column).unwrap()]).unwrap();
        writer.finish().unwrap();
        drop(writer);
        ParquetReader::new(std::io::Cursor::new(bytes)).finish().unwrap().columns()[0].clone()
    }

    #[test]
    fn numbers_of_every_size_read_back_with_their_nulls() {
        for (rows, greatest, gap) in
            [(1, 0, 9), (13, 0, 3), (13, 5, 1), (301, 255, 7), (301, 256, 999), (70_001, 65_536, 5)]
        {
            let number =
                |row: u32| if (row + 1).is_multiple_of(gap) { ABSENT } else { greatest - row % (greatest + 1) };
            let stored: Vec<u32> = (0..rows).map(number).collect();
            let there = || stored.iter().map(|&number| (number != ABSENT).then_some(number));
            let amounts = read_back(
                Cells::Amounts { stored: &stored, absent: ABSENT, scale: 4 },
                DataType::Float64,
                stored.len(),
            );
            assert!(
                amounts.f64().unwrap().iter().eq(there().map(|number| Some(f64::from(number?) / 4.0))),
                "{rows} rows"
            );
            let flags =
                read_back(Cells::Flags { stored: &stored, absent: ABSENT, bit: 1 }, DataType::Boolean, stored.len());
            assert!(flags.bool().unwrap().iter().eq(there().map(|number| Some(number? & 2 != 0))), "{rows} rows");
        }
    }

    #[test]
    fn constants_and_counts_read_back() {
        use AnyValue::*;
        for value in [String("né"), Int64(-7), Float64(0.5), Boolean(true), Null] {
            let kind = if value.is_null() { DataType::Float64 } else { value.dtype() };
            let column = read_back(Cells::Constant(value.clone()), kind, 11);
            assert!((0..11).all(|row| column.get(row).unwrap() == value), "{value}");
        }
        let counted = read_back(Cells::Counting { from: 1 << 33 }, DataType::UInt64, 3);
        assert!(counted.u64().unwrap().into_no_null_iter().eq((1 << 33)..(1 << 33) + 3));
    }
}
