//! Reading users' files: bounded, in any common encoding, and optionally confined to one folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Error, Place, Result, Source};
use crate::limits;

/// The detector takes its prior from a country's domain. One accent in a name is too little to go on without it.
const WESTERN: &[u8] = b"uk";

/// The files that a job may read.
#[derive(Clone, Debug, Default)]
pub enum Files {
    #[default]
    Anywhere,
    /// Only those inside this canonical folder, which relative paths start from.
    Within(PathBuf),
    Nowhere,
}

impl Files {
    /// Where `path` really is, or `None` if it may not be read.
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::Anywhere => Some(path.to_owned()),
            // Links are followed before the comparison. A missing file is refused like one
            // outside, so that the answer reveals nothing about the rest of the disk.
            Self::Within(root) => root.join(path).canonicalize().ok().filter(|real| real.starts_with(root)),
            Self::Nowhere => None,
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.locate(path).is_some_and(|path| path.is_file())
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.locate(path).is_some_and(|path| path.is_dir())
    }

    /// A name that is the same for every path to one file.
    pub fn identity(&self, path: &Path) -> String {
        let real = self.locate(path).and_then(|path| path.canonicalize().ok());
        real.as_deref().unwrap_or(path).display().to_string()
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        let name = path.display().to_string();
        let Some(real) = self.locate(path) else {
            let message = format!("cannot read {name}: no such file in the folder being served");
            return Err(Error::usage(message, "name a file inside that folder"));
        };
        read_limited(File::open(real).map_err(|cause| unreadable(&name, &cause))?, &name)
    }

    pub fn source(&self, path: &Path) -> Result<Arc<Source>> {
        let name = path.display().to_string();
        let text = decode(&self.bytes(path)?, &name)?;
        Ok(Source::new(name, text, path.parent()))
    }

    pub fn is_toml(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
    }

    pub fn toml_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        Ok(self.list(folder)?.into_iter().filter(|path| Self::is_toml(path)).collect())
    }

    /// The files directly inside a folder, by name, without the hidden ones.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let name = folder.display().to_string();
        let real = self.locate(folder).ok_or_else(|| unreadable(&name, &io::ErrorKind::NotFound.into()))?;
        let mut paths: Vec<PathBuf> = Vec::new();
        for entry in fs::read_dir(real).map_err(|cause| unreadable(&name, &cause))? {
            let file_name = entry.map_err(|cause| unreadable(&name, &cause))?.file_name();
            let path = folder.join(&file_name);
            if !file_name.as_encoded_bytes().starts_with(b".") && self.is_file(&path) {
                paths.push(path);
            }
        }
        paths.sort();
        Ok(paths)
    }
}

/// The path that `written` means at `place`, or `None` in a built-in text.
pub fn path_from(place: &Place, written: &str) -> Option<PathBuf> {
    // Files written on Windows should open everywhere.
    let path = place.source().folder.as_ref()?.join(written.replace('\\', "/"));
    Some(path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>())
        .map(|path| if path.as_os_str().is_empty() { PathBuf::from(".") } else { path })
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::usage(format!("cannot read {name}: {cause}"), "check the path, and that you may read the file")
}

pub fn read_limited(reader: impl Read, name: &str) -> Result<Vec<u8>> {
    let mut bytes: Vec<u8> = Vec::new();
    reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(name, &cause))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        let message = format!("{name} is over the limit of {} MiB for one file", limits::FILE_BYTES >> 20);
        return Err(Error::usage(message, "check that it is the right file, or split it"));
    }
    Ok(bytes)
}

/// The text of a file in any common encoding, with every line ending in `\n`.
pub fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, is_malformed) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(Error::usage(format!("{name} is not a text file"), "save it as plain text, in UTF-8"));
    }
    Ok(text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n"))
}
