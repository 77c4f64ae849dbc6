//! Classes from javac, ecj, Kotlin, Scala, Groovy, Clojure and ProGuard.

use crate::support::judges::{assert_stripped, java_reads_the_same};
use crate::support::zip_file::entries;
use crate::support::{JDK, Scratch};

const LIBRARIES: [&str; 9] = [
    "guava",
    "icu4j",
    "jna",
    "log4j-api",
    "bcprov",
    "scala-library",
    "kotlin-stdlib",
    "groovy",
    "clojure",
];

/// Every class regenerates exactly, has no `.error`, and has no hex dump but of Scala's attributes.
fn assert_exact(scratch: &Scratch, archive: &str) {
    scratch.sh(&format!("jarfs mount --view classes {archive} mnt"));
    let classes = entries(&scratch.path("").join(archive))
        .into_iter()
        .filter(|(name, _)| name.ends_with(".class"));
    let count = classes
        .map(|(name, bytes)| {
            let name = if archive.ends_with(".jmod") { &name["classes/".len()..] } else { &name };
            assert!(scratch.bytes(&format!("mnt/{name}")) == bytes, "{archive}: {name}");
        })
        .count();
    assert!(count > 0);
    scratch.sh("jarfs unmount mnt");
    assert_fully_decoded(scratch, archive);
}

/// Equal bytes prove nothing about an attribute that is kept raw, so this looks for hex dumps.
pub fn assert_fully_decoded(scratch: &Scratch, source: &str) {
    let dumps = scratch.sh(&format!(
        "jarfs cat {source} | {{ grep -E '^ *[^ ]+: length = [0-9]+ // ' || true; }}"
    ));
    assert_eq!(dumps.lines().find(|line| !line.starts_with("Scala")), None, "{source}");
}

#[test]
fn every_jmod_of_the_jdk_is_exact() {
    let scratch = Scratch::new();
    for jmod in std::fs::read_dir(JDK.join("jmods")).unwrap() {
        assert_exact(&scratch, jmod.unwrap().path().to_str().unwrap());
    }
}

#[test]
fn every_library_is_exact() {
    let scratch = Scratch::new();
    LIBRARIES.iter().for_each(|it| assert_exact(&scratch, &format!("/usr/share/java/{it}.jar")));
}

#[test]
fn the_diff_view_of_scala_shows_no_pool_entry() {
    let listing = Scratch::new().sh("jarfs cat --view diff /usr/share/java/scala-library.jar");
    assert!(
        listing.contains("\nScalaInlineInfo:\n") && !listing.contains("ScalaInlineInfo: length")
    );
    assert_eq!(listing.lines().find(|line| line.starts_with("  #")), None);
}

#[test]
fn other_compilers_agree_with_javap() {
    let scratch = Scratch::new();
    // Debian's ecj crashes on an annotation as a default value.
    scratch.sh(
        "cp -r $PROJECT/tests/fixtures/demo/demo src; sed -i '/Deprecated inner/d' src/Note.java",
    );
    scratch.sh("ecj -proc:none -17 -g -parameters -nowarn -d ecj src; jar cf ecj.jar -C ecj .");
    scratch.sh("proguard -injars /usr/share/java/jna.jar -outjars obfuscated.jar -dontshrink -dontoptimize -dontwarn -dontnote -dontpreverify -overloadaggressively -keep class com.sun.jna.Native -keepattributes '*'");
    ["ecj.jar", "obfuscated.jar"].into_iter().for_each(|it| assert_exact(&scratch, it));
    let jars = "ecj.jar obfuscated.jar /usr/share/java/{guava,scala-library,kotlin-stdlib,groovy,clojure}.jar";
    assert_eq!(
        scratch
            .sh(&format!("$PROJECT/scripts/compare-with-javap {jars}"))
            .matches(" 0 differences\n")
            .count(),
        7
    );
}

#[test]
fn stripped_guava_passes_the_verifier() {
    let scratch = Scratch::new();
    scratch.sh("unzip -qd original /usr/share/java/guava.jar");
    assert_stripped(&scratch, "original");
}

#[test]
fn a_real_multi_release_jar_is_shown_as_java_loads_it() {
    let (scratch, jar) = (Scratch::new(), "/usr/share/java/log4j-api.jar");
    scratch.sh(&format!("jarfs export --view classes --release 11 {jar} out"));
    assert!(java_reads_the_same(&scratch, jar, 11, "out"));
}
