//! Walks ahead of a reader that goes through the tree in order, so that its classes are decoded by
//! the time that it asks for them.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::error::{Result, catch_panic};
use crate::tree::{NodeId, Tree};

/// A reader that lists this many directories, none twice in a row, may be walking.
const LISTINGS_BEFORE_START: u32 = 3;

/// How many directories the read-ahead may be ahead. It starts at one, and doubles as the reader follows.
const LONGEST_LEAD: usize = 128;

pub struct ReadAhead {
    tree: Arc<dyn Tree>,
    most_bytes: u64,
    state: Mutex<State>,
    wake: Condvar,
}

#[derive(Default)]
struct State {
    /// The directories that the read-ahead has been to and the reader has not, with their bytes.
    ahead: VecDeque<(NodeId, u64)>,
    bytes_ahead: u64,
    lead: usize,
    /// Listings since the reader last followed the read-ahead.
    misses: u32,
    /// The reader's place, if the read-ahead is to start again from there.
    restart: Option<NodeId>,
    is_stopped: bool,
}

impl ReadAhead {
    pub fn new(tree: Arc<dyn Tree>, most_bytes: u64) -> Self {
        Self { tree, most_bytes, state: Mutex::default(), wake: Condvar::new() }
    }

    pub fn reader_entered(&self, directory: NodeId) {
        let mut state = self.state.lock();
        if let Some(position) = state.ahead.iter().position(|(known, _)| *known == directory) {
            state.bytes_ahead -=
                state.ahead.drain(..=position).map(|(_, bytes)| bytes).sum::<u64>();
            (state.lead, state.misses) = ((state.lead * 2).min(LONGEST_LEAD), 0);
            // Waking for each directory would cost as much as a small class.
            if state.ahead.len() <= state.lead / 2 {
                self.wake.notify_one();
            }
            return;
        }
        state.misses = state.misses.saturating_add(1);
        // A reader in another order, such as ripgrep, is tried ever more seldom.
        let beyond = state.misses.checked_sub(LISTINGS_BEFORE_START - 1);
        if beyond.is_some_and(|misses| {
            misses.is_power_of_two() || misses > 0 && misses.is_multiple_of(256)
        }) {
            state.ahead.clear();
            (state.bytes_ahead, state.lead, state.restart) = (0, 2, Some(directory));
            self.wake.notify_one();
        }
    }

    pub fn stop(&self) {
        self.state.lock().is_stopped = true;
        self.wake.notify_one();
    }

    pub fn run(&self) {
        let mut walk = Walk { tree: &*self.tree, pending: Vec::new(), climbed: None };
        let mut state = self.state.lock();
        while !state.is_stopped {
            if let Some(directory) = state.restart.take() {
                (walk.pending, walk.climbed) = (Vec::new(), Some(directory));
                MutexGuard::unlocked(&mut state, || {
                    catch_panic(|| walk.visit(directory, None, self.most_bytes)).ok()
                });
            } else if state.ahead.len() >= state.lead
                || state.bytes_ahead >= self.most_bytes
                || walk.is_over()
            {
                self.wake.wait(&mut state);
            } else if let Some(directory) = walk.pending.pop() {
                state.ahead.push_back((directory, 0));
                let room = self.most_bytes - state.bytes_ahead;
                let visit = || catch_panic(|| walk.visit(directory, None, room)).unwrap_or(0);
                let bytes = MutexGuard::unlocked(&mut state, visit);
                if let Some((_, last)) =
                    state.ahead.back_mut().filter(|(known, _)| *known == directory)
                {
                    *last = bytes;
                    state.bytes_ahead += bytes;
                }
            } else {
                MutexGuard::unlocked(&mut state, || {
                    catch_panic(|| walk.climb(self.most_bytes)).ok()
                });
            }
        }
    }
}

/// A depth-first walk that can start anywhere in the tree.
struct Walk<'a> {
    tree: &'a dyn Tree,
    /// The directories to visit, the next one last.
    pending: Vec<NodeId>,
    /// The directory whose later siblings come once nothing is pending.
    climbed: Option<NodeId>,
}

impl Walk<'_> {
    fn is_over(&self) -> bool {
        self.pending.is_empty() && self.climbed.is_none()
    }

    /// Lists a directory, which decodes its classes, until they take `room`. Returns their bytes.
    fn visit(&mut self, directory: NodeId, after: Option<NodeId>, room: u64) -> Result<u64> {
        let (first, mut bytes) = (self.pending.len(), 0);
        self.tree.list(directory, after, &mut |_, stat| {
            self.pending.extend(stat.is_directory().then_some(stat.id));
            bytes += stat.id.piece().map_or(0, |_| stat.size);
            bytes < room
        })?;
        self.pending[first..].reverse();
        Ok(bytes)
    }

    fn climb(&mut self, room: u64) -> Result<()> {
        let Some(child) = self.climbed.take().filter(|&child| child != self.tree.root()) else {
            return Ok(());
        };
        let parent = self.tree.parent(child)?;
        self.climbed = Some(parent);
        self.visit(parent, Some(self.tree.stat(child)?.position), room).map(drop)
    }
}
