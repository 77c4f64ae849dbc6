//! The resolver and `refs` against the JVM, over `java.base` and Guava.

use std::collections::{BTreeSet, HashSet};

use jarfs::classfile::Class;
use jarfs::classfile::flags::{ACC_ABSTRACT, ACC_NATIVE};
use jarfs::classfile::references::{MemberReference, Reference};
use jarfs::classpath::{JdkChoice, JvmClassPath, Resolver, class_with_members_of};
use jarfs::source::host::HostOptions;
use jarfs::source::{Source, Store};

use crate::support::zip_file::entries;
use crate::support::{JDK, Scratch};

const GUAVA: &str = "/usr/share/java/guava.jar";

fn classes() -> Vec<Class> {
    let files = [JDK.join("jmods/java.base.jmod"), GUAVA.into()]
        .into_iter()
        .flat_map(|path| entries(&path));
    let classes =
        files.filter(|(path, _)| path.ends_with(".class") && !path.ends_with("-info.class"));
    classes.map(|(_, bytes)| Class::decode(&bytes).unwrap()).collect()
}

fn text(name: &[u8]) -> &str {
    str::from_utf8(name).unwrap()
}

#[test]
fn every_member_reference_resolves_to_what_the_jvm_finds() {
    let (scratch, classes, mut references) = (Scratch::new(), classes(), HashSet::new());
    for class in &classes {
        let add = |_, reference| match reference {
            Reference::Member(member) => references.extend([member]),
            Reference::Class { .. } => {}
        };
        class.for_each_reference(add).unwrap();
    }
    let line = |MemberReference { kind, owner, name, descriptor, .. }: &MemberReference| {
        format!("{} {} {} {}\n", kind.number(), text(owner), text(name), text(descriptor))
    };
    scratch.write("references", references.iter().map(line).collect::<String>());
    let opens = "--add-opens java.base/java.lang.invoke=ALL-UNNAMED";
    let judged = scratch
        .sh(&format!("java {opens} -cp {GUAVA} $PROJECT/tests/fixtures/Resolve.java references"));

    let store = Store::new(HostOptions::default(), None, 1 << 20);
    let (guava, observer) = (Source::open(&store, GUAVA.as_ref()).unwrap(), store.untracked());
    let mut class_path = JvmClassPath::new(&store, &[guava], &[], &observer).unwrap();
    class_path.jdk = JdkChoice::At(JDK.clone()).open(&store, &observer).unwrap();
    let resolver = Resolver::new(class_path);
    let (mut compared, mut inherited, mut wrong) = (0, 0, Vec::new());
    for (reference, verdict) in references.iter().zip(judged.lines()) {
        let MemberReference { kind, owner, name, descriptor, .. } = *reference;
        let find = if kind.is_field_access() { Resolver::field } else { Resolver::method };
        let owner = resolver.class(class_with_members_of(owner));
        let ours = owner.and_then(|owner| find(&resolver, &owner, name, descriptor));
        // jlink has replaced a few classes of the jmod, whose members are then gone.
        assert_eq!(ours.is_err(), verdict == "missing", "{}", line(reference));
        let Ok(ours) = ours else { continue };
        let Some((class, kind)) = verdict.split_once(' ') else {
            // Reflection has nothing for a signature-polymorphic call, and hides some fields.
            assert!(ours.is(ACC_NATIVE) || ours.is_field(), "{}", line(reference));
            continue;
        };
        compared += 1;
        inherited += usize::from(class != text(reference.owner));
        let is_among_abstract =
            kind == "abstract" && ours.is(ACC_ABSTRACT) && ours.class.is_interface() && {
                let theirs = resolver.class(class.as_bytes()).unwrap();
                theirs.is_interface() && ours.class.name() != reference.owner
            };
        // A handle skips an interface's own `equals`, and the JVM adds methods to its events.
        let is_the_jvms_doing = class == "java/lang/Object"
            && ours.class.name() == reference.owner
            && ours.class.is_interface()
            || ours.class.name() == b"jdk/internal/event/Event";
        if text(ours.class.name()) != class && !is_among_abstract && !is_the_jvms_doing {
            wrong.push(format!("{} in {class}, not {}", line(reference), text(ours.class.name())));
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(compared > 50_000 && inherited > 5_000, "{compared} compared, {inherited} inherited");
}

#[test]
fn the_subtypes_of_100_classes_are_those_that_reflection_gives() {
    let (scratch, classes) = (Scratch::new(), classes());
    let dotted = |name: &[u8]| text(name).replace('/', ".");
    let all: BTreeSet<_> = classes.iter().map(|class| dotted(class.name())).collect();
    // Most classes have no subtypes, so the choice is among the classes that some class extends.
    let supertypes = classes.iter().flat_map(|class| {
        let indices = class.interfaces.iter().map(|index| index.0).chain([class.super_class.0]);
        indices.map(|index| dotted(class.pool.name(index)))
    });
    let mut chosen = Vec::from_iter(&supertypes.collect() & &all);
    chosen.sort_by_key(|name| crc32fast::hash(name.as_bytes()));
    scratch.write("chosen", chosen[..100].join("\n"));
    scratch.write("all", Vec::from_iter(all).join("\n"));
    let theirs = scratch
        .sh(&format!("java -cp {GUAVA} $PROJECT/tests/fixtures/Subtypes.java chosen all | sort"));
    let ours = scratch.sh(&format!(
        r#"jarfs refs $JDK/jmods/java.base.jmod:{GUAVA} $(cat chosen) | grep ^subtype | cut -f 2,3 |
            sed -E 's,\t[^/]*/(.*)/[^/]*$, \1,; s,/,.,g' | sort"#
    ));
    assert!(theirs.lines().count() > 500);
    assert_eq!(ours, theirs);
}
