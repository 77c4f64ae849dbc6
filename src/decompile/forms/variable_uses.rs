//! Of the types that can hold all values of a variable, finds the one that suits its uses best.

use foldhash::HashMap;

use crate::decompile::code::Task;
use crate::decompile::int_types::IntTypes;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// How a variable is used: as a value of a type, or as the receiver of one of its members.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    wanted: Type<'a>,
    is_receiver: bool,
}

pub fn wanted_types<'a>(
    body: &[Statement<'a>],
    task: &Task<'a, '_>,
) -> HashMap<&'a Variable<'a>, Vec<Use<'a>>> {
    let mut uses: HashMap<_, Vec<_>> = HashMap::default();
    let mut note = |value: &Expression<'a>, wanted: Type<'a>, is_receiver: bool| {
        if let Some(variable) = value.variable().or(value.written_variable()) {
            uses.entry(variable).or_default().push(Use { wanted, is_receiver });
        }
    };
    let result = Signature::of_descriptor(
        task.types,
        task.method.class.pool.utf8(task.method.member.descriptor),
    )
    .result;
    body.any_statement(&mut |statement| {
        match (&statement.form, statement.expressions.first()) {
            (Form::Return, Some(value)) => note(value, result, false),
            (Form::Switch(..), Some(value)) => note(value, Type::INT, false),
            _ => {}
        }
        false
    });
    body.visit_expressions(|it| {
        let (mut operands, is_int) =
            (&it.operands[..], |it: &Expression| it.java_type.is_int_like());
        let (receiver, parameters): (_, &[Type]) = match &it.kind {
            Kind::Field(field) => (Some(field.class), &[]),
            Kind::Call(method, dispatch) => {
                ((*dispatch != Dispatch::Static).then_some(method.class), method.erased.parameters)
            }
            Kind::MethodReference(it) => (
                (it.dispatch != Dispatch::Static).then_some(it.method.class),
                it.method.erased.parameters,
            ),
            Kind::Construct(creation) => (None, creation.constructor.erased.parameters),
            Kind::Concatenation(types) => (None, types),
            Kind::Assign(None) => {
                // An `int` variable may only be one because nothing is known of it yet.
                if operands[0].variable().is_none_or(|it| it.is_type_stated.get()) {
                    note(&operands[1], operands[0].java_type, false);
                }
                return if is_int(&operands[1]) && operands[1].java_type != Type::INT {
                    note(&operands[0], operands[1].java_type, true)
                };
            }
            Kind::Binary(operator) | Kind::Assign(Some(operator)) if operator.is_bitwise() => {
                return;
            }
            Kind::Binary(operator)
                if operator.is_equality() && operands[1].int_value().is_none_or(|it| it == 0) =>
            {
                return;
            }
            Kind::Conditional => return,
            _ => {
                return operands
                    .iter()
                    .filter(|it| is_int(it))
                    .for_each(|it| note(it, Type::INT, false));
            }
        };
        if let Some(class) = receiver
            && let Some(first) = operands.split_off_first()
        {
            note(first, class, true);
        }
        operands.iter().zip(parameters).for_each(|(operand, &wanted)| note(operand, wanted, false));
    });
    uses
}

pub fn int_type<'a>(possible: IntTypes, uses: &[Use<'a>]) -> Type<'a> {
    let mut narrow = uses
        .iter()
        .map(|it| it.wanted)
        .filter(|&it| it != Type::INT && it.is_int_like() && possible.can_be_held_by(it));
    // The constants 0 and 1 fit every type, so there only the lack of arithmetic says `boolean`.
    let is_boolean =
        possible.can_be_held_by(Type::BOOLEAN) && (possible != IntTypes::ALL || uses.is_empty());
    narrow.next().unwrap_or(if is_boolean { Type::BOOLEAN } else { Type::INT })
}

pub fn reference_type<'a>(
    joined: Type<'a>,
    uses: &[Use<'a>],
    variable: &Variable<'a>,
    user: &'a ClassSymbol<'a>,
) -> Type<'a> {
    let (types, mut solver) = (user.types, Solver::new(user.types));
    let is_usable = |it: &Type<'a>| {
        it.element().symbol().is_none_or(|it| it.is_accessible_from(user) && !it.is_anonymous())
    };
    // Only `var` gives a variable the members of an anonymous class.
    if variable.writes.get() == 1 && uses.iter().any(|it| it.is_receiver && it.wanted == joined) {
        return joined;
    }
    let is_vague = matches!(joined, Type::Null | Type::Intersection(_));
    let candidates = uses
        .iter()
        .filter(|it| it.is_receiver || is_vague)
        .map(|it| it.wanted)
        .filter(|it| !it.is_object() && is_usable(it));
    let narrowest = candidates
        .reduce(|best, next| if types.is_erased_subtype(next, best) { next } else { best });
    let serves_all =
        |it: &Type<'a>| uses.iter().all(|other| types.is_erased_subtype(*it, other.wanted));
    narrowest
        .filter(|it| solver.is_subtype(joined, *it) && (is_vague || serves_all(it)))
        .unwrap_or_else(|| {
            let erased = types.erasure(joined);
            let supertypes = erased
                .symbol()
                .into_iter()
                .flat_map(|it| it.supertypes().iter().rev().map(|&it| types.erasure(it)));
            let ancestors =
                erased.symbol().into_iter().flat_map(|it| it.ancestors().iter().map(|it| it.raw()));
            let own = [erased].into_iter().filter(|it| *it != Type::Null);
            let objects = erased.component().map(|_| types.array(types.object()));
            own.chain(supertypes)
                .chain(ancestors)
                .chain(objects)
                .find(is_usable)
                .unwrap_or(types.object())
        })
}
