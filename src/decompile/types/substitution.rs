//! Types that are derived from one other: erasure, capture, supertypes and the types of members.

use std::cell::Cell;

use smallvec::SmallVec;

use super::{ClassSymbol, Member, Signature, Type, TypeVariable, Types};

/// The most parts that a derived type may have.
const TYPE_SIZE: usize = 256;

impl<'a> Types<'a> {
    /// Replaces each part of a type for which `replacement` has an answer.
    pub fn replace(
        &'a self,
        whole: Type<'a>,
        replacement: &impl Fn(Type<'a>) -> Option<Type<'a>>,
    ) -> Type<'a> {
        let all =
            |parts: &[Type<'a>]| self.list(parts.iter().map(|&it| self.replace(it, replacement)));
        replacement(whole).unwrap_or_else(|| match whole {
            Type::Class(symbol, arguments @ [_, ..]) => Type::Class(symbol, all(arguments)),
            Type::Intersection(parts) => Type::Intersection(all(parts)),
            Type::Array(component) => {
                self.array(self.upper_bound(self.replace(*component, replacement)))
            }
            Type::Extends(bound) => match self.replace(*bound, replacement) {
                Type::Any | Type::Super(_) => Type::Any,
                bound => Type::Extends(self.keep(self.upper_bound(bound))),
            },
            Type::Super(bound) => match self.replace(*bound, replacement) {
                Type::Any | Type::Extends(_) => Type::Any,
                wildcard @ Type::Super(_) => wildcard,
                bound => Type::Super(self.keep(bound)),
            },
            Type::Inferred(variable) => {
                variable.solution().map_or(whole, |it| self.replace(it, replacement))
            }
            _ => whole,
        })
    }

    pub fn substitute(
        &'a self,
        whole: Type<'a>,
        parameters: &[Type<'a>],
        arguments: &[Type<'a>],
    ) -> Type<'a> {
        if parameters.is_empty() {
            return whole;
        }
        self.bounded(self.replace(whole, &|part| match part {
            Type::Variable(_) => {
                arguments.get(parameters.iter().position(|it| *it == part)?).copied()
            }
            _ => None,
        }))
    }

    /// The same type, with the solutions in place of its inference variables.
    pub fn solved(&'a self, whole: Type<'a>) -> Type<'a> {
        self.replace(self.bounded(whole), &|_| None)
    }

    /// A type can double with each call of a chain, so one with too many parts is erased.
    fn bounded(&'a self, whole: Type<'a>) -> Type<'a> {
        let mut parts = 0..TYPE_SIZE;
        if whole.mentions(&mut |_| parts.next().is_none()) { self.erasure(whole) } else { whole }
    }

    /// The widest type that a type argument can stand for.
    pub fn upper_bound(&'a self, argument: Type<'a>) -> Type<'a> {
        match argument {
            Type::Any | Type::Super(_) => self.object(),
            Type::Extends(bound) => *bound,
            _ => argument,
        }
    }

    pub fn erasure(&'a self, whole: Type<'a>) -> Type<'a> {
        match whole.shallow() {
            Type::Class(symbol, _) => symbol.raw(),
            Type::Array(Type::Primitive(_) | Type::Class(_, [])) => whole.shallow(),
            Type::Array(component) => self.array(self.erasure(*component)),
            Type::Variable(variable) => self.erasure(variable.bounds.get()[0]),
            Type::Intersection(parts) => self.erasure(parts[0]),
            Type::Extends(bound) => self.erasure(*bound),
            Type::Any | Type::Super(_) | Type::Inferred(_) => self.object(),
            plain => plain,
        }
    }

    /// A type that is none other, and of which only these bounds are known.
    pub fn fresh_variable(
        &'a self,
        bounds: &'a [Type<'a>],
        lower_bound: Option<Type<'a>>,
    ) -> Type<'a> {
        Type::Variable(self.keep(TypeVariable {
            name: None,
            bounds: Cell::new(bounds),
            lower_bound,
        }))
    }

    /// Capture conversion (JLS 5.1.10): a fresh variable for each wildcard.
    pub fn capture(&'a self, whole: Type<'a>) -> Type<'a> {
        let Type::Class(symbol, arguments) = whole.shallow() else { return whole };
        if !arguments.iter().any(|argument| argument.is_wildcard()) {
            return whole;
        }
        let captured = self.list(arguments.iter().map(|&argument| match argument {
            Type::Any | Type::Extends(_) => {
                self.fresh_variable(self.list([self.upper_bound(argument)]), None)
            }
            Type::Super(bound) => self.fresh_variable(self.list([self.object()]), Some(*bound)),
            _ => argument,
        }));
        let parameters = symbol.all_parameters();
        for ((parameter, argument), fresh) in parameters.iter().zip(arguments).zip(captured) {
            let (Type::Variable(parameter), true, Type::Variable(fresh)) =
                (parameter, argument.is_wildcard(), fresh)
            else {
                continue;
            };
            let declared =
                parameter.bounds.get().iter().map(|&it| self.substitute(it, parameters, captured));
            fresh.bounds.set(self.narrowest(fresh.bounds.get().iter().copied().chain(declared)));
        }
        Type::Class(symbol, captured)
    }

    /// Those of some bounds that no other implies, with a class before any interface.
    pub fn narrowest(&'a self, bounds: impl Iterator<Item = Type<'a>>) -> &'a [Type<'a>] {
        let mut kept = SmallVec::<Type<'a>, 4>::new();
        for bound in bounds {
            let implies = |narrow: Type<'a>, wide: Type<'a>| {
                narrow == wide
                    || wide.symbol().is_some_and(|it| self.as_super(narrow, it).is_some())
            };
            if !kept.iter().any(|&known| implies(known, bound)) {
                kept.retain(|&known| !implies(bound, known));
                kept.push(bound);
            }
        }
        kept.sort_by_key(|bound| bound.symbol().is_some_and(ClassSymbol::is_interface));
        self.list(kept)
    }

    /// The supertype of `subtype` that is an instance of `ancestor`.
    pub fn as_super(
        &'a self,
        subtype: Type<'a>,
        ancestor: &'a ClassSymbol<'a>,
    ) -> Option<Type<'a>> {
        let among = |parts: &[Type<'a>]| parts.iter().find_map(|&it| self.as_super(it, ancestor));
        match subtype.shallow() {
            Type::Primitive(_) | Type::Null => None,
            _ if ancestor.name == b"java/lang/Object" => Some(ancestor.raw()),
            same @ Type::Class(symbol, _) if symbol == ancestor => Some(same),
            Type::Class(symbol, _) if !symbol.is_subclass_of(ancestor) => None,
            class @ Type::Class(symbol, arguments) => {
                if ancestor.all_parameters().is_empty() || class.is_raw() {
                    return Some(ancestor.raw());
                }
                let leads_there = |it: &&Type<'a>| {
                    it.symbol()
                        .is_some_and(|it| it.is_subclass_of(ancestor) && !it.is_subclass_of(symbol))
                };
                let next = *symbol.supertypes().iter().find(leads_there)?;
                self.as_super(self.substitute(next, symbol.all_parameters(), arguments), ancestor)
            }
            Type::Array(_) => {
                matches!(ancestor.name, b"java/lang/Cloneable" | b"java/io/Serializable")
                    .then(|| ancestor.raw())
            }
            Type::Variable(variable) => among(variable.bounds.get()),
            Type::Intersection(parts) => among(parts),
            _ => None,
        }
    }

    /// The instance of a `subclass` that a value of the type `wide` can be. A type argument that does not
    /// follow from those of `wide` is `?`.
    pub fn as_subclass(&'a self, wide: Type<'a>, subclass: &'a ClassSymbol<'a>) -> Type<'a> {
        let wide = self.without_variables(wide);
        let declared = wide.symbol().and_then(|it| self.as_super(subclass.own_type(), it));
        let argument = |parameter: &Type<'a>| {
            let mut pairs = declared.map_or_default(Type::arguments).iter().zip(wide.arguments());
            pairs.find(|pair| pair.0 == parameter).map_or(Type::Any, |pair| *pair.1)
        };
        Type::Class(subclass, self.list(subclass.all_parameters().iter().map(argument)))
    }

    /// The class or array type whose members a value of this type has.
    pub fn without_variables(&'a self, whole: Type<'a>) -> Type<'a> {
        match whole.shallow() {
            Type::Variable(variable) => match variable.bounds.get() {
                [only] => self.without_variables(*only),
                several => Type::Intersection(several),
            },
            other => other,
        }
    }

    /// The types that a member has in a value of the type `site` (JLS 4.5.2 and 4.8).
    pub fn signature_in(&'a self, site: Type<'a>, member: &'a Member<'a>) -> Signature<'a> {
        let (declared, parameters) = (member.signature(), member.owner.all_parameters());
        if member.is_static() || parameters.is_empty() {
            return declared;
        }
        let owner = self.as_super(self.capture(self.without_variables(site)), member.owner);
        match owner.map_or_default(|owner| self.capture(owner).arguments()) {
            [] => Signature { type_parameters: &[], ..declared.map(self, |it| self.erasure(it)) },
            arguments => self.substitute_in(declared, parameters, arguments),
        }
    }

    /// The bounds of a method's own type parameters may name those of its class, so it gets new ones.
    pub fn substitute_in(
        &'a self,
        signature: Signature<'a>,
        parameters: &[Type<'a>],
        arguments: &[Type<'a>],
    ) -> Signature<'a> {
        let own = signature.type_parameters;
        let copies =
            self.list(own.iter().map(|_| self.fresh_variable(self.list([self.object()]), None)));
        let change = |it| self.substitute(self.substitute(it, own, copies), parameters, arguments);
        for pair in own.iter().zip(copies) {
            if let (Type::Variable(original), Type::Variable(copy)) = pair {
                copy.bounds.set(self.list(original.bounds.get().iter().map(|&it| change(it))));
            }
        }
        Signature { type_parameters: copies, ..signature.map(self, change) }
    }

    /// The type of `getClass()` on a value of the type `site` (JLS 4.3.2).
    pub fn class_of_instance(&'a self, site: Type<'a>) -> Type<'a> {
        let bound = Type::Extends(self.keep(self.erasure(site)));
        Type::Class(self.symbol(b"java/lang/Class"), self.list([bound]))
    }

    /// The types of a lambda whose target is this functional interface (JLS 9.9).
    pub fn function_type(&'a self, target: Type<'a>) -> Option<Signature<'a>> {
        let Type::Class(symbol, arguments) = target.shallow() else { return None };
        let method = symbol.functional_method()?;
        let exact = arguments.iter().zip(symbol.all_parameters()).map(|(&argument, &parameter)| {
            match argument {
                Type::Extends(bound) | Type::Super(bound) => *bound,
                Type::Any => self.erasure(parameter),
                _ => argument,
            }
        });
        Some(self.signature_in(Type::Class(symbol, self.list(exact)), method))
    }
}
