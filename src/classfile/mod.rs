//! Bytes to model and back, after chapter 4 of the JVM specification.
//!
//! The model keeps everything that the exact bytes depend on, so that encoding a decoded class
//! gives the original.

#[macro_use]
mod layout;

pub mod annotation;
pub mod attribute;
mod class;
pub mod code;
pub mod descriptor;
mod error;
pub mod flags;
pub mod frame;
pub mod instruction;
mod member_names;
pub mod module;
pub mod mutf8;
pub mod names;
pub mod opcode;
pub mod pool;
mod primitive;
mod reader;
mod reference_kind;
pub mod references;
pub mod scala;
pub mod signature;
pub mod stack;

pub use class::{Class, MAGIC, Member, PREVIEW_MINOR_VERSION};
pub use error::{Error, Result};
pub use layout::{Layout, Rest, ShortList};
pub use primitive::Primitive;
pub use reader::Reader;
pub use reference_kind::ReferenceKind;
