//! Finds where a Java source file declares a class or a member. It follows only the brackets and the
//! names, so it needs no grammar, and any text gives some answer.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::tokens::{Token, tokens};
use crate::classfile::attribute::Attributes;
use crate::classfile::descriptor::split_name;
use crate::classfile::{Class, Member};

pub struct Outline<'a> {
    /// In the order in which they end, so an inner one comes before the one around it.
    declarations: Vec<Declaration<'a>>,
    line_starts: Vec<usize>,
}

/// A member or a class, from its documentation on. A statement that has a block looks the same.
#[derive(Default)]
struct Declaration<'a> {
    /// The words that stand where the name of a field or a method would.
    names: Vec<&'a [u8]>,
    /// The class that it declares.
    class: Option<&'a [u8]>,
    /// The class in whose body it stands.
    owner: Option<&'a [u8]>,
    range: Range<usize>,
}

/// A pair of braces, or the whole file, with the declaration that is being read in it.
#[derive(Default)]
struct Block<'a> {
    class: Option<&'a [u8]>,
    current: Option<Declaration<'a>>,
    documentation: Option<usize>,
    parentheses: usize,
    is_in_initializer: bool,
}

impl<'a> Block<'a> {
    /// Takes the next token, which comes after the two `before`.
    fn read(&mut self, before: [Token<'a>; 2], token: Token<'a>, range: Range<usize>) {
        let start = self.documentation.take().unwrap_or(range.start);
        let new = || Declaration { owner: self.class, range: start..start, ..Default::default() };
        let current = self.current.get_or_insert_with(new);
        current.range.end = range.end;
        match (before, token) {
            _ if self.parentheses > 0 => {}
            (
                [_, Token::Word(b"class" | b"interface" | b"enum" | b"record")],
                Token::Word(name),
            ) => {
                current.class.get_or_insert(name);
            }
            ([Token::Word(b"new") | Token::Sign(b'@' | b'.'), _], _) => {}
            ([first, Token::Word(name)], Token::Sign(b'(' | b'{' | b'=' | b',' | b';' | b'['))
                if !self.is_in_initializer || first == Token::Sign(b',') =>
            {
                current.names.push(name)
            }
            _ => {}
        }
        match token {
            Token::Sign(b'(') => self.parentheses += 1,
            Token::Sign(b')') => self.parentheses = self.parentheses.saturating_sub(1),
            Token::Sign(b'=') if self.parentheses == 0 => self.is_in_initializer = true,
            _ => {}
        }
    }

    /// Ends the current declaration without a block. Outside a class's body it was a statement.
    fn end(&mut self) -> Option<Declaration<'a>> {
        self.is_in_initializer = false;
        self.current.take().filter(|_| self.class.is_some())
    }
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        let (mut declarations, mut around) = (Vec::new(), Vec::<Block>::new());
        let (mut block, mut before) = (Block::default(), [Token::Sign(b';'); 2]);
        for (token, range) in tokens(text) {
            if token == Token::Documentation {
                block.documentation = Some(range.start);
                continue;
            }
            if token == Token::Sign(b'}') {
                declarations.extend(block.end());
                block = around.pop().unwrap_or_default();
            }
            block.read(before, token, range);
            before = [before[1], token];
            let is_outermost = block.parentheses == 0;
            match token {
                Token::Sign(b'{') => {
                    let class = block.current.as_ref().and_then(|it| it.class);
                    let inner = Block { class: class.filter(|_| is_outermost), ..Block::default() };
                    around.push(std::mem::replace(&mut block, inner));
                }
                Token::Sign(b'}') if is_outermost && !block.is_in_initializer => {
                    declarations.extend(block.current.take())
                }
                Token::Sign(b';') if is_outermost => declarations.extend(block.end()),
                _ => {}
            }
        }
        let ends = memchr::memchr2_iter(b'\n', b'\r', text)
            .filter(|&at| !text[at..].starts_with(b"\r\n"))
            .map(|at| at + 1);
        let line_starts: Vec<_> = [0].into_iter().chain(ends).chain([text.len()]).collect();
        for Declaration { range, .. } in &mut declarations {
            let first = line_starts.partition_point(|&start| start <= range.start) - 1;
            let next = line_starts.partition_point(|&start| start < range.end);
            *range = line_starts[first]..line_starts[next];
        }
        Self { declarations, line_starts }
    }

    /// The lines of a class, if the text declares exactly one of its simple name.
    pub fn class(&self, class: &Class) -> Option<Range<usize>> {
        let name = Some(simple_name(class));
        let mut found = self.declarations.iter().filter(|it| it.class == name);
        found.next().filter(|_| found.next().is_none()).map(|it| it.range.clone())
    }

    /// Each member of a class with the lines that declare it. A method's code tells which of several
    /// overloads it is, and leads a lambda to the member that has it.
    pub fn members<'c>(&self, class: &'c Class) -> Vec<(&'c Member, Range<usize>)> {
        let own_name = simple_name(class);
        let name_of = |member: &Member| match class.pool.utf8(member.name) {
            b"<init>" => own_name,
            b"<clinit>" => b"static",
            name => name,
        };
        let members = class.fields.iter().chain(&class.methods);
        let names: HashSet<_> = members.clone().map(name_of).collect();
        let is_candidate = |it: &&Declaration| {
            it.class.is_none() && it.names.iter().any(|name| names.contains(name))
        };
        let candidates: Vec<_> = self.declarations.iter().filter(is_candidate).collect();
        let ranges_of = |member: &Member| -> BTreeSet<_> {
            let lines: Vec<_> = member.attributes.code().iter().flat_map(|it| it.lines()).collect();
            let is_named = |it: &Declaration| it.names.contains(&name_of(member));
            let bounds = |it: &&Declaration| (it.range.start, it.range.end);
            if lines.is_empty() {
                let is_it = |it: &&&Declaration| it.owner == Some(own_name) && is_named(it);
                return candidates.iter().filter(is_it).map(bounds).collect();
            }
            let at_line = |line: u16| {
                let start = self.line_starts.get(usize::from(line).checked_sub(1)?)?;
                let mut around = candidates.iter().filter(|it| it.range.contains(start));
                around.clone().find(|it| is_named(it)).or(around.next())
            };
            lines.into_iter().filter_map(at_line).map(bounds).collect()
        };
        members
            .flat_map(|member| {
                ranges_of(member).into_iter().map(move |(start, end)| (member, start..end))
            })
            .collect()
    }
}

/// An anonymous class has an empty one.
fn simple_name(class: &Class) -> &[u8] {
    let unqualified = || split_name(class.name()).1;
    class.own_row().map_or_else(unqualified, |row| class.pool.utf8(row.inner_name))
}
