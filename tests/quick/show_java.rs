//! `--show java`: decompiled Java beside the listings.

use crate::support::judges::assert_summary_is_exact;
use crate::support::{Scratch, assert_has, assert_same_files, wait_out_the_promise};

const CODE: &str = "public class A implements Comparable<A> {
    public int compareTo(A other) { return 11; }
    Runnable task() { return () -> System.exit(22); }
    void a() {}
    static class B {
        Object make() { return new Object() { public int hashCode() { return 33; } }; }
        int other() { return 44; }
    }
}";

fn compiled() -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("app", "-g", &[("A.java", CODE)]);
    scratch
}

fn java_files(scratch: &Scratch, directory: &str) -> Vec<String> {
    scratch.files(directory).into_keys().filter(|path| path.ends_with(".java")).collect()
}

#[test]
fn each_method_that_has_text_gets_its_part_beside_its_listing() {
    let scratch = compiled();
    scratch.sh(
        "jarfs mount --show java app mnt; jarfs export --show java app out; jarfs export app plain",
    );
    let expected = [
        "A$B$1/hashCode.java",
        "A$B/make.java",
        "A$B/other.java",
        "A/a.java",
        "A/compareTo,A.java",
        "A/lambda$task$0.java",
        "A/task.java",
    ];
    assert_eq!(java_files(&scratch, "mnt"), expected);
    let mut files = scratch.files("mnt");
    assert_same_files(&scratch.files("out"), &files);
    files.retain(|path, _| !path.ends_with(".java"));
    assert_same_files(&files, &scratch.files("plain"));

    let cat = |arguments: &str| scratch.sh(&format!("jarfs cat {arguments}"));
    let other = scratch.text("mnt/A$B/other.java");
    assert_has(&other, "return 44;");
    assert_eq!(other, cat("--view java app A.B.other"));
    assert_eq!(other, cat("--show java app 'A$B/other.java'"));
    assert_eq!(cat("--show java app A.B.other"), cat("app A.B.other") + &other);
    assert_eq!(scratch.text("mnt/A/lambda$task$0.java"), scratch.text("mnt/A/task.java"));
}

#[test]
fn a_flat_class_gets_one_file_and_cat_prints_it_after_the_listing() {
    let scratch = compiled();
    scratch.sh("jarfs mount --flat --show java app mnt");
    assert_eq!(java_files(&scratch, "mnt"), ["A$B$1.java", "A$B.java", "A.java"]);
    assert_eq!(scratch.text("mnt/A.java"), scratch.sh("jarfs cat --view java app A"));
    assert_eq!(
        scratch.text("mnt/A$B.java"),
        scratch.sh("jarfs cat --view java app A.B.make; echo; jarfs cat --view java app A.B.other")
    );
    assert_eq!(
        scratch.sh("jarfs cat --show java app A"),
        scratch.sh("cat mnt/A.listing mnt/A.java")
    );
}

#[test]
fn no_other_java_file_is_replaced() {
    let scratch = compiled();
    scratch.sh("jarfs export --show java --sources=app.src app out; cp app.src/A.java app; jarfs export --flat --show java app flat");
    for directory in ["out/A", "flat"] {
        assert_eq!(scratch.text(&format!("{directory}/A.java")), CODE);
    }
    assert_has(&scratch.text("out/A/a~2.java"), "void a()");
    assert_has(&scratch.text("flat/A.class.java"), "return 11;");
}

#[test]
fn a_comparison_shows_the_java_of_each_method_whose_text_changed() {
    let scratch = compiled();
    scratch.compile("next", "-g", &[("A.java", &CODE.replace("33", "34").replace("22", "23"))]);
    assert!(scratch.bytes("app/A$B.class") == scratch.bytes("next/A$B.class"));
    let diff = |paths: &str| {
        scratch.run(&format!("jarfs diff --show java --summary app next {paths}")).out
    };
    let summary = diff("");
    let java: Vec<_> = summary.lines().filter(|line| line.ends_with(".java")).collect();
    assert_eq!(java, ["M A$B$1/hashCode.java", "M A$B/make.java", "M A/task.java"]);
    assert_eq!(diff("A.task"), "M A/task.java\n");
    for options in ["--view diff", "--view full", "--view diff --flat"] {
        assert_summary_is_exact(&scratch, &format!("--show=java {options}"), "app", "next");
    }
}

#[test]
fn a_mount_follows_a_change_to_any_class_of_the_nest() {
    let scratch = compiled();
    scratch.compile("next", "-g", &[("A.java", &CODE.replace("33", "34"))]);
    scratch.sh("jarfs mount --show java app mnt");
    // The second file comes from the text that was decompiled for the first.
    assert_has(&scratch.text("mnt/A/task.java"), "22");
    assert_has(&scratch.text("mnt/A$B/make.java"), "return 33;");
    scratch.sh("cp 'next/A$B$1.class' app");
    wait_out_the_promise();
    assert_has(&scratch.text("mnt/A$B/make.java"), "return 34;");
    assert_has(&scratch.text("mnt/A$B$1/hashCode.java"), "return 34;");
}
