//! Programs that are run before and after they are decompiled and compiled again.

use super::{PROJECT, Scratch};

/// Builds the programs of `tests/fixtures/language/LEVEL` with `compiler`, decompiles them, builds
/// that text with `recompiler`, and checks that each prints the same on the JDK at `home`.
pub fn assert_same_behaviour(home: &str, level: u8, compiler: &str, recompiler: &str) {
    let (scratch, sources) = (Scratch::new(), format!("{PROJECT}/tests/fixtures/language/{level}"));
    let options = "-encoding UTF-8 -proc:none -nowarn";
    scratch
        .sh(&format!("PATH={home}/bin:$PATH; {compiler} {options} -d before '{sources}'/*.java"));
    let ran = scratch.run(&format!("jarfs export --view java --jdk {home} before text"));
    assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{compiler}");
    scratch.sh(&format!("PATH={home}/bin:$PATH; {recompiler} {options} -d after text/*.java"));
    for file in scratch.names(&sources) {
        let [before, after] = ["before", "after"].map(|classes| {
            let name = file.trim_end_matches(".java");
            scratch.sh(&format!(
                "PATH={home}/bin:$PATH; java -Dfile.encoding=UTF-8 -cp {classes} {name}"
            ))
        });
        assert!(!before.is_empty());
        assert_eq!(after, before, "{file}, built by {compiler}");
    }
}

/// The files of `tests/fixtures/forms/LEVEL` are written as the java view writes Java. This checks that
/// each comes back letter for letter from what the javac at `home` makes of it.
pub fn assert_source_comes_back(home: &str, level: u8) {
    let (scratch, sources) = (Scratch::new(), format!("{PROJECT}/tests/fixtures/forms/{level}"));
    scratch.sh(&format!(
        "mkdir classes; jdk_tool {home}/bin/javac -g -nowarn -d classes '{sources}'/*.java"
    ));
    scratch.sh(&format!("jarfs export --view java --jdk {home} classes text"));
    let difference = scratch.run(&format!("diff -ru '{sources}' text"));
    assert_eq!((difference.status, difference.out.as_str()), (0, ""), "{home}");
}

/// Runs `scripts/random-programs` with the JDK at `home`, and checks that `count` programs pass.
#[track_caller]
pub fn assert_random_programs_behave_the_same(home: &str, arguments: &str, count: usize) {
    let report = Scratch::new()
        .sh(&format!("PATH={home}/bin:$PATH $PROJECT/scripts/random-programs {arguments}"));
    // Each line reads "KIND: 40 of 40 programs behave the same".
    let passed = report.lines().map(|line| line.split(' ').nth(1).unwrap().parse::<usize>());
    assert_eq!(passed.sum::<Result<usize, _>>(), Ok(count), "{report}");
}
