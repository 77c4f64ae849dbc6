//! A process that does what a killed server no longer can.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// A shell whose input ends when the server does, as long as the server keeps the pipe.
///
/// It is a shell, in a session of its own, so that whatever kills the server by its name, program or
/// process group spares it. For the same reason the script must not name jarfs.
pub fn companion(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", &format!("trap '' INT TERM HUP; {script}")]).current_dir("/");
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    // SAFETY: this is one system call, which is safe between `fork` and `exec`.
    unsafe { command.pre_exec(|| Ok(nix::unistd::setsid().map(drop)?)) };
    command
}
