//! `--sources`: the source file beside a class, and each line's text.

use crate::support::class_file::{ClassFile, RETURN, table, u2s};
use crate::support::zip_file::{stored, zip};
use crate::support::{PROJECT, Scratch, assert_has};

const GREETING: &str = "0: .line 14 // return \"Hello\";\n";

#[test]
fn sources_are_found_where_build_tools_put_them() {
    let scratch = Scratch::new();
    let original =
        std::fs::read(format!("{PROJECT}/tests/fixtures/demo/demo/shapes/Shape.java")).unwrap();
    scratch.sh("sources=$PROJECT/tests/fixtures/demo-sources.jar; mkdir -p maven/1.0 gradle/1.0/{3fa9,c07e}
        cp demo.jar maven/1.0/demo-1.0.jar; cp $sources maven/1.0/demo-1.0-sources.jar; ln -s maven/1.0/demo-1.0.jar link.jar
        cp demo.jar gradle/1.0/c07e/demo-1.0.jar; cp $sources gradle/1.0/3fa9/demo-1.0-sources.jar");
    for (arguments, root) in [
        ("--sources maven/1.0/demo-1.0.jar", ""),
        ("--sources link.jar", ""),
        ("--sources gradle/1.0/c07e/demo-1.0.jar", ""),
        ("--sources maven", "1.0/demo-1.0/"),
        ("--sources=$PROJECT/tests/fixtures/demo-sources.jar demo.jar", ""),
        ("--sources=$PROJECT/tests/fixtures demo.jar", ""),
    ] {
        assert_eq!(scratch.run(&format!("jarfs mount {arguments} mnt")).err, "");
        assert_has(&scratch.text(&format!("mnt/{root}demo/Main/greeting.method")), GREETING);
        assert_eq!(
            scratch.bytes(&format!("mnt/{root}demo/shapes/Shape$Circle/Shape.java")),
            original
        );
        scratch.sh(&format!("test -f mnt/{root}module-info/module-info.java; jarfs unmount mnt"));
    }
    assert_has(&scratch.sh("jarfs cat --sources link.jar demo.Main"), GREETING);
}

#[test]
fn a_jdks_src_zip_serves_with_and_without_module_folders() {
    let scratch = Scratch::new();
    let main = std::fs::read(format!("{PROJECT}/tests/fixtures/demo/demo/Main.java")).unwrap();
    scratch.sh("jlink -p demo.jar --add-modules demo --output new; mkdir -p old/jre/lib; cp demo.jar old/jre/lib/rt.jar; cp demo.jar old/jre/lib/jsse.jar");
    let modules = ["demo", "java.base"].map(|it| stored(format!("{it}/module-info.java"), it));
    scratch.write(
        "new/lib/src.zip",
        zip(&[&modules[..], &[stored("demo/demo/Main.java", &main)]].concat()),
    );
    scratch.write("old/src.zip", zip(&[stored("demo/Main.java", &main)]));
    for home in ["new", "old", "old/jre", "new/lib/modules"] {
        assert_has(&scratch.sh(&format!("jarfs cat --sources {home} demo.Main")), GREETING);
    }
    assert_eq!(
        scratch.sh("jarfs cat --sources new {demo,java.base}/module-info/module-info.java"),
        "demojava.base"
    );
}

/// A class with a `.line` for each of the first five lines of its source file.
fn class_from(name: &str, source_file: &str) -> Vec<u8> {
    let mut class = ClassFile::new(name);
    let lines =
        class.attribute("LineNumberTable", &table(&[1, 2, 3, 4, 5].map(|line| u2s(&[0, line]))));
    class.add_code("f", &[RETURN], &[lines]);
    let source_file = u2s(&[class.utf8(source_file)]);
    class.add_attribute("SourceFile", &source_file);
    class.bytes()
}

fn lines_shown(scratch: &Scratch, class: &str) -> String {
    scratch.sh(&format!("jarfs cat --sources=src classes {class} | grep -o '[.]line.*'"))
}

#[test]
fn any_line_end_and_encoding_gives_clean_lines() {
    let scratch = Scratch::new();
    scratch.write("classes/p/Second.class", class_from("p/Second", "First.java"));
    let expected = ".line 1 // package p;\n.line 2\n.line 3 // caf\u{fffd} \\u001b[0m\n.line 4 // last\n.line 5\n";
    for (start, end) in [(&b""[..], &b"\n"[..]), (b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r")] {
        let source =
            [start, &[&b"package p;"[..], b"  ", b"\tcaf\xe9\t\x1b[0m ", b"last"].join(end)]
                .concat();
        scratch.write("src/p/First.java", &source);
        assert_eq!(lines_shown(&scratch, "p.Second"), expected);
        scratch.sh("jarfs cat --sources=src classes p/Second/First.java | cmp - src/p/First.java");
    }
}

#[test]
fn a_kotlin_file_is_found_by_its_package_line() {
    let scratch = Scratch::new();
    scratch.write("classes/a/b/UtilKt.class", class_from("a/b/UtilKt", "Util.kt"));
    scratch.write("src/Util.kt", "package a.other\n");
    scratch.write("src/jvmMain/tools/Util.kt", "@file:JvmName(\"UtilKt\")\npackage a.`b`\n");
    assert_has(&lines_shown(&scratch, "a.b.UtilKt"), ".line 2 // package a.`b`\n.line 3\n");
}

#[test]
fn a_class_for_a_newer_java_never_gets_the_base_source() {
    let scratch = Scratch::new();
    scratch.write(
        "a.jar",
        zip(&["", "META-INF/versions/9/", "META-INF/versions/11/"]
            .map(|it| stored(format!("{it}p/A.class"), class_from("p/A", "A.java")))),
    );
    scratch.write(
        "a-sources.jar",
        zip(&[stored("p/A.java", "base"), stored("META-INF/versions/11/p/A.java", "eleven")]),
    );
    assert_eq!(
        scratch.sh("jarfs cat --sources a.jar | grep -o '[.]line 1.*'"),
        ".line 1 // eleven\n.line 1\n.line 1 // base\n"
    );
}

#[test]
fn missing_sources_are_said_with_the_places() {
    let scratch = Scratch::new();
    scratch.sh("mkdir empty; unzip -qd classes demo.jar");
    for (arguments, status, message) in [
        ("--sources demo.jar", 0, "/demo-sources.jar; name them with --sources=PATH"),
        ("--sources=empty demo.jar", 0, "/empty"),
        ("--sources classes", 0, "name them with --sources=PATH"),
        ("--sources=gone demo.jar", 1, "/gone: there is no such file"),
    ] {
        let ran = scratch.run(&format!("jarfs mount {arguments} mnt; jarfs unmount mnt"));
        assert_eq!((ran.status, ran.err.lines().count()), (status, 1), "{}", ran.err);
        assert_has(&ran.err, message);
    }
}

#[test]
fn of_two_files_with_one_name_a_class_gets_its_own_or_none() {
    let scratch = Scratch::new();
    let source = |class: &str, value: u32| {
        format!("package p;\nclass {class} {{\n  int f() {{\n    return {value};\n  }}\n}}")
    };
    let (shared, on_jvm) = (source("Shared", 1), source("OnJvm", 2));
    scratch.compile(
        "classes",
        "",
        &[("commonMain/p/Platform.java", &shared), ("jvmMain/p/Platform.java", &on_jvm)],
    );
    let returned = |class: &str| {
        scratch.sh(&format!(
            "jarfs cat --sources=classes.src classes p/{class}/f.method | grep -o '[.]line.*'"
        ))
    };
    assert_eq!(
        [returned("Shared"), returned("OnJvm")],
        [".line 4 // return 1;\n", ".line 4 // return 2;\n"]
    );

    // This one declares the class too, but its lines do not fit.
    scratch.write(
        "classes.src/commonMain/p/Platform.java",
        "package p;\nexpect class OnJvm {\n\n\n  fun f()\n}",
    );
    assert_eq!(returned("OnJvm"), ".line 4 // return 2;\n");
    scratch.write("classes.src/jsMain/p/Platform.java", source("OnJvm", 3));
    assert_eq!(returned("OnJvm"), ".line 4\n");
}

#[test]
fn a_preview_class_never_gets_the_base_source() {
    let scratch = Scratch::new();
    for root in ["", "META-INF/preview/"] {
        scratch.write(&format!("classes/{root}p/A.class"), class_from("p/A", "A.java"));
    }
    scratch.write("src/p/A.java", "base");
    assert_eq!(
        scratch.sh("jarfs cat --sources=src classes | grep -o '[.]line 1.*'"),
        ".line 1\n.line 1 // base\n"
    );
}

#[test]
fn an_aar_and_a_jar_with_a_classifier_get_their_sources() {
    let scratch = Scratch::new();
    scratch.write("aar", zip(&[stored("classes.jar", scratch.bytes("demo.jar"))]));
    scratch.sh("mkdir -p maven gradle/1.0/{aa,bb}; cp $PROJECT/tests/fixtures/demo-sources.jar maven/lib-1.0-sources.jar; cp maven/* gradle/1.0/bb");
    for (from, name, is_found) in [
        ("aar", "lib-1.0.aar", true),
        ("aar", "lib-1.0-debug.aar", true),
        ("demo.jar", "lib-1.0-linux-x86_64.jar", true),
        ("demo.jar", "lib-1.0-jdk8.jar", true),
        ("demo.jar", "lib-1.0-RC1.jar", false),
        ("demo.jar", "lib-1.0-1.jar", false),
    ] {
        for folder in ["maven", "gradle/1.0/aa"] {
            let listing = scratch.sh(&format!(
                "cp {from} {folder}/{name}; jarfs cat --sources {folder}/{name} demo.Main"
            ));
            assert_eq!(listing.contains(GREETING), is_found, "{folder}/{name}");
        }
    }
}
