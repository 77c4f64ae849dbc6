//! Seeded random changes to a source. Two seconds after the last, each mount equals a fresh export.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::class_file::{ClassFile, u2s};
use crate::support::zip_file::{deflated, zip};
use crate::support::{Files, Scratch, wait_out_the_promise};

/// The options of each mount. The source is the symlink `link`, which comes last.
const MOUNTS: [&str; 7] = [
    "--view full",
    "--view diff",
    "--view api",
    "--view classes",
    "--flat --sources=link",
    "--merge --view api demo.jar",
    "--changes build0.jar",
];

const ROUNDS: usize = 4;

/// Three builds of the same paths. In the diff and api views, the text of a class whose bytes stay
/// the same depends on one whose bytes do not.
fn builds(scratch: &Scratch) -> Vec<Files> {
    let mut inner = ClassFile::new("p/Outer$1");
    let enclosing = [inner.class("p/Outer"), inner.name_and_type("lambda$run$0", "()V")];
    inner.add_attribute("EnclosingMethod", &u2s(&enclosing));
    let build = |(number, parameter): (usize, &str)| {
        let name = format!("build{number}");
        let sources = [
            ("p/Base.java", format!("package p; class Base {{ public void only{number}() {{}} }}")),
            ("p/Open.java", "package p; public class Open extends Base {}".to_owned()),
            (
                "p/Outer.java",
                format!(
                    "package p; class Outer {{ Runnable run({parameter} a) {{ return () -> {{}}; }} }}"
                ),
            ),
            (
                "q/Other.java",
                format!("package q; {} class Other {{}}", ["public", "", "public final"][number]),
            ),
        ];
        scratch.compile(&name, "", &sources.each_ref().map(|(path, text)| (*path, text.as_str())));
        let mut files = scratch.files(&name);
        files.extend(scratch.files(&format!("{name}.src")));
        files.insert("p/Outer$1.class".into(), inner.bytes());
        scratch.write(&format!("{name}.jar"), jar_of(&files));
        files.insert("lib/inner.jar".into(), jar_of(&files));
        files
    };
    ["int", "long", "char"].into_iter().enumerate().map(build).collect()
}

fn jar_of(files: &Files) -> Vec<u8> {
    zip(&Vec::from_iter(files.iter().map(|(path, bytes)| deflated(path, bytes))))
}

/// Changes `link`, which leads to `FOLDER/source`: a jar, or a directory with the same files.
struct Builder<'a> {
    scratch: &'a Scratch,
    builds: Vec<Files>,
    is_jar: bool,
    folder: usize,
    random: TestRng,
}

impl Builder<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn source(&self) -> String {
        format!("folder{}/source", self.folder)
    }

    fn make(&mut self) {
        let build = self.below(3);
        if self.is_jar {
            return self.scratch.write(&self.source(), jar_of(&self.builds[build]));
        }
        for (path, bytes) in &self.builds[build] {
            self.scratch.write(&format!("{}/{path}", self.source()), bytes);
        }
    }

    /// One file of the source, with the bytes that it has in some build.
    fn file(&mut self) -> (String, Vec<u8>) {
        let (build, position) = (self.below(3), self.below(self.builds[0].len()));
        let (path, bytes) = self.builds[build].iter().nth(position).unwrap();
        match self.is_jar {
            true => (self.source(), jar_of(&self.builds[build])),
            false => (format!("{}/{path}", self.source()), bytes.clone()),
        }
    }

    fn step(&mut self) -> String {
        let (scratch, (path, bytes), source, folder) =
            (self.scratch, self.file(), self.source(), self.folder);
        scratch.write("next", bytes);
        let (command, remakes) = match self.below(if self.is_jar { 6 } else { 10 }) {
            0 | 6 => (format!("mkdir -p \"$(dirname '{path}')\"; cat next > '{path}'"), false),
            1 | 7 => (format!("mkdir -p \"$(dirname '{path}')\"; mv next '{path}'"), false),
            2 => (format!("rm -r {source}"), true),
            3 => (format!("rm -rf away; mv folder{folder} away"), true),
            4 => (format!("mv folder{folder} gone; sleep 0.1; mv gone folder{folder}"), false),
            5 => {
                self.folder += 1;
                (format!("ln -sfn {} link", self.source()), true)
            }
            8 => (format!("rm -f '{path}'"), false),
            _ => (
                format!("cd {source}; if [ -d q ]; then rm -rf r; mv q r; else mkdir q; fi"),
                false,
            ),
        };
        scratch.sh(&command);
        std::thread::sleep(Duration::from_millis(self.below(4) as u64 * 200));
        if remakes {
            self.make();
        }
        command
    }
}

/// Reads everything below a directory, and ignores what goes stale on the way.
fn read_all(directory: &std::path::Path) {
    for path in
        std::fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
    {
        if std::fs::read(&path).is_err() {
            read_all(&path);
        }
    }
}

fn assert_follows(is_jar: bool, seed: u8) {
    let scratch = Scratch::new();
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut builder =
        Builder { scratch: &scratch, builds: builds(&scratch), is_jar, folder: 0, random };
    builder.make();
    scratch.sh("ln -s folder0/source link");
    for (number, options) in MOUNTS.iter().enumerate() {
        scratch.sh(&format!("jarfs mount {options} link mnt{number}"));
    }
    for _ in 0..ROUNDS {
        let is_over = AtomicBool::new(false);
        let steps = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    (0..MOUNTS.len())
                        .for_each(|number| read_all(&scratch.path(&format!("mnt{number}"))));
                    std::thread::sleep(Duration::from_millis(20));
                }
            });
            let steps = scope.spawn(|| {
                let steps: Vec<_> = (0..=builder.below(5)).map(|_| builder.step()).collect();
                wait_out_the_promise();
                steps
            });
            let steps = steps.join();
            is_over.store(true, Ordering::Relaxed);
            steps.unwrap()
        });
        for (number, options) in MOUNTS.iter().enumerate() {
            let ran = scratch.run(&format!(
                "rm -rf out; jarfs export {options} link out; diff -r out mnt{number}"
            ));
            assert_eq!(ran.status, 0, "{options} after {steps:#?}\n{:.2000}{}", ran.out, ran.err);
        }
    }
}

/// `FOLLOWING_SEED` tries other sequences.
fn seed() -> u8 {
    std::env::var("FOLLOWING_SEED").map_or(1, |seed| seed.parse().unwrap())
}

#[test]
fn every_mount_of_a_jar_ends_up_as_its_export() {
    assert_follows(true, seed());
}

#[test]
fn every_mount_of_a_directory_ends_up_as_its_export() {
    assert_follows(false, seed());
}
