mod exports;
mod layouts;
mod rosters;
mod samples;
mod stat_blocks;

use serde_json::{Value, json};

use super::*;
use crate::input::Field;

fn read(bytes: impl AsRef<[u8]>, name: &str) -> std::result::Result<(Value, Import), String> {
    let import = Import::read(bytes.as_ref(), Path::new(name)).map_err(|error| error.to_string())?;
    Ok((import.checked(&Files::Nowhere).map_err(|error| error.to_string())?.0.write()["fighter"].clone(), import))
}

fn fighters(bytes: impl AsRef<[u8]>, name: &str) -> Value {
    read(bytes, name).unwrap_or_else(|error| panic!("{error}")).0
}

fn assumed(bytes: impl AsRef<[u8]>, name: &str) -> String {
    read(bytes, name).unwrap_or_else(|error| panic!("{error}")).1.assumed().join("\n")
}

fn data(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}
