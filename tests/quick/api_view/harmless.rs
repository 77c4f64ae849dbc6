//! Changes that no caller can notice give no difference.

use super::versions::Versions;

#[test]
fn the_order_of_throws_and_of_interfaces() {
    let versions = Versions::new(
        &["public class A implements Serializable, Cloneable {
            public void f() throws IOException, InterruptedException {}
            public <E extends Error> void g() throws IOException, E, IOException {} }"],
        &["public class A implements Cloneable, Serializable {
            public void f() throws InterruptedException, IOException {}
            public <E extends Error> void g() throws E, IOException {} }"],
    );
    versions.assert_still_works("new A().f(); new A().g();");
    versions.assert_differences(&[]);
}

#[test]
fn the_order_of_hidden_interfaces() {
    let interfaces = [
        "interface Far { void f(); Object g(); static void h() {} }",
        "interface Near extends Far { default void f() {} }",
        "interface Other { String g(); void h(); }",
    ];
    let versions = Versions::new(
        &[&interfaces[..], &["public interface A extends Far, Other, Near {}"]].concat(),
        &[&interfaces[..], &["public interface A extends Other, Near, Far {}"]].concat(),
    );
    versions.assert_still_works(
        "new A() { public String g() { return null; } public void h() {} }.f();",
    );
    versions.assert_differences(&[]);
    let expected = "\
public interface p.A
f(): public default void f()
g(): public abstract java.lang.Object g()
g(): public abstract java.lang.String g()
h(): public abstract void h()
";
    assert_eq!(versions.scratch.sh("jarfs cat --view api old"), expected);
}

#[test]
fn an_enum_constant_gains_a_body() {
    let versions = Versions::new(
        &["public enum A { X; public void f() {} public enum B { Y; public void g() {} } }"],
        &["public enum A { X { public void f() {} }; public void f() {}
            public enum B { Y { public void g() {} }; public abstract void g(); } }"],
    );
    versions.assert_still_works("A.X.f(); A.B.Y.g();");
    versions.assert_differences(&[]);
}

#[test]
fn protected_members_of_a_final_class() {
    let versions = Versions::new(
        &[
            "class Base { protected int inherited; }",
            "public final class A extends Base { public A() {} protected A(int a) {}
                protected static int field; protected void f() {} protected static class Inner {} }",
            "public enum E { X {}; protected void f() {} }",
        ],
        &["public final class A {}", "public enum E { X }"],
    );
    versions.assert_still_works("new A(); E.X.name();");
    versions.assert_differences(&[]);
}

#[test]
fn the_order_of_targets_and_a_default_retention() {
    let versions = Versions::new(
        &["@Target({ElementType.TYPE, ElementType.FIELD}) public @interface A {}"],
        &["@Retention(RetentionPolicy.CLASS) @Documented
            @Target({ElementType.FIELD, ElementType.TYPE}) public @interface A {}"],
    );
    versions.assert_still_works("@A class C { @A int field; }");
    versions.assert_differences(&[]);
}
