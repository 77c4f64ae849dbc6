//! What a simple name means at the current place (JLS 6.3), and the names of variables.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::made_up_names::name_for;
use super::{Printer, spelling};
use crate::classfile::flags::{ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC};
use crate::decompile::syntax::Variable;
use crate::decompile::types::{ClassSymbol, Name};

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    /// The body of a class, which brings all its members into scope.
    Members(&'a ClassSymbol<'a>),
    /// A local class, or with `None` a type variable.
    Type(Name<'a>, Option<&'a ClassSymbol<'a>>),
}

#[derive(Default)]
pub struct Scope<'a> {
    /// Each entry has the number of variables that were in scope before it.
    entries: Vec<(Entry<'a>, usize)>,
    variables: Vec<&'a str>,
    /// For each name, the positions of the variables that have it.
    positions: HashMap<Name<'a>, SmallVec<usize, 2>>,
    /// For each name, a number below which all that end in one are taken.
    numbered: HashMap<&'a str, usize>,
}

impl<'a> Scope<'a> {
    pub fn mark(&self) -> (usize, usize) {
        (self.entries.len(), self.variables.len())
    }

    pub fn leave(&mut self, (entries, variables): (usize, usize)) {
        self.entries.truncate(entries);
        for name in self.variables.drain(variables..) {
            self.positions.get_mut(name.as_bytes()).and_then(SmallVec::pop);
            self.numbered.remove(name.trim_end_matches(|it: char| it.is_ascii_digit()));
        }
    }

    pub fn enter(&mut self, entry: Entry<'a>) {
        self.entries.push((entry, self.variables.len()));
    }

    /// The classes around this place from the inside out, each with the number of variables outside it.
    fn bodies(&self) -> impl Iterator<Item = (&'a ClassSymbol<'a>, usize)> {
        self.entries.iter().rev().filter_map(|&(entry, count)| {
            if let Entry::Members(class) = entry { Some((class, count)) } else { None }
        })
    }

    pub fn classes(&self) -> impl Iterator<Item = &'a ClassSymbol<'a>> {
        self.bodies().map(|it| it.0)
    }

    fn last_variable(&self, name: &[u8]) -> Option<usize> {
        self.positions.get(name)?.last().copied()
    }

    /// The class in which a simple name finds a field, unless a variable comes first. A class with a
    /// missing ancestor may have any field.
    pub fn class_with_field(&self, name: Name) -> Option<&'a ClassSymbol<'a>> {
        let variable = self.last_variable(name);
        let mut unshadowed = self
            .bodies()
            .take_while(|it| variable.is_none_or(|position| position < it.1))
            .map(|it| it.0);
        unshadowed.find(|class| class.fields_named(name).next().is_some() || !class.is_complete())
    }

    pub fn class_with_method(&self, name: Name<'a>) -> Option<&'a ClassSymbol<'a>> {
        self.classes().find(|class| {
            class.methods_named(name).iter().any(|it| it.is_member_of(class))
                || !class.is_complete()
        })
    }

    /// Whether a name is that of a variable or a field, which comes before a type or a package.
    pub fn has_value(&self, name: &[u8]) -> bool {
        self.last_variable(name).is_some()
            || self.classes().any(|class| class.fields_named(name).next().is_some())
    }

    /// The class that a simple name means by a declaration around this place. The inner
    /// `None` is for a type variable, and for a name that may be ambiguous.
    pub fn find_type(&self, name: Name) -> Option<Option<&'a ClassSymbol<'a>>> {
        self.entries.iter().rev().find_map(|&(entry, _)| match entry {
            Entry::Members(class) => {
                let mut all = class.member_classes(name);
                let (owner, first) = all.next()?;
                let is_inherited = first.flags() & (ACC_PUBLIC | ACC_PROTECTED) != 0
                    || first.flags() & ACC_PRIVATE == 0
                        && class
                            .ancestors()
                            .iter()
                            .take_while(|it| **it != owner)
                            .all(|it| it.package() == owner.package());
                Some((owner == class || is_inherited && all.next().is_none()).then_some(first))
            }
            Entry::Type(declared, class) => (declared == name).then_some(class),
        })
    }
}

impl<'a> Printer<'a> {
    /// Brings a local class into scope. The blocks that kept it apart from another of its name may be gone.
    pub fn declare_class(&mut self, class: &'a ClassSymbol<'a>) {
        while self
            .scope
            .find_type(class.simple_name())
            .flatten()
            .is_some_and(|it| it != class && it.is_local())
        {
            class.rename(self.types.list([class.simple_name(), b"_"].concat()));
        }
        self.scope.enter(Entry::Type(class.simple_name(), Some(class)));
    }

    /// Names a variable, brings it into scope, and writes its name.
    pub fn declare(&mut self, variable: &'a Variable<'a>) {
        let name = self.name_variable(variable);
        self.put(name);
    }

    /// A name that is made up hides nothing.
    pub fn name_variable(&mut self, variable: &'a Variable<'a>) -> &'a str {
        // javac has names such as `x$0` and `i$` for variables of its own.
        let is_real = |name: &Name| {
            !name.ends_with(b"$") && !name.starts_with(b"x$") && !name.starts_with(b"xva$")
        };
        let stated = variable
            .name
            .get()
            .filter(|it| {
                is_real(it) || self.scope.classes().next().is_some_and(ClassSymbol::is_record)
            })
            .map(spelling::identifier);
        let scope = &self.scope;
        let outside = scope.bodies().next().map_or(0, |it| it.1);
        let is_free = |name: &str| match stated.as_deref() == Some(name) {
            true => scope.last_variable(name.as_bytes()).is_none_or(|position| position < outside),
            false => !scope.has_value(name.as_bytes()),
        };
        let stem = match &stated {
            Some(stated) => self.types.text(stated),
            None => self.types.text(&name_for(variable.java_type.get())),
        };
        let mut name = stem;
        if !is_free(stem) {
            let first = scope.numbered.get(stem).copied().unwrap_or(2);
            let number =
                (first..).find(|number| is_free(&format!("{stem}{number}"))).unwrap_or(first);
            name = self.types.text(&format!("{stem}{number}"));
            self.scope.numbered.insert(stem, number + 1);
        }
        self.scope.positions.entry(name.as_bytes()).or_default().push(self.scope.variables.len());
        self.scope.variables.push(name);
        variable.spelling.set(name);
        name
    }
}
