//! The uses of some targets: one level of a search.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::family::Family;
use super::found::{Found, UseId};
use super::index::{Candidate, Index};
use super::keys::{Key, NameHash};
use super::resolved_use::ResolvedUse;
use super::target::{Kind, Target, is_inheritable, may_override_in};
use super::uses::{ClassUses, How, Used};
use crate::classpath::{DeclaredMember, Resolver};
use crate::error::Result;
use crate::limits;
use crate::link::places::Place;
use crate::parallel::map_on_own_threads;
use crate::source::version_of;

/// A thread searches this many classes at a time, and resolves what they share once.
const BATCH_SIZE: usize = 128;

pub struct Level<'a> {
    pub resolver: &'a Resolver,
    pub index: &'a Index,
    pub targets: &'a [Target],
    /// By the position of a target, the family of its class.
    pub families: Vec<Arc<Family<'a>>>,
    /// The targets whose calls through some supertype are too common to be searched for.
    pub cut_short: Vec<&'a Target>,
    /// The positions of the targets that a use with this key may reach.
    wanted: HashMap<Key, SmallVec<u32, 2>>,
    /// On the levels after the first, the uses that have their lines already.
    reported: Option<&'a HashSet<UseId>>,
    /// No level follows the last, so it need not note its callers or the uses that it reports.
    is_last: bool,
}

/// Each target that a use reaches: how, its position, and its symbol.
type Reached = SmallVec<(Kind, usize, Arc<str>), 1>;

impl<'a> Level<'a> {
    pub fn new(
        resolver: &'a Resolver,
        index: &'a Index,
        targets: &'a [Target],
        reported: Option<&'a HashSet<UseId>>,
        is_last: bool,
    ) -> Result<Self> {
        let class_of = |target: &'a Target| is_inheritable(target).then(|| target.class_name());
        let classes: HashSet<_> = targets.iter().filter_map(class_of).collect();
        let family = |name| (name, Arc::new(Family::of(name, resolver, index)));
        let by_class = HashMap::from_iter(map_on_own_threads(classes.into_iter(), family)?);
        let families = targets
            .iter()
            .map(|target| class_of(target).map_or_default(|name| Arc::clone(&by_class[name])));
        let (wanted, cut_short) = Default::default();
        let mut level = Self {
            resolver,
            index,
            targets,
            families: families.collect(),
            cut_short,
            wanted,
            reported,
            is_last,
        };
        level.choose_keys();
        Ok(level)
    }

    fn choose_keys(&mut self) {
        let all = || self.targets.iter().zip(&self.families);
        let mut callers: HashMap<Key, usize> = HashMap::default();
        if self.reported.is_some() {
            let keys = all().flat_map(|(target, family)| family.keys_above(target));
            self.index.for_each_posting(keys.map(|(key, _)| key), |key, _| {
                *callers.entry(key).or_default() += 1
            });
        }
        for ((target, family), position) in all().zip(0..) {
            let (common, above): (Vec<_>, Vec<_>) =
                family.keys_above(target).partition(|(key, _)| {
                    callers.get(key).is_some_and(|&count| count > limits::COMMON_CALL)
                });
            if common.iter().any(|(_, owner)| may_override_in(self.resolver, target, owner)) {
                self.cut_short.push(target);
            }
            for key in
                family.keys_within(target).into_iter().chain(above.iter().map(|(key, _)| *key))
            {
                self.wanted.entry(key).or_default().push(position);
            }
        }
    }

    pub fn find_uses(&self) -> Result<Vec<Found>> {
        let classes = self.index.classes_with(self.wanted.keys().copied());
        self.for_each_class(&classes, |found, candidate, uses, known| {
            self.add_uses(found, candidate, uses, known)
        })
    }

    /// `search` gets a `Memory` that it can keep for the following classes.
    pub fn for_each_class<Memory: Default>(
        &self,
        classes: &[Candidate],
        search: impl Fn(&mut Found, &Candidate, &ClassUses, &mut Memory) + Sync,
    ) -> Result<Vec<Found>> {
        let batches = map_on_own_threads(classes.chunks(BATCH_SIZE), |batch| {
            let (mut found, mut memory) = (Found::default(), Memory::default());
            for candidate in batch {
                match self.index.uses_in(self.resolver, candidate) {
                    Ok(uses) => {
                        found.faults.extend(uses.fault.clone());
                        let start = found.lines.len();
                        search(&mut found, candidate, &uses, &mut memory);
                        // The classes come mostly in order, so this leaves little to sort in the end.
                        found.lines[start..].sort_unstable();
                    }
                    Err(error) if error.is_permanent() => found.faults.push(error.to_string()),
                    Err(error) => return Err(error),
                }
            }
            Ok(found)
        })?;
        batches.into_iter().collect()
    }

    fn add_uses(
        &self,
        found: &mut Found,
        (id, wanted): &Candidate,
        uses: &ClassUses,
        known: &mut HashMap<(How, Vec<u8>), Reached>,
    ) {
        let mut callers = Vec::new();
        for (position, key, used) in uses.used(wanted) {
            let use_id = || (*id, version_of(used));
            let by_owner = self.reported.is_none().then(|| NameHash::of(used.class).owner());
            let candidates = [Some(key), by_owner].map(|key| self.wanted.get(&key?));
            if candidates == [None, None]
                || self.reported.is_some_and(|all| all.contains(&use_id()))
            {
                continue;
            }
            let identity = (used.how, [used.class, used.name, used.descriptor].join(&0));
            let reached = known.entry(identity).or_insert_with(|| {
                self.reached_by(
                    &used,
                    candidates.into_iter().flatten().flatten().map(|&at| at as usize),
                )
            });
            // A generic supertype is in the signature too, but it has its line as a supertype.
            let is_supertype =
                used.how == How::Mention && uses.class.supertypes().any(|name| name == used.class);
            for (kind, target, symbol) in &*reached {
                for place in uses
                    .places_of(position)
                    .filter(|&place| !is_supertype || place != Place::HEADER)
                {
                    found.add(*kind, *target, symbol, uses, place);
                    let is_followed = kind.has_caller() && !self.is_last;
                    callers.extend(place.method(uses.methods.len()).filter(|_| is_followed));
                }
                found.reported.extend((!self.is_last).then(use_id));
            }
        }
        if !callers.is_empty() {
            callers.sort_unstable();
            let is_caller =
                |method: &DeclaredMember| callers.binary_search(&method.position()).is_ok();
            found.callers.extend(uses.class.methods().filter(is_caller));
        }
    }

    fn reached_by(
        &self,
        used: &Used<&[u8]>,
        candidates: impl Iterator<Item = usize> + Clone,
    ) -> Reached {
        let with_symbol =
            |(kind, at): (Kind, usize)| (kind, at, self.targets[at].spelled(Some(used)));
        let is_its_class =
            |&at: &usize| matches!(&self.targets[at], Target::Class(name) if **name == *used.class);
        let mention = candidates.clone().find(is_its_class).map(|at| (Kind::Use, at));
        if used.how == How::Mention {
            return mention.into_iter().map(with_symbol).collect();
        }
        let member_use = ResolvedUse::new(self.resolver, used);
        let reaches = |at: usize| {
            Some((member_use.reaches(&self.targets[at], &self.families[at].classes)?, at))
        };
        if self.reported.is_none() {
            let members: Reached = candidates.filter_map(reaches).map(with_symbol).collect();
            // A reference to a member that the class inherits names the class all the same.
            let is_own = |(_, at, _): &(_, usize, _)| self.targets[*at].class_name() == used.class;
            let mention =
                mention.filter(|_| used.how != How::Lambda && !members.iter().any(is_own));
            return members.into_iter().chain(mention.map(with_symbol)).collect();
        }
        // One call may reach many of the callers, and one line is enough to keep the chain whole.
        let is_exact = |&at: &usize| {
            self.targets[at]
                .member()
                .is_some_and(|member| member_use.resolved.as_ref() == Ok(member))
        };
        let first = candidates.clone().filter(is_exact).chain(candidates).find_map(reaches);
        first.filter(|(kind, _)| kind.has_caller()).into_iter().map(with_symbol).collect()
    }
}
