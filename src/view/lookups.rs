//! Lookups on behalf of code that takes no errors, such as a listing or the decompiler.

use std::cell::RefCell;

use crate::error::{Error, Result};

/// If another class could not be read just now, the text may be wrong. So the failure is kept until
/// the text is done, and the text is then thrown away.
#[derive(Default)]
pub struct Lookups(RefCell<Option<Error>>);

impl Lookups {
    pub fn answer<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.0.replace(Some(error))).ok()
    }

    /// Fails if any lookup has failed.
    pub fn check(&self) -> Result<()> {
        self.0.take().map_or(Ok(()), Err)
    }
}
