//! From the syntax tree to text.

mod accesses;
mod annotations;
mod declarations;
mod expressions;
mod literals;
mod made_up_names;
mod members;
mod module;
mod order;
mod scope;
mod spelling;
mod statements;
mod switches;
mod type_names;
mod wrapping;

use std::ops::Range;

use foldhash::HashMap;

use super::syntax::{ClassDeclaration, Label, Line};
use super::types::{ClassSymbol, Member, Name, Types};
use super::{MemberText, SourceFile, Wanted};
use crate::classfile::attribute::Attributes;
use crate::limits;
use scope::Scope;
use wrapping::{Gap, Wrap};

const INDENT: usize = 4;

struct Printer<'a> {
    types: &'a Types<'a>,
    text: String,
    /// In spaces.
    indent: usize,
    /// Where the current line starts in the text.
    line_start: usize,
    /// Where the current line can be broken.
    gaps: Vec<Gap>,
    /// The number of expressions around the current place.
    depth: usize,
    shows_lines: bool,
    /// The first line of the original source that the current line has code of.
    source_line: Line,
    members: Vec<(&'a Member<'a>, Range<usize>)>,
    /// The methods of the lambdas that have been written in the members that are still open.
    lambdas: Vec<&'a Member<'a>>,
    /// The top-level class of the file.
    top: &'a ClassSymbol<'a>,
    /// The class for which each simple name stands throughout the file, if for any.
    imports: HashMap<Name<'a>, Option<&'a ClassSymbol<'a>>>,
    scope: Scope<'a>,
    /// The labels that are written in the current method or lambda.
    labels: HashMap<Label, usize>,
    /// The statements that a plain `break` and a plain `continue` refer to.
    targets: [Option<Label>; 2],
    /// In an initializer, the position of the first field that is not declared yet.
    first_later_field: Option<usize>,
    /// The methods that have no Java.
    fallbacks: Vec<&'a Member<'a>>,
}

pub fn source_file<'a>(classes: &[ClassDeclaration<'a>], wanted: Wanted) -> SourceFile {
    let (top, model) = (classes[0].symbol, classes[0].model);
    let (text, gaps, source_line, members, lambdas, scope, labels, fallbacks) = Default::default();
    let imports = classes.iter().map(|it| (it.symbol.simple_name(), Some(it.symbol))).collect();
    let mut printer = Printer {
        types: top.types,
        text,
        indent: 0,
        line_start: 0,
        gaps,
        depth: 0,
        shows_lines: wanted.lines,
        source_line,
        members,
        lambdas,
        top,
        imports,
        scope,
        labels,
        targets: [None; 2],
        first_later_field: None,
        fallbacks,
    };
    let mut head = String::new();
    if let Some(module) = model.attributes.module() {
        printer.module(model, module);
    } else if top.simple_name() == b"package-info" {
        printer.annotations(model, &annotations::declared_in(&model.attributes), "\n");
        (head, printer.line_start) = (std::mem::take(&mut printer.text), 0);
    } else {
        let mut is_whole = true;
        for (position, class) in classes.iter().enumerate() {
            printer.put(if position > 0 { "\n" } else { "" });
            // Only a method that is not decompiled could be what makes a class that found no place.
            if position > 0 && is_whole {
                printer.commented("jarfs: no code that can run uses this class", |printer| {
                    printer.class(class)
                });
            } else {
                printer.class(class);
                is_whole = printer.fallbacks.is_empty();
            }
        }
    }
    if !top.package().is_empty() {
        head += &format!("package {};\n\n", spelling::qualified(top.package()));
    }
    head += &printer.import_declarations();
    let Printer { mut text, mut members, fallbacks, .. } = printer;
    members.retain(|_| wanted.members);
    members.sort_by_key(|(_, range)| range.start);
    let members = Vec::from_iter(members.into_iter().map(|(member, range)| MemberText {
        class: member.owner.name.to_vec(),
        name: member.name.to_vec(),
        descriptor: member.descriptor.to_vec(),
        range: range.start + head.len()..range.end + head.len(),
    }));
    text.insert_str(0, &head);
    text.truncate(text.trim_end().len());
    text.push('\n');
    SourceFile { text, fallbacks: fallbacks.len(), members }
}

impl<'a> Printer<'a> {
    /// The caller refuses a text that is past the limit, so there is no need to go on with it.
    fn is_full(&self) -> bool {
        self.text.len() > limits::TEXT_SIZE + 1024
    }

    /// A line end can stand only at the end of the `text`.
    #[inline]
    fn put(&mut self, text: &str) {
        // Most texts are literals, for which the compiler makes this choice.
        match text.as_bytes().last() {
            None => {}
            Some(b'\n') => self.put_with_line_end(text),
            Some(_) => self.put_in_line(text),
        }
    }

    #[inline(never)]
    fn put_in_line(&mut self, text: &str) {
        if self.is_full() {
            return;
        }
        if self.text.len() == self.line_start {
            self.text.push_str(wrapping::spaces(self.indent));
        }
        self.text.push_str(text);
    }

    #[inline(never)]
    fn put_with_line_end(&mut self, text: &str) {
        if self.is_full() {
            return;
        }
        let content = text.trim_end_matches('\n');
        if !content.is_empty() {
            self.put_in_line(content);
        }
        self.finish_line();
        (content.len()..text.len()).for_each(|_| self.text.push('\n'));
        self.line_start = self.text.len();
    }

    fn finish_line(&mut self) {
        if wrapping::is_too_long(&self.text[self.line_start..]) {
            let wrapped = wrapping::wrap(&self.text[self.line_start..], &self.gaps, self.indent);
            self.text.replace_range(self.line_start.., &wrapped);
        }
        self.gaps.clear();
        if let Some(number) = std::mem::take(&mut self.source_line).number() {
            self.text += &format!(" // {number}");
        }
    }

    /// Where the last line that has been finished starts.
    fn last_line_start(&self) -> usize {
        self.text[..self.text.len().saturating_sub(1)].rfind('\n').map_or(0, |it| it + 1)
    }

    /// Allows a break here.
    fn gap(&mut self, wrap: Wrap) {
        let position = self.text.len() - self.line_start;
        self.gaps.push(Gap { position, depth: self.depth, wrap });
    }

    /// Writes an operator or a keyword between spaces, and allows a break before it.
    fn infix(&mut self, word: &str, wrap: Wrap) {
        self.put(" ");
        self.gap(wrap);
        self.put(word);
        self.put(" ");
    }

    /// What `write` writes is broken only if the breaks around it are not enough.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    /// Writes items between commas, and allows a break before each.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.nested(|printer| {
            printer.separated(items, ", ", |printer, item| {
                printer.gap(Wrap::AsNeeded);
                write(printer, item);
            })
        });
    }

    /// Writes a clause such as `throws`, or nothing for no items.
    fn clause<T>(
        &mut self,
        keyword: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let mut items = items.into_iter();
        let Some(first) = items.next() else { return };
        self.infix(keyword, Wrap::AsNeeded);
        write(self, first);
        for item in items {
            self.put(", ");
            self.list([item], &mut write);
        }
    }

    fn note_line(&mut self, line: Line) {
        if self.shows_lines {
            self.source_line = self.source_line.first(line);
        }
    }

    /// Notes that the lines which `write` writes belong to these members, and to the lambdas in them.
    fn member(
        &mut self,
        owners: impl IntoIterator<Item = &'a Member<'a>>,
        write: impl FnOnce(&mut Self),
    ) {
        let (start, lambdas) = (self.text.len(), self.lambdas.len());
        write(self);
        let range = start..self.text.len();
        let all = owners.into_iter().chain(self.lambdas.drain(lambdas..));
        self.members.extend(all.map(|member| (member, range.clone())));
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            self.put(if position > 0 { separator } else { "" });
            write(self, item);
        }
    }

    /// Writes nothing for no items.
    fn enclosed<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T),
    ) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.put(open);
            self.separated(items, ", ", write);
            self.put(close);
        }
    }

    /// Braces around indented lines. What is declared inside goes out of scope after them.
    fn braced(&mut self, write: impl FnOnce(&mut Self)) {
        let (indent, depth) = (self.indent, std::mem::take(&mut self.depth));
        self.put("{\n");
        let (start, mark) = (self.text.len(), self.scope.mark());
        // A lambda or a class in an expression is indented from the line on which it starts.
        if depth > 0 {
            self.indent = wrapping::indent_of(&self.text[self.last_line_start()..]);
        }
        self.indent += INDENT;
        write(self);
        self.indent -= INDENT;
        self.scope.leave(mark);
        if self.text.len() == start && self.text.ends_with("{\n") {
            self.line_start = self.last_line_start();
            self.text.pop();
        }
        self.put("}");
        (self.indent, self.depth) = (indent, depth);
    }

    /// Writes Java as a comment, after a heading.
    fn commented(&mut self, heading: &str, write: impl FnOnce(&mut Self)) {
        let (text, indent) = (std::mem::take(&mut self.text), std::mem::take(&mut self.indent));
        let (line_start, members) = (std::mem::take(&mut self.line_start), self.members.len());
        write(self);
        let java = std::mem::replace(&mut self.text, text);
        (self.indent, self.line_start) = (indent, line_start);
        self.members.truncate(members);
        self.comment_lines(&format!("{heading}:\n{java}"));
    }

    fn comment_lines(&mut self, text: &str) {
        for line in text.lines() {
            self.put(format!("// {}", spelling::comment(line)).trim_end());
            self.put("\n");
        }
    }
}
