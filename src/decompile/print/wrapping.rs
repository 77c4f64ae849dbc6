//! Breaks a line that is too long, at the loosest places first.

const WIDTH: usize = 100;

/// However deep a line is indented, it has this much room.
const LEAST_ROOM: usize = 50;

/// How much further the rest of a broken line is indented.
const CONTINUATION: usize = 8;

/// Deeper code is not indented further, so that the text grows no faster than the code.
const DEEPEST_INDENT: &str = match str::from_utf8(&[b' '; 256]) {
    Ok(spaces) => spaces,
    Err(_) => "",
};

/// When a line that is too long is broken at a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrap {
    /// Together with all other places of its depth.
    Together,
    /// If what follows does not fit on the line.
    AsNeeded,
    /// If what follows then needs no break of its own.
    Reluctantly,
    /// Before a call in a chain: together with the others, or reluctantly if there is no other.
    InChain,
}

/// A place where a line can be broken.
#[derive(Clone, Copy)]
pub struct Gap {
    /// From the start of the line.
    pub position: usize,
    /// The number of expressions around it.
    pub depth: usize,
    pub wrap: Wrap,
}

struct Wrapper<'t> {
    line: &'t str,
    width: usize,
    wrapped: String,
    /// Where the last line of `wrapped` starts.
    start: usize,
}

pub fn spaces(indent: usize) -> &'static str {
    &DEEPEST_INDENT[..indent.min(DEEPEST_INDENT.len())]
}

pub fn is_too_long(line: &str) -> bool {
    line.len() > WIDTH
}

pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// `indent` is that of the statement, which a line that goes on after a lambda or a class may exceed.
pub fn wrap(line: &str, gaps: &[Gap], indent: usize) -> String {
    let width = WIDTH.max(indent + LEAST_ROOM);
    let mut wrapper = Wrapper { line, width, wrapped: String::new(), start: 0 };
    wrapper.add(0, line.len(), gaps, indent + CONTINUATION);
    wrapper.wrapped
}

impl Wrapper<'_> {
    fn column(&self) -> usize {
        self.wrapped.len() - self.start
    }

    fn fits(&self, column: usize, start: usize, end: usize) -> bool {
        column + self.line[start..end].trim_end().len() <= self.width
    }

    fn new_line(&mut self, indent: usize) {
        self.wrapped.truncate(self.wrapped.trim_end().len());
        self.wrapped.push('\n');
        self.start = self.wrapped.len();
        self.wrapped.push_str(spaces(indent));
    }

    /// Adds a part of the line. The lines that it needs beyond the current one get this `indent`.
    fn add(&mut self, start: usize, end: usize, gaps: &[Gap], indent: usize) {
        let loosest = gaps.iter().map(|gap| gap.depth).min();
        let Some(depth) = loosest.filter(|_| !self.fits(self.column(), start, end)) else {
            return self.wrapped.push_str(&self.line[start..end]);
        };
        let own: Vec<_> = gaps.iter().filter(|gap| gap.depth == depth).collect();
        let end_of = |piece: usize| own.get(piece).map_or(end, |gap| gap.position);
        let mut pieces = gaps.split(|gap| gap.depth == depth);
        let mut line_of_piece = self.start;
        let is_reluctant = |gap: &Gap| {
            gap.wrap == Wrap::Reluctantly || gap.wrap == Wrap::InChain && own.len() == 1
        };
        let first_indent = if is_reluctant(own[0]) { indent } else { indent + CONTINUATION };
        self.add(start, end_of(0), pieces.next().unwrap_or_default(), first_indent);
        for (piece, (gap, inner)) in own.iter().zip(pieces).enumerate() {
            let (start, end, column) = (gap.position, end_of(piece + 1), self.column());
            let is_needed = !self.fits(column, start, end) && column > indent;
            let breaks = match gap.wrap {
                _ if is_reluctant(gap) => {
                    let head = inner.first().map_or(end, |it| it.position);
                    is_needed && (self.fits(indent, start, end) || !self.fits(column, start, head))
                }
                Wrap::AsNeeded => is_needed || line_of_piece != self.start,
                _ => true,
            };
            if breaks {
                self.new_line(indent);
            }
            line_of_piece = self.start;
            let is_last = piece + 1 == own.len();
            let is_beside_others = breaks || !is_last && !is_reluctant(gap);
            self.add(
                start,
                end,
                inner,
                if is_beside_others { indent + CONTINUATION } else { indent },
            );
        }
    }
}
