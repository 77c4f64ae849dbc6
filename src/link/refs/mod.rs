//! Who uses a symbol. One pass over the sources' pools tells which classes may, and only those are
//! decoded. Each level of callers is another question to the same index.

mod doubts;
mod family;
mod found;
mod index;
mod keys;
mod level;
mod resolved_use;
mod scan;
mod subtypes;
mod target;
mod uses;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use parking_lot::Mutex;

use super::symbol::Reading;
use super::{Answer, Meaning, Symbol};
use crate::classpath::{DeclaredMember, Resolver};
use crate::error::Result;
use doubts::Doubts;
use index::Index;
use level::Level;
use scan::Mentions;
use target::Target;

/// The uses of the symbols in the sources, and `depth - 1` levels of their callers.
pub fn refs(resolver: &Resolver, symbols: &[Symbol], depth: usize) -> Result<Answer> {
    let (mut question, mut faults) = (Question::default(), Vec::new());
    for symbol in symbols {
        match symbol.resolve(resolver) {
            Ok(meaning) => question.add(resolver, &symbol.readings, meaning),
            Err(error) => {
                // The users of a class that cannot be read still have its name.
                if error.is_permanent() {
                    question.add_by_name(resolver, &symbol.readings);
                }
                faults.push(error.to_string());
            }
        }
    }
    let classes = question.targets.iter().filter(|target| matches!(target, Target::Class(_)));
    let mentions = Mentions::Of(classes.map(|target| target.class_name().to_vec()).collect());
    let mut answer = question.answer(resolver, &Index::build(resolver, &mentions)?, depth)?;
    answer.faults.extend(faults);
    Ok(answer)
}

/// Answers `refs` for any number of classes after one pass, which the first question starts.
pub struct ClassRefs {
    pub resolver: Resolver,
    index: Mutex<Option<Arc<Index>>>,
}

impl ClassRefs {
    pub fn new(resolver: Resolver) -> Self {
        Self { resolver, index: Mutex::default() }
    }

    /// What `refs` answers for the class of this internal name. It uses none of rayon's threads.
    pub fn of(&self, class_name: &[u8]) -> Result<Answer> {
        let index = match &mut *self.index.lock() {
            Some(index) => Arc::clone(index),
            empty => Arc::clone(
                empty.insert(Arc::new(Index::build(&self.resolver, &Mentions::OfAllClasses)?)),
            ),
        };
        let mut question = Question::default();
        question.add_class(&self.resolver, class_name);
        question.answer(&self.resolver, &index, 1)
    }
}

#[derive(Default)]
struct Question {
    targets: Vec<Target>,
    /// For each unknown symbol, its targets' positions, and what to say if none is reached.
    unknown: Vec<(Range<usize>, String)>,
}

impl Question {
    fn add(&mut self, resolver: &Resolver, readings: &[Reading], meaning: Meaning) {
        match meaning {
            Meaning::Class(class) => self.add_class(resolver, class.name()),
            Meaning::Members(reading, members) => {
                self.add_members(resolver, members);
                // The sources may also call an overload of this name that no longer exists.
                self.targets
                    .extend(reading.descriptor.is_none().then_some(Target::Missing(reading)));
            }
            Meaning::Unknown(message) => {
                let start = self.targets.len();
                self.add_by_name(resolver, readings);
                self.unknown.push((start..self.targets.len(), message));
            }
        }
    }

    fn add_by_name(&mut self, resolver: &Resolver, readings: &[Reading]) {
        for reading in readings {
            match reading.member {
                None => self.add_class(resolver, &reading.class),
                Some(_) => self.targets.push(Target::Missing(reading.clone())),
            }
        }
    }

    fn add_class(&mut self, resolver: &Resolver, name: &[u8]) {
        self.targets.push(Target::Class(name.into()));
        let class = resolver.class(name).ok();
        if let Some(class) = &class {
            self.add_members(resolver, class.fields().chain(class.methods()).collect());
        }
        // With a supertype missing, a member that is not found is more likely to be that one's.
        if class.is_none_or(|class| resolver.hierarchy(&class).failure.is_none()) {
            self.targets.push(Target::Missing(Reading {
                class: name.to_vec(),
                member: None,
                descriptor: None,
            }));
        }
    }

    /// A bridge is left out beside the method that it leads to, which has all its lines.
    fn add_members(&mut self, resolver: &Resolver, members: Vec<DeclaredMember>) {
        let is_covered = |member: &&DeclaredMember| {
            member.is_bridge()
                && resolver
                    .dispatch(&member.class, member)
                    .last()
                    .is_some_and(|last| !last.is_bridge() && members.contains(last))
        };
        self.targets.extend(
            members.iter().filter(|member| !is_covered(member)).cloned().map(Target::Member),
        );
    }

    fn answer(self, resolver: &Resolver, index: &Index, depth: usize) -> Result<Answer> {
        let Self { mut targets, mut unknown } = self;
        let (mut answer, mut doubts) =
            (Answer { faults: index.faults.clone(), ..Answer::default() }, Doubts::default());
        doubts.add_possible_subtypes(resolver, index, &targets);
        let (mut reported, mut followed) = (HashSet::default(), HashSet::default());
        for level in 1..=depth {
            followed.extend(targets.iter().filter_map(Target::member).cloned());
            let earlier = (level > 1).then_some(&reported);
            let search = Level::new(resolver, index, &targets, earlier, level == depth)?;
            let mut all = search.find_uses()?;
            if level == 1 {
                all.extend(search.find_subtypes()?);
            }
            doubts.add_level(&search);
            for (positions, message) in unknown.drain(..) {
                let is_used =
                    all.iter().flat_map(|found| &found.reached).any(|at| positions.contains(at));
                if is_used { &mut answer.warnings } else { &mut answer.unknown }.push(message);
            }
            let (mut lines, mut callers) = (Vec::new(), Vec::new());
            for found in all {
                lines.extend(found.lines);
                callers.extend(found.callers);
                reported.extend(found.reported);
                answer.faults.extend(found.faults);
            }
            lines.sort();
            lines.dedup();
            for line in lines {
                answer.add_line(&[line.kind.name(), &line.symbol, &line.path, &line.source_line]);
            }
            callers.retain(|caller| is_worth_following(caller) && followed.insert(caller.clone()));
            targets = callers.iter().map(|caller| as_target(resolver, caller)).collect();
            if targets.is_empty() {
                break;
            }
        }
        doubts.report(resolver, &mut answer);
        Ok(answer)
    }
}

/// The calls of a bridge are found as calls of the method behind it. No code calls a static
/// initializer or `$deserializeLambda$` by name.
fn is_worth_following(caller: &DeclaredMember) -> bool {
    !caller.is_bridge() && !matches!(caller.name(), b"<clinit>" | b"$deserializeLambda$")
}

/// The callers of a method in a hidden copy name its class, and so resolve in the copy that wins.
fn as_target(resolver: &Resolver, caller: &DeclaredMember) -> Target {
    let (class, name, descriptor) = (caller.class.name(), caller.name(), caller.descriptor());
    match resolver.class(class).and_then(|winner| resolver.method(&winner, name, descriptor)) {
        Ok(method) => Target::Member(method),
        Err(_) => Target::Missing(Reading {
            class: class.to_vec(),
            member: Some(name.to_vec()),
            descriptor: Some(descriptor.to_vec()),
        }),
    }
}
