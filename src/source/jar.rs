//! From a zip's entries to the paths of a jar or jmod, by the rules of the JVM.

use std::collections::HashMap;
use std::sync::Arc;

use super::blob::Blob;
use super::file::{File, Packing, Record};
use super::index::{ArchiveIndex, IndexedFile};
use super::manifest::{MANIFEST, Manifest};
use super::names::push_path;
use super::zip::{CentralDirectory, ZipRecord};
use crate::error::Result;
use crate::limits;

pub const JMOD_MAGIC: &[u8] = b"JM\x01\x00";
/// The name under which the bytes before the first entry are listed.
const LAUNCH_SCRIPT: &str = "launch-script";
/// A multi-release jar has a folder in here for each version of Java that gets other classes.
pub const VERSIONS: &str = "META-INF/versions/";
/// The classes in here replace the usual ones under `--enable-preview`.
pub const PREVIEW: &str = "META-INF/preview/";

/// `name` is the archive's, for warnings.
pub fn index(blob: &Arc<Blob>, directory: &CentralDirectory, name: &str) -> Result<ArchiveIndex> {
    let is_jmod = blob.read_up_to(0, JMOD_MAGIC.len())? == JMOD_MAGIC;
    let mut index = ArchiveIndex::default();
    // An entry that is spelled oddly comes after one that has the same path by right.
    let (mut odd_files, mut odd_names) = (Vec::new(), HashMap::new());
    let (mut duplicates, mut too_deep, mut first_entry) = (0, 0, None);
    directory.for_each(|ZipRecord { name: raw, modified, size, is_executable, entry }| {
        first_entry = Some(entry.header_offset.min(first_entry.unwrap_or(u64::MAX)));
        let start = index.paths.len();
        let inside = match raw.strip_prefix(b"classes/").filter(|_| is_jmod) {
            None if is_jmod => &[b"JMOD-INF/", raw].concat(),
            inside => inside.unwrap_or(raw),
        };
        let is_directory = matches!(inside.last(), None | Some(b'/' | b'\\')) && size == 0;
        let bare = inside.trim_suffix(b"/");
        too_deep += usize::from(!push_path(&mut index.paths, bare));
        match (index.paths.len() == start, is_directory) {
            (true, true) => return,
            (true, false) => index.paths.push_str("%2E"),
            (false, true) => index.paths.push('/'),
            (false, false) => {}
        }
        let path = &index.paths[start..];
        let (release, rest) = versioned(path).unwrap_or_default();
        let depth = rest.matches('/').count() as u16;
        let record = Record { size, is_executable, release, depth, packing: Packing::Zip(entry) };
        let file = IndexedFile {
            path: start..index.paths.len(),
            modified: modified.unwrap_or(blob.modified),
            record,
        };
        if is_directory || path.as_bytes() == inside {
            index.files.push(file);
        } else if let Some(&earlier) = odd_names.get(raw) {
            odd_files[earlier] = file;
            duplicates += 1;
        } else {
            odd_names.insert(raw.to_vec(), odd_files.len());
            odd_files.push(file);
        }
    })?;
    if let Some(size) = first_entry.filter(|&offset| offset > 0 && !is_jmod) {
        let path = index.paths.len()..index.paths.len() + LAUNCH_SCRIPT.len();
        index.paths.push_str(LAUNCH_SCRIPT);
        let record = Record {
            size: size.min(blob.length),
            is_executable: blob.is_executable,
            release: 0,
            depth: 0,
            packing: Packing::LaunchScript,
        };
        odd_files.push(IndexedFile { path, modified: blob.modified, record });
    }
    index.sort();
    duplicates += keep_last_of_each_path(&mut index);
    if !odd_files.is_empty() {
        index.files.append(&mut odd_files);
        index.sort();
    }
    if duplicates > 0 {
        let entries = if duplicates == 1 { "entry" } else { "entries" };
        log::warn!(
            "{name}: {duplicates} duplicate {entries}; the last of each name is shown, as Java loads it"
        );
    }
    if too_deep > 0 {
        let limit = limits::exceeded("path depth", limits::PATH_DEPTH);
        log::warn!(
            "{name}: {limit} for {too_deep} entries; each has its last components folded into one"
        );
    }
    if let Some(release) = blob.store.release {
        if is_multi_release(blob, &index)? {
            select_release(&mut index, release);
        } else if blob.store.is_release_given
            && index.files.iter().any(|file| file.record.release != 0)
        {
            log::warn!(
                "{name}: Java ignores its {VERSIONS}: the manifest has no line that is exactly `Multi-Release: true`"
            );
        }
    }
    Ok(index)
}

/// Returns how many files were dropped.
fn keep_last_of_each_path(index: &mut ArchiveIndex) -> usize {
    let (paths, mut dropped) = (&index.paths, 0);
    index.files.dedup_by(|later, kept| {
        let path = &paths[later.path.clone()];
        let is_same = path == &paths[kept.path.clone()];
        if is_same {
            dropped += usize::from(!path.ends_with('/'));
            std::mem::swap(later, kept);
        }
        is_same
    });
    dropped
}

/// The `N` and the rest of `META-INF/versions/N/rest`.
fn versioned(path: &str) -> Option<(u16, &str)> {
    let (number, rest) = path.strip_prefix(VERSIONS)?.split_once('/')?;
    Some((number.parse().ok().filter(|_| !number.starts_with(['0', '+']))?, rest))
}

fn is_multi_release(blob: &Arc<Blob>, index: &ArchiveIndex) -> Result<bool> {
    let is_manifest = |file: &&IndexedFile| index.path(file).eq_ignore_ascii_case(MANIFEST);
    let Some(file) = index.files.iter().find(is_manifest) else { return Ok(false) };
    Ok(Manifest::read(&File::new(Arc::clone(blob), file.record.clone()))?.is_multi_release())
}

/// Puts the newest version of each file that Java `release` can load in the place of the base one.
fn select_release(index: &mut ArchiveIndex, release: u16) {
    /// Java 8 ignores all versions, but later ones also look into `versions/8`.
    const BASE: u16 = 8;
    let paths = &index.paths;
    index.files.retain_mut(|file| {
        let path = &paths[file.path.clone()];
        let Some((version, rest)) = versioned(path) else { return path != VERSIONS };
        file.path.start = file.path.end - rest.len();
        release > BASE
            && (BASE..=release).contains(&version)
            && !rest.is_empty()
            && !rest.starts_with("META-INF/")
    });
    index.files.sort_by_key(|file| std::cmp::Reverse(file.record.release));
    index.sort();
    let paths = &index.paths;
    index.files.dedup_by(|older, kept| {
        older.record.release < kept.record.release
            && paths[older.path.clone()] == paths[kept.path.clone()]
    });
}
