//! A report on its way into its folder.
//!
//! Its files are written under numbers in a hidden folder. When all are there, a list of their names is added, and
//! they are moved into place. A later run removes a hidden folder that has no list, and finishes the moves of one
//! that has.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use super::folder::Lock;
use super::manifest::{Entry, Manifest};
use super::{CHARTS, TEMPORARY, exists};
use crate::cli::console::warn;
use crate::engine::{Simulation, Watch};
use crate::input::{Error, Result};
use crate::report::charts::WIDE;
use crate::report::{Page, html, markdown};
use crate::study::Shard;
use crate::words::{counted, quoted};

const LIST: &str = "list";
/// A list or a manifest, until it is whole.
const DRAFT: &str = "draft";

/// Files being written. Dropping it leaves the folder as it was.
pub struct Staging<'f> {
    folder: &'f Path,
    watch: &'f Watch,
    hidden: TempDir,
    names: Vec<String>,
    /// Last, so that it outlasts the hidden folder.
    _lock: Lock,
}

impl<'f> Staging<'f> {
    pub(super) fn new(folder: &'f Path, lock: Lock, watch: &'f Watch) -> Result<Self> {
        let hidden = tempfile::Builder::new().prefix(TEMPORARY).tempdir_in(folder);
        let hidden = hidden.map_err(|cause| Error::writing(folder, cause))?;
        Ok(Self { folder, watch, hidden, names: Vec::new(), _lock: lock })
    }

    /// Streams one file.
    pub fn add_with(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.watch.check()?;
        let failed = |cause: io::Error| Error::writing(&self.folder.join(name), cause);
        let file = File::create(staged(self.hidden.path(), self.names.len())).map_err(failed)?;
        let mut file = io::BufWriter::new(file);
        write(&mut file)?;
        file.flush().map_err(failed)?;
        self.names.push(name.to_owned());
        Ok(())
    }

    pub fn add(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.join(name);
        self.add_with(name, |file| file.write_all(bytes.as_ref()).map_err(|cause| Error::writing(&path, cause)))
    }

    /// Adds a page as HTML and as Markdown, with its charts as SVG and PNG.
    pub fn add_page(&mut self, page: &Page, simulation: &Simulation<'_>) -> Result<()> {
        self.add("report.html", html::render(page))?;
        self.add("report.md", markdown::render(page, true))?;
        let drawn: Vec<(String, String, Vec<u8>)> = simulation.on_threads(|| {
            let charts = page.charts().into_par_iter();
            let drawn = charts.map(|(name, chart)| self.watch.check().map(|()| (name, chart.svg(WIDE), chart.png())));
            drawn.collect::<Result<_>>()
        })??;
        for (name, svg, png) in drawn {
            self.add(&format!("{CHARTS}/{name}.svg"), svg)?;
            self.add(&format!("{CHARTS}/{name}.png"), png)?;
        }
        warn(garbled_charts(page).as_slice());
        Ok(())
    }

    /// Moves every file into place, and removes those of an earlier report that this one lacks.
    pub fn commit(self) -> Result<()> {
        let hidden = self.hidden.path();
        let entry = |(index, name): (usize, &String)| {
            let unreadable = || Error::writing(&self.folder.join(name), "it could not be read back");
            Entry::of(name, &staged(hidden, index)).ok_or_else(unreadable)
        };
        let entries: Vec<Entry> = self.names.iter().enumerate().map(entry).collect::<Result<_>>()?;
        self.watch.check()?;
        write_list(hidden, &hidden.join(LIST), &entries)?;
        land(self.folder, hidden, &entries)
    }
}

/// A warning, if the page has text that PNG charts cannot show.
fn garbled_charts(page: &Page) -> Option<String> {
    let charts = page.charts().into_iter();
    let garbled: Vec<(String, String)> =
        charts.filter_map(|(name, chart)| Some((name, chart.text_beyond_png()?))).collect();
    let (name, text) = garbled.first()?;
    Some(format!(
        "{} cannot show text such as {} rightly; use report.html, or the SVG of the same name, such as {CHARTS}/{name}.svg",
        counted(garbled.len(), "PNG chart"),
        quoted(text)
    ))
}

fn staged(hidden: &Path, index: usize) -> PathBuf {
    hidden.join(index.to_string())
}

fn write_list<'e>(hidden: &Path, path: &Path, entries: impl IntoIterator<Item = &'e Entry>) -> Result<()> {
    let draft = hidden.join(DRAFT);
    let written = File::create(&draft).and_then(|mut file| {
        file.write_all(Entry::list(entries).as_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    });
    written.map_err(|cause| Error::writing(path, cause))
}

/// Moves into place those of the listed files that are still in the hidden folder.
fn land(folder: &Path, hidden: &Path, new: &[Entry]) -> Result<()> {
    let old = Manifest::read(folder)?;
    let numbered = new.iter().enumerate().map(|(index, entry)| (staged(hidden, index), entry.name.as_str()));
    let waiting: Vec<(PathBuf, &str)> = numbered.filter(|(path, _)| exists(path)).collect();
    old.refuse_strangers(waiting.iter().map(|(_, name)| *name))?;

    let unreplaced = old.entries.iter().filter(|entry| new.iter().all(|own| own.name != entry.name));
    // A shard may have taken hours, and is often merged into its own folder.
    let (kept, mut stale): (Vec<&Entry>, Vec<&Entry>) = unreplaced.partition(|entry| entry.name == Shard::FILE);
    stale.dedup_by_key(|entry| &entry.name);
    stale.retain(|entry| old.owns(&entry.name));

    // Listing both first keeps every file ours, should the power fail half-way.
    let manifest = folder.join(Manifest::FILE);
    write_list(hidden, &manifest, old.entries.iter().chain(new))?;
    if new.iter().any(|entry| entry.name.starts_with(CHARTS)) {
        let charts = folder.join(CHARTS);
        fs::create_dir_all(&charts).map_err(|cause| Error::writing(&charts, cause))?;
    }
    for (from, name) in waiting {
        let to = folder.join(name);
        fs::rename(from, &to).map_err(|cause| Error::writing(&to, cause))?;
    }
    for path in stale.iter().map(|entry| folder.join(&entry.name)) {
        fs::remove_file(&path).map_err(|cause| Error::writing(&path, cause))?;
    }
    let mut entries: Vec<&Entry> = new.iter().chain(kept).collect();
    entries.sort();
    write_list(hidden, &manifest, entries)
}

/// Deals with the hidden folders of runs that were killed. The caller holds the folder's lock.
pub(super) fn clear_leftovers(folder: &Path) -> Result<()> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for hidden in entries.map(|entry| entry.path()).filter(|path| is_leftover(path)) {
        if let Some(entries) = Entry::read_all(&hidden.join(LIST)) {
            land(folder, &hidden, &entries)?;
        }
        fs::remove_dir_all(&hidden).map_err(|cause| Error::writing(&hidden, cause))?;
    }
    Ok(())
}

/// Whether a path is named as our hidden folders are, and holds only what they hold.
fn is_leftover(path: &Path) -> bool {
    let random_part = path.file_name().and_then(|name| name.to_str()?.strip_prefix(TEMPORARY));
    let is_ours = |entry: io::Result<fs::DirEntry>| {
        let name =
            entry.ok().filter(|entry| entry.path().is_file()).and_then(|file| file.file_name().into_string().ok());
        name.is_some_and(|name| name == LIST || name == DRAFT || name.parse::<usize>().is_ok())
    };
    random_part.is_some_and(|part| part.len() == 6)
        && !path.is_symlink()
        && fs::read_dir(path).is_ok_and(|mut entries| entries.all(is_ours))
}
