//! Where an `if` and a `switch` end.

use std::ops::Range;

use super::{Breakable, Nester, Span};
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;

/// Other compilers jump straight out for `if (…) break;` too, which reads better than a long or deeply
/// nested `if` before the `break`.
const GUARDED_BLOCKS: usize = 12;
const GUARDED_DEPTH: usize = 10;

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
        let guarded = if encloses || near != start || is_reversed {
            None
        } else {
            self.guarded_end(block, far, span, body)?
        };
        if (encloses || guarded.is_some()) == is_reversed {
            negate();
        }
        if let Some(end) = guarded {
            let after = span.after(end);
            let goes_on = (start..end).any(|it| self.blocks.all[it].successors.contains(&after));
            let then = self.body(start, Span { end, follow: if goes_on { after } else { far } })?;
            let mut jump = self.jump(block, far, None);
            body.push(
                choice.with_bodies([
                    then,
                    if goes_on { std::mem::take(&mut jump) } else { Vec::new() },
                ]),
            );
            body.extend(jump);
            return Ok(end);
        }
        if !encloses {
            body.push(
                choice.with_bodies([
                    self.jump(block, far, (near == next).then_some(near)),
                    Vec::new(),
                ]),
            );
            body.extend(self.jump(block, near, Some(next)));
            return Ok(start);
        }
        let else_end = self.else_end(start..end, span)?;
        let follow = span.after(else_end);
        let mut bodies = [
            self.body(start, Span { end, follow })?,
            self.body(end, Span { end: else_end, follow })?,
        ];
        // The code for a record pattern ends in a jump, which looks like an empty branch.
        if bodies[0].is_empty()
            && choice.expressions[0].contains(&mut |it| matches!(it.kind, Kind::Match(_)))
        {
            choice.expressions[0].replace_with(Expression::negated);
            bodies.reverse();
        }
        body.push(choice.with_bodies(bodies));
        Ok(else_end)
    }

    /// Where a `break` or a `continue` follows an `if`, javac lets the test jump straight to its target,
    /// `far`. This gives the end of the blocks that the test then guards.
    fn guarded_end(
        &self,
        test: usize,
        far: usize,
        span: Span,
        before: &Body<'a>,
    ) -> Result<Option<usize>> {
        let start = test + 1;
        let is_loop_test =
            before.is_empty() && self.breakables.last().is_some_and(|it| it.start == Some(test));
        if is_loop_test
            || start >= span.end
            || self.entries[start].0 != test
            || self.depth > GUARDED_DEPTH
            || self.breaking_to(far).is_none()
            || self.blocks.all[start].is_jump()
        {
            return Ok(None);
        }
        let end = self.first_open(start + 1..span.end, start)?;
        Ok(Some(end).filter(|end| end - start <= GUARDED_BLOCKS))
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
        let successors = self.blocks.all[block].successors.clone();
        let is_enhanced = labels.iter().flatten().any(CaseLabel::is_enhanced);
        let has_patterns =
            labels.iter().flatten().any(|it| matches!(it, CaseLabel::Pattern { .. }));
        let original = if has_patterns { labels.clone() } else { Vec::new() };
        let mut cases: Vec<_> = successors.into_iter().zip(labels).collect();
        cases.sort_by_key(|case| case.0);
        cases.dedup_by(|later, earlier| {
            later.0 == earlier.0 && !has_patterns && {
                earlier.1.append(&mut later.1);
                true
            }
        });
        let end = self.switch_end(block, &cases, span)?;
        let (label, follow) = (self.label(block, 0), span.after(end));
        self.breakables.push(Breakable { label, start: None, follow });
        let (inside, outside): (Vec<_>, Vec<_>) =
            cases.into_iter().partition(|case| (block + 1..end).contains(&case.0));
        let (mut labels, mut bodies) = (Vec::new(), Vec::new());
        let is_needed = |case: &(usize, Vec<CaseLabel>)| {
            is_enhanced || case.0 != follow || case.1 != [CaseLabel::Default]
        };
        let outside: Vec<_> = outside
            .into_iter()
            .filter(is_needed)
            .map(|(target, group)| (group, self.jump(block, target, None)))
            .collect();
        for (position, (start, group)) in inside.iter().enumerate() {
            labels.push(group.clone());
            bodies.push(match inside.get(position + 1) {
                Some(&(next, _)) => self.closed_body(*start, Span { end: next, follow: next })?,
                None => self.body(*start, Span { end, follow })?,
            });
        }
        self.breakables.pop();
        if let Some(last) = bodies
            .last_mut()
            .filter(|it| (has_patterns || !outside.is_empty()) && completes_normally(it))
        {
            last.push(Statement::new(Form::Break(label), []));
        }
        // A case that only leaves comes last, where it is usually written.
        outside.into_iter().for_each(|(group, jump)| {
            labels.push(group);
            bodies.push(jump)
        });
        if has_patterns {
            self.task.budget.charge(labels.len() * labels.len() / 4)?;
            bodies = in_order_of(&original, &labels, bodies).ok_or(Failure::UnknownPattern)?;
            labels = original;
        }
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

/// Patterns are tried in the order in which they are written, so the bodies must get that order again.
fn in_order_of<'a>(
    wanted: &[Vec<CaseLabel<'a>>],
    labels: &[Vec<CaseLabel<'a>>],
    bodies: Vec<Body<'a>>,
) -> Option<Vec<Body<'a>>> {
    let mut cases: Vec<_> = labels.iter().zip(bodies).collect();
    let take = |group| {
        Some(cases.remove(cases.iter().position(|it| it.0 == group)?).1)
            .filter(|it| !completes_normally(it))
    };
    wanted.iter().map(take).collect()
}
