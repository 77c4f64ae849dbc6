//! `cat` of a member, of a line of a stack trace, and of a package that is in several jars.

use crate::support::{Scratch, assert_has};

const CODE: &str = "package p;
    class Base { int count; void run() {} }
    public class X extends Base {
        static void fail(int code) { throw new Error(); }
        static void fail(String text) { fail(text.length()); }
        public static void main(String[] all) { fail(\"\"); }
    }";

fn compiled() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("app", "", &[("X.java", CODE)]);
    scratch
}

#[test]
fn a_member_prints_as_its_file_does() {
    let scratch = compiled();
    let cat = |arguments: &str| scratch.sh(&format!("jarfs cat app {arguments}"));
    let overloads = [cat("p/X/fail,int.method"), cat("p/X/fail,String.method")];
    assert_eq!(cat("p.X.fail"), overloads.join("\n"));
    assert_eq!(cat("'p.X#fail:(I)V'"), overloads[0]);
    assert_eq!(cat("--flat p.X.run"), cat("p/Base/run.method"));
    assert_eq!(cat("p.X.count"), cat("p/Base/Base.fields"));
    assert_eq!(cat("--view diff p.X.main"), cat("--view diff p/X/main,String+.method"));
}

#[test]
fn each_line_of_a_real_stack_trace_prints_its_method() {
    let scratch = compiled();
    let trace = scratch.run("java -cp app p.X").err;
    let cat = |line: &str| scratch.sh(&format!("jarfs cat app '{line}' | head -n 1"));
    assert_eq!(
        trace.lines().skip(1).map(cat).collect::<String>(),
        "static void fail(int);\nstatic void fail(java.lang.String);\npublic static void main(java.lang.String[]);\n"
    );
    assert_has(&scratch.refusal("jarfs cat app 'at p.X.fail(X.java:99)'"), "has line 99");
}

#[test]
fn what_is_not_in_the_source_is_named_and_not_shown() {
    let scratch = compiled();
    assert_has(&scratch.refusal("jarfs cat app p.X.gone"), "has no member gone");
    assert_has(
        &scratch.refusal("jarfs cat app p.X.toString"),
        "java.lang.Object.toString:()Ljava/lang/String; is in /",
    );
    scratch.sh("mkdir -p lib/p; mv app/p/Base.class lib/p");
    assert_has(&scratch.refusal("jarfs cat --cp lib app p.X.run"), "/lib; give that as the source");
    let ran = scratch.run("jarfs cat --cp lib app p.X");
    assert_has(&ran.err, "--class-path has no effect");
}

#[test]
fn a_package_prints_from_every_jar() {
    let scratch = Scratch::new();
    scratch.compile("one", "", &[("A.java", "package p.q; class A {}")]);
    scratch.compile("two", "", &[("B.java", "package p.q; class B {}")]);
    scratch.sh("mkdir lib; jar -cf lib/one.jar -C one .; jar -cf lib/two.jar -C two .");
    for source in ["lib", "'lib/*'"] {
        assert_eq!(
            scratch.sh(&format!("jarfs cat {source} p.q | grep ^class")),
            "class p.q.A\nclass p.q.B\n"
        );
    }
}
