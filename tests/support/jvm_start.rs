//! The tests start hundreds of JVMs that live for less than a second, so start-up is most of their cost.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use super::{JDK, PROJECT};

/// Shell functions that run the JDK's tools without the optimizing compiler and the parallel collector.
/// `JAVA_TOOL_OPTIONS` would do the same, but makes each tool print a line.
pub const TOOL_FUNCTIONS: &str = r#"
    java() { command java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "$@"; }
    jdk_tool() { command "$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}"; }
    javac() { jdk_tool javac "$@"; }
    javap() { jdk_tool javap "$@"; }
    jar() { jdk_tool jar "$@"; }
    jlink() { jdk_tool jlink "$@"; }
    jmod() { jdk_tool jmod "$@"; }
"#;

/// The option with which the javac of [`JDK`] maps its own classes from an archive, which saves a
/// third of a short run. It is empty if that JDK cannot make such an archive.
pub static JAVAC_ARCHIVE_OPTION: LazyLock<String> = LazyLock::new(|| {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let version = crc32fast::hash(&std::fs::read(JDK.join("release")).unwrap());
    let archive = directory.join(format!("javac-{version:08x}.jsa"));
    if !archive.exists() {
        // Another run of the tests must never see half an archive.
        let work = tempfile::tempdir_in(directory).unwrap();
        let mut javac = Command::new(JDK.join("bin/javac"));
        javac.args(["-J-XX:ArchiveClassesAtExit=new.jsa", "-d", "."]);
        javac.arg(format!("{PROJECT}/tests/fixtures/Judge.java"));
        javac.current_dir(work.path()).output().unwrap();
        if std::fs::rename(work.path().join("new.jsa"), &archive).is_err() {
            return String::new();
        }
    }
    format!("'-J-XX:SharedArchiveFile={}'", archive.display())
});
