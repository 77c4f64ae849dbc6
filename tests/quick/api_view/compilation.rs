//! Changes that stop the source of callers compiling show.

use super::versions::Versions;
use crate::support::Scratch;

#[test]
fn the_rules_of_an_annotation_type_change() {
    let container = "@Target(ElementType.TYPE) @Retention(RetentionPolicy.RUNTIME) @Inherited public @interface All { A[] value(); }";
    let versions = Versions::new(
        &[
            container,
            "@Target({ElementType.TYPE, ElementType.METHOD}) @Retention(RetentionPolicy.RUNTIME)
            @Repeatable(All.class) @Inherited public @interface A {}",
        ],
        &[
            container,
            "@Target(ElementType.TYPE) @Retention(RetentionPolicy.SOURCE) public @interface A {}",
        ],
    );
    versions.assert_stops_compiling("class C { @A void f() {} }");
    versions.assert_stops_compiling("@A @A class C {}");
    versions.assert_differences(&[
        "< @Inherited",
        "< @Repeatable: p.All.class",
        "< @Retention: RUNTIME",
        "< @Target: {METHOD, TYPE}",
        "> @Retention: SOURCE",
        "> @Target: {TYPE}",
    ]);
}

#[test]
fn a_preview_api_of_the_jdk_is_marked() {
    let scratch = Scratch::new();
    let sources = [
        (
            "jdk/internal/javac/PreviewFeature.java",
            "package jdk.internal.javac; public @interface PreviewFeature { boolean reflective() default false; }",
        ),
        (
            "java/lang/A.java",
            "package java.lang; import jdk.internal.javac.PreviewFeature;
            @PreviewFeature public interface A { @PreviewFeature int B = 1;
            @PreviewFeature(reflective = true) void f(); void g(); }",
        ),
    ];
    scratch.compile("classes", "--patch-module java.base=classes.src", &sources);
    let expected = "\
public interface java.lang.A // preview
B: public static final int B = 1 // preview
f(): public abstract void f() // reflective preview
g(): public abstract void g()
";
    assert_eq!(scratch.sh("jarfs cat --view api classes java.lang.A"), expected);
}

#[test]
fn an_enum_constant_becomes_an_alias() {
    let versions = Versions::new(
        &["public enum A { X, Y }"],
        &["public enum A { X; public static final A Y = X; }"],
    );
    versions.assert_stops_compiling("switch (A.X) { case Y: }");
    versions.assert_differences(&[
        "< Y: public static final p.A Y",
        "> Y: public static final p.A Y // not an enum constant",
    ]);
}

#[test]
fn a_static_member_of_a_raw_hidden_superclass_keeps_its_generics() {
    let public = "public class A extends Base {}";
    let versions = Versions::new(
        &[public, "class Base<T> { public static List<String> all; }"],
        &[public, "class Base<T> { public static List<Long> all; }"],
    );
    versions.assert_stops_compiling("java.util.List<String> all = A.all;");
    versions.assert_differences(&[
        "< all: public static java.util.List<java.lang.String> all",
        "> all: public static java.util.List<java.lang.Long> all",
    ]);
}

#[test]
fn a_sealed_interface_gains_a_hidden_subclass() {
    let named = "public record Named() implements A {}";
    let versions = Versions::new(
        &[named, "public sealed interface A permits Named {}"],
        &[
            named,
            "public sealed interface A permits Named, Other {}",
            "record Other() implements A {}",
        ],
    );
    versions.assert_differences(&["> <permits>: also hidden classes"]);
}
