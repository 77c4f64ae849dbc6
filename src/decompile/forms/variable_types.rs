//! Chooses an erased type for each variable that the class file gives none. Any type that holds all
//! its values is right, because `typing` converts at each use. The uses only say which is best.

use foldhash::HashMap;

use super::variable_uses::{int_type, reference_type, wanted_types};
use crate::decompile::code::Task;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::int_types::IntTypes;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// What is known of the values of one variable so far.
#[derive(Clone, Copy, PartialEq)]
enum Values<'a> {
    Int(IntTypes),
    Reference(Type<'a>),
}

struct Inference<'a> {
    solver: Solver<'a>,
    values: HashMap<&'a Variable<'a>, Values<'a>>,
}

pub fn infer<'a>(body: &mut Body<'a>, task: &Task<'a, '_>) -> Result<()> {
    let mut inference = Inference { solver: Solver::new(task.types), values: HashMap::default() };
    let (mut written, mut changes, mut size) = (Vec::new(), Vec::new(), 0);
    body.visit_expressions(|it| {
        size += 1;
        let Some(variable) = it.written_variable() else { return };
        changes.push((variable, it));
        let nothing = match variable.java_type.get() {
            declared if declared.is_int_like() => Values::Int(IntTypes::ALL),
            Type::Primitive(_) => return,
            _ => Values::Reference(Type::Null),
        };
        written.extend(inference.values.insert(variable, nothing).is_none().then_some(variable));
    });
    inference.widen_all(&changes, size, task)?;

    let (mut wanted, mut replaced) = (None, Vec::new());
    for mut variable in written {
        let (mut values, declared) = (inference.values[variable], variable.java_type.get());
        if variable.is_type_stated.get() && inference.holds(variable, values) {
            continue;
        }
        let wanted = wanted
            .get_or_insert_with(|| wanted_types(body, task))
            .remove(variable)
            .unwrap_or_default();
        let mut is_narrowed = |it: &Expression<'a>| {
            it.written_variable() == Some(variable)
                && it.kind != Kind::Assign(None)
                && it.java_type != Type::INT
        };
        if declared != Type::INT
            && variable.is_type_stated.get()
            && body.any_expression(&mut is_narrowed)
        {
            return Err(Failure::Inexpressible("a variable holds values that its type cannot"));
        }
        if variable.origin.get() == Origin::Parameter {
            // The slot of the parameter goes on to hold other things, so a local takes over.
            let local = Variable::new(task.types, Origin::Local, declared);
            local.writes.set(variable.writes.replace(1));
            replaced.push((variable, local));
            values = inference.join(values, inference.of_type(declared));
            variable = local;
        }
        variable.is_type_stated.set(false);
        variable.java_type.set(match values {
            Values::Int(possible) => int_type(possible, &wanted),
            Values::Reference(joined) => {
                let user = task.types.symbol(task.method.class.name());
                reference_type(joined, &wanted, variable, user)
            }
        });
    }
    inference.values.clear();
    body.rewrite_expressions(|it| {
        if let Some((_, local)) = replaced.iter().find(|pair| it.variable() == Some(pair.0)) {
            it.kind = Kind::Variable(local);
        }
        it.java_type = inference.type_given(it, &mut |_, operand| operand.java_type);
    });
    body.splice(
        0..0,
        replaced
            .into_iter()
            .map(|(parameter, local)| Statement::assign(local, Expression::of(parameter))),
    );
    Ok(())
}

impl<'a> Inference<'a> {
    /// Lets each assignment widen its variable, until none does. The references come first, since
    /// the type of an array tells a `byte` from a `boolean`. `size` counts the body's expressions.
    fn widen_all(
        &mut self,
        changes: &[(&'a Variable<'a>, &Expression<'a>)],
        size: usize,
        task: &Task,
    ) -> Result<()> {
        for are_ints in [false, true] {
            let is_of_kind = |values: &Values| matches!(values, Values::Int(_)) == are_ints;
            let mut has_changed = self.values.values().any(is_of_kind);
            while std::mem::take(&mut has_changed) {
                for &(variable, change) in changes {
                    let Some(known) = self.values.get(variable).copied().filter(is_of_kind) else {
                        continue;
                    };
                    let assigned = self.assigned_by(change);
                    let widened = self.join(known, assigned);
                    has_changed |= self.values.insert(variable, widened) != Some(widened);
                }
                task.budget.charge(4 * size)?;
            }
        }
        Ok(())
    }

    fn of_type(&self, declared: Type<'a>) -> Values<'a> {
        if declared.is_primitive() {
            Values::Int(IntTypes::of_type(declared))
        } else {
            Values::Reference(self.solver.types.erasure(declared))
        }
    }

    fn assigned_by(&mut self, change: &Expression<'a>) -> Values<'a> {
        match change.kind {
            Kind::Assign(None) if !change.java_type.is_primitive() => {
                Values::Reference(self.type_of(&change.operands[1]))
            }
            Kind::Assign(None) => Values::Int(self.int_types_of(&change.operands[1])),
            Kind::Assign(Some(operator))
                if operator.is_bitwise() && change.java_type == Type::INT =>
            {
                Values::Int(
                    self.int_types_of(&change.operands[1]).and(IntTypes::of_type(Type::BOOLEAN)),
                )
            }
            _ => self.of_type(change.java_type),
        }
    }

    /// A variable whose type is stated gives that to others, whatever it is assigned.
    fn inferred(&self, variable: &'a Variable<'a>) -> Values<'a> {
        let stated = self.of_type(variable.java_type.get());
        let found = self.values.get(variable).copied();
        let is_trusted =
            |found: &Values<'a>| variable.is_type_stated.get() && self.holds(variable, *found);
        match (found.filter(|it| !is_trusted(it)), stated) {
            (Some(Values::Int(found)), Values::Int(stated)) if variable.is_type_stated.get() => {
                Values::Int(found.and(stated))
            }
            (Some(Values::Reference(_)), _) if variable.is_type_stated.get() => {
                Values::Reference(self.solver.types.object())
            }
            (found, _) => found.unwrap_or(stated),
        }
    }

    fn int_types_of(&mut self, value: &Expression<'a>) -> IntTypes {
        let this = std::cell::RefCell::new(self);
        IntTypes::given(value, &|part| match part.kind {
            Kind::Variable(variable) => match this.borrow().inferred(variable) {
                Values::Int(possible) => Some(possible),
                Values::Reference(_) => None,
            },
            Kind::Element => Some(IntTypes::of_type(this.borrow_mut().type_of(part))),
            _ => None,
        })
    }

    fn type_of(&mut self, value: &Expression<'a>) -> Type<'a> {
        self.type_given(value, &mut Self::type_of)
    }

    /// The erased type of a value, where that depends on the types of variables.
    fn type_given(
        &mut self,
        value: &Expression<'a>,
        type_of: &mut dyn FnMut(&mut Self, &Expression<'a>) -> Type<'a>,
    ) -> Type<'a> {
        match value.kind {
            Kind::Variable(variable) => match self.inferred(variable) {
                Values::Reference(inferred) => inferred,
                Values::Int(_) => variable.java_type.get(),
            },
            Kind::Assign(_) | Kind::Increment { .. } | Kind::NullCheck => {
                type_of(self, &value.operands[0])
            }
            Kind::Element => match type_of(self, &value.operands[0]) {
                Type::Null if !value.java_type.is_primitive() => Type::Null,
                array => array.component().unwrap_or(value.java_type),
            },
            Kind::Conditional if !value.java_type.is_primitive() => {
                let (then, otherwise) =
                    (type_of(self, &value.operands[1]), type_of(self, &value.operands[2]));
                self.solver.least_upper_bound(then, otherwise)
            }
            _ => value.java_type,
        }
    }

    fn join(&mut self, one: Values<'a>, other: Values<'a>) -> Values<'a> {
        match (one, other) {
            (Values::Int(one), Values::Int(other)) => Values::Int(one.and(other)),
            (Values::Reference(one), Values::Reference(other)) => {
                Values::Reference(self.solver.least_upper_bound(other, one))
            }
            _ => one,
        }
    }

    /// Whether the stated type of a variable holds these values. The JVM checks nothing against an
    /// interface, and a missing class may extend anything, so there the debug table decides.
    fn holds(&self, variable: &Variable<'a>, values: Values<'a>) -> bool {
        let (types, stated) =
            (self.solver.types, self.solver.types.erasure(variable.java_type.get()));
        match values {
            Values::Int(possible) => possible.can_be_held_by(stated),
            Values::Reference(joined) => {
                let is_unchecked =
                    |it: Type<'a>| it.element().symbol().is_some_and(|it| !it.is_complete());
                let is_interface = stated.element().symbol().is_some_and(ClassSymbol::is_interface);
                Solver::new(types).is_subtype(joined, stated)
                    || variable.name.get().is_some()
                        && (is_interface || is_unchecked(joined) || is_unchecked(stated))
            }
        }
    }
}
