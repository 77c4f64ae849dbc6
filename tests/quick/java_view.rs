//! The java view: its files, and that its text does what the classes do.

use crate::support::class_file::{ClassFile, PUBLIC_STATIC, RETURN, load, u2s};
use crate::support::round_trip::{
    assert_random_programs_behave_the_same, assert_same_behaviour, assert_source_comes_back,
};
use crate::support::{JDK, Scratch, assert_has, assert_same_files};

const MARK: &str = "// jarfs: not decompiled: ";

#[test]
fn the_corners_of_java_8_behave_the_same_with_and_without_debug_tables() {
    let home = JDK.to_str().unwrap();
    assert_same_behaviour(home, 8, "javac -g", "javac");
    assert_same_behaviour(home, 8, "javac -g:none --release 8", "javac --release 8");
}

#[test]
fn the_corners_of_java_17_behave_the_same() {
    for compiler in ["javac -g", "javac -g:none"] {
        assert_same_behaviour(JDK.to_str().unwrap(), 17, compiler, "javac");
    }
}

#[test]
fn the_forms_of_java_8_and_17_come_back_as_they_were_written() {
    [8, 17].into_iter().for_each(|level| assert_source_comes_back(JDK.to_str().unwrap(), level));
}

#[test]
fn random_programs_and_random_flow_behave_the_same() {
    assert_random_programs_behave_the_same(
        JDK.to_str().unwrap(),
        "--count 40 javac javac-g newer flow",
        160,
    );
}

#[test]
fn a_handler_in_its_own_range_and_classes_in_copied_or_dead_code_behave_the_same() {
    assert_random_programs_behave_the_same(
        JDK.to_str().unwrap(),
        "flow:1552 javac-g:2890 javac-g:2936",
        3,
    );
}

#[test]
fn each_top_level_class_is_one_file_in_a_mount_an_export_and_cat() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount --view java demo.jar mnt; jarfs export --view java demo.jar out");
    let files = scratch.files("mnt");
    assert_same_files(&files, &scratch.files("out"));
    let of_kind = |files: &crate::support::Files, is_java| {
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
    crate::support::wait_out_the_promise();
    assert_has(&scratch.text("mnt/A.java"), "return 5678;");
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
    assert_has(&text, &format!("{MARK}its code does not verify: at offset 0: the stack is empty"));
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
    assert!(!scratch.text("mnt/A.java").contains(MARK));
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
    assert_has(&text, &format!("{MARK}its nesting is past the limit"));
    assert_has(&text, &format!("{MARK}the number of steps to decompile it is past the limit"));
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
