//! Turns what an archive calls a file into a name that a directory can hold.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::{Display, Write};

use crate::escape::one_line;
use crate::limits::{NAME_LENGTH, PATH_DEPTH};

/// The stem, and the extension with its dot. A leading dot starts no extension.
pub fn split_extension(name: &str) -> (&str, &str) {
    const LONGEST: usize = 16;
    let dot = name.rfind('.').filter(|&dot| dot > 0 && name.len() - dot <= LONGEST);
    name.split_at(dot.unwrap_or(name.len()))
}

/// The name without its extension, unless that leaves one which no directory can have.
pub fn stem_for_directory(name: &str) -> &str {
    Some(split_extension(name).0).filter(|stem| !matches!(*stem, "." | "..")).unwrap_or(name)
}

/// `~` and six hex digits of a CRC-32.
pub fn hash_suffix(bytes: &[u8]) -> String {
    format!("~{:06x}", crc32fast::hash(bytes) >> 8)
}

/// `stem` and `ending` joined. A stem that leaves no room is cut, and gets its hash.
pub fn fit(stem: &str, ending: &str) -> String {
    if stem.len() + ending.len() <= NAME_LENGTH {
        return [stem, ending].concat();
    }
    cut(stem, &(hash_suffix(stem.as_bytes()) + ending))
}

/// As much of `stem` as leaves room for `ending`, then `ending`.
pub fn cut(stem: &str, ending: &str) -> String {
    [start_of(stem, NAME_LENGTH - ending.len()), ending].concat()
}

/// The whole characters in the first `length` bytes.
pub fn start_of(name: &str, length: usize) -> &str {
    &name[..name.floor_char_boundary(length)]
}

pub fn push_percent(name: &mut String, bytes: &[u8]) {
    bytes.iter().for_each(|byte| write!(name, "%{byte:02X}").expect("a String takes any write"));
}

/// The text of a `.error` file.
pub fn error_line(entry: &str, cause: impl Display) -> String {
    one_line(&format!("{entry}: {cause}")) + "\n"
}

/// Whether a name stands for an entry of a directory, and for nothing else.
pub(super) fn is_plain_component(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && name.len() <= NAME_LENGTH && !name.contains('\0')
}

/// One component of a path. It is borrowed if it can stay as it is.
pub(super) fn component(raw: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(raw) {
        Ok("..") => return "%2E%2E".into(),
        Ok(name) if name.len() <= NAME_LENGTH && !name.contains('\0') => return name.into(),
        _ => {}
    }
    let mut name = String::new();
    for chunk in raw.utf8_chunks() {
        name.push_str(&chunk.valid().replace('\0', "%00"));
        push_percent(&mut name, chunk.invalid());
    }
    let (stem, extension) = split_extension(&name);
    fit(stem, extension).into()
}

/// Appends the ordinary spelling of an entry's path, without a final slash. Returns `false` if it
/// lies too deep, and its last components were folded into one.
pub(super) fn push_path(path: &mut String, raw: &[u8]) -> bool {
    if let Some(ordinary) = as_ordinary(raw) {
        path.push_str(ordinary);
        return true;
    }
    let parts = raw.split(|byte| matches!(byte, b'/' | b'\\'));
    let mut parts: Vec<_> =
        parts.filter(|part| !matches!(*part, b"" | b".")).map(Cow::from).collect();
    let fits = parts.len() <= PATH_DEPTH;
    if !fits {
        let folded = parts.split_off(PATH_DEPTH - 1).join(&b"%2F"[..]);
        parts.push(folded.into());
    }
    path.push_str(&parts.iter().map(|part| component(part)).collect::<Vec<_>>().join("/"));
    fits
}

/// The quick test that nearly every path passes. It is too short to be too deep.
fn as_ordinary(raw: &[u8]) -> Option<&str> {
    let is_odd = |(&before, &byte): (&u8, &u8)| {
        (byte == 0) | (byte == b'\\') | (before == b'/') & ((byte == b'/') | (byte == b'.'))
    };
    let starts_well = !matches!(raw.first()?, 0 | b'\\' | b'/' | b'.');
    let is_ordinary = starts_well
        && raw.len() <= NAME_LENGTH
        && !raw.ends_with(b"/")
        && !raw.iter().zip(&raw[1..]).fold(false, |odd, pair| odd | is_odd(pair));
    str::from_utf8(raw).ok().filter(|_| is_ordinary)
}

/// The names in use in one directory.
#[derive(Default)]
pub struct Taken {
    names: HashSet<String>,
    /// The last number tried for a name, so that many equal names take linear time.
    tried: HashMap<String, usize>,
}

impl Taken {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        Self { names: names.into_iter().collect(), tried: HashMap::new() }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether the name was free.
    pub fn take(&mut self, name: &str) -> bool {
        self.names.insert(name.to_owned())
    }

    /// `stem` and `ending`, with `~2`, `~3` and so on between them if that name is in use.
    pub fn claim(&mut self, stem: &str, ending: &str) -> String {
        let mut name = fit(stem, ending);
        while !self.take(&name) {
            let number = self.tried.entry([stem, ending].concat()).or_insert(1);
            *number += 1;
            name = fit(stem, &format!("~{number}{ending}"));
        }
        name
    }
}
