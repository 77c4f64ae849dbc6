//! The command line: arguments, the commands, and their messages.

mod arguments;
#[cfg(feature = "fuse")]
mod auto_unmount;
mod blocking;
mod breaking;
mod cat;
mod check;
mod class_path_options;
#[cfg(feature = "fuse")]
mod daemon;
mod diff;
mod export;
#[cfg(feature = "fuse")]
mod fusermount;
mod messages;
#[cfg(feature = "fuse")]
mod mount;
mod mount_helper;
#[cfg(feature = "fuse")]
mod mountpoint;
mod new_directory;
mod output;
mod question;
mod refs;
mod staging;
mod system_options;
mod which;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::source::host::HostOptions;
use crate::tree::{Inputs, Tree};
use crate::view::Fallbacks;
use arguments::Command;
pub use arguments::command;

/// The exit status of a command that has printed its own messages.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Success,
    /// Status 1. For most commands it means an error. For `diff`, `check`, `which` and `refs` it is
    /// an answer, as it is for grep.
    Failure,
    /// Status 2, with which those four report an error.
    Trouble,
}

pub fn main() -> ExitCode {
    messages::install();
    crate::memory::keep_warm();
    let command = arguments::parse(mount_helper::translate(std::env::args_os().collect()));
    match run(command) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failure) => ExitCode::FAILURE,
        Ok(Outcome::Trouble) => ExitCode::from(2),
        // Whoever reads our output has seen enough.
        Err(error) if matches!(error.cause(), Error::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            log::error!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<Outcome> {
    match command {
        #[cfg(feature = "fuse")]
        Command::Mount(arguments) => mount::run(&arguments),
        #[cfg(feature = "fuse")]
        Command::Unmount { dead: true, mountpoint, .. } => {
            mountpoint::clear_if_dead(&mountpoint).map(|()| Outcome::Success)
        }
        #[cfg(feature = "fuse")]
        Command::Unmount { lazy, mountpoint, .. } => {
            mountpoint::unmount(&mountpoint, lazy).map(|()| Outcome::Success)
        }
        #[cfg(not(feature = "fuse"))]
        Command::Mount(_) | Command::Unmount { .. } => Err(Error::Refused(
            "this jarfs was built without FUSE; use `jarfs cat` or `jarfs export`".into(),
        )),
        Command::Diff(arguments) => Ok(diff::run(&arguments)),
        Command::Cat(arguments) => cat::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Which(arguments) => Ok(which::run(&arguments)),
        Command::Refs(arguments) => Ok(refs::run(&arguments)),
        Command::Check(arguments) => Ok(check::run(&arguments)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut arguments::command(), "jarfs", &mut script);
            output::Output::new()?.write(&script)?;
            Ok(Outcome::Success)
        }
    }
}

fn open_tree(
    operands: &arguments::Operands,
    host: HostOptions,
) -> Result<(Arc<dyn Tree>, Arc<Fallbacks>)> {
    let options = operands.options();
    let progress = messages::comparing(options.changes);
    let inputs = Inputs::open(operands.paths(), options, host)?;
    let fallbacks = Arc::clone(&inputs.fallbacks);
    Ok((inputs.into_tree(&|| progress.inc(1))?, fallbacks))
}

/// Must come after any `fork`. Only the first call does anything.
fn start_workers() -> Result<()> {
    static HAVE_STARTED: AtomicBool = AtomicBool::new(false);
    if HAVE_STARTED.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    // Walks recurse through directories and the archives in them. Unused stack costs nothing, unless
    // memory is capped. Then only as many workers start as fit into a quarter of the cap.
    const STACK_SIZE: usize = 64 << 20;
    let fitting = crate::memory::cap().map(|cap| (cap / 4 / STACK_SIZE).max(1));
    let processors = || std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(fitting.filter(|&count| count < processors()).unwrap_or_default())
        .stack_size(STACK_SIZE)
        .start_handler(|_| crate::parallel::mark_as_batch_work())
        .thread_name(|number| format!("worker-{number}"));
    pool.build_global().map_err(Error::no_threads)
}

/// A server leaves its working directory, and could then no longer open a relative path.
fn made_absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
