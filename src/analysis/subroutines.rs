//! `jsr` and `ret` (JVMS 4.10.2.5). After a `ret`, a local has the type that the subroutine gave
//! it, or else the type that it had at that `jsr`, whatever it has at the other calls.

use std::collections::{BTreeMap, BTreeSet};

use super::error::Cause;
use super::frame::Frame;
use super::types::Type;

/// The subroutines that are running on every path to some point, by their offsets, each with the
/// slots that it may have written since its call.
#[derive(Clone, Default)]
pub struct Running(BTreeMap<u16, BTreeSet<usize>>);

impl Running {
    pub fn enter(&mut self, subroutine: u16) -> Result<(), Cause> {
        let earlier = self.0.insert(subroutine, BTreeSet::new());
        if earlier.is_none() { Ok(()) } else { Err("a subroutine calls itself") }
    }

    pub fn note_writes(&mut self, slots: impl Iterator<Item = usize> + Clone) {
        self.0.values_mut().for_each(|written| written.extend(slots.clone()));
    }

    /// The steps that it takes to copy or merge this.
    pub fn size(&self) -> usize {
        self.0.values().map(|written| 1 + written.len()).sum()
    }

    /// Admits another path, and tells whether that changed anything.
    pub fn merge(&mut self, other: &Self) -> bool {
        let before = (self.0.len(), self.size());
        self.0.retain(|subroutine, written| {
            other.0.get(subroutine).map(|others| written.extend(others)).is_some()
        });
        before != (self.0.len(), self.size())
    }
}

/// All that is known at one point of a method.
#[derive(Clone)]
pub struct State<'a> {
    pub frame: Frame<'a>,
    pub running: Running,
}

impl<'a> State<'a> {
    pub fn outside_subroutines(frame: Frame<'a>) -> Self {
        Self { frame, running: Running::default() }
    }

    pub fn size(&self) -> usize {
        self.frame.size() + self.running.size()
    }

    /// The state after a call of `subroutine`, given this one at the `jsr` and another at a `ret`.
    pub fn after_call(&self, subroutine: u16, at_ret: &Self) -> Result<Self, Cause> {
        let written = at_ret.running.0.get(&subroutine).ok_or("a ret is outside its subroutine")?;
        let mut after = Self { frame: at_ret.frame.clone(), running: self.running.clone() };
        after.frame.locals = self.frame.locals.clone();
        for &slot in written {
            // A `long` of the caller does not survive a write to its second slot.
            after.frame.locals.store(slot, Type::Top);
        }
        for &slot in written {
            after.frame.locals.set(slot, at_ret.frame.locals.get(slot).clone());
        }
        after.running.note_writes(written.iter().copied());
        Ok(after)
    }
}

/// The latest states at the two ends of one subroutine, by the blocks that end there.
#[derive(Default)]
pub struct Subroutine<'a> {
    pub calls: BTreeMap<usize, State<'a>>,
    pub returns: BTreeMap<usize, State<'a>>,
}
