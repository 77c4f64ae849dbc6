//! Gives each entry of a container its name in the tree, so that no two things share one.

use super::archive_names::{is_archive_name, is_usual_archive_name};
use super::container::Entry;
use super::names::{self, Taken};
use crate::classfile::MAGIC;
use crate::error::Result;
use crate::limits::NAME_LENGTH;

#[derive(Clone)]
pub struct NamedEntry {
    /// For a class, this is the name of its directory, or the stem of its files if it has none.
    pub name: String,
    pub entry: Entry,
    pub role: Role,
}

/// What an entry may be, to judge by its name. Its content has the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Class,
    Plain,
    /// The directory beside an archive. The archive itself is listed too, as `Plain`.
    Archive,
}

impl NamedEntry {
    /// The simple name of a class, as far as the name of its entry tells.
    pub fn class_stem(&self) -> &str {
        split_class_extension(&self.entry.name).0
    }

    /// Nearly always `.class`.
    pub fn class_extension(&self) -> &str {
        split_class_extension(&self.entry.name).1
    }
}

/// Java agents keep classes under these, out of the class loader's sight, and so does `ct.sym`.
const OTHER_CLASS_EXTENSIONS: [&str; 4] = [".classdata", ".esclazz", ".clazz", ".sig"];

/// The result is sorted by name. An entry's own name wins over any name that is derived.
pub fn name_entries(entries: Vec<Entry>, class_extensions: &[&str]) -> Result<Vec<NamedEntry>> {
    let mut taken = Taken::new(entries.iter().map(|entry| entry.name.clone()));
    let (mut named, mut archives) = (Vec::with_capacity(entries.len()), Vec::new());
    for mut entry in entries {
        if is_named_as_class(&entry)? {
            let name = match class_extensions {
                [] => class_directory(&entry.name, &mut taken),
                extensions => class_stem(&mut entry.name, extensions, &mut taken),
            };
            named.push(NamedEntry { name, entry, role: Role::Class });
        } else {
            archives.extend(
                (entry.file().is_some() && is_archive_name(&entry.name)).then(|| entry.clone()),
            );
            named.push(NamedEntry { name: entry.name.clone(), entry, role: Role::Plain });
        }
    }
    // `app.jar` gets the name `app`, even if there is an `app.har` too.
    archives.sort_by_key(|entry| !is_usual_archive_name(&entry.name));
    for entry in archives {
        let name = archive_directory(&entry.name, &mut taken);
        named.push(NamedEntry { name, entry, role: Role::Archive });
    }
    named.sort_by(|a, b| (&a.name, a.role).cmp(&(&b.name, b.role)));
    Ok(named)
}

/// Most `.sig` files are signatures, so under the other extensions the content must agree.
fn is_named_as_class(entry: &Entry) -> Result<bool> {
    let Some(file) = entry.file() else { return Ok(false) };
    if !OTHER_CLASS_EXTENSIONS.iter().any(|extension| entry.name.ends_with(extension)) {
        return Ok(entry.name.ends_with(".class"));
    }
    match file.magic() {
        Err(cause) if cause.is_permanent() => Ok(false),
        magic => Ok(magic? == MAGIC),
    }
}

fn split_class_extension(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').unwrap_or(name.len()))
}

/// `Foo`, or `Foo.class` if something else is `Foo`.
fn class_directory(entry_name: &str, taken: &mut Taken) -> String {
    let stem = names::stem_for_directory(entry_name);
    if taken.take(stem) { stem } else { entry_name }.to_owned()
}

/// A stem that is free with each extension: `Foo`, `Foo.class`, or a short one that the entry gets too.
fn class_stem(entry_name: &mut String, extensions: &[&str], taken: &mut Taken) -> String {
    let take_all = |stem: &str, taken: &mut Taken| {
        let names = || extensions.iter().map(|extension| [stem, extension].concat());
        names().all(|name| name.len() <= NAME_LENGTH && !taken.contains(&name))
            && names().all(|name| taken.take(&name))
    };
    let stem = split_class_extension(entry_name).0;
    if let Some(free) = [stem, entry_name].into_iter().find(|stem| take_all(stem, taken)) {
        return free.to_owned();
    }
    // Leaves room for a hash, a number and the longest extension.
    let short =
        [names::start_of(stem, NAME_LENGTH - 32), &names::hash_suffix(stem.as_bytes())].concat();
    loop {
        *entry_name = taken.claim(&short, ".class");
        if let Some(free) = entry_name.strip_suffix(".class").filter(|stem| take_all(stem, taken)) {
            return free.to_owned();
        }
    }
}

/// `guava` for `guava.jar`; `app~war` if the build also left a directory `app`.
fn archive_directory(entry_name: &str, taken: &mut Taken) -> String {
    let stem = names::stem_for_directory(entry_name);
    if taken.take(stem) {
        return stem.to_owned();
    }
    taken.claim(&names::fit(stem, &names::split_extension(entry_name).1.replace('.', "~")), "")
}
