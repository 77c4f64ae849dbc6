//! `jarfs diff`, judged by GNU diff and patch.

use crate::support::zip_file::{Entry, deflated, stored, zip};
use crate::support::{Scratch, assert_has, assert_same_files};

/// `old.jar` and `new.jar`, with classes and resources that are added, deleted and modified.
fn two_versions() -> Scratch {
    let scratch = Scratch::new();
    let numbers =
        |changed: &[u32]| -> String {
            (1..40)
                .map(|line| {
                    if changed.contains(&line) {
                        "changed\n".to_owned()
                    } else {
                        format!("{line}\n")
                    }
                })
                .collect()
        };
    for (side, value, lines) in [("old", 1, numbers(&[])), ("new", 2, numbers(&[1, 8, 16, 39]))] {
        let kept = format!(
            "package p; public class A {{ int f() {{ return {value}; }} int g(int a) {{ return {value}; }} int same() {{ return 0; }} class In {{ int f = {value}; }} }}"
        );
        let only = format!("package q; class Only{value} {{}}");
        scratch.compile(side, "", &[("p/A.java", &kept), ("q/Only.java", &only)]);
        let mut entries: Vec<_> =
            scratch.files(side).iter().map(|(name, bytes)| deflated(name, bytes)).collect();
        entries.extend([
            stored("lines", lines),
            stored("no end", side),
            stored("caf\u{e9} \"1\"", format!("{side}\n")),
            stored("one line", ["a\n", "a"][value - 1]),
        ]);
        scratch.write(&format!("{side}.jar"), zip(&entries));
    }
    scratch
}

#[test]
fn it_prints_what_gnu_diff_prints_in_a_mount_of_the_changes() {
    let scratch = two_versions();
    for (side, bytes) in [("old", "\0a"), ("new", "\0b")] {
        scratch.write(&format!("{side}.d/binary"), bytes);
        scratch.write(
            &format!("{side}.d/{}", if side == "old" { "swapped" } else { "swapped/file" }),
            side,
        );
    }
    for arguments in
        ["old.jar new.jar", "--flat old.jar new.jar", "--view api old.jar new.jar", "old.d new.d"]
    {
        let ran = scratch.run(&format!("TZ=XYZ+3:30 jarfs diff {arguments}"));
        assert_eq!(
            (ran.status, ran.err.as_str()),
            (i32::from(!arguments.contains("api")), ""),
            "{arguments}"
        );
        let script = format!(
            "export TZ=XYZ+3:30 LC_ALL=C; jarfs mount --changes {arguments} mnt; (cd mnt; diff -ruN old new || true); jarfs unmount mnt"
        );
        assert_eq!(ran.out, scratch.sh(&script), "{arguments}");
    }
}

#[test]
fn patch_turns_the_old_tree_into_the_new() {
    let scratch = two_versions();
    scratch
        .sh("jarfs export --view diff old.jar patched; jarfs export --view diff new.jar expected
        { jarfs diff old.jar new.jar || [ $? = 1 ]; } | patch -p1 -d patched");
    assert_same_files(&scratch.files("patched"), &scratch.files("expected"));
}

#[test]
fn paths_and_dotted_names_narrow_it_in_every_root() {
    let scratch = two_versions();
    for side in ["old", "new"] {
        let library = stored(
            format!("BOOT-INF/lib/a-{}.jar", side.len() + usize::from(side == "new")),
            scratch.bytes(&format!("{side}.jar")),
        );
        scratch.write(&format!("{side}-boot.jar"), zip(&[library]));
    }
    for (path, expected) in [
        ("p.A", "M p/A$In/new,A.method\nM p/A/f.method\nM p/A/g,int.method\n"),
        ("p.A.In", "M p/A$In/new,A.method\n"),
        ("p.A.g", "M p/A/g,int.method\n"),
        ("p.A.same", ""),
        ("p/A/f.method lines", "M lines\nM p/A/f.method\n"),
        ("q", "D q/Only1/\nA q/Only2/\n"),
    ] {
        let ran = scratch.run(&format!("jarfs diff --summary old.jar new.jar {path}"));
        assert_eq!(
            (ran.out.as_str(), ran.status),
            (expected, i32::from(!expected.is_empty())),
            "{path}: {}",
            ran.err
        );
        let nested =
            scratch.run(&format!("jarfs diff --summary old-boot.jar new-boot.jar {path}")).out;
        assert_eq!(nested, expected.replace(' ', " BOOT-INF/lib/a/"));
    }
    let no_member = "this view has no text of its own for such a member";
    for (view, path, cause) in [
        ("diff", "p.B", "no such class, package or file"),
        ("diff", "p.A.h", no_member),
        ("api", "p.A.f", no_member),
        ("classes", "p.A.f", no_member),
    ] {
        let ran = scratch.run(&format!("jarfs diff --view {view} old.jar new.jar {path}"));
        assert_eq!((ran.status, ran.out.as_str()), (2, ""));
        assert_has(&ran.err, &format!("{path}: {cause} on either side"));
    }
}

#[test]
fn a_nested_class_does_not_select_the_file_of_its_outer_class() {
    let ran = two_versions().run("jarfs diff --summary --view classes old.jar new.jar p.A.In");
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("M p/A$In.class\n", ""));
}

#[test]
fn a_member_of_a_broken_class_shows_the_fault() {
    let scratch = two_versions();
    scratch.sh("truncate -s 20 new/p/A.class");
    let ran = scratch.run("jarfs diff --summary --view classes old new p.A.f");
    assert_has(&ran.out, "A p/A.error\n");
    assert_eq!(ran.status, 2);
}

#[test]
fn a_nested_class_can_be_selected_in_an_empty_real_source() {
    let scratch = two_versions();
    scratch.write("old-sources.jar", zip(&[stored("p/A.java", "")]));
    scratch.write("new-sources.jar", zip(&[stored("p/A.java", "class A { class In {} }\n")]));
    let ran = scratch.run("jarfs diff --view java --sources old.jar new.jar p.A.In");
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
    assert_has(&ran.out, "+class A { class In {} }\n");
}

#[test]
fn stat_has_a_line_for_each_archive_that_differs() {
    let scratch = two_versions();
    scratch.write(
        "b/added.jar",
        zip(&[stored("META-INF/MANIFEST.MF", "Implementation-Version: 7\t1\n")]),
    );
    scratch.sh("mkdir a; cp old.jar a/lib-1.0.jar; cp new.jar b/lib-1.1-jre.jar; cp old.jar a/gone-3.jar; cp demo.jar a; cp demo.jar b");
    let expected =
        "A\tadded\t-\t7\\t1\t0\t0\t0\nD\tgone-3\t3\t-\t0\t3\t0\nM\tlib\t1.0\t1.1-jre\t1\t1\t2\n";
    for sides in ["a b", "'a/*' 'b/*'"] {
        assert_eq!(scratch.run(&format!("jarfs diff --stat {sides}")).out, expected);
    }
    assert_eq!(
        scratch.run("jarfs diff --stat a/lib-1.0.jar b/lib-1.1-jre.jar").out,
        "M\t.\t1.0\t1.1-jre\t1\t1\t2\n"
    );
}

#[test]
fn the_status_is_that_of_diff() {
    let scratch = two_versions();
    scratch.write(
        "bad.jar",
        zip(&[Entry { flags: 1, ..stored("p/A.class", "secret") }, stored("lines", "")]),
    );
    scratch.write("empty/file", "");
    scratch.sh("mkdir none");
    for form in ["", "--summary", "--stat"] {
        for (sides, status) in [
            ("old.jar old.jar", 0),
            ("old.jar new.jar", 1),
            ("none empty", 1),
            ("old.jar gone.jar", 2),
            ("old.jar bad.jar", 2),
            ("bad.jar bad.jar", 2),
        ] {
            let ran = scratch.run(&format!("jarfs diff {form} {sides}"));
            assert_eq!(
                (ran.status, ran.err.lines().count()),
                (status, usize::from(status == 2)),
                "{form} {sides}: {}",
                ran.err
            );
            assert_eq!(ran.out.is_empty(), status == 0 || sides.contains("gone"), "{form} {sides}");
        }
    }
}

#[test]
fn a_terminal_gets_colour_but_no_control_character_of_a_file() {
    let scratch = Scratch::new();
    scratch.write("a/file", "old\n");
    scratch.write("b/file", "\x1b[2J\n");
    let shown = |environment: &str| {
        scratch
            .run(&format!("{environment} script -qec 'jarfs diff a b 2>/dev/null' /dev/null"))
            .out
    };
    assert_has(&shown("NO_COLOR="), "\x1b[31m-old\x1b[0m\r\n\x1b[32m+\\u001b[2J\x1b[0m");
    assert!(!shown("NO_COLOR=1").contains('\x1b'));
}
