//! Finds the archives whose names differ between two sides only by their versions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Both;
use crate::error::Result;
use crate::source::host::Observer;
use crate::source::{ArtifactName, Role, names};
use crate::tree::rows::Row;

/// Jars with these classifiers are no replacement for the one without.
const COMPANIONS: [&str; 5] = ["sources", "javadoc", "tests", "test-sources", "test"];

struct Candidate<'a> {
    row: &'a Row,
    name: ArtifactName<'a>,
    /// Empty for a directory.
    extension: &'a str,
}

/// By slot, the name without a version under which a row and its counterpart both show. With
/// `are_sources`, each row is a source that the user named.
pub fn shared_names(
    rows: Both<&[Arc<Row>]>,
    are_sources: bool,
    observer: &Observer,
) -> Result<HashMap<u64, String>> {
    let mut by_artifact: HashMap<_, Both<Vec<Candidate>>> = HashMap::new();
    for (side, rows) in rows.iter().enumerate() {
        for candidate in rows.iter().filter_map(|row| Candidate::of(row)) {
            by_artifact.entry((candidate.name.artifact, candidate.extension)).or_default()[side]
                .push(candidate);
        }
    }
    let mut pairs = Vec::new();
    for ([old, new], name) in by_artifact.values().flat_map(pairs_among) {
        if old.row.entry().name != new.row.entry().name
            && (are_sources || old.may_pair(observer)? && new.may_pair(observer)?)
        {
            pairs.push((name, [old, new]));
        }
    }
    if pairs.is_empty() {
        return Ok(HashMap::new());
    }
    // If two pairs want one name, sorting makes the same pair get it in every run.
    pairs.sort_by_key(|(name, [old, _])| (name.clone(), old.extension));
    let mut taken: HashSet<_> =
        rows.iter().flat_map(|rows| rows.iter().map(|row| row.name().to_owned())).collect();
    let files = rows.map(|rows| {
        rows.iter()
            .filter(|row| row.role() == Role::Plain)
            .map(|row| (row.name(), row.slot))
            .collect::<HashMap<_, _>>()
    });
    let mut renamed = HashMap::new();
    for (name, pair) in pairs {
        let file_name = [&name, pair[0].extension].concat();
        let has_it_already = pair.iter().any(|candidate| candidate.row.name() == name);
        if !has_it_already && (taken.contains(&file_name) || !taken.insert(name.clone())) {
            continue;
        }
        for (side, candidate) in pair.into_iter().enumerate() {
            renamed.insert(candidate.row.slot, name.clone());
            // The archive's own bytes stand beside its directory, in the views that show them.
            renamed.extend(
                files[side]
                    .get(candidate.row.entry().name.as_str())
                    .map(|&slot| (slot, file_name.clone())),
            );
        }
    }
    Ok(renamed)
}

/// The versions of one artifact that clearly belong together, each pair with its shared name.
fn pairs_among<'a>(sides: &'a Both<Vec<Candidate<'a>>>) -> Vec<(Both<&'a Candidate<'a>>, String)> {
    if let [[old], [new]] = sides.each_ref().map(Vec::as_slice) {
        // A library may start or stop using a classifier, as in `orc-core-1.9.2-shaded-protobuf`.
        let classifiers = [old.name.classifier, new.name.classifier];
        if classifiers.contains(&"")
            && old.name.version != new.name.version
            && !classifiers.iter().any(|classifier| COMPANIONS.contains(classifier))
        {
            return vec![([old, new], old.name.artifact.to_owned())];
        }
    }
    let mut by_classifier: HashMap<_, Both<Vec<_>>> = HashMap::new();
    for (side, candidates) in sides.iter().enumerate() {
        candidates.iter().for_each(|candidate| {
            by_classifier.entry(candidate.name.classifier).or_default()[side].push(candidate)
        });
    }
    let only_pair = |[old, new]: Both<Vec<&'a Candidate<'a>>>| match (&old[..], &new[..]) {
        (&[old], &[new]) => Some(([old, new], old.name.without_version())),
        _ => None,
    };
    by_classifier.into_values().filter_map(only_pair).collect()
}

impl<'a> Candidate<'a> {
    fn of(row: &'a Row) -> Option<Self> {
        let (stem, extension) = match row.role() {
            Role::Archive => names::split_extension(&row.entry().name),
            _ => row.entry().is_directory().then_some((row.name(), ""))?,
        };
        Some(Self { row, name: ArtifactName::parse(stem), extension })
    }

    /// A folder pairs only if it holds archives, as that of a distribution does. The name of any
    /// other is part of a resource's path, so a change in it must show.
    fn may_pair(&self, observer: &Observer) -> Result<bool> {
        let located = &self.row.located;
        let Some(inside) = located.location.enter(&located.named)? else { return Ok(false) };
        let mut below = inside.walk(observer, |named| named.entry.is_directory()).flatten();
        Ok(located.named.role == Role::Archive
            || below.any(|located| located.named.role == Role::Archive))
    }
}
