//! Reading users' files: bounded, and optionally confined to one folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Error, Files, Result};
use crate::limits;

impl Files {
    /// Where `path` really is, or `None` if it may not be read.
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::Anywhere => Some(path.to_owned()),
            // Links are followed before the comparison. A missing file is refused like one
            // outside, so that the answer reveals nothing about the rest of the disk.
            Self::Within(root) => root.join(path).canonicalize().ok().filter(|real| real.starts_with(root)),
            Self::Nowhere => None,
            Self::Given(_, others) => others.locate(path),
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
