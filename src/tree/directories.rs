//! The directories that have been entered, and their rows.
//!
//! The rows of a fixed directory, such as one in a jar, come out the same each time, so they are
//! only cached. Those of a live directory are followed: a row that has not changed keeps its slot,
//! and any other gets a new one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::{Mutex, RwLock};

use super::node::{NodeId, take_slots};
use super::rows::{Row, Rows};
use super::slots::SlotTable;
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::limits;
use crate::source::host::{Followed, Observer};
use crate::source::{Container, Located, Location, NamedEntry, Role, Store};

pub struct Directory {
    pub slot: u64,
    parent: Option<Arc<Directory>>,
    pub location: Arc<Location>,
    /// Whether its rows may change. If so, that is true of all directories above it.
    pub is_live: bool,
    /// That of the nearest row above that has one.
    observer: Observer,
    /// The slots of a fixed directory, which its rows get again if they have left the cache.
    run: Mutex<Option<Range<u64>>>,
    /// The rows of a container whose listing could not be repeated.
    listing: Followed<Listing>,
}

#[derive(Clone)]
struct Listing {
    rows: Arc<Rows>,
    /// When the rows were last found to have changed.
    changed: Option<SystemTime>,
}

impl Directory {
    pub fn id(&self) -> NodeId {
        NodeId::of_slot(self.slot)
    }

    /// The observer through which a row must see any other file that it depends on.
    pub fn observer_of<'a>(&'a self, row: &'a Row) -> &'a Observer {
        row.observer.as_ref().unwrap_or(&self.observer)
    }

    fn locate(&self, named: NamedEntry) -> Located {
        Located { location: Arc::clone(&self.location), named }
    }
}

pub struct Directories {
    pub root: Arc<Directory>,
    store: Arc<Store>,
    /// The rows of fixed directories, by slot.
    cached_rows: Cache,
    table: RwLock<SlotTable<Arc<Directory>>>,
    /// Absent if no row has been replaced since the last refresh. It holds the runs of the fixed
    /// directories that went with them, which the kernel keeps until it is told.
    retired: Mutex<Option<Vec<Range<u64>>>>,
}

impl Directories {
    /// A tree that does not follow its sources itself sees all of them through `observer`.
    pub fn new(store: &Arc<Store>, top: Arc<Location>, observer: &Observer, follows: bool) -> Self {
        let (run, listing) = Default::default();
        let slot = take_slots(1).start;
        let root = Arc::new(Directory {
            slot,
            parent: None,
            location: top,
            is_live: follows,
            observer: observer.clone(),
            run,
            listing,
        });
        Self {
            table: SlotTable::new(slot, Arc::clone(&root)).into(),
            root,
            store: Arc::clone(store),
            // A walk needs the rows of every directory above it, so several always stay.
            cached_rows: Cache::new(limits::METADATA_CACHE_SIZE, 16),
            retired: Mutex::default(),
        }
    }

    pub fn entered(&self, slot: u64) -> Option<Arc<Directory>> {
        self.table.read().entered(slot).cloned()
    }

    /// The directory in which `row` of `parent` shows `container`.
    pub fn enter(
        &self,
        parent: &Arc<Directory>,
        row: &Row,
        container: &Arc<dyn Container>,
    ) -> Arc<Directory> {
        self.entered(row.slot).unwrap_or_else(|| {
            let directory = Arc::new(Directory {
                slot: row.slot,
                parent: Some(Arc::clone(parent)),
                location: parent.location.child(&row.located.named, Arc::clone(container)),
                is_live: parent.is_live && container.is_live(),
                observer: parent.observer_of(row).clone(),
                run: Mutex::default(),
                listing: Followed::default(),
            });
            let mut table = self.table.write();
            // A row that was replaced in the meantime must not come back into the table.
            if table.entered(parent.slot).is_none() || row.is_replaced() {
                return directory;
            }
            Arc::clone(table.enter(row.slot, directory))
        })
    }

    /// The directory or archive of this name, whether or not the view shows it.
    pub fn child(&self, parent: &Arc<Directory>, name: &str) -> Result<Option<Arc<Directory>>> {
        for row in self.rows(parent)?.named(name) {
            if let Some(inside) = parent.location.enter(&row.located.named)? {
                return Ok(Some(self.enter(parent, row, &inside.container)));
            }
        }
        Ok(None)
    }

    /// Whether the slot is one of this tree's.
    pub fn has(&self, slot: u64) -> bool {
        slot == self.root.slot || self.table.read().holder(slot).is_some()
    }

    /// The row of a slot, with its directory.
    pub fn row(&self, slot: u64) -> Result<(Arc<Directory>, Arc<Row>)> {
        let directory = self.table.read().holder(slot).cloned().ok_or(Error::Stale)?;
        let rows = self.rows(&directory)?;
        let row = rows.in_slots(slot..slot + 1);
        Ok((directory, row.cloned().ok_or(Error::Stale)?))
    }

    pub fn rows(&self, directory: &Arc<Directory>) -> Result<Arc<Rows>> {
        if directory.is_live {
            return Ok(self.live_listing(directory, &self.store.untracked())?.rows);
        }
        if !directory.location.container.is_live() {
            return self.cached_rows.get_or_load(directory.slot, || self.fixed_rows(directory));
        }
        // A directory of the host that is not followed keeps its first listing.
        let listing = directory.listing.get(&directory.observer, |observer, first| match first {
            Some(first) => Ok(first.clone()),
            None => self.list(directory, observer, None),
        });
        Ok(listing?.rows)
    }

    /// Like [`Self::rows`], for a result that the directory's own row will keep. That row is then
    /// replaced when any of these rows is.
    pub fn rows_for_parent(&self, directory: &Arc<Directory>) -> Result<Arc<Rows>> {
        if directory.is_live {
            Ok(self.live_listing(directory, &directory.observer)?.rows)
        } else {
            self.rows(directory)
        }
    }

    /// When a live directory was last seen to change. The kernel drops its listing when this moves.
    pub fn changed(&self, directory: &Arc<Directory>) -> Option<SystemTime> {
        directory.is_live.then(|| directory.listing.last())??;
        self.live_listing(directory, &self.store.untracked()).ok()?.changed
    }

    fn fixed_rows(&self, directory: &Directory) -> Result<Rows> {
        let entries = directory.location.entries(&directory.observer)?;
        let known = &mut *directory.run.lock();
        let run = known.clone().map_or_else(|| self.add_run(directory, entries.len()), Ok)?;
        let slots = known.insert(run).clone();
        let rows = entries
            .into_iter()
            .zip(slots)
            .map(|(named, slot)| Row::new(slot, slot, directory.locate(named), None));
        Ok(Rows::new(rows.collect()))
    }

    fn live_listing(&self, directory: &Arc<Directory>, user: &Observer) -> Result<Listing> {
        // A working directory may be deep inside a folder that has been replaced as a whole.
        if let Some(parent) = &directory.parent {
            self.rows(parent)?;
            self.entered(directory.slot).ok_or(Error::Stale)?;
        }
        directory.listing.get(user, |observer, outdated| self.list(directory, observer, outdated))
    }

    /// Lists a container again, and keeps every row of the `outdated` listing that is still right.
    fn list(
        &self,
        directory: &Directory,
        observer: &Observer,
        outdated: Option<&Listing>,
    ) -> Result<Listing> {
        fn identity(named: &NamedEntry) -> (&str, Role, u64) {
            (&named.name, named.role, named.entry.item.version())
        }
        let entries = directory.location.entries(observer)?;
        let old_rows = outdated.iter().flat_map(|listing| &listing.rows.all);
        let mut gone: HashMap<_, _> =
            old_rows.map(|row| (identity(&row.located.named), row)).collect();
        let mut keep = |named| {
            let key = outdated.map(|_| identity(named))?;
            let is_outdated = gone.get(&key)?.observer.as_ref().is_some_and(Observer::has_changed);
            if is_outdated { None } else { gone.remove(&key).cloned() }
        };
        let kept: Vec<_> = entries.iter().map(&mut keep).collect();
        let gone: Vec<_> = gone.into_values().collect();

        let positions: HashMap<_, _> =
            gone.iter().map(|row| ((row.name(), row.role()), row.position)).collect();
        let added = kept.iter().filter(|row| row.is_none()).count();
        let mut slots = self.add_run(directory, added)?;
        let mut new_row = |named: NamedEntry| {
            // Only classes and directories can depend on other files.
            let has_observer =
                directory.is_live && (named.role != Role::Plain || named.entry.is_directory());
            let slot = slots.next()?;
            let position =
                positions.get(&(named.name.as_str(), named.role)).copied().unwrap_or(slot);
            Some(Row::new(
                slot,
                position,
                directory.locate(named),
                has_observer.then(|| observer.fresh()),
            ))
        };
        let rows = entries
            .into_iter()
            .zip(kept)
            .filter_map(|(named, kept)| kept.or_else(|| new_row(named)));
        let rows = Arc::new(Rows::new(rows.collect()));
        rows.all
            .iter()
            .filter_map(|row| row.observer.as_ref())
            .for_each(|of_row| observer.depend_on(of_row));
        self.retire(directory, &gone, &rows);
        let changed = match outdated {
            Some(_) if added + gone.len() > 0 => Some(SystemTime::now()),
            _ => outdated.and_then(|listing| listing.changed),
        };
        Ok(Listing { rows, changed })
    }

    /// Forgets the rows of `directory` that are `gone`, and all below them.
    fn retire(&self, directory: &Directory, gone: &[&Arc<Row>], remaining: &Rows) {
        if gone.is_empty() {
            return;
        }
        let (mut table, mut removed) = (self.table.write(), Vec::new());
        for row in gone {
            row.mark_replaced();
            table.remove(row.slot, &mut removed);
        }
        table.retain_runs(directory.slot, |run| remaining.in_slots(run).is_some());
        drop(table);
        let mut retired = self.retired.lock();
        let retired = retired.get_or_insert_default();
        for (directory, runs) in removed.into_iter().filter(|(directory, _)| !directory.is_live) {
            self.cached_rows.remove::<Rows>(directory.slot);
            retired.extend(runs);
        }
    }

    fn add_run(&self, directory: &Directory, count: usize) -> Result<Range<u64>> {
        self.table.write().add_run(directory.slot, count).ok_or(Error::Stale)
    }

    /// The live directories with a fixed one somewhere below. The kernel never asks about a fixed
    /// directory again, so it must be told when that goes stale.
    fn above_fixed(&self) -> Vec<Arc<Directory>> {
        let (table, mut found) = (self.table.read(), HashMap::new());
        for fixed in table.all_entered().filter(|directory| !directory.is_live) {
            let mut next = fixed.parent.as_ref().filter(|parent| parent.is_live);
            while let Some(live) =
                next.filter(|live| found.insert(live.slot, Arc::clone(live)).is_none())
            {
                next = live.parent.as_ref();
            }
        }
        found.into_values().collect()
    }

    pub fn observers(&self) -> Vec<Observer> {
        self.above_fixed().iter().filter_map(|directory| directory.listing.observer()).collect()
    }

    pub fn refresh(&self) -> Vec<Range<u64>> {
        // A directory that cannot be listed now is tried again the next time.
        self.above_fixed().iter().for_each(|directory| drop(self.rows(directory)));
        let retired = self.retired.lock().take();
        self.store.tidy(retired.is_some());
        retired.unwrap_or_default()
    }
}
