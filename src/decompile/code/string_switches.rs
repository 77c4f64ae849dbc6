//! A `switch` on a string is compiled to one on its hash code, whose cases call `equals`. javac lets
//! those choose a number for a second `switch`, where other compilers jump straight to the code.

use foldhash::HashSet;

use super::blocks::Blocks;
use super::{Task, fold};
use crate::classfile::mutf8::{self, Unit};
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;

/// Each label, with the block to which it leads.
type Cases<'a> = Vec<(CaseLabel<'a>, usize)>;

pub fn restore<'a>(blocks: &mut Blocks<'a>, task: &Task<'a, '_>) -> Result<()> {
    if task.method.class.major_version < versions::STRING_SWITCHES {
        return Ok(());
    }
    for block in 0..blocks.all.len() {
        let Some((string, mut cases)) = compared_strings(blocks, block) else { continue };
        task.budget.charge(cases.len() * cases.len() / 16)?;
        string.forget(0, cases.len() as u32 - 1);
        let mut selector = blocks.all[block]
            .statements
            .pop()
            .map_or_else(Expression::null, |mut it| it.expressions[0].operands[0].take());
        let mut home = block;
        if let Some((first, through)) = second_switch(blocks, block, string, &cases, task) {
            (home, cases) = (first, through);
        }
        cases.sort_by_key(|case| case.1);
        let groups = || cases.chunk_by(|one, other| one.1 == other.1);
        let labels = groups().map(|group| group.iter().map(|it| it.0).collect()).collect();
        let own = &mut blocks.all[home];
        own.successors = groups().map(|group| group[0].1).collect();
        if selector.written_variable().is_some_and(|it| it.has_uses(1, 0)) {
            selector = selector.operands[1].take();
        }
        fold::release_slot(&own.statements, string);
        let switch = Statement::new(Form::Switch(Label(0), labels), [selector]);
        fold::append(&mut own.statements, switch, task.budget)?;
    }
    Ok(())
}

/// The variable on whose hash code a block switches, and where each string leads. The default is last.
fn compared_strings<'a>(
    blocks: &Blocks<'a>,
    block: usize,
) -> Option<(&'a Variable<'a>, Cases<'a>)> {
    let is_call = |it: &Expression, name| matches!(it.kind, Kind::Call(method, Dispatch::Virtual) if method.is(b"java/lang/String", name));
    let (selector, labels) = blocks.all[block].switch().filter(|it| is_call(it.0, b"hashCode"))?;
    let string = selector.operands[0].variable().or(selector.operands[0].written_variable())?;
    let groups = || labels.iter().zip(&blocks.all[block].successors);
    let default = *groups().find(|it| it.0.contains(&CaseLabel::Default))?.1;
    let (mut cases, mut seen) = (Vec::new(), HashSet::default());
    for (hashes, &first) in groups() {
        let mut next = blocks.skip_jumps(first);
        while next != blocks.skip_jumps(default) {
            let test = Some(&blocks.all[next]).filter(|it| it.statements.len() == 1)?;
            let (call, [equal, other]) = test.tested().filter(|it| is_call(it.0, b"equals"))?;
            let [receiver, Expression { kind: Kind::Literal(Literal::String(text)), .. }] =
                &call.operands[..]
            else {
                return None;
            };
            let is_case = receiver.variable() == Some(string)
                && hashes.contains(&CaseLabel::Int(hash_code(text)?));
            (is_case && seen.insert(*text)).then_some(())?;
            cases.push((CaseLabel::String(text), equal));
            next = blocks.skip_jumps(other);
        }
    }
    cases.push((CaseLabel::Default, default));
    (cases.len() > 1).then_some((string, cases))
}

fn hash_code(text: &[u8]) -> Option<i32> {
    let add = |hash: i32, unit: &u16| hash.wrapping_mul(31).wrapping_add((*unit).into());
    mutf8::units(text).try_fold(0, |hash, (unit, _)| match unit {
        Unit::Char(it) => Some(it.encode_utf16(&mut [0; 2]).iter().fold(hash, add)),
        Unit::LoneSurrogate(it) => Some(add(hash, &it)),
        Unit::Invalid(_) => None,
    })
}

/// Follows the `cases` through javac's second `switch`, and takes the number for that away. Gives the
/// block in which the whole starts, which is an earlier one if it tests for `null` first.
fn second_switch<'a>(
    blocks: &mut Blocks<'a>,
    block: usize,
    string: &'a Variable<'a>,
    cases: &[(CaseLabel<'a>, usize)],
    task: &Task,
) -> Option<(usize, Cases<'a>)> {
    let (&(_, default), strings) = cases.split_last()?;
    let join = blocks.skip_jumps(default);
    let second = Some(&blocks.all[join]).filter(|it| it.statements.len() == 1)?;
    let number = second.switch()?.0.variable()?;
    let null_case = null_test(blocks, block, string)
        .filter(|_| task.method.class.major_version >= versions::PATTERN_SWITCHES);
    let first = null_case.map_or(block, |it| it.0);
    let through = |(label, setter): (CaseLabel<'a>, usize)| {
        let (variable, key) = blocks.all[setter].assigned_number()?;
        (variable == number && blocks.skip_jumps(blocks.all[setter].successors[0]) == join)
            .then_some((label, key))
    };
    let setters = strings.iter().copied().chain(null_case.map(|it| (CaseLabel::Null, it.1)));
    let mut keys: Vec<_> = setters.map(through).collect::<Option<_>>()?;
    keys.sort_by_key(|it| it.1);
    let count =
        blocks.all[first].statements.len().checked_sub(1 + usize::from(null_case.is_some()))?;
    let (variable, none) = blocks.all[first].statements[count].definition()?;
    keys.push((CaseLabel::Default, none.int_value()?));
    (variable == number && number.has_uses(keys.len() as u32, 1)).then_some(())?;
    let cases = keys
        .into_iter()
        .map(|(label, key)| Some((label, second.case_for(key)?)))
        .collect::<Option<_>>()?;
    blocks.all[first].statements.truncate(count);
    string.forget(0, null_case.is_some().into());
    Some((first, cases))
}

/// The block before this one, if that skips it for a string that is `null`, and where it then goes.
fn null_test<'a>(
    blocks: &Blocks<'a>,
    block: usize,
    string: &'a Variable<'a>,
) -> Option<(usize, usize)> {
    let before = block.checked_sub(1).filter(|_| blocks.all[block].statements.is_empty())?;
    let test =
        Some(&blocks.all[before]).filter(|it| it.is_branch() && it.successors[0] == block)?;
    let is_not_null =
        Expression::test(Operator::NotEqual, Expression::of(string), Expression::null());
    let is_sole_entry =
        blocks.all.iter().flat_map(|it| &it.successors).filter(|it| **it == block).count() == 1;
    (test.statements.last()?.expressions[0] == is_not_null && is_sole_entry)
        .then(|| (before, test.successors[1]))
}
