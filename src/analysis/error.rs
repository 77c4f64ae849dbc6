//! Why a method could not be analysed.

use crate::limits;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What is wrong with an instruction, for a caller that knows its offset.
pub type Cause = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The JVM would refuse this code, whatever the other classes are.
    #[error("at offset {offset}: {cause}")]
    Unverifiable { offset: u16, cause: Cause },
    /// The code may be valid, but jarfs refuses to go on.
    #[error("{}", limits::exceeded("the number of steps to analyse it", limits::ANALYSIS_STEPS))]
    TooComplex,
}

impl Error {
    pub(super) fn at(offset: u16) -> impl Fn(Cause) -> Self {
        move |cause| Self::Unverifiable { offset, cause }
    }
}

/// The steps that are left. All work that can outgrow the size of the code is charged here.
pub struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(limits::ANALYSIS_STEPS)
    }

    pub fn charge(&mut self, steps: usize) -> Result<()> {
        self.0 = self.0.checked_sub(steps).ok_or(Error::TooComplex)?;
        Ok(())
    }
}
