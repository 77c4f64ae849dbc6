//! Each option works as it is named, or says that it has no effect.

use jarfs::view::VIEWS;

use crate::support::Scratch;

#[test]
fn an_option_changes_the_tree_or_gets_a_warning() {
    let scratch = Scratch::new();
    scratch.sh("cp $PROJECT/tests/fixtures/demo-sources.jar .");
    for view in VIEWS.map(|view| view.name()) {
        let export = |option: &str| {
            let ran = scratch
                .run(&format!("rm -rf out; jarfs export --view {view} {option} demo.jar out"));
            assert_eq!(ran.status, 0, "{}", ran.err);
            (scratch.files("out"), ran.err)
        };
        let (plain, _) = export("");
        for option in [
            "--flat",
            "--strip lines",
            "--show offsets",
            "--show pool",
            "--show java",
            "--show lines",
            "--sources",
        ] {
            let (files, said) = export(option);
            let warning = format!(
                "{} has no effect in the {view} view: ",
                option.replace("strip lines", "strip")
            );
            assert_eq!(said.contains(&warning), files == plain, "{view} with {option}: {said}");
        }
    }
}

#[test]
fn a_comparison_says_that_its_view_shows_no_sources() {
    let ran = Scratch::new().run("jarfs export --changes --sources demo.jar demo.jar out");
    assert_eq!((ran.status, ran.err.lines().count()), (0, 1));
    assert!(ran.err.starts_with("jarfs: warning: --sources has no effect in the diff view"));
}

#[test]
fn cat_prints_the_class_file_in_the_classes_view() {
    let scratch = Scratch::new();
    scratch.sh("jarfs cat --view classes demo.jar demo.Main > Main.class");
    assert!(scratch.bytes("Main.class") == scratch.demo_class("demo/Main"));
}
