//! Lets a server end that is killed in the middle of a push.
//!
//! A push waits, beyond the reach of any signal, for a page that a reader has asked for. After
//! `kill -9` nobody answers that reader, and the waiting thread keeps `/dev/fuse` open, so the kernel
//! does not give up either. The guard is a process that then aborts the connection.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};

use nix::errno::Errno;
use nix::fcntl::{OFlag, openat};
use nix::sys::prctl::set_pdeathsig;
use nix::sys::signal::{SigHandler, SigSet, Signal, signal};
use nix::sys::stat::Mode;

use super::companion;
use crate::error::{Error, Result};

const CONNECTIONS: &str = "/sys/fs/fuse/connections";

/// Its output is the connection's `abort` file. The pipe stays open while a thread of the server is
/// stuck, so the death of the server comes as a signal.
const SCRIPT: &str = "trap 'echo 1; exit' USR1; echo >&2; read -r _";

/// Dropping it ends the process.
pub struct Guard {
    is_alive: Arc<AtomicBool>,
    _lifeline: Option<ChildStdin>,
}

impl Guard {
    /// Must be called while a request is being served, so that the number still means our connection.
    /// From then on the open file does, whichever mount gets the number later.
    pub fn start(connection: u32) -> Result<Self> {
        let abort = open_abort(connection)?;
        let (sender, receiver) = sync_channel(1);
        // The signal is sent when the thread that started the process ends, so that thread must
        // live as long as the process and never get stuck itself.
        super::spawn("guard", move || match launch(abort) {
            Ok(process) => attend(process, &sender),
            Err(error) => drop(sender.send(Err(error))),
        })?;
        Ok(receiver.recv().map_err(|_| Error::Panicked)??)
    }

    pub fn is_alive(&self) -> bool {
        self.is_alive.load(Ordering::Relaxed)
    }
}

fn launch(abort: File) -> io::Result<Child> {
    let mut command = companion(SCRIPT);
    command.env_clear().stdout(abort).stderr(Stdio::piped());
    // SAFETY: these are plain system calls, which are safe between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            // A shell cannot trap a signal that it inherits as ignored.
            signal(Signal::SIGUSR1, SigHandler::SigDfl)?;
            SigSet::empty().thread_set_mask()?;
            Ok(set_pdeathsig(Signal::SIGUSR1)?)
        })
    };
    command.spawn()
}

/// Sends the guard once its trap is set, and then waits for its end.
fn attend(mut process: Child, sender: &SyncSender<io::Result<Guard>>) {
    let is_alive = Arc::new(AtomicBool::new(true));
    let ready = process.stderr.take().expect("it is piped").read_exact(&mut [0]);
    let guard = Guard { is_alive: Arc::clone(&is_alive), _lifeline: process.stdin.take() };
    let _ = sender.send(ready.map(|()| guard));
    let _ = process.wait();
    is_alive.store(false, Ordering::Relaxed);
}

fn open_abort(connection: u32) -> io::Result<File> {
    let name = format!("{connection}/abort");
    File::options().write(true).open(format!("{CONNECTIONS}/{name}")).or_else(|_| {
        let flags = OFlag::O_WRONLY | OFlag::O_CLOEXEC;
        Ok(openat(mount_privately(c"fusectl")?, name.as_str(), flags, Mode::empty())?.into())
    })
}

/// A mount that is attached nowhere, which only root can make. Containers seldom mount `fusectl`.
fn mount_privately(file_system: &CStr) -> io::Result<OwnedFd> {
    const CLOSE_ON_EXEC: libc::c_uint = 1;
    const CREATE: libc::c_uint = 6;
    const NONE: usize = 0;
    // SAFETY: the only pointer is to a string, and each descriptor is new and gets one owner.
    unsafe {
        let own = |result| Errno::result(result).map(|fd| OwnedFd::from_raw_fd(fd as RawFd));
        let context = own(libc::syscall(libc::SYS_fsopen, file_system.as_ptr(), CLOSE_ON_EXEC))?;
        let fd = context.as_raw_fd();
        Errno::result(libc::syscall(libc::SYS_fsconfig, fd, CREATE, NONE, NONE, NONE))?;
        Ok(own(libc::syscall(libc::SYS_fsmount, fd, CLOSE_ON_EXEC, NONE))?)
    }
}
