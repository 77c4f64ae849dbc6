//! `jarfs check`: its lines, its baseline, and what it does with bad input.

use jarfs::classfile::Class;

use crate::support::class_file::{ClassFile, RETURN, THIS, u2s};
use crate::support::library_changes::{assert_agrees_with_the_jvm, cases};
use crate::support::models::encoded;
use crate::support::{JDK, Scratch, assert_has};

const APP: &str = "package app; import lib.*; public class App implements Task {
    void run() {
        Tools.help();
        new Gone().use(Gone.one);
        new Gone();
        Tools.help();
    }
}";

const FINDINGS: &str = "\
AbstractMethodError\tlib.Task.stop:()V\tapp/App/App.header\t-
NoSuchMethodError\tlib.Tools.help:()V\tapp/App/run.method\tApp.java:3
NoClassDefFoundError\tlib.Gone\tapp/App/run.method\tApp.java:4
NoSuchMethodError\tlib.Tools.help:()V\tapp/App/run.method\tApp.java:6
";

/// The directory `app` was compiled against `old`, and does not link to `new`.
fn upgrade() -> Scratch {
    let scratch = Scratch::new();
    let old = [
        ("Task.java", "package lib; public interface Task {}"),
        ("Tools.java", "package lib; public class Tools { public static void help() {} }"),
        (
            "Gone.java",
            "package lib; public class Gone { public static int one; public void use(int x) {} }",
        ),
    ];
    let new = [
        ("Task.java", "package lib; public interface Task { void stop(); }"),
        ("Tools.java", "package lib; public class Tools {}"),
    ];
    scratch.compile("old", "", &old);
    scratch.compile("new", "", &new);
    scratch.compile("app", "-cp old", &[("App.java", APP)]);
    scratch
}

/// The status and the output of a check that has nothing to say on standard error.
#[track_caller]
fn check(scratch: &Scratch, arguments: &str) -> (i32, String) {
    let ran = scratch.run(&format!("export JAVA_HOME=$JDK; jarfs check {arguments}"));
    assert_eq!(ran.err, "");
    (ran.status, ran.out)
}

/// The one message with which a check must end in trouble.
#[track_caller]
fn trouble(scratch: &Scratch, arguments: &str) -> String {
    let ran = scratch.run(&format!("JAVA_HOME=$JDK jarfs check {arguments}"));
    assert_eq!((ran.status, ran.err.lines().count()), (2, 1), "{}", ran.err);
    ran.err
}

#[test]
fn a_part_of_the_library_changes_ends_as_it_does_on_the_jvm() {
    // JDK 17 has another name than JDK 25 for the error of conflicting defaults.
    let alike = cases().into_iter().filter(|case| !case.name.contains("conflict"));
    let some: Vec<_> = alike.step_by(3).collect();
    assert_agrees_with_the_jvm(&JDK.display().to_string(), &some);
}

#[test]
fn each_line_names_the_error_the_symbol_and_a_file_that_cat_prints() {
    let scratch = upgrade();
    assert_eq!(check(&scratch, "app --cp old"), (0, String::new()));
    assert_eq!(check(&scratch, "app --cp new"), (1, FINDINGS.to_owned()));
    let (_, found) = check(&scratch, "app:new");
    for path in found.lines().map(|line| line.split('\t').nth(2).unwrap()) {
        assert_has(&scratch.sh(&format!("jarfs cat app:new {path}")), "lib.");
    }
    assert_eq!(found.lines().count(), 4);
}

#[test]
fn only_the_classes_of_the_sources_that_win_are_checked() {
    let scratch = upgrade();
    scratch.compile("fixed", "", &[("App.java", "package app; public class App {}")]);
    assert_eq!(check(&scratch, "fixed app new").0, 0);
    assert_eq!(check(&scratch, "new --cp app").0, 0);
    assert_eq!(check(&scratch, "app fixed new").0, 1);
}

#[test]
fn a_baseline_holds_whatever_the_versions_and_the_line_numbers() {
    let scratch = upgrade();
    let moved = format!(
        "\n\n{}",
        APP.replace("void run() {", "void more() { Tools.help(); } void run() {")
    );
    scratch.compile("later", "-cp old", &[("App.java", &moved)]);
    scratch.sh("jar cf app-1.0.jar -C app .; jar cf app-2.0.jar -C later .");
    let only_new =
        "NoSuchMethodError\tlib.Tools.help:()V\tapp-2.0/app/App/more.method\tApp.java:4\n";
    let piped = check(&scratch, "--baseline <(jarfs check app-1.0.jar:new) app-2.0.jar:new");
    assert_eq!(piped, (1, only_new.to_owned()));

    let utf16 = "\u{feff}".encode_utf16().chain(FINDINGS.encode_utf16()).flat_map(u16::to_le_bytes);
    let windows = format!("\u{feff}{}\r\n", FINDINGS.replace('\n', "\r\n"));
    let mac = FINDINGS.replace('\n', "\r");
    for baseline in [FINDINGS.into(), windows.into_bytes(), mac.into_bytes(), utf16.collect()] {
        scratch.write("baseline", baseline);
        assert_eq!(check(&scratch, "--baseline baseline app-1.0.jar:new"), (0, String::new()));
    }
    assert_eq!(check(&scratch, "--baseline /dev/null app --cp new"), (1, FINDINGS.to_owned()));
}

#[test]
fn bad_input_is_never_a_clean_result() {
    let scratch = upgrade();
    scratch
        .write("of-refs", format!("{FINDINGS}call\tlib.Tools.help:()V\tapp/App/run.method\t-\n"));
    assert_has(
        &trouble(&scratch, "--baseline of-refs old"),
        "line 5 is no output of `jarfs check`",
    );
    assert_has(&trouble(&scratch, "--baseline demo.jar old"), "line 1 is no output");
    assert_has(&trouble(&scratch, "--baseline absent old"), "--baseline absent: ");
    assert_has(&trouble(&scratch, "--jdk none old"), "name the home of one with --jdk");
    assert_has(&trouble(&scratch, "--jdk app old"), "there is no JDK here");
    assert_has(&trouble(&scratch, "absent.jar"), "absent.jar");
    assert_has(&trouble(&scratch, "app.src"), "no class that the JVM would load");
    scratch.write("jars/cut.jar", &scratch.bytes("demo.jar")[..500]);
    assert_has(&trouble(&scratch, "old --cp jars"), "cut.jar");

    scratch.write("new/lib/Tools.class", &scratch.bytes("new/lib/Tools.class")[..40]);
    assert_has(&trouble(&scratch, "app new"), "new/lib/Tools.class: ");
    assert_has(&trouble(&scratch, "app --cp new"), "lib.Tools: ");
    assert_eq!(scratch.run("jarfs check --jdk $JDK app --cp new").out.lines().count(), 2);
}

#[test]
fn a_class_in_the_wrong_directory_gets_a_warning() {
    let scratch = upgrade();
    let ran = scratch.run("cp app/app/App.class old; jarfs check --jdk $JDK old");
    assert_eq!((ran.status, ran.out.as_str()), (0, ""));
    assert_has(&ran.err, "App.class holds the class app.App");
}

/// Checks `Main`, which must fail on the JVM with the error of the one line that is returned.
#[track_caller]
fn judged(scratch: &Scratch, class_path: &str) -> String {
    let (_, line) = check(scratch, &format!("app --cp {class_path}"));
    let error = line.split('\t').next().filter(|_| line.lines().count() == 1);
    let thrown = scratch.run(&format!("java -cp app:{class_path} Main")).err;
    assert_has(&thrown, &format!("java.lang.{}", error.unwrap_or_else(|| panic!("{line}"))));
    line
}

fn main_class(body: &str) -> String {
    format!("public class Main {{ public static void main(String[] arguments) {{ {body} }} }}")
}

#[test]
fn a_package_that_the_jdk_does_not_export_is_inaccessible() {
    let scratch = Scratch::new();
    let main = main_class("sun.misc.Signal.class.getName(); jdk.internal.misc.VM.isBooted();");
    scratch.compile(
        "app",
        "--add-exports java.base/jdk.internal.misc=ALL-UNNAMED",
        &[("Main.java", &main)],
    );
    assert_has(&judged(&scratch, "demo.jar"), "IllegalAccessError\tjdk.internal.misc.VM\t");
}

#[test]
fn a_class_for_a_later_jdk_fails_where_it_is_used() {
    let scratch = Scratch::new();
    scratch.compile("lib", "", &[("Tools.java", "public class Tools {}")]);
    scratch.compile("app", "-cp lib", &[("Main.java", &main_class("new Tools();"))]);
    let mut class = Class::decode(&scratch.bytes("lib/Tools.class")).unwrap();
    for version in [(99, 0), (60, 0xffff)] {
        (class.major_version, class.minor_version) = version;
        scratch.write("lib/Tools.class", encoded(&class));
        assert_has(&judged(&scratch, "lib"), "UnsupportedClassVersionError\tTools\tMain/main");
        assert_eq!(
            check(&scratch, "lib").1,
            "UnsupportedClassVersionError\tTools\tTools/Tools.header\t-\n"
        );
    }
}

#[test]
fn from_java_9_only_an_initializer_may_write_a_final_field() {
    let scratch = Scratch::new();
    let mut class = ClassFile::new("Main");
    let field = class.member(0x0018, "count", "I", &[]);
    class.fields.push(field);
    let name = class.name_and_type("count", "I");
    let reference = class.constant(9, &u2s(&[THIS, name]));
    let code = class.code(&[&[0x03, 0xb3], &u2s(&[reference])[..], &[RETURN]].concat(), &[]);
    class.add_method(0x0008, "<clinit>", "()V", std::slice::from_ref(&code));
    class.add_method(0x0009, "main", "([Ljava/lang/String;)V", &[code]);
    class.version = [0, 52];
    scratch.write("app/Main.class", class.bytes());
    assert_eq!(scratch.sh("java -cp app Main; jarfs check --jdk $JDK app"), "");
    class.version = [0, 53];
    scratch.write("app/Main.class", class.bytes());
    assert_has(&judged(&scratch, "demo.jar"), "IllegalAccessError\tMain.count:I\tMain/main");
}

#[test]
fn code_that_cannot_verify_is_a_finding() {
    let scratch = Scratch::new();
    let mut class = ClassFile::new("Main");
    class.add_code("f", &[0x57, RETURN], &[]);
    scratch.write("app/Main.class", class.bytes());
    assert_eq!(judged(&scratch, "demo.jar"), "VerifyError\tMain.f:()V\tMain/f.method\t-\n");
}

#[test]
fn a_subclass_of_any_name_may_supply_an_interface_that_a_class_has_lost() {
    let scratch = Scratch::new();
    let compile = |side: &str, classes: &str| {
        scratch.compile(
            side,
            "",
            &[("All.java", &format!("interface Task {{ void run(); }} {classes}"))],
        )
    };
    compile("old", "abstract class Base implements Task {}");
    compile("new", "abstract class Base {}");
    let user = "class User { void use(Base base) { Task task = base; task.run(); } }";
    scratch.compile("app", "-cp old", &[("User.java", user)]);
    assert_has(&check(&scratch, "app --cp new").1, "IncompatibleClassChangeError\tTask.run");
    // A class file and a file name spell this letter with different bytes.
    let heir = "class \u{1d49c} extends Base implements Task { public void run() {} }";
    compile("new", &format!("abstract class Base {{}} {heir}"));
    assert_eq!(check(&scratch, "app --cp new"), (0, String::new()));
}
