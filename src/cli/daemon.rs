//! Goes into the background, but only once the mount stands: until then the child has the caller's
//! terminal for its messages, and the parent waits.

use std::fs::{self, File};
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::RawFd;

use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{self, ForkResult};

use super::{Outcome, messages};
use crate::error::{Error, Result};

pub enum Forked {
    /// The child has mounted, or has said why not.
    Parent(Result<Outcome>),
    Child(Child),
}

pub struct Child {
    ready: PipeWriter,
    /// What the caller left open beyond the standard streams. One may be a source, until it is read.
    inherited: Vec<RawFd>,
}

/// Must come before the first thread starts.
pub fn fork() -> Result<Forked> {
    let inherited = inherited();
    let (mut reader, ready) = io::pipe()?;
    // SAFETY: the process has one thread.
    let ForkResult::Parent { child } = (unsafe { unistd::fork() }).map_err(Error::no_threads)?
    else {
        return Ok(Forked::Child(Child { ready, inherited }));
    };
    drop(ready);
    if reader.read_exact(&mut [0]).is_ok() {
        return Ok(Forked::Parent(Ok(Outcome::Success)));
    }
    Ok(Forked::Parent(match waitpid(child, None)? {
        WaitStatus::Signaled(_, signal, _) => Err(Error::Refused(format!(
            "the server was ended by {signal}; under a cap on memory, raise the cap"
        ))),
        _ => Ok(Outcome::Failure),
    }))
}

fn inherited() -> Vec<RawFd> {
    let entries = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let mut open: Vec<RawFd> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // A process that the server starts must not hold them either.
    // SAFETY: this only sets a flag. It fails for the descriptor that did the listing.
    open.retain(|&fd| fd > 2 && unsafe { libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC) } >= 0);
    open
}

impl Child {
    /// Lets go of the caller's terminal and pipes, and lets the parent return.
    pub fn detach(mut self) -> Result<()> {
        unistd::setsid()?;
        let null = File::options().read(true).write(true).open("/dev/null")?;
        messages::switch_to_syslog();
        unistd::dup2_stdin(&null)?;
        unistd::dup2_stdout(&null)?;
        unistd::dup2_stderr(&null)?;
        for fd in self.inherited {
            // SAFETY: it was open before we opened anything, so nothing of ours owns it.
            unsafe { libc::close(fd) };
        }
        Ok(self.ready.write_all(&[0])?)
    }
}
