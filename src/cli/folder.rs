//! Writing files without losing any: all at once, and only over files that we wrote.
//!
//! A manifest in a report's folder lists each of our files with its hash. A file that is not
//! listed, or has been edited since, is the user's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempDir};

use crate::engine::Simulation;
use crate::input::{Error, Result};
use crate::report::charts::{KINDS, WIDE};
use crate::report::{Page, html, markdown};
use crate::words::listed_briefly;

const MANIFEST: &str = ".megaduel-files";
const MANIFEST_TITLE: &str = "# The files that megaduel wrote here, and may replace.";
const CHARTS: &str = "charts";

fn hash_of(path: &Path) -> Option<String> {
    let mut reader = io::BufReader::new(File::open(path).ok().filter(|_| path.is_file())?);
    let mut hasher = Sha256::new();
    loop {
        let bytes = io::BufRead::fill_buf(&mut reader).ok()?;
        let length = bytes.len();
        if length == 0 {
            return Some(hasher.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect());
        }
        // Version control may change a text's line ends, which is no edit.
        bytes.split(|&byte| byte == b'\r').for_each(|part| hasher.update(part));
        io::BufRead::consume(&mut reader, length);
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A finished temporary file beside `path`, with the permissions of an ordinary new file.
fn temporary(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix(".megaduel-").make_in(folder, |path| File::create_new(path))?;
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

/// A folder that a report can be written to.
pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// Checks, before any work is done, that the named files and any charts could be written.
    pub fn open(path: &Path, names: &[&str]) -> Result<Self> {
        let folder = Self { path: path.to_owned() };
        let nearest = path.ancestors().find(|folder| exists(folder)).unwrap_or(Path::new("."));
        let charts = path.join(CHARTS);
        if let Some(blocker) = [nearest, &charts].into_iter().find(|folder| exists(folder) && !folder.is_dir()) {
            return Err(Error::usage(
                format!("--out needs a folder, but {} is a file", blocker.display()),
                "choose another folder",
            ));
        }
        for writable in [nearest, &charts].into_iter().filter(|folder| exists(folder)) {
            tempfile::tempfile_in(writable).map_err(|cause| {
                Error::usage(
                    format!("cannot write in {}: {cause}", writable.display()),
                    "choose another folder for --out",
                )
            })?;
        }
        let old_charts = fs::read_dir(charts)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok());
        let may_clash = |name: &String| {
            KINDS.iter().any(|kind| name.starts_with(kind)) && (name.ends_with(".svg") || name.ends_with(".png"))
        };
        let old_charts = old_charts.filter(may_clash).map(|name| format!("{CHARTS}/{name}"));
        folder.refuse_strangers(names.iter().map(|&name| name.to_owned()).chain(old_charts))?;
        Ok(folder)
    }

    /// Each line of the manifest as a name and a hash; `None` if the file in its place is not one.
    fn manifest(&self) -> Option<BTreeSet<(String, String)>> {
        let path = self.path.join(MANIFEST);
        if !exists(&path) {
            return Some(BTreeSet::new());
        }
        let text = fs::read_to_string(&path).ok().filter(|text| text.starts_with(MANIFEST_TITLE))?;
        // A name that could lead out of the folder is none that we wrote.
        let is_plain = |name: &str| {
            name.strip_prefix("charts/")
                .unwrap_or(name)
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '.')
        };
        let entries = text.lines().skip(1).filter_map(|line| line.split_once("  ")).filter(|(_, name)| is_plain(name));
        Some(entries.map(|(hash, name)| (name.to_owned(), hash.to_owned())).collect())
    }

    fn is_ours(&self, manifest: &BTreeSet<(String, String)>, name: &str) -> bool {
        let path = self.path.join(name);
        !path.is_symlink() && hash_of(&path).is_some_and(|hash| manifest.contains(&(name.to_owned(), hash)))
    }

    fn refuse_strangers(&self, names: impl Iterator<Item = String>) -> Result<BTreeSet<(String, String)>> {
        let (manifest, strangers): (BTreeSet<(String, String)>, Vec<String>) = match self.manifest() {
            Some(manifest) => (
                manifest.clone(),
                names.filter(|name| exists(&self.path.join(name)) && !self.is_ours(&manifest, name)).collect(),
            ),
            None => (BTreeSet::new(), vec![MANIFEST.to_owned()]),
        };
        if strangers.is_empty() {
            return Ok(manifest);
        }
        let message = format!(
            "{} holds {}, which megaduel did not write or which changed since",
            self.path.display(),
            listed_briefly(&strangers, 3, "and")
        );
        Err(Error::usage(message, "move what you want to keep, or choose another folder for --out"))
    }

    pub fn stage(&self) -> Result<Staging<'_>> {
        let temporary = fs::create_dir_all(&self.path)
            .and_then(|()| tempfile::Builder::new().prefix(".megaduel-").tempdir_in(&self.path));
        Ok(Staging {
            folder: self,
            temporary: temporary.map_err(|cause| Error::writing(&self.path, cause))?,
            names: Vec::new(),
        })
    }
}

/// Files being written. Dropping it leaves the folder as it was.
pub struct Staging<'f> {
    folder: &'f Folder,
    temporary: TempDir,
    names: Vec<String>,
}

impl Staging<'_> {
    /// Streams one file.
    pub fn add_with(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let failed = |cause: io::Error| Error::writing(&self.folder.path.join(name), cause);
        let mut file =
            io::BufWriter::new(File::create(self.temporary.path().join(self.names.len().to_string())).map_err(failed)?);
        write(&mut file)?;
        file.flush().map_err(failed)?;
        self.names.push(name.to_owned());
        Ok(())
    }

    pub fn add(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.path.join(name);
        self.add_with(name, |file| file.write_all(bytes.as_ref()).map_err(|cause| Error::writing(&path, cause)))
    }

    /// Adds a page as HTML and as Markdown, with its charts as SVG and PNG.
    pub fn add_page(&mut self, page: &Page, simulation: &Simulation<'_>) -> Result<()> {
        self.add("report.html", html::render(page))?;
        self.add("report.md", markdown::render(page, true))?;
        let drawn: Vec<(String, String, Vec<u8>)> = simulation.on_threads(|| {
            page.charts().into_par_iter().map(|(name, chart)| (name, chart.svg(WIDE), chart.png())).collect()
        })?;
        for (name, svg, png) in drawn {
            self.add(&format!("{CHARTS}/{name}.svg"), svg)?;
            self.add(&format!("{CHARTS}/{name}.png"), png)?;
        }
        Ok(())
    }

    /// Moves every file into place, and removes those of an earlier report that this one lacks.
    pub fn commit(self) -> Result<()> {
        let (folder, staged) = (self.folder, |index: usize| self.temporary.path().join(index.to_string()));
        let old = folder.refuse_strangers(self.names.iter().cloned())?;
        let new: BTreeSet<(String, String)> = self
            .names
            .iter()
            .enumerate()
            .filter_map(|(index, name)| Some((name.clone(), hash_of(&staged(index))?)))
            .collect();
        let record = |entries: &mut dyn Iterator<Item = &(String, String)>| {
            let lines: String = entries.map(|(name, hash)| format!("{hash}  {name}\n")).collect();
            replace_file(&folder.path.join(MANIFEST), format!("{MANIFEST_TITLE}\n{lines}").as_bytes())
        };
        // Listing both first keeps every file ours, should the power fail half-way.
        record(&mut old.union(&new))?;
        if self.names.iter().any(|name| name.starts_with(CHARTS)) {
            fs::create_dir_all(folder.path.join(CHARTS))
                .map_err(|cause| Error::writing(&folder.path.join(CHARTS), cause))?;
        }
        for (index, name) in self.names.iter().enumerate() {
            fs::rename(staged(index), folder.path.join(name))
                .map_err(|cause| Error::writing(&folder.path.join(name), cause))?;
        }
        // A shard may have taken hours, and is often merged into its own folder.
        let (kept, stale): (Vec<&(String, String)>, Vec<_>) = old
            .iter()
            .filter(|(name, _)| !self.names.contains(name))
            .partition(|(name, _)| name == crate::study::Shard::FILE);
        for (name, _) in stale.into_iter().filter(|(name, _)| folder.is_ours(&old, name)) {
            fs::remove_file(folder.path.join(name)).map_err(|cause| Error::writing(&folder.path.join(name), cause))?;
        }
        record(&mut new.iter().chain(kept))
    }
}
