//! Puts the files that a walking reader has just listed into the kernel's cache, which saves it a
//! round trip for each.
//!
//! The kernel knows a file only once it has taken in the listing, so files are pushed when the
//! reader asks for the rest of their directory.

use std::collections::VecDeque;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use fuser::{INodeNo, Notifier};
use parking_lot::{Condvar, Mutex};

use super::guard::Guard;
use crate::error::catch_panic;
use crate::tree::{NodeId, Tree};

/// Pushed files are read unseen, so after this many listings a file is left out, to see if the
/// reader still reads.
const MOST_CREDIT: u32 = 256;
const CREDIT_EXPIRES: Duration = Duration::from_secs(1);

/// Enough for each thread of a parallel walk to have a listing under way.
const LISTINGS_KEPT: usize = 64;

/// A reader that reads nothing in this many listings wants only names and sizes, as `find` does.
const LISTINGS_WITHOUT_READING: u32 = 1024;

/// The kernel reads on by itself in a larger file.
const MOST_OF_ONE_FILE: usize = 4 << 20;

pub struct Pusher {
    /// The way to the kernel, and the number of the connection.
    kernel: OnceLock<(Notifier, u32)>,
    /// It starts with the first push, which most mounts never see. Nothing is pushed without it.
    guard: OnceLock<Option<Guard>>,
    state: Mutex<State>,
    idle: Condvar,
}

struct State {
    /// The files of the last answer for each directory that is being listed.
    listed: VecDeque<(NodeId, Vec<NodeId>)>,
    /// How many more answers are pushed, and how many the next grant is for.
    credit: u32,
    grant: u32,
    last_listing: Instant,
    /// The answers that were not pushed in whole since the last grant.
    skipped: u32,
    pushing: usize,
    /// A push can wait for a read of the same page, so a thread must always be left to serve that.
    most_pushing: usize,
}

impl Pusher {
    pub fn new(most_pushing: usize) -> Self {
        let (listed, last_listing) = (VecDeque::new(), Instant::now());
        let state = State {
            listed,
            credit: 0,
            grant: 1,
            last_listing,
            skipped: 0,
            pushing: 0,
            most_pushing,
        };
        Self {
            kernel: OnceLock::new(),
            guard: OnceLock::new(),
            state: state.into(),
            idle: Condvar::new(),
        }
    }

    pub fn connect(&self, notifier: Notifier, connection: u32) {
        self.kernel.get_or_init(|| (notifier, connection));
    }

    /// A reader had to ask for a class's file. If it listed before, it is walking.
    pub fn missed(&self) {
        let mut state = self.state.lock();
        if std::mem::take(&mut state.skipped) > 0 {
            state.credit = state.grant;
            state.grant = (state.grant * 4).min(MOST_CREDIT);
        }
    }

    pub fn listed(&self, directory: NodeId, files: Vec<NodeId>) {
        let listed = &mut self.state.lock().listed;
        listed.truncate(LISTINGS_KEPT - 1);
        listed.push_front((directory, files));
    }

    /// The files of the last answer for this directory.
    pub fn take_listed(&self, directory: NodeId) -> Vec<NodeId> {
        let listed = &mut self.state.lock().listed;
        let position = listed.iter().position(|(known, _)| *known == directory);
        position.and_then(|it| listed.remove(it)).map(|(_, files)| files).unwrap_or_default()
    }

    /// Calls `answer` as soon as the reader may go on.
    ///
    /// Returns a file of each class that will not be asked for: the kernel now has all its files in
    /// whole, or the reader reads none. Keeping their text would only scatter the heap, which slows
    /// down all that follows.
    pub fn push(
        &self,
        tree: &dyn Tree,
        mut files: Vec<NodeId>,
        reads_in_order: bool,
        answer: impl FnOnce(),
    ) -> Vec<NodeId> {
        let (Some((notifier, connection)), Some(&first)) = (self.kernel.get(), files.first())
        else {
            answer();
            return Vec::new();
        };
        let mut state = self.state.lock();
        if !state.start() {
            let reads_nothing = state.skipped > LISTINGS_WITHOUT_READING;
            drop(state);
            answer();
            files.dedup_by_key(|file| file.slot());
            return if reads_nothing { files } else { Vec::new() };
        }
        // A request for this file shows that the reader still reads, and earns new credit.
        let left_out = (state.credit == 0).then_some(first);
        state.skipped += u32::from(left_out.is_some());
        drop(state);
        let guard = self.guard.get_or_init(|| {
            let guard = Guard::start(*connection);
            guard.inspect_err(|error| log::debug!("no guard, so no files are pushed: {error}")).ok()
        });
        if !guard.as_ref().is_some_and(Guard::is_alive) {
            files.clear();
        }
        // The small parts of one class are pushed faster than grep opens them. A reader of whole classes,
        // or one on several threads, would catch up and ask for the pages that are being pushed.
        let finished;
        if reads_in_order && files.iter().all(|file| file.slot() == first.slot()) {
            answer();
            finished = store(notifier, tree, &files, left_out);
        } else {
            finished = store(notifier, tree, &files, left_out);
            answer();
        }
        self.state.lock().pushing -= 1;
        self.idle.notify_all();
        finished
    }

    /// Waits for the pushes under way, and allows no more.
    pub fn stop(&self) {
        let mut state = self.state.lock();
        state.most_pushing = 0;
        self.idle.wait_while(&mut state, |state| state.pushing > 0);
    }
}

/// Returns a file of each class that the kernel now has in whole. Any other file is simply asked for.
fn store(
    notifier: &Notifier,
    tree: &dyn Tree,
    files: &[NodeId],
    left_out: Option<NodeId>,
) -> Vec<NodeId> {
    let store_whole = |file: NodeId| {
        let bytes = tree.read(file, 0, MOST_OF_ONE_FILE)?;
        notifier.store(INodeNo(file.0), 0, &bytes)?;
        Ok(bytes.len() < MOST_OF_ONE_FILE)
    };
    let mut finished = Vec::new();
    for class in files.chunk_by(|one, other| one.slot() == other.slot()) {
        let wanted = class.iter().filter(|&&file| Some(file) != left_out);
        let stored = wanted.filter(|&&file| catch_panic(|| store_whole(file)).unwrap_or(false));
        finished.extend((stored.count() == class.len()).then_some(class[0]));
    }
    finished
}

impl State {
    /// Tells whether a push may start.
    fn start(&mut self) -> bool {
        if std::mem::replace(&mut self.last_listing, Instant::now()).elapsed() > CREDIT_EXPIRES {
            (self.credit, self.grant) = (0, 1);
        }
        if self.credit == 0 || self.pushing >= self.most_pushing {
            self.skipped = self.skipped.saturating_add(1);
            return false;
        }
        self.credit -= 1;
        self.pushing += 1;
        true
    }
}
