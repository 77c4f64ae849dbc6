//! The code keeps to the layers that `docs/architecture.md` describes.

use jarfs::view::VIEWS;

use crate::support::{PROJECT, Scratch};

/// Each line of `src/FOLDER` that matches an extended regular expression.
fn lines_in(folders: &str, pattern: &str) -> String {
    let ran = Scratch::new().run(&format!("cd $PROJECT/src; grep -rnE '{pattern}' {folders}"));
    assert!(ran.status < 2, "{}", ran.err);
    ran.out
}

#[test]
fn each_layer_uses_only_those_above_it_in_the_table() {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/architecture.md")).unwrap();
    let table = page.split("| in `src/` |").nth(1).unwrap().split("\n\n").next().unwrap();
    let cells = table.lines().skip(2).filter_map(|row| row.split('|').nth(1));
    let layers: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let mut expected = Scratch::new().names(&format!("{PROJECT}/src"));
    expected.retain(|name| !["lib.rs", "main.rs"].contains(&name.as_str()));
    let mut listed: Vec<_> = layers.iter().map(|layer| layer.trim_end_matches('/')).collect();
    listed.sort_unstable();
    assert_eq!(listed, expected);

    for (position, layer) in layers.iter().enumerate().rev().skip(1) {
        let later = layers[position + 1..]
            .iter()
            .map(|later| later.trim_end_matches('/').trim_end_matches(".rs"));
        let later = later.collect::<Vec<_>>().join("|");
        assert_eq!(lines_in(layer, &format!(r"crate::(\{{[^}}]*\b)?({later})\b")), "");
    }
}

#[test]
fn the_tree_and_what_it_stands_on_name_no_view() {
    let names = VIEWS.map(|view| view.name()).join("|");
    let pattern = format!(r#"view::({names})\b|"({names})"|\b({names}) view|VIEWS"#);
    assert_ne!(lines_in("view", &pattern), "");
    assert_eq!(lines_in("tree fuse source", &pattern), "");
}
