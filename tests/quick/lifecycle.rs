//! Mounting and unmounting: what ends a server, and what is left.

use std::sync::Arc;

use jarfs::error::Result;
use jarfs::fuse::{MountOptions, Server};
use jarfs::tree::{Bytes, Each, Inputs, NodeId, Stat, Tree};

use crate::support::{Scratch, assert_has, eventually};

#[track_caller]
fn assert_nothing_is_left(scratch: &Scratch) {
    eventually("the end of the server", || scratch.servers().is_empty());
    assert_eq!(scratch.mounts(), [""; 0]);
}

#[test]
fn every_way_to_unmount_ends_the_server() {
    let scratch = Scratch::new();
    for end in [
        "jarfs unmount 'my mnt/'",
        "umount 'my mnt'",
        "fusermount3 -u 'my mnt'",
        "kill -INT PID",
        "kill -TERM PID",
    ] {
        scratch.sh("jarfs mount demo.jar 'my mnt'; cat my*/demo/Main/Main.header");
        scratch.sh(&end.replace("PID", &scratch.servers()[0].to_string()));
        assert_nothing_is_left(&scratch);
    }
}

#[test]
fn the_foreground_server_logs_to_its_terminal_and_ends_well_even_if_busy() {
    let scratch = Scratch::new();
    let script =
        "jarfs mount -f -v demo.jar mnt 2> log & until [ -d mnt/demo ]; do sleep 0.01; done
        exec 3< mnt/demo/settings.properties; cat <&3; kill -TERM $!; wait $!";
    assert_eq!(scratch.sh(script), "name=demo\n");
    assert_has(&scratch.text("log"), "jarfs: read demo/settings.properties\n");
    assert_nothing_is_left(&scratch);
}

#[test]
fn the_mount_of_a_killed_server_is_recovered() {
    let scratch = Scratch::new();
    for next in [
        "jarfs mount demo.jar mnt/; cat mnt/demo/Main/Main.header; jarfs unmount mnt",
        "jarfs unmount mnt",
    ] {
        scratch.sh("jarfs mount demo.jar mnt; ls -R mnt");
        scratch.sh(&format!("kill -9 {}", scratch.servers()[0]));
        eventually("a dead mount", || scratch.run("stat -f mnt").status != 0);
        scratch.sh(next);
        assert_nothing_is_left(&scratch);
    }
}

#[test]
fn auto_unmount_clears_a_dead_mount_and_spares_a_live_one() {
    let scratch = Scratch::new();
    // The pipe would keep the command from ending if the process that waits held it.
    scratch.sh("jarfs demo.jar mnt -o auto_unmount 7>&1 | cat");
    scratch.sh("jarfs unmount --dead mnt; cat mnt/demo/settings.properties");
    scratch.sh(&format!("kill -9 {}", scratch.servers()[0]));
    eventually("the end of the mount", || scratch.mounts().is_empty());
    assert_nothing_is_left(&scratch);
}

#[test]
fn a_busy_mount_says_so_and_can_be_detached() {
    let scratch = Scratch::new();
    let line = scratch.refusal(
        "jarfs mount demo.jar mnt; exec 3< mnt/demo/settings.properties; jarfs unmount mnt",
    );
    assert!(line.contains("busy") && line.contains("--lazy"), "{line}");
    assert_eq!(
        scratch
            .sh("exec 3< mnt/demo/settings.properties; jarfs unmount --lazy mnt; ls mnt; cat <&3"),
        "name=demo\n"
    );
    assert_nothing_is_left(&scratch);
}

#[test]
fn the_server_holds_nothing_of_its_caller() {
    let scratch = Scratch::new();
    // Each of these pipes would keep the command from ending.
    scratch.sh("jarfs mount demo.jar mnt 7>&1 2>&1 | cat");
    let server = scratch.servers()[0];
    let held = scratch.sh(&format!(
        "readlink /proc/{server}/cwd /proc/{server}/fd/[012]; ps -o sid=,tty= -p {server}"
    ));
    assert_eq!(
        held.split_whitespace().collect::<Vec<_>>(),
        ["/", "/dev/null", "/dev/null", "/dev/null", &server.to_string(), "?"]
    );
}

#[test]
fn two_hundred_mounts_leave_nothing_behind() {
    let scratch = Scratch::new();
    let script = "mkdir home; export HOME=$PWD/home; export TMPDIR=$HOME XDG_RUNTIME_DIR=$HOME
        for _ in $(seq 200); do jarfs mount demo.jar mnt; cat mnt/demo/settings.properties; jarfs unmount mnt; done";
    assert_eq!(scratch.sh(script), "name=demo\n".repeat(200));
    assert_nothing_is_left(&scratch);
    // Any helper process, whatever its name, has inherited this variable.
    let processes = "grep -lsxzF TMPDIR=$PWD/home /proc/[0-9]*/environ";
    eventually("the end of every helper", || scratch.run(processes).out.is_empty());
    assert_eq!(scratch.sh("find home mnt -mindepth 1"), "");
}

#[test]
fn a_bad_mountpoint_or_source_is_refused_with_the_remedy() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount demo.jar used; mkdir full; touch full/file");
    for (arguments, message) in [
        ("mount demo.jar used", "used: the mountpoint is in use; run `jarfs unmount used` first"),
        ("mount demo.jar full", "full: the directory is not empty; give"),
        ("mount demo.jar full/file", "full/file: it is not a directory; give"),
        ("mount gone.jar new/mnt", "gone.jar: there is no such file or directory; check"),
        ("mount demo.jar /dev/null new/mnt", "/dev/null: it is a device"),
        ("unmount full", "full: no jarfs is mounted there"),
    ] {
        assert_has(&scratch.refusal(&format!("jarfs {arguments}")), message);
    }
    assert_eq!((scratch.mounts().len(), scratch.path("new").exists()), (1, false));
}

#[test]
fn under_a_cap_on_memory_a_mount_works_or_leaves_nothing() {
    let scratch = Scratch::new();
    for kind in ["-v", "-d"] {
        let outcomes = Vec::from_iter((60..400).step_by(10).map(|megabytes| {
            let ran =
                scratch.run(&format!("ulimit {kind} {megabytes}000; jarfs mount demo.jar mnt"));
            if ran.status == 0 {
                scratch.sh("grep -r invoke mnt; jarfs unmount mnt; rmdir mnt");
            } else {
                assert_eq!((ran.status, scratch.path("mnt").exists()), (1, false), "{}", ran.err);
                assert_has(&ran.err, "raise the cap");
            }
            assert_nothing_is_left(&scratch);
            ran.status == 0
        }));
        assert!(outcomes.is_sorted() && outcomes.first() != outcomes.last(), "{outcomes:?}");
    }
}

/// Panics on every read of a class's file.
struct Faulty(Arc<dyn Tree>);

impl Tree for Faulty {
    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes> {
        assert!(file.piece().is_none(), "a planted fault");
        self.0.read(file, offset, length)
    }

    fn root(&self) -> NodeId {
        self.0.root()
    }
    fn stat(&self, node: NodeId) -> Result<Stat> {
        self.0.stat(node)
    }
    fn parent(&self, directory: NodeId) -> Result<NodeId> {
        self.0.parent(directory)
    }
    fn origin(&self, node: NodeId) -> Result<String> {
        self.0.origin(node)
    }
    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>> {
        self.0.lookup(directory, name)
    }
    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()> {
        self.0.list(directory, after, each)
    }
    fn release(&self, _: NodeId) {}
    fn estimate(&self) -> u64 {
        0
    }
}

#[test]
fn a_panic_fails_one_request_and_no_thread() {
    let scratch = Scratch::new();
    scratch.sh("mkdir mnt");
    let tree = Inputs::open(&[scratch.path("demo.jar")], Default::default(), Default::default())
        .and_then(|inputs| inputs.into_tree(&|| ()))
        .unwrap();
    let options = MountOptions { name: "faulty".into(), ..MountOptions::default() };
    let server = Server::mount(Arc::new(Faulty(tree)), &scratch.path("mnt"), &options).unwrap();
    let serving = std::thread::spawn(|| server.run(|| ()));
    // More panics than there are threads.
    let errors = scratch.run("grep -r x mnt/demo --include='*.method'").err;
    assert!(
        errors.lines().filter(|line| line.ends_with("Input/output error")).count() > 32,
        "{errors}"
    );
    assert_eq!(scratch.sh("cat mnt/demo/settings.properties; jarfs unmount mnt"), "name=demo\n");
    serving.join().unwrap().unwrap();
}
