//! A field or a method as an instruction names it, and the declaration that this leads to.

use std::cell::OnceCell;

use super::{ClassSymbol, Member, Name, Signature, Type, Types};
use crate::classfile::pool::Pool;

pub struct Reference<'a> {
    /// An array type for `clone`.
    pub class: Type<'a>,
    pub name: Name<'a>,
    pub descriptor: Name<'a>,
    pub erased: Signature<'a>,
    declaration: OnceCell<Option<&'a Member<'a>>>,
}

impl PartialEq for Reference<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.class, self.name, self.descriptor) == (other.class, other.name, other.descriptor)
    }
}

impl<'a> Reference<'a> {
    pub fn new(
        types: &'a Types<'a>,
        class: Type<'a>,
        name: Name<'a>,
        descriptor: Name<'a>,
    ) -> &'a Self {
        types.keep(Self {
            class,
            name,
            descriptor,
            erased: Signature::of_descriptor(types, descriptor),
            declaration: OnceCell::new(),
        })
    }

    pub fn in_pool(types: &'a Types<'a>, pool: &'a Pool, index: u16) -> Option<&'a Self> {
        let key = (std::ptr::from_ref(pool), index);
        if let Some(known) = types.references.borrow().get(&key) {
            return Some(known);
        }
        let member = pool.get(index).member()?;
        let (name, descriptor) = pool.name_and_type(member.name_and_type);
        let reference =
            Self::new(types, types.of_class_entry(pool.name(member.class)), name, descriptor);
        types.references.borrow_mut().insert(key, reference);
        Some(reference)
    }

    pub fn is(&self, class: &[u8], name: &[u8]) -> bool {
        self.name == name && self.class.is_class(class)
    }

    pub fn is_constructor(&self) -> bool {
        self.name == b"<init>"
    }

    pub fn is_method(&self) -> bool {
        self.descriptor.starts_with(b"(")
    }

    /// Whether it gives the value of a box, as `Integer.intValue` does.
    pub fn unboxes(&self) -> bool {
        let (Some(class), Type::Primitive(result)) = (self.class.symbol(), self.erased.result)
        else {
            return false;
        };
        self.name.strip_suffix(b"Value") == Some(result.name().as_bytes())
            && self.erased.parameters.is_empty()
            && class.types.unboxed(self.class) == Some(self.erased.result)
    }

    /// Whether it is the `close` of an `AutoCloseable`, as far as the class path tells.
    pub fn closes_resource(&self) -> bool {
        let is_closeable = |class: &'a ClassSymbol<'a>| {
            !class.is_complete()
                || class.is_subclass_of(class.types.symbol(b"java/lang/AutoCloseable"))
        };
        self.name == b"close"
            && self.descriptor == b"()V"
            && self.class.symbol().is_some_and(is_closeable)
    }

    /// The declaration that the reference leads to. For a method, that is one which Java can name
    /// if there is such a one.
    pub fn resolve(&self) -> Option<&'a Member<'a>> {
        *self.declaration.get_or_init(|| self.find())
    }

    fn find(&self) -> Option<&'a Member<'a>> {
        let class = self.class.symbol()?;
        if !self.is_method() {
            let mut fields =
                class.ancestors().iter().flat_map(|it| it.own_members(false, self.name));
            return fields.find(|field| field.descriptor == self.descriptor);
        }
        let methods = class.methods_named(self.name).iter().copied();
        methods.filter(|it| it.descriptor == self.descriptor).min_by_key(|it| it.is_synthetic())
    }
}
