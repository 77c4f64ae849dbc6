//! Infers type arguments (JLS 18), to foresee what the compiler will make of a generic call.

use std::cell::Cell;

use super::{Signature, Solver, Type};

#[derive(Default)]
pub struct InferenceVariable<'a> {
    bounds: Cell<Option<&'a Bound<'a>>>,
    solution: Cell<Option<Type<'a>>>,
}

/// How a variable stands to a type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Below,
    Same,
    Above,
}

/// A list that grows at its head, so that undoing a bound only restores the older head.
pub(super) struct Bound<'a> {
    relation: Relation,
    other: Type<'a>,
    /// A raw type may meet a bound of the declaration, by an unchecked conversion.
    is_declared: bool,
    older: Option<&'a Bound<'a>>,
}

/// A variable, and its bounds before a change. It had no solution then.
pub(super) struct Undo<'a>(&'a InferenceVariable<'a>, Option<&'a Bound<'a>>);

impl<'a> InferenceVariable<'a> {
    pub fn solution(&self) -> Option<Type<'a>> {
        self.solution.get()
    }

    fn bounds(&self) -> impl Iterator<Item = &'a Bound<'a>> + use<'a> {
        std::iter::successors(self.bounds.get(), |bound| bound.older)
    }

    fn proper_bounds(&self, relation: Relation) -> impl Iterator<Item = Type<'a>> + use<'a> {
        self.bounds()
            .filter(move |it| it.relation == relation && it.other.is_proper())
            .map(|it| it.other)
    }

    /// The variable with the lowest rank is solved first.
    fn rank(&self) -> u8 {
        let has = |relation| {
            self.proper_bounds(relation).any(|it| relation != Relation::Below || !it.is_object())
        };
        let waits = self.bounds().any(|bound| {
            bound.relation != Relation::Below
                && !bound.other.is_proper()
                && !matches!(bound.other, Type::Inferred(_))
        });
        match [Relation::Same, Relation::Above, Relation::Below].into_iter().position(has) {
            Some(0) => 0,
            position => position.unwrap_or(3) as u8 + if waits { 3 } else { 0 },
        }
    }
}

impl<'a> Solver<'a> {
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for Undo(variable, bounds) in self.trail.drain(mark..).rev() {
            variable.bounds.set(bounds);
            variable.solution.set(None);
        }
    }

    /// The signature with a new inference variable for each type parameter. Those variables are
    /// its `type_parameters`.
    pub fn instantiate(&mut self, signature: Signature<'a>) -> Signature<'a> {
        let (types, parameters) = (self.types, signature.type_parameters);
        if parameters.is_empty() {
            return signature;
        }
        let variables = types.list(
            parameters.iter().map(|_| Type::Inferred(types.keep(InferenceVariable::default()))),
        );
        let change = |it| types.substitute(it, parameters, variables);
        for (&parameter, &variable) in parameters.iter().zip(variables) {
            let Type::Variable(parameter) = parameter else { continue };
            let Type::Inferred(inferred) = variable else { continue };
            for bound in
                parameter.bounds.get().iter().filter(|it| !it.is_object()).map(|&it| change(it))
            {
                if bound.symbol().is_some() {
                    let older = inferred.bounds.get();
                    inferred.bounds.set(Some(types.keep(Bound {
                        relation: Relation::Below,
                        other: bound,
                        is_declared: true,
                        older,
                    })));
                } else {
                    self.is_subtype(variable, bound);
                }
            }
        }
        Signature { type_parameters: variables, ..signature.map(types, change) }
    }

    /// Notes a relation between two types, of which at least one is an inference variable.
    pub(super) fn relate(&mut self, one: Type<'a>, relation: Relation, other: Type<'a>) -> bool {
        let reverse = match relation {
            Relation::Below => Relation::Above,
            Relation::Same => Relation::Same,
            Relation::Above => Relation::Below,
        };
        [(one, relation, other), (other, reverse, one)].into_iter().all(|(one, relation, other)| {
            match one {
                Type::Inferred(variable) => self.add_bound(variable, relation, other),
                _ => true,
            }
        })
    }

    /// Checks the new bound against each older one (JLS 18.3).
    fn add_bound(
        &mut self,
        variable: &'a InferenceVariable<'a>,
        relation: Relation,
        other: Type<'a>,
    ) -> bool {
        if let Some(solution) = variable.solution() {
            return self.agree((Relation::Same, solution), (relation, other), false);
        } else if variable.bounds().any(|it| it.relation == relation && it.other == other) {
            return true;
        }
        let (mut older_bounds, older) = (variable.bounds(), variable.bounds.get());
        self.trail.push(Undo(variable, older));
        variable.bounds.set(Some(self.types.keep(Bound {
            relation,
            other,
            is_declared: false,
            older,
        })));
        if relation == Relation::Same && other.is_proper() {
            variable.solution.set(Some(self.types.solved(other)));
        }
        older_bounds.all(|older| {
            self.agree((older.relation, older.other), (relation, other), older.is_declared)
        })
    }

    fn agree(
        &mut self,
        one: (Relation, Type<'a>),
        other: (Relation, Type<'a>),
        is_declared: bool,
    ) -> bool {
        use Relation::*;
        let is_below =
            if is_declared { Self::is_assignable } else { Self::is_subtype_when_captured };
        match (one, other) {
            ((Same, one), (Same, other)) => self.is_same(one, other),
            ((Above, _), (Above, _)) => true,
            ((Below, one), (Below, other)) => {
                self.can_have_common_subtype(one.shallow(), other.shallow())
            }
            ((Above, narrow), (_, wide)) | ((_, narrow), (Below, wide)) => {
                is_below(self, narrow, wide)
            }
            ((_, wide), (_, narrow)) => is_below(self, narrow, wide),
        }
    }

    fn can_have_common_subtype(&mut self, one: Type<'a>, other: Type<'a>) -> bool {
        let types = self.types;
        if [one, other].iter().any(|it| it.is_object() || matches!(it, Type::Inferred(_))) {
            return true;
        }
        for (narrow, wide) in [(one, other), (other, one)] {
            if let Some(found) = wide.symbol().and_then(|it| types.as_super(narrow, it)) {
                let mut pairs = found.arguments().iter().zip(wide.arguments());
                return pairs
                    .all(|(&a, &b)| a.is_wildcard() || b.is_wildcard() || self.is_same(a, b));
            }
        }
        // Two captures of `? super T` have `T` below them.
        one.lower_bound().is_some() && other.lower_bound().is_some()
            || [one, other].iter().any(|it| it.symbol().is_some_and(|it| it.is_interface()))
            || self.probe(|solver| solver.is_subtype(one, other) || solver.is_subtype(other, one))
    }

    /// Chooses a type for each inference variable in `whole` (JLS 18.4).
    pub fn solve(&mut self, whole: Type<'a>) -> Type<'a> {
        let mut open: Vec<&'a InferenceVariable<'a>> = Vec::new();
        let add = |open: &mut Vec<_>, whole: Type<'a>| {
            whole.mentions(&mut |part| {
                if let Type::Inferred(variable) = part
                    && variable.solution().is_none()
                    && !open.contains(&variable)
                {
                    open.push(variable);
                }
                false
            })
        };
        add(&mut open, whole);
        let mut position = 0;
        while let Some(&variable) = open.get(position) {
            variable.bounds().for_each(|bound| _ = add(&mut open, bound.other));
            position += 1;
        }
        while !whole.is_proper() {
            open.retain(|variable| variable.solution().is_none());
            let Some(&variable) = open.iter().min_by_key(|variable| variable.rank()) else { break };
            let choice = self.choice_for(variable);
            if !self.is_same(Type::Inferred(variable), choice) {
                self.trail.push(Undo(variable, variable.bounds.get()));
                variable.solution.set(Some(choice));
            }
        }
        self.types.solved(whole)
    }

    fn choice_for(&mut self, variable: &'a InferenceVariable<'a>) -> Type<'a> {
        let types = self.types;
        let proper = |relation| variable.proper_bounds(relation).map(|it| types.solved(it));
        let lowest = proper(Relation::Same).next();
        lowest
            .or_else(|| proper(Relation::Above).reduce(|a, b| self.least_upper_bound(a, b)))
            .unwrap_or_else(|| {
                let is_recursive =
                    |it: &&Bound| it.relation == Relation::Below && it.other.symbol().is_some();
                match types.narrowest(proper(Relation::Below)) {
                    [only] => *only,
                    [] => {
                        let erased = variable
                            .bounds()
                            .filter(is_recursive)
                            .map(|it| types.erasure(it.other));
                        match types.narrowest(erased) {
                            [] => types.object(),
                            bounds => types.fresh_variable(bounds, None),
                        }
                    }
                    several => several
                        .iter()
                        .find_map(|it| it.lower_bound())
                        .unwrap_or(Type::Intersection(several)),
                }
            })
    }
}
