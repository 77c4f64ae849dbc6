//! The declaration of a field or a method.

use std::cell::{Cell, OnceCell};

use super::{ClassSymbol, Name, Reference, Type, TypeScope, Types};
use crate::classfile::attribute::{Attributes, is_synthetic};
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::*;
use crate::classfile::signature::{MethodSignature, TypeParameter};
use crate::classfile::{self, Class};

pub const ASSERTION_FLAG: &[u8] = b"$assertionsDisabled";

/// The types of a member. Those of a field are only a result.
#[derive(Clone, Copy, PartialEq)]
pub struct Signature<'a> {
    pub type_parameters: &'a [Type<'a>],
    /// One for each parameter of the descriptor, also for those that the compiler added.
    pub parameters: &'a [Type<'a>],
    pub result: Type<'a>,
    pub throws: &'a [Type<'a>],
}

pub struct Member<'a> {
    pub owner: &'a ClassSymbol<'a>,
    pub name: Name<'a>,
    pub descriptor: Name<'a>,
    /// The descriptor without its result.
    pub parameter_text: Name<'a>,
    pub flags: u16,
    /// Its position among the fields or the methods of its class.
    pub position: usize,
    /// Whether the text has what a compiler would make this member from, so that it is not written.
    pub is_implied: Cell<bool>,
    pub class: &'a Class,
    pub model: &'a classfile::Member,
    type_parameters: Cell<Option<&'a [Type<'a>]>>,
    signature: OnceCell<Signature<'a>>,
    rank: OnceCell<usize>,
}

impl<'a> Signature<'a> {
    pub fn of_descriptor(types: &'a Types<'a>, descriptor: Name<'a>) -> Self {
        let mut known = types.descriptors.borrow_mut();
        *known.entry(descriptor).or_insert_with(|| Self::parse(types, descriptor))
    }

    fn parse(types: &'a Types<'a>, descriptor: Name<'a>) -> Self {
        let (parameters, result) = match MethodDescriptor::parse(descriptor) {
            Some(method) => (
                types.list(method.parameters().map(|it| types.of_field_type(it))),
                types.of_field_type(method.result),
            ),
            None => (&[][..], types.of_descriptor(descriptor)),
        };
        Self { type_parameters: &[], parameters, result, throws: &[] }
    }

    /// The slot of each parameter, if those before them take this many.
    pub fn slots(self, first: u16) -> impl Iterator<Item = u16> + use<'a> {
        self.parameters.iter().scan(first, |next, it| {
            Some(std::mem::replace(next, *next + 1 + u16::from(it.is_wide())))
        })
    }

    /// That of a constructor after `new C<>`, where the class's type arguments are inferred too.
    pub fn with_diamond(self, class: &'a ClassSymbol<'a>) -> Self {
        let all = class.parameters().iter().chain(self.type_parameters).copied();
        Self { type_parameters: class.types.list(all), ..self }
    }

    pub fn map(self, types: &'a Types<'a>, change: impl Fn(Type<'a>) -> Type<'a>) -> Self {
        let all = |list: &[Type<'a>]| types.list(list.iter().map(|&it| change(it)));
        Self {
            parameters: all(self.parameters),
            result: change(self.result),
            throws: all(self.throws),
            ..self
        }
    }
}

impl<'a> Member<'a> {
    pub(super) fn new(
        owner: &'a ClassSymbol<'a>,
        class: &'a Class,
        model: &'a classfile::Member,
        position: usize,
    ) -> &'a Self {
        let ((name, descriptor), flags) = (class.name_and_descriptor(model), model.access_flags);
        let (is_implied, type_parameters, signature, rank) = Default::default();
        owner.types.keep(Self {
            owner,
            name,
            descriptor,
            parameter_text: &descriptor[..memchr::memchr(b')', descriptor).unwrap_or(0)],
            flags,
            position,
            is_implied,
            class,
            model,
            type_parameters,
            signature,
            rank,
        })
    }

    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    pub fn is_static(&self) -> bool {
        self.has(ACC_STATIC)
    }

    pub fn is_constructor(&self) -> bool {
        self.name == b"<init>"
    }

    pub fn is_synthetic(&self) -> bool {
        is_synthetic(self.flags, &self.model.attributes)
    }

    /// Whether this is the field in which a compiler keeps whether assertions are off.
    pub fn is_assertion_flag(&self) -> bool {
        self.name == ASSERTION_FLAG && self.is_synthetic()
    }

    pub fn is_accessible_from(&self, user: &'a ClassSymbol<'a>) -> bool {
        self.owner.grants(self.flags, user)
    }

    /// Whether this is a member of `class` too, which extends its owner (JLS 8.2).
    pub fn is_member_of(&self, class: &'a ClassSymbol<'a>) -> bool {
        let mut between = class.ancestors().iter().take_while(|it| **it != self.owner);
        let is_of_interface_alone =
            self.is_static() && self.owner.is_interface() && self.is_method();
        class == self.owner
            || !self.has(ACC_PRIVATE)
                && !is_of_interface_alone
                && (self.has(ACC_PUBLIC | ACC_PROTECTED)
                    || between.all(|it| it.package() == self.owner.package()))
    }

    pub fn reference(&self) -> &'a Reference<'a> {
        Reference::new(self.owner.types, self.owner.raw(), self.name, self.descriptor)
    }

    fn stated_signature(&self) -> Option<Name<'a>> {
        self.model.attributes.signature().map(|index| self.class.pool.utf8(*index))
    }

    pub fn type_parameters(&'a self) -> &'a [Type<'a>] {
        self.type_parameters.get().unwrap_or_else(|| {
            let generic = self.stated_signature().filter(|text| text.starts_with(b"<"));
            let stated =
                generic.and_then(MethodSignature::parse).map_or_default(|it| it.type_parameters);
            self.declare_type_parameters(&stated)
        })
    }

    fn declare_type_parameters(&'a self, stated: &[TypeParameter<'a>]) -> &'a [Type<'a>] {
        self.type_parameters.get().unwrap_or_else(|| {
            let parameters = self.owner.types.declare(stated);
            self.type_parameters.set(Some(parameters));
            TypeScope::of_member(self).bind(parameters, stated);
            parameters
        })
    }

    /// The number of parameters in its descriptor. This is quicker than to find their types.
    pub fn parameter_count(&self) -> usize {
        MethodDescriptor::parse(self.descriptor).map_or(0, |it| it.parameter_count)
    }

    /// The generic types, or the erased ones if the `Signature` attribute does not fit the descriptor.
    pub fn signature(&'a self) -> Signature<'a> {
        *self.signature.get_or_init(|| {
            let (types, pool) = (self.owner.types, &self.class.pool);
            let thrown = self.model.attributes.exceptions().into_iter().flatten();
            let throws = types.list(thrown.map(|index| types.class(pool.name(*index))));
            let erased = Signature { throws, ..Signature::of_descriptor(types, self.descriptor) };
            self.stated_signature()
                .and_then(|text| self.generic_signature(text, erased))
                .unwrap_or(erased)
        })
    }

    fn generic_signature(&'a self, text: Name<'a>, erased: Signature<'a>) -> Option<Signature<'a>> {
        let (types, scope) = (self.owner.types, TypeScope::of_member(self));
        if !self.is_method() {
            return Some(Signature { result: scope.parse(text, erased.result)?, ..erased });
        }
        let stated = MethodSignature::parse(text)?;
        let type_parameters = self.declare_type_parameters(&stated.type_parameters);
        let all = |list: &[_]| types.try_list(list.iter().map(|it| scope.java_type(it)));
        let (declared, throws) = (all(&stated.parameters)?, all(&stated.throws)?);
        // The signature of a constructor leaves out the parameters that the compiler added.
        let added = erased.parameters.len().checked_sub(declared.len())?;
        let fits_at = |start: &usize| {
            declared
                .iter()
                .zip(&erased.parameters[*start..])
                .all(|(it, erased)| types.erasure(*it) == *erased)
        };
        let usual =
            if self.owner.is_enum() { 2 } else { usize::from(self.owner.nesting().is_some()) };
        let start = [usual.min(added), 0].into_iter().find(fits_at)?;
        let (before, after) =
            (&erased.parameters[..start], &erased.parameters[start + declared.len()..]);
        Some(Signature {
            type_parameters,
            parameters: match added {
                0 => declared,
                _ => types.list([before, declared, after].into_iter().flatten().copied()),
            },
            result: scope
                .java_type(&stated.result)
                .filter(|it| types.erasure(*it) == erased.result)?,
            throws: if throws.is_empty() { erased.throws } else { throws },
        })
    }

    /// The JVM tells members apart by their types, where Java sees only names and parameters. This
    /// numbers those that one class declares and Java would confuse. An override has the same number.
    pub fn rank_among_namesakes(&'a self) -> usize {
        *self.rank.get_or_init(|| self.find_rank())
    }

    fn find_rank(&'a self) -> usize {
        if !self.is_method() {
            return self.owner.own_members(false, self.name).position(|it| it == self).unwrap_or(0);
        }
        let named = self.owner.methods_named(self.name).iter();
        let mut alike: smallvec::SmallVec<_, 4> = named
            .filter(|it| it.parameter_text == self.parameter_text && !it.has(ACC_BRIDGE))
            .collect();
        // The highest class decides, so that a method keeps the name under which it is inherited.
        alike.reverse();
        let has_clash = alike.array_windows().any(|[one, next]| one.owner == next.owner);
        alike.iter().position(|it| has_clash && it.descriptor == self.descriptor).unwrap_or(0)
    }

    fn is_method(&self) -> bool {
        self.descriptor.starts_with(b"(")
    }

    /// The exceptions that it declares, but for those that a method which it overrides rules out.
    pub fn allowed_throws(&'a self) -> &'a [Type<'a>] {
        let (types, throws) = (self.owner.types, self.signature().throws);
        if throws.is_empty() || self.has(ACC_STATIC | ACC_PRIVATE) {
            return throws;
        }
        let unchecked =
            [types.class(b"java/lang/RuntimeException"), types.class(b"java/lang/Error")];
        let is_overridden = |it: &&&'a Member<'a>| {
            it.descriptor == self.descriptor
                && it.owner != self.owner
                && it.is_member_of(self.owner)
                && (it.has(ACC_PUBLIC) || !self.owner.is_interface())
        };
        let is_allowed = |thrown: &Type<'a>| {
            let mut overridden = self.owner.methods_named(self.name).iter().filter(is_overridden);
            types.erasure(*thrown).symbol().is_some_and(|it| !it.is_complete())
                || overridden.all(|it| {
                    it.signature()
                        .throws
                        .iter()
                        .chain(&unchecked)
                        .any(|&it| types.is_erased_subtype(*thrown, it))
                })
        };
        types.list(throws.iter().copied().filter(is_allowed))
    }

    /// Whether a call takes its types from its arguments, as `MethodHandle.invoke` does (JLS 15.12.3).
    pub fn is_signature_polymorphic(&self) -> bool {
        matches!(self.owner.name, b"java/lang/invoke/MethodHandle" | b"java/lang/invoke/VarHandle")
            && self.flags & (ACC_NATIVE | ACC_VARARGS) == ACC_NATIVE | ACC_VARARGS
    }
}
