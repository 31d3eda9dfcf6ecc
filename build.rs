//! Watches the built-in files, and cuts the charts' fonts down to what measuring text needs.

use std::path::Path;

/// The outlines are nine tenths of a font, and the static page would download them for nothing.
const METRIC_TABLES: [&[u8]; 7] = [b"OS/2", b"cmap", b"head", b"hhea", b"hmtx", b"kern", b"maxp"];
const HEADER_BYTES: usize = 12;
/// A table's tag, checksum, offset and length.
const RECORD_BYTES: usize = 16;

fn metrics_of(font: &[u8]) -> Vec<u8> {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number: usize, &byte| number << 8 | usize::from(byte));
    let records = font[HEADER_BYTES..].chunks(RECORD_BYTES).take(number(&font[4..6]));
    let kept: Vec<&[u8]> = records.filter(|record| METRIC_TABLES.contains(&&record[..4])).collect();

    let mut directory = [&font[..4], &(kept.len() as u16).to_be_bytes(), &[0; 6]].concat();
    let mut tables: Vec<u8> = Vec::new();
    for record in &kept {
        let offset = (HEADER_BYTES + kept.len() * RECORD_BYTES + tables.len()) as u32;
        directory.extend([&record[..8], &offset.to_be_bytes(), &record[12..]].concat());
        tables.extend(&font[number(&record[8..12])..][..number(&record[12..])]);
    }
    [directory, tables].concat()
}

fn main() -> std::io::Result<()> {
    // `include_dir!` cannot notice that a file was added.
    println!("cargo::rerun-if-changed=scenarios");

    let folder = std::env::var_os("OUT_DIR").expect("cargo names it");
    std::fs::write(Path::new(&folder).join("regular.metrics"), metrics_of(dejavu::sans::regular()))?;
    std::fs::write(Path::new(&folder).join("bold.metrics"), metrics_of(dejavu::sans::bold()))
}
