//! A source that leads into a jarfs mount, its own or another.

use crate::support::{Scratch, assert_has, wait_out_the_promise};

/// The directories at the top of a mount, and those one level down.
const OUTLINE: &str = "outline() { (cd $1; timeout -s KILL 60 find . -maxdepth 2 -type d -not -path './demo/*' | sort | xargs); }";

#[test]
fn two_mounts_inside_their_source_show_neither_themselves_nor_each_other() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount . full; jarfs mount --view diff . diff");
    for _ in 0..2 {
        let outlines = scratch
            .sh(&format!("{OUTLINE}; outline full > /dev/null & outline diff; wait; outline full"));
        assert_eq!(outlines, ". ./demo\n. ./demo\n");
        wait_out_the_promise();
    }
}

#[test]
fn links_between_two_mounts_lead_only_into_the_older() {
    let scratch = Scratch::new();
    scratch.sh("mkdir -p a/own b; ln -s ../mb a/to-b; ln -s ../ma b/to-a; jarfs mount a ma; jarfs mount b mb");
    assert_eq!(
        scratch.sh(&format!("{OUTLINE}; outline mb; outline ma")),
        ". ./to-a ./to-a/own\n. ./own\n"
    );
}

#[test]
fn a_mount_that_was_moved_or_became_its_own_source_is_not_entered() {
    let scratch = Scratch::new();
    scratch.sh("mkdir -p top/a; ln -s top link; jarfs mount link top/a/mnt; ls -R top/a/mnt; mv top/a top/b");
    wait_out_the_promise();
    assert_eq!(scratch.sh(&format!("{OUTLINE}; outline top/b/mnt")), ". ./b\n");
    scratch.sh("ln -sfn top/b/mnt/b link");
    wait_out_the_promise();
    assert_has(&scratch.sh("timeout -s KILL 60 cat top/b/mnt/link.error"), "into the tree itself");
}

#[test]
fn a_jar_inside_another_mount_is_a_source_like_any_other() {
    let scratch = Scratch::new();
    let script = "mkdir lib; cp demo.jar lib; jarfs mount lib outer; jarfs mount outer/demo.jar inner; cat inner/demo/settings.properties";
    assert_eq!(scratch.sh(script), "name=demo\n");
    assert_has(&scratch.sh("jarfs cat outer/demo/demo/Main"), "public class demo.Main\n");
}
