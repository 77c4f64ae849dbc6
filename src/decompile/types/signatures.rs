//! From the text of a generic signature to types, in the scope of a declaration.

use std::cell::Cell;

use smallvec::SmallVec;

use super::{ClassSymbol, Member, Name, Type, TypeVariable, Types};
use crate::classfile::attribute::Attributes;
use crate::classfile::signature::{self, Argument, ClassType, TypeParameter};

/// The declaration in which the name of a type variable is looked up.
#[derive(Clone, Copy)]
pub struct TypeScope<'a> {
    class: &'a ClassSymbol<'a>,
    member: Option<&'a Member<'a>>,
}

impl<'a> Types<'a> {
    /// Variables that have no bounds yet. [`TypeScope::bind`] adds those.
    pub(super) fn declare(&'a self, stated: &[TypeParameter<'a>]) -> &'a [Type<'a>] {
        self.list(stated.iter().map(|parameter| {
            let bounds = Cell::new(self.list([self.object()]));
            Type::Variable(self.keep(TypeVariable {
                name: Some(parameter.name),
                bounds,
                lower_bound: None,
            }))
        }))
    }
}

impl<'a> TypeScope<'a> {
    pub fn of_class(class: &'a ClassSymbol<'a>) -> Self {
        Self { class, member: None }
    }

    pub fn of_member(member: &'a Member<'a>) -> Self {
        Self { class: member.owner, member: Some(member) }
    }

    pub(super) fn bind(self, parameters: &[Type<'a>], stated: &[TypeParameter<'a>]) {
        for (&parameter, stated) in parameters.iter().zip(stated) {
            let Type::Variable(variable) = parameter else { continue };
            let bounds = stated.bounds.iter().filter_map(|bound| self.java_type(bound));
            // A variable that is its own bound would have no erasure.
            let leads_back = |bound: Type<'a>| {
                let next = |it: &Type<'a>| {
                    if let Type::Variable(it) = it { Some(it.bounds.get()[0]) } else { None }
                };
                std::iter::successors(Some(bound), next).any(|it| it == parameter)
            };
            let is_bound = |it: &Type<'a>| {
                matches!(it, Type::Class(..) | Type::Variable(_)) && !leads_back(*it)
            };
            let bounds = self.class.types.list(bounds.filter(is_bound));
            if !bounds.is_empty() {
                variable.bounds.set(bounds);
            }
        }
    }

    /// The type that a signature spells, if that is one whose erasure is `erased`.
    pub fn parse(self, signature: Name<'a>, erased: Type<'a>) -> Option<Type<'a>> {
        let parsed = self.java_type(&signature::Type::parse(signature)?)?;
        (self.class.types.erasure(parsed) == erased).then_some(parsed)
    }

    pub(super) fn java_type(self, stated: &signature::Type<'a>) -> Option<Type<'a>> {
        match stated {
            signature::Type::Primitive(primitive) => Some(Type::Primitive(*primitive)),
            signature::Type::Variable(name) => self.variable(name),
            signature::Type::Array(dimensions @ ..256, element) => Some(
                (0..*dimensions).fold(self.java_type(element)?, |it, _| self.class.types.array(it)),
            ),
            signature::Type::Array(..) => None,
            signature::Type::Class(class) => self.class_type(class),
        }
    }

    pub(super) fn class_type(self, stated: &ClassType<'a>) -> Option<Type<'a>> {
        let types = self.class.types;
        let symbol = types.symbol(if stated.outer.is_some() {
            types.list(stated.erasure())
        } else {
            stated.name
        });
        if stated.outer.is_none() && stated.arguments.is_empty() {
            return Some(symbol.raw());
        }
        let inner_first = std::iter::successors(Some(stated), |it| it.outer.as_deref());
        let mut arguments: SmallVec<_, 4> =
            inner_first.flat_map(|it| it.arguments.iter().rev()).collect();
        let count =
            symbol.model().map_or(stated.arguments.len(), |_| symbol.all_parameters().len());
        if arguments.len() < count {
            return Some(symbol.raw());
        }
        arguments.truncate(count);
        let arguments = types.try_list(arguments.iter().rev().map(|it| self.argument(it)))?;
        Some(Type::Class(symbol, arguments))
    }

    fn argument(self, stated: &Argument<'a>) -> Option<Type<'a>> {
        let reference = |it| self.java_type(it).filter(|it| !it.is_primitive());
        match stated {
            Argument::Any => Some(Type::Any),
            Argument::Exact(exact) => reference(exact),
            Argument::Extends(bound) => {
                Some(Type::Extends(self.class.types.keep(reference(bound)?)))
            }
            Argument::Super(bound) => Some(Type::Super(self.class.types.keep(reference(bound)?))),
        }
    }

    fn variable(self, name: Name) -> Option<Type<'a>> {
        let among = |parameters: &[Type<'a>]| {
            parameters
                .iter()
                .copied()
                .find(|it| matches!(it, Type::Variable(it) if it.name == Some(name)))
        };
        self.member.and_then(|member| among(member.type_parameters())).or_else(|| {
            self.class.enclosing_classes().find_map(|class| {
                let of_method =
                    || enclosing_methods(class).iter().find_map(|it| among(it.type_parameters()));
                among(class.parameters()).or_else(of_method)
            })
        })
    }
}

/// The method in which a local or anonymous class is declared. Some compilers name the method of a
/// lambda there, `lambda$run$0`, which leaves open which `run` it is.
fn enclosing_methods<'a>(class: &'a ClassSymbol<'a>) -> &'a [&'a Member<'a>] {
    let found = || {
        let (model, outer) = (class.model()?, class.nesting()?.outer);
        let (name, descriptor) =
            model.pool.name_and_type(model.attributes.enclosing_method()?.method);
        let methods = outer.methods_named(name);
        match name.strip_prefix(b"lambda$") {
            Some(rest) => Some(outer.methods_named(&rest[..memchr::memrchr(b'$', rest)?])),
            None => methods.iter().find(|it| it.descriptor == descriptor).map(std::slice::from_ref),
        }
    };
    found().unwrap_or_default()
}
