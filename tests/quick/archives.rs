//! Archives as users really have them, with `java.util.jar.JarFile` as a second judge.

use std::os::unix::fs::{FileExt, MetadataExt};

use crate::support::judges::java_reads_the_same;
use crate::support::zip_file::{
    Entry, HAS_DATA_DESCRIPTOR, Layout, deflated, entries, mostly_zeros, stored, zip,
};
use crate::support::{Scratch, assert_has, assert_same_files};

const SCRIPT: &[u8] = b"#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n";

fn demo_entries(scratch: &Scratch) -> Vec<Entry> {
    entries(&scratch.path("demo.jar")).iter().map(|(name, bytes)| deflated(name, bytes)).collect()
}

/// Checks that an archive shows the files of `demo.jar`. Returns whether Java opens it too.
#[track_caller]
fn is_as_the_plain_jar(scratch: &Scratch, archive: Vec<u8>) -> bool {
    scratch.write("a.jar", archive);
    scratch.sh("rm -rf out; jarfs export --view classes a.jar out");
    assert_same_files(&scratch.files("out"), &entries(&scratch.path("demo.jar")));
    java_reads_the_same(scratch, "a.jar", 8, "out")
}

fn mounted(options: &str, entries: impl FnOnce(&[u8]) -> Vec<Entry>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.jar", zip(&entries(&scratch.demo_class("demo/Main"))));
    scratch.sh(&format!("jarfs mount {options} a.jar mnt"));
    scratch
}

#[track_caller]
fn assert_texts(scratch: &Scratch, expected: &[(&str, &str)]) {
    let expected = expected.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()));
    assert_eq!(scratch.files("mnt"), expected.collect());
}

#[test]
fn a_script_before_the_archive_changes_nothing() {
    let scratch = Scratch::new();
    for (is_adjusted, has_zip64) in [(false, false), (true, false), (true, true), (false, true)] {
        let archive = Layout { prefix: SCRIPT, is_adjusted, has_zip64, ..Layout::default() }
            .zip(&demo_entries(&scratch));
        assert!(is_as_the_plain_jar(&scratch, archive) || has_zip64 && !is_adjusted);
    }
}

#[test]
fn a_comment_and_bytes_after_the_end_change_nothing() {
    let scratch = Scratch::new();
    let decoy = b"a comment with PK\x05\x06 and twenty bytes after that";
    for (comment, trailer) in [(&decoy[..], &b""[..]), (b"", &[0; 5000]), (b"both", b"\n")] {
        assert!(is_as_the_plain_jar(
            &scratch,
            Layout { comment, trailer, ..Layout::default() }.zip(&demo_entries(&scratch))
        ));
    }
    let two = [zip(&[stored("earlier", "")]), zip(&demo_entries(&scratch))].concat();
    assert!(is_as_the_plain_jar(&scratch, two));
}

#[test]
fn more_than_65535_entries_all_show() {
    let scratch = Scratch::new();
    let many: Vec<_> =
        (0..70_000).map(|it| stored(format!("d{}/f{it}", it % 7), it.to_string())).collect();
    for (jar, has_zip64) in [("wrapped", false), ("zip64", true)] {
        scratch.write(&format!("{jar}.jar"), Layout { has_zip64, ..Layout::default() }.zip(&many));
        assert_eq!(
            scratch.sh(&format!(
                "jarfs mount {jar}.jar {jar}; find {jar} -type f | wc -l; cat {jar}/d6/f69999"
            )),
            "70000\n69999"
        );
    }
    assert!(java_reads_the_same(&scratch, "wrapped.jar", 8, "wrapped"));
}

#[test]
fn an_entry_over_4_gib_is_read_in_bounded_memory() {
    let scratch =
        mounted("", |_| vec![mostly_zeros("large", b"start", 4100), stored("after", "small")]);
    let file = std::fs::File::open(scratch.path("mnt/large")).unwrap();
    let size = file.metadata().unwrap().len();
    assert_eq!(size, 5 + (4100 << 20));
    let mut bytes = [1; 8];
    assert_eq!((file.read_at(&mut bytes, size - 3).unwrap(), bytes), (3, [0, 0, 0, 1, 1, 1, 1, 1]));
    assert_eq!((file.read_at(&mut bytes, 0).unwrap(), &bytes), (8, b"start\0\0\0"));
    assert_eq!(scratch.text("mnt/after"), "small");
    assert!(scratch.peak_memory() < 64);
}

#[test]
fn descriptors_and_odd_extra_fields_change_nothing() {
    let scratch = Scratch::new();
    let plain = demo_entries(&scratch);
    let with =
        |change: &dyn Fn(&Entry) -> Entry| zip(&plain.iter().map(change).collect::<Vec<_>>());
    assert!(is_as_the_plain_jar(
        &scratch,
        with(&|it| Entry { flags: HAS_DATA_DESCRIPTOR, ..it.clone() })
    ));
    let renaming = |it: &Entry| {
        [b"\x75\x70\x0a\0\x01", &crc32fast::hash(&it.name).to_le_bytes()[..], b"other"].concat()
    };
    assert!(is_as_the_plain_jar(&scratch, with(&|it| Entry { extra: renaming(it), ..it.clone() })));
    let long = [&b"\xfe\xca\x00\x10"[..], &[0; 0x1000]].concat();
    for extra in [
        &b"\x55\x54\0\0"[..],
        b"\x35\xd9\x01\0\0",
        b"\x75\x70\x01\0\x01",
        b"\0\0\0",
        b"\x01\0\0\0",
        &long,
    ] {
        is_as_the_plain_jar(&scratch, with(&|it| Entry { extra: extra.to_vec(), ..it.clone() }));
    }
}

#[test]
fn directories_are_implied_in_any_order() {
    let scratch = Scratch::new();
    let mut entries = demo_entries(&scratch);
    entries.reverse();
    entries.swap(1, 7);
    assert!(is_as_the_plain_jar(&scratch, zip(&entries)));
}

#[test]
fn an_empty_zip_is_an_empty_tree() {
    assert_eq!(mounted("", |_| Vec::new()).names("mnt"), [""; 0]);
}

#[test]
fn of_a_name_given_twice_the_last_shows() {
    let scratch = Scratch::new();
    scratch.write(
        "a.jar",
        zip(&[stored("a", "1"), stored("b", "1"), stored("a", "2"), stored("a", "3")]),
    );
    let ran = scratch.run("jarfs mount a.jar mnt");
    assert_has(&ran.err, "warning: a.jar: 2 duplicate entries");
    assert_texts(&scratch, &[("a", "3"), ("b", "1")]);
    assert!(java_reads_the_same(&scratch, "a.jar", 8, "mnt"));
}

#[test]
fn things_of_one_name_are_all_reachable() {
    let entries = |class: &[u8]| {
        let files = ["x", "x/y", "b", "c.listing", "lib/z"].map(|name| stored(name, name));
        let classes = ["a.class", "a/b.class", "b.class", "c.class", "..class", ".class"]
            .map(|name| stored(name, class));
        [&files[..], &classes, &[stored("lib.jar", zip(&[stored("in", "")]))]].concat()
    };
    let scratch = mounted("", entries);
    let names = [
        "..class",
        ".class",
        "a",
        "a.class",
        "b",
        "b.class",
        "c",
        "c.listing",
        "lib",
        "lib.jar",
        "lib~jar",
        "x",
        "x~2",
    ];
    assert_eq!(scratch.names("mnt"), names);
    assert_eq!(
        scratch.sh("cd mnt; cat x~2 x/y b; ls a.class/a.header a/b/b.header lib~jar/in"),
        "xx/yba.class/a.header\na/b/b.header\nlib~jar/in\n"
    );
    let flat = mounted("--flat", entries);
    assert_eq!(flat.text("mnt/c.listing"), "c.listing");
    assert_eq!(flat.text("mnt/c.class.listing"), flat.text("mnt/a.listing"));
}

#[test]
fn odd_spellings_get_the_ordinary_path() {
    let names = ["a\\b", "/c/d", "./e", "f//g", "./h.txt", "h.txt", "/h.txt"];
    let scratch = mounted("", |_| names.map(|name| stored(name, name)).into());
    let paths = ["a/b", "c/d", "e", "f/g", "h~2.txt", "h.txt", "h~3.txt"];
    assert_texts(&scratch, &paths.into_iter().zip(names).collect::<Vec<_>>());
}

#[test]
fn dots_stay_inside_the_tree() {
    let scratch = Scratch::new();
    scratch.write(
        "a.jar",
        zip(&[stored("../../up", "1"), stored("a/../../b", "2"), stored("..\\c", "3")]),
    );
    scratch.sh("jarfs export a.jar deep/er/mnt");
    assert_eq!(
        Vec::from_iter(scratch.files("deep").into_keys()),
        ["er/mnt/%2E%2E/%2E%2E/up", "er/mnt/%2E%2E/c", "er/mnt/a/%2E%2E/%2E%2E/b"]
    );
}

#[test]
fn names_that_no_directory_can_hold_are_escaped_or_cut() {
    let long = "é".repeat(200);
    let entries = |class: &[u8]| {
        let longest = format!("{}.class", "n".repeat(249));
        vec![
            stored(b"caf\xe9 \0.txt", "latin"),
            stored(format!("{long}/{long}.class"), class),
            stored(longest, class),
        ]
    };
    for options in ["", "--flat", "--view classes"] {
        let files = mounted(options, entries).files("mnt");
        assert_eq!(files["caf%E9 %00.txt"], b"latin");
        let classes = files.keys().filter(|it| it.ends_with(".class") || it.ends_with(".listing"));
        assert_eq!(classes.count(), 2, "{options}");
    }
}

#[test]
fn a_class_may_be_spelled_as_a_directory() {
    let scratch = mounted("--view classes", |class| {
        vec![
            stored("demo/Main.class/", class),
            stored("B.class/", "odd"),
            stored("B.class", "first"),
        ]
    });
    assert_eq!(scratch.bytes("mnt/demo/Main.class"), scratch.demo_class("demo/Main"));
    assert_eq!([scratch.text("mnt/B.class"), scratch.text("mnt/B~2.class")], ["first", "odd"]);
}

#[test]
fn a_file_that_is_only_named_as_a_class_or_a_jar_is_plain() {
    let files = [
        ("__MACOSX/._Foo.class", "\0\x05\x16\x07 resource fork"),
        ("Secret.class", "encrypted"),
        ("lib/a.jar", "version https://git-lfs"),
    ];
    for options in ["", "--flat", "--view diff", "--view classes"] {
        let scratch = mounted(options, |_| files.map(|(name, text)| deflated(name, text)).into());
        assert_texts(&scratch, &files);
        assert_has(
            &scratch.refusal("jarfs cat a.jar Secret"),
            "Secret.class does not start as a class file",
        );
        assert_eq!(
            scratch.sh(&format!("jarfs cat {options} a.jar; jarfs export {options} a.jar out")),
            ""
        );
    }
}

#[test]
fn a_class_stays_at_its_entrys_path() {
    let folders = ["BOOT-INF/classes", "WEB-INF/classes", "META-INF/versions/9"];
    let scratch = mounted("", |class| {
        folders.map(|it| stored(format!("{it}/demo/Main.class"), class)).into()
    });
    folders.iter().for_each(|it| {
        assert_has(&scratch.text(&format!("mnt/{it}/demo/Main/Main.header")), "class demo.Main\n")
    });
    assert_has(&scratch.sh("jarfs cat a.jar demo.Main"), "class demo.Main\n");
}

#[test]
fn grep_finds_a_call_in_jars_inside_jars() {
    let scratch = Scratch::new();
    let library = scratch.bytes("demo.jar");
    let boot = [
        stored("BOOT-INF/lib/stored-1.0.jar", &library),
        deflated("BOOT-INF/lib/deflated.jar", &library),
    ];
    let boot = Layout { prefix: SCRIPT, ..Layout::default() }.zip(&boot);
    scratch.write("boot.jar", &boot);
    scratch.write("app.ear", zip(&[deflated("web.war", &boot)]));
    let found = scratch
        .sh("jarfs mount boot.jar app.ear mnt; grep -rlF java.lang.System.arraycopy: mnt | sort");
    let places = [
        "app/web/BOOT-INF/lib/deflated",
        "app/web/BOOT-INF/lib/stored-1.0",
        "boot/BOOT-INF/lib/deflated",
        "boot/BOOT-INF/lib/stored-1.0",
    ];
    assert_eq!(found, places.map(|it| format!("mnt/{it}/demo/Flow/grid,int.method\n")).concat());
    assert_eq!(scratch.bytes("mnt/app/web/BOOT-INF/lib/deflated.jar"), library);
}

#[test]
fn modes_and_times_are_the_entrys() {
    let scratch = Scratch::new();
    let exact = [&b"\x55\x54\x05\0\x01"[..], &1_234_567_890u32.to_le_bytes()].concat();
    scratch.write(
        "a.jar",
        zip(&[
            Entry { unix_mode: 0o120_777, ..stored("link", "/etc/passwd") },
            Entry { unix_mode: 0o104_755, extra: exact, ..stored("run", "") },
        ]),
    );
    scratch.sh("TZ=CET-1 jarfs mount a.jar mnt");
    let facts =
        |name| scratch.path(name).symlink_metadata().map(|it| (it.mode(), it.mtime())).unwrap();
    assert_eq!(
        [facts("mnt/link"), facts("mnt/run")],
        [(0o100_444, 1_580_554_800), (0o100_555, 1_234_567_890)]
    );
    assert_eq!(scratch.text("mnt/link"), "/etc/passwd");
}

#[test]
fn a_class_with_a_bad_crc_is_listed_with_a_note() {
    let scratch =
        mounted("", |class| vec![Entry { crc32: 1, ..deflated("demo/Main.class", class) }]);
    assert_has(&scratch.text("mnt/demo/Main/greeting.method"), "ldc \"Hello\"");
    assert_has(&scratch.text("mnt/demo/Main/Main.error"), "but the archive records 00000001\n");
    assert_has(&scratch.refusal("jarfs export --view classes a.jar out"), "its CRC-32 is");
    scratch.sh("rm out/demo/Main.error");
    assert!(java_reads_the_same(&scratch, "a.jar", 8, "out"));
}

#[test]
fn an_unreadable_entry_gives_an_error_and_the_rest_works() {
    let large: Vec<u8> = (0..300_000u32).flat_map(u32::to_le_bytes).collect();
    let faults = |name: &str, bytes: &[u8]| {
        let good = |fault: &str| deflated(format!("{fault}{name}"), bytes);
        let half = good("").data.len() / 2;
        vec![
            Entry { data: good("").data[..half].to_vec(), ..good("cut") },
            Entry { data: vec![0xff; half], ..good("damaged") },
            Entry { flags: 1, ..good("encrypted") },
            Entry { method: 12, ..good("bzip2") },
            Entry { method: 99, flags: 1, ..good("aes") },
        ]
    };
    let scratch = mounted("", |class| {
        let crc = [
            deflated("crc.small", "text"),
            deflated("crc.large", &large),
            stored("crc.stored", &large),
        ]
        .map(|it| Entry { crc32: 1, ..it });
        [
            faults(".class", class),
            faults(".small", class),
            faults(".large", &large),
            crc.into(),
            vec![deflated("good", &large)],
        ]
        .concat()
    });
    for name in scratch.names("mnt").iter().filter(|it| it.contains('.')) {
        let error = std::fs::File::open(scratch.path("mnt").join(name))
            .unwrap()
            .read_at(&mut [0], 0)
            .unwrap_err();
        assert_eq!(error.raw_os_error(), Some(libc::EIO), "{name}");
    }
    let notes = scratch.sh("cat mnt/*/*.error");
    for cause in [
        "cut.class: its data is cut short",
        "damaged.class: its compressed data",
        "aes.class: the entry is encrypted",
        "method 12",
    ] {
        assert_has(&notes, cause);
    }
    assert_eq!(scratch.bytes("mnt/good"), large);
    let ran = scratch.run("jarfs export a.jar out");
    assert_eq!((ran.status, ran.err.lines().count()), (1, 18));
    assert_eq!(scratch.names("out"), ["aes", "bzip2", "cut", "damaged", "encrypted", "good"]);
}

#[test]
fn what_is_no_whole_archive_is_refused_with_the_cause() {
    let scratch = Scratch::new();
    let demo = scratch.bytes("demo.jar");
    let outer = |prefix| {
        Layout { prefix, ..Layout::default() }
            .zip(&[stored("lib/inner.jar", &demo), stored("rest", [7; 500])])
    };
    for (bytes, cause) in [
        (&demo[..demo.len() / 2], "truncated"),
        (&outer(b"")[..demo.len() + 200], "truncated"),
        (&outer(SCRIPT)[..demo.len() + 200], "truncated"),
        (b"\n<!DOCTYPE html><title>404</title>", "HTML"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"", "empty"),
        (b"dex\n035\0", "dex"),
        (b"\xda\xda\xfe\xca", "runtime image is truncated"),
        (b"just text", "not an archive"),
    ] {
        scratch.write("bad.jar", bytes);
        for command in ["mount bad.jar mnt", "cat bad.jar", "export bad.jar mnt"] {
            let line = scratch.refusal(&format!("jarfs {command}"));
            assert!(line.starts_with("jarfs: bad.jar: ") && line.contains(cause), "{line}");
            assert!(!scratch.path("mnt").exists());
        }
    }
}

#[test]
fn a_truncated_inner_jar_has_an_error_file() {
    let scratch =
        mounted("", |class| vec![stored("lib/cut.jar", &zip(&[stored("A.class", class)])[..200])]);
    assert_has(&scratch.text("mnt/lib/cut/cut.error"), "cut.jar: the archive is truncated");
    assert_has(&scratch.refusal("jarfs cat a.jar"), "lib/cut/cut.jar: the archive is truncated");
}

#[test]
fn many_readers_of_large_resources_inflate_each_only_twice() {
    const READERS: usize = 100;
    let scratch = Scratch::new();
    let text: String =
        (0u32..300_000).map(|number| format!("{:08x}", number.wrapping_mul(0x9e37_79b9))).collect();
    let entry = deflated("", &text);
    let packed = (READERS * entry.data.len()) as u64;
    let entries =
        (0..READERS).map(|number| Entry { name: number.to_string().into(), ..entry.clone() });
    scratch.write("a.jar", zip(&entries.collect::<Vec<_>>()));
    scratch.sh("jarfs mount a.jar mnt; ls mnt");
    let before = scratch.server_figure("io", "rchar:");
    scratch.sh(&format!(
        "ls mnt/* | xargs -P{READERS} -n1 cksum | cut -d' ' -f1,2 | uniq | wc -l | grep -x 1"
    ));
    // Once to check it and once to serve it. Input that an inflater did not need is read again.
    let read = scratch.server_figure("io", "rchar:") - before;
    assert!(read < 4 * packed, "{read} bytes were read for {packed}");
}
