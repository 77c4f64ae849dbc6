//! `jarfs mount`: opens the sources, mounts them, and serves until the mount or a signal ends it.

use std::fs::File;
use std::io;
use std::path::Path;

use nix::sys::signal::{SigSet, Signal};

use super::arguments::Mount;
use super::daemon::{self, Child, Forked};
use super::mountpoint::{self, Mounted};
use super::new_directory::NewDirectory;
use super::system_options::SystemOption;
use super::{Outcome, auto_unmount, fusermount};
use crate::error::{Context, Error, Result};
use crate::fuse::{MountOptions, Readers, Server};
use crate::source::host::HostOptions;

const DEVICE: &str = "/dev/fuse";
const SELINUX: &str = "/sys/fs/selinux/enforce";

pub fn run(arguments: &Mount) -> Result<Outcome> {
    fusermount::pin()?;
    mountpoint::make_way(arguments.operands.target())?;
    let mut directory = NewDirectory::at(arguments.operands.target())?;
    check_device()?;
    let result = match (!arguments.foreground).then(daemon::fork).transpose()? {
        None => serve(arguments, &directory.real, None),
        Some(Forked::Child(child)) => {
            directory.keep();
            serve(arguments, &directory.real, Some(child))
        }
        // A child that ran out of memory or threads may not have been able to clean up.
        Some(Forked::Parent(result)) => {
            if !matches!(result, Ok(Outcome::Success)) {
                mountpoint::clear_if_dead(&directory.real)?;
            }
            result
        }
    };
    if matches!(result, Ok(Outcome::Success)) {
        directory.keep();
    }
    result
}

fn serve(arguments: &Mount, real: &Path, child: Option<Child>) -> Result<Outcome> {
    if arguments.verbose {
        log::set_max_level(log::LevelFilter::Debug);
    }
    // Blocked before any thread starts, so that they all leave these to the one that waits.
    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    signals.thread_block()?;
    super::start_workers()?;
    // Until there is a mount to clean up, a signal simply ends the process.
    signals.thread_unblock()?;

    let host = HostOptions { excluded: Some(real.to_owned()), follows: true };
    let (tree, _) = super::open_tree(&arguments.operands, host)?;

    if arguments.system.iter().any(|option| matches!(option, SystemOption::AutoUnmount)) {
        auto_unmount::arrange(real)?;
    }
    signals.thread_block()?;
    let server = Server::mount(tree, real, &mount_options(arguments)?);
    let server = server.map_err(with_remedy).context(arguments.operands.target().display())?;
    std::env::set_current_dir("/")?;
    let mounted = mountpoint::find_resolved(real)?;
    if let Some(connection) = mounted.as_ref().and_then(Mounted::connection) {
        server.allow_pushes(connection);
    }
    let (shutdown, ours) = (server.shutdown_handle(), mounted.clone());
    log::debug!("serving {}", real.display());
    let result = server.run(move || {
        let waited = child.map_or(Ok(()), Child::detach).and_then(|()| Ok(signals.wait()?));
        // Even a busy mount goes, since a server that was told to end must not wait for its readers.
        let detached = ours.iter().try_for_each(Mounted::detach);
        let result = waited.and(detached).inspect_err(|error| log::error!("{error}"));
        shutdown.prepare();
        std::process::exit(i32::from(result.is_err()));
    });
    if result.is_err() {
        mounted.iter().try_for_each(Mounted::detach)?;
    }
    result.map(|()| Outcome::Success)
}

fn mount_options(arguments: &Mount) -> Result<MountOptions> {
    let first = arguments.operands.paths().first().map(std::path::absolute).transpose()?;
    let mut options = MountOptions {
        name: first.unwrap_or_default().to_string_lossy().into_owned(),
        no_exec: arguments.noexec,
        // What is decoded ahead must still be in the cache when the reader arrives.
        read_ahead: (arguments.operands.options().cache_size as u64 / 4).min(32 << 20),
        ..MountOptions::default()
    };
    if arguments.allow_other {
        options.access.readers = Readers::Everyone;
    }
    arguments.system.iter().cloned().for_each(|option| apply(option, &mut options));
    Ok(options)
}

fn apply(option: SystemOption, options: &mut MountOptions) {
    let access = &mut options.access;
    match option {
        SystemOption::AllowOther => access.readers = Readers::Everyone,
        SystemOption::AllowRoot => access.readers = Readers::OwnerAndRoot,
        SystemOption::Exec(is_allowed) => options.no_exec = !is_allowed,
        SystemOption::Name(name) => options.name = name,
        SystemOption::User(user) => access.user = user,
        SystemOption::Group(group) => access.group = group,
        SystemOption::Mask { files, directories } => {
            access.file_mask = files.unwrap_or(access.file_mask);
            access.directory_mask = directories.unwrap_or(access.directory_mask);
        }
        // A kernel without SELinux refuses a context, so mount(8) drops it there too.
        SystemOption::Label { kind, context } if Path::new(SELINUX).exists() => {
            options.labels.insert(kind, context);
        }
        SystemOption::Label { .. } | SystemOption::AutoUnmount | SystemOption::Ignored => {}
    }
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
    let remedy = if matches!(error, Error::Refused(_)) {
        return error;
    } else if matches!(error, Error::NotFound(_)) && message.contains("helper") {
        return fusermount::missing().with_context("cannot mount");
    } else if message.contains("allow_other") {
        "have root add `user_allow_other` to /etc/fuse.conf"
    } else {
        "choose a directory of your own; a container needs `--cap-add SYS_ADMIN`"
    };
    Error::Refused(format!("cannot mount: {}; {remedy}", message.trim_end()))
}
