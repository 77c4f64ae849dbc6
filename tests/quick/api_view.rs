//! The api view: what other code can compile against.

mod abstract_methods;
mod compilation;
mod harmless;
mod inherited_classes;
mod linkage;
mod versions;

use crate::support::{Scratch, assert_has};

fn library(base_member: &str) -> [(&'static str, String); 5] {
    [
        ("module-info.java", "module m { exports api; exports friends to java.sql; }".into()),
        ("friends/Friend.java", "package friends; public class Friend {}".into()),
        ("api/Base.java", format!("package api; abstract class Base<T> extends Exception0<T> implements Comparable<T> {{
            {base_member} public T get() {{ return null; }} public void put(T it) {{}} public <T> T own(T it) {{ return it; }}
            protected int shadowed; public Base(int a) {{}} }}
            class Exception0<U> extends java.util.AbstractList<U> {{ public U get(int a) {{ return null; }} public int size() {{ return 0; }} }}")),
        ("api/Open.java", "package api; public class Open extends Base<String> implements Secret {
            private int shadowed; Open() { super(1); } @Override public void put(String it) {}
            public int compareTo(String it) { return 0; } public synchronized native void f(); void internal() {}
            protected static class Inner { private class No {} } static class Closed { public class AlsoNo {} }
            Object anonymous = new Object() {}; }
            interface Secret { int LIMIT = 3; default void offered() {} static void kept() {} }".into()),
        ("api/Raw.java", "package api; public abstract class Raw extends Base { private Raw() { super(1); } }".into()),
    ]
}

fn compile(scratch: &Scratch, into: &str, base_member: &str) {
    let sources = library(base_member);
    scratch.compile(into, "", &sources.each_ref().map(|(path, text)| (*path, text.as_str())));
    scratch.write(&format!("{into}/api/resource.txt"), "");
}

#[test]
fn only_what_outsiders_can_name_shows() {
    let scratch = Scratch::new();
    compile(&scratch, "classes", "");
    let found = scratch.sh("jarfs mount --view api classes mnt; cd mnt; find . | sort");
    assert_eq!(
        found,
        ".\n./api\n./api/Open$Inner.api\n./api/Open.api\n./api/Raw.api\n./friends\n./friends/Friend.api\n./module-info.api\n"
    );
    assert_eq!(scratch.text("mnt/module-info.api"), "module m\nexports api\n");
    assert_has(&scratch.text("mnt/api/Open$Inner.api"), "protected static class api.Open$Inner\n");
    assert_has(
        &scratch.refusal("jarfs cat --view api classes api.Base"),
        "the api view leaves it out",
    );
}

#[test]
fn members_of_hidden_supertypes_are_the_classs_own() {
    let scratch = Scratch::new();
    compile(&scratch, "classes", "");
    let expected = "\
public class api.Open extends java.util.AbstractList<java.lang.String> implements java.lang.Comparable<java.lang.String>
LIMIT: public static final int LIMIT = 3
compareTo(java.lang.String): public int compareTo(java.lang.String)
f(): public void f()
get(): public java.lang.String get() // links as java.lang.Object
get(int): public java.lang.String get(int) // links as java.lang.Object
offered(): public default void offered()
own(java.lang.Object): public <T> T own(T)
put(java.lang.Object): public void put(java.lang.Object) // bridge
put(java.lang.String): public void put(java.lang.String)
size(): public int size()
";
    assert_eq!(scratch.sh("jarfs cat --view api classes api.Open"), expected);
    let raw = scratch.sh("jarfs cat --view api classes api.Raw");
    assert_has(&raw, "extends java.util.AbstractList implements java.lang.Comparable\n");
    assert_has(&raw, "get(): public java.lang.Object get()\n");
}

#[test]
fn a_change_in_a_hidden_supertype_or_in_exports_is_a_change() {
    let scratch = Scratch::new();
    compile(&scratch, "old", "");
    compile(&scratch, "new", "public static void added() {}");
    scratch.sh("cmp {old,new}/api/Open.class; sed -i 's/ to java.sql//' new.src/module-info.java; javac -d new new.src/module-info.java");
    let summary = scratch.sh("jarfs mount --changes --view api old new mnt; cat mnt/summary");
    assert_eq!(summary, "M api/Open.api\nM api/Raw.api\nM friends/Friend.api\nM module-info.api\n");
}

#[test]
fn merged_sources_each_keep_their_own_exports() {
    let scratch = Scratch::new();
    compile(&scratch, "classes", "");
    scratch.compile("plain", "", &[("loose/L.java", "package loose; public class L {}")]);
    scratch.sh("jarfs mount --view api --merge classes demo.jar plain mnt");
    assert_eq!(
        scratch.sh("cd mnt; grep -rl ' // not exported$' . | sort"),
        "./demo/internal/Task.api\n./friends/Friend.api\n"
    );
    assert_has(&scratch.text("mnt/loose/L.api"), "public class loose.L\n");
}

#[test]
fn a_module_info_among_the_versions_counts() {
    let scratch = Scratch::new();
    compile(&scratch, "classes", "");
    scratch.write("manifest", "Multi-Release: true\n");
    scratch.sh(
        "mkdir -p classes/META-INF/versions/9; mv classes/{,META-INF/versions/9/}module-info.class
        jar -cfm a.jar manifest -C classes .",
    );
    let api = scratch.sh("jarfs cat --view api a.jar friends.Friend");
    assert_has(&api, "public class friends.Friend // not exported\n");
}

#[test]
fn an_unexported_class_is_marked_and_can_be_named() {
    let scratch = Scratch::new();
    let sources = [
        ("module-info.java", "module m { exports api; }"),
        ("inner/Base.java", "package inner; public class Base { public static void f() {} }"),
        ("api/Open.java", "package api; public class Open extends inner.Base {}"),
    ];
    scratch.compile("classes", "", &sources);
    scratch.write("C.java", "class C { public static void main(String[] a) { inner.Base.f(); } }");
    scratch.sh("java -cp classes C.java");
    let expected = "\
public class api.Open extends inner.Base
<init>(): public void <init>()
public class inner.Base // not exported
<init>(): public void <init>()
f(): public static void f()
";
    assert_eq!(scratch.sh("jarfs cat --view api classes api.Open inner.Base"), expected);
}

#[test]
fn a_jdk_shows_no_internal_class() {
    let scratch = Scratch::new();
    scratch.sh("jarfs mount --view api $JDK mnt");
    assert_has(
        &scratch.text("mnt/java.base/java/lang/StringBuilder.api"),
        "\nlength(): public int length()\n",
    );
    assert_has(
        &scratch.text("mnt/jdk.jfr/jdk/jfr/Event.api"),
        "public abstract class jdk.jfr.Event\n",
    );
    assert_eq!(scratch.names("mnt/java.base"), ["java", "javax", "module-info.api"]);
}

#[test]
fn a_module_info_that_is_not_the_jars_own_marks_nothing() {
    let scratch = Scratch::new();
    let dependency = [
        ("module-info.java", "module dep { exports dep; }"),
        ("dep/D.java", "package dep; public class D {}"),
    ];
    scratch.compile("dep", "", &dependency);
    scratch.compile("lib", "", &[("lib/Api.java", "package lib; public class Api {}")]);
    // The jar tool records the module's packages, and javac does not.
    scratch.sh("jar -cf dep.jar -C dep .; unzip -qd packed dep.jar");
    let versioned = "mkdir -p jar/META-INF/versions/9; cp dep/module-info.class jar/META-INF/versions/9; cp -r dep/dep jar";
    for (manifest, add, note) in [
        ("", versioned, ""),
        ("Multi-Release: true\nAutomatic-Module-Name: lib\n", versioned, ""),
        ("", "cp dep/module-info.class jar", ""),
        ("", "cp -r packed/module-info.class dep/dep jar", ""),
        ("Multi-Release: true\n", versioned, " // not exported"),
        ("", "cp -r dep/* jar", " // not exported"),
    ] {
        scratch.sh(&format!("rm -rf jar a.jar; cp -r lib jar; {add}"));
        scratch.write("jar/META-INF/MANIFEST.MF", manifest);
        let line = scratch
            .sh("cd jar; zip -qr ../a.jar .; jarfs cat --view api ../a.jar lib.Api | head -n 1");
        assert_eq!(line, format!("public class lib.Api{note}\n"), "{manifest:?} and `{add}`");
    }
}

#[test]
fn a_jdks_internals_stay_hidden_in_every_form() {
    let scratch = Scratch::new();
    for source in ["$JDK", "--merge $JDK", "$JDK/jmods", "$JDK/jmods/java.logging.jmod"] {
        let cat = |class: &str| format!("jarfs cat --view api {source} {class}");
        assert_has(
            &scratch.sh(&cat("java.util.logging.Level")),
            "public class java.util.logging.Level ",
        );
        assert_has(
            &scratch.refusal(&cat("sun.util.logging.internal.LoggingProviderImpl")),
            "leaves it out",
        );
    }
}

#[test]
fn a_hidden_superclass_in_another_jar_of_the_class_path_counts() {
    let scratch = Scratch::new();
    scratch.compile(
        "classes",
        "",
        &[(
            "p/Open.java",
            "package p; public class Open extends Base {} class Base { public int field; }",
        )],
    );
    let api = scratch.sh("cd classes; zip -q ../a.jar p/Open.class; zip -q ../b.jar p/Base.class; cd ..; jarfs cat --view api a.jar:b.jar p.Open");
    assert_has(&api, "public class p.Open\n");
    assert_has(&api, "field: public int field\n");
}
