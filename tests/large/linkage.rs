//! `check` and `--breaking`, judged by JDK 25 and run on whole JDKs.

use crate::jdk;
use crate::support::library_changes::{assert_agrees_with_the_jvm, cases, findings};
use crate::support::{JDK, Scratch, assert_has};

#[test]
fn every_library_change_ends_as_it_does_on_jdk_25() {
    assert!(cases().len() >= 100);
    assert_agrees_with_the_jvm(&jdk(25), &cases());
}

#[test]
fn a_jdk_links_but_for_the_classes_that_it_generates() {
    let scratch = Scratch::new();
    for home in [JDK.display().to_string(), jdk(8), jdk(21), jdk(25)] {
        let found = findings(&scratch, &format!("jarfs check '{home}'"));
        let generated = "NoClassDefFoundError\tjava.lang.invoke.BoundMethodHandle$Species_";
        assert!(found.lines().all(|line| line.starts_with(generated)), "{home}: {found}");
    }
}

#[test]
fn the_code_of_other_compilers_verifies() {
    let jars = "/usr/share/java/{scala-library,kotlin-stdlib,groovy,clojure}.jar";
    let ran = Scratch::new().run(&format!("jarfs check --jdk $JDK {jars}"));
    // The libraries refer to optional dependencies, so a check that has read them finds something.
    assert!(ran.status == 1 && !ran.out.contains("VerifyError"), "{}{}", ran.out, ran.err);
}

#[test]
fn a_class_with_subroutines_is_verified_by_inference() {
    let scratch = Scratch::new();
    let base = ("Base.java", "public class Base {}");
    scratch.compile(
        "old",
        "--release 8",
        &[base, ("Sub.java", "public class Sub extends Base {}")],
    );
    scratch.compile("new", "--release 8", &[base, ("Sub.java", "public class Sub {}")]);
    scratch.write(
        "Main.java",
        "public class Main {
            static Base pick(int count) {
                Base base = count == 0 ? new Base() : new Sub();
                for (long step = 0; step < count; step++) {
                    try { if (step == 1) return base; if (step == 2) continue; }
                    finally { try { count--; } finally { if (count == 3) break; } }
                }
                return null;
            }
            public static void main(String[] arguments) {}
        }",
    );
    let runtime = format!("{}/jre/lib/rt.jar", jdk(8));
    scratch.sh(&format!(
        "ecj -1.4 -target 1.4 -nowarn -bootclasspath '{runtime}' -cp old -d app Main.java"
    ));
    assert_has(&scratch.sh("jarfs cat app"), " jsr ");
    assert_eq!(scratch.sh("java -cp app:old Main; jarfs check --jdk $JDK app old"), "");
    assert_has(&scratch.run("java -cp app:new Main").err, "VerifyError");
    let found = scratch.run("jarfs check --jdk $JDK app --cp new").out;
    assert_eq!(found, "VerifyError\tSub\tMain/pick,int.method\tMain.java:5\n");
}
