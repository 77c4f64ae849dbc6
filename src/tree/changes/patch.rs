//! The differences as a patch: what `diff -ruN old new` prints in a mount of them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::SystemTime;

use super::unified::{Appearance, Version, Writer, is_binary};
use super::{Both, Changes};
use crate::cache::Weigh;
use crate::error::{Result, catch_panic};
use crate::limits;
use crate::parallel::map_in_order;
use crate::tree::node::{Bytes, Kind, Stat};
use crate::tree::{CHUNK, ClassTree, Tree};

/// A worker takes this many files or classes at a time.
const BATCH_SIZE: usize = 32;

const USUAL_PATCH_SIZE: usize = 8 << 10;

/// A path, and what each side has there.
type Pair = (String, Both<Option<Stat>>);

struct Batch {
    writer: Writer,
    faults: Vec<String>,
}

/// The patch of one file, by the number of its old version.
struct Prepared(Vec<u8>);

impl Weigh for Prepared {
    const IS_PREFERRED: bool = true;

    fn weight(&self) -> usize {
        self.0.capacity()
    }
}

/// Makes the patch of two files while they are at hand. It is far smaller than they are, so the cache
/// can hold those of a large upgrade, whose classes would otherwise be rendered twice.
pub(super) fn prepare(
    sides: &Both<ClassTree>,
    appearance: Appearance,
    path: &str,
    files: Both<Stat>,
) -> Result<()> {
    let make = || {
        let mut batch = Batch::new(appearance, 1);
        batch.add_files(sides, path, files.map(Some), None)?;
        Ok(Prepared(batch.writer.out.to_vec()))
    };
    sides[0].store.cache.get_or_load(files[0].id.0, make).map(drop)
}

impl Changes {
    /// Passes the patch to `write` part by part. Returns a message for each file that has a fault.
    pub fn write_patch(
        &self,
        appearance: Appearance,
        mut write: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<Vec<String>> {
        let root = |side: usize| self.sides[side].stat(self.sides[side].root()).map(Some);
        let (mut pairs, mut faults) = (Vec::new(), Vec::new());
        self.collect_pairs("", [root(0)?, root(1)?], &mut pairs)?;
        let work = |pairs: &[Pair]| {
            let mut batch = Batch::new(appearance, pairs.len());
            for (path, stats) in pairs {
                if let Err(error) = catch_panic(|| self.add_pair(&mut batch, path, *stats)) {
                    batch.faults.push(format!("{path}: {error}"));
                }
            }
            batch
        };
        map_in_order(pairs.chunks(BATCH_SIZE), work, |batch| {
            faults.extend(batch.faults);
            write(&batch.writer.out)
        })?;
        Ok(faults)
    }

    /// The entries of two directories, by name.
    fn pairs_in(&self, path: &str, directories: Both<Option<Stat>>) -> Result<Vec<Pair>> {
        let mut pairs: BTreeMap<String, Both<Option<Stat>>> = BTreeMap::new();
        for (side, directory) in directories.iter().enumerate() {
            let Some(directory) = directory else { continue };
            self.list(directory.id, None, &mut |name, stat| {
                pairs.entry([path, name].concat()).or_default()[side] = Some(*stat);
                true
            })?;
        }
        Ok(pairs.into_iter().collect())
    }

    /// Classes are not entered yet, because that may render them, which is for the workers to do.
    fn collect_pairs(
        &self,
        path: &str,
        directories: Both<Option<Stat>>,
        pairs: &mut Vec<Pair>,
    ) -> Result<()> {
        for (path, stats) in self.pairs_in(path, directories)? {
            if stats.iter().flatten().all(|stat| stat.kind == Kind::Directory) {
                self.collect_pairs(&(path + "/"), stats, pairs)?;
            } else {
                pairs.push((path, stats));
            }
        }
        Ok(())
    }

    fn add_pair(&self, batch: &mut Batch, path: &str, stats: Both<Option<Stat>>) -> Result<()> {
        match stats.map(|stat| stat.map(|stat| stat.is_directory())) {
            [Some(true), Some(false)] => {
                batch.writer.remark("File {} is a directory while file {} is a regular file", path)
            }
            [Some(false), Some(true)] => {
                batch.writer.remark("File {} is a regular file while file {} is a directory", path)
            }
            [Some(false), _] | [_, Some(false)] => self.add_files(batch, path, stats)?,
            _ => {
                for (path, stats) in self.pairs_in(&format!("{path}/"), stats)? {
                    self.add_pair(batch, &path, stats)?;
                }
                stats.iter().flatten().for_each(|stat| self.release(stat.id));
            }
        }
        Ok(())
    }

    fn add_files(&self, batch: &mut Batch, path: &str, stats: Both<Option<Stat>>) -> Result<()> {
        let prepared = stats[0].and_then(|old| self.sides[0].store.cache.get::<Prepared>(old.id.0));
        if let Some(patch) = prepared {
            batch.writer.out.extend_from_slice(&patch.0);
            return Ok(());
        }
        let wanted = self.excerpts.get(path).map(|both| both.each_ref().map(|it| &it.lines[..]));
        batch.add_files(&self.sides, path, stats, wanted)
    }
}

impl Batch {
    fn new(appearance: Appearance, pairs: usize) -> Self {
        Self { writer: Writer::new(appearance, pairs * USUAL_PATCH_SIZE), faults: Vec::new() }
    }

    /// With `wanted`, the patch has only the hunks that change one of those lines.
    fn add_files(
        &mut self,
        sides: &Both<ClassTree>,
        path: &str,
        stats: Both<Option<Stat>>,
        wanted: Option<Both<&[Range<u32>]>>,
    ) -> Result<()> {
        let read = |length: usize| -> Result<Both<Bytes>> {
            let [old, new] = [0, 1].map(|side| {
                stats[side]
                    .map_or(Ok(Vec::new().into()), |stat| sides[side].read(stat.id, 0, length))
            });
            Ok([old?, new?])
        };
        let (size, mut bytes) =
            (stats.iter().flatten().map(|stat| stat.size).max().unwrap_or(0), read(CHUNK)?);
        if size > limits::WHOLE_FILE_SIZE as u64 || bytes.iter().any(|bytes| is_binary(bytes)) {
            self.writer.remark("Binary files {} and {} differ", path);
            return Ok(());
        }
        if size > CHUNK as u64 {
            bytes = read(size as usize)?;
        }
        let errors = stats
            .iter()
            .zip(&bytes)
            .filter(|(stat, _)| stat.is_some_and(|stat| stat.kind == Kind::Error));
        self.faults
            .extend(errors.map(|(_, line)| String::from_utf8_lossy(line).trim_end().to_owned()));
        if *bytes[0] == *bytes[1] {
            // An empty file that was added, or a new mode. `diff` would pass over these in silence.
            self.writer.remark("Files {} and {} differ, though not in their text", path);
            return Ok(());
        }
        let version = |side: usize| Version {
            bytes: &bytes[side],
            modified: stats[side].map_or(SystemTime::UNIX_EPOCH, |stat| stat.modified),
        };
        self.writer.patch(path, [version(0), version(1)], wanted);
        Ok(())
    }
}
