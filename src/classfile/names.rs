//! Some names of a constant pool in one buffer, for keeping them after their class is dropped.

use super::pool::{Constant, Pool};

pub struct Names(Box<[u8]>);

/// Where one name lies in its [`Names`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    length: u16,
}

pub struct NamesBuilder<'a> {
    pool: &'a Pool,
    text: Vec<u8>,
    /// By pool index, so that a name is copied once however often it is used.
    added: Vec<Option<Span>>,
}

impl Names {
    pub fn builder(pool: &Pool) -> NamesBuilder<'_> {
        NamesBuilder {
            pool,
            text: Vec::with_capacity(1024),
            added: vec![None; pool.constants.len()],
        }
    }

    pub fn heap_size(&self) -> usize {
        self.0.len()
    }
}

impl std::ops::Index<Span> for Names {
    type Output = [u8];

    #[inline]
    fn index(&self, span: Span) -> &[u8] {
        &self.0[span.start as usize..][..span.length.into()]
    }
}

impl NamesBuilder<'_> {
    /// Adds a `Utf8` entry, or the name of a `Class` entry.
    pub fn add(&mut self, index: impl Into<u16> + Copy) -> Span {
        let index = match self.pool.get(index) {
            Constant::Class { name } => name.0,
            _ => index.into(),
        };
        let span =
            self.added[usize::from(index)].unwrap_or_else(|| self.add_text(self.pool.utf8(index)));
        *self.added[usize::from(index)].insert(span)
    }

    /// Adds text that is no longer than a `Utf8` entry can be.
    pub fn add_text(&mut self, text: &[u8]) -> Span {
        let start = self.text.len() as u32;
        self.text.extend_from_slice(text);
        Span { start, length: text.len() as u16 }
    }

    pub fn finish(self) -> Names {
        // A copy of the exact size leaves no gaps between the many that are kept.
        Names(self.text.as_slice().into())
    }
}
