//! Member classes that outsiders can name only through a subclass of a hidden class.

use super::versions::{Versions, compile};
use crate::support::Scratch;
use crate::support::class_file::{ClassFile, THIS, table, u2s};
use crate::support::zip_file::{stored, zip};

#[test]
fn they_show_exactly_if_javac_lets_outsiders_name_them() {
    let scratch = Scratch::new();
    let library = [
        "class Far { public static class Deep extends Side { public interface Deeper {} } static class Closed {} }",
        "class Near extends Far implements Face { protected static class Guarded {} }",
        "interface Face { enum Kind {} }",
        "class Side { public class Beside {} }",
        "public class Open extends Near {}",
        "class Last { public static class Free {} protected static class Locked {} }",
        "public final class Final extends Last {}",
        "class Alone { public static class Lost extends Behind {} }",
        "class Behind { public static class AlsoLost {} }",
    ];
    compile(&scratch, "classes", &library);
    scratch.sh("jarfs export --view api classes out");
    let names = [
        ("Open.Deep", "Far$Deep"),
        ("Open.Deep.Deeper", "Far$Deep$Deeper"),
        ("Open.Deep.Beside", "Side$Beside"),
        ("Open.Closed", "Far$Closed"),
        ("Open.Guarded", "Near$Guarded"),
        ("Open.Kind", "Face$Kind"),
        ("Final.Free", "Last$Free"),
        ("Final.Locked", "Last$Locked"),
        ("Alone.Lost", "Alone$Lost"),
        ("Alone.Lost.AlsoLost", "Behind$AlsoLost"),
    ];
    let fields = names.iter().zip(0..).map(|((name, _), number)| format!("p.{name} f{number};\n"));
    scratch.write("C.java", format!("class C extends p.Open {{ {} }}", fields.collect::<String>()));
    let errors = scratch.run("javac -cp classes C.java").err;
    for ((name, file), line) in names.iter().zip(1..) {
        let compiles = !errors.contains(&format!("C.java:{line}: error"));
        assert_eq!(
            scratch.path(&format!("out/p/{file}.api")).exists(),
            compiles,
            "{name}: {errors}"
        );
    }
}

#[test]
fn a_change_in_one_shows() {
    let public = "public class A extends Base {}";
    let versions = Versions::new(
        &["class Base { public static class Inner { public static void f() {} } }", public],
        &["class Base { public static class Inner {} }", public],
    );
    versions.assert_fails_to_link("A.Inner.f();", "NoSuchMethodError");
    versions.assert_differences(&["< f(): public static void f()"]);
}

#[test]
fn each_subclass_says_which_it_inherits() {
    let base = "class Base<T> { public class Inner { public T value; } }";
    let versions = Versions::new(
        &[base, "public class A extends Base<String> {}", "public class B extends Base<String> {}"],
        &[base, "public class A {}", "public class B extends Base<Long> {}"],
    );
    versions.assert_stops_compiling("A.Inner inner;");
    versions.assert_stops_compiling("String value = new B().new Inner().value;");
    versions.assert_differences(&[
        "< Inner: class p.Base$Inner // of p.Base<java.lang.String>",
        "< Inner: class p.Base$Inner // of p.Base<java.lang.String>",
        "> Inner: class p.Base$Inner // of p.Base<java.lang.Long>",
    ]);
}

/// Each hidden class extends the next, the last extends the first, and each has a public member.
#[test]
fn a_package_of_twenty_thousand_classes_takes_linear_time() {
    const HIDDEN: usize = 10_000;
    let extending = |name: &str, flags: u16, superclass: &str| {
        let mut class = ClassFile::new(name);
        class.flags = flags;
        let superclass = class.class(superclass);
        // With no members and no attributes, `super_class` is followed by four empty tables.
        let mut bytes = class.bytes();
        let at = bytes.len() - 10;
        bytes[at..at + 2].copy_from_slice(&superclass.to_be_bytes());
        stored(format!("{name}.class"), bytes)
    };
    let mut entries = vec![extending("p/Open", 0x21, "p/H0")];
    for number in 0..HIDDEN {
        let (outer, name) = (format!("p/H{number}"), format!("p/H{number}$M"));
        let mut member = ClassFile::new(&name);
        let row = u2s(&[THIS, member.class(&outer), member.utf8("M"), 0x0009]);
        member.add_attribute("InnerClasses", &table(&[row]));
        entries.push(stored(format!("{name}.class"), member.bytes()));
        entries.push(extending(&outer, 0x20, &format!("p/H{}", (number + 1) % HIDDEN)));
    }
    let scratch = Scratch::new();
    scratch.write("a.jar", zip(&entries));
    let ran = scratch.run("ulimit -t 20; jarfs cat --view api a.jar");
    assert_eq!(ran.out.lines().count(), HIDDEN);
    assert_eq!(ran.err.matches("the count of hidden supertypes is past the limit").count(), 1);
}
