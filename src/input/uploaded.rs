//! Users' files where there is no disk. They lie in no folders, so only the last part of a path counts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Error, Files, Result};

impl Files {
    fn uploaded(&self) -> Option<&BTreeMap<String, Vec<u8>>> {
        match self {
            Self::Uploaded(files) => Some(files),
            Self::Given(_, others) => others.uploaded(),
            Self::Anywhere | Self::Within(_) | Self::Nowhere => None,
        }
    }

    fn find(&self, path: &Path) -> Option<&Vec<u8>> {
        self.uploaded()?.get(&self.identity(path))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.find(path).is_some()
    }

    pub fn is_folder(&self, _: &Path) -> bool {
        false
    }

    pub fn identity(&self, path: &Path) -> String {
        path.file_name().unwrap_or_default().display().to_string()
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        let missing = || Error::usage(format!("cannot read {}: there is no such file", path.display()), "add it");
        self.find(path).cloned().ok_or_else(missing)
    }

    pub fn list(&self, _: &Path) -> Result<Vec<PathBuf>> {
        Ok(self.uploaded().into_iter().flat_map(BTreeMap::keys).map(PathBuf::from).collect())
    }
}
