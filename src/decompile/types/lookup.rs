//! The members of a class, and how Java finds them by name.

use super::{ClassSymbol, Member, Name};
use crate::classfile::flags::*;
use crate::classfile::{self, Class};

impl<'a> ClassSymbol<'a> {
    fn member(&'a self, class: &'a Class, is_method: bool, position: usize) -> &'a Member<'a> {
        let all = self
            .members
            .get_or_init(|| self.types.defaults(class.fields.len() + class.methods.len()));
        let (cell, model) = match is_method {
            true => (&all[class.fields.len() + position], &class.methods[position]),
            false => (&all[position], &class.fields[position]),
        };
        let member = cell.get().unwrap_or_else(|| Member::new(self, class, model, position));
        cell.set(Some(member));
        member
    }

    fn members_where(
        &'a self,
        is_method: bool,
        wanted: impl Fn(&classfile::Member) -> bool + Copy,
    ) -> impl Iterator<Item = &'a Member<'a>> {
        self.model().into_iter().flat_map(move |class| {
            let models = if is_method { &class.methods } else { &class.fields };
            let positions = (0..models.len()).filter(move |&position| wanted(&models[position]));
            positions.map(move |position| self.member(class, is_method, position))
        })
    }

    pub(super) fn own_members(
        &'a self,
        is_method: bool,
        name: Name,
    ) -> impl Iterator<Item = &'a Member<'a>> {
        self.model().into_iter().flat_map(move |class| {
            class.members_named(is_method, name).map(move |it| self.member(class, is_method, it))
        })
    }

    pub fn fields(&'a self) -> impl Iterator<Item = &'a Member<'a>> {
        self.members_where(false, |_| true)
    }

    pub fn methods(&'a self) -> impl Iterator<Item = &'a Member<'a>> {
        self.members_where(true, |_| true)
    }

    /// The fields in which a local or anonymous class keeps the variables that it captures.
    pub fn captured_fields(&'a self) -> impl Iterator<Item = &'a Member<'a>> {
        let is_in_code = self.nesting().is_some_and(|nesting| !nesting.is_member);
        let fields = is_in_code.then(|| self.fields()).into_iter().flatten();
        fields.filter(|it| it.name.starts_with(b"val$") && it.is_synthetic())
    }

    /// Each field that a simple name can mean in this class. The first hides those of its own
    /// ancestors, and any other makes the name ambiguous.
    pub fn fields_named(&'a self, name: Name) -> impl Iterator<Item = &'a Member<'a>> {
        self.ancestors().iter().flat_map(move |class| class.own_members(false, name))
    }

    /// The methods of this class and of its ancestors, the nearest first.
    pub fn methods_named(&'a self, name: Name<'a>) -> &'a [&'a Member<'a>] {
        if let Some(known) = self.types.methods_by_name.borrow().get(&(self, name)) {
            return known;
        }
        let classes = if name == b"<init>" { &[self] } else { self.ancestors() };
        let found = self.types.list(classes.iter().flat_map(|class| class.own_members(true, name)));
        self.types.methods_by_name.borrow_mut().insert((self, name), found);
        found
    }

    /// The methods of its interfaces that a concrete class lacks, because they were added after it was
    /// compiled.
    pub fn unimplemented_methods(&'a self) -> Vec<&'a Member<'a>> {
        if self.flags() & (ACC_ABSTRACT | ACC_INTERFACE) != 0 || !self.is_complete() {
            return Vec::new();
        }
        let mut missing: Vec<&Member> = Vec::new();
        for method in self.abstract_methods() {
            let mut alike = self
                .methods_named(method.name)
                .iter()
                .filter(|it| it.parameter_text == method.parameter_text);
            if alike.all(|it| it.has(ACC_ABSTRACT))
                && !missing
                    .iter()
                    .any(|it| it.name == method.name && it.parameter_text == method.parameter_text)
            {
                missing.push(method);
            }
        }
        missing
    }

    fn abstract_methods(&'a self) -> impl Iterator<Item = &'a Member<'a>> {
        let is_abstract = |method: &classfile::Member| method.access_flags & ACC_ABSTRACT != 0;
        self.ancestors().iter().flat_map(move |class| class.members_where(true, is_abstract))
    }

    /// The one method that a lambda implements, if this is a functional interface (JLS 9.8).
    pub fn functional_method(&'a self) -> Option<&'a Member<'a>> {
        if !self.is_interface() {
            return None;
        }
        let mut open = self.abstract_methods().filter(|method| {
            !self.methods_named(method.name).iter().any(|other| {
                let overrides =
                    other.owner.is_subclass_of(method.owner) || !other.owner.is_interface();
                other.descriptor == method.descriptor
                    && other.has(ACC_PUBLIC)
                    && !other.has(ACC_ABSTRACT)
                    && overrides
            })
        });
        let first = open.next()?;
        open.all(|other| other.name == first.name).then_some(first)
    }
}
