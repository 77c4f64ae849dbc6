//! Subtyping (JLS 4.10). A question about a type that is being inferred adds a bound to it.

use super::inference::{Relation, Undo};
use super::{Type, Types};
use crate::classfile::Primitive;

/// Subtyping with wildcards need not end, so a question that goes deeper than this gets a no.
const DEPTH: usize = 48;

/// Likewise for the number of smaller questions that one question leads to.
const STEPS: usize = 20_000;

pub struct Solver<'a> {
    pub types: &'a Types<'a>,
    pub(super) trail: Vec<Undo<'a>>,
    /// Set whenever an answer relies on an unchecked conversion.
    pub is_unchecked: bool,
    depth: usize,
    steps: usize,
}

/// Widening primitive conversion (JLS 5.1.2).
fn widens(from: Primitive, to: Primitive) -> bool {
    use Primitive::*;
    let rank = |it| [Byte, Short, Int, Long, Float, Double].iter().position(|known| *known == it);
    let from = if from == Char { rank(Short) } else { rank(from) };
    from.zip(rank(to)).is_some_and(|(from, to)| from < to)
}

impl<'a> Solver<'a> {
    pub fn new(types: &'a Types<'a>) -> Self {
        Self { types, trail: Vec::new(), is_unchecked: false, depth: 0, steps: 0 }
    }

    /// Asks a question, and keeps the bounds that it adds only if the answer is yes.
    pub fn attempt(&mut self, question: impl FnOnce(&mut Self) -> bool) -> bool {
        self.steps = if self.depth == 0 { 0 } else { self.steps + 1 };
        if self.depth == DEPTH || self.steps > STEPS {
            return false;
        }
        let (mark, was_unchecked) = (self.mark(), self.is_unchecked);
        self.depth += 1;
        let holds = question(self);
        self.depth -= 1;
        if !holds {
            self.undo(mark);
            self.is_unchecked = was_unchecked;
        }
        holds
    }

    /// Asks a question, and keeps nothing.
    pub fn probe<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> T {
        let (mark, was_unchecked) = (self.mark(), self.is_unchecked);
        let answer = question(self);
        self.undo(mark);
        self.is_unchecked = was_unchecked;
        answer
    }

    pub fn is_subtype(&mut self, narrow: Type<'a>, wide: Type<'a>) -> bool {
        let (narrow, wide) = (narrow.shallow(), wide.shallow());
        narrow == wide || self.attempt(|solver| solver.is_proper_subtype(narrow, wide))
    }

    fn is_proper_subtype(&mut self, narrow: Type<'a>, wide: Type<'a>) -> bool {
        match (narrow, wide) {
            (Type::Primitive(from), Type::Primitive(to)) => widens(from, to),
            (Type::Primitive(_), _) | (_, Type::Primitive(_)) => false,
            (Type::Null, _) => true,
            (Type::Inferred(_), _) | (_, Type::Inferred(_)) => {
                self.relate(narrow, Relation::Below, wide)
            }
            (_, Type::Intersection(parts)) => {
                parts.iter().all(|&part| self.is_subtype(narrow, part))
            }
            (_, Type::Variable(variable))
                if variable.lower_bound.is_some_and(|it| self.is_subtype(narrow, it)) =>
            {
                true
            }
            (Type::Variable(variable), _) => {
                variable.bounds.get().iter().any(|&it| self.is_subtype(it, wide))
            }
            (Type::Intersection(parts), _) => parts.iter().any(|&part| self.is_subtype(part, wide)),
            (Type::Array(narrow), Type::Array(wide)) => {
                !narrow.is_primitive() && self.is_subtype(*narrow, *wide)
            }
            (_, Type::Class(symbol, [])) => self.types.as_super(narrow, symbol).is_some(),
            (_, Type::Class(symbol, wanted)) => {
                let found = self.types.as_super(narrow, symbol).map_or_default(Type::arguments);
                found.len() == wanted.len()
                    && wanted.iter().zip(found).all(|(&it, &found)| self.contains(it, found))
            }
            _ => false,
        }
    }

    /// Whether one type argument allows all that another does (JLS 4.5.1).
    fn contains(&mut self, wide: Type<'a>, narrow: Type<'a>) -> bool {
        match (wide, narrow) {
            (Type::Any, _) => true,
            (Type::Extends(bound), _) => self.is_subtype(self.types.upper_bound(narrow), *bound),
            (Type::Super(bound), Type::Super(narrow)) => self.is_subtype(*bound, *narrow),
            (Type::Super(bound), _) => !narrow.is_wildcard() && self.is_subtype(*bound, narrow),
            _ => self.is_same(wide, narrow),
        }
    }

    pub fn is_same(&mut self, one: Type<'a>, other: Type<'a>) -> bool {
        let (one, other) = (one.shallow(), other.shallow());
        one == other
            || self.attempt(|solver| match (one, other) {
                (Type::Extends(one), Type::Extends(other))
                | (Type::Super(one), Type::Super(other))
                | (Type::Array(one), Type::Array(other)) => solver.is_same(*one, *other),
                (Type::Any, Type::Extends(bound)) | (Type::Extends(bound), Type::Any) => {
                    solver.is_same(*bound, solver.types.object())
                }
                _ if [one, other].iter().any(|it| it.is_wildcard() || it.is_primitive()) => false,
                (Type::Inferred(_), _) | (_, Type::Inferred(_)) => {
                    solver.relate(one, Relation::Same, other)
                }
                (Type::Class(one, ones), Type::Class(other, others)) => {
                    one == other
                        && ones.len() == others.len()
                        && ones.iter().zip(others).all(|(&one, &other)| solver.is_same(one, other))
                }
                _ => false,
            })
    }

    /// The wildcards of a whole type are captured, but not those of its components or arguments.
    pub(super) fn is_subtype_when_captured(&mut self, narrow: Type<'a>, wide: Type<'a>) -> bool {
        self.is_subtype(narrow, wide)
            || !wide.arguments().is_empty()
                && self.is_subtype(self.types.capture(self.types.without_variables(narrow)), wide)
    }

    /// Subtyping, or else an unchecked conversion from a raw type (JLS 5.1.9).
    pub fn is_assignable(&mut self, value: Type<'a>, target: Type<'a>) -> bool {
        if self.is_subtype_when_captured(value, target) {
            return true;
        }
        match (self.types.without_variables(value), target.shallow()) {
            (Type::Array(value), Type::Array(target)) => {
                !value.is_primitive()
                    && value.element().arguments().is_empty()
                    && self.is_assignable(*value, *target)
            }
            (_, Type::Class(symbol, arguments @ [_, ..])) => {
                let is_raw =
                    self.types.as_super(value, symbol).is_some_and(|it| it.arguments().is_empty());
                self.is_unchecked |= is_raw && arguments.iter().any(|it| *it != Type::Any);
                is_raw
            }
            _ => false,
        }
    }
}
