//! Each way to spell a symbol, seen through the second column of `refs`.

use crate::support::class_file::{ClassFile, RETURN, u2s};
use crate::support::{Scratch, answer, ask, assert_has};

const CODE: &str = "package p; public class A {
    public static class In extends A {}
    int get;
    void get() {}
    void get(int x) {}
    native void get(long x);
    static void all(In in) { in.get(); in.get(1); in.get(1L); in.get = 1; }
}";

#[test]
fn each_spelling_means_its_members() {
    let scratch = Scratch::new();
    scratch.compile("app", "", &[("p/A.java", CODE)]);
    let meant = |symbol: &str| {
        answer(&scratch, &format!("refs app '{symbol}' | cut -f 2 | sort -u | paste -s"))
    };
    let methods = "p.A.get:()V p.A.get:(I)V p.A.get:(J)V";
    let (inner, all) = ("p.A$In", format!("{methods} p.A.get:I"));
    for (symbol, expected) in [
        ("p.A.In", inner),
        ("p.A$In", inner),
        ("my.module/p.A.In", inner),
        ("p/A$In.class", inner),
        ("p.A.get", &all),
        ("p.A#get", &all),
        ("p/A.get", &all),
        ("p.A.In.get", &all),
        ("p.A.get:I", "p.A.get:I"),
        ("p.A$In.get:(I)V", "p.A.get:(I)V"),
        ("at p.A.get(A.java:4)", "p.A.get:()V"),
        ("\tat app//p.A.get(A.java:5)\r", "p.A.get:(I)V"),
        ("  at loader/my.module@1.0/p.A.get(A.java:5) ~[x.jar:1.0]", "p.A.get:(I)V"),
        ("at my.module/p.A.get(Native Method) ~[na:na]", "p.A.get:(J)V"),
        ("at p.A.get(Unknown Source)", methods),
        ("p.A.get(A.java)", methods),
    ] {
        assert_eq!(meant(symbol).trim_end(), expected, "{symbol}");
    }
    assert_eq!(
        answer(&scratch, "which app p.A.In.get p.A.In.hashCode"),
        "p.A . wins\njava.lang.Object jdk:java.base wins\n"
    );
}

#[test]
fn an_unknown_symbol_says_what_was_looked_for_and_where() {
    let scratch = Scratch::new();
    let jar = scratch.path("demo.jar").display().to_string();
    for (arguments, status, message) in [
        (
            "demo.Gone",
            1,
            format!("demo.Gone: the class demo.Gone is not in {jar}, nor in the JDK at /"),
        ),
        (
            "--jdk none demo.Gone.run",
            1,
            format!("the class demo.Gone is not in {jar}, and no JDK is in use"),
        ),
        ("demo.Main.gone", 1, format!("demo.Main in {jar} has no member gone, and inherits none")),
        ("demo.Main.main:I", 1, "has no member main:I".to_owned()),
        ("main:I", 1, "give the class too".to_owned()),
        (
            "'at demo.Main.main(Main.java:999)'",
            2,
            format!("no method main of demo.Main in {jar} has line 999"),
        ),
    ] {
        for command in ["which", "refs"] {
            let ran = ask(&scratch, &format!("{command} demo.jar {arguments}"));
            assert_eq!(
                (ran.status, ran.out.as_str(), ran.err.lines().count()),
                (status, "", 1),
                "{arguments}: {}",
                ran.err
            );
            assert_has(&ran.err, &message);
        }
    }
    assert_eq!(ask(&scratch, "refs demo.jar '' . '#' / '(' ':' '\\u'").status, 1);
}

#[test]
fn text_from_a_class_stays_in_its_column_and_can_be_asked_for() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("p/A\tB"));
    let called = class.method_ref("p/A\tB", "é\n\x1b", "()V");
    let lines = class.attribute("LineNumberTable", &u2s(&[1, 0, 7]));
    class.add_code("é\n\x1b", &[&[0xb8], &u2s(&[called])[..], &[RETURN]].concat(), &[lines]);
    let file = class.utf8("A\t.java");
    class.add_attribute("SourceFile", &u2s(&[file]));
    scratch.write("app/p/A\tB.class", class.bytes());
    let symbol = r"p.A\tB.é\n\u001b:()V";
    assert_eq!(
        answer(&scratch, &format!("refs app '{symbol}'")),
        format!("call {symbol} p/A\\tB/é%0A%1B.method A\\t.java:7\n")
    );
}
