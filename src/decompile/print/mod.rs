//! From the syntax tree to text.

mod accesses;
mod annotations;
mod declarations;
mod expressions;
mod literals;
mod members;
mod module;
mod scope;
mod spelling;
mod statements;
mod type_names;

use foldhash::HashMap;

use super::SourceFile;
use super::syntax::{ClassDeclaration, Label};
use super::types::{ClassSymbol, Member, Name, Types};
use crate::classfile::attribute::Attributes;
use crate::limits;
use scope::Scope;

/// Deeper code is not indented further, so that the text grows no faster than the code.
const MAXIMUM_INDENT: usize = 64;

struct Printer<'a> {
    types: &'a Types<'a>,
    text: String,
    indent: usize,
    /// The top-level class of the file.
    top: &'a ClassSymbol<'a>,
    /// The class for which each simple name stands throughout the file, if for any.
    imports: HashMap<Name<'a>, Option<&'a ClassSymbol<'a>>>,
    scope: Scope<'a>,
    /// The labels that are written in the current method or lambda.
    labels: HashMap<Label, usize>,
    /// In an initializer, the position of the first field that is not declared yet.
    first_later_field: Option<usize>,
    /// The methods that have no Java.
    fallbacks: Vec<&'a Member<'a>>,
}

pub fn source_file<'a>(classes: &[ClassDeclaration<'a>]) -> SourceFile {
    let (top, model) = (classes[0].symbol, classes[0].model);
    let (text, scope, labels, fallbacks) = Default::default();
    let imports = classes.iter().map(|it| (it.symbol.simple_name(), Some(it.symbol))).collect();
    let mut printer = Printer {
        types: top.types,
        text,
        indent: 0,
        top,
        imports,
        scope,
        labels,
        first_later_field: None,
        fallbacks,
    };
    let mut head = String::new();
    if let Some(module) = model.attributes.module() {
        printer.module(model, module);
    } else if top.simple_name() == b"package-info" {
        printer.annotations(model, &annotations::declared_in(&model.attributes), "\n");
        head = std::mem::take(&mut printer.text);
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
    let text = head + &printer.text;
    SourceFile { text: format!("{}\n", text.trim_end()), fallbacks: printer.fallbacks.len() }
}

impl Printer<'_> {
    /// The caller refuses a text that is past the limit, so there is no need to go on with it.
    fn is_full(&self) -> bool {
        self.text.len() > limits::TEXT_SIZE + 1024
    }

    fn put(&mut self, text: &str) {
        if self.is_full() {
            return;
        }
        if self.text.ends_with('\n') && !text.starts_with('\n') && !text.is_empty() {
            self.text.extend(std::iter::repeat_n("    ", self.indent.min(MAXIMUM_INDENT)));
        }
        self.text.push_str(text);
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
        self.put("{\n");
        let (start, mark) = (self.text.len(), self.scope.mark());
        self.indent += 1;
        write(self);
        self.indent -= 1;
        self.scope.leave(mark);
        if self.text.len() == start {
            self.text.pop();
        }
        self.put("}");
    }

    /// Writes Java as a comment, after a heading.
    fn commented(&mut self, heading: &str, write: impl FnOnce(&mut Self)) {
        let (text, indent) = (std::mem::take(&mut self.text), std::mem::take(&mut self.indent));
        write(self);
        let java = std::mem::replace(&mut self.text, text);
        self.indent = indent;
        self.comment_lines(&format!("{heading}:\n{java}"));
    }

    fn comment_lines(&mut self, text: &str) {
        for line in text.lines() {
            self.put(format!("// {}", spelling::comment(line)).trim_end());
            self.put("\n");
        }
    }
}
