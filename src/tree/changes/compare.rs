//! Finds what differs between two trees, in parallel, holding few classes at a time.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::class_versions::ClassVersions;
use super::excerpt::Excerpt;
use super::selection::{Selected, Selection};
use super::statistics::Unit;
use super::{Both, Entries, Mark, Purpose, pairing, patch};
use crate::classpath::{is_application_classes, read_class};
use crate::error::{Error, Result};
use crate::source::{ContainerKind, Role};
use crate::tree::class_tree::{ClassTree, Inside, piece_stat};
use crate::tree::directories::Directory;
use crate::tree::node::{Kind, NodeId, Stat};
use crate::tree::rows::Row;
use crate::tree::{CHUNK, Progress, Tree};
use crate::view::{PieceKind, RenderedClass, Shape};

#[derive(Default)]
pub struct Differences {
    /// The entries that differ, of each directory that has any.
    pub listings: Vec<(NodeId, Entries)>,
    pub lines: Vec<(String, Mark)>,
    pub units: Vec<Arc<Unit>>,
    /// By the path of a file of which only some members are selected, those on each side.
    pub excerpts: HashMap<String, Both<Excerpt>>,
    /// A message for each thing that could not be compared.
    pub faults: Vec<String>,
}

struct Comparison<'a> {
    sides: &'a Both<ClassTree>,
    selection: &'a Selection,
    purpose: Purpose,
    progress: Progress<'a>,
    found: Mutex<Differences>,
    versions: Mutex<ClassVersions>,
}

/// Two directories of one path.
struct Place {
    /// Empty or ending in a slash.
    path: String,
    /// The length of the path at which the nearest package tree starts.
    root: usize,
    unit: Arc<Unit>,
    directories: Both<Option<Arc<Directory>>>,
    /// Whether each directory in here is a unit: a source or a module.
    holds_units: bool,
    /// The classes that are selected only because their files show others that are.
    main_classes: HashSet<String>,
}

/// What is known about the rows of one name, before their files are compared.
struct Group<'a> {
    place: &'a Place,
    selected: Selected<'a>,
    /// Two `.error` files say nothing about what they stand for, so that decides if they differ.
    has_equal_bytes: bool,
}

pub fn compare(
    sides: &Both<ClassTree>,
    selection: &Selection,
    purpose: Purpose,
    progress: Progress,
) -> Result<Differences> {
    let (found, versions) = Default::default();
    let comparison = Comparison { sides, selection, purpose, progress, found, versions };
    comparison.directories(
        None,
        String::new(),
        sides.each_ref().map(|side| Some(Arc::clone(&side.directories.root))),
    )?;
    comparison.versions.into_inner().warn_if_different();
    Ok(comparison.found.into_inner())
}

impl Comparison<'_> {
    /// Returns for each side whether anything is left of its directory.
    fn directories(
        &self,
        parent: Option<&Place>,
        path: String,
        directories: Both<Option<Arc<Directory>>>,
    ) -> Result<Both<bool>> {
        let rows_of = |side: usize| {
            directories[side]
                .as_ref()
                .map(|directory| self.sides[side].directories.rows(directory))
                .transpose()
        };
        let rows = [rows_of(0)?, rows_of(1)?];
        let observer = self.sides[0].store.untracked();
        let are_sources = directories.iter().flatten().any(|directory| {
            matches!(directory.location.container.kind(&observer), ContainerKind::Sources(_))
        });
        let is_jdk = rows.iter().flatten().any(|rows| rows.named("java.base").next().is_some());
        let rows = rows.each_ref().map(|rows| rows.as_ref().map_or(&[][..], |rows| &rows.all));
        let shared_names = pairing::shared_names(rows, are_sources, &observer)?;

        let mut groups: BTreeMap<&str, Both<Vec<&Arc<Row>>>> = BTreeMap::new();
        for (side, row) in (0..2).flat_map(|side| rows[side].iter().map(move |row| (side, row))) {
            groups
                .entry(shared_names.get(&row.slot).map_or(row.name(), String::as_str))
                .or_default()[side]
                .push(row);
        }
        let mut place = self.place(parent, path, directories, are_sources || is_jdk);
        place.main_classes = self.main_classes(&place, rows)?;
        let kept = groups.par_iter().map(|(name, rows)| self.rows(&place, name, rows));
        let mut all: Both<Entries> = Both::default();
        for [old, new] in kept.collect::<Result<Vec<_>>>()? {
            all[0].extend(old);
            all[1].extend(new);
        }
        Ok(self.keep(place.directories.map(|directory| Some(directory?.id())), all))
    }

    fn place(
        &self,
        parent: Option<&Place>,
        path: String,
        directories: Both<Option<Arc<Directory>>>,
        holds_units: bool,
    ) -> Place {
        let locations =
            directories.each_ref().map(|directory| Some(Arc::clone(&directory.as_ref()?.location)));
        let mut present = locations.iter().flatten();
        let is_archive = present
            .clone()
            .any(|location| location.entry.as_ref().is_some_and(|entry| !entry.is_directory()));
        let is_root = present
            .any(|location| is_application_classes(location) || location.overlaid().is_some());
        let (root, unit) = match parent.filter(|parent| !parent.holds_units && !is_archive) {
            Some(parent) => {
                (if is_root { path.len() } else { parent.root }, Arc::clone(&parent.unit))
            }
            None => {
                let unit = Arc::new(Unit::new(&path, locations));
                self.found.lock().units.push(Arc::clone(&unit));
                (path.len(), unit)
            }
        };
        Place { path, root, unit, directories, holds_units, main_classes: HashSet::new() }
    }

    /// A real source may declare a selected class, but have the name of another.
    fn main_classes(&self, place: &Place, rows: Both<&[Arc<Row>]>) -> Result<HashSet<String>> {
        let mut names = HashSet::new();
        for (tree, rows) in self.sides.iter().zip(rows).filter(|_| !self.selection.is_everything())
        {
            for row in rows.iter().filter(|row| row.role() == Role::Class) {
                let path = [&place.path, row.name()].concat();
                if !self.selection.of(&path, place.root, true).is_nothing() {
                    let main =
                        tree.renderer.main_class_beside(&row.located, &tree.store.untracked())?;
                    names.extend(main.map(|main| main.named.name));
                }
            }
        }
        Ok(names)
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

    fn note(&self, place: &Place, path: String, mark: Mark) {
        place.unit.note_difference();
        self.found.lock().lines.push((path, mark));
    }

    /// Compares the rows that show under one name. Returns what differs of all that they show.
    fn rows(
        &self,
        place: &Place,
        name: &str,
        rows: &Both<Vec<&Arc<Row>>>,
    ) -> Result<Both<Entries>> {
        let classes =
            rows.each_ref().map(|rows| rows.iter().copied().find(|row| row.role() == Role::Class));
        let is_class = classes.iter().any(Option::is_some);
        let selected = self.selection.of(&[&place.path, name].concat(), place.root, is_class);
        let selected = if place.main_classes.contains(name) { Selected::Whole } else { selected };
        let (has_equal_bytes, shows_the_same) = match is_class && !selected.is_nothing() {
            true => self.prepare_classes(place, classes, &selected)?,
            false => (false, false),
        };
        let shows_the_same = shows_the_same || !self.narrow(place, classes, &selected)?;
        // What is selected may be anywhere below, so directories are always entered.
        let is_wanted = |row: &&&Arc<Row>| match row.role() {
            Role::Class => !shows_the_same && !selected.is_nothing(),
            Role::Plain if !row.entry().is_directory() => !selected.is_nothing(),
            _ => true,
        };
        let mut shown: BTreeMap<String, Both<Option<Stat>>> = BTreeMap::new();
        for (side, directory) in place.directories.iter().enumerate() {
            let Some(directory) = directory else { continue };
            for row in rows[side].iter().filter(is_wanted) {
                self.sides[side].expand(directory, row, &mut |own_name, stat| {
                    let name = if row.name() == name { own_name } else { name };
                    shown.entry(name.to_owned()).or_default()[side] = Some(*stat);
                    true
                })?;
            }
        }
        let is_shown = [0, 1].map(|side| shown.values().any(|stats| stats[side].is_some()));
        let (group, mut kept) =
            (Group { place, selected, has_equal_bytes }, Both::<Entries>::default());
        let mut will_be_read = [false; 2];
        for (name, stats) in shown {
            let path = [&place.path, name.as_str()].concat();
            let differs = self.nodes(&group, &path, stats)?;
            if differs.contains(&true) && !self.finish_with(&group, &path, stats)? {
                will_be_read = [0, 1].map(|side| will_be_read[side] || differs[side]);
            }
            for side in [0, 1].into_iter().filter(|&side| differs[side]) {
                kept[side].extend(stats[side].map(|stat| (name.clone(), stat)));
            }
        }
        if is_class && kept.iter().any(|entries| !entries.is_empty()) {
            place.unit.count_class(Mark::of(is_shown));
        }
        for (side, class) in classes.iter().enumerate().filter(|(side, _)| !will_be_read[*side]) {
            class.inspect(|row| self.sides[side].release(NodeId::of_slot(row.slot)));
        }
        Ok(kept)
    }

    /// Takes all that is wanted from two nodes that differ, if that can be done now. Returns whether
    /// it has, so that their text may leave the cache.
    fn finish_with(&self, group: &Group, path: &str, stats: Both<Option<Stat>>) -> Result<bool> {
        let is_text_of_class = |stat: &Stat| stat.kind == Kind::File && stat.id.piece().is_some();
        match (self.purpose, stats, &group.selected) {
            (Purpose::Patch(appearance), [Some(old), Some(new)], Selected::Whole)
                if is_text_of_class(&old) && is_text_of_class(&new) =>
            {
                patch::prepare(self.sides, appearance, path, [old, new]).map(|()| true)
            }
            (purpose, ..) => Ok(matches!(purpose, Purpose::Names)),
        }
    }

    /// Reads a class on both sides, notes its versions, and renders it if that will be needed.
    /// Returns whether the bytes are equal, and whether the two are then sure to show the same.
    fn prepare_classes(
        &self,
        place: &Place,
        rows: Both<Option<&Arc<Row>>>,
        selected: &Selected,
    ) -> Result<(bool, bool)> {
        (self.progress)();
        let read = |row: &Arc<Row>| {
            read_class(row.entry().file()?)
                .inspect_err(|error| self.fault(&row.located.path(), error))
                .ok()
        };
        let contents = rows.map(|row| read(row?));
        if let Some(row) = rows[0].or(rows[1]) {
            let bytes = contents.each_ref().map(|content| Some(content.as_ref()?.bytes.as_slice()));
            self.versions.lock().add(&row.located, bytes);
        }
        let has_equal_bytes = matches!(&contents, [Some(old), Some(new)] if old == new);
        let shows_the_same = match (rows, &contents, selected) {
            // The name of a method can only be checked against the class's files.
            ([Some(old_row), Some(new_row)], [Some(old), Some(new)], Selected::Whole)
                if has_equal_bytes || old.crc_mismatch.is_none() && new.crc_mismatch.is_none() =>
            {
                self.is_unchanged(place, [(old_row, &old.bytes), (new_row, &new.bytes)])?
            }
            _ => false,
        };
        let is_on_both = contents.iter().all(Option::is_some);
        for (side, content) in contents.into_iter().enumerate().filter(|_| !shows_the_same) {
            if let (Some(directory), Some(row), Some(content)) =
                (&place.directories[side], rows[side], content)
            {
                self.sides[side].use_content(directory, row, content, is_on_both)?;
            }
        }
        Ok((has_equal_bytes, shows_the_same))
    }

    /// Where a class is one file, finds the selected members in it. Returns whether they may differ.
    fn narrow(
        &self,
        place: &Place,
        rows: Both<Option<&Arc<Row>>>,
        selected: &Selected,
    ) -> Result<bool> {
        let options = &self.sides[0].renderer.options;
        let Some(row) = rows[0].or(rows[1]) else { return Ok(true) };
        let Some(&extension) = options.class_extensions().first() else { return Ok(true) };
        if matches!(selected, Selected::Whole) || selected.is_nothing() {
            return Ok(true);
        }
        let excerpt = |side: usize| match rows[side] {
            Some(row) => Excerpt::of(&self.sides[side], &row.located, selected),
            None => Ok(Some(Excerpt::default())),
        };
        let [Some(old), Some(new)] = [excerpt(0)?, excerpt(1)?] else { return Ok(true) };
        let (path, excerpts) = ([&place.path, row.name(), extension].concat(), [old, new]);
        let differ = Excerpt::differ(&excerpts);
        self.found.lock().excerpts.insert(path, excerpts);
        Ok(differ)
    }

    fn is_unchanged(&self, place: &Place, classes: Both<(&Row, &[u8])>) -> Result<bool> {
        let request = |side: usize| {
            let ((row, bytes), directory) = (classes[side], place.directories[side].as_ref());
            let observer = directory.ok_or(Error::Stale)?.observer_of(row);
            self.sides[side].renderer.request(&row.located, bytes, Shape::Whole, observer)
        };
        self.sides[0].renderer.options.view.is_unchanged([&request(0)?, &request(1)?])
    }

    fn fault(&self, path: &str, cause: &Error) {
        self.found.lock().faults.push(format!("{path}: {cause}"));
    }

    /// Returns for each side whether its node stays in the tree.
    fn nodes(&self, group: &Group, path: &str, stats: Both<Option<Stat>>) -> Result<Both<bool>> {
        let inside =
            |side: usize| stats[side].map(|stat| self.sides[side].inside(stat.id)).transpose();
        let is_selective = !matches!(group.selected, Selected::Whole);
        match stats.map(|stat| Some(stat?.kind)) {
            [None | Some(Kind::Directory), None | Some(Kind::Directory)] => {
                let directories = [inside(0)?, inside(1)?].map(|inside| match inside? {
                    Inside::Rows(directory) => Some(directory),
                    Inside::Class(..) => None,
                });
                self.directories(Some(group.place), format!("{path}/"), directories)
            }
            [Some(Kind::Class), Some(Kind::Class)] => self.classes(group, path, stats),
            [Some(Kind::Class), None] | [None, Some(Kind::Class)] if is_selective => {
                self.classes(group, path, stats)
            }
            [kind, None] | [None, kind] => {
                let slash = if kind == Some(Kind::Class) { "/" } else { "" };
                let is_present = stats.map(|stat| stat.is_some());
                self.note_errors(stats)?;
                self.note(group.place, [path, slash].concat(), Mark::of(is_present));
                Ok(is_present)
            }
            _ => match stats {
                [Some(old), Some(new)] if !old.is_directory() && !new.is_directory() => {
                    let are_errors = old.kind == Kind::Error && new.kind == Kind::Error;
                    let differs = if are_errors {
                        !group.has_equal_bytes
                    } else {
                        self.files_differ(path, [old, new])?
                    };
                    if differs {
                        self.note_errors(stats)?;
                        self.note(group.place, path.to_owned(), Mark::Modified);
                    }
                    Ok([differs; 2])
                }
                [old, new] => Ok([
                    self.nodes(group, path, [old, None])?[0],
                    self.nodes(group, path, [None, new])?[1],
                ]),
            },
        }
    }

    /// A `.error` file among the differences means that something could not be compared.
    fn note_errors(&self, stats: Both<Option<Stat>>) -> Result<()> {
        for (side, stat) in self.sides.iter().zip(stats) {
            if let Some(stat) = stat.filter(|stat| stat.kind == Kind::Error) {
                let line =
                    String::from_utf8_lossy(&side.read(stat.id, 0, CHUNK)?).trim_end().to_owned();
                self.found.lock().faults.push(line);
            }
        }
        Ok(())
    }

    /// A file that cannot be read may differ, so it is kept.
    fn files_differ(&self, path: &str, files: Both<Stat>) -> Result<bool> {
        if files[0].size != files[1].size || files[0].kind != files[1].kind {
            return Ok(true);
        }
        for offset in (0..files[0].size.max(1)).step_by(CHUNK) {
            match [0, 1].map(|side| self.sides[side].read(files[side].id, offset, CHUNK)) {
                [Ok(old), Ok(new)] if *old == *new => {}
                [Ok(_), Ok(_)] => return Ok(true),
                [Err(error), _] | [_, Err(error)] if !error.is_permanent() => return Err(error),
                [Err(error), _] | [_, Err(error)] => {
                    self.fault(path, &error);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The two versions of a class, in which a name that collides in either has its suffix.
    fn render_alike(&self, stats: Both<Option<Stat>>) -> Result<Both<Option<Rendered>>> {
        let render = |side: usize| match stats[side]
            .map(|stat| self.sides[side].inside(stat.id))
            .transpose()?
        {
            Some(Inside::Class(class, row)) => Ok::<_, Error>(Some((class, row))),
            _ => Ok(None),
        };
        match [render(0)?, render(1)?] {
            [Some((old, old_row)), Some((new, new_row))] if old.collisions != new.collisions => {
                self.sides[0].add_collisions(&old_row, new.collisions.clone());
                self.sides[1].add_collisions(&new_row, old.collisions.clone());
                Ok([render(0)?, render(1)?])
            }
            classes => Ok(classes),
        }
    }

    fn classes(&self, group: &Group, path: &str, stats: Both<Option<Stat>>) -> Result<Both<bool>> {
        let (classes, mut kept) = (self.render_alike(stats)?, Both::<Entries>::default());
        for (side, (class, row)) in
            classes.iter().enumerate().filter_map(|(side, class)| Some((side, class.as_ref()?)))
        {
            let other = classes[1 - side].as_ref().map(|(other, _)| other);
            for (position, piece) in class.pieces.iter().enumerate().filter(|(_, piece)| {
                group.selected.has(&piece.name) || piece.kind == PieceKind::Error
            }) {
                let twin = other.and_then(|other| {
                    Some(other.content(&other.pieces[other.position(&piece.name)?]))
                });
                let is_same = if side == 1 && twin.is_some() {
                    // The old side has compared the two already.
                    kept[0].binary_search_by(|(name, _)| name.cmp(&piece.name)).is_err()
                } else if piece.kind == PieceKind::Error {
                    group.has_equal_bytes && twin.is_some()
                } else {
                    twin == Some(class.content(piece))
                };
                if is_same {
                    continue;
                }
                let stat = piece_stat(row, class, position);
                if side == 0 || twin.is_none() {
                    let is_present = [side == 0, side == 1 || twin.is_some()];
                    self.note(group.place, format!("{path}/{}", piece.name), Mark::of(is_present));
                }
                self.note_errors([0, 1].map(|of| (of == side).then_some(stat)))?;
                kept[side].push((piece.name.clone(), stat));
            }
            if !kept[side].is_empty() {
                self.sides[side].keep_only(
                    row,
                    class,
                    kept[side].iter().filter_map(|(_, stat)| stat.id.piece()),
                )?;
            }
        }
        Ok(self.keep(stats.map(|stat| Some(stat?.id)), kept))
    }
}

type Rendered = (Arc<RenderedClass>, Arc<Row>);
