//! Change any one thing in a class that the JVM or reflection can see, and a comparison says so.

mod mutator;

use std::collections::{BTreeSet, HashSet};

use jarfs::classfile::attribute::Body;
use jarfs::classfile::{Class, PREVIEW_MINOR_VERSION};
use jarfs::transform::{Strip, strip};

use crate::support::models::encoded;
use crate::support::zip_file::{entries, stored, zip};
use crate::support::{Scratch, assert_has};

/// What the demo lacks.
const SOURCE: &str = "import java.lang.annotation.*; import java.util.*;
    @Target(ElementType.TYPE_USE) @Retention(RetentionPolicy.RUNTIME) @interface T { int[] value(); }
    class A<X extends @T({1, 2}) Number> implements Cloneable, @T(3) RandomAccess {
        private int f(List<@T(4) String> all) throws @T(5) Error, Exception { return new int[2][3].length; }
        Object g(int a) throws Exception { a += 300; return new long[f(null) + a]; }
        Object h() { return new Object() {}; }
    }";

/// Takes out what the manual says that the diff view leaves out, so that all the rest must show.
fn without_noise(mut class: Class) -> Class {
    let name = class.name().to_vec();
    class.for_each_attribute_table(|pool, table| {
        table.retain_mut(|attribute| match &mut attribute.body {
            Body::StackMapTable(_) | Body::SourceFile(_) => false,
            Body::InnerClasses(rows) => {
                rows.retain(|row| {
                    [row.inner_class.0, row.outer_class.0]
                        .iter()
                        .any(|&index| pool.name(index) == name)
                });
                !rows.is_empty()
            }
            Body::Module(module) => {
                module.requires.iter_mut().for_each(|requires| requires.version.0 = 0);
                true
            }
            _ => true,
        });
    });
    strip(&mut class, Strip { lines: true, locals: true });
    class
}

fn samples(scratch: &Scratch) -> Vec<Class> {
    scratch.compile("more", "", &[("A.java", SOURCE)]);
    let files = entries(&scratch.path("demo.jar")).into_iter().chain(scratch.files("more"));
    let classes = files.filter(|(name, _)| name.ends_with(".class"));
    classes.map(|(_, bytes)| without_noise(Class::decode(&bytes).unwrap())).collect()
}

/// Compares two jars that have each pair in a folder of its own. Returns the positions of the pairs
/// that the summary names, and the warnings.
fn compare(scratch: &Scratch, pairs: &[[Vec<u8>; 2]]) -> (HashSet<usize>, String) {
    for (side, jar) in ["old.jar", "new.jar"].into_iter().enumerate() {
        let numbered = pairs.iter().enumerate();
        let files = numbered.map(|(number, pair)| stored(format!("{number}/A.class"), &pair[side]));
        scratch.write(jar, zip(&files.collect::<Vec<_>>()));
    }
    let ran = scratch.run("rm -rf out; jarfs export --changes old.jar new.jar out");
    assert_eq!(ran.status, 0, "{:.4000}", ran.err);
    let summary = scratch.text("out/summary");
    let folders = summary.lines().map(|line| line[2..].split('/').next().unwrap().parse().unwrap());
    (folders.collect(), ran.err)
}

#[test]
fn every_single_change_is_reported() {
    let scratch = Scratch::new();
    let (mut pairs, mut changes) = (Vec::new(), Vec::new());
    let samples = samples(&scratch);
    for class in &samples {
        let original = encoded(class);
        let seeded = |seed| mutator::mutants(class, seed).enumerate();
        for (place, (kind, mutant)) in [2027, 2028].into_iter().flat_map(seeded) {
            let bytes = encoded(&mutant);
            // The raw bytes of a malformed attribute would differ, whatever the view hides.
            assert!(!Class::decode(&bytes).unwrap().has_malformed_part(), "{kind}");
            assert!(bytes != original, "{kind}");
            pairs.push([original.clone(), bytes]);
            changes.push((kind, class.name().escape_ascii().to_string(), place));
        }
    }
    // The same model in other bytes must not be reported, or the test would prove nothing.
    for class in &samples {
        let mut padded = class.clone();
        padded.pool.add_utf8(b"unused");
        pairs.push([encoded(class), encoded(&padded)]);
    }

    let (reported, _) = compare(&scratch, &pairs);
    let hidden = changes.iter().enumerate().filter(|(number, _)| !reported.contains(number));
    let hidden: Vec<_> = hidden.map(|(_, change)| change).collect();
    assert!(hidden.is_empty(), "{} changes are hidden: {hidden:?}", hidden.len());
    assert_eq!(reported.len(), changes.len(), "an unchanged class is reported");
    let kinds = BTreeSet::from_iter(changes.iter().map(|change| change.0));
    assert!(changes.len() > 3000 && kinds.len() >= 40, "{} changes of {kinds:?}", changes.len());
}

#[track_caller]
fn assert_warns_of_version(change: impl Fn(&mut Class)) {
    let scratch = Scratch::new();
    let class = Class::decode(&scratch.demo_class("demo/Main")).unwrap();
    let mut changed = class.clone();
    change(&mut changed);
    let (old, new) = (encoded(&class), encoded(&changed));
    let unchanged = [old.clone(), old.clone()];
    assert_eq!(compare(&scratch, std::slice::from_ref(&unchanged)).1, "");
    for pair in [[old.clone(), new.clone()], [new, old]] {
        assert_has(&compare(&scratch, &[unchanged.clone(), pair]).1, "version");
    }
}

#[test]
fn a_changed_major_version_gets_a_warning() {
    assert_warns_of_version(|class| class.major_version += 1);
    assert_warns_of_version(|class| class.major_version -= 1);
}

#[test]
fn a_changed_minor_version_gets_a_warning() {
    assert_warns_of_version(|class| class.minor_version = PREVIEW_MINOR_VERSION);
    assert_warns_of_version(|class| class.minor_version = 3);
}
