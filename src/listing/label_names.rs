//! Names for the labels of the diff view that stay the same when other code changes.
//!
//! A label is named after a little of what points at it: the kind of jump and the instruction beside
//! it. Labels that agree in that are counted, so a new one renames only later ones of its own kind.
//! More context would rename fewer that way, but far more whenever that context is edited.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use crate::classfile::code::Code;
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::Opcode;
use crate::classfile::pool::Pool;

/// All names have at least four digits, which shows that they are no sequence.
const FIRST_NAME: u32 = 1000;

/// The offset and name of each label, in the order of the code. No two are equal, so a jump that changes its
/// target always shows. `start_of` gives the start of the instruction that holds an offset.
pub fn stable_names(code: &Code, pool: &Pool, start_of: impl Fn(u16) -> u32) -> Vec<(u32, u32)> {
    let mut kinds = kinds_of_labels(code, pool, start_of);
    // Of all that point at one label, the first counts.
    kinds.sort_by_key(|(start, _)| *start);
    kinds.dedup_by_key(|(start, _)| *start);
    // With at most half of the names in use, a free one is found in two tries on average.
    let choices = if kinds.len() < 4500 { 9000 } else { 900_000 };
    let (mut counts, mut taken) =
        (HashMap::with_capacity(kinds.len()), HashSet::with_capacity(kinds.len()));
    let name = |(start, kind): (u32, u32)| {
        let tries = counts.entry(kind).or_insert(0);
        loop {
            *tries += 1;
            let name = FIRST_NAME + scatter(kind, *tries) % choices;
            if taken.insert(name) {
                return (start, name);
            }
        }
    };
    kinds.into_iter().map(name).collect()
}

/// A hash for each thing that points at an instruction, with that instruction's start. A `goto`
/// says least about a label, so those come last.
fn kinds_of_labels(code: &Code, pool: &Pool, start_of: impl Fn(u16) -> u32) -> Vec<(u32, u32)> {
    let instructions = &code.bytecode.instructions;
    let mnemonic = |position: usize| {
        instructions
            .get(position)
            .map_or("", |instruction| instruction.opcode.mnemonic())
            .as_bytes()
    };
    let (mut kinds, mut of_gotos) = (Vec::new(), Vec::new());
    for (position, &Instruction { at, opcode, operand, .. }) in instructions.iter().enumerate() {
        match operand {
            Operand::Target(target) => {
                let is_goto = opcode.mnemonic() == Opcode::Goto.mnemonic();
                let neighbour = match is_goto {
                    true => instructions.partition_point(|it| u32::from(it.at) < start_of(target)),
                    false => position.wrapping_sub(1),
                };
                let kind =
                    hash(&[mnemonic(position), mnemonic(neighbour), &[u8::from(target <= at)]]);
                if is_goto { &mut of_gotos } else { &mut kinds }.push((start_of(target), kind));
            }
            Operand::Switch(number) => {
                let switch = &code.bytecode.switches[usize::from(number)];
                kinds.push((start_of(switch.default), hash(&[b"default"])));
                kinds.extend(
                    switch
                        .cases
                        .iter()
                        .map(|&(key, target)| (start_of(target), hash(&[&key.to_be_bytes()]))),
                );
            }
            _ => {}
        }
    }
    for row in &code.exception_table {
        // The end of a long name tells as much as all of it, in bounded time.
        let caught = pool.name(row.catch_type).rchunks(64).next().unwrap_or_default();
        for (offset, column) in [row.start_pc, row.end_pc, row.handler_pc].into_iter().zip(0u8..) {
            kinds.push((start_of(offset), hash(&[caught, &[column]])));
        }
    }
    kinds.extend(of_gotos);
    kinds
}

/// It must give the same in every run and every release, which the standard hasher does not.
fn hash(parts: &[&[u8]]) -> u32 {
    parts.iter().flat_map(|part| part.iter()).fold(0, |hash, &byte| scatter(hash, byte.into()))
}

fn scatter(first: u32, second: u32) -> u32 {
    let mixed = (u64::from(first) << 32 | u64::from(second))
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}
