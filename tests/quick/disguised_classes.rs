//! Classes that Java can run must not escape a search, however they are named or packed.

use crate::support::judges::java_reads_the_same;
use crate::support::zip_file::{Entry, Layout, deflated, stored, zip};
use crate::support::{Scratch, assert_has};

#[test]
fn archives_with_other_extensions_open() {
    let scratch = Scratch::new();
    let jar = zip(&[deflated("demo/Flow.class", scratch.demo_class("demo/Flow"))]);
    let extensions = ["rar", "sar", "kar", "par", "nar", "hpi", "JPI"];
    let mut entries =
        extensions.map(|extension| stored(format!("x{extension}.{extension}"), &jar)).to_vec();
    entries.extend([
        stored("app.har", "{}"),
        stored("app.jar", &jar),
        stored("winrar.rar", "Rar!"),
    ]);
    scratch.write("app.ear", zip(&entries));
    let found = scratch
        .sh("jarfs mount app.ear mnt; cd mnt; ls -d */demo/Flow | cut -d/ -f1; cat winrar.rar");
    assert_eq!(found, "app\nxJPI\nxhpi\nxkar\nxnar\nxpar\nxrar\nxsar\nRar!");
}

#[test]
fn classes_with_other_extensions_are_listed() {
    let scratch = Scratch::new();
    let class = scratch.demo_class("demo/Flow");
    let mut entries = ["classdata", "esclazz", "sig"]
        .map(|extension| deflated(format!("{extension}/Flow.{extension}"), &class))
        .to_vec();
    entries.extend([
        stored("lib.sig", "a signature"),
        stored("lib.jar", zip(&[])),
        stored("empty.sig", ""),
    ]);
    scratch.write("agent.jar", zip(&entries));
    let found =
        scratch.sh("jarfs mount agent.jar mnt; cd mnt; grep -rlF System.arraycopy: | sort; ls -p");
    assert_eq!(
        found,
        "classdata/Flow/grid,int.method\nesclazz/Flow/grid,int.method\nsig/Flow/grid,int.method\nclassdata/\nempty.sig\nesclazz/\nlib/\nlib.jar\nlib.sig\nsig/\n"
    );
    assert!(scratch.bytes("mnt/sig/Flow/Flow.sig") == class);
    assert_eq!(
        scratch.sh("jarfs cat agent.jar esclazz.Flow"),
        scratch.sh("jarfs cat demo.jar demo.Flow")
    );
}

#[test]
fn the_signatures_of_older_releases_in_a_jdk_open() {
    let scratch = Scratch::new();
    let script = "mkdir lib; cp $JDK/lib/ct.sym lib; jarfs mount --view api lib mnt; cat mnt/ct/*/java.base/java/util/Objects.api";
    assert_has(&scratch.sh(script), "public final class java.util.Objects\n");
}

/// An entry with thousands of empty deflate blocks before its data.
fn padded(name: &str, bytes: &[u8]) -> Entry {
    let entry = deflated(name, bytes);
    Entry { data: [[0, 0, 0, 0xff, 0xff].repeat(50_000), entry.data].concat(), ..entry }
}

#[test]
fn a_class_that_java_runs_is_listed_whatever_its_records_say() {
    let scratch = Scratch::new();
    scratch.compile(
        "classes",
        "",
        &[("A.java", "class A { public static void main(String[] a) { System.out.print(7); } }")],
    );
    let class = scratch.bytes("classes/A.class");
    let (size, crc32) = (class.len() as u64, crc32fast::hash(&class));
    let longer = [&class[..], &[1; 5000]].concat();
    let zip64_field = |size: u64| [&[1, 0, 8, 0][..], &size.to_le_bytes()].concat();
    // The writer adds a second field, since this size is the mark for one.
    let two_fields =
        Entry { size: 0xffff_ffff, extra: zip64_field(size), ..deflated("A.class", &class) };
    let script = [b"#!/bin/sh\n", &zip(&[stored("decoy", "")])[..35], b"\nexit\n"].concat();
    for (oddity, jar) in [
        (
            "deflated data past the size",
            zip(&[Entry { size, crc32, ..deflated("A.class", &longer) }]),
        ),
        ("the checksum of all the data", zip(&[Entry { size, ..deflated("A.class", &longer) }])),
        ("stored data past the size", zip(&[Entry { size, crc32, ..stored("A.class", &longer) }])),
        ("empty blocks", zip(&[padded("A.class", &class)])),
        ("two zip64 fields", zip(&[two_fields])),
        (
            "a header in the script",
            Layout { prefix: &script, ..Layout::default() }.zip(&[deflated("A.class", &class)]),
        ),
    ] {
        scratch.write("a.jar", jar);
        let java = "java -Djdk.util.zip.disableZip64ExtraFieldValidation=true -cp a.jar A";
        assert_eq!(scratch.sh(java), "7", "{oddity}");
        scratch.sh("rm -rf out; jarfs export a.jar out");
        assert!(scratch.bytes("out/A/A.class") == class, "{oddity}");
    }
}

#[test]
fn a_resource_has_the_bytes_that_java_streams_whatever_its_records_say() {
    let scratch = Scratch::new();
    let (large, inner) = ("0123456789".repeat(100_000), scratch.bytes("demo.jar"));
    let mut entries = vec![padded("padded", b"text")];
    for size in [0, 3, 300_000, 3_000_000, 1 << 33] {
        entries.push(Entry { size, ..deflated(format!("small-{size}"), "some text") });
        entries.push(Entry { size, ..deflated(format!("large-{size}"), &large) });
        entries.push(Entry { size, ..stored(format!("stored-{size}"), "some text") });
    }
    scratch.write("a.jar", zip(&entries));
    scratch.sh("jarfs mount a.jar mnt");
    assert!(java_reads_the_same(&scratch, "a.jar", 17, "mnt"));

    let class = scratch.demo_class("demo/Main");
    let wrong = |size| {
        [
            Entry { size, ..deflated(format!("{size}.jar"), &inner) },
            Entry { size, ..deflated(format!("{size}.class"), &class) },
        ]
    };
    scratch.write("b.jar", zip(&[wrong(0), wrong(100), wrong(900_000)].concat()));
    assert_eq!(scratch.sh("jarfs cat b.jar | grep -c '^public class demo.Main$'"), "6\n");
}

#[test]
fn the_jars_of_an_application_in_a_runtime_image_show_at_their_paths() {
    let scratch = Scratch::new();
    let plain = scratch.sh("jlink --add-modules java.base --output opt/image; jarfs mount opt/image mnt; ls mnt; jarfs unmount mnt");
    assert_eq!(plain, "java.base\nrelease\n");
    scratch.sh("cd opt/image; mkdir -p app/libs logs; touch logs/today; cp ../../demo.jar app/libs; cp ../../demo.jar lib/extra.jar");
    for (source, top) in [("opt/image", "mnt"), ("opt", "mnt/image")] {
        let found = scratch.sh(&format!("jarfs mount {source} mnt; (cd {top}; ls -d * app/*/*/demo/Main lib/*); jarfs unmount mnt"));
        assert_eq!(
            found,
            "app\napp/libs/demo/demo/Main\njava.base\nlib\nlib/extra\nlib/extra.jar\nrelease\n"
        );
    }
    assert_has(&scratch.sh("jarfs cat opt/image demo.Main"), "public class demo.Main\n");
    let modules = scratch.sh("java --list-modules | cut -d@ -f1; echo release");
    assert_eq!(scratch.sh("jarfs mount $JDK mnt; ls mnt"), modules);
}
