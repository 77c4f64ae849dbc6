//! A test of a type that leads straight to a cast is a type pattern. As one expression, it can stand
//! where Java allows no statement, as in the arguments of `this(…)`.

use super::Task;
use super::blocks::{Block, Blocks};
use super::fold;
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;

/// Java 16.
const TYPE_PATTERNS_MAJOR_VERSION: u16 = 60;

/// `entries` has the number of jumps to each block.
pub fn restore<'a>(
    blocks: &mut Blocks<'a>,
    entries: &[(usize, usize)],
    task: &Task<'a, '_>,
) -> Result<()> {
    if task.method.class.major_version < TYPE_PATTERNS_MAJOR_VERSION {
        return Ok(());
    }
    for position in 0..blocks.all.len() {
        let test = &blocks.all[position];
        let Some(condition) =
            test.statements.last().filter(|_| test.is_branch()).map(|it| &it.expressions[0])
        else {
            continue;
        };
        let next = test.successors[usize::from(condition.kind == Kind::Binary(Operator::Equal))];
        if let Ok([test, matched]) = blocks.all.get_disjoint_mut([position, next])
            && entries[next].0 == 1
            && let Some(branch) = take_pattern(test, matched, task)
        {
            fold::append(&mut test.statements, branch, task.budget)?;
        }
    }
    Ok(())
}

/// Takes the branch off `test`, with the first statement of `matched` as its pattern.
fn take_pattern<'a>(
    test: &mut Block<'a>,
    matched: &mut Block<'a>,
    task: &Task<'a, '_>,
) -> Option<Statement<'a>> {
    let (variable, cast) = matched.statements.first()?.definition()?;
    let condition = &mut test.statements.last_mut()?.expressions[0];
    let (Kind::Binary(Operator::Equal | Operator::NotEqual), [instance_of, zero]) =
        (&condition.kind, &mut condition.operands[..])
    else {
        return None;
    };
    let (tested, class) = (instance_of.operands.first()?.variable()?, cast.java_type);
    let is_pattern = instance_of.kind == Kind::InstanceOf(class)
        && zero.int_value() == Some(0)
        && cast.kind == Kind::Cast
        && cast.operands[0].variable() == Some(tested)
        && variable.origin.get() == Origin::Local
        && variable.writes.get() == 1
        && (!variable.is_type_stated.get()
            || task.types.erasure(variable.java_type.get()) == class);
    is_pattern.then_some(())?;
    variable.origin.set(Origin::Parameter);
    if !variable.is_type_stated.replace(true) {
        variable.java_type.set(class);
    }
    instance_of.kind = Kind::TypePattern(variable);
    matched.statements.remove(0);
    tested.forget(0, 1);
    let branch = test.statements.pop();
    // The compiler keeps the tested value in a slot, because it needs it twice.
    let is_just_assigned =
        test.statements.last().and_then(Statement::definition).is_some_and(|it| it.0 == tested);
    if is_just_assigned && tested.name.get().is_none() && tested.has_uses(1, 1) {
        tested.origin.set(Origin::Temporary);
    }
    branch
}
