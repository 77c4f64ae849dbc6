//! `jarfs check`: what will fail to link in the classes of the sources.

mod baseline;
mod class;
mod interface_calls;
mod lambdas;
mod subtypes;
mod verification;

use std::collections::{BTreeMap, HashSet};

use super::rules::{Fault, LinkageError, Linker};
use super::source_classes::{SourceClass, SourceClasses};
use super::{Answer, Place, PlaceNames};
use crate::classfile::{Class, mutf8};
use crate::classpath::{Resolver, decode_bounded, is_class, read_class};
use crate::error::{Error, Result, catch_panic};
use crate::escape::one_line;
use crate::listing::spell_class;
use crate::parallel::map_on_own_threads;
pub use baseline::Baseline;
use class::ClassCheck;
use subtypes::Subtypes;

/// What became of one class file.
enum Checked {
    /// The JVM loads another copy, or the file is no class.
    Skipped,
    /// The file's path does not fit the class in it, so the JVM never finds the class.
    Misplaced(String),
    /// `repetition` is the resolver's message for the same fault. Each user of the class reports that
    /// too, and it is dropped.
    Unreadable {
        message: String,
        repetition: Option<String>,
    },
    Class {
        lines: Vec<[String; 4]>,
        troubles: Vec<String>,
    },
}

/// The errors in one class, sorted by their places, names and symbols.
type Found = BTreeMap<(Place, &'static str, String), LinkageError>;

struct Checker<'a> {
    linker: Linker<'a>,
    subtypes: Subtypes,
    baseline: &'a Baseline,
}

/// Checks each class of the sources that wins, and leaves out what the baseline has.
pub fn check(resolver: &Resolver, baseline: &Baseline) -> Result<Answer> {
    let checker =
        Checker { linker: Linker::new(resolver)?, subtypes: Subtypes::default(), baseline };
    let mut answer = Answer::default();
    let classes = SourceClasses::list(resolver, &mut answer)?;
    let (mut checked_count, mut misplaced, mut repetitions) = (0, Vec::new(), HashSet::new());
    for checked in map_on_own_threads(classes.iter(), |class| checker.check(&class))? {
        match checked {
            Checked::Skipped => {}
            Checked::Misplaced(message) => misplaced.push(message),
            Checked::Unreadable { message, repetition } => {
                answer.faults.insert(message);
                repetitions.extend(repetition);
            }
            Checked::Class { lines, troubles } => {
                checked_count += 1;
                lines.iter().for_each(|line| answer.add_line(&line.each_ref().map(String::as_str)));
                answer.faults.extend(troubles);
            }
        }
    }
    answer.faults.retain(|fault| !repetitions.contains(fault));
    if let [first, others @ ..] = &misplaced[..] {
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", nor are {} more like it", others.len())
        };
        answer
            .warnings
            .push(format!("{first}, so the JVM does not find it, and it is not checked{more}"));
    }
    if checked_count == 0 && answer.faults.is_empty() {
        answer.faults.insert("the sources have no class that the JVM would load".to_owned());
    }
    Ok(answer)
}

impl Checker<'_> {
    fn check(&self, source: &SourceClass) -> Checked {
        catch_panic(|| self.try_check(source)).unwrap_or_else(|error| {
            let failure = self.linker.resolver.class(&mutf8::encode(&source.name)).err();
            Checked::Unreadable {
                message: error.with_context(source.located.path()).to_string(),
                repetition: failure.map(|failure| failure.to_string()),
            }
        })
    }

    fn try_check(&self, source: &SourceClass) -> Result<Checked> {
        let (resolver, name) = (self.linker.resolver, mutf8::encode(&source.name));
        if !resolver.class_path.find(&name)?.is_some_and(|winner| winner.is_same(&source.copy)) {
            return Ok(Checked::Skipped);
        }
        let content = read_class(&source.copy.file)?;
        let class = match decode_bounded(&content.bytes) {
            Err(_) if !is_class(&source.copy.file)? => return Ok(Checked::Skipped),
            decoded => decoded?,
        };
        if class.name() != name {
            let (path, holds) = (source.located.path(), spell_class(class.name()));
            return Ok(Checked::Misplaced(format!("{path} holds the class {holds}")));
        }
        if let Some(cause) = content.crc_mismatch {
            return Err(Error::invalid(cause));
        }
        let declared = resolver.declare(&source.copy, &class);
        let faults = ClassCheck::run(&self.linker, &self.subtypes, &class, &declared)?;
        let mut troubles = Vec::from_iter(
            class
                .has_malformed_part()
                .then(|| format!("{}: a part of it does not decode", source.located.path())),
        );
        let mut found = Found::new();
        for (site, fault) in faults {
            match fault {
                Fault::Throws { error, subject, .. } => {
                    found.insert(
                        (Place::of(&class, site), error.name(), subject.to_string()),
                        error,
                    );
                }
                Fault::Trouble(message) => troubles.push(message.to_string()),
            }
        }
        Ok(Checked::Class { lines: self.lines(source, &class, found), troubles })
    }

    fn lines(&self, source: &SourceClass, class: &Class, found: Found) -> Vec<[String; 4]> {
        if found.is_empty() {
            return Vec::new();
        }
        let names = PlaceNames::new(source.located, class);
        let root = one_line(&source.copy.root.location.path);
        let (mut lines, mut missing) = (Vec::new(), HashSet::new());
        for ((place, name, symbol), error) in found {
            let path = names.path(place);
            let is_repeated = error == LinkageError::NoClassDefFound
                && !missing.insert((path.clone(), symbol.clone()));
            if !is_repeated && !self.baseline.has(error, &symbol, &path[root.len()..]) {
                lines.push([name.to_owned(), symbol, path, names.source_line(place)]);
            }
        }
        lines
    }
}
