//! A class path as `java -cp` takes it, or `@FILE` for a file that holds one.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::input::Source;
use super::store::Store;
use super::text::read_text;
use crate::error::{Context, Error, Result};

/// The sources that one argument stands for, in order. A real file of that name wins.
///
/// The entries of a class path are opened when they are first needed. One that is missing gets a
/// warning, and one that is damaged shows as a `.error` file.
pub fn open_class_path(store: &Arc<Store>, spelling: &Path) -> Result<Vec<Arc<Source>>> {
    let bytes = spelling.as_os_str().as_bytes();
    let entries = match bytes.strip_prefix(b"@") {
        _ if spelling.symlink_metadata().is_ok() => {
            return Ok(vec![Source::open(store, spelling)?]);
        }
        Some(file) => entries_in_file(path_of(file)).context(spelling.display())?,
        None if bytes.contains(&b':') || spelling.ends_with("*") => split(bytes).collect(),
        None => return Ok(vec![Source::open(store, spelling)?]),
    };
    let mut sources = Vec::new();
    for entry in &entries {
        let wildcard = entry.ends_with("*").then_some(entry.as_path());
        let paths = if wildcard.is_some() {
            jars_beside(entry)?
        } else {
            Vec::from_iter(entry.exists().then(|| entry.clone()))
        };
        if paths.is_empty() {
            let fault = if wildcard.is_some() { "matches no jar" } else { "does not exist" };
            log::warn!("{}: this entry of the class path {fault}", entry.display());
        }
        for path in paths {
            sources.push(Source::open_lazily(store, &path, wildcard)?);
        }
    }
    if sources.is_empty() {
        return Err(Error::invalid("the class path has no entry that exists")
            .with_context(spelling.display()));
    }
    Ok(sources)
}

/// The sources of several arguments, one after the other.
pub fn open_class_paths(store: &Arc<Store>, spellings: &[PathBuf]) -> Result<Vec<Arc<Source>>> {
    let opened = spellings.iter().map(|spelling| open_class_path(store, spelling));
    Ok(opened.collect::<Result<Vec<_>>>()?.concat())
}

fn path_of(bytes: &[u8]) -> &Path {
    OsStr::from_bytes(bytes).as_ref()
}

/// As in Java, an empty entry is the working directory.
fn split(class_path: &[u8]) -> impl Iterator<Item = PathBuf> {
    class_path
        .split(|&byte| byte == b':')
        .map(|entry| path_of(if entry.is_empty() { b"." } else { entry }).to_owned())
}

/// A line end separates entries as a colon does, so a line may also start or end with a colon.
fn entries_in_file(file: &Path) -> Result<Vec<PathBuf>> {
    let text = read_text(file)?;
    let lines = text.lines().map(|line| line.trim().trim_matches(':'));
    Ok(lines.filter(|line| !line.is_empty()).flat_map(|line| split(line.as_bytes())).collect())
}

/// What `lib/*` stands for: the files that end in `.jar` or `.JAR`, sorted by name.
fn jars_beside(wildcard: &Path) -> Result<Vec<PathBuf>> {
    let names = match wildcard.with_file_name(".").read_dir().map_err(Error::from) {
        Err(Error::NotFound(_)) => return Ok(Vec::new()),
        names => names.context(wildcard.display())?,
    };
    let mut jars = Vec::new();
    for name in names {
        let jar = wildcard.with_file_name(name.context(wildcard.display())?.file_name());
        if jar.extension().is_some_and(|extension| extension == "jar" || extension == "JAR")
            && jar.exists()
        {
            jars.push(jar);
        }
    }
    jars.sort();
    Ok(jars)
}
