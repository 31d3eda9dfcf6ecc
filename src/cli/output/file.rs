//! One file, written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{TEMPORARY, exists};
use crate::input::{Error, Result};

/// A finished temporary file beside `path`, with the permissions of an ordinary new file.
fn temporary(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix(TEMPORARY).make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    temporary(path, bytes)
        .and_then(|file| Ok(file.persist(path)?))
        .map(drop)
        .map_err(|cause| Error::writing(path, cause))
}

pub fn write_new_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if exists(path) {
        return Err(Error::usage(
            format!("{} already exists", path.display()),
            "choose another name, or remove it first",
        ));
    }
    temporary(path, bytes)
        .and_then(|file| Ok(file.persist_noclobber(path)?))
        .map(drop)
        .map_err(|cause| Error::writing(path, cause))
}
