//! `cat`, `export`, the options of `mount(8)`, and what a terminal gets to see.

use crate::support::zip_file::{stored, zip};
use crate::support::{Scratch, assert_has};

#[test]
fn cat_prints_every_class_in_path_order() {
    let scratch = Scratch::new();
    let source = "$JDK/jmods/java.xml.jmod";
    let script = format!("jarfs export --flat {source} out; jarfs cat {source} > all; cd out
        find . -name '*.listing' | sed 's/.listing$//; s,/,\\x01,g' | LC_ALL=C sort | sed 's,\\x01,/,g; s/$/.listing/' | xargs cat | cmp - ../all; wc -l < ../all");
    assert!(scratch.sh(&script).trim().parse::<u32>().unwrap() > 100_000);
}

#[test]
fn cat_takes_paths_and_names() {
    let scratch = Scratch::new();
    let square = scratch.sh("jarfs cat demo.jar 'demo/shapes/Shape$Square'");
    assert!(
        square.starts_with("public final record demo.shapes.Shape$Square(double side) implements")
    );
    for name in [
        "demo.shapes.Shape$Square",
        "demo.shapes.Shape.Square",
        "/demo/shapes/Shape$Square/",
        "demo/shapes/Shape$Square.class",
    ] {
        assert_eq!(scratch.sh(&format!("jarfs cat demo.jar '{name}'")), square, "{name}");
    }
    assert_eq!(scratch.sh("jarfs cat demo.jar demo.shapes | grep -c this_class"), "4\n");
    let ran = scratch
        .run("jarfs cat demo.jar demo.Missing demo/settings.properties demo/Main/SourceFile.attr");
    assert_eq!((ran.status, ran.out.as_str()), (1, "name=demo\nSourceFile: \"Main.java\"\n"));
    assert_eq!(ran.err, "jarfs: demo.Missing: no such class, package or file in demo.jar\n");
}

#[test]
fn cat_is_quiet_on_a_closed_pipe_and_loud_on_a_full_disk() {
    let scratch = Scratch::new();
    let ran = scratch.run("jarfs cat $JDK | head -n 1");
    assert_eq!((ran.status, ran.out.lines().count(), ran.err.as_str()), (0, 1, ""));
    assert_has(
        &scratch.refusal("jarfs cat demo.jar > /dev/full"),
        "standard output: No space left on device",
    );
}

/// Runs its arguments with both outputs on a non-blocking pipe that is full, and reads it late.
const SLOW_READER: &str = "
import fcntl, os, subprocess, sys, time
reader, writer = os.pipe()
os.set_blocking(writer, False)
fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 1 << 20)
filled = os.write(writer, bytes(2 << 20))
subprocess.Popen(sys.argv[1:], stdout=writer, stderr=writer)
os.close(writer)
time.sleep(0.5)
sys.stdout.buffer.write(open(reader, 'rb').read()[filled:])
";

#[test]
fn output_waits_for_a_non_blocking_pipe() {
    let scratch = Scratch::new();
    scratch.write("slow.py", SLOW_READER);
    scratch.write("a.jar", zip(&[stored("large", "line\n".repeat(1 << 20).as_str())]));
    for command in ["jarfs cat a.jar large", "jarfs cat a.jar missing", "jarfs completions bash"] {
        let expected = scratch.run(&format!("{command} 2>&1")).out;
        assert!(!expected.is_empty());
        assert!(scratch.sh(&format!("python3 slow.py {command}")) == expected, "{command}");
    }
}

#[test]
fn a_source_in_a_non_blocking_pipe_is_waited_for() {
    let script = "(head -c 100 demo.jar; sleep 0.5; tail -c +101 demo.jar) | {
        python3 -c 'import os; os.set_blocking(0, False)'; jarfs cat /dev/stdin demo/settings.properties; }";
    assert_eq!(Scratch::new().sh(script), "name=demo\n");
}

#[test]
fn export_overwrites_nothing() {
    let scratch = Scratch::new();
    scratch.write("out/mine", "kept");
    assert_has(&scratch.refusal("jarfs export demo.jar out"), "out: the directory is not empty");
    assert_has(
        &scratch.refusal("jarfs export demo.jar out/mine"),
        "out/mine: it is not a directory",
    );
    assert_eq!((scratch.names("out").len(), scratch.text("out/mine").as_str()), (1, "kept"));
}

#[test]
fn an_interrupted_export_leaves_no_partial_file_at_its_path() {
    let scratch = Scratch::new();
    scratch.write("a.jar", zip(&[stored("deep/large", "line\n".repeat(1 << 20).as_str())]));
    // The limit kills at a known point: before a file's first byte, in its one write, or between two.
    for (source, kibibytes) in [("demo.jar", 0), ("demo.jar", 1), ("a.jar", 2048)] {
        let script = format!("rm -rf out; ulimit -c 0 -f {kibibytes}; jarfs export {source} out");
        assert_ne!(scratch.run(&script).status, 0);
        assert_eq!(scratch.names("out"), ["jarfs-unfinished"]);
    }
}

#[test]
fn an_entry_may_be_named_like_the_directory_of_an_unfinished_export() {
    let scratch = Scratch::new();
    scratch.write("a.jar", zip(&[stored("jarfs-unfinished/file", "text")]));
    assert_eq!(
        scratch.sh("jarfs export a.jar out; find out"),
        "out\nout/jarfs-unfinished\nout/jarfs-unfinished/file\n"
    );
}

#[test]
fn progress_shows_only_on_a_terminal() {
    let scratch = Scratch::new();
    let export =
        "jarfs export --changes $JDK/jmods/java.xml.jmod $JDK/jmods/java.desktop.jmod --flat";
    let terminal =
        scratch.sh(&format!("TERM=xterm script -qec 'stty cols 80; {export} one' /dev/null"));
    assert!(terminal.contains("comparing: ") && terminal.contains("exporting "), "{terminal}");
    assert_eq!(scratch.sh("jarfs export demo.jar two 2>&1"), "");
}

#[test]
fn a_name_from_an_archive_cannot_drive_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("a.jar", zip(&[stored("\x1b[2J\n.class", b"\xca\xfe")]));
    for command in ["cat a.jar", "export a.jar out"] {
        assert!(
            scratch
                .refusal(&format!("jarfs {command}"))
                .starts_with("jarfs: \\u001b[2J\\n.class: at byte 2")
        );
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    let scratch = Scratch::new();
    for arguments in [
        "",
        "mout",
        "mount demo.jar",
        "mount --changes demo.jar mnt",
        "cat --view x demo.jar",
        "cat --cache-size big demo.jar",
        "demo.jar mnt -o nonsense",
        "demo.jar mnt -o uid=me",
        "demo.jar mnt -o umask=9",
        "demo.jar mnt -o remount",
    ] {
        let ran = scratch.run(&format!("jarfs {arguments}"));
        assert!(ran.status == 2 && !ran.err.is_empty(), "{arguments}: {}", ran.err);
    }
    assert!(!scratch.path("mnt").exists());
}

#[test]
fn the_call_of_mount_8_is_understood() {
    let scratch = Scratch::new();
    let options = "rw,view=full,flat,strip=lines,strip=locals,cache_size=1M,noexec,noauto,x-systemd.automount,dev,suid";
    let mounted =
        scratch.sh(&format!("jarfs demo.jar mnt -o {options}; cat mnt/demo/Main.listing"));
    assert_eq!(mounted, scratch.sh("jarfs cat --strip lines,locals demo.jar demo.Main"));
    assert_has(&scratch.sh("findmnt -no OPTIONS mnt"), "ro,nosuid,nodev,noexec");
}

#[test]
fn the_options_of_mount_8_are_honoured_or_harmless() {
    let scratch = Scratch::new();
    let mounted = |options: &str, query: &str| {
        scratch.sh(&format!("jarfs mount demo.jar mnt {options}; {query}; jarfs unmount mnt"))
    };
    let harmless = r#"-o 'nosymfollow,iversion,nomand,nostrictatime,user=me,X-mount.mkdir,,kernel_cache,attr_timeout=2.5,max_read=4096,subtype=other,flat,flat,cache_size=1M,cache_size=2M,comment="a,b"'"#;
    assert_eq!(mounted(harmless, "ls mnt/demo/Main.*"), "mnt/demo/Main.listing\n");
    for (options, is_noexec) in [
        ("-o noexec,exec", false),
        ("-o exec,noexec,noexec", true),
        ("--noexec -o exec", false),
        ("-o exec --noexec", true),
    ] {
        let flags = mounted(options, "findmnt -no OPTIONS mnt");
        assert_eq!(flags.contains("noexec"), is_noexec, "{options}");
    }
    for options in [r#"-o 'fsname=first,fsname="a,b"'"#, r"-o 'fsname=a\,b'"] {
        assert_eq!(mounted(options, "findmnt -no SOURCE mnt"), "a,b\n");
    }
    let modes = "stat -c '%u %g %a' mnt mnt/demo/settings.properties";
    assert_eq!(mounted("-o uid=1,uid=12,gid=34,umask=060", modes), "12 34 515\n12 34 404\n");
    assert_eq!(mounted("-o uid=12,gid=34,fmask=007,dmask=070", modes), "12 34 505\n12 34 440\n");
}

#[test]
fn help_has_examples_and_the_version_is_the_packages() {
    let scratch = Scratch::new();
    assert_has(&scratch.sh("jarfs --help"), "Examples:\n  jarfs mount app.jar mnt");
    assert_eq!(scratch.sh("jarfs --version"), format!("jarfs {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn each_shell_loads_its_completions() {
    let scratch = Scratch::new();
    let bash = "source <(jarfs completions bash); COMP_WORDS=(jarfs mount --view d); COMP_CWORD=3; _jarfs jarfs d --view; echo ${COMPREPLY[@]}";
    assert_eq!(scratch.sh(&format!("set +eu; unset IFS; {bash}")), "diff\n");
    let fish = "jarfs completions fish | source; complete -C 'jarfs cat --str'";
    assert!(scratch.sh(&format!("fish --no-config -c \"{fish}\"")).starts_with("--strip\t"));
    let zsh = "fpath=($PWD $fpath); autoload -U compinit; compinit -u -D; autoload +X _jarfs; print $_comps[jarfs]";
    assert_eq!(scratch.sh(&format!("jarfs completions zsh > _jarfs; zsh -fc '{zsh}'")), "_jarfs\n");
}
