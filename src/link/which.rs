//! Which roots have a class, and which copy wins.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashSet;

use super::{Answer, Meaning, Symbol};
use crate::classfile::mutf8;
use crate::classpath::{
    ClassCopy, JvmClassPath, Origin, Resolver, decode_bounded, model_of, read_class,
};
use crate::error::{Context, Result};
use crate::escape::one_line;
use crate::listing::{self, Style, spell_class};
use crate::parallel::map_on_own_threads;
use crate::transform::lambdas::Renames;
use crate::transform::normalize;

/// The copies of the classes that the symbols stand for, or that declare them. With no symbol, it
/// is those of every class that is in more than one root.
pub fn which(resolver: &Resolver, symbols: &[Symbol]) -> Result<Answer> {
    let (class_path, mut answer) = (&resolver.class_path, Answer::default());
    let mut names =
        if symbols.is_empty() { all_names(class_path, &mut answer)? } else { Vec::new() };
    for symbol in symbols {
        match names_for(symbol, resolver, &mut answer) {
            Ok(found) => names.extend(found),
            Err(error) => answer.faults.extend([error.to_string()]),
        }
    }
    let (mut seen, mut classes) = (HashSet::default(), Vec::new());
    for name in &names {
        let copies = shown_copies(class_path, name)?;
        if (copies.len() > 1 || !symbols.is_empty()) && seen.insert(name) {
            classes.push((name, copies));
        }
    }
    let verdicts =
        map_on_own_threads(classes.iter(), |(name, copies)| verdicts(class_path, name, copies))?;
    let mut wildcards = BTreeSet::new();
    for ((name, copies), (verdicts, faults)) in classes.iter().zip(verdicts) {
        for (copy, verdict) in copies.iter().zip(&verdicts) {
            answer.add_line(&[&spell_class(name), &one_line(&root_name(copy)), verdict]);
        }
        answer.faults.extend(faults);
        wildcards.extend(deciding_wildcard(copies).filter(|_| verdicts[0] == "wins"));
    }
    answer.warnings.extend(wildcards.iter().map(|wildcard| {
        let cause = "Java leaves the order of these jars open, so another copy may win; here they are sorted by name";
        format!("{}: {cause}", wildcard.display())
    }));
    answer.faults.extend(class_path.damaged_roots());
    Ok(answer)
}

fn all_names(class_path: &JvmClassPath, answer: &mut Answer) -> Result<Vec<Vec<u8>>> {
    let mut names = Vec::new();
    for root in class_path.roots()?.iter().filter(|root| root.origin != Origin::Library) {
        let contents = class_path.contents(root)?;
        let paths = contents.classes.iter().filter_map(|class| root.class_name(class));
        names.extend(paths.map(|path| mutf8::encode(&path)));
        answer.faults.extend(contents.faults.iter().cloned());
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}

/// A class is found by its file, so that one which is broken, or never loads, has its lines too.
fn names_for(symbol: &Symbol, resolver: &Resolver, answer: &mut Answer) -> Result<Vec<Vec<u8>>> {
    for reading in symbol.readings.iter().take_while(|reading| reading.member.is_none()) {
        if !resolver.class_path.copies(&reading.class)?.is_empty() {
            return Ok(vec![reading.class.clone()]);
        }
    }
    Ok(match symbol.resolve(resolver)? {
        Meaning::Class(class) => vec![class.name().to_vec()],
        Meaning::Members(_, members) => {
            members.iter().map(|member| member.class.name().to_vec()).collect()
        }
        Meaning::Unknown(message) => {
            answer.unknown.push(message);
            Vec::new()
        }
    })
}

/// A library is not searched, so like the JDK it shows only where it wins.
fn shown_copies(class_path: &JvmClassPath, name: &[u8]) -> Result<Vec<ClassCopy>> {
    let copies = class_path.copies(name)?.into_iter().enumerate();
    let shown =
        copies.filter(|(position, copy)| *position == 0 || copy.root.origin != Origin::Library);
    Ok(shown.map(|(_, copy)| copy).collect())
}

fn root_name(copy: &ClassCopy) -> String {
    // Before Java 9 the JDK is made of jars.
    let jar = || Some(copy.file.archive_paths()?[0].file_stem()?.to_string_lossy().into_owned());
    let module = || copy.root.module().map(|module| module.name.clone()).or_else(jar);
    match copy.root.origin {
        Origin::Jdk => format!("jdk:{}", module().unwrap_or_default()),
        _ => copy.root.name(),
    }
}

/// The verdict on each copy, and the faults. A copy that cannot be read is the same as no other.
fn verdicts(
    class_path: &JvmClassPath,
    name: &[u8],
    copies: &[ClassCopy],
) -> (Vec<&'static str>, Vec<String>) {
    let (mut faults, mut winner_text) = (Vec::new(), None);
    let has_winner = class_path.find(name).is_ok_and(|winner| winner.is_some());
    let mut text_of = |copy: &ClassCopy| {
        let text = diff_view(class_path, copy).context(spell_class(name)).context(root_name(copy));
        text.map_err(|error| faults.push(error.to_string())).ok()
    };
    let verdicts = copies.iter().enumerate().map(|(position, copy)| match position {
        0 if has_winner => {
            winner_text = text_of(copy);
            "wins"
        }
        _ if class_path.is_left_to_jdk(name) => "never",
        _ if text_of(copy).is_some_and(|text| Some(text) == winner_text) => "same",
        _ => "differs",
    });
    (verdicts.collect(), faults)
}

fn diff_view(class_path: &JvmClassPath, copy: &ClassCopy) -> Result<Vec<u8>> {
    let mut class = decode_bounded(&read_class(&copy.file)?.bytes)?;
    normalize(&mut class, |enclosing_class| {
        let copies = class_path.copies(enclosing_class).ok()?;
        let beside = copies.iter().find(|other| std::sync::Arc::ptr_eq(&other.root, &copy.root));
        model_of(&beside.or(copies.first())?.file, None)
            .ok()?
            .found()
            .map(|class| Renames::of(&class))
    });
    let mut text = Vec::new();
    listing::render(&class, Style { diff: true, whole: true, ..Style::default() }, &mut text)?;
    Ok(text)
}

/// The `lib/*` that has both the winner and another jar with a copy.
fn deciding_wildcard(copies: &[ClassCopy]) -> Option<&Path> {
    let (winner, hidden) = copies.split_first()?;
    let wildcard = winner.root.source.wildcard()?;
    let is_rival = |copy: &ClassCopy| {
        copy.root.source.wildcard() == Some(wildcard)
            && copy.root.source.path() != winner.root.source.path()
    };
    hidden.iter().any(is_rival).then_some(wildcard)
}
