//! Where a class is declared: at the top level, as a member of another, or in its code.

use super::class::once;
use super::{ClassSymbol, Name};
use crate::classfile::Class;
use crate::classfile::attribute::{Attributes, InnerClass};
use crate::classfile::flags::*;
use crate::limits;

/// Where a nested class is declared.
#[derive(Clone, Copy)]
pub struct Nesting<'a> {
    pub outer: &'a ClassSymbol<'a>,
    /// An anonymous class has none.
    pub simple_name: Option<Name<'a>>,
    /// Whether it is a member of `outer`, and not declared in its code.
    pub is_member: bool,
    pub flags: u16,
}

impl<'a> ClassSymbol<'a> {
    pub fn is_anonymous(&'a self) -> bool {
        self.nesting().is_some_and(|nesting| nesting.simple_name.is_none())
    }

    pub fn is_local(&'a self) -> bool {
        self.nesting().is_some_and(|nesting| !nesting.is_member && nesting.simple_name.is_some())
    }

    /// The class of which this one is an inner member class, so that each instance has one of it.
    pub fn outer_of_member(&'a self) -> Option<&'a Self> {
        let nesting = self.nesting().filter(|nesting| nesting.is_member)?;
        (nesting.flags & (ACC_STATIC | ACC_INTERFACE) == 0).then_some(nesting.outer)
    }

    /// This class, and then each class around it.
    pub fn enclosing_classes(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |class| Some(class.nesting()?.outer))
    }

    pub fn top_level(&'a self) -> &'a Self {
        self.enclosing_classes().last().unwrap_or(self)
    }

    /// `None` for a class that has a source file of its own.
    pub fn nesting(&'a self) -> Option<Nesting<'a>> {
        once(&self.nesting, None, || self.stated_nesting().filter(|it| self.fits(it)))
    }

    /// Gives a local class another simple name.
    pub fn rename(&'a self, name: Name<'a>) {
        self.nesting.set(Some(self.nesting().map(|it| Nesting { simple_name: Some(name), ..it })));
    }

    /// From now on the class is written as a top-level one.
    pub fn detach(&self) {
        self.nesting.set(Some(None));
    }

    fn stated_nesting(&'a self) -> Option<Nesting<'a>> {
        let last_dollar = memchr::memrchr(b'$', self.name)?;
        let (class, row): (&Class, &InnerClass) = match self.model() {
            Some(class) => (class, class.own_row()?),
            None => *self.types.nesting_rows.borrow().get(self.name)?,
        };
        let is_member = row.outer_class.is_present() && row.inner_name.is_present();
        let outer = match self.model().and_then(|own| own.attributes.enclosing_method()) {
            _ if is_member => class.pool.name(row.outer_class),
            Some(method) => class.pool.name(method.class),
            // Before Java 5, only the name says where a local or anonymous class is.
            None => {
                let is_number = |at: &usize| self.name.get(at + 1).is_some_and(u8::is_ascii_digit);
                &self.name
                    [..memchr::memrchr_iter(b'$', self.name).find(is_number).unwrap_or(last_dollar)]
            }
        };
        let simple_name = Some(class.pool.utf8(row.inner_name)).filter(|name| !name.is_empty());
        Some(Nesting {
            outer: self.types.symbol(outer),
            simple_name,
            is_member,
            flags: row.access_flags,
        })
    }

    /// Whether a compiler would make this class from a declaration in that place. A nested class
    /// has a longer name than its outer class, so no nesting that fits is cyclic.
    fn fits(&self, nesting: &Nesting<'a>) -> bool {
        let outer = nesting.outer;
        let Some([b'$', rest @ ..]) = self.name.strip_prefix(outer.name) else { return false };
        // The name of a local or anonymous class has a number there.
        let number = rest.iter().take_while(|it| it.is_ascii_digit()).count();
        let is_named_so = (number == 0) == nesting.is_member
            && rest[number..] == *nesting.simple_name.unwrap_or_default();
        if !is_named_so || memchr::memchr_iter(b'$', self.name).count() > limits::RELATED_CLASSES {
            return false;
        }
        let Some(class) = self.model() else { return true };
        // Java makes every member class of an interface static.
        if nesting.is_member
            && nesting.flags & (ACC_STATIC | ACC_INTERFACE) == 0
            && outer.is_interface()
        {
            return false;
        }
        let is_listed = outer.model().is_some_and(|outer| {
            let mut rows = outer.attributes.inner_classes().into_iter().flatten();
            rows.any(|row| outer.pool.name(row.inner_class) == self.name)
        });
        is_listed && (nesting.simple_name.is_some() || can_be_anonymous(class))
    }
}

/// An anonymous class has one supertype and one constructor, and nobody can name its statics.
fn can_be_anonymous(class: &Class) -> bool {
    let is_constructor = |method: &&crate::classfile::Member| {
        class.pool.utf8(method.name) == b"<init>" && method.access_flags & ACC_SYNTHETIC == 0
    };
    let extends_class = class.pool.name(class.super_class) != b"java/lang/Object";
    let shows_instance = class.fields.iter().any(|field| {
        let descriptor = class.pool.utf8(field.descriptor);
        field.access_flags & ACC_STATIC != 0
            && descriptor.get(1..descriptor.len().max(2) - 1) == Some(class.name())
    });
    class.methods.iter().filter(is_constructor).count() <= 1
        && class.interfaces.len() + usize::from(extends_class) <= 1
        && !shows_instance
}
