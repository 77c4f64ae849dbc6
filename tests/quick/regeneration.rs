//! The regenerated class: real, exact, and smaller with `--strip`.

use jarfs::classfile::Class;
use jarfs::classfile::attribute::Body;
use jarfs::classfile::opcode::Opcode;
use jarfs::classfile::pool::Constant;

use crate::support::Scratch;
use crate::support::class_file::{ClassFile, RETURN, table, u2s};
use crate::support::models::encoded;

#[test]
fn the_jvm_sees_a_changed_constant_and_a_changed_instruction() {
    let scratch = Scratch::new();
    let mut class = Class::decode(&scratch.demo_class("demo/Main")).unwrap();
    let is_greeting = |it: &Constant| matches!(*it, Constant::String { string } if class.pool.utf8(string) == b"Hello");
    let greeting = class.pool.constants.iter().position(is_greeting).unwrap();
    class.pool.constants[greeting] =
        Constant::String { string: class.pool.add_utf8(b"Good morning").unwrap() };
    for attribute in class.methods.iter_mut().flat_map(|method| &mut method.attributes) {
        if let Body::Code(code) = &mut attribute.body {
            let products =
                code.bytecode.instructions.iter_mut().filter(|it| it.opcode == Opcode::Imul);
            products.for_each(|it| it.opcode = Opcode::Iadd);
        }
    }
    scratch.write("changed/demo/Main.class", encoded(&class));
    assert_eq!(scratch.sh("java -cp demo.jar demo.Main"), "Hello, 42\n4\n3\n");
    assert_eq!(scratch.sh("java -cp changed:demo.jar demo.Main"), "Good morning, 13\n4\n3\n");
}

#[test]
fn lines_and_locals_are_stripped_apart() {
    let scratch = Scratch::new();
    for (tables, has_lines, has_locals) in
        [("lines", false, true), ("locals", true, false), ("lines,locals", false, false)]
    {
        let text = scratch.sh(&format!("jarfs cat --strip {tables} demo.jar demo.Flow"));
        assert_eq!(
            (text.contains(".line"), text.contains("LocalVariableT")),
            (has_lines, has_locals)
        );
        let javap = scratch.sh(&format!(
            "jarfs cat --strip {tables} demo.jar demo/Flow/Flow.class > F.class; javap -v F.class"
        ));
        assert_eq!(
            (javap.contains("LineNumberTable"), javap.contains("LocalVariableT")),
            (has_lines, has_locals)
        );
    }
}

#[test]
fn a_class_with_an_unknown_attribute_keeps_its_numbering() {
    let scratch = Scratch::new();
    let mut class = ClassFile::new("A");
    let lines = class.attribute("LineNumberTable", &table(&[u2s(&[0, 1])]));
    class.add_code("f", &[RETURN], &[lines]);
    let hidden = u2s(&[class.utf8("only the attribute names this")]);
    class.add_attribute("Custom", &hidden);
    scratch.write("A.class", class.bytes());
    scratch.sh("jarfs export --view classes --strip lines A.class out");
    let [before, after] =
        ["A.class", "out/A.class"].map(|it| Class::decode(&scratch.bytes(it)).unwrap());
    assert_eq!(after.pool, before.pool);
    assert!(!scratch.sh("jarfs cat out").contains(".line"));
}
