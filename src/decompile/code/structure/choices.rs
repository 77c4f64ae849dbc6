//! Where an `if` and a `switch` end.

use std::ops::Range;

use super::{Breakable, Nester, Span};
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;

impl<'a> Nester<'a, '_> {
    pub(super) fn add_if(
        &mut self,
        block: usize,
        mut choice: Statement<'a>,
        span: Span,
        body: &mut Body<'a>,
    ) -> Result<usize> {
        let [mut near, mut far] = [0, 1].map(|side| self.blocks.all[block].successors[side]);
        let (start, next) = (block + 1, span.after(block + 1));
        let mut negate = || choice.expressions[0].replace_with(Expression::negated);
        let is_reversed = far == next && near != next;
        if is_reversed {
            (near, far) = (far, near);
        }
        let end = if (start..span.end).contains(&far) { far } else { span.end };
        let encloses = near == start
            && start < end
            && span.after(end) == far
            && self.entries[start].0 == block
            && self.first_open(start + 1..end, start)? == end;
        if encloses == is_reversed {
            negate();
        }
        if !encloses {
            body.push(choice.with_bodies([
                self.jump(block, far, Some(near).filter(|_| near == next)),
                Vec::new(),
            ]));
            body.extend(self.jump(block, near, Some(next)));
            return Ok(start);
        }
        let else_end = self.else_end(start..end, span)?;
        let follow = span.after(else_end);
        let bodies = [
            self.body(start, Span { end, follow })?,
            self.body(end, Span { end: else_end, follow })?,
        ];
        body.push(choice.with_bodies(bodies));
        Ok(else_end)
    }

    /// The blocks after the first branch of an `if` are its `else`, if that branch jumps over them.
    fn else_end(&self, then: Range<usize>, span: Span) -> Result<usize> {
        let (start, test) = (then.end, then.start - 1);
        let is_entered_by_test = start < span.end
            && self.entries[start].0 == test
            && then.clone().all(|it| self.blocks.targets(it).all(|it| it != start));
        if !is_entered_by_test {
            return Ok(start);
        }
        self.task.budget.charge(then.len())?;
        let end = self.first_open(start + 1..span.end, start)?;
        let follow = span.after(end);
        let is_mere_break = then.len() == 1
            && self.blocks.all[then.start].is_jump()
            && self.breaking_to(follow).is_some();
        let jumps_over =
            then.into_iter().any(|it| self.blocks.all[it].successors.contains(&follow));
        Ok(if jumps_over && !is_mere_break { end } else { start })
    }

    pub(super) fn add_switch(
        &mut self,
        block: usize,
        labels: Vec<Vec<CaseLabel<'a>>>,
        selector: Vec<Expression<'a>>,
        span: Span,
        body: &mut Body<'a>,
    ) -> Result<usize> {
        let mut cases: Vec<_> =
            self.blocks.all[block].successors.iter().copied().zip(labels).collect();
        cases.sort_by_key(|case| case.0);
        cases.dedup_by(|later, earlier| {
            later.0 == earlier.0 && {
                earlier.1.append(&mut later.1);
                true
            }
        });
        let end = self.switch_end(block, &cases, span)?;
        let (label, follow) = (self.label(block, false), span.after(end));
        self.breakables.push(Breakable { label, start: None, follow });
        let (inside, outside): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|case| (block + 1..end).contains(&case.0));
        let (mut labels, mut bodies) = (Vec::new(), Vec::new());
        for (target, group) in
            outside.into_iter().filter(|case| case.0 != follow || case.1 != [CaseLabel::Default])
        {
            labels.push(group);
            bodies.push(self.jump(block, target, None));
        }
        for (position, (start, group)) in inside.iter().enumerate() {
            labels.push(group.clone());
            bodies.push(match inside.get(position + 1) {
                Some(&(next, _)) => self.closed_body(*start, Span { end: next, follow: next })?,
                None => self.body(*start, Span { end, follow })?,
            });
        }
        self.breakables.pop();
        body.push(Statement::new(Form::Switch(label, labels), selector).with_bodies(bodies));
        Ok(end)
    }

    /// A case can be entered only from the `switch`, and from the case before it.
    fn switch_end(
        &self,
        block: usize,
        cases: &[(usize, Vec<CaseLabel>)],
        span: Span,
    ) -> Result<usize> {
        let starts: Vec<_> =
            cases.iter().filter(|case| (block + 1..span.end).contains(&case.0)).collect();
        let (mut end, mut jumped_to) = (block + 1, Vec::new());
        for (position, case) in starts.iter().enumerate() {
            let (start, labels) = (case.0, &case.1);
            let limit = starts.get(position + 1).map_or(span.end, |next| next.0);
            let previous = position.checked_sub(1).map_or(start, |it| starts[it].0);
            self.task.budget.charge(jumped_to.len() / 8)?;
            let is_open =
                start != end || self.entries[start].0 < block || jumped_to.contains(&start);
            jumped_to.extend(
                (previous..start).flat_map(|it| self.blocks.targets(it)).filter(|&it| it > start),
            );
            jumped_to.dedup();
            // Without a `default`, the code after the `switch` looks like one.
            let is_after =
                limit == span.end && labels[..] == [CaseLabel::Default] && jumped_to.is_empty();
            if is_open || is_after && !self.is_jumped_over(block + 1..start, span) {
                break;
            }
            end = self.first_open(start + 1..limit, start)?;
        }
        Ok(end)
    }

    fn is_jumped_over(&self, cases: Range<usize>, span: Span) -> bool {
        cases.into_iter().any(|it| self.blocks.all[it].successors.contains(&span.follow))
    }
}
