//! A comparison pairs archives whose names differ only by their versions.

use crate::support::Scratch;
use crate::support::zip_file::{stored, zip};

/// The summary of two folders with these jars, each of which holds its own name in a file `f`.
fn summary(options: &str, old: &[&str], new: &[&str]) -> String {
    let scratch = Scratch::new();
    for (side, names) in [("old", old), ("new", new)] {
        names.iter().for_each(|name| {
            scratch.write(&format!("{side}/{name}"), zip(&[stored("f", format!("{side} {name}"))]))
        });
    }
    scratch
        .sh(&format!("jarfs export --changes {options} out; cat out/summary"))
        .replace('\n', ", ")
}

#[test]
fn versions_of_one_artifact_are_compared_under_its_name() {
    let old = [
        "guava-14.0.1.jar",
        "log4j-1.2-api-2.17.jar",
        "e-4.1.Final-linux-x86_64.jar",
        "e-4.1.Final-osx.jar",
        "orc-1.6.jar",
        "plain.jar",
        "same-1.0.jar",
    ];
    let new = [
        "guava-31.1-jre.jar",
        "log4j-1.2-api-2.20.0.jar",
        "e-4.2.Final-linux-x86_64.jar",
        "e-4.2.Final-osx.jar",
        "orc-1.9-shaded.jar",
        "plain-2.jar",
        "same-1.0.jar",
    ];
    let expected = "M e-linux-x86_64/f, M e-osx/f, M guava/f, M log4j-1.2-api/f, M orc/f, M plain/f, M same-1.0/f, ";
    assert_eq!(summary("old new", &old, &new), expected);
    assert_eq!(summary("'old/*' 'new/*'", &old, &new), expected);
    assert_eq!(summary("--view full old new", &old[..1], &new[..1]), "M guava.jar, M guava/f, ");
}

#[test]
fn archives_keep_their_names_where_it_is_unclear() {
    for (old, new, expected) in [
        (&["a-1.jar", "a-2.jar"][..], &["a-3.jar"][..], "D a-1/f, D a-2/f, A a-3/f, "),
        (
            &["log4j-1.2.17.jar"],
            &["log4j-1.2-api-2.20.0.jar"],
            "A log4j-1.2-api-2.20.0/f, D log4j-1.2.17/f, ",
        ),
        (&["a-1.0.jar"], &["a-2.0-sources.jar"], "D a-1.0/f, A a-2.0-sources/f, "),
        (&["a-1.0.jar"], &["a-2.0.war"], "D a-1.0/f, A a-2.0/f, "),
        (&["a-1.jar", "a/x.jar"], &["a-2.jar"], "D a-1/f, A a-2/f, D a/x/f, "),
        (&["s_2.12-3.jar"], &["s_2.13-3.jar"], "D s_2.12-3/f, A s_2.13-3/f, "),
    ] {
        assert_eq!(summary("old new", old, new), expected);
    }
}

#[test]
fn pairing_goes_to_any_depth_but_renames_no_resource() {
    let scratch = Scratch::new();
    for version in ["1.0", "1.1"] {
        let war = zip(&[stored(
            format!("WEB-INF/lib/core-{version}.jar"),
            zip(&[stored("f", version), stored("same", "")]),
        )]);
        let entries = [
            stored(format!("app-{version}/web-{version}.war"), war),
            stored(format!("jquery-{version}/same.js"), ""),
        ];
        scratch.write(&format!("{version}.zip"), zip(&entries));
    }
    let summary = scratch.sh("jarfs mount --changes 1.0.zip 1.1.zip mnt; cat mnt/summary mnt/{old,new}/app/web/WEB-INF/lib/core/f");
    assert_eq!(
        summary,
        "M app/web/WEB-INF/lib/core/f\nD jquery-1.0/same.js\nA jquery-1.1/same.js\n1.01.1"
    );
}
