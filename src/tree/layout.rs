//! Gives the entries of one directory their rows, so that no two things show under one name.

use std::sync::OnceLock;

use super::options::Options;
use super::rows::{Role, Row};
use crate::limits::NAME_LENGTH;
use crate::source::names::{self, Taken};
use crate::source::{Entry, Item, is_archive_name};

/// The rows by name, with no slots yet. An entry's own name wins over any that is derived.
pub fn lay_out(entries: Vec<Entry>, options: &Options) -> Vec<Row> {
    let mut taken = Taken::new(entries.iter().map(|entry| entry.name.clone()));
    let row = |name, entry, role| Row { slot: 0, name, entry, role, shown: OnceLock::new() };
    let (mut rows, mut archives) = (Vec::with_capacity(entries.len()), Vec::new());
    for mut entry in entries {
        let is_file = matches!(entry.item, Item::File(_));
        if is_file && entry.name.ends_with(".class") {
            let name = match options.class_extensions() {
                [] => class_directory(&entry.name, &mut taken),
                extensions => class_stem(&mut entry.name, extensions, &mut taken),
            };
            rows.push(row(name, entry, Role::Class));
        } else {
            archives.extend((is_file && is_archive_name(&entry.name)).then(|| entry.clone()));
            rows.push(row(entry.name.clone(), entry, Role::Plain));
        }
    }
    rows.extend(
        archives
            .into_iter()
            .map(|it| row(archive_directory(&it.name, &mut taken), it, Role::Archive)),
    );
    rows.sort_by(|a, b| (&a.name, a.role).cmp(&(&b.name, b.role)));
    rows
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
        names().all(|it| it.len() <= NAME_LENGTH && !taken.contains(&it))
            && names().all(|it| taken.take(&it))
    };
    let stem = entry_name.strip_suffix(".class").unwrap_or(entry_name);
    if let Some(free) = [stem, entry_name].into_iter().find(|it| take_all(it, taken)) {
        return free.to_owned();
    }
    // Leaves room for a hash, a number and the longest extension.
    let short =
        [names::start_of(stem, NAME_LENGTH - 32), &names::hash_suffix(stem.as_bytes())].concat();
    loop {
        *entry_name = taken.claim(&short, ".class");
        if let Some(free) = entry_name.strip_suffix(".class").filter(|it| take_all(it, taken)) {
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
