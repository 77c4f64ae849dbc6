//! What one thread finds on one level of a search.

use std::sync::Arc;

use super::index::ClassId;
use super::target::Kind;
use super::uses::ClassUses;
use crate::classpath::DeclaredMember;
use crate::link::places::Place;

/// A line of the answer. The fields are in the order by which lines are sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub path: String,
    number: Option<u16>,
    pub kind: Kind,
    pub symbol: Arc<str>,
    pub source_line: String,
}

/// A class, and the hash of one of the things that it uses.
pub type UseId = (ClassId, u64);

#[derive(Default)]
pub struct Found {
    pub lines: Vec<Line>,
    /// The methods that have a call or a field access among the lines.
    pub callers: Vec<DeclaredMember>,
    pub reported: Vec<UseId>,
    /// The positions of the targets that have lines.
    pub reached: Vec<usize>,
    pub faults: Vec<String>,
}

impl Found {
    pub fn add(
        &mut self,
        kind: Kind,
        target: usize,
        symbol: &Arc<str>,
        uses: &ClassUses,
        place: Place,
    ) {
        let (path, source_line) =
            (uses.place_names.path(place), uses.place_names.source_line(place));
        self.lines.push(Line {
            path,
            number: place.line,
            kind,
            symbol: Arc::clone(symbol),
            source_line,
        });
        self.reached.push(target);
    }
}
