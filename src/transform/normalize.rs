//! The normal form of the diff view: equal behaviour gives an equal model, as far as is provable.
//!
//! The result is only for listing. It has no frames, so the JVM would not verify it.

use super::lambdas::{self, Renames};
use super::{Strip, calls, parameters};
use crate::classfile::Class;
use crate::classfile::annotation::{Annotation, ElementValue, Target};
use crate::classfile::attribute::{Attribute, Attributes, Body};
use crate::classfile::module::Module;
use crate::classfile::pool::{Index, Kinds, Pool};

/// Since 1.8, Kotlin copies `SourceDebugExtension` into this annotation.
const KOTLIN_LINE_MAP: &[u8] = b"Lkotlin/jvm/internal/SourceDebugExtension;";

/// `lambdas_of` gives the renamed lambdas of another class, by its internal name.
pub fn normalize(class: &mut Class, lambdas_of: impl FnOnce(&[u8]) -> Option<Renames>) {
    calls::unify(class);
    lambdas::rename(class, lambdas_of);
    parameters::drop_implied(class);
    let name = class.name().to_vec();
    class.for_each_attribute_table(|pool, table| {
        table.retain_mut(|attribute| trim(pool, &name, attribute));
        renumber_thrown(pool, table);
        table.iter_mut().for_each(|attribute| sort(pool, &mut attribute.body));
    });
    sort_generic_throws(class);
    let pool = &class.pool;
    class.methods.sort_by_key(|method| (pool.utf8(method.name), pool.utf8(method.descriptor)));
}

/// Trims an attribute of the class `this`, and tells whether anything of it is left.
fn trim(pool: &Pool, this: &[u8], attribute: &mut Attribute) -> bool {
    match &mut attribute.body {
        Body::StackMapTable(_)
        | Body::StackMap(_)
        | Body::SourceFile(_)
        | Body::SourceDebugExtension(_)
        | Body::CompilationID(_)
        | Body::SourceID(_)
        | Body::ModuleHashes(_) => false,
        Body::InnerClasses(rows) => {
            rows.retain(|row| {
                pool.name(row.inner_class) == this || pool.name(row.outer_class) == this
            });
            !rows.is_empty()
        }
        Body::RuntimeInvisibleAnnotations(all) => {
            all.retain(|annotation| pool.utf8(annotation.descriptor) != KOTLIN_LINE_MAP);
            !all.is_empty()
        }
        Body::Module(module) => {
            module.requires.iter_mut().for_each(|requires| requires.version = Index(0));
            true
        }
        _ => !Strip { lines: true, locals: true }.drops(pool.utf8(attribute.name)),
    }
}

/// A type annotation names a thrown type by its position, which sorting is about to change.
fn renumber_thrown(pool: &Pool, table: &mut [Attribute]) {
    let Some(thrown) = table.exceptions().filter(|thrown| thrown.len() > 1) else { return };
    let mut order: Vec<_> = (0..thrown.len()).collect();
    order.sort_by_key(|&position| pool.name(thrown[position]));
    let mut renumbered = vec![0; order.len()];
    order.into_iter().zip(0..).for_each(|(old, new)| renumbered[old] = new);
    for attribute in table {
        if let Body::RuntimeVisibleTypeAnnotations(all)
        | Body::RuntimeInvisibleTypeAnnotations(all) = &mut attribute.body
        {
            for annotation in all {
                if let Target::Throws { exception } = &mut annotation.target {
                    *exception =
                        renumbered.get(usize::from(*exception)).copied().unwrap_or(*exception);
                }
            }
        }
    }
}

fn sort(pool: &Pool, body: &mut Body) {
    match body {
        Body::Exceptions(classes)
        | Body::NestMembers(classes)
        | Body::PermittedSubclasses(classes) => {
            sort_by_name(pool, classes);
        }
        Body::ModulePackages(packages) => sort_by_name(pool, packages),
        Body::LoadableDescriptors(all) => all.sort_by_key(|&descriptor| pool.utf8(descriptor)),
        Body::InnerClasses(rows) => rows.sort_by_key(|row| pool.name(row.inner_class)),
        Body::Module(module) => sort_directives(pool, module),
        Body::RuntimeVisibleAnnotations(all) | Body::RuntimeInvisibleAnnotations(all) => {
            all.iter_mut().for_each(|annotation| sort_elements(pool, annotation));
        }
        Body::RuntimeVisibleParameterAnnotations(all)
        | Body::RuntimeInvisibleParameterAnnotations(all) => {
            all.iter_mut().flatten().for_each(|annotation| sort_elements(pool, annotation));
        }
        Body::RuntimeVisibleTypeAnnotations(all) | Body::RuntimeInvisibleTypeAnnotations(all) => {
            all.iter_mut().for_each(|typed| sort_elements(pool, &mut typed.annotation));
        }
        Body::AnnotationDefault(value) => sort_within(pool, value),
        _ => {}
    }
}

fn sort_by_name<const KINDS: Kinds>(pool: &Pool, entries: &mut [Index<KINDS>]) {
    entries.sort_by_key(|&entry| pool.name(entry));
}

fn sort_directives(pool: &Pool, module: &mut Module) {
    module.requires.sort_by_key(|requires| pool.name(requires.module));
    for directives in [&mut module.exports, &mut module.opens] {
        directives.sort_by_key(|directive| pool.name(directive.package));
        directives.iter_mut().for_each(|directive| sort_by_name(pool, &mut directive.to));
    }
    sort_by_name(pool, &mut module.uses);
    module.provides.sort_by_key(|provides| pool.name(provides.service));
}

fn sort_elements(pool: &Pool, annotation: &mut Annotation) {
    annotation.elements.sort_by_key(|element| pool.utf8(element.name));
    annotation.elements.iter_mut().for_each(|element| sort_within(pool, &mut element.value));
}

fn sort_within(pool: &Pool, value: &mut ElementValue) {
    match value {
        ElementValue::Annotation { annotation } => sort_elements(pool, &mut annotation.0),
        ElementValue::Array { values } => {
            values.0.iter_mut().for_each(|value| sort_within(pool, value))
        }
        _ => {}
    }
}

/// A method that throws a type variable repeats its whole `throws` in its signature, after `^`s.
fn sort_generic_throws(class: &mut Class) {
    // Two variables can have one erasure, and then only their order says which is annotated.
    let methods = class.methods.iter_mut().filter(|method| !annotates_thrown(&method.attributes));
    for attribute in methods.flat_map(|method| &mut method.attributes) {
        if let Body::Signature(signature) = &mut attribute.body {
            let mut parts: Vec<_> =
                class.pool.utf8(*signature).split(|&byte| byte == b'^').collect();
            if !parts[1..].is_sorted()
                && parts.iter().all(|part| part.ends_with(b";") || part.contains(&b')'))
            {
                parts[1..].sort_unstable();
                let sorted = parts.join(&b'^');
                *signature = class.pool.add_utf8(&sorted).unwrap_or(*signature);
            }
        }
    }
}

fn annotates_thrown(table: &[Attribute]) -> bool {
    table.iter().any(|attribute| match &attribute.body {
        Body::RuntimeVisibleTypeAnnotations(all) | Body::RuntimeInvisibleTypeAnnotations(all) => {
            all.iter().any(|typed| matches!(typed.target, Target::Throws { .. }))
        }
        _ => false,
    })
}
