//! Finds what differs between two trees, in parallel, holding few classes at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::class_tree::{ClassTree, Inside, piece_stat};
use super::class_versions::ClassVersions;
use super::directories::Directory;
use super::node::{Kind, NodeId, Stat};
use super::rows::Row;
use super::{CHUNK, Progress, Tree};
use crate::classpath::read_class;
use crate::error::{Error, Result};
use crate::source::Role;
use crate::view::PieceKind;

/// Something of the old side and something of the new.
type Both<T> = [T; 2];
type Entries = Vec<(String, Stat)>;

/// The mark of what only the old, or only the new side has.
const ONLY: Both<char> = ['D', 'A'];

#[derive(Default)]
pub struct Differences {
    /// The entries that differ, of each directory that has any.
    pub listings: Vec<(NodeId, Entries)>,
    /// Each path with its mark.
    pub lines: Vec<(String, char)>,
}

struct Comparison<'a> {
    sides: &'a Both<ClassTree>,
    progress: Progress<'a>,
    found: Mutex<Differences>,
    versions: Mutex<ClassVersions>,
}

pub fn compare(sides: &Both<ClassTree>, progress: Progress) -> Result<Differences> {
    let comparison =
        Comparison { sides, progress, found: Mutex::default(), versions: Mutex::default() };
    comparison
        .directories("", sides.each_ref().map(|side| Some(Arc::clone(&side.directories.root))))?;
    comparison.versions.into_inner().warn_if_different();
    Ok(comparison.found.into_inner())
}

impl Comparison<'_> {
    /// Returns for each side whether anything is left of its directory.
    fn directories(
        &self,
        path: &str,
        directories: Both<Option<Arc<Directory>>>,
    ) -> Result<Both<bool>> {
        let mut groups: BTreeMap<String, Both<Vec<Arc<Row>>>> = BTreeMap::new();
        for (side, directory) in directories.iter().enumerate() {
            let Some(directory) = directory else { continue };
            for row in &self.sides[side].directories.rows(directory)?.all {
                groups.entry(row.name().to_owned()).or_default()[side].push(Arc::clone(row));
            }
        }
        let kept = groups.par_iter().map(|(_, rows)| self.rows(path, &directories, rows));
        let mut all: Both<Entries> = Both::default();
        for [old, new] in kept.collect::<Result<Vec<_>>>()? {
            all[0].extend(old);
            all[1].extend(new);
        }
        Ok(self.keep(directories.map(|directory| Some(directory?.id())), all))
    }

    fn keep(&self, directories: Both<Option<NodeId>>, entries: Both<Entries>) -> Both<bool> {
        let is_left = entries.each_ref().map(|entries| !entries.is_empty());
        let listings =
            directories.into_iter().zip(entries).filter(|(_, entries)| !entries.is_empty());
        self.found
            .lock()
            .listings
            .extend(listings.filter_map(|(id, entries)| Some((id?, entries))));
        is_left
    }

    /// Compares the rows that have one name. Returns what differs of all that they show.
    fn rows(
        &self,
        path: &str,
        directories: &Both<Option<Arc<Directory>>>,
        rows: &Both<Vec<Arc<Row>>>,
    ) -> Result<Both<Entries>> {
        let classes = rows.each_ref().map(|rows| rows.iter().find(|row| row.role() == Role::Class));
        let equal_bytes = self.equal_bytes(classes);
        let are_equal = equal_bytes
            .as_ref()
            .is_some_and(|bytes| !self.sides[0].renderer.depends_on_other_files(bytes));
        // Two `.error` files with one text say nothing about what could not be shown.
        let errors_differ = equal_bytes.is_none();
        let mut shown: BTreeMap<String, Both<Option<Stat>>> = BTreeMap::new();
        for (side, directory) in directories.iter().enumerate() {
            let Some(directory) = directory else { continue };
            for row in rows[side].iter().filter(|row| !(are_equal && row.role() == Role::Class)) {
                self.sides[side].expand(directory, row, &mut |name, stat| {
                    shown.entry(name.to_owned()).or_default()[side] = Some(*stat);
                    true
                })?;
            }
        }
        let mut kept: Both<Entries> = Both::default();
        for (name, stats) in shown {
            let differs = self.nodes(&[path, &name].concat(), stats, errors_differ)?;
            for side in [0, 1].into_iter().filter(|&side| differs[side]) {
                kept[side].extend(stats[side].map(|stat| (name.clone(), stat)));
            }
        }
        for (side, class) in classes.iter().enumerate().filter(|(side, _)| kept[*side].is_empty()) {
            class.inspect(|row| self.sides[side].release(NodeId::of_slot(row.slot)));
        }
        Ok(kept)
    }

    /// The bytes of a class, if both sides have the same. It also takes note of their versions.
    fn equal_bytes(&self, rows: Both<Option<&Arc<Row>>>) -> Option<Vec<u8>> {
        let row = rows[0].or(rows[1])?;
        (self.progress)();
        let contents = rows.map(|row| read_class(row?.entry().file()?).ok());
        let bytes = contents.each_ref().map(|content| Some(content.as_ref()?.bytes.as_slice()));
        self.versions.lock().add(&row.located, bytes);
        let [Some(old), Some(new)] = contents else { return None };
        (old.bytes == new.bytes && old.crc_mismatch == new.crc_mismatch).then_some(old.bytes)
    }

    /// Returns for each side whether its node stays in the tree.
    fn nodes(
        &self,
        path: &str,
        stats: Both<Option<Stat>>,
        errors_differ: bool,
    ) -> Result<Both<bool>> {
        let inside =
            |side: usize| stats[side].map(|stat| self.sides[side].inside(stat.id)).transpose();
        match stats.map(|stat| Some(stat?.kind)) {
            [Some(Kind::Class), Some(Kind::Class)] => {
                self.classes(path, stats.map(|stat| Some(stat?.id)), errors_differ)
            }
            [None | Some(Kind::Directory), None | Some(Kind::Directory)] => {
                let directories = [inside(0)?, inside(1)?].map(|inside| match inside? {
                    Inside::Rows(directory) => Some(directory),
                    Inside::Class(..) => None,
                });
                self.directories(&format!("{path}/"), directories)
            }
            [kind, None] | [None, kind] => {
                let side = usize::from(stats[0].is_none());
                let slash = if kind == Some(Kind::Class) { "/" } else { "" };
                self.found.lock().lines.push(([path, slash].concat(), ONLY[side]));
                Ok(stats.map(|stat| stat.is_some()))
            }
            _ => match stats {
                [Some(old), Some(new)] if !old.is_directory() && !new.is_directory() => {
                    let is_unknown = errors_differ && old.kind == Kind::Error;
                    let differs = is_unknown || self.files_differ([old, new])?;
                    self.found.lock().lines.extend(differs.then(|| (path.to_owned(), 'M')));
                    Ok([differs; 2])
                }
                [old, new] => Ok([
                    self.nodes(path, [old, None], errors_differ)?[0],
                    self.nodes(path, [None, new], errors_differ)?[1],
                ]),
            },
        }
    }

    /// A file that cannot be read may differ, so it is kept.
    fn files_differ(&self, files: Both<Stat>) -> Result<bool> {
        if files[0].size != files[1].size || files[0].kind != files[1].kind {
            return Ok(true);
        }
        for offset in (0..files[0].size).step_by(CHUNK) {
            match [0, 1].map(|side| self.sides[side].read(files[side].id, offset, CHUNK)) {
                [Ok(old), Ok(new)] if *old == *new => {}
                [Err(error), _] | [_, Err(error)] if !error.is_permanent() => return Err(error),
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    fn classes(
        &self,
        path: &str,
        ids: Both<Option<NodeId>>,
        errors_differ: bool,
    ) -> Result<Both<bool>> {
        let render =
            |side: usize| match ids[side].map(|id| self.sides[side].inside(id)).transpose()? {
                Some(Inside::Class(class, row)) => Ok((class, row)),
                _ => Err(Error::NotADirectory),
            };
        let mut classes = [render(0)?, render(1)?];
        if classes[0].0.collisions != classes[1].0.collisions {
            for side in [0, 1] {
                self.sides[side]
                    .add_collisions(&classes[side].1, classes[1 - side].0.collisions.clone());
            }
            classes = [render(0)?, render(1)?];
        }
        let (mut kept, mut lines): (Both<Entries>, Vec<_>) = Default::default();
        for (side, (class, row)) in classes.iter().enumerate() {
            let other = &classes[1 - side].0;
            for (position, piece) in class.pieces.iter().enumerate() {
                let mark = match other.position(&piece.name) {
                    Some(twin)
                        if other.content(&other.pieces[twin]) == class.content(piece)
                            && !(errors_differ && piece.kind == PieceKind::Error) =>
                    {
                        continue;
                    }
                    Some(_) => (side == 0).then_some('M'),
                    None => Some(ONLY[side]),
                };
                lines.extend(mark.map(|mark| (format!("{path}/{}", piece.name), mark)));
                kept[side].push((piece.name.clone(), piece_stat(row, class, position)));
            }
        }
        self.found.lock().lines.append(&mut lines);
        Ok(self.keep(ids, kept))
    }
}
