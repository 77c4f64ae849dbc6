//! Keeps the compiler from choosing another method of the same name (JLS 15.12.2).
//!
//! At this point all boxing and every array of a variable-arity call are spelled out, so the wanted
//! method applies in the first phase, and only those that apply there too can compete.

use super::Typer;
use crate::classfile::flags::ACC_BRIDGE;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

pub enum Overloads<'a> {
    Known(Vec<Signature<'a>>),
    /// A class is missing, so only arguments of exactly the right types are safe.
    Unknown,
}

impl<'a> Typer<'a> {
    pub fn overloads(&self, site: Type<'a>, member: Option<&'a Member<'a>>) -> Overloads<'a> {
        let Some((member, rivals)) = member.and_then(|it| Some((it, self.rivals(site, it)?)))
        else {
            return Overloads::Unknown;
        };
        let count = member.signature().parameters.len();
        let alike = rivals.filter(|it| it.parameter_count() == count);
        Overloads::Known(alike.map(|it| self.signature_of_rival(site, it)).collect())
    }

    /// The other methods that a call by this name could mean. `None` if a class is missing.
    pub fn rivals(
        &self,
        site: Type<'a>,
        member: &'a Member<'a>,
    ) -> Option<impl Iterator<Item = &'a Member<'a>> + use<'a>> {
        let class = self
            .types
            .erasure(site)
            .symbol()
            .filter(|it| member.is_constructor() || it.is_complete())?;
        let user = self.class;
        Some(class.methods_named(member.name).iter().copied().filter(move |other| {
            other.parameter_text != member.parameter_text
                && !other.has(ACC_BRIDGE)
                && !other.is_implied.get()
                && other.is_accessible_from(user)
                && other.is_member_of(class)
        }))
    }

    pub fn signature_of_rival(&self, site: Type<'a>, rival: &'a Member<'a>) -> Signature<'a> {
        let signature = self.types.signature_in(site, rival);
        if rival.is_constructor() { signature.with_diamond(rival.owner) } else { signature }
    }

    /// Casts the arguments by which another method could be chosen.
    pub fn rule_out(
        &mut self,
        overloads: &Overloads<'a>,
        arguments: &mut [Expression<'a>],
        own: Signature<'a>,
    ) {
        let types = self.types;
        let Overloads::Known(others) = overloads else {
            return arguments
                .iter_mut()
                .zip(own.parameters)
                .for_each(|(argument, &it)| self.make_exact(argument, it));
        };
        for other in others {
            // The parameters that the compiler adds to a constructor are the same for all of them.
            let Some(other) = self.written_alike(*other, own) else { continue };
            let differing = |position: &usize| {
                types.erasure(own.parameters[*position])
                    != types.erasure(other.parameters[*position])
            };
            for position in (0..arguments.len()).filter(differing) {
                if !self.could_apply(other, arguments, own) || self.is_more_specific(own, other) {
                    break;
                }
                let is_decisive = !self.solver.probe(|solver| {
                    solver.is_subtype(own.parameters[position], other.parameters[position])
                });
                if is_decisive {
                    self.make_exact(&mut arguments[position], own.parameters[position]);
                }
            }
        }
    }

    fn written_alike(&self, other: Signature<'a>, own: Signature<'a>) -> Option<Signature<'a>> {
        let added = other.parameters.len().checked_sub(own.parameters.len())?;
        let captured =
            own.result.symbol().filter(|_| added > 0).map_or(0, |it| it.captured_fields().count());
        Some(Signature {
            parameters: &other.parameters[added.saturating_sub(captured)..][..own.parameters.len()],
            ..other
        })
    }

    fn could_apply(
        &mut self,
        other: Signature<'a>,
        arguments: &[Expression<'a>],
        own: Signature<'a>,
    ) -> bool {
        let (mark, was_unchecked) = (self.solver.mark(), self.solver.is_unchecked);
        let instance = self.solver.instantiate(other);
        let applies = arguments
            .iter()
            .zip(instance.parameters)
            .all(|(argument, &it)| self.could_take(argument, it, own.parameters.len() == 1));
        self.solver.undo(mark);
        self.solver.is_unchecked = was_unchecked;
        applies
    }

    fn could_take(
        &mut self,
        argument: &Expression<'a>,
        parameter: Type<'a>,
        is_sole: bool,
    ) -> bool {
        let Some(function) = argument.function() else {
            return match argument.kind {
                Kind::Conditional if !argument.java_type.is_primitive() => {
                    argument.operands[1..].iter().all(|it| self.could_take(it, parameter, false))
                }
                _ => {
                    self.solver.is_assignable(argument.java_type, parameter)
                        || parameter.symbol().is_some() && self.is_unknown(argument.java_type)
                }
            };
        };
        let Some(rival) = self.types.function_type(parameter) else {
            return matches!(parameter, Type::Inferred(_)) || self.is_unknown(parameter);
        };
        let Kind::Lambda(lambda) = &argument.kind else { return true };
        // A lambda that returns a value fits a `void` method only as a statement, and one without
        // parameters prefers the method that has a result even then.
        let is_statement = matches!(&lambda.body[..], [only] if only.expressions.first().is_some_and(|it| it.is_statement() || it.kind == Kind::Cast));
        let loses_result = rival.result == Type::VOID
            && function.erased.result != Type::VOID
            && (!is_statement || is_sole && lambda.parameters.is_empty());
        rival.parameters.len() == lambda.parameters.len() && !loses_result
    }

    pub fn is_unknown(&self, whole: Type<'a>) -> bool {
        whole.symbol().is_some_and(|it| !it.is_complete())
    }

    pub fn is_more_specific(&mut self, own: Signature<'a>, other: Signature<'a>) -> bool {
        self.solver.probe(|solver| {
            let instance = solver.instantiate(other);
            own.parameters
                .iter()
                .zip(instance.parameters)
                .all(|(&own, &other)| solver.is_subtype(own, other))
        })
    }

    /// Gives an argument the class of its parameter, with as much of its own type as fits.
    fn make_exact(&mut self, argument: &mut Expression<'a>, parameter: Type<'a>) {
        let (types, erased) = (self.types, self.types.erasure(parameter));
        if parameter.is_primitive() {
            return if argument.java_type != parameter {
                argument.replace_with(|it| it.cast(parameter))
            };
        } else if argument.function().is_some() && self.is_nameable(parameter) {
            return self.cast(argument, parameter);
        }
        let stands_alone = argument.java_type.is_proper() && argument.kind != Kind::Conditional
            || argument.function().is_some();
        let actual = self.close(argument);
        if stands_alone
            && types.erasure(actual) == erased
            && !matches!(actual, Type::Intersection(_))
        {
            return;
        }
        let seen_as = erased
            .symbol()
            .and_then(|it| types.as_super(actual, it))
            .map(|it| self.nameable_supertype(it));
        let is_fitting = self.is_nameable(parameter)
            && self.solver.probe(|solver| solver.is_assignable(actual, parameter));
        let target = if is_fitting && (seen_as.is_none() || parameter.symbol().is_none()) {
            parameter
        } else {
            seen_as.unwrap_or(erased)
        };
        if self.is_nameable(target) {
            self.cast(argument, target);
        }
    }
}
