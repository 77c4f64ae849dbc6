//! The debug table has a row for each stretch in which a variable has a value. A later variable of the
//! same name, slot and type in the scope of one that starts without a value is that very variable.

use foldhash::HashMap;

use crate::decompile::syntax::*;

pub fn join<'a>(body: &mut Body<'a>) {
    let mut joined = HashMap::default();
    join_in(body, &mut HashMap::default(), &mut joined);
    if !joined.is_empty() {
        body.rewrite_expressions(|it| {
            if let Some(first) = it.variable().and_then(|it| joined.get(it)) {
                it.kind = Kind::Variable(first);
            }
        });
    }
}

fn join_in<'a>(
    body: &mut Body<'a>,
    by_slot: &mut HashMap<u16, &'a Variable<'a>>,
    joined: &mut HashMap<&'a Variable<'a>, &'a Variable<'a>>,
) {
    let mut own = Vec::new();
    body.retain_mut(|statement| {
        statement.bodies.iter_mut().for_each(|inner| join_in(inner, by_slot, joined));
        let Form::Declare(variable) = statement.form else { return true };
        let Some(slot) = variable.slot.get().filter(|_| variable.is_type_stated.get()) else {
            return true;
        };
        let Some(&first) = by_slot
            .get(&slot)
            .filter(|it| it.name == variable.name && it.java_type == variable.java_type)
        else {
            if statement.expressions.is_empty() {
                by_slot.insert(slot, variable);
                own.push(slot);
            }
            return true;
        };
        first.writes.update(|count| count + variable.writes.get());
        first.reads.update(|count| count + variable.reads.get());
        joined.insert(variable, first);
        statement
            .expressions
            .pop()
            .map(|value| *statement = Statement::assign(first, value))
            .is_some()
    });
    own.iter().for_each(|slot| _ = by_slot.remove(slot));
}
