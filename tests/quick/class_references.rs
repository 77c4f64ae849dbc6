//! The references of a class, and the sites that they are given.

use std::collections::BTreeSet;

use jarfs::classfile::Class;
use jarfs::classfile::attribute::Attributes;
use jarfs::classfile::pool::Constant;
use jarfs::classfile::references::{Reference, Site};
use jarfs::transform::{Strip, strip};

use crate::support::class_file::{ClassFile, PUBLIC_STATIC, RETURN, load, table, u2s};
use crate::support::models::classes_of_module;
use crate::support::{Scratch, assert_has};

fn text(bytes: &[u8]) -> String {
    bytes.escape_ascii().to_string()
}

/// Each reference on a line, after its site and its source line.
fn spelled(class: &Class) -> String {
    let mut lines = String::new();
    let each = |site, reference| {
        let site = match site {
            Site::Header => "header".into(),
            Site::Field(position) => text(class.pool.utf8(class.fields[position].name)),
            Site::Attribute(position) => text(class.pool.utf8(class.attributes[position].name)),
            Site::Method { position, offset } => {
                let method = &class.methods[position];
                let line = offset.and_then(|offset| method.attributes.code()?.line_at(offset));
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                text(class.pool.utf8(method.name)) + &line
            }
        };
        lines += &match reference {
            Reference::Class { name, usage } => format!("\n{site} {usage:?} {}\n", text(&name)),
            Reference::Member(member) => format!(
                "\n{site} {:?}{}{} {}.{}\n",
                member.kind,
                if member.is_handle { " handle" } else { "" },
                if member.is_interface { " interface" } else { "" },
                text(member.owner),
                text(member.name),
            ),
        };
    };
    class.for_each_reference(each).unwrap();
    lines
}

#[test]
fn every_class_and_member_in_the_pools_of_java_base_is_reached() {
    let mut total = 0;
    for mut class in classes_of_module("java.base") {
        // This drops the entries that nothing uses, which javac adds for inlined constants.
        strip(&mut class, Strip { lines: true, locals: false });
        let (mut classes, mut members) = (BTreeSet::from([class.name().to_vec()]), BTreeSet::new());
        let each = |_, reference| match reference {
            Reference::Class { name, .. } => _ = classes.insert(name.into_owned()),
            Reference::Member(member) => {
                classes.insert(member.owner.to_vec());
                members.insert((member.owner, (member.name, member.descriptor)));
            }
        };
        class.for_each_reference(each).unwrap();
        let pool = &class.pool;
        let in_pool = pool.constants.iter().filter_map(Constant::member);
        let in_pool =
            in_pool.map(|entry| (pool.name(entry.class), pool.name_and_type(entry.name_and_type)));
        assert!(members == in_pool.collect(), "{}", text(class.name()));
        for constant in &pool.constants {
            let Constant::Class { name } = *constant else { continue };
            let name = text(pool.utf8(name));
            let element = match name.trim_start_matches('[') {
                plain if plain == name => Some(plain),
                element => element.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')),
            };
            assert!(element.is_none_or(|name| classes.contains(name.as_bytes())), "{name}");
        }
        total += members.len();
    }
    assert!(total > 100_000);
}

const SOURCE: &str = "package p; import java.lang.annotation.*; import java.util.*;
    @Note(kind = ElementType.TYPE, types = {Short[].class, int.class}, inner = @Deprecated)
    public sealed class A<T extends Number> extends Random implements Comparable<Byte> {
        A<Long>.Inner<? super Float>[] field;
        public int compareTo(@Note Byte other) { return 0; }
        <E extends Error> Object f(Object value, Thread[] threads) throws Exception {
            try { value = new Date(); }
            catch (IllegalStateException caught) { value = (@Mark UUID[]) value; }
            if (value instanceof Locale) { value = new Timer[1][1]; }
            Set<Currency> local = Set.of();
            field = null; threads.clone();
            java.util.function.Function<String, Object> make = Scanner::new;
            return BitSet.class;
        }
        final class Inner<U> extends A<T> { Object local = new Object() {}; }
    }
    record R(List<Double> all) {}
    @Target(ElementType.TYPE_USE) @interface Mark {}
    @interface Note { ElementType kind() default ElementType.FIELD; Class<?>[] types() default {};
        Deprecated inner() default @Deprecated; }";

#[test]
fn each_reference_has_its_usage_and_its_site() {
    let scratch = Scratch::new();
    let module = "module m { uses Runnable; provides java.util.Random with p.A; }";
    scratch.compile("out", "-g", &[("p/A.java", SOURCE), ("module-info.java", module)]);
    let classes = scratch.files("out").into_values().map(|bytes| Class::decode(&bytes).unwrap());
    let found: String = classes.map(|class| spelled(&class)).collect();
    for line in [
        "header Superclass java/util/Random",
        "header Interface java/lang/Comparable",
        "header Signature java/lang/Number",
        "header Signature java/lang/Byte",
        "header Annotation p/Note",
        "header Annotation java/lang/Deprecated",
        "header AnnotationValue java/lang/annotation/ElementType",
        "header AnnotationValue java/lang/Short",
        "field Descriptor p/A$Inner",
        "field Signature p/A$Inner",
        "field Signature java/lang/Long",
        "field Signature java/lang/Float",
        "compareTo Annotation p/Note",
        "f Descriptor java/lang/Thread",
        "f Signature java/lang/Error",
        "f Throws java/lang/Exception",
        "f:7 New java/util/Date",
        "f:7 InvokeSpecial java/util/Date.<init>",
        "f:8 Catch java/lang/IllegalStateException",
        "f:8 Frame java/lang/IllegalStateException",
        "f:8 CheckCast java/util/UUID",
        "f:8 Annotation p/Mark",
        "f:9 InstanceOf java/util/Locale",
        "f:9 NewArray java/util/Timer",
        "f:10 InvokeStatic interface java/util/Set.of",
        "f:10 UsedDescriptor java/util/Set",
        "f:11 LocalVariable java/util/Currency",
        "f:11 PutField p/A.field",
        "f:11 InvokeVirtual [Ljava/lang/Thread;.clone",
        "f:11 ArrayOwner java/lang/Thread",
        "f:12 MethodType java/util/function/Function",
        "f:12 MethodType java/lang/String",
        "f:12 InvokeStatic handle java/lang/invoke/LambdaMetafactory.metafactory",
        "f:12 NewInvokeSpecial handle java/util/Scanner.<init>",
        "f:13 Constant java/util/BitSet",
        "kind AnnotationValue java/lang/annotation/ElementType",
        "Record Descriptor java/util/List",
        "Record Signature java/lang/Double",
        "PermittedSubclasses PermittedSubclass p/A$Inner",
        "NestMembers NestMember p/A$Inner",
        "NestHost NestHost p/A",
        "InnerClasses InnerClassRow p/A$Inner",
        "EnclosingMethod EnclosingClass p/A$Inner",
        "Module ModuleUses java/lang/Runnable",
        "Module ModuleProvides java/util/Random",
        "Module ModuleProvider p/A",
    ] {
        assert_has(&found, &format!("\n{line}\n"));
    }
    assert!(!found.contains(" I\n") && !found.contains(";\n"), "{found}");
}

/// A ring of dynamic constants that each take the next twice, and a method that loads some.
fn class_with_ring(size: u16, loaded: impl Iterator<Item = u16>) -> Class {
    let mut class = ClassFile::new("A");
    let arguments: Vec<_> = (1..=size).map(|next| vec![next % size; 2]).collect();
    let first = class.dynamic_constants(&arguments);
    class.add_code("f", &Vec::from_iter(loaded.flat_map(|position| load(first + position))), &[]);
    Class::decode(&class.bytes()).unwrap()
}

#[test]
fn a_shared_bootstrap_method_counts_at_each_instruction_whatever_its_nesting() {
    let class = class_with_ring(30_000, std::iter::repeat_n(0, 20_000));
    let mut offsets = Vec::new();
    let each = |site, reference| {
        if let (Site::Method { offset, .. }, Reference::Member(member)) = (site, reference) {
            assert_eq!(member.name, b"strap");
            offsets.extend(offset);
        }
    };
    class.for_each_reference(each).unwrap();
    assert!(offsets.into_iter().eq((0..60_000).step_by(3)));
}

#[test]
fn references_that_would_take_quadratic_time_are_refused() {
    let error = class_with_ring(30_000, 0..20_000).for_each_reference(|_, _| ()).unwrap_err();
    assert!(error.is_limit());
}

#[test]
fn the_line_of_an_offset_is_that_of_a_stack_trace() {
    const THROW_NULL: [u8; 2] = [0x01, 0xbf];
    let scratch = Scratch::new();
    // The `athrow` is at offset 2.
    for rows in [[[2, 7], [2, 8], [0, 9]], [[3, 6], [1, 7], [1, 8]]] {
        let mut class = ClassFile::new("A");
        let lines = class.attribute("LineNumberTable", &table(&rows.map(|row| u2s(&row))));
        let code = class.code(&[&[0], &THROW_NULL[..], &[RETURN]].concat(), &[lines]);
        class.add_method(PUBLIC_STATIC, "main", "([Ljava/lang/String;)V", &[code]);
        let file_name = u2s(&[class.utf8("A.java")]);
        class.add_attribute("SourceFile", &file_name);
        scratch.write("A.class", class.bytes());
        let class = Class::decode(&class.bytes()).unwrap();
        let line = class.methods[0].attributes.code().unwrap().line_at(2).unwrap();
        assert_has(&scratch.run("java -cp . A").err, &format!("(A.java:{line})"));
    }
}
