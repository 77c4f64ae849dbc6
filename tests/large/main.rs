//! Tests that need root, other JDKs, library jars, editors or a release build.

#[path = "../support/mod.rs"]
mod support;

mod decompiling;
mod editors;
mod following;
mod ide;
mod javap;
mod jdks;
mod killing;
mod libraries;
mod linkage;
mod packages;
mod privileges;
mod resolution;

/// A script that runs `script` with mounts of its own, so that it changes nothing for anyone else.
fn in_namespace(scratch: &support::Scratch, script: &str) -> String {
    assert!(nix::unistd::getuid().is_root(), "this test must be run as root");
    scratch.write("inside.sh", script);
    // The server of a mount that is left would outlive the test.
    let clean_up = "findmnt -lnt fuse.jarfs -o TARGET | grep -F \"$PWD\" | xargs -r umount -l";
    format!(
        "unshare --mount bash -c 'bash -euo pipefail inside.sh; status=$?; {clean_up}; exit $status'"
    )
}

/// The home of a JDK that `scripts/test --large` has fetched.
fn jdk(version: u8) -> String {
    std::env::var(format!("JDK{version}_HOME")).expect("run scripts/test --large")
}
