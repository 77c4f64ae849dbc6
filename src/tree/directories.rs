//! The table of directories: which slots are whose, and keeping live directories up to date.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::{Mutex, RwLock};

use super::layout::lay_out;
use super::node::{NodeId, take_slots};
use super::options::Options;
use super::rows::{Role, Row, Rows};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Container, Item, Store, nested_archive};

/// A live source is listed again on the first access after this long. With the second for which
/// the kernel trusts an answer, a change shows within two.
pub const RESCAN_AFTER: Duration = Duration::from_millis(500);

pub struct Directory {
    pub slot: u64,
    pub parent: Option<Arc<Directory>>,
    /// From the root; empty, or ending in a slash.
    pub path: String,
    pub source: Arc<dyn Container>,
    pub is_live: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The slots of a fixed source, whose rows are cached and come out the same each time.
    run: Option<Range<u64>>,
    scan: Option<Scan>,
    changed: Option<SystemTime>,
}

/// The rows of a live source, which cannot be made again, and when they were last checked.
struct Scan {
    rows: Arc<Rows>,
    at: Instant,
    stale_reads: u64,
}

#[derive(Default)]
struct Table {
    /// Those that were entered, by their own slot.
    directories: BTreeMap<u64, Arc<Directory>>,
    /// By the first slot of each run, its end and its directory.
    runs: BTreeMap<u64, (u64, Arc<Directory>)>,
    /// By the slot of a directory, the first slot of each of its runs.
    runs_of: HashMap<u64, Vec<u64>>,
    /// Runs of fixed sources, which the kernel keeps until it is told.
    retired: Vec<Range<u64>>,
}

pub struct Directories {
    pub root: Arc<Directory>,
    pub options: Options,
    pub store: Arc<Store>,
    /// Rows, and what else is known about directories, by slot.
    pub metadata: Cache,
    pub follows: bool,
    table: RwLock<Table>,
}

impl Directory {
    fn new(
        slot: u64,
        parent: Option<Arc<Self>>,
        path: String,
        source: Arc<dyn Container>,
        follows: bool,
    ) -> Arc<Self> {
        let is_live = follows && source.is_live();
        Arc::new(Self { slot, parent, path, source, is_live, state: Mutex::default() })
    }

    pub fn path_of(&self, row: &Row) -> String {
        [self.path.as_str(), &row.entry.name].concat()
    }

    pub fn id(&self) -> NodeId {
        NodeId::of_slot(self.slot)
    }
}

impl Directories {
    pub fn new(
        store: &Arc<Store>,
        root: Arc<dyn Container>,
        options: &Options,
        follows: bool,
    ) -> Self {
        let root = Directory::new(take_slots(1).start, None, String::new(), root, follows);
        let table =
            Table { directories: [(root.slot, Arc::clone(&root))].into(), ..Table::default() };
        // A walk holds on to the rows of each directory above it.
        let metadata = Cache::new(limits::METADATA_CACHE_SIZE, 16);
        Self {
            root,
            options: options.clone(),
            store: Arc::clone(store),
            metadata,
            follows,
            table: table.into(),
        }
    }

    pub fn entered(&self, slot: u64) -> Option<Arc<Directory>> {
        self.table.read().directories.get(&slot).cloned()
    }

    /// The directory that `row` of `parent` shows `source` as.
    pub fn enter(
        &self,
        parent: &Arc<Directory>,
        row: &Row,
        source: &Arc<dyn Container>,
    ) -> Arc<Directory> {
        self.entered(row.slot).unwrap_or_else(|| {
            let path = [&parent.path, &row.name, "/"].concat();
            let new = Directory::new(
                row.slot,
                Some(Arc::clone(parent)),
                path,
                Arc::clone(source),
                self.follows,
            );
            let mut table = self.table.write();
            if !table.directories.contains_key(&parent.slot) {
                return new;
            }
            Arc::clone(table.directories.entry(row.slot).or_insert(new))
        })
    }

    /// The directory or archive in `row`, whether or not the view shows it.
    pub fn open(&self, parent: &Arc<Directory>, row: &Row) -> Result<Option<Arc<Directory>>> {
        if let Some(entered) = self.entered(row.slot) {
            return Ok(Some(entered));
        }
        let source = match (&row.entry.item, row.role) {
            (Item::Directory(source), _) => Some(Arc::clone(source)),
            (Item::File(file), Role::Archive) => nested_archive(file, &row.entry.name)?,
            _ => None,
        };
        Ok(source.map(|source| self.enter(parent, row, &source)))
    }

    /// [`Self::open`], by name.
    pub fn child(&self, parent: &Arc<Directory>, name: &str) -> Option<Arc<Directory>> {
        self.rows(parent).ok()?.named(name).find_map(|row| self.open(parent, row).ok()?)
    }

    /// Whether the slot is one of this tree's.
    pub fn has(&self, slot: u64) -> bool {
        slot == self.root.slot || self.holder(slot).is_some()
    }

    fn holder(&self, slot: u64) -> Option<Arc<Directory>> {
        let table = self.table.read();
        let (_, (end, directory)) = table.runs.range(..=slot).next_back()?;
        (slot < *end).then(|| Arc::clone(directory))
    }

    /// The row of a slot, with its directory.
    pub fn row(&self, slot: u64) -> Result<(Arc<Directory>, Arc<Row>)> {
        let directory = self.holder(slot).ok_or(Error::Stale)?;
        let row = self
            .rows(&directory)?
            .starting_at(slot)
            .first()
            .filter(|row| row.slot == slot)
            .cloned();
        Ok((directory, row.ok_or(Error::Stale)?))
    }

    pub fn rows(&self, directory: &Arc<Directory>) -> Result<Arc<Rows>> {
        if directory.source.is_live() {
            return self.scanned_rows(directory, false);
        }
        self.metadata.get_or_load(directory.slot, || {
            let rows = lay_out(directory.source.list()?, &self.options);
            let known = &mut directory.state.lock().run;
            let run = known.clone().map_or_else(|| self.add_run(directory, rows.len()), Ok)?;
            Ok(Rows::new(numbered(rows, known.insert(run).clone()).collect()))
        })
    }

    /// When a live directory was last seen to change. The kernel drops its listing when this moves.
    pub fn changed(&self, directory: &Arc<Directory>) -> Option<SystemTime> {
        if directory.is_live && directory.state.lock().scan.is_some() {
            self.scanned_rows(directory, false).ok()?;
        }
        directory.state.lock().changed
    }

    fn scanned_rows(&self, directory: &Arc<Directory>, now: bool) -> Result<Arc<Rows>> {
        let state = &mut *directory.state.lock();
        let stale_reads = self.store.stale_reads();
        let is_current = |scan: &Scan| {
            !now && scan.at.elapsed() < RESCAN_AFTER && scan.stale_reads == stale_reads
        };
        if let Some(scan) =
            state.scan.as_ref().filter(|scan| !directory.is_live || is_current(scan))
        {
            return Ok(Arc::clone(&scan.rows));
        }
        let at = Instant::now();
        let listed = lay_out(directory.source.list()?, &self.options);
        let rows = self.reconcile(directory, state, listed)?;
        Ok(Arc::clone(&state.scan.insert(Scan { rows, at, stale_reads }).rows))
    }

    /// A row that is as it was keeps its slot. Any other gets a new one, and the old one retires.
    fn reconcile(
        &self,
        directory: &Arc<Directory>,
        state: &mut State,
        listed: Vec<Row>,
    ) -> Result<Arc<Rows>> {
        fn identity(row: &Row) -> (&str, Role, u64) {
            (&row.name, row.role, row.entry.item.version())
        }
        let before = state.scan.as_ref().map(|scan| Arc::clone(&scan.rows));
        let mut gone: HashMap<_, _> =
            before.iter().flat_map(|it| &it.all).map(|row| (identity(row), row)).collect();
        let was: Vec<_> = listed.iter().map(|row| gone.remove(&identity(row)).cloned()).collect();
        let gone: Vec<_> = gone.into_values().map(|row| row.slot).collect();
        let (mut rows, mut added) = (Vec::new(), Vec::new());
        for (row, was) in listed.into_iter().zip(was) {
            match was {
                Some(was) => rows.push(was),
                None => added.push(row),
            }
        }
        if let Some(before) = before {
            if added.is_empty() && gone.is_empty() {
                return Ok(before);
            }
            state.changed = Some(SystemTime::now());
        }
        let run = self.add_run(directory, added.len())?;
        rows.extend(numbered(added, run));
        let rows = Rows::new(rows);

        let table = &mut *self.table.write();
        gone.into_iter().for_each(|slot| table.retire(slot));
        if let Some(starts) = table.runs_of.get_mut(&directory.slot) {
            starts.retain(|start| {
                let is_used = rows
                    .starting_at(*start)
                    .first()
                    .is_some_and(|row| row.slot < table.runs[start].0);
                is_used || table.runs.remove(start).is_none()
            });
        }
        Ok(Arc::new(rows))
    }

    fn add_run(&self, directory: &Arc<Directory>, count: usize) -> Result<Range<u64>> {
        let (mut table, run) = (self.table.write(), take_slots(count));
        if !table.directories.contains_key(&directory.slot) {
            return Err(Error::Stale);
        }
        if count > 0 {
            table.runs.insert(run.start, (run.end, Arc::clone(directory)));
            table.runs_of.entry(directory.slot).or_default().push(run.start);
        }
        Ok(run)
    }

    /// Lists every live directory again, and returns the runs that have retired.
    pub fn refresh(&self) -> Vec<Range<u64>> {
        let live: Vec<_> =
            self.table.read().directories.values().filter(|it| it.is_live).cloned().collect();
        for directory in live.iter().filter(|it| it.state.lock().scan.is_some()) {
            // One that fails now is tried again when somebody asks for it.
            self.scanned_rows(directory, true).ok();
        }
        self.store.close_files();
        std::mem::take(&mut self.table.write().retired)
    }
}

impl Table {
    /// Forgets the directory of this slot, if it is one, and all below it.
    fn retire(&mut self, slot: u64) {
        let Some(directory) = self.directories.remove(&slot) else { return };
        for start in self.runs_of.remove(&slot).unwrap_or_default() {
            let Some((end, _)) = self.runs.remove(&start) else { continue };
            let below: Vec<_> = self.directories.range(start..end).map(|(slot, _)| *slot).collect();
            below.into_iter().for_each(|slot| self.retire(slot));
            if !directory.is_live {
                self.retired.push(start..end);
            }
        }
    }
}

fn numbered(rows: Vec<Row>, slots: Range<u64>) -> impl Iterator<Item = Arc<Row>> {
    rows.into_iter().zip(slots).map(|(row, slot)| Arc::new(Row { slot, ..row }))
}
