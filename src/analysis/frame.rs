//! The types of the stack and the locals at one point of a method.

use super::error::{Budget, Cause, Error, Result};
use super::locals::Locals;
use super::types::{Type, WRONG_TYPE};
use crate::classfile::stack::ValueKind;

pub const STACK_MISMATCH: Cause = "two paths meet with different stacks";

#[derive(Clone, Debug, Default)]
pub struct Frame<'a> {
    pub locals: Locals<'a>,
    /// One entry for each value, also for a `long` or `double`.
    stack: Vec<Type<'a>>,
    /// The slots that the stack takes.
    depth: usize,
    /// Whether this is a constructor that has yet to call another.
    pub is_this_uninitialized: bool,
}

impl<'a> Frame<'a> {
    /// The values on the stack, the deepest first.
    pub fn stack(&self) -> &[Type<'a>] {
        &self.stack
    }

    /// The value that has `above` others on top of it.
    pub fn peek(&self, above: usize) -> Option<&Type<'a>> {
        self.stack.iter().rev().nth(above)
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    /// The steps that it takes to copy this frame.
    pub(super) fn size(&self) -> usize {
        1 + self.locals.size() + self.stack.len()
    }

    pub(super) fn push(&mut self, value: Type<'a>) {
        self.depth += value.slots();
        self.stack.push(value);
    }

    pub(super) fn pop(&mut self) -> Result<Type<'a>, Cause> {
        let value = self.stack.pop().ok_or("the stack is empty")?;
        self.depth -= value.slots();
        Ok(value)
    }

    pub(super) fn pop_kind(&mut self, kind: ValueKind) -> Result<Type<'a>, Cause> {
        Some(self.pop()?).filter(|value| value.kind() == Some(kind)).ok_or(WRONG_TYPE)
    }

    /// The same locals, with an empty stack.
    pub(super) fn without_stack(&self) -> Self {
        Self { locals: self.locals.clone(), stack: Vec::new(), depth: 0, ..*self }
    }

    /// Does a `pop`, `dup` or `swap`, which moves slots but must not part the two of one value.
    pub(super) fn shuffle(&mut self, pops: u8, pushes: &[u8]) -> Result<(), Cause> {
        const SPLIT: Cause = "a long or double is split";
        let mut popped: [Option<Type>; 4] = Default::default();
        let mut slot = usize::from(pops);
        while slot > 0 {
            let value = self.pop()?;
            slot = slot.checked_sub(value.slots()).ok_or(SPLIT)?;
            popped[slot] = Some(value);
        }
        let mut pushes = pushes.iter().copied();
        while let Some(slot) = pushes.next() {
            let value = popped[usize::from(slot)].clone().ok_or(SPLIT)?;
            if value.slots() == 2 && pushes.next() != Some(slot + 1) {
                return Err(SPLIT);
            }
            self.push(value);
        }
        Ok(())
    }

    /// Replaces every copy of an object whose constructor has been called. Returns the steps taken.
    pub(super) fn initialize(&mut self, object: &Type<'a>, class: &Type<'a>) -> usize {
        self.is_this_uninitialized &= *object != Type::UninitializedThis;
        let copies = self.stack.iter_mut().filter(|value| *value == object);
        copies.for_each(|copy| *copy = class.clone());
        let slots = self.locals.slots_to_initialize();
        for slot in slots.clone() {
            if self.locals.get(slot) == object {
                self.locals.set(slot, class.clone());
            }
        }
        self.stack.len() + slots.len()
    }

    /// Widens this frame, which is at `offset`, to admit `other`. Tells whether that changed it.
    pub(super) fn merge(&mut self, other: &Self, offset: u16, budget: &mut Budget) -> Result<bool> {
        if self.stack.len() != other.stack.len() {
            return Err(Error::at(offset)(STACK_MISMATCH));
        }
        let mut widen = |known: &Type<'a>, other: &Type<'a>| {
            budget.charge(known.size() * other.size())?;
            Ok(Some(known.merge(other)).filter(|merged| merged != known))
        };
        let mut has_changed = other.is_this_uninitialized && !self.is_this_uninitialized;
        self.is_this_uninitialized |= has_changed;
        for (value, other) in self.stack.iter_mut().zip(&other.stack) {
            match widen(value, other)? {
                Some(Type::Top) => return Err(Error::at(offset)(STACK_MISMATCH)),
                Some(merged) => (*value, has_changed) = (merged, true),
                None => {}
            }
        }
        let known = self.locals.clone();
        for (slot, local) in known.not_shared_with(&other.locals) {
            if let Some(merged) = widen(local, other.locals.get(slot))? {
                self.locals.set(slot, merged);
                has_changed = true;
            }
        }
        self.locals.share_with(&other.locals);
        Ok(has_changed)
    }
}
