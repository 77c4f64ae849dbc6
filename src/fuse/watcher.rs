//! Tells the kernel about nodes that have gone stale, even if nobody asks for them.
//!
//! A path from the mountpoint finds a change by itself, because the kernel asks again about the
//! live directories on its way. A working directory inside an archive passes none of those, so this
//! thread refreshes the tree once a second. While the mount is idle, it sleeps instead.

use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use fuser::{INodeNo, Notifier};
use nix::sys::eventfd::{EfdFlags, EventFd};

use super::alarm::Alarm;
use crate::error::{Result, catch_panic};
use crate::source::host::Observer;
use crate::tree::{NodeId, Tree};

const INTERVAL: Duration = Duration::from_secs(1);

/// If there is very much to check, the pause grows to this many times what a check takes.
const PAUSE_PER_CHECK: u32 = 10;

/// There has been a request since the watcher last looked.
const BUSY: u8 = 0;
const IDLE: u8 = 1;
const ASLEEP: u8 = 2;

pub struct Watcher {
    state: AtomicU8,
    wake: EventFd,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let wake = EventFd::from_flags(EfdFlags::EFD_CLOEXEC | EfdFlags::EFD_NONBLOCK)?;
        Ok(Self { state: BUSY.into(), wake })
    }

    /// A request may have looked at paths that the alarm does not cover.
    pub fn request_served(&self) {
        if self.state.load(Ordering::SeqCst) != BUSY
            && self.state.swap(BUSY, Ordering::SeqCst) == ASLEEP
        {
            // This fails only if the counter is full, which wakes the watcher just as well.
            let _ = self.wake.write(1);
        }
    }

    /// Returns once the tree is unmounted and has changed.
    pub fn run(&self, tree: &dyn Tree, notifier: &Notifier) {
        let (mut pause, mut may_sleep) = (INTERVAL, true);
        loop {
            let is_idle = self.state.swap(IDLE, Ordering::SeqCst) != BUSY;
            may_sleep |= !is_idle;
            // The alarm is set before the check, so that no change can fall between the two.
            let observers = (is_idle && may_sleep).then(|| tree.observers());
            let alarm = observers.as_deref().and_then(Alarm::for_paths_of);
            may_sleep &= observers.is_none() || alarm.is_some();

            std::thread::sleep(pause);
            let start = Instant::now();
            let retired = catch_panic(|| Ok(tree.refresh())).unwrap_or_default();
            pause = INTERVAL
                .max(start.elapsed() * if retired.is_empty() { PAUSE_PER_CHECK } else { 0 });
            for slot in retired.into_iter().flatten() {
                // Only the attributes go. The next access asks for them, and learns that it is stale.
                if notifier.inval_inode(INodeNo(NodeId::of_slot(slot).0), -1, 0).is_err() {
                    return;
                }
            }
            // A directory that has changed has a new observer, whose paths the alarm may lack.
            if let Some(alarm) =
                alarm.filter(|_| !observers.iter().flatten().any(Observer::has_changed))
            {
                self.sleep(&alarm);
            }
        }
    }

    fn sleep(&self, alarm: &Alarm) {
        if self.state.compare_exchange(IDLE, ASLEEP, Ordering::SeqCst, Ordering::SeqCst).is_ok() {
            alarm.wait(&self.wake);
            // This fails if the alarm woke us, and there is then nothing to clear.
            let _ = self.wake.read();
            self.state.store(BUSY, Ordering::SeqCst);
        }
    }
}
