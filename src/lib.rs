//! Compiled Java as a read-only tree of text files. The command line is the supported interface;
//! this library exists for the binary, the tests and the fuzzers.
//!
//! `docs/architecture.md` explains the layers, and which may use which.

pub mod analysis;
pub mod cache;
pub mod classfile;
pub mod classpath;
pub mod cli;
pub mod decompile;
pub mod error;
pub mod escape;
#[cfg(feature = "fuse")]
pub mod fuse;
pub mod java_sources;
pub mod limits;
pub mod link;
pub mod listing;
pub mod memory;
pub mod parallel;
pub mod source;
pub mod transform;
pub mod tree;
pub mod view;
