//! `kill -9` at the worst moment.

use crate::support::{Scratch, eventually};

/// Asks for each file as soon as it is listed, without waiting for it, and so races the pushes.
const EAGER_READER: &str = "
import os
def walk(directory):
    for entry in os.scandir(directory):
        if entry.is_dir():
            walk(entry.path)
        else:
            with open(entry.path) as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_WILLNEED)
walk('mnt')
";

#[test]
fn a_server_that_is_killed_while_a_push_waits_for_a_page_ends() {
    let scratch = Scratch::new();
    scratch.write("reader.py", EAGER_READER);
    // Stopping the server picks the moment: a thread that does not stop is waiting in the kernel.
    let script = r#"jarfs mount demo.jar other
        while true; do
            jarfs mount -f $JDK mnt & server=$!; until [ -d mnt/java.base ]; do sleep 0.01; done
            python3 reader.py & reader=$!
            while kill -0 $reader; do
                kill -STOP $server; sleep 0.005
                if grep -qE 'folio|wait_on_page|lock_page' /proc/$server/task/*/wchan; then break 2; fi
                kill -CONT $server; sleep 0.002
            done
            jarfs unmount mnt; wait $server
        done
        guard=$(pgrep -P $server || true); kill -9 $server
        timeout 20 tail -s 0.05 --pid $server -f /dev/null || { umount -f mnt; exit 1; }
        wait; echo $guard"#;
    let guard = scratch.sh(script);
    let program = format!("/proc/{}/exe", guard.trim());
    eventually("the end of the guard", || std::fs::read_link(&program).is_err());
    assert_eq!(scratch.mounts().len(), 2);
    scratch.sh("jarfs unmount mnt; stat -f other; jarfs unmount other");
    assert_eq!(scratch.mounts(), [""; 0]);
}
