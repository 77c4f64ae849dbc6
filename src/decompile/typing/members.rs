//! Makes the name of a field or a method lead to the member that the bytecode names.

use super::Typer;
use crate::classfile::flags::{ACC_PRIVATE, ACC_PROTECTED};
use crate::decompile::syntax::*;
use crate::decompile::types::*;

impl<'a> Typer<'a> {
    pub fn field(
        &mut self,
        field: &'a Reference<'a>,
        receiver: Option<&mut Expression<'a>>,
    ) -> Type<'a> {
        let site = receiver.map_or(field.class, |it| self.receiver(it, field, Dispatch::Virtual));
        field.resolve().map_or(field.erased.result, |it| self.types.signature_in(site, it).result)
    }

    /// A raw type that has the member, so that its types are erased.
    pub fn raw_site(&self, reference: &Reference<'a>) -> Option<Type<'a>> {
        [reference.class, reference.resolve()?.owner.raw()]
            .into_iter()
            .find(|&it| it.is_raw() && self.is_nameable(it))
    }

    /// The type in which the member is looked up.
    pub fn receiver(
        &mut self,
        receiver: &mut Expression<'a>,
        reference: &'a Reference<'a>,
        dispatch: Dispatch,
    ) -> Type<'a> {
        let (types, class, member) = (self.types, reference.class, reference.resolve());
        self.open(receiver, Some(class));
        let actual = self.close(receiver);
        let seen_as = match class.symbol() {
            Some(class) => types.as_super(actual, class),
            None => types
                .is_erased_subtype(actual, class)
                .then_some(actual)
                .filter(|it| *it != Type::Null),
        };
        let is_private = member.is_some_and(|it| it.has(ACC_PRIVATE));
        let (is_this, own) =
            (matches!(receiver.kind, Kind::This(_)), types.erasure(actual).symbol());
        if dispatch == Dispatch::Special && is_this && !is_private {
            return seen_as.unwrap_or(class);
        }
        let is_field = !reference.is_method();
        let is_same_class = types.erasure(actual) == class;
        let is_reached = match (own, member) {
            _ if is_this && seen_as.is_none() && own.is_some_and(|it| !it.is_complete()) => {
                !is_field
            }
            _ if seen_as.is_none() => false,
            // A type variable has no private members, and none that another package could not inherit.
            _ if is_same_class => !is_private || matches!(actual, Type::Class(..)),
            (Some(own), Some(member)) if !member.is_member_of(own) => false,
            (Some(own), Some(member)) if is_field => {
                own.fields_named(member.name)
                    .all(|it| it == member || member.owner.is_subclass_of(it.owner))
                    && !(is_this && own.superclass() == class.symbol())
            }
            // A subclass may overload the method, or override it with other exceptions.
            _ => {
                is_this
                    || class.is_object()
                    || class.symbol().is_none()
                    || member.is_some_and(|it| it.has(ACC_PROTECTED))
            }
        };
        if !is_reached && (self.is_nameable(class) || seen_as.is_none()) {
            self.cast(receiver, seen_as.map_or(class, |it| self.nameable_supertype(it)));
        }
        receiver.java_type
    }
}
