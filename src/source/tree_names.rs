//! Gives each entry of a container its name in the tree, so that no two things share one.

use super::archive::is_archive_name;
use super::container::Entry;
use super::names::{self, Taken};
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
        self.entry.name.strip_suffix(".class").unwrap_or(&self.entry.name)
    }
}

/// The result is sorted by name. An entry's own name wins over any name that is derived.
pub fn name_entries(entries: Vec<Entry>, class_extensions: &[&str]) -> Vec<NamedEntry> {
    let mut taken = Taken::new(entries.iter().map(|entry| entry.name.clone()));
    let (mut named, mut archives) = (Vec::with_capacity(entries.len()), Vec::new());
    for mut entry in entries {
        let is_file = entry.file().is_some();
        if is_file && entry.name.ends_with(".class") {
            let name = match class_extensions {
                [] => class_directory(&entry.name, &mut taken),
                extensions => class_stem(&mut entry.name, extensions, &mut taken),
            };
            named.push(NamedEntry { name, entry, role: Role::Class });
        } else {
            archives.extend((is_file && is_archive_name(&entry.name)).then(|| entry.clone()));
            named.push(NamedEntry { name: entry.name.clone(), entry, role: Role::Plain });
        }
    }
    for entry in archives {
        let name = archive_directory(&entry.name, &mut taken);
        named.push(NamedEntry { name, entry, role: Role::Archive });
    }
    named.sort_by(|a, b| (&a.name, a.role).cmp(&(&b.name, b.role)));
    named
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
    let stem = entry_name.strip_suffix(".class").unwrap_or(entry_name);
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
