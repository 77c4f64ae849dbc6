//! Turns the call that `mount -t fuse.jarfs` makes, and `-o` lists, into ordinary options.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// What `mount(8)` and fstab add. A mount is always `ro,nosuid,nodev`, and has no access times.
const IGNORED: &[&str] = &[
    "rw",
    "ro",
    "dev",
    "nodev",
    "suid",
    "nosuid",
    "exec",
    "defaults",
    "auto",
    "noauto",
    "user",
    "users",
    "nouser",
    "owner",
    "group",
    "nofail",
    "_netdev",
    "atime",
    "noatime",
    "relatime",
    "norelatime",
    "strictatime",
    "diratime",
    "nodiratime",
    "lazytime",
    "sync",
    "async",
    "dirsync",
    "silent",
    "loud",
    "comment",
    "default_permissions",
    "",
];

pub fn translate(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(first) = arguments.get(1) else { return arguments };
    // Otherwise the first word is a mistyped command, of which the parser has more to say.
    let is_helper_call = first != "help"
        && !first.as_bytes().starts_with(b"-")
        && super::command().find_subcommand(first).is_none()
        && (Path::new(first).exists()
            || arguments.iter().any(|argument| argument == "-o")
            || first.as_bytes().iter().any(|byte| b"./".contains(byte)));
    if is_helper_call {
        arguments.insert(1, "mount".into());
    }
    if arguments[1] != "mount" {
        return arguments;
    }
    let (mut rest, mut translated) = (arguments.into_iter(), Vec::new());
    while let Some(argument) = rest.next() {
        let list = match argument.as_bytes().strip_prefix(b"-o") {
            Some(b"") => rest.next(),
            attached => attached.map(|list| OsStr::from_bytes(list).to_owned()),
        };
        match list {
            Some(list) => translated
                .extend(list.as_bytes().split(|&byte| byte == b',').filter_map(long_option)),
            None if argument == "--" => translated.extend([argument].into_iter().chain(&mut rest)),
            None => translated.push(argument),
        }
    }
    translated
}

/// `--cache-size=1G` for `cache_size=1G`.
fn long_option(option: &[u8]) -> Option<OsString> {
    let (name, value) =
        option.split_at(option.iter().position(|&byte| byte == b'=').unwrap_or(option.len()));
    let name = String::from_utf8_lossy(name);
    if IGNORED.contains(&&*name) || name.to_ascii_lowercase().starts_with("x-") {
        return None;
    }
    let mut long = OsString::from(format!("--{}", name.replace('_', "-")));
    long.push(OsStr::from_bytes(value));
    Some(long)
}
