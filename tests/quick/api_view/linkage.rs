//! Changes that give old callers a linkage error show.

use super::versions::{Versions, compile};
use crate::support::class_file::{ClassFile, u2s};
use crate::support::models::encoded;
use crate::support::{Scratch, assert_has};

#[test]
fn members_move_to_a_hidden_generic_superclass() {
    let versions = Versions::new(
        &["public class A<N extends Number> { public String[] all; public N same;
            public String get() { return null; } public void put(String a) {}
            public <X extends String> X pick() { return null; } }"],
        &[
            "class Base<T, U extends Number> { public T[] all; public U same;
                public T get() { return null; } public void put(T a) {}
                public <X extends T> X pick() { return null; } }",
            "public class A<N extends Number> extends Base<String, N> {}",
        ],
    );
    versions.assert_fails_to_link("new A<>().get();", "NoSuchMethodError");
    versions.assert_fails_to_link(
        "new A<>().same = null; new A<>().all = null;",
        "NoSuchFieldError: all",
    );
    versions.assert_differences(&[
        "< all: public java.lang.String[] all",
        "< get(): public java.lang.String get()",
        "< pick(): public <X extends java.lang.String> X pick()",
        "< put(java.lang.String): public void put(java.lang.String)",
        "> all: public java.lang.String[] all // links as java.lang.Object[]",
        "> get(): public java.lang.String get() // links as java.lang.Object",
        "> pick(): public <X extends java.lang.String> X pick() // links as java.lang.Object",
        "> put(java.lang.Object): public void put(java.lang.String)",
    ]);
}

#[test]
fn a_bound_of_a_hidden_class_changes() {
    let library = |bound: &str| {
        format!(
            "class Outer<T extends {bound}> {{ class Base {{ public T get() {{ return null; }} }} }}"
        )
    };
    let public =
        "public class A extends Outer<String>.Base { public A() { new Outer<String>().super(); } }";
    let versions =
        Versions::new(&[&library("CharSequence"), public], &[&library("Serializable"), public]);
    versions.assert_fails_to_link("new A().get();", "NoSuchMethodError");
    versions.assert_differences(&[
        "< get(): public java.lang.String get() // links as java.lang.CharSequence",
        "> get(): public java.lang.String get() // links as java.io.Serializable",
    ]);
}

#[test]
fn a_type_that_erases_as_it_reads_has_no_note() {
    let scratch = Scratch::new();
    let class = "public class A<T extends Number, U extends T> { public U[] a; public List<int[]> b;
        public class Inner<V extends U> { public V c; public A<T, U>.Inner<V> d;
            public <T extends Error> T e() { return null; } public <W> int[] f(W w) { return null; } } }";
    compile(&scratch, "classes", &[class]);
    let api = scratch.sh("jarfs cat --view api classes");
    assert!(api.contains("c: public V c\n") && !api.contains("//"), "{api}");
}

#[test]
fn a_signature_that_disagrees_with_the_descriptor() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    for (name, signature) in [("other", "()Ljava/util/List<TT;>;"), ("cycle", "<T:TU;U:TT;>()TT;")]
    {
        let signature = u2s(&[class.utf8(signature)]);
        let signature = class.attribute("Signature", &signature);
        class.add_method(0x0101, name, "()Ljava/util/Set;", &[signature]);
    }
    scratch.write("A.class", class.bytes());
    let api = scratch.sh("jarfs cat --view api A.class");
    assert_has(&api, "java.util.List<T> other() // links as java.util.Set\n");
    assert_has(&api, "T cycle() // links as java.util.Set\n");
}

#[test]
fn a_class_or_its_hidden_superclass_starts_to_need_preview_features() {
    let library = ["public class A {}", "public class B extends Base {}", "class Base {}"];
    let versions = Versions::new(&library, &library);
    for name in ["new/p/A.class", "new/p/Base.class"] {
        let mut bytes = versions.scratch.bytes(name);
        bytes[4..6].fill(0xff);
        versions.scratch.write(name, bytes);
    }
    versions.assert_fails_to_link("new B();", "--enable-preview");
    versions.assert_differences(&[
        "< public class p.A",
        "> public class p.A // preview",
        "< public class p.B",
        "> public class p.B // preview",
    ]);
}

#[test]
fn a_bridge_goes_away() {
    let class =
        |rest: &str| format!("public class A {rest} {{ public String get() {{ return null; }} }}");
    let versions = Versions::new(
        &[
            "class Base { public Object get() { return null; } }",
            &class("extends Base implements Serializable"),
        ],
        &[&class("implements Serializable")],
    );
    let caller = "java.lang.invoke.MethodHandles.lookup().findVirtual(A.class, \"get\",
        java.lang.invoke.MethodType.methodType(Object.class));";
    versions.assert_fails_to_link(caller, "NoSuchMethodError");
    versions.assert_differences(&["< get(): public java.lang.Object get() // bridge"]);
}

#[test]
fn a_bridge_that_a_nameable_supertype_explains_has_no_line() {
    let scratch = Scratch::new();
    let library = [
        "public interface Far<T> { T get(); }",
        "public interface Near extends Far<String> {}",
        "public class A implements Near, Cloneable { public String get() { return null; } public A clone() { return this; } }",
        "public class B implements Comparable<B> { public int compareTo(B other) { return 0; } }",
    ];
    compile(&scratch, "classes", &library);
    assert_eq!(scratch.sh("jarfs cat classes | grep -c ACC_BRIDGE"), "3\n");
    let api = scratch.sh("jarfs cat --view api classes");
    assert!(!api.contains("java.lang.Object"), "{api}");
}

#[test]
fn synthetic_members_show_unless_only_the_library_calls_them() {
    let (scratch, mut class) = (Scratch::new(), ClassFile::new("A"));
    for name in ["f$default", "access$getX$p", "$anonfun$f$1", "lambda$f$0", "getX$annotations"] {
        class.add_method(0x1009, name, "(I)V", &[]);
    }
    class.add_method(0x1001, "<init>", "(Lkotlin/jvm/internal/DefaultConstructorMarker;)V", &[]);
    class.add_method(0x1049, "g$default", "(I)V", &[]);
    class.add_method(0x0009, "access$written", "()V", &[]);
    let field = class.member(0x1009, "hidden", "I", &[]);
    class.fields.push(field);
    scratch.write("A.class", class.bytes());
    let expected = "\
public class A
access$written(): public static void access$written()
f$default(int): public static void f$default(int) // synthetic
g$default(int): public static void g$default(int) // synthetic
hidden: public static int hidden // synthetic
";
    assert_eq!(scratch.sh("jarfs cat --view api A.class"), expected);
}

#[test]
fn the_header_of_a_nested_class_is_stricter_than_its_row() {
    let library = ["public class A { public static class Closed {} public static class Final {} }"];
    let versions = Versions::new(&library, &library);
    for (name, flags) in [("new/p/A$Closed.class", 0x20), ("new/p/A$Final.class", 0x31)] {
        let mut class = jarfs::classfile::Class::decode(&versions.scratch.bytes(name)).unwrap();
        class.access_flags = flags;
        versions.scratch.write(name, encoded(&class));
    }
    versions.assert_fails_to_link("new A.Closed();", "IllegalAccessError");
    versions.assert_fails_to_link("new A.Final() {};", "final class");
    versions.assert_differences(&[
        "< public static class p.A$Closed",
        "< <init>(): public void <init>()",
        "< public static class p.A$Final",
        "> public static final class p.A$Final",
    ]);
}
