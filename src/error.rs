//! Why something could not be opened, read or written.

use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::classfile;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is damaged, unsupported or past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The input changed after it was listed, so the same path may work on the next try.
    #[error("it changed while it was being read")]
    Stale,
    #[error(transparent)]
    NotFound(io::Error),
    #[error(transparent)]
    PermissionDenied(io::Error),
    /// Symlinks lead in a circle, or into the tree that is being shown.
    #[error("it leads in a circle, or into the tree itself")]
    Loop,
    #[error("it is not a directory")]
    NotADirectory,
    /// The program that read our output has ended.
    #[error("the pipe is closed")]
    BrokenPipe,
    #[error("an internal error")]
    Panicked,
    /// Any other failure of the operating system.
    #[error(transparent)]
    Io(io::Error),
    /// A command cannot do what was asked. The message says what to do instead.
    #[error("{0}")]
    Refused(String),
    #[error("{subject}: {cause}")]
    Context { subject: String, cause: Box<Error> },
}

impl Error {
    pub fn invalid(cause: impl Into<String>) -> Self {
        Self::Invalid(cause.into())
    }

    pub fn no_threads(cause: impl Display) -> Self {
        Self::Refused(format!(
            "cannot start threads: {cause}; raise the cap on memory or threads (`ulimit -a` shows both)"
        ))
    }

    /// Puts the name of what failed, usually a path, before the message.
    pub fn with_context(self, subject: impl Display) -> Self {
        Self::Context { subject: subject.to_string(), cause: Box::new(self) }
    }

    /// The error without its context, for matching on.
    pub fn cause(&self) -> &Self {
        match self {
            Self::Context { cause, .. } => cause.cause(),
            _ => self,
        }
    }

    /// Whether a second try fails in the same way, as long as the input does not change. Only such
    /// an error may be cached, or shown as a `.error` file.
    pub fn is_permanent(&self) -> bool {
        matches!(self.cause(), Self::Invalid(_) | Self::PermissionDenied(_))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::NotFound(error),
            io::ErrorKind::PermissionDenied => Self::PermissionDenied(error),
            io::ErrorKind::StaleNetworkFileHandle => Self::Stale,
            io::ErrorKind::BrokenPipe => Self::BrokenPipe,
            io::ErrorKind::InvalidFilename => Self::invalid("its path is too long for the host"),
            _ if error.raw_os_error() == Some(libc::ELOOP) => Self::Loop,
            _ => Self::Io(error),
        }
    }
}

impl From<nix::Error> for Error {
    fn from(errno: nix::Error) -> Self {
        io::Error::from(errno).into()
    }
}

impl From<classfile::Error> for Error {
    fn from(error: classfile::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}

pub trait Context<T> {
    /// [`Error::with_context`], for a result.
    fn context(self, subject: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn context(self, subject: impl Display) -> Result<T> {
        self.map_err(|error| error.into().with_context(subject))
    }
}

/// Turns a panic into an error, so that it ends one piece of work and not its thread. The panic
/// hook has already logged it.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Panicked))
}
