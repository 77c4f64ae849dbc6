//! A real mount, as tools see it. `docs/semantics.md` states what is tested here.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::os::unix::fs::{DirEntryExt, FileExt, MetadataExt};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::zip_file::{deflated, stored, zip};
use crate::support::{Scratch, assert_has, assert_same_files};

#[test]
fn a_mount_and_an_export_are_the_same_tree() {
    let scratch = Scratch::new();
    for options in
        ["", "--flat --show pool", "--view diff", "--view api", "--view classes --strip lines"]
    {
        let source = format!("{options} $JDK/jmods/java.logging.jmod demo.jar");
        scratch.sh(&format!(
            "rm -rf out; jarfs mount {source} mnt; jarfs export {source} out; diff -r mnt out"
        ));
        let times = |it| scratch.sh(&format!("find {it} -mindepth 1 -printf '%P %Ts\\n' | sort"));
        assert_eq!(times("mnt"), times("out"));
        scratch.sh("jarfs unmount mnt");
    }
}

#[test]
fn java_runs_from_the_classes_view() {
    let script = "jarfs mount --view classes demo.jar mnt; java -cp mnt demo.Main; java -p mnt -m demo/demo.Main";
    assert_eq!(Scratch::new().sh(script), "Hello, 42\n4\n3\n".repeat(2));
}

#[test]
fn ordinary_tools_work() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount demo.jar mnt; jarfs export demo.jar out");
    let expected = scratch.files("out");
    for copy in ["cp -r mnt/. copy", "tar -C mnt -c . | tar -C copy -x", "rsync -a mnt/ copy"] {
        scratch.sh(&format!("mkdir copy; {copy}; chmod -R u+w copy"));
        assert_same_files(&scratch.files("copy"), &expected);
        scratch.sh("rm -r copy");
    }
    scratch.sh("diff -r mnt out; git diff --no-index --exit-code mnt out");
    let blocks: usize = expected.values().map(|it| it.len().div_ceil(512)).sum();
    assert_eq!(
        scratch.sh("du -s -B512 mnt; find mnt -type f | wc -l"),
        format!("{blocks}\tmnt\n{}\n", expected.len())
    );
    assert_eq!(
        scratch.sh("git init -q; echo '*.class' > .gitignore; rg -lF 'ldc \"Hello\"' mnt"),
        "mnt/demo/Main/greeting.method\n"
    );
}

#[test]
fn the_mount_is_read_only() {
    let scratch = Scratch::new();
    let options = scratch.sh("jarfs mount demo.jar mnt; findmnt -no FSTYPE,OPTIONS mnt");
    assert!(options.starts_with("fuse.jarfs ro,nosuid,nodev,"), "{options}");
    let file = "mnt/demo/settings.properties";
    for write in [
        "touch mnt/new",
        "mkdir mnt/new",
        "ln -s a mnt/new",
        "rmdir mnt/META-INF",
        "mkfifo mnt/new",
    ]
    .map(String::from)
    .into_iter()
    .chain(
        ["rm -f", "touch", "chmod +w", "truncate -s0", "chown 1"].map(|it| format!("{it} {file}")),
    )
    .chain([format!("mv {file} mnt/new")])
    {
        let ran = scratch.run(&write);
        // An ordinary user is stopped by the mode first.
        let is_refused = ran.err.contains("Read-only file system")
            || ran.err.contains("Permission denied") && !nix::unistd::getuid().is_root();
        assert!(is_refused, "{write}: {}", ran.err);
    }
    assert_eq!(
        scratch.sh(
            "stat -f -c '%l %S' mnt; stat -c '%a %h' mnt mnt/demo/Main mnt/demo/Main/Main.class"
        ),
        "255 4096\n555 1\n555 1\n444 1\n"
    );
}

#[test]
fn inode_numbers_are_unique_and_stable() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount --cache-size 0 demo.jar demo.jar mnt");
    let numbers = || scratch.sh("find mnt -printf '%i %p\\n'");
    let first = numbers();
    assert_eq!(
        first.lines().map(|it| it.split(' ').next()).collect::<HashSet<_>>().len(),
        first.lines().count()
    );
    std::thread::sleep(std::time::Duration::from_millis(1600));
    assert_eq!(numbers(), first);
    for entry in fs::read_dir(scratch.path("mnt/demo/demo")).unwrap().map(Result::unwrap) {
        assert_eq!(entry.ino(), entry.metadata().unwrap().ino());
    }
}

#[test]
fn seekdir_returns_to_any_entry() {
    let scratch = Scratch::new();
    scratch.write(
        "a.jar",
        zip(&Vec::from_iter((0..3000).map(|it| stored(format!("d/file-{it}"), "")))),
    );
    scratch.sh("jarfs mount a.jar one; jarfs mount a.jar two");
    let script = r#"perl -e 'opendir D, "one/d"; while (1) { push @at, telldir D; defined($n = readdir D) or last; push @names, $n }
        opendir E, "two/d"; for $i (2999, 5, 1500, 0, 1) { seekdir D, $at[$i]; seekdir E, $at[$i];
        readdir(D) eq $names[$i] && readdir(E) eq $names[$i] or die "at $i" } print scalar @names'"#;
    assert_eq!(scratch.sh(script), "3002");
}

#[test]
fn files_read_the_same_at_any_offset_and_mapped() {
    let scratch = Scratch::new();
    let large: Vec<u8> = (0..2_000_000u32)
        .flat_map(|it| it.wrapping_mul(2_654_435_761).to_le_bytes().map(|byte| byte % 16))
        .collect();
    scratch.write("large", &large);
    scratch.write(
        "a.jar",
        zip(&[
            deflated("deflated", &large),
            stored("stored", &large),
            deflated("Flow.class", scratch.demo_class("demo/Flow")),
        ]),
    );
    scratch.sh("jarfs mount --flat a.jar mnt; jarfs cat a.jar > listing");
    for (name, original) in
        [("deflated", "large"), ("stored", "large"), ("Flow.listing", "listing")]
    {
        let (file, expected) =
            (File::open(scratch.path("mnt").join(name)).unwrap(), scratch.bytes(original));
        for offset in
            [expected.len() - 9, expected.len() / 2, 1, expected.len() / 3 * 2, expected.len() + 5]
        {
            let mut bytes = vec![0; 300_000];
            let length = file.read_at(&mut bytes, offset as u64).unwrap();
            assert!(
                bytes[..length]
                    == expected[offset.min(expected.len())..(offset + 300_000).min(expected.len())],
                "{name} at {offset}"
            );
        }
        scratch.sh(&format!("python3 -c 'import mmap, sys; sys.stdout.buffer.write(mmap.mmap(0, 0, prot=mmap.PROT_READ))' < mnt/{name} | cmp - {original}"));
    }
}

#[test]
fn a_file_is_no_directory_and_a_missing_name_is_missing() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount demo.jar mnt");
    for (path, error) in [
        ("demo/Main.class", "No such"),
        ("demo/Main/x.method", "No such"),
        ("demo/Main/.git", "No such"),
        ("demo/Main/Main.class/x", "Not a directory"),
        ("$'\\xff'", "No such"),
    ] {
        assert_has(&scratch.refusal(&format!("stat mnt/{path}")), error);
    }
}

/// The path that the manual gives an entry, before any suffix that tells equal names apart.
fn ordinary_path(name: &[u8]) -> Vec<String> {
    let parts =
        name.split(|byte| b"/\\".contains(byte)).filter(|part| !matches!(*part, b"" | b"."));
    let escape = |part: &[u8]| match part {
        b".." => "%2E%2E".to_owned(),
        _ => {
            part.iter()
                .map(|&it| {
                    if matches!(it, 0 | 0xff) {
                        format!("%{it:02X}")
                    } else {
                        char::from(it).into()
                    }
                })
                .collect()
        }
    };
    parts.map(escape).collect()
}

fn without_suffix(name: &str) -> String {
    name.split_once('~').map_or(name.to_owned(), |(stem, rest)| {
        stem.to_owned() + rest.trim_start_matches(|it: char| it.is_ascii_digit())
    })
}

fn hostile_name() -> impl Strategy<Value = Vec<u8>> {
    let pieces: &[&[u8]] = &[
        b"a", b"A", b"b", b"/", b"/", b"\\", b".", b"..", b"\0", b"\xff", b"%FF", b"\n", b" ",
        b".class", b".jar", b".error",
    ];
    prop::collection::vec(prop::sample::select(pieces), 1..6)
        .prop_map(|it| it.concat())
        .prop_filter("it names something", |it| !ordinary_path(it).is_empty())
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mount_agrees_with_a_model_on_hostile_names(names in prop::collection::vec(hostile_name(), 1..40), is_flat: bool) {
        // Each entry's content is its number, and of equal names the last one counts.
        let model: BTreeMap<_, _> = names.iter().zip(0..).collect();
        let scratch = Scratch::new();
        scratch.write("a.jar", zip(&Vec::from_iter(names.iter().zip(0..).map(|(name, number)| stored(name, format!("{number}"))))));
        let options = if is_flat { "--flat" } else { "" };
        scratch.sh(&format!("jarfs mount {options} a.jar mnt; jarfs export {options} a.jar out"));
        let files = scratch.files("mnt");
        prop_assert_eq!(&files, &scratch.files("out"));
        let shown = files.iter().map(|(path, number)| (path.split('/').map(without_suffix).collect(), number.clone()));
        let expected = model.iter().map(|(name, number)| (ordinary_path(name), format!("{number}").into_bytes()));
        prop_assert_eq!(shown.collect::<BTreeSet<(Vec<_>, _)>>(), expected.collect::<BTreeSet<_>>());
        prop_assert_eq!(files.len(), model.len());
        prop_assert_eq!(scratch.names(""), ["a.jar", "demo.jar", "mnt", "out"]);
    }
}
