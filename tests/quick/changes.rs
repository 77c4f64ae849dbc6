//! `--changes`: two trees that hold only what differs, and their summary.

use crate::support::class_file::ClassFile;
use crate::support::judges::assert_summary_is_exact;
use crate::support::zip_file::{Entry, Layout, deflated, entries, stored, zip};
use crate::support::{Scratch, assert_has};

/// `old.jar` and `new.jar`, each with a changed library inside.
fn two_versions() -> Scratch {
    let scratch = Scratch::new();
    let same = ("p/Same.java", "package p; public class Same { public void f() {} }");
    scratch.compile("old", "-g", &[
        same,
        ("p/A.java", "package p; public class A { public int kept() { return 1; } public void gone() {} int body() { return 1; } }"),
        ("p/Gone.java", "package p; public class Gone {}"),
    ]);
    scratch.compile("new", "-g", &[
        same,
        ("p/A.java", "package p;\npublic class A { int body() { return 2; } public int kept() { return 1; } public void added() {} }"),
        ("q/r/Added.java", "package q.r; public class Added {}"),
    ]);
    for side in ["old", "new"] {
        let mut files: Vec<_> =
            scratch.files(side).iter().map(|(name, bytes)| deflated(name, bytes)).collect();
        let library = deflated("lib/inner.jar", zip(&files));
        let swapped = stored(if side == "old" { "swapped" } else { "swapped/file" }, "");
        files.extend([
            library,
            swapped,
            stored("same.txt", "same"),
            stored("note\n.txt", side),
            stored(format!("empty-{side}/"), ""),
        ]);
        scratch.write(&format!("{side}.jar"), zip(&files));
    }
    scratch
}

#[test]
fn only_what_differs_shows() {
    let scratch = two_versions();
    let ran = scratch.run("jarfs mount --changes old.jar new.jar mnt; jarfs export --changes old.jar new.jar out; diff -r mnt out");
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    let classes =
        "A p/A/added.method\nM p/A/body.method\nD p/A/gone.method\nD p/Gone/\nA q/r/Added/\n";
    let inner: String =
        classes.lines().map(|it| format!("{} lib/inner/{}\n", &it[..1], &it[2..])).collect();
    assert_eq!(
        scratch.text("mnt/summary"),
        format!("{inner}M note\\n.txt\n{classes}D swapped\nA swapped/file\n")
    );
    assert_eq!(scratch.names("mnt"), ["new", "old", "summary"]);
    assert_eq!(
        scratch.sh("cd mnt; ls old/p/A new/q/r/Added; find . -empty -type d"),
        "new/q/r/Added:\nAdded.header\nnew.method\n\nold/p/A:\nbody.method\ngone.method\n"
    );
    assert!(
        !scratch.path("mnt/old/p/A/kept.method").exists()
            && !scratch.path("mnt/old/p/Same").exists()
    );
}

#[test]
fn the_summary_names_what_diff_finds_between_the_whole_trees() {
    let scratch = two_versions();
    for options in [
        "--view diff",
        "--view diff --flat",
        "--view full",
        "--view full --flat",
        "--view api",
        "--view classes",
    ] {
        assert_summary_is_exact(&scratch, options, "old.jar", "new.jar");
    }
}

#[test]
fn equal_sources_give_two_empty_directories() {
    assert_eq!(
        Scratch::new()
            .sh("jarfs mount --changes demo.jar demo.jar mnt; find mnt | sort; cat mnt/summary"),
        "mnt\nmnt/new\nmnt/old\nmnt/summary\n"
    );
}

#[test]
fn a_method_has_one_name_on_both_sides() {
    let scratch = Scratch::new();
    let method = "void f(java.util.List<?> it) {}";
    scratch.compile("old", "", &[("A.java", &format!("class A {{ {method} }}"))]);
    scratch.compile(
        "new",
        "",
        &[("A.java", &format!("class A {{ {method} void f(java.awt.List it) {{}} }}"))],
    );
    let hash = crc32fast::hash(b"f(Ljava/awt/List;)V") >> 8;
    assert_eq!(
        scratch.sh("jarfs mount --changes --cache-size 0 old new mnt; cat mnt/summary"),
        format!("A A/f,List~{hash:06x}.method\n")
    );
    assert_has(&scratch.sh("cat mnt/new/A/*"), "java.awt.List");
}

#[test]
fn a_newer_class_file_version_is_said_once() {
    let scratch = Scratch::new();
    for (build, release) in [("old", "--release 11"), ("new", "--release 17")] {
        scratch.compile(build, release, &[("A.java", "class A {} class B {}")]);
    }
    let ran = scratch.run("jarfs export --changes old new out; cat out/summary");
    assert_eq!((ran.status, ran.out.as_str()), (0, ""));
    assert_eq!(
        ran.err,
        "jarfs: warning: class-file versions differ: 55 (Java 11) in old, 61 (Java 17) in new\n"
    );
}

#[test]
fn modules_are_merged_against_a_source_without_any() {
    let scratch = Scratch::new();
    let class =
        &entries(&crate::support::JDK.join("jmods/java.base.jmod"))["classes/java/lang/Void.class"];
    scratch.write("old.jar", zip(&[stored("java/lang/Void.class", class)]));
    let summary = scratch.sh("jlink --add-modules java.base --output home; jarfs mount --changes old.jar home mnt; cat mnt/summary");
    assert_has(&summary, "A java/lang/String/\n");
    assert!(!summary.contains("java/lang/Void/"));
}

#[test]
fn a_change_in_a_class_that_does_not_decode_shows() {
    let scratch = Scratch::new();
    scratch.write("old/A.class", b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x02old");
    scratch.write("new/A.class", b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x02odd");
    assert_eq!(
        scratch.sh("jarfs mount --changes old new mnt; cat mnt/summary"),
        "M A/A.class\nM A/A.error\n"
    );
}

/// A class with nothing in it, of this major and minor version.
fn class_of_version(name: &str, major: u16, minor: u16) -> Vec<u8> {
    let mut class = ClassFile::new(name);
    class.version = [minor, major];
    class.bytes()
}

#[test]
fn only_the_classes_that_every_java_loads_decide_the_version() {
    let scratch = Scratch::new();
    for (side, base, optional) in [("old", 50, 53), ("new", 52, 63), ("same-base", 50, 63)] {
        scratch.write(&format!("{side}/A.class"), class_of_version("A", base, 0));
        for path in ["module-info", "META-INF/versions/11/A", "META-INF/preview/A"] {
            scratch.write(&format!("{side}/{path}.class"), class_of_version("A", optional, 0));
        }
    }
    scratch.write("preview/A.class", class_of_version("A", 50, 0xffff));
    for (new, warning) in [
        ("new", "class-file versions differ: 50 (Java 6) in old, 52 (Java 8) in new"),
        (
            "preview",
            "class-file versions differ: 50 (Java 6) in old, 50.65535 (Java 6 preview) in new",
        ),
        (
            "same-base",
            "module-info.class: its class-file version is 53 (Java 9) in old, and 63 (Java 19) in new",
        ),
    ] {
        let ran = scratch.run(&format!("jarfs export --changes old {new} out-{new}"));
        assert_eq!(ran.err, format!("jarfs: warning: {warning}\n"));
    }
}

#[test]
fn what_cannot_be_read_is_never_the_same() {
    let scratch = Scratch::new();
    for side in ["old", "new"] {
        let encrypted = Entry { flags: 1, ..stored("Encrypted.class", side) };
        let bzip2 = Entry { method: 12, ..stored("Bzip2.class", side) };
        let same_fault = stored("Same.class", b"\xca\xfe\xba\xbe");
        let cut = stored("cut.jar", format!("PK\x03\x04{side}"));
        scratch.write(&format!("{side}.jar"), zip(&[encrypted, bzip2, same_fault, cut]));
    }
    for options in ["--view diff", "--view diff --flat", "--view api", "--view classes"] {
        let ran = scratch
            .run(&format!("rm -rf out; jarfs export --changes {options} old.jar new.jar out"));
        assert_eq!(ran.status, 1, "{options}");
        assert_has(&ran.err, "Encrypted.class: the entry is encrypted");
        let summary = scratch.text("out/summary");
        ["Encrypted.error\n", "Bzip2.error\n", "M cut/cut.error\n"]
            .iter()
            .for_each(|line| assert_has(&summary, line));
        assert!(!summary.contains("Same"), "{summary}");
    }
}

#[test]
fn a_launch_script_and_an_executable_bit_are_compared() {
    let scratch = Scratch::new();
    for (side, is_adjusted, unix_mode) in [("old", false, 0o755), ("new", true, 0o644)] {
        let entries =
            [Entry { unix_mode, ..stored("run.sh", "true") }, stored("launch-script", "an entry")];
        let jar = |script: &str| {
            Layout { prefix: script.as_bytes(), is_adjusted, ..Layout::default() }.zip(&entries)
        };
        scratch.write(&format!("{side}/app.jar"), jar(&format!("#!/bin/sh\necho {side}; exit\n")));
        scratch.write(&format!("{side}/tool.jar"), jar("#!/bin/sh\n"));
    }
    scratch.sh("chmod +x old/tool.jar; jarfs export --changes old new out; jarfs export --changes {old,new}/app.jar top");
    assert_eq!(
        scratch.text("out/summary"),
        "M app/launch-script~2\nM app/run.sh\nM tool/launch-script~2\nM tool/run.sh\n"
    );
    assert_eq!(scratch.text("top/new/launch-script~2"), "#!/bin/sh\necho new; exit\n");
    assert_eq!(scratch.sh("jarfs export old/app.jar full; ls full"), "launch-script\nrun.sh\n");
}

#[test]
fn a_difference_in_version_or_lines_alone_shows_only_in_a_view_that_has_them() {
    let scratch = Scratch::new();
    for (build, release, blank) in [("old", 11, ""), ("new", 17, "\n")] {
        let source = format!("class A {{}} {blank} class B {{}} class C {{ int x = {release}; }}");
        scratch.compile(build, &format!("--release {release}"), &[("A.java", &source)]);
    }
    let summary = |view| scratch.run(&format!("jarfs diff --summary --view {view} old new")).out;
    assert_eq!(summary("diff"), "M C/new.method\n");
    let full = summary("full");
    assert_has(&full, "M A/A.header\n");
    assert_has(&full, "M B/new.method\n");
}

#[test]
fn a_class_that_does_not_decode_differs_even_in_its_version() {
    let scratch = Scratch::new();
    scratch.write("old/A.class", b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x02odd");
    scratch.write("new/A.class", b"\xca\xfe\xba\xbe\0\0\0\x3e\0\x02odd");
    let ran = scratch.run("jarfs diff --summary old new");
    assert_eq!((ran.status, ran.out.as_str()), (2, "M A/A.class\nM A/A.error\n"));
}
