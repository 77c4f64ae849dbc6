//! The lines of `--breaking`. Which changes are breaking is judged in `library_changes.txt`.

use crate::support::class_file::{ClassFile, PUBLIC_STATIC};
use crate::support::library_changes::findings;
use crate::support::{Scratch, assert_has};

#[track_caller]
fn breaking(scratch: &Scratch, arguments: &str) -> String {
    findings(scratch, &format!("jarfs diff --breaking --jdk $JDK {arguments}"))
}

fn compile(scratch: &Scratch, side: &str, classes: &[(&str, &str)]) {
    let texts: Vec<_> = classes
        .iter()
        .map(|(name, text)| (format!("{name}.java"), format!("package p; {text}")))
        .collect();
    let sources: Vec<_> = texts.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    scratch.compile(side, "", &sources);
}

#[test]
fn a_change_is_told_once_at_the_class_that_has_it() {
    let scratch = Scratch::new();
    let (sub, task) = (
        ("Sub", "public class Sub extends Base {}"),
        ("Job", "public interface Job extends Task {}"),
    );
    let base = "public class Base implements Cloneable { public int size; public void f() {} }";
    compile(
        &scratch,
        "old",
        &[
            sub,
            task,
            ("Base", base),
            ("Task", "public interface Task {}"),
            ("Gone", "public class Gone { public void f() {} }"),
        ],
    );
    let base = "public class Base { protected int size; }";
    compile(
        &scratch,
        "new",
        &[sub, task, ("Base", base), ("Task", "public interface Task { void run(); }")],
    );
    let expected = "\
IncompatibleClassChangeError\tp.Base\tno longer a subtype of java.lang.Cloneable
NoSuchMethodError\tp.Base.f:()V\tremoved
IllegalAccessError\tp.Base.size:I\tnow protected
NoClassDefFoundError\tp.Gone\tremoved
AbstractMethodError\tp.Task.run:()V\tmust now be implemented
";
    assert_eq!(breaking(&scratch, "old new"), expected);
    let inherited = "AbstractMethodError\tp.Job.run:()V\tmust now be implemented\n";
    assert_eq!(breaking(&scratch, "old new p.Job"), inherited);
    assert_eq!(
        breaking(&scratch, "old new p.Sub.f"),
        "IncompatibleClassChangeError\tp.Sub\tno longer a subtype of java.lang.Cloneable\nNoSuchMethodError\tp.Sub.f:()V\tremoved\n"
    );
}

#[test]
fn a_class_may_move_to_another_jar_and_a_supertype_may_be_missing_on_both_sides() {
    let scratch = Scratch::new();
    let base = ("Base", "public class Base {}");
    compile(
        &scratch,
        "old",
        &[base, ("Sub", "public class Sub extends Base { public void f() {} }")],
    );
    compile(&scratch, "new", &[base, ("Sub", "public class Sub extends Base {}")]);
    scratch.sh(
        "mkdir split; for name in Base Sub; do jar cf split/$name.jar -C old p/$name.class; done
         jar cf alone.jar -C new p/Sub.class",
    );
    assert_eq!(breaking(&scratch, "old split"), "");
    assert_eq!(
        breaking(&scratch, "split/Sub.jar alone.jar"),
        "NoSuchMethodError\tp.Sub.f:()V\tremoved\n"
    );
    assert_eq!(breaking(&scratch, "old split/Sub.jar --cp split/Base.jar"), "");
    let unloadable = "NoClassDefFoundError\tp.Sub\tdoes not load: p.Base is missing\n";
    assert_eq!(breaking(&scratch, "old alone.jar p.Sub"), unloadable);
}

#[test]
fn a_synthetic_method_counts_unless_only_the_library_calls_it() {
    const SYNTHETIC_NATIVE: u16 = 0x1100;
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    scratch.write("new/A.class", class.bytes());
    for name in ["f$default", "$anonfun$f$1"] {
        class.add_method(PUBLIC_STATIC | SYNTHETIC_NATIVE, name, "()V", &[]);
    }
    scratch.write("old/A.class", class.bytes());
    assert_eq!(breaking(&scratch, "old new"), "NoSuchMethodError\tA.f$default:()V\tremoved\n");
}

#[test]
fn bad_input_is_trouble_and_an_idle_option_gets_a_warning() {
    let scratch = Scratch::new();
    let class = scratch.demo_class("demo/Main");
    scratch.write("whole/demo/Main.class", &class);
    scratch.write("cut/demo/Main.class", &class[..50]);
    for (arguments, status, message) in [
        ("--breaking whole cut", 2, "demo.Main: "),
        ("--breaking cut whole", 2, "demo.Main: "),
        ("--breaking whole whole demo.Absent", 2, "demo.Absent: no such class"),
        ("--breaking whole whole --jdk none", 2, "needs a JDK"),
        ("--breaking whole whole demo.Main.main --merge", 0, "--merge has no effect"),
        ("whole whole --jdk none", 0, "--jdk has no effect"),
    ] {
        let ran = scratch.run(&format!("JAVA_HOME=$JDK jarfs diff {arguments}"));
        assert_eq!(
            (ran.status, ran.out.as_str(), ran.err.lines().count()),
            (status, "", 1),
            "{}",
            ran.err
        );
        assert_has(&ran.err, message);
    }
}
