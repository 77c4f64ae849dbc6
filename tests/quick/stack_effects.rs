//! The stack effects and the flow in the opcode table, against javac and the JVM's verifier.

use std::collections::{BTreeMap, HashSet};

use jarfs::classfile::Class;
use jarfs::classfile::attribute::{Attributes, Body};
use jarfs::classfile::code::Code;
use jarfs::classfile::frame::{VerificationType, with_offsets};
use jarfs::classfile::instruction::Operand;
use jarfs::classfile::opcode::{Flow, Opcode};
use jarfs::classfile::stack::{StackChange, ValueKind};

use crate::support::class_file::{ClassFile, RETURN};
use crate::support::models::{classes_of_module, encoded};
use crate::support::{Scratch, assert_has};

/// The kind in each slot of the stack, so a `long` is in it twice.
type Stack = Vec<ValueKind>;

fn slots(kinds: impl IntoIterator<Item = ValueKind>) -> Stack {
    kinds.into_iter().flat_map(|kind| std::iter::repeat_n(kind, kind.slots())).collect()
}

fn apply(change: StackChange, stack: &mut Stack, opcode: Opcode) {
    match change {
        StackChange::Shuffle { pops, pushes } => {
            let popped = stack.split_off(stack.len() - usize::from(pops));
            stack.extend(pushes.iter().map(|&slot| popped[usize::from(slot)]));
        }
        StackChange::Values { pops, pushes } => {
            let expected = slots(pops);
            let popped = stack.split_off(stack.len() - expected.len());
            let saves_address =
                opcode.mnemonic() == "astore" && popped == [ValueKind::ReturnAddress];
            assert!(popped == expected || saves_address, "{opcode:?} finds {popped:?}");
            stack.extend(slots(pushes));
        }
    }
}

/// The stack before each instruction. Checks that all paths agree, and that they reach all code.
fn stacks_by_offset(class: &Class, code: &Code) -> BTreeMap<u16, Stack> {
    let instructions = &code.bytecode.instructions;
    let handlers = code.exception_table.iter();
    let mut pending: Vec<_> =
        handlers.map(|handler| (handler.handler_pc, vec![ValueKind::Reference])).collect();
    pending.push((0, Stack::new()));
    let mut stacks = BTreeMap::new();
    while let Some((offset, before)) = pending.pop() {
        if let Some(known) = stacks.insert(offset, before.clone()) {
            assert_eq!(known, before, "at {offset} in {}", class.name().escape_ascii());
            continue;
        }
        let position = instructions.binary_search_by_key(&offset, |other| other.at).unwrap();
        let (instruction, mut after) = (instructions[position], before.clone());
        apply(instruction.stack_change(&class.pool).unwrap(), &mut after, instruction.opcode);
        let next = || instructions[position + 1].at;
        match (instruction.opcode.flow(), instruction.operand) {
            (Flow::Next, _) => pending.push((next(), after)),
            (Flow::Goto, Operand::Target(target)) => pending.push((target, after)),
            (Flow::Branch, Operand::Target(target)) => {
                pending.extend([(next(), after.clone()), (target, after)]);
            }
            (Flow::Jsr, Operand::Target(target)) => {
                pending.extend([(next(), before), (target, after)]);
            }
            (Flow::Switch, Operand::Switch(switch)) => {
                let switch = &code.bytecode.switches[usize::from(switch)];
                let targets = switch.cases.iter().map(|case| case.1).chain([switch.default]);
                pending.extend(targets.map(|target| (target, after.clone())));
            }
            (Flow::Return | Flow::Throw | Flow::Ret, _) => {}
            _ => panic!("{instruction:?} has no target"),
        }
    }
    assert_eq!(stacks.len(), instructions.len(), "in {}", class.name().escape_ascii());
    stacks
}

fn max_stack(stacks: &BTreeMap<u16, Stack>) -> u16 {
    stacks.values().map(Vec::len).max().unwrap() as u16
}

fn assert_agrees_with_frames(code: &Code, stacks: &BTreeMap<u16, Stack>) {
    let kind = |entry: &VerificationType| match entry {
        VerificationType::Integer => ValueKind::Int,
        VerificationType::Long => ValueKind::Long,
        VerificationType::Float => ValueKind::Float,
        VerificationType::Double => ValueKind::Double,
        _ => ValueKind::Reference,
    };
    for attribute in &code.attributes {
        let Body::StackMapTable(frames) = &attribute.body else { continue };
        for (offset, frame) in with_offsets(frames) {
            assert_eq!(stacks[&(offset as u16)], slots(frame.stack.iter().map(kind)));
        }
    }
}

/// A method with the instructions that javac emits rarely or never. Each value is used by its kind.
fn class_with_rare_opcodes() -> Class {
    let mut class = ClassFile::new("A");
    #[rustfmt::skip]
    class.add_code("f", &[
        0x00,                               // nop
        0x03, 0x0b, 0x5f, 0x3b, 0x43,       // int, float; swap; istore_0, fstore_0
        0x09, 0x0e, 0x5e, 0x47, 0x3f, 0x47, // long, double; dup2_x2; dstore_0, lstore_0, dstore_0
        0x09, 0x0b, 0x5b, 0x43, 0x3f, 0x43, // long, float; dup_x2; fstore_0, lstore_0, fstore_0
        0x0b, 0x0b, 0x72, 0x44,             // float, float; frem; fstore_1
        0x0e, 0x0e, 0x73, 0x47,             // double, double; drem; dstore_0
        0xa8, 0, 13,                        // jsr
        0xc9, 0, 0, 0, 10,                  // jsr_w
        0xc8, 0, 0, 0, 10,                  // goto_w
        0x4b, 0xc4, 0xa9, 0, 0,             // astore_0, wide ret 0
        RETURN,
    ], &[]);
    Class::decode(&class.bytes()).unwrap()
}

#[test]
fn the_table_gives_the_frames_and_stack_sizes_that_javac_records() {
    let (mut seen, mut methods, mut different) = (HashSet::from([Opcode::Wide]), 0, Vec::new());
    for class in classes_of_module("java.base") {
        for method in &class.methods {
            let Some(code) = method.attributes.code() else { continue };
            let stacks = stacks_by_offset(&class, code);
            assert_agrees_with_frames(code, &stacks);
            if max_stack(&stacks) != code.max_stack {
                let name = [class.name(), class.pool.utf8(method.name)].join(&b'.');
                different.push((String::from_utf8(name), max_stack(&stacks), code.max_stack));
            }
            seen.extend(code.bytecode.instructions.iter().map(|instruction| instruction.opcode));
            methods += 1;
        }
    }
    assert!(methods > 40_000);
    assert_eq!(different, []);

    let rare = class_with_rare_opcodes();
    let rare = &rare.methods[0].attributes.code().unwrap().bytecode.instructions;
    seen.extend(rare.iter().map(|instruction| instruction.opcode));
    let untested = (0..=u8::MAX).filter_map(Opcode::new).filter(|opcode| !seen.contains(opcode));
    assert_eq!(untested.collect::<Vec<_>>(), []);
}

#[test]
fn the_verifier_needs_exactly_the_stack_that_the_table_gives_for_rare_opcodes() {
    let (scratch, mut class) = (Scratch::new(), class_with_rare_opcodes());
    let needed = max_stack(&stacks_by_offset(&class, class.methods[0].attributes.code().unwrap()));
    let mut verify_with = |max_stack| {
        let Body::Code(code) = &mut class.methods[0].attributes[0].body else { unreachable!() };
        code.max_stack = max_stack;
        scratch.write("classes/A.class", encoded(&class));
        scratch.run("java $PROJECT/tests/fixtures/Verify.java classes")
    };
    assert_eq!(verify_with(needed).out, "1");
    assert_has(&verify_with(needed - 1).err, "VerifyError");
}
