//! The manual says what the program does.

use std::collections::BTreeSet;

use crate::support::manual::{blocks, replay};
use crate::support::{PROJECT, Scratch, assert_has};

fn page(path: &str) -> String {
    std::fs::read_to_string(format!("{PROJECT}/{path}"))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
fn the_man_page_has_exactly_the_commands_and_options() {
    let text = page("man/jarfs.1");
    let items = text.lines().filter_map(|line| line.strip_prefix(".It "));
    let words: Vec<_> = items.flat_map(|it| it.split(' ').zip(it.split(' ').skip(1))).collect();
    let named = |marker: &str| {
        BTreeSet::from_iter(words.iter().filter(|it| it.0 == marker).map(|it| it.1.to_owned()))
    };
    let mut command = jarfs::cli::command();
    command.build();
    let commands = || command.get_subcommands().filter(|it| it.get_name() != "help");
    let arguments: Vec<_> =
        commands().chain([&command]).flat_map(|it| it.get_arguments()).collect();
    let options = arguments.iter().flat_map(|it| {
        [it.get_long().map(|it| format!("-{it}")), it.get_short().map(String::from)]
    });
    assert_eq!(named("Ic"), commands().map(|it| it.get_name().to_owned()).collect());
    assert_eq!(named("Fl"), options.flatten().collect());
    let values =
        arguments.iter().filter(|it| !it.is_positional()).flat_map(|it| it.get_possible_values());
    assert_eq!(named("Cm"), values.map(|it| it.get_name().to_owned()).collect());
}

#[test]
fn the_man_pages_are_clean() {
    assert_eq!(Scratch::new().sh("cd $PROJECT/man; mandoc -T lint -W style jarfs.1 jarfs.5"), "");
}

/// The part after `#` in a link to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|it| it.is_alphanumeric() || *it == '-').collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let pages = Scratch::new().sh("cd $PROJECT; ls ./*.md docs/*.md");
    let mut count = 0;
    for path in pages.lines() {
        let (folder, name) = path.rsplit_once('/').unwrap();
        let text = page(path);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = page(&format!("{folder}/{}", if file.is_empty() { name } else { file }));
            let mut anchors = target.lines().filter(|line| line.starts_with('#')).map(anchor);
            assert!(fragment.is_empty() || anchors.any(|it| it == fragment), "{link} in {path}");
            count += 1;
        }
    }
    assert!(count > 50);
}

#[test]
fn the_examples_of_the_format_are_real() {
    let scratch = Scratch::new();
    let real = scratch.sh("for it in '' --show=offsets,pool --view=api --sources=$PROJECT/tests/fixtures/demo; do jarfs cat $it demo.jar; done");
    let examples = blocks("docs/listing.md", "jarfs");
    assert!(examples.len() > 8);
    examples.iter().flat_map(|it| it.split("…\n")).for_each(|excerpt| assert_has(&real, excerpt));
}

#[test]
fn the_limits_in_the_manual_are_those_in_the_code() {
    use jarfs::limits::*;
    let size = |bytes: usize| format!("{} MiB", bytes >> 20);
    let in_code = [
        ("a class, inflated", size(CLASS_SIZE)),
        ("the decoded form of a class", size(MODEL_SIZE)),
        ("the text of a class", size(TEXT_SIZE)),
        ("annotation nesting", ANNOTATION_DEPTH.to_string()),
        ("dynamic-constant nesting", DYNAMIC_CONSTANT_DEPTH.to_string()),
        ("type nesting in a signature", SIGNATURE_DEPTH.to_string()),
        ("lambda nesting", LAMBDA_DEPTH.to_string()),
        ("hidden supertypes", RELATED_CLASSES.to_string()),
        ("the supertypes of a class", SUPERTYPES.to_string()),
        ("the classes that make one", COMMON_CALL.to_string()),
        ("steps to find the types in one method", ANALYSIS_STEPS.to_string()),
        ("steps to decompile one method", DECOMPILER_STEPS.to_string()),
        ("statement or expression nesting", JAVA_DEPTH.to_string()),
        ("archive nesting", ARCHIVE_DEPTH.to_string()),
        ("a compressed archive inside another", size(NESTED_ARCHIVE_SIZE as usize)),
        ("an archive's directory", size(DIRECTORY_SIZE as usize)),
        ("path depth", PATH_DEPTH.to_string()),
        ("a manifest", size(WHOLE_FILE_SIZE)),
        ("a resource whose real size", size(MEASURED_RESOURCE_SIZE as usize)),
        ("a source that comes through a pipe", size(PIPED_SOURCE_SIZE)),
    ];
    let text = page("docs/limits.md");
    let table = text.lines().skip_while(|line| !line.starts_with("|---")).skip(1);
    let mut rows: Vec<_> = table.map_while(|line| line.strip_prefix("| ")).collect();
    for (what, limit) in in_code {
        let position = rows.iter().position(|row| row.starts_with(what));
        let row = rows.remove(position.unwrap_or_else(|| panic!("no row starts with {what:?}")));
        assert_eq!(row.split(" | ").nth(1), Some(limit.as_str()), "{row}");
    }
    assert_eq!(rows, [""; 0], "these rows have no constant");
}

/// The files that the recipes name: `app.jar`, two versions and a rebuild of it, and two JDKs.
const SETUP: &str = r#"
    cp -r $PROJECT/tests/fixtures/demo src; cp demo.jar app.jar; cp $PROJECT/tests/fixtures/demo-sources.jar app-sources.jar
    build() { rm -rf classes; javac -parameters $2 -d classes $(find src -name '*.java'); cp src/demo/*.properties classes/demo; jar -cfe $1 demo.Main -C classes .; }
    build original.jar -g; build rebuilt.jar -g:none
    sed -i 's/"Hello"/"Hi"/' src/demo/Main.java; sed -i 's/public static int days/static int days/' src/demo/Flow.java
    build lib-1.1.jar -g; cp original.jar lib-1.0.jar
    echo 'class Client { int total() { return demo.Flow.days(2); } }' >Client.java; javac -cp lib-1.0.jar Client.java; jar -cf client.jar Client.class
    mkdir before after; cp lib-1.0.jar before; cp lib-1.1.jar after
    mkdir repository; cp app.jar repository/app-1.0.jar; jar -cf repository/other-2.0.jar src/demo/settings.properties
    jlink -p lib-1.0.jar --add-modules demo --output old-jdk; jlink -p lib-1.1.jar --add-modules demo --output new-jdk
    export HOME=$PWD GIT_CONFIG_NOSYSTEM=1; git init -q; git add lib-1.0.jar
"#;

#[test]
fn the_recipes_print_what_they_show() {
    let scratch = Scratch::new();
    scratch.sh(SETUP);
    for page in [
        "docs/usage.md",
        "docs/class-paths.md",
        "docs/linkage.md",
        "docs/diffing.md",
        "docs/editors.md",
        "docs/java.md",
    ] {
        let recipes = blocks(page, "console");
        assert!(!recipes.is_empty() && blocks(page, "sh").is_empty());
        for recipe in recipes {
            replay(&scratch, "export JAVA_HOME=$JDK HOME=$PWD GIT_CONFIG_NOSYSTEM=1", &recipe);
            scratch.run("jarfs unmount mnt");
        }
    }
}
