//! The types that the analysis finds, against javac's frames and the JVM's verifier.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use jarfs::analysis::{Analysis, Error, Method, Type};
use jarfs::classfile::Class;
use jarfs::classfile::attribute::{Attributes, Body};
use jarfs::classfile::code::{Code, Handler};
use jarfs::classfile::descriptor::{Element, FieldType};
use jarfs::classfile::pool::Index;
use proptest::prelude::*;

use crate::support::Scratch;
use crate::support::class_file::{ClassFile, RETURN, u2s};
use crate::support::models::{classes_of_module, encoded};

fn methods(class: &Class) -> impl Iterator<Item = Method<'_>> {
    let members = class.methods.iter();
    members
        .filter_map(move |member| Some(Method { class, member, code: member.attributes.code()? }))
}

struct Hierarchy<'a>(HashMap<&'a [u8], &'a Class>);

impl Hierarchy<'_> {
    /// Like the verifier, this lets anything pass for an interface.
    fn admits(&self, class: &[u8], used_as: &[u8]) -> bool {
        let superclass = |class: &&Class| self.0.get(class.pool.name(class.super_class)).copied();
        let mut chain = std::iter::successors(Some(self.0[class]), superclass);
        self.0[used_as].access_flags & 0x0200 != 0 || chain.any(|class| class.name() == used_as)
    }

    fn fits(&self, inferred: &Type, stated: &Type) -> bool {
        let (Some(all), Type::Reference(stated)) = (inferred.references(), stated) else {
            return inferred == stated || *stated == Type::Top;
        };
        all.iter().all(|one: &FieldType| match (one.element, stated.element) {
            (Element::Class(class), Element::Class(used_as))
                if one.dimensions == stated.dimensions =>
            {
                self.admits(class, used_as)
            }
            _ => one == stated || one.dimensions > stated.dimensions,
        })
    }
}

#[test]
fn inference_finds_types_that_fit_every_frame_of_javac() {
    let classes: Vec<_> = classes_of_module("java.base").collect();
    let hierarchy = Hierarchy(classes.iter().map(|class| (class.name(), class)).collect());
    let (mut frames, mut assumptions) = (0, 0);
    for method in classes.iter().flat_map(methods) {
        let name = [method.class.name(), method.class.pool.utf8(method.member.name)].join(&b'.');
        let name = name.escape_ascii();
        let [stated, inferred] = [Analysis::of(method), Analysis::inferred(method)]
            .map(|analysis| analysis.unwrap_or_else(|error| panic!("{name}: {error}")));
        for (block, stated) in stated.flow.blocks.iter().zip(&stated.entry_frames) {
            let position = inferred.flow.block_at(block.offset);
            // javac may state a frame where no jump leads, and there only the stack map has a block.
            if inferred.flow.blocks.get(position).is_none_or(|other| other.offset != block.offset) {
                continue;
            }
            let (stated, inferred) = (stated.as_ref().unwrap(), &inferred.entry_frames[position]);
            let inferred = inferred.as_ref().unwrap();
            assert_eq!(inferred.stack().len(), stated.stack().len(), "{name}");
            let locals = (0..method.code.max_locals.into())
                .map(|slot| (inferred.locals.get(slot), stated.locals.get(slot)));
            for (inferred, stated) in locals.chain(inferred.stack().iter().zip(stated.stack())) {
                let fits = hierarchy.fits(inferred, stated);
                assert!(fits, "{name} at {}: {inferred:?} is no {stated:?}", block.offset);
            }
            frames += 1;
        }
        for assumption in stated.assumptions.iter().chain(&inferred.assumptions) {
            assert!(hierarchy.admits(assumption.class, assumption.used_as), "{name}");
            assumptions += 1;
        }
    }
    assert!(frames > 100_000 && assumptions > 10_000, "{frames} and {assumptions}");
}

/// A class of Java 5 with `static void f()`, which has 400 locals and a stack of four.
fn class_with(name: &str, code: &[u8]) -> Class {
    let mut class = ClassFile::new(name);
    class.add_code("f", code, &[]);
    Class::decode(&class.bytes()).unwrap()
}

fn code_of(class: &mut Class) -> &mut Code {
    let Body::Code(code) = &mut class.methods[0].attributes[0].body else { unreachable!() };
    code
}

fn analyse(class: &Class) -> Result<Analysis<'_>, Error> {
    Analysis::of(methods(class).next().unwrap())
}

#[test]
fn a_local_that_a_subroutine_leaves_alone_keeps_the_type_of_each_caller() {
    #[rustfmt::skip]
    let class = class_with("A", &[
        0x03, 0x3b, 0xa8, 0, 11, // 0: an int in local 0; jsr 13
        0x0b, 0x43, 0xa8, 0, 6,  // 5: a float in local 0; jsr 13
        0x00, 0x00, RETURN,      // 10
        0x4c, 0x09, 0x41,        // 13: astore_1; a long in local 2
        0xa9, 1,                 // 16: ret 1
    ]);
    let mut locals = HashMap::new();
    let analysis = analyse(&class).unwrap();
    let walked = analysis.for_each_instruction(|instruction, frame| {
        locals.insert(instruction.at, [0, 2].map(|slot| frame.locals.get(slot).clone()));
    });
    walked.unwrap();
    assert_eq!(locals[&5], [Type::Int, Type::Long]);
    assert_eq!(locals[&10], [Type::Float, Type::Long]);
    assert_eq!(locals[&16], [Type::Top, Type::Long]);
}

#[test]
fn code_is_refused_exactly_if_the_verifier_refuses_it() {
    #[rustfmt::skip]
    let cases: [(&str, &[u8]); 22] = [
        ("Returns", &[RETURN]),
        ("RunsOffTheEnd", &[0x00]),
        ("PopsNothing", &[0x57, RETURN]),
        ("Overflows", &[0x09, 0x09, 0x03, RETURN]),
        ("SplitsALong", &[0x09, 0x5f, RETURN]),
        ("CopiesALong", &[0x09, 0x5c, RETURN]),
        ("ReadsAnUnsetLocal", &[0x1a, RETURN]),
        ("ReadsHalfALong", &[0x09, 0x3f, 0x03, 0x3c, 0x1e, RETURN]),
        ("ReturnsAValue", &[0x03, 0xac]),
        ("MeetsWithTwoStacks", &[0x03, 0x99, 0, 4, 0x03, RETURN]),
        ("MeetsWithTwoLocals", &[0x03, 0x3b, 0x1a, 0x99, 0, 5, 0x0b, 0x43, RETURN]),
        ("ReadsAMergedLocal", &[0x03, 0x3b, 0x1a, 0x99, 0, 5, 0x0b, 0x43, 0x1a, RETURN]),
        ("JumpsIntoAnInstruction", &[0xa7, 0, 4, 0x10, RETURN, RETURN]),
        ("HasBadDeadCode", &[RETURN, 0x57, RETURN]),
        ("LoadsFromItsArray", &[0x04, 0xbc, 4, 0x03, 0x33, RETURN]),
        ("LoadsFromAnotherArray", &[0x04, 0xbc, 10, 0x03, 0x33, RETURN]),
        ("ThrowsAnArray", &[0x04, 0xbc, 10, 0xbf]),
        ("ThrowsNull", &[0x01, 0xbf]),
        ("CastsANewObject", &[0xbb, 0, 4, 0xc0, 0, 4, RETURN]),
        ("Recurses", &[0xa8, 0, 3, 0x4b, 0xa8, 0xff, 0xff, RETURN]),
        ("ReturnsTwice", &[0xa8, 0, 5, 0xa9, 0, 0x4b, 0xa9, 0]),
        ("LeavesTwoSubroutines", &[0xa8, 0, 4, RETURN, 0x4b, 0xa8, 0, 4, 0x57, 0x4c, 0xa9, 0]),
    ];
    let scratch = Scratch::new();
    scratch.sh("javac -d . $PROJECT/tests/fixtures/Verify.java");
    for (name, code) in cases {
        let class = class_with(name, code);
        scratch.write(&format!("{name}/{name}.class"), encoded(&class));
        let ran = scratch.run(&format!("java Verify {name}"));
        assert!(ran.status == 0 || ran.err.contains("VerifyError"), "{name}: {}", ran.err);
        assert_eq!(analyse(&class).is_ok(), ran.status == 0, "{name}: {}", ran.err);
    }
}

/// Each of `count` steps stores to a local of its own, and then branches.
fn many_locals_and_blocks(count: u16) -> Class {
    let step = |slot| [&[0x03, 0xc4, 0x36], &u2s(&[slot])[..], &[0x03, 0x99, 0, 4, 0x00]].concat();
    let code: Vec<u8> = (0..count).flat_map(step).chain([RETURN]).collect();
    let mut class = class_with("A", &code);
    code_of(&mut class).max_locals = count;
    class
}

#[test]
fn a_method_of_64_kb_is_analysed_or_refused_at_once() {
    let start = Instant::now();
    let mut class = many_locals_and_blocks(6500);
    assert_eq!(analyse(&class).unwrap().flow.blocks.len(), 13_001);

    let handler = Handler { start_pc: 0, end_pc: 65_000, handler_pc: 65_000, catch_type: Index(0) };
    code_of(&mut class).exception_table = vec![handler; 60_000];
    assert_eq!(analyse(&class).err(), Some(Error::TooComplex));
    assert!(start.elapsed() < Duration::from_secs(20));
}

proptest! {
    /// The opcodes are constants, locals, shuffles, jumps and subroutines, which often fit together.
    #[test]
    fn no_code_makes_the_analysis_panic(
        steps in prop::collection::vec((0..12usize, 0..12i16), 1..12),
        major_version in 49..52u16,
    ) {
        let instruction = |(position, (choice, target)): (i16, (usize, i16))| {
            let [high, low] = (3 * (target % steps.len() as i16 - position)).to_be_bytes();
            [
                [0x03, 0x09, 0x01], [0x03, 0x3b, 0], [0x09, 0x3f, 0], [0x4b, 0, 0], [0x4c, 0, 0],
                [0x5b, 0x58, 0], [0xa9, 0, 0], [0xa9, 1, 0], [RETURN, 0, 0],
                [0x99, high, low], [0xa7, high, low], [0xa8, high, low],
            ][choice]
        };
        let code: Vec<u8> = (0..).zip(steps.iter().copied()).flat_map(instruction).collect();
        let mut class = class_with("A", &code);
        class.major_version = major_version;
        if let Ok(analysis) = analyse(&class) {
            prop_assert_eq!(analysis.for_each_instruction(|_, _| {}), Ok(()));
        }
    }
}
