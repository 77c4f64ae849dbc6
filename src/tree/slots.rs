//! Which directory each slot belongs to.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::node::take_slots;

/// `D` is a handle to a directory. A directory is known by its own slot, which lies in its parent.
pub struct SlotTable<D> {
    entered: BTreeMap<u64, D>,
    /// By the first slot of each run, its end and the directory that holds it.
    runs: BTreeMap<u64, (u64, D)>,
    /// By directory, the first slot of each of its runs.
    runs_of: HashMap<u64, Vec<u64>>,
}

impl<D: Clone> SlotTable<D> {
    pub fn new(root_slot: u64, root: D) -> Self {
        Self { entered: [(root_slot, root)].into(), runs: BTreeMap::new(), runs_of: HashMap::new() }
    }

    pub fn entered(&self, slot: u64) -> Option<&D> {
        self.entered.get(&slot)
    }

    pub fn all_entered(&self) -> impl Iterator<Item = &D> {
        self.entered.values()
    }

    /// Adds a directory, unless another thread was first. Returns the one that counts.
    pub fn enter(&mut self, slot: u64, directory: D) -> &D {
        self.entered.entry(slot).or_insert(directory)
    }

    pub fn holder(&self, slot: u64) -> Option<&D> {
        let (_, (end, directory)) = self.runs.range(..=slot).next_back()?;
        (slot < *end).then_some(directory)
    }

    /// New slots for the rows of a directory, or `None` if it has been removed.
    pub fn add_run(&mut self, directory: u64, count: usize) -> Option<Range<u64>> {
        let (holder, run) = (self.entered.get(&directory)?, take_slots(count));
        if count > 0 {
            self.runs.insert(run.start, (run.end, holder.clone()));
            self.runs_of.entry(directory).or_default().push(run.start);
        }
        Some(run)
    }

    /// Forgets the runs of a directory in which no slot is in use any more.
    pub fn retain_runs(&mut self, directory: u64, is_used: impl Fn(Range<u64>) -> bool) {
        let Some(starts) = self.runs_of.get_mut(&directory) else { return };
        for unused in
            starts.extract_if(.., |start| !is_used(*start..self.runs[start].0)).collect::<Vec<_>>()
        {
            self.runs.remove(&unused);
        }
    }

    /// Removes the directory at `slot`, if there is one, and all below it. Adds each to `removed`,
    /// with its runs.
    pub fn remove(&mut self, slot: u64, removed: &mut Vec<(D, Vec<Range<u64>>)>) {
        let Some(directory) = self.entered.remove(&slot) else { return };
        let starts = self.runs_of.remove(&slot).unwrap_or_default();
        let runs: Vec<_> = starts
            .into_iter()
            .filter_map(|start| Some(start..self.runs.remove(&start)?.0))
            .collect();
        for run in &runs {
            let below: Vec<_> = self.entered.range(run.clone()).map(|(slot, _)| *slot).collect();
            below.into_iter().for_each(|slot| self.remove(slot, removed));
        }
        removed.push((directory, runs));
    }
}
