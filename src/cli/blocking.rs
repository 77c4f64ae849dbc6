//! Waits for a slow reader even if the stream is non-blocking, as a pipe shared with Node.js can be.
//!
//! The flag cannot simply be cleared, because it is shared with every process that holds the stream.

use std::io::{self, Write};
use std::os::fd::AsFd;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

/// Writes straight to the descriptor, past any buffer of the stream.
pub struct Blocking<Stream>(pub Stream);

impl<Stream: AsFd> Write for Blocking<Stream> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match nix::unistd::write(&self.0, bytes) {
                Err(nix::Error::EAGAIN) => {
                    let stream = PollFd::new(self.0.as_fd(), PollFlags::POLLOUT);
                    poll(&mut [stream], PollTimeout::NONE)?;
                }
                result => return Ok(result?),
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
