//! Bombs: each is refused by the name of its limit, in bounded memory, beside a good class.

use crate::support::class_file::{ClassFile, RETURN, load, table, u2s};
use crate::support::zip_file::{Entry, deflated, mostly_zeros, stored, zip};
use crate::support::{Scratch, assert_has, quine};

const MAGIC: &[u8] = b"\xca\xfe\xba\xbe";

/// The limit on processor time makes a bomb that goes off fail, whatever else the machine does.
#[track_caller]
fn assert_refused_in(views: &[&str], bomb: Entry, cause: &str) {
    let scratch = Scratch::new();
    scratch
        .write("a.jar", zip(&[bomb, stored("demo/Main.class", scratch.demo_class("demo/Main"))]));
    for view in views {
        let ran = scratch.run(&format!(
            "ulimit -t 10; jarfs cat --view {view} a.jar | grep -c 'class demo.Main'"
        ));
        assert_eq!((ran.status, ran.out.as_str()), (1, "1\n"), "{view}: {}", ran.err);
        assert_has(&ran.err, cause);
    }
    let errors = scratch.sh("ulimit -t 10; jarfs mount a.jar mnt; find mnt -name '*.error' -exec cat {} +; cat mnt/demo/Main/Main.header");
    assert_has(&errors, cause);
    assert_has(&errors, "class demo.Main");
    assert!(scratch.peak_memory() < 512);
}

#[track_caller]
fn assert_refused(class: &ClassFile, cause: &str) {
    assert_refused_in(&["full", "diff"], deflated("A.class", class.bytes()), cause);
}

#[test]
fn a_zip_bomb() {
    let bomb = mostly_zeros("A.class", MAGIC, 8000);
    assert_refused_in(&["full", "api"], bomb.clone(), "is past the limit of 32 MiB");
    assert_refused_in(&["full"], Entry { size: 1000, ..bomb }, "past the limit of 32 MiB");
    assert_refused_in(
        &["full"],
        mostly_zeros("a.jar", b"PK\x03\x04", 8000),
        "is past the limit of 2048 MiB",
    );
}

#[test]
fn a_zip_that_contains_itself() {
    let (scratch, quine) = (Scratch::new(), quine::zip());
    scratch.write("quine.jar", &quine);
    scratch.sh("unzip -p quine.jar | cmp - quine.jar");
    assert_refused_in(
        &["full"],
        deflated("a.jar", quine),
        "archive nesting is past the limit of 8",
    );
}

#[test]
fn a_deeply_nested_annotation() {
    let mut class = ClassFile::new("A");
    let (name, kind) = (class.utf8("value"), class.utf8("LNote;"));
    let value = [b"[\0\x01".repeat(200_000), b"[\0\0".to_vec()].concat();
    class.add_attribute(
        "RuntimeVisibleAnnotations",
        &table(&[[u2s(&[kind, 1, name]), value].concat()]),
    );
    assert_refused(&class, "annotation nesting is past the limit of 64");
}

fn loading_dynamic(arguments: &[Vec<u16>]) -> ClassFile {
    let mut class = ClassFile::new("A");
    let first = class.dynamic_constants(arguments);
    class.add_code("f", &[load(first), vec![RETURN]].concat(), &[]);
    class
}

#[test]
fn a_cyclic_constant() {
    assert_refused(
        &loading_dynamic(&[vec![1, 1], vec![0, 0]]),
        "a dynamic constant is its own argument",
    );
}

#[test]
fn a_deep_or_doubling_constant() {
    let chain = |length: u16, width| {
        Vec::from_iter((1..length).map(|next| vec![next; width]).chain([vec![]]))
    };
    assert_refused(
        &loading_dynamic(&chain(500, 1)),
        "dynamic-constant nesting is past the limit of 64",
    );
    assert_refused(&loading_dynamic(&chain(60, 2)), "the listing is past the limit of 96 MiB");
}

#[test]
fn a_listing_bomb() {
    let mut class = ClassFile::new("A");
    let string = class.string("\x01".repeat(65_000));
    (0..20).for_each(|it| class.add_code(&format!("f{it}"), &load(string).repeat(20_000), &[]));
    assert_refused(&class, "the listing is past the limit of 96 MiB");

    let mut class = ClassFile::new("A");
    let descriptor = format!("({})V", "I".repeat(65_000));
    class.add_method(0x0401, "f", &descriptor, &[]);
    class.methods = vec![class.methods[0].clone(); 65_000];
    assert_refused(&class, "the listing is past the limit of 96 MiB");
}

#[test]
fn a_model_bomb() {
    let mut class = ClassFile::new("A");
    let frames = class.attribute("StackMapTable", &[u2s(&[65_535]), vec![0; 65_535]].concat());
    class.add_code("f", &[RETURN], &vec![frames; 400]);
    assert_refused(&class, "the decoded class is past the limit of 96 MiB");
}

#[test]
fn a_long_descriptor_is_read_once_for_a_method_with_many_bodies() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    let bodies = vec![class.code(&[RETURN], &[]); 65_000];
    (0..4).for_each(|_| class.add_method(0, "f", &format!("({})V", "I".repeat(65_000)), &bodies));
    scratch.write("A.class", class.bytes());
    assert_eq!(scratch.sh("ulimit -t 10; jarfs cat A.class | grep -c args_size=65001"), "260000\n");
}

#[test]
fn counts_that_the_bytes_cannot_hold_allocate_nothing() {
    let scratch = Scratch::new();
    let mut class = ClassFile::new("A");
    class.add_code(
        "table",
        &[0xaa, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff],
        &[],
    );
    class.add_code("lookup", &[0xab, 0, 0, 0, 0, 0, 0, 0, 0x7f, 0xff, 0xff, 0xff], &[]);
    scratch.write("A.class", class.bytes());
    assert_eq!(scratch.sh("jarfs cat A.class").matches("the bytes end too early").count(), 2);
}

#[test]
fn a_path_that_is_too_deep_is_folded() {
    let scratch = Scratch::new();
    scratch.write("a.jar", zip(&[stored("d/".repeat(30_000) + "file", "deep")]));
    let ran = scratch.run("jarfs export a.jar out; find out -type f -printf '%d ' -exec cat {} +");
    assert_has(&ran.err, "path depth is past the limit of 128");
    assert_eq!(ran.out, "128 deep");
}

#[test]
fn supertypes_that_form_a_cycle_end() {
    let scratch = Scratch::new();
    scratch.compile(
        "one",
        "",
        &[
            ("A.java", "public class A extends B {}"),
            ("B.java", "class B extends C { public int b; } class C {}"),
        ],
    );
    scratch.compile("two", "", &[("C.java", "class C extends B { public int c; } class B {}")]);
    let api = scratch.sh("cp two/C.class one; jarfs cat --view api one");
    assert_eq!(
        api,
        "public class A\n<init>(): public void <init>()\nb: public int b\nc: public int c\n"
    );
}
