//! Other users, a missing or closed `/dev/fuse`, syslog and a full disk, each in a mount namespace.

use crate::in_namespace;
use crate::support::zip_file::{Entry, stored, zip};
use crate::support::{Scratch, assert_has};

/// Gives the namespace a `/dev` of its own, and defines `as`, which runs a command as a user id.
const SETUP: &str = r#"
    cp "$JARFS" jarfs; chmod 777 .; mount -t tmpfs -o mode=755 none /dev; mknod -m 666 /dev/null c 1 3
    as() { setpriv --reuid "$1" --regid "$1" --clear-groups "${@:2}"; }
"#;

fn script(scratch: &Scratch, body: &str) -> String {
    in_namespace(scratch, &format!("{SETUP}{body}"))
}

#[test]
fn a_missing_or_closed_device_is_explained() {
    let scratch = Scratch::new();
    assert_has(
        &scratch.refusal(&script(&scratch, "./jarfs mount demo.jar mnt")),
        "/dev/fuse is missing; run `modprobe fuse`",
    );
    let closed =
        script(&scratch, "mknod -m 600 /dev/fuse c 10 229; as 65534 ./jarfs mount demo.jar mnt");
    assert_has(
        &scratch.refusal(&closed),
        "/dev/fuse is closed to this user; have root run `chmod 666 /dev/fuse`",
    );
    assert!(!scratch.path("mnt").exists());
}

#[test]
fn an_unreadable_source_is_explained() {
    let scratch = Scratch::new();
    scratch.sh("mkdir -p open/closed; cp demo.jar open; chmod 600 demo.jar open/demo.jar; chmod 700 open/closed");
    for source in ["demo.jar", "open/closed"] {
        let line = scratch.refusal(&script(&scratch, &format!("as 65534 ./jarfs cat {source}")));
        assert_has(&line, &format!("{source}: permission denied; make it readable"));
    }
    let ran = scratch.run(&script(&scratch, "as 65534 ./jarfs cat open"));
    assert_eq!((ran.status, ran.err.matches("Permission denied").count()), (1, 2), "{}", ran.err);
}

#[test]
fn an_ordinary_user_mounts_and_only_that_user_reads() {
    let scratch = Scratch::new();
    let body = "mknod -m 666 /dev/fuse c 10 229; file=mnt/demo/settings.properties
        as 65534 ./jarfs mount demo.jar mnt; as 65534 cat $file
        as 1 cat $file 2>&1 || true; cat $file 2>&1 || true
        as 65534 sh -c \"exec 3< $file; ./jarfs unmount mnt\" 2>&1 | grep -c -- --lazy || true
        as 65534 ./jarfs unmount mnt; ls mnt
        as 65534 ./jarfs mount --allow-other demo.jar mnt 2>&1 | grep -c 'add `user_allow_other`' || true
        ./jarfs mount --allow-other demo.jar mnt; as 1 cat $file";
    let denied = "cat: mnt/demo/settings.properties: Permission denied\n";
    assert_eq!(
        scratch.sh(&script(&scratch, body)),
        format!("name=demo\n{denied}{denied}1\n1\nname=demo\n")
    );
}

#[test]
fn an_ordinary_user_unmounts_with_whichever_helper_mounted() {
    let scratch = Scratch::new();
    let body = r#"mknod -m 666 /dev/fuse c 10 229; mkdir helpers; mount -t tmpfs none helpers
        installed=$(realpath "$(command -v fusermount3)"); cp -p "$installed" helpers/fusermount; mount --bind /dev/null "$installed"
        as 65534 ./jarfs mount demo.jar mnt 2>&1 | grep -c 'install the package fuse3' || true
        for setting in "PATH=$PWD/helpers:$PATH" FUSERMOUNT_PATH=helpers/fusermount; do
            as 65534 env "$setting" bash -ec './jarfs mount demo.jar mnt; cat mnt/demo/settings.properties; ./jarfs unmount mnt
                ./jarfs mount -f demo.jar mnt & until [ -d mnt/demo ]; do sleep 0.01; done; kill $!; wait $!; ls mnt'
        done"#;
    assert_eq!(scratch.sh(&script(&scratch, body)), "1\nname=demo\nname=demo\n");
}

#[test]
fn under_a_cap_on_threads_a_mount_works_or_leaves_nothing() {
    let scratch = Scratch::new();
    // The cap counts every process of a user, so this one is used by no other test.
    let body = r#"mknod -m 666 /dev/fuse c 10 229; export RAYON_NUM_THREADS=2
        echo capped:x:54321:54321::/:/bin/sh > passwd; mount --bind passwd /etc/passwd
        for flag in -f ''; do for cap in $(seq 14); do
            rm -f status; { status=0; as 54321 prlimit --nproc=$cap ./jarfs mount $flag demo.jar mnt 2> log || status=$?; echo $status > status; } &
            if [ -n "$flag" ]; then sleep 0.5; else wait $!; fi
            if grep -sqx 1 status; then grep -q 'raise the cap' log; if [ -e mnt ] || grep -F "$PWD" /proc/mounts; then exit 1; fi; echo failed
            else as 54321 cat mnt/demo/settings.properties; umount mnt; rmdir mnt; fi
            wait $!; while pgrep -U 54321 > /dev/null; do sleep 0.01; done
        done; done | uniq"#;
    assert_eq!(scratch.sh(&script(&scratch, body)), "failed\nname=demo\n".repeat(2));
}

#[test]
fn allow_root_admits_root_and_nobody_else_even_to_cached_files() {
    let scratch = Scratch::new();
    let body = "mknod -m 666 /dev/fuse c 10 229; file=mnt/demo/settings.properties
        echo user_allow_other > fuse.conf; mount --bind fuse.conf /etc/fuse.conf
        for options in allow_other,allow_root allow_root,uid=1 allow_root,allow_other; do
            as 65534 ./jarfs demo.jar mnt -o $options; as 65534 cat $file > /dev/null; cat $file > /dev/null
            as 1 cat $file 2> /dev/null || echo denied; umount mnt
        done";
    assert_eq!(scratch.sh(&script(&scratch, body)), "denied\ndenied\nname=demo\n");
}

#[test]
fn a_context_is_passed_on_only_under_selinux() {
    let scratch = Scratch::new();
    scratch.write("helper", "#!/bin/sh\necho \"$2\" >&2\n");
    let body = r#"mknod -m 666 /dev/fuse c 10 229; chmod +x helper; mount -t tmpfs none /sys/fs
        options='context="u:r:t:s0:c1,c2",flat'; ./jarfs demo.jar mnt -o $options; ls mnt/demo/Main.*
        mkdir /sys/fs/selinux; touch /sys/fs/selinux/enforce
        as 65534 env FUSERMOUNT_PATH=./helper ./jarfs demo.jar other -o $options 2>&1 | grep -o 'context=.*"' || true"#;
    assert_eq!(
        scratch.sh(&script(&scratch, body)),
        "mnt/demo/Main.listing\ncontext=\"u:r:t:s0:c1,c2\"\n"
    );
}

#[test]
fn a_background_server_logs_to_syslog() {
    let scratch = Scratch::new();
    scratch.write("a.jar", zip(&[Entry { crc32: 1, ..stored("bad", "text") }]));
    let body = "mknod /dev/fuse c 10 229
        timeout 60 python3 -c 'import socket as s; log = s.socket(s.AF_UNIX, s.SOCK_DGRAM); log.bind(\"/dev/log\"); print(log.recv(999).decode())' &
        until [ -e /dev/log ]; do sleep 0.01; done; ./jarfs mount a.jar mnt; if cat mnt/bad; then exit 1; fi; wait $!";
    let line = scratch.sh(&script(&scratch, body));
    assert!(
        line.starts_with("<11>")
            && line.contains(" jarfs[")
            && line.contains("read bad: its CRC-32 is"),
        "{line}"
    );
}

#[test]
fn export_on_a_full_disk_fails_with_the_cause() {
    let scratch = Scratch::new();
    let line = scratch.refusal(&in_namespace(
        &scratch,
        "mkdir small; mount -t tmpfs -o size=64k none small; jarfs export demo.jar small/out",
    ));
    assert!(
        line.starts_with("jarfs: cannot write small/out/")
            && line.contains("No space left on device"),
        "{line}"
    );
}
