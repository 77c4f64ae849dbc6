//! The java view on real libraries, on the JDK, and on what other compilers emit.

use crate::jdk;
use crate::support::round_trip::{
    assert_random_programs_behave_the_same, assert_same_behaviour, assert_source_comes_back,
};
use crate::support::{JDK, Scratch, assert_has, assert_same_files};

#[test]
fn the_test_programs_of_java_8_behave_the_same_without_debug_tables() {
    let home = JDK.to_str().unwrap();
    assert_same_behaviour(home, 8, "javac -g:none --release 8", "javac --release 8");
}

#[test]
fn the_test_programs_behave_the_same_from_ecj_and_from_javac_8_and_25() {
    assert_same_behaviour(JDK.to_str().unwrap(), 8, "ecj -8", "javac --release 8");
    assert_same_behaviour(&jdk(8), 8, "mkdir before; javac", "mkdir after; javac");
    for level in [8, 17, 25] {
        assert_same_behaviour(&jdk(25), level, "javac -g", "javac");
    }
}

#[test]
fn the_forms_of_java_come_back_as_they_were_written_from_javac_8_and_25() {
    assert_source_comes_back(&jdk(8), 8);
    [8, 17, 25].into_iter().for_each(|level| assert_source_comes_back(&jdk(25), level));
}

#[test]
fn the_text_of_java_util_is_as_short_as_its_source_and_has_few_more_labels() {
    let report =
        Scratch::new().sh(&format!("$PROJECT/scripts/compare-with-source {} java/util", jdk(21)));
    assert!(last_figure(&report, 0) <= 1.1 && last_figure(&report, 1) < 0.5, "{report}");
}

#[test]
fn a_class_whose_source_did_not_change_from_jdk_21_to_25_keeps_its_text() {
    let report = Scratch::new().sh(&format!(
        "$PROJECT/scripts/compare-with-source --unchanged {} {}",
        jdk(21),
        jdk(25)
    ));
    assert!(last_figure(&report, 0) >= 98.0, "{report}");
}

#[test]
fn the_diff_of_a_method_from_jdk_21_to_25_is_the_statement_that_changed() {
    let method = "java.util.concurrent.ThreadPoolExecutor.execute";
    let command =
        format!("jarfs diff --view java {} {} {method} | grep '^[-+] '", jdk(21), jdk(25));
    let changed = Scratch::new().run(&command).out;
    let expected = [
        "-        if (command == null) {",
        "-            throw new NullPointerException();",
        "-        }",
        "+        Objects.requireNonNull(command, \"command\");",
    ];
    assert_eq!(changed.lines().collect::<Vec<_>>(), expected);
}

fn last_figure(report: &str, line: usize) -> f64 {
    let word = report.lines().nth(line).and_then(|it| it.rsplit(' ').next());
    word.unwrap().trim_end_matches('%').parse().unwrap()
}

#[test]
fn random_programs_from_ecj_behave_the_same() {
    assert_random_programs_behave_the_same(JDK.to_str().unwrap(), "--count 60 ecj ecj-g", 120);
}

#[test]
fn random_programs_with_patterns_behave_the_same() {
    assert_random_programs_behave_the_same(&jdk(25), "--count 125 newer newer-g", 250);
}

#[test]
fn a_random_loop_whose_condition_is_never_reached_compiles() {
    assert_random_programs_behave_the_same(&jdk(25), "newer:900019", 1);
}

#[test]
fn a_local_class_captures_a_variable_whose_slot_had_another_use() {
    assert_random_programs_behave_the_same(JDK.to_str().unwrap(), "ecj:11177", 1);
}

#[test]
fn every_file_of_commons_lang_compiles_again() {
    let report = Scratch::new().sh("$PROJECT/scripts/recompile /usr/share/java/commons-lang3.jar");
    assert_has(report.lines().next().unwrap(), "100.0%");
}

#[test]
fn a_decompiled_javac_writes_the_same_bytes_as_the_original() {
    let scratch = Scratch::new();
    scratch.sh(
        "for it in jdk.compiler java.logging; do
            jarfs export --view java --jdk $JDK $JDK/jmods/$it.jmod $it; rm -r $it/module-info.java $it/JMOD-INF
        done
        javac -nowarn -encoding UTF-8 --patch-module jdk.compiler=jdk.compiler -d compiler $(find jdk.compiler -name '*.java')
        compile() { java \"${@:2}\" -m jdk.compiler/com.sun.tools.javac.Main -g -nowarn -encoding UTF-8 --patch-module java.logging=java.logging -d $1 $(find java.logging -name '*.java' | sort); }
        compile original
        compile again --patch-module jdk.compiler=compiler -Xlog:class+load:file=loaded
        grep -q 'com.sun.tools.javac.jvm.Gen source: file:.*/compiler/' loaded",
    );
    assert_same_files(&scratch.files("again"), &scratch.files("original"));
}

#[test]
fn no_method_of_java_base_falls_back() {
    let scratch = Scratch::new();
    for source in [format!("{}/jre/lib/rt.jar java", jdk(8)), format!("{} java.base", jdk(25))] {
        let ran = scratch.run(&format!("jarfs cat --view java {source} | grep -c '^package '"));
        assert_eq!(ran.err, "", "{source}");
        assert!(ran.out.trim().parse::<usize>().unwrap() > 1500);
    }
}

#[test]
fn other_languages_fall_back_only_where_java_has_no_form() {
    let scratch = Scratch::new();
    for library in ["scala-library", "kotlin-stdlib", "groovy", "clojure"] {
        let causes = scratch.sh(&format!("jarfs cat --view java /usr/share/java/{library}.jar | sed -n 's/.*jarfs: not decompiled: //p' | sort -u"));
        // Scala's forwarders have no Java, so finding no cause would mean that the search is wrong.
        assert!(library != "scala-library" || !causes.is_empty());
        let documented = [
            "it calls a method without",
            "it stores a field",
            "its monitors",
            "it does not call one",
            "an interface cannot",
        ];
        assert!(
            causes.lines().all(|cause| documented.iter().any(|it| cause.starts_with(it))),
            "{library}: {causes}"
        );
    }
}
