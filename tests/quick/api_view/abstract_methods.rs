//! Which methods a subclass in another package must implement.

use super::versions::{Versions, compile};
use crate::support::Scratch;

#[test]
fn a_hidden_interface_that_a_visible_supertype_implements_adds_nothing() {
    let shared = [
        "interface Sized { int size(); boolean equals(Object other); }",
        "public class Far { public int size() { return 0; } }",
        "public class Near extends Far {}",
        "public interface Counted extends Sized { default int size() { return 0; } }",
    ];
    let old = [
        "public abstract class A extends Near {}",
        "public class B extends ArrayList<String> {}",
        "public abstract class C implements Counted {}",
    ];
    let new = [
        "public abstract class A extends Near implements Sized {}",
        "public class B extends ArrayList<String> implements Sized {}",
        "public abstract class C implements Sized, Counted {}",
    ];
    let versions = Versions::new(&[&shared[..], &old].concat(), &[&shared[..], &new].concat());
    versions.assert_still_works("new A() {}.size(); new B() {}.size(); new C() {}.size();");
    versions.assert_differences(&[]);
}

#[test]
fn a_hidden_interface_that_nothing_implements_is_abstract() {
    let base = "public class Base { public int size(int other) { return 0; } }";
    let versions = Versions::new(
        &[base, "public abstract class A extends Base {}"],
        &[
            base,
            "public abstract class A extends Base implements Sized {}",
            "interface Sized { int size(); }",
        ],
    );
    versions.assert_stops_compiling("new A() {};");
    versions.assert_differences(&["> size(): public abstract int size()"]);
}

#[test]
fn an_abstract_class_with_a_missing_superclass_says_that_it_cannot_tell() {
    let scratch = Scratch::new();
    let library = [
        "interface Clearable { void clear(); }",
        "public abstract class A extends AbstractList<String> implements Clearable { A() {} }",
        "public enum E implements Clearable { X { public void clear() {} } }",
    ];
    compile(&scratch, "classes", &library);
    assert_eq!(
        scratch.sh("jarfs cat --view api classes | grep clear"),
        "clear(): public void clear() // a superclass may implement it\nclear(): public void clear()\n"
    );
}

#[test]
fn a_new_package_private_abstract_method_shows_where_outsiders_extend() {
    let subclasses = [
        "public abstract class A extends Closed {}",
        "public abstract class Done extends Closed { void f() {} }",
    ];
    let old = [
        "public abstract class Closed { Closed() {} public void run() {} }",
        "public abstract class Own {}",
    ];
    let new = [
        "public abstract class Closed { Closed() {} public void run() { f(); } abstract void f(); }",
        "public abstract class Own { abstract int g(); }",
    ];
    let versions =
        Versions::new(&[&subclasses[..], &old].concat(), &[&subclasses[..], &new].concat());
    versions.assert_fails_to_link("new A() {}.run();", "AbstractMethodError");
    versions.assert_stops_compiling("new Own() {};");
    versions.assert_still_works("new Done() {}.run();");
    versions.assert_differences(&["> f(): abstract void f()", "> g(): abstract int g()"]);
    assert_eq!(versions.scratch.text("out/summary"), "M p/A.api\nM p/Own.api\n");
}
