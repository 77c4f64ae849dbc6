//! A mount follows its sources when they are rebuilt.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, Ordering};

use nix::fcntl::{PosixFadviseAdvice, posix_fadvise};

use crate::support::class_file::{ClassFile, RETURN, load, u2s};
use crate::support::zip_file::{deflated, stored, zip};
use crate::support::{Scratch, assert_has, contains, wait_out_the_promise};

/// A class whose one method spans many pages, and names `mark` on every line.
fn class(mark: char) -> Vec<u8> {
    let mut class = ClassFile::new("p/A");
    let text = class.string(format!("build {mark}"));
    class.add_code(&format!("only{mark}"), &[RETURN], &[]);
    class.add_code("f", &load(text).repeat(9000), &[]);
    class.bytes()
}

/// Jars of one size, so that only their content tells them apart.
fn jar(mark: char) -> Vec<u8> {
    zip(&[
        stored("p/A.class", class(mark)),
        stored("p/text", format!("build {mark}").repeat(200_000)),
        stored(format!("top{mark}"), ""),
    ])
}

#[test]
fn a_reader_gets_old_bytes_new_bytes_or_an_error() {
    let scratch = Scratch::new();
    scratch.write("a.jar", jar('a'));
    scratch.sh("jarfs mount a.jar mnt");
    let is_over = AtomicBool::new(false);
    let read = || {
        let mut whole_reads = 0;
        while !is_over.load(Ordering::Relaxed) {
            for (path, count) in [("mnt/p/A/f.method", 9000), ("mnt/p/text", 200_000)] {
                if let Ok(text) = std::fs::read_to_string(scratch.path(path)) {
                    let mark = &text[text.find("build ").unwrap()..][..7];
                    assert_eq!(text.matches(mark).count(), count, "{path} is a mixture");
                    whole_reads += 1;
                }
            }
        }
        whole_reads
    };
    let rebuild = || {
        for (mark, command) in [
            ('b', "mv next a.jar"),
            (
                'c',
                "touch -r a.jar next; dd if=next of=a.jar conv=notrunc bs=4k; touch -r next a.jar",
            ),
            ('d', "rm a.jar; sleep 1.6; test -e mnt/a.error; cp next a.jar"),
            (
                'e',
                "head -c 9000 next > a.jar; sleep 1.6; grep truncated mnt/a.error; cat next > a.jar",
            ),
        ] {
            scratch.write("next", jar(mark));
            scratch.sh(command);
            wait_out_the_promise();
            assert_eq!(scratch.names("mnt"), ["p", &format!("top{mark}")]);
            assert!(contains(&scratch.bytes("mnt/p/A/f.method"), &format!("build {mark}")));
            assert!(scratch.path(&format!("mnt/p/A/only{mark}.method")).exists());
        }
    };
    std::thread::scope(|scope| {
        let reader = scope.spawn(read);
        let rebuilt = scope.spawn(rebuild).join();
        is_over.store(true, Ordering::Relaxed);
        assert!(rebuilt.is_ok() && reader.join().unwrap() > 4);
    });
}

#[test]
fn a_directory_is_followed_file_by_file() {
    let scratch = Scratch::new();
    scratch.write("build/classes/p/A.class", class('a'));
    scratch.write("build/classes/gone/file", "");
    scratch.write("build/lib.jar", zip(&[deflated("inner.jar", jar('a'))]));
    let inode = "stat -c %i mnt/stays/demo/Main/Main.header";
    let before = scratch.sh(&format!("cp demo.jar build/stays.jar; jarfs mount build mnt; grep -rq build mnt; ls -R mnt mnt/new >/dev/null 2>&1 || true; {inode}"));
    scratch.sh("rm -r build/classes");
    scratch.write("build/classes/p/A.class", class('b'));
    scratch.write("build/lib.jar", zip(&[deflated("inner.jar", jar('b'))]));
    scratch.write("build/new", "here");
    wait_out_the_promise();
    assert_eq!(
        scratch.sh("cat mnt/new; ls mnt/classes; find mnt -name 'only*' | sort"),
        "herep\nmnt/classes/p/A/onlyb.method\nmnt/lib/inner/p/A/onlyb.method\n"
    );
    assert_eq!(scratch.sh(inode), before);
}

#[test]
fn a_working_directory_inside_an_old_jar_goes_stale() {
    let scratch = Scratch::new();
    for options in ["", "--sources=."] {
        scratch.write("a.jar", jar('a'));
        scratch.write("next", jar('b'));
        let script = format!("jarfs mount {options} a.jar mnt; top=$PWD; cd mnt/p/A; cat f.method >/dev/null; mv $top/next $top/a.jar; sleep 2
            cat f.method 2>&1 || true; cd $top/mnt/p/A; ls only*; cd $top; jarfs unmount mnt");
        assert_eq!(scratch.sh(&script), "cat: f.method: Stale file handle\nonlyb.method\n");
    }
}

#[test]
fn every_kind_of_tree_follows() {
    let scratch = Scratch::new();
    scratch.write("old.jar", jar('a'));
    scratch.write("new.jar", jar('a'));
    scratch.write("A.class", class('a'));
    scratch.sh("jarfs mount --changes old.jar new.jar changes; jarfs mount --view api new.jar api; jarfs mount A.class one
        jarfs mount --merge demo.jar new.jar merged; jarfs mount --flat demo.jar new.jar several; grep -rc only changes api one merged several");
    assert_eq!(scratch.text("changes/summary"), "");
    scratch.write("new.jar", jar('b'));
    scratch.write("A.class", class('b'));
    wait_out_the_promise();
    for path in [
        "changes/summary",
        "api/p/A.api",
        "one/A/onlyb.method",
        "merged/p/A/onlyb.method",
        "several/new/p/A.listing",
    ] {
        assert_has(&scratch.text(path), "onlyb");
    }
}

#[test]
fn bytes_that_were_read_during_one_long_write_are_not_kept() {
    let scratch = Scratch::new();
    let build = |mark: u8| {
        zip(&[
            stored("first", "same"),
            stored("filler", vec![mark; 100 << 20]),
            stored("last", [mark]),
        ])
    };
    let builds = [build(b'a'), build(b'b')];
    scratch.write("a.jar", &builds[0]);
    scratch.sh("jarfs mount a.jar mnt");
    let jar = File::options().write(true).open(scratch.path("a.jar")).unwrap();
    // A read of this one reaches the server, which then finds the new stamp at once.
    let uncached_read = || {
        let file = File::open(scratch.path("mnt/first"))?;
        posix_fadvise(&file, 0, 0, PosixFadviseAdvice::POSIX_FADV_DONTNEED)?;
        file.read_at(&mut [0], 0)
    };
    for (round, mark) in [(1, "b"), (0, "a"), (1, "b")] {
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| jar.write_all_at(&builds[round], 0).unwrap());
            while !writer.is_finished() {
                drop((uncached_read(), std::fs::read(scratch.path("mnt/last"))));
            }
        });
        wait_out_the_promise();
        assert_eq!(scratch.text("mnt/last"), mark);
    }
}

#[test]
fn a_file_that_is_rewritten_during_a_listing_is_listed_once() {
    let scratch = Scratch::new();
    let expected: Vec<_> = (1000..4000).map(|number| format!("f{number}")).collect();
    expected.iter().for_each(|name| scratch.write(&format!("folder/{name}"), "old"));
    scratch.sh("jarfs mount folder mnt");
    let mut listing = std::fs::read_dir(scratch.path("mnt"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let first = listing.next();
    ["folder/f1000", "folder/f3999"].iter().for_each(|path| scratch.write(path, "new"));
    wait_out_the_promise();
    assert_eq!(first.into_iter().chain(listing).collect::<Vec<_>>(), expected);
    assert_eq!(scratch.sh("cat mnt/f1000 mnt/f3999"), "newnew");
}

#[test]
fn a_working_directory_goes_stale_however_its_source_is_replaced() {
    let cases = [
        ("link", "ln -sfn other/a.jar link"),
        ("link", "mv target away; mv other target"),
        ("target/a.jar", "cat other/a.jar > second-name"),
        ("classes-link", "ln -sfn other classes-link"),
        ("--changes demo.jar link", "ln -sfn other/a.jar link"),
    ];
    let check = |(source, change): (&str, &str)| {
        let scratch = Scratch::new();
        for (folder, mark) in [("target", 'a'), ("other", 'b')] {
            scratch.write(&format!("{folder}/a.jar"), jar(mark));
            scratch.write(&format!("{folder}/p/A.class"), class(mark));
        }
        // After the first pause the server is idle, and only an event can wake it.
        let script = format!("ln -s target/a.jar link; ln -s target classes-link; ln target/a.jar second-name; jarfs mount {source} mnt
            top=$PWD; cd mnt; cd new 2>/dev/null || true; cd p/A; cat f.method >/dev/null; sleep 4; (cd $top; {change}); sleep 2; cat f.method 2>&1 || true");
        assert_eq!(scratch.sh(&script), "cat: f.method: Stale file handle\n", "{change}");
    };
    std::thread::scope(|scope| {
        cases.into_iter().for_each(|case| drop(scope.spawn(move || check(case))))
    });
}

#[test]
fn the_text_of_an_inner_class_follows_its_outer_class_and_nothing_else_does() {
    let scratch = Scratch::new();
    let outer = |parameter: &str| {
        let source = format!(
            "class Outer {{ Runnable run({parameter} a) {{ return () -> {{}}; }} }} class Other {{}}"
        );
        scratch.compile("build", "", &[("Outer.java", &source)]);
        scratch.sh("cp build/Outer.class classes; cp -n build/Other.class classes || true");
    };
    let mut inner = ClassFile::new("Outer$1");
    let enclosing = [inner.class("Outer"), inner.name_and_type("lambda$run$0", "()V")];
    inner.add_attribute("EnclosingMethod", &u2s(&enclosing));
    scratch.write("classes/Outer$1.class", inner.bytes());
    outer("int");
    let inode = "stat -c %i mnt/Other/Other.header";
    let before = scratch
        .sh(&format!("jarfs mount --view diff classes mnt; cat mnt/*/* >/dev/null; {inode}"));
    outer("long");
    wait_out_the_promise();
    let hash = crc32fast::hash(b"(J)Ljava/lang/Runnable;()V") >> 8;
    assert_has(
        &scratch.text("mnt/Outer$1/EnclosingMethod.attr"),
        &format!("lambda$run${hash:06x}$0"),
    );
    assert_eq!(scratch.sh(inode), before);
}

#[test]
fn a_source_from_a_pipe_lasts_while_the_others_are_rebuilt() {
    let scratch = Scratch::new();
    scratch.write("old.jar", jar('a'));
    scratch.write("new.jar", jar('a'));
    scratch.sh("mkfifo fifo; cat old.jar > fifo & jarfs mount --changes fifo new.jar named; jarfs mount --changes <(cat old.jar) new.jar unnamed
        jarfs mount --sources=<(cat $PROJECT/tests/fixtures/demo-sources.jar) demo.jar sources; grep -r Hello sources; touch demo.jar");
    scratch.write("new.jar", jar('b'));
    wait_out_the_promise();
    for mount in ["named", "unnamed"] {
        assert_has(
            &scratch.text(&format!("{mount}/summary")),
            "D p/A/onlya.method\nA p/A/onlyb.method\n",
        );
    }
    assert_has(&scratch.text("sources/demo/Main/greeting.method"), "// return \"Hello\";");
}
