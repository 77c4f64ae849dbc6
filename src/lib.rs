//! Compiled Java as a read-only tree of text files. The command line is the supported interface;
//! this library exists for the binary, the tests and the fuzzers.
//!
//! Each module uses only those before it in this order: [`limits`], [`escape`], [`memory`],
//! [`cache`],
//! [`classfile`], [`source`], [`transform`], [`listing`], [`tree`], `fuse`, [`cli`].

pub mod cache;
pub mod classfile;
pub mod cli;
pub mod error;
pub mod escape;
#[cfg(feature = "fuse")]
pub mod fuse;
pub mod limits;
pub mod listing;
pub mod memory;
pub mod source;
pub mod transform;
pub mod tree;
