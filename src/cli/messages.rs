//! Where messages and progress go: standard error, or syslog for a server in the background.

use std::ffi::CString;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use log::{Level, LevelFilter, Log, Metadata, Record};
use parking_lot::Mutex;

use super::blocking::Blocking;
use crate::escape::one_line;

struct Messages {
    to_syslog: AtomicBool,
    /// A message must not be drawn over by it.
    progress: Mutex<Option<WeakProgressBar>>,
}

static MESSAGES: Messages =
    Messages { to_syslog: AtomicBool::new(false), progress: Mutex::new(None) };

pub fn install() {
    if log::set_logger(&MESSAGES).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
    std::panic::set_hook(Box::new(|panic| {
        log::error!("internal error, please report it: {panic}")
    }));
}

#[cfg(feature = "fuse")]
pub fn switch_to_syslog() {
    // SAFETY: the name is a string that lives as long as the process.
    unsafe { libc::openlog(c"jarfs".as_ptr(), libc::LOG_PID, libc::LOG_USER) };
    MESSAGES.to_syslog.store(true, Ordering::Relaxed);
}

impl Log for Messages {
    /// `fuser` warns of each request that a read-only file system does not implement.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("jarfs") || metadata.level() == Level::Error
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let line = one_line(&record.args().to_string());
        if self.to_syslog.load(Ordering::Relaxed) {
            let priority = match record.level() {
                Level::Error => libc::LOG_ERR,
                Level::Warn => libc::LOG_WARNING,
                _ => libc::LOG_INFO,
            };
            let line = CString::new(line).unwrap_or_default();
            // SAFETY: the format takes one string, and gets one.
            return unsafe { libc::syslog(priority, c"%s".as_ptr(), line.as_ptr()) };
        }
        let line = format!(
            "jarfs: {}{line}\n",
            if record.level() == Level::Warn { "warning: " } else { "" }
        );
        // There is nowhere to report that standard error is closed.
        let print = || drop(Blocking(io::stderr().lock()).write_all(line.as_bytes()));
        let progress = self.progress.lock().as_ref().and_then(WeakProgressBar::upgrade);
        progress.map_or_else(print, |bar| bar.suspend(print));
    }

    fn flush(&self) {}
}

/// A count of the classes that `--changes` has compared.
pub fn comparing(changes: bool) -> ProgressBar {
    progress(changes, "{spinner} comparing: {human_pos} classes", || 0)
}

pub fn exporting(total: impl FnOnce() -> u64) -> ProgressBar {
    progress(true, "exporting {wide_bar} {human_pos}/{human_len}", total)
}

/// Shown only on a terminal, and gone once it is dropped.
fn progress(is_wanted: bool, template: &str, total: impl FnOnce() -> u64) -> ProgressBar {
    if !is_wanted || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(total()).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    *MESSAGES.progress.lock() = Some(bar.downgrade());
    bar
}
