//! Boxing, casting, and the common supertype of two types.

use std::ops::Range;

use super::{ClassSymbol, Solver, Type, TypeVariable, Types};

use crate::classfile::flags::ACC_FINAL;
use crate::limits;

impl<'a> Types<'a> {
    fn boxes() -> [(Type<'a>, &'static [u8]); 9] {
        [
            (Type::BOOLEAN, b"java/lang/Boolean"),
            (Type::BYTE, b"java/lang/Byte"),
            (Type::CHAR, b"java/lang/Character"),
            (Type::SHORT, b"java/lang/Short"),
            (Type::INT, b"java/lang/Integer"),
            (Type::LONG, b"java/lang/Long"),
            (Type::FLOAT, b"java/lang/Float"),
            (Type::DOUBLE, b"java/lang/Double"),
            (Type::VOID, b"java/lang/Void"),
        ]
    }

    /// A reference type stays as it is.
    pub fn boxed(&'a self, value: Type<'a>) -> Type<'a> {
        Self::boxes().iter().find(|it| it.0 == value).map_or(value, |it| self.class(it.1))
    }

    pub fn unboxed(&'a self, value: Type<'a>) -> Option<Type<'a>> {
        let erased = self.erasure(value);
        Self::boxes().iter().find(|it| it.0 != Type::VOID && erased.is_class(it.1)).map(|it| it.0)
    }

    /// A wildcard that contains two type arguments.
    fn wildcard_over(&'a self, one: Type<'a>, other: Type<'a>) -> Type<'a> {
        let [one, other] = [one, other].map(|it| self.erasure(it).symbol());
        let mut ancestors = one.into_iter().flat_map(ClassSymbol::ancestors).copied();
        let shared = ancestors.find(|it| other.is_some_and(|other| other.is_subclass_of(it)));
        shared
            .map(ClassSymbol::raw)
            .filter(|it| !it.is_object() && !it.is_raw())
            .map_or(Type::Any, |it| Type::Extends(self.keep(it)))
    }

    pub fn is_assignable(&'a self, value: Type<'a>, target: Type<'a>) -> bool {
        Solver::new(self).probe(|solver| solver.is_assignable(value, target))
    }

    /// Whether the erasure of one type is a subtype of the other's.
    pub fn is_erased_subtype(&'a self, narrow: Type<'a>, wide: Type<'a>) -> bool {
        Solver::new(self).is_subtype(self.erasure(narrow), self.erasure(wide))
    }
}

/// Whether the compiler is sure that an object could be of both classes (JLS 5.1.6.1).
fn may_overlap<'a>(
    one: &'a ClassSymbol<'a>,
    other: &'a ClassSymbol<'a>,
    steps: &mut Range<usize>,
) -> bool {
    if one.is_subclass_of(other) || other.is_subclass_of(one) {
        return true;
    }
    let is_open =
        |class: &ClassSymbol| class.model().is_some_and(|it| it.access_flags & ACC_FINAL == 0);
    (one.is_interface() || other.is_interface())
        && is_open(one)
        && is_open(other)
        && steps.next().is_some()
        && [(one, other), (other, one)].into_iter().all(|(sealed, rest)| {
            sealed
                .permitted_subclasses()
                .is_none_or(|mut all| all.any(|it| may_overlap(it, rest, steps)))
        })
}

impl<'a> Solver<'a> {
    /// Whether the compiler is sure to allow a cast (JLS 5.5). A cast through `Object` always works.
    pub fn is_castable(&mut self, value: Type<'a>, target: Type<'a>) -> bool {
        let types = self.types;
        if value.is_object() || self.probe(|solver| solver.is_assignable(value, target)) {
            return true;
        }
        match (types.without_variables(value), types.without_variables(target)) {
            (Type::Intersection(parts), _) => {
                parts.iter().all(|&part| self.is_castable(part, target))
            }
            (_, Type::Intersection(parts)) => {
                parts.iter().all(|&part| self.is_castable(value, part))
            }
            (Type::Array(value), Type::Array(target)) => {
                value == target
                    || !value.is_primitive()
                        && !target.is_primitive()
                        && self.is_castable(*value, *target)
            }
            (value @ Type::Class(from, _), target @ Type::Class(to, _)) => {
                may_overlap(from, to, &mut (0..limits::SUPERTYPES))
                    && from
                        .ancestors()
                        .iter()
                        .all(|shared| self.have_compatible_arguments(value, target, shared))
            }
            (value, target) => {
                types.is_erased_subtype(value, target) || types.is_erased_subtype(target, value)
            }
        }
    }

    fn have_compatible_arguments(
        &mut self,
        one: Type<'a>,
        other: Type<'a>,
        shared: &'a ClassSymbol<'a>,
    ) -> bool {
        let types = self.types;
        let arguments = |it| types.as_super(it, shared).map_or_default(Type::arguments);
        arguments(one).iter().zip(arguments(other)).all(|(&one, &other)| {
            [(one, other), (other, one)].into_iter().any(|(wide, narrow)| {
                let bound = match wide {
                    Type::Variable(&TypeVariable { lower_bound: Some(lower), .. }) => {
                        return !narrow.is_wildcard() && self.is_subtype(lower, narrow);
                    }
                    // A capture may name itself in its bound, as that of `Enum<?>` does.
                    Type::Variable(variable)
                        if variable.name.is_none()
                            && variable.bounds.get()[0].mentions(&mut |it| it == wide) =>
                    {
                        types.erasure(wide)
                    }
                    Type::Variable(_) => types.without_variables(wide),
                    Type::Any | Type::Extends(_) => types.upper_bound(wide),
                    _ => return wide == narrow,
                };
                wide == narrow || self.is_subtype(types.upper_bound(narrow), bound)
            })
        })
    }

    /// JLS 4.10.4, except that type arguments that differ become `?`, bounded only by a shared
    /// superclass.
    pub fn least_upper_bound(&mut self, one: Type<'a>, other: Type<'a>) -> Type<'a> {
        let types = self.types;
        if self.probe(|solver| solver.is_subtype(one, other)) {
            return other;
        } else if self.probe(|solver| solver.is_subtype(other, one)) {
            return one;
        }
        let classes: &[Type<'a>] =
            match (types.without_variables(one), types.without_variables(other)) {
                (Type::Array(one), Type::Array(other))
                    if !one.is_primitive() && !other.is_primitive() =>
                {
                    return types.array(self.least_upper_bound(*one, *other));
                }
                (Type::Intersection(parts), _) => parts,
                (class, _) => &[class],
            };
        let ancestors = classes
            .iter()
            .filter_map(|it| types.erasure(*it).symbol())
            .flat_map(ClassSymbol::ancestors);
        let shared = ancestors.filter_map(|ancestor| {
            let (other, one) = (types.as_super(other, ancestor)?, types.as_super(one, ancestor)?);
            let pairs = one.arguments().iter().zip(other.arguments());
            Some(Type::Class(
                ancestor,
                types.list(
                    pairs.map(|(a, b)| if a == b { *a } else { types.wildcard_over(*a, *b) }),
                ),
            ))
        });
        match types.narrowest(shared.chain([types.object()])) {
            [exact] if !exact.arguments().iter().any(|it| it.is_wildcard()) => *exact,
            // Even with one part, this differs from any type that is written, as the real bound may.
            parts => Type::Intersection(parts),
        }
    }
}
