//! Very large and very deep methods are decompiled, or else marked, in bounded time.

use super::NOT_DECOMPILED;
use crate::support::class_file::{ClassFile, RETURN};
use crate::support::{Scratch, assert_has};

#[test]
fn the_largest_and_deepest_methods_are_decompiled() {
    let scratch = Scratch::new();
    let repeated =
        |count: usize, part: &dyn Fn(usize) -> String| (0..count).map(part).collect::<String>();
    let bodies = [
        repeated(4500, &|it| format!("x = x > {it} ? 1 : x;")),
        format!(
            "switch (x) {{ {} }}",
            repeated(5000, &|it| format!("case {it}: x += {}; break;", it % 99))
        ),
        repeated(500, &|it| format!("if (x > {it}) {{ x--;")) + &"x++; }".repeat(500),
        repeated(500, &|it| format!("while (x > {it}) {{ x--;")) + &"}".repeat(500),
        "try { x /= x + 1;".repeat(500) + &"} catch (Error e) { x++; }".repeat(500),
        repeated(2000, &|it| format!("if (x == {it}) x += 2; else ")) + "x++;",
        format!("x = x {};", "+ x".repeat(3000)),
        repeated(3000, &|it| format!("int v{it} = x + 1; x = v{it};")),
    ];
    let methods = repeated(bodies.len(), &|it| {
        format!("static int m{it}(int x) {{ {} return x; }}", bodies[it])
    });
    let calls = repeated(bodies.len(), &|it| format!("System.out.println(m{it}(7) + m{it}(777));"));
    let source = format!(
        "public class A {{ {methods} public static void main(String[] all) {{ {calls} }} }}"
    );
    scratch.compile("app", "-J-Xss256m", &[("A.java", &source)]);
    scratch.sh("jarfs mount --view java app mnt; javac -J-Xss256m -d again mnt/A.java");
    assert!(!scratch.text("mnt/A.java").contains(NOT_DECOMPILED));
    assert_eq!(scratch.sh("java -cp again A"), scratch.sh("java -cp app A"));
}

#[test]
fn a_type_that_doubles_with_each_call_is_no_hang() {
    let scratch = Scratch::new();
    let user = format!(
        "class A {{ Object a(P<String, String> it) {{ return it{}; }} }}",
        ".twice()".repeat(100)
    );
    scratch.compile(
        "app",
        "",
        &[("A.java", &user), ("P.java", "interface P<X, Y> { P<X, Y> twice(); }")],
    );
    scratch.compile("new", "", &[("P.java", "interface P<X, Y> { P<P<X, Y>, P<X, Y>> twice(); }")]);
    let text = scratch.sh("cp new/P.class app; timeout 60 jarfs cat --view java app A");
    assert_eq!(text.matches(".twice()").count(), 100);
}

#[test]
fn a_method_past_a_limit_falls_back() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    // iconst_0, then ineg as often as fits.
    class.add_code("deep", &[&[0x03][..], &[0x74; 65_000], &[0x57, RETURN]].concat(), &[]);
    // Each subroutine calls the next one twice, so the last has 2^30 copies.
    let level = |slot: u8| [0x3a, slot, 0xa8, 0, 8, 0xa8, 0, 5, 0xa9, slot];
    let code = [
        &[0xa8, 0, 4, RETURN][..],
        &Vec::from_iter((0..30).flat_map(level)),
        &[0x3a, 30, 0xa9, 30],
    ]
    .concat();
    class.add_code("wide", &code, &[]);
    scratch.write("app/A.class", class.bytes());
    scratch.sh("jarfs mount --view java app mnt");
    let text = scratch.text("mnt/A.java");
    assert_has(&text, &format!("{NOT_DECOMPILED}its nesting is past the limit"));
    assert_has(
        &text,
        &format!("{NOT_DECOMPILED}the number of steps to decompile it is past the limit"),
    );
}
