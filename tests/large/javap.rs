//! Whole modules of JDK 17, against its javap.

use std::collections::HashSet;

use crate::support::zip_file::entries;
use crate::support::{JDK, Scratch};

#[test]
fn java_base_has_every_class_and_method_that_javap_finds() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount $JDK/jmods/java.base.jmod mnt");
    let calls = scratch.sh("cd mnt; grep -rlF java.lang.System.arraycopy: . --include='*.method' --exclude-dir=JMOD-INF");
    let mut files = scratch.files("mnt");
    let mut classes = Vec::new();
    for (name, bytes) in entries(&JDK.join("jmods/java.base.jmod")) {
        let path = match name.strip_prefix("classes/").map(|it| (it, it.strip_suffix(".class"))) {
            None => format!("JMOD-INF/{name}"),
            Some((resource, None)) => resource.to_owned(),
            Some((_, Some(class))) => {
                classes.push(class.to_owned());
                scratch.write(&format!("original/{class}.class"), &bytes);
                format!("{class}/{}.class", class.rsplit('/').next().unwrap())
            }
        };
        assert!(files.get(&path) == Some(&bytes), "{path}");
    }
    files.retain(|path, _| !path.starts_with("JMOD-INF/"));
    assert!(classes.len() > 6000 && !files.keys().any(|path| path.ends_with(".error")));

    // Each method as its class, its descriptor and whether it calls arraycopy.
    scratch.write(
        "names",
        classes.iter().map(|it| format!("original/{it}.class\n")).collect::<String>(),
    );
    let javap = scratch.sh("xargs -s 1000000 -a names javap -p -c -s | grep -aE '^}$|^    descriptor: [(]|// Method .*arraycopy:'");
    let mut expected = Vec::new();
    for (class, text) in classes.iter().zip(javap.split("}\n")) {
        let own = if class == "java/lang/System" {
            "Method arraycopy:"
        } else {
            "Method java/lang/System.arraycopy:"
        };
        let methods = text.split("    descriptor: ").skip(1);
        expected.extend(
            methods.map(|it| (class.as_str(), it.lines().next().unwrap(), it.contains(own))),
        );
    }
    let calls: HashSet<_> = calls.lines().map(|it| &it[2..]).collect();
    let methods = files.iter().filter(|(path, _)| path.ends_with(".method"));
    let mut found: Vec<_> = methods
        .map(|(path, text)| {
            let descriptor = str::from_utf8(text)
                .unwrap()
                .lines()
                .nth(1)
                .unwrap()
                .strip_prefix("  descriptor: ")
                .unwrap();
            (path.rsplit_once('/').unwrap().0, descriptor, calls.contains(path.as_str()))
        })
        .collect();
    found.sort_unstable();
    expected.sort_unstable();
    assert!(
        calls.len() > 300 && found == expected,
        "{} methods, javap has {}",
        found.len(),
        expected.len()
    );
}

#[test]
fn the_listings_of_jdk_jfr_agree_with_javap() {
    let script = "$PROJECT/scripts/compare-with-javap $JDK/jmods/jdk.jfr.jmod";
    assert_eq!(Scratch::new().sh(script).matches(" 0 differences\n").count(), 1);
}
