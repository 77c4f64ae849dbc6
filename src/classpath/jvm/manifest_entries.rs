//! The `Class-Path` of a manifest, whose entries are URLs.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, Path, PathBuf};

/// A place on the host. Java takes it for a directory only if the URL ends in a slash.
#[derive(Debug, PartialEq)]
pub struct ManifestEntry {
    pub path: PathBuf,
    pub is_directory: bool,
}

/// The entries that name something local, for the jar at the absolute path `jar`.
pub fn local_entries(class_path: &str, jar: &Path) -> Vec<ManifestEntry> {
    let entry = |url: &str| {
        let path = local_path(url)?;
        let is_directory = matches!(path.rsplit('/').next(), Some("" | "." | ".."));
        Some(ManifestEntry {
            path: without_dots(&jar.parent()?.join(decoded(path)?)),
            is_directory,
        })
    };
    class_path.split_ascii_whitespace().filter_map(entry).collect()
}

/// The path of a relative URL, or of a `file:` URL with no other host.
fn local_path(url: &str) -> Option<&str> {
    let path = match url.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
        Some((scheme, rest)) => scheme.eq_ignore_ascii_case("file").then_some(rest)?,
        None => url,
    };
    match path.strip_prefix("//") {
        Some(rest) => {
            Some(rest.trim_start_matches("localhost")).filter(|rest| rest.starts_with('/'))
        }
        None => Some(path),
    }
}

fn decoded(path: &str) -> Option<OsString> {
    let mut parts = path.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend_from_slice(rest.as_bytes());
    }
    Some(OsString::from_vec(bytes))
}

/// A URL's `..` takes away the name before it, even if that is a symlink.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(class_path: &str) -> Vec<String> {
        let entries = local_entries(class_path, Path::new("/app/lib/a.jar"));
        let slash = |entry: &ManifestEntry| if entry.is_directory { "/" } else { "" };
        entries.iter().map(|entry| format!("{}{}", entry.path.display(), slash(entry))).collect()
    }

    #[test]
    fn an_entry_is_a_url_relative_to_the_jar() {
        assert_eq!(
            paths("b.jar  ../x/c%20d.jar classes/ . file:/e.jar FILE:///f.jar file://localhost/g/"),
            [
                "/app/lib/b.jar",
                "/app/x/c d.jar",
                "/app/lib/classes/",
                "/app/lib/",
                "/e.jar",
                "/f.jar",
                "/g/"
            ]
        );
    }

    #[test]
    fn other_schemes_other_hosts_and_bad_escapes_give_nothing() {
        assert_eq!(
            paths("http://host/a.jar jar:file:/a.jar!/ file://host/a.jar //host/a %zz %2"),
            [""; 0]
        );
    }
}
