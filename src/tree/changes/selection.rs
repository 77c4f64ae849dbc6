//! Narrows a comparison to the PATHs of `jarfs diff`.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::view;

/// With no patterns, everything is selected.
#[derive(Default)]
pub struct Selection(Vec<Pattern>);

/// A path in the tree or below any root, or the dotted name of a package, class or method.
struct Pattern {
    given: String,
    path: String,
    /// With dots for slashes and for the `$` of a nested class.
    dotted: String,
    has_matched: AtomicBool,
    /// Whether it starts with the name of a class that is there.
    has_class: AtomicBool,
}

/// How much of an entry is selected.
pub enum Selected<'a> {
    Whole,
    /// These methods or files of a class. With none, the entry is not selected at all.
    Members(Vec<Member<'a>>),
}

pub struct Member<'a> {
    name: &'a str,
    pattern: &'a Pattern,
}

fn dotted(path: &str) -> String {
    path.replace(['/', '$', '#'], ".")
}

/// What follows `start` and a separator in `text`. It is empty if `text` is just `start`.
fn after<'a>(text: &'a str, start: &str, separator: char) -> Option<&'a str> {
    text.strip_prefix(start)
        .and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix(separator) })
}

impl Selection {
    pub fn new(paths: &[String]) -> Self {
        let pattern = |given: &String| {
            let steps: Vec<_> =
                given.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
            let path = steps.join("/");
            let (has_matched, has_class) = Default::default();
            Pattern { given: given.clone(), dotted: dotted(&path), path, has_matched, has_class }
        };
        Self(paths.iter().map(pattern).collect())
    }

    pub fn is_everything(&self) -> bool {
        self.0.is_empty()
    }

    /// `path` is that of a file or class in the tree, and its root takes the first `root` bytes.
    pub fn of(&self, path: &str, root: usize, is_class: bool) -> Selected<'_> {
        if self.is_everything() {
            return Selected::Whole;
        }
        let (paths, name) = ([path, &path[root..]], dotted(&path[root..]));
        let (mut is_whole, mut members) = (false, Vec::new());
        for pattern in &self.0 {
            let is_file_of =
                |path: &&str| pattern.path.strip_prefix(path).is_some_and(view::is_class_extension);
            if pattern.path.is_empty()
                || paths.iter().any(|path| after(path, &pattern.path, '/').is_some())
                || after(&name, &pattern.dotted, '.').is_some()
                || is_class && paths.iter().any(is_file_of)
            {
                pattern.has_matched.store(true, Ordering::Relaxed);
                is_whole = true;
            } else if is_class {
                let file = paths.iter().find_map(|path| after(&pattern.path, path, '/'));
                let method = || {
                    after(&pattern.dotted, &name, '.')
                        .map(|rest| &pattern.path[pattern.path.len() - rest.len()..])
                        // The file of a nested class stands for the class.
                        .map(|name| name.trim_suffix(".class"))
                };
                if let Some(name) = file.or_else(method) {
                    pattern.has_class.store(true, Ordering::Relaxed);
                    members.push(Member { name, pattern });
                }
            }
        }
        if is_whole { Selected::Whole } else { Selected::Members(members) }
    }

    /// A message for each PATH that names nothing on either side.
    pub fn unmatched(&self) -> impl Iterator<Item = String> {
        let unmatched =
            self.0.iter().filter(|pattern| !pattern.has_matched.load(Ordering::Relaxed));
        unmatched.map(|pattern| {
            let cause = if pattern.has_class.load(Ordering::Relaxed) {
                "this view has no text of its own for such a member on either side; give the class"
            } else {
                "no such class, package or file on either side"
            };
            format!("{}: {cause}", pattern.given)
        })
    }
}

impl Selected<'_> {
    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Members(members) if members.is_empty())
    }

    /// Whether this file of the class is selected. A method's name selects all its overloads.
    pub fn has(&self, file_name: &str) -> bool {
        let stem = file_name.strip_suffix(".method").or(file_name.strip_suffix(".java"));
        let method = stem.and_then(|stem| stem.split([',', '@', '~']).next());
        self.has_name(|name| name == file_name || Some(name) == method)
    }

    /// Whether a member or a nested class is selected, by what its symbol has after the class's name.
    pub fn has_symbol(&self, symbol: &str) -> bool {
        let plain = dotted(symbol.split(':').next().unwrap_or_default());
        let as_file = plain.replace("<init>", "new").replace("<clinit>", "static");
        self.has_name(|name| [&plain, &as_file].contains(&&dotted(name)))
    }

    fn has_name(&self, fits: impl Fn(&str) -> bool) -> bool {
        let Self::Members(members) = self else { return true };
        let mut has_any = false;
        for member in members.iter().filter(|member| fits(member.name)) {
            member.pattern.has_matched.store(true, Ordering::Relaxed);
            has_any = true;
        }
        has_any
    }
}
