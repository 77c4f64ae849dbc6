//! The java view: its files, and what their text holds.

mod beyond_java;
mod limits;
mod round_trip;

use crate::support::zip_file::{Entry, stored, zip};
use crate::support::{Files, Scratch, assert_has, assert_same_files, wait_out_the_promise};

const NOT_DECOMPILED: &str = "// jarfs: not decompiled: ";

#[test]
fn each_top_level_class_is_one_file_in_a_mount_an_export_and_cat() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount --view java demo.jar mnt; jarfs export --view java demo.jar out");
    let files = scratch.files("mnt");
    assert_same_files(&files, &scratch.files("out"));
    let of_kind = |files: &Files, is_java| {
        Vec::from_iter(files.keys().filter(|it| it.ends_with(".java") == is_java).cloned())
    };
    scratch.sh("cp -r $PROJECT/tests/fixtures/demo real");
    assert_eq!(of_kind(&files, true), of_kind(&scratch.files("real"), true));
    assert_eq!(of_kind(&files, false), ["META-INF/MANIFEST.MF", "demo/settings.properties"]);
    for name in ["demo.shapes.Shape", "demo.shapes.Shape.Circle", "demo/shapes/Shape.java"] {
        assert_eq!(
            scratch.sh(&format!("jarfs cat --view java demo.jar {name}")),
            scratch.text("out/demo/shapes/Shape.java")
        );
    }
    let output =
        scratch.sh("javac -d classes $(find mnt -name '*.java'); java -cp classes demo.Main");
    assert_eq!(output, scratch.sh("java -cp demo.jar demo.Main"));
}

#[test]
fn cat_finds_the_file_of_a_nested_class_whose_name_has_a_dollar() {
    let scratch = Scratch::new();
    let source = "class A { class $b { Object c = new Object() {}; } } class A$ {}";
    scratch.compile("app", "", &[("A.java", source)]);
    for name in ["A$$b", "A$$b$1"] {
        assert_has(&scratch.sh(&format!("jarfs cat --view java app '{name}'")), "class $b {");
    }
}

#[test]
fn real_sources_stand_in_where_they_are_found() {
    let scratch = Scratch::new();
    let real = "// Both are here.\npublic class A {} class B {}\n";
    scratch.compile("app", "", &[("A.java", real), ("C.java", "class C { int c; }")]);
    scratch.sh("rm app.src/C.java; jarfs export --view java --sources=app.src app out");
    assert_eq!(scratch.names("out"), ["A.java", "C.java"]);
    assert_eq!(scratch.text("out/A.java"), real);
    assert_eq!(scratch.text("out/C.java"), "class C {\n    int c;\n}\n");
}

#[test]
fn a_nested_class_without_its_outer_class_has_a_file_of_its_own() {
    let scratch = Scratch::new();
    scratch.compile("app", "", &[("A.java", "class A { static class B { class C {} } }")]);
    scratch.sh("mkdir lib; mv app/A.class lib; jarfs export --view java --class-path lib app out; javac -d again out/*.java");
    assert_eq!(scratch.names("out"), ["A$B.java"]);
    assert_eq!(scratch.names("again"), ["A$B$C.class", "A$B.class"]);
}

#[test]
fn a_mount_follows_a_change_to_a_nested_class_alone() {
    let scratch = Scratch::new();
    let source =
        |number| format!("class A {{ static class B {{ int b() {{ return {number}; }} }} }}");
    scratch.compile("app", "", &[("A.java", &source(1234))]);
    scratch.compile("next", "", &[("A.java", &source(5678))]);
    scratch.sh("jarfs mount --view java app mnt");
    assert_has(&scratch.text("mnt/A.java"), "return 1234;");
    scratch.sh("cp 'next/A$B.class' app");
    wait_out_the_promise();
    assert_has(&scratch.text("mnt/A.java"), "return 5678;");
}

#[test]
fn all_classes_of_a_package_follow_a_library_that_only_the_first_had_to_look_up() {
    let scratch = Scratch::new();
    let library = |rival| {
        format!("package q; public class Lib {{ public static void f(Object o) {{}} {rival} }}")
    };
    let user = |name| format!("package p; class {name} {{ void m(String s) {{ q.Lib.f(s); }} }}");
    scratch.compile("old", "", &[("Lib.java", &library(""))]);
    scratch.compile("new", "", &[("Lib.java", &library("public static void f(String s) {}"))]);
    scratch.compile("app", "-cp old", &[("A.java", &user("A")), ("B.java", &user("B"))]);
    scratch.sh("(cd app; zip -qr ../app.jar p); (cd old; zip -qr ../lib.jar q)");
    scratch.sh("jarfs mount --view java --class-path lib.jar app.jar mnt");
    let assert_both_have = |call| {
        ["mnt/p/A.java", "mnt/p/B.java"].iter().for_each(|it| assert_has(&scratch.text(it), call))
    };
    assert_both_have("Lib.f(string);");
    scratch.sh("(cd new; zip -qr ../next.jar q); mv next.jar lib.jar");
    wait_out_the_promise();
    assert_both_have("Lib.f((Object) string);");
}

#[test]
fn a_nested_class_with_a_wrong_checksum_is_reported_after_its_outer_class_has_read_it() {
    let scratch = Scratch::new();
    scratch.compile("app", "", &[("A.java", "class A { class B {} class C {} }")]);
    let entry = |name: &str| stored(name, scratch.bytes(&format!("app/{name}")));
    let damaged = Entry { crc32: 1, ..entry("A$B.class") };
    scratch.write("app.jar", zip(&[entry("A.class"), damaged, entry("A$C.class")]));
    scratch.sh("jarfs mount --view java app.jar mnt");
    assert_has(&scratch.text("mnt/A.java"), "class B {");
    assert_eq!(scratch.names("mnt"), ["A$B.error", "A.java"]);
    assert_has(&scratch.text("mnt/A$B.error"), "CRC-32");
}

#[test]
fn without_a_jdk_the_text_still_chooses_the_right_overloads() {
    let scratch = Scratch::new();
    let source = "import java.util.*; public class A { public static void main(String[] all) {
        List<Integer> list = new ArrayList<>(List.of(7, 0, 1));
        list.remove((Object) 1); list.remove(0); char c = 'c';
        list.forEach(it -> System.out.println(it + 1));
        System.out.println((int) c); System.out.println(String.valueOf((Object) null)); } }";
    scratch.compile("app", "", &[("A.java", source)]);
    scratch.sh("jarfs export --view java --jdk none app out; javac -nowarn -d again out/A.java");
    assert_eq!(scratch.sh("java -cp again A"), "1\n99\nnull\n");
}

#[test]
fn a_parameter_is_final_where_the_class_says_so() {
    let scratch = Scratch::new();
    scratch.compile(
        "app",
        "-parameters",
        &[("A.java", "class A { void f(final int one, int other) {} }")],
    );
    assert_has(&scratch.sh("jarfs cat --view java app"), "void f(final int one, int other) {}");
}

#[test]
fn a_long_list_of_anonymous_classes_is_not_indented_further_and_further() {
    let scratch = Scratch::new();
    let element =
        format!("new Thread(null, null, \"{}\") {{ public void run() {{}} }},", "x".repeat(70));
    let source = format!("class A {{ Thread[] all = {{ {} }}; }}", element.repeat(20));
    scratch.compile("app", "", &[("A.java", &source)]);
    let text = scratch.sh("jarfs cat --view java app");
    assert_eq!(text.matches("run()").count(), 20);
    assert!(text.lines().all(|line| !line.starts_with(&" ".repeat(32))), "{text}");
}
