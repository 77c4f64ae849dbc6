//! A `switch` that covers all values gets a `default` from the compiler, for classes that change later.

use crate::classfile::flags::{ACC_ABSTRACT, ACC_ENUM};
use crate::decompile::syntax::*;
use crate::decompile::types::ClassSymbol;
use crate::limits;

pub fn remove_default(switch: &mut Statement, is_expression: bool, version: u16) {
    let Form::Switch(_, labels) = &mut switch.form else { return };
    let Some(position) = labels.iter().position(|it| it[..] == [CaseLabel::Default]) else {
        return;
    };
    let [Statement { form: Form::Throw, expressions, .. }] = &switch.bodies[position][..] else {
        return;
    };
    let (thrown, selector) = (&expressions[0], switch.expressions[0].java_type);
    let is_generated = matches!(thrown.kind, Kind::Construct(_))
        && thrown.operands.iter().all(|it| it.kind == Kind::Literal(Literal::Null))
        && thrown.java_type.is_class(if version < versions::PATTERN_SWITCHES {
            b"java/lang/IncompatibleClassChangeError"
        } else {
            b"java/lang/MatchException"
        });
    let is_reached = position > 0 && completes_normally(&switch.bodies[position - 1]);
    let all: Vec<_> = labels.concat();
    let must_be_exhaustive = is_expression || all.iter().any(CaseLabel::is_enhanced);
    if is_generated
        && must_be_exhaustive
        && !is_reached
        && selector
            .shallow()
            .symbol()
            .is_some_and(|it| covers(&all, it, &mut (0..limits::SUPERTYPES)))
    {
        labels.remove(position);
        switch.bodies.remove(position);
    }
}

/// JLS 14.11.1.1. That the record patterns for a class cover it is taken from the compiler's word.
fn covers<'a>(
    labels: &[CaseLabel<'a>],
    class: &'a ClassSymbol<'a>,
    steps: &mut std::ops::Range<usize>,
) -> bool {
    if steps.next().is_none() {
        return false;
    }
    let has_class = |label: &CaseLabel<'a>| {
        matches!(label, CaseLabel::Pattern { pattern, has_guard: false }
        if class.types.is_erased_subtype(class.raw(), pattern.variable.java_type.get()))
    };
    let has_constant = |name| {
        labels.iter().any(|label| match label {
            CaseLabel::Qualified(constant) => {
                constant.class == class.raw() && constant.name == name
            }
            _ => *label == CaseLabel::EnumConstant(name),
        })
    };
    if labels.iter().any(has_class) {
        return true;
    } else if class.is_enum() {
        return class.fields().filter(|it| it.has(ACC_ENUM)).all(|it| has_constant(it.name));
    }
    let permitted = class.permitted_subclasses().filter(|_| class.flags() & ACC_ABSTRACT != 0);
    permitted.is_some_and(|mut all| all.all(|it| covers(labels, it, steps)))
}
