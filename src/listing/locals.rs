//! Local variables: which one a slot holds at an instruction, and their table.

use std::collections::HashMap;

use super::labels::Labels;
use super::literal::Name;
use super::text::{Right, Text};
use crate::classfile::attribute::{Attributes, Body};
use crate::classfile::code::{Code, LocalVariable};
use crate::classfile::pool::Utf8Index;

pub struct Locals<'a> {
    /// The rows of every `LocalVariableTable`, in file order.
    pub rows: Vec<&'a LocalVariable>,
    /// The same by slot, then by start.
    by_slot: Vec<&'a LocalVariable>,
}

/// Inlined code can put one variable's range inside another's in the same slot.
const OVERLAPS_SEARCHED: usize = 8;

impl<'a> Locals<'a> {
    pub fn new(code: &'a Code) -> Self {
        let tables = code.attributes.iter().filter_map(|attribute| match &attribute.body {
            Body::LocalVariableTable(rows) => Some(rows),
            _ => None,
        });
        let rows: Vec<_> = tables.flatten().collect();
        let mut by_slot = rows.clone();
        by_slot.sort_by_key(|local| (local.slot, local.start_pc));
        Self { rows, by_slot }
    }

    #[inline]
    pub fn name_at(&self, slot: u16, offset: u16) -> Option<Utf8Index> {
        let end = self.by_slot.partition_point(|it| (it.slot, it.start_pc) <= (slot, offset));
        let started = self.by_slot[..end].iter().rev().take_while(|it| it.slot == slot);
        started.take(OVERLAPS_SEARCHED).find(|it| it.end_pc() > offset.into()).map(|it| it.name)
    }

    /// One table, in which a generic signature takes the place of its descriptor. Only a signature
    /// that belongs to no row is listed apart.
    pub fn tables(&self, text: &mut Text, indent: usize, code: &Code, labels: &Labels) {
        let pool = text.pool;
        let key = |it: &LocalVariable| (it.start_pc, it.length, it.slot);
        let generic = code.attributes.iter().filter_map(|attribute| match &attribute.body {
            Body::LocalVariableTypeTable(rows) => Some(rows),
            _ => None,
        });
        let mut generic: Vec<Option<&LocalVariable>> = generic.flatten().map(Some).collect();
        let positions: HashMap<_, _> =
            generic.iter().flatten().map(|it| key(it)).zip(0..).collect();
        let rows = self.rows.iter().map(|&row| {
            let same_name = |it: &mut &LocalVariable| pool.utf8(it.name) == pool.utf8(row.name);
            let position: Option<&usize> = positions.get(&key(row));
            position.and_then(|&position| generic[position].take_if(same_name)).unwrap_or(row)
        });
        if code.attributes.local_variable_table().is_some() {
            table(text, indent, "LocalVariableTable:", &rows.collect::<Vec<_>>(), labels);
        }
        let unmatched: Vec<_> = generic.into_iter().flatten().collect();
        if !unmatched.is_empty() {
            table(text, indent, "LocalVariableTypeTable:", &unmatched, labels);
        }
    }
}

fn table(text: &mut Text, indent: usize, title: &str, rows: &[&LocalVariable], labels: &Labels) {
    let pool = text.pool;
    let widths: Vec<_> = rows.iter().map(|row| text.width_of(Name(pool.utf8(row.name)))).collect();
    let column = widths.iter().copied().fold(4, usize::max) + 2;
    line!(text, indent, title);
    text.indent(indent + 2);
    text.put("Start  End  Slot");
    line!(text, column - 4, "Name  Signature");
    for (row, width) in rows.iter().zip(widths) {
        let (start, end) = (labels.position(row.start_pc), labels.position(row.end_pc()));
        put!(text, Right(indent + 7, start), Right(5, end), Right(6, row.slot));
        line!(text, column - width, row.name, "  ", row.descriptor);
    }
}
