//! The types of a method's locals, in a form that is cheap to copy and to compare.

use std::rc::Rc;

use smallvec::SmallVec;

use super::types::Type;

const CHUNK_SIZE: usize = 16;

type Chunk<'a> = [Type<'a>; CHUNK_SIZE];

/// Frames share the chunks in which they agree, since a large method has thousands of frames and
/// of locals, and few locals change from one frame to the next.
#[derive(Clone, Debug, Default)]
pub struct Locals<'a> {
    /// A chunk that is absent holds only [`Type::Top`].
    chunks: SmallVec<Option<Rc<Chunk<'a>>>, 4>,
    /// How many locals are uninitialized, which spares most constructor calls a search.
    uninitialized: usize,
}

impl<'a> Locals<'a> {
    /// A `long` or `double` is in the first of its two slots.
    pub fn get(&self, slot: usize) -> &Type<'a> {
        match self.chunks.get(slot / CHUNK_SIZE) {
            Some(Some(chunk)) => &chunk[slot % CHUNK_SIZE],
            _ => &Type::Top,
        }
    }

    /// Changes this slot alone.
    pub(super) fn set(&mut self, slot: usize, value: Type<'a>) {
        let old = self.get(slot);
        if *old == value {
            return;
        }
        self.uninitialized = self.uninitialized - usize::from(old.is_uninitialized())
            + usize::from(value.is_uninitialized());
        if self.chunks.len() <= slot / CHUNK_SIZE {
            self.chunks.resize(slot / CHUNK_SIZE + 1, None);
        }
        let chunk = self.chunks[slot / CHUNK_SIZE].get_or_insert_default();
        Rc::make_mut(chunk)[slot % CHUNK_SIZE] = value;
    }

    /// Stores a value as an instruction does, which destroys whatever it overlaps.
    pub(super) fn store(&mut self, slot: usize, value: Type<'a>) {
        if slot > 0 && self.get(slot - 1).slots() == 2 {
            self.set(slot - 1, Type::Top);
        }
        if value.slots() == 2 {
            self.set(slot + 1, Type::Top);
        }
        self.set(slot, value);
    }

    /// The slots that must be searched for an uninitialized value.
    pub(super) fn slots_to_initialize(&self) -> std::ops::Range<usize> {
        0..if self.uninitialized == 0 { 0 } else { self.chunks.len() * CHUNK_SIZE }
    }

    /// The steps that it takes to copy these locals, or to find where others differ.
    pub(super) fn size(&self) -> usize {
        self.chunks.len()
    }

    /// Each usable local with its slot, except where `other` is known to have the same.
    pub(super) fn not_shared_with<'s>(
        &'s self,
        other: &'s Self,
    ) -> impl Iterator<Item = (usize, &'s Type<'a>)> {
        let chunks = self.chunks.iter().enumerate().filter_map(|(position, chunk)| {
            let chunk = chunk.as_ref()?;
            let others = other.chunks.get(position).and_then(Option::as_ref);
            let is_shared = others.is_some_and(|others| Rc::ptr_eq(chunk, others));
            (!is_shared).then(|| (position * CHUNK_SIZE..).zip(chunk.iter()))
        });
        chunks.flatten().filter(|(_, local)| !matches!(local, Type::Top))
    }

    /// Shares each chunk that `other` has too, so that later comparisons can skip it.
    pub(super) fn share_with(&mut self, other: &Self) {
        for (chunk, others) in self.chunks.iter_mut().zip(&other.chunks) {
            if let (Some(chunk), Some(others)) = (chunk, others)
                && !Rc::ptr_eq(chunk, others)
                && chunk == others
            {
                *chunk = Rc::clone(others);
            }
        }
    }
}
