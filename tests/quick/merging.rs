//! `--merge`: the whole class path as one package tree.

use crate::support::zip_file::{stored, zip};
use crate::support::{Scratch, assert_has, assert_same_files, wait_out_the_promise};

fn jar(name: &str) -> Vec<u8> {
    zip(&[
        stored("p/shared", name),
        stored(format!("p/{name}"), ""),
        stored("META-INF/services/p.S", name),
    ])
}

fn files(scratch: &Scratch, directory: &str) -> String {
    scratch.files(directory).into_keys().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_jars_below_a_directory_merge_after_its_own_files() {
    let scratch = Scratch::new();
    scratch.write("top/lib/deep/a.jar", jar("a"));
    scratch.write("top/b.jar", jar("b"));
    scratch.write("top/p/own", "");
    scratch.write("top/docs/no.jar", "only named as a jar");
    scratch.sh("jarfs mount --merge top mnt");
    assert_eq!(files(&scratch, "mnt"), "META-INF/services/p.S docs/no.jar p/a p/b p/own p/shared");
    assert_eq!(scratch.names("mnt"), ["META-INF", "docs", "p"]);
    assert_eq!(scratch.sh("cat mnt/p/shared; echo; cat mnt/META-INF/services/p.S"), "b\nb\na");

    scratch.write("top/a0.jar", jar("c"));
    scratch.sh("rm top/b.jar");
    wait_out_the_promise();
    assert_eq!(scratch.sh("ls mnt/p; cat mnt/META-INF/services/p.S"), "a\nc\nown\nshared\nc\na");
}

#[test]
fn a_fat_jar_merges_in_the_order_of_its_launcher() {
    let scratch = Scratch::new();
    let entries = [
        stored("BOOT-INF/lib/z.jar", jar("z")),
        stored("BOOT-INF/lib/a.jar", jar("a")),
        stored("BOOT-INF/lib/cut.jar", &jar("cut")[..40]),
        stored("BOOT-INF/classes/p/own", ""),
    ];
    scratch.write("app.jar", zip(&entries));
    assert_has(
        &scratch.refusal("jarfs export --merge app.jar out"),
        "cut.jar: the archive is truncated",
    );
    assert_eq!(files(&scratch, "out"), "META-INF/services/p.S cut.error p/a p/own p/shared p/z");
    assert_eq!(scratch.text("out/p/shared"), "z");
}

#[test]
fn a_library_that_was_split_into_jars_compares_as_the_same() {
    let scratch = Scratch::new();
    scratch.sh("unzip -qd all demo.jar; mkdir lib; cd all; zip -qrm ../lib/shapes.jar demo/shapes; zip -qr ../lib/rest.jar .");
    assert_eq!(scratch.sh("jarfs export --changes --merge demo.jar lib out; cat out/summary"), "");
    scratch.sh("jarfs export --merge lib merged; jarfs export demo.jar whole");
    assert_same_files(&scratch.files("merged"), &scratch.files("whole"));
}

#[test]
fn java_finds_every_provider_in_the_merged_tree() {
    let scratch = Scratch::new();
    for name in ["A", "B"] {
        let source = format!(
            "public class {name} implements Runnable {{ public void run() {{ System.out.print(\"{name}\"); }} }}"
        );
        scratch.compile(name, "", &[(&format!("{name}.java"), &source)]);
        scratch.write(&format!("{name}/META-INF/services/java.lang.Runnable"), name);
    }
    scratch.write("M.java", "class M { public static void main(String[] a) { java.util.ServiceLoader.load(Runnable.class).forEach(Runnable::run); } }");
    assert_eq!(
        scratch.sh("jarfs export --merge --view classes B:A out; java -cp out M.java"),
        "BA"
    );
}
