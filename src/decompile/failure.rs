//! Why a method has no Java.

use std::cell::Cell;

use crate::{analysis, limits};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("its code does not verify: {0}")]
    Unverifiable(analysis::Error),
    #[error("{0}")]
    Inexpressible(&'static str),
    /// The code that a `finally` protects cannot be written as one `try`.
    #[error("its monitors are not nested as `synchronized` nests them")]
    ScatteredFinally,
    #[error(
        "{}",
        limits::exceeded("the number of steps to decompile it", limits::DECOMPILER_STEPS)
    )]
    TooComplex,
    #[error("{}", limits::exceeded("its nesting", limits::JAVA_DEPTH))]
    TooDeep,
    /// The method is then decompiled again, with its patterns written out.
    #[error("a pattern is not as javac compiles it")]
    UnknownPattern,
    #[error("an internal error")]
    Panicked,
}

impl From<analysis::Error> for Failure {
    fn from(error: analysis::Error) -> Self {
        if error == analysis::Error::TooComplex {
            Self::TooComplex
        } else {
            Self::Unverifiable(error)
        }
    }
}

/// The steps that are left for a method, with its lambdas and classes. All work that can outgrow
/// the size of the code is charged here.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new() -> Self {
        Self(limits::DECOMPILER_STEPS.into())
    }

    /// Once it has failed, it fails for any number of steps.
    pub fn charge(&self, steps: usize) -> Result<()> {
        self.0.update(|left| left.saturating_sub(steps));
        if self.0.get() == 0 { Err(Failure::TooComplex) } else { Ok(()) }
    }
}
