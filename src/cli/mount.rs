//! `jarfs mount`: opens the sources, mounts them, and serves until the mount or a signal ends it.

use std::fs::File;
use std::io;

use nix::sys::signal::{SigSet, Signal};

use super::arguments::Mount;
use super::daemon::{self, Forked};
use super::mountpoint::{self, Mounted};
use super::new_directory::NewDirectory;
use super::{Outcome, fusermount};
use crate::error::{Context, Error, Result};
use crate::fuse::{MountOptions, Server, ShutdownHandle};
use crate::source::host::HostOptions;

const DEVICE: &str = "/dev/fuse";

pub fn run(arguments: &Mount) -> Result<Outcome> {
    fusermount::pin()?;
    let child = match (!arguments.foreground).then(daemon::fork).transpose()? {
        Some(Forked::Parent(outcome)) => return Ok(outcome),
        Some(Forked::Child(child)) => Some(child),
        None => None,
    };
    if arguments.verbose {
        log::set_max_level(log::LevelFilter::Debug);
    }
    // Blocked before any thread starts, so that they all leave these to the one that waits.
    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    signals.thread_block()?;
    super::start_workers()?;
    // Until there is a mount to clean up, a signal simply ends the process.
    signals.thread_unblock()?;

    mountpoint::make_way(arguments.operands.target())?;
    let mut directory = NewDirectory::at(arguments.operands.target())?;
    check_device()?;
    let host = HostOptions { excluded: Some(directory.real.clone()), follows: true };
    let tree = super::open_tree(&arguments.operands, host)?;

    signals.thread_block()?;
    let server = Server::mount(tree, &directory.real, &mount_options(arguments)?);
    let server = server.map_err(with_remedy).context(arguments.operands.target().display())?;
    directory.keep();
    std::env::set_current_dir("/")?;
    if let Some(child) = child {
        child.detach()?;
    }
    log::debug!("serving {}", directory.real.display());
    let (shutdown, mounted) =
        (server.shutdown_handle(), mountpoint::find_resolved(&directory.real)?);
    std::thread::Builder::new()
        .name("signals".into())
        .spawn(move || end_on(signals, &shutdown, mounted))?;
    server.run().map(|()| Outcome::Whole)
}

fn mount_options(arguments: &Mount) -> Result<MountOptions> {
    let first = arguments.operands.paths().first().map(std::path::absolute).transpose()?;
    Ok(MountOptions {
        name: first.unwrap_or_default().to_string_lossy().into_owned(),
        allow_other: arguments.allow_other,
        no_exec: arguments.noexec,
        // What is decoded ahead must still be in the cache when the reader arrives.
        read_ahead: (arguments.operands.options().cache_size as u64 / 4).min(32 << 20),
    })
}

fn check_device() -> Result<()> {
    let Err(error) = File::options().read(true).write(true).open(DEVICE) else { return Ok(()) };
    let fault = match error.kind() {
        io::ErrorKind::PermissionDenied => {
            "is closed to this user; have root run `chmod 666 /dev/fuse`"
        }
        _ => "is missing; run `modprobe fuse`, or start the container with `--device /dev/fuse`",
    };
    Err(Error::Refused(format!(
        "{DEVICE} {fault}, or use `jarfs cat` or `jarfs export`, which need no FUSE"
    )))
}

fn with_remedy(error: Error) -> Error {
    let message = error.to_string();
    let remedy = if matches!(error, Error::NotFound(_)) && message.contains("helper") {
        return fusermount::missing().with_context("cannot mount");
    } else if message.contains("allow_other") {
        "have root add `user_allow_other` to /etc/fuse.conf"
    } else {
        "choose a directory of your own; a container needs `--cap-add SYS_ADMIN`"
    };
    Error::Refused(format!("cannot mount: {}; {remedy}", message.trim_end()))
}

/// Detaches even a busy mount, since a server that was told to end must not wait for its readers.
fn end_on(signals: SigSet, shutdown: &ShutdownHandle, mounted: Option<Mounted>) {
    if signals.wait().is_err() {
        return;
    }
    let result =
        mounted.iter().try_for_each(Mounted::detach).inspect_err(|error| log::error!("{error}"));
    shutdown.prepare();
    std::process::exit(i32::from(result.is_err()));
}
