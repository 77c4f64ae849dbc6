//! A `switch` with patterns is compiled to one on the position of the first label that matches. If the
//! rest of a pattern or a guard then fails, the search starts again after that label. Cases that start
//! with the same record share one label, and a `switch` on a component then tells them apart.

use super::blocks::Blocks;
use super::fold;
use super::record_patterns::{Match, PatternReader};
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;

const UNKNOWN: Failure = Failure::UnknownPattern;

/// The labels of each case, and the block with which it goes on.
type Cases<'a> = Vec<(Vec<CaseLabel<'a>>, usize)>;

/// One `switch` on the position of a label.
struct CaseSearch<'a> {
    block: usize,
    labels: &'a [CaseLabel<'a>],
    value: Expression<'a>,
    restart: &'a Variable<'a>,
}

impl<'a> PatternReader<'a, '_> {
    pub fn restore_switches(&mut self) -> Result<()> {
        for block in 0..self.blocks.all.len() {
            let Some(search) = self.search_in(block) else { continue };
            let (first, mut selector) = self.take_selector(&search).ok_or(UNKNOWN)?;
            let allows_null = !matches!(selector.kind, Kind::NullCheck | Kind::This(_));
            if selector.kind == Kind::NullCheck {
                selector.unwrap();
            }
            let whole =
                Match::of(search.value.variable().ok_or(UNKNOWN)?, selector.java_type, block);
            let (null, mut cases) = (self.target(&search, -1)?, Vec::new());
            self.add_cases(&search, &whole, None, &mut cases)?;
            match cases.last_mut() {
                _ if !allows_null => {}
                Some((labels, target)) if *target == null && labels[..] == [CaseLabel::Default] => {
                    labels.insert(0, CaseLabel::Null)
                }
                _ => cases.insert(
                    cases.iter().position(|it| it.1 > null).unwrap_or(cases.len() - 1),
                    (vec![CaseLabel::Null], null),
                ),
            }
            let (labels, successors) = cases.into_iter().unzip();
            let own = &mut self.blocks.all[first];
            own.successors = successors;
            fold::append(
                &mut own.statements,
                Statement::new(Form::Switch(Label(0), labels), [selector]),
                self.task.budget,
            )?;
        }
        Ok(())
    }

    fn search_in(&self, block: usize) -> Option<CaseSearch<'a>> {
        let Expression { kind: Kind::CaseIndex(labels), operands, .. } =
            self.blocks.all[block].switch()?.0
        else {
            return None;
        };
        Some(CaseSearch {
            block,
            labels,
            value: operands[0].clone(),
            restart: operands[1].variable()?,
        })
    }

    fn target(&self, search: &CaseSearch<'a>, position: i32) -> Result<usize> {
        self.blocks.all[search.block].case_for(position).ok_or(UNKNOWN)
    }

    /// Takes away `value = selector; restart = 0`, and gives the block that had them.
    fn take_selector(&mut self, search: &CaseSearch<'a>) -> Option<(usize, Expression<'a>)> {
        let is_loop = self.blocks.all[search.block].statements.len() == 1;
        let first = search
            .block
            .checked_sub(is_loop.into())
            .filter(|&it| !is_loop || self.blocks.all[it].successors[..] == [search.block])?;
        let statements = &mut self.blocks.all[first].statements;
        let end = statements.len() - usize::from(!is_loop);
        let [(value, _), (restart, zero)] = [end.checked_sub(2)?, end - 1]
            .map(|it| statements[it].definition())
            .into_iter()
            .collect::<Option<Vec<_>>>()?[..]
        else {
            return None;
        };
        (search.value.variable() == Some(value)
            && restart == search.restart
            && zero.int_value() == Some(0))
        .then_some(())?;
        value.origin.set(Origin::Pattern);
        let selector = statements.drain(end - 2..end).next()?.value_mut().take();
        Some((first, selector))
    }

    /// The block that starts the search again from a position.
    fn restart_at(&self, search: &CaseSearch<'a>, position: usize) -> Result<Option<usize>> {
        self.task.budget.charge(self.blocks.all.len() / 4)?;
        Ok(self.blocks.all.iter().position(|it| {
            it.assigned_number() == Some((search.restart, position as i32))
                && self.blocks.skip_jumps(it.successors[0]) == search.block
        }))
    }

    /// `outer_failure` is where control goes if no case of a `switch` on a component matches.
    fn add_cases(
        &mut self,
        search: &CaseSearch<'a>,
        known: &Match<'a>,
        outer_failure: Option<usize>,
        cases: &mut Cases<'a>,
    ) -> Result<()> {
        let (part, count) = (known.waiting(&search.value).ok_or(UNKNOWN)?, search.labels.len());
        self.task.budget.charge(count * count / 4)?;
        let targets: Vec<_> =
            (0..=count).map(|it| self.target(search, it as i32)).collect::<Result<_>>()?;
        let (null, default, is_outermost) = (self.target(search, -1)?, targets[count], part == 0);
        let mut takes_null = is_outermost || Some(null) == outer_failure;
        let mut position = 0;
        for group in targets.chunk_by(|one, other| one == other) {
            let (labels, target) =
                (&search.labels[position..count.min(position + group.len())], group[0]);
            position += group.len();
            let failure = self.restart_at(search, position.min(count))?;
            let mut found = Match { block: target, ..known.clone() };
            let passes_null = !is_outermost && target == null;
            takes_null |= passes_null;
            match labels {
                _ if !is_outermost && Some(target) == outer_failure => continue,
                [] if self.entries[target] == 1 => {}
                [CaseLabel::Pattern { pattern, .. }] if self.entries[target] == 1 => found.test(
                    part,
                    pattern.variable.java_type.get(),
                    passes_null || target == default,
                ),
                _ if !is_outermost => return Err(UNKNOWN),
                [CaseLabel::Pattern { .. }, ..] => {
                    let entry =
                        self.skip_alternatives(search, labels, target, failure).ok_or(UNKNOWN)?;
                    self.add_case(labels.to_vec(), entry, failure, cases);
                    continue;
                }
                constants => {
                    constants
                        .iter()
                        .all(|it| !matches!(it, CaseLabel::Pattern { .. }))
                        .then_some(())
                        .ok_or(UNKNOWN)?;
                    cases.extend((!constants.is_empty()).then(|| (constants.to_vec(), target)));
                    cases.extend((position > count).then(|| (vec![CaseLabel::Default], target)));
                    continue;
                }
            }
            self.read(&mut found, failure)?;
            if let Some(inner) = self.inner_search(&found) {
                self.add_cases(&inner, &found, failure, cases)?;
            } else if is_outermost && labels.is_empty() && !found.is_bound() {
                cases.push((vec![CaseLabel::Default], target));
            } else {
                let pattern = found.pattern(self.task)?;
                self.add_case(
                    vec![CaseLabel::Pattern { pattern, has_guard: false }],
                    found.block,
                    failure,
                    cases,
                );
            }
        }
        self.blocks.all[search.block].statements.pop();
        takes_null.ok_or(UNKNOWN)
    }

    fn add_case(
        &mut self,
        labels: Vec<CaseLabel<'a>>,
        entry: usize,
        failure: Option<usize>,
        cases: &mut Cases<'a>,
    ) {
        if let Some(failure) = failure {
            let block = &mut self.blocks.all[failure];
            block.statements = vec![Statement::new(Form::NextCase(entry), [])];
            block.successors.clear();
        }
        cases.push((labels, entry));
    }

    /// The `switch` on a component that comes next, after its `restart = 0`.
    fn inner_search(&self, found: &Match<'a>) -> Option<CaseSearch<'a>> {
        let block = self.upcoming(found.block)?;
        let own = &self.blocks.all[block];
        let (restart, zero) = own.statements[0].definition()?;
        let head = match own.statements.len() {
            1 => own
                .successors
                .first()
                .copied()
                .filter(|&it| self.blocks.all[it].statements.len() == 1)?,
            count => (count == 2).then_some(block)?,
        };
        self.search_in(head).filter(|it| {
            it.restart == restart
                && zero.int_value() == Some(0)
                && found.waiting(&it.value).is_some()
        })
    }

    /// The patterns of `case A _, B _` are each tested once more. Gives the block that goes on after that.
    fn skip_alternatives(
        &mut self,
        search: &CaseSearch<'a>,
        labels: &[CaseLabel<'a>],
        first: usize,
        failure: Option<usize>,
    ) -> Option<usize> {
        let (mut block, mut body) = (first, None);
        for label in labels {
            let CaseLabel::Pattern { pattern, .. } = label else { return None };
            let own = Some(&self.blocks.all[block]).filter(|it| it.statements.len() == 1)?;
            let (test, [matched, other]) = own.tested()?;
            let matched = self.blocks.skip_jumps(matched);
            let is_same = test.kind == Kind::InstanceOf(pattern.variable.java_type.get())
                && test.operands[0] == search.value;
            (is_same && *body.get_or_insert(matched) == matched).then_some(())?;
            block = self.blocks.skip_jumps(other);
        }
        (Some(block) == failure && self.entries[first] == 1).then_some(())?;
        self.pass(first, body?);
        Some(first)
    }
}

/// Moves each guard into its `switch`, now that it is one condition.
pub fn take_guards(blocks: &mut Blocks) {
    for block in 0..blocks.all.len() {
        let has_patterns =
            |labels: &[Vec<CaseLabel>]| labels.iter().flatten().any(CaseLabel::is_enhanced);
        if !blocks.all[block].switch().is_some_and(|it| has_patterns(it.1)) {
            continue;
        }
        for (case, entry) in blocks.all[block].successors.clone().into_iter().enumerate() {
            let test = blocks.skip_jumps(entry);
            let fails = |&side: &usize| {
                let next = &blocks.all[blocks.skip_jumps(blocks.all[test].successors[side])];
                next.statements.first().is_some_and(|it| it.form == Form::NextCase(entry))
            };
            let is_test = blocks.all[test].is_branch() && blocks.all[test].statements.len() == 1;
            let Some(side) = (0..2).filter(|_| is_test).find(fails) else { continue };
            let condition = blocks.all[test].statements.remove(0).expressions[0].take();
            blocks.all[test].successors.remove(side);
            if let Some(Statement { form: Form::Switch(_, labels), expressions, .. }) =
                blocks.all[block].statements.last_mut()
                && let Some(CaseLabel::Pattern { has_guard, .. }) = labels[case].last_mut()
            {
                *has_guard = true;
                expressions.push(if side == 0 { condition.negated() } else { condition });
            }
        }
    }
}
