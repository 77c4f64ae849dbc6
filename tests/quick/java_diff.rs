//! `jarfs diff` and `--changes` in the java view.

use crate::support::judges::assert_summary_is_exact;
use crate::support::{Scratch, assert_has, wait_out_the_promise};

/// Compiles each version into the directory `old` or `new`, and packs it as `old.jar` or `new.jar`.
fn versions(old: &[(&str, &str)], new: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (side, sources) in [("old", old), ("new", new)] {
        scratch.compile(side, "-g", sources);
        scratch.sh(&format!("jar -cMf {side}.jar -C {side} ."));
    }
    scratch
}

/// The lines that a diff removes and adds, without their indentation.
fn changed_lines(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let ran = scratch.run(&format!("jarfs diff --view java {arguments}"));
    assert_eq!(ran.status, i32::from(!ran.out.is_empty()), "{arguments}: {}", ran.err);
    let is_change = |line: &&str| {
        line.starts_with(['-', '+']) && !line.starts_with("--- ") && !line.starts_with("+++ ")
    };
    ran.out.lines().filter(is_change).map(|line| [&line[..1], line[1..].trim()].concat()).collect()
}

const OUTER: &str = "package p; public class A {
    int first() { return 11; }
    int same(int a) { a++; System.out.println(a); System.out.println(a); System.out.println(a); return a; }
    static class In { int deep() { return new Object() { int get() { return 21; } }.get(); } }
}";

#[test]
fn a_change_in_a_nested_class_alone_shows_in_the_file_of_its_nest() {
    let other = ("B.java", "package p; class B { class C {} }");
    let scratch = versions(
        &[("A.java", OUTER), other, ("D.java", "package p; class D { class E {} }")],
        &[("A.java", &OUTER.replace("21", "22")), other, ("F.java", "package p; class F {}")],
    );
    assert!(scratch.bytes("old/p/A.class") == scratch.bytes("new/p/A.class"));
    let diff =
        |form: &str| scratch.run(&format!("jarfs diff --view java {form} old.jar new.jar")).out;
    assert_eq!(diff("--summary"), "M p/A.java\nD p/D.java\nA p/F.java\n");
    assert_eq!(diff("--stat"), "M\t.\t-\t-\t1\t1\t1\n");
    for path in ["p.A", "p/A.java"] {
        let lines = changed_lines(&scratch, &format!("old.jar new.jar {path}"));
        assert_eq!(lines, ["-return 21;", "+return 22;"]);
    }
    assert_eq!(changed_lines(&scratch, "old.jar new.jar p.B"), [""; 0]);
    assert_summary_is_exact(&scratch, "--view java", "old.jar", "new.jar");
    scratch.sh("jarfs export --changes --view java old.jar new.jar out; cd out; rm summary");
    assert_eq!(scratch.run("cd out; diff -ruN old new").out, diff(""));
}

#[test]
fn a_nested_class_that_loses_its_outer_class_shows() {
    let scratch = versions(&[("A.java", OUTER)], &[("A.java", OUTER)]);
    scratch.sh("rm new/p/A.class");
    let summary = scratch.run("jarfs diff --view java --summary old new").out;
    assert_eq!(summary, "A p/A$In.java\nD p/A.java\n");
    scratch.sh("cp old/p/A.class new/p; rm 'new/p/A$In$1.class'");
    assert_eq!(scratch.run("jarfs diff --view java --summary old new").out, "M p/A.java\n");
}

/// The call needs a cast only where the library has the second overload.
#[test]
fn a_class_with_equal_bytes_is_equal_whatever_changes_around_it() {
    let user = ("U.java", "class U { void use(String s) { L.take((Object) s); } }");
    let library = "class L { static void take(Object o) {} }";
    let overloaded = library.replace("{} }", "{} static void take(String s) {} }");
    let scratch = versions(&[user, ("L.java", library)], &[user, ("L.java", &overloaded)]);
    let text = |side: &str| scratch.sh(&format!("jarfs cat --view java {side} U"));
    assert_ne!(text("old"), text("new"));
    assert_eq!(scratch.run("jarfs diff --view java --summary old new").out, "M L.java\n");
}

#[test]
fn moved_lines_make_no_difference_but_a_renamed_variable_does() {
    let source =
        "class A { int f(int one) { return one; } class B { int g(int two) { return two; } } }";
    let scratch = versions(&[("A.java", source)], &[("A.java", &format!("\n\n{source}"))]);
    assert_eq!(changed_lines(&scratch, "old new"), [""; 0]);
    scratch.compile("renamed", "-g", &[("A.java", &source.replace("two", "six"))]);
    assert!(changed_lines(&scratch, "old renamed").contains(&"+return six;".to_owned()));
}

#[test]
fn with_sources_it_compares_the_real_ones() {
    let source = |word: &str| format!("// An {word} comment.\nclass A {{ class B {{}} }}\n");
    let scratch = versions(&[("A.java", &source("old"))], &[("A.java", &source("edited"))]);
    scratch.sh("for it in old new; do jar -cMf $it-sources.jar -C $it.src .; done");
    assert_eq!(changed_lines(&scratch, "old.jar new.jar"), [""; 0]);
    assert_eq!(
        changed_lines(&scratch, "--sources old.jar new.jar"),
        ["-// An old comment.", "+// An edited comment."]
    );
}

#[test]
fn a_second_class_of_a_real_source_leads_to_that_file() {
    let source = "public class A {}\nclass B { int f() { return 1; } }\n";
    let scratch = versions(&[("A.java", source)], &[("A.java", &source.replace('1', "2"))]);
    scratch.sh("for it in old new; do jar -cMf $it-sources.jar -C $it.src .; done");
    for path in ["B", "B.f"] {
        let summary = scratch
            .run(&format!("jarfs diff --view java --sources --summary old.jar new.jar {path}"));
        assert_eq!((summary.status, summary.out.as_str()), (1, "M A.java\n"), "{path}");
    }
    assert_eq!(scratch.sh("jarfs cat --view java --sources old.jar B"), source);
}

#[test]
fn one_path_of_sources_for_both_sides_hides_no_change() {
    let scratch = versions(&[("A.java", OUTER)], &[("A.java", &OUTER.replace("11", "12"))]);
    let ran = scratch.run("jarfs diff --view java --sources=old.src old new");
    assert_has(&ran.out, "return 12;");
    assert_has(&ran.err, "--sources=PATH has no effect in a comparison");
}

#[test]
fn a_mount_of_the_changes_follows_a_nested_class() {
    let scratch = versions(&[("A.java", OUTER)], &[("A.java", &OUTER.replace("21", "22"))]);
    scratch.sh("cp -r old live; jarfs mount --changes --view java old live mnt");
    assert_eq!(scratch.text("mnt/summary"), "");
    scratch.sh("cp 'new/p/A$In$1.class' live/p");
    wait_out_the_promise();
    assert_eq!(scratch.text("mnt/summary"), "M p/A.java\n");
    assert_has(&scratch.text("mnt/new/p/A.java"), "return 22;");
}

#[test]
fn a_member_or_a_nested_class_narrows_the_patch_to_its_hunks() {
    let spaced = OUTER.replace("; ", ";\n").replace("{ ", "{\n");
    let changed = spaced.replace("11", "12").replace("21", "22");
    let scratch = versions(&[("p/A.java", &spaced)], &[("p/A.java", &changed)]);
    scratch.sh("for it in old new; do jar -cMf $it-sources.jar -C $it.src .; done");
    let (first, deep) = (["-return 11;", "+return 12;"], ["-return 21;", "+return 22;"]);
    for sides in ["old.jar new.jar", "--sources old.jar new.jar"] {
        let lines = |path: &str| changed_lines(&scratch, &format!("{sides} {path}"));
        assert_eq!(lines("p.A.first"), first);
        for path in ["p.A.In", "'p/A$In'", "'p/A$In.class'", "p.A.In.deep"] {
            assert_eq!(lines(path), deep, "{sides} {path}");
        }
        assert_eq!(lines("p.A.first p.A.In.deep"), [first, deep].concat());
        assert_eq!(lines("p.A.same"), [""; 0]);
        assert_eq!(scratch.run(&format!("jarfs diff --view java {sides} p.A.absent")).status, 2);
    }
    scratch.sh("jarfs export --view java old out; { jarfs diff --view java old new p.A.In || true; } | patch -d out -p1");
    let patched = scratch.text("out/p/A.java");
    assert!(patched.contains("return 11;") && patched.contains("return 22;"), "{patched}");
    let flat = scratch.run("jarfs diff --flat old new p.A.first");
    assert!(flat.status == 1 && flat.out.contains("bipush 12"), "{}", flat.err);
}

#[test]
fn with_lines_a_moved_statement_differs() {
    let scratch = versions(&[("A.java", OUTER)], &[("A.java", &format!("\n{OUTER}"))]);
    let lines = changed_lines(&scratch, "--show lines old new p.A.first");
    assert!(lines.contains(&"+return 11; // 3".to_owned()), "{lines:?}");
    assert_ne!(changed_lines(&scratch, "--show lines old new"), [""; 0]);
}
