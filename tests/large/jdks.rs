//! JDK 8, 17, 21 and 25, against what their own tools say.

use crate::jdk;
use crate::libraries::assert_fully_decoded;
use crate::support::judges::{assert_stripped, assert_summary_is_exact};
use crate::support::manual::{blocks, replay};
use crate::support::zip_file::entries;
use crate::support::{Files, JDK, Scratch, assert_has, assert_same_files};

/// Checks the classes view of `home` against what `extract` leaves in `expected`.
fn assert_extracts_alike(scratch: &Scratch, home: &str, extract: &str) {
    scratch
        .sh(&format!("rm -rf expected; {extract}; cp {home}/release expected 2>/dev/null || true"));
    // The directory beside a jar inside the image is ours alone.
    let differences = scratch.sh(&format!(
        "jarfs mount --view classes {home} mnt; diff -rq expected mnt || true; jarfs unmount mnt"
    ));
    let is_archive = |line: &&str| line.starts_with("Only in mnt") && line.ends_with(": jrt-fs");
    assert_eq!(
        differences.lines().filter(|it| !is_archive(it)).collect::<Vec<_>>(),
        [""; 0],
        "{home}"
    );
    assert!(
        scratch.sh("find expected -name '*.class' | wc -l").trim().parse::<u32>().unwrap() > 6000
    );
    assert_fully_decoded(scratch, home);
}

#[test]
fn each_image_has_the_classes_that_its_jimage_extracts() {
    let scratch = Scratch::new();
    scratch.sh(&format!(
        "{}/bin/jlink --add-modules java.base --compress=zip-6 --output zipped",
        jdk(21)
    ));
    for (home, tools) in [
        (JDK.display().to_string(), None),
        (jdk(21), None),
        (jdk(25), None),
        ("zipped".into(), Some(jdk(21))),
    ] {
        let tools = tools.unwrap_or(home.clone());
        assert_extracts_alike(
            &scratch,
            &home,
            &format!("{tools}/bin/jimage extract --dir expected {home}/lib/modules"),
        );
    }
}

#[test]
fn jdk_8_has_the_classes_that_its_jar_extracts() {
    let (scratch, home) = (Scratch::new(), jdk(8));
    // The first on the class path is extracted last.
    let jars = format!(
        "$(ls -r {home}/lib/*.jar) {home}/lib/tools.jar $(ls -r {home}/jre/lib/ext/*.jar) $(ls -r {home}/jre/lib/*.jar) {home}/jre/lib/rt.jar"
    );
    assert_extracts_alike(
        &scratch,
        &home,
        &format!("mkdir expected; for it in {jars}; do (cd expected; {home}/bin/jar xf $it); done"),
    );
    assert_has(
        &scratch.sh(&format!("jarfs cat --sources {home} 'java/util/HashMap/get,Object.method'")),
        "// return (e = getNode(hash(key), key))",
    );
}

#[test]
fn sources_of_jdk_21_come_from_its_src_zip() {
    let (scratch, home) = (Scratch::new(), jdk(21));
    scratch.sh(&format!("jarfs mount --sources {home} mnt"));
    let source = entries(format!("{home}/lib/src.zip").as_ref())
        .remove("java.base/java/util/HashMap.java")
        .unwrap();
    assert!(scratch.bytes("mnt/java.base/java/util/HashMap/HashMap.java") == source);
    let line = str::from_utf8(&source)
        .unwrap()
        .lines()
        .position(|it| it.contains("return (e = getNode(key)) == null ? null"))
        .unwrap()
        + 1;
    let expected = format!(".line {line} // return (e = getNode(key)) == null ? null : e.value;\n");
    assert_has(&scratch.text("mnt/java.base/java/util/HashMap/get,Object.method"), &expected);
}

/// `java.base` of JDK 21 in `21`, and that of JDK 25 in `25`.
fn two_bases() -> Scratch {
    let scratch = Scratch::new();
    for version in [21, 25] {
        let home = jdk(version);
        scratch.sh(&format!("{home}/bin/jimage extract --include 'regex:/java.base/.*' --dir x {home}/lib/modules; mv x/java.base {version}"));
    }
    scratch
}

#[test]
fn java_base_of_25_agrees_with_its_javap() {
    let compare = format!("JAVAP={}/bin/javap $PROJECT/scripts/compare-with-javap 25", jdk(25));
    let report = two_bases().sh(&compare);
    let classes: u32 = report.split(' ').nth(1).unwrap().parse().unwrap();
    assert!(classes > 7000 && report.ends_with(" 0 differences\n"), "{report}");
}

#[test]
fn the_parameter_flags_that_javac_21_adds_are_no_difference() {
    let source = "class A implements Comparable<A> { enum E { X(1) {}; E(int a) {} }
        class Inner { Inner(int a) {} } private class Hidden {} public int compareTo(A a) { return 0; }
        Object f(int a) { return new Inner(a) { int b = a; }; } }";
    let scratch = Scratch::new();
    scratch.write("A.java", source);
    scratch.sh(&format!("{}/bin/javac -d new A.java", jdk(21)));
    assert_eq!(scratch.sh("jarfs cat new").matches("MethodParameters:").count(), 7);
    assert!(!scratch.sh("jarfs cat --view diff new").contains("MethodParameters:"));
}

#[test]
fn few_methods_of_java_base_differ_between_21_and_25() {
    let scratch = two_bases();
    scratch.sh("jarfs mount --changes 21 25 mnt");
    let [old, new]: [Files; 2] = ["mnt/old", "mnt/new"].map(|it| scratch.files(it));
    let descriptor = |text: &[u8]| text.split(|&byte| byte == b'\n').nth(1).map(<[u8]>::to_vec);
    let methods = old.iter().filter(|(path, _)| path.ends_with(".method"));
    let changed = methods
        .filter(|(path, text)| new.get(*path).is_some_and(|it| descriptor(it) == descriptor(text)))
        .count();
    assert!((4000..=5400).contains(&changed), "{changed} methods differ");
}

#[test]
fn the_summary_of_21_and_25_is_exact() {
    let scratch = two_bases();
    // In one file per class, no name depends on the other side.
    assert_summary_is_exact(&scratch, "--view diff --flat", "21", "25");
    assert_summary_is_exact(&scratch, "--view api", "21", "25");
    assert_summary_is_exact(&scratch, "--view diff", "21/java/util", "25/java/util");
}

#[test]
fn the_api_of_21_against_25() {
    let scratch = Scratch::new();
    scratch.sh(&format!("jarfs mount --changes --view api {} {} mnt", jdk(21), jdk(25)));
    assert_has(&scratch.text("mnt/summary"), "\nA java.base/java/util/stream/Gatherer.api\n");
    assert!(!scratch.text("mnt/summary").contains("jdk/internal"));
    for version in [21, 25] {
        let api =
            scratch.sh(&format!("jarfs cat --view api {} java.lang.StringBuilder", jdk(version)));
        assert_has(&api, "\nlength(): public int length()\n");
    }
    assert_eq!(scratch.run("grep -r jdk.internal mnt").out, "");
}

#[test]
fn jdk_8_is_compared_with_21_package_by_package() {
    let scratch = Scratch::new();
    let summary = scratch.sh(&format!(
        "jarfs mount --changes --view api {} {} mnt; cat mnt/summary",
        jdk(8),
        jdk(21)
    ));
    for line in [
        "\nM java/lang/String.api\n",
        "\nA java/lang/Record.api\n",
        "\nD javax/xml/bind/JAXB.api\n",
    ] {
        assert_has(&summary, line);
    }
    assert!(!summary.contains("A jdk/internal/"));
}

#[test]
fn a_whole_jdk_is_searched_in_bounded_memory() {
    for (options, bound) in [("", 384), ("--cache-size 32M", 128)] {
        let scratch = Scratch::new();
        // `find` decodes every class and reads none, so nothing leaves the cache early.
        let errors = scratch.sh(&format!("jarfs mount {options} {} mnt; find mnt -name '*.error'; grep -rq 'no such text' mnt || true", jdk(25)));
        assert_eq!(errors, "");
        assert!(scratch.peak_memory() < bound, "{} MiB with {options:?}", scratch.peak_memory());
    }
}

#[test]
fn the_readmes_sessions_print_what_they_show() {
    let sessions = blocks("README.md", "console");
    assert_eq!(sessions.len(), 3);
    for session in sessions {
        replay(
            &Scratch::new(),
            &format!("ln -s {} jdk-21; ln -s {} jdk-25", jdk(21), jdk(25)),
            &session,
        );
    }
}

#[test]
fn each_kind_of_runtime_image_has_the_classes_that_jimage_extracts() {
    let scratch = Scratch::new();
    let link = |options: &str, output: &str| {
        scratch.sh(&format!("jlink --add-modules java.logging {options} --output {output}"));
    };
    let exported = |home: &str| {
        scratch.sh(&format!("jarfs export --view classes {home}/lib/modules {home}.out"));
        scratch.files(&format!("{home}.out"))
    };
    for (options, home) in [("", "plain"), ("--compress=2", "zip"), ("--compress=1", "shared")] {
        link(options, home);
        scratch.sh(&format!("jimage extract --dir {home}.jimage {home}/lib/modules"));
        assert_same_files(&exported(home), &scratch.files(&format!("{home}.jimage")));
    }
    // The JDK's own tools read only images of their own byte order.
    link("--compress=2 --endian big", "big");
    assert_same_files(&exported("big"), &scratch.files("zip.jimage"));
    // A class is found by name through the image's hash table, and not through its listing.
    for home in ["plain", "big"] {
        let found = scratch.sh(&format!("jarfs which --jdk {home} demo.jar java.util.Map.Entry"));
        assert_eq!(found, "java.util.Map$Entry\tjdk:java.base\twins\n");
    }
}

#[test]
fn the_stripped_compiler_is_verified_and_compiles() {
    let scratch = Scratch::new();
    scratch.sh("jmod extract --dir original $JDK/jmods/jdk.compiler.jmod");
    assert_stripped(&scratch, "original/classes");
    scratch.write(
        "Hello.java",
        "class Hello { public static void main(String[] a) { System.out.print(6 * 7); } }",
    );
    let javac = "java -Xverify:all -Xlog:class+load:file=loaded --patch-module jdk.compiler=stripped -m jdk.compiler/com.sun.tools.javac.Main";
    assert_eq!(scratch.sh(&format!("{javac} Hello.java; java Hello")), "42");
    assert_has(&scratch.sh("grep 'javac.comp.Attr ' loaded"), "/stripped");
}
