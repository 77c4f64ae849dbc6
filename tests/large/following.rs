//! Following sources over many rebuilds, and in very large directories.

use std::time::Duration;

use crate::support::zip_file::{deflated, stored, zip};
use crate::support::{Scratch, eventually};

fn assert_memory_is_level(options: &str, top: &str) {
    let scratch = Scratch::new();
    let class = scratch.demo_class("demo/Flow");
    let resources =
        (0..20_000).map(|number| stored(format!("com/example/p{}/r{number}", number % 200), ""));
    let classes = (0..100).map(|number| deflated(format!("demo/Flow{number}.class"), &class));
    let common: Vec<_> = resources.chain(classes).collect();
    let rebuild = |number: usize| {
        scratch.write(
            "next",
            zip(&[&common[..], &[stored(format!("demo/Build{number}.class"), &class)]].concat()),
        );
        std::fs::rename(scratch.path("next"), scratch.path("a.jar")).unwrap();
    };
    rebuild(0);
    scratch.sh(&format!("jarfs mount {options} a.jar mnt"));
    let mut resident = Vec::new();
    for number in 1..=150 {
        rebuild(number);
        let is_shown = || {
            std::thread::sleep(Duration::from_millis(50));
            scratch.run(&format!("ls -d {top}/demo/Build{number}*")).status == 0
        };
        eventually("the new build", is_shown);
        scratch.sh(&format!("grep -rc demo {top}/demo"));
        resident.push(scratch.server_figure("status", "VmRSS:") / 1024);
    }
    let [early, late] =
        [&resident[10..40], &resident[120..]].map(|part| *part.iter().max().unwrap());
    assert!(late < early + 16, "{options}: {resident:?}");
}

#[test]
fn memory_is_level_over_150_rebuilds() {
    std::thread::scope(|scope| {
        for (options, top) in
            [("", "mnt"), ("--view api", "mnt"), ("--changes demo.jar", "mnt/new")]
        {
            scope.spawn(move || assert_memory_is_level(options, top));
        }
    });
}

#[test]
fn a_directory_that_is_slow_to_scan_is_listed_in_proportion_to_its_size() {
    let scratch = Scratch::new();
    scratch.write("folder/0", "");
    for number in 1..300_000 {
        // A file can have only so many links.
        let (first, path) =
            (format!("folder/{}", number - number % 50_000), format!("folder/{number}"));
        match number % 50_000 {
            0 => scratch.write(&path, ""),
            _ => std::fs::hard_link(scratch.path(&first), scratch.path(&path)).unwrap(),
        }
    }
    // A scan for each of the thousands of requests would take many times this much processor time.
    let script = "(ulimit -t 120; jarfs mount folder mnt); while sleep 0.2; do date > folder/busy; done & trap 'kill $!' EXIT; ls -f mnt | grep -c '^[0-9]'";
    assert_eq!(scratch.sh(script), "300000\n");
}

#[test]
fn an_idle_mount_does_not_wake_up() {
    let scratch = Scratch::new();
    // Any other mount would wake it, so it gets a mount table of its own.
    let script = "mkdir -p lib/deep; cp demo.jar lib/deep; jarfs mount -f lib mnt & until grep -rqs Hello mnt; do sleep 0.1; done
        switches() { cat /proc/$!/task/*/status | grep ctxt_switches; }
        for _ in $(seq 10); do before=$(switches); sleep 3; if [ \"$before\" = \"$(switches)\" ]; then echo rests; break; fi; done";
    assert_eq!(scratch.sh(&crate::in_namespace(&scratch, script)), "rests\n");
}
