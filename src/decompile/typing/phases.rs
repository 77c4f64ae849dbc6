//! Whether a call still means the same method when its conversions are left to the compiler, which
//! then finds it only in a later phase (JLS 15.12.2). In doubt, another method counts as applicable.

use std::ops::Range;

use super::Typer;
use crate::classfile::flags::ACC_VARARGS;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Strict,
    /// With boxing and unboxing.
    Loose,
    VariableArity,
}

/// The method that a call must mean.
pub struct Callee<'a> {
    pub site: Type<'a>,
    pub member: &'a Member<'a>,
    /// The parameters for which arguments are written.
    pub written: Range<usize>,
}

impl<'a> Typer<'a> {
    pub fn is_chosen(
        &mut self,
        callee: &Callee<'a>,
        arguments: &[&Expression<'a>],
        phase: Phase,
    ) -> bool {
        let Callee { site, member, ref written } = *callee;
        let captured = member.signature().parameters.len() - written.end;
        let without_implied = |signature: Signature<'a>| {
            let end = signature.parameters.len().saturating_sub(captured);
            Signature {
                parameters: signature.parameters.get(written.start..end).unwrap_or_default(),
                ..signature
            }
        };
        let own = without_implied(self.types.signature_in(site, member));
        if phase == Phase::VariableArity && self.could_apply_in(Phase::Loose, own, arguments) {
            return false;
        }
        self.rivals(site, member).is_some_and(|mut rivals| {
            rivals.all(|rival| {
                let other = without_implied(self.signature_of_rival(site, rival));
                let phases = [Phase::Strict, Phase::Loose, Phase::VariableArity].into_iter();
                let mut phases = phases
                    .take(if rival.has(ACC_VARARGS) { 3 } else { 2 })
                    .filter(|it| *it <= phase);
                match phases.find(|&it| self.could_apply_in(it, other, arguments)) {
                    None => true,
                    Some(earlier) if earlier < phase => false,
                    Some(Phase::VariableArity) => {
                        let count =
                            arguments.len().max(own.parameters.len()).max(other.parameters.len());
                        let (own, other) = (self.expanded(own, count), self.expanded(other, count));
                        self.is_more_specific(own, other) && !self.is_more_specific(other, own)
                    }
                    Some(_) => self.is_more_specific(own, other),
                }
            })
        })
    }

    /// The signature of a variable-arity method for this many arguments.
    fn expanded(&self, signature: Signature<'a>, count: usize) -> Signature<'a> {
        let Some((last, fixed)) = signature.parameters.split_last() else { return signature };
        let repeated = std::iter::repeat_n(
            last.component().unwrap_or(*last),
            count.saturating_sub(fixed.len()),
        );
        Signature {
            parameters: self.types.list(fixed.iter().copied().chain(repeated)),
            ..signature
        }
    }

    fn could_apply_in(
        &mut self,
        phase: Phase,
        signature: Signature<'a>,
        arguments: &[&Expression<'a>],
    ) -> bool {
        let signature = if phase == Phase::VariableArity {
            self.expanded(signature, arguments.len())
        } else {
            signature
        };
        signature.parameters.len() == arguments.len()
            && arguments
                .iter()
                .zip(signature.parameters)
                .all(|(argument, &it)| self.could_pass(argument, self.types.erasure(it), phase))
    }

    fn could_pass(&mut self, argument: &Expression<'a>, erased: Type<'a>, phase: Phase) -> bool {
        let (types, actual) = (self.types, argument.java_type.shallow());
        if argument.function().is_some() {
            return erased.symbol().is_some();
        } else if actual.is_primitive() != erased.is_primitive() && phase == Phase::Strict {
            return false;
        } else if argument.kind == Kind::Conditional && !actual.is_primitive() {
            return argument.operands[1..]
                .iter()
                .all(|it| self.could_pass(it, erased, Phase::Loose));
        }
        let converted = match erased.is_primitive() {
            true => types.unboxed(actual).unwrap_or(actual),
            false => types.boxed(actual),
        };
        takes_any_type(argument)
            || !matches!(actual, Type::Class(..)) && !actual.is_proper()
            || self.is_unknown(types.erasure(actual)) && erased.symbol().is_some()
            || self.solver.probe(|solver| solver.is_subtype(converted, erased))
    }
}

/// Whether this calls a generic method whose result is whatever the context asks for.
fn takes_any_type(call: &Expression) -> bool {
    let Kind::Call(method, _) = call.kind else { return false };
    method.resolve().map(Member::signature).is_some_and(|it| {
        it.type_parameters.contains(&it.result.element()) && !it.parameters.contains(&it.result)
    })
}
