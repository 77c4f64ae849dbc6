//! `cat --view java` of a member or of a line of a stack trace, from decompiled text and real sources.

use crate::support::{Scratch, assert_has};

const CODE: &str = r#"package p;
class Base { int inherited() { return 101; } }
public class X extends Base implements Comparable<X> {
    /** The documentation, with a } in it. */
    static String text = "a } and a \" and a {";
    static { System.getProperty("initialized"); }

    @SuppressWarnings({"one", "two"})
    static void fail(int code) {
        throw new Error("by code" + '}');
    }

    // No } counts in a comment.
    static void fail(String text) {
        Runnable failing = () -> {
            fail(text.length());
        };
        failing.run();
    }

    public int compareTo(X other) { return 202; }

    interface Shape {
        int corners();
        int sides();
    }

    static class Inner {
        Inner() {
            new Thread() {
                public void run() {
                    fail("anonymous");
                }
            }.run();
        }
    }

    public static void main(String[] all) {
        new Inner();
    }
}
"#;

fn compiled() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("app", "-g", &[("p/X.java", CODE)]);
    scratch
}

const BOTH_WAYS: [&str; 2] =
    ["jarfs cat --view java app", "jarfs cat --view java --sources=app.src app"];

/// Checks that `text` has all of `wanted`, and none of the words that mark the other members.
#[track_caller]
fn assert_only(text: &str, wanted: &[&str]) {
    let marks = [
        "101",
        "202",
        "by code",
        "failing",
        "anonymous",
        "new Inner",
        "corners",
        "sides",
        "initialized",
        "a }",
    ];
    let found: Vec<_> = marks.into_iter().filter(|mark| text.contains(mark)).collect();
    assert_eq!(found, wanted, "in:\n{text}");
    assert!(!text.starts_with(' '), "it is indented:\n{text}");
}

#[test]
fn a_symbol_prints_the_java_of_just_its_members() {
    let scratch = compiled();
    for cat in BOTH_WAYS {
        for (symbol, wanted) in [
            ("p.X.fail", &["by code", "failing"][..]),
            ("p.X#fail:(I)V", &["by code"]),
            ("p.X.compareTo", &["202"]),
            ("p/X.compareTo", &["202"]),
            ("p.X.text", &["a }"]),
            ("p.X.Shape.sides", &["sides"]),
            ("p.X$Inner.<init>", &["anonymous"]),
        ] {
            let ran = scratch.run(&format!("{cat} '{symbol}'"));
            assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{cat} {symbol}");
            assert_only(&ran.out, wanted);
        }
        assert_has(&scratch.sh(&format!("{cat} p.X.inherited")), "return 101;");
        assert_has(&scratch.sh(&format!("{cat} 'p.X.<clinit>'")), "initialized");
    }
}

#[test]
fn each_line_of_a_real_stack_trace_prints_the_member_that_has_it() {
    let scratch = compiled();
    let trace = scratch.run("java -cp app p.X").err;
    let frames: Vec<_> = trace.lines().skip(1).collect();
    let wanted = ["by code", "failing", "failing", "anonymous", "anonymous", "new Inner"];
    assert_eq!(frames.len(), wanted.len(), "{trace}");
    assert_has(frames[1], "lambda$");
    for cat in BOTH_WAYS {
        let texts: Vec<_> = frames.iter().map(|it| scratch.sh(&format!("{cat} '{it}'"))).collect();
        texts.iter().zip(wanted).for_each(|(text, mark)| assert_only(text, &[mark]));
        assert!(texts[3].starts_with("public void run() {") && texts[4].starts_with("Inner() {"));
    }
}

#[test]
fn a_real_source_keeps_its_documentation_and_annotations() {
    let scratch = compiled();
    let cat = |symbol: &str| scratch.sh(&format!("{} '{symbol}'", BOTH_WAYS[1]));
    assert!(cat("p.X.text").starts_with("/** The documentation"));
    let method = "@SuppressWarnings({\"one\", \"two\"})\nstatic void fail(int code) {\n    throw new Error(\"by code\" + '}');\n}\n";
    assert_eq!(cat("p.X#fail:(I)V"), method);
    scratch.write("app.src/p/X.java", CODE.replace('\n', "\r\n"));
    assert_eq!(cat("p.X#fail:(I)V"), method.replace('\n', "\r\n"));
    // A source that does not belong to the class, or is cut anywhere, must not be trouble.
    for end in (0..CODE.len()).step_by(37) {
        scratch.write("app.src/p/X.java", &CODE[..end]);
        let ran = scratch.run(&format!("{} p.X.fail", BOTH_WAYS[1]));
        assert!(ran.status < 2 && !ran.err.contains("internal error"), "{}", ran.err);
    }
}

#[test]
fn a_member_that_javac_generates_gets_a_message() {
    let scratch = compiled();
    for cat in BOTH_WAYS {
        for symbol in ["p.X.compareTo:(Ljava/lang/Object;)I", "p.X.<init>:()V"] {
            let said = scratch.refusal(&format!("{cat} '{symbol}'"));
            assert_has(&said, &format!("{symbol}: the compiler generates this member"));
        }
    }
}

#[test]
fn lines_lead_from_a_stack_trace_to_the_statement() {
    let scratch = compiled();
    let line = CODE.lines().position(|line| line.contains("failing.run")).unwrap() + 1;
    let numbered = format!("failing.run(); // {line}\n");
    assert_has(&scratch.sh("jarfs cat --view java --show lines app p.X.fail"), &numbered);
    scratch
        .sh("jarfs mount -o view=java,show=lines app one; jarfs mount --show java,lines app two");
    assert_has(&scratch.text("one/p/X.java"), &numbered);
    assert_has(&scratch.text("two/p/X/fail,String.java"), &numbered);
    assert!(!scratch.sh("jarfs cat --view java app p.X.fail").contains("//"));
}
