//! What the black-box tests share: a scratch directory in which the binary and the JDK are run.

// Each suite uses another part of this.
#![allow(dead_code)]

pub mod class_file;
pub mod java_text;
pub mod judges;
mod jvm_start;
pub mod library_changes;
pub mod manual;
pub mod models;
pub mod quine;
pub mod reflection;
pub mod round_trip;
pub mod zip_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

use jvm_start::{JAVAC_ARCHIVE_OPTION, TOOL_FUNCTIONS};

pub const JARFS: &str = env!("CARGO_BIN_EXE_jarfs");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// The home of the JDK whose `javac` is on the path.
pub static JDK: LazyLock<PathBuf> = LazyLock::new(|| {
    let path = env::var_os("PATH").unwrap_or_default();
    let javac = env::split_paths(&path).find_map(|it| it.join("javac").canonicalize().ok());
    let home = javac
        .expect("the tests need a JDK; run scripts/test")
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned();
    assert!(home.join("jmods").is_dir(), "the tests need a JDK with jmods; run scripts/test");
    home
});

/// Contents by path.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A directory with `demo.jar` in it. Dropping it unmounts whatever is mounted there.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::Builder::new().prefix("jarfs-test-").tempdir().unwrap());
        scratch.write("demo.jar", fs::read(format!("{PROJECT}/tests/fixtures/demo.jar")).unwrap());
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in a directory, sorted.
    #[track_caller]
    pub fn names(&self, name: &str) -> Vec<String> {
        let entries =
            fs::read_dir(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Every file below a directory by its path there. Each must be as long as `stat` says.
    pub fn files(&self, name: &str) -> Files {
        let (mut files, mut pending) = (BTreeMap::new(), vec![String::new()]);
        while let Some(directory) = pending.pop() {
            for child in self.names(&format!("{name}/{directory}")) {
                let path = format!("{directory}{child}");
                let metadata = self.path(name).join(&path).symlink_metadata().unwrap();
                if metadata.is_dir() {
                    pending.push(path + "/");
                } else {
                    let bytes = self.bytes(&format!("{name}/{path}"));
                    assert_eq!(bytes.len() as u64, metadata.len(), "the size of {path}");
                    files.insert(path, bytes);
                }
            }
        }
        files
    }

    /// A shell with `jarfs` on its path, and `$JDK` and `$PROJECT` set. It is ended if it hangs.
    pub fn shell(&self, script: &str) -> Command {
        let bin = Path::new(JARFS).parent().unwrap().display();
        let mut command = Command::new("timeout");
        command.args(["--kill-after=5", "900", "bash", "-euo", "pipefail", "-c"]);
        // The path of the project may have blanks in it.
        command.arg(format!("IFS=$'\\n'; {TOOL_FUNCTIONS}{script}"));
        command.env("PATH", format!("{bin}:{}", env::var("PATH").unwrap()));
        command
            .env("JDK", &*JDK)
            .env("PROJECT", PROJECT)
            .env("JARFS", JARFS)
            .env("LC_ALL", "C.UTF-8");
        command.env_remove("JAVA_TOOL_OPTIONS").current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        let output = self.shell(script).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Ran {
            status: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// The output of a script that must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let Ran { status, out, err } = self.run(script);
        assert_eq!(status, 0, "`{script}` failed:\n{out:.4000}\n{err:.4000}");
        out
    }

    /// The one line with which a script must fail.
    #[track_caller]
    pub fn refusal(&self, script: &str) -> String {
        let Ran { status, err, .. } = self.run(script);
        assert_eq!((status, err.lines().count()), (1, 1), "`{script}` said:\n{err}");
        err
    }

    /// Compiles sources, given as paths with their texts, into the directory `into`.
    #[track_caller]
    pub fn compile(&self, into: &str, options: &str, sources: &[(&str, &str)]) {
        sources.iter().for_each(|(path, text)| self.write(&format!("{into}.src/{path}"), text));
        let archive = &*JAVAC_ARCHIVE_OPTION;
        self.sh(&format!("javac {archive} {options} -d {into} $(find {into}.src -name '*.java')"));
    }

    /// The bytes of a class of `demo.jar`, by its internal name.
    pub fn demo_class(&self, name: &str) -> Vec<u8> {
        zip_file::entries(&self.path("demo.jar")).remove(&format!("{name}.class")).unwrap()
    }

    /// The mountpoints in this directory.
    pub fn mounts(&self) -> Vec<String> {
        let table = fs::read_to_string("/proc/self/mounts").unwrap();
        let places = table.lines().filter_map(|row| row.split(' ').nth(1));
        places
            .filter(|it| Path::new(it).starts_with(self.0.path()))
            .map(|it| it.replace("\\040", " "))
            .collect()
    }

    /// The processes that were started from this directory and still run.
    pub fn servers(&self) -> Vec<u32> {
        let marker = format!("PWD={}\0", self.0.path().display());
        let is_ours = |pid: &u32| {
            fs::read_link(format!("/proc/{pid}/exe")).is_ok_and(|it| it.ends_with("jarfs"))
                && fs::read(format!("/proc/{pid}/environ")).is_ok_and(|it| contains(&it, &marker))
        };
        let pids = fs::read_dir("/proc")
            .unwrap()
            .filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
        pids.filter(is_ours).collect()
    }

    /// The number after `key` in a file of the one server of this directory, such as `status`.
    pub fn server_figure(&self, file: &str, key: &str) -> u64 {
        let [server] = self.servers()[..] else { panic!("there is not exactly one server") };
        let text = fs::read_to_string(format!("/proc/{server}/{file}")).unwrap();
        let row = text.lines().find_map(|row| row.strip_prefix(key)).unwrap();
        row.split_whitespace().next().unwrap().parse().unwrap()
    }

    /// The most memory that the one server of this directory has held, in MiB.
    pub fn peak_memory(&self) -> u64 {
        self.server_figure("status", "VmHWM:") / 1024
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        for place in self.mounts().iter().rev() {
            Command::new("fusermount3").args(["-quz", place]).status().ok();
        }
    }
}

pub fn contains(bytes: &[u8], part: &str) -> bool {
    memchr::memmem::find(bytes, part.as_bytes()).is_some()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text:.6000}");
}

/// A mount promises two seconds from a change to the start of a read, however long that takes.
pub fn wait_out_the_promise() {
    std::thread::sleep(Duration::from_secs(2));
}

/// Waits for something that must come. The limit is only there so that a fault is no hang.
#[track_caller]
pub fn eventually(what: &str, mut has_come: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_come() {
        assert!(start.elapsed() < Duration::from_secs(30), "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Like `assert_eq!`, but names only the paths that differ.
#[track_caller]
pub fn assert_same_files(actual: &Files, expected: &Files) {
    assert!(!expected.is_empty());
    let paths = actual.keys().chain(expected.keys());
    let differing: Vec<_> =
        paths.filter(|it| actual.get(*it) != expected.get(*it)).take(10).collect();
    assert!(differing.is_empty(), "these differ: {differing:?}");
}

/// Runs `jarfs` with the tests' JDK as the installed one, and with spaces in place of its tabs.
pub fn ask(scratch: &Scratch, arguments: &str) -> Ran {
    let ran = scratch.run(&format!("JAVA_HOME=$JDK timeout 60 jarfs {arguments}"));
    Ran { out: ran.out.replace('\t', " "), ..ran }
}

/// The output of [`ask`], which must find something and have nothing else to say.
#[track_caller]
pub fn answer(scratch: &Scratch, arguments: &str) -> String {
    let Ran { status, out, err } = ask(scratch, arguments);
    assert_eq!((status, err.as_str()), (0, ""), "jarfs {arguments}");
    out
}
