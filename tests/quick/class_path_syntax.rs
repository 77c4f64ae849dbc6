//! A source that is spelled as a class path, or as `@FILE`.

use crate::support::zip_file::{stored, zip};
use crate::support::{Scratch, assert_has, assert_same_files};

fn with_jars() -> Scratch {
    let scratch = Scratch::new();
    for path in ["lib/b.jar", "lib/a.JAR", "lib/no.zip", "lib/deeper/no.jar", "my app.jar"] {
        scratch.write(path, zip(&[stored("from", path)]));
    }
    scratch.write("classes/from", "classes");
    scratch
}

#[test]
fn a_class_path_means_the_same_as_its_entries() {
    let scratch = with_jars();
    scratch.sh("jarfs export 'my app.jar' classes lib/a.JAR lib/b.jar expected");
    let class_path = "my app.jar:classes:lib/*";
    let lines = "my app.jar:\r\n\r\n  classes \r\nlib/*\r\n";
    scratch.write("plain", class_path);
    scratch.write("windows", format!("\u{feff}{lines}"));
    scratch.write(
        "powershell",
        Vec::from_iter(format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    for spelling in
        [&format!("'{class_path}'"), "@plain", "@windows", "@powershell", "@<(cat plain)"]
    {
        let ran =
            scratch.run(&format!("shopt -u extglob; rm -rf out; jarfs export {spelling} out"));
        assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{spelling}");
        assert_same_files(&scratch.files("out"), &scratch.files("expected"));
    }
}

#[test]
fn the_first_entry_wins_and_a_wildcard_is_sorted() {
    let scratch = with_jars();
    assert_eq!(scratch.sh("jarfs cat 'lib/*:classes' from"), "lib/a.JAR");
    assert_eq!(scratch.sh("jarfs cat --merge 'lib/b.jar:lib/*' from"), "lib/b.jar");
    assert_eq!(scratch.sh("cd classes; jarfs cat :../lib/b.jar from"), "classes");
}

#[test]
fn a_real_file_wins_over_the_spelling() {
    let scratch = with_jars();
    scratch.sh("cp lib/b.jar @classes; cp lib/b.jar classes:lib");
    assert_eq!(
        scratch.sh("jarfs cat @classes from; jarfs cat classes:lib from"),
        "lib/b.jarlib/b.jar"
    );
}

#[test]
fn a_missing_entry_gets_a_warning_and_a_damaged_one_hides_no_other() {
    let scratch = with_jars();
    let ran = scratch.run("jarfs cat 'gone.jar:empty/*:classes' from");
    assert_eq!((ran.status, ran.out.as_str(), ran.err.lines().count()), (0, "classes", 2));
    assert_has(&ran.err, "warning: gone.jar: this entry of the class path does not exist");
    assert_has(&ran.err, "warning: empty/*: this entry of the class path matches no jar");
    assert_has(
        &scratch.run("jarfs cat gone.jar:gone.zip").err,
        "the class path has no entry that exists",
    );
    assert_has(&scratch.refusal("jarfs cat @gone"), "@gone: No such file");

    scratch.write("cut.jar", b"PK\x03\x04");
    let ran = scratch.run("jarfs cat cut.jar:demo.jar");
    assert_eq!(ran.status, 1);
    assert_has(&ran.err, "cut.jar: the archive is truncated");
    assert_has(&ran.out, "public class demo.Main");
}

#[test]
fn each_side_of_a_comparison_may_be_a_class_path() {
    let scratch = with_jars();
    let script =
        "jarfs export --changes --merge demo.jar:lib/a.JAR lib/b.jar:demo.jar out; cat out/summary";
    assert_eq!(scratch.sh(script), "M from\n");
}
