//! A test of a type that leads straight to a cast is an `instanceof` with a pattern.

use super::fold;
use super::record_patterns::{Match, PatternReader};
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;
use crate::decompile::types::Type;

impl<'a> PatternReader<'a, '_> {
    pub fn restore_type_tests(&mut self) -> Result<()> {
        for block in 0..self.blocks.all.len() {
            let Some((tested, variable, class, [matched, failure])) = self.cast_after(block) else {
                continue;
            };
            if !variable.is_type_stated.replace(true) {
                variable.java_type.set(class);
            }
            variable.origin.set(Origin::Parameter);
            tested.forget(0, 1);
            self.blocks.all[matched].statements.remove(0);
            let mut found = Match::of(tested, class, matched);
            found.test(0, class, false);
            found.bind(0, variable);
            let is_record = self.blocks.all[matched]
                .statements
                .first()
                .and_then(Statement::definition)
                .is_some_and(|it| matches!(it.1.uncast().kind, Kind::Component(_)));
            let pattern = if is_record {
                self.read(&mut found, Some(self.blocks.skip_jumps(failure)))?;
                found.pattern(self.task)?
            } else {
                Pattern::of_type(variable)
            };
            let statements = &mut self.blocks.all[block].statements;
            let Some(mut branch) = statements.pop() else { continue };
            branch.expressions[0].operands[0].kind = Kind::Match(pattern);
            fold::release_slot(statements, tested);
            fold::append(statements, branch, self.task.budget)?;
        }
        Ok(())
    }

    /// The variable whose type a block tests, the one that then gets its value, the type, and where
    /// control goes if the test holds and if it fails.
    fn cast_after(
        &self,
        block: usize,
    ) -> Option<(&'a Variable<'a>, &'a Variable<'a>, Type<'a>, [usize; 2])> {
        let (test, sides) = self.blocks.all[block].tested()?;
        let (variable, cast) = self.blocks.all[sides[0]].statements.first()?.definition()?;
        let (Kind::InstanceOf(class), [tested]) = (&test.kind, &test.operands[..]) else {
            return None;
        };
        let (tested, class) = (tested.variable()?, *class);
        // From Java 21 on, a pattern may test for the type that the value has anyway.
        let is_converted = if cast.kind == Kind::Cast {
            cast.java_type == class
        } else {
            self.task.method.class.major_version >= versions::PATTERN_SWITCHES
        };
        let is_pattern = is_converted
            && sides[0] != block
            && self.entries[sides[0]] == 1
            && cast.uncast().variable() == Some(tested)
            && variable.origin.get() == Origin::Local
            && variable.writes.get() == 1
            && (!variable.is_type_stated.get()
                || self.task.types.erasure(variable.java_type.get()) == class);
        // A cast on a later line was a statement of the source, unless the condition goes on after it.
        let matched = &self.blocks.all[sides[0]];
        let goes_on = matched.is_branch() && matched.statements.len() == 2;
        (is_pattern && (goes_on || cast.first_line() <= self.blocks.all[block].line.number()))
            .then_some((tested, variable, class, sides))
    }
}
