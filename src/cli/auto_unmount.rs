//! `-o auto_unmount`: clears the mountpoint when the server has ended, for whatever reason.
//!
//! fusermount3 has such an option too, but before 3.15 it leaves the mount of an ordinary user in
//! place, and root mounts without it.

use std::path::Path;

use crate::error::{Context, Result};
use crate::fuse::companion;

/// A later server may have the mountpoint by then, so only a dead mount is cleared.
const SCRIPT: &str = r#"read -r _; exec "$PROGRAM" unmount --dead -- "$MOUNTPOINT""#;

pub fn arrange(real: &Path) -> Result<()> {
    let mut command = companion(SCRIPT);
    command.env("PROGRAM", std::env::current_exe()?).env("MOUNTPOINT", real);
    // The pipe must stay open until this process ends.
    command.spawn().map(std::mem::forget).context("auto_unmount cannot start /bin/sh")
}
