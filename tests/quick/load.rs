//! Many readers at once, on a cache that is far too small.

use std::fs::File;
use std::os::unix::fs::FileExt;

use nix::fcntl::{PosixFadviseAdvice, posix_fadvise};

use crate::support::{Scratch, eventually};

const SOURCE: &str = "$JDK/jmods/java.xml.jmod";

#[test]
fn thirty_two_readers_get_exactly_the_bytes_of_an_export() {
    let scratch = Scratch::new();
    scratch.sh(&format!("jarfs export {SOURCE} out; jarfs mount --cache-size 1M {SOURCE} mnt"));
    let files = Vec::from_iter(scratch.files("out"));
    let read = |mut seed: u64| {
        let mut below = |bound: usize| {
            seed = seed
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            (seed >> 33) as usize % bound
        };
        for _ in 0..300 {
            let (path, expected) = &files[below(files.len())];
            let file = File::open(scratch.path("mnt").join(path)).unwrap();
            let (offset, mut bytes) = (below(expected.len() + 1), vec![0; below(20_000)]);
            let length = file.read_at(&mut bytes, offset as u64).unwrap();
            assert!(
                bytes[..length] == expected[offset..expected.len().min(offset + bytes.len())],
                "{path}"
            );
            posix_fadvise(&file, 0, 0, PosixFadviseAdvice::POSIX_FADV_DONTNEED).unwrap();
        }
    };
    std::thread::scope(|scope| {
        // Walkers set read-ahead going among the random reads.
        (0..3).for_each(|_| drop(scope.spawn(|| scratch.sh("diff -r mnt out"))));
        (0..32).for_each(|seed| drop(scope.spawn(move || read(seed))));
    });
    assert!(scratch.peak_memory() < 128);
}

#[test]
fn the_server_ends_in_the_middle_of_read_ahead() {
    let scratch = Scratch::new();
    for (round, end) in ["jarfs unmount --lazy mnt", "kill -TERM PID", "kill -9 PID"]
        .into_iter()
        .cycle()
        .take(9)
        .enumerate()
    {
        scratch
            .sh(&format!("jarfs mount --cache-size 1M {} {SOURCE} mnt", ["", "--flat"][round % 2]));
        let end = end.replace("PID", &scratch.servers()[0].to_string());
        scratch.sh(&format!("for _ in 1 2 3 4; do grep -rc invoke mnt >/dev/null 2>&1 & done; sleep 0.{round}5; {end}; wait"));
        eventually("the end of the server", || scratch.servers().is_empty());
        scratch.run("jarfs unmount mnt");
        assert_eq!(scratch.mounts(), [""; 0]);
    }
}
