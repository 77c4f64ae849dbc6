//! Declares each variable in the innermost body that has all its uses, just before the first.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::decompile::failure::{Budget, Result};
use crate::decompile::syntax::*;

/// A statement, by the number of its body and its position in that.
#[derive(Clone, Copy)]
struct Place {
    body: usize,
    position: usize,
}

#[derive(Default)]
struct Survey<'a> {
    /// For each body, the statement that has it. Bodies are numbered from the outside in.
    parents: SmallVec<Place, 8>,
    places: HashMap<&'a Variable<'a>, Place>,
    /// The variables that this code assigns. Any other is a parameter, or captured.
    own: Vec<&'a Variable<'a>>,
    steps: usize,
}

/// With `are_initialized`, all variables are declared at the start, with default values.
pub fn place<'a>(body: &mut Body<'a>, are_initialized: bool, budget: &Budget) -> Result<()> {
    let mut survey = Survey::default();
    survey.visit(body, Place { body: 0, position: 0 });
    budget.charge(survey.steps)?;
    if survey.own.is_empty() {
        return Ok(());
    }
    let mut by_body = vec![Vec::new(); survey.parents.len()];
    let own =
        survey.own.iter().filter_map(|&variable| Some((survey.places.remove(variable)?, variable)));
    if are_initialized {
        let declarations = own.map(|(_, variable)| {
            variable.writes.update(|count| count + 1);
            Statement::new(
                Form::Declare(variable),
                [Expression::default_value(variable.java_type.get())],
            )
        });
        body.splice(0..0, declarations);
        return Ok(());
    }
    own.for_each(|(place, variable)| by_body[place.body].push((place.position, variable)));
    let mut by_body = by_body.into_iter();
    for_each_body(body, &mut |body| declare(body, by_body.next().unwrap_or_default()));
    Ok(())
}

impl<'a> Survey<'a> {
    fn visit(&mut self, body: &[Statement<'a>], parent: Place) {
        let is_undeclared =
            |it: &&Variable| !matches!(it.origin.get(), Origin::Parameter | Origin::Pattern);
        let number = self.parents.len();
        self.parents.push(parent);
        for (position, statement) in body.iter().enumerate() {
            let place = Place { body: number, position };
            for expression in &statement.expressions {
                expression.contains(&mut |it| {
                    self.own.extend(it.written_variable().filter(is_undeclared));
                    it.variable().filter(is_undeclared).inspect(|it| self.mention(it, place));
                    false
                });
            }
            statement.bodies.iter().for_each(|inner| self.visit(inner, place));
        }
    }

    fn mention(&mut self, variable: &'a Variable<'a>, mut place: Place) {
        let first = self.places.entry(variable).or_insert(place);
        while first.body != place.body {
            let deeper = if first.body > place.body { &mut *first } else { &mut place };
            *deeper = self.parents[deeper.body];
            self.steps += 1;
        }
    }
}

fn declare<'a>(body: &mut Body<'a>, mut variables: Vec<(usize, &'a Variable<'a>)>) {
    if variables.is_empty() {
        return;
    }
    variables.sort_by_key(|it| it.0);
    let mut variables = variables.into_iter().peekable();
    let statements = std::mem::replace(body, Vec::with_capacity(body.len()));
    for (position, mut statement) in statements.into_iter().enumerate() {
        while let Some((_, variable)) = variables.next_if(|it| it.0 == position) {
            let is_definition = |(target, value): (_, &Expression<'a>)| {
                target == variable && !value.contains(&mut |it| it.variable() == Some(variable))
            };
            if statement.definition().is_some_and(is_definition) {
                statement = Statement::new(Form::Declare(variable), [statement.value_mut().take()]);
            } else {
                body.push(Statement::new(Form::Declare(variable), []));
            }
        }
        body.push(statement);
    }
}
