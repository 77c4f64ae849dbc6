//! Local variables and parameters.

use std::cell::Cell;

use crate::decompile::types::{Name, Type, Types, compared_by_identity};

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A method, a lambda, a `catch` or a pattern declares it.
    Parameter,
    /// A record pattern or a `case` declares it, or the compiler used it for one. If it turns up out of
    /// scope, the patterns of its method are written out.
    Pattern,
    /// The code keeps it in a slot.
    Local,
    /// It holds a value of the operand stack, and goes away if that value can be written in place.
    Temporary,
}

/// The passes fill in what they find out, and every use of the variable sees it.
pub struct Variable<'a> {
    pub origin: Cell<Origin>,
    /// The name that the class file records.
    pub name: Cell<Option<Name<'a>>>,
    pub java_type: Cell<Type<'a>>,
    /// Its slot, if the debug table describes it.
    pub slot: Cell<Option<u16>>,
    /// Whether the class file states the type. If not, it comes from the values.
    pub is_type_stated: Cell<bool>,
    pub reads: Cell<u32>,
    /// The value that a parameter starts with counts too.
    pub writes: Cell<u32>,
    /// The name in the text.
    pub spelling: Cell<&'a str>,
}

compared_by_identity!(Variable);

impl<'a> Variable<'a> {
    pub fn new(types: &'a Types<'a>, origin: Origin, java_type: Type<'a>) -> &'a Self {
        let (name, slot, reads, writes, spelling) = Default::default();
        let is_type_stated = Cell::new(origin == Origin::Parameter);
        types.keep(Self {
            origin: origin.into(),
            name,
            slot,
            java_type: java_type.into(),
            is_type_stated,
            reads,
            writes,
            spelling,
        })
    }

    pub fn is_temporary(&self) -> bool {
        self.origin.get() == Origin::Temporary
    }

    /// Whether the source may have had no such variable. Old compilers gave theirs names such as `i$`.
    pub fn is_generated(&self) -> bool {
        self.name.get().is_none_or(|name| name.contains(&b'$'))
    }

    pub fn has_uses(&self, writes: u32, reads: u32) -> bool {
        (self.writes.get(), self.reads.get()) == (writes, reads)
    }

    /// Accounts for uses that a rewrite has removed.
    pub fn forget(&self, writes: u32, reads: u32) {
        self.writes.update(|count| count.saturating_sub(writes));
        self.reads.update(|count| count.saturating_sub(reads));
    }
}
