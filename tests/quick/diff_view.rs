//! The diff view: no noise, and no real change hidden.

use crate::support::class_file::{ClassFile, PUBLIC_STATIC, RETURN, load, table, u2s};
use crate::support::reflection::reflect;
use crate::support::{Scratch, assert_has};

const METHODS: [&str; 6] = [
    "Runnable first() { return () -> System.out.println(size() + \" items\"); }",
    "Supplier<Supplier<String>> nested(String text) { return () -> () -> text.trim(); }",
    "Runnable first(int times) { Runnable a = () -> {}, b = () -> a.run(); return b; }",
    "private int size() throws IllegalStateException, ArithmeticException { int sum = 0; for (String it : List.of(\"a\")) { sum += it.length(); } return sum; }",
    "Supplier<Object> local() { return () -> { class Local {} return new Local(); }; }",
    "@Deprecated(since = \"1\", forRemoval = true) <E extends Exception> void old(List<String> all) throws E, java.io.IOException { all.toString(); }",
];

fn source(methods: &[&str], separator: &str) -> String {
    let imports = "import java.util.*; import java.util.function.*;";
    format!(
        "{imports} class A {{ Runnable field = () -> System.gc(); {} }}",
        methods.join(separator)
    )
}

/// What `diff -rq` says of two builds in the diff view.
fn differences(old: (&str, &str), new: (&str, &str)) -> String {
    let scratch = Scratch::new();
    scratch.compile("old", old.0, &[("A.java", old.1)]);
    scratch.compile("new", new.0, &[("A.java", new.1)]);
    assert!(scratch.files("old") != scratch.files("new"), "the builds have the same bytes");
    scratch.sh("jarfs mount --view diff old new mnt; cd mnt; diff -rq old new || true")
}

#[test]
fn debug_tables_comments_and_order_are_no_difference() {
    let plain = source(&METHODS, " ");
    let mut reordered = METHODS;
    reordered.reverse();
    let reordered = source(&reordered, "\n// A comment.\n")
        .replace(
            "IllegalStateException, ArithmeticException",
            "ArithmeticException, IllegalStateException",
        )
        .replace("E, java.io.IOException", "java.io.IOException, E")
        .replace("since = \"1\", forRemoval = true", "forRemoval = true, since = \"1\"");
    assert_eq!(differences(("-g", &plain), ("-g:none", &plain)), "");
    assert_eq!(differences(("-g", &plain), ("", &reordered)), "");
}

#[test]
fn a_new_lambda_changes_only_its_own_method() {
    let old = source(&METHODS, " ");
    let new = old.replace(
        "Runnable first() { ",
        "Runnable first() { Supplier<String> extra = () -> \"x\"; ",
    );
    let said = differences(("", &old), ("", &new));
    let lines: Vec<_> = said.lines().collect();
    assert_eq!(lines[0], "Files old/A/first.method and new/A/first.method differ");
    assert!(lines.len() == 2 && lines[1].starts_with("Only in new/A: lambda$first$"), "{said}");
}

#[test]
fn a_call_of_a_private_method_has_one_spelling() {
    let source = "class A { private int f() { return 1; } int g() { return f(); } Runnable h() { return () -> f(); } }";
    let interface =
        "interface A { private int f() { return 1; } default Runnable h() { return () -> f(); } }";
    for source in [source, interface] {
        assert_eq!(differences(("--release 9", source), ("--release 17", source)), "");
    }
}

#[test]
fn a_call_of_a_method_of_object_has_one_spelling() {
    let scratch = Scratch::new();
    let listing = |tag: u8, owner: &str, name: &str, opcode: &[u8]| {
        let mut class = ClassFile::new("A");
        let parts = [class.class(owner), class.name_and_type(name, "()I")];
        let method = u2s(&[class.constant(tag, &u2s(&parts))]);
        class.add_code("f", &[&opcode[..1], &method, &opcode[1..], &[RETURN]].concat(), &[]);
        scratch.write("A.class", class.bytes());
        scratch.sh("jarfs cat --view diff A.class")
    };
    assert_eq!(
        listing(11, "java/util/List", "hashCode", &[0xb9, 1, 0]),
        listing(10, "java/lang/Object", "hashCode", &[0xb6])
    );
    assert_has(
        &listing(11, "java/util/List", "size", &[0xb9, 1, 0]),
        "invokeinterface java.util.List.size:()I",
    );
}

#[test]
fn an_enclosing_lambda_is_renamed_too() {
    let scratch = Scratch::new();
    let mut inner = ClassFile::new("demo/Main$1");
    let enclosing =
        [inner.class("demo/Main"), inner.name_and_type("lambda$main$0", "(Ljava/lang/Double;)V")];
    inner.add_attribute("EnclosingMethod", &u2s(&enclosing));
    scratch.write("classes/demo/Main$1.class", inner.bytes());
    scratch.write("classes/demo/Main.class", scratch.demo_class("demo/Main"));
    let hash = crc32fast::hash(b"([Ljava/lang/String;)V(Ljava/lang/Double;)V") >> 8;
    let name = format!("lambda$main${hash:06x}$0");
    scratch.sh("jarfs export --view diff classes out");
    assert_has(
        &scratch.text("out/demo/Main$1/EnclosingMethod.attr"),
        &format!("demo.Main.{name}:"),
    );
    assert_has(
        &scratch.text("out/demo/Main/main,String+.method"),
        &format!("invokestatic demo.Main.{name}:"),
    );
    assert!(scratch.path(&format!("out/demo/Main/{name},Double.method")).exists());
}

#[test]
fn a_constant_behind_malformed_code_is_not_hidden() {
    let scratch = Scratch::new();
    let listing = |text: &str| {
        let mut class = ClassFile::new("A");
        let string = class.string(text);
        let code = class.code(&[0x12, string as u8, 0xfe], &[]);
        let unnamed = class.attribute("MethodParameters", &table(&[])[1..]);
        class.add_method(PUBLIC_STATIC, "f", "()V", &[code, unnamed]);
        scratch.write("A.class", class.bytes());
        scratch.sh("jarfs cat --view diff A.class")
    };
    assert_ne!(listing("old"), listing("new"));
    assert!(!listing("old").contains("MethodParameters:"));
}

/// Whether `--changes` reports a difference between two versions of the class `A`.
fn is_reported(old: ClassFile, new: ClassFile) -> bool {
    let scratch = Scratch::new();
    scratch.write("old/A.class", old.bytes());
    scratch.write("new/A.class", new.bytes());
    !scratch.sh("jarfs export --changes old new out; cat out/summary").is_empty()
}

#[test]
fn a_constant_behind_raw_bytes_shows_in_every_place() {
    let places: [fn(&mut ClassFile, Vec<u8>); 4] = [
        |class, raw| class.attributes.push(raw),
        |class, raw| class.add_method(0x0401, "f", "()V", &[raw]),
        |class, raw| class.add_code("f", &[RETURN], &[raw]),
        |class, raw| {
            let component = [u2s(&[class.utf8("a"), class.utf8("I")]), table(&[raw])].concat();
            class.add_attribute("Record", &table(&[component]));
        },
    ];
    // These are unknown, misplaced, malformed, and unlike what Scala writes.
    for name in ["Custom", "ConstantValue", "RuntimeVisibleTypeAnnotations", "ScalaInlineInfo"] {
        for place in places {
            let class = |text: &str| {
                let mut class = ClassFile::new("A");
                let body = [vec![0xff], u2s(&[class.string(text)])].concat();
                let raw = class.attribute(name, &body);
                place(&mut class, raw);
                class
            };
            assert!(is_reported(class("old"), class("new")), "{name}");
        }
    }
}

#[test]
fn a_constant_that_an_unknown_attribute_cannot_name_is_no_difference() {
    let class = |unused: &str| {
        let mut class = ClassFile::new("A");
        class.utf8(unused);
        let body = u2s(&[class.utf8("text")]);
        class.add_attribute("Custom", &body);
        class
    };
    assert!(!is_reported(class("old"), class("new")));
}

#[test]
fn a_bootstrap_argument_behind_malformed_code_shows() {
    let class = |argument: u16| {
        let mut class = ClassFile::new("A");
        let constant = class.dynamic_constants(&[vec![argument], vec![], vec![1]]);
        class.add_code("f", &[load(constant), vec![0xfe]].concat(), &[]);
        class
    };
    assert!(is_reported(class(1), class(2)));
}

#[test]
fn the_order_of_a_scala_pool_is_no_difference_but_its_inline_info_is() {
    let class = |padding: usize, method: &str, flags: u8| {
        let mut class = ClassFile::new("A");
        // The first bytes of `ScalaSig` would be the index 1280.
        (padding..1300 + 2 * padding).for_each(|number| _ = class.utf8(number.to_string()));
        let (self_type, method) = (class.utf8("A"), u2s(&[class.utf8(method), class.utf8("()V")]));
        let methods = table(&[[&method[..], &[flags]].concat()]);
        let info = [vec![1, 6], u2s(&[self_type]), method, methods].concat();
        class.add_attribute("ScalaInlineInfo", &info);
        class.add_attribute("ScalaSig", &[5, 0, 0]);
        class.add_attribute("Scala", &[]);
        class
    };
    assert!(!is_reported(class(0, "f", 0), class(7, "f", 0)));
    assert!(is_reported(class(0, "f", 0), class(0, "g", 0)));
    assert!(is_reported(class(0, "f", 0), class(0, "f", 1)));
}

#[test]
fn kotlins_line_map_is_no_difference_unless_reflection_sees_it() {
    const LINE_MAP: &str = "Lkotlin/jvm/internal/SourceDebugExtension;";
    let class = |attribute: &str, annotations: &[(&str, &str)]| {
        let mut class = ClassFile::new("A");
        let rows = Vec::from_iter(annotations.iter().map(|(descriptor, value)| {
            let head = u2s(&[class.utf8(descriptor), 1, class.utf8("value")]);
            [head, vec![b's'], u2s(&[class.utf8(value)])].concat()
        }));
        class.add_attribute(attribute, &table(&rows));
        class
    };
    let invisible = |annotations: &[_]| class("RuntimeInvisibleAnnotations", annotations);
    let visible = |annotations: &[_]| class("RuntimeVisibleAnnotations", annotations);
    let (old, new) = ((LINE_MAP, "1#1,11:1"), (LINE_MAP, "1#1,12:1"));
    assert!(!is_reported(invisible(&[old]), invisible(&[new])));
    assert!(!is_reported(invisible(&[old]), ClassFile::new("A")));
    assert!(is_reported(invisible(&[old, ("LB;", "x")]), invisible(&[old, ("LB;", "y")])));
    assert!(is_reported(visible(&[old]), visible(&[new])));
}

#[test]
fn the_flags_of_nameless_parameters_show_as_they_do_in_reflection() {
    let scratch = Scratch::new();
    let class = |flags: Option<u16>| {
        let mut class = ClassFile::new("A");
        let body = flags.map(|flags| [vec![1], u2s(&[0, flags])].concat());
        let attribute = body.map(|body| class.attribute("MethodParameters", &body));
        class.add_method(0x0101, "f", "(I)V", attribute.as_slice());
        class
    };
    let modifiers = "a.getMethod(\"f\", int.class).getParameters()[0].getModifiers()";
    let reflected = |flags| reflect(&scratch, &class(flags).bytes(), modifiers);
    let without_attribute = reflected(None);
    for flags in [0, 0x0010, 0x1000, 0x8000].map(Some) {
        assert_eq!(is_reported(class(None), class(flags)), without_attribute != reflected(flags));
    }
}

/// A name, a source with the old and the new text between `«`, `|` or `¦`, and `»`, and what must differ.
const CHANGES: &[(&str, &str, &str)] = &[
    ("constant", "class A { long f() { return «5|6»L; } }", "A/f.method"),
    ("concatenation", "class A { String f(int a) { return \"«x|y»\" + a; } }", "A/f,int.method"),
    (
        "reference",
        "class A { Runnable f() { return System::«gc|runFinalization»; } }",
        "A/f.method",
    ),
    ("lambda", "class A { Runnable f() { return () -> System.exit(«1|2»); } }", "A/lambda$f$"),
    (
        "caught",
        "class A { void f() { try { f(); } catch («Error|RuntimeException» e) {} } }",
        "A/f.method",
    ),
    (
        "range",
        "class A { void f() { «f(); try {|try { f();» f(); } catch (Error e) {} } }",
        "A/f.method",
    ),
    (
        "order",
        "class A { void f() { try { f(); } catch («Error | Exception¦Exception | Error» e) {} } }",
        "A/f.method",
    ),
    (
        "cases",
        "class A { int f(int a) { switch (a) { case «1|2»: return 1; case 9: return 2; } return 0; } }",
        "A/f,int.method",
    ),
    ("flag", "class A { «|synchronized» void f() {} }", "A/f.method"),
    ("annotation", "class A { @Deprecated(since = \"«1|2»\") int a; }", "A/A.fields"),
    ("array", "@interface A { int[] value() default {«1, 2|2, 1»}; }", "A/value.method"),
    ("generic", "abstract class A { abstract java.util.List<«String|Long»> f(); }", "A/f.method"),
    ("thrown", "class A { void f() «|throws Exception» {} }", "A/f.method"),
    (
        "marked",
        "class A { void f() throws @T «Error, Exception|Exception, Error» {} } @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface T {}",
        "A/f.method",
    ),
    (
        "variable",
        "class A { <E extends Error, F extends Error> void f() throws @T «E, F|F, E» {} } @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface T {}",
        "A/f.method",
    ),
    ("value", "class A { static final String S = \"«x|y»\"; }", "A/A.fields"),
    ("fields", "class A { int «a, b|b, a»; }", "A/A.fields"),
    (
        "interfaces",
        "abstract class A implements «Runnable, Cloneable|Cloneable, Runnable» {}",
        "A/A.header",
    ),
    (
        "owner",
        "class A { void f() { B.g(); } } «class|interface» B { static void g() {} }",
        "A/f.method",
    ),
    ("component", "record A(int «a, int b|b, int a») {}", "A/Record.attr"),
    (
        "permits",
        "sealed class A {} final class B extends A {} final class C «|extends A» {}",
        "A/PermittedSubclasses.attr",
    ),
    ("nested", "class A { «|static» class B {} }", "A/InnerClasses.attr"),
];

#[test]
fn every_kind_of_change_shows() {
    let scratch = Scratch::new();
    for (side, build) in ["old", "new"].into_iter().enumerate() {
        let pick = |source: &str| {
            let (before, rest) = source.split_once('«').unwrap();
            let (both, after) = rest.split_once('»').unwrap();
            let (old, new) = both.split_once('¦').or(both.split_once('|')).unwrap();
            [before, [old, new][side], after].concat()
        };
        let sources = CHANGES.iter().map(|(name, source, _)| {
            (format!("{name}/A.java"), format!("package {name}; {}", pick(source)))
        });
        let module = ("module-info.java".to_owned(), pick("module m { «|exports flag;» }"));
        let sources: Vec<_> = sources.chain([module]).collect();
        scratch.compile(
            build,
            "",
            &Vec::from_iter(sources.iter().map(|(path, text)| (path.as_str(), text.as_str()))),
        );
        scratch.write(&format!("{build}/resource.txt"), build);
    }
    let differing = scratch.sh("jarfs mount --view diff old new whole; jarfs mount --changes old new changes; cd whole; diff -rq old new || true");
    let summary = scratch.text("changes/summary");
    let paths = CHANGES.iter().map(|(name, _, path)| format!("{name}/{path}"));
    for path in paths.chain(["module-info/Module.attr".into(), "resource.txt".into()]) {
        assert_has(&summary, &format!("M {path}"));
        assert_has(&differing, &format!("old/{path}"));
    }
}

#[test]
fn cat_shows_a_class_that_moves_to_another_root() {
    let scratch = Scratch::new();
    let outline = |root: &str| {
        scratch.sh("rm -rf jar");
        for path in [format!("{root}p/A"), format!("{root}p/B"), "z/A".to_owned()] {
            scratch.write(
                &format!("jar/{path}.class"),
                ClassFile::new(&path[path.len() - 3..]).bytes(),
            );
        }
        scratch.sh("jarfs cat --view diff jar | grep -E '^(//|public)'")
    };
    for root in ["META-INF/versions/9/", "META-INF/versions/21/", "BOOT-INF/classes/"] {
        assert_eq!(
            outline(root),
            format!(
                "// in ./{root}\npublic class p.A\npublic class p.B\n// in ./\npublic class z.A\n"
            )
        );
    }
    assert_eq!(outline(""), "public class p.A\npublic class p.B\npublic class z.A\n");
}

/// The lines that `diff` removes and adds between two bodies of one method.
fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let scratch = Scratch::new();
    for (side, body) in [("old", old), ("new", new)] {
        scratch.compile(
            side,
            "",
            &[("A.java", &format!("class A {{ static void f(int a, Object b) {{ {body} }} }}"))],
        );
    }
    let diff = scratch.run("jarfs export --view diff old new out; diff out/{old,new}/A/f,int,Object.method | grep '^[<>]'").out;
    diff.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_new_branch_renames_no_other_label() {
    let rest = "while (a > 0) { try { switch (a--) { case 1: f(1, b); break; case 2: return; default: if (a == 7) f(2, b); } } catch (Error e) { f(3, e); } }";
    let changed = changed_lines(
        &format!("f(0, b); {rest}"),
        &format!("if (b == null) return; f(0, b); {rest}"),
    );
    let label = changed.iter().find_map(|line| line.strip_prefix("> ifnonnull ")).unwrap();
    assert_eq!(
        changed,
        [
            "< iconst_0",
            "> aload 1",
            &format!("> ifnonnull {label}"),
            "> return",
            &format!("> {label}: iconst_0")
        ]
    );
}

#[test]
fn a_jump_to_an_equal_instruction_elsewhere_shows() {
    let changed = changed_lines(
        "if (a == 0) { f(0, b); } f(0, b); f(0, b);",
        "if (a == 0) { f(0, b); f(0, b); } f(0, b);",
    );
    assert!(!changed.is_empty());
    let loops = |jump: &str| {
        format!(
            "x: while (a == 1) {{ y: while (a == 1) {{ if (b == null) continue {jump}; f(0, b); }} }}"
        )
    };
    let changed = changed_lines(&loops("x"), &loops("y"));
    assert!(changed.iter().any(|line| line.starts_with("> goto ")), "{changed:?}");
}
