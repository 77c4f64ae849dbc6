//! `jarfs which`, and through it the class path as a JVM sees it.

use crate::support::class_file::{ClassFile, RETURN};
use crate::support::zip_file::{Entry, stored, zip};
use crate::support::{Scratch, answer, ask, assert_has};

/// A class with a method of the name `mark`, which tells its copies apart.
fn marked(name: &str, mark: &str) -> Vec<u8> {
    let mut class = ClassFile::new(name);
    class.add_code(mark, &[RETURN], &[]);
    class.bytes()
}

fn class(name: &str, mark: &str) -> Entry {
    stored(format!("{name}.class"), marked(name, mark))
}

fn manifest(line: &str) -> Entry {
    stored("META-INF/MANIFEST.MF", format!("Manifest-Version: 1.0\n{line}\n"))
}

/// A program that loads each class that it is given, and prints the names of its methods.
fn compile_loader(scratch: &Scratch) {
    let load = "public class Load { public static void main(String[] names) throws Exception {
        for (String name : names) for (var method : Class.forName(name).getDeclaredMethods())
            System.out.println(\"has \" + name + \".\" + method.getName()); } }";
    scratch.compile("loader", "", &[("Load.java", load)]);
}

#[test]
fn the_winner_is_the_copy_that_java_loads() {
    let scratch = Scratch::new();
    compile_loader(&scratch);
    let classes = |names: &str, jar| Vec::from_iter(names.split(' ').map(|name| class(name, jar)));
    let with_manifest = |line, entries: Vec<Entry>| zip(&[vec![manifest(line)], entries].concat());
    scratch.write(
        "a.jar",
        with_manifest(
            "Class-Path: gone.jar c.jar sub/m%201.jar",
            classes("p/A org/w3c/dom/Node", "a"),
        ),
    );
    scratch.write("b.jar", zip(&classes("p/A p/B p/C p/D p/E", "b")));
    scratch.write("c.jar", with_manifest("Class-Path: a.jar c.jar", classes("p/A p/C", "c")));
    scratch.write(
        "sub/m 1.jar",
        with_manifest("Class-Path: ../loose/ ../b.jar/", classes("p/C p/D", "m")),
    );
    scratch.write("loose/p/E.class", marked("p/E", "loose"));
    let (path, names) = ("loader:a.jar:b.jar:c.jar", "p.A p.B p.C p.D p.E org.w3c.dom.Node");
    let loaded = scratch.sh(&format!(
        r"java -verbose:class -cp {path} Load {names} | grep -E '\] (p\.|org.w3c.dom.Node )' |
            sed -E 's,.*\] (\S+) source: .*/([^/]+)/?$,\1 \2,; s,%20, ,; s,\.jar,,'"
    ));
    let winners = scratch.sh(&format!(
        r"JAVA_HOME=$JDK jarfs which {path} {names} | grep wins$ | sed -E 's,\t(.*[/:])?(.*)\twins, \2,; s,\.jar,,'"
    ));
    assert_eq!(loaded, "p.A a\np.B b\np.C c\np.D m 1\np.E loose\norg.w3c.dom.Node java.xml\n");
    assert_eq!(winners, loaded);
    assert_eq!(
        answer(&scratch, &format!("which {path} p.A")),
        "p.A a wins\np.A c differs\np.A b differs\n"
    );
}

#[test]
fn a_multi_release_jar_is_read_as_java_reads_it() {
    let scratch = Scratch::new();
    compile_loader(&scratch);
    let version = |release: u16, name: &str| {
        stored(
            format!("META-INF/versions/{release}/{name}.class"),
            marked(name, &format!("v{release}")),
        )
    };
    let versions = [
        version(11, "p/A"),
        version(17, "p/A"),
        version(21, "p/A"),
        version(11, "p/B"),
        version(21, "p/C"),
    ];
    scratch.write(
        "mr.jar",
        zip(&[&[manifest("Multi-Release: true"), class("p/A", "base")], &versions[..]].concat()),
    );
    scratch.write(
        "plain.jar",
        zip(&[
            class("p/A", "v17"),
            class("p/B", "plain"),
            class("p/C", "plain"),
            version(11, "p/D"),
        ]),
    );
    let java = scratch.sh("java -verbose:class -cp loader:mr.jar:plain.jar Load p.A p.B p.C | grep -oE 'has .*|[a-z]+.jar$'");
    assert_eq!(java, "mr.jar\nhas p.A.v17\nmr.jar\nhas p.B.v11\nplain.jar\nhas p.C.plain\n");
    assert_eq!(
        answer(&scratch, "which mr.jar:plain.jar p.A p.B p.C"),
        "p.A mr wins\np.A plain same\np.B mr wins\np.B plain differs\np.C plain wins\n"
    );
    assert_eq!(
        answer(&scratch, "which --release 8 mr.jar:plain.jar p.A p.B 2>/dev/null"),
        "p.A mr wins\np.A plain differs\np.B plain wins\n"
    );
}

#[test]
fn with_no_class_it_lists_the_duplicates() {
    let scratch = Scratch::new();
    let source = [("p/A.java", "package p; class A { int f(int x) { return x; } }")];
    scratch.compile("debug", "-g", &source);
    scratch.compile("bare", "-g:none", &source);
    let others = [
        class("p/A", "x"),
        class("p/Only", "x"),
        class("org/w3c/dom/Node", "x"),
        class("module-info", "x"),
    ];
    scratch.write("other.jar", zip(&others));
    assert_eq!(
        answer(&scratch, "which debug:bare:other.jar:demo.jar"),
        "org.w3c.dom.Node jdk:java.xml wins\norg.w3c.dom.Node other never\np.A debug wins\np.A bare same\np.A other differs\n"
    );
    let ran = ask(&scratch, "which demo.jar");
    assert_eq!((ran.status, ran.out.as_str(), ran.err.as_str()), (1, "", ""));
}

#[test]
fn the_jdk_owns_the_packages_of_the_modules_that_it_resolves() {
    let scratch = Scratch::new();
    let names =
        ["org/w3c/dom/Mine", "java/mine/A", "jdk/incubator/vector/Vector", "sun/nio/cs/ext/Mine"];
    scratch.write("a.jar", zip(&names.map(|name| class(name, "x"))));
    let question = format!("a.jar {}", names.join(" "));
    let verdicts = |options| answer(&scratch, &format!("which {options} {question} | cut -f 2,3"));
    assert_eq!(verdicts(""), ". never\n. never\n. wins\n. never\n");
    assert_eq!(verdicts("--jdk none"), ". wins\n".repeat(4));
    assert_eq!(
        scratch.sh("env -u JAVA_HOME jarfs which a.jar java.sql.Date"),
        "java.sql.Date\tjdk:java.sql\twins\n"
    );
}

#[test]
fn a_source_with_its_own_object_uses_no_other_jdk() {
    let scratch = Scratch::new();
    let ran = ask(
        &scratch,
        "which --jdk $JDK demo.jar:$JDK/jmods/java.base.jmod java.util.Map java.sql.Date",
    );
    assert_eq!(ran.out, "java.util.Map java.base wins\n");
    assert_has(&ran.err, "warning: --jdk has no effect");
    assert_has(&ran.err, "the class java.sql.Date is not in");
    assert_eq!(
        answer(&scratch, "which $JDK jdk.incubator.vector.Vector"),
        "jdk.incubator.vector.Vector jdk.incubator.vector wins\n"
    );
}

#[test]
fn a_home_that_is_no_jdk_is_trouble() {
    let scratch = Scratch::new();
    let gone = format!("--jdk: {}: ", scratch.path("gone").display());
    for (script, named) in [
        ("jarfs which --jdk gone", gone.as_str()),
        ("JAVA_HOME=demo.jar jarfs which", "JAVA_HOME: demo.jar: "),
    ] {
        let ran = scratch.run(&format!("{script} demo.jar demo.Main"));
        assert_eq!(ran.status, 2);
        assert_has(&ran.err, &format!("{named}there is no JDK here"));
    }
    assert_eq!(ask(&scratch, "which gone.jar demo.Main").status, 2);
}

#[test]
fn a_library_shows_only_where_it_wins() {
    let scratch = Scratch::new();
    scratch.write("lib.jar", zip(&[class("p/A", "x"), class("demo/Main", "x")]));
    let lines = answer(&scratch, "which --cp lib.jar demo.jar demo.Main p.A");
    assert_eq!(
        lines,
        format!("demo.Main . wins\np.A {} wins\n", scratch.path("lib.jar").display())
    );
    assert_has(
        &ask(&scratch, "which --class-path lib.jar demo.jar").err,
        "--class-path has no effect",
    );
}

#[test]
fn a_winner_that_depends_on_a_wildcard_gets_one_warning() {
    let scratch = Scratch::new();
    scratch.write("lib/b.jar", zip(&[class("p/A", "b"), class("p/B", "b"), class("p/C", "b")]));
    scratch.write("lib/a.jar", zip(&[class("p/A", "a"), class("p/B", "a")]));
    scratch.write("path", "\u{feff}demo.jar\r\nlib/*\r\n");
    let ran = ask(&scratch, "which @path p.A p.B");
    assert_eq!((ran.status, ran.err.lines().count()), (0, 1));
    assert_eq!(ran.out, "p.A a wins\np.A b differs\np.B a wins\np.B b differs\n");
    assert_has(&ran.err, "warning: lib/*: Java leaves the order");
    assert_eq!(answer(&scratch, "which @path p.C"), "p.C b wins\n");
}

#[test]
fn a_manifest_leads_to_no_pipe_device_or_url() {
    let scratch = Scratch::new();
    scratch.sh("mkfifo pipe.jar; ln -s loop.jar loop.jar; echo text > text.jar");
    scratch.write("last.jar", zip(&[class("p/A", "x")]));
    let url = format!("other:{}", scratch.path("demo.jar").display());
    let line = format!("Class-Path: pipe.jar pipe.jar/ /dev/null loop.jar text.jar {url} last.jar");
    scratch.write("a.jar", zip(&[manifest(&line)]));
    assert_has(&answer(&scratch, "which a.jar p.A"), "/last.jar wins\n");
    assert_eq!(ask(&scratch, "which a.jar demo.Main").status, 1);
}

#[test]
fn a_bad_class_or_jar_hides_no_other() {
    let scratch = Scratch::new();
    scratch.write("lib/a.jar", zip(&[class("p/A", "x")]));
    scratch.write("lib/b.jar", zip(&[stored("p/A.class", &marked("p/A", "x")[..30])]));
    scratch.write("lib/c.jar", b"PK\x03\x04");
    scratch.write("lib/d.jar", zip(&[class("p/A", "x")]));
    let ran = ask(&scratch, "which lib p.A");
    assert_eq!((ran.status, ran.out.as_str()), (2, "p.A a wins\np.A b differs\np.A d same\n"));
    assert_has(&ran.err, "b: p.A: at byte 30");
    assert_has(&ran.err, "c.jar: the archive is truncated");
}

#[test]
fn a_class_early_on_the_path_opens_no_later_jar() {
    use jarfs::classpath::{JvmClassPath, Resolver};
    use jarfs::source::{Store, open_class_path};

    let scratch = Scratch::new();
    let names: Vec<_> = (0..100).map(|number| format!("p/C{number}")).collect();
    scratch.write("lib/a.jar", zip(&Vec::from_iter(names.iter().map(|name| class(name, "x")))));
    scratch.write("lib/b.jar", b"PK\x03\x04");
    let store = Store::new(Default::default(), None, 1 << 20);
    let sources = open_class_path(&store, &scratch.path("lib/*")).unwrap();
    let resolver =
        Resolver::new(JvmClassPath::new(&store, &sources, &[], &store.untracked()).unwrap());
    assert!(names.iter().all(|name| resolver.class(name.as_bytes()).is_ok()));
    assert_eq!(resolver.class_path.damaged_roots().len(), 0);
    assert!(resolver.class(b"p/Gone").is_err());
    assert_eq!(resolver.class_path.damaged_roots().len(), 1);
}

#[test]
fn a_manifest_may_have_a_byte_order_mark_but_its_last_line_needs_an_end() {
    let scratch = Scratch::new();
    scratch.write("lib.jar", zip(&[class("A", "lib")]));
    let which = |text: &str| {
        scratch.write("app.jar", zip(&[stored("META-INF/MANIFEST.MF", text)]));
        scratch.run("jarfs which app.jar A")
    };
    let marked = which("\u{feff}Class-Path: lib.jar\r\n");
    assert_eq!((marked.status, marked.err.as_str()), (0, ""));
    let unended = which("Class-Path: lib.jar");
    assert_eq!(unended.status, 1);
    assert_has(
        &unended.err,
        "app.jar: Java ignores the Class-Path of its manifest, whose last line",
    );
}
