//! Local variables: which one a slot holds at an instruction, and their table.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::labels::Labels;
use super::literal::Name;
use super::text::Text;
use crate::classfile::attribute::{Attributes, Body};
use crate::classfile::code::{Code, LocalVariable};
use crate::classfile::pool::Utf8Index;

pub struct Locals<'a> {
    /// The rows of every `LocalVariableTable`, in file order.
    pub rows: Cow<'a, [LocalVariable]>,
    /// By slot, one more than the position of the row that started last; 0 for none.
    newest: SmallVec<u32, 16>,
    /// By row, what `newest` was before it. Inlined code can nest ranges in one slot.
    earlier: SmallVec<u32, 16>,
}

impl<'a> Locals<'a> {
    pub fn new(code: &'a Code) -> Self {
        let mut rows = Cow::Borrowed(&[][..]);
        for attribute in &code.attributes {
            match &attribute.body {
                Body::LocalVariableTable(first) if rows.is_empty() => rows = first.into(),
                Body::LocalVariableTable(more) => rows.to_mut().extend_from_slice(more),
                _ => {}
            }
        }
        let slots = rows.iter().map(|row| usize::from(row.slot) + 1).max().unwrap_or(0);
        let zeros = |count| smallvec::from_elem(0, count);
        Self { newest: zeros(slots), earlier: zeros(rows.len()), rows }
    }

    /// Notes that the range of a row starts. Rows must come in the order of their starts.
    pub fn start(&mut self, position: usize) {
        let newest = &mut self.newest[usize::from(self.rows[position].slot)];
        self.earlier[position] = std::mem::replace(newest, position as u32 + 1);
    }

    /// The variable in a slot, of those started. `offset` must never go back.
    #[inline]
    pub fn name_at(&mut self, slot: u16, offset: u16) -> Option<Utf8Index> {
        let newest = self.newest.get_mut(usize::from(slot))?;
        loop {
            let position = newest.checked_sub(1)? as usize;
            if self.rows[position].end_pc() > offset.into() {
                return Some(self.rows[position].name);
            }
            *newest = self.earlier[position];
        }
    }

    /// One table, in which a generic signature takes the place of its descriptor. Only a signature
    /// that belongs to no row is listed apart.
    pub fn tables(self, text: &mut Text, indent: usize, code: &Code, labels: &Labels) {
        let generic = code.attributes.iter().filter_map(|attribute| match &attribute.body {
            Body::LocalVariableTypeTable(rows) => Some(rows),
            _ => None,
        });
        let key = |row: &LocalVariable| (row.start_pc, row.length, row.slot);
        let mut generic: SmallVec<_, 8> = generic.flatten().map(|row| (row, false)).collect();
        generic.sort_by_key(|(row, _)| key(row));
        let mut rows = self.rows;
        for row in if generic.is_empty() { &mut [][..] } else { rows.to_mut() } {
            let first = generic.partition_point(|(other, _)| key(other) < key(row));
            if let Some((twin, is_matched @ false)) = generic.get_mut(first)
                && key(twin) == key(row)
                && text.pool.utf8(twin.name) == text.pool.utf8(row.name)
            {
                (row.descriptor, *is_matched) = (twin.descriptor, true);
            }
        }
        if code.attributes.local_variable_table().is_some() {
            table(text, indent, "LocalVariableTable:", &rows, labels);
        }
        let unmatched: Vec<_> = generic
            .into_iter()
            .filter(|(_, is_matched)| !is_matched)
            .map(|(row, _)| row.clone())
            .collect();
        if !unmatched.is_empty() {
            table(text, indent, "LocalVariableTypeTable:", &unmatched, labels);
        }
    }
}

fn table(text: &mut Text, indent: usize, title: &str, rows: &[LocalVariable], labels: &Labels) {
    let pool = text.pool;
    let widths: SmallVec<usize, 16> =
        rows.iter().map(|row| Name(pool.utf8(row.name)).width(text)).collect();
    let column = widths.iter().copied().fold(4, usize::max) + 2;
    line!(text, indent, title);
    text.indent(indent + 2);
    text.put("Start  End  Slot");
    line!(text, column - 4, "Name  Signature");
    for (row, &width) in rows.iter().zip(&widths) {
        let (start, end) = (labels.position(row.start_pc), labels.position(row.end_pc()));
        text.columns(|columns| {
            start.put_right(columns, indent + 7);
            end.put_right(columns, 5);
            columns.right(6, row.slot);
        });
        line!(text, column - width, row.name, "  ", row.descriptor);
    }
}
