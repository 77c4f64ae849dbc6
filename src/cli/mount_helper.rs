//! Turns the call that `mount -t fuse.jarfs` makes, and `-o` lists, into ordinary options.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::system_options::SystemOption;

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
            Some(list) => translated.extend(items(list.as_bytes()).into_iter().map(ordinary)),
            None if argument == "--" => translated.extend([argument].into_iter().chain(&mut rest)),
            // Each has an opposite among the options of mount(8), and the later of the two must win.
            None if argument == "--noexec" => translated.push("-o=noexec".into()),
            None if argument == "--allow-other" => translated.push("-o=allow_other".into()),
            None => translated.push(argument),
        }
    }
    translated
}

/// Splits at each comma that is neither between double quotes nor after a backslash.
fn items(list: &[u8]) -> Vec<Vec<u8>> {
    let (mut items, mut item, mut is_quoted) = (Vec::new(), Vec::new(), false);
    let mut bytes = list.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b',' if !is_quoted => items.push(std::mem::take(&mut item)),
            b'\\' => item.push(bytes.next_if(|next| b",\\\"".contains(next)).unwrap_or(byte)),
            _ => item.push(byte),
        }
    }
    items.push(item);
    items
}

/// `--cache-size=1G` for `cache_size=1G`, and `-o=uid=0` for `uid=0`.
fn ordinary(option: Vec<u8>) -> OsString {
    let text = String::from_utf8_lossy(&option);
    if SystemOption::recognize(&text).is_some() {
        return format!("-o={text}").into();
    }
    let (name, value) =
        option.split_at(option.iter().position(|&byte| byte == b'=').unwrap_or(option.len()));
    let mut long = OsString::from(format!("--{}", String::from_utf8_lossy(name).replace('_', "-")));
    long.push(OsStr::from_bytes(value));
    long
}
