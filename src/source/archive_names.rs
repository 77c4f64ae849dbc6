//! Which files are named like archives.

use super::names;

/// The extensions that every Java developer knows as archives.
const USUAL_EXTENSIONS: [&str; 6] = [".jar", ".jmod", ".war", ".ear", ".aar", ".zip"];

/// Those of application servers, OSGi containers, Jenkins, NiFi, NetBeans and other plugin systems.
const OTHER_EXTENSIONS: [&str; 15] = [
    ".rar", ".sar", ".har", ".par", ".wsr", ".mar", ".car", ".kar", ".eba", ".esa", ".nar", ".hpi",
    ".jpi", ".nbm", ".lpkg",
];

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = names::split_extension(name).1;
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// The name only makes a file a candidate. Its content decides whether it is an archive.
pub fn is_archive_name(name: &str) -> bool {
    is_usual_archive_name(name) || has_extension(name, &OTHER_EXTENSIONS) || name == "ct.sym"
}

pub fn is_usual_archive_name(name: &str) -> bool {
    has_extension(name, &USUAL_EXTENSIONS)
}
