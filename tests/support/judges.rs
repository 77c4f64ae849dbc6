//! Checks whose verdict comes from the JDK.

use std::collections::{BTreeMap, HashSet};

use super::{Files, Scratch, assert_same_files};

/// A line with the CRC-32 and the name of each file that `JarFile` reads from `jar`, or `refused`.
#[track_caller]
pub fn java_reads(scratch: &Scratch, jar: &str, release: u16) -> String {
    scratch.sh(&format!(
        "[ -d judge ] || javac -d judge $PROJECT/tests/fixtures/Judge.java
        java -Dfile.encoding=UTF-8 -cp judge Judge {jar} {release}"
    ))
}

/// Checks that the files below `directory` are those that `JarFile` reads from `jar`. Returns
/// `false` if Java refuses the archive.
#[track_caller]
pub fn java_reads_the_same(scratch: &Scratch, jar: &str, release: u16, directory: &str) -> bool {
    let judged = java_reads(scratch, jar, release);
    if judged == "refused" {
        return false;
    }
    let files = scratch.files(directory);
    let ours: Vec<_> =
        files.iter().map(|(name, bytes)| format!("{} {name}", crc32fast::hash(bytes))).collect();
    assert_eq!(ours, judged.lines().collect::<Vec<_>>(), "{jar}");
    true
}

/// Strips the directory `original` into `stripped`. Checks that all classes pass the verifier, that
/// they are smaller, and that javap finds a use for each of their pool entries.
pub fn assert_stripped(scratch: &Scratch, original: &str) {
    scratch.sh(&format!("jarfs export --view classes --strip lines,locals {original} stripped"));
    let (before, after) = (scratch.files(original), scratch.files("stripped"));
    assert!(before.keys().eq(after.keys()));
    assert!(before.iter().all(|(path, bytes)| after[path].len() <= bytes.len()));
    let [before_size, after_size] =
        [&before, &after].map(|it| it.values().map(Vec::len).sum::<usize>());
    assert!(after_size < before_size * 19 / 20, "{after_size} of {before_size} bytes are left");

    // The classes reach into the JDK, as their module may.
    let exports = "$(java --describe-module java.base | awk '/^qualified exports/ { print \"--add-exports=java.base/\" $3 \"=ALL-UNNAMED\" }')";
    let passed =
        scratch.sh(&format!("java {exports} $PROJECT/tests/fixtures/Verify.java stripped"));
    let classes = after.keys().filter(|it| it.ends_with(".class") && *it != "module-info.class");
    assert_eq!(passed, classes.count().to_string());

    let javap = scratch
        .sh("find stripped -name '*.class' -print0 | xargs -0 javap -J-Dfile.encoding=UTF-8 -p -v");
    javap.split("\nClassfile ").for_each(assert_uses_its_pool);
}

/// javap shows no index for some references, such as a member's name, but their text.
fn assert_uses_its_pool(javap: &str) {
    let (head, body) = javap.split_once("\n{\n").unwrap();
    let rows = head.lines().filter_map(|row| row.trim_start().strip_prefix('#')?.split_once(" = "));
    let uses = rows
        .clone()
        .map(|(_, entry)| entry)
        .chain([head.split_once("Constant pool:").unwrap().0, body]);
    let indices = uses
        .flat_map(|it| it.split('#').skip(1))
        .filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next());
    let indices: HashSet<_> = indices.collect();
    let spelled = javap
        .lines()
        .filter(|it| !it.trim_start().starts_with('#'))
        .collect::<Vec<_>>()
        .join("\n")
        .replace('.', "/");
    for (index, entry) in rows.filter(|(index, _)| !indices.contains(index)) {
        let text = entry
            .split_once("  // ")
            .filter(|_| !entry.starts_with("Utf8"))
            .unwrap_or(entry.split_once(' ').unwrap_or_default())
            .1;
        let text = text.trim().replace('.', "/");
        let is_implied = matches!(text.as_str(), "<init>" | "<clinit>");
        assert!(
            is_implied || spelled.contains(&text),
            "#{index} = {entry} is unused in {:.200}",
            head
        );
    }
}

/// Checks that `--changes` holds, and names, exactly the files that differ between the whole trees.
pub fn assert_summary_is_exact(scratch: &Scratch, options: &str, old: &str, new: &str) {
    scratch.sh(&format!("jarfs mount {options} {old} a; jarfs mount {options} {new} b; jarfs mount --changes {options} {old} {new} c"));
    let [old, new] = ["a", "b"].map(|it| scratch.files(it));
    let differing = |ours: &Files, theirs: &Files| -> Files {
        ours.iter()
            .filter(|(path, bytes)| theirs.get(*path) != Some(bytes))
            .map(|(path, bytes)| (path.clone(), bytes.clone()))
            .collect()
    };
    let (only_old, only_new) = (differing(&old, &new), differing(&new, &old));
    assert_same_files(&scratch.files("c/old"), &only_old);
    assert_same_files(&scratch.files("c/new"), &only_new);

    let line = |path: &String, mark: char, theirs: &Files| {
        let directory = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let ours = if mark == 'D' { &old } else { &new };
        let is_class = directory
            .rsplit('/')
            .nth(1)
            .is_some_and(|it| ours.contains_key(&format!("{directory}{it}.header")));
        let is_whole = is_class
            && !theirs
                .range(directory.to_owned()..)
                .next()
                .is_some_and(|it| it.0.starts_with(directory));
        (
            if is_whole { directory } else { path }.to_owned(),
            if theirs.contains_key(path) { 'M' } else { mark },
        )
    };
    let lines: BTreeMap<_, _> = only_old
        .keys()
        .map(|it| line(it, 'D', &new))
        .chain(only_new.keys().map(|it| line(it, 'A', &old)))
        .collect();
    let expected: String = lines
        .iter()
        .map(|(path, mark)| format!("{mark} {}\n", path.replace('\n', "\\n")))
        .collect();
    assert!(scratch.text("c/summary") == expected, "the summary with {options}");
    scratch.sh("for it in a b c; do jarfs unmount $it; done");
}
