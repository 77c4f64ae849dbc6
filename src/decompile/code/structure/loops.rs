//! Where a loop ends. That is after its last jump back at the least, but the code that follows may
//! have been inside it, before a `break` or a `return`.

use super::{Breakable, Nester, Span};
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;

impl<'a> Nester<'a, '_> {
    pub(super) fn add_loop(
        &mut self,
        start: usize,
        span: Span,
        body: &mut Body<'a>,
    ) -> Result<usize> {
        let mut end = std::mem::take(&mut self.loop_ends[start]);
        let exit = self.exit_of(start, end, span)?;
        while end < span.end && self.entries[end].0 >= start {
            let inner_try = |block| self.blocks.try_at(block, self.try_depth + 1);
            let is_in_same_try = inner_try(end).is_some_and(|it| inner_try(end - 1) == Some(it));
            end = match self.is_handler[end] {
                true => self.first_open(end + 1..span.end, end)?,
                false if end < exit || is_in_same_try => self.loop_ends[end].max(end + 1),
                false => break,
            };
        }
        // javac lets a `break` jump on if another jump follows the loop.
        let (exits, after) = (self.exits(start, end)?, span.after(end));
        let tested =
            self.blocks.all[start].successors.iter().copied().find(|it| exits.contains(it));
        let onward = tested.or(exits.first().copied().filter(|_| exits.len() == 1));
        let follow = onward.filter(|_| !exits.contains(&after)).unwrap_or(after);
        let is_inner = self.breakables.last().is_some_and(|it| it.start == Some(start));
        if !is_inner {
            self.loop_ends[start] = self.inner_loop_end(start, end)?.unwrap_or(0);
        }
        let label = self.label(start, 1 + usize::from(is_inner));
        self.breakables.push(Breakable { label, start: Some(start), follow });
        let mut inside = vec![Statement::new(
            Form::Loop(label, LoopForm::TestsFirst),
            [Expression::boolean(true)],
        )];
        inside[0].bodies.push(self.body(start, Span { end, follow: start })?);
        self.breakables.pop();
        if follow != after && completes_normally(&inside) {
            inside.extend(self.jump(start, follow, None));
        }
        body.extend(inside);
        Ok(end)
    }

    /// A loop whose first statement is another loop starts with the same block. That was so if the place
    /// to which the first test leads is also the target of a `break`, or follows the update of a `for`.
    fn inner_loop_end(&self, start: usize, end: usize) -> Result<Option<usize>> {
        let head = &self.blocks.all[start];
        let ([test], &[first, after]) = (&head.statements[..], &head.successors[..]) else {
            return Ok(None);
        };
        if !head.is_branch()
            || first != start + 1
            || !(first + 1..end).contains(&after)
            || self.is_handler[start]
        {
            return Ok(None);
        }
        self.task.budget.charge(after - start)?;
        let (inside, last) = (first..after, &self.blocks.all[after - 1]);
        let is_whole = last.successors.contains(&start)
            && self.blocks.all[after].within == head.within
            && inside
                .clone()
                .all(|it| self.loop_ends[it] <= after && self.blocks.all[it].within == head.within);
        let has_break = self.entries[after].1 > start && self.entries[after].1 < after;
        let updated = last
            .statements
            .last()
            .filter(|it| it.expression().is_some())
            .and_then(Statement::first_line);
        let has_update = updated.is_some()
            && updated == test.first_line()
            && self.blocks.all[first].line.number() > updated;
        Ok((is_whole && (has_break || has_update)).then_some(after))
    }

    /// Where these blocks jump to, other than to each other, in order.
    fn exits(&self, start: usize, end: usize) -> Result<Vec<usize>> {
        self.task.budget.charge(end - start)?;
        let targets =
            self.blocks.all[start..end].iter().flat_map(|it| it.successors.iter().copied());
        let mut exits: Vec<_> = targets.filter(|it| !(start..end).contains(it)).collect();
        exits.sort_unstable();
        exits.dedup();
        Ok(exits)
    }

    /// The position up to which the loop should take in blocks: to where its condition leads, or else a
    /// jump out of it that would need a label.
    fn exit_of(&self, start: usize, end: usize, span: Span) -> Result<usize> {
        let position = |&target: &usize| match target {
            _ if target == span.follow => Some(span.end),
            _ => (end..span.end).contains(&target).then_some(target),
        };
        let head = &self.blocks.all[start];
        let exit_of_condition = head
            .successors
            .get(1)
            .filter(|_| head.is_branch() && head.statements.len() == 1 && end > start + 1);
        if let Some(&target) = exit_of_condition.filter(|it| !(start..end).contains(it)) {
            return Ok(position(&target).unwrap_or(span.end));
        }
        let exits = self.exits(start, end)?;
        let unnamed = exits.iter().filter(|&&it| it != end && self.breaking_to(it).is_none());
        if let Some(exit) = unnamed.filter_map(position).min() {
            return Ok(exit);
        }
        // In `for (;;) { while (…) { … } return …; }`, only the inner loop jumps back.
        let ends_inner_loop = |block: usize| {
            self.loop_ends[block] == end && self.blocks.all[block].successors.contains(&end)
        };
        let is_last = self.blocks.all.get(end).is_some_and(|it| it.successors.is_empty());
        Ok(end + usize::from(is_last && exits == [end] && (start + 1..end).any(ends_inner_loop)))
    }
}
