//! Changes that stop the source of callers compiling show.

use super::versions::Versions;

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
