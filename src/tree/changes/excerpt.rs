//! Narrows a comparison to some members of a class that is one file, such as a `.java` file.

use std::ops::Range;

use super::Both;
use super::selection::Selected;
use crate::error::Result;
use crate::source::Located;
use crate::tree::ClassTree;
use crate::view::{LineCounter, PieceKind, Shape};

/// The selected members in one version of the file.
#[derive(Default)]
pub struct Excerpt {
    /// The lines of each, counted from 0.
    pub lines: Vec<Range<u32>>,
    /// The symbol and the text of each, sorted by symbol.
    texts: Vec<(String, Vec<u8>)>,
}

impl Excerpt {
    /// It is empty if the view does not tell where members are. `None` means that the class has a
    /// fault, which must show whatever is selected.
    pub fn of(tree: &ClassTree, class: &Located, selected: &Selected) -> Result<Option<Self>> {
        let (rendered, definitions) =
            tree.renderer.definitions(class, None, Shape::Whole, &tree.store.untracked())?;
        let Some(own) = definitions.first() else {
            let has_fault = rendered.pieces.iter().any(|piece| piece.kind == PieceKind::Error);
            return Ok((!has_fault).then(Self::default));
        };
        let mut lines = LineCounter::new(&rendered.bytes);
        let mut line_at = |offset| lines.line_at(offset) as u32;
        let mut excerpt = Self::default();
        for definition in &definitions {
            let below = definition.symbol.strip_prefix(&own.symbol).and_then(|it| it.get(1..));
            if below.is_some_and(|symbol| selected.has_symbol(symbol)) {
                let Range { start, end } = definition.range;
                excerpt.lines.push(line_at(start)..line_at(end.saturating_sub(1)) + 1);
                excerpt.texts.push((definition.symbol.clone(), rendered.bytes[start..end].into()));
            }
        }
        excerpt.texts.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Some(excerpt))
    }

    pub fn differ([old, new]: &Both<Self>) -> bool {
        old.texts != new.texts
    }
}
