//! The setuid helper through which an ordinary user unmounts. It is looked for where `fuser` looks
//! for it to mount, so that unmounting works wherever mounting does.

use std::env;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, Output};

use crate::error::{Context, Error, Result};

const VARIABLE: &str = "FUSERMOUNT_PATH";
const CANDIDATES: [&str; 6] = [
    "fusermount3",
    "fusermount",
    "/sbin/fusermount3",
    "/sbin/fusermount",
    "/bin/fusermount3",
    "/bin/fusermount",
];

/// Keeps a relative path to the helper valid once the server has left its working directory. Must
/// come before the first thread starts.
pub fn pin() -> Result<()> {
    if let Some(path) = env::var_os(VARIABLE).filter(|path| path.as_bytes().contains(&b'/')) {
        // SAFETY: the process has one thread.
        unsafe { env::set_var(VARIABLE, std::path::absolute(path)?) };
    }
    Ok(())
}

/// `fuser` does not tell a helper that is missing from one that cannot be started.
pub fn missing() -> Error {
    Error::Refused(format!(
        "fusermount3 cannot be run; install the package fuse3, set {VARIABLE}, or raise the cap on threads"
    ))
}

pub fn unmount(real: &Path, is_lazy: bool) -> Result<Output> {
    let run = |helper: &OsString| {
        let flags = if is_lazy { "-uz" } else { "-u" };
        Command::new(helper).args([flags, "--"]).arg(real).env("LC_ALL", "C").output()
    };
    if let Some(helper) = env::var_os(VARIABLE) {
        return run(&helper).context(format_args!("{VARIABLE}={}", helper.display()));
    }
    for helper in CANDIDATES {
        match run(&helper.into()) {
            Ok(output) => return Ok(output),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                return Err(Error::no_threads(error));
            }
            Err(_) => {}
        }
    }
    Err(missing())
}
