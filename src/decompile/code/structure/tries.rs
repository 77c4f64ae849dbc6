//! Where a `try` and its clauses end.

use std::ops::Range;

use super::{Nester, Span};
use crate::decompile::code::blocks::Handler;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;

impl<'a> Nester<'a, '_> {
    /// The end of the `try` that starts here. Where a jump or its own `catch` enters its blocks,
    /// another one starts.
    pub(super) fn try_end(&self, start: usize, span: Span) -> Result<Option<usize>> {
        let Some(own) = self.blocks.try_at(start, self.try_depth + 1) else { return Ok(None) };
        let is_inside = |&block: &usize| {
            self.blocks.try_at(block, self.try_depth + 1) == Some(own)
                && self.entries[block].0 >= start
                && self.blocks.tries[own].handlers.iter().all(|it| it.block != block)
        };
        let end = (start + 1..span.end).find(|it| !is_inside(it)).unwrap_or(span.end);
        self.task.budget.charge(end - start)?;
        Ok(Some(
            (start + 1..end)
                .rev()
                .fold(end, |end, block| if self.loop_ends[block] > end { block } else { end }),
        ))
    }

    pub(super) fn add_try(
        &mut self,
        start: usize,
        body_end: usize,
        span: Span,
        body: &mut Body<'a>,
    ) -> Result<usize> {
        let own = self
            .blocks
            .try_at(start, self.try_depth + 1)
            .map(|it| self.blocks.tries[it].clone())
            .expect("a try starts here");
        // A handler is written inside its clause if it comes next, and nothing else leads to it.
        let (mut end, mut ranges) = (body_end, Vec::new());
        for handler in &own.handlers {
            let is_next = handler.block == end
                && end < span.end
                && self.entries[end].0 >= start
                && self.entries[end].1 < body_end;
            let first = end;
            end = if is_next { self.first_open(end + 1..span.end, end)? } else { end };
            ranges.push(first..end);
        }
        let follow = span.after(end);
        self.try_depth += 1;
        let mut bodies = vec![self.body(start, Span { end: body_end, follow })?];
        self.try_depth -= 1;
        let mut catches = Vec::new();
        for (handler, range) in own.handlers.iter().zip(ranges) {
            if own.is_finally {
                bodies.push(self.finally_clause(range)?);
            } else {
                let (catch, clause) = self.catch_clause(start, handler, range, follow)?;
                catches.push(catch);
                bodies.push(clause);
            }
        }
        body.push(Statement::new(Form::Try(catches), []).with_bodies(bodies));
        Ok(end)
    }

    fn finally_clause(&mut self, range: Range<usize>) -> Result<Body<'a>> {
        if range.is_empty() {
            return Err(Failure::ScatteredFinally);
        }
        let follow = self.blocks.all.len() + range.start;
        self.clause_ends.push(follow);
        let clause = self.closed_body(range.start, Span { end: range.end, follow });
        self.clause_ends.pop();
        clause
    }

    fn catch_clause(
        &mut self,
        start: usize,
        handler: &Handler<'a>,
        range: Range<usize>,
        follow: usize,
    ) -> Result<(Catch<'a>, Body<'a>)> {
        let (types, exception) =
            (self.task.types, handler.exception.expect("a catch has an exception"));
        let is_covered = |&(position, &it): &(usize, &_)| {
            handler.types.iter().enumerate().any(|(other, &wider)| {
                types.is_erased_subtype(it, wider) && (it != wider || other < position)
            })
        };
        let caught = types
            .list(handler.types.iter().enumerate().filter(|it| !is_covered(it)).map(|it| *it.1));
        let caught = if caught.is_empty() { types.list([types.throwable()]) } else { caught };
        if !range.is_empty() {
            exception.origin.set(Origin::Parameter);
            exception.writes.set(1);
            return Ok((
                Catch { types: caught, parameter: exception },
                self.body(range.start, Span { end: range.end, follow })?,
            ));
        }
        let parameter = Variable::new(types, Origin::Parameter, exception.java_type.get());
        exception.writes.update(|count| count + 1);
        let handover = (exception.reads.get() > 0)
            .then(|| Statement::assign(exception, Expression::of(parameter)));
        let clause =
            handover.into_iter().chain(self.jump(start, handler.block, Some(follow))).collect();
        Ok((Catch { types: caught, parameter }, clause))
    }
}
