//! Attributes that the model keeps as bytes.

use std::collections::BTreeSet;

use super::constant::bootstrap_of;
use super::items::{Hex, hex_dump};
use super::pool::Value;
use super::text::Text;
use crate::classfile::attribute::Undecoded;
use crate::classfile::pool::{Constant, Utf8Index};
use crate::classfile::scala::{self, InlineInfo};

/// Goes on after the attribute's name. `indent` is that of the lines below.
pub fn write(text: &mut Text, indent: usize, name: Utf8Index, bytes: &[u8], why: &Undecoded) {
    let name = text.pool.utf8(name);
    // The indices in a hex dump would change whenever the pool is reordered.
    if text.style.diff
        && let Some(info) = InlineInfo::parse(name, bytes, text.pool)
    {
        return inline_info(text, indent, &info);
    }
    put!(text, " length = ", bytes.len(), " // ");
    reason(text, why);
    text.end_line();
    hex_dump(text, indent, bytes);
    // A malformed part brings the whole pool into the diff view.
    if text.style.diff
        && !matches!(why, Undecoded::Malformed(_))
        && !scala::has_no_pool_indices(name)
    {
        possible_constants(text, indent, bytes);
    }
}

fn reason(text: &mut Text, why: &Undecoded) {
    match why {
        Undecoded::Unknown => text.put("unknown attribute"),
        Undecoded::Misplaced => text.put("misplaced attribute"),
        Undecoded::Malformed(error) => {
            text.put(if error.is_limit() { "refused" } else { "malformed" });
            // The offset moves with every change before it.
            text.put((!text.style.diff).then_some((" at byte ", error.offset())));
            put!(text, ": ", error.cause());
        }
    }
}

/// The layout of the bytes is unknown, so any two neighbours may be a pool index.
fn possible_constants(text: &mut Text, indent: usize, bytes: &[u8]) {
    let pool = text.pool;
    let numbers = bytes.array_windows().copied().map(u16::from_be_bytes);
    let mut indices = BTreeSet::new();
    indices.extend(numbers.filter(|&index| pool.get(index) != Constant::Unusable));
    for index in indices {
        if text.is_full() {
            return;
        }
        line!(text, indent, "#", index, " = ", pool.get(index).kind_name(), " ", Value(index));
        bootstrap_of(text, indent + 2, index);
    }
}

fn inline_info(text: &mut Text, indent: usize, info: &InlineInfo) {
    text.end_line();
    line!(text, indent, "flags: 0x", Hex(info.flags));
    if let Some(self_type) = info.self_type {
        line!(text, indent, "self type: ", self_type);
    }
    if let Some((name, descriptor)) = info.abstract_method {
        line!(text, indent, "single abstract method: ", name, ":", descriptor);
    }
    for method in &info.methods {
        line!(text, indent, method.name, ":", method.descriptor, " 0x", Hex(method.flags));
    }
}
