//! Classes that no Java compiler of today would write, or would accept as source.

use super::NOT_DECOMPILED;
use crate::support::class_file::{ClassFile, PUBLIC_STATIC, RETURN, load, u2s};
use crate::support::{Scratch, assert_has};

#[test]
fn code_that_does_not_verify_is_marked_and_counted_and_harms_no_other_method() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    class.add_code("broken", &[0x57, RETURN], &[]);
    class.add_code("whole", &[RETURN], &[]);
    scratch.write("A.class", class.bytes());
    for command in ["cat --view java A.class >A.java", "export --view java A.class out"] {
        let ran = scratch.run(&format!("jarfs {command}"));
        assert_eq!((ran.status, ran.err.lines().count()), (0, 1));
        assert_has(&ran.err, "warning: 1 method is not decompiled");
    }
    let text = scratch.text("A.java");
    assert_has(
        &text,
        &format!("{NOT_DECOMPILED}its code does not verify: at offset 0: the stack is empty"),
    );
    assert_has(&text, " pop\n");
    assert_has(&text, "public static void whole() {}");
    scratch.sh("javac -d again A.java");
}

#[test]
fn no_name_or_string_ends_a_comment_or_a_literal() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    let hostile = "*/ \\u002a\\u002f \\u000a\n\" \\u0022 \u{202e} \u{1b} int x";
    let (text, print) =
        (class.string(hostile), class.method_ref("B", "print", "(Ljava/lang/String;)V"));
    let call = [&load(text)[..], &[0xb8], &u2s(&[print]), &[RETURN]].concat();
    let code = class.code(&call, &[]);
    class.add_method(PUBLIC_STATIC, "main", "([Ljava/lang/String;)V", &[code]);
    for name in ["* \\u000a\n\"", "class", "1st", "a-b"] {
        class.add_code(name, &[RETURN], &[]);
        class.add_code(&format!("{name}!"), &[&[0x57][..], &call].concat(), &[]);
    }
    scratch.write("app/A.class", class.bytes());
    scratch.write(
        "B.java",
        "class B { static void print(String it) { System.out.print(it + '.'); } }",
    );
    scratch
        .sh("jarfs export --view java app out; javac -encoding UTF-8 -d again B.java out/A.java");
    assert_eq!(scratch.sh("java -Dfile.encoding=UTF-8 -cp again A"), format!("{hostile}."));
    let text = scratch.text("out/A.java");
    assert_has(&text, "void a$2db /* a-b */()");
    assert_has(&text, "void class_ /* class */()");
    assert!(!text.contains(|it| it != '\n' && jarfs::escape::is_control(it)));
}

#[test]
fn methods_that_differ_only_in_their_results_get_names_of_their_own() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    // iconst_1, ireturn; and lconst_0, lreturn.
    for (descriptor, code) in [("()I", [0x04, 0xac]), ("()J", [0x09, 0xad])] {
        let code = class.code(&code, &[]);
        class.add_method(PUBLIC_STATIC, "read", descriptor, &[code]);
    }
    let call = [&[0xb8][..], &u2s(&[class.method_ref("A", "read", "()I")]), &[0xac]].concat();
    let code = class.code(&call, &[]);
    class.add_method(PUBLIC_STATIC, "use", "()I", &[code]);
    scratch.write("app/A.class", class.bytes());
    scratch.write(
        "B.java",
        "class B { public static void main(String[] all) { System.out.print(A.use()); } }",
    );
    scratch.sh("jarfs export --view java app out; javac -d again B.java out/A.java");
    assert_eq!(scratch.sh("java -cp again B"), "1");
}

#[test]
fn a_subroutine_is_a_finally() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    let [body, clause] = ["body", "clause"]
        .map(|it| [&[0xb8], &u2s(&[class.method_ref("B", it, "()V")])[..]].concat());
    // 0: body; jsr 13; return. 7: astore_0; jsr 13; aload_0; athrow. 13: astore_1; clause; ret 1.
    let code = [
        &body[..],
        &[0xa8, 0, 10, RETURN, 0x4b, 0xa8, 0, 5, 0x2a, 0xbf, 0x4c],
        &clause,
        &[0xa9, 1],
    ]
    .concat();
    let attribute =
        [&u2s(&[1, 2, 0, code.len() as u16])[..], &code, &u2s(&[1, 0, 6, 7, 0, 0])].concat();
    let attribute = class.attribute("Code", &attribute);
    class.add_method(PUBLIC_STATIC, "run", "()V", &[attribute]);
    scratch.write("A.class", class.bytes());
    let text = scratch.sh("jarfs cat --view java A.class | tr -s ' \n' ' '");
    assert_has(&text, "run() { try { B.body(); return; } finally { B.clause(); } }");
}

#[test]
fn checked_exceptions_that_java_would_refuse_still_pass() {
    let scratch = Scratch::new();
    let user = "public class A { public static void main(String[] all) {
        try { pass(); } catch (Exception e) { System.out.print(e.getMessage()); }
        try { B.quiet(); } catch (java.io.IOException e) { System.out.print('!'); } }
        static void pass() { Runnable task = () -> B.loud(); task.run(); } }";
    let old = "class B { static void loud() {} static void quiet() throws java.io.IOException {} }";
    let new = "class B { static void quiet() {} static void loud() throws Exception { throw new Exception(\"loud\"); } }";
    scratch.compile("app", "", &[("A.java", user), ("B.java", old)]);
    scratch.compile("new", "", &[("B.java", new)]);
    scratch.sh("cp new/B.class app; jarfs export --view java app out; javac -d again out/*.java");
    assert_eq!(scratch.sh("java -cp again A"), "loud");
}

#[test]
fn a_method_that_an_interface_gained_later_fails_as_it_does_in_the_jvm() {
    let scratch = Scratch::new();
    let class = ("A.java", "class A implements I<String> {}");
    scratch.compile("app", "", &[class, ("I.java", "interface I<T> {}")]);
    let user = "class B { public static void main(String[] all) { try { ((I<String>) (Object) A.class.newInstance()).take(\"\"); } catch (Throwable e) { System.out.print(e.getClass()); } } }";
    scratch.compile(
        "new",
        "-nowarn -cp app",
        &[("I.java", "interface I<T> { T take(T it); }"), ("B.java", user)],
    );
    scratch.sh("cp new/* app; jarfs export --view java app out; javac -nowarn -d again out/*.java");
    assert_eq!(
        ["app", "again"].map(|it| scratch.sh(&format!("java -cp {it} B"))),
        ["class java.lang.AbstractMethodError"; 2]
    );
}
