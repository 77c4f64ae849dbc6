//! Walks ahead of a reader that goes through the tree in order, so that its classes are decoded by
//! the time that it asks for them.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard};
use rayon::prelude::*;

use crate::error::{Result, catch_panic};
use crate::tree::{Kind, NodeId, Tree};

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

    /// Whether the last directory that was entered is one that the read-ahead had been to.
    pub fn is_followed(&self) -> bool {
        self.state.lock().misses == 0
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
                MutexGuard::unlocked(&mut state, || walk.enter(directory, None, self.most_bytes));
            } else if !self.may_go_on(&state) || walk.is_over() {
                self.wake.wait(&mut state);
            } else if walk.pending.last().is_some_and(is_class) && state.is_reader_close() {
                MutexGuard::unlocked(&mut state, || self.render_classes(&mut walk.pending));
            } else if let Some((directory, kind)) = walk.pending.pop() {
                if kind == Kind::Directory {
                    self.start_next_package(&walk.pending);
                }
                state.ahead.push_back((directory, 0));
                let room = self.most_bytes - state.bytes_ahead;
                let bytes = MutexGuard::unlocked(&mut state, || walk.enter(directory, None, room));
                state.note_bytes(directory, bytes);
            } else {
                MutexGuard::unlocked(&mut state, || {
                    catch_panic(|| walk.climb(self.most_bytes)).ok()
                });
            }
        }
    }

    fn may_go_on(&self, state: &State) -> bool {
        state.ahead.len() < state.lead
            && state.bytes_ahead < self.most_bytes
            && state.restart.is_none()
            && !state.is_stopped
    }

    /// Gives the workers something to do while the slowest class of a package holds up the walk.
    fn start_next_package(&self, pending: &[Pending]) {
        if let Some(&(next, _)) = pending.iter().rfind(|next| !is_class(next)) {
            let (tree, room) = (Arc::clone(&self.tree), self.most_bytes / 4);
            rayon::spawn(move || drop(list(&*tree, next, None, room)));
        }
    }

    /// Takes the classes that come next. They hold no directories, so all processors can share them.
    fn render_classes(&self, pending: &mut Vec<Pending>) {
        let next_class = || {
            let mut state = self.state.lock();
            let (class, _) = pending.pop_if(|next| is_class(next) && self.may_go_on(&state))?;
            state.ahead.push_back((class, 0));
            Some(class)
        };
        std::iter::from_fn(next_class).par_bridge().for_each(|class| {
            let (_, bytes) = list(&*self.tree, class, None, u64::MAX);
            self.state.lock().note_bytes(class, bytes);
        });
    }
}

impl State {
    /// While the reader is far behind, more threads would only take the processors from it.
    fn is_reader_close(&self) -> bool {
        self.ahead.len() < self.lead / 4
    }

    /// The reader may have passed the directory in the meantime.
    fn note_bytes(&mut self, directory: NodeId, bytes: u64) {
        if let Some((_, noted)) = self.ahead.iter_mut().rfind(|(known, _)| *known == directory) {
            *noted += bytes;
            self.bytes_ahead += bytes;
        }
    }
}

/// A directory that is yet to be visited.
type Pending = (NodeId, Kind);

fn is_class(directory: &Pending) -> bool {
    directory.1 == Kind::Class
}

/// Lists a directory, which decodes its classes, until they take `room`. Returns the directories in it
/// and the bytes of those classes. An error is left for the reader to meet.
fn list(
    tree: &dyn Tree,
    directory: NodeId,
    after: Option<NodeId>,
    room: u64,
) -> (Vec<Pending>, u64) {
    let (mut inside, mut bytes) = (Vec::new(), 0);
    let _ = catch_panic(|| {
        tree.list(directory, after, &mut |_, stat| {
            inside.extend(stat.is_directory().then_some((stat.id, stat.kind)));
            bytes += stat.id.piece().map_or(0, |_| stat.size);
            bytes < room
        })
    });
    (inside, bytes)
}

/// A depth-first walk that can start anywhere in the tree.
struct Walk<'a> {
    tree: &'a dyn Tree,
    /// The next one comes last.
    pending: Vec<Pending>,
    /// The directory whose later siblings come once nothing is pending.
    climbed: Option<NodeId>,
}

impl Walk<'_> {
    fn is_over(&self) -> bool {
        self.pending.is_empty() && self.climbed.is_none()
    }

    /// Returns the bytes of the classes that this has decoded.
    fn enter(&mut self, directory: NodeId, after: Option<NodeId>, room: u64) -> u64 {
        let (inside, bytes) = list(self.tree, directory, after, room);
        self.pending.extend(inside.into_iter().rev());
        bytes
    }

    fn climb(&mut self, room: u64) -> Result<()> {
        let Some(child) = self.climbed.take().filter(|&child| child != self.tree.root()) else {
            return Ok(());
        };
        let parent = self.tree.parent(child)?;
        self.climbed = Some(parent);
        self.enter(parent, Some(self.tree.stat(child)?.position), room);
        Ok(())
    }
}
