//! `jarfs export`: the tree as real files.
//!
//! Everything is created anew, relative to its open directory, so nothing can be overwritten and no
//! name or symlink can lead outside.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::ProgressBar;
use nix::fcntl::{OFlag, openat};
use nix::sys::stat::{Mode, mkdirat};
use nix::unistd::{UnlinkatFlags, unlinkat};
use rayon::prelude::*;

use super::arguments::Operands;
use super::new_directory::NewDirectory;
use super::staging::Staging;
use super::{Outcome, messages};
use crate::error::{Context, Error, Result};
use crate::source::host::HostOptions;
use crate::tree::{self, Kind, Stat, Tree};

/// Listing may decode classes, which should still be in the cache when they are written.
const ENTRIES_AT_ONCE: usize = 512;

struct Exporter<'a> {
    tree: &'a dyn Tree,
    /// The directory as the user named it.
    top: String,
    progress: ProgressBar,
    is_flawed: AtomicBool,
}

pub fn run(operands: &Operands) -> Result<Outcome> {
    super::start_workers()?;
    let mut directory = NewDirectory::at(operands.target())?;
    let host = HostOptions { excluded: Some(directory.real.clone()), follows: false };
    let (tree, fallbacks) = super::open_tree(operands, host)?;
    directory.keep();
    let exporter = Exporter {
        tree: &*tree,
        top: operands.target().display().to_string(),
        progress: messages::exporting(|| tree.estimate()),
        is_flawed: false.into(),
    };
    let failure = format!("cannot write {}", exporter.top);
    let staging = Staging::inside(&directory.real, &*tree).context(&failure)?;
    exporter.directory(&tree.stat(tree.root())?, &staging.open()?, "")?;
    staging.finish().context(&failure)?;
    fallbacks.warn();
    let is_flawed = exporter.is_flawed.into_inner();
    // The process is about to end, which frees a large tree faster than dropping it would.
    std::mem::forget(tree);
    Ok(if is_flawed { Outcome::Failure } else { Outcome::Success })
}

impl Exporter<'_> {
    /// What cannot be read is reported and passed over. What cannot be written ends the export.
    fn report(&self, fault: std::fmt::Arguments) {
        log::error!("{fault}");
        self.is_flawed.store(true, Ordering::Relaxed);
    }

    /// `path` is empty or ends in a slash.
    fn directory(&self, stat: &Stat, target: &File, path: &str) -> Result<()> {
        let mut after = None;
        loop {
            let mut entries = Vec::new();
            let listed = self.tree.list(stat.id, after, &mut |name, stat| {
                entries.push((name.to_owned(), *stat));
                entries.len() < ENTRIES_AT_ONCE
            });
            let write = |(name, entry): &(String, Stat)| self.entry(name, entry, target, path);
            if stat.kind == Kind::Class {
                entries.iter().try_for_each(write)?;
            } else {
                entries
                    .par_iter()
                    .try_for_each(|entry| write(entry).map(|()| self.count(&entry.1)))?;
                entries
                    .iter()
                    .filter(|(_, entry)| entry.id.piece().is_some())
                    .for_each(|(_, entry)| self.tree.release(entry.id));
            }
            if let Err(error) = listed {
                self.report(format_args!("{path}: {error}"));
            }
            match entries.get(ENTRIES_AT_ONCE - 1) {
                Some((_, last)) => after = Some(last.position),
                None => return Ok(()),
            }
        }
    }

    fn count(&self, stat: &Stat) {
        if stat.kind != Kind::Directory && !self.progress.is_hidden() {
            // The total leaves out what is in nested archives.
            self.progress.update(|state| {
                state.set_pos(state.pos() + 1);
                state.set_len(state.len().unwrap_or(0).max(state.pos()));
            });
        }
    }

    fn entry(&self, name: &str, stat: &Stat, parent: &File, path: &str) -> Result<()> {
        let failed = |error: io::Error| {
            Error::from(error).with_context(format_args!("cannot write {}/{path}{name}", self.top))
        };
        let mode = Mode::from_bits_truncate(if matches!(stat.kind, Kind::File | Kind::Error) {
            0o666
        } else {
            0o777
        });
        let open = |flags| {
            openat(parent, name, flags | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC, mode).map(File::from)
        };
        if stat.is_directory() {
            let made = mkdirat(parent, name, mode).and_then(|()| open(OFlag::O_DIRECTORY));
            let target = made.map_err(|errno| failed(errno.into()))?;
            self.directory(stat, &target, &format!("{path}{name}/"))?;
            self.tree.release(stat.id);
            return target.set_modified(stat.modified).map_err(failed);
        }
        let flags = OFlag::O_WRONLY | OFlag::O_CREAT | OFlag::O_EXCL;
        let mut target = open(flags).map_err(|errno| failed(errno.into()))?;
        // Half a file must not pass for a whole one.
        let discard = || unlinkat(parent, name, UnlinkatFlags::NoRemoveDir).unwrap_or_default();
        for chunk in tree::chunks(self.tree, stat) {
            let Ok(bytes) =
                chunk.inspect_err(|error| self.report(format_args!("{path}{name}: {error}")))
            else {
                discard();
                return Ok(());
            };
            if stat.kind == Kind::Error {
                let place = if stat.id.piece().is_some() { "" } else { path };
                self.report(format_args!("{place}{}", String::from_utf8_lossy(&bytes).trim_end()));
            }
            target.write_all(&bytes).inspect_err(|_| discard()).map_err(failed)?;
        }
        target.set_modified(stat.modified).map_err(failed)
    }
}
