//! Drops debug tables, then the pool entries that nothing needs any more.

use crate::classfile::attribute::Body;
use crate::classfile::pool::Constant;
use crate::classfile::{Class, Layout};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Strip {
    pub lines: bool,
    pub locals: bool,
}

impl Strip {
    /// By name, so that a malformed table goes too.
    pub(super) fn drops(self, name: &[u8]) -> bool {
        match name {
            b"LineNumberTable" | b"CharacterRangeTable" => self.lines,
            b"LocalVariableTable" | b"LocalVariableTypeTable" => self.locals,
            _ => false,
        }
    }
}

pub fn strip(class: &mut Class, what: Strip) {
    if what == Strip::default() {
        return;
    }
    let mut has_raw_bytes = false;
    class.for_each_attribute_table(|pool, table| {
        table.retain(|attribute| !what.drops(pool.utf8(attribute.name)));
        has_raw_bytes |= table.iter().any(|attribute| matches!(attribute.body, Body::Raw { .. }));
    });
    // Raw bytes may hold pool indices, which could not be renumbered.
    if !has_raw_bytes {
        compact_pool(class);
    }
}

/// Keeps the order of the entries, so that indices only shrink and every `ldc` still fits.
fn compact_pool(class: &mut Class) {
    let mut is_used = vec![false; class.pool.constants.len()];
    let mut pending = Vec::new();
    let mut reach = |index: u16, pending: &mut Vec<u16>| {
        if !std::mem::replace(&mut is_used[usize::from(index)], true) {
            pending.push(index);
        }
    };
    reach(0, &mut pending);
    class.visit(&mut |index, _| reach(index, &mut pending));
    while let Some(index) = pending.pop() {
        class.pool.get(index).visit(&mut |index, _| reach(index, &mut pending));
    }

    let mut kept = Vec::new();
    let mut renumbered = Vec::with_capacity(is_used.len());
    for (&constant, is_used) in class.pool.constants.iter().zip(is_used) {
        renumbered.push(kept.len() as u16);
        if is_used {
            kept.push(constant);
            kept.extend(constant.is_wide().then_some(Constant::Unusable));
        }
    }
    let mut renumber = |index: &mut u16, _| *index = renumbered[usize::from(*index)];
    kept.visit_mut(&mut renumber);
    class.visit_mut(&mut renumber);
    class.pool.constants = kept;
}
