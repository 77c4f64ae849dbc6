//! `jarfs refs`: each kind of line, `--depth`, and class paths with faults.

use std::time::{Duration, Instant};

use crate::support::class_file::{ClassFile, RETURN, u2s};
use crate::support::zip_file::{stored, zip};
use crate::support::{Scratch, answer, ask, assert_has};

fn compiled(code: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.compile("app", "", &[("X.java", code)]);
    scratch
}

/// The kind and the file of each line.
#[track_caller]
fn uses(scratch: &Scratch, symbol: &str) -> Vec<String> {
    let lines = answer(scratch, &format!("refs app '{symbol}' | cut -f 1,3"));
    lines.lines().map(|line| line.trim_end_matches(".method").to_owned()).collect()
}

#[test]
fn calls_and_overrides_follow_the_hierarchy_and_its_bridges() {
    let scratch = compiled(
        "interface Sink<T> { void put(T value); }
        class Text implements Sink<String> { public void put(String value) {} }
        class Heir extends Text {}
        class Loud extends Text { public void put(String value) { super.put(value); } }
        abstract class Other implements Sink<Long> {}
        class Plain { public void put(Object value) {} }
        class Adapter extends Plain implements Sink<Object> {}
        class X {
            void sink(Sink<String> sink) { sink.put(null); }
            void heir(Heir heir) { heir.put(null); }
            void loud(Loud loud) { loud.put(null); }
            void other(Other other) { other.put(null); }
            Sink<String> lambda() { return value -> {}; }
            Object handle(Text text) { return (java.util.function.Consumer<String>) text::put; }
        }",
    );
    let shared = [
        "call Loud/put,Object@void",
        "call Loud/put,String",
        "call Text/put,Object@void",
        "call X/handle,Text",
        "call X/heir,Heir",
        "call X/loud,Loud",
        "override Loud/put,String",
    ];
    let sorted = |mut lines: Vec<String>| {
        lines.sort();
        lines
    };
    let with =
        |more: &[&str]| sorted(shared.iter().chain(more).map(|line| line.to_string()).collect());
    assert_eq!(sorted(uses(&scratch, "Text.put")), with(&["may-call X/sink,Sink"]));
    assert_eq!(
        sorted(uses(&scratch, "Sink.put")),
        with(&[
            "call X/other,Other",
            "call X/sink,Sink",
            "override Plain/put,Object",
            "override Text/put,String",
            "override X/lambda"
        ])
    );
    assert_eq!(uses(&scratch, "Plain.put"), ["may-call X/sink,Sink"]);
}

#[test]
fn a_package_private_method_is_overridden_only_from_its_package() {
    let scratch = Scratch::new();
    let sources = [
        ("p/A.java", "package p; public class A { void m() {} }"),
        ("p/Opens.java", "package p; public class Opens extends A { public void m() {} }"),
        ("q/Far.java", "package q; public class Far extends p.A { public void m() {} }"),
        ("q/Through.java", "package q; class Through extends p.Opens { public void m() {} }"),
        ("p/Back.java", "package p; class Back extends q.Far { public void m() {} }"),
    ];
    scratch.compile("app", "", &sources);
    assert_eq!(
        uses(&scratch, "p.A.m"),
        ["override p/Back/m", "override p/Opens/m", "override q/Through/m"]
    );
}

#[test]
fn a_call_resolves_through_the_jdk() {
    let scratch = compiled(
        "import java.util.*;
        class Mine extends ArrayList<String> {}
        class X {
            Object array(int[] numbers) { return numbers.clone(); }
            int bridged(String text) { return text.compareTo(text); }
            Object byDefault(Mine mine) { return mine.stream(); }
            int exact(java.lang.invoke.MethodHandle handle) throws Throwable { return (int) handle.invokeExact(1L); }
            int linked(LinkedList<String> list) { return list.size(); }
            public Object clone() { return this; }
        }",
    );
    assert_eq!(uses(&scratch, "java.lang.Object.clone"), ["call X/array,int+", "override X/clone"]);
    assert_eq!(uses(&scratch, "java.lang.Comparable.compareTo"), ["call X/bridged,String"]);
    assert_eq!(uses(&scratch, "java.util.Collection.stream"), ["call X/byDefault,Mine"]);
    assert_eq!(
        uses(&scratch, "java.lang.invoke.MethodHandle.invokeExact"),
        ["call X/exact,MethodHandle"]
    );
    assert_eq!(uses(&scratch, "java.util.List.size"), ["call X/linked,LinkedList"]);
    assert_eq!(uses(&scratch, "java.lang.Iterable"), ["subtype Mine/Mine.header"]);
    assert_eq!(ask(&scratch, "refs app X.clone").status, 1);
}

const CLASS_USES: &str = "@interface Mark { Class<?> value(); }
    class T extends Exception { int count; }
    class Sub extends T {} class Leaf extends Sub { int count; }
    @Mark(T.class) class X {
        java.util.List<T> field;
        Object cast(Object value) { return (T) value; }
        void caught() { try { thrown(); } catch (T e) {} }
        int read(Sub sub, Leaf leaf) { return sub.count; }
        void thrown() throws T { throw new T(); }
        void write(Sub sub) { sub.count = 1; }
        int other(Leaf leaf) { return leaf.count; }
    }";

#[test]
fn a_class_stands_for_itself_and_its_members() {
    let scratch = compiled(CLASS_USES);
    let expected = "subtype T Leaf/Leaf.header -
subtype T Sub/Sub.header -
call T.<init>:()V Sub/new.method X.java:3
use T X/X.fields -
use T X/X.header -
use T X/cast,Object.method X.java:6
use T X/caught.method X.java:7
read T.count:I X/read,Sub,Leaf.method X.java:8
call T.<init>:()V X/thrown.method X.java:9
use T X/thrown.method X.java:9
write T.count:I X/write,Sub.method X.java:10
";
    assert_eq!(answer(&scratch, "refs app T"), expected);
    scratch.sh("jarfs cat app $(jarfs refs app T | cut -f 3)");
}

#[test]
fn the_shared_index_of_a_mount_answers_as_the_command_does() {
    use jarfs::classpath::{JdkChoice, JvmClassPath, Resolver};
    use jarfs::source::{Store, open_class_path};

    let scratch = compiled(CLASS_USES);
    let store = Store::new(Default::default(), None, 1 << 20);
    let sources = open_class_path(&store, &scratch.path("app")).unwrap();
    let mut class_path = JvmClassPath::new(&store, &sources, &[], &store.untracked()).unwrap();
    class_path.jdk =
        JdkChoice::At(crate::support::JDK.clone()).open(&store, &store.untracked()).unwrap();
    let refs = jarfs::link::ClassRefs::new(Resolver::new(class_path));
    for name in ["T", "Sub", "Leaf", "Mark", "java/util/List"] {
        let text = refs.of(name.as_bytes()).unwrap().text.replace('\t', " ");
        assert_eq!(text, answer(&scratch, &format!("refs app {name}")), "{name}");
    }
}

#[test]
fn depth_adds_each_caller_once() {
    let scratch = compiled(
        "interface Job { void work(); }
        class X implements Job {
            static void target() {}
            static void near() { target(); near(); }
            static Runnable creator() { return () -> near(); }
            public void work() { creator(); }
            static void main(Job job) { job.work(); }
        }",
    );
    let lines = [
        "call X.target:()V X/near.method X.java:4\n",
        "call X.near:()V X/lambda$creator$0.method X.java:5\ncall X.near:()V X/near.method X.java:4\n",
        "call X.lambda$creator$0:()V X/creator.method X.java:5\n",
        "call X.creator:()Ljava/lang/Runnable; X/work.method X.java:6\n",
        "may-call X.work:()V X/main,Job.method X.java:7\n",
    ];
    for depth in [1, 2, 3, 5, 60_000] {
        assert_eq!(
            answer(&scratch, &format!("refs --depth {depth} app X.target")),
            lines[..depth.min(5)].concat()
        );
    }
}

#[test]
fn depth_leaves_out_a_call_that_every_class_makes() {
    let user = |number| {
        format!("class U{number} {{ String use(Object value) {{ return value.toString(); }} }}")
    };
    let users: String = (0..=jarfs::limits::COMMON_CALL).map(user).collect();
    let scratch = compiled(&format!(
        "class X {{ String text; public String toString() {{ return text; }} }} {users}"
    ));
    let ran = ask(&scratch, "refs --depth 2 app X.text");
    assert_eq!((ran.status, ran.out.lines().count()), (0, 1));
    assert_has(&ran.err, "to see them: X.toString:()Ljava/lang/String;\n");
    assert_eq!(uses(&scratch, "X.toString").len(), jarfs::limits::COMMON_CALL + 1);
}

const WITH_LIBRARY: &str = "interface Api { void run(); }
    abstract class Base implements Api { static void gone(int x) {} }
    class Mine extends Base { public void run() {} }
    class X { void user() { Mine.gone(1); } }";

#[test]
fn a_missing_symbol_leads_to_those_who_need_it() {
    let scratch = compiled(WITH_LIBRARY);
    scratch.compile("app", "", &[("X.java", "abstract class Base { static void gone() {} }")]);
    let line = "call Base.gone:(I)V X/user.method X.java:4\n";
    assert_eq!(answer(&scratch, "refs app Base.gone"), line);
    let ran = ask(&scratch, "refs app 'Base.gone:(I)V'");
    assert_eq!((ran.status, ran.out.as_str()), (0, line));
    assert_has(&ran.err, "has no member gone:(I)V");
    scratch.sh("rm app/Base.class");
    let ran = ask(&scratch, "refs app Base");
    assert_eq!(
        ran.out,
        format!(
            "subtype Base Mine/Mine.header -\ncall Base.<init>:()V Mine/new.method X.java:3\n{line}"
        )
    );
    assert_has(&ran.err, "warning: Base: the class Base is not in");
}

#[test]
fn a_missing_supertype_gets_one_warning_where_it_matters() {
    let scratch = compiled(WITH_LIBRARY);
    scratch.sh("mkdir lib; mv app/Base.class lib");
    let ran = ask(&scratch, "refs app Api.run Api");
    assert_eq!((ran.status, ran.err.lines().count()), (1, 1));
    assert_has(
        &ran.err,
        "may be incomplete: supertypes are missing, which --class-path can add: Base\n",
    );
    assert_has(&ask(&scratch, "refs app Api.run").err, "can add: Base\n");
    assert_eq!(ask(&scratch, "refs app X.user").err, "");
    assert_eq!(
        answer(&scratch, "refs --cp lib app Api | cut -f 1,3"),
        "subtype Mine/Mine.header\noverride Mine/run.method\n"
    );
}

#[test]
fn hidden_copies_are_searched_and_a_bad_class_hides_no_other() {
    let scratch = Scratch::new();
    scratch.sh("mkdir -p boot/BOOT-INF/lib; cp demo.jar boot/BOOT-INF/lib/a.jar; cp demo.jar boot/BOOT-INF/lib/b.jar
        unzip -q demo.jar -d boot/BOOT-INF/classes; jar -cf app.jar -C boot .");
    let paths = "BOOT-INF/classes/demo/Flow/grid,int.method\nBOOT-INF/lib/a/demo/Flow/grid,int.method\nBOOT-INF/lib/b/demo/Flow/grid,int.method\n";
    assert_eq!(answer(&scratch, "refs app.jar java.lang.System.arraycopy | cut -f 3"), paths);
    scratch.write(
        "bad.jar",
        zip(&[
            stored("Cut.class", &scratch.demo_class("demo/Flow")[..99]),
            stored("Text.class", "text"),
        ]),
    );
    let ran = ask(&scratch, "refs bad.jar:demo.jar java.lang.System.arraycopy");
    assert_eq!((ran.status, ran.out.lines().count()), (2, 1));
    assert_eq!(ran.err, "jarfs: bad/Cut.class: at byte 99: the bytes end too early\n");
    scratch.write("first/demo/shapes/Shape.class", &scratch.demo_class("demo/shapes/Shape")[..99]);
    let ran = ask(&scratch, "refs first:demo.jar demo.shapes.Shape.area");
    assert_eq!(ran.status, 2);
    assert_has(&ran.out, "call demo.shapes.Shape.area:()D demo/demo/Main/main,String+.method");
}

/// A jar in which `C0`, `C1` and so on each extend the next, and call their own missing `m`.
fn chain(length: usize, last_superclass: &str) -> Vec<u8> {
    let entry = |number: usize| {
        let superclass = if number + 1 == length {
            last_superclass.to_owned()
        } else {
            format!("C{}", number + 1)
        };
        let mut class = ClassFile::extending(&format!("C{number}"), &superclass);
        let called = class.method_ref(&format!("C{number}"), "m", "()V");
        class.add_code("user", &[&[0xb8], &u2s(&[called])[..], &[RETURN]].concat(), &[]);
        stored(format!("C{number}.class"), class.bytes())
    };
    zip(&Vec::from_iter((0..length).map(entry)))
}

#[test]
fn cyclic_and_very_deep_hierarchies_end_quickly() {
    let (scratch, start) = (Scratch::new(), Instant::now());
    scratch.write("cycle.jar", chain(3, "C0"));
    let ran = ask(&scratch, "refs cycle.jar C0 C0.m");
    assert_eq!((ran.status, ran.out.matches("subtype").count()), (0, 3));
    assert_has(&ran.err, "may be incomplete: C0: it is its own supertype");
    scratch.write("deep.jar", chain(5000, "java/lang/Object"));
    let ran = ask(&scratch, "refs deep.jar C4999");
    assert_eq!((ran.status, ran.err.lines().count()), (2, 1));
    assert_has(&ran.out, "subtype C4999 C4000/C4000.header");
    assert_has(&ran.err, "the number of its supertypes is past the limit of 1024");
    assert!(start.elapsed() < Duration::from_secs(30));
}

#[test]
fn the_path_of_a_use_in_a_multi_release_jar_is_the_one_that_cat_reads() {
    let scratch = Scratch::new();
    scratch.compile("base", "", &[("A.java", "package p; class A { void m() {} }")]);
    let newer = "package p; class A { void m() { System.exit(1); } }";
    scratch.compile("newer", "", &[("A.java", newer)]);
    scratch.sh("mkdir lib; jar -c -f lib/a.jar -C base . --release 17 -C newer .
        jar -c -f b.jar -C base .; mkdir WEB-INF; cp -r lib WEB-INF
        jar -c -f app.war WEB-INF");
    for (source, path) in [
        ("lib/a.jar", "META-INF/versions/17/p/A/m.method"),
        ("--release 17 lib/a.jar", "p/A/m.method"),
        ("lib", "a/META-INF/versions/17/p/A/m.method"),
        ("lib/a.jar:b.jar", "a/META-INF/versions/17/p/A/m.method"),
        ("app.war", "WEB-INF/lib/a/META-INF/versions/17/p/A/m.method"),
    ] {
        let found = answer(&scratch, &format!("refs {source} java.lang.System.exit | cut -f 3"));
        assert_eq!(found.trim_end(), path);
        assert_has(&scratch.sh(&format!("jarfs cat {source} {path}")), "System.exit");
    }
}
