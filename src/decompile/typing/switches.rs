//! The selector and the patterns of a `switch`, the patterns of `instanceof`, and the values of a switch
//! expression.

use super::Typer;

use crate::decompile::int_types::IntTypes;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// The type that each `yield` of a switch expression must give.
#[derive(Clone, Copy)]
pub enum Yielded<'a> {
    /// The expression is assigned or returned, so each value is converted as if it were.
    Assigned(Type<'a>),
    /// The expression takes its type from its values, so a number or a box must have this very one.
    Exact(Type<'a>),
}

impl<'a> Typer<'a> {
    pub fn switch_expression(&mut self, expression: &mut Expression<'a>, yielded: Yielded<'a>) {
        let Kind::Switch(switch) = &mut expression.kind else { return };
        let outer = std::mem::replace(&mut self.yielded, yielded);
        self.statement(switch);
        self.yielded = outer;
        let (Yielded::Assigned(result) | Yielded::Exact(result)) = yielded;
        let mut shared = Type::Null;
        if matches!(yielded, Yielded::Exact(_)) && !result.is_primitive() {
            switch
                .for_each_yield(|it| shared = self.solver.least_upper_bound(shared, it.java_type));
        }
        expression.java_type = if shared == Type::Null { result } else { shared };
    }

    pub fn yield_value(&mut self, value: &mut Expression<'a>) {
        match self.yielded {
            Yielded::Assigned(target) => self.assign(value, target),
            Yielded::Exact(target) if target.is_primitive() => {
                self.convert(value, target, false);
                if value.java_type != target {
                    value.replace_with(|it| it.cast(target));
                }
            }
            Yielded::Exact(target) => {
                let actual = self.alone(value);
                let is_box = self.types.unboxed(actual).is_some();
                if is_box && actual != target || !self.types.is_erased_subtype(actual, target) {
                    self.cast(value, target);
                }
            }
        }
    }

    pub fn selector(&mut self, selector: &mut Expression<'a>, labels: &[Vec<CaseLabel<'a>>]) {
        let (known, labels) = (selector.java_type, || labels.iter().flatten());
        if known.is_primitive() {
            self.assign(selector, Type::INT);
            let fits = |label: &CaseLabel| match *label {
                CaseLabel::Int(key) => {
                    IntTypes::of(&Expression::int(key)).can_be_held_by(selector.java_type)
                }
                _ => true,
            };
            return if !labels().all(fits) {
                selector.replace_with(|it| it.cast(Type::INT))
            };
        }
        let patterns = || {
            labels().filter_map(|it| {
                if let CaseLabel::Pattern { pattern, .. } = it { Some(*pattern) } else { None }
            })
        };
        let is_string =
            patterns().next().is_none() && labels().any(|it| matches!(it, CaseLabel::String(_)));
        let known = if is_string { self.types.string() } else { known };
        self.open(selector, Some(known));
        let actual = self.close(selector);
        if !self.types.is_erased_subtype(actual, known)
            || actual.symbol().is_none() && patterns().next().is_none()
        {
            self.cast(selector, known);
        }
        // A pattern that the bytecode tests must not be one that the compiler takes to match anything.
        let is_sure = |label: &CaseLabel<'a>| {
            matches!(label, CaseLabel::Pattern { pattern: Pattern { variable, is_total: false, components: None }, has_guard: false }
  if self.types.is_erased_subtype(selector.java_type, variable.java_type.get()))
        };
        if labels().any(is_sure) || !patterns().all(|it| self.pattern(it, selector.java_type)) {
            self.cast(selector, self.types.object());
            patterns().for_each(|it| _ = self.pattern(it, selector.java_type));
        }
    }

    /// Before Java 21, the pattern of an `instanceof` may not be sure to match.
    pub fn matches(&mut self, pattern: Pattern<'a>, tested: &mut Expression<'a>) {
        let (actual, variable) = (self.alone(tested), pattern.variable);
        let is_allowed = self.version() >= versions::PATTERN_SWITCHES;
        let is_sure = !is_allowed && self.types.is_erased_subtype(actual, variable.java_type.get());
        if !self.pattern(pattern, actual) || is_sure {
            variable.java_type.set(self.types.erasure(variable.java_type.get()));
            self.cast(tested, self.types.object());
        }
    }

    /// Gives the variables of a pattern types that it can test for, which type arguments are only if
    /// they follow from the `actual` type. Tells whether the compiler will let a value of that type match.
    fn pattern(&mut self, pattern: Pattern<'a>, actual: Type<'a>) -> bool {
        let (types, variable) = (self.types, pattern.variable);
        let stated = variable.java_type.get();
        if pattern.is_total {
            if variable.name.get().is_none() || !self.solver.is_subtype(actual, stated) {
                variable.java_type.set(self.nameable_supertype(actual));
            }
            return true;
        }
        let shared = types.erasure(actual).symbol().and_then(|it| types.as_super(stated, it));
        let is_implied = shared == Some(actual)
            && stated
                .arguments()
                .iter()
                .all(|it| *it == Type::Any || actual.arguments().contains(it));
        if !is_implied && !stated.is_reifiable() {
            variable.java_type.set(types.erasure(stated));
        }
        if let Some((components, record)) = pattern.components.zip(stated.symbol()) {
            let site = types.capture(types.as_subclass(actual, record));
            let names = record.components();
            for (component, field) in
                components.iter().zip(names.filter_map(|it| record.fields_named(it).next()))
            {
                self.pattern(*component, types.signature_in(site, field).result);
            }
        }
        self.solver.is_castable(actual, variable.java_type.get())
    }
}
