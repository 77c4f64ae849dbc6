//! Standard output for a command that goes on after a fault.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

use super::Outcome;
use super::blocking::Blocking;
use crate::error::{Context, Result};

/// It has no buffer, since every write is large.
pub struct Output {
    file: Blocking<File>,
    outcome: Outcome,
}

impl Output {
    pub fn new() -> Result<Self> {
        let file = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        // A larger pipe means fewer switches between us and the reader. The call fails, harmlessly,
        // on anything but a pipe.
        #[cfg(target_os = "linux")]
        let _ = nix::fcntl::fcntl(&file, nix::fcntl::FcntlArg::F_SETPIPE_SZ(1 << 20));
        Ok(Self { file: Blocking(file), outcome: Outcome::Success })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).context("standard output")
    }

    pub fn report(&mut self, fault: impl Display) {
        log::error!("{fault}");
        self.outcome = Outcome::Failure;
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }
}
