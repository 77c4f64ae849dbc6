//! An earlier output of `check`, whose findings are not reported again.

use std::path::Path;

use foldhash::HashMap;

use crate::error::{Context, Error, Result};
use crate::link::rules::LinkageError;
use crate::source::read_text;

/// By error, symbol and the name of the file, the paths of the files.
#[derive(Default)]
pub struct Baseline(HashMap<(LinkageError, String, String), Vec<String>>);

impl Baseline {
    /// Reads the file once from its start, so it may be a pipe.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut baseline = Self::default();
            for (line, number) in read_text(path)?.lines().zip(1..) {
                baseline.add(line).ok_or_else(|| {
                    Error::invalid(format!(
                        "line {number} is no output of `jarfs check`, which has an error, a symbol, a \
                         file and a source line, with tabs between them"
                    ))
                })?;
            }
            Ok(baseline)
        };
        read().context(format_args!("--baseline {}", path.display()))
    }

    fn add(&mut self, line: &str) -> Option<()> {
        match line.trim().split('\t').collect::<Vec<_>>()[..] {
            [""] => {}
            [error, symbol, path, _] => {
                let key = key(LinkageError::named(error)?, symbol, path);
                self.0.entry(key).or_default().push(format!("/{path}"));
            }
            _ => return None,
        }
        Some(())
    }

    /// `path` is the file's path below its root. What comes before that names a jar, and may differ.
    pub(super) fn has(&self, error: LinkageError, symbol: &str, path: &str) -> bool {
        let is_same =
            |known: &String| known.strip_suffix(path).is_some_and(|root| root.ends_with('/'));
        self.0.get(&key(error, symbol, path)).is_some_and(|paths| paths.iter().any(is_same))
    }
}

fn key(error: LinkageError, symbol: &str, path: &str) -> (LinkageError, String, String) {
    (error, symbol.to_owned(), path.rsplit('/').next().unwrap_or(path).to_owned())
}
