//! A bounds-checked cursor over a class file, with the context that its layouts need.

use super::attribute::Place;
use super::pool::Pool;
use super::{Error, Result};
use crate::limits;

/// On average, for the allocator's header, its rounding and its smallest size.
const ALLOCATION_OVERHEAD: usize = 16;

pub struct Reader<'a> {
    /// From the start of the file, so that `at` is a file offset, to the end of the current part.
    bytes: &'a [u8],
    at: usize,
    /// Absent while the pool itself is read, since its entries may point forward.
    pub(super) pool: Option<&'a Pool>,
    pub(super) place: Place,
    pub(super) annotation_depth: usize,
    /// Before version 45.3, the sizes in `Code` could be half as wide.
    pub(super) allows_short_code: bool,
    /// Whether to check the lines, locals and frames of code, but leave their tables empty.
    pub(super) empties_code_tables: bool,
    /// Whether the items of lists are dropped as they are read.
    pub(super) drops_items: bool,
    /// The first limit that turned an attribute into raw bytes.
    pub(super) refusal: Option<Error>,
    /// What counts towards [`limits::MODEL_SIZE`].
    model_size: usize,
    /// What the model takes besides `model_size`.
    other_heap_size: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            at: 0,
            pool: None,
            place: Place::Class,
            annotation_depth: 0,
            allows_short_code: false,
            empties_code_tables: false,
            drops_items: false,
            refusal: None,
            model_size: 0,
            other_heap_size: 0,
        }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    #[inline]
    pub fn remaining(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.remaining().get(..length).ok_or_else(|| self.cut_short())?;
        self.at += length;
        Ok(taken)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let taken = self.bytes.get(self.at..self.at + N).and_then(<[u8]>::first_chunk);
        let taken = *taken.ok_or_else(|| self.cut_short())?;
        self.at += N;
        Ok(taken)
    }

    /// Reads exactly the next `length` bytes with `read`. On failure, nothing is consumed.
    pub(super) fn within<T>(
        &mut self,
        length: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (whole, start) = (self.bytes, self.at);
        self.take(length)?;
        (self.bytes, self.at) = (&whole[..self.at], start);
        let result = read(self).and_then(|value| match self.remaining().len() {
            0 => Ok(value),
            extra => Err(Error::new(self.at, format!("{extra} bytes are left over"))),
        });
        self.bytes = whole;
        if result.is_err() {
            self.at = start;
        }
        result
    }

    /// Reads `count` items, but allocates only for as many as the bytes can hold.
    #[inline]
    pub(super) fn list<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let capacity = count.min(self.remaining().len());
        self.charge(capacity * size_of::<T>())?;
        let keeps_items = !self.drops_items;
        let mut items = Vec::with_capacity(if keeps_items { capacity } else { 0 });
        for _ in 0..count {
            let item = read(self)?;
            if keeps_items {
                items.push(item);
            }
        }
        Ok(items)
    }

    /// The memory that all that was read takes on the heap.
    pub(super) fn heap_size(&self) -> usize {
        self.model_size + self.other_heap_size
    }

    /// Counts an allocation that needs no limit, since the size of the file bounds it.
    pub(super) fn count_allocation(&mut self, size: usize) {
        self.other_heap_size += size + ALLOCATION_OVERHEAD;
    }

    /// Counts an allocation that the model is about to make, and fails past the limit.
    #[inline]
    pub(super) fn charge(&mut self, size: usize) -> Result<()> {
        self.model_size += size;
        self.other_heap_size += ALLOCATION_OVERHEAD;
        if self.model_size > limits::MODEL_SIZE {
            let cause = limits::exceeded_size("the decoded class", limits::MODEL_SIZE as u64);
            return Err(Error::limit(self.at, cause));
        }
        Ok(())
    }

    #[cold]
    fn cut_short(&self) -> Error {
        Error::new(self.bytes.len(), "the bytes end too early")
    }
}
